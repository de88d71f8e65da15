"""The page asks for the mail password, and keeps it in memory alone."""

import time

import pytest
from club import ADDRESSES, run
from squad import edit
from tabs import Tab

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
FIELD = 'type="password"'


def send(tab, subject, **fields):
    assert not tab.open_report(subject).press("send", "mail", **fields)
    while tab.session.sending.is_running:
        time.sleep(0.02)
    return tab.open("mail")


def test_it_is_asked_for_until_it_has_worked_and_again_for_another_login(
    post, no_layout, monkeypatch
):
    postbox, spec = post(subjects=ADDRESSES)
    run("approve", spec, "--all")
    tab = Tab(spec)
    assert FIELD not in tab.open("mail").html
    monkeypatch.delenv("STAGEWISE_MAIL_PASSWORD")
    assert FIELD in tab.open_report("A1").html
    assert "Type the mail password of lab first." in tab.press("send", "mail")
    assert "Check the user name and the password." in send(tab, "A1", password="mistyped").text
    assert (FIELD in tab.html, "mistyped" in tab.html) == (True, False)

    assert FIELD not in send(tab, "A1", password=postbox.password).html
    send(tab, "B2")
    assert postbox.recipients == [ADDRESSES["A1"], ADDRESSES["B2"]]
    files = (file for file in spec.parent.rglob("*") if file.is_file())
    assert not any(postbox.password.encode() in file.read_bytes() for file in files)
    edit(spec, "user: lab", "user: other")
    assert FIELD in tab.open("mail").html
