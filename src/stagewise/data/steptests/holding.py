"""Gives each doubt to the tests that it touches, and empties the tests that are held."""

from collections.abc import Iterable, Sequence

from stagewise.data.cells import fault_of, looks_numeric
from stagewise.data.doubts import Doubt
from stagewise.data.steptests.recorded import StepTest
from stagewise.data.table import Table, heading_key
from stagewise.problems import Place
from stagewise.spec.layout import Layout


class TableDoubts:
    """The doubts that reading the files raised."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._by_place: dict[Place, list[Doubt]] = {}
        for doubt in table.doubts:
            here = doubt.problem.place
            for place in doubt.covers or ([Place(here.file, here.sheet)] if here else []):
                self._by_place.setdefault(place, []).append(doubt)

    def about(self, rows: Iterable[int]) -> list[Doubt]:
        if not self._by_place:
            return []
        found = (
            doubt
            for row in map(self._table.row_place, rows)
            for place in (row, Place(row.file, row.sheet), Place(row.file))
            for doubt in self._by_place.get(place, ())
        )
        return list(dict.fromkeys(found))


def without_doubtful_values(tests: Sequence[StepTest], settings: Layout) -> list[StepTest]:
    """No later step can show or count what it never gets."""
    kept = {heading_key(name) for name in (settings.subject, settings.test, settings.group) if name}
    return [_emptied(test, kept) if test.is_held else test for test in tests]


def _emptied(test: StepTest, kept: set[str]) -> StepTest:
    """Labels stay, so that the test is still listed under its group and time."""
    columns = {
        name: (value, place)
        if not fault_of(value) and (heading_key(name) in kept or not looks_numeric(value))
        else (None, place)
        for name, (value, place) in test.columns.items()
    }
    return StepTest(
        test.subject,
        test.test,
        (),
        test.place,
        test.files,
        test.date,
        private_note=test.private_note,
        excluded=test.excluded,
        accepted=test.accepted,
        columns=columns,
        doubts=test.doubts,
        undecided=test.undecided or test,
        decisions=test.decisions,
    )
