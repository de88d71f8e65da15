"""Drafts what tells an athlete's tests apart, and their order."""

import re
from itertools import pairwise

from stagewise.analyses.lactate.draft.columns import (
    Columns,
    groups_of,
    holds_times,
    in_blocks,
    sizes,
    texts,
)
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES
from stagewise.data.cells import fold, natural_key
from stagewise.data.dates import as_month, date_order, looks_like_date, possible_dates
from stagewise.data.table import Column, label_key
from stagewise.data.vocabulary import sample_class

ONE_EACH = "nothing: each athlete has one test"
# A column of dates shows that in its first labels.
_DATES_TRIED = 5
# Each unheaded column that is tried costs a pass over the table.
_COLUMNS_TRIED = 8


def draft_tests(
    columns: Columns, subject: Column, lactate: Column, loads: Column | None, interview: Interview
) -> SpecKeys:
    others = [
        c for c in columns.of_tests(None, "role", "detail", "clock") if c.name != subject.name
    ]
    others = [c for c in others if not holds_times(c)]
    dates = [c for c in others if all(map(looks_like_date, texts(c)[:_DATES_TRIED]))]
    clock = columns.first("date") or next(iter(dates), None) or columns.first("day")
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
    keys = _ordered(key, ways[key.value][0], clock) if ways[key.value] else {}
    if clock and clock.name != key.value and columns.meaning(clock) != "day":
        keys["date"] = SpecKey(clock.name)
    return keys | (_date_order(clock, interview) if clock else {})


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


def _ordered(key: SpecKey, tests: Column, clock: Column | None) -> SpecKeys:
    keys = {"test": key}
    labels = list({label_key(text): text for text in texts(tests)}.values())
    dated = sum(bool(looks_like_date(label) or as_month(label)) for label in labels)
    if not labels or tests.is_numeric() or 2 * dated > len(labels):
        return keys
    if clock and clock.name != tests.name:
        return keys | {"order_by": SpecKey(clock.name)}
    if len({re.sub(r"\d+", "", fold(label)) for label in labels}) == 1:
        labels.sort(key=natural_key)
    labels.sort(key=lambda label: {"rest": -1, "recovery": 1}.get(sample_class(label) or "", 0))
    return keys | {"order": SpecKey(labels, "these run from first to last")}


def _date_order(clock: Column, interview: Interview) -> SpecKeys:
    for text in [] if date_order(clock.values) else texts(clock):
        if len(dates := possible_dates(text)) > 1:
            question = f"Is {text} {dates[0]} (day first) or {dates[1]} (month first)?"
            orders = ["day_first", "month_first"]
            return {"date_order": interview.choose("date_order", question, orders, None)}
    return {}
