"""Limits an acceptance to what was shown, whichever check raised it."""

from collections.abc import Callable
from dataclasses import replace

from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.acceptance import acceptance_of, not_covered
from stagewise.analyses.lactate.reading.recorded import StepTest


def within_acceptance(
    test: StepTest, result: TestResult, evaluate: Callable[[StepTest], TestResult]
) -> TestResult:
    """The result, unless the test would await review for something that nobody has accepted."""
    if test.is_held or not (acceptance := acceptance_of(test)):
        return result
    # The doubts from reading that hold a test are accepted, or it would be held.
    doubts = tuple(doubt for doubt in test.doubts if not doubt.holds)
    unaccepted = evaluate(replace(test, accepted=None, doubts=doubts))
    silenced = [each for each in unaccepted.findings if each not in result.findings]
    new = not_covered(silenced, acceptance) + [each for each in silenced if each.level == "failed"]
    if not new:
        return result
    if unaccepted.status != "ok":
        return unaccepted
    findings = (
        replace(each, level="note") if each in silenced and each not in new else each
        for each in unaccepted.findings
    )
    return replace(unaccepted, findings=tuple(findings))
