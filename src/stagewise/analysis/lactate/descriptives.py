"""A lactate analysis by group and time."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import pandas as pd

from stagewise.analysis.lactate.gas.outcomes import outcome_names, outcomes
from stagewise.analysis.lactate.history import Record, latest_index, per_kg
from stagewise.analysis.lactate.results import TestResult
from stagewise.data.steptests.recorded import StepTest
from stagewise.spec.lactate import LactateSettings

MEAN_CURVE_LEVELS = (2.0, 2.5, 3.0, 3.5, 4.0)
# More labels than this are not a study's time points but each athlete's own dates.
_MOST_SHARED_TIMES = 12
_MEASURES = ("lt1", "lt2", "peak", "lt2_per_kg", "lt2_heart_rate", "mass")
_STATISTICS = ["measure", "tests", "n", "mean", "sd", "min", "max"]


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
    """`groups` has a label for each test, in the athletes' order."""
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


@dataclass(frozen=True)
class Described:
    """What is described of each test."""

    settings: LactateSettings
    gas_intensity: float | None

    def values(self, result: TestResult) -> dict[str, float | None]:
        return {
            "lt1": result.lt1.intensity,
            "lt2": result.lt2.intensity,
            "peak": result.peak,
            "lt2_per_kg": per_kg(result.lt2.intensity, result, self.settings.unit),
            "lt2_heart_rate": result.lt2.heart_rate,
            "mass": result.test.mass,
            **outcomes(result, self.gas_intensity),
        }

    def statistics(self, results: Sequence[TestResult]) -> list[tuple[object, ...]]:
        names = [*_MEASURES, *outcome_names(self.settings)]
        frame = pd.DataFrame(map(self.values, results), columns=names, dtype=float)
        return [
            (name, len(results), x.count(), x.mean(), x.std(), x.min(), x.max())
            for name, x in frame.items()
        ]


def descriptives(
    results: Sequence[TestResult], design: Design, described: Described
) -> pd.DataFrame:
    rows = [
        (*cell, *row)
        for cell, members in _by_cell(results, design)
        for row in described.statistics(members)
    ]
    return pd.DataFrame(rows, columns=["group", "time", *_STATISTICS])


def latest_descriptives(
    athletes: Mapping[str, Sequence[Record]], described: Described
) -> pd.DataFrame:
    """Over each athlete's latest test, unless it awaits review."""
    latest = [records[latest_index(records)].result for records in athletes.values()]
    usable = [result for result in latest if result.status == "ok"]
    return pd.DataFrame(described.statistics(usable), columns=_STATISTICS)


def mean_curves(results: Sequence[TestResult], design: Design) -> pd.DataFrame:
    """The mean load at each lactate level, over the tests that cross all the levels.

    Mean lactate at each load would bend wherever the weaker athletes drop out.
    """
    rows = []
    for (group, time), members in _by_cell(results, design):
        loads = [[r.zone_levels.get(level) for level in MEAN_CURVE_LEVELS] for r in members]
        frame = pd.DataFrame(loads, columns=MEAN_CURVE_LEVELS, dtype=float).dropna()
        if len(frame):
            rows += [(group, time, at, len(x), x.mean(), x.std()) for at, x in frame.items()]
    return pd.DataFrame(rows, columns=["group", "time", "lactate", "n", "intensity", "sd"])


def _by_cell(
    results: Sequence[TestResult], design: Design
) -> list[tuple[tuple[str, str], list[TestResult]]]:
    members = defaultdict(list)
    for result in results:
        if result.status == "ok":
            members[design.cell(result)].append(result)
    cells = [(group, time) for group in design.groups for time in design.times]
    return [(cell, members[cell]) for cell in cells if cell in members]
