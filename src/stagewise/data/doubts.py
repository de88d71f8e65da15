"""What keeps one test out of every report and statistic, while the others go on."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal

from stagewise.problems import Place, Problem

Cause = Literal[
    "unreadable_cell",
    "unread_samples",
    "outdated_entry",
    "outdated_decision",
    "two_people",
    "similar_id",
    "taken_id",
    "missing_id",
    "garbled_name",
    "split_test",
    "other_sport",
    "no_step_test",
    "copied_test",
    "row_of_means",
    "doubtful_stage",
    "doubtful_date",
    "unplaced_test",
    "nothing_sampled",
    "unused_value",
]

# Here the data may be right as they stand. Elsewhere `accept` would leave a number or name unknown.
_ACCEPTABLE: tuple[Cause, ...] = (
    "unread_samples",
    "taken_id",
    "split_test",
    "other_sport",
    "no_step_test",
    "copied_test",
    "row_of_means",
    "doubtful_stage",
    "doubtful_date",
    "unused_value",
)
ABOUT_PEOPLE: tuple[Cause, ...] = ("two_people", "similar_id", "missing_id")
# More of one cause only bury the other tests' problems.
_MOST_ALIKE = 6


@dataclass(frozen=True, slots=True)
class Doubt:
    cause: Cause
    """The code of its finding, whose message names nobody and quotes nothing."""
    problem: Problem
    """The place, and the cause and remedy in full. For staff only: it may quote any cell."""
    covers: tuple[Place, ...] = ()
    """In a table: the rows, sheets or files whose tests it holds. Default: its place's sheet."""
    unless_left_out: tuple[Place | tuple[str, str], ...] = ()
    """On a test: the samples, or tests by subject and label, without which nothing is in doubt."""
    people: tuple[str, ...] = ()
    """The ids and names that it asks about, where an answer on the page holds for all tests."""

    @property
    def question(self) -> str:
        """What an acceptance records of `people`, quoted as a cell is. It names nobody."""
        return f"'{sha256(ascii(self.people).encode()).hexdigest()[:12]}'" if self.people else ""

    @property
    def is_acceptable(self) -> bool:
        return self.cause in _ACCEPTABLE

    @property
    def holds(self) -> bool:
        """A value that no threshold rests on is named, and the test goes on without it."""
        return self.cause != "unused_value"


def first_of_each_cause(doubts: Iterable[Doubt]) -> tuple[Doubt, ...]:
    by_cause: dict[Cause, list[Doubt]] = {}
    for doubt in dict.fromkeys(doubts):
        by_cause.setdefault(doubt.cause, []).append(doubt)
    return tuple(doubt for alike in by_cause.values() for doubt in alike[:_MOST_ALIKE])
