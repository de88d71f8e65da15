"""A report's screen: what it shows, and what its buttons record."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from stagewise.mail.approve import approval_entries
from stagewise.mail.message import wording
from stagewise.mail.plan import did_not_go, meaning, refusal_of
from stagewise.mail.register import AWAITS_APPROVAL
from stagewise.mail.report import Report
from stagewise.messages import translatable
from stagewise.output.fingerprint import digest
from stagewise.page.chosen import RefusedError
from stagewise.page.names import DID, shown_state, signature
from stagewise.page.workspace import Workspace
from stagewise.spec.decisions import Approval, LogEntry, Mailing, Undo
from stagewise.text.language import Language

_CHANGED = translatable("This report has changed meanwhile. Read it again.")
_CORRECTION = translatable("Correction sent")


def chosen_report(workspace: Workspace, keys: Mapping[str, str], say: Language) -> Report:
    workspace.reload_if_approximate()
    for report in workspace.reports.of(keys.get("subject", "")):
        if report.path == keys.get("path"):
            if keys.get("words", report.words) != report.words:
                raise RefusedError(say(_CHANGED))
            return report
    raise RefusedError(say("The data no longer give this report."))


def report_keys(report: Report) -> dict[str, str]:
    return {"subject": report.subject, "path": report.path}


def report_view(workspace: Workspace, report: Report, say: Language) -> dict[str, Any]:
    register, study = workspace.reports.register, workspace.study
    standing, recipient = register.standing(report), register.recipient(report)
    analysis, results = next(iter(report.job.tests.items()))
    test = ([each for each in results if each.has_result or each.needs_person] or results)[-1].label
    own = workspace.reports.of(report.subject)
    refusal = refusal_of(standing, recipient.address)
    doubt = "" if recipient.address else recipient.doubt(say)
    choices = [choice.address for choice in recipient.choices]
    if standing.state == "address" and recipient.address:
        doubt, choices = register.address_doubt(report, say), [recipient.address]
    badge = shown_state(register, report)
    return {
        "athlete": report.job.name,
        "keys": report_keys(report) | {"words": report.words},
        "failure": report.failure,
        "test_keys": {"analysis": analysis, "subject": report.subject, "test": test},
        "state": standing.state,
        "badge": badge,
        "meaning": say("This mail is a draft, which you have yet to send.")
        if badge == "drafted"
        else meaning(standing, say),
        "can_withdraw": standing.is_expected and standing.state != "uncertain",
        "approved_by": standing.approval and signature(standing.approval, say),
        "differences": [] if standing.is_new else register.differences(report, say),
        "mails": [
            {
                "what": say(
                    _CORRECTION if mail.is_correction and mail.did == "sent" else DID[mail.did]
                ),
                "address": mail.address,
                "about": _about(mail, say),
                "signature": signature(mail, say),
            }
            for mail in reversed(register.mails_of(report.subject, own))
        ],
        "refusal": refusal and did_not_go(refusal, say),
        "has_addresses": any(study.spec.analyses[name].has_addresses for name in report.job.tests),
        "address": recipient.address or "",
        "wording": wording(report, study.spec),
        "address_doubt": doubt,
        "addresses": choices,
        "confirmation": register.confirmation(report),
        "mail_key": recipient.address and mail_key(report, recipient.address),
        "has_server": bool(study.spec.mail.host),
        "others": [report_keys(other) for other in own if other is not report],
    }


def _about(mail: Mailing, say: Language) -> str:
    """The latest test of each analysis, as the mail knew it. Earlier ones were its history."""
    latest = {test.analysis: test for test in mail.tests or ()}.values()
    names = (
        say.date(date.fromisoformat(t.date), short=True) if t.date else t.label for t in latest
    )
    tests = ", ".join(dict.fromkeys(filter(None, names)))
    return tests and say("Test: {tests}", tests=tests)


def report_entries(form: Mapping[str, str], workspace: Workspace, say: Language) -> list[LogEntry]:
    report, register = chosen_report(workspace, form, say), workspace.reports.register
    standing, recipient = register.standing(report), register.recipient(report)
    did, state, last = form.get("did"), standing.state, standing.last
    is_as_shown = report.words and form.get("to", "") == (recipient.address or "")
    if did == "approve" and is_as_shown and state in ("approved", "address"):
        return []
    if did == "approve" and is_as_shown and state in (*AWAITS_APPROVAL, "changed"):
        return approval_entries(report, state, recipient.address)
    if did == "send_again" and is_as_shown and state == "sent":
        return [report.approval(recipient.address), report.mailing(did)]
    if did in ("delivered", "send_again") and last and state == "uncertain":
        return [last.settled(did)]
    if (did, state) in [
        ("delivered", "approved"),
        ("delivered", "address"),
        ("no_correction", "changed"),
    ]:
        return [report.mailing(str(did))]
    if did == "withdraw" and standing.is_expected:
        approvals = (a for a in workspace.reports.log.in_force(Approval) if a.report == report.path)
        return [Undo(entry=each.n) for each in (*approvals, *register.requests(report))]
    if did == "unconfirm" and (confirmation := register.confirmation(report)):
        return [Undo(entry=confirmation.n)]
    if did == "confirm" and (
        own := [c for c in recipient.choices if c.address == form.get("address")]
    ):
        return [*own]
    raise RefusedError(say(_CHANGED))


def mail_key(report: Report, address: str) -> str:
    """Stands for one mail as it was shown, so that a click sends no other."""
    return digest(report.path, report.words, address)[:16]
