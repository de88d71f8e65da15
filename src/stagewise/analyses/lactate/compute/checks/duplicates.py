"""Tests that were pasted twice. Kept apart from `evaluate`, which sees one test only."""

from collections import defaultdict
from collections.abc import Sequence

from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.result import Finding

# Two real tests can share two readings by chance.
LEAST_READINGS = 3


def identical_tests(tests: Sequence[StepTest]) -> list[Finding]:
    """A note on each test whose loads and lactate readings all equal another test's."""
    groups: dict[tuple[tuple[float, float], ...], list[StepTest]] = defaultdict(list)
    for test in tests:
        readings = sorted(
            (s.intensity, s.lactate)
            for s in test.samples
            if s.intensity is not None and s.lactate is not None
        )
        if len(readings) >= LEAST_READINGS and test.excluded is None:
            groups[tuple(readings)].append(test)
    return [
        _note(test, group[1] if test is group[0] else group[0])
        for group in groups.values()
        if len(group) > 1
        for test in group
    ]


def _note(test: StepTest, twin: StepTest) -> Finding:
    code = "identical_to_test" if twin.test else "identical_to_subject"
    details = {"subject": twin.subject, "test": twin.test}
    return Finding(code, details, place=test.place, subject=test.subject, test=test.test)
