"""Kills, full disks, locked files, rival builds and dying workers."""

import errno
import os
import random
import subprocess
import sys
import time
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from squad import COMMAND, edit, paths, snapshot

import stagewise
from stagewise.output.folder import OutputFolder
from stagewise.rendering.job import Job, TwoSteps
from stagewise.rendering.pool import render_all

WRITER = """
import itertools, pathlib, sys
from stagewise.output.folder import OutputFolder
with OutputFolder(pathlib.Path(sys.argv[1]), []) as folder:
    folder.claim([])
    print(flush=True)
    for n in itertools.count(int(sys.argv[2])):
        folder.write({f"new/{n // 3}.pdf": b"%06d" % n * 50_000}, f"{n:06d}")
"""


def visible(folder):
    """All but the two records, which also tell how the folder got there."""
    records = ["run.json", ".stagewise/ledger"]
    return {path: content for path, content in snapshot(folder).items() if path not in records}


def assert_empties(scratch):
    """A worker removes its scratch folder as its last act, just after its build has gone."""
    deadline = time.monotonic() + 30
    while left := list(scratch.iterdir()):
        assert time.monotonic() < deadline, f"A killed build left {left}."
        time.sleep(0.05)


def test_wherever_a_writer_is_killed_each_file_is_whole_and_known(tmp_path):
    chance = random.Random(1)
    for attempt in range(15):
        arguments = [sys.executable, "-c", WRITER, tmp_path, str(attempt * 1000)]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(chance.uniform(0, 0.03))
            writer.kill()
        with OutputFolder(tmp_path, []) as folder:
            folder.claim([])
            for name, content in snapshot(tmp_path / "new").items():
                assert content == content[:6] * 50_000
                assert folder.holds(f"new/{name}", content[:6].decode())
    assert snapshot(tmp_path / "new")


def test_after_killed_builds_the_next_finishes_the_job(built, tmp_path):
    out, scratch = built.parent / "reports", tmp_path / "scratch"
    scratch.mkdir()
    old = snapshot(out, "*.pdf")
    edit(built, "data:\n", "lab: {name: Another lab}\ndata:\n")
    stagewise.build(built, out=tmp_path / "undisturbed", jobs=2)
    new = snapshot(tmp_path / "undisturbed", "*.pdf")
    assert all(old[path] != new[path] for path in old)

    chance = random.Random(2)
    for _ in range(2):
        arguments = [*COMMAND, "build", built, "--jobs", "1"]
        environment = os.environ | {"TMPDIR": str(scratch)}
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, env=environment) as build:
            build.stdout.readline()
            time.sleep(chance.uniform(0, 0.2))
            build.kill()
        assert all(pdf in (old[path], new[path]) for path, pdf in snapshot(out, "*.pdf").items())
    (out / "run.json").unlink()
    assert stagewise.build(built).status == 0
    assert visible(out) == visible(tmp_path / "undisturbed")
    assert_empties(scratch)


KILLED_AT = """
import os, subprocess, sys, xlsxwriter, stagewise
setattr({owner}, "{method}", lambda *_, **__: os._exit(9))
stagewise.build(sys.argv[1], force=True, subject={subject}, jobs=1)
"""


@pytest.mark.parametrize(
    ("owner", "method", "subject"),
    [
        ("xlsxwriter.Workbook", "close", None),
        ("subprocess", "Popen", "'Bob'"),
        ("subprocess.Popen", "__exit__", "'Bob'"),
    ],
)
def test_a_killed_build_leaves_no_temporary_files_for_good(built, tmp_path, owner, method, subject):
    (scratch := tmp_path / "scratch").mkdir()
    program = KILLED_AT.format(owner=owner, method=method, subject=subject)
    environment = os.environ | {"TMPDIR": str(scratch)}
    assert subprocess.call([sys.executable, "-c", program, built], env=environment) == 9
    assert_empties(scratch)
    stagewise.build(built)
    assert not any((built.parent / "reports/.stagewise/scratch").iterdir())


@pytest.mark.parametrize("room", [0, 1, 2, 5])
def test_a_full_disk_leaves_whole_files_and_the_next_build_finishes(
    spec, room, tmp_path, monkeypatch
):
    out = spec.parent / "reports"
    stagewise.build(spec)
    old = visible(out)
    edit(spec.parent / "tests/Bob-1.csv", "3.8", "3.9")
    stagewise.build(spec, out=tmp_path / "undisturbed")
    new = visible(tmp_path / "undisturbed")
    writes = count()

    def run_out(descriptor):
        if next(writes) >= room:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - 20)
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", run_out)
        run = stagewise.build(spec)
    assert run.status == 1
    assert all("disk is full" in o.reason for o in run.outputs if o.state == "failed")
    now = visible(out)
    assert now.keys() == old.keys()
    assert all(now[path] in (old[path], new[path]) for path in now)
    assert stagewise.build(spec).status == 0
    assert visible(out) == new


def test_a_pdf_open_in_a_viewer_costs_only_that_pdf(built, cli, monkeypatch):
    out = built.parent / "reports"
    old = snapshot(out, "*.pdf")
    edit(built.parent / "tests/Bob-1.csv", "3.8", "3.9")
    replace = Path.replace

    def deny(source, target):
        if target.name == "Bob.pdf":
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", deny)
        result = cli("build", built, "--quiet")
    assert result.exit_code == 1
    assert "athletes/Bob.pdf" in result.output and "open in another program" in result.output
    assert {path for path, pdf in snapshot(out, "*.pdf").items() if pdf != old[path]} == {
        "summary.pdf"
    }
    assert paths(stagewise.build(built), "written") == {"athletes/Bob.pdf"}


def test_a_second_build_refuses_while_the_first_is_writing(built, cli, original):
    (built.parent / "reports/athletes/Bob.pdf").unlink()
    rivals = []
    run = stagewise.build(built, progress=lambda *_: rivals.append(cli("build", built, "--force")))
    assert [rival.exit_code for rival in rivals] == [2]
    assert "Another build is writing" in rivals[0].stderr
    assert run.status == 0
    assert visible(built.parent / "reports") == visible(original / "reports")


def test_two_builds_started_together_on_a_new_folder(built, original, tmp_path):
    arguments = [*COMMAND, "build", built, "--out", tmp_path / "new", "--quiet"]
    builds = [subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    ends = sorted((build.communicate()[1], build.returncode) for build in builds)
    assert ends[0] == ("", 0)
    assert ends[1] == ("", 0) or ("Another build is writing" in ends[1][0] and ends[1][1] == 2)
    assert visible(tmp_path / "new") == visible(original / "reports")


def test_a_dying_worker_or_a_fault_costs_one_document():
    jobs = [
        Job("dies", partial(os._exit, 9)),
        Job("raises", partial(int, "x")),
        Job("unprepared", TwoSteps(partial(int, "x"))),
        Job("prints", partial(eval, "print('noise', flush=True) or {}")),
        Job("fine", partial(dict, fine=b"%PDF")),
    ]
    outcomes = {job.path: rendered for job, rendered in render_all(jobs, 1)}
    assert "died (exit code 9" in outcomes["dies"]
    assert "ValueError" in outcomes["raises"]
    assert "ValueError" in outcomes["unprepared"]
    assert outcomes["prints"] == {}
    assert outcomes["fine"] == {"fine": b"%PDF"}
