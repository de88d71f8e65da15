"""Whether a test's heart rates, other measures and body mass can be believed."""

from dataclasses import replace
from itertools import pairwise

from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.zones import zone_limits
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.measures import MASSES, MEASURES
from stagewise.result import Finding, Level

NOTED_FALL, HELD_FALL = 8, 25


def without_impossible(test: StepTest) -> tuple[StepTest, list[Finding]]:
    """The test without the values that no person has, and a finding for each."""
    findings, samples = [], []
    for sample in test.samples:
        kept = dict(sample.measures)
        for key, value in sample.measures.items():
            low, high = MEASURES[key].plausible
            if not low <= value <= high and not MEASURES[key].is_gas:
                holds = MEASURES[key].holds_test and not sample.excluded
                level: Level = "review" if holds else "note"
                place = sample.measure_places[key]
                findings.append(Finding(f"impossible_{key}", {key: kept.pop(key)}, level, place))
        samples.append(sample if kept == sample.measures else replace(sample, measures=kept))
    highest = test.max_heart_rate
    if highest is not None and not 80 <= highest <= MEASURES["heart_rate"].plausible[1]:
        details = {"heart_rate": highest}
        findings.append(Finding("impossible_max_heart_rate", details, "review", test.place))
        highest = None
    mass = test.mass
    if mass is not None and not MASSES[0] <= mass <= MASSES[1]:
        findings.append(Finding("impossible_mass", {"mass": mass}, place=test.place))
        mass = None
    if not findings:
        return test, []
    return replace(test, samples=tuple(samples), max_heart_rate=highest, mass=mass), findings


def is_unused(
    finding: Finding, recorded: StepTest, result: TestResult, settings: LactateSettings
) -> bool:
    """Whether a finding is about an impossible heart rate on which no threshold or zone rests."""
    limits = zone_limits(settings)
    if finding.code == "impossible_max_heart_rate":
        return all(limit.of != "max_heart_rate" for limit in limits)
    if finding.code != "impossible_heart_rate":
        return False
    sample = next(
        s for s in recorded.samples if s.measure_places.get("heart_rate") == finding.place
    )
    if sample.intensity is None:
        return True
    lower = [s.intensity for s in recorded.samples if 0 < (s.intensity or 0) < sample.intensity]
    ends_at_lt2 = settings.zones in ("three", "five") and result.lt2.intensity
    return bool(ends_at_lt2 and max(filter(None, lower), default=0) >= (result.lt2.intensity or 0))


def heart_rate_falls(test: StepTest) -> list[Finding]:
    stages = [s for s in test.samples if s.intensity and s.heart_rate and not s.excluded]
    findings = []
    for before, after in pairwise(stages):
        higher, lower = before.heart_rate or 0, after.heart_rate or 0
        if higher - lower >= NOTED_FALL and before.intensity != after.intensity:
            level: Level = "review" if higher - lower >= HELD_FALL else "note"
            details = {"before": higher, "after": lower, "intensity": after.intensity or 0}
            place = after.measure_places["heart_rate"]
            findings.append(Finding("heart_rate_falls", details, level, place))
    return findings
