"""The whole analysis: every athlete's series, each beside the nearest step test, and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import pandas as pd

from stagewise.analyses.mlss.compute.series import Series, series_of
from stagewise.analyses.mlss.compute.step_tests import StepTests
from stagewise.analyses.mlss.compute.verdicts import Judged, judge_all
from stagewise.analyses.mlss.reading import read_bouts
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.data.cells import Value
from stagewise.data.table import Column, Table
from stagewise.problems import Problem
from stagewise.result import FOR_STAFF, Finding, Result
from stagewise.today import CHANGES_WITH_THE_DAY

_BRACKETS = [
    "subject", "steady", "unsteady", "midpoint", "series", "first_date", "last_date",
    "bracket_status", "next_load", "step_test", "days_apart", "lt2",
]  # fmt: skip
_BOUTS = [
    "subject", "series", "date", "intensity", "lactate_10", "lactate_30", "rise", "last_minute",
    "bout_verdict",
]  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class MlssResult(Result[MlssSettings]):
    athletes: Mapping[str, tuple[Series, ...]] = field(repr=False)
    """Each athlete's series, from first to latest."""


def analyse(table: Table, settings: MlssSettings, step_tests: StepTests) -> MlssResult:
    bouts, unplaced = read_bouts(table, settings)
    judged = judge_all(step_tests.with_identity_checked(bouts))
    athletes = {
        subject: tuple(map(step_tests.beside, series_of(list(own), settings.unit)))
        for subject, own in groupby(judged, lambda each: each.bout.subject)
    }
    findings = [_doubt("unplaced_bout", problem) for problem in unplaced]
    findings += _findings(judged, [series for own in athletes.values() for series in own])
    result = with_tables(settings, {subject: own for subject, own in athletes.items() if own})
    return replace(result, findings=tuple(findings))


def with_tables(settings: MlssSettings, athletes: Mapping[str, tuple[Series, ...]]) -> MlssResult:
    numbered = [(n, series) for own in athletes.values() for n, series in enumerate(own, 1)]
    brackets = [_bracket_row(number, series) for number, series in numbered]
    bouts = [_bout_row(number, each) for number, series in numbered for each in series.bouts]
    tables = {
        "mlss": pd.DataFrame(brackets, columns=_BRACKETS).astype({"days_apart": "Int64"}),
        "bouts": pd.DataFrame(bouts, columns=_BOUTS),
    }
    return MlssResult(settings, tables, athletes=athletes)


def offered_table(result: MlssResult, methods: Sequence[str], data: Table) -> Table:
    """A row for each series, with every threshold of its step test, for models to read."""
    numbered = [(n, series) for own in result.athletes.values() for n, series in enumerate(own, 1)]
    rows = [
        dict(zip(_BRACKETS, _bracket_row(number, series), strict=True))
        | dict.fromkeys(["lt2", *methods])
        | dict(series.step_test.thresholds if series.step_test else {})
        for number, series in numbered
    ]
    places = [series.bouts[0].bout.place for _, series in numbered]
    columns = {
        name: Column(name, [row[name] for row in rows], places.__getitem__)
        for name in [*_BRACKETS, *methods]
    }
    return Table(columns, len(rows), places.__getitem__, "subject", data.unreadable)


def _bracket_row(number: int, series: Series) -> list[Value]:
    days, test = [date.isoformat() for date in series.dates], series.step_test
    return [
        *(series.subject, series.steady, series.unsteady, series.midpoint, number),
        *((days[0], days[-1]) if days else (None, None)),
        *(series.status, series.next_load),
        *((test.label, test.days_apart, test.lt2) if test else (None, None, None)),
    ]


def _bout_row(number: int, judged: Judged) -> list[Value]:
    bout, minutes = judged.bout, judged.minutes
    values = [judged.first, judged.last, judged.rise, minutes, judged.verdict]
    return [bout.subject, number, bout.label, bout.intensity, *values]


def _findings(judged: Sequence[Judged], series: Sequence[Series]) -> Iterator[Finding]:
    for bout in (each.bout for each in judged if each.verdict == "review"):
        code = CHANGES_WITH_THE_DAY if bout.is_in_future else "doubtful_bout"
        for problem in bout.problems:
            yield replace(_doubt(code, problem), subject=bout.subject, test=bout.label)
    for bout in (each.bouts[-1].bout for each in series if each.status == "contradictory"):
        yield Finding("contradictory_bouts", {}, "review", bout.place, bout.subject, bout.label)


def _doubt(code: str, problem: Problem) -> Finding:
    return Finding(code, {FOR_STAFF: problem.message}, "review", problem.place)
