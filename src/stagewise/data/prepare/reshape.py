"""Transposing and stacking."""

from dataclasses import replace
from functools import partial

from stagewise.data.cells import split_unit
from stagewise.data.doubts import Doubt
from stagewise.data.limits import check_cells
from stagewise.data.looks import is_lactate_curve
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table, by_name
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.steps import Stack, Transpose


def transpose(table: Table, step: Transpose) -> Table:
    first = next(iter(table.columns))
    names = table.column(step.names_from or first, step.place("names_from"))
    others = [column for column in table.columns.values() if column.name != names.name]
    if twice := next((column for column in others if column.twins), None):
        table.column(twice.name, step.place())
    if not others:
        raise InputError(
            Problem(step.place(), "There is only one column, so nothing to transpose.")
        )

    def place(old_row: int, row: int) -> Place:
        return others[row].place(old_row)

    labels = names.ids()
    named = [row for row, label in enumerate(labels) if label is not None]
    old_rows = list(zip(*(column.values for column in others), strict=True))
    columns = [
        Column(label, old_rows[row], partial(place, row), unit=split_unit(label)[1])
        for row, label in enumerate(labels)
        if label is not None
    ]
    if step.headings_to in labels:
        message = f"A row is already called '{step.headings_to}'. Choose another `headings_to`."
        raise InputError(Problem(step.place("headings_to"), message))
    old_names = [column.name for column in others]
    unit = names.unit if step.headings_to == names.name else None
    headings = Column(step.headings_to, old_names, partial(place, 0), unit=unit)
    return replace(
        table,
        columns={headings.name: headings, **by_name(columns, lambda at: names.place(named[at]))},
        row_count=len(others),
        row_place=headings.place,
        subject=headings.name if table.subject == names.name else None,
        header=None,
    )


def stack(table: Table, step: Stack) -> Table:
    problems = Problems()
    stacked = {}
    for index, name in enumerate(step.columns):
        with problems.gathering():
            column = table.column(name, step.place("columns", index))
            if column.name in stacked:
                problems.add(step.place("columns"), f"'{name}' is listed twice. Remove one.")
            stacked[column.name] = column
    kept = {name: column for name, column in table.columns.items() if name not in stacked}
    for key, name in [("headings_to", step.headings_to), ("values_to", step.values_to)]:
        if name in kept or step.headings_to == step.values_to:
            problems.add(
                step.place(key), f"There is already a column '{name}'. Set another `{key}`."
            )
    problems.raise_any()
    parts = list(stacked.values())
    check_cells(table.row_count * len(parts) * (len(kept) + 2), step.place())
    rows = [row for row in range(table.row_count) for _ in parts]

    def place(row: int) -> Place:
        return parts[row % len(parts)].place(row // len(parts))

    values = [part.values[row] for row in range(table.row_count) for part in parts]
    repeated = replace(table, columns=kept).take(rows)
    columns = {
        **repeated.columns,
        step.headings_to: Column(
            step.headings_to, list(step.columns) * table.row_count, place, step.columns
        ),
        step.values_to: Column(step.values_to, values, place),
    }
    subject = table.subject if table.subject in kept else None
    message = (
        "This column seems to hold lactate, and `stack` does not list it. Add it to `columns`, or "
        "to the list `ignore` in the data set."
    )
    doubts = [
        Doubt("unread_samples", Problem(column.place(0), message), (column.place(0),))
        for column in (kept.values() if meaning_of(step.values_to) == "lactate" else ())
        if is_lactate_curve(column.values)
    ]
    return replace(repeated, columns=columns, subject=subject, header=None).noting(doubts=doubts)
