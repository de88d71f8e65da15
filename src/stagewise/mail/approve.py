"""`stagewise approve`."""

from collections.abc import Sequence
from pathlib import Path

from stagewise.build import analyse
from stagewise.mail.addresses import AddressBook
from stagewise.mail.outcome import Outcome, reports_of
from stagewise.mail.reports import (
    CANNOT_BE_APPROVED,
    MEANINGS,
    NO_REPORT,
    Register,
    Report,
    athlete_reports,
    held_without_report,
)
from stagewise.output.decisions import add_entries
from stagewise.problems import InputError, Problem, suggest
from stagewise.spec.decisions import Confirmation, Entry, Log

_BEHIND = (
    "The PDF in the output folder is older than the data. Run `stagewise build`, read it, and "
    "approve it then."
)


def approve(spec: Path, subjects: Sequence[str] | None, address: str | None = None) -> Outcome:
    """Of these athletes' reports, or of all. `address` confirms which is the athlete's own."""
    analysed = analyse(spec)
    reports = athlete_reports(analysed)
    held = held_without_report(analysed, reports)
    if not (reports or held):
        message = "This spec makes no athlete's report. Add one to `reports`, with `kind: athlete`."
        raise InputError(Problem(analysed.study.spec.place("reports"), message))
    if subjects is not None:
        held = [subject for subject in held if subject in subjects]
        reports = reports_of((subject for subject in subjects if subject not in held), reports)
    entries: list[Entry] = []
    if address:
        entries.append(_confirmation(address, reports, AddressBook(analysed.study)))
    outcome, register = Outcome(), Register(analysed.study.spec.log)
    outcome.attention += [(subject, NO_REPORT) for subject in held]
    for report in reports:
        state = register.standing(report).state
        if state in CANNOT_BE_APPROVED:
            if state != "empty" or subjects is not None:
                outcome.attention.append((report.path, MEANINGS[state]))
        elif state not in ("unapproved", "lapsed"):
            outcome.already += 1
        elif analysed.built(report.job) == "behind":
            outcome.attention.append((report.path, _BEHIND))
        elif not report.words:
            outcome.attention.append((report.path, report.failure))
        else:
            outcome.done.append((report, ""))
            entries.append(report.approval())
    add_entries(analysed.study.spec.path, lambda _: entries)
    return outcome


def _confirmation(address: str, reports: list[Report], book: AddressBook) -> Confirmation:
    choices = {
        choice.address.lower(): choice
        for report in reports
        for choice in Register(Log()).recipient(report, book).choices
    }
    if address.lower() not in choices:
        message = f"The data do not give '{address}' for this athlete. {suggest(address, choices)}"
        raise InputError(Problem(None, message))
    return choices[address.lower()]
