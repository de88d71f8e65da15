"""Adds gas exchange to an evaluated step test."""

from collections.abc import Sequence
from dataclasses import replace

from stagewise.analyses.lactate.compute.gas.costs import gas_stage, has_vo2
from stagewise.analyses.lactate.compute.gas_results import Gas
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.result import Finding, Level


def with_gas(
    result: TestResult, faults: Sequence[Finding], settings: LactateSettings
) -> TestResult:
    """The result with its gas exchange. `faults` names the values that were taken out before."""
    test = result.test
    if faults and result.status != "excluded":
        level: Level = "review" if test.accepted is None else "note"
        named = [replace(f, level=level, subject=test.subject, test=test.test) for f in faults]
        result = replace(result, findings=(*result.findings, *named))
    has_data = test.vo2peak or test.vo2max or test.vo2max_per_kg or any(map(has_vo2, test.samples))
    if result.status != "ok" or not (has_data or faults):
        return result
    gas = Gas(
        tuple(gas_stage(sample, test, settings) for sample in test.samples),
        test.vo2max,
        test.vo2max_per_kg,
        tuple(sorted({"vo2max" if f.code.startswith("vo2max") else "stages" for f in faults})),
    )
    return replace(result, gas=gas)
