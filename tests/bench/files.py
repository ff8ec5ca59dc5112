"""Times `link` and `pool` on a corpus of float16 sets of about 300 x 128, as ratios to peers in the same run.

The floor is what no program can avoid: starting the back end, reading the input and writing as many bytes as the
output. The script is the loop that one writes with h5py, NumPy and SciPy. Of repeated runs, the best counts.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

BUILD = Path(os.environ.get("COPPICE_BUILD", Path(__file__).parents[2] / "build"))
BLOCK = 8 << 20
# A child's peak starts at its parent's size, so a small process stands between this one and the program. It also
# makes the program fail if that opens more than four dozen files at once.
MEASURE = """
import os, resource, sys, time
resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(status != 0)
"""


def write_corpus(path: Path, sets: int, dtype: str) -> None:
    """Each set is a window on one pool of random rows, which is much quicker than drawing them all."""
    rng = np.random.default_rng(0)
    pool = rng.standard_normal((100_000, 128), np.float32).astype(np.float16).astype(dtype)
    lengths = rng.integers(250, 351, sets)
    offsets = np.r_[0, np.cumsum(lengths)]
    with h5py.File(path, "w") as file:
        file["offsets"] = offsets
        vectors = file.create_dataset("embeddings", (offsets[-1], 128), dtype)
        for first in range(0, sets, 500):
            some = lengths[first : first + 500]
            rows = [pool[start : start + n] for start, n in zip(rng.integers(0, 99_000, len(some)), some)]
            vectors[offsets[first] : offsets[first + len(some)]] = np.concatenate(rows)


def run_cli(verb: str, source: Path, output: Path, backend: str) -> tuple[float, float, str]:
    """Seconds, peak MiB and the closing line."""
    output.unlink(missing_ok=True)
    command = [BUILD / "bin/coppice-cli", verb, source, "-o", output, "--backend", backend]
    done = subprocess.run([sys.executable, "-S", "-c", MEASURE, *map(str, command)], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(done.stderr)
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak, done.stderr.splitlines()[-1]


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def read_plainly(path: Path) -> None:
    buffer = bytearray(BLOCK)
    with open(path, "rb", buffering=0) as file:
        while file.readinto(buffer):
            pass


def seconds_to_write(path: Path, size: int) -> float:
    block = memoryview(os.urandom(BLOCK))
    start = time.perf_counter()
    with open(path, "wb", buffering=0) as file:
        for done in range(0, size, BLOCK):
            file.write(block[: size - done])
    seconds = time.perf_counter() - start
    path.unlink()
    return seconds


def plain_script(source: Path, output: Path, sets: int) -> None:
    trees, labels = [], []
    with h5py.File(source) as file:
        vectors, offsets = file["embeddings"], file["offsets"][: sets + 1]
        for start, end in zip(offsets, offsets[1:]):
            x = vectors[start:end].astype(np.float32)
            x /= np.linalg.norm(x, axis=1, keepdims=True)
            trees.append(linkage(squareform(np.clip(1 - x @ x.T, 0, 2), checks=False), "ward"))
            labels.append(fcluster(trees[-1], len(x) // 2, "maxclust") - 1)
    with h5py.File(output, "w") as file:
        file["linkage"], file["labels"] = np.concatenate(trees), np.concatenate(labels)


def check_trees(ours: Path, scripts: Path) -> None:
    """Near ties may resolve either way in float32, so a few heights in a thousand may differ."""
    with h5py.File(ours) as a, h5py.File(scripts) as b:
        expected = b["linkage"][:, 2]
        agree = np.isclose(a["linkage"][: len(expected), 2], expected, rtol=1e-4).mean()
    if agree < 0.995:
        sys.exit(f"only {agree:.2%} of the heights are SciPy's")
    print(f"checked: {agree:.3%} of {len(expected):,} heights are SciPy's")


def measure(folder: Path, options: argparse.Namespace) -> None:
    source, tiny, output, scratch = (folder / name for name in ("in.h5", "tiny.h5", "out.h5", "scratch"))
    write_corpus(source, options.sets, options.dtype)
    write_corpus(tiny, 1, options.dtype)
    os.sync()
    repeats = range(options.repeats)
    start = min(run_cli("link", tiny, output, options.backend)[0] for _ in repeats)
    read = min(seconds_of(partial(read_plainly, source)) for _ in repeats)
    print(f"{options.sets:,} sets, {source.stat().st_size / 1e6:,.0f} MB: start {start:.2f} s, read {read:.2f} s")

    for verb in "pool", "link":
        runs = [run_cli(verb, source, output, options.backend) for _ in repeats]
        seconds, _, closing_line = min(runs)
        size = output.stat().st_size
        write = min(seconds_to_write(scratch, size) for _ in repeats)
        print(closing_line)
        print(
            f"{verb}: {seconds:.2f} s, {seconds / (start + read + write):.2f} x the floor"
            f" (write of {size / 1e6:,.0f} MB: {write:.2f} s), peak {max(run[1] for run in runs):.0f} MiB"
        )

    sets = min(options.sets, options.script_sets)
    # BLAS's threads only slow the script down on products this small.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        script = fresh.apply(seconds_of, [partial(plain_script, source, scratch, sets)]) * options.sets / sets
    check_trees(output, scratch)
    print(f"script: {script:.2f} s (from {sets:,} sets); link is {script / seconds:.1f} x as fast")


def run(parser: argparse.ArgumentParser, benchmark: Callable[[Path, argparse.Namespace], None]) -> None:
    """Adds the options that benchmarks of files share, and runs one in a temporary folder."""
    parser.add_argument("--backend", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", help="where the files go; it needs 230 kB for each set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        benchmark(Path(folder), options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, default=5000)
    parser.add_argument("--script-sets", type=int, default=5000, help="time the script on this many, and scale up")
    parser.add_argument("--dtype", choices=["float16", "float32"], default="float16")
    run(parser, measure)


if __name__ == "__main__":
    main()
