"""Whether each id stands for one person."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import StepTest, TestKey, TestRows
from stagewise.data.cells import Value, as_text, fold, is_given, or_none, unaccented
from stagewise.data.dates import as_date
from stagewise.data.doubts import Doubt
from stagewise.data.table import Column
from stagewise.data.vocabulary import SEXES
from stagewise.problems import Place, Problem

Words = tuple[str, ...]
_CALLED = {"birth_date": "birth date", "sex": "sex"}
_SEX_CODES = ("0", "1", "2")
_UMLAUTS = str.maketrans({"ä": "ae", "æ": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


@dataclass(slots=True)
class _Identity:
    """What a test's rows say about the person."""

    words: Words
    test: StepTest
    place: Place


def name_words(value: Value) -> Words:
    plain = unaccented(as_text(value).casefold().translate(_UMLAUTS))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[aou])e|(?<=a)a", "", plain)))


def _birth_words(value: Value) -> Words:
    """The same in any order of day and month, and with a year of two digits or four."""
    if born := or_none(as_date, value, "day_first") or or_none(as_date, value, "month_first"):
        return tuple(map(str, (*sorted((born.day, born.month)), born.year % 100)))
    return name_words(value)


@lru_cache(maxsize=100_000, typed=True)
def _words(value: Value, kind: str) -> Words:
    """What two spellings of one name, birth date or sex share. Empty where the cell has none."""
    if not is_given(value):
        return ()
    if kind == "sex":
        text = fold(as_text(value))
        return (SEXES.get(text, text),) if text in SEXES or text in _SEX_CODES else ()
    return _birth_words(value) if kind == "birth_date" else name_words(value)


def _same_name(one: Words, other: Words) -> bool:
    """Ann Berg is also "Berg, Ann", "A. Berg", "Ann" and "Ann Marie Berg"."""
    shorter, longer = sorted((one, other), key=len)
    left = list(longer)
    for word in sorted(shorter, key=len, reverse=True):
        fits = (w for w in left if w == word or (1 in (len(w), len(word)) and w[0] == word[0]))
        if (match := max(fits, key=word.__eq__, default=None)) is None:
            return "".join(one) == "".join(other)
        left.remove(match)
    return True


def _differ(kind: str, one: Words, other: Words) -> bool:
    if not (one and other) or one == other:
        return False
    if kind == "sex":
        # One file may write 1 where another writes F.
        return one[0].isdigit() == other[0].isdigit()
    return kind == "birth_date" or not _same_name(one, other)


def is_another_person(kind: str, one: Value, other: Value) -> bool:
    return _differ(kind, _words(one, kind), _words(other, kind))


def _identities(
    kind: str, column: Column, tests: Sequence[StepTest], rows: TestRows
) -> dict[str, list[_Identity]]:
    words = {value: _words(value, kind) for value in column.distinct}
    in_row = list(map(words.__getitem__, column.values))
    found: dict[str, list[_Identity]] = {}
    for test in tests:
        first = {in_row[row]: row for row in reversed(rows[test.key])}
        for said, row in reversed(first.items()):
            if said:
                found.setdefault(test.subject, []).append(_Identity(said, test, column.place(row)))
    return found


def two_people(
    tests: Sequence[StepTest],
    rows: TestRows,
    columns: Sequence[tuple[str, Column]],
    settings: Layout,
) -> Iterator[tuple[TestKey, Doubt]]:
    """Every test of an id that has two names, birth dates or sexes. The messages give none."""
    births: dict[TestKey, Words] = {}
    conflicts: dict[str, tuple[str, list[tuple[_Identity, _Identity]]]] = {}
    named: set[TestKey] = set()
    for kind, column in sorted(columns, key=lambda c: (c[0] != "birth_date", c[0] == "sex")):
        said = _identities(kind, column, tests, rows)
        distinct = {each.words for own in said.values() for each in own}
        # A column "Name" that the spec does not use may name the tester or the protocol.
        if kind == "name" and not settings.name and len(distinct) < len(said):
            continue
        for subject, own in said.items():
            keys = [each.test.key for each in own]
            if kind == "birth_date":
                births |= {each.test.key: each.words for each in own}
            # Where each test gives a name or birth date, those say whether it is one person.
            if kind == "sex" and named.issuperset(keys):
                continue
            if len({each.words for each in own}) > 1 and (pairs := _clashes(own, kind, births)):
                conflicts.setdefault(subject, (_CALLED.get(kind, "name"), pairs))
            named.update(keys if kind not in ("last_name", "sex") else ())
    for test in (test for test in tests if test.subject in conflicts):
        what, pairs = conflicts[test.subject]
        pairs = [*pairs, *((other, one) for one, other in pairs)]
        own_pairs = [pair for pair in pairs if pair[0].test is test] or pairs
        here, there = own_pairs[0]
        remedy = "give each an id of their own" if there.test is not here.test else "correct the id"
        message = (
            f"'{test.subject}' has another {what} here than at {there.place}. If these are two "
            f"people, {remedy}. If not, write the {what} alike in both places."
        )
        others = tuple(dict.fromkeys(other.test.key for _, other in own_pairs))
        yield test.key, Doubt("two_people", Problem(here.place, message), unless_left_out=others)


def _clashes(
    own: list[_Identity], kind: str, births: Mapping[TestKey, Words]
) -> list[tuple[_Identity, _Identity]]:
    def clash(one: _Identity, other: _Identity) -> bool:
        # Whoever marries keeps a birth date and a first name. Twins share the last name.
        born = births.get(one.test.key)
        is_renamed = kind == "last_name" or (kind == "name" and one.words[0] == other.words[0])
        if born and born == births.get(other.test.key) and is_renamed:
            return False
        return _differ(kind, one.words, other.words)

    # An id with hundreds of names is a wrong column, and a few of them show that as well.
    return [pair for pair in combinations(own[:25] + own[25:][-25:], 2) if clash(*pair)] or [
        (own[0], other) for other in own[25:] if clash(own[0], other)
    ]
