"""Stand-ins for the habits of real mail servers."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from email.message import EmailMessage

import pytest
from club import run, write_club
from squad import edit

from stagewise.kinds import load_spec
from stagewise.mail import smtp
from stagewise.spec.mail import mailbox

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:aiosmtpd")
PEOPLE = [f"rider{n}@example.org" for n in range(5)]
TOO_FAST = "421 4.4.2 Message submission rate for this client has exceeded the configured limit"
NO_PASSWORDS = "550 5.7.30 Basic authentication is not supported for Client Submission."


def deliver(server, addresses=PEOPLE[:1]):
    claims = []
    with closing(server):
        for address in addresses:
            server.deliver(EmailMessage(), address, lambda: claims.append(1))
    return len(claims)


def server_of(spec):
    return smtp.SmtpServer(load_spec(spec))


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("mechanisms", ["PLAIN", "LOGIN", "XOAUTH2 LOGIN"])
def test_each_way_to_log_in_takes_a_password_beyond_ascii(post, monkeypatch, security, mechanisms):
    postbox, spec = post(security)
    postbox.password, postbox.mechanisms = "blåbær straße", mechanisms
    monkeypatch.setenv("STAGEWISE_MAIL_PASSWORD", postbox.password)
    deliver(server_of(spec))
    assert (postbox.recipients, postbox.logins) == (PEOPLE[:1], [b"lab"])
    assert set(postbox.greetings) == {"example.org"}


@pytest.mark.parametrize(
    ("habit", "reply", "remedy"),
    [
        ("at_greeting", "421 4.7.0 Try again later, closing connection. (EHLO)", "`host`"),
        ("at_login", NO_PASSWORDS, "relay"),
        ("at_login", "535 5.7.8 Username and Password not accepted.", "Check `user`"),
        ("at_sender", "550 5.7.60 Client does not have permissions to send as this", "`from`"),
        ("at_sender", TOO_FAST, "later"),
        ("mechanisms", "XOAUTH2", "relay"),
    ],
)
def test_a_refusal_is_quoted_with_a_true_remedy(post, monkeypatch, habit, reply, remedy):
    postbox, spec = post()
    monkeypatch.setenv(
        "STAGEWISE_MAIL_PASSWORD", "wrong" if habit == "at_login" else postbox.password
    )
    setattr(postbox, habit, (lambda _: reply) if habit == "at_sender" else reply)
    with pytest.raises(smtp.ServerError) as refusal:
        deliver(server_of(spec))
    assert reply in str(refusal.value)
    assert remedy in str(refusal.value)
    assert ("STAGEWISE_MAIL_PASSWORD" in str(refusal.value)) == reply.startswith("535")


def test_a_password_that_the_server_repeats_is_not_shown(post, monkeypatch):
    postbox, spec = post()
    monkeypatch.setenv("STAGEWISE_MAIL_PASSWORD", "mistyped")
    postbox.at_login = "535 No login with mistyped (AGxhYgBtaXN0eXBlZA==)"
    with pytest.raises(smtp.ServerError, match=r"535 No login with \*\*\* \(\*\*\*\)"):
        deliver(server_of(spec))


def test_a_connection_that_is_spent_at_mail_is_replaced(post):
    postbox, spec = post()
    started = []

    def two_each(session):
        started.append(session)
        return "421 too many messages in this connection" if started.count(session) > 2 else None

    postbox.at_sender = two_each
    assert deliver(server_of(spec), PEOPLE) == 5
    assert (postbox.recipients, len(postbox.logins)) == (PEOPLE, 3)


@pytest.mark.parametrize(("seconds", "count"), [(60, 5), (3600, 2)])
def test_a_limit_is_waited_out_if_it_is_by_the_minute(post, monkeypatch, seconds, count):
    postbox, spec = post()
    server, pauses = server_of(spec), []
    monkeypatch.setattr(server._stopped, "wait", pauses.append)
    postbox.at_sender = lambda _: (
        len(postbox.mails) >= 2 * (1 + sum(pauses) // seconds) and TOO_FAST
    )
    if count == len(PEOPLE):
        deliver(server, PEOPLE)
    else:
        with pytest.raises(smtp.ServerError, match=TOO_FAST):
            deliver(server, PEOPLE)
    assert postbox.recipients == PEOPLE[:count]


def test_the_answer_to_a_mail_is_awaited_for_ten_minutes_unless_someone_stops(post):
    postbox, spec = post()
    server, patience, ended = server_of(spec), [], threading.Event()

    def stall(_):
        patience.append(server._smtp.sock.gettimeout())
        server.stop()
        ended.wait(20)

    postbox.at_data[PEOPLE[0]] = stall
    with pytest.raises(smtp.UncertainError):
        deliver(server)
    ended.set()
    assert patience == [600]
    with pytest.raises(smtp.ServerError, match="stopped"):
        deliver(server)


@pytest.mark.parametrize(
    ("typed", "domain"),
    # The first is the example in Unicode's UTS 46.
    [("faß.de", "xn--fa-hia.de"), ("Bücher.example", "xn--bcher-kva.example"), ("A.org", "a.org")],
)
def test_a_domain_stays_the_same_domain(typed, domain):
    assert mailbox(f"ann@{typed}") == ("", f"ann@{domain}")


@pytest.mark.parametrize(
    "name",
    [
        "Human Performance Laboratory, Department of Sport Science, University of Exampleton",
        "Labor für Leistungsdiagnostik, Institut für Sportwissenschaft, Universität Beispielstadt",
        "Tromsø, Lab",
    ],
)
def test_a_name_with_commas_stays_one_sender(post, no_layout, name):
    postbox, spec = post(subjects=["A1"])
    edit(spec, "from: lab@example.org", f'from: "{name} <lab@example.org>"')
    run("approve", spec, "--all")
    run("send", spec)
    (sender,) = postbox.mails[0]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (name, "lab@example.org")


def test_the_wait_for_a_server_that_never_greets_can_be_stopped(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent, ThreadPoolExecutor(1) as pool:
        mail = f"host: 127.0.0.1, port: {silent.getsockname()[1]}, from: lab@example.org"
        server = server_of(write_club(tmp_path, more=f"mail: {{{mail}}}\n"))
        sending = pool.submit(deliver, server)
        with silent.accept()[0] as connection:
            connection.sendall(b"220-")
            while not server._smtp.file:
                time.sleep(0.01)
            server.stop()
            assert "stopped" in str(sending.exception(30))
