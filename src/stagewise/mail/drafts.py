"""Mails as .eml files, for a lab that sends them from its own mail program."""

import re
from collections.abc import Iterable
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path, PurePosixPath

from stagewise.atomic import write_atomically
from stagewise.mail.report import Report
from stagewise.mail.reports import Reports
from stagewise.spec.decisions import Mailing

EARLIER = "earlier"


def draft_name(report: Report) -> str:
    """The athlete and the test's date, and the report's own name, which no other has."""
    name = " ".join(re.sub(r"[^\w'-]+", " ", report.job.name).split())[:40]
    own = PurePosixPath(report.path).with_suffix("").parts[1:]
    return " ".join(dict.fromkeys(filter(None, [name, *own, str(report.date or "")]))) + ".eml"


def write_draft(path: Path, message: EmailMessage) -> None:
    # Outlook then opens the file as a mail to send, not as one received.
    message["X-Unsent"] = "1"
    write_atomically(path, message.as_bytes())


def unconfirmed_drafts(reports: Reports) -> list[tuple[Report, Mailing]]:
    """The drafts that still hold, and of which nobody has said that they were sent."""
    register, found = reports.register, []
    for mail in register.latest:
        if mail.did == "drafted" and mail.file:
            for report in reports.of(mail.subject):
                is_outdated = register.standing(report).state in ("changed", "empty")
                if report.path == mail.report and not is_outdated:
                    found.append((report, mail))
    return found


def remove_outdated(folder: Path, reports: Reports) -> None:
    """Removes the drafts that were sent or replaced, or whose results have changed."""
    written = {mail.file for mail in reports.log.in_force(Mailing) if mail.file}
    drafts = [*folder.glob("*.eml"), *folder.glob(f"{EARLIER}/*.eml")]
    present = [path for path in drafts if path.name in written]
    current = {mail.file for _, mail in unconfirmed_drafts(reports)} if present else set()
    for path in present:
        is_replaced = path.parent != folder and (folder / path.name).exists()
        if path.name not in current or is_replaced:
            with suppress(OSError):
                path.unlink()


def set_aside(folder: Path, but: Iterable[str]) -> None:
    """Leaves only these drafts in the folder, so that "send each" repeats no earlier batch."""
    for path in set(folder.glob("*.eml")) - {folder / name for name in but}:
        with suppress(OSError):
            (folder / EARLIER).mkdir(exist_ok=True)
            path.replace(folder / EARLIER / path.name)
