"""Transposing and stacking."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from stagewise.data.cells import split_unit
from stagewise.data.doubts import Doubt
from stagewise.data.limits import check_cells
from stagewise.data.looks import is_lactate_curve
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table, by_name, usual_spellings
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.steps import Stack, Transpose

STACKED_ROW = "stacked_row"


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
        stacked_rows=None,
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
    problems.raise_any()
    by_measure = _by_measure(list(stacked.values()), step)
    taken = set(kept)
    for key, names in [("headings_to", step.headings_to), ("values_to", by_measure)]:
        for name in names:
            if name in taken:
                message = f"There is already a column '{name}'. Set another `{key}`."
                problems.add(step.place(key), message)
            taken.add(name)
    problems.raise_any()
    cells = list(dict.fromkeys(cell for own in by_measure.values() for cell in own))
    check_cells(table.row_count * len(cells) * len(taken), step.place())
    rows = [row for row in range(table.row_count) for _ in cells]
    numbers = Column(STACKED_ROW, [row + 1.0 for row in range(table.row_count)], table.row_place)
    repeated = replace(table, columns=kept, stacked_rows=table.stacked_rows or numbers).take(rows)
    blank = Column("", [None] * table.row_count, table.row_place)
    measures = [
        _interleaved(name, [own.get(cell, blank) for cell in cells])
        for name, own in by_measure.items()
    ]
    headings = [
        Column(name, levels * table.row_count, measures[0].place, tuple(dict.fromkeys(levels)))
        for name, levels in zip(step.headings_to, zip(*cells, strict=True), strict=True)
    ]
    columns = {**repeated.columns, **{column.name: column for column in [*headings, *measures]}}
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


def _by_measure(parts: Sequence[Column], step: Stack) -> dict[str, dict[tuple[str, ...], Column]]:
    """The columns under the new column that they go to, and there by their heading's levels.

    Split in two, GSH_con_pre ends in the levels con and pre, and starts with what it measures.
    """
    count = len(step.headings_to)
    if count == 1:
        return {step.values_to: {(n,): part for n, part in zip(step.columns, parts, strict=True)}}
    bare = [split_unit(name)[0] for name in step.columns]
    ways = ([[word.strip() for word in name.split(mark)] for name in bare] for mark in "_ .-")
    words = next((way for way in ways if min(map(len, way)) >= count), None)
    if words is None:
        message = (
            f"`headings_to` has {count} names, so each of `columns` needs {count} parts, as in "
            "placebo_pre. Part them all with the same mark: _, a space, a point or a hyphen."
        )
        raise InputError(Problem(step.place("headings_to"), message))
    # An ending that all share, such as a unit, is no level.
    while min(map(len, words)) > count and len({own[-1] for own in words}) == 1:
        words = [own[:-1] for own in words]
    starts = ["_".join(own[:-count]) for own in words]
    spelling = usual_spellings(Counter([*starts, *(word for own in words for word in own)]))
    is_named = "values_to" in step.model_fields_set and len({spelling[s] for s in starts}) == 1
    found: dict[str, dict[tuple[str, ...], Column]] = {}
    for start, own, part in zip(starts, words, parts, strict=True):
        columns = found.setdefault(
            spelling[start] if start and not is_named else step.values_to, {}
        )
        other = columns.setdefault(tuple(spelling[word] for word in own[-count:]), part)
        if other is not part:
            message = f"'{other.name}' and '{part.name}' split into the same levels. Rename one."
            raise InputError(Problem(step.place("columns"), message))
    return found


def _interleaved(name: str, parts: Sequence[Column]) -> Column:
    def place(row: int) -> Place:
        return parts[row % len(parts)].place(row // len(parts))

    rows = zip(*(part.values for part in parts), strict=True)
    return Column(name, [value for row in rows for value in row], place)
