"""Gives each doubt to the tests that it touches, and empties the tests that are held."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.acceptance import held_if_newly_doubted
from stagewise.analyses.lactate.reading.recorded import StepTest, TestKey
from stagewise.data.cells import Value, fault_of, looks_numeric
from stagewise.data.doubts import Doubt, first_of_each_cause
from stagewise.data.table import Table, heading_key
from stagewise.problems import Place
from stagewise.spec.decisions import Decision


def covered_tests(
    doubts: Sequence[Doubt], table: Table, key_of_row: Mapping[int, TestKey]
) -> Iterator[tuple[TestKey | None, Doubt]]:
    """The table's doubts with each test that they cover, or with None if they cover no test."""
    keys_at: dict[Place, dict[TestKey, None]] = {}
    for row in range(table.row_count) if doubts else ():
        here = table.row_place(row)
        for place in (here, Place(here.file, here.sheet), Place(here.file)):
            keys = keys_at.setdefault(place, {})
            if row in key_of_row:
                keys[key_of_row[row]] = None
    for doubt in doubts:
        own = doubt.problem.place
        covers = doubt.covers or ([Place(own.file, own.sheet)] if own else [])
        touched = dict.fromkeys(key for place in covers for key in keys_at.get(place, ()))
        # A test need not carry the rows of all the others.
        alone = replace(doubt, covers=())
        yield from ((key, alone) for key in touched)
        if not touched:
            yield None, alone


def with_doubts(
    tests: Iterable[StepTest], found: Iterable[tuple[TestKey, Doubt]]
) -> list[StepTest]:
    by_test: dict[TestKey, list[Doubt]] = {}
    for key, doubt in found:
        by_test.setdefault(key, []).append(doubt)
    return [
        replace(test, doubts=first_of_each_cause([*test.doubts, *by_test[test.key]]))
        if test.key in by_test
        else test
        for test in tests
    ]


def without_answered(tests: Iterable[StepTest], decisions: Iterable[Decision]) -> list[StepTest]:
    """Without the questions of who is who that an acceptance on any test has answered."""
    answered = {word for each in decisions for name in each.shown or () for word in name.split()}
    return [
        replace(t, doubts=tuple(d for d in t.doubts if d.question not in answered))
        if t.doubts
        else t
        for t in tests
    ]


def without_doubtful_values(tests: Sequence[StepTest], settings: Layout) -> list[StepTest]:
    """Empties the held tests, so that no later step can show or count their values."""
    kept = {heading_key(name) for name in (settings.subject, settings.test, settings.group) if name}
    left_out = {test.key for test in tests if test.excluded is not None}
    settled = (held_if_newly_doubted(_settled(t, left_out)) if t.doubts else t for t in tests)
    return [_emptied(test, kept) if test.is_held else test for test in settled]


def _settled(test: StepTest, left_out: Collection[TestKey]) -> StepTest:
    """Without the doubts that leaving out a sample or another test has ended."""
    if test.excluded is not None:
        return test
    samples = {sample.place for sample in test.samples if sample.excluded}

    def still_open(doubts: Iterable[Doubt], places: Collection[Place]) -> tuple[Doubt, ...]:
        return tuple(
            doubt
            for doubt in doubts
            if not doubt.unless_left_out
            or not all(each in left_out or each in places for each in doubt.unless_left_out)
        )

    if before := test.undecided:
        before = replace(before, doubts=still_open(before.doubts, ()))
    return replace(test, doubts=still_open(test.doubts, samples), undecided=before)


def _emptied(test: StepTest, kept: set[str]) -> StepTest:
    """Labels stay, so that the test is still listed under its group and time."""
    doubted = {doubt.problem.place for doubt in test.doubts}

    def stays(name: str, value: Value, place: Place) -> bool:
        is_label = not looks_numeric(value) and place not in doubted
        return not fault_of(value) and (is_label or heading_key(name) in kept)

    columns = {
        name: (value if stays(name, value, place) else None, place)
        for name, (value, place) in test.columns.items()
    }
    return StepTest(
        test.subject,
        test.test,
        (),
        test.place,
        test.files,
        test.date,
        heart_rate_limit=test.heart_rate_limit,
        stop_reason=test.stop_reason,
        stroke=test.stroke,
        private_note=test.private_note,
        excluded=test.excluded,
        accepted=test.accepted,
        covers=test.covers,
        columns=columns,
        doubts=test.doubts,
        undecided=test.undecided or test,
        decisions=test.decisions,
    )
