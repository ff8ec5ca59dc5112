"""The CPU engine beside fastcluster and SciPy, as Markdown tables.

    PYTHONPATH=build/python python tests/bench/cpu.py [batches] [worst] [cores] [vectors]

Every result is checked before its time is printed. A time is the best of some runs, taken in turn with its peers'.
"""

import argparse
import ctypes
import os
import resource
import time
from functools import partial

import coppice
import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

SHAPES = [(32, 128), (32, 512), (32, 1024), (128, 128), (128, 512), (512, 128)]
CORES = os.sched_getaffinity(0)
random = np.random.default_rng(1)


def let_the_heap_keep_its_pages():
    """Or else the peers may pay for fresh pages in every call, which halves fastcluster's speed at 1,024 rows."""
    trim_threshold, mmap_threshold = -1, -3
    ctypes.CDLL(None).mallopt(trim_threshold, 1 << 30)
    ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)


def race(runs, *runners):
    """Each runner's best milliseconds, and its last result."""
    best, results = [np.inf] * len(runners), [None] * len(runners)
    for _ in range(runs):
        for i, runner in enumerate(runners):
            start = time.perf_counter()
            results[i] = runner()
            best[i] = min(best[i], (time.perf_counter() - start) * 1e3)
    return best, results


def gain_of_every_core(alone, together, runs):
    """The median speed on all cores over the mean speed on each: a virtual machine's cores are seldom equally fast."""

    def speed(runner, cores):
        os.sched_setaffinity(0, cores)
        return 1 / race(1, runner)[0][0]

    return np.median(
        [np.mean([speed(alone, {core}) for core in CORES]) ** -1 * speed(together, CORES) for _ in range(runs)]
    )


def row(*cells):
    print("|", " | ".join(f"{cell:,.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(*names):
    print()
    row(*names)
    print("|---" * len(names) + "|")


def cosine_distances(n):
    x = random.standard_normal((n, 128), np.float32)
    x /= np.linalg.norm(x, axis=1, keepdims=True)
    upper = np.triu(1 - x @ x.T, 1)
    return upper + upper.T


def link_each(link, condensed):
    return [link(distances, "ward") for distances in condensed]


def condense(batch):
    return [squareform(square, checks=False).astype(np.float64) for square in batch]


def check_heights(trees, expected):
    """A near tie may go either way in float32, which moves a few later heights a little."""
    for tree, other in zip(trees, expected, strict=True):
        assert hierarchy.is_valid_linkage(tree)
        assert np.median(np.abs(tree[:, 2] / other[:, 2] - 1)) < 1e-3


def check_by_replay(tree, square):
    """For tied distances, where right trees differ: each merge joins two clusters that are each other's nearest."""
    squared, size, slot = square.astype(np.float64) ** 2, np.ones(len(square)), list(range(len(square)))
    np.fill_diagonal(squared, np.inf)
    for left, right, height, _ in tree:
        a, b = slot[int(left)], slot[int(right)]
        assert np.allclose(np.sqrt([squared[a, b], squared[a].min(), squared[b].min()]), height, 1e-4, 1e-5)
        total = (size[a] + size) * squared[a] + (size[b] + size) * squared[b] - size * squared[a, b]
        squared[a] = squared[:, a] = total / (size[a] + size[b] + size)
        squared[b] = squared[:, b] = np.inf
        size[a] += size[b]
        slot.append(a)


def batches():
    let_the_heap_keep_its_pages()
    heading("sets × rows", "Coppice, ms", "fastcluster", "SciPy", "× fastcluster", "× SciPy", f"{len(CORES)} cores")
    ratios = []
    for sets, n in SHAPES:
        batch = np.stack([cosine_distances(n) for _ in range(sets)])
        alone, together = (partial(coppice.ward, batch, n // 2, threads=threads) for threads in (1, 0))
        peers = (partial(link_each, peer.linkage, condense(batch)) for peer in (fastcluster, hierarchy))
        (ours, fast, scipy), (result, _, expected) = race(9, alone, *peers)
        check_heights(result[0], expected)
        assert np.array_equal(together()[0], result[0])
        ratios.append([fast / ours, scipy / ours, gain_of_every_core(alone, together, 21)])
        row(f"{sets} × {n:,}", ours, fast, scipy, *(f"{ratio:.2f}" for ratio in ratios[-1]))
    row("geometric mean", "", "", "", *(f"{ratio:.2f}" for ratio in np.exp(np.log(ratios).mean(axis=0))))


def worst_cases(n):
    index = np.arange(n)
    yield "√(i+j)", np.sqrt(index[:, None] + index) * (1 - np.eye(n))
    yield "all rows equal", np.zeros((n, n))
    copies = random.permutation(index % (n * 2 // 5))
    yield "60% duplicates", cosine_distances(n)[np.ix_(copies, copies)]
    upper = np.triu(random.integers(1, 5, (n, n)), 1)
    yield "four distinct distances", upper + upper.T


def worst():
    let_the_heap_keep_its_pages()
    sizes = 1024, 2048, 4096
    heading("32 sets", *(f"{n:,} rows, ms" for n in sizes), "least × fastcluster", "growth", "fastcluster's growth")
    for cases in zip(*map(worst_cases, sizes)):
        times = []
        for _, case in cases:
            square = case.astype(np.float32)
            link = partial(coppice.ward, np.tile(square, (32, 1, 1)), 2, threads=1)
            both, (result, _) = race(3, link, partial(link_each, fastcluster.linkage, condense([square]) * 32))
            check_by_replay(result[0][-1], square)
            times.append(both)
        ours, fast = np.transpose(times)
        row(cases[0][0], *ours, min(fast / ours), ours[-1] / ours[0], fast[-1] / fast[0])


def cores():
    heading("20,000 rows × 32", "1 thread, ms", f"{len(CORES)} threads, ms", "gain")
    x = random.standard_normal((20_000, 32), np.float32)
    unit = x / np.linalg.norm(x, axis=1, keepdims=True)
    for metric in "cosine", "euclidean", "unit-euclidean", "cosine-rows", "precomputed":
        data = 1 - unit @ unit.T.copy() if metric == "precomputed" else x
        runners = (partial(coppice.linkage, data, metric, backend="cpu", threads=threads) for threads in (1, 0))
        (one, every), (alone, together) = race(3, *runners)
        assert np.array_equal(alone, together) and hierarchy.is_valid_linkage(alone)
        row(metric, one, every, f"{one / every:.2f}")


def vectors():
    heading("Euclidean, 32 columns", "Coppice, ms", "`linkage_vector`, ms", "ratio", "peak of the process, MiB")
    link = partial(coppice.linkage, metric="euclidean", backend="cpu", threads=1)
    x = random.standard_normal((100_000, 32), np.float32)
    (ours,), (tree,) = race(1, partial(link, x))
    assert np.isclose((tree[:, 2] ** 2).sum() / 2, x.var(axis=0, dtype=np.float64).sum() * len(x), 1e-6)
    row("100,000 rows", ours, "", "", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
    x = x[:30_000]
    (ours, fast), (tree, expected) = race(1, partial(link, x), partial(fastcluster.linkage_vector, x, "ward"))
    check_heights([tree], [expected])
    row("30,000 rows", ours, fast, fast / ours, "")


if __name__ == "__main__":
    # The peak memory is the process's, so the table that reports it comes first.
    tables = {table.__name__: table for table in (vectors, batches, worst, cores)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="*", help=", ".join(tables))
    for name in parser.parse_args().tables or tables:
        tables[name]()
