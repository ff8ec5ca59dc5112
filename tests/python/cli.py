"""What the tests of coppice-cli share: running it, writing its input with h5py, and judging its output by SciPy."""

import os
import subprocess
import zlib
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("COPPICE_BUILD", ROOT / "build")).resolve() / "bin/coppice-cli"


def cli(line, status=0, **more):
    done = subprocess.run([PROGRAM, *line.split()], capture_output=True, text=True, timeout=120, **more)
    assert done.returncode == status, done.stderr
    assert "HDF5-DIAG" not in done.stderr
    return done


def complaint(line):
    return cli(line, status=2).stderr


def corpus(*lengths, width=6, seed=7):
    vectors = np.random.default_rng(seed).normal(size=(sum(lengths), width)).astype(np.float32)
    return np.split(vectors, np.cumsum(lengths)[:-1])


def save(datasets, path="in.h5", **how):
    with h5py.File(path, "w") as file:
        for name, value in datasets.items():
            if isinstance(value, h5py.SoftLink | h5py.ExternalLink):
                file[name] = value
            else:
                file.create_dataset(name, data=value, **how)


def seal_of(shard):
    return (b"Coppice shard, CRC-32 %08x\n" % zlib.crc32(Path(shard).read_bytes()[512:])).ljust(512, b"\0")


@contextmanager
def forged(shard):
    """Opens a shard for editing, and afterwards mends the checksum that would betray the edit."""
    with h5py.File(shard, "r+") as file:
        yield file
    with open(shard, "r+b") as file:
        file.write(seal_of(shard))


def flat(sets):
    return {"x": np.vstack(sets), "offsets": np.r_[0, np.cumsum([len(x) for x in sets])]}


def load(path="out.h5"):
    with h5py.File(path) as file:
        return {name: data.asstr()[:] if name == "names" else data[:] for name, data in file.items()}


def pieces(result, name, offsets="offsets"):
    return [result[name][start:end] for start, end in zip(result[offsets], result[offsets][1:])]


def check_link(sets, line="in.h5", metric="euclidean"):
    """Links a file that should hold `sets`, which have no ties, and returns what was said and written."""
    said = cli(f"link {line} -o out.h5 --metric {metric}").stderr
    result = load()
    assert np.diff(result["offsets"]).tolist() == [len(x) for x in sets]
    for x, tree, labels in zip(sets, pieces(result, "linkage", "linkage_offsets"), pieces(result, "labels")):
        if len(x) > 1:
            expected = linkage(pdist(x.astype(np.float64), metric.replace("precomputed", "euclidean")), "ward")
            np.testing.assert_allclose(tree, expected, rtol=2e-5, atol=1e-6)
            assert labels.tolist() == (fcluster(tree, len(x) // 2, "maxclust") - 1).tolist()
    return said, result
