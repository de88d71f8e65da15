"""The `tests` table: one row per test, a data set for later analyses and an export."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from stagewise.analysis.lactate.gas.costs import shared_load
from stagewise.analysis.lactate.gas.outcomes import outcome_columns
from stagewise.analysis.lactate.history import MARKERS, marker_value, per_kg
from stagewise.analysis.lactate.results import TestResult
from stagewise.data.steptests.recorded import StepTests
from stagewise.data.table import Column, Floats, Table, Value, heading_key
from stagewise.problems import InputError, Place
from stagewise.spec.lactate import LactateSettings


def private_columns(data: Table, settings: LactateSettings) -> set[str]:
    """The headings of what never leaves the lab, however the spec spells them."""
    names = (settings.name, settings.private_note, settings.email, settings.birth_date)
    return {column.name for name in names if name and (column := data.find(name))}


def tests_table(
    results: Sequence[TestResult], read: StepTests, settings: LactateSettings, private: set[str]
) -> Table:
    def place(row: int) -> Place:
        return results[row].test.place

    columns = [Column(settings.subject, [r.test.subject for r in results], place)]
    if settings.test:
        columns.append(Column(settings.test, [r.test.test for r in results], place, read.order))
    keys = {heading_key(column.name) for column in columns}
    computed = _computed(results, settings)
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
    """An id whose every test is in doubt may be a copy or a row of means, and is no subject."""
    known = {result.test.subject for result in results if not result.test.is_held}
    rows = [row for row, result in enumerate(results) if result.test.subject in known]
    return table.take(rows) if 0 < len(rows) < len(results) else table


def exported_tests(
    table: Table, results: Sequence[TestResult], settings: LactateSettings, used: Iterable[str]
) -> pd.DataFrame:
    """Results get sent on, so an input column that the spec does not use stays behind."""
    own = [settings.subject, settings.test, settings.mass, settings.max_heart_rate, settings.date]
    names = [*own, settings.group, settings.stage_duration, *_computed(results, settings), *used]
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


def _computed(
    results: Sequence[TestResult], settings: LactateSettings
) -> dict[str, Sequence[Value]]:
    columns: dict[str, Sequence[Value]] = {}
    for marker in MARKERS:
        columns[marker] = [marker_value(result, marker) for result in results]
    for method in dict.fromkeys(method for result in results for method in result.thresholds):
        answers = [result.thresholds.get(method) for result in results]
        columns[method] = [answer.intensity if answer else None for answer in answers]
    if settings.mass and settings.unit == "W":
        for marker in MARKERS:
            columns[f"{marker}_per_kg"] = [per_kg(marker_value(r, marker), r, "W") for r in results]
    if settings.heart_rate:
        columns["lt1_heart_rate"] = [result.lt1.heart_rate for result in results]
        columns["lt2_heart_rate"] = [result.lt2.heart_rate for result in results]
    columns.update(outcome_columns(results, settings, shared_load(results)))
    columns["test_curve"] = [result.curve.name if result.curve else None for result in results]
    columns["test_status"] = [result.status for result in results]
    return columns


def _input_column(name: str, own_name: str, results: Sequence[TestResult]) -> Column:
    cells = [result.test.columns.get(name, (None, result.test.place)) for result in results]
    return Column(own_name, [value for value, _ in cells], lambda row: cells[row][1])


def _typed(column: Column) -> Floats | list[str | None]:
    """Numbers where all are, else the text as it was typed. The code "007" is not a number."""
    labels = column.labels()
    if column.is_numeric() and not any(re.match(r"0\d", label or "") for label in labels):
        with suppress(InputError):
            return column.numbers()
    return labels
