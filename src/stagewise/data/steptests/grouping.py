"""Which rows make up each subject's each test."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from stagewise.data.cells import (
    CellError,
    Id,
    Value,
    as_label,
    as_text,
    is_blank,
    is_missing,
    repeats_above,
)
from stagewise.data.dates import DATE_AS_NUMBER, as_date, looks_like_date
from stagewise.data.meanings import meaning_of
from stagewise.data.steptests.recorded import StepTest
from stagewise.data.steptests.samples import SampleReader
from stagewise.data.table import Column, Table, label_key, usual_spellings
from stagewise.problems import Problem
from stagewise.spec.layout import Layout


def as_test_label(value: Value, date_order: str | None) -> str | None:
    return str(as_date(value, date_order)) if looks_like_date(value) else as_label(value)


def rows_by_test(
    table: Table, settings: Layout, reader: SampleReader, date_order: str | None
) -> dict[tuple[str, str], list[int]]:
    """In a long table, an id or label may stand only on the first row of its block."""
    subjects, tests = reader.columns.per_test["subject"], reader.columns.per_test.get("test")
    # Under a heading such as "Date", 46106 and 20260325 are dates too.
    dated = tests is not None and (
        meaning_of(tests.name) == "date" or settings.test == settings.date
    )

    def label(value: Value) -> str | None:
        is_serial = dated and DATE_AS_NUMBER.fullmatch(as_text(value))
        return as_test_label(as_date(value, None) if is_serial else value, date_order)

    named_na = _rows_of_athlete_na(subjects, reader)
    keys: dict[int, tuple[str, str]] = {}
    for row in range(table.row_count):
        above = None if reader.columns.wide else keys.get(row - 1)
        known = len(reader.problems.found)
        subject = (
            Id(subjects.values[row]) if row in named_na else reader.cell(subjects, row, as_label)
        )
        subject = subject and settings.spellings.get(subject, subject)
        test = reader.cell(tests, row, label)
        if above and not (subject and (test or not tests)) and table.same_sheet(row - 1, row):
            subject = above[0] if repeats_above(subjects.values[row]) else subject
            if tests and repeats_above(tests.values[row]) and subject == above[0]:
                test = above[1]
        if subject and (test or not tests):
            keys[row] = subject, test or ""
        elif len(reader.problems.found) == known and _lactates(reader, row):
            column = tests if subject and tests else subjects
            reader.problems.add(
                column.place(row),
                f"These samples have no '{column.name}'. Fill it in or, if empty cells repeat "
                f"the one above, add `fill_down: {column.name}` to the data set.",
            )
    spelling = usual_spellings(Counter(test for _, test in keys.values()), stated_order(settings))
    groups: dict[tuple[str, str], list[int]] = {}
    for row, (subject, test) in keys.items():
        groups.setdefault((subject, spelling[test]), []).append(row)
    return groups


def _rows_of_athlete_na(subjects: Column, reader: SampleReader) -> set[int]:
    """NA is someone's initials where it stands for a whole test, and not for empty cells."""
    ids = subjects.values
    rows = {row for row, value in enumerate(ids) if value in ("NA", "Na")}
    if reader.columns.wide:
        return {row for row in rows if _lactates(reader, row)}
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
        if not fills_block and sum(_lactates(reader, row) for row in range(start, end)) > 2:
            found |= rows.intersection(range(start, end))
    return found


def _lactates(reader: SampleReader, row: int) -> int:
    columns = [slot["lactate"] for slot in reader.columns.slots if "lactate" in slot]
    return sum(not is_missing(column.values[row]) for column in columns)


def stated_order(settings: Layout) -> list[str]:
    return [stated_label(label, settings.date_order) for label in settings.order]


def stated_label(label: str, date_order: str | None) -> str:
    """A test's label in the spec, in the form that the data's labels have."""
    try:
        return as_test_label(label, date_order) or label
    except CellError:
        return as_text(label)


def _look(subject: str) -> str:
    """The id without case, accents, spaces and punctuation. 1.1 still differs from 11."""
    letters = unicodedata.normalize("NFKD", label_key(subject).casefold())
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", letters) or subject


def _tested_side_by_side(own: list[StepTest], others: list[StepTest]) -> bool:
    """Whether each has a whole test of one label, and not a part of the other's."""
    loads = {test.test: [s.intensity for s in test.samples if s.intensity] for test in own}
    pairs = (
        (loads.get(test.test, []), [s.intensity for s in test.samples if s.intensity])
        for test in others
    )
    return any(len(a) > 2 and len(b) > 2 and a[0] <= b[-1] and b[0] <= a[-1] for a, b in pairs)


def look_alikes(tests: list[StepTest], settings: Layout) -> Iterator[tuple[Problem, bool]]:
    """Each id that may be another spelling of one, and whether the data leave that open."""
    alike: dict[str, dict[str, list[StepTest]]] = {}
    for test in tests:
        alike.setdefault(_look(test.subject), {}).setdefault(test.subject, []).append(test)
    for spellings in alike.values():
        samples = {subject: sum(len(t.samples) for t in own) for subject, own in spellings.items()}
        usual, *others = sorted(spellings, key=lambda subject: (-samples[subject], subject))
        for other in others:
            if other in settings.spellings or usual in settings.spellings:
                continue
            is_open = not _tested_side_by_side(spellings[usual], spellings[other])
            message = (
                f"'{other}' looks like '{usual}' ({spellings[usual][0].place})"
                f"{'' if is_open else ', and is taken as another athlete'}. Add to the analysis "
                f'spellings: {{"{other}": "{usual}"}} if they are one athlete, or '
                f'spellings: {{"{other}": "{other}"}} if they are two.'
            )
            yield Problem(spellings[other][0].place, message), is_open
