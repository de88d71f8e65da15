import re
import socket

import pytest
from club import CONTAMINATED, run, write_test
from squad import edit, snapshot
from tabs import ORIGIN


def test_what_needs_a_person_comes_first_and_the_search_narrows_the_list(tab):
    write_test(tab.spec, "C3", lactate=CONTAMINATED)
    run("approve", tab.spec, "--subject", "A1")
    order = "Need a decision.*Cleo.*To read and approve.*Bob.*Approved.*Ann"
    assert re.search(order, tab.open().text)
    assert re.findall("Ann|Bob|Cleo", tab.open(q="muller").text) == ["Cleo"]


def test_a_broken_spec_or_file_is_named_until_it_is_mended(tab):
    edit(tab.spec, "lactate: lactate", "lactate: lactat")
    assert "stagewise.yaml, line 14" in tab.open().text
    broken = tab.session.version()
    edit(tab.spec, "lactate: lactat\n", "lactate: lactate\n")
    (tab.spec.parent / "tests" / "cut.csv").write_bytes(b"PK\3\4")
    assert tab.session.version() != broken
    assert re.search("tests/cut.csv.*Ann Example", tab.open().text)


def test_a_test_that_the_data_leave_in_doubt_shows_its_cause_and_cell(tab):
    write_test(tab.spec, "A1", lactate=[1.1, "l.2", 1.6, 2.4, 4.3, 9.0])
    assert re.search("'l.2'.*cell F3", tab.open_test("A1").text)
    assert "Accept the test" not in tab.text


def test_only_the_words_that_were_read_can_be_approved(tab):
    tab.open_report("A1")
    tab.another().open_test("A1").press("comment", text="Unread")
    assert "changed meanwhile" in tab.press("approve")
    assert not tab.open_report("A1").press("approve")
    assert "Would send athletes/A1.pdf" in run("send", tab.spec, "--dry-run").output
    assert not tab.press("withdraw")
    assert "Would send: 0" in run("send", tab.spec, "--dry-run").output


def test_a_held_report_cannot_be_approved_from_the_page_either(tab):
    write_test(tab.spec, "A1", lactate=CONTAMINATED)
    assert "Approve this report" not in tab.open_report("A1").text
    assert tab.press("approve", subject="A1", path="athletes/A1.pdf")


def test_an_address_is_confirmed_and_only_the_mail_that_was_shown_goes(tab):
    write_test(tab.spec, "B2", email="ann@example.org")
    run("approve", tab.spec, "--all")
    assert "also the address of B2" in tab.open("mail").text
    for subject in ("A1", "B2"):
        assert not tab.open_report(subject).press("confirm")
    assert not tab.press("drafts", screen="mail")
    (draft,) = (tab.spec.parent / "mail-drafts").iterdir()
    assert draft.name.startswith("Bob Sample B2")
    assert "This mail is a draft" in tab.open_report("B2").text


def test_users_text_stays_text(tab):
    name = '<img src=x onerror="alert(1)">'
    write_test(tab.spec, "A1", name=name, email=name)
    tab.open_test("A1").press("comment", text=f"</textarea>{name}")
    run("approve", tab.spec, "--all")
    for show in (tab.open, lambda: tab.open_test("A1"), lambda: tab.open_report("A1")):
        assert ("<img src=x" in show().html, name in tab.text) == (False, True)
    assert "<img src=x" not in tab.open("mail").html + tab.open(q=name).html


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/tokem/", {}),
        ("GET", "/tøken/", {}),
        ("GET", "/static/page.css", {}),
        ("GET", "/token/", {"Host": "rebound.example.org:8000"}),
        ("GET", "/token/", {"Origin": "https://example.org"}),
        ("POST", "/token/build", {}),
        ("POST", "/token/build", {"Origin": "null"}),
        ("POST", "/token/build", {"Origin": "http://127.0.0.1:8001"}),
    ],
)
def test_a_request_from_elsewhere_is_refused(tab, method, path, headers):
    response = tab.client.open(path, method=method, base_url=ORIGIN, headers=headers)
    assert (response.status_code, "token" in response.text) == (403, False)
    assert not tab.session.building.is_running


def test_no_get_changes_anything(tab):
    before = snapshot(tab.spec.parent)
    keys = {"analysis": "lactate", "subject": "A1", "test": "2026-03-25", "did": "accept"}
    rules = [
        rule.rule for rule in tab.client.application.url_map.iter_rules() if not rule.arguments
    ]
    assert len(rules) > 10
    for rule in rules:
        response = tab.client.get(rule, base_url=ORIGIN, query_string=keys)
        assert response.status_code < 500
        assert response.headers["Cache-Control"] == "no-store"
    assert snapshot(tab.spec.parent) == before


def test_the_page_speaks_the_reports_language(tab):
    edit(tab.spec, "lab:", "language: nb\nlab:")
    assert "Utøvere" in tab.open().text
    tab.press("", screen="settings", language="de", by="Kim")
    tab.open_test("A1").press("comment", text="Gut")
    assert re.search("Entscheidungen.*Gut Kim", tab.text)


def test_drafting_reads_only_listed_files_and_never_replaces_a_spec(tab, new_tab):
    fresh = new_tab(tab.spec.parent / "tests" / "stagewise.yaml")
    assert "no longer in the folder" in fresh.open("draft", data="../stagewise.yaml").text
    assert "All 2 files" in fresh.open().text
    fresh.open("draft", data="*")
    fresh.spec.write_text("mine")
    assert "exists" in fresh.press("")
    assert fresh.spec.read_text() == "mine"


def test_serve_names_a_mistyped_spec_and_a_port_in_use(tab):
    mistyped = run("serve", tab.spec.with_name("stagwise.yaml"), "--no-browser")
    assert "Did you mean 'stagewise.yaml'" in mistyped.output
    assert "no such folder" in run("serve", tab.spec.with_name("my-lab"), "--no-browser").output
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = run("serve", tab.spec, "--port", taken.getsockname()[1], "--no-browser")
    assert (ran.exit_code, "Choose another with --port" in ran.output) == (2, True)


def test_a_draft_that_cannot_be_used_is_not_kept(tmp_path, new_tab):
    (tmp_path / "twice.csv").write_text("id,watts,lactate\nA1,100,one\nA1,150,1.2\nA1,200,3.1\n")
    fresh = new_tab(tmp_path / "stagewise.yaml").open("draft", data="twice.csv")
    assert "cell C2" in fresh.press("")
    assert not fresh.spec.exists()


def test_next_athlete_goes_round_the_squad_past_those_who_stay_held(tab):
    write_test(tab.spec, "A1", lactate=CONTAMINATED)
    write_test(tab.spec, "B2", lactate=[1.1, "l.2", 1.6, 2.4, 4.3, 9.0])
    write_test(tab.spec, "C3")
    for after, then in [("A1", "B2"), ("B2", "C3"), ("C3", "A1")]:
        assert f"subject={then}" in tab.open("next", after=after).html


def test_leaving_out_a_test_takes_its_address_out_of_doubt(tab):
    write_test(tab.spec, "A1", "2026-09-25", [1.0, 1.1, 1.4, 2.1, 3.6, 7.9], email="a@example.org")
    assert "several addresses" in tab.open_report("A1").text
    tab.open_test("A1", "2026-09-25").press("leave_out_test", text="Somebody else's")
    assert not tab.open_report("A1").press("approve")
    assert not tab.press("drafts", screen="mail")
    (draft,) = (tab.spec.parent / "mail-drafts").iterdir()
    assert b"To: ann@example.org" in draft.read_bytes()


def test_a_page_left_open_past_midnight_releases_a_test_of_the_new_day(tab, monkeypatch):
    monkeypatch.setenv("STAGEWISE_TODAY", "2026-03-24")
    assert "is after today" in tab.open_test("A1").text
    before = tab.session.version(), tab.session.workspace.inputs()
    monkeypatch.setenv("STAGEWISE_TODAY", "2026-03-25")
    assert tab.session.version() != before[0]
    assert "is after today" not in tab.open_test("A1").text
    assert (inputs := tab.session.workspace.inputs()) != before[1]
    monkeypatch.setenv("STAGEWISE_TODAY", "2026-03-26")
    assert tab.open().session.workspace.inputs() == inputs
