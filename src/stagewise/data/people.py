"""Whether two spellings of a name, birth date, sex or address are one person's."""

import re
from collections.abc import Sequence
from functools import lru_cache

from stagewise.data.cells import Value, as_text, fold, is_given, unaccented
from stagewise.data.dates import possible_dates
from stagewise.data.vocabulary import SEXES

Words = tuple[str, ...]
NAMES = ("name", "first_name", "last_name")
_PLAIN = str.maketrans("æøłđ", "aold", "'’")


def is_same(kind: str, value: Value, other_value: Value) -> bool | None:
    """`kind` is one of `NAMES`, `birth_date`, `sex` or `email`. None where either says nothing."""
    one, other = _words(value, kind), _words(other_value, kind)
    # One file may write the sex as 1 where another writes F.
    if not (one and other) or (kind == "sex" and one[0].isdigit() != other[0].isdigit()):
        return None
    is_shared = kind == "email" and not set(one).isdisjoint(other)
    return one == other or is_shared or (kind in NAMES and same_name(one, other))


def name_words(value: Value) -> Words:
    """The same for Müller, Mueller and MULLER."""
    plain = unaccented(as_text(value).casefold().translate(_PLAIN))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[aou])e|(?<=a)a", "", plain)))


@lru_cache(maxsize=100_000, typed=True)
def _words(value: Value, kind: str) -> Words:
    """What two spellings of one name, birth date, sex or address share. Empty for none."""
    text = fold(as_text(value)) if is_given(value) else ""
    if kind == "email":
        return tuple(re.findall(r"[^\s,;<>]+@[^\s,;<>]+", text))
    if kind == "sex":
        return (SEXES.get(text, text),) if text in (*SEXES, "0", "1", "2") else ()
    # The same in any order of day and month, and with a year of two digits or four.
    for born in possible_dates(value) if kind == "birth_date" else ():
        return tuple(map(str, (*sorted((born.day, born.month)), born.year % 100)))
    return name_words(text)


def same_name(one: Sequence[str], other: Sequence[str]) -> bool:
    """Ann Berg is also "Berg, Ann", "A. Berg", "Ann" and "Ann Marie Berg"."""
    shorter, longer = sorted((one, other), key=len)
    left = list(longer)
    for word in sorted(shorter, key=len, reverse=True):
        fits = (w for w in left if w == word or (1 in (len(w), len(word)) and w[0] == word[0]))
        if (match := max(fits, key=word.__eq__, default=None)) is None:
            return "".join(one) == "".join(other)
        left.remove(match)
    return True
