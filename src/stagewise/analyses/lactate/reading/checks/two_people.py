"""Whether each id stands for one person, whose name can be printed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from stagewise.analyses.lactate.reading.recorded import StepTest, TestKey, TestRows
from stagewise.data.cells import Value, fold
from stagewise.data.doubts import Doubt
from stagewise.data.looks import is_garbled
from stagewise.data.people import NAMES, is_same, name_words
from stagewise.data.table import Column
from stagewise.problems import Problem

Personal = Mapping[str, Column]
"""The columns that say who was tested, by their meaning."""

# An id with more names is a wrong column, and so many of them show that as well.
_MOST_COMPARED = 25


def agreement(personal: Personal, row: int, other_row: int) -> dict[str, bool]:
    """For each kind of cell that both rows fill, whether they say the same."""
    found = ((k, is_same(k, c.values[row], c.values[other_row])) for k, c in personal.items())
    return {kind: same for kind, same in found if same is not None}


def _conflict(personal: Personal, row: int, other: int, is_own_address: bool) -> str | None:
    """The kind of cell by which two rows under one id seem to be two people's."""
    same = agreement(personal, row, other)
    if not (renamed := [kind for kind in NAMES if same.get(kind) is False]):
        # A name or a birth date counts for more than a slip in the sex.
        is_vouched = any(map(same.get, ("birth_date", "name", "first_name")))
        kinds = ["birth_date"] if is_vouched else ["birth_date", "sex"]
        return next((kind for kind in kinds if same.get(kind) is False), None)
    if False in (same.get("birth_date"), same.get("sex")):
        return "birth_date" if same.get("birth_date") is False else "sex"
    names = [personal[kind] for kind in ("first_name", "name", "last_name") if kind in same]
    one, two = ([w for c in names for w in name_words(c.values[at])] for at in (row, other))
    # Whoever marries keeps a birth date and a first name, where twins share the last name.
    is_married = same.get("birth_date") and (one[0] == two[0] or [*same] == ["last_name"])
    # A nickname or a marriage changes half of a name. An address that was copied down, all.
    is_joined = same.get("email") and is_own_address and (set(one) & set(two) or not one[1:])
    return None if is_married or is_joined else renamed[0]


def two_people(
    tests: Sequence[StepTest], rows: TestRows, personal: Personal
) -> Iterator[tuple[TestKey, Doubt]]:
    """Every test of an id that has two names, birth dates or sexes."""
    cells = list(zip(*(column.values for column in personal.values()), strict=True))
    of_id: dict[str, dict[tuple[Value, ...], dict[TestKey, int]]] = {}
    for test in tests if personal else ():
        for row in rows[test.key]:
            of_id.setdefault(test.subject, {}).setdefault(cells[row], {}).setdefault(test.key, row)
    # An address that several ids have is a coach's or a parent's, and shows nothing.
    at = list(personal).index("email") if "email" in personal else 0
    users = Counter(text for own in of_id.values() for text in {fold(str(c[at])) for c in own})
    conflicts: dict[str, list[tuple[str, int, int, tuple[TestKey, ...]]]] = {}
    for subject, own in of_id.items():
        for (said, one), (_, two) in combinations([*own.items()][:_MOST_COMPARED], 2):
            is_own = users[fold(str(said[at]))] == 1 and one.keys().isdisjoint(two)
            row, other = min(one.values()), min(two.values())
            if kind := _conflict(personal, row, other, is_own):
                found = conflicts.setdefault(subject, [])
                found += [(kind, row, other, (*two,)), (kind, other, row, (*one,))]
    for test in tests:
        found = conflicts.get(test.subject, [])
        for kind, row, other, keys in [c for c in found if test.key not in c[3]] or found:
            yield test.key, _doubt(test.subject, kind, personal[kind], (row, other), keys)


def _doubt(
    subject: str, kind: str, column: Column, rows: tuple[int, int], others: tuple[TestKey, ...]
) -> Doubt:
    """The message quotes no cell. Only a second name can be right as it stands."""
    is_name = kind in NAMES
    message = (
        f"'{subject}' has another {'name' if is_name else kind.replace('_', ' ')} here than at "
        f"{column.place(rows[1])}. If these are two people, give each an id of their own. If not, "
        f"write it alike in both places{', or accept that on the page' * is_name}."
    )
    about = (subject, *sorted(" ".join(name_words(column.values[row])) for row in rows)) * is_name
    return Doubt("two_people", Problem(column.place(rows[0]), message), (), others, about)


def garbled_names(tests: Sequence[StepTest]) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts the tests whose name or id would be printed with symbols in it."""
    for test in tests:
        if name := next(filter(is_garbled, [test.name or "", test.subject]), None):
            message = (
                f"'{name}' has symbols in it. Name the file's code page with `encoding` in the "
                "data set, as in `encoding: Windows-1250`. If only some rows were added in "
                "another encoding, type those names again and save the file as CSV UTF-8."
            )
            yield test.key, Doubt("garbled_name", Problem(test.place, message))
