"""A step test as it was recorded, whatever the file's layout."""

import datetime
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from stagewise.content import STAFF_ONLY
from stagewise.data.cells import Value
from stagewise.data.doubts import Doubt
from stagewise.measures import MEASURES
from stagewise.problems import Place, Problem
from stagewise.spec.decisions import Decision

Role = Literal["rest", "stage", "recovery"]
TestKey = tuple[str, str]
"""A test's subject and label."""
TestRows = Mapping[TestKey, list[int]]
"""The rows of each test."""

LEAST_SAMPLES = 3
"""Fewer are a part of a test at most."""

LIFTED, UNREADABLE_LIMIT = math.inf, 0.0
"""As a test's `heart_rate_limit`: an earlier limit ends here; the cell holds no usable limit."""

_DONE_IF_GIVEN = frozenset(key for key, measure in MEASURES.items() if not measure.is_preset)


# Once read, a sample or a test never changes. Frozen ones would be four times as slow to create.
@dataclass(slots=True)
class Sample:
    role: Role
    intensity: float | None
    """The nominal load in the spec's unit, or in m/s for a pace. None unless it is a stage."""
    lactate: float | None
    place: Place = field(repr=False)
    """The lactate cell."""
    at_most: bool = False
    """The meter read `Lo` or `<0.5`, so `lactate` is an upper limit."""
    measures: Mapping[str, float] = field(default_factory=dict)
    """Those of `MEASURES` that were recorded, by key."""
    minutes_after: float | None = None
    """For a recovery sample, the time since the test ended."""
    excluded: str | None = None
    """The spec's reason for leaving the lactate reading out."""
    intensity_place: Place | None = field(default=None, repr=False)
    measure_places: Mapping[str, Place] = field(default_factory=dict, repr=False)
    further: Mapping[str, float | str] = field(default_factory=dict)
    """The lab's own `measures`, by heading. They are printed, and nothing rests on them."""
    cool_down: float | None = None
    """For a recovery sample, the easy load at which it was taken."""
    has_faded: bool = False
    """An all-out last repeat that was no faster than the one before. `cool_down` is its load."""

    @property
    def heart_rate(self) -> float | None:
        return self.measures.get("heart_rate")

    @property
    def has_values(self) -> bool:
        return self.lactate is not None or not _DONE_IF_GIVEN.isdisjoint(self.measures)


@dataclass(slots=True)
class StepTest:
    subject: str
    test: str
    """The test's label, or "" where the spec has no `test`.

    A date is YYYY-MM-DD, and has HH:MM after it where the athlete has several tests that day.
    Tests in several strokes under one label have the stroke after it, in brackets.
    """
    samples: tuple[Sample, ...]
    """Rest, then stages by rising load (equal loads by lactate), then recovery by time."""
    place: Place = field(repr=False)
    files: tuple[str, ...] = ()
    date: datetime.date | None = None
    mass: float | None = None
    max_heart_rate: float | None = None
    heart_rate_limit: float | None = None
    """As given with this test. `Record.zoning` has the limit that is in force."""
    stop_reason: str | None = None
    """As typed."""
    stroke: str | None = None
    """One of `STROKES`' values where the word is known, else as typed, in lower case."""
    sex: str | None = None
    """`male` or `female`."""
    stage_seconds: float | None = None
    last_stage_seconds: float | None = None
    """Given only where the last stage was shorter than `stage_seconds`."""
    name: str | None = None
    comment: str | None = None
    private_note: str | None = field(default=None, metadata=STAFF_ONLY)
    lt1_by_hand: float | None = None
    lt2_by_hand: float | None = None
    excluded: str | None = None
    """The spec's reason for leaving the whole test out."""
    accepted: str | None = None
    """Not None where the spec accepts the test: its reason, or ""."""
    covers: tuple[str, ...] | None = field(default=None, metadata=STAFF_ONLY)
    """The doubts to which the spec's acceptance is limited."""
    columns: Mapping[str, tuple[Value, Place]] = field(default_factory=dict, metadata=STAFF_ONLY)
    """The input columns that hold one value throughout this test."""
    vo2max: float | None = None
    """In mL/min. Neither this nor `vo2max_per_kg` has been checked for plausibility."""
    vo2max_per_kg: float | None = None
    vo2max_place: Place | None = field(default=None, repr=False)
    has_max_cart: bool = False
    """Whether VO2max was read from a cart's file."""
    vo2peak: float | None = None
    """In mL/min: the highest 30 s in the cart's file of this test."""
    cart_window: float | None = None
    """Where stages' values are means of a cart's rows: over how many seconds."""
    cart_stage_seconds: float | None = None
    """The usual length of a stage in that file."""
    cart_file: str | None = field(default=None, metadata=STAFF_ONLY)
    """The file that was attached on the page, or "" where it was decided that there is none."""
    cart_start: float | None = field(default=None, metadata=STAFF_ONLY)
    """The start of the first stage in it, in seconds, as it was set on the page."""
    cart_breaths: str = field(default="", metadata=STAFF_ONLY)
    """A hash of the recording in which that start was set."""
    vt1: float | None = None
    """The load at the first ventilatory threshold, which only the tester can set."""
    vt2: float | None = None
    incline: float | None = None
    """In %: the incline at which the loads hold, where they are speeds on a treadmill."""
    details: Mapping[str, float | str] = field(default_factory=dict)
    """The lab's own `details`, by heading."""
    email: str | None = field(default=None, repr=False, metadata=STAFF_ONLY)
    birth_date: str | None = field(default=None, repr=False, metadata=STAFF_ONLY)
    """As YYYY-MM-DD where it is one date, else as typed."""
    doubts: tuple[Doubt, ...] = field(default=(), metadata=STAFF_ONLY)
    lt1_method: str | None = None
    """The method that the tester chose for this test, in place of the spec's."""
    lt2_method: str | None = None
    undecided: "StepTest | None" = field(
        default=None, repr=False, compare=False, metadata=STAFF_ONLY
    )
    """The test before the page's decisions, where it has any or a doubt holds it."""
    decisions: tuple[Decision, ...] = field(
        default=(), repr=False, compare=False, metadata=STAFF_ONLY
    )
    """The entries of the decisions file that concern this test, also outdated ones."""

    @property
    def key(self) -> TestKey:
        return self.subject, self.test

    @property
    def occasion(self) -> str:
        """The label without the stroke."""
        return self.test.removesuffix(f" ({self.stroke})")

    @property
    def is_held(self) -> bool:
        """Whether a doubt is open. Such a test leaves the data layer without its values."""
        is_accepted = self.accepted is not None
        return any(d.holds and not (is_accepted and d.is_acceptable) for d in self.doubts)


@dataclass(frozen=True)
class StepTests:
    tests: tuple[StepTest, ...]
    """By subject in natural order (2 before 10), then from first to latest. Empty tests too."""
    order: tuple[str, ...]
    """All test labels, from first to latest."""
    unreadable: tuple[Problem, ...] = ()
    """Why files of a folder gave no test. Each problem's place names its file."""
    notes: tuple[Problem, ...] = ()
    """What was doubtful in finding the tests. The table's own notes are not repeated."""
    doubts: tuple[Doubt, ...] = ()
    """Those that belong to no test, such as an entry for an athlete who is not in the data."""
    with_typed: "Callable[..., StepTests] | None" = field(default=None, repr=False, compare=False)
    """Gives the tests anew, for other typed tests and decisions."""
