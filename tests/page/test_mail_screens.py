"""The screens of mail, of a report that has gone, and of a record that lacks entries."""

import re
import socket
import subprocess
import time
from contextlib import suppress
from typing import get_args

import pytest
from club import ADDRESSES, run, write_club, write_test
from mailing import LATER
from squad import edit

from stagewise.page.lost_entries import in_words
from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import decisions_path
from stagewise.text.language import language

ANN, BOB, CLEO = ADDRESSES.values()


def write_draft(tab, subject):
    tab.open_report(subject).press("approve")
    assert not tab.press("drafts", "mail")


def drafts(tab):
    folder = tab.spec.parent / "mail-drafts"
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.eml"))


def test_the_folder_holds_only_current_drafts_until_they_are_said_to_be_sent(tab):
    write_draft(tab, "B2")
    write_draft(tab, "A1")
    tab.open_test("A1").press("lt2", value="240")
    assert re.search(r"Then Now LT2 \d+ W 240 W", tab.open_report("A1").text)
    write_draft(tab, "A1")
    assert drafts(tab) == ["Ann Example A1 2026-03-25.eml", "earlier/Bob Sample B2 2026-03-25.eml"]
    assert (
        b"Subject: Correction: " in (tab.spec.parent / "mail-drafts" / drafts(tab)[0]).read_bytes()
    )
    assert "Drafts that you have yet to send 2" in tab.text
    assert "Sent: 0." in tab.text
    assert "Drafts that you have yet to send 2" in tab.open().text
    assert "This mail is a draft" in tab.open_report("A1").text
    tab.open("mail")
    assert "Sent before: 0. Drafted before: 2." in run("send", tab.spec, "--dry-run").output
    tab.press("delivered", "mail", gone=re.findall(r'name="gone" value="(\w+)"', tab.html))
    assert (drafts(tab), "yet to send" in tab.text) == ([], False)
    assert "Sent: 2." in tab.text


def test_each_earlier_mail_names_its_test(tab):
    write_draft(tab, "A1")
    write_test(tab.spec, "A1", "2026-05-20", LATER)
    write_draft(tab, "A1")
    mails = tab.open_report("A1").text.partition("Mails so far")[2]
    assert re.findall(r"Test: (\d+ \w+ 2026)", mails) == ["20 May 2026", "25 Mar 2026"]


def test_a_server_without_a_sender_is_told_in_plain_words(tab):
    edit(tab.spec, "data:\n", "mail: {host: 127.0.0.1}\ndata:\n")
    tab.open_report("A1").press("approve")
    assert "give the sender's address and the server" in tab.press("send", "mail")


def test_a_withdrawn_repeat_leaves_the_first_mail_in_the_list(tab):
    write_draft(tab, "A1")
    edit(tab.spec, "Example Lab", "Example Lab, contact: Ring 123")
    assert not tab.open_report("A1").press("send_again")
    assert "approved, and not yet sent" in tab.text
    assert not tab.press("withdraw")
    assert "This mail is a draft" in tab.text
    assert re.search(rf"Mails so far As a draft · {ANN} .* 20\d\d", tab.text)


def test_an_approval_is_for_the_address_on_the_screen(tab):
    tab.open_report("A1")
    write_test(tab.spec, "A1", email=CLEO)
    assert "changed meanwhile" in tab.press("approve")
    tab.open_report("A1").press("approve")
    write_test(tab.spec, "A1")
    assert f"from {CLEO} to {ANN}" in tab.open("mail").text
    tab.open_report("A1").press("confirm", address=ANN)
    assert "Ready to go 1" in tab.open("mail").text


def test_an_approval_is_for_the_mails_text_on_the_screen(tab):
    edit(tab.spec, "data:\n", "mail: {text: 'Well done, {name}'}\ndata:\n")
    assert "Well done, Ann Example" in tab.open_report("A1").text
    edit(tab.spec, "Well done", "Pay now")
    assert "changed meanwhile" in tab.press("approve")


def test_every_kind_of_decision_has_words_on_the_screen_of_lost_entries():
    kinds = get_args(Decision.model_fields["did"].annotation)
    words = {in_words(f"{did} A1", language("de")) for did in (*kinds, "drop")}
    assert len(words) == len(kinds) + 1


@pytest.mark.parametrize(("answer", "applies"), [("merge", True), ("drop", False)])
def test_a_deleted_record_stands_in_front_of_every_screen(tab, answer, applies):
    tab.open_test("A1").press("lt2", value="240")
    decisions_path(tab.spec).unlink()
    assert "shrunk or gone" in tab.press("lt2", value="230")
    assert "Set LT2: A1 2026-03-25 240" in tab.open("mail").text
    assert not tab.press(answer, "lost")
    assert ("Set LT2 to 240" in tab.open_test("A1").text) == applies


def built(tab):
    tab.open().press("", "build")
    while tab.session.building.is_running:
        time.sleep(0.02)
    return tab.open().text


def test_the_list_says_truly_whether_the_documents_are_written(tab, monkeypatch):
    edit(tab.spec, "{athletes: {kind: athlete}}", "{}")
    assert "Written to" in built(tab)
    write_test(tab.spec, "A1", lactate=LATER)
    assert "Something has changed since" in tab.open().text
    killed = subprocess.CompletedProcess([], -9, "")
    monkeypatch.setattr("subprocess.run", lambda *_, **__: killed)
    assert "Writing did not finish" in built(tab)


def test_a_server_that_never_greets_can_be_stopped(tmp_path, new_tab):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        mail = f"host: 127.0.0.1, port: {silent.getsockname()[1]}, from: lab@example.org"
        tab = new_tab(write_club(tmp_path, ["A1"], f"mail: {{{mail}}}\n"))
        tab.open_report("A1").press("approve")
        tab.press("send", "mail")
        with silent.accept()[0] as connection:
            connection.settimeout(0.1)
            for _ in range(100):
                tab.press("stop", "mail")
                with suppress(TimeoutError):
                    assert connection.recv(1) == b""
                    return
    pytest.fail("The connection was not closed.")
