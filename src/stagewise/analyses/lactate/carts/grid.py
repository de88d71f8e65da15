"""What the makers' readers share: a table of breaths under headings, and labels around it."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from stagewise.analyses.lactate.carts.identity import (
    Identity,
    birth_marks,
    mark,
    name_marks,
    possible_days,
)
from stagewise.analyses.lactate.carts.recording import LOADS, UNITS, CartError
from stagewise.data.cells import Value, as_text, fold
from stagewise.data.files.sheet import Sheet
from stagewise.data.table import Floats
from stagewise.data.times import with_hours
from stagewise.measures import PULSE

Channels = dict[str, Floats]

HEAD_ROWS = 300
# Loads have many names in many languages, so their units tell them apart.
_HEADINGS = {
    "vo2": "vo2",
    "vco2": "vco2",
    "ventilation": "ve( btps)?",
    "heart_rate": PULSE,
    **dict.fromkeys(LOADS, "(?!mark|gps|pred|soll).+"),
}
_LABELS = {
    "last": "last ?name|surname|(nach)?name|etternavn|efternamn|efternavn|achternaam|cognome|nom"
    "|apellidos?|navn|namn|naam",
    "first": "first ?name|vorname|fornavn|förnamn|voornaam|nome|prénom|nombre",
    "number": "id ?1?|id code|id-?nummer|idnr|identification|file number",
    "born": r"d\.?o\.?b|date of birth|birth ?date|geburts(datum|tag)|fødselsdato|födelsedatum"
    "|geboortedatum|data di nascita|date de naissance|fecha de nacimiento",
    "day": "test[ -]?(date|datum|dato)|date|datum|dato|start ?(time|zeit|tid)|data( del)? test"
    "|date du test|fecha( de la prueba)?",
}
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
_THOUSANDS = re.compile(r"\d[.,' \u00a0\u202f]\d{3}|\d[,' \u00a0\u202f]\d{3}\.\d+|\d\D\d{3},\d+")
_DAY, _LONGEST = 86_400, 5 * 3600


def heading(value: Value) -> str:
    """V'O2 (STPD) and VO₂ are both vo2."""
    text = fold(as_text(value)).replace("₂", "2")
    return re.sub(r"['’´`\u0307]| \((stpd|btps)\)", "", text)


def unit(value: Value) -> str:
    return re.sub(r"[ ()\[\]]", "", fold(as_text(value)))


@dataclass(frozen=True)
class Grid:
    """A sheet, and its row of headings that has VO2 among them."""

    sheet: Sheet
    row: int
    headings: Sequence[str]

    @property
    def has_primes(self) -> bool:
        """Whether it writes V'O2."""
        return any(re.match("v['’´]o", fold(as_text(cell))) for cell in self.sheet.rows[self.row])

    def below(self, rows: int) -> list[str]:
        """A row of units."""
        return [unit(self.sheet.at(self.row + rows, at)) for at in range(len(self.headings))]

    def breaths(self, time: int, units: Sequence[str]) -> tuple[Floats, Channels]:
        """The times in the column `time`, and each series whose heading and unit are known."""
        clock = [_time(row[time]) if time < len(row) else None for row in self._body]
        rows = [row for row, at in zip(self._body, clock, strict=True) if at]
        series: Channels = {}
        for name, pattern in _HEADINGS.items():
            for at, text in enumerate(self.headings):
                known = UNITS[name].get(units[at])
                if known and name not in series and re.fullmatch(pattern, text):
                    values = numbers(rows, at, grouped=units[at] == "ml/min") * known
                    series |= {name: values} if np.any(values > 0) else {}
        return _seconds([at for at in clock if at], units[time]), series

    @property
    def _body(self) -> Sequence[Sequence[Value]]:
        return self.sheet.rows[self.row + 1 :]

    def identity(self, left_of: int = 0) -> Identity:
        """From the labels above the table, and those in the columns to the left of it."""
        above, beside = self.sheet.rows[: self.row], self.sheet.rows[self.row : self.row + 30]
        return header_identity([*above, *(row[:left_of] for row in beside)])


def grids(sheet: Sheet) -> Iterator[Grid]:
    for at, row in enumerate(sheet.rows[:HEAD_ROWS]):
        # Few cells have an o near their start, which spares tidying the others.
        short = (c for c in row if type(c) is str and len(c) < 20 and "o" in c[1:5].lower())
        if "vo2" in map(heading, short):
            yield Grid(sheet, at, [heading(cell) for cell in row])


def header_identity(rows: Sequence[Sequence[Value]], day: Value = None) -> Identity:
    """Reads a header in which each value stands to the right of its label."""
    found: dict[str, Value] = {}
    for row in rows:
        for at, cell in enumerate(row):
            label = fold(cell).rstrip(":. ") if isinstance(cell, str) else ""
            for key, pattern in _LABELS.items() if label else ():
                # A label may span two cells. Further to the right stands the next label.
                if re.fullmatch(pattern, label) and not found.get(key):
                    found[key] = _value(row[at + 1 :], is_alone=not any(row[:at]))
    return Identity(
        name_marks(f"{as_text(found.get('first'))} {as_text(found.get('last'))}"),
        mark(as_text(found.get("number"))),
        birth_marks(found.get("born")),
        [each.isoformat() for each in possible_days(day or found.get("day"))],
    )


def _value(cells: Sequence[Value], is_alone: bool) -> Value:
    filled = [cell for cell in cells if as_text(cell)]
    if is_alone and len(filled) == 1 and not as_text(filled[0]).endswith(":"):
        return filled[0]
    return cells[0] if cells else None


def numbers(rows: Sequence[Sequence[Value]], column: int, grouped: bool = False) -> Floats:
    """A column with either decimal mark. `grouped`: 2,345 is over two thousand."""
    cells = [row[column] if column < len(row) else None for row in rows]
    return np.array([_number(cell, grouped) for cell in cells], float)


def _number(cell: Value, grouped: bool = False) -> float:
    if isinstance(cell, int | float):
        return cell
    if isinstance(cell, str):
        if grouped and not cell.isdigit() and _THOUSANDS.fullmatch(cell := cell.strip()):
            cell = cell[0] + cell[2:]
        with suppress(ValueError):
            return number if math.isfinite(number := float(cell.replace(",", "."))) else math.nan
    return math.nan


def _time(cell: Value) -> tuple[float, str] | None:
    """A time in seconds with its form, "h:m:s" or "m:s", or a bare "number"."""
    if isinstance(cell, datetime.datetime):
        cell -= datetime.datetime(1899, 12, 31)
    if isinstance(cell, datetime.time | datetime.timedelta):
        return with_hours(cell) or 0, "h:m:s"
    if isinstance(cell, str) and (match := _CLOCK.fullmatch(cell.strip())):
        seconds = float(match[1] or 0) * 3600 + float(match[2]) * 60 + _number(match[3])
        return seconds, "h:m:s" if match[1] else "m:s"
    return None if math.isnan(number := _number(cell)) else (number, "number")


def _seconds(times: Sequence[tuple[float, str]], stated: str) -> Floats:
    seconds = np.array([time for time, _ in times], float)
    forms = np.array([form for _, form in times], str)
    with_hours, bare = forms == "h:m:s", forms == "number"
    if bare.all():
        is_share_of_day = stated != "min" and np.all(seconds < 1)
        seconds *= _DAY if is_share_of_day else 60 if stated == "min" else 1
    # A spreadsheet takes 26:24 for 26 hours and 24 minutes.
    elif np.any(seconds > _LONGEST) and not np.any(seconds[with_hours].round() % 60):
        seconds[with_hours] /= 60
    # A list of events below the table starts again from the beginning, with words for values.
    seconds[bare & ~bare.all()] = np.nan
    return seconds


def only_breaths(time: Floats, series: Channels) -> tuple[Floats, Channels]:
    """Only the rows that are breaths, with NaN for the zeros that stand for no value."""
    if "vo2" not in series:
        raise CartError("It has no VO2 in mL/min or L/min. Export it again with that column.")
    kept = (series["vo2"] > 0) & (time >= 0)
    time = time[kept]
    if len(time) < 2:
        raise CartError("It holds no breaths. Export it again.")
    if np.any(np.diff(time) < -1) or time[-1] > _LONGEST:
        raise CartError(
            "Its times do not run forward through one test of at most 5 hours. Export it again, "
            "and do not sort it."
        )
    return np.maximum.accumulate(time), {
        name: np.where(values > 0, values, 0 if name in LOADS else np.nan)[kept]
        for name, values in series.items()
        if np.any(values[kept] > 0)
    }
