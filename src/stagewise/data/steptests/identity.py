"""Whether each id stands for one person, and each person has one id."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from stagewise.data.cells import CellError, Id, Value, as_text, fault_of, is_missing, remembered
from stagewise.data.dates import as_date
from stagewise.data.doubts import Doubt
from stagewise.data.steptests.recorded import Key, StepTest
from stagewise.data.table import Column, label_key
from stagewise.problems import Place, Problem
from stagewise.spec.layout import Layout

Words = tuple[str, ...]
_SHORTEST_SINGLE_NAME, _LONGEST_NAME = 8, 80
_LEAST_SAMPLES = 3
_UMLAUTS = str.maketrans({"ä": "ae", "æ": "ae", "ö": "oe", "ø": "oe", "ü": "ue", "å": "aa"})


@dataclass(frozen=True)
class _Said:
    """What a test's rows say about the person."""

    words: Words
    test: StepTest
    place: Place


def _name_words(value: Value) -> Words:
    text = unicodedata.normalize("NFKD", as_text(value).casefold().translate(_UMLAUTS))
    plain = "".join(letter for letter in text if not unicodedata.combining(letter))
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[aou])e|(?<=a)a", "", plain)))


def _birth_words(value: Value) -> Words:
    """The same in any order of day and month, and with a year of two digits or four."""
    for order in ("day_first", "month_first"):
        with suppress(CellError):
            if born := as_date(value, order):
                return tuple(map(str, (*sorted((born.day, born.month)), born.year % 100)))
    return _name_words(value)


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


def is_another_person(kind: str, one: Value, other: Value) -> bool:
    if any(is_missing(value) or fault_of(value) for value in (one, other)):
        return False
    if kind == "birth_date":
        return _birth_words(one) != _birth_words(other)
    return not _same_name(_name_words(one), _name_words(other))


def _said(
    column: Column,
    tests: Sequence[StepTest],
    rows: Mapping[Key, list[int]],
    words_of: Callable[[Value], Words],
) -> dict[str, list[_Said]]:
    words = remembered(lambda v: () if is_missing(v) or fault_of(v) else words_of(v))
    found: dict[str, list[_Said]] = {}
    for test in tests:
        first = {words(column.values[row]): row for row in reversed(rows[test.key])}
        for said, row in reversed(first.items()):
            if said:
                found.setdefault(test.subject, []).append(_Said(said, test, column.place(row)))
    return found


def two_people(
    tests: Sequence[StepTest],
    rows: Mapping[Key, list[int]],
    columns: Sequence[tuple[str, Column]],
    settings: Layout,
) -> Iterator[tuple[Key, Doubt]]:
    """Every test of an id that has two names or birth dates. The messages give neither."""
    births: dict[Key, Words] = {}
    conflicts: dict[str, tuple[str, list[tuple[_Said, _Said]]]] = {}
    for kind, column in sorted(columns, key=lambda pair: pair[0] != "birth_date"):
        is_birth = kind == "birth_date"
        said = _said(column, tests, rows, _birth_words if is_birth else _name_words)
        distinct = {each.words for own in said.values() for each in own}
        # A column "Name" that the spec does not use may name the tester or the protocol.
        if kind == "name" and not settings.name and len(distinct) < len(said):
            continue
        for subject, own in said.items():
            if is_birth:
                births |= {each.test.key: each.words for each in own}
            if len({each.words for each in own}) > 1 and (pairs := _clashes(own, kind, births)):
                conflicts.setdefault(subject, ("birth date" if is_birth else "name", pairs))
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


def _clashes(own: list[_Said], kind: str, births: Mapping[Key, Words]) -> list[tuple[_Said, _Said]]:
    def clash(one: _Said, other: _Said) -> bool:
        if kind == "birth_date":
            return one.words != other.words
        # Whoever marries keeps a birth date and a first name. Twins share the last name.
        born = births.get(one.test.key)
        is_renamed = kind == "last_name" or (kind == "name" and one.words[0] == other.words[0])
        if born and born == births.get(other.test.key) and is_renamed:
            return False
        return not _same_name(one.words, other.words)

    # An id with hundreds of names is a wrong column, and a few of them show that as well.
    return [pair for pair in combinations(own[:25] + own[25:][-25:], 2) if clash(*pair)] or [
        (own[0], other) for other in own[25:] if clash(own[0], other)
    ]


def _look(subject: str) -> str:
    """The id without case, accents, spaces and punctuation. 1.1 still differs from 11."""
    if subject.isascii() and subject.isalnum():
        return subject.lower()
    letters = unicodedata.normalize("NFKD", label_key(subject).casefold())
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", letters) or subject


def _slips(subject: str) -> Iterator[str]:
    """What a name shares with itself in another order, or with one letter wrong."""
    if any(map(str.isdigit, subject)) or not any(map(str.islower, subject)):
        return
    words = _name_words(subject)
    if len(subject) > _LONGEST_NAME or (len(words) < 2 and len(subject) < _SHORTEST_SINGLE_NAME):
        return
    yield " ".join(sorted(words))
    for at, word in enumerate(words):
        # "Athlete A" and "Athlete B" differ on purpose, and so do "RowerA" and "RowerB".
        ends_in_code = len(words) == 1 and subject[-1].isupper()
        for cut in range(len(word) if len(word) >= 3 and not ends_in_code else 0):
            yield " ".join(sorted((*words[:at], word[:cut] + word[cut + 1 :], *words[at + 1 :])))


def _side_by_side(own: list[StepTest], others: list[StepTest]) -> bool:
    """Whether each has a whole test of one label, and not a part of the other's."""
    loads = {test.test: [s.intensity for s in test.samples if s.intensity] for test in own}
    pairs = (
        (loads.get(test.test, []), [s.intensity for s in test.samples if s.intensity])
        for test in others
    )
    return any(len(a) > 2 and len(b) > 2 and a[0] <= b[-1] and b[0] <= a[-1] for a, b in pairs)


def _born_apart(one: StepTest, other: StepTest) -> bool:
    return is_another_person("birth_date", one.birth_date, other.birth_date)


def similar_ids(
    tests: Sequence[StepTest], times: Mapping[Key, float], settings: Layout, notes: list[Problem]
) -> Iterator[tuple[Key, Doubt]]:
    """The tests of an id that may be another spelling of a more usual or an older one."""
    athletes: dict[str, list[StepTest]] = {}
    for test in tests:
        athletes.setdefault(test.subject, []).append(test)

    def strangeness(subject: str) -> tuple[bool, int, float]:
        own = athletes[subject]
        return (
            all(len(test.samples) < _LEAST_SAMPLES for test in own),
            -len(own),
            times.get(own[0].key, 0),
        )

    first_with: dict[str, str] = {}
    for subject in sorted(athletes, key=strangeness):
        looks = [_look(subject), *_slips(subject)]
        found = [first_with.setdefault(look, subject) for look in looks]
        usual = next((other for other in found if other != subject), None)
        if usual is None or subject in settings.spellings or usual in settings.spellings:
            continue
        own, others = athletes[subject], athletes[usual]
        are_two = _side_by_side(own, others) or _born_apart(own[0], others[0])
        message = (
            f"'{subject}' looks like '{usual}' ({others[0].place})"
            f"{', and is taken as another athlete' if are_two else ''}. Add to the analysis "
            f'spellings: {{"{subject}": "{usual}"}} if they are one athlete, or '
            f'spellings: {{"{subject}": "{subject}"}} if they are two.'
        )
        problem = Problem(own[0].place, message)
        if are_two:
            notes.append(problem)
            continue
        labels = {test.test for test in own}
        keys = tuple(test.key for test in own)
        for test in [*own, *(test for test in others if test.test in labels)]:
            yield test.key, Doubt("similar_id", problem, unless_left_out=keys)


def split_tests(
    tests: Sequence[StepTest], rows: Mapping[Key, list[int]]
) -> Iterator[tuple[Key, Doubt]]:
    """In a long table, one or two rows that a slip in their id or label has cut from their test."""
    parts = [test for test in tests if 0 < len(test.samples) < _LEAST_SAMPLES]
    test_at = {row: test for test in tests for row in rows[test.key]} if parts else {}
    for part in parts:
        own = rows[part.key]
        for other in filter(None, map(test_at.get, [own[0] - 1, own[-1] + 1])):
            loads = {sample.intensity or sample.role for sample in other.samples}
            is_akin = other.subject == part.subject or other.test == part.test
            on_one_sheet = (other.files, other.place.sheet) == (part.files, part.place.sheet)
            fills_a_gap = loads and all((s.intensity or s.role) not in loads for s in part.samples)
            if is_akin and on_one_sheet and fills_a_gap:
                message = (
                    f"This is read as a test of its own, and may be part of the one at "
                    f"{other.place}. Correct its id or its test or date, or `accept` both."
                )
                doubt = Doubt("split_test", Problem(part.place, message), (), (part.key,))
                yield from ((test.key, doubt) for test in (part, other))


def missing_ids(
    tests: Sequence[StepTest], settings: Layout, notes: list[Problem]
) -> Iterator[tuple[Key, Doubt]]:
    """NA is an athlete among other initials. Among other ids, it is more likely a gap."""
    named_na = [test for test in tests if isinstance(test.subject, Id)]
    if not named_na or named_na[0].subject in settings.spellings:
        return
    others = {test.subject for test in tests} - {named_na[0].subject}
    among_initials = 2 * sum(s.isalpha() and len(s) <= 3 for s in others) >= len(others)
    for test in named_na:
        message = (
            f"'{test.subject}' is read as an athlete's id. If the id is missing, fill it in. If "
            f'not, add spellings: {{"{test.subject}": "{test.subject}"}} to the analysis.'
        )
        if among_initials:
            notes.append(Problem(test.place, message))
            return
        yield test.key, Doubt("missing_id", Problem(test.place, message))
