"""What one cell means: nothing, a label or a number."""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from stagewise.data.vocabulary import MISSING, SPREADSHEET_ERRORS, UNITS

Value = str | float | int | bool | datetime.date | datetime.time | datetime.timedelta | None
Parsed = TypeVar("Parsed")


class CellError(Exception):
    """A cell cannot be read. The caller knows its place."""


class Fault(str):
    """In place of a value that cannot be had. It says why, and is an error only where used."""


class Absent(Fault):
    """The cell of a column that other files of the folder have, and this one has not."""


class UnfilledBlank(str):
    """An empty cell whose value above was filtered out, so that it repeats no other."""


class Id(str):
    """Text that is known to be an id, even if it is NA."""


class From1904(float):
    """A number that, if it is a date, counts its days from 1904."""


class Numeral(str):
    """Text such as 1,234, with the number that its file's decimal mark makes of it."""

    number: float

    def __eq__(self, other: object) -> bool:
        """Two files can mean different numbers by the same text."""
        is_same_number = not isinstance(other, Numeral) or other.number == self.number
        return is_same_number and str.__eq__(self, other) is True

    __hash__ = str.__hash__


PLAIN_NUMBER = re.compile(r"-?[0-9]{1,300}(\.[0-9]+)?")
_NUMBER = re.compile(r"([+-]?(?:\d[\d.,' ]*?)?[.,]?\d+[.,]?(?:[eE][+-]?\d+)?) ?([^\d\s.,:'].*)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad\0"))
_PLAIN_MARKS = str.maketrans("．，−–’", ".,--'")
_LONGEST_NUMBER = 80


def remembered(parse: Callable[[Value], Parsed]) -> Callable[[Value], Parsed]:
    """Caches a parser, since columns repeat few values many times."""
    return lru_cache(maxsize=100_000, typed=True)(parse)


def or_none(parse: Callable[..., Parsed], *arguments: object) -> Parsed | None:
    """The parsed cell, or None where it cannot be read."""
    try:
        return parse(*arguments)
    except CellError:
        return None


def tidy(text: str) -> str:
    """Without stray or invisible spaces, and with ü as one character however it was typed."""
    text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def fold(text: str) -> str:
    """The form in which headings and labels are compared."""
    return tidy(text).casefold()


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def is_blank(value: Value) -> bool:
    return value is None or (isinstance(value, str) and not (value and tidy(value)))


def repeats_above(value: Value) -> bool:
    return is_blank(value) and not isinstance(value, UnfilledBlank)


def is_missing(value: Value) -> bool:
    if isinstance(value, str):
        is_word_for_it = fold(value) in MISSING or value.strip() in ("NaN", "nan", "NAN")
        return is_word_for_it and not isinstance(value, Id)
    return value is None or value != value


def fault_of(value: Value) -> str | None:
    if isinstance(value, Fault):
        return str(value)
    if isinstance(value, str) and value.strip() in SPREADSHEET_ERRORS:
        return (
            f"The cell holds the spreadsheet error {value.strip()}. Correct its formula or, if "
            f'it means "no value", add missing: ["{value.strip()}"] to the data set.'
        )
    return None


def is_given(value: Value) -> bool:
    return not (is_missing(value) or fault_of(value))


def as_text(value: Value) -> str:
    """The cell as a person reads it. 7.0 is "7"; "007" stays "007"."""
    match value:
        case None:
            return ""
        case str():
            return tidy(value)
        case bool():
            return str(value).upper()
        case float():
            return f"{value + 0.0:.15g}" if abs(value) < 1e15 else f"{value:.0f}"
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
        case datetime.time(second=0, microsecond=0):
            return f"{value.hour}:{value.minute:02}"
    return str(value)


def as_label(value: Value) -> str | None:
    if fault := fault_of(value):
        raise CellError(fault)
    return None if is_missing(value) else as_text(value)


def unit_named(text: str) -> str | None:
    return UNITS.get(fold(text).strip("()[]").replace(" ", "").replace("⁻¹", "-1"))


def split_number(text: str) -> tuple[str, str | None] | None:
    """The digits and unit of text such as "2,5 mmol/l", or None if it is no number."""
    text = tidy(text).translate(_PLAIN_MARKS).removeprefix("'")
    if len(text) > _LONGEST_NUMBER or not (match := _NUMBER.fullmatch(text)):
        return None
    digits, suffix = match.groups()
    unit = unit_named(suffix) if suffix else None
    marks = sum(map(digits.count, ".,"))
    grouped = marks > 1 or " " in digits or "'" in digits
    if (suffix and not unit) or (grouped and not _GROUPED.fullmatch(digits)):
        return None
    return digits, unit


def looks_numeric(value: Value) -> bool:
    if isinstance(value, str):
        return bool(PLAIN_NUMBER.fullmatch(value) or split_number(value))
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_quantity(value: Value) -> tuple[float, str | None] | None:
    """A number and the unit typed with it, or None where the value is missing."""
    if isinstance(value, Numeral):
        parts = split_number(value)
        return value.number, parts[1] if parts else None
    if isinstance(value, str) and PLAIN_NUMBER.fullmatch(value):
        return float(value), None
    if (text := as_label(value)) is None:
        return None
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value), None
    if isinstance(value, datetime.date):
        raise CellError(
            f"The cell holds the date {text}, where a number should be. A spreadsheet makes a "
            "date of a number typed with the wrong decimal mark. Type the number again."
        )
    if not (parts := split_number(text)):
        raise CellError(
            f"'{text[:60]}' is not a number. Correct or empty the cell or, if it means "
            '"no value", list it under `missing` in the data set.'
        )
    digits, unit = parts
    if "," in digits and AMBIGUOUS.fullmatch(digits):
        raise CellError(
            f"'{text}' can be {digits.replace(',', '.')} or {digits.replace(',', '')}. "
            "Add `decimal: comma` or `decimal: point` to the data set."
        )
    if (grouped := _GROUPED.fullmatch(digits)) and not AMBIGUOUS.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    if not math.isfinite(number := float(digits.replace(",", "."))):
        raise CellError(f"'{text}' is too large to be a measurement. Correct the cell.")
    return number, unit


def as_number(value: Value, unit: str | None = None) -> float | None:
    """A number that, if it is typed with a unit, must have this one."""
    if (quantity := as_quantity(value)) is None:
        return None
    if unit and quantity[1] not in (None, unit):
        raise CellError(
            f"'{as_text(value)}' is in {quantity[1]}, but {unit} is expected here. "
            "Correct the cell, or the unit in the spec."
        )
    return quantity[0]


def split_unit(heading: str) -> tuple[str, str | None]:
    """The name and unit in a heading such as "Speed (km/h)" or "power_W"."""
    for gap in re.finditer(r"[ _,/]+|(?=[(\[])", heading[:_LONGEST_NUMBER]):
        if gap.start() and (unit := unit_named(heading[gap.end() :].replace("_", "/"))):
            return heading[: gap.start()].removesuffix(" in"), unit
    return heading, None


def natural_key(text: str) -> tuple[list[tuple[str, int, str]], str]:
    """Sorts 2 before 10, and P2 before P10."""
    parts = re.findall(r"(\D*)0*(\d*)", text.casefold())
    return [(word, len(digits), digits) for word, digits in parts], text
