"""A report's screen: what it shows, and what its buttons record."""

from collections.abc import Mapping
from typing import Any

from stagewise.mail.register import AWAITS_APPROVAL, CANNOT_BE_APPROVED, MEANINGS, Register
from stagewise.mail.reports import Report
from stagewise.messages import translatable
from stagewise.output.fingerprint import digest
from stagewise.page.chosen import RefusedError
from stagewise.page.names import signature
from stagewise.page.workspace import Workspace
from stagewise.spec.decisions import Approval, Log, LogEntry, Undo
from stagewise.text.language import Language

_CHANGED = translatable("This report has changed meanwhile. Read it again.")


def chosen_report(workspace: Workspace, keys: Mapping[str, str], say: Language) -> Report:
    workspace.make_exact()
    for report in workspace.reports.of(keys.get("subject", "")):
        if report.path == keys.get("path"):
            if keys.get("words", report.words) != report.words:
                raise RefusedError(say(_CHANGED))
            return report
    raise RefusedError(say("The data no longer give this report."))


def report_keys(report: Report) -> dict[str, str]:
    return {"subject": report.subject, "path": report.path}


def report_view(workspace: Workspace, report: Report, say: Language) -> dict[str, Any]:
    register, study = Register(workspace.reports.log, report.subject), workspace.study
    standing = register.standing(report)
    recipient = register.recipient(report, workspace.reports.book)
    analysis, results = next(iter(report.job.tests.items()))
    test = ([each for each in results if each.has_result or each.needs_person] or results)[-1].label
    has_addresses = any(study.spec.analyses[name].has_addresses for name in report.job.tests)
    approval, mailing = standing.approval, standing.mailing
    return {
        "athlete": report.job.name,
        "keys": report_keys(report) | {"words": report.words},
        "failure": report.failure,
        "test_keys": {"analysis": analysis, "subject": report.subject, "test": test},
        "state": standing.state,
        "meaning": say(MEANINGS[standing.state]),
        "approved_by": approval and approval.words == report.words and signature(approval, say),
        "mailed_by": mailing
        and " · ".join(filter(None, [mailing.address, signature(mailing, say)])),
        "is_draft": mailing and mailing.did == "drafted",
        "has_addresses": has_addresses,
        "address": recipient.address,
        "address_doubt": "" if recipient.address else recipient.doubt(say),
        "addresses": [choice.address for choice in recipient.choices],
        "confirmation": register.confirmation(report),
        "mail_key": recipient.address and mail_key(report, recipient.address),
        "has_server": bool(study.spec.mail.host),
        "others": [report_keys(r) for r in workspace.reports.of(report.subject) if r is not report],
    }


def report_entries(
    form: Mapping[str, str], workspace: Workspace, report: Report, say: Language, log: Log
) -> list[LogEntry]:
    register, did = Register(log, report.subject), form.get("did")
    state = register.standing(report).state
    if did == "approve" and state not in CANNOT_BE_APPROVED and report.words:
        return [report.approval()] if state in AWAITS_APPROVAL else []
    if did == "withdraw" and state in ("approved", "lapsed"):
        return [Undo(entry=a.n) for a in log.in_force(Approval) if a.report == report.path]
    if did == "delivered" and state in ("approved", "uncertain"):
        return [report.mailing(did)]
    if did == "send_again" and state in ("sent", "uncertain"):
        return [report.mailing(did)]
    if did == "unconfirm" and (confirmation := register.confirmation(report)):
        return [Undo(entry=confirmation.n)]
    choices = register.recipient(report, workspace.reports.book).choices
    if did == "confirm" and (own := [c for c in choices if c.address == form.get("address")]):
        return [*own]
    raise RefusedError(say(_CHANGED))


def mail_key(report: Report, address: str) -> str:
    """Stands for one mail as it was shown, so that a click sends no other."""
    return digest(report.path, report.words, address)[:16]
