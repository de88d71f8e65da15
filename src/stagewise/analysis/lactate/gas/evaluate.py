"""One step test with its gas exchange."""

from collections.abc import Sequence
from dataclasses import replace

from stagewise.analysis.lactate.evaluate import evaluate
from stagewise.analysis.lactate.gas.checks import GASES, without_implausible
from stagewise.analysis.lactate.gas.costs import gas_stage
from stagewise.analysis.lactate.gas.results import Gas
from stagewise.analysis.lactate.results import TestResult
from stagewise.data.steptests.recorded import StepTest
from stagewise.spec.lactate import LactateSettings


def evaluate_with_gas(
    test: StepTest, settings: LactateSettings, zone_levels: Sequence[float] = ()
) -> TestResult:
    """Gas is checked first, so that no implausible value is read off at a threshold."""
    has_maximum = test.vo2max is not None or test.vo2max_per_kg is not None
    if not (has_maximum or any(key in s.measures for s in test.samples for key in GASES)):
        return evaluate(test, settings, zone_levels)
    test, faults = without_implausible(test, settings)
    result = evaluate(test, settings, zone_levels)
    if result.status == "excluded":
        return result
    level = "review" if test.accepted is None else "note"
    named = [replace(f, level=level, subject=test.subject, test=test.test) for f in faults]
    result = replace(result, findings=(*result.findings, *named))
    test = result.test
    has_vo2 = any(s.intensity and s.measures.keys() & {"vo2", "vo2_per_kg"} for s in test.samples)
    if result.status != "ok" or not (has_vo2 or test.vo2max or test.vo2max_per_kg):
        return result
    gas = Gas(
        tuple(gas_stage(sample, test, settings) for sample in test.samples),
        test.vo2max,
        test.vo2max_per_kg,
        tuple(sorted({"vo2max" if f.code.startswith("vo2max") else "stages" for f in faults})),
    )
    return replace(result, gas=gas)
