"""A table's columns by what they hold, judged by their headings and their values."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import pairwise

from stagewise.analyses.lactate.draft.layouts import holds_curves
from stagewise.data.cells import as_text, is_given, split_unit
from stagewise.data.files.forms import IN_A_FORM
from stagewise.data.looks import is_reading, size_in
from stagewise.data.meanings import (
    ACTUAL,
    families,
    lactate_families,
    meaning_of,
    names_lactate,
    says,
    stage_meaning,
)
from stagewise.data.table import Column, Table, label_key
from stagewise.data.times import looks_like_time
from stagewise.problems import InputError, Problem

# No stage or pace is longer, so a stored 30:00:00 was typed as m:ss.
_LONGEST_MINUTES = 30
# The share of a test's cells that agree, where a column has one value for it but for slips.
_STEADY = 0.75
# On average. Replicates share a number in pairs, so a test's label needs more rows than that.
_ROWS_OF_AN_ID, _ROWS_OF_A_LABEL = 2, 2.5


def texts(column: Column) -> list[str]:
    return [as_text(value) for value in dict.fromkeys(column.values) if is_given(value)]


def sizes(column: Column) -> list[float | None]:
    """Each number, or each time in seconds. Anything else is None."""
    return list(map(cache(partial(size_in, longest_minutes=_LONGEST_MINUTES)), column.values))


def given_sizes(column: Column) -> list[float]:
    return list(filter(None, sizes(column)))


def mostly_within(column: Column, low: float, high: float) -> bool:
    """Whether at least half of the numbers lie in this range."""
    numbers = given_sizes(column)
    return 2 * sum(low <= number <= high for number in numbers) >= len(numbers)


def holds_times(column: Column) -> bool:
    readings = [value for value in column.distinct if is_reading(value)]
    return 2 * sum(map(looks_like_time, readings)) > len(readings)


def moves_with(column: Column, lactate: Column) -> tuple[int, int]:
    """How often it changes as lactate does from one sample to the next, and how often against."""
    pairs = [(x, y) for x, y in zip(sizes(column), sizes(lactate), strict=True) if x and y]
    products = [(b[0] - a[0]) * (b[1] - a[1]) for a, b in pairwise(pairs)]
    return sum(product > 0 for product in products), sum(product < 0 for product in products)


def filled_down(column: Column) -> list[str]:
    key = cache(lambda value: label_key(as_text(value)) if is_given(value) else "")
    keys = list(map(key, column.values))
    for row in range(1, len(keys)):
        keys[row] = keys[row] or keys[row - 1]
    return keys


def groups_of(columns: Sequence[Column], rows: int) -> list[list[int]]:
    groups: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(zip(*map(filled_down, columns), [""] * rows, strict=True)):
        groups.setdefault(key, []).append(row)
    return list(groups.values())


def is_steady(column: Column, groups: list[list[int]]) -> bool:
    """Whether it has one value in each group of rows, but for a few cells."""
    counts = [Counter(filter(is_given, (column.values[row] for row in rows))) for rows in groups]
    usual = sum(max(count.values(), default=0) for count in counts)
    return usual >= _STEADY * sum(count.total() for count in counts)


class Columns:
    """A table's columns by meaning. In a wide table, those of one pattern count as one."""

    def __init__(self, table: Table) -> None:
        self.table = table
        found = families(table.columns)
        filled = {name: c for name, c in table.columns.items() if any(map(is_given, c.distinct))}
        used = [name for name in table.columns if name in filled or re.search(r"\d", name)]
        patterns = list(lactate_families(used))
        self._families = found if patterns else {}
        members = found[patterns[0]] if patterns else {}
        self.headed = [load for name, load in members.items() if name in filled]
        """The loads or stage numbers in the headings of a wide table."""
        self.headed = self.headed or list(members.values())
        self.lactate_patterns = patterns
        staged = {name for members in self._families.values() for name in members}
        self.plain = [column for name, column in filled.items() if name not in staged]

    @property
    def is_wide(self) -> bool:
        return bool(self.headed)

    @cached_property
    def per_stage(self) -> list[Column]:
        return list(map(self._series, self._families)) if self.is_wide else self.plain

    def _series(self, pattern: str) -> Column:
        columns = {load: self.table.columns[n] for n, load in self._families[pattern].items()}
        values = [
            columns[load].values[row] if load in columns else None
            for row in range(self.table.row_count)
            for load in self.headed
        ]
        first = next(iter(columns.values()))
        is_the_loads = split_unit(pattern)[1] is None and first.unit in ("W", "km/h", "m/s", "mph")
        return replace(
            first, name=pattern, values=values, unit=None if is_the_loads else first.unit
        )

    def meaning(self, column: Column) -> str | None:
        if column.name in self._families:
            return "lactate" if column.name in self.lactate_patterns else stage_meaning(column.name)
        return column.name if column.name in IN_A_FORM else meaning_of(column.name)

    def of_stages(self, *meanings: str | None) -> list[Column]:
        return [column for column in self.per_stage if self.meaning(column) in meanings]

    def of_tests(self, *meanings: str | None) -> list[Column]:
        return [c for c in self.plain if self.meaning(c) in meanings and not c.twins]

    def first(self, meaning: str) -> Column | None:
        return next(iter(self.of_tests(meaning)), None)


def in_blocks(columns: Columns, column: Column, *within: Column) -> bool:
    """An id or a label stands on several rows, a sample's number on one. A date may have a time."""
    groups = groups_of([column, *within], rows := columns.table.row_count)
    is_dated = bool(within) and columns.meaning(column) == "date"
    least = _ROWS_OF_A_LABEL if within else _ROWS_OF_AN_ID
    return columns.is_wide or is_dated or len(groups) <= max(1, rows / least)


def lactate_columns(columns: Columns) -> list[Column]:
    """The likeliest first: a mean of repeated readings, then what is called lactate."""
    found = columns.of_stages("lactate") or columns.of_stages("reading")
    found = found or [c for c in columns.of_stages(None) if holds_curves(c.values)]
    if not found:
        message = "No column of lactate was recognised. Head it 'Lactate'."
        raise InputError(Problem(columns.table.header, message))
    return sorted(found, key=lactate_rank, reverse=True)


def lactate_rank(column: Column) -> tuple[bool, ...]:
    has_numbers = bool(given_sizes(column))
    return (
        has_numbers,
        names_lactate(column.name),
        column.unit != "mg/dL",
        says(column.name, ACTUAL),
    )
