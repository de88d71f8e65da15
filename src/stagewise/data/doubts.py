"""What keeps one test out of every report and statistic, while the others go on."""

from dataclasses import dataclass
from typing import Literal

from stagewise.problems import Place, Problem

Cause = Literal[
    "unreadable_cell",
    "unread_samples",
    "outdated_entry",
    "outdated_decision",
    "two_people",
    "similar_id",
    "copied_test",
    "row_of_means",
    "doubtful_stage",
    "doubtful_date",
    "nothing_sampled",
    "unused_value",
]

# Here the data may be right as they stand. Elsewhere `accept` would leave a number or name unknown.
_ACCEPTABLE: tuple[Cause, ...] = (
    "unread_samples",
    "copied_test",
    "row_of_means",
    "doubtful_stage",
    "doubtful_date",
    "unused_value",
)


@dataclass(frozen=True, slots=True)
class Doubt:
    cause: Cause
    """The code of its finding, whose message names nobody and quotes nothing."""
    problem: Problem
    """The place, and the cause and remedy in full. For staff only: it may quote any cell."""
    covers: tuple[Place, ...] = ()
    """In a table: the rows, sheets or files whose tests it holds. Default: its place's sheet."""

    @property
    def is_acceptable(self) -> bool:
        return self.cause in _ACCEPTABLE

    @property
    def holds(self) -> bool:
        """A value that no threshold rests on is named, and the test goes on without it."""
        return self.cause != "unused_value"
