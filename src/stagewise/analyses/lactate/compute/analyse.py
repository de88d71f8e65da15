"""The lactate analysis, in two steps: each test alone, then each athlete and the whole study.

Models run between the two, since a reliability analysis of these very tests may supply the
day-to-day variation that an athlete's changes are judged against.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import groupby

from stagewise.analyses.lactate.carts.joining import Carts
from stagewise.analyses.lactate.carts.values import with_carts
from stagewise.analyses.lactate.compute.accepted import within_acceptance
from stagewise.analyses.lactate.compute.checks.doubts import doubt_findings
from stagewise.analyses.lactate.compute.checks.duplicates import identical_tests
from stagewise.analyses.lactate.compute.checks.noise import noisy_samples
from stagewise.analyses.lactate.compute.descriptives import (
    MEAN_CURVE_LEVELS,
    Described,
    latest_descriptives,
    mean_curves,
    progress,
    tests_by_cell,
)
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.gas.checks import without_implausible
from stagewise.analyses.lactate.compute.gas.costs import shared_load
from stagewise.analyses.lactate.compute.gas.exchange import with_gas
from stagewise.analyses.lactate.compute.gas.from_carts import with_cart_findings
from stagewise.analyses.lactate.compute.gas.outcomes import outcome_names
from stagewise.analyses.lactate.compute.history import Record, athlete_records, latest_records
from stagewise.analyses.lactate.compute.methods.registry import check_names
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.retests import without_alarming
from stagewise.analyses.lactate.compute.tables import LazyTables, MakeTable, record_tables
from stagewise.analyses.lactate.compute.tests_table import (
    Computed,
    computed_columns,
    exported_tests,
    private_columns,
    tests_table,
    without_held_athletes,
)
from stagewise.analyses.lactate.compute.time_points import Design, find_design
from stagewise.analyses.lactate.compute.zones import zone_limits
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.analyses.lactate.reading.recorded import StepTest, StepTests
from stagewise.analyses.lactate.reading.typed import Typed
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.table import Table
from stagewise.problems import Problems
from stagewise.result import AnyResult, Finding, Result
from stagewise.stats.orders import are_conditions

Evaluator = Callable[[Sequence[StepTest], LactateSettings, Sequence[float]], Iterable[TestResult]]
"""Evaluates tests with these zone levels. A build passes one that remembers earlier results."""


@dataclass(frozen=True)
class Evaluated:
    recorded: tuple[StepTest, ...]
    results: tuple[TestResult, ...]
    gas_intensity: float | None
    computed: Computed
    all_tests: Table
    """A row for each result."""
    order: tuple[str, ...]
    findings: tuple[Finding, ...]
    """Those that belong to no test."""
    carts: Carts
    with_typed: Callable[..., StepTests] | None

    @cached_property
    def table(self) -> Table:
        """What models read."""
        return without_held_athletes(self.all_tests, self.results)


@dataclass(frozen=True, kw_only=True)
class LactateResult(Result[LactateSettings]):
    athletes: Mapping[str, tuple[Record, ...]] = field(repr=False)
    design: Design = field(repr=False)
    recorded: Mapping[str, tuple[StepTest, ...]] = field(repr=False)
    """Each athlete's tests as they were read, before any check took a value out."""
    lab_cvs: Mapping[str, float] = field(repr=False)
    gas_intensity: float | None
    """The load at which the tests' efficiency, economy and fuel use are compared."""
    used_columns: Sequence[str] = ()
    """Those of `tests` that later data sets and models may read."""
    limits_elsewhere: Mapping[str, Sequence[StepTest]] = field(default_factory=dict, repr=False)
    """By subject, the tests that set their heart rate limits in the spec's other analyses."""
    carts: Carts = field(default_factory=dict, repr=False)
    """Kept apart from `recorded`, so that no decision about a sample rests on a cart's value."""
    with_typed: Callable[..., StepTests] | None = field(default=None, repr=False)
    """As in `StepTests`."""

    @property
    def records(self) -> list[Record]:
        return [record for records in self.athletes.values() for record in records]

    @property
    def latest(self) -> list[Record]:
        return latest_records(self.athletes)


def lactate_results(results: Mapping[str, AnyResult]) -> dict[str, LactateResult]:
    """Those of a study's results that are of step tests."""
    return {name: each for name, each in results.items() if isinstance(each, LactateResult)}


def evaluate_each(
    tests: Sequence[StepTest], settings: LactateSettings, levels: Sequence[float]
) -> Iterable[TestResult]:
    return (evaluate(test, settings, levels) for test in tests)


def evaluate_tests(
    table: Table,
    settings: LactateSettings,
    evaluator: Evaluator = evaluate_each,
    read_carts: Callable[[Table, Sequence[StepTest], LactateSettings], Carts] | None = None,
    typed: Typed | None = None,
) -> Evaluated:
    problems = Problems()
    with problems.gathering():
        check_names(settings)
    with problems.gathering():
        read = read_step_tests(table, settings, typed)
    problems.raise_any()
    carts = read_carts(table, read.tests, settings) if read_carts else {}
    results = without_alarming(_results(read.tests, settings, evaluator, carts), settings)
    gas_intensity = shared_load(results)
    computed = computed_columns(results, settings, gas_intensity)
    tests = tests_table(results, computed, read, settings, private_columns(table, settings))
    if settings.group:
        tests.column(settings.group, settings.place("group"))
    findings = tuple(doubt_findings(read))
    return Evaluated(
        read.tests,
        results,
        gas_intensity,
        computed,
        tests,
        read.order,
        findings,
        carts,
        read.with_typed,
    )


def _results(
    tests: Sequence[StepTest], settings: LactateSettings, evaluator: Evaluator, carts: Carts
) -> tuple[TestResult, ...]:
    def anew(test: StepTest) -> TestResult:
        return _checked_results([test], settings, evaluator, carts)[0]

    results = zip(tests, _checked_results(tests, settings, evaluator, carts), strict=True)
    return tuple(within_acceptance(test, result, anew) for test, result in results)


def _checked_results(
    tests: Sequence[StepTest], settings: LactateSettings, evaluator: Evaluator, carts: Carts
) -> tuple[TestResult, ...]:
    """Gas is checked first, so that no implausible value is read off at a threshold."""
    of_zones = [limit.lactate for limit in zone_limits(settings) if limit.lactate]
    levels = sorted({*MEAN_CURVE_LEVELS, *of_zones})
    tests = [with_carts(test, carts.get(test.key, ()), settings) for test in tests]
    checked = [without_implausible(test, settings) for test in tests]
    results = evaluator([test for test, _ in checked], settings, levels)
    return tuple(
        with_cart_findings(with_gas(result, faults, settings), carts.get(result.test.key, ()))
        for result, (_, faults) in zip(results, checked, strict=True)
    )


def conclude(
    evaluated: Evaluated,
    settings: LactateSettings,
    lab_cvs: Mapping[str, float],
    group: str | None,
    used_columns: Sequence[str],
    limits_elsewhere: Mapping[str, Sequence[StepTest]],
) -> LactateResult:
    results, table = evaluated.results, evaluated.all_tests
    athletes = {
        subject: athlete_records(list(tests), settings, lab_cvs, limits_elsewhere.get(subject, ()))
        for subject, tests in groupby(results, lambda result: result.test.subject)
    }
    if group:
        column = table.column(group, settings.place("group"))
        design = find_design(athletes, evaluated.order, column.labels(), column.levels())
    else:
        design = find_design(athletes, evaluated.order, [None] * len(results), [])
    if settings.test and are_conditions(table, settings.subject, settings.test, settings.order):
        design = replace(design, are_conditions=True)
        athletes = {
            subject: tuple(replace(record, previous=None, first=None) for record in own)
            for subject, own in athletes.items()
        }
    records = [record for records in athletes.values() for record in records]
    described = Described.of(results, evaluated.computed, outcome_names(settings))
    used = [*evaluated.computed, *used_columns]
    tables: dict[str, MakeTable] = {
        "tests": partial(exported_tests, table, results, settings, used),
        **record_tables(records, settings),
        "descriptives": lambda: described.table(tests_by_cell(results, design)),
        "latest": partial(latest_descriptives, described, athletes),
        "progress": partial(progress, described, athletes),
        "mean_curves": partial(mean_curves, results, design),
    }
    findings = _findings(records)
    findings += evaluated.findings
    findings += noisy_samples(results, settings)
    findings += identical_tests([result.test for result in results])
    recorded = groupby(evaluated.recorded, lambda test: test.subject)
    return LactateResult(
        settings,
        LazyTables(tables),
        tuple(findings),
        athletes=athletes,
        design=design,
        recorded={subject: tuple(tests) for subject, tests in recorded},
        lab_cvs=lab_cvs,
        gas_intensity=evaluated.gas_intensity,
        used_columns=used_columns,
        limits_elsewhere=limits_elsewhere,
        carts=evaluated.carts,
        with_typed=evaluated.with_typed,
    )


def revised(result: LactateResult, tests: Sequence[StepTest]) -> LactateResult:
    """The result with one athlete's changed tests evaluated anew. The tables do not follow."""
    subject, settings = tests[0].subject, result.settings
    outdated = _findings(result.athletes.get(subject, ()))
    before = zip(result.recorded.get(subject, ()), result.athletes.get(subject, ()), strict=True)
    untouched = {id(test): record.result for test, record in before if record.result.status == "ok"}
    results = [
        untouched.get(id(t)) or _results([t], settings, evaluate_each, result.carts)[0]
        for t in tests
    ]
    screened, elsewhere = without_alarming(results, settings), result.limits_elsewhere
    records = athlete_records(screened, settings, result.lab_cvs, elsewhere.get(subject, ()))
    findings = [f for f in result.findings if f.subject != subject or f not in outdated]
    return replace(
        result,
        findings=(*findings, *_findings(records)),
        athletes={**result.athletes, subject: records},
        recorded={**result.recorded, subject: tuple(tests)},
    )


def _findings(records: Sequence[Record]) -> list[Finding]:
    return [f for record in records for f in (*record.result.findings, *record.findings)]
