"""`stagewise send`: each approved report to its own athlete, once."""

from collections.abc import Callable, Sequence
from contextlib import closing
from email.message import EmailMessage
from functools import partial
from pathlib import Path

from stagewise.atomic import write_atomically
from stagewise.mail.message import compose
from stagewise.mail.outcome import Outcome
from stagewise.mail.register import MEANINGS, NO_REPORT, Register, State
from stagewise.mail.reports import Report, Reports
from stagewise.mail.smtp import NotSentError, ServerError, SmtpServer, UncertainError
from stagewise.output.decisions import add_entries, locked
from stagewise.problems import InputError, Problem
from stagewise.rendering.job import why_it_failed
from stagewise.spec.decisions import Decision, Log, Mailing
from stagewise.spec.decisions_file import read_log
from stagewise.spec.study import Spec
from stagewise.text.language import Language, language

_BUSY = "Another `stagewise send` is at work on this spec. Try again when it has finished."
_CONFIRM = "To confirm an address, run: stagewise approve SPEC --subject ID --address ADDRESS"
_SETTLE = "To settle a mail that may have gone, send with --delivered ID or with --again ID."
Due = list[tuple[Report, str]]


def send(
    reports: Reports,
    *,
    dry_run: bool = False,
    drafts: Path | None = None,
    again: Sequence[str] = (),
    delivered: Sequence[str] = (),
    say: Language | None = None,
    only: Callable[[Report, str], bool] = lambda report, address: True,
    by: str = "",
) -> Outcome:
    """`only` can narrow what goes to the reports and addresses that a person was shown."""
    say = say or language()
    spec = reports.analysed.study.spec
    if not has_addresses(spec):
        message = "No analysis names the athletes' addresses. Add `email` with their column."
        raise InputError(Problem(spec.place("analyses"), message))
    reports.check([*again, *delivered])
    if dry_run:
        return plan(reports, reports.log, say)
    server = None if drafts else SmtpServer(spec)
    with locked(spec.path, "send", 0, _BUSY):
        log = add_entries(spec.path, partial(_marks, reports, again, delivered), by)
        outcome = plan(reports, log, say)
        due, outcome.done = [each for each in outcome.done if only(*each)], []
        sender = _Sender(reports, outcome, say, by)
        if server:
            with closing(server):
                sender.each(due, partial(sender.mail, server), server.name)
        elif drafts:
            sender.each(due, partial(sender.draft, drafts), str(drafts))
    return outcome


def has_addresses(spec: Spec) -> bool:
    return any(analysis.has_addresses for analysis in spec.analyses.values())


def plan(reports: Reports, log: Log, say: Language) -> Outcome:
    """What would go now, as `done`."""
    outcome, register = Outcome(), Register(log)
    for report in reports.all():
        standing = register.standing(report)
        if standing.state == "approved":
            recipient = register.recipient(report, reports.book)
            if recipient.address:
                outcome.done.append((report, recipient.address))
            else:
                outcome.attention.append((report.path, recipient.doubt(say)))
                if recipient.choices:
                    outcome.remedies[_CONFIRM] = None
        elif standing.state == "sent":
            outcome.already += 1
        elif standing.state == "uncertain" or standing.was_due:
            outcome.attention.append((report.path, report.failure or say(MEANINGS[standing.state])))
            if standing.state == "uncertain":
                outcome.remedies[_SETTLE] = None
        else:
            outcome.unapproved += standing.state != "empty"
    for subject in filter(register.is_expected, reports.held_without_report()):
        outcome.attention.append((subject, say(NO_REPORT)))
    return outcome


def _marks(
    reports: Reports, again: Sequence[str], delivered: Sequence[str], log: Log
) -> list[Mailing]:
    """Of an athlete's several reports, those that may have gone are meant, if there are any."""
    register = Register(log)

    def in_state(subject: str, state: State) -> list[Report]:
        return [r for r in reports.of(subject) if register.standing(r).state == state]

    for subject in [*again, *delivered]:
        if not any(in_state(subject, state) for state in ("approved", "uncertain", "sent")):
            message = f"The report of '{subject}' is not approved as it stands. Approve it first."
            raise InputError(Problem(None, message))
    marks = []
    for subject in dict.fromkeys(again):
        meant = in_state(subject, "uncertain") or in_state(subject, "sent")[-1:]
        marks += [report.mailing("send_again") for report in meant]
    for subject in dict.fromkeys(delivered):
        meant = in_state(subject, "uncertain") or in_state(subject, "approved")
        marks += [report.mailing("delivered") for report in meant]
    return marks


class _WithdrawnError(Exception):
    """While earlier mails went, somebody changed or withdrew this report."""


class _Sender:
    def __init__(self, reports: Reports, outcome: Outcome, say: Language, by: str) -> None:
        self._reports, self._spec_path = reports, reports.analysed.study.spec.path
        self._outcome, self._say, self._by = outcome, say, by

    def each(self, due: Due, act: Callable[[Report, str, EmailMessage], None], where: str) -> None:
        say, attention = self._say, self._outcome.attention
        for index, (report, address) in enumerate(due):
            try:
                message = compose(report, address, self._reports.analysed)
            except Exception as error:
                attention.append((report.path, why_it_failed(error)))
                continue
            try:
                act(report, address, message)
                self._outcome.done.append((report, address))
            except _WithdrawnError:
                attention.append((report.path, say(MEANINGS["lapsed"])))
            except NotSentError as error:
                why = say(
                    "The mail to {address} did not go, and is tried again next time: {cause}",
                    address=address,
                    cause=error,
                )
                attention.append((report.path, why))
            except UncertainError as error:
                attention.append((report.path, f"{say(MEANINGS['uncertain'])} ({error})"))
                self._outcome.remedies[_SETTLE] = None
            except (ServerError, InputError) as error:
                left = say.plural(
                    "{n} mail is still due.", "{n} mails are still due.", len(due) - index
                )
                attention.append((where, f"{error} {left}"))
                return

    def mail(self, server: SmtpServer, report: Report, address: str, message: EmailMessage) -> None:
        claimed = []

        def claim() -> None:
            self._record(report, "sending", address, check=True)
            claimed.append(report)

        try:
            server.deliver(message, address, claim)
        except NotSentError:
            if claimed:
                self._record(report, "not_sent", address)
            raise
        self._record(report, "sent", address)

    def draft(self, folder: Path, report: Report, address: str, message: EmailMessage) -> None:
        # Outlook then opens the file as a mail to send, not as one received.
        message["X-Unsent"] = "1"
        name = f"{report.path.removesuffix('.pdf').replace('/', '-')}-{report.words[:6]}.eml"
        self._check(report, address, read_log(self._spec_path))
        try:
            write_atomically(folder / name, message.as_bytes())
        except OSError as error:
            raise ServerError(f"No draft can be written: {error.strerror}.") from None
        self._record(report, "drafted", address)

    def _record(self, report: Report, did: str, address: str, check: bool = False) -> None:
        def entries(log: Log) -> list[Mailing]:
            if check:
                self._check(report, address, log)
            return [report.mailing(did, address)]

        add_entries(self._spec_path, entries, self._by)

    def _check(self, report: Report, address: str, log: Log) -> None:
        register = Register(log, report.subject)
        if (
            _decided(report.subject, log) != _decided(report.subject, self._reports.log)
            or register.standing(report).state != "approved"
            or register.recipient(report, self._reports.book).address != address
        ):
            raise _WithdrawnError


def _decided(subject: str, log: Log) -> list[int]:
    return [decision.n for decision in log.in_force(Decision) if decision.subject == subject]
