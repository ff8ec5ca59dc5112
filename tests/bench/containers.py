"""Times `link` on one corpus in each container and order of storage, as ratios to plain HDF5 in the same run.

Both inputs are read into the page cache first. Each run of the container then stands between two runs of its peer, and
is divided by their mean, so that a machine whose speed drifts slows both alike. The median ratio counts.
"""

import argparse
import os
import shutil
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import safetensors.numpy
import torch
from files import read_plainly, run, run_cli, write_corpus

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
    "folder-npz": folder_of(".npz", np.savez),
    "folder-safetensors": folder_of(".safetensors", lambda path, x: safetensors.numpy.save_file({"x": x}, path)),
    "folder-pt": folder_of(".pt", lambda path, x: torch.save(torch.tensor(x), path)),
    "folder-h5": folder_of(".h5", lambda path, x: save_hdf5(path, {"features": x})),
    # No two of these files have the same bytes around their vectors, so the HDF5 library must open every one.
    "folder-h5-named": folder_of(".h5", lambda path, x: save_hdf5(path, {path.stem: x})),
}


def warm(path: Path) -> None:
    if not path.is_dir():
        return read_plainly(path)
    for file in path.iterdir():
        file.read_bytes()


def race(peer: Path, source: Path, options: argparse.Namespace) -> None:
    """Also checks that the two give the same trees."""
    os.sync()
    warm(source)
    warm(peer)
    outputs = {peer: source.with_name("peer.out.h5"), source: source.with_name("out.h5")}
    order = [peer, *[source, peer] * options.repeats]
    seconds, peaks = np.array([run_cli("link", path, outputs[path], options.backend)[:2] for path in order]).T
    ratios = 2 * seconds[1::2] / (seconds[:-1:2] + seconds[2::2])
    with h5py.File(outputs[peer]) as expected, h5py.File(outputs[source]) as actual:
        assert np.array_equal(actual["linkage"], expected["linkage"]), source
    print(
        f"{source.name:<18} {np.median(ratios):.2f} x {peer.name} ({ratios.min():.2f} to {ratios.max():.2f});"
        f" {np.median(seconds[1::2]):.2f} s against {np.median(seconds[::2]):.2f};"
        f" peak {peaks[1::2].max():.0f} MiB against {peaks[::2].max():.0f}",
        flush=True,
    )
    # Left behind, they would be written to disk during a later run.
    for output in outputs.values():
        output.unlink()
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
    parser.add_argument("--sets", type=int, default=50_000)
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    run(parser, measure)


if __name__ == "__main__":
    main()
