"""A file that cannot be read gets a message with the place and the cause."""

import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli import check_link, cli, complaint, corpus, flat, save

pytestmark = pytest.mark.usefixtures("scratch")

SETS = corpus(10, 10, 10)
X, CUBE = np.vstack(SETS), np.stack(SETS)
LINK = "link in.h5 -o out.h5"

MISFITS = {
    "/offsets goes backwards at entry 2, from 20 to 10": {"x": X, "offsets": [0, 20, 10, 30]},
    "/offsets overruns the vectors: entry 3 is 31": {"x": X, "offsets": [0, 10, 20, 31]},
    "/offsets ends with 20, but there are 30 rows": {"x": X, "offsets": [0, 10, 20]},
    "/offsets must start with 0": {"x": X, "offsets": [10, 20, 30]},
    "/offsets holds 10.5": {"x": X, "offsets": [0, 10.5, 30]},
    "/offsets has the shape [3, 2]": {"x": X, "offsets": [[0, 10], [10, 20], [20, 30]]},
    "/offsets and /lengths divide the rows differently": flat(SETS) | {"lengths": [10, 11, 9]},
    "/lengths: the lengths add up to 29": {"x": X, "lengths": [10, 10, 9]},
    "/lengths: length 1 is negative": {"x": X, "lengths": [10, -1, 21]},
    "/lengths overruns the vectors [3, 10, 6]: length 2 is 11": {"x": CUBE, "lengths": [1, 2, 11]},
    "/lengths has 2 lengths": {"x": CUBE, "lengths": [1, 2]},
    "/mask has the shape [3, 9]": {"x": CUBE, "mask": np.ones((3, 9))},
    "/mask holds -10000": {"x": CUBE, "mask": np.full((3, 10), -1e4)},
    "/tokens has the shape [29]": {"x": X, "tokens": ["t"] * 29},
    "/b/tokens has the shape [1]": {"a/x": X, "b/x": X, "b/tokens": ["t"]},
    "/names has the shape [2]": flat(SETS) | {"names": ["a", "b"]},
    "/grid: 3×3 patches from row 2 do not fit set 1": {"x": CUBE, "grid": [[0, 0, 0], [2, 3, 3], [0, 0, 0]]},
    "/x  it is a link to /v in gone.h5, which is missing": {"x": h5py.ExternalLink("gone.h5", "/v")},
    "/y: it is a link to /nothing in this file": {"x": X, "y": h5py.SoftLink("/nothing")},
    "/mask: it is a link to /m in gone.h5": {"x": CUBE, "mask": h5py.ExternalLink("gone.h5", "/m")},
    "/x  [2, 2, 3, 10, 6] float32": {"x": [[CUBE] * 2] * 2},
    "/offsets starts at 1": {"x": X, "offsets": [1, 11, 21, 31]},
    "/x has vectors of 65537 dimensions; the limit is 65536": {"x": np.ones((2, 65537), np.int8)},
    "/x has vectors of no dimensions": {"x": X[:, :0]},
}


@pytest.mark.parametrize("message", MISFITS)
def test_misfit(message):
    save(MISFITS[message])
    said = complaint(LINK)
    assert said.startswith("in.h5") and message in said


@pytest.mark.parametrize("libver", ["earliest", "latest"])
def test_a_file_that_is_still_open_for_writing(libver):
    with h5py.File("in.h5", "w", libver=libver) as file:
        file["x"] = X
        file.flush()
        assert "in.h5: another program has the file open for writing" in complaint(LINK)


def crash_while_writing(libver, last_words):
    script = f"import h5py, os; f = h5py.File('in.h5', 'w', libver={libver!r}); f['x'] = [[1.0, 2.0]] * 3; {last_words}"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_file_whose_writer_crashed():
    crash_while_writing("earliest", "os._exit(0)")
    assert "stopped before flushing" in complaint(LINK)
    crash_while_writing("v110", "f.flush(); os._exit(0)")
    assert "h5clear -s --increment" in complaint(LINK)
    subprocess.run(["h5clear", "-s", "--increment", "in.h5"], check=True)
    cli(LINK)


def test_what_a_crashed_swmr_writer_appended_is_recovered_as_advised():
    np.save("rows.npy", np.vstack(corpus(*[10] * 40)).reshape(40, 10, -1))
    script = """if True:
        import os, h5py, numpy
        sets = numpy.load("rows.npy")
        file = h5py.File("in.h5", "w", libver=("v110", "v110"))
        x = file.create_dataset("x", data=sets[:2], maxshape=(None, 10, 6), chunks=(1, 10, 6))
        file.swmr_mode = True
        x.resize(len(sets), 0)
        x[2:] = sets[2:]
        x.flush()
        os._exit(0)"""
    subprocess.run([sys.executable, "-c", script], check=True)
    advice = complaint(LINK).partition(" run ")[2].partition(" on a copy")[0]
    subprocess.run([*advice.split(), "in.h5"], check=True)
    check_link(np.load("rows.npy"))


def test_the_newest_hdf5_format_is_read_or_named():
    with h5py.File("in.h5", "w", libver="latest") as file:
        file.create_dataset("x", data=X, compression="gzip")
    try:
        check_link([X])
    except AssertionError:
        assert 'libver="latest"' in complaint(LINK)


def test_a_missing_filter():
    with h5py.File("in.h5", "w") as file:
        dataset = file.create_dataset("x", X.shape, X.dtype, chunks=X.shape, compression=401, allow_unknown_filter=True)
        dataset.id.write_direct_chunk((0, 0), b"packed")
    assert "in.h5: /x needs HDF5 filter 401" in complaint(LINK)


def test_a_float_with_its_bits_in_other_places():
    packed = h5py.h5t.IEEE_F32LE.copy()
    packed.set_fields(24, 16, 8, 0, 16)
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("x", X.shape, h5py.Datatype(packed))[:] = X
    assert "/x  [30, 6] of a type that is not read" in complaint(LINK)


def spoil_chunk():
    with h5py.File("in.h5", "w") as file:
        dataset = file.create_dataset("x", data=X, chunks=(10, 6), compression="gzip")
        dataset.id.write_direct_chunk((10, 0), b"not gzip")
        file["lengths"] = [10, 10, 10]


BAD_SETS = {
    "row 4 has a NaN": lambda: save(flat([SETS[0], np.where(np.c_[:10] == 4, np.nan, SETS[1]), SETS[2]])),
    "data is damaged": spoil_chunk,
    "link to /x in gone.h5": lambda: save({"a": SETS[0], "b": h5py.ExternalLink("gone.h5", "/x"), "c": SETS[2]}),
}


@pytest.mark.parametrize("cause", BAD_SETS)
def test_one_bad_set_fails_the_run_or_is_left_out(cause):
    BAD_SETS[cause]()
    said = complaint(LINK)
    assert "in.h5: set 1" in said and cause in said and "--skip-bad" in said
    said, result = check_link([SETS[0], SETS[2]], "in.h5 --skip-bad")
    assert cause in said and "1 bad set left out" in said and result["set_index"].tolist() == [0, 2]


@pytest.mark.parametrize(
    "shape, cause",
    [((2**40, 8), "rows"), ((2, 2**40, 8), "rows"), ((2**40, 8, 8), "sets; the limit"), ((2**21, 8), "memory")],
)
def test_what_is_too_large_is_refused_unread(shape, cause):
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("x", shape, np.float32, chunks=True)
    assert cause in complaint(LINK)


def test_files_of_other_kinds():
    zipfile.ZipFile("in.npz", "w").close()
    Path("empty").mkdir()
    np.save("ragged.npy", np.array([X, X[1:]], object))
    np.save("in.npy", X)
    Path("short.npy").write_bytes(Path("in.npy").read_bytes()[:-1])
    cli("link in.npy -o trees.h5")
    causes = {"in.npz": "zip", "ragged.npy": "pickled", "short.npy": "cut off", "trees.h5": "trees", "empty": "folder"}
    for name, cause in causes.items():
        said = complaint(f"link {name} -o out.h5")
        assert said.startswith(name) and cause in said.removeprefix(name)


@pytest.mark.parametrize(
    "text, cause",
    [("10\n20", "line 2"), ('{"a": 30}', "JSON object"), ('[10, "20"]', "entry 1"), ("[10.5, 19.5]", "10.5")],
)
def test_lengths_that_are_no_list_of_whole_numbers(text, cause):
    save({"x": X})
    Path("sizes.json").write_text(text)
    said = complaint(f"{LINK} --lengths sizes.json")
    assert said.startswith("sizes.json") and cause in said


def test_a_name_cannot_steer_the_terminal():
    save({"x": X * np.nan, "names": ["\x1b[2J"]})
    assert '"\\x1b[2J"' in complaint(LINK)
