"""What link, pool and merge write, and that it appears whole or not at all."""

import csv
import io
import json
import os
import pty
import resource
import signal
import subprocess
import time
from itertools import combinations
from pathlib import Path

import h5py
import numpy as np
import pytest
from cli import PROGRAM, ROOT, check_link, cli, complaint, corpus, flat, forged, load, pieces, save
from scipy.cluster.hierarchy import cophenet, fcluster, linkage
from scipy.spatial.distance import pdist

pytestmark = pytest.mark.usefixtures("scratch")

SETS = corpus(31, 1, 0, 12, 2, 50, 8)


def rows_of(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def test_many_batches_keep_their_order():
    sets = corpus(*np.random.default_rng(3).integers(0, 12, 1500), width=700)
    save(flat(sets))
    said, result = check_link(sets, "in.h5 --verify", "cosine")
    assert result["set_index"].tolist() == list(range(1500)) and "verified 1,500 sets" in said


def test_csv_has_the_bits_of_hdf5_and_text_that_stays_text():
    names = ["=SUM(A1)", "-1", "empty", "@x", "\tt", "a;=b", 'say "x",\r\ny']
    save(flat(SETS) | {"names": names})
    cli("link in.h5 -o out.h5")
    cli("link in.h5 -o OUT.CSV --labels labels.csv")
    result, (_, *trees), (header, *labels) = load(), rows_of("OUT.CSV"), rows_of("labels.csv")
    assert [[float(cell) for cell in row[1:]] for row in trees] == result["linkage"].tolist()
    assert header == ["set", "row", "token", "cluster"]
    assert [int(row[3]) for row in labels] == result["labels"].tolist()
    assert [row[0] for row in labels if row[1] == "0"] == ["'=SUM(A1)", "'-1", "'@x", "'\tt", *names[5:]]


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
@pytest.mark.parametrize("protect, normalize", [(0, True), (1, False)])
def test_pooled_vectors_are_the_means_of_scipys_clusters(dtype, protect, normalize):
    sets = [x.astype(dtype) for x in corpus(40, 23, 7, width=19)]
    save(flat(sets))
    cli(
        f"pool in.h5 -o out.h5 --dtype float32 --metric cosine-rows --pool-factor 3 --protect {protect}"
        + " --normalize" * normalize
    )
    for x, pooled in zip(sets, pieces(load(), "embeddings"), strict=True):
        free = x[protect:].astype(np.float64)
        unit = free / np.linalg.norm(free, axis=1)[:, None]
        labels = fcluster(linkage(pdist(1 - unit @ unit.T), "ward"), len(free) // 3, "maxclust")
        means = np.array([*x[:protect], *(free[labels == label].mean(0) for label in np.unique(labels))])
        lengths = np.linalg.norm(means, axis=1)[:, None] if normalize else 1
        np.testing.assert_allclose(pooled, means / lengths, rtol=1e-6, atol=1e-7)


def test_distances_cannot_be_pooled():
    save({"d": 1 - np.eye(4)})
    assert "only vectors can be pooled" in complaint("pool in.h5 -o out.h5 --metric precomputed")


def test_newick_holds_each_tree_on_its_sets_line():
    phylo = pytest.importorskip("Bio.Phylo")
    words = ["[CLS]", "it's", "a,b", "(c):d;", "two\nlines", "é"]
    x, bad, lone = corpus(6, 3, 2)
    save(flat([bad * np.nan, x, x[:0], lone, bad * np.nan]) | {"tokens": [*"abc", *words, *"defgh"]})
    cli("link in.h5 -o out.nwk --protect 1 --skip-bad")
    lines = Path("out.nwk").read_text(encoding="utf-8").splitlines()
    assert lines[:1] + lines[2:] == [";", ";", "'e';", ";"]
    tree = phylo.read(io.StringIO(lines[1]), "newick")
    names = [word.replace("\n", "\\n") for word in words[1:]]
    leaves = {leaf.name: leaf for leaf in tree.get_terminals()}
    paths = [tree.distance(leaves[a], leaves[b]) for a, b in combinations(names, 2)]
    np.testing.assert_allclose(paths, 2 * cophenet(linkage(pdist(x[1:], "cosine"), "ward")), rtol=1e-5)


def test_sets_that_ties_left_short_are_counted():
    x = SETS[0]
    save(flat([x, x[np.arange(30) % 3], x[:1], x[:0], x[np.arange(30) % 2]]))
    said = cli("link in.h5 -o out.h5 --metric euclidean --clusters 10 --protect 1").stderr
    assert "set 1: ties" in said and "likewise in 1 more set" in said
    assert "ties" not in cli("link in.h5 -o out.h5 --metric euclidean --clusters 2").stderr


@pytest.mark.parametrize(
    "line",
    [
        "link --dataset x --metric euclidean --protect 2 --clusters 4 --shard 1/2",
        "pool --dataset x --budget 30% --length-power 1.5 --dtype bfloat16",
        "pool --dataset x --normalize --pool-factor 1.1",
    ],
)
def test_info_gives_the_command_that_writes_the_file_again(line):
    name = "it's $(here).h5"
    save(flat(SETS) | {"other": -np.vstack(SETS)}, name)
    subprocess.run([PROGRAM, *line.split(), name, "-o", "out.h5"], check=True)
    command = json.loads(cli("info out.h5 --json").stdout)["command"]
    os.rename("out.h5", "first.h5")
    subprocess.run(["/bin/sh", "-c", command], env=os.environ | {"PATH": str(PROGRAM.parent)}, check=True)
    np.testing.assert_equal(load(), load("first.h5"))


@pytest.mark.parametrize("number, cause", [(0, "holds set 0 twice"), (-1, "holds -1"), (6, "holds set 6 twice")])
def test_a_set_that_is_stored_twice_is_refused(number, cause):
    save(flat(SETS))
    for i in range(2):
        cli(f"link in.h5 -o {i}.h5 --shard {i}/2")
    with forged("0.h5") as file:
        file["set_index"][1] = number
    assert cause in complaint("merge 0.h5 1.h5 -o out.h5")
    if number <= 0:
        assert cause in complaint("pool in.h5 --trees 0.h5 --shard 0/2 -o out.h5")


@pytest.mark.parametrize("verb", ["link", "pool", "pool --dtype bfloat16 --length-power 1.5"])
@pytest.mark.parametrize("shards", [1, 3, 9])
def test_merged_shards_are_the_unsharded_file(verb, shards):
    save(flat([*SETS, SETS[0] * np.nan]) | {"names": list("αβγδεζηθ")})
    cli(f"{verb} in.h5 -o whole.h5 --skip-bad")
    for i in range(shards):
        cli(f"{verb} in.h5 -o {i}.h5 --skip-bad --shard {i}/{shards}")
    cli("merge -o out.h5 " + " ".join(f"{i}.h5" for i in reversed(range(shards))))
    np.testing.assert_equal(load(), load("whole.h5"))
    with h5py.File("out.h5") as merged, h5py.File("whole.h5") as whole:
        assert dict(merged.attrs) == dict(whole.attrs)
        assert [data.dtype for data in merged.values()] == [data.dtype for data in whole.values()]


@pytest.mark.parametrize(
    "second, cause",
    [
        ("pool in.h5 --shard 0/2", "0/2 is given twice"),
        ("pool in.h5 --shard 1/3", "number of shards is 3, not 2"),
        ("link in.h5 --shard 1/2", "command is link, not pool"),
        ("pool other.h5 --shard 1/2", "fingerprint"),
        ("pool in.h5 --shard 1/2 --normalize", "--length-power is 1, not auto"),
        ("pool in.h5 --shard 1/2 --length-power 1.5", "--length-power is 1.5, not auto"),
        ("pool in.h5 --shard 1/2 --dtype float16", "--dtype is float16, not float32"),
        ("pool in.h5 --shard 1/2 --protect 1", "--protect is 1"),
        ("pool in.h5 --shard 1/2 --height 0.5", "cut is height=0.5"),
    ],
)
def test_shards_of_another_run_are_refused(second, cause):
    save(flat(SETS))
    save(flat([-x for x in SETS]), "other.h5")
    cli("pool in.h5 -o a.h5 --shard 0/2")
    cli(f"{second} -o b.h5")
    assert cause in complaint("merge a.h5 b.h5 -o out.h5")
    assert "1 shard of 2 missing: 1" in complaint("merge a.h5 -o out.h5")


def test_mixed_engines_are_warned_of():
    save(flat(SETS))
    for i in range(2):
        cli(f"link in.h5 -o {i}.h5 --shard {i}/2")
    assert "warning" not in cli("merge 0.h5 1.h5 -o out.h5").stderr
    with forged("1.h5") as file:
        file.attrs["engine"] = "Some GPU"
    assert "mixed engines" in cli("merge 0.h5 1.h5 -o out.h5").stderr


@pytest.mark.parametrize("name", ["linkage-v1.h5", "pooled-v1.h5", "pooled-v2.h5", "pooled-v3.h5"])
def test_files_of_every_format_version_can_still_be_merged(name):
    os.symlink(ROOT / "tests/data" / name, "old.h5")
    cli("merge old.h5 -o out.h5")
    np.testing.assert_equal(load(), load("old.h5"))


@pytest.mark.parametrize(
    "line",
    [
        "link in.h5 -o twin.h5",
        "link in.h5 -o out.h5 --labels in.h5",
        "link in.h5 -o same.csv --labels ./same.csv",
        "pool in.h5 --lengths sizes -o sizes",
        "merge part.h5 -o part.h5",
        "merge part.h5 -o in.h5",
        "pool in.h5 -o out.csv",
        "link in.h5 -o .",
        "link in.h5 -o out.npy",
        "merge part.h5 -o out.npy",
        "pool in.h5 --trees part.h5 -o part.h5",
        "pool in.h5 -o out.npy --labels out.doclens.npy",
    ],
)
def test_outputs_that_would_do_harm_are_refused(line):
    save({"x": SETS[0]})
    os.link("in.h5", "twin.h5")
    Path("sizes").write_text("[31]")
    cli("link in.h5 -o part.h5")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    complaint(line)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_replaced_output_keeps_its_link_and_permissions():
    save({"x": SETS[0]})
    Path("real.h5").touch(0o600)
    os.symlink("real.h5", "out.h5")
    check_link(SETS[:1])
    assert Path("out.h5").is_symlink() and Path("real.h5").stat().st_mode & 0o777 == 0o600


def test_a_link_to_an_output_yet_to_be_written_is_followed():
    save({"x": SETS[0]})
    Path("disk").mkdir()
    os.symlink("disk/step.h5", "out.h5")
    os.symlink("real.h5", "disk/step.h5")
    assert "two outputs" in complaint("link in.h5 -o out.h5 --labels disk/real.h5")
    check_link(SETS[:1])
    assert Path("out.h5").is_symlink() and Path("disk/real.h5").is_file()
    os.symlink("loop.h5", "loop.h5")
    assert "loop.h5 cannot be written: Too many levels" in complaint("link in.h5 -o loop.h5")


def test_numbers_with_zeros_in_front_are_decimal():
    save({"x": SETS[0]})
    cli("link in.h5 -o out.h5 --clusters 010 --protect 08 --threads 00")
    assert load()["counts"].tolist() == [18]


def save_long_job():
    with h5py.File("in.h5", "w") as file:
        file.create_dataset("x", (200_000, 200, 16), np.float16, chunks=(100, 200, 16), fillvalue=1)


LONG_JOB = [PROGRAM, "link", "in.h5", "-o", "out.h5", "--keep-padding"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_the_old_output_outlives_a_signal(stop):
    save_long_job()
    Path("out.h5").write_text("old")
    with subprocess.Popen(LONG_JOB, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as job:
        while job.poll() is None and not any(draft.stat().st_size > 100_000 for draft in Path().glob(".*.part")):
            time.sleep(0.01)
        job.send_signal(stop)
    assert job.returncode == -stop and Path("out.h5").read_text() == "old"
    if stop == signal.SIGKILL:
        cli("link in.h5 -o out.h5 --keep-padding --shard 0/200000")
    assert sorted(os.listdir()) == ["in.h5", "out.h5"]


def test_an_input_that_is_rewritten_during_the_run_leaves_no_output():
    save_long_job()
    with subprocess.Popen([*LONG_JOB, "--shard", "0/40"], stderr=subprocess.PIPE, text=True) as job:
        job.stderr.readline()
        job.send_signal(signal.SIGSTOP)
        with open("in.h5", "ab") as file:
            file.write(b"more")
        job.send_signal(signal.SIGCONT)
        said = job.stderr.read()
    assert job.returncode == 2 and "in.h5" in said and os.listdir() == ["in.h5"]


@pytest.mark.parametrize("room", [0, 3000, 60_000])
@pytest.mark.parametrize("line", ["link in.h5 -o old.h5", "pool in.h5 -o old.h5", "merge part.h5 -o old.h5"])
def test_the_old_output_outlives_a_write_that_fails(line, room):
    save(flat(corpus(*[50] * 200)))
    cli("link in.h5 -o part.h5")
    Path("old.h5").write_text("old")
    said = cli(line, 2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))).stderr
    assert "old.h5 cannot be written: File too large" in said
    assert Path("old.h5").read_text() == "old" and sorted(os.listdir()) == ["in.h5", "old.h5", "part.h5"]


@pytest.mark.parametrize("outputs", ["-o disk/old", "-o disk/new.csv --labels disk/old"])
def test_the_old_output_outlives_a_full_disk(outputs):
    """The disk is a tiny tmpfs that only the test's own processes see."""
    save(flat(corpus(*[50] * 200)))
    Path("disk").mkdir()
    mount = "mount -t tmpfs -o size=100k none disk"
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount]).returncode != 0:
        pytest.skip("this system allows no private mounts")
    script = f'{mount}; echo old >disk/old; "$0" link in.h5 {outputs}; echo $?; ls -A disk; cat disk/old'
    done = subprocess.run(["unshare", "-rm", "sh", "-c", script, PROGRAM], capture_output=True, text=True)
    assert done.stdout.split() == ["2", "old", "old"] and "No space left on device" in done.stderr


def test_a_terminal_gets_a_progress_bar_and_a_pipe_none():
    save_long_job()
    ours, theirs = pty.openpty()
    with subprocess.Popen(LONG_JOB, stderr=theirs) as job, open(ours, "rb", buffering=0) as terminal:
        os.close(theirs)
        shown = b""
        while b"%" not in shown:
            shown += terminal.read(200)
        job.terminate()
        job.wait()
    assert b"\r[" in shown
    piped = cli("link in.h5 -o out.h5 --keep-padding --shard 0/100 --backend cpu").stderr.splitlines()
    assert piped[-1].startswith("Linked 2,000 sets: 400,000 rows") and " on CPU" in piped[-1]
    assert not any(line.startswith("[") for line in piped)
