"""A form: one test on a sheet, with labelled values around its stage table."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from math import inf, isclose

from stagewise.data.cells import Value, as_text, split_unit, unit_named
from stagewise.data.files.blocks import Block, is_among_results, lactate_blocks, names_result
from stagewise.data.files.header import Header
from stagewise.data.files.sheet import Sheet, Spot
from stagewise.data.looks import is_reading, is_word, lactate_in, number_in
from stagewise.data.meanings import meaning_of
from stagewise.data.table import heading_key
from stagewise.data.vocabulary import THRESHOLD_NAME, sample_class
from stagewise.problems import Place

_FURTHER_LABELS = (
    *("test", "date", "sport", "mass", "max_heart_rate", "group", "rest", "stage_duration"),
    *("last_stage_duration", "private_note", "first_name", "last_name", "birth_date", "email"),
    *("vo2max", "incline", "detail", "heart_rate_limit", "stop_reason", "stroke"),
)
IN_A_FORM = ("subject", "name", *_FURTHER_LABELS)
"""What the labels around a form's table may mean."""
_STAGE_NAME = re.compile(r"S ?\d+|[IVX]+\.?")


class SheetForm:
    """The stage table ends where words follow an empty row. Other cells are labels and values."""

    def __init__(
        self,
        sheet: Sheet,
        header: Header,
        anchor: int | None,
        labels: Collection[str],
        others: Mapping[str, str] | None = None,
    ) -> None:
        """`others` has the usual label for each other one that may stand in its place."""
        self.sheet = sheet
        self._usual = {
            heading_key(other): heading_key(name) for other, name in (others or {}).items()
        }
        self._asked = {heading_key(label) for label in labels}
        self._asked |= {other for other, name in self._usual.items() if name in self._asked}
        self._merged_to = dict(sheet.merged)
        columns = self._table_columns(header, anchor)
        self.header = replace(header, names={column: header.names[column] for column in columns})
        self.rows = self._body(header, columns)
        self._columns = set(columns)

    def _end_of(self, row: int, column: int) -> Spot:
        return self._merged_to.get((row, column), (row, column))

    def _is_label(self, value: Value) -> bool:
        key = heading_key(as_text(value))
        return as_text(value).endswith(":") or bool({key, split_unit(key)[0]} & self._asked)

    def _body(self, header: Header, columns: list[int]) -> list[int]:
        rows: list[int] = []
        covered = header.body
        resumes_at = 0
        for row in range(header.body, len(self.sheet.rows)):
            cells = {c: value for c, value in self.sheet.filled(row).items() if c in columns}
            if not cells or row < resumes_at:
                continue
            after_gap = row > covered + 1 and row != resumes_at
            is_remark = not any(map(is_reading, cells.values()))
            if is_remark and (resumes_at := self._next_stage(header, columns, rows, row)):
                continue
            if rows and self._ends_table(header, rows[0], row, cells, after_gap):
                break
            rows.append(row)
            covered = max(self._end_of(row, column)[0] for column in cells)
        return rows

    def _next_stage(self, header: Header, columns: list[int], rows: list[int], remark: int) -> int:
        """The row under a remark on which the loads go on by their usual step, else 0."""
        column = next((c for c in columns if meaning_of(header.names[c]) == "intensity"), None)
        words = self.sheet.filled(remark).values()
        if column is None or any(names_result(w) or sample_class(as_text(w)) for w in words):
            return 0
        before = [number_in(self.sheet.at(row, column)) for row in rows[-2:]]
        for row in range(remark + 1, remark + 4):
            if load := number_in(self.sheet.at(row, column)):
                first, second = (*filter(None, before), 0, 0)[:2]
                is_step = second > first and isclose(load - second, second - first)
                return row if is_step and not is_among_results(self.sheet, row, column + 1) else 0
        return 0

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
        # Directly under the stages, "Max" is the last of them.
        is_threshold = partial(names_result, names=THRESHOLD_NAME)
        if is_threshold(first) and not is_threshold(self.sheet.at(top, column)):
            return True
        # Numbers under a lone "Recovery" are minutes, not loads.
        if len(cells) == 1 and sample_class(text) == "recovery" and is_reading(below):
            return True
        named = is_word(first) and _names_sample(text)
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
        body = self._body(header, main)[1:3]

        def belongs(run: list[int]) -> bool:
            """It is no set of labels, nor a table of its own such as that of recovery."""
            twice = all("lactate" in {meaning_of(header.names[c]) for c in r} for r in (run, main))
            is_apart = twice or any(is_word(self.sheet.at(row, run[0])) for row in body)
            return not is_apart and self._readings(header, run) > 1

        return [column for run in runs if run is main or belongs(run) for column in run]

    def samples_outside(self) -> Iterator[Block]:
        if not self.rows:
            return
        taken = {(row, column) for row in [self.header.row, *self.rows] for column in self._columns}
        for block in [*lactate_blocks(self.sheet), *self._rows_left_under()]:
            left = {s: v for s, v in zip(block.spots, block.values, strict=True) if s not in taken}
            # What is left of the table's own column stands under it.
            if left and block.heading not in taken - {(self.rows[-1], block.heading[1])}:
                taken.update(left)
                yield Block(block.heading, tuple(left), tuple(left.values()))

    def _rows_left_under(self) -> Iterator[Block]:
        """The samples in the column of lactate, under the table's end and without headings."""
        columns = [c for c, name in self.header.names.items() if meaning_of(name) == "lactate"]
        if not columns:
            return
        column, top = columns[0], self.rows[-1]
        last = {
            c: max(number_in(self.sheet.at(row, c)) or 0 for row in self.rows) or inf
            for c, name in self.header.names.items()
            if meaning_of(name) == "intensity"
        }
        found: dict[Spot, float] = {}
        for row in range(self.rows[-1] + 1, len(self.sheet.rows)):
            cells = {c: value for c, value in self.sheet.filled(row).items() if c in self._columns}
            if not any(map(is_reading, cells.values())):
                top = row if self.sheet.filled(row) and not found else top
                continue
            first, lactate = next(iter(cells.values())), lactate_in(cells.get(column))
            heads = self.sheet.filled(top) if top > self.rows[-1] else {}
            named = meaning_of(as_text(heads.get(column)))
            # No threshold lies above the last stage.
            goes_higher = any((number_in(cells.get(c)) or 0) > load for c, load in last.items())
            is_sample = not is_word(first) or _names_sample(as_text(first)) or goes_higher
            is_result = any(map(names_result, heads.values())) or named not in (None, "lactate")
            if (
                lactate
                and is_sample
                and not is_result
                and not is_among_results(self.sheet, row, column)
            ):
                found[row, column] = lactate
        block = Block((top, column), tuple(found), tuple(found.values()))
        if found and not block.is_calculated:
            yield block

    def _readings(self, header: Header, columns: list[int]) -> int:
        rows = range(header.body, header.body + 6)
        return sum(is_reading(self.sheet.at(row, column)) for row in rows for column in columns)

    @cached_property
    def labels(self) -> list[tuple[str, Spot]]:
        """The words outside the stage table, in reading order."""
        inside = {*range(self.header.row, self.header.body), *self.rows}
        return [
            (as_text(value), (row, column))
            for row, cells in self.sheet.top_rows.items()
            for column, value in cells.items()
            if not (row in inside and column in self._columns) and is_word(value)
        ]

    def below(self, row: int, column: int) -> Spot:
        return self._end_of(row, column)[0] + 1, column

    def right_of(self, row: int, column: int) -> Spot | None:
        """The value's cell: the next one or, if that is empty, the one after. Never a label."""
        start = self._end_of(row, column)[1] + 1
        cells = self.sheet.filled(row)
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
            if wanted not in (
                name,
                heading_key(before),
                heading_key(text),
                self._usual.get(heading_key(before)),
            ):
                continue
            if after and wanted != heading_key(text):
                yield after, self.sheet.place(row, column), unit
            elif spot := self.below(row, column) if below else self.right_of(row, column):
                unit = unit or unit_named(as_text(self.sheet.at(spot[0], spot[1] + 1)))
                yield self.sheet.at(*spot), self.sheet.place(*spot), unit
            else:
                yield None, self.sheet.place(row, column + 1), None


def _names_sample(text: str) -> bool:
    return bool(sample_class(text) or _STAGE_NAME.fullmatch(text))


def split_label(text: str) -> tuple[str, str]:
    """The two parts of "Name: Ann" or "Test on 25.03.2026". The colon of "(m:ss)" parts nothing."""
    colon = re.search(r":(?![^(]*\))| (?=\d\d?[./-]\d\d?[./-]\d\d|\d{4}-\d\d-\d\d)", text)
    return (text[: colon.start()].strip(), text[colon.end() :].strip()) if colon else (text, "")


def has_subject_column(sheet: Sheet, header: Header) -> bool:
    """In a form, "Name" can stand beside the headings. Then other labels stand under it."""
    return any(
        meaning_of(name) in ("subject", "name", "last_name")
        and not any(
            meaning_of(as_text(sheet.at(header.row + down, column))) in _FURTHER_LABELS
            for down in (1, 2, 3)
        )
        and (not name.endswith(":") or all(n.endswith(":") for n in header.names.values()))
        for column, name in header.names.items()
    )
