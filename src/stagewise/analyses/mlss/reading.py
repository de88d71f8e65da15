"""Reads constant-load bouts from a table with a row for each sample."""

import datetime
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import median

from stagewise.analyses.lactate.reading.holding import covered_tests
from stagewise.analyses.lactate.reading.values import as_lactate, as_load
from stagewise.analyses.mlss.settings import MlssSettings
from stagewise.data.cells import CellError, Parsed, Value, as_label, natural_key, or_none
from stagewise.data.dates import as_date, date_order
from stagewise.data.table import Column, Table
from stagewise.data.times import as_duration, looks_like_time
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.today import today

# An ergometer's measured power wanders this far about the load that was set.
_SAME_LOAD = 0.03
_LONGEST_MINUTES = 120
_METERS_LOWEST = 0.5
_AT_REST = re.compile(r"rest\w*|pre|base\w*|ruhe|hvile|start", re.IGNORECASE)
_ONE_NUMBER = re.compile(r"[^\d+]*?(-?\d+(?:[.,]\d+)?)\D*")


@dataclass(frozen=True)
class Reading:
    minute: float
    lactate: float | None
    place: Place = field(repr=False)


@dataclass(frozen=True)
class Bout:
    subject: str
    date: datetime.date | None
    """None only where it cannot be read, or is hidden from strangers."""
    intensity: float | None
    """In the spec's unit, or in m/s for a pace."""
    readings: tuple[Reading, ...]
    """By minute."""
    place: Place = field(repr=False)
    name: str | None = None
    email: str | None = None
    problems: tuple[Problem, ...] = ()
    """Why it cannot be judged. For staff only: they may quote any cell."""
    is_left_out: bool = False

    @property
    def label(self) -> str:
        return self.date.isoformat() if self.date else ""

    @property
    def is_in_future(self) -> bool:
        return self.date is not None and self.date > today()

    def doubted(self, place: Place | None, message: str) -> "Bout":
        return replace(self, problems=(*self.problems, Problem(place, message)))


def as_minute(value: Value) -> float | None:
    """From 10, 10:00, "10 min" or a stacked heading such as "la.10". Rest is minute 0."""
    if (text := as_label(value)) is None:
        return None
    if looks_like_time(value):
        return (as_duration(value, longest_minutes=_LONGEST_MINUTES) or 0) / 60
    if _AT_REST.fullmatch(text):
        return 0
    number = _ONE_NUMBER.fullmatch(text)
    if not number or (minute := float(number[1].replace(",", "."))) > _LONGEST_MINUTES:
        raise CellError(f"'{text[:60]}' is no minute of a bout. Write it as in 10, or remove it.")
    return minute


def read_bouts(table: Table, settings: MlssSettings) -> tuple[list[Bout], list[Problem]]:
    """The bouts by subject and date, and the problems that belong to none."""
    rows = _Rows(table, settings)
    days: dict[tuple[str, str], list[int]] = defaultdict(list)
    unplaced = []
    for row, (subject, date) in enumerate(zip(rows.subjects, rows.dates, strict=True)):
        if rows.lactates[row] is None and not (subject and date):
            continue
        if subject:
            days[subject, str(date or "")].append(row)
        else:
            message = "This sample has no id. Fill it in, or add `fill_down` to the data set."
            unplaced.append(Problem(rows.columns["subject"].place(row), message))
            # It may belong to the bout above it, which would otherwise count as given up.
            rows.problems[max(row - 1, 0)].append(unplaced[-1])
    key_of_row = {row: key for key, own in days.items() for row in own}
    for key, doubt in covered_tests(table.doubts, table, key_of_row):
        if doubt.holds:
            (rows.problems[days[key][0]] if key else unplaced).append(doubt.problem)
    bouts = [bout for own in days.values() for bout in rows.bouts(own)]
    if not bouts:
        message = "No bout is filled in. Add one, or correct `subject` and `lactate`."
        raise InputError(*unplaced[:5], Problem(settings.place("subject"), message))
    bouts.sort(key=lambda bout: (natural_key(bout.subject), bout.label, bout.intensity or 0))
    for entry in settings.exclude:
        day = entry.subject, str(or_none(as_date, entry.test, rows.order) or "")
        if day not in days:
            message = f"'{entry.subject}' has no bout on {entry.test}. Correct or remove this."
            unplaced.append(Problem(entry.place(), message))
        bouts = [replace(b, is_left_out=True) if (b.subject, b.label) == day else b for b in bouts]
    return bouts, unplaced


class _Rows:
    """The table's cells as values, and by row what could not be read."""

    def __init__(self, table: Table, settings: MlssSettings) -> None:
        self.columns: dict[str, Column] = {}
        mistakes = Problems()
        for key in ("subject", "test", "intensity", "minute", "lactate", "name", "email"):
            if heading := getattr(settings, key):
                with mistakes.gathering():
                    self.columns[key] = table.column(heading, settings.place(key))
        mistakes.raise_any()
        self.problems: dict[int, list[Problem]] = defaultdict(list)
        self.order = settings.date_order or date_order(self.columns["test"].values)
        self.subjects = self._read("subject", as_label)
        self.dates = self._read("test", partial(as_date, order=self.order))
        self.loads = self._read("intensity", partial(as_load, unit=settings.unit, pace=None))
        self.minutes = self._read("minute", as_minute)
        self.lactates = self._read("lactate", lambda cell: as_lactate(cell, _METERS_LOWEST)[0])
        self.names, self.emails = self._read("name", as_label), self._read("email", as_label)

    def _read(self, key: str, parse: Callable[[Value], Parsed | None]) -> list[Parsed | None]:
        if not (column := self.columns.get(key)):
            return [None] * len(self.columns["subject"].values)
        values, reasons = column.attempt(parse)
        for row, reason in reasons.items():
            self.problems[row].append(Problem(column.place(row), reason))
        return values

    def bouts(self, rows: Sequence[int]) -> Iterator[Bout]:
        """One athlete's bouts of one day. A day without any sample is only planned."""
        if all(self.lactates[row] is None and not self.problems[row] for row in rows):
            return
        working = [row for row in rows if (self.minutes[row] or 0) > 0]
        loads = {self.loads[row] for row in working}
        if len({self.minutes[row] for row in working}) == len(working) or None in loads:
            yield self._bout(rows)
            return
        # The minutes start again, so each load is a bout of its own.
        for load in loads:
            yield self._bout(
                [r for r in rows if self.loads[r] == load or self.loads[r] not in loads]
            )

    def _bout(self, rows: Sequence[int]) -> Bout:
        first, place = rows[0], self.columns["lactate"].place
        timed = {row: minute for row in rows if (minute := self.minutes[row]) is not None}
        loads = {row: load for row in rows if (load := self.loads[row])}
        # A resting or warm-up sample may have a load of its own.
        loads = {row: load for row, load in loads.items() if timed.get(row, 0) > 0} or loads
        readings = [
            Reading(minute, self.lactates[row], place(row)) for row, minute in timed.items()
        ]
        bout = Bout(
            str(self.subjects[first]),
            self.dates[first],
            median(loads.values()) if loads else None,
            tuple(sorted(readings, key=lambda reading: reading.minute)),
            place(first),
            next(filter(None, (self.names[row] for row in rows)), None),
            next(filter(None, (self.emails[row] for row in rows)), None),
            tuple(problem for row in rows for problem in self.problems[row]),
        )
        if bout.problems:
            return bout
        for key, row, message in self._gaps(bout, rows, loads):
            return bout.doubted(self.columns[key].place(row), message)
        return bout

    def _gaps(
        self, bout: Bout, rows: Sequence[int], loads: dict[int, float]
    ) -> Iterator[tuple[str, int, str]]:
        """What keeps readable cells from making a bout: the column, the row and the remedy."""
        if not bout.date:
            yield "test", rows[0], "Fill in this bout's date, or add `fill_down` to the data set."
        if bout.is_in_future:
            yield "test", rows[0], "This is after today. Correct the cell, or this computer's date."
        if not bout.intensity:
            yield "intensity", rows[0], "Fill in this bout's load."
        for row, load in loads.items():
            if bout.intensity and abs(load / bout.intensity - 1) > _SAME_LOAD:
                yield "intensity", row, "The load changes within this bout. Correct the cell."
        seen: set[float] = set()
        for row in rows:
            if (minute := self.minutes[row]) is None and self.lactates[row] is not None:
                yield "minute", row, "Fill in this sample's minute."
            elif minute and minute in seen:
                yield "minute", row, "This bout has this minute twice. Correct or remove one row."
            seen.add(minute or 0)
