"""Makes a table of one sheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from stagewise.data.cells import (
    AMBIGUOUS,
    Numeral,
    Value,
    as_text,
    fold,
    is_blank,
    is_missing,
    split_number,
)
from stagewise.data.dates import without_swapped_dates
from stagewise.data.files.header import Header, filled, is_word
from stagewise.data.files.sheet import Sheet, column_letters
from stagewise.data.table import Column, Table, by_name, label_key
from stagewise.data.vocabulary import DITTO, SHORT_SUMMARY_ROWS, SUMMARY_ROWS, SUMMARY_SCOPES
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.data import DataSettings

_FOOT_ROWS = 30
_DITTOS = DITTO | {f"{mark} " for mark in DITTO}
_STATISTICS = SUMMARY_ROWS | SHORT_SUMMARY_ROWS


def body_rows(sheet: Sheet, header: Header) -> tuple[list[int], list[Problem]]:
    """The rows of data, and a note on each line of text or summary at the table's foot."""
    repeats = [list(sheet.rows[row]) for row in range(header.row, header.body)]
    rows = [
        row
        for row in range(header.body, len(sheet.rows))
        if not _is_filler(sheet.rows[row]) and sheet.rows[row] not in repeats
    ]
    foot = _foot(sheet, rows, len(header.names))
    if sheet.name is None:
        _check_widths(sheet, header, rows[:foot])
    message = "This row is taken for a note or a summary under the table, and is left out."
    notes = [Problem(sheet.row_place(row), message) for row in rows[foot:]]
    return rows[:foot], [*_summaries_among(sheet, header, rows[:foot]), *notes]


def _summary_words(value: Value) -> set[str]:
    """The statistics that a cell such as "Group mean ± SD" names, if it says nothing else."""
    text = fold(re.sub(r"\(.*|95 ?%|[.:%±+/-]", " ", as_text(value)))
    words = {text} if text in SUMMARY_ROWS else set(text.split()) - SUMMARY_SCOPES
    return words if words <= _STATISTICS else set()


def _summaries_among(sheet: Sheet, header: Header, rows: list[int]) -> Iterator[Problem]:
    """Only a note: within the table, Mean or Total can be a name or a level."""
    column = min(header.names)
    first_rows = {sheet.at(row, column): row for row in reversed(rows)}
    for value, row in reversed(first_rows.items()):
        if isinstance(value, str) and _summary_words(value) & SUMMARY_ROWS:
            yield Problem(
                sheet.place(row, column),
                f"'{as_text(value)}' is read as data. If it is a summary of other rows, add "
                f'where: {{"{header.names[column]}": {{not: "{as_text(value)}"}}}} '
                "to the data set.",
            )


def _check_widths(sheet: Sheet, header: Header, rows: list[int]) -> None:
    """A stray separator moves every later value into the wrong column."""
    width = len(sheet.rows[header.row])
    for row in rows:
        if not all(map(is_blank, sheet.rows[row][width:])):
            message = (
                f"This row has more cells than the headings on line {sheet.lines[header.row]}. "
                "Put any value with a comma in it between quotes, or add the missing heading."
            )
            raise InputError(Problem(sheet.row_place(row), message))


def _is_filler(cells: Sequence[Value]) -> bool:
    """An empty row, or a comment. #12 can be an id."""
    first = next((cell for cell in cells if not is_blank(cell)), None)
    if isinstance(first, str) and first.startswith("#"):
        return bool(re.match(r"#+ \D", first)) or sum(not is_blank(cell) for cell in cells) == 1
    return first is None


def _foot(sheet: Sheet, rows: list[int], width: int) -> int:
    """Where the notes and summaries under a table start, as an index into `rows`."""
    foot = len(rows)
    for index in range(len(rows) - 1, max(0, len(rows) - _FOOT_ROWS), -1):
        cells = filled(sheet, rows[index])
        column, first = next(iter(cells.items()))
        words, after_gap = _summary_words(first), rows[index] > rows[index - 1] + 1
        if words and sum(sheet.at(row, column) == first for row in rows) == 1:
            # Max and SD can be athletes, so they only count in a block with another summary.
            foot = index if words & SUMMARY_ROWS or (after_gap and foot < len(rows)) else foot
        elif len(cells) <= min(2, width / 2) and all(map(is_word, cells.values())):
            # An absent athlete's row has few cells too, but follows the others without a gap.
            is_note = after_gap or (len(as_text(first).split()) > 4 and width > 2)
            foot = index if is_note else foot
        else:
            break
    return foot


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
    values = {column: list(cells[column][1:]) for column in sorted(names) if column < len(cells)}
    _fill_merged(sheet, rows, values)
    for found in values.values():
        _fill_dittos(found)
    if sheet.name is not None:  # A text file stores no dates, and may have millions of cells.
        values = {column: without_swapped_dates(found) for column, found in values.items()}

    def place(column: int, row: int) -> Place:
        return sheet.place(rows[row], column)

    columns = [
        Column(
            names[column],
            found,
            partial(place, column),
            unit=header.units.get(column),
            above=header.above.get(column, ""),
        )
        for column, found in values.items()
    ]
    positions = list(values)
    return Table(
        by_name(columns, lambda index: sheet.place(header.row, positions[index])),
        len(rows),
        lambda row: sheet.row_place(rows[row]),
        header=sheet.row_place(header.row),
    )


def _fill_merged(sheet: Sheet, rows: list[int], values: dict[int, list[Value]]) -> None:
    index = {row: position for position, row in enumerate(rows)} if sheet.merged else {}
    for (top, column), (bottom, _) in sheet.merged:
        if top in index and column in values:
            for row in range(top + 1, min(bottom, rows[-1]) + 1):
                if row in index:
                    values[column][index[row]] = sheet.at(top, column)


def _fill_dittos(values: list[Value]) -> None:
    if marks := _DITTOS.intersection(values):
        for row, value in enumerate(values):
            if value in marks:
                values[row] = values[row - 1] if row else None


def with_conventions(table: Table, settings: DataSettings) -> Table:
    """Empties the spec's own codes for "no value", and settles what 1,234 and 1.234 mean."""
    missing = {label_key(word) for word in settings.missing}
    texts = {
        name: {value for value in column.values if type(value) is str and "," in value}
        for name, column in table.columns.items()
    }
    mark = settings.decimal or (_decimal_mark(table) if any(texts.values()) else None)

    def settle(value: Value) -> Value:
        if missing and label_key(as_text(value)) in missing:
            return None
        parts = split_number(value) if mark and type(value) is str else None
        if not parts or not AMBIGUOUS.fullmatch(parts[0]):
            return value
        numeral = Numeral(value)
        is_decimal = ("," in parts[0]) == (mark == "comma")
        numeral.number = float(re.sub("[.,]", "." if is_decimal else "", parts[0]))
        return numeral

    columns = {
        name: replace(column, values=[settle(value) for value in column.values])
        if missing or mark == "comma" or (mark and texts[name])
        else column
        for name, column in table.columns.items()
    }
    return replace(table, columns=columns)


def _decimal_mark(table: Table) -> str | None:
    """The mark that the sheet's other numbers show, if they agree."""
    marks = set()
    for column in table.columns.values():
        for value in set(column.values):
            parts = (
                split_number(value) if isinstance(value, str) and not is_missing(value) else None
            )
            if parts and not AMBIGUOUS.fullmatch(parts[0]):
                found = re.findall("[.,]", parts[0])
                marks |= {found[-1]} if found and found.count(found[-1]) == 1 else set()
    return {",": "comma", ".": "point"}.get("".join(marks))
