"""Mail that the page sends. It goes in a thread, so that a slow server stalls no screen."""

import threading
from collections.abc import Callable
from pathlib import Path

from stagewise.mail.drafts import draft_name, set_aside
from stagewise.mail.outcome import Outcome
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.mail.send import Sender
from stagewise.mail.smtp import SmtpServer
from stagewise.problems import InputError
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

    @property
    def progress(self) -> tuple[int, int]:
        return self._sender.progress if self._sender else (0, 0)

    @property
    def stamp(self) -> object:
        return self._runs, self.is_running, self.progress

    def start(
        self, reports: Reports, as_drafts: bool, only: Chosen, say: Language, by: str
    ) -> None:
        if self.is_running:
            return
        spec = reports.analysed.study.spec
        self._server = None if as_drafts else SmtpServer(spec)
        self._sender = Sender(reports, self._server or spec.folder / DRAFTS, say, by)
        self.is_running, self.as_drafts, self.last = True, as_drafts, Outcome()
        if as_drafts:
            self._run(self._sender, only)
            self._keep_only_this_batch(spec.folder / DRAFTS)
        else:
            self._sender.turn = self._page_lock
            threading.Thread(target=self._run, args=(self._sender, only), daemon=True).start()

    def stop(self) -> None:
        if self._server:
            self._server.stop()

    def _run(self, sender: Sender, only: Chosen) -> None:
        try:
            sender.send(only)
        except InputError as error:
            sender.outcome.failures.append(("", str(error)))
        finally:
            self.last, self.is_running = sender.outcome, False
            self._runs += 1

    def _keep_only_this_batch(self, folder: Path) -> None:
        if self.last.done:
            set_aside(folder, but=[draft_name(report) for report, _ in self.last.done])
