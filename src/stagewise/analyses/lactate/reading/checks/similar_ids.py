"""Whether each person has one id: a slip in typing it makes another athlete."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.checks.two_people import Personal, agreement
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest, TestKey, TestRows
from stagewise.data.cells import Id
from stagewise.data.doubts import Doubt
from stagewise.data.files.blocks import speaks_of_recovery
from stagewise.data.people import name_words
from stagewise.data.table import label_key
from stagewise.problems import Problem

_SHORTEST_SINGLE_NAME, _LONGEST_NAME = 8, 80


def _bare_id(subject: str) -> str:
    """The id without case, accents, spaces and punctuation. 1.1 still differs from 11."""
    letters = unicodedata.normalize("NFKD", label_key(subject).casefold())
    return re.sub(r"(?<!\d)[\W_]+|[\W_]+(?!\d)", "", letters) or subject


def _typo_keys(subject: str) -> Iterator[str]:
    """What a name shares with itself in another order, or with one letter wrong."""
    if any(map(str.isdigit, subject)) or not any(map(str.islower, subject)):
        return
    words = name_words(subject)
    if len(subject) > _LONGEST_NAME or (len(words) < 2 and len(subject) < _SHORTEST_SINGLE_NAME):
        return
    yield " ".join(sorted(words))
    for at, word in enumerate(words):
        # "Athlete A" and "Athlete B" differ on purpose, and so do "RowerA" and "RowerB".
        ends_in_code = len(words) == 1 and subject[-1].isupper()
        for cut in range(len(word) if len(word) >= 3 and not ends_in_code else 0):
            yield " ".join(sorted((*words[:at], word[:cut] + word[cut + 1 :], *words[at + 1 :])))


def id_keys(subject: str) -> list[str]:
    """What an id shares with itself in another case, punctuation, spelling or order of names."""
    return [_bare_id(subject), *islice(_typo_keys(subject), 1)]


def _share_an_occasion(own: list[StepTest], others: list[StepTest]) -> bool:
    """Whether each has a whole test of one label, and not a part of the other's."""
    loads = {test.test: [s.intensity for s in test.samples if s.intensity] for test in own}
    pairs = (
        (loads.get(test.test, []), [s.intensity for s in test.samples if s.intensity])
        for test in others
    )
    return any(len(a) > 2 and len(b) > 2 and a[0] <= b[-1] and b[0] <= a[-1] for a, b in pairs)


def similar_ids(
    tests: Sequence[StepTest],
    times: Mapping[TestKey, float],
    rows: TestRows,
    personal: Personal,
    settings: Layout,
    notes: list[Problem],
) -> Iterator[tuple[TestKey, Doubt]]:
    """The tests of an id that may be another spelling of a more usual or an older one."""
    athletes: dict[str, list[StepTest]] = {}
    for test in tests:
        athletes.setdefault(test.subject, []).append(test)

    def usual_ids_first(subject: str) -> tuple[bool, int, float]:
        own = athletes[subject]
        is_a_part = max([len(test.samples) for test in own]) < LEAST_SAMPLES
        return is_a_part, -len(own), times.get(own[0].key, 0)

    first_with: dict[str, str] = {}
    for subject in sorted(athletes, key=usual_ids_first):
        looks = [_bare_id(subject), *_typo_keys(subject)]
        found = [first_with.setdefault(look, subject) for look in looks]
        usual = next((other for other in found if other != subject), None)
        if usual is None or subject in settings.spellings or usual in settings.spellings:
            continue
        own, others = athletes[subject], athletes[usual]
        same = agreement(personal, rows[own[0].key][0], rows[others[-1].key][0])
        if False in (same.get("birth_date"), same.get("email")):
            continue
        message = (
            f"'{subject}' looks like '{usual}' ({others[0].place}). If they are one athlete, add "
            f'spellings: {{"{subject}": "{usual}"}} to the analysis. If they are two, add '
            f'spellings: {{"{subject}": "{subject}"}}.'
        )
        problem = Problem(own[0].place, f"{message} On the page, one press says either.")
        if _share_an_occasion(own, others):
            notes.append(Problem(own[0].place, f"Taken as two athletes: {message}"))
            continue
        labels = {test.test for test in own}
        keys = tuple(test.key for test in own)
        for test in [*own, *(test for test in others if test.test in labels)]:
            yield test.key, Doubt("similar_id", problem, (), keys, (*sorted([subject, usual]),))


def split_tests(tests: Sequence[StepTest], rows: TestRows) -> Iterator[tuple[TestKey, Doubt]]:
    """In a long table, a recovery or one or two rows that an id or label cuts from their test."""
    message = "This recovery is read as a test of its own. Give it the id and label of its test."
    for test in (test for test in tests if len({s.intensity for s in test.samples}) == 1):
        if any(map(speaks_of_recovery, [*test.key, *test.files])):
            yield test.key, Doubt("split_test", Problem(test.place, message))
    parts = [test for test in tests if 0 < len(test.samples) < LEAST_SAMPLES]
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


def missing_ids(tests: Sequence[StepTest], settings: Layout) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts the id NA, unless the other ids are initials too."""
    named_na = [test for test in tests if isinstance(test.subject, Id)]
    if not named_na or named_na[0].subject in settings.spellings:
        return
    others = {test.subject for test in tests} - {named_na[0].subject}
    among_initials = 2 * sum(s.isalpha() and len(s) <= 3 for s in others) >= len(others)
    message = (
        f"'{named_na[0].subject}' is read as an athlete's id. If the id is missing, fill it in. If "
        f'not, add spellings: {{"{named_na[0].subject}": "{named_na[0].subject}"}} to the analysis'
        ", or accept that on the page."
    )
    for test in () if among_initials else named_na:
        yield test.key, Doubt("missing_id", Problem(test.place, message), people=(test.subject,))
