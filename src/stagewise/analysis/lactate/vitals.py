"""Whether a test's heart rates, perceived exertion and body mass can be believed."""

from dataclasses import replace
from itertools import pairwise

from stagewise.analysis.result import Detail, Finding, Level
from stagewise.data.steptest import Sample, StepTest

HEART_RATES = 25, 240
# Borg's two scales run from 6 to 20 and from 0 to 10.
RPES = 0, 20
NOTED_FALL, HELD_FALL = 8, 25
MASSES = 15, 250


def without_impossible(test: StepTest) -> tuple[StepTest, list[Finding]]:
    """The test without the values that no person has, and a finding for each."""
    findings, samples = [], []
    for sample in test.samples:
        rate = sample.heart_rate
        if rate is not None and not HEART_RATES[0] <= rate <= HEART_RATES[1]:
            level: Level = "note" if sample.excluded else "review"
            findings.append(_at(sample, "impossible_heart_rate", level, heart_rate=rate))
            sample = replace(sample, heart_rate=None)
        if sample.rpe is not None and not RPES[0] <= sample.rpe <= RPES[1]:
            findings.append(Finding("impossible_rpe", {"rpe": sample.rpe}, place=sample.place))
            sample = replace(sample, rpe=None)
        samples.append(sample)
    highest = test.max_heart_rate
    if highest is not None and not 80 <= highest <= HEART_RATES[1]:
        details = {"heart_rate": highest}
        findings.append(Finding("impossible_max_heart_rate", details, "review", test.place))
        highest = None
    mass = test.mass
    if mass is not None and not MASSES[0] <= mass <= MASSES[1]:
        findings.append(Finding("impossible_mass", {"mass": mass}, place=test.place))
        mass = None
    return replace(test, samples=tuple(samples), max_heart_rate=highest, mass=mass), findings


def heart_rate_falls(test: StepTest) -> list[Finding]:
    stages = [s for s in test.samples if s.intensity and s.heart_rate and not s.excluded]
    findings = []
    for before, after in pairwise(stages):
        higher, lower = before.heart_rate or 0, after.heart_rate or 0
        if higher - lower >= NOTED_FALL and before.intensity != after.intensity:
            level: Level = "review" if higher - lower >= HELD_FALL else "note"
            load = after.intensity or 0
            findings.append(
                _at(after, "heart_rate_falls", level, before=higher, after=lower, intensity=load)
            )
    return findings


def _at(sample: Sample, code: str, level: Level, **details: Detail) -> Finding:
    return Finding(code, details, level, sample.heart_rate_place or sample.place)
