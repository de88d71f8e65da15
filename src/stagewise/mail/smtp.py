"""The lab's SMTP server. Nothing else in stagewise reaches the network."""

import base64
import os
import smtplib
import ssl
from collections.abc import Callable
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from stagewise.problems import InputError, Problem
from stagewise.spec.mail import PASSWORD_VARIABLE, mailbox
from stagewise.spec.study import Spec

_PATIENCE_SECONDS = 60
# The machine's own name is no business of the athlete's, who can read it in the headers.
_GREETING_NAME = "[127.0.0.1]"


class ServerError(Exception):
    """No mail can go in this run."""


class NotSentError(Exception):
    """This mail has certainly not gone."""


class UncertainError(Exception):
    """The server was given this mail, and did not answer."""


class SmtpServer:
    """Connects when the first mail is due, and again after any failure."""

    def __init__(self, spec: Spec) -> None:
        self._mail = mail = spec.mail
        sender = mailbox(mail.sender or "")
        if not (mail.host and sender):
            message = (
                "To send, the spec needs `mail` with `host` and `from`. Without a mail server, "
                "use --drafts."
            )
            raise InputError(Problem(spec.place("mail"), message))
        if mail.user and not os.environ.get(PASSWORD_VARIABLE):
            message = f"Put this user's password in the environment variable {PASSWORD_VARIABLE}."
            raise InputError(Problem(mail.place("user"), message))
        self._host, self._sender = mail.host, sender[1]
        self.name = f"{mail.host}:{mail.chosen_port}"
        self._smtp: smtplib.SMTP | None = None

    def deliver(self, message: EmailMessage, address: str, claim: Callable[[], None]) -> None:
        """`claim` is called at the last moment at which the mail has certainly not gone."""
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=self._sender.partition("@")[2])
        content = message.as_bytes()
        try:
            smtp = self._addressed(address)
            claim()
            try:
                _expect(smtp.data(content), 250)
            except smtplib.SMTPResponseException as error:
                # smtplib gives -1 for a reply that it cannot read.
                if 400 <= error.smtp_code < 600:
                    raise NotSentError(_said(error)) from None
                raise UncertainError(_said(error)) from None
            except OSError as error:
                raise UncertainError(_said(error)) from None
        except BaseException:
            self._hang_up()
            raise

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                self._smtp.quit()
        self._hang_up()

    def _hang_up(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None

    def _addressed(self, address: str) -> smtplib.SMTP:
        if self._smtp:
            # Many servers end a connection after some number of mails.
            try:
                _expect(self._smtp.rset(), 250)
            except OSError:
                self._hang_up()
        smtp = self._smtp or self._connect()
        try:
            _expect(smtp.mail(self._sender), 250)
            _expect(smtp.rcpt(address), 250, 251)
        except OSError as error:
            raise NotSentError(_said(error)) from None
        return smtp

    def _connect(self) -> smtplib.SMTP:
        mail, context = self._mail, ssl.create_default_context()
        where = (self._host, mail.chosen_port, _GREETING_NAME)
        try:
            if mail.security == "tls":
                self._smtp = smtplib.SMTP_SSL(*where, timeout=_PATIENCE_SECONDS, context=context)
            else:
                self._smtp = smtplib.SMTP(*where, timeout=_PATIENCE_SECONDS)
            if mail.security == "starttls":
                self._smtp.starttls(context=context)
            self._smtp.ehlo_or_helo_if_needed()
            if mail.user:
                _log_in(self._smtp, mail.user, os.environ[PASSWORD_VARIABLE])
        except (OSError, UnicodeError) as error:
            raise ServerError(_why_no_connection(error)) from None
        return self._smtp


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    if (user + password).isascii():
        smtp.login(user, password)
        return
    # smtplib sends only ASCII, while RFC 4616 asks for UTF-8.
    secret = base64.b64encode(f"\0{user}\0{password}".encode(errors="surrogateescape")).decode()
    code, reply = smtp.docmd("AUTH", f"PLAIN {secret}")
    if code != 235:
        raise smtplib.SMTPAuthenticationError(code, reply)


def _expect(reply: tuple[int, bytes], *codes: int) -> None:
    if reply[0] not in codes:
        raise smtplib.SMTPResponseException(*reply)


def _said(error: Exception) -> str:
    if not isinstance(error, smtplib.SMTPResponseException):
        return str(error)
    text = error.smtp_error
    return f"{error.smtp_code} {text if isinstance(text, str) else text.decode(errors='replace')}"


def _why_no_connection(error: Exception) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"The server's certificate cannot be trusted: {error.verify_message.rstrip('.')}. "
            "Check `host`. For the lab's own certificate authority, name its file in SSL_CERT_FILE."
        )
    if isinstance(error, smtplib.SMTPAuthenticationError):
        # The reply is left out, since a server may repeat what it was sent.
        return (
            f"The server refused the login ({error.smtp_code}). Check `user` and "
            f"{PASSWORD_VARIABLE}."
        )
    return f"The server cannot be used: {_said(error)}. Check `host`, `port` and `security`."
