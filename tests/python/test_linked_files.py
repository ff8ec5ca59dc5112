"""Numbers that lie in other files are read from where HDF5 finds them, or refused. They are never read as zeros."""

import os
import resource
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli import check_link, cli, complaint, corpus, save

pytestmark = pytest.mark.usefixtures("scratch")

(X,) = corpus(30)
LINK = "link data/in.h5 -o out.h5"


@pytest.fixture(autouse=True)
def folders(scratch):
    Path("data").mkdir()
    Path("elsewhere").mkdir()


def save_external(path="data/in.h5"):
    with h5py.File(path, "w") as file:
        file.create_dataset("x", X.shape, X.dtype, external="raw.bin")


def save_virtual(*sources, path="data/in.h5"):
    """Each source, a file's name or a part of one's /x, gives an equal share of the rows."""
    layout, rows = h5py.VirtualLayout(X.shape, X.dtype), len(X) // len(sources)
    for i, source in enumerate(sources):
        part = h5py.VirtualSource(source, "x", (rows, 6)) if isinstance(source, str) else source
        layout[i * rows : (i + 1) * rows] = part
    with h5py.File(path, "w") as file:
        file.create_virtual_dataset("x", layout)


def test_a_link_is_followed_from_the_files_folder():
    save({"x": X}, "data/real.h5")
    save({"x": h5py.ExternalLink("real.h5", "x"), "again": h5py.ExternalLink("in.h5", "/")}, "data/in.h5")
    check_link([X], "data/in.h5")


def test_external_storage_lies_beside_its_file_even_behind_a_virtual_dataset():
    X.tofile("data/raw.bin")
    np.zeros_like(X).tofile("raw.bin")
    save_external("data/raw.h5")
    save_virtual("raw.h5")
    check_link([X], "data/raw.h5")
    check_link([X], "data/in.h5")


def test_external_storage_of_a_file_with_a_user_block():
    X.tofile("data/raw.bin")
    with h5py.File("data/in.h5", "w", userblock_size=512) as file:
        file.create_dataset("x", X.shape, X.dtype, external="raw.bin")
    check_link([X], "data/in.h5")


def test_external_storage_lies_where_the_environment_says(monkeypatch):
    X.tofile("elsewhere/raw.bin")
    save_external()
    monkeypatch.setenv("HDF5_EXTFILE_PREFIX", "elsewhere")
    check_link([X], "data/in.h5")


@pytest.mark.parametrize("fault", ["missing", "cut off"])
def test_external_storage_that_is_not_all_there(fault):
    save_external()
    if fault == "cut off":
        X[:20].tofile("data/raw.bin")
    assert f"raw.bin, which is {fault}" in complaint(LINK)


@pytest.mark.parametrize(
    "name, place, prefix",
    [
        ("real.h5", "data/real.h5", ""),
        ("real.h5", "real.h5", ""),
        ("/moved/away/real.h5", "data/real.h5", ""),
        ("real.h5", "elsewhere/real.h5", "nowhere:elsewhere"),
        ("real.h5", "elsewhere/real.h5", "${ORIGIN}/../elsewhere"),
    ],
)
def test_a_virtual_source_is_found(name, place, prefix, monkeypatch):
    save({"x": X}, place)
    save_virtual(name)
    monkeypatch.setenv("HDF5_VDS_PREFIX", prefix)
    check_link([X], "data/in.h5")


def test_virtual_sources_may_be_empty_or_growing():
    save({"x": X[:0]}, "data/none.h5")
    save({"x": X}, "data/real.h5", maxshape=(None, 6))
    layout = h5py.VirtualLayout(X.shape, X.dtype, maxshape=(None, 6))
    layout[:0] = h5py.VirtualSource("none.h5", "x", (0, 6))
    layout[: h5py.h5s.UNLIMITED] = h5py.VirtualSource("real.h5", "x", X.shape, maxshape=(None, 6))[: h5py.h5s.UNLIMITED]
    with h5py.File("data/in.h5", "w") as file:
        file.create_virtual_dataset("x", layout)
    check_link([X], "data/in.h5")


def test_a_virtual_source_is_found_from_a_symbolic_link():
    save({"x": X}, "data/real.h5")
    save_virtual("real.h5")
    os.symlink("../data/in.h5", "elsewhere/in.h5")
    check_link([X], "elsewhere/in.h5")


@pytest.mark.parametrize(
    "source, message",
    [
        ("gone.h5", "gone.h5, which is missing"),
        ("gone/short.h5", "gone/short.h5, which is missing"),
        ("other.h5", "x in other.h5"),
        ("short.h5", "more of x in short.h5 than its [20, 6]"),
        (h5py.VirtualSource("short.h5", "x", (40, 6))[:30], "more of x in short.h5 than its [20, 6]"),
    ],
)
def test_a_virtual_source_that_is_not_all_there(source, message):
    save({"y": X}, "data/other.h5")
    save({"x": X[:20]}, "data/short.h5", chunks=(10, 6))
    save_virtual(source)
    assert message in complaint(LINK)


@pytest.mark.parametrize("limit", [25, 40])
def test_more_virtual_sources_than_may_be_open(limit):
    for i, row in enumerate(X):
        save({"x": row[None]}, f"data/{i}.h5")
    save_virtual(*(f"{i}.h5" for i in range(len(X))))
    check_link([X], "data/in.h5")
    assert (
        "ulimit -n" in cli(LINK, 2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit,) * 2)).stderr
    )


@pytest.mark.parametrize("reached", ["real.h5", "between.h5", "raw.bin", "raw.h5", "unused.h5"])
def test_a_file_that_the_input_reaches_is_never_overwritten(reached):
    X.tofile("data/raw.bin")
    save_external("data/raw.h5")
    save_virtual("raw.h5", path="data/real.h5")
    save({"x": h5py.ExternalLink("real.h5", "x")}, "data/between.h5")
    save({"note": [1]}, "data/unused.h5")
    save({"x": h5py.ExternalLink("between.h5", "x"), "note": h5py.ExternalLink("unused.h5", "note")}, "data/in.h5")
    check_link([X], "data/in.h5")
    before = Path("data", reached).read_bytes()
    Path("alias.h5").hardlink_to(f"data/{reached}")
    assert "never overwritten" in complaint("link data/in.h5 -o alias.h5")
    assert Path("data", reached).read_bytes() == before
