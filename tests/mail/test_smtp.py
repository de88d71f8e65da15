import io
import shutil
import subprocess
from concurrent.futures import Future

import pytest
import trustme
from club import ADDRESSES, NAMES, run, write_test
from pypdf import PdfReader
from squad import COMMAND, edit, snapshot

# aiosmtpd warns of its own `login_data` at each login.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
ANN, BOB, CLEO = ADDRESSES.values()


def approve_and_send(spec):
    run("approve", spec, "--all")
    return run("send", spec)


def hang_up(server):
    server.transport.abort()


def test_each_report_reaches_its_own_athlete_once_even_if_the_output_is_lost(post):
    postbox, spec = post()
    assert run("build", spec, "--jobs", 1).exit_code == 0
    assert run("send", spec).exit_code == 0
    assert not postbox.logins

    sent = approve_and_send(spec)
    assert (sent.exit_code, postbox.recipients, postbox.logins) == (0, [ANN, BOB], [b"lab"])
    for subject, mail in zip(["A1", "B2"], postbox.mails, strict=True):
        (attachment,) = mail.iter_attachments()
        pdf = attachment.get_content()
        assert pdf == (spec.parent / "reports" / "athletes" / f"{subject}.pdf").read_bytes()
        assert NAMES[subject] in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
        assert (mail["To"], mail["From"]) == (ADDRESSES[subject], "Example Lab <lab@example.org>")
        assert f"Hello {NAMES[subject]}," in mail.get_body().get_content()

    shutil.rmtree(spec.parent / "reports")
    assert approve_and_send(spec).exit_code == 0
    assert len(postbox.mails) == 2
    everything = b"".join(snapshot(spec.parent).values()) + sent.output.encode()
    assert postbox.password.encode() not in everything


@pytest.mark.parametrize("security", ["tls", "none"])
def test_other_ways_to_connect_with_a_password_beyond_ascii(post, no_layout, monkeypatch, security):
    postbox, spec = post(security)
    postbox.password = "blåbærsyltetøy"
    monkeypatch.setenv("STAGEWISE_MAIL_PASSWORD", postbox.password)
    assert approve_and_send(spec).exit_code == 0
    assert postbox.recipients == [ANN, BOB]


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ({"certified": "other.example.org"}, "certificate cannot be trusted"),
        ({"issuer": trustme.CA()}, "certificate cannot be trusted"),
        ({"security": "tls", "issuer": trustme.CA()}, "certificate cannot be trusted"),
        ({"offers": False}, "STARTTLS"),
    ],
)
def test_a_server_that_cannot_be_trusted_gets_neither_password_nor_mail(
    post, no_layout, server, message
):
    postbox, spec = post(**server)
    sent = approve_and_send(spec)
    assert (sent.exit_code, postbox.logins, postbox.mails) == (1, [], [])
    assert message in sent.output
    assert "2 mails are still due" in sent.output


def test_a_wrong_or_missing_password_loses_no_mail(post, no_layout, monkeypatch):
    postbox, spec = post()
    monkeypatch.delenv("STAGEWISE_MAIL_PASSWORD")
    assert approve_and_send(spec).exit_code == 2
    monkeypatch.setenv("STAGEWISE_MAIL_PASSWORD", "mistyped-secret")
    sent = run("send", spec)
    assert (sent.exit_code, postbox.mails) == (1, [])
    assert "refused the login" in sent.output
    assert "mistyped-secret" not in sent.output
    monkeypatch.setenv("STAGEWISE_MAIL_PASSWORD", postbox.password)
    assert (run("send", spec).exit_code, postbox.recipients) == (0, [ANN, BOB])


@pytest.mark.parametrize(
    ("when", "reply"),
    [
        ("at_recipient", "550 No such user"),
        ("at_recipient", "451 Try again later"),
        ("at_recipient", hang_up),
        ("at_data", "452 Mailbox full"),
    ],
)
def test_a_mail_that_did_not_go_costs_no_other_and_is_tried_again(post, no_layout, when, reply):
    postbox, spec = post()
    getattr(postbox, when)[ANN] = reply
    sent = approve_and_send(spec)
    assert (sent.exit_code, postbox.recipients) == (1, [BOB])
    assert f"A1.pdf: The mail to {ANN} did not go" in sent.output
    getattr(postbox, when).clear()
    assert (run("send", spec).exit_code, postbox.recipients) == (0, [BOB, ANN])


@pytest.mark.parametrize(("answer", "more"), [("--delivered", []), ("--again", [ANN])])
def test_after_a_dropped_connection_a_person_decides(post, no_layout, answer, more):
    postbox, spec = post()
    postbox.at_data[ANN] = hang_up
    first = approve_and_send(spec)
    postbox.at_data.clear()
    for sent in (first, approve_and_send(spec)):
        assert sent.exit_code == 1
        assert "A1.pdf: Sending was cut short" in sent.output
    assert postbox.recipients == [ANN, BOB]
    assert run("send", spec, answer, "A1").exit_code == 0
    assert (run("send", spec).exit_code, postbox.recipients) == (0, [ANN, BOB, *more])


def test_after_a_kill_the_mail_in_flight_is_listed_and_only_the_rest_go(post, no_layout):
    postbox, spec = post(subjects=["A1", "B2", "C3"])
    run("approve", spec, "--all")
    started = Future()
    postbox.at_data[BOB] = lambda _: (started.result().kill(), started.result().wait())
    with subprocess.Popen([*COMMAND, "send", str(spec)]) as sending:
        started.set_result(sending)
    assert (sending.returncode < 0, postbox.recipients) == (True, [ANN, BOB])
    sent = run("send", spec)
    assert (sent.exit_code, postbox.recipients) == (1, [ANN, BOB, CLEO])
    assert "B2.pdf: Sending was cut short" in sent.output


def test_a_second_send_at_the_same_time_sends_nothing(post, no_layout):
    postbox, spec = post()
    second = []
    command = [*COMMAND, "send", str(spec)]
    postbox.at_data[ANN] = lambda _: second.append(
        subprocess.run(command, capture_output=True, text=True, check=False)
    )
    assert (approve_and_send(spec).exit_code, postbox.recipients) == (0, [ANN, BOB])
    assert (second[0].returncode, "Another `stagewise send`" in second[0].stderr) == (2, True)


def test_an_approval_withdrawn_during_a_run_stops_its_mail(post, no_layout):
    postbox, spec = post()
    log = spec.with_name("stagewise.decisions.yaml")
    undo = '- {"n": 90, "did": "undo", "entry": 2}\n'
    postbox.at_data[ANN] = lambda _: log.write_text(log.read_text("utf-8") + undo, "utf-8")
    assert (approve_and_send(spec).exit_code, postbox.recipients) == (1, [ANN])


@pytest.mark.parametrize(
    "name", ["Ann\r\nBcc: spy@example.org", "=?utf-8?q?Ann=0ABcc:_spy@example.org?=", "Ann\u2028B"]
)
def test_a_line_break_in_a_name_or_an_address_adds_no_header(post, no_layout, name):
    postbox, spec = post()
    edit(spec, "from: lab@example.org", 'from: lab@example.org, subject: "For {name}"')
    write_test(spec, "A1", name=name)
    write_test(spec, "B2", email=f"{BOB}\r\nBcc: spy@example.org")
    sent = approve_and_send(spec)
    assert (sent.exit_code, postbox.recipients) == (1, [ANN])
    assert "is not a mail address" in sent.output
    (mail,) = postbox.mails
    assert "Bcc" not in mail
    assert len(mail["Subject"].splitlines()) == 1
    assert "Ann" in mail["Subject"]
