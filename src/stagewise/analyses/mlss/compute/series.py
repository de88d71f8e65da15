"""An athlete's bouts in series, and the bracket or the next load that each series gives."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from stagewise.analyses.mlss.compute.verdicts import Judged
from stagewise.data.cells import Value
from stagewise.spec.units import Unit

SERIES_DAYS = 42
"""Fitness moves in six weeks, so no bracket is made of bouts that are further apart."""
# From one bout to the next. A share of speed is more effort than the same share of power.
_STEP_OF_POWER, _STEP_OF_SPEED = 0.05, 0.03

Status = Literal["bracket", "all_steady", "none_steady", "contradictory", "review"]


@dataclass(frozen=True)
class NearestTest:
    """The step test that is set beside a series, in the bouts' unit."""

    label: str
    date: datetime.date | None
    days_apart: int | None
    lt2: float
    thresholds: Mapping[str, Value] = field(default_factory=dict)
    """By method. Empty unless the test is known to be of the same six weeks."""


@dataclass(frozen=True)
class Series:
    bouts: tuple[Judged, ...]
    status: Status
    steady: float | None = None
    """The highest steady load."""
    unsteady: float | None = None
    """The lowest load that was not."""
    next_load: float | None = None
    step_test: NearestTest | None = None
    step_test_files: tuple[str, ...] = ()
    """Of all the step tests that it was chosen from."""
    heart_rate_limit: float | None = None

    @property
    def subject(self) -> str:
        return self.bouts[0].bout.subject

    @property
    def dates(self) -> list[datetime.date]:
        return [each.bout.date for each in self.bouts if each.bout.date]

    @property
    def midpoint(self) -> float | None:
        return (self.steady + self.unsteady) / 2 if self.steady and self.unsteady else None


def series_of(bouts: Sequence[Judged], unit: Unit) -> list[Series]:
    """From one athlete's bouts by date. One without a date holds every series that it may be of."""
    counted = [each for each in bouts if each.verdict != "excluded"]
    undated = [each for each in counted if not each.bout.date]
    groups = _grouped([each for each in counted if each.bout.date])
    return [_bracket((*group, *undated), unit) for group in groups if group or undated]


def _grouped(bouts: list[Judged]) -> list[list[Judged]]:
    """Parted at the longest pause, until no series spans more than six weeks."""
    days = [each.bout.date.toordinal() for each in bouts if each.bout.date]
    if not days or days[-1] - days[0] <= SERIES_DAYS:
        return [bouts]
    pauses = [later - earlier for earlier, later in pairwise(days)]
    # Of equal pauses, the one nearest the middle.
    cut = 1 + max(range(len(pauses)), key=lambda at: (pauses[at], -abs(2 * at + 1 - len(pauses))))
    return _grouped(bouts[:cut]) + _grouped(bouts[cut:])


def _bracket(bouts: tuple[Judged, ...], unit: Unit) -> Series:
    if any(each.verdict == "review" for each in bouts):
        return Series(bouts, "review")
    steady = max((b.bout.intensity or 0 for b in bouts if b.verdict == "steady"), default=0)
    unsteady = min((b.bout.intensity or 0 for b in bouts if b.verdict != "steady"), default=0)
    step = _STEP_OF_POWER if unit == "W" else _STEP_OF_SPEED
    if not unsteady:
        return Series(bouts, "all_steady", steady, None, _settable(steady * (1 + step), unit))
    if not steady:
        return Series(bouts, "none_steady", None, unsteady, _settable(unsteady * (1 - step), unit))
    if unsteady <= steady:
        return Series(bouts, "contradictory")
    between = _settable((steady + unsteady) / 2, unit)
    return Series(
        bouts, "bracket", steady, unsteady, between if unsteady > steady * (1 + 2 * step) else None
    )


def _settable(load: float, unit: Unit) -> float:
    """Ergometers are set in fives of watts, but a twentieth of a low power is less than that."""
    return 5 * round(load / 5) if unit == "W" and load > 100 else load
