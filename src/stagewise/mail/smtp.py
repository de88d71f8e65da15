"""The lab's SMTP server. Nothing else in stagewise reaches the network."""

import base64
import os
import smtplib
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from email.message import EmailMessage
from email.utils import formatdate, make_msgid

from stagewise.problems import InputError, Problem
from stagewise.spec.mail import PASSWORD_VARIABLE, ascii_domain, mailbox
from stagewise.spec.study import Spec

_PATIENCE_SECONDS = 60
# RFC 5321, 4.5.3.2.6. A server may scan a mail before it answers, and has it by then.
_PATIENCE_AFTER_DATA_SECONDS = 600
# A spent connection needs no pause. A limit on mails counts them by the minute.
_PAUSES_SECONDS = (0, 5, 20, 40)
_CLOSING = 421
_STOPPED = "Sending was stopped."
# Microsoft 365's codes for a login by password that is switched off.
_NO_PASSWORDS = ("5.7.30 ", "5.7.139 ")
_WITHOUT_PASSWORD = (
    "stagewise cannot sign in with OAuth, and where a server takes no passwords, it takes no app "
    "password either. Ask your IT staff for a relay (SMTP) that this machine may use, or use "
    "--drafts."
)


class ServerError(Exception):
    """No mail can go in this run."""


class NotSentError(Exception):
    """This mail has certainly not gone."""


class UncertainError(Exception):
    """The server was given this mail, and did not answer."""


class _BusyError(Exception):
    """The server takes no mail at the moment, or no more on this connection."""


class SmtpServer:
    """Connects when the first mail is due, and again after any failure."""

    def __init__(self, spec: Spec, password: str | None = None) -> None:
        self._mail = mail = spec.mail
        sender = mailbox(mail.sender or "")
        if not (mail.host and sender):
            message = (
                "To send, the spec needs `mail` with `host` and `from`. Without a mail server, "
                "use --drafts."
            )
            raise InputError(Problem(spec.place("mail"), message))
        self._password = password or os.environ.get(PASSWORD_VARIABLE, "")
        self._login = (
            "the user name and the password" if password else f"`user` and {PASSWORD_VARIABLE}"
        )
        if mail.user and not self._password:
            message = f"Put this user's password in the environment variable {PASSWORD_VARIABLE}."
            raise InputError(Problem(mail.place("user"), message))
        self._host, self._sender = mail.host, sender[1]
        self.name = f"{mail.host}:{mail.chosen_port}"
        self._domain = self._sender.partition("@")[2]
        self._smtp: smtplib.SMTP | None = None
        self._has_sent = False
        self._stopped = threading.Event()

    def deliver(self, message: EmailMessage, address: str, claim: Callable[[], None]) -> None:
        """`claim` is called at the last moment at which the mail has certainly not gone."""
        message["Date"] = formatdate(localtime=True)
        message["Message-ID"] = make_msgid(domain=self._domain)
        content = message.as_bytes()
        try:
            smtp = self._addressed(address)
            claim()
            try:
                _set_patience(smtp, _PATIENCE_AFTER_DATA_SECONDS)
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
        self._has_sent = True

    def stop(self) -> None:
        """Ends any waiting, from another thread. A mail that was handed over may have gone."""
        self._stopped.set()
        if (smtp := self._smtp) and (connection := smtp.sock):
            with suppress(OSError):
                # An SSLSocket's own method would first turn its encryption off.
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def close(self) -> None:
        if self._smtp:
            with suppress(OSError):
                _set_patience(self._smtp, _PATIENCE_SECONDS)
                self._smtp.quit()
        self._hang_up()

    def _hang_up(self) -> None:
        if self._smtp:
            self._smtp.close()
        self._smtp = None

    def _addressed(self, address: str) -> smtplib.SMTP:
        """Starts a mail. A server that has taken some and now wants a pause is given one."""
        for pause in (0, *_PAUSES_SECONDS) if self._has_sent else (0,):
            if self._stopped.wait(pause):
                raise ServerError(_STOPPED)
            try:
                return self._start_mail(address)
            except (_BusyError, NotSentError, ServerError) as error:
                if self._stopped.is_set():
                    raise ServerError(_STOPPED) from None
                if not isinstance(error, _BusyError):
                    raise
                reply = str(error)
                self._hang_up()
        raise ServerError(f"The server takes no mail at the moment: {reply}. Try again later.")

    def _start_mail(self, address: str) -> smtplib.SMTP:
        smtp = self._smtp or self._connect()
        try:
            _set_patience(smtp, _PATIENCE_SECONDS)
            _expect(smtp.mail(self._sender), 250)
        except OSError as error:
            if _code(error) < 500:
                raise _BusyError(_said(error)) from None
            remedy = _remedy(error, "Check `from` and `user`.")
            raise ServerError(f"The server refused the sender: {_said(error)}. {remedy}") from None
        try:
            for each in address.split(", "):
                _expect(smtp.rcpt(each), 250, 251)
        except OSError as error:
            kind = _BusyError if _code(error) == _CLOSING else NotSentError
            raise kind(_said(error)) from None
        return smtp

    def _connect(self) -> smtplib.SMTP:
        mail, context = self._mail, ssl.create_default_context()
        try:
            # The greeting names the lab's domain. Relays refuse a name such as [127.0.0.1], and the
            # machine's own is no business of the athlete's, who can read it in the headers.
            where = (ascii_domain(self._host), mail.chosen_port, self._domain)
            # In two steps, so that `stop` can reach a connection that is never greeted.
            if mail.security == "tls":
                self._smtp = secure = object.__new__(smtplib.SMTP_SSL)
                smtplib.SMTP_SSL.__init__(
                    secure, *where, timeout=_PATIENCE_SECONDS, context=context
                )
            else:
                self._smtp = object.__new__(smtplib.SMTP)
                smtplib.SMTP.__init__(self._smtp, *where, timeout=_PATIENCE_SECONDS)
            _greet(self._smtp)
            if mail.security == "starttls":
                self._smtp.starttls(context=context)
                _greet(self._smtp)
            if mail.user:
                _log_in(self._smtp, mail.user, self._password)
        except (OSError, UnicodeError) as error:
            if self._has_sent and 400 <= _code(error) < 500:
                raise _BusyError(_said(error)) from None
            raise ServerError(_why_no_connection(error, self._login)) from None
        return self._smtp


def _set_patience(smtp: smtplib.SMTP, seconds: float) -> None:
    if smtp.sock:
        smtp.sock.settimeout(seconds)


def _greet(smtp: smtplib.SMTP) -> None:
    """smtplib would try HELO after any refusal, and so lose the server's reason."""
    reply = smtp.ehlo()
    _expect(smtp.helo() if reply[0] in (500, 502) else reply, 250)


def _log_in(smtp: smtplib.SMTP, user: str, password: str) -> None:
    """smtplib's own login sends only ASCII, while RFC 4616 asks for UTF-8."""
    offered = smtp.esmtp_features.get("auth", "").upper().split()
    if "PLAIN" in offered:
        mechanism, answers = "PLAIN", [f"\0{user}\0{password}"]
    elif "LOGIN" in offered:
        mechanism, answers = "LOGIN", [user, password]
    elif "CRAM-MD5" in offered:
        smtp.login(user, password)
        return
    elif offered:
        raise ServerError(f"The server offers only {', '.join(offered)}. {_WITHOUT_PASSWORD}")
    else:
        raise ServerError("The server offers no login. Remove `user`, or check `port`.")
    code, reply = smtp.docmd("AUTH", mechanism)
    for answer in answers:
        if code == 334:
            code, reply = smtp.docmd(_base64(answer))
            # A server may repeat what it was sent.
            reply = reply.replace(_base64(answer).encode(), b"***")
    if code != 235:
        hidden = reply.replace(password.encode(errors="surrogateescape"), b"***")
        raise smtplib.SMTPAuthenticationError(code, hidden)


def _base64(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()


def _expect(reply: tuple[int, bytes], *codes: int) -> None:
    if reply[0] not in codes:
        raise smtplib.SMTPResponseException(*reply)


def _code(error: Exception) -> int:
    """The code of the server's reply, or 0 where it gave none."""
    return error.smtp_code if isinstance(error, smtplib.SMTPResponseException) else 0


def _said(error: Exception) -> str:
    """The server's own reply on one line, or else what went wrong."""
    if not isinstance(error, smtplib.SMTPResponseException):
        return str(error).rstrip(".")
    text = error.smtp_error
    text = text if isinstance(text, str) else text.decode(errors="replace")
    words = "".join(letter if letter.isprintable() else " " for letter in text).split()
    return f"“{' '.join([str(error.smtp_code), *words])}”"


def _remedy(error: Exception, usual: str) -> str:
    return _WITHOUT_PASSWORD if any(code in _said(error) for code in _NO_PASSWORDS) else usual


def _why_no_connection(error: Exception, login: str) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"The server's certificate cannot be trusted: {error.verify_message.rstrip('.')}. "
            "Check `host`. For the lab's own certificate authority, name its file in SSL_CERT_FILE."
        )
    if isinstance(error, smtplib.SMTPAuthenticationError):
        usual = f"Check {login}." if _code(error) >= 500 else "Try later."
        return f"The server refused the login: {_said(error)}. {_remedy(error, usual)}"
    return f"The server cannot be used: {_said(error)}. Check `host`, `port` and `security`."
