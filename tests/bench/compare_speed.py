"""Times `coppice-cli compare` on one thread beside SciPy's `pdist` and `linkage`, for sets of 1,024 x 128.

Coppice's time is the whole command's: starting, reading both files, linking and judging.
"""

import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

PROGRAM = Path(os.environ.get("COPPICE_BUILD", Path(__file__).parents[2] / "build")) / "bin/coppice-cli"
SETS, ROWS, COLUMNS = 12, 1024, 128
EQUAL_ROWS = 64
REPEATS = 3


def make_sets(verdict: str) -> np.ndarray:
    sets = np.random.default_rng(0).standard_normal((SETS, ROWS, COLUMNS), np.float32)
    if verdict == "equivalent":
        sets[:, -EQUAL_ROWS:] = sets[:, :1]
    return sets


def with_other_ties(trees: np.ndarray) -> np.ndarray:
    """Lets the equal rows change places, which leaves each tree right."""
    ids = np.arange(2 * ROWS)
    np.random.default_rng(0).shuffle(ids[ROWS - EQUAL_ROWS : ROWS])
    trees[..., :2] = ids[trees[..., :2].astype(int)]
    return trees


def race(verdict: str, metric: str, folder: Path) -> None:
    sets = make_sets(verdict)
    np.save(folder / "sets.npy", sets)
    command = [str(PROGRAM), "compare", "sets.npy", "trees.npy", "--json", "--backend", "cpu", "--threads", "1"]
    theirs, ours = [], []
    for _ in range(REPEATS):
        start = time.perf_counter()
        trees = [linkage(np.maximum(pdist(rows, metric), 0), "ward") for rows in sets]
        theirs.append(time.perf_counter() - start)
        np.save(folder / "trees.npy", with_other_ties(np.array(trees)) if verdict == "equivalent" else trees)
        start = time.perf_counter()
        done = subprocess.run([*command, "--metric", metric], cwd=folder, capture_output=True, check=True)
        ours.append(time.perf_counter() - start)
        if {report["verdict"] for report in json.loads(done.stdout)["sets"]} != {verdict}:
            raise SystemExit(f"Not every {metric} tree is {verdict}.")
    scipy_ms, coppice_ms = (1000 * min(times) / SETS for times in (theirs, ours))
    print(f"| {verdict} | {metric} | {coppice_ms:.1f} | {scipy_ms:.1f} | {scipy_ms / coppice_ms:.1f} |")


def main() -> None:
    # Coppice reads and links on threads of their own, which would otherwise give it a second core.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print("| verdict | metric | Coppice, ms a set | SciPy, ms a set | times as fast |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for verdict in ("identical", "equivalent"):
            for metric in ("cosine", "euclidean"):
                race(verdict, metric, Path(folder))


if __name__ == "__main__":
    main()
