"""Paces and durations, typed as text, as a spreadsheet's time or as a number."""

import datetime
import math
import re
from collections.abc import Iterable, Sequence

from stagewise.data.cells import (
    CellError,
    Value,
    as_label,
    as_quantity,
    as_text,
    fold,
    or_none,
    unit_named,
)
from stagewise.data.vocabulary import sample_class

_CLOCK = re.compile(r"(?:(\d{1,2}):)?(\d{1,3})[:'’′](\d\d(?:[.,]\d+)?)(?:[\"”″]|'')? ?(\D.*)?")
_HOURS = re.compile(r"(\d{1,2}):(\d\d):([0-5]\d(?:[.,]\d+)?)(?: ?(?:AM|min))?")
# In m/s, from a weak swimmer to a cyclist.
_SLOWEST, _FASTEST = 0.3, 20
LATEST_FIRST_RECOVERY = 10
"""In minutes. A later first sample is more likely timed from the start of the test."""


def looks_like_time(value: Value) -> bool:
    return isinstance(value, datetime.time | datetime.timedelta) or (
        isinstance(value, str) and bool(_CLOCK.fullmatch(value.strip()))
    )


def _clock_seconds(value: Value, longest_minutes: float, unit: str) -> float:
    """A spreadsheet stores a typed 4:30 as 4 h 30 min, so too long a time is read as m:ss."""
    if (seconds := with_hours(value)) is not None:
        return seconds / 60 if _is_too_long(seconds, longest_minutes) else seconds
    match = _CLOCK.fullmatch(as_text(value))
    if not match or float(match[3].replace(",", ".")) >= 60:
        raise CellError(f"'{as_text(value)}' is no time. Write it as m:ss, as in 4:30.")
    if match[4] and unit_named(match[4]) not in ("min", unit):
        raise CellError(f"'{as_text(value)}' is not in {unit}. Correct the cell, or `unit`.")
    return int(match[1] or 0) * 3600 + int(match[2]) * 60 + float(match[3].replace(",", "."))


def with_hours(value: Value) -> float | None:
    """The seconds of a spreadsheet's time, or of the h:mm:ss that it exports."""
    if isinstance(value, datetime.timedelta):
        return round(value.total_seconds(), 2)
    if isinstance(value, datetime.time):
        whole = value.hour * 3600 + value.minute * 60 + value.second
        return round(whole + value.microsecond / 1e6, 2)
    if isinstance(value, str) and (match := _HOURS.fullmatch(value.strip())):
        return int(match[1]) * 3600 + int(match[2]) * 60 + float(match[3].replace(",", "."))
    return None


def _is_too_long(seconds: float, longest_minutes: float) -> bool:
    return seconds >= longest_minutes * 60 and seconds % 60 == 0


def intended_times(times: Sequence[tuple[Value, int]]) -> dict[Value, str]:
    """The m:ss that was meant by each of one sheet's times, given with its longest minutes.

    A stored 0:30:00 is half an hour, or a typed 0:30. Most of the sheet's times show which.
    """
    stored = [(v, seconds, most) for v, most in times if (seconds := with_hours(v))]
    too_long = sum(_is_too_long(seconds, most) for _, seconds, most in stored)
    hours = sum(seconds >= 3600 for _, seconds, _ in stored)
    if 2 * hours > len(stored) and all(seconds % 60 == 0 for _, seconds, _ in stored):
        # Nobody times a stage or a sample to under 5 seconds.
        meant = {value: seconds // 60 for value, seconds, _ in stored if seconds >= 300}
    elif too_long == 1 < len(stored) or 4 * too_long < len(stored):
        meant = {value: seconds for value, seconds, most in stored if seconds == most * 60}
    else:
        meant = {}
    return {value: f"{seconds // 60:.0f}:{seconds % 60:02.0f}" for value, seconds in meant.items()}


def as_duration(value: Value, unit: str | None = None, longest_minutes: int = 15) -> float | None:
    """A duration in seconds. A bare number is in `unit`, else in minutes unless far too long."""
    if looks_like_time(value):
        return _clock_seconds(value, longest_minutes, "min")
    if (quantity := as_quantity(value)) is None:
        return None
    number, unit = quantity[0], quantity[1] or unit
    if number < 0 or unit not in (None, "min", "s"):
        raise CellError(f"'{as_text(value)}' is no duration. Write it as m:ss, as in 4:30.")
    in_seconds = unit == "s" or (unit is None and number >= 2 * longest_minutes)
    return number if in_seconds else number * 60


def as_measured_time(value: Value, longest_minutes: float) -> float | None:
    """The seconds of a cell in a column of times, where a bare number could be in any unit."""
    if looks_like_time(value):
        return _clock_seconds(value, longest_minutes, "min")
    if (text := as_label(value)) is None:
        return None
    raise CellError(f"'{text}' is no time. Write it as m:ss, or list it under `missing`.")


def longest_minutes_in(values: Iterable[Value]) -> float:
    """For `as_measured_time`. Hours that have no seconds are m:ss that a spreadsheet misread."""
    hours = [seconds for seconds in map(with_hours, values) if seconds and seconds >= 3600]
    return 60 if sum(seconds % 60 == 0 for seconds in hours) > 0.8 * len(hours) else math.inf


def as_pace(value: Value, unit: str, convention: str | None) -> float | None:
    """A pace in seconds. Zero stands for rest."""
    if (text := as_label(value)) is None:
        return None
    if looks_like_time(value):
        seconds = _clock_seconds(value, 30, unit)
    else:
        minutes, typed_unit = as_quantity(value) or (0, None)
        per_distance = unit.replace("min/", "s/")
        if typed_unit not in (None, "min", "s", unit, per_distance):
            raise CellError(f"'{text}' is not in {unit}. Correct the cell, or `unit`.")
        # Swimmers write a time under a minute without its 0:.
        in_seconds = convention == "seconds" or (unit == "min/100m" and 40 <= minutes < 60)
        if in_seconds or typed_unit in ("s", per_distance):
            seconds = minutes
        elif minutes > 30:
            raise CellError(
                f"'{text}' is no pace in {unit}. Write it as m:ss, correct `unit` or, if the "
                "paces are in seconds, add `pace: seconds` to the analysis."
            )
        else:
            seconds = _dotted_seconds(minutes, convention)
    if seconds and not 20 <= seconds <= 1800:
        raise CellError(f"'{text}' is no pace in {unit}. Write it as m:ss, or correct `unit`.")
    return seconds


def as_time_for(value: Value, metres: float, convention: str | None) -> float | None:
    """The seconds that a distance took. Zero stands for rest."""
    if (text := as_label(value)) is None:
        return None
    # Meets print 2:41.3 as 2.41.3 or 2.41,3.
    if isinstance(value, str):
        value = re.sub(r"^(\d\d?)\.(\d\d[.,]\d\d?)$", r"\1:\2", text)
    longest = metres / _SLOWEST
    if looks_like_time(value):
        seconds = _clock_seconds(value, longest / 60, "min")
    else:
        number, unit = as_quantity(value) or (0, None)
        if unit not in (None, "min", "s"):
            raise CellError(f"'{text}' is no time. Write it as m:ss, as in 2:41.")
        in_seconds = convention == "seconds" or unit == "s" or number * 60 > longest
        seconds = number if in_seconds else _dotted_seconds(number, convention)
    if seconds and not metres / _FASTEST <= seconds <= longest:
        raise CellError(f"'{text}' is no time for {metres:g} m. Correct it, or `distance`.")
    return seconds


def _dotted_seconds(minutes: float, convention: str | None) -> float:
    whole, decimals = divmod(minutes, 1)
    seconds = round(decimals * 100, 6)
    if convention == "minutes.seconds":
        if seconds >= 60:
            raise CellError(f"{minutes:g} cannot be minutes.seconds. Correct the cell, or `pace`.")
        return whole * 60 + seconds
    if convention is None and 0 < seconds < 60 and minutes > 0.3:
        raise CellError(
            f"The pace {minutes:.2f} can be {whole:.0f}:{seconds:02.0f} or "
            f"{whole:.0f}:{decimals * 60:02.0f}. Add `pace: minutes.seconds` for the first, or "
            "`pace: decimal_minutes` for the second, to the analysis."
        )
    return round(minutes * 60, 6)


def pace_convention(values: Iterable[Value]) -> str | None:
    """Decimal minutes, if a pace such as 4.75 shows it. Nothing can show the opposite."""
    for value in values:
        quantity = or_none(as_quantity, value)
        # 4.60 is more often a slip for 5:00 than a sign of decimals.
        if quantity and quantity[0] < 30 and round(quantity[0] % 1, 6) > 0.6:
            return "decimal_minutes"
    return None


def time_in_label(value: Value, unit: str | None) -> float | None:
    """The seconds in a label of recovery, such as "post 3 min" or "+3"."""
    time = re.search(r"\d+([:.,]\d+)?( ?s(e[ck])?\b)?", text := fold(as_text(value)))
    return as_duration(time[0], unit, 60) if time and sample_class(text) == "recovery" else None
