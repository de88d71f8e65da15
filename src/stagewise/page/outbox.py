"""The mail's screen: what is ready to go, and what needs a person."""

from typing import Any

from stagewise.mail.outcome import Outcome
from stagewise.mail.send import has_addresses, plan
from stagewise.page.one_report import mail_key, report_keys
from stagewise.page.workspace import Workspace
from stagewise.text.language import Language

DRAFTS = "mail-drafts"


def mail_view(workspace: Workspace, last: Outcome | None, say: Language) -> dict[str, Any]:
    workspace.make_exact()
    spec, reports = workspace.study.spec, workspace.reports
    by_path = {report.path: report for report in reports.all()}
    due = plan(reports, reports.log, say)
    attention = dict(due.attention) | dict(last.attention if last else ())
    return {
        "has_addresses": has_addresses(spec),
        "has_server": bool(spec.mail.host),
        "drafts": DRAFTS,
        "due": [
            {"name": r.job.name, "keys": report_keys(r), "address": to, "key": mail_key(r, to)}
            for r, to in due.done
        ],
        "attention": [
            {
                "name": report.job.name if report else at,
                "keys": report and report_keys(report),
                "why": why,
            }
            for at, why in attention.items()
            for report in [by_path.get(at)]
        ],
        "counts": {"sent": due.already, "unapproved": due.unapproved},
    }
