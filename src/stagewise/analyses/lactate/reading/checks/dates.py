"""Dates that can be read, and yet are unlikely to be right."""

import datetime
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
# In years. An archive may hold a study from long ago, but hardly one or two tests.
_FAR_FOR_A_FEW, _FAR_FOR_ANY = 8, 25
_A_FEW = 2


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
    listed = sorted(dates, key=lambda key: key[0])
    # A slip in the year alone would put such a test after the one that is listed next.
    before_a_comeback = {
        one
        for one, later in pairwise(listed)
        if one[0] == later[0] and dates[one] < dates[later]
        if f"{dates[one]:%m%d}" > f"{dates[later]:%m%d}"
    }
    periods: list[list[TestKey]] = []
    for key in sorted(dates, key=dates.__getitem__):
        if dates[key].year < _FIRST_YEAR:
            yield key
        elif periods and dates[key].year - dates[periods[-1][-1]].year <= _FAR_FOR_A_FEW:
            periods[-1].append(key)
        else:
            periods.append([key])
    for own in periods:
        # Of two periods with as many tests, nothing says which is the wrong one.
        ends = [p[end] for p in periods if p is not own and len(p) >= len(own) for end in (0, -1)]
        gaps = (abs(dates[a].year - dates[b].year) for a in ends for b in (own[0], own[-1]))
        is_alone = len(own) <= _A_FEW and before_a_comeback.isdisjoint(own)
        if min(gaps, default=0) > (_FAR_FOR_A_FEW if is_alone else _FAR_FOR_ANY):
            yield from own
