"""`merge` names a shard of any kind that has been damaged anywhere, and writes nothing."""

from pathlib import Path

import numpy as np
import pytest
from cli import ROOT, cli, complaint, load, seal_of
from judged import SEARCH, write_collection

SEAL_BYTES = 512


@pytest.fixture(params=["link", "pool", f"score {SEARCH}"], ids=lambda command: command.split()[0])
def shard(request, scratch):
    write_collection()
    for index in range(2):
        cli(f"{request.param} in.h5 --shard {index}/2 -o {index}.h5")
    return Path("1.h5")


def assert_refused(shard):
    # Either may come first, since the first shard tells what kind they are.
    for shards in f"0.h5 {shard}", f"{shard} 0.h5":
        assert f"{shard} is damaged" in complaint(f"merge {shards} -o merged")
    assert not list(Path().glob("*merged*"))


def test_the_seal_is_as_the_manual_says(shard):
    assert shard.read_bytes()[:SEAL_BYTES] == seal_of(shard)


def test_even_one_shard_of_one_is_sealed_but_no_whole_file(scratch):
    write_collection()
    cli("pool in.h5 --shard 0/1 -o 0.h5")
    cli("merge 0.h5 -o out.h5")
    assert Path("0.h5").read_bytes().startswith(seal_of("0.h5"))
    assert Path("out.h5").read_bytes().startswith(b"\x89HDF")


def test_a_flipped_bit_is_found_wherever_it_is(shard):
    whole = shard.read_bytes()
    for place in [0, 25, SEAL_BYTES, len(whole) - 1, *np.random.default_rng(0).integers(SEAL_BYTES, len(whole), 12)]:
        shard.write_bytes(whole[:place] + bytes([whole[place] ^ 16]) + whole[place + 1 :])
        assert_refused(shard)


@pytest.mark.parametrize("share", [0, 0.5])
def test_a_shard_that_is_cut_short_is_found(shard, share):
    whole = shard.read_bytes()
    shard.write_bytes(whole[: int(share * len(whole))])
    assert_refused(shard)


def test_stored_shards_still_merge(scratch):
    # The sets are [[1, 0], [3, 0]] and [[0, 2], [0, 6]], and each was pooled to its plain mean.
    cli(f"merge {ROOT}/tests/data/sealed-0.h5 {ROOT}/tests/data/sealed-1.h5 -o out.h5")
    np.testing.assert_array_equal(load()["embeddings"], [[2, 0], [0, 4]])
