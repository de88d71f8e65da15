"""Which heart rate limit holds for each of a person's tests, and the load that goes with it."""

import math
from collections.abc import Iterable, Sequence

from stagewise.analyses.lactate.compute.readings import MeasuresByLoad
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.recorded import LIFTED, StepTest
from stagewise.spec.units import DECIMALS, PACE_METRES, Unit


def limits_in_force(
    results: Sequence[TestResult], elsewhere: Sequence[StepTest] = ()
) -> list[float | None]:
    """Each test's limit. `elsewhere`: the tests that set the person's limits in other analyses.

    A limit lasts until a later test gives another. An athlete trains by the latest test with a
    result, so a limit that was set after that test holds for it too.
    """
    limits, limit = [], LIFTED
    for result in results:
        if result.test.heart_rate_limit is not None:
            limit = result.test.heart_rate_limit
        limits.append(limit)
    latest = {r.test.stroke: at for at, r in enumerate(results) if r.status == "ok"}.values()
    for at, result in enumerate(results):
        others = [t for t in elsewhere if at in latest or not _is_before(result.test, t)]
        also = [LIFTED if t.heart_rate_limit is None else t.heart_rate_limit for t in others]
        limits[at] = min([limits[at], limit if at in latest else LIFTED, *also])
    return [None if each == LIFTED else each for each in limits]


def _is_before(test: StepTest, other: StepTest) -> bool:
    return bool(test.date and other.date and test.date < other.date)


def latest_limits(tests: Iterable[StepTest]) -> dict[str, StepTest]:
    """By subject, the last test that says something about a limit."""
    return {test.subject: test for test in tests if test.heart_rate_limit is not None}


def load_within(limit: float, readings: MeasuresByLoad, unit: Unit) -> float | None:
    """The highest printable load up to which the test shows heart rate within the limit."""
    if not (load := readings.load_up_to(limit)):
        return None
    if metres := PACE_METRES.get(unit):
        return metres / math.ceil(round(metres / load, 6))
    scale: int = 10 ** DECIMALS[unit]
    return math.floor(round(load * scale, 6)) / scale


def limits_in(analyses: Iterable[Sequence[StepTest]]) -> dict[str, list[StepTest]]:
    """A limit is the person's, so one from a cycling test holds for their running too."""
    found: dict[str, list[StepTest]] = {}
    for tests in analyses:
        for subject, test in latest_limits(tests).items():
            found.setdefault(subject, []).append(test)
    return found
