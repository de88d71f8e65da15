"""Dates that can be read, and yet are unlikely to be right."""

import datetime
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise

from stagewise.analyses.lactate.reading.recorded import TestKey, TestRows
from stagewise.data.cells import as_text, or_none
from stagewise.data.dates import as_date, as_month, looks_like_date, swapped_dates
from stagewise.data.doubts import Doubt
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column
from stagewise.problems import Problem
from stagewise.today import today

# Lactate was hardly tested in steps before then.
_FIRST_YEAR = 1960
# An archive may hold a study from long ago, but hardly one or two tests so many years from all.
_FAR, _A_FEW = 8, 2


def doubtful_dates(
    column: Column, rows: TestRows, order: str | None
) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts days to come, swapped days and unlikely years. `column` need not hold dates."""
    is_headed, values, now = meaning_of(column.name) == "date", column.values, today()
    found = {
        v: as_month(as_text(v))
        or (or_none(as_date, v, order) if is_headed or looks_like_date(v) else None)
        for v in column.distinct
    }
    date_in = {value: date for value, date in found.items() if date}
    row_of = {key: row for key, own in rows.items() for row in own[::-1] if values[row] in date_in}
    dates = {key: date_in[values[row]] for key, row in row_of.items()}
    swapped = swapped_dates(column.distinct)
    far = set(_far_from_the_others({key: date for key, date in dates.items() if date <= now}))
    for key, row in row_of.items():
        if not (reason := swapped.get(values[row])) and dates[key] > now:
            reason = f"{dates[key]} is after today. Correct the cell, or this computer's date."
        elif key in far:
            reason = f"The year of {dates[key]} is not likely for this test. Correct the cell."
        if reason:
            problem = Problem(column.place(row), f"{reason} Or `accept` the test.")
            yield key, Doubt("doubtful_date", problem)


def _far_from_the_others(dates: Mapping[TestKey, datetime.date]) -> Iterator[TestKey]:
    """`dates` are in the order of the file."""
    years = Counter(date.year for date in dates.values() if date.year >= _FIRST_YEAR)
    near = {year: [other for other in years if abs(other - year) <= _FAR] for year in years}
    few = min(_A_FEW, years.total() / 2)
    alone = {
        y
        for y, own in near.items()
        if max(own) - min(own) < 2 and sum(map(years.__getitem__, own)) <= few
    }
    # Before a comeback. With a slip in its year alone, it would come after the test listed next.
    in_order = {
        (one[0], dates[one].year)
        for one, later in pairwise(sorted(dates, key=lambda key: key[0]))
        if one[0] == later[0] and dates[one] < dates[later]
        if f"{dates[one]:%m%d}" > f"{dates[later]:%m%d}"
    }
    for key, date in dates.items():
        if date.year < _FIRST_YEAR or (date.year in alone and (key[0], date.year) not in in_order):
            yield key
