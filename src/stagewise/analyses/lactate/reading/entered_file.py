"""The file of typed tests: a long table that a spreadsheet may open and save in its own way."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from stagewise.analyses.lactate.reading.entered_journal import (
    Row,
    changes_since,
    is_done,
    read_journal,
    with_change,
)
from stagewise.data.cells import Value, natural_key, or_none
from stagewise.data.dates import as_date, clock_time, date_order, possible_dates
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.text import read_text_file
from stagewise.data.table import Column, Table, heading_key
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.entered import journal_path

OF_SAMPLE = ("stage", "load", "lactate", "heart_rate", "rpe")
OF_TEST = (
    *("name", "birth_date", "sex", "email", "group", "mass", "max_heart_rate", "heart_rate_limit"),
    *("stage_duration", "last_stage_duration", "stop_reason", "stroke", "incline"),
)
HEADINGS = (
    *("subject", "date", "test", *OF_SAMPLE, *OF_TEST),
    *("sport", "unit", "analysis", "new_athlete", "time", "status", "entry"),
)
NUMBERS = ("load", "lactate", "heart_rate", "rpe", "mass", "incline")
RUNNING, FINISHED = "running", "finished"
NEW_ID = "NEW-"
"""What the id of an athlete who was typed without one begins with."""
_NEEDED = ("subject", "date", "load", "lactate", "sport", "unit", "status", "entry")
_DECIMAL = re.compile(r"(\d+)[.,](\d+)")
# A spreadsheet would run =1+1, and change 007, 4:00, 1e5, TRUE and MAR1.
_LEFT_ALONE = re.compile(
    r"|0|[1-9]\d{0,9}|(?!(true|false|wahr|falsch|u?sann)$|[a-zäæ]{3,9}[ ./-]*\d+$)[^\W\d_].*",
    re.IGNORECASE,
)
_REVISION = re.compile(r"revision (\d{1,12})")


@dataclass(frozen=True)
class TypedTest:
    """One test's rows as text, by heading."""

    rows: tuple[Row, ...]
    at: tuple[int, ...] = ()
    """Each row's index in the sheet."""

    def __getitem__(self, heading: str) -> str:
        return next(filter(None, (row.get(heading) for row in self.rows)), "")

    @property
    def is_finished(self) -> bool:
        return all(row["status"].casefold() != RUNNING for row in self.rows)

    def without_planned_stages(self) -> "TypedTest":
        end = max((n for n, row in enumerate(self.rows, 1) if is_done(row)), default=1)
        return replace(self, rows=self.rows[:end], at=self.at[:end])

    def changed(self, cells: Row, stage: str | None = None) -> "TypedTest":
        """With these cells in the row of one stage, or in all rows."""
        rows = ({**row, **cells} if stage in (None, row["stage"]) else row for row in self.rows)
        return replace(self, rows=tuple(rows))


@dataclass(frozen=True)
class EnteredFile:
    sheet: Sheet
    """Its first row holds the headings."""
    has_semicolons: bool = False

    @cached_property
    def headings(self) -> list[str]:
        """Its own, with those that the lab added, and then any that it lacks."""
        known = {heading_key(name): name for name in HEADINGS}
        own = [known.get(heading_key(str(cell)), str(cell)) for cell in self.sheet.rows[0]]
        return [*own, *(name for name in HEADINGS if name not in own)]

    @property
    def revision(self) -> int | None:
        """How often the page had written it. A heading outlasts sorting and deleting rows."""
        found = filter(None, map(_REVISION.fullmatch, self.headings))
        return next((int(match[1]) for match in found), None)

    def rows_of(self, entry: str) -> tuple[Row, ...]:
        return self.test(entry).rows if entry in self.indices else ()

    @cached_property
    def indices(self) -> dict[str, list[int]]:
        """Each entry's rows. Those of a test that was added by hand share its athlete and date."""
        entry, subject, date = map(self.headings.index, ("entry", "subject", "date"))
        found: dict[str, list[int]] = {}
        for at, row in enumerate(self.sheet.rows):
            if at and any(row):
                cell = self.sheet.at
                key = cell(at, entry) or f"{cell(at, subject)} {cell(at, date)}"
                found.setdefault(str(key), []).append(at)
        return found

    def test(self, entry: str) -> TypedTest:
        rows = {at: self._row(at) | {"entry": entry} for at in self.indices[entry]}
        if len({row["stage"] for row in rows.values()} - {""}) < len(rows):
            rows = {at: row | {"stage": str(n)} for n, (at, row) in enumerate(rows.items())}
        order = sorted(rows, key=lambda at: natural_key(rows[at]["stage"]))
        return TypedTest(tuple(rows[at] for at in order), tuple(order))

    def entries(self, running: bool) -> list[str]:
        status = self.headings.index("status")
        return [
            entry
            for entry, own in self.indices.items()
            if running == any(str(self.sheet.at(at, status)).casefold() == RUNNING for at in own)
        ]

    def _row(self, at: int) -> dict[str, str]:
        cells = (str(cell).strip().removeprefix("'") for cell in self.sheet.rows[at])
        row = dict.fromkeys(self.headings, "") | dict(zip(self.headings, cells, strict=False))
        row |= {key: with_point(row[key]) for key in NUMBERS if "," in row[key]}
        if row["date"] and not _is_iso(row["date"]):
            # The entry's name holds its day, and so shows how a spreadsheet has spelt it.
            days = possible_dates(row["date"])
            own = next((day for day in days if f"{day:%Y%m%d}" in row["entry"]), None)
            row["date"] = str(own or or_none(as_date, row["date"], self._order) or row["date"])
        if len(row["time"]) != len("12:00") and (time := clock_time(row["time"])):
            row["time"] = f"{time:%H:%M}"
        return row

    @cached_property
    def _order(self) -> str | None:
        date = self.headings.index("date")
        return date_order(self.sheet.at(own[0], date) for own in self.indices.values())

    def table(self, tests: Iterable[TypedTest]) -> Table:
        """These tests' rows, one test after another, with the cells that they stand in."""
        pairs = [pair for test in tests for pair in zip(test.at, test.rows, strict=True)]
        at, sheet = [at for at, _ in pairs], self.sheet
        columns = {
            name: Column(name, [row[name] for _, row in pairs], sheet.places(at, column))
            for column, name in enumerate(self.headings)
            if name in HEADINGS
        }
        return Table(columns, len(at), lambda row: sheet.row_place(at[row]))

    def with_test(self, entry: str, rows: Sequence[Row], revision: int) -> "EnteredFile":
        """With these rows in the place of the entry's. No other cell changes."""
        own, stamp = self.indices.get(entry, []), f"revision {revision}"
        headings = [stamp if _REVISION.fullmatch(name) else name for name in self.headings]
        headings += [stamp] * (stamp not in headings)
        cells: list[Sequence[Value]] = [headings, *self.sheet.rows[1:]]
        for at in reversed(own):
            del cells[at]
        start = own[0] if own else len(cells)
        cells[start:start] = [[self._stored(row, name) for name in headings] for row in rows]
        sheet = Sheet(self.sheet.file, None, cells, lines=range(1, len(cells) + 1))
        return EnteredFile(sheet, self.has_semicolons)

    def _stored(self, row: Row, heading: str) -> str:
        """Text that a spreadsheet would run or change gets an apostrophe before it."""
        text = row.get(heading, "")
        if heading in NUMBERS and _DECIMAL.fullmatch(text):
            return text.replace(".", ",") if self.has_semicolons else text
        is_own_day = heading == "date" and _is_iso(text) and text.replace("-", "") in row["entry"]
        return text if is_own_day or _LEFT_ALONE.fullmatch(text) else f"'{text}"

    def content(self) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=";" if self.has_semicolons else ",").writerows(self.sheet.rows)
        # Without the byte order mark, Excel takes the file for its own code page.
        return text.getvalue().encode("utf-8-sig", errors="replace")


def with_point(text: str) -> str:
    return _DECIMAL.sub(r"\1.\2", text)


def _is_iso(text: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", text))


_last: dict[Path, tuple[bytes, EnteredFile]] = {}


def remember(path: Path, content: bytes, file: EnteredFile) -> EnteredFile:
    """Spares parsing a season's tests again for each typed value."""
    _last.clear()
    _last[path] = content, file
    return file


def read_entered(path: Path) -> EnteredFile:
    """With the values that were typed after this copy of the file was opened in a spreadsheet."""
    file = _as_saved(path)
    if file.revision is not None:
        journal = read_journal(journal_path(path))
        for revision, entry, change in changes_since(file.revision, journal):
            file = file.with_test(entry, with_change(file.rows_of(entry), change), revision)
    return file


def _as_saved(path: Path) -> EnteredFile:
    """Without a file, one that holds no test. Raises InputError where it cannot be read."""
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return EnteredFile(Sheet(path.name, None, [HEADINGS]))
    except OSError as error:
        message = f"The file cannot be opened: {error.strerror}. Close it in other programs."
        raise InputError(Problem(Place(path.name), message)) from None
    if (known := _last.get(path)) and known[0] == content:
        return known[1]
    sheet = read_text_file(content, path.name)
    own = [heading_key(str(cell)) for cell in sheet.rows[0]] if sheet.rows else []
    if wrong := [name for name in _NEEDED if own.count(heading_key(name)) != 1]:
        message = f"The first row must have one heading '{wrong[0]}'. Put it back, and save as CSV."
        raise InputError(Problem(Place(path.name, line=1), message))
    return remember(path, content, EnteredFile(sheet, b";" in content.partition(b"\n")[0]))
