"""Drafts what tells an athlete's tests apart, and their order."""

import datetime
import re
from contextlib import suppress
from itertools import groupby, pairwise

from stagewise.analyses.lactate.draft.columns import (
    Columns,
    filled_down,
    groups_of,
    holds_times,
    in_blocks,
    sizes,
    texts,
)
from stagewise.analyses.lactate.draft.loads import is_numbering
from stagewise.analyses.lactate.draft.order import DAY_AS_NUMBER, draft_order, known_pairs
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys, plain
from stagewise.analyses.lactate.reading.ordering import as_rank
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES
from stagewise.data.cells import is_given, or_none
from stagewise.data.dates import as_month, date_order, looks_like_date, possible_dates
from stagewise.data.table import Column, label_key
from stagewise.problems import InputError

ONE_EACH = "nothing: each athlete has one test"
# A column of dates shows that in its first labels.
_DATES_TRIED = 5
# Each unheaded column that is tried costs a pass over the table.
_COLUMNS_TRIED = 8
# In years. Nobody younger does a step test, so a later date is no birth date.
_YOUNGEST = 8


def draft_tests(
    columns: Columns, subject: Column, lactate: Column, loads: Column | None, interview: Interview
) -> SpecKeys:
    others = [
        c for c in columns.of_tests(None, "role", "detail", "clock") if c.name != subject.name
    ]
    others = [c for c in others if not holds_times(c)]
    clock = columns.first("date") or _unheaded_dates(others, subject) or columns.first("day")
    headed = [*columns.of_tests("test"), *filter(None, [clock])]
    headed = [c for c in headed if c.name != subject.name and in_blocks(columns, c, subject)]
    others = [c for c in others if len(texts(c)) > 1 and in_blocks(columns, c, subject)]
    others.sort(key=lambda column: (column.is_numeric(), len(texts(column))))
    ways: dict[str, list[Column]] = (
        {c.name: [c] for c in headed}
        | {ONE_EACH: []}
        | {c.name: [c] for c in others[:_COLUMNS_TRIED]}
    )
    series = _series(lactate, loads) if not columns.is_wide else None
    rows = columns.table.row_count
    mixed = {
        name: sum(_extra_tests(group, series) for group in groups_of([subject, *way], rows))
        for name, way in ways.items()
    }
    guess = min(ways, key=mixed.__getitem__)
    is_headed = guess == ONE_EACH or any(guess == column.name for column in headed)
    check = "" if is_headed else "this column tells an athlete's tests apart"
    key = interview.choose("test", "What tells an athlete's tests apart?", list(ways), guess, check)
    spelling = _date_order(clock, interview) if clock else {}
    keys: SpecKeys = {}
    for tests in ways[key.value]:
        order = date_order(clock.values if clock else []) or plain(spelling).get("date_order")
        keys = {"test": key} | _order_keys(columns, subject, tests, clock, order, interview)
    if clock and clock.name != key.value and columns.meaning(clock) != "day":
        keys["date"] = SpecKey(clock.name)
    return keys | spelling


def _series(lactate: Column, loads: Column | None) -> list[float | None]:
    """The load of each sample, in a form that rises."""
    if loads is None:
        return [None] * len(lactate.values)
    sign = -1 if holds_times(loads) else 1
    return [
        sign * x if x and y else None for x, y in zip(sizes(loads), sizes(lactate), strict=True)
    ]


def _extra_tests(rows: list[int], series: list[float | None] | None) -> int:
    """How many tests too many these rows seem to hold."""
    if series is None:
        return len(rows) - 1
    loads = [load for row in rows if (load := series[row])]
    falls = [at + 1 for at, (a, b) in enumerate(pairwise(loads)) if b < a]
    runs = sum(end - start >= LEAST_SAMPLES for start, end in pairwise([0, *falls, len(loads)]))
    return max(runs - 1, len(loads) // max(len(set(loads)), 2) - 1, 0)


def _unheaded_dates(columns: list[Column], subject: Column) -> Column | None:
    """A column of dates that are no birth dates: an athlete has several, or they are recent."""
    rows, year = len(subject.values), datetime.date.today().year
    for column in columns:
        if all(map(looks_like_date, texts(column)[:_DATES_TRIED])):
            years = (day.year for text in texts(column) for day in possible_dates(text))
            varies = len(groups_of([subject, column], rows)) > len(groups_of([subject], rows))
            if varies or year - min(years, default=year) < _YOUNGEST:
                return column
    return None


def _first_rows(subject: Column, tests: Column) -> list[list[int]]:
    """For each athlete, the first row that has each label."""
    found: dict[str, dict[str, int]] = {}
    for row, (who, label) in enumerate(zip(filled_down(subject), filled_down(tests), strict=True)):
        if is_given(tests.values[row]):
            found.setdefault(who, {}).setdefault(label, row)
    return [list(own.values()) for own in found.values()]


def _order_keys(
    columns: Columns,
    subject: Column,
    tests: Column,
    clock: Column | None,
    day_order: str | None,
    interview: Interview,
) -> SpecKeys:
    """Nothing where the labels sort themselves, `order_by` where dates do, and else `order`."""
    spelt = {label_key(text): text for text in texts(tests)}
    labels = list(spelt.values())
    dated = sum(bool(looks_like_date(label) or as_month(label)) for label in labels)
    if not labels or 2 * dated > len(labels):
        return {}
    firsts = _first_rows(subject, tests)
    days = _days(clock, day_order, firsts) if clock and clock.name != tests.name else None
    like_days = sum(bool(DAY_AS_NUMBER.fullmatch(label)) for label in labels)
    is_counted = tests.is_numeric() and 2 * like_days <= len(labels)
    if is_counted and _numbers_sort(columns, tests, firsts, days):
        return {}
    if clock and days is not None:
        return {"order_by": SpecKey(clock.name)}
    keys, place = filled_down(tests), columns.table.row_place
    athletes = [[spelt[keys[row]] for row in own] for own in firsts]
    # Files are read by their names, so their order says nothing.
    in_files = (rows for own in firsts for _, rows in groupby(own, lambda row: place(row).file))
    runs = [[spelt[keys[row]] for row in rows] for rows in in_files]
    known = set() if is_counted else known_pairs(athletes, runs)
    if draft_order(athletes, known, Interview({})).to_fill_in:
        # This loads pandas, which no other draft needs.
        from stagewise.stats.orders import are_conditions

        with suppress(InputError):
            if are_conditions(columns.table, subject.name, tests.name, labels):
                return {"order": SpecKey(labels, "these are conditions, and get no verdict")}
    return {"order": draft_order(athletes, known, interview)}


def _days(clock: Column, order: str | None, firsts: list[list[int]]) -> dict[int, float] | None:
    """The time of each of these rows. None where most retests have their athlete's last date."""
    ranks = {row: or_none(as_rank, clock.values[row], order) for own in firsts for row in own}
    days = {row: rank for row, rank in ranks.items() if rank is not None}
    ties = [days[a] == days[b] for own in firsts for a, b in pairwise(own) if {a, b} <= days.keys()]
    return None if 2 * sum(ties) > len(ties) else days


def _numbers_sort(
    columns: Columns, tests: Column, firsts: list[list[int]], days: dict[int, float] | None
) -> bool:
    """Whether the labels rise with time. Those under an unknown heading may be temperatures."""
    numbers = [size or 0 for size in sizes(tests)]
    # Against a count, it is the date that is mistyped.
    if is_numbering(numbers):
        return True
    if days:
        firsts = [sorted(days.keys() & own, key=lambda r: (days[r], numbers[r])) for own in firsts]
    elif columns.meaning(tests) or all(re.fullmatch(r"20\d\d", text) for text in texts(tests)):
        return True
    return all(numbers[a] <= numbers[b] for own in firsts for a, b in pairwise(own))


def _date_order(clock: Column, interview: Interview) -> SpecKeys:
    for text in [] if date_order(clock.values) else texts(clock):
        if len(dates := possible_dates(text)) > 1:
            question = f"Is {text} {dates[0]} (day first) or {dates[1]} (month first)?"
            orders = ["day_first", "month_first"]
            return {"date_order": interview.choose("date_order", question, orders, None)}
    return {}
