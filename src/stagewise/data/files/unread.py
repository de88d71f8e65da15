"""Samples that stand in a file and are not read, or are read though a person hid them."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from stagewise.data.cells import as_text, fold, is_missing, or_none, split_unit
from stagewise.data.doubts import Doubt
from stagewise.data.files.blocks import Block, KnownReadings, speaks_of_recovery
from stagewise.data.files.forms import Form, split_label
from stagewise.data.files.sheet import Sheet, Spot
from stagewise.data.looks import lactate_in, number_in
from stagewise.data.meanings import families, meaning_of, names_last_stage
from stagewise.data.row_runs import athlete_columns, rows_of_each_test
from stagewise.data.table import Table
from stagewise.data.times import as_duration
from stagewise.data.vocabulary import NO, WORD, sample_class
from stagewise.problems import Place, Problem

_TIME = re.compile(r"\d+:\d\d|\d+(?:[.,]\d)? ?(?:min|se[ck]|s)\b")
# In seconds. A longer time is that of the whole test.
_LONGEST_STAGE = 600


def to_dismiss(place: Place, **more: str | int) -> str:
    """The sentence that ends a message, with the entry for the spec."""
    keys = {"file": place.file, "sheet": place.sheet, **more}
    entry = (f"{key}: {json.dumps(v, ensure_ascii=False)}" for key, v in keys.items() if v)
    return f"Otherwise add {{{', '.join(entry)}}} to the list `ignore` in the data set."


def first_unread(sheet: Sheet, blocks: list[Block], tables: Sequence[Table]) -> Block | None:
    known = _readings_in(tables)
    columns = [column for table in tables if table.row_count for column in table.columns.values()]
    fields = {column.place(0) for column in columns}
    words = {value for column in columns for value in column.values if isinstance(value, str)}
    has_other_samples = any(sample_class(word) in ("rest", "recovery") for word in words)
    has_other_samples |= any(0 in c.values for c in columns if meaning_of(c.name) == "intensity")

    def is_read(block: Block) -> bool:
        """A lone resting sample may equal a stage's by chance."""
        if sheet.place(*block.spots[0]) in fields:
            return True
        return known.covers(block) and (len(block.values) > 1 or has_other_samples)

    return next((block for block in blocks if not is_read(block)), None)


def _readings_in(tables: Iterable[Table]) -> KnownReadings:
    def series(table: Table) -> Iterator[list[float]]:
        parse = cache(lactate_in)
        for column in table.columns.values():
            yield list(filter(None, map(parse, column.values)))
        for members in families(table.columns).values():
            rows = zip(*(table.columns[name].values for name in members), strict=True)
            yield from (list(filter(None, map(parse, row))) for row in rows)

    return KnownReadings(found for table in tables for found in series(table))


def unread_block(sheet: Sheet, block: Block, table: Table) -> Doubt:
    row, column = block.spots[0]
    label = as_text(sheet.at(*block.heading)).rstrip(":")
    how = (
        f"To read it, add '{label}' to `fields`, and name that field in the analysis's `rest`."
        if meaning_of(label) == "rest"
        else "If these are samples of this test, move them into that table, each with its load "
        "or with words such as 'post 3 min'."
    )
    place = sheet.place(row, column)
    message = (
        f"This lactate stands outside the table of stages, and is not read. {how} "
        + to_dismiss(place, row=row + 1)
    )
    rows = tuple(map(table.row_place, range(table.row_count)))
    return Doubt("unread_samples", Problem(place, message), rows)


def unread_remarks(form: Form, table: Table) -> Iterator[Doubt]:
    """Where a form's words give a sample or cut the last stage short, and no field reads that."""
    read = {column.place(0) for column in table.columns.values() if table.row_count}
    for text, spot in form.labels if read else ():
        place, meanings = form.sheet.place(*spot), set(map(meaning_of, WORD.findall(text)))
        is_sample = "rest" in meanings or ("lactate" in meanings and speaks_of_recovery(text))
        if names_last_stage(text) and _is_cut_short(form, table, text, spot):
            message = (
                "The form says that the last stage was not finished, but its length is not read. "
                "Give it the label 'Last stage duration', add that to `fields`, and name it in "
                "`last_stage_duration`. If the last load allows for it already, `accept` the test."
            )
            yield Doubt("doubtful_stage", Problem(place, message), (table.row_place(0),))
        elif is_sample and place not in read and re.search(r"\d[.,]\d", text):
            message = "This sample is not read. Move it into the table, or `accept` the test."
            yield Doubt("unread_samples", Problem(place, message), (table.row_place(0),))


def _is_cut_short(form: Form, table: Table, text: str, spot: Spot) -> bool:
    """By a time in the words, beside them, or under a heading of times in a block below."""
    sheet, beside = form.sheet, form.right_of(*spot)
    value = beside and sheet.at(*beside)
    said = [(time, split_unit(text)[1]) for time in [value, *_TIME.findall(text)]] + [
        (sheet.at(row + 1, column), split_unit(label)[1])
        for label, (row, column) in form.labels
        if row == spot[0] + 1 and meaning_of(label) in ("stage_duration", "clock")
    ]
    loads = {number_in(v) for column in table.headed("intensity") for v in column.values} - {None}
    times = (or_none(as_duration, *pair) for pair in said if number_in(pair[0]) not in loads)
    lengths = (
        or_none(as_duration, length, unit)
        for label in (split_label(text)[0] for text, _ in form.labels)
        if meaning_of(label) == "stage_duration"
        for length, _, unit in form.values_labelled(label, below=False)
    )
    full = max(filter(None, lengths), default=_LONGEST_STAGE)
    places = {column.place(0) for column in table.columns.values()}
    is_read = any(c.values[0] for c in table.headed("last_stage_duration")) or (
        meaning_of(split_label(text)[0]) == "last_stage_duration"
        and sheet.place(*beside or spot) in places
    )
    is_denied = meaning_of(text) == "last_stage_done" and fold(as_text(value)) in NO
    return not is_read and (is_denied or any(time and time < full for time in times))


def unread_sheet(sheet: Sheet, block: Block, covers: Sequence[Place]) -> Doubt:
    place = sheet.place(*block.spots[0])
    message = (
        "This sheet holds lactate samples, and is not read. To read it, give it the headings of "
        "the other sheets, or list its own under `headings`; `sheet` chooses among sheets. "
    )
    return Doubt("unread_samples", Problem(place, message + to_dismiss(place)), tuple(covers))


def rows_it_may_belong_to(sheet: Sheet, tables: Sequence[Table]) -> list[Place]:
    """Those of the athletes that the sheet names. If it names nobody, it may be anybody's."""
    texts = {
        fold(as_text(value))
        for cells in sheet.rows
        for value in cells
        if isinstance(value, str) and value
    }
    named_by = [
        (row, column)
        for row, cells in sheet.top_rows.items()
        for column, value in cells.items()
        if meaning_of(as_text(value)) in ("subject", "name", "last_name")
    ]
    for row, column in named_by:
        texts |= {fold(as_text(sheet.at(at, column))) for at in range(row, len(sheet.rows))}
    texts.add(fold(sheet.name or ""))
    rows = [
        table.row_place(row)
        for table in tables
        for column in athlete_columns(table)
        for row, value in enumerate(column.values)
        if not is_missing(value) and fold(as_text(value)) in texts
    ]
    return rows or [Place(sheet.file, sheet.name if named_by else None)]


def hidden_rows(sheet: Sheet, rows: list[int], table: Table) -> tuple[list[Problem], list[Doubt]]:
    """Hiding a whole test tidies the sheet. Hiding one of its stages may be meant to drop it."""
    hidden = {at for at, row in enumerate(rows) if row in sheet.hidden_rows}
    if not hidden:
        return [], []
    message = (
        f"Hidden rows are read like the others: {len(hidden)}, from here on. To leave one out, "
        "delete it or use `where`."
    )
    notes = [Problem(table.row_place(min(hidden)), message)]
    cells = (cell for c in table.headed("lactate", "reading") for cell in enumerate(c.values))
    has_lactate = {row for row, value in cells if not is_missing(value)}
    message = (
        "This row is hidden, and the rest of its test is not. Show it or delete it, or use "
        "`exclude` to leave its sample out. `accept` keeps it as a part of the test."
    )
    doubts = [
        Doubt("doubtful_stage", Problem(place := table.row_place(stages[0]), message), (place,))
        for test in ([] if sheet.filtered else rows_of_each_test(table))
        if not hidden.issuperset(sampled := has_lactate.intersection(test))
        and (stages := sorted(hidden.intersection(sampled)))
    ]
    return notes, doubts
