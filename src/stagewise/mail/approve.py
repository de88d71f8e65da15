"""`stagewise approve`."""

from collections.abc import Sequence
from pathlib import Path

from stagewise.build import analyse
from stagewise.mail.addresses import AddressBook
from stagewise.mail.outcome import Outcome
from stagewise.mail.register import (
    AWAITS_APPROVAL,
    CANNOT_BE_APPROVED,
    MEANINGS,
    NO_REPORT,
    Register,
)
from stagewise.mail.reports import Report, Reports
from stagewise.output.decisions import add_entries
from stagewise.problems import InputError, Problem, suggest
from stagewise.spec.decisions import Confirmation, LogEntry
from stagewise.spec.reports import AthleteReport

_BEHIND = (
    "The PDF in the output folder is older than the data. Run `stagewise build`, read it, and "
    "approve it then."
)


def approve(spec: Path, subjects: Sequence[str] | None, address: str | None = None) -> Outcome:
    """Of these athletes' reports, or of all. `address` confirms which is the athlete's own."""
    analysed = analyse(spec)
    reports, settings = Reports(analysed), analysed.study.spec
    if not any(isinstance(report, AthleteReport) for report in settings.chosen_reports().values()):
        message = "This spec makes no athlete's report. Add one to `reports`, with `kind: athlete`."
        raise InputError(Problem(settings.place("reports"), message))
    held = [s for s in reports.held_without_report() if subjects is None or s in subjects]
    reports.check(subject for subject in subjects or () if subject not in held)
    chosen = reports.all() if subjects is None else reports.of(*subjects)
    entries: list[LogEntry] = [_confirmation(address, chosen, reports.book)] if address else []
    outcome, register = Outcome(), Register(reports.log)
    outcome.attention += [(subject, NO_REPORT) for subject in held]
    for report in chosen:
        state = register.standing(report).state
        if state in CANNOT_BE_APPROVED:
            if state != "empty" or subjects is not None:
                outcome.attention.append((report.path, MEANINGS[state]))
        elif state not in AWAITS_APPROVAL:
            outcome.already += 1
        elif analysed.built(report.job) == "behind":
            outcome.attention.append((report.path, _BEHIND))
        elif not report.words:
            outcome.attention.append((report.path, report.failure))
        else:
            outcome.done.append((report, ""))
            entries.append(report.approval())
    add_entries(settings.path, lambda _: entries)
    return outcome


def _confirmation(address: str, reports: list[Report], book: AddressBook) -> Confirmation:
    choices = {
        choice.address.lower(): choice
        for report in reports
        for choice in book.recipient(report.subject, report.job.tests).choices
    }
    if address.lower() not in choices:
        message = f"The data do not give '{address}' for this athlete. {suggest(address, choices)}"
        raise InputError(Problem(None, message))
    return choices[address.lower()]
