"""What compare and --verify say of 16-bit rows, awkward sets and sets with numbers for names."""

import json
import subprocess
import sys

import numpy as np
import pytest
from cli import ROOT, cli, complaint, corpus, flat, save
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform

pytestmark = pytest.mark.usefixtures("scratch")


def half_precision_sets():
    words, noise = (np.stack(corpus(*[rows] * 5, width=16, seed=rows)) for rows in (10, 40))
    x = words.repeat(4, 1) + 0.1 * noise
    return (x / np.linalg.norm(x, axis=2, keepdims=True)).astype(np.float16)


def save_trees_of_products(sets, metric):
    squares = [1 - x @ x.T for x in sets]
    condensed = [squareform(s.clip(0, 2), checks=False) if metric == "dot" else pdist(s) for s in squares]
    np.save("trees.npy", [linkage(distances, "ward") for distances in condensed])


@pytest.mark.parametrize("metric", ["dot", "dot-rows"])
def test_the_option_that_compare_names_makes_the_trees_agree(metric):
    sets = half_precision_sets()
    save({"x": sets})
    save_trees_of_products(sets.astype(np.float32), metric)
    lines = cli("compare in.h5 trees.npy", 1).stdout.splitlines()
    assert len(lines) == 5 and f"5 sets would agree with --metric {metric}." in lines[3]
    done = cli(f"compare in.h5 trees.npy --metric {metric}")
    assert done.stdout == "5 identical, 0 equivalent, 0 different\n" and "warning" not in done.stderr


@pytest.mark.parametrize("metric", ["dot", "dot-rows"])
def test_the_windows_script_takes_the_rows_as_stored(metric):
    sets = half_precision_sets().astype(np.float64)
    np.tile(sets.shape[1:], len(sets)).tofile("shapes")
    sets.tofile("vectors")
    subprocess.run(
        [sys.executable, ROOT / "app/compare/scipy_linkage.py", metric, "shapes", "vectors", "out"], check=True
    )
    save_trees_of_products(sets, metric)
    np.testing.assert_allclose(np.fromfile("out"), np.load("trees.npy").ravel())


@pytest.mark.parametrize("metric", ["dot", "dot-rows"])
def test_products_rounded_to_16_bits_are_recognised(metric):
    sets = half_precision_sets()
    save({"x": sets})
    save_trees_of_products([*sets[:4], sets[0]], metric)
    *rounded, other = json.loads(cli("compare in.h5 trees.npy --json", 1).stdout)["sets"]
    for report in rounded:
        assert report["recipe"] is None and f"({metric}). Its products were rounded" in report["explanation"]
    assert "other vectors" in other["explanation"]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("metric", ["cosine", "euclidean", "unit-euclidean", "cosine-rows", "dot", "dot-rows"])
def test_verify_accepts_what_is_only_rounding(metric, dtype):
    x, noise = (rows.astype(np.float64) for rows in corpus(120, 120))
    near_repeats = np.r_[x[:90], x[:10].repeat(3, 0) + 1e-7 * noise[:30]]
    sets = [x[:1].repeat(50, 0), x[:4].repeat(30, 0), near_repeats, np.r_[x, 0 * x[:2]], np.r_[x, 1000 * x[:1]]]
    save(flat([(rows / 2.5).astype(dtype) for rows in sets]))
    cli(f"link in.h5 -o out.h5 --metric {metric} --verify")


def test_a_tree_that_float32_lost_fails_verify():
    save({"x": 1 + 1e-4 * corpus(60)[0]})
    assert "unit-euclidean" in cli("link in.h5 -o out.h5 --verify", 1).stderr
    cli("link in.h5 -o out.h5 --verify --metric unit-euclidean")


def test_sets_named_by_numbers():
    sets = corpus(20, 20, 20, 20)
    save({"x": np.stack(sets), "names": [b"1", b"2", b"twin", b"twin"]})
    np.save("tree.npy", linkage(pdist(sets[0], "cosine"), "ward"))
    line = "compare in.h5 tree.npy"
    assert "warning" not in cli(f"{line} --set-name 1").stderr + cli(f"{line} --set 0").stderr
    assert '--set 1 is the set named "2". For the set named "1", use --set-name 1.' in cli(f"{line} --set 1", 1).stderr
    assert 'no set named "0"' in complaint(f"{line} --set-name 0")
    assert "sets 2 and 3 are both named" in complaint(f"{line} --set-name twin")
    assert "excludes" in complaint(f"{line} --set 0 --set-name 1")
