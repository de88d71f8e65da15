"""What the cell of a load, a lactate reading or a further measure means."""

import math
import re
from collections.abc import Callable

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import LIFTED
from stagewise.data.cells import (
    AMBIGUOUS,
    CellError,
    Value,
    as_label,
    as_number,
    as_text,
    fold,
    looks_numeric,
)
from stagewise.data.times import as_duration, as_pace, as_time_for, looks_like_time
from stagewise.data.vocabulary import LOW_READINGS, SEXES, STROKES
from stagewise.problems import InputError, Problem
from stagewise.spec.base import Settings
from stagewise.spec.units import PACE_METRES, converted

Parser = Callable[[Value], float | None]

_MOST_STAGES = 50
HEART_RATE_LIMITS = 50, 230
_LIFTING = ("lifted", "aufgehoben", "opphevet")
_NO_LIMIT = ("0", "no", "none", "no limit", "nein", "keine", "nei", "ingen")


def as_load(value: Value, unit: str, pace: str | None) -> float | None:
    """In the spec's unit, or in m/s for a pace."""
    if unit in PACE_METRES:
        seconds = as_pace(value, unit, pace)
        return PACE_METRES[unit] / seconds if seconds else seconds
    if looks_like_time(value):
        raise CellError(f"'{as_text(value)}' is a time, not a load in {unit}. Correct `unit`.")
    load = as_number(value, unit)
    if load is not None and load < 0:
        raise CellError(f"A load cannot be {load:g}. Correct the cell.")
    return load


def as_stage_load(value: Value, settings: Layout, pace: str | None) -> float | None:
    """A cell of the column `intensity`. With `loads`, that is the stage's number."""
    if settings.loads:
        return _as_stage_number(value)
    if isinstance(value, str) and (text := as_label(value)) and text[0].isalpha():
        raise CellError(
            f"'{text[:60]}' is no load. Correct the cell, or say what it is (rest, recovery or "
            f'skip) in the analysis, as in roles: {{"{text[:60]}": skip}}.'
        )
    if metres := settings.distance:
        seconds = as_time_for(value, metres, pace)
        return seconds and converted(metres / seconds, "m/s", settings.unit)
    return as_load(value, settings.unit, pace)


def as_stated_load(value: Value, settings: Layout) -> float | None:
    """The start or step of `loads`, in seconds for a pace."""
    if settings.unit not in PACE_METRES:
        return as_number(value, settings.unit)
    if looks_like_time(value):
        return as_duration(value, longest_minutes=10)
    if as_label(value):
        raise CellError(f"'{as_text(value)}' is no pace. Write it as m:ss, as in 5:30 or 0:15.")
    return None


def stated_number(part: Settings, key: str, text: str, parse: Parser) -> float:
    """A load or a duration that this part of the spec gives under `key`."""
    try:
        if (number := parse(text) or 0) > 0:
            return number
        cause = f"`{key}` must be above zero."
    except CellError as error:
        cause = str(error).split(" Correct or empty the cell")[0]
    raise InputError(Problem(part.place(key), cause))


def _as_stage_number(value: Value) -> float | None:
    if (text := as_label(value)) is None:
        return None
    number = re.fullmatch(r"\D*(\d{1,2})\.?", text)
    if not number or int(number[1]) > _MOST_STAGES:
        raise CellError(f"'{text[:60]}' is no stage number. Correct the cell, or remove `loads`.")
    return int(number[1])


def as_lactate(value: Value, lo: float) -> tuple[float | None, bool]:
    """The reading, and whether it only means "at most"."""
    text = fold(value) if isinstance(value, str) else ""
    if text in LOW_READINGS:
        return lo, True
    if (limit := re.fullmatch(r"(?:<=?|≤) ?(.+)", text)) and looks_numeric(limit[1]):
        return as_number(limit[1], "mmol/L"), True
    if text in ("hi", "high") or text.startswith(">"):
        raise CellError(
            f"'{as_text(value)}' is above the meter's range, and cannot be fitted. Empty the "
            "cell, or list it under `missing` in the data set."
        )
    return as_number(value, "mmol/L"), False


def as_heart_rate_limit(value: Value) -> float | None:
    """The word "none" sets no limit, and leaves an earlier one in force. "lifted" ends that."""
    text = fold(as_text(value))
    if text in _LIFTING:
        return LIFTED
    if text in _NO_LIMIT:
        return None
    if at_most := re.fullmatch(r"(?:<=?|≤|max\.?) ?(\d.*)", text):
        value = at_most[1]
    limit, (lowest, highest) = as_number(value, "bpm"), HEART_RATE_LIMITS
    if limit is not None and not lowest <= limit <= highest:
        raise CellError(f"{limit:g} is no heart rate limit. Give {lowest} to {highest} beats.")
    return limit and math.floor(limit)


def as_stroke(value: Value) -> str | None:
    text = fold(as_label(value) or "")
    return STROKES.get(text, text) or None


def as_sex(value: Value) -> str | None:
    """None for a code such as 1, which each lab uses in its own way."""
    return SEXES.get(fold(as_label(value) or ""))


def as_printed(value: Value) -> float | str | None:
    """A number where it is one, so that it takes the reader's decimal mark. 007 is a code."""
    text = as_label(value)
    if text and re.fullmatch(r"-?(0|[1-9]\d{0,8})([.,]\d+)?", text) and not AMBIGUOUS.match(text):
        return as_number(value)
    return text
