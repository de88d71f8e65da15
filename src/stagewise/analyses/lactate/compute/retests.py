"""Whether a test differs from the one before by more than training explains."""

from collections.abc import Iterable
from dataclasses import replace

from stagewise.analyses.lactate.compute.evaluate import held_for_review
from stagewise.analyses.lactate.compute.readings import heart_rate_shift
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.acceptance import acceptance_of, not_covered
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.looks import number_in
from stagewise.data.meanings import meaning_of
from stagewise.data.table import heading_key
from stagewise.result import FOR_STAFF, Finding

SOON = 90
"""In days."""
# Beats at equal load, and percent of VO2max. Between real tests, their SDs are 8 and 10.
WHEN_SOON, WHEN_UNDATED, WHEN_LATER = (15, 15), (20, 30), (25, 30)
_REMEDY = (
    "Look for illness, medication, a faulty sensor or another person's data. Then accept the test, "
    "or leave out the one that is wrong."
)


def without_alarming(
    results: Iterable[TestResult], settings: LactateSettings
) -> tuple[TestResult, ...]:
    """Holds each test that differs alarmingly from the athlete's last one with a result."""
    last: dict[tuple[str, str | None], TestResult] = {}
    screened = []
    for result in results:
        whose = result.test.subject, result.test.stroke
        if whose in last and result.status in ("ok", "review"):
            result = _screened(result, last[whose], settings)
        if result.status == "ok":
            last[whose] = result
        screened.append(result)
    return tuple(screened)


def _screened(result: TestResult, earlier: TestResult, settings: LactateSettings) -> TestResult:
    """A test that is held already gets the findings too, so that staff see all at once."""
    test = result.test
    found = [
        replace(alarm, level="review", place=test.place, subject=test.subject, test=test.test)
        for alarm in alarms(earlier, result, settings)
    ]
    if found and test.accepted is not None:
        acceptance = acceptance_of(test)
        found = not_covered(found, acceptance) if acceptance else []
    if not found:
        return result
    if result.status != "ok":
        return replace(result, findings=(*result.findings, *found))
    found += [finding for finding in result.findings if finding.level != "note"]
    return held_for_review(replace(result, test=replace(test, accepted=None)), settings, found)


def alarms(
    earlier: TestResult, later: TestResult, settings: LactateSettings
) -> tuple[Finding, ...]:
    days = _days_between(earlier.test, later.test, settings)
    beats, percent = WHEN_UNDATED if days is None else WHEN_SOON if days <= SOON else WHEN_LATER
    found = []
    if abs(shift := heart_rate_shift(earlier, later) or 0) >= beats:
        code = "heart_rate_far_higher" if shift > 0 else "heart_rate_far_lower"
        found.append(Finding(code, {"beats": round(abs(shift)), FOR_STAFF: _REMEDY}))
    if abs(change := _vo2max_change(earlier.test, later.test)) >= percent:
        code = "vo2max_far_higher" if change > 0 else "vo2max_far_lower"
        found.append(Finding(code, {"percent": abs(change), FOR_STAFF: _REMEDY}))
    return tuple(found)


def _vo2max_change(earlier: StepTest, later: StepTest) -> float:
    """In percent. The whole uptake comes first, since a change of body mass does not move it."""
    for key in ("vo2max", "vo2max_per_kg"):
        if (before := getattr(earlier, key)) and (after := getattr(later, key)):
            return float(100 * (after / before - 1))
    return 0


def _days_between(earlier: StepTest, later: StepTest, settings: LactateSettings) -> float | None:
    if earlier.date and later.date:
        return abs((later.date - earlier.date).days)
    heading = settings.order_by or settings.test
    if not heading or meaning_of(heading) != "day":
        return None
    name = next((n for n in later.columns if heading_key(n) == heading_key(heading)), "")
    then, now = (
        number_in(t.columns[name][0]) if name in t.columns else None for t in (earlier, later)
    )
    return None if then is None or now is None else abs(now - then)
