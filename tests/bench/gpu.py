"""Times the CUDA engine beside SciPy and fastcluster on the same distances, after checking its trees.

    PYTHONPATH=build/python python tests/bench/gpu.py [shapes] [sizes] [worst] [large]

It needs torch with CUDA; `large` also needs cuhc. Times on the card are medians with the cache flushed before each.
The peers use one thread; on `shapes` and `worst` they link a few sets, and their time is scaled to the batch.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial

import coppice
import fastcluster
import numpy as np
import torch
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

PEER_SETS = 4


def card_ms(call: Callable[[], object], repeats: int = 15) -> float:
    flush = torch.empty(1 << 30, dtype=torch.uint8, device="cuda")
    times = []
    for _ in range(repeats + 1):
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        flush.zero_()
        start.record()
        call()
        stop.record()
        stop.synchronize()
        times.append(start.elapsed_time(stop))
    return float(np.median(times[1:]))


def host_ms(call: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(1e3 * (time.perf_counter() - start))
    return float(np.median(times))


def mirrored(matrices: torch.Tensor) -> torch.Tensor:
    upper = matrices.triu(1)
    return upper + upper.mT


def cosine_distances(sets: int, rows: int, distinct: int | None = None) -> torch.Tensor:
    points = torch.nn.functional.normalize(torch.randn(sets, distinct or rows, 128, device="cuda"), dim=2)
    points = points[:, torch.arange(rows) % (distinct or rows)]
    return mirrored((1 - points @ points.mT).clamp(0, 2))


def ward_ms(distances: torch.Tensor, repeats: int = 15) -> float:
    return card_ms(lambda: coppice.ward(distances, distances.shape[1] // 2), repeats)


def peer_ms(link: Callable[..., object], distances: torch.Tensor) -> float:
    some = [squareform(square, checks=False) for square in distances[:PEER_SETS].double().cpu().numpy()]
    return host_ms(lambda: [link(condensed, "ward") for condensed in some], 3) * len(distances) / len(some)


def check_heights(distances: torch.Tensor) -> None:
    ours = coppice.ward(distances[-1:], 2)[0][0].cpu().numpy()
    theirs = fastcluster.linkage(squareform(distances[-1].double().cpu().numpy(), checks=False), "ward")
    # Summed squares are the same for every order of breaking ties.
    np.testing.assert_allclose((ours[:, 2] ** 2).sum(), (theirs[:, 2] ** 2).sum(), rtol=1e-4)


def draw_chart(times: dict[str, dict[str, float]], path: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, colour, marker in ("Coppice", "#2563eb", "o"), ("fastcluster", "#ee7733", "s"), ("SciPy", "#6b7280", "D"):
        axes.plot([row[name] for row in times.values()], list(times), marker, color=colour, label=name)
    axes.set(xscale="log", xlabel="milliseconds for the batch", ylabel="sets × rows")
    axes.set_title(f"{torch.cuda.get_device_name()} against one CPU thread", loc="left", fontsize=10)
    axes.invert_yaxis()
    axes.grid(color="#e5e7eb")
    axes.spines[:].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)


def shapes(chart: str | None) -> None:
    print("| sets × rows | Coppice, ms | times SciPy | times fastcluster | reads of the input |")
    times = {}
    for sets, rows in (32, 128), (128, 128), (512, 128), (32, 512), (128, 512), (32, 1024), (264, 1024):
        distances = cosine_distances(sets, rows)
        check_heights(distances)
        ours, read = ward_ms(distances), card_ms(distances.sum)
        scipy, fast = (peer_ms(peer.linkage, distances) for peer in (hierarchy, fastcluster))
        times[f"{sets}×{rows}"] = {"Coppice": ours, "SciPy": scipy, "fastcluster": fast}
        print(f"| {sets}×{rows} | {ours:.3f} | {scipy / ours:,.0f} | {fast / ours:,.0f} | {ours / read:.1f} |")
    if chart:
        draw_chart(times, chart)


def sizes() -> None:
    print("| rows in each of 264 sets | ms | against the next of 128, 512 and 1,024; above that, per entry |")
    times = {rows: ward_ms(cosine_distances(264, rows), 7) for rows in (100, 128, 129, 300, 512, 513, 1024, 1030, 2500)}
    for rows, ms in times.items():
        reference = next((size for size in (128, 512) if rows <= size), 1024)
        print(f"| {rows} | {ms:.3f} | {ms / times[reference] / max(1, (rows / 1024) ** 2):.2f} |")
    random = np.random.default_rng(0)
    full = [random.standard_normal((1024, 128), np.float32) for _ in range(264)]
    ragged = [points[: random.integers(2, 1025)] for points in full]
    ms = [host_ms(partial(coppice.linkage, batch, backend="cuda"), 5) for batch in (ragged, full)]
    print(f"| 2 to 1,024, from vectors on the host | {ms[0]:.1f} | {ms[0] / ms[1]:.2f} |")


def worst() -> None:
    def chain(rows: int) -> torch.Tensor:
        index = torch.arange(rows, device="cuda")
        return mirrored((index + index[:, None]).sqrt().expand(32, rows, rows))

    cases: dict[str, Callable[[int], torch.Tensor]] = {
        "sqrt(i+j)": chain,
        "all rows equal": lambda rows: torch.zeros(32, rows, rows, device="cuda"),
        "60% duplicates": lambda rows: cosine_distances(32, rows, rows * 2 // 5),
        "few distinct distances": lambda rows: mirrored(torch.randint(3, 6, (32, rows, rows), device="cuda").float()),
    }
    print("| 32 sets | 1,024 rows, ms | times fastcluster | 4,096 rows, ms | times fastcluster | growth (n² is 16) |")
    for name, make in cases.items():
        batches = make(1024), make(4096)
        check_heights(batches[0])
        ours = [ward_ms(batch, 3) for batch in batches]
        theirs = [peer_ms(fastcluster.linkage, batch[:1]) * 32 for batch in batches]
        cells = " | ".join(f"{a:.2f} | {b / a:.0f}" for a, b in zip(ours, theirs, strict=True))
        print(f"| {name} | {cells} | {ours[1] / ours[0]:.1f} |")


def large() -> None:
    import cuhc

    def seconds(link: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
        start = time.perf_counter()
        tree = link()
        return time.perf_counter() - start, tree

    points = np.random.default_rng(0).standard_normal((1_000_000, 32), np.float32)
    cuhc.linkage(points[:20_000], method="ward")
    coppice.linkage(points[:20_000], metric="euclidean", backend="cuda")
    print("| one set, from vectors on the host | Coppice, s | times cuhc |")
    for rows in 20_000, 100_000, 1_000_000:
        ours, tree = seconds(partial(coppice.linkage, points[:rows], metric="euclidean", backend="cuda"))
        theirs, expected = seconds(partial(cuhc.linkage, points[:rows], method="ward"))
        np.testing.assert_allclose(np.median(tree[:, 2] / expected[:, 2]), 1, rtol=1e-4)
        print(f"| {rows}x32, euclidean | {ours:.3f} | {theirs / ours:.2f} |")
    distances = cosine_distances(1, 20_000)
    ours = ward_ms(distances, 3)
    print(f"20,000 rows of cosine distances on the card: {ours:.1f} ms, {ours / card_ms(distances.sum):.0f} reads")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", choices=["shapes", "sizes", "worst", "large"])
    parser.add_argument("--chart", help="draw `shapes` into this picture, with matplotlib")
    options = parser.parse_args()
    tables = {"shapes": partial(shapes, options.chart), "sizes": sizes, "worst": worst, "large": large}
    torch.manual_seed(0)
    for name in options.tables:
        print(f"\n{name} on {torch.cuda.get_device_name()}")
        tables[name]()


if __name__ == "__main__":
    main()
