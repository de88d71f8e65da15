"""A mail is about an athlete's test, and an approval is for an address."""

import re

import pytest
from club import (
    ADDRESSES,
    CONTAMINATED,
    LACTATE,
    NAMES,
    add_analysis,
    move_to_other,
    run,
    write_club,
    write_test,
)
from mailing import CORRECTED, LATER, drafted, due, queued
from squad import edit

from stagewise.analyses.lactate.reading.logged_decisions import samples_text
from stagewise.build import analyse
from stagewise.mail.addresses import addresses_in
from stagewise.mail.reports import Reports
from stagewise.mail.send import Sender
from stagewise.output.decisions import add_entries
from stagewise.spec.decisions import Decision
from stagewise.text.language import language

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
ANN, BOB, CLEO = ADDRESSES.values()


@pytest.fixture
def spec(tmp_path, no_layout):
    return write_club(tmp_path / "lab")


@pytest.fixture
def mailed(spec):
    run("approve", spec, "--all")
    assert len(drafted(spec)) == 2
    return spec


def moved(spec, subject, date, lactate):
    write_test(spec, "A1").unlink()
    write_test(spec, subject, date, lactate, NAMES["A1"], ANN)


@pytest.mark.parametrize(
    "change",
    [
        lambda spec: edit(spec, "Example Lab", "Example Lab, contact: Ring 123"),
        lambda spec: edit(spec, "{kind: athlete}", "{kind: athlete, language: de, per: test}"),
        lambda spec: edit(spec, "  lactate:\n", "  bike:\n"),
        lambda spec: write_test(spec, "A1", name="Anne Example", email="anne@example.org"),
        lambda spec: moved(spec, "A1", "2026-03-26", LACTATE["A1"]),
        lambda spec: moved(spec, "A7", "2026-03-25", LACTATE["A1"]),
        lambda spec: moved(spec, "A7", "2026-03-26", LACTATE["A1"]),
    ],
)
def test_a_mail_stays_sent(mailed, change):
    change(mailed)
    assert queued(mailed) == []
    sent = run("send", mailed, "--dry-run")
    assert (sent.exit_code, "Drafted before: 2." in sent.output) == (0, True)


@pytest.mark.parametrize("subject", ["A1", "A7"])
def test_a_date_an_id_and_two_readings_corrected_at_once_make_no_new_test(mailed, subject):
    moved(mailed, subject, "2026-03-26", CORRECTED)
    assert queued(mailed) == []
    assert "have changed since this report went out" in run("send", mailed, "--dry-run").output


def test_a_test_that_was_somebody_elses_is_shown_as_sent_to_another_address(mailed):
    write_test(mailed, "A1").unlink()
    write_test(mailed, "C3", lactate=LACTATE["A1"])
    assert queued(mailed) == []
    assert f"Address: {CLEO}, was {ANN}" in run("send", mailed, "--dry-run").output


@pytest.mark.parametrize(("per", "report"), [("athlete", "A1"), ("test", "A1/2026-09-25")])
def test_a_retest_is_one_new_mail(mailed, per, report):
    edit(mailed, "{kind: athlete}", f"{{kind: athlete, per: {per}}}")
    edit(mailed, "Example Lab", "Example Lab, contact: Ring 123")
    write_test(mailed, "A1", "2026-09-25", LATER)
    assert queued(mailed) == [report]
    (mail,) = drafted(mailed)
    assert "Correction" not in mail["Subject"]
    assert queued(mailed) == []


def test_a_file_that_is_filled_in_anew_holds_a_new_test(spec):
    edit(spec, "    test: date\n", "")
    run("approve", spec, "--all")
    drafted(spec)
    write_test(spec, "A1", "2026-09-25", LATER).replace(write_test(spec, "A1"))
    assert queued(spec) == ["A1"]


def set_lt2(spec, load):
    spec.write_text(spec.read_text("utf-8").partition("    tester")[0], "utf-8")
    edit(spec, "dmax]\n", f"dmax]\n    tester: [{{subject: A1, test: 2026-03-25, lt2: {load}}}]\n")


def test_a_correction_goes_only_when_asked_for_and_says_what_changed(spec):
    set_lt2(spec, 250)
    run("approve", spec, "--all")
    drafted(spec)
    for old, new in [(250, 240), (240, 250)]:
        set_lt2(spec, new)
        assert queued(spec) == []
        told, change = run("send", spec, "--dry-run"), f"LT2: {new}\xa0W, was {old}\xa0W"
        assert (told.exit_code, change in told.output, "zone" in told.output) == (1, True, True)
        assert change in run("approve", spec, "--subject", "A1").output
        (mail,) = drafted(spec)
        assert mail["Subject"].startswith("Correction: ")
        assert change in mail.get_body().get_content()
        assert (run("send", spec, "--dry-run").exit_code, queued(spec)) == (0, [])


def test_a_change_may_be_left_uncorrected(mailed):
    set_lt2(mailed, 240)
    assert run("send", mailed, "--no-correction", "A1").exit_code == 0
    assert (run("send", mailed, "--dry-run").exit_code, queued(mailed)) == (0, [])
    set_lt2(mailed, 230)
    assert "LT2: 230\xa0W, was 240\xa0W" in run("send", mailed, "--dry-run").output


def test_leaving_out_the_mailed_test_changes_the_athletes_zones(mailed):
    write_test(mailed, "A1", "2026-09-25", LATER)
    run("approve", mailed, "--all")
    drafted(mailed)
    edit(mailed, "dmax]\n", "dmax]\n    exclude: [{subject: A1, test: 2026-09-25, reason: Ill}]\n")
    assert "A1.pdf: The results have changed" in run("send", mailed, "--dry-run").output


def test_new_words_go_again_only_when_approved_and_asked_for(mailed):
    write_test(mailed, "A1", name="Anne Example")
    assert run("send", mailed, "--again", "A1", "--drafts", mailed.parent / "o").exit_code == 2
    run("approve", mailed, "--subject", "A1")
    assert due(mailed) == {}
    (mail,) = drafted(mailed, "--again", "A1")
    assert "Hello Anne Example," in mail.get_body().get_content()


def test_addresses_that_change_places_after_approval_hold_both_mails(spec):
    run("approve", spec, "--all")
    write_test(spec, "A1", email=BOB)
    write_test(spec, "B2", email=ANN, name="Bobby Sample")
    assert (drafted(spec), queued(spec)) == ([], [])
    held = run("send", spec, "--dry-run")
    assert (held.exit_code, f"from {ANN} to {BOB}" in held.output) == (1, True)
    assert f"to {BOB}" in run("approve", spec, "--subject", "A1").output
    assert due(spec) == {"A1": BOB}


@pytest.mark.parametrize("cell", ["{}; {}", "{}, {};", "{} {}", "{}\n{}", "E, Ann <{}>, Pa <{}>"])
def test_a_cell_may_hold_several_addresses(cell):
    assert addresses_in(cell.format(ANN, CLEO)) == [ANN, CLEO]


def test_a_junior_and_a_parent_get_one_mail_but_not_a_parent_added_later(post, no_layout):
    postbox, spec = post()
    write_test(spec, "A1", email=f"{ANN}; {CLEO}")
    run("approve", spec, "--all")
    write_test(spec, "B2", email=f"{BOB}; parent@example.org")
    assert (run("send", spec).exit_code, postbox.recipients) == (1, [ANN, CLEO])
    assert [mail["To"] for mail in postbox.mails] == [f"{ANN}, {CLEO}"]


@pytest.mark.parametrize("change", [{"lactate": LATER}, {"email": CLEO}])
def test_a_cell_corrected_while_an_earlier_mail_stalls_holds_its_mail(post, no_layout, change):
    postbox, spec = post()
    run("approve", spec, "--all")
    postbox.at_data[ANN] = lambda _: write_test(spec, "B2", **change)
    assert (run("send", spec).exit_code, postbox.recipients) == (1, [ANN])


@pytest.mark.parametrize(
    "change",
    [
        lambda spec: edit(spec, "Example Lab", "Example Lab, contact: Ring 123"),
        lambda spec: write_test(spec, "A1", lactate=CONTAMINATED),
        lambda spec: write_test(spec, "A1").unlink(),
    ],
)
def test_a_mail_that_may_have_gone_stays_in_view_until_it_is_settled(post, no_layout, change):
    postbox, spec = post()
    postbox.at_data[ANN] = lambda server: server.transport.abort()
    run("approve", spec, "--all")
    run("send", spec)
    change(spec)
    run("approve", spec, "--all")
    assert "A1.pdf: Sending was cut short" in run("send", spec).output
    assert run("send", spec, "--delivered", "A1").exit_code == 0
    assert (run("send", spec).exit_code, postbox.recipients) == (0, [ANN, BOB])


def test_a_refusal_is_quoted_until_the_address_is_mended(post, no_layout):
    postbox, spec = post()
    postbox.at_recipient[ANN] = "550 No such user"
    run("approve", spec, "--all")
    run("send", spec)
    told = run("send", spec, "--dry-run")
    assert (told.exit_code, "550 No such user" in told.output) == (1, True)
    write_test(spec, "A1", email=CLEO)
    run("approve", spec, "--subject", "A1")
    assert run("send", spec, "--dry-run").exit_code == 0


def test_delivered_only_records(post, spec):
    postbox, with_server = post()
    run("approve", with_server, "--all")
    assert run("send", with_server, "--delivered", "A1").exit_code == 0
    assert (postbox.recipients, due(with_server)) == ([], {"B2": BOB})
    write_club(spec.parent)
    assert (run("send", spec, "--delivered", "B2").exit_code, due(spec)) == (0, {})


def test_an_outdated_draft_is_removed_and_no_other_file(spec):
    folder = spec.parent / "drafts"
    run("approve", spec, "--all")
    run("send", spec, "--drafts", folder)
    (folder / "mine.eml").touch()
    set_lt2(spec, 240)
    run("send", spec, "--drafts", folder)
    assert {path.name for path in folder.iterdir()} == {"Bob Sample B2 2026-03-25.eml", "mine.eml"}


def test_another_kind_of_test_is_mailed_and_corrected_alike(mailed):
    def write_bouts(last):
        rows = [
            f"A1,2026-04-0{day},{load},{minute},{lactate}\n"
            for day, load, end in [(1, 240, 3.9), (4, 250, last)]
            for minute, lactate in [(0, 1.0), (10, 3.4), (20, 3.7), (30, end)]
        ]
        mailed.with_name("bouts.csv").write_text("".join(["id,date,load,minute,lactate\n", *rows]))

    columns = "subject: id, test: date, intensity: load, minute: minute, lactate: lactate"
    edit(mailed, "data:\n", "data:\n  bouts: {file: bouts.csv}\n")
    edit(mailed, "dmax]\n", f"dmax]\n  bouts: {{kind: mlss, data: bouts, {columns}}}\n")
    write_bouts(5.6)
    assert (queued(mailed), len(drafted(mailed))) == (["A1"], 1)
    write_bouts(4.0)
    assert queued(mailed) == []
    assert "steady load: 250\xa0W, was 240\xa0W" in run("send", mailed, "--dry-run").output


def test_a_decision_made_while_an_earlier_mail_stalls_holds_its_mail(post, no_layout):
    postbox, spec = post()
    run("approve", spec, "--all")
    (test,) = analyse(spec).study.results["lactate"].recorded["B2"]
    keys = {"analysis": "lactate", "subject": "B2", "test": test.test}
    decision = Decision(did="lt2", load="240", samples=samples_text(test, "W"), **keys)
    postbox.at_data[ANN] = lambda _: add_entries(spec, lambda _: [decision])
    assert (run("send", spec).exit_code, postbox.recipients) == (1, [ANN])


@pytest.mark.parametrize("key", ["subject", "text"])
def test_an_approval_covers_the_mails_own_words(spec, key):
    run("approve", spec, "--all")
    edit(spec, "data:\n", f"mail: {{{key}: Well done}}\ndata:\n")
    assert (due(spec), queued(spec)) == ({}, ["A1", "B2"])
    edit(spec, "Well done", "Pay now")
    assert "mail's text has changed" in run("send", spec, "--dry-run").output
    assert (drafted(spec), queued(spec), len(drafted(spec))) == ([], ["A1", "B2"], 2)
    edit(spec, "Pay now", "Well done")
    assert (queued(spec), run("send", spec, "--dry-run").exit_code) == ([], 0)


@pytest.mark.parametrize("mailed_alone", [True, False])
def test_an_earlier_tests_new_threshold_is_shown(spec, mailed_alone):
    set_lt2(spec, 250)
    if mailed_alone:
        queued(spec), drafted(spec)
    write_test(spec, "A1", "2026-09-25", LATER)
    queued(spec), drafted(spec)
    assert run("send", spec, "--dry-run").exit_code == 0
    set_lt2(spec, 240)
    told = " ".join(run("send", spec, "--dry-run").output.split())
    assert ("LT2 (25 Mar 2026): 240 W, was 250 W" in told, "zone" in told) == (True, False)
    set_lt2(spec, 250)
    edit(spec, "{kind: athlete}", "{kind: athlete, per: test}")
    assert (queued(spec), run("send", spec, "--dry-run").exit_code) == ([], 0)


@pytest.mark.parametrize("is_moved", [True, False])
def test_a_test_that_another_analysis_reads_stays_sent(mailed, is_moved):
    add_analysis(mailed, "tests/A1*.csv" if not is_moved else "other/*.csv")
    if is_moved:
        move_to_other(mailed, "A1")
    assert (queued(mailed), run("send", mailed, "--dry-run").exit_code) == ([], 0)


def test_of_two_analyses_reports_on_one_test_only_the_first_goes(spec):
    add_analysis(spec, "tests/*.csv")
    both = "{kind: athlete, analysis: lactate}, coach: {kind: athlete, analysis: other}"
    edit(spec, "{kind: athlete}", both)
    assert queued(spec) == ["A1", "B2"]
    assert "Would send: 2." in run("send", spec, "--dry-run").output
    assert (len(drafted(spec)), queued(spec)) == (2, [])


def test_a_correction_that_is_no_longer_needed_can_be_called_off(spec):
    set_lt2(spec, 250)
    queued(spec), drafted(spec)
    set_lt2(spec, 240)
    run("approve", spec, "--subject", "A1")
    set_lt2(spec, 250)
    assert "Recorded: 1." in run("send", spec, "--no-correction", "A1").output
    assert (run("send", spec, "--dry-run").exit_code, queued(spec)) == (0, [])


def test_a_corrected_date_stays_with_the_analysis_that_was_mailed(mailed):
    add_analysis(mailed, "tests/*.csv")
    head, first, other = re.split("(?m)(?=^  (?:lactate|other):$)", mailed.read_text("utf-8"))
    mailed.write_text(f"{head}{other}    lt2: dmax\n{first}", "utf-8")
    moved(mailed, "A1", "2026-03-26", LACTATE["A1"])
    assert (queued(mailed), run("send", mailed, "--dry-run").exit_code) == ([], 0)


def copied(spec):
    copy = spec.with_name("stagewise copy.yaml")
    copy.write_text(spec.read_text())
    return copy


def test_a_copy_of_the_spec_repeats_no_mail_and_neither_does_the_original(mailed):
    copy = copied(mailed)
    assert queued(copy) == []
    write_test(mailed, "A1", "2026-09-25", LATER)
    assert queued(copy) == queued(mailed) == ["A1"]
    assert len(drafted(copy)) == 1
    assert due(mailed) == {}


def test_a_copy_that_sends_meanwhile_is_noticed_before_each_mail(spec):
    copy = copied(spec)
    assert queued(spec) == queued(copy) == ["A1", "B2"]

    def after_the_copy(report, address):
        drafted(copy)
        return True

    sender = Sender(Reports(analyse(spec)), spec.parent / "drafts", language())
    assert sender.send(after_the_copy).done == []


def test_another_study_in_the_folder_is_mailed_although_its_ids_and_days_are_the_same(mailed):
    copy = copied(mailed)
    write_test(mailed, "A1", lactate=LATER)
    assert queued(copy) == ["A1"]
