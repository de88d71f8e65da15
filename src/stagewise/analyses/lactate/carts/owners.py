"""Whether a cart's header contradicts the test that it is given to."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence

from stagewise.analyses.lactate.carts.identity import Identity, birth_marks, mark, name_marks
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.cells import as_text, is_given
from stagewise.data.people import same_name
from stagewise.data.table import Table

# An id such as "Tam Orrel" is a name. One such as "runner" or "P 12" is not.
_FULL_NAME = re.compile(r"[^\W\d_]{2}[^\d_]*[ ,][^\W\d_]{2}[^\d_]*")
_BLANKED = {mark("xxx"), mark("yyy")}


class Owners:
    """What the sheet says of each athlete, also in columns that the spec does not use."""

    def __init__(self, table: Table, tests: Sequence[StepTest]) -> None:
        self._table = table
        self._tests: dict[str, list[StepTest]] = defaultdict(list)
        for test in tests:
            self._tests[test.subject].append(test)
        self._by_number = {mark(subject): subject for subject in self._tests}
        self._by_name = {frozenset(name_marks(subject)): subject for subject in self._tests}

    def contradiction(self, header: Identity, test: StepTest, days_apart: int) -> str | None:
        """What differs, in words that quote nothing."""
        if self._is_other_person(header, test.subject):
            return "It names another person."
        own = self._tests[test.subject]
        typed = (each.birth_date or self._cells(each, "birth_date") for each in own)
        born = {day for text in typed for day in birth_marks(text)}
        if born and header.born and born.isdisjoint(header.born):
            return "It has another date of birth."
        days = map(datetime.date.fromisoformat, header.days)
        if test.date and min((abs((d - test.date).days) for d in days), default=0) > days_apart:
            return (
                f"It was recorded more than {days_apart} days from this test."
                if days_apart
                else "It was recorded on another day."
            )
        return None

    def _is_other_person(self, header: Identity, subject: str) -> bool:
        names = [name for test in self._tests[subject] if (name := name_marks(self._name(test)))]
        if not names and _FULL_NAME.fullmatch(subject) and len(set(header.name) - _BLANKED) > 1:
            names = [name_marks(subject)]
        # Labs that keep names out of the cart type the id in their place.
        own = set(name_marks(subject))
        is_code = any(map(str.isdigit, subject))
        is_own_id = own <= set(header.name) if is_code else own == set(header.name)
        if names and header.name and not is_own_id:
            return not any(same_name(header.name, name) for name in names)
        parts = [frozenset(header.name), *(frozenset([word]) for word in header.name if word[1:])]
        named = {self._by_name[part] for part in parts if part and part in self._by_name}
        # A cart may number its people by itself, so a number counts only with letters before it.
        if header.number[:1].isalpha() and header.number in self._by_number:
            named.add(self._by_number[header.number])
        return bool(named) and subject not in named

    def _name(self, test: StepTest) -> str:
        """Without codes, which a column of names may hold too."""
        name = test.name or self._cells(test, "name", "first_name", "last_name")
        return re.sub(r"\S*\d\S*", "", name)

    def _cells(self, test: StepTest, *meanings: str) -> str:
        columns = (column for meaning in meanings for column in self._table.headed(meaning))
        values = (test.columns.get(column.name, [None])[0] for column in columns)
        return " ".join(as_text(value) for value in values if is_given(value))
