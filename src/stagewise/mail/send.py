"""`stagewise send`: each approved report to its own athlete, once."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from email.message import EmailMessage
from functools import partial
from pathlib import Path

from stagewise.build import analyse, is_current
from stagewise.mail.drafts import draft_name, remove_outdated, write_draft
from stagewise.mail.message import compose
from stagewise.mail.outcome import Outcome
from stagewise.mail.plan import SETTLE, did_not_go, difference_lines, has_addresses, plan
from stagewise.mail.register import MEANINGS
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.mail.smtp import NotSentError, ServerError, SmtpServer, UncertainError
from stagewise.output.decisions import add_entries, locked
from stagewise.output.entries_seen import note_entries
from stagewise.output.mailed_tests import record_assumptions
from stagewise.problems import InputError, Problem
from stagewise.rendering.job import why_it_failed
from stagewise.spec.decisions import Decision, Log, Mailing
from stagewise.spec.decisions_file import missing_problem, read_log
from stagewise.text.language import Language

_BUSY = "Another `stagewise send` is at work on this spec. Try again when it has finished."


def preview(reports: Reports, say: Language) -> Outcome:
    """What `Sender` would do. Raises InputError where no mail can go."""
    spec = reports.analysed.study.spec
    if not has_addresses(spec):
        message = "No analysis names the athletes' addresses. Add `email` with their column."
        raise InputError(Problem(spec.place("analyses"), message))
    if reports.log.missing:
        raise InputError(missing_problem(spec.path, reports.log))
    return plan(reports, say)


class _WithdrawnError(Exception):
    """While earlier mails went, somebody changed or withdrew this report."""


class _UnrecordedError(Exception):
    """The server took this mail, and the decisions file could not be told."""


class Sender:
    """Mails through a server, or writes drafts to a folder."""

    def __init__(
        self, reports: Reports, way: SmtpServer | Path, say: Language, by: str = ""
    ) -> None:
        self._reports = reports.copy()
        self._decisions = reports.log.in_force(Decision)
        """Those that the reports were made with."""
        self._spec = reports.analysed.study.spec
        self._way, self._say, self._by = way, say, by
        self.outcome = Outcome()
        self.progress = 0, 0
        """How many mails have been dealt with, and how many there are."""
        self.layout_lock: AbstractContextManager[object] = nullcontext()
        """Held except while waiting for the server, where another thread lays out pages too."""

    def send(self, only: Callable[[Report, str], bool] = lambda report, address: True) -> Outcome:
        """`only` can narrow what goes to the reports and addresses that a person was shown."""
        way = self._way
        with locked(self._spec.path, f"{self._spec.path.stem}.send", 0, _BUSY):
            with self.layout_lock:
                record_assumptions(self._reports.analysed.study, self._reports.analysed.assets)
                self._refresh()
                self.outcome = outcome = preview(self._reports, self._say)
                due, outcome.done = [each for each in outcome.done if only(*each)], []
                outcome.refused = {}
            if isinstance(way, Path):
                self._each(due, partial(self._draft, way), str(way))
                remove_outdated(way, self._reports)
            else:
                with closing(way):
                    self._each(due, partial(self._mail, way), way.name)
            note_entries(self._spec, self._reports.analysed.root)
        return outcome

    def _each(
        self,
        due: list[tuple[Report, str]],
        act: Callable[[Report, Mailing, EmailMessage], None],
        where: str,
    ) -> None:
        say, outcome = self._say, self.outcome
        for index, (report, address) in enumerate(due):
            self.progress = index, len(due)
            try:
                with self.layout_lock:
                    mail, message = self._prepared(report, address)
            except Exception as error:
                outcome.failures.append((report.path, why_it_failed(error)))
                continue
            try:
                act(report, mail, message)
                outcome.done.append((report, address))
            except _WithdrawnError:
                outcome.failures.append((report.path, say(MEANINGS["lapsed"])))
            except NotSentError as error:
                refusal = mail.model_copy(update={"reply": str(error)})
                outcome.failures.append((report.path, did_not_go(refusal, say)))
            except UncertainError as error:
                outcome.failures.append((report.path, f"{say(MEANINGS['uncertain'])} ({error})"))
                outcome.remedies[SETTLE] = None
            except (_UnrecordedError, ServerError, InputError) as error:
                if has_gone := isinstance(error, _UnrecordedError):
                    outcome.done.append((report, address))
                    why = say("This mail went, but that could not be recorded. Mark it as arrived.")
                    outcome.failures.append((report.path, why))
                    outcome.remedies[SETTLE] = None
                left = len(due) - index - has_gone
                still_due = say.plural("{n} mail is still due.", "{n} mails are still due.", left)
                outcome.failures.append((where, f"{error} {still_due}"))
                return

    def _prepared(self, report: Report, address: str) -> tuple[Mailing, EmailMessage]:
        register = self._reports.register
        is_new = register.standing(report).is_new
        corrected = [] if is_new else difference_lines(report, register, report.job.look.say)
        mail = report.mailing("sending", address=address, is_correction=bool(corrected))
        return mail, compose(report, address, self._reports.analysed, corrected)

    def _mail(
        self, server: SmtpServer, report: Report, mail: Mailing, message: EmailMessage
    ) -> None:
        try:
            server.deliver(message, mail.address, partial(self._claim, report, mail))
        except NotSentError as error:
            self._record_refusal(report.mailing("not_sent", address=mail.address, reply=str(error)))
            raise
        try:
            add_entries(self._spec.path, lambda _: [mail.settled("sent")], self._by)
        except InputError as error:
            raise _UnrecordedError(error) from None

    def _record_refusal(self, refusal: Mailing) -> None:
        def if_new(log: Log) -> list[Mailing]:
            own = [m for m in log.in_force(Mailing) if m.report == refusal.report][-1:]
            is_known = [(m.address, m.reply) for m in own] == [(refusal.address, refusal.reply)]
            return [] if is_known else [refusal]

        add_entries(self._spec.path, if_new, self._by)

    def _draft(self, folder: Path, report: Report, mail: Mailing, message: EmailMessage) -> None:
        path = folder / draft_name(report)
        self._refresh()
        self._check(report, mail.address, self._reports.log)
        try:
            write_draft(path, message)
        except OSError as error:
            raise ServerError(f"No draft can be written: {error.strerror}.") from None
        try:
            self._record(report, mail.model_copy(update={"did": "drafted", "file": path.name}))
        except (InputError, _WithdrawnError):
            with suppress(OSError):
                path.unlink()
            raise

    def _claim(self, report: Report, mail: Mailing) -> None:
        with self.layout_lock:
            self._refresh()
            self._record(report, mail)

    def _record(self, report: Report, mail: Mailing) -> None:
        def if_still_due(log: Log) -> list[Mailing]:
            self._check(report, mail.address, log)
            return [mail]

        log = add_entries(self._spec.path, if_still_due, self._by)
        self._reports.follow(self._reports.analysed, log, ())

    def _refresh(self) -> None:
        """Reads the study again if the spec, the data or a decision has changed."""
        log = read_log(self._spec.path)
        if log.in_force(Decision) != self._decisions or not is_current(self._reports.analysed):
            self._reports = Reports(analyse(self._spec.path, self._reports.analysed), self._reports)
            log = self._reports.log
            self._decisions = log.in_force(Decision)
        self._reports.follow(self._reports.analysed, log, ())

    def _check(self, report: Report, address: str, log: Log) -> None:
        reports = self._reports
        reports.follow(reports.analysed, log, ())
        now = next((each for each in reports.of(report.subject) if each.path == report.path), None)
        if (
            now is None
            or now.words != report.words
            or _about(now, log.in_force(Decision)) != _about(now, self._decisions)
            or reports.register.standing(now).state != "approved"
            or reports.register.recipient(now).address != address
        ):
            raise _WithdrawnError


def _about(report: Report, decisions: list[Decision]) -> list[str]:
    return [each.id for each in decisions if each.subject == report.subject]
