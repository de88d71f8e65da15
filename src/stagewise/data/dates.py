"""Dates as people spell them. 03/04/2026 is never guessed."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from stagewise.data.cells import CellError, From1904, Value, as_label, as_text, or_none, remembered

_BEFORE_TIME = r"(?:,? | ?[,;|@] ?| [-–/] |(?<=\d{4})[-–/]|_)(?:(?:kl\.?|at|um|à|om|ore|a las) )?"
_TIME = re.compile(
    rf"(?:(?:t|{_BEFORE_TIME})(?=\d\d?[:h])|(?<=\d{{4}}){_BEFORE_TIME}(?=\d\d?\.))"
    r"(?P<hour>\d\d?)[:.h](?P<minute>\d\d)(?:[:.]\d\d(?:[.,]\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?|z|utc|ces?t|uhr|h|[+-]\d\d:?\d\d)?$"
)
_WEEKDAY = r"(?:(?:mo|tu|we|th|fr|sa|su|di|mi|do|so|ma|ti|on|to|lø|sø)[a-z]*\.?,? )?"
_YEAR_FIRST = re.compile(r"(\d{4})[-/._ ](\d\d?|[^\W\d]{3,9})[-/._ ](\d\d?)")
_YEAR_LAST = re.compile(_WEEKDAY + r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)\.?")
_DAY_MONTH = re.compile(
    r"(?:[^\W\d]+\.?,? )?(\d\d?)(?:st|nd|rd|th)?(?: of)?[-. /]*([^\W\d]{3,9})[-., /]*(\d{4}|\d\d)"
)
_MONTH_DAY = re.compile(r"(?:\w+,? )?([^\W\d]{3,9})[-. /]+(\d\d?)(?:st|nd|rd|th)?[-, /]+(\d{4})")
_MONTH_YEAR = re.compile(r"(\d\d?|[^\W\d]{3,9})[-./ ]+((?:19|20)\d\d)")
DATE_AS_NUMBER = re.compile(r"(?P<days>[2-6]\d{4})([.,]\d+)?|(19|20)\d{6}")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_EPOCH_1904 = datetime.date(1904, 1, 1)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    names = {"sept": 9, "mrz": 3}
    for locale in ("it", "es", "fr", "nl", "da", "sv", "en", "de", "nb"):
        for number, name in get_month_names("wide", locale=locale).items():
            names |= {name.lower()[:length]: number for length in (3, 4, None)}
    # The French juin and juillet begin alike.
    del names["jui"]
    return names


@remembered
def _interpretations(value: Value) -> dict[str, tuple[int, int, int]]:
    """Year, month and day under each order that the spelling allows."""
    if isinstance(value, datetime.date):
        return {"any": (value.year, value.month, value.day)}
    if not isinstance(value, str) or len(value) > 60:
        return {}
    text = _TIME.sub("", as_text(value).lower())
    if (match := _YEAR_FIRST.fullmatch(text)) and (match[2].isdigit() or match[2] in _months()):
        month = int(match[2]) if match[2].isdigit() else _months()[match[2]]
        return {"any": (int(match[1]), month, int(match[3]))}
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), _year(match[4])
        both = {"day_first": (year, second, first), "month_first": (year, first, second)}
        # No country writes the month first with dots.
        return {"any": both["day_first"]} if match[2] == "." else both
    if (match := _DAY_MONTH.fullmatch(text)) and match[2] in _months():
        return {"any": (_year(match[3]), _months()[match[2]], int(match[1]))}
    if (match := _MONTH_DAY.fullmatch(text)) and match[1] in _months():
        return {"any": (int(match[3]), _months()[match[1]], int(match[2]))}
    return {}


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 69 else 1900)


def _possible(value: Value) -> dict[str, datetime.date]:
    dates = {}
    for order, parts in _interpretations(value).items():
        with suppress(ValueError):
            dates[order] = datetime.date(*parts)
    return dates


def looks_like_date(value: Value) -> bool:
    return bool(_interpretations(value))


def as_month(text: str) -> datetime.date | None:
    """The first day of a month such as 2026-03, 03.2026 or Mar 2026."""
    text = re.sub(r"^(\d{4})-(\d\d)$", r"\2-\1", text.lower())
    if not (match := _MONTH_YEAR.fullmatch(text)):
        return None
    month = int(match[1]) if match[1].isdigit() else _months().get(match[1], 0)
    return datetime.date(int(match[2]), month, 1) if 1 <= month <= 12 else None


def date_order(values: Iterable[Value]) -> str | None:
    """The order that dates such as 25/03/2026 show, if they agree."""
    orders = {next(iter(dates)) for dates in map(_possible, set(values)) if len(dates) == 1}
    orders.discard("any")
    return orders.pop() if len(orders) == 1 else None


def time_of_day(value: Value) -> datetime.time | None:
    """A date's time to the minute, where it has one."""
    if isinstance(value, datetime.datetime):
        hour, minute = value.hour, value.minute
    elif (serial := DATE_AS_NUMBER.fullmatch(as_text(value))) and serial[2]:
        hour, minute = divmod(round(float(serial[2].replace(",", ".")) * 1440) % 1440, 60)
    elif looks_like_date(value) and (time := _TIME.search(as_text(value).lower())):
        hour, minute = int(time["hour"]), int(time["minute"])
        hour = hour % 12 + 12 * (time["half"] == "p") if time["half"] else hour
    else:
        return None
    is_given = (hour or minute) and hour < 24 and minute < 60
    return datetime.time(hour, minute) if is_given else None


def clock_time(value: Value) -> datetime.time | None:
    """A time of day in a cell of its own."""
    return time_of_day(f"2000-01-01 {as_text(value)}")


def swapped_dates(values: Iterable[Value]) -> dict[Value, str]:
    """The dates of a column whose day and month may have been swapped, each with the reason.

    A spreadsheet that expects the month first stores a typed 03/04/2026 as 4 March, and leaves
    25/04/2026 as text. The sign is that no stored day is past 12, and every typed one is.
    """
    distinct = set(values)
    stored = {value for value in distinct if isinstance(value, datetime.date)}
    if not stored or any(date.day > 12 for date in stored):
        return {}
    typed = sorted(as_text(value) for value in distinct if len(_interpretations(value)) > 1)
    if not typed or any(len(_possible(text)) != 1 for text in typed):
        return {}
    return {
        date: (
            f"This date is stored as {date:%Y-%m-%d}, but may mean {date:%Y-%d-%m}: the column "
            f"also has '{typed[0]}' as text, so the spreadsheet may have swapped day and month. "
            "Type all of the column's dates again, as in 2026-03-25."
        )
        for date in stored
        if date.day != date.month
    }


def _in_order(possible: dict[str, datetime.date], order: str | None) -> set[datetime.date]:
    return {date for fits, date in possible.items() if order is None or fits in ("any", order)}


def day_key(text: str, order: str | None) -> str:
    """What two spellings of one day share. Other text, and a day with a time, stays as it is."""
    dates = set() if _TIME.search(text.lower()) else _in_order(_possible(text), order)
    return str(dates.pop()) if len(dates) == 1 else text


def as_date(value: Value, order: str | None) -> datetime.date | None:
    if (text := as_label(value)) is None:
        return None
    if number := DATE_AS_NUMBER.fullmatch(text):
        if number["days"]:
            epoch = _EPOCH_1904 if isinstance(value, From1904) else _SPREADSHEET_EPOCH
            return epoch + datetime.timedelta(days=int(number["days"]))
        value = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    possible = _possible(value)
    dates = _in_order(possible, order)
    if len(dates) > 1:
        raise CellError(
            f"'{text}' can be {possible['day_first']} or {possible['month_first']}. Add "
            "`date_order: day_first` or `date_order: month_first` to the analysis."
        )
    if not dates:
        read = f" when read {order.replace('_', ' ')}" if order and possible else ""
        raise CellError(f"'{text[:60]}' is no date{read}. Write it as in 2026-03-25.")
    return dates.pop()


def possible_dates(value: Value) -> list[datetime.date]:
    """The one date that a cell gives, or both where day and month may be in either order."""
    dates = (or_none(as_date, value, order) for order in ("day_first", "month_first"))
    return list(dict.fromkeys(filter(None, dates)))
