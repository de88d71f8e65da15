"""What cells look like, before any spec says what they should hold."""

import re
from collections.abc import Iterable
from itertools import pairwise

from stagewise.data.cells import (
    Value,
    as_quantity,
    fold,
    is_given,
    looks_numeric,
    or_none,
    remembered,
)
from stagewise.data.dates import looks_like_date
from stagewise.data.times import as_duration, looks_like_time
from stagewise.data.vocabulary import LOW_READINGS

LOWEST_LACTATE, HIGHEST_LACTATE = 0.2, 30
# In mmol/L. A test starts below LT2, and ends in a rise of this size and this many times its first.
_HIGHEST_START, _LAST_RISE, _STEEPER = 3.5, 0.8, 2.5
_LETTER, _SIGN = r"[^\W\d_]", r"[\x80-\x9f¡-©¬®¯±³¶¸¹¼-¿÷†‡ˆ‰˜€ƒ\ufffd]"
# A sign beside a letter, a mark or a capital among letters, UTF-8's pairs, or accents alone.
_GARBLED = re.compile(
    rf"{_SIGN}{_LETTER}|{_LETTER}{_SIGN}|{_LETTER}[?„”‚™›×][a-z]|[a-z][ŒŸŠŽ]"
    r"|[Â-Å][ª-»‚„…–—˜™›œŒŸ]|Ã[šž‘-”]|[à-ÿ]{4}|\b[À-Þ][à-ÿ]{3}\b"
)


@remembered
def is_reading(value: Value) -> bool:
    """A number, a time, or a meter's word for a low value."""
    if isinstance(value, str) and (value.lstrip().startswith("<") or fold(value) in LOW_READINGS):
        return True
    return looks_numeric(value) or looks_like_time(value)


@remembered
def is_word(value: Value) -> bool:
    is_text = isinstance(value, str) and is_given(value)
    return is_text and not (is_reading(value) or looks_like_date(value))


def number_in(value: Value) -> float | None:
    return quantity[0] if (quantity := or_none(as_quantity, value)) else None


def size_in(value: Value, longest_minutes: int) -> float | None:
    """A number, or a time in seconds."""
    is_time = looks_like_time(value)
    return or_none(as_duration, value, None, longest_minutes) if is_time else number_in(value)


def lactate_in(value: Value) -> float | None:
    """A number that a meter could have shown. A fitted curve has more decimals."""
    number = number_in(value)
    fits = number and LOWEST_LACTATE <= number <= HIGHEST_LACTATE and number == round(number, 3)
    return number if fits else None


def is_lactate_curve(values: Iterable[Value]) -> bool:
    """Whether values are low and flat at first and then steep, as only lactate is."""
    given = [lactate_in(value) for value in values if is_reading(value)]
    numbers = list(filter(None, given))
    if len(numbers) < max(4, len(given)) or all(number % 0.5 == 0 for number in numbers):
        return False
    rises = [later - earlier for earlier, later in pairwise(numbers)]
    is_steep = max(rises[-2:]) > max(_LAST_RISE, _STEEPER * rises[0])
    return numbers[0] < _HIGHEST_START and numbers[-1] > 2 * min(numbers) and is_steep


def is_garbled(name: str) -> bool:
    """Whether a name has what a wrong code page makes of letters, as in £ukasz and BjÃ¸rn."""
    return bool(_GARBLED.search(name))
