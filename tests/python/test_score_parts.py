"""Scoring in shards, and `merge` of the parts, against the run without shards."""

import json
import os
from pathlib import Path

import pytest
from cli import ROOT, cli, complaint, forged
from judged import DOCS, QUERIES, SEARCH, write_collection


@pytest.fixture(autouse=True)
def files(scratch):
    write_collection()


def parts(count, options=SEARCH):
    for index in range(count):
        cli(f"score in.h5 {options} --shard {index}/{count} -o {index}.h5")
    return " ".join(f"{index}.h5" for index in reversed(range(count)))


@pytest.mark.parametrize(
    "count, options",
    [(1, SEARCH), (7, f"{SEARCH} --dtype all --top 3"), (2, f"{SEARCH} --dtype hamming --rotate"), (5, "--protect 1")],
)
def test_the_parts_give_the_whole_runs_files(count, options):
    outputs = "--keep-quality 30% --json -o {0}.csv --plot {0}.svg --run {0}.txt --save-plan {0}.json"
    merged = cli(f"merge {parts(count, options)} {outputs.format('merged')}").stdout
    assert merged == cli(f"score in.h5 {options} {outputs.format('whole')}").stdout
    for ending in "csv", "svg", "txt", "json":
        assert Path(f"merged.{ending}").read_text() == Path(f"whole.{ending}").read_text()


def test_a_shard_may_be_empty_and_use_stored_trees():
    write_collection(DOCS[2:5], names=["a", "b", "c"], answers=[0, 1, 2])
    cli("link in.h5 -o trees.h5 --protect 1")
    merged = cli(f"merge {parts(5, f'{SEARCH} --trees trees.h5 --budget 50%')} --json").stdout
    assert merged == cli(f"score in.h5 {SEARCH} --protect 1 --budget 50% --json").stdout


def change_a_hit(path):
    with forged(path) as file:
        file["hit_sets"][5] += 1


def rescore(options):
    return lambda path: cli(f"score in.h5 {options} --shard 1/2 -o {path}")


def rescore_with(**collection):
    return lambda path: (write_collection(**collection), rescore(SEARCH)(path))


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda path: (os.utime("in.h5", (1, 1)), rescore(SEARCH)(path)), "another date"),
        (change_a_hit, "1.h5 is damaged"),
        (lambda path: Path(path).write_bytes(Path(path).read_bytes()[:9000]), "1.h5"),
        (lambda path: Path(path).write_bytes(Path("0.h5").read_bytes()), "0/2 is given twice"),
        (lambda path: cli(f"score in.h5 {SEARCH} --shard 1/3 -o {path}"), "number of shards"),
        (lambda path: cli(f"link in.h5 --shard 1/2 -o {path}"), "1.h5 is not a part that score wrote"),
        (rescore(f"{SEARCH} --dtype bit"), "other options"),
        (rescore(f"{SEARCH} --top 5"), "other options"),
        (rescore("--queries q.h5"), "other judgements"),
        (rescore_with(queries=QUERIES[::-1]), "other queries"),
        (rescore_with(docs=DOCS[::-1]), "other documents"),
    ],
)
def test_a_part_that_does_not_belong_is_named(spoil, cause):
    parts(2)
    spoil("1.h5")
    assert cause in complaint("merge 0.h5 1.h5 -o curve.csv")
    assert not Path("curve.csv").exists()


def test_a_missing_part_is_named_and_can_be_scored_alone():
    listed = parts(3)
    Path("1.h5").unlink()
    assert "missing: 1/3" in complaint("merge 0.h5 2.h5")
    cli(f"score in.h5 {SEARCH} --shard 1/3 -o 1.h5 --threads 1")
    assert cli(f"merge {listed}").stdout == cli(f"score in.h5 {SEARCH}").stdout


@pytest.mark.parametrize(
    "options", ["", "-o part.csv", "-o part.h5 --json", "-o part.h5 --confidence 80%", "-o part.h5 --keep-quality 90%"]
)
def test_a_shard_writes_only_its_part(options):
    assert "merge" in complaint(f"score in.h5 {SEARCH} --shard 0/2 {options}")


def test_a_part_of_version_1_still_merges():
    # Both queries find their answer first among three documents of 2, 3 and 4 rows. Ties merge each into one.
    report = json.loads(cli(f"merge {ROOT}/tests/data/scores-v1.h5 --json").stdout)
    assert (report["judged"], report["unpooled"]["vectors"], report["unpooled"]["ndcg"]) == (2, 9, 1)
    assert [(entry["dtype"], entry["bytes"]) for entry in report["cuts"]] == [("int8", 3 * 9), ("bit", 3 * 2)]
