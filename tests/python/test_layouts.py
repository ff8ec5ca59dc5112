"""Each way of storing sets gives SciPy's trees for those sets."""

import csv
import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli import check_link, cli, complaint, corpus, flat, save
from scipy.spatial.distance import cdist

pytestmark = pytest.mark.usefixtures("scratch")

SIZES = [9, 14, 0, 5]
SETS = corpus(*SIZES)
X = np.vstack(SETS)
WORDS = [[f"w{i}é{j}" for j in range(n)] for i, n in enumerate(SIZES)]
RIGHT = np.arange(16) < np.c_[SIZES]
LEFT = RIGHT[:, ::-1]
HOLES = np.random.default_rng(0).permuted(RIGHT, axis=1)
TEXT = h5py.string_dtype()


def pad(mask, filler, rows=X):
    padded = np.full(mask.shape + rows.shape[1:], filler, rows.dtype)
    padded[mask] = rows
    return padded


def words(rows=None):
    return np.array([word for row in WORDS for word in row] if rows is None else rows, TEXT)


def masked(mask, name, dtype):
    return {"h": pad(mask, np.nan), name: mask.astype(dtype), "tokens": pad(mask, "[PAD]", words())}


def each(name, values):
    return {name.format(number): value for number, value in zip([3, 20, 100, 1000], values)}


WITH_TOKENS = {
    "offsets": flat(SETS) | {"tokens": words()},
    "indptr in capitals": {"V": X, "INDPTR": np.uint16(flat(SETS)["offsets"]), "Tokens": words()},
    "doclens in a group": {"a/b/v": X, "a/b/doclens": SIZES, "a/b/tokens": words()},
    "companions above the vectors": {"a/v": X, "lengths": np.float64(SIZES), "tokens": words()},
    "fixed-length tokens": flat(SETS) | {"tokens": np.char.encode(words().astype(str))},
    "flat with padded tokens": flat(SETS) | {"tokens": pad(RIGHT, "", words())},
    "padded with flat tokens": {"h": pad(LEFT, 3), "mask": LEFT, "tokens": words()},
    "padded with lengths": {"h": pad(RIGHT, 3), "lengths": SIZES, "tokens": pad(RIGHT, "", words())},
    "bool mask": masked(RIGHT, "mask", bool),
    "left padding": masked(LEFT, "Attention_Mask", np.int64) | {"lengths": SIZES, "scores": np.ones((4, 16))},
    "mask with holes": masked(HOLES, "mask", np.float16),
    "zeros": {"h": pad(RIGHT, 0), "tokens": pad(RIGHT, "", words())},
    "negative zeros": {"h": pad(RIGHT, -0.0), "tokens": pad(RIGHT, "", words())},
    "a group for each set": each("d{}/v", SETS) | each("d{}/tokens", map(words, WORDS)),
    "groups with masks": each("d{}/v", pad(HOLES, 3))
    | each("d{}/mask", HOLES)
    | each("d{}/tokens", pad(HOLES, "", words())),
}


def tokens_read(options="in.h5"):
    cli(f"link {options} -o out.h5 --labels labels.csv")
    with open("labels.csv", encoding="utf-8", newline="") as file:
        return [row["token"] for row in csv.DictReader(file)]


@pytest.mark.parametrize("storage", [{}, {"compression": "gzip"}], ids=["in one piece", "chunked"])
@pytest.mark.parametrize("layout", WITH_TOKENS)
def test_layout_gives_its_sets_and_tokens(layout, storage):
    save(WITH_TOKENS[layout], **storage)
    check_link(SETS)
    assert tokens_read() == words().tolist()


def test_datasets_name_their_sets_in_natural_order_whatever_their_types():
    sets = [x.astype(dtype) for x, dtype in zip(corpus(3, 5, 7, 9, width=3), ["f2", "f8", "f4", ">f8"])]
    save(each("docs/d{}", sets))
    assert check_link(sets)[1]["names"].tolist() == ["d3", "d20", "d100", "d1000"]


@pytest.mark.parametrize("first", [np.float32, np.float64])
def test_a_dataset_for_each_row_is_one_set_of_those_names(first):
    save({f"P{i}": row.astype(first) if i == 0 else row for i, row in enumerate(SETS[1])})
    check_link([SETS[1]])
    assert tokens_read() == [f"P{i}" for i in range(14)]


def test_features_with_coordinates_and_names_for_the_rows():
    save({"features": SETS[0], "coords": np.ones((9, 2), int), "names": words(WORDS[0])})
    check_link([SETS[0]])
    assert tokens_read() == WORDS[0]


def test_numbers_serve_as_names_and_tokens():
    save(flat(SETS) | {"names": np.uint64([2**64 - 1, 5, 6, 7]), "tokens": np.arange(28)})
    assert check_link(SETS)[1]["names"].tolist() == [str(2**64 - 1), "5", "6", "7"]
    assert tokens_read() == [str(i) for i in range(28)]


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("kind", ["f2", "f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_number_type(kind, order):
    x = (SETS[1] * 30 + 120 * (kind[0] == "u")).astype(order + kind)
    save({"x": x})
    np.save("in.npy", x)
    check_link([x])
    check_link([x], "in.npy")


def test_bfloat16_as_two_opaque_bytes():
    exact = (X.view(np.uint32) & 0xFFFF0000).view(np.float32)
    opaque = X.view(np.uint16)[:, 1::2].copy().view("V2")
    save({"x": opaque})
    np.save("in.npy", opaque)
    check_link([exact])
    check_link([exact], "in.npy")


@pytest.mark.parametrize("how", [{"compression": "lzf"}, {"compression": "gzip", "shuffle": True, "fletcher32": True}])
def test_compressed_chunks_that_cut_across_sets(how):
    sets = [np.c_[x, np.zeros((40, 50), np.float32)] for x in corpus(*[40] * 7)]
    tokens = np.array([["", ""] * 20] * 6 + [["a", "b"] * 20], TEXT)
    with h5py.File("in.h5", "w") as file:
        assert file.create_dataset("x", data=sets, chunks=(3, 11, 32), **how).id.get_storage_size() < 50_000
        file.create_dataset("tokens", data=tokens, compression=how["compression"])
    check_link(sets)
    assert tokens_read() == tokens.ravel().tolist()


@pytest.mark.parametrize("order", "CF")
def test_npy(order):
    np.save("padded.npy", np.array(pad(RIGHT, 0), order=order))
    np.save("flat.npy", np.array(X, order=order))
    np.save("sizes.npy", np.int16(SIZES))
    Path("sizes.json").write_text(json.dumps(SIZES, indent=1), encoding="utf-8-sig", newline="\r\n")
    check_link([X], "flat.npy")
    for line in "padded.npy", "padded.npy --lengths sizes.npy", "flat.npy --lengths sizes.json":
        check_link(SETS, line)


def test_fortran_order_in_a_file_too_large_to_gather_at_once():
    x = np.random.default_rng(1).normal(size=(700, 7, 500))
    np.save("in.npy", np.asfortranarray(x))
    check_link(x, "in.npy")


def test_zero_padding_is_reported_and_can_be_kept():
    save({"h": pad(RIGHT, 0)})
    assert "(36) are left out as padding" in cli("info in.h5").stdout
    assert json.loads(cli("info in.h5 --keep-padding --json").stdout)["rows"] == 64


@pytest.mark.parametrize("mask", [None, HOLES], ids=["zeros", "mask"])
def test_padded_distance_matrices_lose_columns_with_their_rows(mask):
    kept = RIGHT if mask is None else mask
    matrices = np.stack([cdist(x, x) for x in pad(kept, 9)]) * kept[:, None] * kept[:, :, None]
    save({"d": matrices} | ({} if mask is None else {"mask": mask}))
    check_link(SETS, metric="precomputed")


@pytest.mark.parametrize("name", ["latest", "run3"])
def test_a_group_with_two_names_is_read_once_and_by_either(name):
    save({"run3/x": X, "latest": h5py.SoftLink("/run3")})
    check_link([X])
    check_link([X], f"in.h5 --dataset {name}/x")


def test_a_matlab_file_is_read_past_its_header_with_a_word_on_its_axes():
    with h5py.File("in.mat", "w", userblock_size=512) as file:
        file["x"] = X
    with open("in.mat", "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file")
    assert "store the axes in reverse" in check_link([X], "in.mat")[0]


OTHER = corpus(4, 4, 4, 4, width=5)
AMBIGUOUS = {
    "/docs": {"docs": pad(RIGHT, 3), "mask": RIGHT, "queries": np.stack(OTHER)},
    "/x": flat(SETS) | {"means": np.ones((4, 6))},
    "/docs/x": {f"{group}/{k}": v for group in ("docs", "queries") for k, v in flat(SETS).items()},
    "/docs/*": each("docs/{}", SETS) | each("queries/{}", SETS[::-1]),
    "/*/hidden": each("{}/hidden", SETS) | each("{}/projected", OTHER),
    "/*@6": each("d{}", SETS) | each("q{}", OTHER),
}


@pytest.mark.parametrize("choice", AMBIGUOUS)
def test_each_candidate_that_is_listed_can_be_chosen(choice):
    save(AMBIGUOUS[choice])
    listed = [line.split()[0] for line in complaint("info in.h5").splitlines()[1:]]
    assert choice in listed and len(listed) > 1
    for candidate in listed:
        assert json.loads(cli(f"info in.h5 --json --dataset {candidate}").stdout)["dataset"] == candidate
    assert "Not used: /" in check_link(SETS, f"in.h5 --dataset {choice}")[0]


def test_a_group_is_chosen_in_any_letter_case():
    save(AMBIGUOUS["/docs/*"])
    check_link(SETS, "in.h5 --dataset DOCS/")


def test_info_gives_the_shape_of_the_corpus():
    save(flat(SETS) | {"grid": [[0, 3, 3], [0, 0, 0], [0, 0, 0], [1, 2, 2]]})
    expected = {"sets": 4, "rows": 28, "min_rows": 0, "max_rows": 14, "dimensions": 6, "type": "float32", "grids": 2}
    assert json.loads(cli("info in.h5 --json").stdout).items() >= expected.items()
