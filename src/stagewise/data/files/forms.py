"""A form: one test on a sheet, with labelled values around its stage table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath

from stagewise.data.cells import (
    Absent,
    Fault,
    Value,
    as_text,
    fold,
    is_blank,
    split_unit,
    unit_named,
)
from stagewise.data.files.header import Header, filled, is_reading, is_word, top_rows
from stagewise.data.files.sheet import Sheet, Spot, column_number
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, heading_key
from stagewise.data.vocabulary import THRESHOLD_NAME, sample_class
from stagewise.problems import InputError, Place, Problem, suggest
from stagewise.spec.data import FormField

_STAGE_NAME = re.compile(r"S ?\d+|[IVX]+\.?")


class Form:
    """The stage table ends where words follow an empty row. Other cells are labels and values."""

    def __init__(self, sheet: Sheet, header: Header, anchor: int | None, labels: set[str]) -> None:
        self.sheet = sheet
        self._labels = {heading_key(label) for label in labels}
        self._merged_to = dict(sheet.merged)
        columns = self._table_columns(header, anchor)
        self.header = replace(header, names={column: header.names[column] for column in columns})
        self.rows = self._body(header, columns)
        self._columns = set(columns)

    def _end_of(self, row: int, column: int) -> Spot:
        return self._merged_to.get((row, column), (row, column))

    def _is_label(self, value: Value) -> bool:
        key = heading_key(as_text(value))
        return as_text(value).endswith(":") or bool({key, split_unit(key)[0]} & self._labels)

    def _body(self, header: Header, columns: list[int]) -> list[int]:
        rows: list[int] = []
        covered = header.body
        for row in range(header.body, len(self.sheet.rows)):
            cells = {c: value for c, value in filled(self.sheet, row).items() if c in columns}
            if not cells:
                continue
            after_gap = row > covered + 1
            if rows and self._ends_table(header, rows[0], row, cells, after_gap):
                break
            rows.append(row)
            covered = max(self._end_of(row, column)[0] for column in cells)
        return rows

    def _ends_table(
        self, header: Header, top: int, row: int, cells: dict[int, Value], after_gap: bool
    ) -> bool:
        column, first = next(iter(cells.items()))
        text, below = as_text(first), self.sheet.at(row + 1, column)
        readings = sum(map(is_reading, cells.values()))
        meaning = meaning_of(header.names[column])
        is_id = meaning in ("subject", "name", "test", "date") or below == first
        if readings and is_id and not self._is_label(first):
            return False
        if _is_result(first) and not _is_result(self.sheet.at(top, column)):
            return True
        # Numbers under a lone "Recovery" are minutes, not loads.
        if len(cells) == 1 and sample_class(text) == "recovery" and is_reading(below):
            return True
        named = is_word(first) and (sample_class(text) or _STAGE_NAME.fullmatch(text))
        goes_on = readings > 0 if named else readings > 1 and not is_word(first)
        return (after_gap or self._is_label(first)) and not goes_on

    def _table_columns(self, header: Header, anchor: int | None) -> list[int]:
        """The run of headings with most readings, and other runs that hold only readings."""
        runs: list[list[int]] = []
        beside: set[int] = set()
        for column in sorted(header.names):
            following = self._end_of(header.row, column)[1] + 1
            if self._is_label(header.names[column]) and not self._readings(header, [column]):
                beside |= {column, following}
            elif column not in beside:
                joins = runs and self._end_of(header.row, runs[-1][-1])[1] + 1 == column
                runs[-1:] = [[*runs[-1], column]] if joins else [*runs[-1:], [column]]
        main = max(runs, key=lambda run: (anchor in run, self._readings(header, run)), default=[])
        body = self._body(header, main)
        return [
            column
            for run in runs
            if run is main or not any(is_word(self.sheet.at(row, run[0])) for row in body[1:3])
            for column in run
            if run is main or self._readings(header, run) > 1
        ]

    def check_one_table(self) -> None:
        """A second test under the first would be lost."""
        headings = {c: heading_key(name) for c, name in self.header.names.items()}
        for row in range(self.header.body, len(self.sheet.rows)):
            again = all(
                heading_key(as_text(self.sheet.at(row, c))) == headings[c] for c in headings
            )
            under = replace(self.header, body=row + 1)
            if again and sum(self._readings(under, [column]) > 1 for column in headings) > 1:
                message = (
                    "A second table of stages starts here, and a form holds one test. Move each "
                    "test to a sheet of its own, or make one table with a column for the athlete."
                )
                raise InputError(Problem(self.sheet.row_place(row), message))

    def unread_samples(self) -> tuple[Problem, ...]:
        """A note on the first row under the table that may hold a sample, such as recovery."""
        for row in range(max(self.rows, default=len(self.sheet.rows)) + 1, len(self.sheet.rows)):
            cells = [v for column, v in filled(self.sheet, row).items() if column in self._columns]
            is_sample = cells and (is_reading(cells[0]) or sample_class(as_text(cells[0])))
            if is_sample and any(map(is_reading, cells[1:])):
                message = (
                    f"The table of stages ends on row {self.rows[-1] + 1}, so this row is not "
                    "read. If it holds a sample, move it into the table, with its load or with "
                    "words such as 'post 3 min'."
                )
                return (Problem(self.sheet.row_place(row), message),)
        return ()

    def _readings(self, header: Header, columns: list[int]) -> int:
        rows = range(header.body, header.body + 6)
        return sum(is_reading(self.sheet.at(row, column)) for row in rows for column in columns)

    @cached_property
    def labels(self) -> list[tuple[str, Spot]]:
        """The words outside the stage table, in reading order."""
        inside = {*range(self.header.row, self.header.body), *self.rows}
        return [
            (as_text(value), (row, column))
            for row, cells in top_rows(self.sheet).items()
            for column, value in cells.items()
            if not (row in inside and column in self._columns) and is_word(value)
        ]

    def below(self, row: int, column: int) -> Spot:
        return self._end_of(row, column)[0] + 1, column

    def right_of(self, row: int, column: int) -> Spot | None:
        """The value's cell: the next one or, if that is empty, the one after. Never a label."""
        start = self._end_of(row, column)[1] + 1
        cells = filled(self.sheet, row)
        in_table = self.header.row <= row <= max(self.rows, default=-1)
        found = start if start in cells else start + 1
        if found not in cells or (in_table and found in self._columns):
            return None
        # After a gap, a unit belongs to the empty cell, and a word with a value is the next label.
        after_gap = found > start and is_word(cells[found])
        if after_gap and (unit_named(as_text(cells[found])) or found + 1 in cells):
            return None
        return None if self._is_label(cells[found]) else (row, found)

    def values_labelled(self, label: str, below: bool) -> Iterator[tuple[Value, Place, str | None]]:
        """The value, its cell and its unit, wherever this label stands."""
        wanted = heading_key(label)
        for text, (row, column) in self.labels:
            before, after = split_label(text)
            name, unit = split_unit(heading_key(before))
            if wanted not in (name, heading_key(before), heading_key(text)):
                continue
            if after and wanted != heading_key(text):
                yield after, self.sheet.place(row, column), unit
            elif spot := self.below(row, column) if below else self.right_of(row, column):
                unit = unit or unit_named(as_text(self.sheet.at(spot[0], spot[1] + 1)))
                yield self.sheet.at(*spot), self.sheet.place(*spot), unit
            else:
                yield None, self.sheet.place(row, column + 1), None


def _is_result(value: Value) -> bool:
    # "At rest" and "3 (threshold)" name a sample.
    text = fold(value) if isinstance(value, str) else ""
    return bool(THRESHOLD_NAME.fullmatch(text)) and not (
        sample_class(text) or re.match(r"\d+ \(", text)
    )


def split_label(text: str) -> tuple[str, str]:
    """The two parts of "Name: Ann" typed in one cell. The colon of "(m:ss)" parts nothing."""
    colon = re.search(r":(?![^(]*\))", text)
    return (text[: colon.start()].strip(), text[colon.end() :].strip()) if colon else (text, "")


def read_field(name: str, field: FormField, form: Form, covers: list[Form], rows: int) -> Column:
    """A column that repeats the field's value. A label may also stand on a cover sheet."""
    sheet, unit = form.sheet, None
    value: Value
    if field.name_of:
        value = PurePosixPath(sheet.file).stem if field.name_of == "file" else sheet.name
        place = Place(sheet.file, sheet.name)
    elif field.cell:
        letters = field.cell.rstrip("0123456789")
        spot = int(field.cell.removeprefix(letters)) - 1, column_number(letters)
        value, place = sheet.at(*spot), sheet.place(*spot)
    else:
        value, place, unit = _by_label(field, [form, *covers])
    return Column(name, [value] * rows, lambda _: place, unit=unit)


def _by_label(field: FormField, forms: list[Form]) -> tuple[Value, Place, str | None]:
    label = field.label or field.below or ""
    for form in forms:
        found = list(form.values_labelled(label, below=bool(field.below)))
        given = [entry for entry in found if not is_blank(entry[0])]
        if len({as_text(entry[0]) for entry in given}) > 1:
            message = (
                f"The label '{label}' gives one value here and another at {given[1][1].cell}. "
                "Name the field by its cell, as in {cell: B3}."
            )
            return Fault(message), given[0][1], None
        if found:
            return (given or found)[0]
    sheet = forms[0].sheet
    remedy = suggest(label, [text for text, _ in forms[0].labels])
    return Absent(f"The form has no label '{label}'. {remedy}"), Place(sheet.file, sheet.name), None
