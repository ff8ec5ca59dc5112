"""Times `link` on one corpus in each container and order of storage, as ratios to plain HDF5 in the same run."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import safetensors.numpy
import torch
from files import run_cli, write_corpus

Writer = Callable[[Path, np.ndarray, np.ndarray], object]


def each(rows: np.ndarray, offsets: np.ndarray) -> dict[str, np.ndarray]:
    return {f"doc{i}": x for i, x in enumerate(np.split(rows, offsets[1:-1]))}


def save_hdf5(path: Path, arrays: dict[str, np.ndarray]) -> None:
    with h5py.File(path, "w") as file:
        file.update(arrays)


def folder_of(suffix: str, save: Callable[[Path, np.ndarray], object]) -> Writer:
    def write(path: Path, rows: np.ndarray, offsets: np.ndarray) -> None:
        path.mkdir()
        for name, x in each(rows, offsets).items():
            save(path / f"{name}{suffix}", x)

    return write


WRITERS: dict[str, Writer] = {
    "flat.safetensors": lambda path, rows, offsets: safetensors.numpy.save_file({"x": rows, "offsets": offsets}, path),
    "flat.pt": lambda path, rows, offsets: torch.save({"x": torch.tensor(rows), "offsets": offsets.tolist()}, path),
    "flat.npz": lambda path, rows, offsets: np.savez(path, x=rows, offsets=offsets),
    "each.h5": lambda path, *corpus: save_hdf5(path, each(*corpus)),
    "each.safetensors": lambda path, *corpus: safetensors.numpy.save_file(each(*corpus), path),
    "each.pt": lambda path, *corpus: torch.save([torch.tensor(x) for x in each(*corpus).values()], path),
    "each.npz": lambda path, *corpus: np.savez(path, **each(*corpus)),
    "folder-npy": folder_of(".npy", np.save),
    "folder-pt": folder_of(".pt", lambda path, x: torch.save(torch.tensor(x), path)),
    "folder-h5": folder_of(".h5", lambda path, x: save_hdf5(path, {"features": x})),
}


def race(peer: Path, source: Path, options: argparse.Namespace) -> None:
    """Links the two in turn, so that a busy moment slows both, and checks that their trees are the same."""
    os.sync()
    outputs = [source.with_name("peer.out.h5"), source.with_name("out.h5")]
    turns = [
        [run_cli("link", path, output, options.backend)[:2] for path, output in zip([peer, source], outputs)]
        for _ in range(options.repeats)
    ]
    (peer_seconds, peer_peak), (seconds, peak) = np.min(turns, axis=0)
    with h5py.File(outputs[0]) as expected, h5py.File(outputs[1]) as actual:
        np.testing.assert_array_equal(actual["linkage"], expected["linkage"])
    print(
        f"{source.name:<17} {seconds:6.2f} s, {seconds / peer_seconds:.2f} x {peer.name};"
        f" peak {peak:.0f} MiB against {peer_peak:.0f}",
        flush=True,
    )
    shutil.rmtree(source) if source.is_dir() else source.unlink()


def measure(folder: Path, options: argparse.Namespace) -> None:
    if "fortran" in options.only:
        x = np.random.default_rng(0).standard_normal((12, 1024, 4096), np.float32)
        np.save(folder / "c.npy", x)
        np.save(folder / "fortran.npy", np.asfortranarray(x))
        race(folder / "c.npy", folder / "fortran.npy", options)
    names = [name for name in options.only if name in WRITERS]
    if not names:
        return
    write_corpus(folder / "flat.h5", options.sets, "float16")
    with h5py.File(folder / "flat.h5") as file:
        offsets, stored = file["offsets"][:], file["embeddings"]
        rows = np.memmap(file.filename, stored.dtype, "r", stored.id.get_offset(), stored.shape).view(np.ndarray)
    for name in names:
        WRITERS[name](folder / name, rows, offsets)
        race(folder / "flat.h5", folder / name, options)


def main() -> None:
    cases = ["fortran", *WRITERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--sets", type=int, default=50_000)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    parser.add_argument("--repeats", type=int, default=2, help="the best counts")
    parser.add_argument("--folder", help="where the files go; it needs 180 kB for each set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        measure(Path(folder), options)


if __name__ == "__main__":
    main()
