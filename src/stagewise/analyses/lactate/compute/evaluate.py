"""One step test, from its samples to its thresholds."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from stagewise.analyses.lactate.compute import intervals, sensitivity
from stagewise.analyses.lactate.compute.assays import (
    assays_of,
    nominal_loads,
    placed_loads,
    prorated_load,
    with_role,
)
from stagewise.analyses.lactate.compute.checks import noise, safety, vitals
from stagewise.analyses.lactate.compute.checks.doubts import doubt_findings, holds
from stagewise.analyses.lactate.compute.checks.notes import notes
from stagewise.analyses.lactate.compute.checks.plausibility import stray_loads
from stagewise.analyses.lactate.compute.checks.suspects import Suspicion, suspicions
from stagewise.analyses.lactate.compute.curves.draws import MOST_SAMPLES
from stagewise.analyses.lactate.compute.methods import anchors, levels
from stagewise.analyses.lactate.compute.methods.registry import canonical, chosen_methods, solve
from stagewise.analyses.lactate.compute.readings import MeasuresByLoad
from stagewise.analyses.lactate.compute.results import (
    BY_HAND,
    Details,
    Point,
    TestResult,
    Threshold,
)
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.result import CannotAnswerError, Finding

# In mmol/L. Past this, a scanned barcode for example, no fit is tried and `accept` is no remedy.
MOST_FITTED = 1000
# The usual signs of exhaustion: in mmol/L, and as shares of maximal heart rate.
HIGH_LACTATE, SPENT_LACTATE = 6, 8
FAR_FROM_MAXIMAL, NEAR_MAXIMAL = 0.9, 0.97
_WAITING = Finding("awaits_review")


def evaluate(
    test: StepTest, settings: LactateSettings, zone_levels: Sequence[float] = ()
) -> TestResult:
    if test.lt1_method or test.lt2_method:
        own = {"lt1": test.lt1_method or settings.lt1, "lt2": test.lt2_method or settings.lt2}
        settings = settings.model_copy(update=own)
    recorded = test
    test, findings = vitals.without_impossible(test)
    findings += doubt_findings(test) + safety.unusual_stop(test)
    assays = assays_of(test, settings)
    if test.excluded is not None:
        reason = Finding("test_excluded", {"reason": test.excluded})
        return _unanswered(test, settings, "excluded", reason)
    if test.is_held:
        result = _unanswered(test, settings, "review", _WAITING)
        return replace(result, findings=_with_test_named(findings, test))
    if not with_role("stage", assays):
        return _unanswered(test, settings, "absent", Finding("no_samples"))
    if len(assays) > MOST_SAMPLES:
        details = {"count": len(assays), "most": MOST_SAMPLES}
        reason = Finding("too_many_samples", details, "failed", test.place)
        result = _unanswered(test, settings, "review", reason)
        return replace(result, findings=_with_test_named([reason], test))

    suspected = suspicions(assays, settings)
    findings = [s.finding for s in suspected] + findings + vitals.heart_rate_falls(test)
    if any(abs(assay.lactate) > MOST_FITTED for assay in assays):
        return _held(_unanswered(test, settings, "review", _WAITING), settings, suspected, findings)
    result = _answered(Stages(test, assays, settings, drawn=True), zone_levels)
    # A stray sample moves the thresholds, and is then the cause to name.
    findings += [] if suspected else safety.flat_lactate(result) + safety.lt2_at_maximum(result)
    used = [f for f in findings if not vitals.is_unused(f, recorded, result, settings)]
    if test.accepted is None and any(map(holds, used)):
        return held_for_review(result, settings, findings, suspected)
    if test.accepted is not None:
        findings = [replace(finding, level="note") for finding in findings]
    return replace(result, findings=_with_test_named([*findings, *result.findings], test))


def held_for_review(
    result: TestResult,
    settings: LactateSettings,
    findings: list[Finding],
    suspected: Sequence[Suspicion] = (),
) -> TestResult:
    """An answered test, with its answers kept for the review alone."""
    held = _held(result, settings, suspected, findings)
    details = Details(held.thresholds, provisional=result.thresholds, fits=result.details.fits)
    return replace(held, curve=result.curve, details=details)


def _held(
    result: TestResult,
    settings: LactateSettings,
    suspected: Sequence[Suspicion],
    findings: list[Finding],
) -> TestResult:
    """Notes on the shape of a curve that is in doubt would distract from the cause, and go."""
    suspects = {assay.number for suspicion in suspected for assay in suspicion.assays}
    return replace(
        _unanswered(result.test, settings, "review", _WAITING),
        points=tuple(replace(p, suspect=i in suspects) for i, p in enumerate(result.points)),
        findings=_with_test_named(findings, result.test),
    )


def _unanswered(
    test: StepTest,
    settings: LactateSettings,
    status: Literal["review", "absent", "excluded"],
    reason: Finding,
) -> TestResult:
    state: Literal["review", "none"] = "review" if status == "review" else "none"
    rows = {name: Threshold(name, state, reason=reason) for name in chosen_methods(test, settings)}
    points = tuple(map(Point, test.samples, placed_loads(test, settings)))
    lt1, lt2 = rows[canonical(settings.lt1)], rows[canonical(settings.lt2)]
    return TestResult(test, status, points, Details(rows), lt1, lt2)


def _answered(stages: Stages, zone_levels: Sequence[float]) -> TestResult:
    test, settings = stages.test, stages.settings
    points = tuple(map(Point, test.samples, placed_loads(test, settings)))
    readings = MeasuresByLoad(points)

    def by_hand(load: float) -> Threshold:
        lactate = _lactate_at(stages, load)
        return Threshold(BY_HAND, "ok", load, lactate=lactate, measures=readings.at(load))

    def find(name: str) -> Threshold:
        is_anchor = name in (canonical(settings.lt1), canonical(settings.lt2))
        try:
            answer = solve(name, stages, by_readings=is_anchor)
        except CannotAnswerError as refusal:
            above = float(stages.loads[-1]) if refusal.code == "not_reached" else None
            reason = Finding(refusal.code, refusal.details)
            return Threshold(name, "none", reason=reason, above=above)
        load, (low, high) = float(answer.intensity[0]), intervals.interval(answer.intensity)
        lactate = answer.lactate or _lactate_at(stages, load)
        shown = answer.construction if is_anchor else ()
        lines = tuple((np.array(x, float), np.array(y, float)) for x, y in shown)
        return Threshold(
            name, "ok", load, low, high, lactate, readings.at(load), construction=lines
        )

    thresholds = {name: find(name) for name in chosen_methods(test, settings)}
    lt1, lt2 = anchors.find_anchors(stages, thresholds, by_hand)
    # Where LT1 or LT2 is withheld, its method's row does not say why.
    reasons = [t.reason for t in (lt1, lt2) if t.reason and t is not thresholds.get(t.method)]
    withheld = [replace(r, place=test.place) for n, r in enumerate(reasons) if r not in reasons[:n]]
    peak_lactate = max(a.lactate for a in stages.assays if a.sample.role != "rest")
    result = TestResult(
        test=test,
        status="ok",
        points=points,
        details=Details(thresholds),
        lt1=lt1,
        lt2=lt2,
        peak=_peak(stages),
        peak_heart_rate=readings.highest_heart_rate,
        peak_lactate=peak_lactate,
        is_maximal=_is_maximal(test, peak_lactate, readings.highest_heart_rate),
        zone_levels={level: _load_at(stages, level, thresholds) for level in zone_levels},
        findings=tuple(withheld),
    )
    # One or two stages have no curve, and none of what follows from it.
    with suppress(CannotAnswerError):
        result = replace(
            result,
            curve=intervals.drawn_curve(stages, lt1, lt2),
            points=_on_curve(points, stages),
            baseline=float(stages.baseline[0]),
            details=Details(thresholds, {}, sensitivity.fits(stages), sensitivity.left_out(stages)),
            noise_evidence=stages.model.noise_evidence(noise.MULTIPLES),
            findings=(*withheld, *notes(stages)),
        )
    return result


def _lactate_at(stages: Stages, load: float) -> float | None:
    try:
        stages.need_support(stages.curve, load)
        return stages.curve.lactate_at(load)
    except CannotAnswerError:
        return None


def _load_at(stages: Stages, level: float, known: Mapping[str, Threshold]) -> float | None:
    if solved := known.get(f"fixed_{level:g}"):
        return solved.intensity
    try:
        load = float(levels.fixed(stages, level).intensity[0])
        stages.need_support(stages.curve, load)
    except CannotAnswerError:
        return None
    return load


def _peak(stages: Stages) -> float:
    """A stage counts without its lactate, unless its load is what got it excluded."""
    loads, fitted = nominal_loads(stages.test), stages.fitted[-1].sample.intensity or 0
    stray = stray_loads(loads, stages.settings)
    highest = max(load for load in loads if load <= fitted or load not in stray)
    return (prorated_load(stages.test) or highest) if highest == loads[-1] else highest


def _is_maximal(test: StepTest, lactate: float, heart_rate: float | None) -> bool:
    """A known maximal heart rate decides. Otherwise, a high lactate or a stage given up."""
    if test.max_heart_rate and heart_rate:
        share = heart_rate / test.max_heart_rate
        if not FAR_FROM_MAXIMAL < share < NEAR_MAXIMAL:
            return share >= NEAR_MAXIMAL and lactate >= HIGH_LACTATE
    return lactate >= SPENT_LACTATE or test.last_stage_seconds is not None


def _on_curve(points: tuple[Point, ...], stages: Stages) -> tuple[Point, ...]:
    loads = [p.intensity for p in points if p.intensity is not None]
    loads = [load for load in loads if stages.loads[0] <= load <= stages.loads[-1]]
    ranges = np.column_stack(intervals.sample_ranges(stages, np.array(loads))).tolist()
    at: dict[float | None, list[float]] = dict(zip(loads, ranges, strict=True))
    return tuple(Point(p.sample, p.intensity, *at.get(p.intensity, ())) for p in points)


def _with_test_named(findings: Iterable[Finding], test: StepTest) -> tuple[Finding, ...]:
    return tuple(replace(f, subject=test.subject, test=test.test) for f in findings)
