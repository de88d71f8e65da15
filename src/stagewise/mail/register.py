"""Where each athlete's report stands on its way from the data to their inbox."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

from stagewise.mail.addresses import AddressBook, Recipient
from stagewise.mail.reports import Report
from stagewise.messages import translatable
from stagewise.spec.decisions import Approval, Confirmation, Log, Mailing

State = Literal["held", "kept", "empty", "unapproved", "lapsed", "approved", "uncertain", "sent"]
MEANINGS: dict[State, str] = {
    "held": translatable("A test in this report awaits review."),
    "kept": translatable("A file with this athlete's tests cannot be read."),
    "empty": translatable("This report has no result."),
    "unapproved": translatable("This report is not yet approved."),
    "lapsed": translatable("This report has changed since it was approved."),
    "approved": translatable("This report is approved, and not yet sent."),
    "uncertain": translatable(
        "Sending was cut short, so this mail may or may not have gone. Ask the athlete."
    ),
    "sent": translatable("This report has gone out."),
}
NO_REPORT = translatable("This athlete's tests await review, so there is no report.")
CANNOT_BE_APPROVED: tuple[State, ...] = ("held", "kept", "empty")
AWAITS_APPROVAL: tuple[State, ...] = ("unapproved", "lapsed")
_Kind = TypeVar("_Kind", Approval, Confirmation, Mailing)


@dataclass(frozen=True)
class Standing:
    state: State
    approval: Approval | None
    """The latest, which may have lapsed."""
    mailing: Mailing | None
    """What last became of a mail with these very words."""
    was_due: bool
    """Whether what was last approved has not gone out, so that somebody expects a mail."""


class Register:
    """The log's approvals and mails, by athlete. With `subject`, of that athlete alone."""

    def __init__(self, log: Log, subject: str | None = None) -> None:
        self._approvals = _by_subject(log.in_force(Approval), subject)
        self._confirmations = _by_subject(log.in_force(Confirmation), subject)
        self._mailings = _by_subject(log.in_force(Mailing), subject)

    def recipient(self, report: Report, book: AddressBook) -> Recipient:
        confirmed = self._confirmations.get(report.subject, ())
        return book.recipient(report.subject, report.job.tests, confirmed)

    def is_expected(self, subject: str) -> bool:
        """Whether the athlete's last approval has had no mail."""
        words = [approval.words for approval in self._approvals.get(subject, ())][-1:]
        gone = {mailing.words for mailing in self._mailings.get(subject, ()) if _has_gone(mailing)}
        return not gone.issuperset(words)

    def confirmation(self, report: Report) -> Confirmation | None:
        return next(reversed(self._confirmations.get(report.subject, ())), None)

    def standing(self, report: Report) -> Standing:
        approvals = [a for a in self._approvals.get(report.subject, ()) if a.report == report.path]
        approval = approvals[-1] if approvals else None
        was_due = approval is not None and not _has_gone(self._mailing(report, approval.words))
        has_mail = report.subject in self._mailings
        mailing = self._mailing(report, report.words) if has_mail else None
        return Standing(_state(report, approval, mailing), approval, mailing, was_due)

    def _mailing(self, report: Report, words: str) -> Mailing | None:
        """A report that was only renamed is not new. One that takes back a correction is."""
        found = None
        for mailing in self._mailings.get(report.subject, ()):
            if mailing.words == words:
                found = mailing
            elif mailing.report == report.path and _has_gone(mailing):
                found = None
        return found


def _state(report: Report, approval: Approval | None, mailing: Mailing | None) -> State:
    tests = [test for shown in report.job.tests.values() for test in shown]
    if any(test.needs_person for test in tests):
        return "held"
    if report.is_kept or (approval and not report.unreadable.isdisjoint(approval.files)):
        return "kept"
    if not any(test.has_result for test in tests):
        return "empty"
    if mailing and mailing.did == "sending":
        return "uncertain"
    if _has_gone(mailing):
        return "sent"
    if approval is None:
        return "unapproved"
    return "approved" if approval.words == report.words else "lapsed"


def _has_gone(mailing: Mailing | None) -> bool:
    return mailing is not None and mailing.did in ("sent", "drafted", "delivered")


def _by_subject(entries: Iterable[_Kind], only: str | None) -> dict[str, list[_Kind]]:
    grouped: dict[str, list[_Kind]] = {}
    for entry in entries:
        if only in (None, entry.subject):
            grouped.setdefault(entry.subject, []).append(entry)
    return grouped
