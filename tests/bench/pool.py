"""Times coppice.pool beside what a user would write instead, after checking that both give the same vectors.

    PYTHONPATH=build/python python tests/bench/pool.py cpu|cuda|arrow

The sets are float16 and like text: a few words are very common, and each use of a word is a little different. `cuda`
needs torch with a GPU, and `arrow` compares a column with the same rows as an array. Times are medians, from the
call to finished work.
"""

import argparse
import time

import coppice
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform


def unit(x):
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def documents(count, rows):
    random = np.random.default_rng(1)
    vocabulary = unit(random.standard_normal((20_000, 128), np.float32))
    frequency = 1 / np.arange(1, len(vocabulary) + 1)
    words = vocabulary[random.choice(len(vocabulary), (min(count, 200), rows), p=frequency / frequency.sum())]
    some = unit(words + random.standard_normal(words.shape, np.float32) / 20).astype(np.float16)
    return np.resize(some, (count, rows, 128))


def median_ms(work, repeats, clock=time.perf_counter):
    work()
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        times.append(1e3 * (clock() - start))
    return float(np.median(times))


def with_scipy(stored):
    x = unit(stored.astype(np.float32))
    distances = squareform(np.maximum(1 - x @ x.T, 0), checks=False)
    labels = fcluster(linkage(distances, "ward"), len(x) // 2, "maxclust") - 1
    return unit(np.equal.outer(range(labels.max() + 1), labels).astype(np.float32) @ x)


def check(ours, stored):
    """Clusters may come in another order where two merges are equally high within rounding."""
    assert (ours.astype(np.float32) @ with_scipy(stored).T).max(axis=1).min() > 0.998


def on_cpu():
    sets = documents(1000, 314)
    check(coppice.pool(sets, normalize=True, backend="cpu")[0], sets[0])
    # They take turns of about equal length, so that a busy neighbour slows both alike.
    turns = [
        (
            median_ms(lambda: coppice.pool(sets, normalize=True, backend="cpu"), 1),
            10 * median_ms(lambda tenth=tenth: [with_scipy(x) for x in tenth], 1),
        )
        for tenth in 3 * np.split(sets, 10)
    ]
    ours, theirs = np.median(turns, axis=0)
    print(f"1000x314: {ours:.0f} ms; the SciPy loop {theirs:.0f} ms, {theirs / ours:.1f} times as long")


def from_arrow(count, rows):
    import pyarrow as pa

    flat, offsets = documents(count, rows).reshape(-1, 128), np.arange(count + 1) * rows
    column = pa.ListArray.from_arrays(offsets, pa.FixedSizeListArray.from_arrays(flat.ravel(), 128))
    cases = {
        "array": lambda: coppice.pool(flat, offsets=offsets, backend="cpu"),
        "column": lambda: coppice.pool(column, backend="cpu"),
        "20 chunks": lambda: coppice.pool(chunks, backend="cpu"),
    }
    chunks = pa.chunked_array([column[start : start + count // 20] for start in range(0, count, count // 20)])
    assert all(np.array_equal(work().vectors, cases["array"]().vectors) for work in cases.values())
    # The difference is small, so the cases take turns and are measured in processor time.
    times = np.median([[median_ms(work, 1, time.process_time) for work in cases.values()] for _ in range(9)], axis=0)
    print(f"{count}x{rows}:", ", ".join(f"{name} {ms:.0f} ms ({ms / times[0]:.2f})" for name, ms in zip(cases, times)))


def on_card(count, rows):
    import torch

    host = documents(count, rows)
    card = torch.from_numpy(host).cuda()
    ragged = [x[index % (rows // 2) :] for index, x in enumerate(card)]
    pooled = coppice.pool(card, normalize=True)
    check(pooled[0].cpu().numpy(), host[0])

    def around_ward():
        x = torch.nn.functional.normalize(card.float(), dim=2)
        labels = coppice.ward(1 - x @ x.mT, rows // 2)[1] + torch.arange(count, device="cuda")[:, None] * (rows // 2)
        sums = x.new_zeros(count * (rows // 2), 128).index_add_(0, labels.flatten(), x.flatten(0, 1))
        return torch.nn.functional.normalize(sums).half()

    cases = {
        "tensor": lambda: coppice.pool(card, normalize=True),
        "torch around ward": around_ward,
        "ragged list": lambda: coppice.pool(ragged, normalize=True),
        "host array": lambda: coppice.pool(host, normalize=True, backend="cuda"),
        "torch's two copies": lambda: (torch.from_numpy(host).cuda(), pooled.vectors.cpu()),
    }
    times = {name: median_ms(lambda w=work: (w(), torch.cuda.synchronize()), 9) for name, work in cases.items()}
    print(f"{count}x{rows}:", ", ".join(f"{name} {ms:.2f} ms" for name, ms in times.items()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("backend", choices=["cpu", "cuda", "arrow"])
    case = parser.parse_args().backend
    if case == "cpu":
        on_cpu()
    elif case == "arrow":
        for shape in (200, 314), (5000, 16):
            from_arrow(*shape)
    else:
        for shape in (32, 314), (32, 1030), (5000, 314), (1000, 1030):
            on_card(*shape)
