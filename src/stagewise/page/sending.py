"""Mail that the page sends. It goes in a thread, so that a slow server stalls no screen."""

import os
import threading
from collections.abc import Callable

from stagewise.mail.drafts import draft_name, set_aside
from stagewise.mail.outcome import Outcome
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.mail.send import Sender
from stagewise.mail.smtp import SmtpServer
from stagewise.page.chosen import RefusedError
from stagewise.problems import InputError
from stagewise.spec.mail import PASSWORD_VARIABLE, Mail
from stagewise.spec.study import Spec
from stagewise.text.language import Language

DRAFTS = "mail-drafts"
Chosen = Callable[[Report, str], bool]


class Sending:
    def __init__(self, page_lock: threading.Lock) -> None:
        self.is_running = self.as_drafts = False
        self.unticked: set[str] = set()
        """The keys of the mails that a person has held back."""
        self.last = Outcome()
        """What the last press did, until the next."""
        self._page_lock, self._runs = page_lock, 0
        self._sender: Sender | None = None
        self._server: SmtpServer | None = None
        self._typed_password: dict[object, str] = {}
        """Under the login that it was typed for, so that no other server is given it."""

    @property
    def progress(self) -> tuple[int, int]:
        return self._sender.progress if self._sender else (0, 0)

    @property
    def stamp(self) -> object:
        return self._runs, self.is_running, self.progress

    def asks_password(self, mail: Mail) -> bool:
        is_known = os.environ.get(PASSWORD_VARIABLE) or self._typed_password.get(_login(mail))
        return bool(mail.host and mail.user and not is_known)

    def start(
        self, reports: Reports, as_drafts: bool, only: Chosen, say: Language, by: str, password: str
    ) -> None:
        if self.is_running:
            return
        spec = reports.analysed.study.spec
        self._server = None if as_drafts else self._server_for(spec, password, say)
        self._sender = Sender(reports, self._server or spec.folder / DRAFTS, say, by)
        self.is_running, self.as_drafts, self.last = True, as_drafts, Outcome()
        if as_drafts:
            self._run(self._sender, only)
            if self.last.done:
                set_aside(spec.folder / DRAFTS, but=[draft_name(r) for r, _ in self.last.done])
        else:
            self._sender.layout_lock = self._page_lock
            threading.Thread(target=self._run, args=(self._sender, only), daemon=True).start()

    def stop(self) -> None:
        if self._server:
            self._server.stop()

    def _server_for(self, spec: Spec, password: str, say: Language) -> SmtpServer:
        mail = spec.mail
        if not (mail.host and mail.sender):
            raise RefusedError(
                say("To send, give the sender's address and the server in Settings.")
            )
        if password:
            self._typed_password = {_login(mail): password}
        if self.asks_password(mail):
            raise RefusedError(say("Type the mail password of {user} first.", user=mail.user))
        return SmtpServer(spec, self._typed_password.get(_login(mail)))

    def _run(self, sender: Sender, only: Chosen) -> None:
        try:
            sender.send(only)
        except InputError as error:
            sender.outcome.failures.append(("", str(error)))
        finally:
            if not (self.as_drafts or sender.outcome.done):
                self._typed_password = {}  # It may have been mistyped.
            self.last, self.is_running = sender.outcome, False
            self._runs += 1


def _login(mail: Mail) -> object:
    return mail.host, mail.chosen_port, mail.security, mail.user
