"""Measures what a training loop needs of the CPU back end: calls that stay as cheap as the first, and a quick Ctrl-C.

    PYTHONPATH=build/python python tests/bench/training_loop.py [loop|stop]

`loop` pools a tiny batch 30,000 times, here and in a forked child, and compares the last calls with the first.
`stop` interrupts calls on large sets at several moments, and gives the longest wait for KeyboardInterrupt.
"""

import os
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import coppice
import numpy as np

CALLS, SAMPLE = 30_000, 3_000
MOMENTS = 0.02, 0.1, 0.4, 1.0
SHAPES = [
    ("cosine", (8_000, 314, 32)),
    ("cosine", (1, 25_000, 128)),
    ("cosine", (1, 2_000, 65_536)),
    ("cosine-rows", (1, 6_000, 4_096)),
    ("euclidean", (1, 1_000_000, 128)),
    ("precomputed", (1, 16_000, 16_000)),
]


def resident_mebibytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def run_loop(where: str) -> None:
    batch = np.random.default_rng(0).standard_normal((8, 30, 8), np.float32)
    seconds = np.ones(CALLS)
    before = 0.0
    for call in range(CALLS):
        start = time.perf_counter()
        coppice.pool(batch, backend="cpu")
        seconds[call] = time.perf_counter() - start
        if call == SAMPLE:
            before = resident_mebibytes()
    first, last = (np.median(part) * 1e6 for part in (seconds[:SAMPLE], seconds[-SAMPLE:]))
    print(
        f"{where}: {first:.0f} then {last:.0f} µs a call, {before:.1f} then {resident_mebibytes():.1f} MiB", flush=True
    )


def loop() -> None:
    run_loop("parent")
    if os.fork() == 0:
        run_loop("forked child")
        os._exit(0)
    os.wait()


def seconds_to_stop(call: Callable[[], object], moment: float) -> float:
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    start = time.perf_counter()
    try:
        signal.setitimer(signal.ITIMER_REAL, moment)
        call()
        signal.pause()
    except KeyboardInterrupt:
        pass
    return time.perf_counter() - start - moment


def sets_of(metric: str, shape: tuple[int, int, int]) -> np.ndarray:
    if metric == "precomputed":
        line = np.random.default_rng(0).random(shape[1], np.float32)
        return np.abs(line[:, None] - line)[None]
    return np.random.default_rng(0).random(shape, np.float32) - np.float32(0.5)


def longest_wait(metric: str, sets: np.ndarray) -> float:
    return max(seconds_to_stop(lambda: coppice.linkage(sets, metric=metric, backend="cpu"), at) for at in MOMENTS)


def stop() -> None:
    for metric, shape in SHAPES:
        print(f"{metric} {shape}: stops within {longest_wait(metric, sets_of(metric, shape)):.2f} s", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["loop", "stop"]:
        {"loop": loop, "stop": stop}[name]()
