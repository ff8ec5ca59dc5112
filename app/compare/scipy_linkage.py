"""Links sets of vectors with SciPy, for Coppice to compare with. It takes nothing from Coppice but the vectors.

usage: scipy_linkage.py METRIC SHAPES VECTORS TREES

SHAPES holds each set's rows and columns as int64, and VECTORS the sets as float64, one after another. TREES gets their
linkage matrices in the same way. Standard output gets SciPy's version, then a line of seconds for each set.
"""

import sys
import time

NO_SCIPY = 3

try:
    import numpy as np
    import scipy
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import pdist, squareform
except ImportError as error:
    print(error, file=sys.stderr)
    sys.exit(NO_SCIPY)


def normalised(rows: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 0)


def condensed_distances(rows: np.ndarray, metric: str) -> np.ndarray:
    if metric == "precomputed":
        return np.maximum(squareform(rows, checks=False), 0)
    if metric == "euclidean":
        return pdist(rows)
    if metric not in ("dot", "dot-rows"):
        rows = normalised(rows)
    if metric == "unit-euclidean":
        return pdist(rows)
    square = 1 - rows @ rows.T
    if metric in ("cosine-rows", "dot-rows"):
        return pdist(square)
    return np.clip(squareform(square, checks=False), 0, 2)


def main(metric: str, shapes: str, vectors: str, trees: str) -> None:
    print("version", scipy.__version__, flush=True)
    with open(vectors, "rb") as source, open(trees, "wb") as target:
        for height, width in np.fromfile(shapes, np.int64).reshape(-1, 2):
            rows = np.fromfile(source, np.float64, height * width).reshape(height, width)
            start = time.perf_counter()
            tree = linkage(condensed_distances(rows, metric), "ward") if height > 1 else np.empty((0, 4))
            print("seconds", time.perf_counter() - start, flush=True)
            target.write(tree.tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])
