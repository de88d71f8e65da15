"""Makes a table of one sheet."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from stagewise.data.cells import Value, is_blank
from stagewise.data.files.header import Header
from stagewise.data.files.sheet import Sheet, column_letters
from stagewise.data.files.summaries import foot_of, summary_rows
from stagewise.data.files.unread import hidden_rows, short_stages
from stagewise.data.table import Column, Table, by_name
from stagewise.data.vocabulary import DITTO
from stagewise.problems import InputError, Problem
from stagewise.spec.data import DataSettings

_DITTOS = DITTO | {f"{mark} " for mark in DITTO}


def plain_table(sheet: Sheet, header: Header, settings: DataSettings) -> Table:
    """All rows under the headings, without the notes and summaries among them."""
    repeats = sheet.rows[header.row : header.body]
    rows = [
        row
        for row, cells in enumerate(sheet.rows[header.body :], header.body)
        if cells and not _is_filler(cells) and cells not in repeats
    ]
    foot = foot_of(sheet, rows, len(header.names))
    if sheet.name is None:
        _check_widths(sheet, header, rows[:foot])
    summaries, doubts = summary_rows(sheet, rows[:foot], min(header.names))
    table = sheet_table(sheet, header, [r for r in rows[:foot] if r not in summaries], settings)
    message = "This row is taken for a note or a summary of other rows, and is left out."
    notes = [Problem(sheet.row_place(row), message) for row in [*sorted(summaries), *rows[foot:]]]
    return table.noting(notes, [*doubts, *short_stages(sheet, rows[:foot], rows[foot:], table)])


def _check_widths(sheet: Sheet, header: Header, rows: list[int]) -> None:
    """A stray separator moves every later value into the wrong column."""
    width = len(sheet.rows[header.row])
    for row in rows:
        if len(sheet.rows[row]) > width and not all(map(is_blank, sheet.rows[row][width:])):
            message = (
                f"This row has more cells than the headings on line {sheet.lines[header.row]}. "
                "Put any value with a comma in it between quotes, or add the missing heading."
            )
            raise InputError(Problem(sheet.row_place(row), message))


def _is_filler(cells: Sequence[Value]) -> bool:
    """An empty row, or a comment. #12 can be an id."""
    for cell in cells:
        if isinstance(cell, str) and cell.startswith("#"):
            return bool(re.match(r"#+ \D", cell)) or sum(not is_blank(c) for c in cells) == 1
        if not is_blank(cell):
            return False
    return True


def sheet_table(sheet: Sheet, header: Header, rows: list[int], settings: DataSettings) -> Table:
    cells = list(zip_longest(sheet.rows[header.row], *(sheet.rows[row] for row in rows)))
    names = dict(header.names)
    if not settings.fields:
        unheaded = (c for c in range(len(cells)) if c not in names)
        names |= {
            column: header.above.get(column, f"column {column_letters(column)}")
            for column in unheaded
            if not all(map(is_blank, cells[column]))
        }
    values = {
        column: list(cells[column][1:])
        for column, name in sorted(names.items())
        if column < len(cells) and not settings.ignores(sheet.file, sheet.name, column=name)
    }
    _fill_merged(sheet, rows, values)
    columns = [
        Column(
            names[column],
            found,
            sheet.places(rows, column),
            unit=header.units.get(column),
            above=header.above.get(column, ""),
        )
        for column, found in values.items()
    ]
    columns = list(map(_without_dittos, columns))
    positions = list(values)
    table = Table(
        by_name(columns, lambda index: sheet.place(header.row, positions[index])),
        len(rows),
        lambda row: sheet.row_place(rows[row]),
        header=sheet.row_place(header.row),
    )
    return table.noting(*hidden_rows(sheet, rows, table))


def _fill_merged(sheet: Sheet, rows: list[int], values: dict[int, list[Value]]) -> None:
    index = {row: position for position, row in enumerate(rows)} if sheet.merged else {}
    for (top, column), (bottom, _) in sheet.merged:
        if top in index and column in values:
            for row in range(top + 1, min(bottom, rows[-1]) + 1):
                if row in index:
                    values[column][index[row]] = sheet.at(top, column)


def _without_dittos(column: Column) -> Column:
    if not (marks := _DITTOS & column.distinct):
        return column
    values: list[Value] = [None]
    for value in column.values:
        values.append(values[-1] if value in marks else value)
    return replace(column, values=values[1:])
