"""coppice-slurm over the real coppice-cli, with an sbatch that runs each job on the spot."""

import os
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
  shift
done
for task in ${tasks//,/ }; do
  echo "$task" >>started
  [[ $task == "$KILLED_TASK" ]] || SLURM_ARRAY_TASK_ID=$task "$@" >&2
done
echo 7
"""


@pytest.fixture
def submit(tmp_path):
    for name, script in {"sbatch": SBATCH, "squeue": '#!/bin/sh\nprintf %s "$QUEUE"\n'}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)

    def run(*options, **variables):
        (tmp_path / "started").write_text("")
        environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "COPPICE_CLI": str(CLI)} | variables
        command = [ROOT / "resources/packaging/coppice-slurm", "link", SAMPLE, "my trees.h5", "3", *options]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        return done, (tmp_path / "started").read_text().split()

    return run


def test_a_second_run_redoes_only_the_missing_shard(submit, tmp_path):
    options = ["--clusters", "9", "--backend", "cpu"]
    assert submit(*options, KILLED_TASK="1")[1] == ["0", "1", "2", "merge"]
    assert not (tmp_path / "my trees.h5").exists()
    assert submit(*options)[1] == ["1", "merge"]

    subprocess.run([CLI, "link", SAMPLE, "-o", tmp_path / "whole.h5", *options], check=True)
    with h5py.File(tmp_path / "my trees.h5") as merged, h5py.File(tmp_path / "whole.h5") as whole:
        for name in ["linkage", "labels", "offsets"]:
            np.testing.assert_array_equal(merged[name], whole[name])


def test_shards_of_other_options_are_not_reused(submit):
    submit("--clusters", "9")
    done, started = submit("--clusters", "10")
    assert (done.returncode, started) == (2, [])
    assert "another command" in done.stderr


def test_nothing_is_submitted_twice(submit):
    done, started = submit(QUEUE="7 RUNNING")
    assert (done.returncode, started) == (2, [])
    assert "still queued" in done.stderr
