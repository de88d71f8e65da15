"""The mail's screen: what is ready to go, and what needs a person."""

from typing import Any

from werkzeug.datastructures import MultiDict

from stagewise.mail.drafts import EARLIER, remove_outdated, unconfirmed_drafts
from stagewise.mail.outcome import Outcome
from stagewise.mail.plan import has_addresses, plan
from stagewise.page.names import signature
from stagewise.page.one_report import mail_key, report_keys
from stagewise.page.sending import DRAFTS, Sending
from stagewise.page.session import Session
from stagewise.page.workspace import Workspace
from stagewise.text.language import Language


def mail_view(workspace: Workspace, sending: Sending, say: Language) -> dict[str, Any]:
    workspace.reload_if_approximate()
    spec, reports = workspace.study.spec, workspace.reports
    by_path = {report.path: report for report in reports.all()}
    # A mail that is on its way would be listed as one that may have gone.
    due = Outcome() if sending.is_running else plan(reports, say)
    in_doubt = {mail.report: mail.id for mail in reports.register.in_doubt.values()}
    # The record tells how each report stands now. Only the last press knows about the server.
    still_due = {report.path for report, _ in due.done}
    attention = dict(due.attention) | due.refused
    attention |= {
        at: why
        for at, why in sending.last.failures
        if at not in by_path or at in still_due or at in in_doubt
    }
    return {
        "has_addresses": has_addresses(spec),
        "has_server": bool(spec.mail.host),
        "asks_password": sending.asks_password(spec.mail),
        "sending": sending,
        "folder": DRAFTS,
        "earlier": EARLIER,
        "due": [
            {
                "name": report.job.name,
                "keys": report_keys(report),
                "address": address,
                "key": key,
                "is_ticked": key not in sending.unticked and report.path not in due.refused,
            }
            for report, address in due.done
            for key in [mail_key(report, address)]
        ],
        "attention": [
            {
                "name": report.job.name if report else at,
                "keys": report and report_keys(report),
                "why": why,
                "mail": None if report else in_doubt.get(at),
            }
            for at, why in attention.items()
            for report in [by_path.get(at)]
        ],
        "drafts": [
            {
                "name": report.job.name,
                "keys": report_keys(report),
                "mail": mail.id,
                "file": mail.file,
                "signature": signature(mail, say),
            }
            for report, mail in unconfirmed_drafts(reports)
        ],
        "counts": {"sent": due.already, "unapproved": due.unapproved},
    }


def act_on_mail(form: MultiDict[str, str], session: Session, say: Language) -> None:
    workspace, sending, did = session.workspace, session.sending, form.get("did")
    ticked = set(form.getlist("mail"))
    if did == "stop":
        sending.stop()
    elif did == "delivered":
        _confirm(set(form.getlist("gone")), session)
    else:
        sending.unticked = (sending.unticked | set(form.getlist("shown"))) - ticked
        workspace.reload_if_approximate()
        sending.start(
            workspace.reports,
            did == "drafts",
            lambda report, address: mail_key(report, address) in ticked,
            say,
            session.by,
            form.get("password", ""),
        )


def _confirm(ids: set[str], session: Session) -> None:
    """Records that these drafts, or mails that may have gone, did go."""
    workspace = session.workspace

    session.record(
        lambda: [m.settled("delivered") for m in workspace.reports.register.latest if m.id in ids]
    )
    workspace.refresh()
    remove_outdated(workspace.path.parent / DRAFTS, workspace.reports)
    session.sending.last = Outcome()
