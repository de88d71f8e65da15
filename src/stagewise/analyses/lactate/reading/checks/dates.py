"""Dates that can be read, and yet are unlikely to be right."""

import datetime
from collections.abc import Iterator, Mapping

from stagewise.analyses.lactate.reading.recorded import TestKey, TestRows
from stagewise.data.cells import or_none
from stagewise.data.dates import as_date, looks_like_date, swapped_dates
from stagewise.data.doubts import Doubt
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column
from stagewise.problems import Problem

# The computer's clock has no say, since the same files must always give the same result.
_POSSIBLE_YEARS = range(1960, 2100)
# In years. An archive may hold a study from long ago, but hardly one or two tests.
_FAR_FOR_A_FEW, _FAR_FOR_ANY = 8, 25
_A_FEW = 2


def doubtful_dates(
    column: Column, rows: TestRows, order: str | None
) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts swapped days and months, and unlikely years. `column` need not hold dates."""
    is_headed = meaning_of(column.name) == "date"
    date_in = {
        value: date
        for value in column.distinct
        if (is_headed or looks_like_date(value)) and (date := or_none(as_date, value, order))
    }
    if not date_in:
        return
    values = column.values
    row_of = {
        key: next((row for row in own if values[row] in date_in), own[0])
        for key, own in rows.items()
    }
    dates = {key: date_in[values[row]] for key, row in row_of.items() if values[row] in date_in}
    swapped = swapped_dates(column.distinct)
    reasons = {
        key: f"{swapped[values[row]]} Or `accept` the test."
        for key, row in row_of.items()
        if values[row] in swapped
    }
    for key in _far_from_the_others(dates):
        reasons[key] = (
            f"The year of {dates[key]} is not likely for this test. Correct the cell, or `accept` "
            "the test."
        )
    for key, reason in reasons.items():
        yield key, Doubt("doubtful_date", Problem(column.place(row_of[key]), reason))


def _far_from_the_others(dates: Mapping[TestKey, datetime.date]) -> Iterator[TestKey]:
    by_year: dict[int, list[TestKey]] = {}
    for key, date in dates.items():
        if date.year in _POSSIBLE_YEARS:
            by_year.setdefault(date.year, []).append(key)
        else:
            yield key
    periods: list[list[int]] = []
    for year in sorted(by_year):
        if not periods or year - periods[-1][-1] > _FAR_FOR_A_FEW:
            periods.append([])
        periods[-1].append(year)
    sized = [(sum(len(by_year[year]) for year in period), period) for period in periods]
    for size, period in sized:
        # Of two periods with as many tests, nothing says which is the wrong one.
        larger = [other for count, other in sized if other is not period and count >= size]
        gap = min((abs(a - b) for other in larger for a in other for b in period), default=0)
        if gap > _FAR_FOR_ANY or (gap and size <= _A_FEW):
            yield from (key for year in period for key in by_year[year])
