"""An athlete's tests in sequence, and whether a change exceeds day-to-day variation."""

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from stagewise.analysis.lactate.results import TestResult
from stagewise.analysis.lactate.zones import Zoning
from stagewise.analysis.result import Finding

Marker = Literal["lt1", "lt2", "peak"]
Verdict = Literal["clear", "likely", "ordinary"]
MARKERS: tuple[Marker, ...] = ("lt1", "lt2", "peak")


@dataclass(frozen=True, slots=True)
class Variation:
    """A method's within-subject CV in percent. Two tests both vary, hence the root of two."""

    cv: float
    source: Literal["lab", "published"]

    @property
    def likely(self) -> float:
        return math.sqrt(2) * self.cv

    @property
    def clear(self) -> float:
        return 1.96 * self.likely

    def judge(self, percent: float) -> Verdict:
        if abs(percent) > self.clear:
            return "clear"
        return "likely" if abs(percent) > self.likely else "ordinary"


@dataclass(frozen=True, slots=True)
class Change:
    marker: Marker
    before: float
    after: float
    variation: Variation | None

    @property
    def percent(self) -> float:
        return 100 * (self.after - self.before) / self.before

    @property
    def verdict(self) -> Verdict | None:
        return self.variation.judge(self.percent) if self.variation else None


@dataclass(frozen=True, slots=True)
class Comparison:
    """A test against an earlier one."""

    earlier: TestResult
    changes: Mapping[Marker, Change]
    protocol: tuple[Finding, ...]


@dataclass(frozen=True, slots=True)
class Record:
    """One test with all that was known by then. `first` is `previous` at a second test."""

    result: TestResult
    zoning: Zoning
    previous: Comparison | None = None
    first: Comparison | None = None

    @property
    def comparisons(self) -> list[Comparison]:
        """With the previous test and, if that was not the first, with the first."""
        both = [self.previous] if self.first is self.previous else [self.previous, self.first]
        return [comparison for comparison in both if comparison]


def latest_index(records: Sequence[Record]) -> int:
    """The last test that took place and counts, else the last of all."""
    held = [n for n, record in enumerate(records) if record.result.status in ("ok", "review")]
    return held[-1] if held else len(records) - 1


def marker_value(result: TestResult, marker: Marker) -> float | None:
    return {"lt1": result.lt1.intensity, "lt2": result.lt2.intensity, "peak": result.peak}[marker]


def per_kg(intensity: float | None, result: TestResult, unit: str) -> float | None:
    mass = result.test.mass
    return intensity / mass if unit == "W" and intensity and mass else None


def compare(result: TestResult, earlier: TestResult, known: Mapping[str, Variation]) -> Comparison:
    changes = {}
    for marker in MARKERS:
        before, after = marker_value(earlier, marker), marker_value(result, marker)
        if before and after:
            variation = None
            if marker != "peak":
                method = getattr(result, marker).method
                variation = known.get(method) if method == getattr(earlier, marker).method else None
            changes[marker] = Change(marker, before, after, variation)
    return Comparison(earlier, changes, tuple(_protocol_changes(earlier, result)))


def _protocol_changes(earlier: TestResult, later: TestResult) -> list[Finding]:
    """Going on for more stages is progress, and a start within part of a step is the same."""
    found = []
    then, now = earlier.test.stage_seconds, later.test.stage_seconds
    if then and now and then != now:
        found.append(Finding("other_stage_length", {"before": then / 60, "after": now / 60}))
    before, after = stage_loads(earlier), stage_loads(later)
    if abs(before[0] - after[0]) > 0.4 * max(_step(before), _step(after)):
        loads = {"before_intensity": before[0], "after_intensity": after[0]}
        found.append(Finding("other_start", loads))
    low, high = max(before[0], after[0]), min(before[-1], after[-1])
    shared = [[load for load in loads if low <= load <= high] for loads in (before, after)]
    if shared[0] != shared[1] and not math.isclose(_step(before), _step(after), rel_tol=0.1):
        found.append(Finding("other_steps"))
    return found


def stage_loads(result: TestResult) -> list[float]:
    """The nominal loads, rising."""
    stages = [sample for sample in result.test.samples if sample.role == "stage"]
    return sorted({sample.intensity for sample in stages if sample.intensity is not None})


def _step(loads: Sequence[float]) -> float:
    return statistics.median([high - low for low, high in pairwise(loads)] or [0])
