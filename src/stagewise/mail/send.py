"""`stagewise send`: each approved report to its own athlete, once."""

from collections.abc import Callable, Sequence
from contextlib import closing
from email.message import EmailMessage
from functools import partial
from pathlib import Path

from stagewise.build import Analysed
from stagewise.documents.job import why_it_failed
from stagewise.mail.addresses import AddressBook
from stagewise.mail.message import compose
from stagewise.mail.outcome import Outcome, reports_of
from stagewise.mail.reports import (
    MEANINGS,
    NO_REPORT,
    Register,
    Report,
    athlete_reports,
    held_without_report,
)
from stagewise.mail.server import NotSentError, Server, ServerError, UncertainError
from stagewise.output.atomic import write_atomically
from stagewise.output.decisions import add_entries, locked
from stagewise.problems import InputError, Problem
from stagewise.spec.decisions import Decision, Log, Mailing, read_log
from stagewise.wording.language import Language, language

_BUSY = "Another `stagewise send` is at work on this spec. Try again when it has finished."
_CONFIRM = "To confirm an address, run: stagewise approve SPEC --subject ID --address ADDRESS"
_SETTLE = "To settle a mail that may have gone, send with --delivered ID or with --again ID."
Due = list[tuple[Report, str]]


def send(
    analysed: Analysed,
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
    settings, reports = analysed.study.spec, athlete_reports(analysed)
    if not any(analysis.email for analysis in settings.lactate_analyses.values()):
        message = "No analysis names the athletes' addresses. Add `email` with their column."
        raise InputError(Problem(settings.place("analyses"), message))
    if dry_run:
        return plan(analysed, reports, settings.log, say)
    server = None if drafts else Server(settings)
    with locked(settings.path, "send", 0, _BUSY):
        marks = {"send_again": again, "delivered": delivered}
        marked = {did: reports_of(subjects, reports) for did, subjects in marks.items()}
        log = add_entries(settings.path, partial(_marks, marked), by)
        outcome = plan(analysed, reports, log, say)
        due, outcome.done = [each for each in outcome.done if only(*each)], []
        sender = _Sender(analysed, outcome, say, by)
        if server:
            with closing(server):
                sender.each(due, partial(sender.mail, server), server.name)
        elif drafts:
            sender.each(due, partial(sender.draft, drafts), str(drafts))
    return outcome


def plan(analysed: Analysed, reports: list[Report], log: Log, say: Language) -> Outcome:
    """What would go now, as `done`."""
    outcome, register, book = Outcome(), Register(log), AddressBook(analysed.study)
    for report in reports:
        standing = register.standing(report)
        if standing.state == "approved":
            recipient = register.recipient(report, book)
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
    for subject in filter(register.is_expected, held_without_report(analysed, reports)):
        outcome.attention.append((subject, say(NO_REPORT)))
    return outcome


def _marks(marked: dict[str, list[Report]], log: Log) -> list[Mailing]:
    """Of an athlete's several reports, `--again` takes those in doubt, else the latest."""
    register, marks = Register(log), []
    for did, reports in marked.items():
        for subject in dict.fromkeys(report.subject for report in reports):
            states = {r: register.standing(r).state for r in reports if r.subject == subject}
            uncertain = [report for report, state in states.items() if state == "uncertain"]
            fitting = "sent" if did == "send_again" else "approved"
            others = [report for report, state in states.items() if state == fitting]
            chosen = uncertain or (others[-1:] if did == "send_again" else others)
            marks += [report.mailing(did) for report in chosen]
    return marks


class _WithdrawnError(Exception):
    """While earlier mails went, somebody changed or withdrew this report."""


class _Sender:
    def __init__(self, analysed: Analysed, outcome: Outcome, say: Language, by: str) -> None:
        self._spec = analysed.study.spec
        self._book = AddressBook(analysed.study)
        self._outcome, self._say, self._by = outcome, say, by

    def each(self, due: Due, act: Callable[[Report, str, EmailMessage], None], where: str) -> None:
        say, attention = self._say, self._outcome.attention
        for index, (report, address) in enumerate(due):
            try:
                message = compose(report, address, self._spec)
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

    def mail(self, server: Server, report: Report, address: str, message: EmailMessage) -> None:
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
        self._check(report, address, read_log(self._spec.path))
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

        add_entries(self._spec.path, entries, self._by)

    def _check(self, report: Report, address: str, log: Log) -> None:
        then, now = (
            [
                decision.n
                for decision in each.in_force(Decision)
                if decision.subject == report.subject
            ]
            for each in (self._spec.log, log)
        )
        register = Register(log, report.subject)
        if (
            then != now
            or register.standing(report).state != "approved"
            or register.recipient(report, self._book).address != address
        ):
            raise _WithdrawnError
