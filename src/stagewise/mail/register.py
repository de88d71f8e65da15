"""Where each athlete's report stands on its way from the data to their inbox."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from stagewise.build import Analysed
from stagewise.kinds import kind_of
from stagewise.mail.addresses import AddressBook, Recipient, each_address
from stagewise.mail.history import History, Mention
from stagewise.mail.other_specs import mails_of_others, mails_with_tests
from stagewise.mail.report import Report
from stagewise.messages import translatable
from stagewise.output.mailed_tests import assumed_tests
from stagewise.spec.decisions import (
    Approval,
    Confirmation,
    Log,
    LogEntry,
    MailedTest,
    Mailing,
)
from stagewise.spec.decisions_file import moment
from stagewise.text.language import Language, language

State = Literal[
    "uncertain", "held", "kept", "empty", "unapproved", "lapsed", "address", "approved", "changed",
    "sent",
]  # fmt: skip
MEANINGS: dict[State, str] = {
    "uncertain": translatable(
        "Sending was cut short, so this mail may or may not have gone. Ask the athlete."
    ),
    "held": translatable("A test in this report awaits review."),
    "kept": translatable("A file with this athlete's tests cannot be read."),
    "empty": translatable("This report has no result."),
    "unapproved": translatable("This report is not yet approved."),
    "lapsed": translatable("This report or its mail's text has changed since it was approved."),
    "address": translatable("This report is approved, but its address is not settled."),
    "approved": translatable("This report is approved, and not yet sent."),
    "changed": translatable("The results have changed since this report went out."),
    "sent": translatable("This report has gone out."),
}
NO_REPORT = translatable("This athlete's tests await review, so there is no report.")
CANNOT_BE_APPROVED: tuple[State, ...] = ("uncertain", "held", "kept", "empty")
AWAITS_APPROVAL: tuple[State, ...] = ("unapproved", "lapsed")


class Difference(NamedTuple):
    name: str
    old: str
    new: str


@dataclass(frozen=True)
class Standing:
    state: State
    approval: Approval | None
    """The latest, which may have lapsed."""
    is_new: bool
    """Whether it is about a test that no mail has told of."""
    is_expected: bool
    """Whether a person has approved or asked for a mail that has not gone."""
    last: Mailing | None
    """What last became of a mail of this report."""


class Register:
    """The log's approvals and mails, set against the study as it is now."""

    def __init__(
        self, analysed: Analysed, log: Log, others: Sequence[Log], book: AddressBook
    ) -> None:
        """`others` are the logs of the folder's other specs."""
        self._study, tests = analysed.study, analysed.study.athlete_tests
        self._book = book
        foreign = sorted(mails_of_others(others, log, self._study), key=moment)
        entries = heapq.merge(log.entries, foreign, key=moment) if foreign else log.entries
        self._order = {entry.id: at for at, entry in enumerate(entries)}
        self._approvals = {(a.subject, a.report): a for a in log.in_force(Approval)}
        self._confirmations: dict[str, list[Confirmation]] = defaultdict(list)
        for confirmation in log.in_force(Confirmation):
            self._confirmations[confirmation.subject].append(confirmation)
        self._mails: dict[tuple[str, str], list[Mailing]] = defaultdict(list)
        told = mails_with_tests(log, assumed_tests(self._study, analysed.assets, log))
        for mail in told:
            self._mails[mail.subject, mail.report].append(mail)
        self.latest = [mails[-1] for mails in self._mails.values()]
        """What last became of each report's mail, also where the report is no longer made."""
        self.in_doubt = {mail.id: mail for mail in self.latest if mail.did == "sending"}
        """Those of them that may have gone, by their id."""
        told = [mail for mail in [*told, *foreign] if mail.has_gone or mail.id in self.in_doubt]
        self._history = History(sorted(told, key=lambda mail: self._order[mail.id]), tests)

    def recipient(self, report: Report) -> Recipient:
        confirmed = self._confirmations.get(report.subject, ())
        return self._book.recipient(report.subject, report.job.tests, confirmed)

    def confirmation(self, report: Report) -> Confirmation | None:
        return next(reversed(self._confirmations.get(report.subject, ())), None)

    def expected_subjects(self) -> set[str]:
        """The athletes who have an approval that no mail has followed."""
        return {key[0] for key in self._approvals if self._is_expected(key)}

    def standing(self, report: Report) -> Standing:
        key = report.subject, report.path
        approval, mails = self._approvals.get(key), self._mails.get(key, [])
        in_doubt = [m.mail for m in self._mentions(report) if not m.mail.has_gone]
        last = next(reversed([*mails, *in_doubt]), None)
        is_new = not all(map(self._has_gone, report.tests))
        is_asked = any(mail.did == "send_again" for mail in self._since_last_mail(key))
        is_expected = is_asked or (is_new and self._is_expected(key))
        state: State
        if last and last.did == "sending":
            state = "uncertain"
        elif obstacle := _obstacle(report, approval):
            state = obstacle
        elif not (is_new or is_asked):
            state = "changed" if self.differences(report, language()) else "sent"
        elif not (approval and is_expected):
            state = "unapproved"
        elif not report.is_covered_by(approval):
            state = "lapsed"
        else:
            state = "address" if self.address_doubt(report, language()) else "approved"
        return Standing(state, approval, is_new, is_expected, last)

    def address_doubt(self, report: Report, say: Language) -> str:
        """Why an approved report may not go to the address that the data now give."""
        if not any(self._study.spec.analyses[name].has_addresses for name in report.job.tests):
            return ""
        recipient = self.recipient(report)
        if not recipient.address:
            return recipient.doubt(say)
        approval, last = self._approvals[report.subject, report.path], self.confirmation(report)
        seen = last.address if last and self._is_after(last, approval) else approval.address or ""
        if each_address(recipient.address) <= each_address(seen):
            return ""
        if not seen:
            return say("{address} was not known at the approval.", address=recipient.address)
        return say(
            "The address has changed since the approval, from {old} to {new}.",
            old=seen,
            new=recipient.address,
        )

    def differences(self, report: Report, say: Language) -> list[Difference]:
        """What the athlete was last told beside what holds now, where the two print differently."""
        found: list[Difference] = []
        latest = {analysis: label for analysis, _, label in report.tests}
        for test in reversed(report.mailed_tests):
            mentions = self._history.of_test.get((test.analysis, report.subject, test.label), [])
            if mentions := [mention for mention in mentions if mention.mail.has_gone]:
                is_latest = latest[test.analysis] == test.label
                found += self._other_address(report, mentions[-1].mail, say) if is_latest else []
                found += self._other_results(report, test, mentions, is_latest, say)
        return found

    def _other_address(self, report: Report, mail: Mailing, say: Language) -> list[Difference]:
        """Where the test has turned out to be somebody else's."""
        if mail.subject == report.subject or not mail.address:
            return []
        address = self.recipient(report).address or ""
        is_other = each_address(address).isdisjoint(each_address(mail.address))
        return [Difference(say("Address"), mail.address, address)] if is_other else []

    def _other_results(
        self,
        report: Report,
        test: MailedTest,
        mentions: Sequence[Mention],
        is_latest: bool,
        say: Language,
    ) -> list[Difference]:
        if not (mention := next((each for each in reversed(mentions) if each.then.results), None)):
            return []
        last = self._history.last_told(mention)
        # Where a mail's latest test no longer counts, the athlete still trains by its results.
        if is_latest and not (last.now and last.now.has_result):
            mention = last
        if (told := mention.then.results) == test.results:
            return []
        result = self._study.results[test.analysis]
        stated = kind_of(result.settings).stated(result, report.subject, test.label, say)
        # After a change of unit, the old values have other keys and cannot be compared.
        if not any(each.key in told for each in stated) and any(each.value for each in stated):
            return []
        when = say.date(date.fromisoformat(test.date), short=True) if test.date else test.label
        printed = (
            Difference(
                each.name if is_latest else f"{each.name} ({when})",
                each.printed(told.get(each.key)),
                each.printed(each.value),
            )
            for each in stated
            if each.outlasts_retest or (is_latest and mention is last)
        )
        return [each for each in printed if each.old != each.new]

    def mails_of(self, subject: str, reports: Iterable[Report]) -> list[Mailing]:
        """The athlete's mails from first to latest, also those under an earlier id."""
        found = {m.mail.id: m.mail for report in reports for m in self._mentions(report)}
        for (whose, _), mails in self._mails.items():
            if whose == subject:
                found |= {m.id: m for m in mails if m.has_gone or m is mails[-1]}
        return sorted(found.values(), key=lambda mail: self._order[mail.id])

    def is_only_drafted(self, report: Report) -> bool:
        """Whether its latest mail is a draft, of which nobody has said that it was sent."""
        mails = [mention.mail for mention in self._mentions(report)]
        return bool(mails) and max(mails, key=lambda mail: self._order[mail.id]).did == "drafted"

    def requests(self, report: Report) -> list[Mailing]:
        """The entries that ask for this report to go again."""
        since = self._since_last_mail((report.subject, report.path))
        return [mail for mail in since if mail.did == "send_again"]

    def _mentions(self, report: Report) -> Iterator[Mention]:
        return (each for key in report.tests for each in self._history.of_test.get(key, ()))

    def _has_gone(self, test: tuple[str, str, str]) -> bool:
        return any(mention.mail.has_gone for mention in self._history.of_test.get(test, ()))

    def _since_last_mail(self, key: tuple[str, str]) -> Sequence[Mailing]:
        mails = self._mails.get(key, [])
        return mails[max((at for at, m in enumerate(mails, 1) if m.has_gone), default=0) :]

    def _is_expected(self, key: tuple[str, str]) -> bool:
        """An approval is spent by the mail that follows it."""
        approval = self._approvals.get(key)
        gone = (mail for mail in self._mails.get(key, ()) if mail.has_gone)
        return approval is not None and all(self._is_after(approval, mail) for mail in gone)

    def _is_after(self, entry: LogEntry, other: LogEntry) -> bool:
        return self._order[entry.id] > self._order[other.id]


def _obstacle(report: Report, approval: Approval | None) -> State | None:
    tests = [test for shown in report.job.tests.values() for test in shown]
    if any(test.needs_person for test in tests):
        return "held"
    if report.is_kept or (approval and not report.unreadable.isdisjoint(approval.files)):
        return "kept"
    return None if report.tests else "empty"
