"""Samples that stand in a file and are not read, or are read though a person hid them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from stagewise.data.cells import as_text, fold, is_missing, or_none
from stagewise.data.dates import looks_like_date
from stagewise.data.doubts import Doubt
from stagewise.data.files.blocks import Block, KnownReadings, speaks_of_recovery
from stagewise.data.files.forms import SheetForm, split_label
from stagewise.data.files.sheet import Sheet, Spot
from stagewise.data.looks import lactate_in, number_in
from stagewise.data.meanings import families, meaning_of, names_last_stage
from stagewise.data.row_runs import athlete_columns, rows_of_each_test
from stagewise.data.table import Table
from stagewise.data.times import as_duration
from stagewise.data.vocabulary import NO, WORD, sample_class
from stagewise.problems import Place, Problem
from stagewise.spec.yaml_text import as_yaml

_TIME = re.compile(r"\d+:\d\d|\d+(?:[.,]\d)? ?(?:min|se[ck]|s)\b")
# In seconds. A longer time is that of the whole test.
_LONGEST_STAGE = 600
# Under its title: a row each for the load, the heart rate and the time.
_BLOCK_ROWS = 3
_CUT_SHORT = (
    "This says that the last stage was cut short, but its length is not read. Put it in a cell "
    "that `last_stage_duration` names or, if the last load allows for it, `accept` the test."
)


def to_dismiss(**keys: str | int | None) -> str:
    """The sentence that ends a message, with the entry for the spec."""
    entry = as_yaml({key: value for key, value in keys.items() if value})
    return f"Otherwise add {entry} to the list `ignore` in the data set."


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
        + to_dismiss(file=sheet.file, sheet=sheet.name, row=row + 1)
    )
    rows = tuple(map(table.row_place, range(table.row_count)))
    return Doubt("unread_samples", Problem(place, message), rows)


def unread_remarks(form: SheetForm, table: Table) -> Iterator[Doubt]:
    """Where a form's words give a sample, a date or a short last stage, and no field reads it."""
    read = {column.place(0) for column in table.columns.values() if table.row_count}
    is_dated = any(looks_like_date(v) for c in table.columns.values() for v in c.values[:1])
    for text, spot in form.labels if read else ():
        place, meanings = form.sheet.place(*spot), set(map(meaning_of, WORD.findall(text)))
        value = (beside := form.right_of(*spot)) and form.sheet.at(*beside)
        is_sample = "rest" in meanings or ("lactate" in meanings and speaks_of_recovery(text))
        covers = (table.row_place(0),)
        if names_last_stage(text) and _is_cut_short(form, table, text, spot):
            yield Doubt("doubtful_stage", Problem(place, _CUT_SHORT), covers)
        elif is_sample and place not in read and re.search(r"\d[.,]\d", text):
            message = "This sample is not read. Move it into the table, or `accept` the test."
            yield Doubt("unread_samples", Problem(place, message), covers)
        elif looks_like_date(value) and not (is_dated or meaning_of(text) or place in read):
            message = "This date is not read. Add its label to `fields`, or `accept` the test."
            yield Doubt("doubtful_date", Problem(place, message), covers)


def _is_cut_short(form: SheetForm, table: Table, text: str, spot: Spot) -> bool:
    """By a time in the words, beside or under them, or in a block of which they are the title."""
    label = split_label(text)[0]
    said = [*form.values_labelled(label, False), *((t, None, None) for t in _TIME.findall(text))]
    full, lasts = None, table.headed("last_stage_duration")
    for other, (row, _) in ((split_label(text)[0], at) for text, at in form.labels):
        meaning = meaning_of(other)
        values = list(form.values_labelled(other, False)) if meaning else []
        if meaning == "last_stage_duration":
            lasts += [c for c in table.columns.values() if c.place(0) == values[0][1]]
        in_block = 0 < row - spot[0] <= _BLOCK_ROWS and meaning_of(f"last stage {other}")
        if other == label or (in_block and meaning in ("stage_duration", "clock")):
            said += [*values, *form.values_labelled(other, True)]
        elif meaning == "stage_duration":
            full = or_none(as_duration, values[0][0], values[0][2])
    loads = {number_in(v) for column in table.headed("intensity") for v in column.values} - {None}
    times = (or_none(as_duration, v, unit) for v, _, unit in said if number_in(v) not in loads)
    is_denied = meaning_of(label) == "last_stage_done" and fold(as_text(said[0][0])) in NO
    is_read = any(column.values[0] for column in lasts)
    return not is_read and (is_denied or any(t and t < (full or _LONGEST_STAGE) for t in times))


def short_stages(sheet: Sheet, rows: list[int], foot: list[int], table: Table) -> Iterator[Doubt]:
    """Doubts the tests of a list whose rows, or the notes under them, cut the last stage short."""
    is_open = rows and table.headed("lactate") and not table.headed("last_stage_duration")
    for row in [*rows, *foot] if is_open else ():
        for column, text in enumerate(sheet.rows[row]):
            time = isinstance(text, str) and " " in text and _TIME.search(text)
            if (
                time
                and names_last_stage(str(text))
                and 0 < (or_none(as_duration, time[0]) or 0) < _LONGEST_STAGE
            ):
                problem = Problem(sheet.place(row, column), _CUT_SHORT)
                yield Doubt("doubtful_stage", problem, (sheet.row_place(min(row, rows[-1])),))


def unread_sheet(sheet: Sheet, block: Block, covers: Sequence[Place]) -> Doubt:
    place = sheet.place(*block.spots[0])
    message = (
        "This sheet holds lactate samples, and is not read. To read it, give it the headings of "
        "the other sheets, or list its own under `headings`; `sheet` chooses among sheets. "
    )
    message += to_dismiss(file=sheet.file, sheet=sheet.name)
    return Doubt("unread_samples", Problem(place, message), tuple(covers))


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
