"""The decisions file through backups, sync programs, editors, bad disks and an upgrade."""

import errno
import json
import shutil
from pathlib import Path

import pytest
from club import ADDRESSES, run, write_club, write_test
from mailing import LATER, drafted, due, queued
from ruamel.yaml import YAML
from squad import edit

import stagewise
from stagewise.build import analyse
from stagewise.output.decisions import add_entries
from stagewise.spec.decisions import Decision, Undo
from stagewise.spec.decisions_file import decisions_path, read_log, spare_path

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
ANN, BOB, CLEO = ADDRESSES.values()
# Written by version 0.2 on 1 April 2026, through its page, `approve` and `send`.
VERSION_1 = Path(__file__).with_name("version_1")


@pytest.fixture
def spec(tmp_path, no_layout):
    """A1 has LT2 at 251 W by hand and was mailed, B2 may have been, and C3 is only approved."""
    spec = write_club(tmp_path / "lab", ADDRESSES)
    shutil.copy(VERSION_1 / "by_server.yaml", decisions_path(spec))
    return spec


def latest(spec):
    return analyse(spec).study.results["lactate"].athletes["A1"][-1].result


def test_version_1_opens_whole_and_nobody_is_mailed_twice(spec):
    before = [entry.model_dump() for entry in read_log(spec).entries]
    edit(spec, "Example Lab", "Example Lab, contact: Ring 123")
    edit(spec, "dmax]\n", "dmax]\n    lt1: fixed_2\n    zones: three\n")
    assert (latest(spec).lt2.intensity, latest(spec).test.comment) == (251, "Gut gemacht, Jürgen")
    assert "C3.pdf: This report was approved before" in run("send", spec, "--dry-run").output
    assert (due(spec), queued(spec)) == ({}, ["C3"])
    assert [mail["To"] for mail in drafted(spec)] == [CLEO]
    assert "B2.pdf: Sending was cut short" in run("send", spec, "--dry-run").output
    run("send", spec, "--delivered", "B2")
    assert (run("send", spec, "--dry-run").exit_code, queued(spec)) == (0, [])
    assert "\nversion: 2\n" in decisions_path(spec).read_text("utf-8")
    assert [entry.model_dump() for entry in read_log(spec).entries[: len(before)]] == before


def test_a_test_dated_after_a_mail_of_version_1_is_new(spec):
    write_test(spec, "A1", "2026-04-02", LATER)
    assert queued(spec) == ["A1", "C3"]


def test_a_test_entered_after_the_upgrade_is_new_whatever_its_date(spec):
    stagewise.build(spec, subject="C3", jobs=1)
    write_test(spec, "A1", "2026-03-31", LATER)
    assert queued(spec) == ["A1", "C3"]


def test_bouts_were_in_no_mail_of_version_1(spec):
    rows = (f"A1,2026-03-28,240,{minute},{y}\n" for minute, y in [(10, 3.4), (20, 3.7), (30, 3.9)])
    spec.with_name("bouts.csv").write_text("".join(["id,date,load,minute,lactate\n", *rows]))
    columns = "subject: id, test: date, intensity: load, minute: minute, lactate: lactate"
    edit(spec, "data:\n", "data:\n  bouts: {file: bouts.csv}\n")
    edit(spec, "dmax]\n", f"dmax]\n  bouts: {{kind: mlss, data: bouts, {columns}}}\n")
    assert queued(spec) == ["A1", "C3"]


def test_a_file_that_is_unreadable_at_the_upgrade_repeats_no_mail(spec):
    write_test(spec, "A1", "2026-01-10", LATER)
    write_test(spec, "A1").write_bytes(b"PK\3\4")
    assert "A1" not in queued(spec)
    write_test(spec, "A1")
    assert "A1" not in queued(spec)


def test_version_1s_drafts_for_each_test_stay_sent(spec):
    shutil.copy(VERSION_1 / "drafts_per_test.yaml", decisions_path(spec))
    edit(spec, "{kind: athlete}", "{kind: athlete, per: test}")
    write_test(spec, "A1", "2026-01-10", LATER)
    write_test(spec, "A1", "2026-09-25", [y + 0.2 for y in LATER])
    assert [report for report in queued(spec) if "A1" in report] == ["A1/2026-09-25"]


@pytest.mark.parametrize("flow", [True, False, None])
def test_the_file_may_be_saved_by_a_yaml_editor(spec, flow):
    run("approve", spec, "--all")
    drafted(spec)
    path, editor = decisions_path(spec), YAML(typ="safe")
    before = [entry.model_dump() for entry in read_log(spec).entries]
    editor.default_flow_style, editor.explicit_start = flow, True
    editor.dump(editor.load(path), path)
    path.write_text(path.read_text("utf-8") + "# checked\n", "utf-8")
    assert [entry.model_dump() for entry in read_log(spec).entries] == before
    assert run("send", spec, "--delivered", "B2").exit_code == 0
    assert (len(read_log(spec).entries), queued(spec)) == (len(before) + 1, [])


@pytest.mark.parametrize(
    "name",
    [
        "stagewise.decisions-LABPC2.yaml",
        "stagewise.decisions (Kim's conflicted copy 2026-04-01).yaml",
        "stagewise.decisions.sync-conflict-20260401-093000-ABCDEFG.yaml",
        "stagewise (1).decisions.yaml",
    ],
)
def test_a_conflicted_copy_is_named_and_merged(spec, name):
    other = Path(shutil.copytree(spec.parent, spec.parent.with_name("other"))) / spec.name
    set_by_hand = read_log(other).in_force(Decision)[0]
    add_entries(other, lambda _: [set_by_hand.model_copy(update={"load": "222"})])
    add_entries(other, lambda _: [set_by_hand.model_copy(update={"load": "233"})])
    add_entries(other, lambda log: [Undo(entry=log.entries[-1].n)])
    for each in (spec, other):
        run("approve", each, "--all")
    assert len(drafted(other)) == 1
    shutil.copy(decisions_path(other), spec.with_name(name))

    assert (drafted(spec), latest(spec).lt2.intensity) == ([], 222)
    for command, status in [(["check"], 1), (["send", "--dry-run"], 2)]:
        ran = run(*command, spec)
        assert (ran.exit_code, name in " ".join(ran.output.split())) == (status, True)
    assert run("record", spec, "--merge").exit_code == 0
    assert (run("check", spec).exit_code, queued(spec), latest(spec).lt2.intensity) == (0, [], 222)


def test_a_backup_or_another_specs_record_beside_the_file_is_no_alarm(spec):
    shutil.copy(decisions_path(spec), spec.with_name("stagewise.decisions - Copy.yaml"))
    shutil.copy(spec, spec.with_name("stagewise-run.yaml"))
    for name in ("stagewise-run.decisions.yaml", "stagewise-run.decisions-PC2.yaml"):
        shutil.copy(VERSION_1 / "drafts_per_test.yaml", spec.with_name(name))
    assert (queued(spec), run("check", spec).exit_code) == (["C3"], 0)


@pytest.mark.parametrize("lines", [None, 5, -1])
@pytest.mark.parametrize(("answer", "again"), [("--merge", False), ("--drop", True)])
def test_a_record_that_has_shrunk_stops_mail_until_a_person_answers(spec, lines, answer, again):
    run("approve", spec, "--all")
    drafted(spec)
    path = decisions_path(spec)
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:lines]))
    if lines is None:
        path.unlink()
    stopped = run("send", spec, "--quiet", "--drafts", spec.parent / "new")
    assert (stopped.exit_code, "shrunk or gone" in stopped.output) == (2, True)
    assert (stagewise.check(spec).status, latest(spec).lt2.intensity) == (1, 251)
    assert run("record", spec, answer).exit_code == 0
    assert (stagewise.check(spec).status, "C3" in queued(spec)) == (0, again)


def test_a_build_names_lost_entries_once(spec):
    run("approve", spec, "--all")
    decisions_path(spec).unlink()
    assert run("build", spec, "--subject", "A1").output.count("shrunk or gone") == 1


def test_the_output_folder_remembers_when_the_spare_has_gone_too(spec):
    edit(spec, "{athletes: {kind: athlete}}", "{}")
    stagewise.build(spec)
    for path in (decisions_path(spec), spare_path(spec)):
        path.unlink()
    for command in (["build", "--quiet"], ["record", "--merge"]):
        ran = run(*command, spec)
        assert (ran.exit_code, "lt2 A1 2026-03-25 251" in ran.output) == (2, True)
    assert (run("record", spec, "--drop").exit_code, run("build", spec).exit_code) == (0, 0)


def test_a_build_by_the_last_release_remembers_that_there_were_decisions(spec):
    (spec.parent / "reports").mkdir()
    inputs = {"inputs": {decisions_path(spec).name: "4f2a"}}
    (spec.parent / "reports" / "run.json").write_text(json.dumps(inputs))
    assert run("check", spec).exit_code == 0
    decisions_path(spec).unlink()
    assert run("check", spec).exit_code == 2
    assert (run("record", spec, "--drop").exit_code, run("check", spec).exit_code) == (0, 0)


def make_read_only(monkeypatch, folder):
    """Permissions would not stop the superuser, as whom tests may run."""
    real_open = Path.open

    def refusing(path, mode="r", *arguments, **options):
        if path.parent == folder and "r" not in mode:
            raise OSError(errno.EROFS, "Read-only file system")
        return real_open(path, mode, *arguments, **options)

    monkeypatch.setattr(Path, "open", refusing)


def test_nothing_leaves_a_read_only_folder(post, no_layout, monkeypatch):
    postbox, spec = post()
    run("approve", spec, "--all")
    with monkeypatch.context() as patch:
        make_read_only(patch, spec.parent)
        sent = run("send", spec)
        assert (sent.exit_code, "Read-only file system" in sent.output) == (1, True)
        assert (postbox.mails, drafted(spec), list(due(spec))) == ([], [], ["A1", "B2"])
    assert (run("send", spec).exit_code, postbox.recipients) == (0, [ANN, BOB])


def test_a_mail_that_went_unrecorded_is_not_called_due(post, no_layout, monkeypatch):
    postbox, spec = post()
    run("approve", spec, "--all")
    with monkeypatch.context() as patch:
        postbox.at_data[ANN] = lambda _: make_read_only(patch, spec.parent)
        told = run("send", spec).output
    assert "A1.pdf: This mail went, but that could not be recorded" in told
    assert ("1 mail is still due" in told, "Sent: 1." in told) == (True, True)
    assert (run("send", spec).exit_code, postbox.recipients) == (1, [ANN, BOB])
