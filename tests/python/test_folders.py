"""A folder is its files' sets, one file after another."""

import json
import resource
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from cli import check_link, cli, complaint, corpus, flat, load, save
from scipy.spatial.distance import pdist, squareform
from test_layouts import tokens_read

SETS = corpus(9, 14, 5, 7)


@pytest.fixture(autouse=True)
def folder(scratch):
    Path("in").mkdir()


def test_files_of_any_type_are_named_sets_in_natural_order():
    save({"features": SETS[0], "tokens": list("abcdefghi")}, "in/s2.h5")
    np.save("in/s10.npy", np.asfortranarray(SETS[1], ">f8"))
    np.savez_compressed("in/s11.npz", x=SETS[2])
    np.save("in/s100.npy", np.pad(SETS[3], [(2, 1), (0, 0)])[None])
    for other in "README.md", "log.txt", ".DS_Store":
        Path("in", other).write_text("1 2 3\n")
    said, result = check_link(SETS, "in/")
    assert result["names"].tolist() == ["s2", "s10", "s11", "s100"]
    assert "Passed over: 2 other files" in said
    assert tokens_read("in") == list("abcdefghi") + [""] * 26


def test_tables_are_taken_where_there_are_no_arrays():
    for i, x in enumerate(SETS):
        np.savetxt(f"in/{i}.csv", x, delimiter=",")
    Path("in/notes.txt").write_text("1 2 3\n")
    check_link(SETS, "in")


def test_shards_keep_their_sets_names_unless_two_are_alike():
    np.save("in/a.npy", np.vstack(SETS[:2]))
    np.save("in/a.doclens.npy", [9, 14])
    save(flat(SETS[2:]) | {"names": ["ash", "elm"]}, "in/b.h5")
    assert check_link(SETS, "in")[1]["names"].tolist() == ["a/0", "a/1", "ash", "elm"]
    save(flat(SETS[2:]) | {"names": ["ash", "elm"]}, "in/c.h5")
    assert len(set(check_link(SETS + SETS[2:], "in")[1]["names"])) == 6


def test_a_vector_in_each_file_makes_one_set():
    for i, row in enumerate(SETS[1]):
        np.save(f"in/P{i}.npy", row[None].astype(float) if i % 3 else row)
    check_link([SETS[1]], "in")
    assert tokens_read("in") == [f"P{i}" for i in range(14)]


def test_layers_in_each_file_are_asked_about():
    for i, x in enumerate(SETS):
        np.save(f"in/{i}.npy", np.stack([x * x, x]))
    assert "--layer 1" in complaint("info in")
    check_link(SETS, "in --layer 1")
    assert json.loads(cli("info in --keep-padding --json").stdout)["sets"] == 8


def test_widths_that_differ_name_two_files():
    np.save("in/a.npy", SETS[0])
    np.save("in/b.npy", SETS[1][:, :4])
    assert "in/b.npy has vectors of 4 dimensions, but in/a.npy has 6" in complaint("info in")


def test_a_damaged_file_is_a_bad_set():
    np.save("in/a.npy", SETS[0])
    Path("in/b.npy").write_text("version https://git-lfs.github.com/spec/v1\n")
    np.save("in/c.npy", SETS[1])
    assert "LFS" in complaint("link in -o out.h5")
    assert check_link(SETS[:2], "in --skip-bad")[1]["names"].tolist() == ["a", "c"]


def test_a_folder_without_vectors():
    Path("in/deeper").mkdir()
    np.save("in/deeper/a.npy", SETS[0])
    assert "not searched" in complaint("info in")


def test_results_may_lie_in_the_folder_but_members_are_never_overwritten():
    save({"x": SETS[0]}, "in/a.h5")
    for verb in "link", "pool", "link", "pool":
        cli(f"{verb} in -o in/{verb}.h5")
        assert load(f"in/{verb}.h5")["names"].tolist() == ["a"]
    assert "never overwritten" in complaint("link in -o in/a.h5")
    assert "never overwritten" in complaint("merge in/link.h5 -o in/a.h5")


def test_a_folder_of_pooled_shards_is_known_to_be_pooled():
    save(flat(SETS))
    for shard in 0, 1:
        cli(f"pool in.h5 -o in/{shard}.h5 --shard {shard}/2")
    assert "in is already pooled" in cli("pool in -o out.h5").stderr


def test_hdf5_files_of_one_size_need_not_be_alike():
    a, b, c, d = corpus(8, 8, 8, 8)
    save({"x": a}, "in/0.h5")
    save({"x": b}, "in/1.h5")
    save({"x": c.astype(">f4")}, "in/2.h5")
    save({"x": d[:4].astype(float)}, "in/3.h5")
    # The same bytes lie around these two arrays, but only the second has padding.
    save({"x": a[None]}, "in/4.h5")
    save({"x": np.pad(b[:5], [(1, 2), (0, 0)])[None]}, "in/5.h5")
    assert len({path.stat().st_size for path in Path("in").iterdir()}) == 1
    # These differ after their vectors.
    save({"x": c, "mask": np.arange(8) < 8}, "in/6.h5")
    save({"x": d, "mask": np.arange(8) < 6}, "in/7.h5")
    check_link([a, b, c, d[:4], a, b[:5], c, d[:6]], "in")


def test_few_files_are_open_at_once():
    for i in range(150):
        save({"x": SETS[i % 4]}, f"in/{i}.h5", compression="gzip" if i % 2 else None)
    cli("link in -o out.h5", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    assert np.diff(load()["offsets"]).tolist() == [len(SETS[i % 4]) for i in range(150)]


def test_shards_of_a_folder_that_changed_do_not_merge():
    np.save("in/a.npy", SETS[0])
    np.save("in/b.npy", SETS[1])
    cli("link in -o 0.h5 --shard 0/2")
    np.save("in/b.npy", -SETS[1])
    cli("link in -o 1.h5 --shard 1/2")
    assert "fingerprint" in complaint("merge 0.h5 1.h5 -o out.h5")


def test_an_output_never_becomes_part_of_its_input():
    np.savetxt("in/a.csv", SETS[0], delimiter=",")
    for line in "pool in -o in/pooled.npy", "link in -o in/trees.csv":
        assert "input folder" in complaint(line)
    assert [path.name for path in Path("in").iterdir()] == ["a.csv"]


@pytest.mark.parametrize("sets", [corpus(9, 14, 2, 7, 5), corpus(9, 9, 9, 9, 9)])
def test_condensed_distances_in_each_file(sets):
    np.save("in/0.npy", pdist(sets[0]))
    save({"d": pdist(sets[1]), "tokens": [f"t{i}" for i in range(len(sets[1]))]}, "in/1.h5")
    np.savez_compressed("in/2.npz", d=pdist(sets[2]).astype(np.float32))
    np.save("in/3.npy", pdist(sets[3])[None])
    np.save("in/4.npy", squareform(pdist(sets[4])))
    said, result = check_link(sets, "in", "precomputed")
    assert "condensed" in said
    assert json.loads(h5py.File("out.h5").attrs["source"])["distances"]
    assert result["names"].tolist() == list("01234")
    cli("compare in out.h5 --metric precomputed")


def test_lists_of_different_lengths_are_distances_if_they_can_be():
    for i, x in enumerate(SETS):
        np.save(f"in/{i}.npy", pdist(x))
    assert "4 sets and 35 rows" in cli("info in").stdout
    np.save("in/4.npy", np.ones(11))
    assert "4.npy must both hold distances" in complaint("link in -o out.h5 --metric precomputed")
    assert "one width" in complaint("info in")


def test_matrices_of_distances_may_differ_in_size_and_padding():
    squares = [squareform(pdist(x)) for x in SETS]
    np.save("in/0.npy", squares[0])
    save({"d": squares[1]}, "in/1.h5")
    np.save("in/2.npy", [np.pad(squares[2], (3, 0)), np.pad(squares[3], (0, 1))])
    check_link(SETS, "in", "precomputed")
    assert "--metric precomputed" in complaint("link in -o out.h5")


def test_condensed_distances_as_text():
    for i, x in enumerate(SETS):
        np.savetxt(f"in/{i}.txt", pdist(x)[None] if i % 2 else pdist(x))
    check_link(SETS, "in", "precomputed")
    check_link(SETS[:1], "in/0.txt", "precomputed")
    pd.Series(pdist(SETS[0]), name="distance").to_csv("indexed.csv")
    check_link(SETS[:1], "indexed.csv", "precomputed")
