"""Dates that can be read, and yet are unlikely to be right."""

from collections.abc import Iterator, Mapping, Sequence

from stagewise.data.dates import swapped_dates
from stagewise.data.doubts import Doubt
from stagewise.data.steptests.recorded import Key, StepTest
from stagewise.data.table import Column
from stagewise.problems import Problem

# The computer's clock has no say, since the same files must always give the same result.
_POSSIBLE_YEARS = range(1960, 2100)
# In years. An archive may hold a study from long ago, but hardly one or two tests.
_FAR_FOR_A_FEW, _FAR_FOR_ANY = 8, 25
_A_FEW = 2


def doubtful_dates(
    tests: Sequence[StepTest], rows: Mapping[Key, list[int]], column: Column | None
) -> Iterator[tuple[Key, Doubt]]:
    if column is None:
        return
    swapped = swapped_dates(column.values)
    reasons = {
        test.key: f"{swapped[value]} Or `accept` the test."
        for test in (tests if swapped else ())
        if (value := column.values[rows[test.key][0]]) in swapped
    }
    for test in _far_from_the_others(tests):
        reasons[test.key] = (
            f"The year of {test.date} is not likely for this test. Correct the cell, or `accept` "
            "the test."
        )
    for key, reason in reasons.items():
        yield key, Doubt("doubtful_date", Problem(column.place(rows[key][0]), reason))


def _far_from_the_others(tests: Sequence[StepTest]) -> Iterator[StepTest]:
    by_year: dict[int, list[StepTest]] = {}
    for test in tests:
        if test.date and test.date.year in _POSSIBLE_YEARS:
            by_year.setdefault(test.date.year, []).append(test)
        elif test.date:
            yield test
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
            yield from (test for year in period for test in by_year[year])
