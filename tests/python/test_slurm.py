"""coppice-slurm over the real coppice-cli, with an sbatch that runs each job on the spot."""

import os
import re
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
CLI = Path(os.environ.get("COPPICE_BUILD", ROOT / "build")).resolve() / "bin/coppice-cli"
SAMPLE = ROOT / "resources/sample/sample.h5"

SBATCH = """#!/bin/bash
tasks=merge
while [[ $1 == --* ]]; do
  [[ $1 == --array=* ]] && tasks=${1#*=}
  [[ $1 == --dependency=* ]] && echo "${1#*=}" >dependency
  shift
done
if [[ $tasks != merge ]]; then
  ((${#tasks} <= 1024 && ${tasks##*[,-]} < ${LIMIT:-1001})) || { echo "Invalid job array specification" >&2; exit 1; }
  tasks=$(for range in ${tasks//,/ }; do seq "${range%-*}" "${range#*-}"; done)
fi
for task in $tasks; do
  echo "$task" >>started
  [[ $task == "$KILLED_TASK" || -n $ONLY_QUEUE ]] || SLURM_ARRAY_TASK_ID=$task "$@" >&2
done
echo >>jobs
wc -l <jobs
"""
SLURM = {"sbatch": SBATCH, "squeue": '#!/bin/sh\nprintf %s "$QUEUE"\n', "scontrol": '#!/bin/sh\necho "$CONFIG"\n'}


@pytest.fixture
def submit(tmp_path):
    for name, script in SLURM.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    def run(*options, shards=3, source=SAMPLE, command="link", **variables):
        (tmp_path / "started").write_text("")
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "COPPICE_CLI": str(CLI)} | variables
        line = [ROOT / "resources/packaging/coppice-slurm", command, source, "my trees.h5", str(shards), *options]
        done = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done, (tmp_path / "started").read_text().split()

    return run


def assert_merged_equals_one_run(folder, options):
    subprocess.run([CLI, "link", SAMPLE, "-o", folder / "whole.h5", *options], check=True)
    with h5py.File(folder / "my trees.h5") as merged, h5py.File(folder / "whole.h5") as whole:
        for name in ["linkage", "labels", "offsets"]:
            np.testing.assert_array_equal(merged[name], whole[name])


def ranges_in(done):
    return re.findall(r"shards: (.*)", done.stdout)


def test_a_second_run_redoes_only_the_missing_shard(submit, tmp_path):
    options = ["--clusters", "9", "--backend", "cpu"]
    assert submit(*options, KILLED_TASK="1")[1] == ["0", "1", "2", "merge"]
    assert not (tmp_path / "my trees.h5").exists()
    assert submit(*options)[1] == ["1", "merge"]
    assert_merged_equals_one_run(tmp_path, options)


@pytest.mark.parametrize(
    "config", ["MaxArraySize  = 2", "MaxArraySize  = 1001\nSchedulerParameters  = defer,max_array_tasks=2,bf_continue"]
)
def test_more_shards_than_one_array_may_hold(submit, tmp_path, config):
    options = ["--backend", "cpu"]
    done, _ = submit(*options, shards=5, CONFIG=config, LIMIT="2")
    assert ranges_in(done) == ["0-1", "2-3", "4"]
    assert (tmp_path / "dependency").read_text() == "afterok:1:2:3\n"
    assert_merged_equals_one_run(tmp_path, options)


def test_scattered_shards_are_each_submitted_once_in_lists_that_slurm_takes(submit, tmp_path):
    assert ranges_in(submit(shards=2500, ONLY_QUEUE="1")[0]) == ["0-1000", "1001-2001", "2002-2499"]
    finished = np.random.default_rng(0).random(2500) < 0.5
    for index in np.flatnonzero(finished):
        (tmp_path / f"my trees.h5.parts/shard-{index}.h5").touch()

    done, started = submit(shards=2500, ONLY_QUEUE="1")
    assert done.returncode == 0, done.stderr
    missing = np.flatnonzero(~finished).tolist()
    assert started == [str(index % 1001) for index in missing] + ["merge"]
    ends = [part.split("-") for part in ",".join(ranges_in(done)).split(",")]
    assert [index for end in ends for index in range(int(end[0]), int(end[-1]) + 1)] == missing


def test_a_cluster_without_arrays_is_named(submit):
    done, started = submit(CONFIG="MaxArraySize  = 0")
    assert (done.returncode, started) == (2, [])
    assert "MaxArraySize is 0" in done.stderr


def test_shards_of_a_folder_are_not_reused_once_a_file_in_it_has_changed(submit, tmp_path):
    (tmp_path / "docs").mkdir()
    np.save(tmp_path / "docs/a.npy", np.eye(3))
    submit(source="docs", ONLY_QUEUE="1")
    (tmp_path / "my trees.h5.parts/shard-0.h5").touch()
    assert submit(source="docs", ONLY_QUEUE="1")[1] == ["1", "2", "merge"]
    np.save(tmp_path / "docs/a.npy", np.eye(4))
    assert "an older input" in submit(source="docs", ONLY_QUEUE="1")[0].stderr


def test_shards_of_other_options_are_not_reused(submit):
    submit("--clusters", "9")
    done, started = submit("--clusters", "10")
    assert (done.returncode, started) == (2, [])
    assert "another command" in done.stderr


def test_nothing_is_submitted_twice(submit):
    done, started = submit(QUEUE="7 RUNNING")
    assert (done.returncode, started) == (2, [])
    assert "still queued" in done.stderr


def test_the_whole_job_chooses_and_pools_as_one_run_does(submit, tmp_path):
    queries = ["--queries", SAMPLE.with_name("sample-queries.h5"), f"--qrels={SAMPLE.with_name('sample-qrels.tsv')}"]
    options = [*queries, "--dtype", "int8,bit", "--protect", "1", "--keep-quality", "90%", "--backend", "cpu"]
    submit(*options, command="pool", KILLED_TASK="1")
    assert not (tmp_path / "my trees.h5").exists() and not (tmp_path / "my trees.plan.json").exists()
    assert submit(*options, command="pool")[1] == ["1", "merge", "0", "1", "2", "merge"]

    whole = [CLI, "pool", SAMPLE, "-o", "whole.h5", "--save-plan", "whole.json", *options]
    subprocess.run(whole, cwd=tmp_path, check=True)
    assert (tmp_path / "my trees.plan.json").read_text() == (tmp_path / "whole.json").read_text()
    with h5py.File(tmp_path / "my trees.h5") as merged, h5py.File(tmp_path / "whole.h5") as one:
        np.testing.assert_array_equal(merged["embeddings"], one["embeddings"])


def test_another_share_uses_the_scores_again_but_another_file_does_not(submit, tmp_path):
    (tmp_path / "qrels.tsv").write_bytes(SAMPLE.with_name("sample-qrels.tsv").read_bytes())
    options = ["--queries", SAMPLE.with_name("sample-queries.h5"), "--qrels", "qrels.tsv", "--keep-quality"]
    assert "percentage" in submit(*options, "90", command="pool")[0].stderr
    assert "overwrite" in submit(*options, "90%", "--save-plan=qrels.tsv", command="pool")[0].stderr
    submit(*options, "90%", command="pool")
    assert "below 100" in submit(*options, "90%", "--confidence=100%", command="pool")[0].stderr
    assert "up to 100" in submit(*options, "150%", command="pool")[0].stderr
    assert submit(*options, "90%", "--plot", "curve.svg", command="pool")[1] == ["merge", "merge"]
    assert submit(*options, "80%", command="pool")[1] == ["merge", "0", "1", "2", "merge"]
    (tmp_path / "qrels.tsv").write_text("q 0 d 1\n")
    assert "an older input" in submit(*options, "80%", command="pool")[0].stderr
