"""The group and the time point that each test counts for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.recorded import StepTest

# More labels than this are not a study's time points but each athlete's own dates.
_MOST_SHARED_TIMES = 12


@dataclass(frozen=True)
class Design:
    """The group and time of each test, by (subject, test). Without groups, the group is ""."""

    cells: Mapping[tuple[str, str], tuple[str, str]]
    groups: tuple[str, ...]
    times: tuple[str, ...]
    counted: bool
    """The times are each athlete's first, second, ... test, as "1", "2", ..."""
    unknown: frozenset[str] = frozenset()
    """The ids whose every test is in doubt. They may be nobody, and count as no athlete."""
    are_conditions: bool = False
    """The times are conditions, such as placebo and caffeine, and no test is progress."""

    def cell(self, result: TestResult) -> tuple[str, str]:
        return self.cells[result.test.subject, result.test.test]

    def missed(self) -> list[tuple[str, str]]:
        """Each (subject, time) of a study's shared time points that has no row at all."""
        subjects = [] if self.counted else dict.fromkeys(subject for subject, _ in self.cells)
        expected = product((each for each in subjects if each not in self.unknown), self.times)
        return [cell for cell in expected if cell not in self.cells]


def find_design(
    athletes: Mapping[str, Sequence[Record]],
    order: Sequence[str],
    groups: Sequence[str | None],
    group_order: Sequence[str],
) -> Design:
    """Gives each test its group and time. `groups` has a label for each, in the athletes' order."""
    if not athletes:
        return Design({}, (), (), False, frozenset())
    tests = [(n, r.result.test) for records in athletes.values() for n, r in enumerate(records, 1)]
    known = {test.subject for _, test in tests if not test.is_held} or set(athletes)
    counted = not _are_time_points([test for _, test in tests if test.subject in known])
    cells = {
        (test.subject, test.test): (group or "", str(number) if counted else test.test)
        for (number, test), group in zip(tests, groups, strict=True)
    }
    times = [str(n + 1) for n in range(max(map(len, athletes.values())))] if counted else order
    used_groups, used_times = map(
        set, zip(*(cell for (who, _), cell in cells.items() if who in known), strict=True)
    )
    return Design(
        cells,
        tuple(group for group in [*group_order, ""] if group in used_groups),
        tuple(time for time in times if time in used_times),
        counted,
        frozenset(athletes.keys() - known),
    )


def _are_time_points(tests: Sequence[StepTest]) -> bool:
    """Whether the tests' labels name occasions that the athletes share."""
    attendance, athletes = Counter(test.test for test in tests), len({t.subject for t in tests})
    if set(attendance) == {""} or len(attendance) > _MOST_SHARED_TIMES:
        return False
    # A squad that is tested over several days leaves each day with only some of its athletes.
    if any(test.date and test.date.isoformat() in test.test for test in tests):
        return athletes > 1 and 2 * min(attendance.values()) > athletes
    return athletes == 1 or 2 * len(attendance) <= len(tests)
