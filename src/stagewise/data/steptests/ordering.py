"""Puts tests in order from first to latest. The order of words is never guessed."""

import re
from collections.abc import Mapping
from statistics import median_low

from stagewise.data.cells import CellError, Value, as_number, as_text, looks_numeric, natural_key
from stagewise.data.dates import as_date, as_month, looks_like_date
from stagewise.data.meanings import meaning_of
from stagewise.data.steptests.grouping import stated_order
from stagewise.data.steptests.recorded import StepTest
from stagewise.problems import InputError, Problem, Problems, suggest
from stagewise.spec.layout import Layout

Ranks = Mapping[tuple[str, str], float]


def as_rank(value: Value, date_order: str | None) -> float | None:
    if looks_like_date(value) and (date := as_date(value, date_order)):
        return date.toordinal()
    if month := as_month(as_text(value)):
        return month.toordinal()
    return as_number(value)


def _own_rank(label: str, dated: bool) -> float | None:
    # As numbers, dates such as 250325 and 25.03 would sort by their day.
    if dated and re.fullmatch(r"\d{5,}|\d+[.,]\d+", label) and not as_month(label):
        return None
    try:
        return as_rank(label, None)
    except CellError:
        return None


def rank_by_label(tests: list[StepTest], settings: Layout, problems: Problems) -> Ranks:
    labels = sorted({test.test for test in tests}, key=natural_key)
    if settings.order:
        ranks: dict[str, float] = {label: at for at, label in enumerate(stated_order(settings))}
        remedy = "Correct it, or add it to `order`"
    else:
        dated = meaning_of(settings.test or "") == "date"
        ranks = {label: rank for label in labels if (rank := _own_rank(label, dated)) is not None}
        remedy = "Correct it, or list all tests in `order`"
        kinds = {looks_numeric(label) and not as_month(label) for label in ranks}
        if len(labels) < 2:
            ranks = dict.fromkeys(labels, 0)
        elif 2 * len(ranks) <= len(labels) or len(kinds) > 1:
            written = list(dict.fromkeys(test.test for test in tests))
            message = (
                f"The order of the tests in '{settings.test}' cannot be guessed. List them from "
                f"first to last, as in order: [{', '.join(written[:8])}"
                f"{', …' if written[8:] else ''}], or name a column of dates in `order_by`."
            )
            raise InputError(Problem(settings.place("test"), message))
    unranked = {test.test: test for test in reversed(tests) if test.test not in ranks}
    for test in tests:
        first = unranked.get(test.test)
        if first and (test is first or test.files != first.files):
            problems.add(
                test.columns[str(settings.test)][1],
                f"The test '{test.test}' has no place in the order. {remedy} "
                f"({settings.place('order')}). {suggest(test.test, ranks)}",
            )
    return {(test.subject, test.test): ranks.get(test.test, 0) for test in tests}


def in_time_order(tests: list[StepTest], ranks: Ranks) -> tuple[list[StepTest], tuple[str, ...]]:
    """The tests by subject and time, and their labels by the time that each usually has."""
    by_label: dict[str, list[float]] = {}
    for test in tests:
        by_label.setdefault(test.test, []).append(ranks[test.subject, test.test])
    labels = sorted(by_label, key=lambda label: (median_low(by_label[label]), natural_key(label)))
    ordered = sorted(
        tests, key=lambda t: (natural_key(t.subject), ranks[t.subject, t.test], natural_key(t.test))
    )
    return ordered, tuple(labels)
