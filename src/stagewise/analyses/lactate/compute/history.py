"""An athlete's tests in sequence, and whether a change is more than chance and circumstance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from stagewise.analyses.lactate.compute.comparability import (
    fatigue,
    protocol_changes,
    stage_length_effect,
)
from stagewise.analyses.lactate.compute.limits import limits_in_force
from stagewise.analyses.lactate.compute.peers import Peers, peers_of
from stagewise.analyses.lactate.compute.readings import heart_rate_shift
from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.compute.retests import alarms
from stagewise.analyses.lactate.compute.variation import Variation, known_variation, power_exponent
from stagewise.analyses.lactate.compute.zones import find_zones
from stagewise.analyses.lactate.compute.zoning import Zoning
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.result import Finding

Marker = Literal["lt1", "lt2", "peak"]
Verdict = Literal["clear", "likely", "ordinary", "doubtful"]
MARKERS: tuple[Marker, ...] = ("lt1", "lt2", "peak")

# In SDs of the difference between two tests. Chance alone passes 2 in under 5% of pairs.
LIKELY, CLEAR = 1, 2
# Where the day-to-day variation is not known, two thresholds count as different from this share on.
LEAST_DIFFERENCE = 0.02


@dataclass(frozen=True, slots=True)
class Change:
    """A marker's change between two tests, judged as a log ratio so that no unit matters."""

    marker: Marker
    before: float
    after: float
    variation: Variation | None = None
    verdict: Verdict | None = None
    likely_beyond: float | None = None
    """In percent, in the direction of this change. None where no change would be enough."""
    clear_beyond: float | None = None
    doubt: Finding | None = None
    """Why the verdict is `doubtful`."""
    is_vague: bool = False
    """Not small, and `ordinary` only because the tests fix the threshold too loosely."""

    @property
    def percent(self) -> float:
        return 100 * (self.after - self.before) / self.before


@dataclass(frozen=True, slots=True)
class Comparison:
    """A test against an earlier one."""

    earlier: TestResult
    changes: Mapping[Marker, Change]
    protocol: tuple[Finding, ...]
    alarms: tuple[Finding, ...] = ()
    """What differs from the previous test by more than training explains. Staff accepted it."""

    @property
    def main_change(self) -> Change | None:
        """In LT2 or, failing that, in LT1."""
        return self.changes.get("lt2") or self.changes.get("lt1")

    @property
    def doubts(self) -> list[Finding]:
        return list({c.doubt.code: c.doubt for c in self.changes.values() if c.doubt}.values())


@dataclass(frozen=True, slots=True)
class Record:
    """One test with all that was known by then. `first` is `previous` at a second test."""

    result: TestResult
    zoning: Zoning
    previous: Comparison | None = None
    first: Comparison | None = None
    peers: Peers | None = None

    @property
    def comparisons(self) -> list[Comparison]:
        """With the previous test and, if that was not the first, with the first."""
        both = [self.previous] if self.first is self.previous else [self.previous, self.first]
        return [comparison for comparison in both if comparison]

    @property
    def alarms(self) -> tuple[Finding, ...]:
        return self.previous.alarms if self.previous else ()

    @property
    def heart_rate_shift(self) -> float | None:
        """In beats since the previous test, on average over the loads that both cover."""
        return heart_rate_shift(self.previous.earlier, self.result) if self.previous else None

    @property
    def findings(self) -> list[Finding]:
        """For staff: why a change is doubtful. Of two with one cause, the more recent."""
        doubts = {d.code: d for each in reversed(self.comparisons) for d in each.doubts}
        doubts |= {alarm.code: alarm for alarm in self.alarms}
        test = self.result.test
        return [
            replace(doubt, place=test.place, subject=test.subject, test=test.test)
            for doubt in doubts.values()
        ]


def athlete_records(
    results: Sequence[TestResult],
    settings: LactateSettings,
    lab_cvs: Mapping[str, float],
    limits_elsewhere: Sequence[StepTest] = (),
) -> tuple[Record, ...]:
    """One athlete's tests, from first to latest. A swimmer's are compared within each stroke."""
    against = partial(
        compare, known=known_variation(settings, lab_cvs), exponent=power_exponent(settings)
    )
    records = []
    by_stroke: dict[str | None, list[TestResult]] = {}
    limits, groups = limits_in_force(results, limits_elsewhere), peers_of(results)
    for result, limit, peers in zip(results, limits, groups, strict=True):
        previous = first = None
        usable = by_stroke.setdefault(result.test.stroke, [])
        if result.status == "ok":
            if usable:
                previous = against(result, usable[-1])
                # An alarm that nobody has accepted would have held the test.
                if result.test.accepted is not None:
                    previous = replace(previous, alarms=alarms(usable[-1], result, settings))
                tired = next((d for d in previous.doubts if d.code == "tired_now"), None)
                first = against(result, usable[0], tired=tired) if len(usable) > 1 else previous
            usable.append(result)
        records.append(Record(result, find_zones(result, settings, limit), previous, first, peers))
    return tuple(records)


def latest_index(records: Sequence[Record]) -> int:
    """The last test that took place and counts, else the last of all."""
    counted = [n for n, each in enumerate(records) if each.result.status in ("ok", "review")]
    return counted[-1] if counted else len(records) - 1


def latest_records(athletes: Mapping[str, Sequence[Record]]) -> list[Record]:
    return [records[latest_index(records)] for records in athletes.values()]


def first_and_latest(results: Sequence[TestResult], most: int) -> Sequence[TestResult]:
    return results if len(results) <= most else [results[0], *results[1 - most :]]


def marker_value(result: TestResult, marker: Marker) -> float | None:
    return {"lt1": result.lt1.intensity, "lt2": result.lt2.intensity, "peak": result.peak}[marker]


def per_kg(intensity: float | None, result: TestResult, unit: str) -> float | None:
    mass = result.test.mass
    return intensity / mass if unit == "W" and intensity and mass else None


def compare(
    result: TestResult,
    earlier: TestResult,
    known: Mapping[str, Variation],
    exponent: int,
    tired: Finding | None = None,
) -> Comparison:
    """Compares two tests. `tired`: the fatigue that `result` has shown against another test."""
    tired = fatigue(earlier, result) or tired
    confounders = []
    if stages := stage_length_effect(earlier, result):
        confounders.append((stages[0] / exponent, stages[1]))
    if tired:
        confounders.append((math.inf if tired.code == "tired_now" else -math.inf, tired))
    changes = {}
    for marker in MARKERS:
        before, after = marker_value(earlier, marker), marker_value(result, marker)
        if before and after and min(before, after) > 0:
            if marker == "peak":
                change = Change(marker, before, after)
            else:
                then, now = getattr(earlier, marker), getattr(result, marker)
                variation = known.get(now.method) if now.method == then.method else None
                change = Change(marker, before, after, variation)
                change = _judged(change, then, now, confounders, LEAST_DIFFERENCE / exponent)
            changes[marker] = change
    protocol = tuple(protocol_changes(earlier, result))
    return Comparison(earlier, changes, protocol)


def _judged(
    change: Change,
    then: Threshold,
    now: Threshold,
    confounders: Sequence[tuple[float, Finding]],
    least: float,
) -> Change:
    """A confounder is how far, and which way, something other than fitness may have moved it."""
    size = abs(math.log(change.after / change.before))
    direction = 1 if change.after > change.before else -1
    explanations = [
        (direction * effect, why) for effect, why in confounders if direction * effect > 0
    ]
    allowance, doubt = max(explanations, key=lambda each: each[0], default=(0.0, None))
    if not change.variation:
        is_doubtful = doubt and least < size <= allowance + least
        return replace(change, verdict="doubtful", doubt=doubt) if is_doubtful else change

    # Both tests vary from day to day, and each has its own error of measurement.
    daily = math.sqrt(2) * change.variation.cv / 100
    lower, higher = (then, now) if direction > 0 else (now, then)
    error = math.hypot(_error(lower, upwards=True), _error(higher, upwards=False))
    # A lab's own retests already hold the usual error of its meter and protocol.
    sd = max(daily, error) if change.variation.credit == "lab" else math.hypot(daily, error)
    is_open = lower.high == math.inf or higher.low == -math.inf
    likely = allowance + LIKELY * sd
    clear = math.inf if is_open else allowance + CLEAR * sd
    verdict: Verdict = "clear" if size > clear else "likely" if size > likely else "ordinary"
    if doubt and daily < size <= likely:
        verdict = "doubtful"

    def in_percent(limit: float) -> float | None:
        return 100 * abs(math.expm1(direction * limit)) if math.isfinite(limit) else None

    return replace(
        change,
        verdict=verdict,
        likely_beyond=in_percent(likely),
        clear_beyond=in_percent(clear),
        doubt=doubt if verdict == "doubtful" else None,
        is_vague=verdict == "ordinary" and size > CLEAR * daily,
    )


def _error(threshold: Threshold, *, upwards: bool) -> float:
    """The SD of a threshold's logarithm, on the side of its interval that faces the other test.

    An open side counts as wide as the closed one.
    """
    at, low, high = threshold.intensity or 0, threshold.low or 0, threshold.high or math.inf
    down, up = math.log(at / low) if low > 0 else math.inf, math.log(high / at)
    facing, other = (up, down) if upwards else (down, up)
    return (facing if math.isfinite(facing) else other) / 1.96
