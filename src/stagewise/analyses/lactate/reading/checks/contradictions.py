"""Columns that the analysis does not name, and that contradict it: a unit or a sport."""

from collections.abc import Iterator
from itertools import pairwise

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.columns import StepColumns
from stagewise.analyses.lactate.reading.recorded import TestKey, TestRows
from stagewise.data.cells import Value, as_text, unit_named
from stagewise.data.doubts import Doubt
from stagewise.data.meanings import meaning_of, sport_named
from stagewise.data.table import Column, Table
from stagewise.problems import Problem
from stagewise.spec.units import SPORTS_BY_UNIT


def _tests_with(
    column: Column, values: set[Value], rows: TestRows
) -> Iterator[tuple[TestKey, int]]:
    """Each test that has one of the values, and its first such row."""
    for key, own in rows.items() if values else ():
        if (row := next((row for row in own if column.values[row] in values), None)) is not None:
            yield key, row


def other_units(
    table: Table, rows: TestRows, columns: StepColumns, settings: Layout
) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts the tests for which a column of units names another than the analysis."""
    readings = {column.name for column in columns.lactates}
    for before, column in pairwise([None, *table.columns.values()]):
        if not column or meaning_of(column.name) != "unit":
            continue
        messages = {}
        for value in column.distinct:
            unit = unit_named(as_text(value))
            if unit in SPORTS_BY_UNIT and unit not in (settings.unit, "%"):
                messages[value] = (
                    f"This row's unit is {unit}, but the analysis is in {settings.unit}. Correct "
                    f"`unit`, or add where: {{{column.name}: {settings.unit}}} to the data set."
                )
            elif unit == "mg/dL" and before and before.name in readings:
                messages[value] = (
                    "This reading is in mg/dL, not mmol/L. Add to the data set "
                    f"derive: {{converted: {{ratio: [{before.name}, 9.008]}}}}, and set "
                    "`lactate: converted`."
                )
        for key, row in _tests_with(column, set(messages), rows):
            problem = Problem(column.place(row), messages[column.values[row]])
            yield key, Doubt("unreadable_cell", problem)


def other_sports(
    table: Table, rows: TestRows, settings: Layout, notes: list[Problem]
) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts tests marked as another sport if an athlete has two. Else it may be the athlete's."""
    for column in table.headed("sport"):
        sports = {value: sport_named(as_text(value)) for value in column.distinct}
        own = {value for value, sport in sports.items() if sport == settings.sport}
        others = {value for value, sport in sports.items() if sport} - own
        marked = dict(_tests_with(column, others, rows))
        in_this_sport = {subject for (subject, _), _ in _tests_with(column, own, rows)}
        is_of_tests = any(subject in in_this_sport for subject, _ in marked)
        for key, row in marked.items():
            problem = Problem(
                column.place(row),
                f"Tests marked '{as_text(column.values[row])}' are analysed as {settings.sport}. "
                "If that is wrong, correct `sport`, or keep one sport's rows with `where`.",
            )
            if is_of_tests:
                yield key, Doubt("other_sport", problem)
            elif all(note.message != problem.message for note in notes):
                notes.append(problem)
