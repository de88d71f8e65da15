"""Whether a typed test is the athlete's, and whether the lab's own files hold it too."""

from collections.abc import Iterator, Mapping, Sequence

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.checks.copies import copies
from stagewise.analyses.lactate.reading.checks.dates import doubtful_dates
from stagewise.analyses.lactate.reading.checks.similar_ids import similar_ids
from stagewise.analyses.lactate.reading.checks.two_people import Personal, agreement, two_people
from stagewise.analyses.lactate.reading.entered_file import NEW_ID, TypedTest
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest, TestKey
from stagewise.data.doubts import Doubt
from stagewise.data.people import name_words
from stagewise.data.table import Column
from stagewise.problems import Problem

_PERSONAL = ("name", "birth_date", "sex")
# Two tests of one athlete hardly share so many readings and differ in one alone.
_LEAST_SHARED = 5


def _readings(test: StepTest) -> set[tuple[float, float]]:
    return {(round(s.intensity, 4), s.lactate) for s in test.samples if s.intensity and s.lactate}


def _personal(tests: Sequence[StepTest], kinds: Sequence[str]) -> Personal:
    """A row for each test."""
    return {k: Column(k, [getattr(t, k) for t in tests], lambda at: tests[at].place) for k in kinds}


def _is_same_occasion(own: StepTest, typed: StepTest) -> bool:
    if own.date and own.date == typed.date:
        return True
    return (bool(own.test) and typed.test.startswith(f"{own.test} ")) or own.test == typed.test


def is_same_test(own: StepTest, typed: StepTest) -> bool:
    """Whether the lab's test is a true copy of the typed one, or an empty row that awaits it."""
    if False in agreement(_personal([own, typed], _PERSONAL), 0, 1).values():
        return False
    if not (readings := _readings(own)):
        return not own.doubts and _is_same_occasion(own, typed)
    if own.date and typed.date and own.date != typed.date:
        return False
    is_telling = len(readings) >= LEAST_SAMPLES or _is_same_occasion(own, typed)
    return is_telling and readings == _readings(typed)


def doubts_of_typed(
    typed: Sequence[tuple[StepTest, TypedTest]],
    own: Mapping[str, Sequence[StepTest]],
    everyone: Sequence[StepTest],
    order: Sequence[str],
    settings: Layout,
) -> Iterator[tuple[TestKey, Doubt]]:
    """`order` is the spec's. Only a copy's doubt also holds a test of the lab's files."""
    rows = {test.key: [row] for row, test in enumerate(everyone)}
    personal = _personal(everyone, (*_PERSONAL, "email"))
    conflicts = list(two_people(everyone, rows, personal))
    files = {file for test, _ in typed for file in test.files}
    added = {test.subject for test, text in typed if text["new_athlete"]}
    merged = {t.subject for t in everyone if len(t.files) > 1 and not files.isdisjoint(t.files)}
    for test, text in typed:
        in_files = own.get(test.subject, ())
        if doubts := [found for found in conflicts if found[0] == test.key]:
            yield from doubts
        elif in_files and test.subject in added - merged and not _is_confirmed(test, in_files):
            message = (
                f"'{test.subject}' was added on the page as a new athlete, and now stands at "
                f"{in_files[0].place} too. If this is one person, `accept` the test. If not, give "
                "the typed test another id."
            )
            yield test.key, Doubt("taken_id", Problem(test.place, message))
        else:
            yield from _inexact_copies(test, in_files)
        if order and (test.test if text["test"] else text["date"]) not in order:
            message = (
                f"The test '{test.test}' has no place in the order. Correct it, or add it to "
                f"`order` ({settings.place('order')})."
            )
            yield test.key, Doubt("unplaced_test", Problem(test.place, message))
    yield from _known_by_another_id([test for test, _ in typed], own)
    keys = {test.key for test, _ in typed}
    is_typed = {test.key: test.key in keys for test in everyone}
    has_new_id = any(subject not in own for subject, _ in keys)
    for found in (
        similar_ids(everyone, is_typed, rows, personal, settings, []) if has_new_id else (),
        copies(everyone),
        doubtful_dates(_personal(everyone, ["date"])["date"], rows, None),
    ):
        for key, doubt in found:
            if key in keys or (doubt.cause == "copied_test" and keys & {*doubt.unless_left_out}):
                yield key, doubt


def _known_by_another_id(
    typed: Sequence[StepTest], own: Mapping[str, Sequence[StepTest]]
) -> Iterator[tuple[TestKey, Doubt]]:
    """An athlete whose id the page made up may enter the lab's files later, under the lab's id."""
    newcomers = [t for t in typed if t.name and t.subject.startswith(NEW_ID)]
    named: dict[tuple[str, ...], list[StepTest]] = {}
    for subject, tests in own.items() if newcomers else ():
        named.setdefault(tuple(sorted(name_words(tests[-1].name or subject))), []).append(tests[-1])
    for test in (test for test in newcomers if test.subject not in own):
        for other in named.get(tuple(sorted(name_words(test.name))), ()):
            if all(agreement(_personal([test, other], ("birth_date", "sex")), 0, 1).values()):
                message = (
                    f"'{test.subject}' has the name of '{other.subject}' ({other.place}). If they "
                    f"are one athlete, correct the typed test's id to '{other.subject}'. If they "
                    "are two, accept that on the page."
                )
                people = tuple(sorted([test.subject, other.subject]))
                yield test.key, Doubt("similar_id", Problem(test.place, message), people=people)


def _is_confirmed(test: StepTest, others: Sequence[StepTest]) -> bool:
    """By a name or birth date that both give, or by an id that is the name."""
    is_named = bool(test.name) and name_words(test.name) == name_words(test.subject)
    return is_named or any(
        (test.name and other.name) or (test.birth_date and other.birth_date) for other in others
    )


def _inexact_copies(test: StepTest, own: Sequence[StepTest]) -> Iterator[tuple[TestKey, Doubt]]:
    readings = _readings(test)
    for other in own:
        shared = len(readings & _readings(other))
        if _is_same_occasion(other, test) or shared >= max(_LEAST_SHARED, len(readings) - 1):
            message = (
                f"The test typed at {test.place} seems to be the one at {other.place}, but their "
                "readings or dates differ. Make them alike, leave one out, or `accept` both if "
                "they are two tests."
            )
            for one, twin in [(test, other), (other, test)]:
                yield one.key, Doubt("copied_test", Problem(one.place, message), (), (twin.key,))
