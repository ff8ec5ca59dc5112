"""What coppice.show hands to the window. A script stands in for the window, and reads the file with coppice-cli."""

import csv
import os
import tempfile
import time
from pathlib import Path

import coppice
import ml_dtypes
import numpy as np
import pytest
from cli import PROGRAM, corpus, load

SETS = corpus(3, 1, 2)
TOKENS = [["é", "a,b", ""], ["lone"], ["x", "y"]]


@pytest.fixture(autouse=True)
def window(scratch, monkeypatch):
    for folder in ("bin", "temp"):
        Path(folder).mkdir()
    os.mkfifo("go")
    script = Path("bin/coppice")
    script.write_text(f'#!/bin/sh\nread line <go\n"{PROGRAM}" pool "$1" -o out.h5 --pool-factor 1 --labels rows.csv\n')
    script.chmod(0o755)
    monkeypatch.setenv("PATH", str(script.parent.resolve()), prepend=os.pathsep)
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr(tempfile, "tempdir", os.path.abspath("temp"))


def shown(*arguments):
    """The stand-in waits until `show` has returned. Once it ends, the temporary file must go."""
    coppice.show(*arguments)
    Path("go").write_text("\n")
    deadline = time.monotonic() + 60
    while os.listdir("temp"):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    with open("rows.csv", encoding="utf-8", newline="") as file:
        return load(), [row["token"] for row in csv.DictReader(file)]


def test_a_list_with_tokens_and_names():
    result, tokens = shown(SETS, TOKENS, ["ash", "hazel", 7])
    np.testing.assert_array_equal(result["embeddings"], np.vstack(SETS))
    assert result["offsets"].tolist() == [0, 3, 4, 6] and result["names"].tolist() == ["ash", "hazel", "7"]
    assert tokens == sum(TOKENS, [])


def test_one_set_of_bfloat16():
    x = SETS[0].astype(ml_dtypes.bfloat16)
    result, tokens = shown(x, TOKENS[0], ["ash"])
    np.testing.assert_array_equal(result["embeddings"], x.astype(np.float32))
    assert tokens == TOKENS[0] and result["names"].tolist() == ["ash"]


def test_a_padded_tensor_that_needs_gradients():
    torch = pytest.importorskip("torch")
    padded = torch.nn.utils.rnn.pad_sequence([torch.tensor(x) for x in SETS], batch_first=True).bfloat16()
    result, tokens = shown(padded.requires_grad_(), torch.arange(9).reshape(3, 3))
    assert result["offsets"].tolist() == [0, 3, 4, 6] and tokens == list("012367")


@pytest.mark.parametrize(
    "arguments, cause",
    [
        ((SETS, TOKENS[:2]), "tokens has length 2, but the number of sets is 3"),
        ((SETS, TOKENS[::-1]), r"tokens\[0\] has length 2, but the number of rows is 3"),
        ((SETS, None, ["ash"]), "names has length 1, but the number of sets is 3"),
        (([SETS[0], SETS[1][:, :2]],), "set 1 has 2 dimensions"),
        (([],), "no sets"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(coppice.CoppiceError, match=cause):
        coppice.show(*arguments)
    assert os.listdir("temp") == []


def test_without_a_display_the_caller_is_told(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(coppice.CoppiceError, match="no display"):
        coppice.show(SETS)
