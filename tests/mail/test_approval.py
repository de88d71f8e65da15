import email
from email import policy

import pytest
from club import ADDRESSES, CONTAMINATED, LACTATE, run, write_club, write_test
from mailing import LATER, drafted, due
from squad import edit, paths, snapshot

import stagewise

ANN, BOB, CLEO = ADDRESSES.values()
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'


@pytest.fixture
def spec(tmp_path, no_layout):
    return write_club(tmp_path / "lab")


def test_only_what_is_approved_is_due_and_a_dry_run_changes_nothing(spec):
    assert due(spec) == {}
    assert run("approve", spec, "--subject", "B2").exit_code == 0
    before = snapshot(spec.parent)
    assert due(spec) == {"B2": BOB}
    assert snapshot(spec.parent) == before


def test_what_is_held_cannot_be_approved(spec):
    write_test(spec, "A1", lactate=CONTAMINATED)
    assert run("approve", spec, "--subject", "A1").exit_code == 1
    assert "A1.pdf: A test in this report awaits review" in run("approve", spec, "--all").output
    assert due(spec) == {"B2": BOB}
    assert "Did you mean 'B2'" in run("approve", spec, "--subject", "B22").output


@pytest.mark.parametrize(
    "change",
    [
        lambda spec: write_test(spec, "A1", lactate=[1.2, *LACTATE["A1"][1:]]),
        lambda spec: write_test(spec, "A1", "2026-09-25", LATER),
        lambda spec: write_test(spec, "A1", "2026-09-25", CONTAMINATED),
        lambda spec: write_test(spec, "A1", name="Anne Example"),
        lambda spec: edit(
            spec, "    methods", "    tester: [{subject: A1, comment: Hi}]\n    methods"
        ),
    ],
)
def test_an_approval_lapses_with_its_own_words_and_numbers(spec, change):
    run("approve", spec, "--all")
    change(spec)
    assert due(spec) == {"B2": BOB}
    sent = run("send", spec, "--dry-run")
    assert (sent.exit_code, "athletes/A1.pdf: " in sent.output) == (1, True)


def test_an_approval_lapses_with_a_threshold_that_only_the_figure_shows(spec):
    for month in range(1, 10):
        write_test(spec, "A1", f"2025-0{month}-11", [y + month / 20 for y in LACTATE["A1"]])
    run("approve", spec, "--all")
    assert due(spec) == {"A1": ANN, "B2": BOB}
    entry = "    tester: [{subject: A1, test: 2025-02-11, lt2: 255}]\n"
    edit(spec, "    methods", entry + "    methods")
    assert due(spec) == {"B2": BOB}


def test_a_new_look_or_version_neither_lapses_an_approval_nor_sends_again(spec, monkeypatch):
    run("approve", spec, "--subject", "A1")
    assert len(drafted(spec)) == 1
    run("approve", spec, "--subject", "B2")
    (spec.parent / "logo.svg").write_text(LOGO)
    (spec.parent / "look").mkdir()
    (spec.parent / "look" / "custom.css").write_text("h1 { color: green }")
    edit(spec, "Example Lab", 'Example Lab, logo: logo.svg, colour: "#803010", templates: look')
    monkeypatch.setattr("stagewise.rendering.page.__version__", "9.9")
    assert due(spec) == {"B2": BOB}
    assert "Approved: 0." in run("approve", spec, "--all").output


def test_words_in_the_labs_own_template_count(spec):
    (spec.parent / "look").mkdir()
    edit(spec, "Example Lab", "Example Lab, templates: look")
    run("approve", spec, "--all")
    own = '{% extends "stagewise/athlete.html" %}{% block comment %}Train daily.{% endblock %}'
    (spec.parent / "look" / "athlete.html").write_text(own)
    assert due(spec) == {}


def test_an_athlete_who_left_the_data_gets_nothing(spec):
    run("approve", spec, "--all")
    write_test(spec, "A1").unlink()
    assert due(spec) == {"B2": BOB}


def test_a_report_that_lacks_an_unreadable_file_is_neither_approved_nor_sent(spec):
    latest = write_test(spec, "A1", "2026-09-25", LATER)
    run("approve", spec, "--all")
    latest.write_bytes(b"PK\3\4")
    assert "A1.pdf: A file with this athlete's tests" in run("approve", spec, "--all").output
    assert due(spec) == {"B2": BOB}


def test_approving_redoes_no_document_and_never_passes_numbers_that_nobody_saw(tmp_path, no_layout):
    spec = write_club(tmp_path / "lab", ["A1"])
    edit(spec, "{kind: athlete}}", "{kind: athlete}, review: {kind: review}}")
    stagewise.build(spec, jobs=1)
    run("approve", spec, "--all")
    assert len(drafted(spec)) == 1
    assert paths(stagewise.build(spec, jobs=1), "written") == set()
    write_test(spec, "A1", "2026-09-25", LATER)
    refused = run("approve", spec, "--all")
    assert (refused.exit_code, "older than the data" in refused.output) == (1, True)


def test_one_address_on_two_athletes_waits_for_a_confirmation_of_each(spec):
    write_test(spec, "B2", email=ANN.upper())
    run("approve", spec, "--all")
    assert due(spec) == {}
    assert run("approve", spec, "--subject", "A1", "--address", BOB).exit_code == 2
    run("approve", spec, "--subject", "A1", "--address", ANN)
    assert due(spec) == {"A1": ANN}
    write_test(spec, "C3", email=ANN)
    assert due(spec) == {}


def test_two_addresses_for_one_athlete_wait_for_a_choice(spec):
    write_test(spec, "A1", "2026-09-25", LATER, email="ann@club.invalid")
    write_test(spec, "B2", "2026-09-25", [y + 0.2 for y in LATER], email=f" Bob <{BOB.title()}>")
    run("approve", spec, "--all")
    assert list(due(spec)) == ["B2"]
    run("approve", spec, "--subject", "A1", "--address", "ann@club.invalid")
    assert due(spec)["A1"] == "ann@club.invalid"


@pytest.mark.parametrize("cell", ["", "ann", "ann@example", f"{ANN}; cleo", f"{CLEO} <{ANN}>"])
def test_a_cell_that_is_no_address_costs_only_its_mail(spec, cell):
    write_test(spec, "A1", email=cell)
    run("approve", spec, "--all")
    assert (due(spec), run("send", spec, "--dry-run").exit_code) == ({"B2": BOB}, 1)


def test_a_draft_speaks_the_reports_language_or_the_labs_own_words(spec):
    edit(spec, "{kind: athlete}", "{kind: athlete, language: de}")
    run("approve", spec, "--subject", "A1")
    (mail,) = drafted(spec)
    assert (mail["To"], mail["X-Unsent"], mail["Content-Language"]) == (ANN, "1", "de")
    assert "Bericht" in mail.get_body().get_content()
    edit(spec, "analyses:", 'mail: {subject: "Grüße, {name}", text: "Von {lab}"}\nanalyses:')
    run("approve", spec, "--subject", "B2")
    (mail,) = drafted(spec)
    assert mail["Subject"] == "Grüße, Bob Sample"
    assert mail.get_body().get_content().strip() == "Von Example Lab"


@pytest.mark.parametrize(
    ("mail", "message"),
    [
        ("{host: mail.example.org, security: none}", "only for a server on this machine"),
        ("{host: mail.example.org, password: s3cret}", "STAGEWISE_MAIL_PASSWORD"),
        ('{from: "lab@example.org\\nBcc: spy@example.org"}', "must be one address"),
        ('{text: "Your LT2 is {lt2}"}', "{lt2} cannot be filled in"),
    ],
)
def test_unsafe_mail_settings_are_refused(tmp_path, mail, message):
    checked = run("check", write_club(tmp_path, more=f"mail: {mail}\n"))
    assert (checked.exit_code, message in checked.output) == (2, True)
    assert "s3cret" not in checked.output


def test_an_athlete_with_no_report_for_a_doubt_is_named(spec):
    run("approve", spec, "--all")
    write_test(spec, "A1", "2026-09-25", LATER, name="Zoe Somebody")
    for command in (["approve", "--subject", "A1"], ["send", "--dry-run"]):
        ran = run(*command, spec)
        assert (ran.exit_code, "A1: This athlete's tests await review" in ran.output) == (1, True)


@pytest.mark.parametrize(
    ("option", "counts"),
    [("--delivered", "Recorded: 1."), ("--again", "Drafted: 2.")],
)
def test_an_option_for_a_report_that_is_not_approved_is_refused(spec, option, counts):
    options = [option, "A1", "--drafts", spec.parent / "drafts"]
    refused = run("send", spec, *options)
    assert (refused.exit_code, "Approve it first" in refused.output) == (2, True)
    run("approve", spec, "--all")
    assert counts in run("send", spec, *options).output


def test_a_built_report_is_attached_only_while_it_is_current_and_unaltered(spec):
    def attached():
        return [next(mail.iter_attachments()).get_content() for mail in drafted(spec)]

    stagewise.build(spec, jobs=1)
    run("approve", spec, "--all")
    anns = (spec.parent / "reports" / "athletes" / "A1.pdf").read_bytes()
    (spec.parent / "reports" / "athletes" / "B2.pdf").write_bytes(anns)
    first, second = attached()
    assert (first, b"Bob Sample" in second, second.startswith(b"%PDF")) == (anns, True, False)
    edit(spec, "Example Lab", 'Example Lab, colour: "#803010"')
    run("send", spec, "--again", "A1", "--drafts", spec.parent / "again")
    (draft,) = (spec.parent / "again").iterdir()
    mail = email.message_from_bytes(draft.read_bytes(), policy=policy.default)
    assert b"Ann Example" in next(mail.iter_attachments()).get_content() != anns
