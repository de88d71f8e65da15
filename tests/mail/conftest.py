"""A real SMTP server on loopback, with a certificate from an authority made for the test."""

import asyncio
import email
import ssl
from email import policy

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from club import write_club
from mailing import Server


class Postbox:
    """`at_recipient` and `at_data` map an address to a reply, or to a function of the server."""

    def __init__(self):
        self.password = "correct-horse-battery"
        self.mails, self.recipients, self.logins = [], [], []
        self.at_recipient, self.at_data = {}, {}
        self.at_sender = lambda session: None
        self.at_greeting = self.at_login = None
        self.mechanisms, self.greetings = "PLAIN LOGIN", []

    def log_in(self, server, session, envelope, mechanism, given):
        self.logins.append(given.login)
        is_right = (given.login, given.password) == (b"lab", self.password.encode())
        return AuthResult(success=is_right, handled=False, message=self.at_login)

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.greetings.append(hostname)
        offers = [f"250-AUTH {self.mechanisms}" if "AUTH" in r else r for r in responses]
        return [self.at_greeting] if self.at_greeting else offers

    async def handle_MAIL(self, server, session, envelope, address, options):
        if reply := self.at_sender(session):
            return reply
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := self.at_recipient.get(address):
            return reply if isinstance(reply, str) else await self._instead(reply, server)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        reply = self.at_data.get(envelope.rcpt_tos[0])
        if isinstance(reply, str):
            return reply
        self.recipients += envelope.rcpt_tos
        self.mails.append(email.message_from_bytes(envelope.content, policy=policy.default))
        return await self._instead(reply, server) if reply else "250 OK"

    @staticmethod
    async def _instead(act, server):
        act(server)
        await asyncio.sleep(0)
        return "250 OK"


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def post(tmp_path, authority, monkeypatch):
    """Starts a server, and gives it with the spec of a club that sends through it."""
    running = []

    def start(security="starttls", certified="127.0.0.1", issuer=authority, offers=True, **club):
        postbox, context = Postbox(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        issuer.issue_cert(certified).configure_cert(context)
        options = {"authenticator": postbox.log_in, "server_hostname": "mail.invalid"}
        if security == "starttls" and offers:
            options |= {"tls_context": context, "require_starttls": True, "auth_required": True}
        else:
            options |= {"auth_require_tls": False, "ssl_context": security == "tls" and context}
            options["ssl_context"] = options["ssl_context"] or None
        running.append(Server(postbox, **options))
        running[-1].start()
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        monkeypatch.setenv("STAGEWISE_MAIL_PASSWORD", postbox.password)
        mail = f"host: 127.0.0.1, port: {running[-1].port}, security: {security}, user: lab"
        more = f"mail: {{{mail}, from: lab@example.org}}\n"
        return postbox, write_club(tmp_path / "lab", more=more, **club)

    yield start
    for controller in running:
        controller.stop()


@pytest.fixture
def no_layout(monkeypatch):
    """For tests of who gets what. The report's HTML stands in for its PDF, which takes longer."""
    monkeypatch.setattr("stagewise.mail.message.write_pdf", lambda source: source.html.encode())
