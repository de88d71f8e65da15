"""Which rows make up each subject's each test."""

import datetime
import math
from bisect import insort
from collections import Counter
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import dataclass

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.checks.two_people import agreement
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, TestKey
from stagewise.analyses.lactate.reading.samples import SampleReader
from stagewise.analyses.lactate.reading.values import as_stroke
from stagewise.data.cells import (
    CellError,
    Id,
    Value,
    as_label,
    as_text,
    is_blank,
    or_none,
    remembered,
    repeats_above,
)
from stagewise.data.dates import DATE_AS_NUMBER, as_date, clock_time, looks_like_date, time_of_day
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table, usual_spellings
from stagewise.data.vocabulary import STROKES
from stagewise.problems import Problem

# Where each sample has its own time, a pause of this many minutes parts two tests.
_PAUSE = 45


@dataclass(frozen=True)
class UnassignedRows:
    """Rows with samples whose test cannot be told."""

    rows: list[int]
    problem: Problem
    subject: str | None


def _as_test_label(value: Value, date_order: str | None) -> str | None:
    return str(as_date(value, date_order)) if looks_like_date(value) else as_label(value)


def rows_by_test(
    table: Table, reader: SampleReader
) -> tuple[dict[TestKey, list[int]], list[UnassignedRows]]:
    """Each test's rows, and the rest. In a long table, an id may stand on its first row only."""
    columns, settings = reader.columns, reader.settings
    subjects, tests = columns.per_test["subject"], columns.per_test.get("test")
    # Under a heading such as "Date", 46106 and 20260325 are dates too.
    dated = tests is not None and (
        meaning_of(tests.name) == "date" or settings.test == settings.date
    )

    @remembered
    def label(value: Value) -> str | None:
        is_serial = dated and DATE_AS_NUMBER.fullmatch(as_text(value))
        return _as_test_label(as_date(value, None) if is_serial else value, settings.date_order)

    named_na = _rows_of_athlete_na(subjects, reader)
    cell, spellings = reader.cell, settings.spellings
    found: dict[TestKey, list[int]] = {}
    strays: list[UnassignedRows] = []
    above: TestKey | None = None
    named_at, last_cells = 0, None
    labels = tests.values if tests else subjects.values
    for row, cells in enumerate(zip(subjects.values, labels, strict=True)):
        if above and cells == last_cells and row not in named_na:
            found[above].append(row)
            continue
        subject = Id(subjects.values[row]) if row in named_na else cell(subjects, row, reader.label)
        if subject:
            subject, named_at = spellings.get(subject, subject), row
        test = cell(tests, row, label) if tests else ""
        last_cells = cells if subject and test is not None else None
        # A block with a name of its own does not belong to the id above it.
        is_another = not subject and False in agreement(columns.personal, named_at, row).values()
        if above and (not subject or test is None) and table.same_sheet(row - 1, row):
            if repeats_above(subjects.values[row]) and not is_another:
                subject = above[0]
            if tests and repeats_above(tests.values[row]) and subject == above[0]:
                test = above[1]
        if subject and test is not None:
            found.setdefault((subject, test), []).append(row)
            above = None if columns.wide else (subject, test)
            continue
        above, doubts = None, reader.take_doubts()
        if not reader.columns.sampled(row):
            continue
        last = strays[-1] if strays and not columns.wide else None
        goes_on = last and (last.subject, last.rows[-1]) == (subject, row - 1)
        if last and goes_on and table.same_sheet(row - 1, row):
            last.rows.append(row)
            continue
        column = tests if subject and tests else subjects
        message = f"These samples have no '{column.name}'. Fill it in"
        if column is subjects and is_another:
            message += ": they are of another person than those above."
        else:
            message += (
                f" or, if empty cells repeat the one above, add `fill_down: {column.name}` to the "
                "data set."
            )
        problem = doubts[0].problem if doubts else Problem(column.place(row), message)
        strays.append(UnassignedRows([row], problem, subject))
    return _with_usual_labels(found, reader), strays


def _with_usual_labels(
    found: dict[TestKey, list[int]], reader: SampleReader
) -> dict[TestKey, list[int]]:
    if not reader.settings.test:
        return found
    counts: Counter[str] = Counter()
    for (_, test), rows in found.items():
        counts[test] += len(rows)
    spelling = usual_spellings(counts, stated_order(reader.settings))
    merged: dict[TestKey, list[int]] = {}
    for (subject, test), rows in found.items():
        merged.setdefault((subject, spelling[test]), []).extend(rows)
    return {
        (subject, (f"{test} {time:%H:%M}" if time else test) + stroke): part
        for (subject, test), rows in merged.items()
        for time, session in _sessions(sorted(rows), test, reader)
        for stroke, part in _by_stroke(session, reader).items()
    }


def _by_stroke(rows: list[int], reader: SampleReader) -> dict[str, list[int]]:
    """The rows by what their label gains, where they hold whole tests in several strokes."""
    if not (column := reader.columns.per_test.get("stroke")):
        return {"": rows}
    parts: dict[str | None, list[int]] = {}
    stroke = None
    for row in rows:
        stroke = or_none(as_stroke, column.values[row]) or stroke
        parts.setdefault(stroke, []).append(row)
    fewest = min(map(len, parts.values())) * len(reader.columns.slots)
    # An unknown word may be a misspelling of the other.
    if len(parts) < 2 or fewest < LEAST_SAMPLES or not set(parts) <= set(STROKES.values()):
        return {"": rows}
    return {f" ({stroke})": part for stroke, part in parts.items()}


def _sessions(
    rows: list[int], label: str, reader: SampleReader
) -> Sequence[tuple[datetime.time | None, list[int]]]:
    """The rows of one day, parted by their times where these show several tests."""
    columns = reader.columns
    for column, time_in in [
        (columns.per_test.get("test"), time_of_day),
        (columns.clock, clock_time),
    ]:
        if not (column and len(set(map(column.values.__getitem__, rows))) > 1):
            continue
        for pause in (0, _PAUSE) if looks_like_date(label) else ():
            parts = _by_pauses(rows, column, time_in, pause)
            if _are_tests(list(parts.values()), reader):
                return list(parts.items())
    return [(None, rows)]


def _by_pauses(
    rows: list[int], column: Column, time_in: Callable[[Value], datetime.time | None], pause: int
) -> dict[datetime.time, list[int]]:
    """The rows by the time at which they start. Empty unless each has a time, or one above."""
    timed, time = [], None
    for row in rows:
        if (time := time if is_blank(value := column.values[row]) else time_in(value)) is None:
            return {}
        timed.append((60 * time.hour + time.minute, time, row))
    parts: dict[datetime.time, list[int]] = {}
    before = -math.inf
    for minute, time, row in sorted(timed):
        if minute - before > pause:
            part = parts[time] = []
        insort(part, row)
        before = minute
    return parts


def _are_tests(parts: list[list[int]], reader: SampleReader) -> bool:
    """Each has stages, over loads that the others have too. Late recovery samples are no test."""
    slots = len(reader.columns.slots)
    if len(parts) < 2 or min(map(len, parts)) * slots < LEAST_SAMPLES:
        return False
    loads = [[r.load for r in reader.samples(part) if r.sample.role == "stage"] for part in parts]
    reader.take_doubts()
    return min(map(len, loads)) >= LEAST_SAMPLES and max(map(min, loads)) <= min(map(max, loads))


def adjoining_tests(
    stray: UnassignedRows, key_of_row: dict[int, TestKey], table: Table, reader: SampleReader
) -> list[TestKey]:
    """The tests just above and below rows without an id, if the rows could be part of them."""
    if reader.columns.wide:
        return []
    first, last = stray.rows[0], stray.rows[-1]
    touched = []
    for upper, lower, other in [(first - 1, first, first - 1), (last, last + 1, last + 1)]:
        if other in key_of_row and table.same_sheet(upper, lower):
            loads = [found.load for found in reader.samples([upper, lower])]
            reader.take_doubts()
            runs_on = len(loads) == 2 and loads[0] < loads[1]
            # One or two rows are no test, and most often the end of the one above.
            if runs_on or (len(stray.rows) < LEAST_SAMPLES and other < first):
                touched.append(key_of_row[other])
    return touched


def _rows_of_athlete_na(subjects: Column, reader: SampleReader) -> set[int]:
    """NA is someone's initials where it stands for a whole test, and not for empty cells."""
    ids = subjects.values
    spellings = subjects.distinct & {"NA", "Na"}
    rows = {row for row, value in enumerate(ids) if value in spellings} if spellings else set()
    if reader.columns.wide:
        return {row for row in rows if reader.columns.sampled(row)}
    found: set[int] = set()
    for start in (row for row in rows if row - 1 not in rows):
        end = next(
            (r for r in range(start, len(ids)) if not (r in rows or is_blank(ids[r]))), len(ids)
        )
        # R writes NA into the empty cells under an id that stands on its block's first row.
        fills_block = (
            start > 0
            and not is_blank(ids[start - 1])
            and (start < 2 or ids[start - 2] != ids[start - 1])
        )
        if not fills_block and sum(reader.columns.sampled(row) for row in range(start, end)) > 2:
            found |= rows.intersection(range(start, end))
    return found


def stated_order(settings: Layout) -> list[str]:
    return [stated_label(label, settings.date_order) for label in settings.order]


def stated_label(label: str, date_order: str | None, known: Container[str] = ()) -> str:
    """A test's label in the spec, in the form that the data's labels have.

    A time of day counts only where a `known` label has it, as two tests of one day do.
    """
    with suppress(CellError):
        if day := _as_test_label(label, date_order):
            time = time_of_day(label)
            return f"{day} {time:%H:%M}" if time and f"{day} {time:%H:%M}" in known else day
    return as_text(label)
