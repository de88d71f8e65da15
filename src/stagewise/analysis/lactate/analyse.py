"""The lactate analysis, in two steps: each test alone, then each athlete and the whole study.

Models run between the two, since a reliability analysis of these very tests may supply the
day-to-day variation that an athlete's changes are judged against.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from stagewise.analysis.lactate.checks.duplicates import identical_tests
from stagewise.analysis.lactate.descriptives import (
    MEAN_CURVE_LEVELS,
    Design,
    descriptives,
    find_design,
    latest_descriptives,
    mean_curves,
)
from stagewise.analysis.lactate.evaluate import evaluate
from stagewise.analysis.lactate.history import Record, Variation, compare, latest_index
from stagewise.analysis.lactate.methods.registry import canonical, check_names, published_cv
from stagewise.analysis.lactate.results import TestResult
from stagewise.analysis.lactate.tables import record_tables
from stagewise.analysis.lactate.tests_table import exported_tests, tests_table
from stagewise.analysis.lactate.zones import find_zones, zone_limits
from stagewise.analysis.result import Result
from stagewise.data.steptests.collect import read_step_tests
from stagewise.data.table import Table
from stagewise.problems import Problems
from stagewise.spec.lactate import LactateSettings


@dataclass(frozen=True)
class Evaluated:
    results: tuple[TestResult, ...]
    table: Table
    order: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class LactateResult(Result[LactateSettings]):
    athletes: Mapping[str, tuple[Record, ...]] = field(repr=False)
    design: Design = field(repr=False)

    @property
    def records(self) -> list[Record]:
        return [record for records in self.athletes.values() for record in records]

    @property
    def latest(self) -> list[Record]:
        return [records[latest_index(records)] for records in self.athletes.values()]


def evaluate_tests(table: Table, settings: LactateSettings) -> Evaluated:
    problems = Problems()
    with problems.gathering():
        check_names(settings)
    with problems.gathering():
        read = read_step_tests(table, settings)
    problems.raise_any()
    of_zones = [limit.lactate for limit in zone_limits(settings) if limit.lactate]
    levels = sorted({*MEAN_CURVE_LEVELS, *of_zones})
    results = tuple(evaluate(test, settings, levels) for test in read.tests)
    evaluated = Evaluated(results, tests_table(results, read, settings), read.order)
    if settings.group:
        evaluated.table.column(settings.group, settings.place("group"))
    return evaluated


def conclude(
    evaluated: Evaluated,
    settings: LactateSettings,
    lab_cvs: Mapping[str, float],
    group: str | None,
    used_columns: Iterable[str],
) -> LactateResult:
    results, table = evaluated.results, evaluated.table
    variation = _variation(settings, lab_cvs)
    athletes = {
        subject: _records(list(tests), settings, variation)
        for subject, tests in groupby(results, lambda result: result.test.subject)
    }
    if group:
        column = table.column(group, settings.place("group"))
        design = find_design(athletes, evaluated.order, column.labels(), column.levels())
    else:
        design = find_design(athletes, evaluated.order, [None] * len(results), [])
    records = [record for records in athletes.values() for record in records]
    tables = {
        "tests": exported_tests(table, results, settings, used_columns),
        **record_tables(records, settings.unit),
        "descriptives": descriptives(results, design, settings.unit),
        "latest": latest_descriptives(athletes, settings.unit),
        "mean_curves": mean_curves(results, design),
    }
    findings = [finding for result in results for finding in result.findings]
    findings += identical_tests([result.test for result in results])
    return LactateResult(settings, tables, tuple(findings), athletes=athletes, design=design)


def _variation(settings: LactateSettings, lab_cvs: Mapping[str, float]) -> dict[str, Variation]:
    methods = [canonical(settings.lt1), canonical(settings.lt2)]
    published = {name: Variation(cv, "published") for name in methods if (cv := published_cv(name))}
    return published | {canonical(name): Variation(cv, "lab") for name, cv in lab_cvs.items()}


def _records(
    results: Sequence[TestResult], settings: LactateSettings, variation: Mapping[str, Variation]
) -> tuple[Record, ...]:
    records = []
    usable: list[TestResult] = []
    for result in results:
        previous = first = None
        if result.status == "ok":
            if usable:
                previous = compare(result, usable[-1], variation)
                first = compare(result, usable[0], variation) if len(usable) > 1 else previous
            usable.append(result)
        records.append(Record(result, find_zones(result, settings), previous, first))
    return tuple(records)
