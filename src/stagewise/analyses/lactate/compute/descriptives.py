"""A lactate analysis by group and time."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from typing import Self

import pandas as pd

from stagewise.analyses.lactate.compute.history import MARKERS, Change, Record, latest_records
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.tests_table import Computed
from stagewise.analyses.lactate.compute.time_points import Design
from stagewise.analyses.lactate.compute.unreached import Summary, summaries
from stagewise.data.censored import Censored
from stagewise.data.table import Value

MEAN_CURVE_LEVELS = (2.0, 2.5, 3.0, 3.5, 4.0)
JUDGEMENTS = (
    "clear_gain",
    "likely_gain",
    "ordinary",
    "likely_drop",
    "clear_drop",
    "doubtful",
    "unjudged",
)
_MEASURES = ("lt1", "lt2", "peak", "lt2_per_kg", "lt2_heart_rate", "mass")
_STATISTICS = ["measure", "tests", "n", "mean", "sd", "min", "max", "unreached", "mean_measured"]
_PROGRESS = ("against", "marker", "n", "unreached", "before", "after", "difference")

Athletes = Mapping[str, Sequence[Record]]
Cell = tuple[str, str]
"""A group and a time."""
Members = Mapping[Cell, Sequence[TestResult]]


@dataclass(frozen=True)
class Described:
    """Statistics over tests. Thresholds past the tested range enter the means by imputation."""

    results: Sequence[TestResult]
    columns: Computed
    """Each measure, with a cell for each of the results."""

    @classmethod
    def of(cls, results: Sequence[TestResult], computed: Computed, gas: Sequence[str]) -> Self:
        known = {**computed, "mass": [result.test.mass for result in results]}
        nothing = [None] * len(results)
        return cls(results, {name: known.get(name, nothing) for name in [*_MEASURES, *gas]})

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {id(result): row for row, result in enumerate(self.results)}

    def cells(self, measure: str, results: Iterable[TestResult]) -> list[Value]:
        return [self.columns[measure][self._rows[id(result)]] for result in results]

    def summaries(self, measure: str, members: Members) -> dict[Cell, Summary]:
        tests = [(each, *cell) for cell, results in members.items() for each in results]
        if not tests:
            return dict.fromkeys(members, Summary(0, 0, math.nan, math.nan, math.nan))
        results, groups, times = zip(*tests, strict=True)
        subjects = [result.test.subject for result in results]
        return summaries(self.cells(measure, results), subjects, groups, times)

    def table(self, members: Members) -> pd.DataFrame:
        by_measure = {measure: self.summaries(measure, members) for measure in self.columns}
        rows = []
        for (cell, results), measure in product(members.items(), self.columns):
            found = by_measure[measure][cell]
            measured = [c for c in self.cells(measure, results) if isinstance(c, int | float)]
            rows.append(
                {"group": cell[0], "time": cell[1], "measure": measure, "tests": len(results)}
                | asdict(found)
                | {"min": min(measured, default=math.nan), "max": max(measured, default=math.nan)}
            )
        return pd.DataFrame(rows, columns=["group", "time", *_STATISTICS])


def latest_descriptives(described: Described, athletes: Athletes) -> pd.DataFrame:
    """Over each athlete's latest test, unless it awaits review."""
    latest = [record.result for record in latest_records(athletes)]
    usable = [result for result in latest if result.status == "ok"]
    return described.table({("", ""): usable})[_STATISTICS]


def progress(described: Described, athletes: Athletes) -> pd.DataFrame:
    """How the squad changed: each athlete's latest test against their previous and their first."""
    latest = latest_records(athletes)
    rows = []
    for against, marker in product(("previous", "first"), MARKERS[:2]):
        pairs = [
            (comparison.earlier, record.result, comparison.changes.get(marker))
            for record in latest
            if (comparison := getattr(record, against))
            and all(map(_has_value, described.cells(marker, [comparison.earlier, record.result])))
        ]
        if not pairs:
            continue
        earlier, later, changes = zip(*pairs, strict=True)
        means = described.summaries(marker, {("", "before"): earlier, ("", "after"): later})
        before, after = means["", "before"].mean, means["", "after"].mean
        rows.append(
            {"against": against, "marker": marker, "n": len(pairs)}
            | {"unreached": changes.count(None), "before": before, "after": after}
            | {"difference": after - before}
            | dict.fromkeys(JUDGEMENTS, 0)
            | Counter(map(_judgement, filter(None, changes)))
        )
    return pd.DataFrame(rows, columns=[*_PROGRESS, *JUDGEMENTS])


def _has_value(cell: Value) -> bool:
    return cell.draws is not None if isinstance(cell, Censored) else cell is not None


def _judgement(change: Change) -> str:
    if change.verdict in ("clear", "likely"):
        return f"{change.verdict}_{'gain' if change.after > change.before else 'drop'}"
    return change.verdict or "unjudged"


def mean_curves(results: Sequence[TestResult], design: Design) -> pd.DataFrame:
    """The mean load at each lactate level, over the tests that cross all the levels.

    Mean lactate at each load would bend wherever the weaker athletes drop out.
    """
    rows = []
    for (group, time), members in tests_by_cell(results, design).items():
        loads = [[r.zone_levels.get(level) for level in MEAN_CURVE_LEVELS] for r in members]
        frame = pd.DataFrame(loads, columns=MEAN_CURVE_LEVELS, dtype=float).dropna()
        if len(frame):
            rows += [(group, time, at, len(x), x.mean(), x.std()) for at, x in frame.items()]
    return pd.DataFrame(rows, columns=["group", "time", "lactate", "n", "intensity", "sd"])


def tests_by_cell(results: Sequence[TestResult], design: Design) -> Members:
    members = defaultdict(list)
    for result in results:
        if result.status == "ok":
            members[design.cell(result)].append(result)
    cells = [(group, time) for group in design.groups for time in design.times]
    return {cell: members[cell] for cell in cells if cell in members}
