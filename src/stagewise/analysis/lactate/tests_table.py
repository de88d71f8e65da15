"""The `tests` table: one row per test, a data set for later analyses and an export."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analysis.lactate.gas.outcomes import outcome_columns
from stagewise.analysis.lactate.history import per_kg
from stagewise.analysis.lactate.results import TestResult, Threshold
from stagewise.analysis.lactate.unreached import cell_at, load_cell
from stagewise.data.censored import Censored
from stagewise.data.steptests.recorded import StepTests
from stagewise.data.table import Column, Floats, Table, Value, heading_key
from stagewise.problems import InputError, Place
from stagewise.spec.lactate import LactateSettings

Computed = Mapping[str, Sequence[Value]]


def computed_columns(
    results: Sequence[TestResult], settings: LactateSettings, gas_intensity: float | None
) -> Computed:
    """A threshold past the tested range is a censored cell, which reads as missing."""
    anchors = {"lt1": [r.lt1 for r in results], "lt2": [r.lt2 for r in results]}
    methods = dict.fromkeys(method for result in results for method in result.thresholds)
    answers = {method: [result.thresholds.get(method) for result in results] for method in methods}

    def loads(thresholds: Sequence[Threshold | None], *, by_mass: bool = False) -> list[Value]:
        return [
            load_cell(result, threshold, settings, result.test.mass if by_mass else 1)
            for result, threshold in zip(results, thresholds, strict=True)
        ]

    columns: dict[str, Sequence[Value]] = {name: loads(each) for name, each in anchors.items()}
    columns["peak"] = [result.peak for result in results]
    columns |= {method: loads(each) for method, each in answers.items()}
    if settings.mass and settings.unit == "W":
        columns |= {f"{name}_per_kg": loads(each, by_mass=True) for name, each in anchors.items()}
        columns["peak_per_kg"] = [per_kg(result.peak, result, "W") for result in results]
    for name, each in anchors.items() if settings.heart_rate else ():
        columns[f"{name}_heart_rate"] = [cell_at(t, t.heart_rate) for t in each]
    gas = outcome_columns(results, settings, gas_intensity)
    columns.update(gas)
    for name, each in anchors.items():
        if shares := gas.get(key := f"{name}_percent_vo2max"):
            columns[key] = list(map(cell_at, each, shares))
    columns["test_curve"] = [result.curve.name if result.curve else None for result in results]
    columns["test_status"] = [result.status for result in results]
    return columns


def private_columns(data: Table, settings: LactateSettings) -> set[str]:
    """The headings of what never leaves the lab, however the spec spells them."""
    names = (settings.name, settings.private_note, settings.email, settings.birth_date)
    return {column.name for name in names if name and (column := data.find(name))}


def tests_table(
    results: Sequence[TestResult],
    computed: Computed,
    read: StepTests,
    settings: LactateSettings,
    private: set[str],
) -> Table:
    def place(row: int) -> Place:
        return results[row].test.place

    columns = [Column(settings.subject, [r.test.subject for r in results], place)]
    if settings.test:
        columns.append(Column(settings.test, [r.test.test for r in results], place, read.order))
    keys = {heading_key(column.name) for column in columns}
    columns += [
        Column(name, values, place) for name, values in computed.items() if name not in keys
    ]
    taken = set(map(heading_key, computed))
    for name in dict.fromkeys(name for result in results for name in result.test.columns):
        if heading_key(name) not in keys and name not in private:
            own_name = f"{name}_input" if heading_key(name) in taken else name
            columns.append(_input_column(name, own_name, results))
    by_name = {column.name: column for column in columns}
    return Table(by_name, len(results), place, settings.subject, read.unreadable, read.notes)


def without_held_athletes(table: Table, results: Sequence[TestResult]) -> Table:
    """An id whose every test is in doubt or excluded may be a copy or a row of means."""
    known = {r.test.subject for r in results if not r.test.is_held and r.status != "excluded"}
    rows = [row for row, result in enumerate(results) if result.test.subject in known]
    return table.take(rows) if 0 < len(rows) < len(results) else table


def exported_tests(
    table: Table, results: Sequence[TestResult], settings: LactateSettings, used: Iterable[str]
) -> pd.DataFrame:
    """Results get sent on, so an input column that the spec does not use stays behind."""
    own = [settings.subject, settings.test, settings.mass, settings.max_heart_rate, settings.date]
    names = [*own, settings.group, settings.stage_duration, *used]
    wanted = {column.name for name in names if name and (column := table.find(name))}
    exported: dict[str, Any] = {settings.subject: table.columns[settings.subject].ids()}
    for name, column in table.columns.items():
        if name in wanted - {settings.subject}:
            # A column that varies within a test, such as the stages' lengths, has no place here.
            with suppress(InputError):
                exported[name] = column.labels() if name == settings.test else _typed(column)
    if settings.date and settings.date != settings.test and (dates := table.find(settings.date)):
        exported[dates.name] = [r.test.date and r.test.date.isoformat() for r in results]
    return pd.DataFrame(exported)


def _input_column(name: str, own_name: str, results: Sequence[TestResult]) -> Column:
    def cell(row: int) -> tuple[Value, Place]:
        test = results[row].test
        return test.columns.get(name, (None, test.place))

    return Column(own_name, [cell(row)[0] for row in range(len(results))], lambda row: cell(row)[1])


def _typed(column: Column) -> Floats | list[str | None]:
    """Numbers where all are, else the text as it was typed. The code "007" is not a number."""
    if all(isinstance(value, float | Censored | None) for value in column.values):
        return np.array([v if isinstance(v, float) else np.nan for v in column.values], float)
    labels = column.labels()
    if column.is_numeric() and not any(re.match(r"0\d", label or "") for label in labels):
        with suppress(InputError):
            return column.numbers()
    return labels
