"""Follows a change in the typed tests without reading or evaluating the others again."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from stagewise.analyses.lactate.compute.analyse import LactateResult, revised
from stagewise.analyses.lactate.compute.checks.doubts import doubt_findings
from stagewise.analyses.lactate.compute.limits import limits_in
from stagewise.analyses.lactate.reading.recorded import StepTest, StepTests


def with_tests(
    result: LactateResult, read: StepTests, others: Iterable[StepTests]
) -> tuple[LactateResult, list[str]]:
    """The result for these tests, and the athletes whose part differs. The tables do not follow.

    `others` are the tests of the spec's other analyses.
    """
    now = {subject: tuple(own) for subject, own in groupby(read.tests, lambda test: test.subject)}
    limits = limits_in(other.tests for other in others)
    changed = [
        subject
        for subject in {**now, **result.recorded}
        if _differ(now.get(subject), result.recorded.get(subject))
        or limits.get(subject) != result.limits_elsewhere.get(subject)
    ]
    result = replace(result, limits_elsewhere=limits)
    for subject in changed:
        if subject in now:
            result = revised(result, now[subject])
    kept = (f for f in result.findings if f.subject in now or not (f.subject or f.place))
    return replace(
        result,
        athletes={subject: result.athletes[subject] for subject in now},
        recorded={subject: result.recorded[subject] for subject in now},
        findings=(*kept, *doubt_findings(read)),
    ), changed


def _differ(one: tuple[StepTest, ...] | None, other: tuple[StepTest, ...] | None) -> bool:
    """A held test's values are in `undecided` alone, which `==` passes over."""
    if not (one and other) or one != other:
        return True
    return any(a.undecided != b.undecided for a, b in zip(one, other, strict=True))
