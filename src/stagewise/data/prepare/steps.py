"""The steps that prepare a data set, in their fixed order."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from stagewise.data.cells import Absent, UnfilledBlank, is_blank, repeats_above
from stagewise.data.doubts import Doubt
from stagewise.data.looks import is_reading, number_in
from stagewise.data.prepare.derive import derive
from stagewise.data.prepare.join import join
from stagewise.data.prepare.reshape import stack, transpose
from stagewise.data.row_runs import athlete_columns, rows_of_each_test
from stagewise.data.table import Column, Table
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.data import DataSettings
from stagewise.spec.steps import Condition, Split


def prepare(table: Table, settings: DataSettings, lookup: Callable[[str], Table]) -> Table:
    """Runs the steps. Each condition of `where` applies as soon as its column exists."""
    problems = Problems()
    for name in settings.fill_down:
        with problems.gathering():
            table = _fill_down(table, table.column(name, settings.place("fill_down")))
    if settings.split:
        with problems.gathering():
            table = _split(table, settings.split)
    waiting = dict(settings.where)

    def ready(table: Table) -> dict[str, Condition]:
        names = [name for name in waiting if name not in settings.derive and table.find(name)]
        return {name: waiting.pop(name) for name in names}

    with problems.gathering():
        table = _keep(table, ready(table), settings)
    problems.raise_any()
    # Forms are turned one by one as they are read, before their fields are added.
    if settings.transpose and not settings.fields:
        table = transpose(table, settings.transpose)
    if settings.stack:
        table = stack(table, settings.stack)
    for step in settings.join:
        table = join(table, lookup(step.data), step)
    table = _keep(table, ready(table), settings)
    for name, derivation in settings.derive.items():
        # A column that could not be made would only be reported again by those that use it.
        if not problems.found or not set(derivation.columns()) & set(settings.derive):
            with problems.gathering():
                table = derive(table, name, derivation)
    problems.raise_any()
    return _keep(table, waiting, settings)


def _fill_down(table: Table, column: Column) -> Table:
    """An id or a name is not handed down to a block that has another name or birth date."""
    people = athlete_columns(table)
    is_personal = any(other.name == column.name for other in people)
    sources: list[int] = []
    for block in rows_of_each_test(table, people if is_personal else []):
        for row in block:
            repeats = row > block.start and repeats_above(column.values[row])
            sources.append(sources[-1] if repeats else row)
    return replace(table, columns={**table.columns, column.name: column.take(sources)})


def _split(table: Table, step: Split) -> Table:
    columns = {name: table.column(name, step.place("by")) for name in step.by}

    def part_of(row: int) -> str | None:
        name = next((name for name, c in columns.items() if is_reading(c.values[row])), None)
        if step.at is None or name is None:
            return name
        load = number_in(columns[name].values[row])
        return ("above" if load > step.at else "below") if load else None

    rows: list[int] = []
    for test in rows_of_each_test(table):
        # One athlete's tests in two sports may follow each other without a date between them.
        owners = list(map(part_of, test))
        # A first stage at 25 W is no speed.
        if step.at is not None and "above" in owners and owners.count("below") < 3:
            owners = ["above"] * len(owners)
        owner = next(filter(None, owners), None)
        for row, own in zip(test, owners, strict=True):
            owner = own or owner
            rows += [row] if owner in (step.keep, None) else []
    if not rows:
        message = f"No test belongs to '{step.keep}'. Correct `keep`."
        raise InputError(Problem(step.place("keep"), message))
    return _with_rows(table, rows)


def _keep(table: Table, conditions: Mapping[str, Condition], settings: DataSettings) -> Table:
    if not conditions:
        return table
    problems = Problems()
    columns = {}
    for name in conditions:
        with problems.gathering():
            columns[name] = table.column(name, settings.place("where", name))
    problems.raise_any()
    table = _without_files_that_lack(table, list(columns.values()))
    kept = np.ones(table.row_count, dtype=bool)
    notes = []
    unmarked: dict[int, Column] = {}
    unlisted: list[Doubt] = []
    for name, condition in conditions.items():
        column = table.columns[columns[name].name]
        with problems.gathering():
            passes = _passes(column, condition, settings.place("where", name))
            kept &= passes
            unlisted += _unlisted(column, condition, settings.place("where", name))
            failed = np.flatnonzero(~passes).tolist()
            if blank := [row for row in failed if is_blank(column.values[row])]:
                message = (
                    f"`where` leaves out rows with no '{name}': {len(blank)}, from here on. If "
                    f"empty cells repeat the one above, add `fill_down: {name}` to the data set."
                )
                notes.append(Problem(column.place(blank[0]), message))
                unmarked |= dict.fromkeys(blank if condition.one_of else [], column)
    problems.raise_any()
    if not kept.any():
        message = "No row meets all the conditions of `where`. Loosen or remove one."
        raise InputError(Problem(settings.place("where"), message))
    table = table.noting(notes, [*unlisted, *_samples_lost(table, unmarked, kept)])
    return _with_rows(table, np.flatnonzero(kept).tolist())


def _unlisted(column: Column, condition: Condition, asked_at: Place) -> Iterator[Doubt]:
    """`is` and `not` together list every value, so that a new or mistyped one is not lost."""
    if not (condition.one_of and condition.none_of):
        return
    listed = {column.level(label, asked_at) for label in condition.one_of + condition.none_of}
    rows = {label: row for row, label in reversed(list(enumerate(column.labels())))}
    for label, row in rows.items():
        if label not in listed:
            message = (
                f"`where` neither keeps nor leaves out rows whose '{column.name}' is "
                f"'{label or ''}'. Correct the cell, or add the value to `is` or `not`."
            )
            yield Doubt("unread_samples", Problem(column.place(row), message), (column.place(row),))


def _samples_lost(
    table: Table, unmarked: Mapping[int, Column], kept: NDArray[np.bool_]
) -> Iterator[Doubt]:
    """The tests that `where` cuts, because some of their rows leave its column empty."""
    lactates = table.headed("lactate", "reading")
    for test in rows_of_each_test(table) if unmarked and lactates else ():
        left = [row for row in test if kept[row]]
        lost = [
            row
            for row in test
            if row in unmarked and any(is_reading(column.values[row]) for column in lactates)
        ]
        if left and lost:
            name = unmarked[lost[0]].name
            message = (
                f"`where` leaves out this sample, as it has no '{name}', and keeps the rest of its "
                f"test. Fill it in, or add `fill_down: {name}` to the data set."
            )
            problem = Problem(unmarked[lost[0]].place(lost[0]), message)
            yield Doubt("unread_samples", problem, tuple(map(table.row_place, left)))


def _with_rows(table: Table, rows: list[int]) -> Table:
    """A doubt about some rows goes when they do."""
    columns = {name: _rows_of(column, rows) for name, column in table.columns.items()}
    left = set(map(table.row_place, rows)) if table.doubts else set()
    doubts = tuple(
        doubt
        for doubt in table.doubts
        if not doubt.covers
        or any(place.cell or not place.line or place in left for place in doubt.covers)
    )
    return replace(replace(table, columns={}).take(rows), columns=columns, doubts=doubts)


def _rows_of(column: Column, rows: list[int]) -> Column:
    """Without its first row, a block would pass for more of the athlete above."""
    taken = column.take(rows)
    values = list(taken.values)
    for at, (before, row) in enumerate(pairwise(rows), start=1):
        follows_gap = row > before + 1 and is_blank(values[at])
        if follows_gap and not all(map(is_blank, column.values[before + 1 : row])):
            values[at] = UnfilledBlank()
    return replace(taken, values=values)


def _without_files_that_lack(table: Table, columns: list[Column]) -> Table:
    lacking = {
        table.row_place(row).file: Problem(column.place(row), str(value))
        for column in columns
        for row, value in enumerate(column.values)
        if isinstance(value, Absent)
    }
    if not lacking:
        return table
    rows = [row for row in range(table.row_count) if table.row_place(row).file not in lacking]
    if not rows:
        raise InputError(*lacking.values())
    return replace(table.take(rows), unreadable=(*table.unreadable, *lacking.values()))


def _passes(column: Column, condition: Condition, asked_at: Place) -> NDArray[np.bool_]:
    passes = np.ones(len(column.values), dtype=bool)
    level = partial(column.level, asked_at=asked_at)
    if condition.one_of:
        wanted = set(map(level, condition.one_of))
        passes &= [label in wanted for label in column.labels()]
    if condition.none_of:
        unwanted = set(map(level, condition.none_of))
        passes &= [label not in unwanted for label in column.labels()]
    for limit, compare in [
        (condition.at_least, np.greater_equal),
        (condition.at_most, np.less_equal),
        (condition.above, np.greater),
        (condition.below, np.less),
    ]:
        if limit is not None:
            passes &= compare(column.numbers(), limit)
    return passes
