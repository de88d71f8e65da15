"""`stagewise approve`."""

from collections.abc import Sequence
from pathlib import Path

from stagewise.build import analyse
from stagewise.mail.addresses import BETWEEN, addresses_in, each_address
from stagewise.mail.outcome import Outcome
from stagewise.mail.plan import CONFIRM, difference_lines, why_it_waits
from stagewise.mail.register import (
    CANNOT_BE_APPROVED,
    MEANINGS,
    NO_REPORT,
    Register,
    Standing,
    State,
)
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.output.decisions import add_entries
from stagewise.output.mailed_tests import record_assumptions
from stagewise.problems import InputError, Problem, suggest
from stagewise.spec.decisions import Confirmation, LogEntry
from stagewise.spec.reports import AthleteReport
from stagewise.text.language import language

_HAS_GONE = "It has gone out, and goes again only with `send --again`."
_PDF_IS_OLD = (
    "The PDF in the output folder is older than the data. Run `stagewise build`, read it, and "
    "approve it then."
)


def approve(spec: Path, subjects: Sequence[str] | None, address: str | None) -> Outcome:
    """Of these athletes' reports, or of all. `address` confirms which is the athlete's own."""
    analysed = analyse(spec)
    record_assumptions(analysed.study, analysed.assets)
    reports, settings = Reports(analysed), analysed.study.spec
    if not any(isinstance(report, AthleteReport) for report in settings.chosen_reports().values()):
        message = "This spec makes no athlete's report. Add one to `reports`, with `kind: athlete`."
        raise InputError(Problem(settings.place("reports"), message))
    held = [s for s in reports.held_without_report() if subjects is None or s in subjects]
    reports.check(subject for subject in subjects or () if subject not in held)
    chosen = reports.all() if subjects is None else reports.of(*subjects)
    outcome, register = Outcome(), reports.register
    confirmation = _confirmation(address, chosen, register) if address else None
    entries: list[LogEntry] = [confirmation] if confirmation else []
    outcome.attention += [(subject, NO_REPORT) for subject in held]
    standings = {report: register.standing(report) for report in chosen}
    has_new = {report.subject for report in chosen if report.tests and standings[report].is_new}
    for report, standing in standings.items():
        state, say = standing.state, language()
        to = confirmation.address if confirmation else register.recipient(report).address
        # Only naming an athlete who has nothing new approves what has gone, or another address.
        is_named = subjects is not None and (standing.is_new or report.subject not in has_new)
        seen = standing.approval.address if standing.approval and standing.is_expected else None
        if state in CANNOT_BE_APPROVED:
            if state != "empty" or subjects is not None:
                outcome.attention.append((report.path, MEANINGS[state]))
        elif not is_named and seen and to and (doubt := register.address_doubt(report, say)):
            outcome.attention.append((report.path, doubt))
            outcome.remedies[CONFIRM] = None
        elif not (is_named or standing.is_new) or _is_approved(report, standing, to):
            outcome.already += 1
            if state == "changed":
                outcome.remedies[f"{report.path}: {why_it_waits(report, register, say)}"] = None
        elif analysed.built(report.job) == "behind":
            outcome.attention.append((report.path, _PDF_IS_OLD))
        elif not report.words:
            outcome.attention.append((report.path, report.failure))
        else:
            outcome.done.append((report, to or ""))
            entries += approval_entries(report, state, to)
            if state in ("changed", "sent"):
                changes = "; ".join(difference_lines(report, register, say))
                remark = f"It goes as a correction. {changes}" if changes else _HAS_GONE
                outcome.remedies[f"{report.path}: {remark}"] = None
    add_entries(settings.path, lambda _: entries)
    return outcome


def approval_entries(report: Report, state: State, address: str | None) -> list[LogEntry]:
    """To approve results that have changed since their mail is to ask for a correction."""
    request = [report.mailing("send_again")] if state == "changed" else []
    return [report.approval(address), *request]


def _is_approved(report: Report, standing: Standing, address: str | None) -> bool:
    if standing.state == "sent":
        approval = standing.approval
        return bool(
            approval and report.is_covered_by(approval) and approval.address == (address or "")
        )
    return standing.state == "approved" or (standing.state == "address" and not address)


def _confirmation(address: str, reports: list[Report], register: Register) -> Confirmation:
    choices = [choice for report in reports for choice in register.recipient(report).choices]
    for choice in choices:
        if each_address(choice.address) == each_address(BETWEEN.join(addresses_in(address))):
            return choice
    remedy = suggest(address, dict.fromkeys(choice.address for choice in choices))
    raise InputError(Problem(None, f"The data do not give '{address}' for this athlete. {remedy}"))
