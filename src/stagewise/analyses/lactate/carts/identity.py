"""Whose test a cart's header says it is, in a form that can be compared and not printed."""

import datetime
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.data.cells import Value, as_text, fold
from stagewise.data.dates import possible_dates
from stagewise.data.people import name_words


@dataclass(frozen=True)
class Identity:
    """Each is empty where the header does not give it."""

    name: Sequence[str]
    """As `name_marks` gives it."""
    number: str
    """The `mark` of the person's id."""
    born: Sequence[str]
    """As `birth_marks` gives it."""
    days: Sequence[str]
    """The day of the test as YYYY-MM-DD, and another if day and month can be swapped."""


def mark(text: str) -> str:
    """The first letter and a hash of the rest, so that no cache or message can hold a name."""
    text = fold(text)
    return text[:1] + (hashlib.sha256(text.encode()).hexdigest()[:12] if text[1:] else "")


def name_marks(name: str) -> list[str]:
    return list(map(mark, name_words(name)))


def birth_marks(born: Value) -> list[str]:
    return [mark(day.isoformat()) for day in possible_days(born)]


def possible_days(value: Value) -> list[datetime.date]:
    """A cart writes dates in its own computer's order, which the file does not state."""
    text = as_text(value)
    if re.fullmatch(r"\d{3,4}(19|20)\d\d", text):
        value = f"{text[:-6]}/{text[-6:-4]}/{text[-4:]}"
    return sorted(possible_dates(value))
