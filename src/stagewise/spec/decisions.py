"""The entries of the decisions file: what staff decided, approved and sent.

Entries are only ever added, so an undo is an entry too.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

from stagewise.content import content_hash
from stagewise.spec.base import Settings


class LogEntry(Settings):
    n: int = 0
    """Its number in this file, by which another's `entry` names it. A merge may change both."""
    id: str = ""
    """The same in every copy of the file."""
    when: str = ""
    by: str = ""
    did: str

    def summary(self) -> str:
        """A few words by which a person knows an entry that is missing."""
        about = [getattr(self, key, "") for key in ("subject", "test", "load", "address")]
        return " ".join(filter(None, [self.did, *about, self.when and f"({self.when[:10]})"]))


class Decision(LogEntry):
    """About one test."""

    did: Literal[
        "leave_out",
        "restore",
        "leave_out_test",
        "accept",
        "lt1",
        "lt2",
        "comment",
        "heart_rate_limit",
        "stop_reason",
        "cart",
        "cart_start",
        "vt1",
        "vt2",
    ]
    analysis: str
    subject: str
    test: str = ""
    sample: str = ""
    """One of `samples`."""
    load: str = ""
    """A threshold set by hand, as a `tester` entry gives it."""
    method: str = ""
    text: str = ""
    """The reason, the comment, a cart's file, or the start of the first stage in it as m:ss."""
    breaths: str = ""
    """A hash of the recording in which a start was set."""
    doubts: tuple[str, ...] = ()
    """In an acceptance from version 1: the causes of the doubts from reading that it settled."""
    shown: tuple[str, ...] | None = None
    """The doubts that an acceptance covers. Version 1 did not record them."""
    other_tests: tuple[str, ...] | None = None
    """The labels of the athlete's other tests, which this one is not. Version 1 has none."""
    samples: str
    """The test's samples as the person saw them."""


class Strayed(Decision):
    """A decision whose test has left its analysis, as the other analyses see it. Never written."""

    @classmethod
    def of(cls, decision: Decision) -> "Strayed":
        strayed = cls.model_validate(decision.model_dump() | {"analysis": ""})
        strayed._places = decision._places
        return strayed


class SetAside(LogEntry):
    """A person said that these decisions' tests were removed on purpose."""

    did: Literal["set_aside"] = "set_aside"
    ids: tuple[str, ...] = ()


class Approval(LogEntry):
    did: Literal["approve"] = "approve"
    subject: str
    report: str
    words: str
    """A hash of the words and numbers that the athlete reads."""
    address: str | None = None
    """Where the mail was to go, or empty while that was in doubt. Version 1 did not say."""
    recipe: str = ""
    """A hash of all that the report was made from. While it stays, so do the words."""
    files: tuple[str, ...] = ()
    """The data files that the report drew on."""


class Confirmation(LogEntry):
    """Which address is an athlete's own, where it is in doubt or has changed since an approval."""

    did: Literal["confirm_address"] = "confirm_address"
    subject: str
    address: str
    among: tuple[str, ...] = ()
    """All of the athlete's addresses at the time."""
    shared_with: tuple[str, ...] = ()
    """The other athletes who had this address at the time."""


# A season's mails name tens of thousands, and a model is five objects where this is one.
@dataclass(frozen=True, slots=True)
class MailedTest:
    analysis: str
    label: str = ""
    date: str = ""
    readings: str = ""
    """By which the test is known after its date, label or id is corrected."""
    results: dict[str, float] = field(default_factory=dict)
    """Unrounded, by the keys that its kind gives them."""


class Mailing(LogEntry):
    """`sending` is written before a mail leaves. With nothing after it, the mail may have gone."""

    did: Literal[
        "sending", "sent", "not_sent", "drafted", "delivered", "send_again", "no_correction"
    ]
    subject: str
    report: str
    address: str = ""
    """One, or several with commas between them."""
    is_correction: bool = False
    reply: str = ""
    """The server's refusal."""
    file: str = ""
    """A draft's name."""
    tests: tuple[MailedTest, ...] | None = None
    """What the mail is about. Version 1 did not say."""
    words: str = ""
    """By which version 1 knew a mail."""

    @property
    def has_gone(self) -> bool:
        return self.did in ("sent", "drafted", "delivered", "no_correction")

    def settled(self, did: str) -> "Mailing":
        """The entry that says what became of this mail."""
        return self.model_copy(update={"did": did, "file": ""})


class AssumedTests(LogEntry):
    """The tests that a mail of version 1 is taken to be about, as they were at the upgrade."""

    did: Literal["assume_tests"] = "assume_tests"
    entry: int
    tests: tuple[MailedTest, ...] = ()


class AssumedDoubts(LogEntry):
    """The doubts that a test had when an `accept` entry without `covers` was first used."""

    did: Literal["assume_doubts"] = "assume_doubts"
    analysis: str
    subject: str
    test: str = ""
    shown: tuple[str, ...] = ()


class Undo(LogEntry):
    did: Literal["undo"] = "undo"
    entry: int


class Dropped(LogEntry):
    """A person chose to go on without entries that the file had lost, or that a copy holds."""

    did: Literal["drop"] = "drop"
    ids: tuple[str, ...] = ()


def topic_of(decision: Decision) -> str:
    """What a decision is about. A later one on the same topic takes its place."""
    return decision.sample or decision.did


AnyEntry = (
    Decision
    | Approval
    | Confirmation
    | Mailing
    | AssumedTests
    | AssumedDoubts
    | Undo
    | Dropped
    | SetAside
)
Kind = TypeVar("Kind", bound=LogEntry)


@dataclass(frozen=True)
class Log:
    entries: tuple[LogEntry, ...] = ()
    missing: tuple[LogEntry, ...] = ()
    """Those of them that only a copy holds. They apply, but nothing is recorded or sent."""

    @cached_property
    def known_ids(self) -> set[str]:
        dropped = (each for entry in self.entries if type(entry) is Dropped for each in entry.ids)
        return {*(entry.id for entry in self.entries), *dropped}

    @cached_property
    def _undone(self) -> set[int]:
        return {entry.entry for entry in self.entries if type(entry) is Undo}

    @cached_property
    def set_aside(self) -> set[str]:
        return {each for entry in self.in_force(SetAside) for each in entry.ids}

    def in_force(self, kind: type[Kind]) -> list[Kind]:
        undone = self._undone
        return [entry for entry in self.entries if type(entry) is kind and entry.n not in undone]

    @cached_property
    def mails_without_tests(self) -> list[Mailing]:
        """The mails of version 1 that went or may have gone, until their tests are assumed."""
        mails, assumed = self.in_force(Mailing), {a.entry for a in self.in_force(AssumedTests)}
        latest = {(mail.subject, mail.report): mail for mail in mails}
        return [
            mail
            for mail in mails
            if mail.tests is None and mail.n not in assumed
            if mail.has_gone
            or (mail.did == "sending" and latest[mail.subject, mail.report] is mail)
        ]

    def decisions_for(self, analysis: str, analyses: Sequence[str]) -> tuple[Decision, ...]:
        """An analysis's decisions, and those of renamed ones, which may find their test here."""
        return tuple(
            decision
            if decision.analysis == analysis
            else decision.model_copy(update={"analysis": ""})
            for decision in self.in_force(Decision)
            if decision.analysis == analysis or decision.analysis not in analyses
        )

    def doubts_for(
        self, analysis: str, analyses: Sequence[str]
    ) -> dict[tuple[str, str], tuple[str, ...]]:
        """By subject and test, what the analysis's `accept` entries without `covers` cover."""
        return {
            (each.subject, each.test): each.shown
            for each in self.in_force(AssumedDoubts)
            if each.analysis == analysis or each.analysis not in analyses
        }

    @cached_property
    def digest(self) -> str | None:
        """Of all that bears on a build, which approvals and mails do not. None where nothing."""
        entries = [*self.in_force(Decision), *self.in_force(SetAside)]
        return content_hash(entries) if entries else None
