"""Whose test a cart's header says it is, in a form that can be compared and not printed."""

import datetime
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from stagewise.data.cells import Value, as_text, fold, or_none, unaccented
from stagewise.data.dates import as_date

# Carts and keyboards spell Müller as Mueller or Muller, and Sjø as Sjoe or Sjo.
_LETTERS = str.maketrans({"ø": "o", "æ": "a", "ł": "l", "đ": "d", "'": None, "’": None})


@dataclass(frozen=True)
class Identity:
    """Each is empty where the header does not give it."""

    name: Sequence[str] = ()
    """As `name_marks` gives it."""
    number: str = ""
    """The `mark` of the person's id."""
    born: Sequence[str] = ()
    """As `birth_marks` gives it."""
    days: Sequence[str] = ()
    """The day of the test as YYYY-MM-DD, and another if day and month can be swapped."""

    @classmethod
    def of(
        cls, name: str = "", number: Value = None, born: Value = None, day: Value = None
    ) -> Self:
        days = [each.isoformat() for each in possible_days(day)]
        return cls(name_marks(name), mark(as_text(number)), birth_marks(born), days)


def mark(text: str) -> str:
    """The first letter and a hash of the rest, so that no cache or message can hold a name."""
    text = fold(text)
    return text[:1] + (hashlib.sha256(text.encode()).hexdigest()[:12] if text[1:] else "")


def name_marks(name: str) -> list[str]:
    plain = re.sub(r"(?<=[aou])e|(?<=a)a", "", unaccented(fold(name).translate(_LETTERS)))
    return [mark(word) for word in re.findall(r"[^\W_]+", plain)]


def same_name(one: Sequence[str], other: Sequence[str]) -> bool:
    """In any order, and with middle names left out or first names cut to their initials."""

    def within(few: Sequence[str], many: Sequence[str]) -> bool:
        left = [word for word in many if word not in few]
        return all(
            word in many or any(word == each[0] or each == word[0] for each in left) for word in few
        )

    return within(one, other) or within(other, one)


def birth_marks(born: Value) -> list[str]:
    return [mark(day.isoformat()) for day in possible_days(born)]


def possible_days(value: Value) -> list[datetime.date]:
    """A cart writes dates in its own computer's order, which the file does not state."""
    text = as_text(value)
    if re.fullmatch(r"\d{3,4}(19|20)\d\d", text):
        value = f"{text[:-6]}/{text[-6:-4]}/{text[-4:]}"
    days = (or_none(as_date, value, order) for order in ("day_first", "month_first"))
    return sorted({day for day in days if day})
