"""What makes two of an athlete's tests unlike each other, other than the athlete's fitness."""

import math
import re
import statistics
from collections.abc import Iterator, Sequence
from itertools import pairwise

from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.result import Finding

# Speed at 4 mmol/L was 14.4 km/h with 3-minute stages and 12.9 with 6 (Kuipers et al. 2003).
GAIN_PER_HALVING = 14.4 / 12.9
LEAST_STAGE_RATIO = 1.1
# A peak lactate counts as lower from this share and this many mmol/L, and a heart rate from these
# beats. Smaller differences are common between two sound tests.
LOWER_SHARE, LOWER_LACTATE, LOWER_BEATS = 0.25, 2, 5
HIGHEST_STOP = 5
"""In mmol/L: a protocol that stops at a set lactate sets it no higher."""

_EQUIPMENT = re.compile(
    r"erg|bike|cycle|trainer|treadmill|boat|pool|device|equipment|machine|analy[sz]|meter\b|site"
    r"|sampl|locat|venue|\blab(or|\b)|\brad\b|fahrrad|laufband|gerät|entnahme|abnahme|\bort\b|sykkel"
    r"|mølle|utstyr|apparat|måler|sted\b"
)
_NO_EQUIPMENT = re.compile(r"energ|allerg|ergeb|menstr|cycle (day|phase)|\bby\b|\bid\b|time|date")


def protocol_changes(earlier: TestResult, later: TestResult) -> Iterator[Finding]:
    """How two protocols differ. More stages, or a start within part of a step, do not count."""
    then, now = earlier.test.stage_seconds, later.test.stage_seconds
    if then and now and then != now:
        yield Finding("other_stage_length", {"before": then / 60, "after": now / 60})
    before, after = nominal_loads(earlier.test), nominal_loads(later.test)
    if abs(before[0] - after[0]) > 0.4 * max(_step(before), _step(after)):
        yield Finding("other_start", {"before_intensity": before[0], "after_intensity": after[0]})
    # A stray gas value in the next column makes no stage.
    if _steps_differ(before, after) and _steps_differ(_monitored(earlier), _monitored(later)):
        yield Finding("other_steps")
    then, now = earlier.test.incline, later.test.incline
    if then is not None and now is not None and then != now:
        yield Finding("other_incline", {"before": then, "after": now})
    for heading, value in later.test.details.items():
        was, name = earlier.test.details.get(heading, value), heading.casefold().replace("_", " ")
        if (
            _spelt(was) != _spelt(value)
            and _EQUIPMENT.search(name)
            and not _NO_EQUIPMENT.search(name)
        ):
            yield Finding("other_equipment", {"detail": heading, "before": was, "after": value})


def stage_length_effect(earlier: TestResult, later: TestResult) -> tuple[float, Finding] | None:
    """The logarithm of the ratio by which the length of the stages alone may move a threshold."""
    then, now = earlier.test.stage_seconds, later.test.stage_seconds
    if not (then and now) or max(then / now, now / then) < LEAST_STAGE_RATIO:
        return None
    code = "shorter_stages" if now < then else "longer_stages"
    effect = math.log2(then / now) * math.log(GAIN_PER_HALVING)
    return effect, Finding(code, {"before": then / 60, "after": now / 60})


def fatigue(earlier: TestResult, later: TestResult) -> Finding | None:
    """`tired_now` or `tired_then`, where one test shows the signs of fatigue or low glycogen."""
    details = {"before": max(_readings(earlier)), "after": max(_readings(later))}
    if _shows_fatigue(later, earlier):
        return Finding("tired_now", details)
    return Finding("tired_then", details) if _shows_fatigue(earlier, later) else None


def _shows_fatigue(result: TestResult, other: TestResult) -> bool:
    """A lower peak lactate, with a lower peak load, or at the same load a lower peak heart rate.

    Only the stages count, since one of the tests may lack samples from the recovery.
    """
    own, others = _readings(result), _readings(other)
    if max(others) - max(own) < max(LOWER_LACTATE, LOWER_SHARE * max(others)):
        return False
    both_ended_at_a_level = max([0, *others[:-1], *own[:-1]]) < min(own[-1], HIGHEST_STOP)
    if both_ended_at_a_level or not (result.peak and other.peak):
        return False
    if not math.isclose(result.peak, other.peak, rel_tol=0.003):
        return result.peak < other.peak
    # Up to a set load, a lower heart rate and lactate are just what better fitness looks like.
    rate, other_rate = result.peak_heart_rate, other.peak_heart_rate
    return bool(other.is_maximal and rate and other_rate and other_rate - rate >= LOWER_BEATS)


def _readings(result: TestResult) -> list[float]:
    stages = [s for s in result.test.samples if s.role == "stage" and not s.excluded]
    return [sample.lactate for sample in stages if sample.lactate is not None]


def _monitored(result: TestResult) -> list[float]:
    stages = [s for s in result.test.samples if s.lactate is not None or s.heart_rate]
    return sorted({sample.intensity for sample in stages if sample.intensity is not None})


def _steps_differ(before: Sequence[float], after: Sequence[float]) -> bool:
    low, high = max(before[0], after[0]), min(before[-1], after[-1])
    shared = [[load for load in loads if low <= load <= high] for loads in (before, after)]
    return shared[0] != shared[1] and not math.isclose(_step(before), _step(after), rel_tol=0.1)


def _step(loads: Sequence[float]) -> float:
    return statistics.median([high - low for low, high in pairwise(loads)] or [0])


def _spelt(value: float | str) -> str:
    return re.sub(r"\W", "", str(value).casefold())
