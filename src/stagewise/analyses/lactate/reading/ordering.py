"""Puts tests in order from first to latest. The order of words is never guessed."""

import re
from collections.abc import Mapping
from functools import cache
from statistics import median_low

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.grouping import stated_order
from stagewise.analyses.lactate.reading.recorded import StepTest, TestKey
from stagewise.data.cells import Value, as_number, as_text, looks_numeric, natural_key, or_none
from stagewise.data.dates import as_date, as_month, looks_like_date, time_of_day
from stagewise.data.meanings import meaning_of
from stagewise.problems import InputError, Problem, suggest

Ranks = Mapping[TestKey, float]


def as_rank(value: Value, date_order: str | None) -> float | None:
    """A number that sorts tests in time: in days, for a date."""
    if looks_like_date(value) and (date := as_date(value, date_order)):
        time = time_of_day(value)
        return date.toordinal() + ((time.hour + time.minute / 60) / 24 if time else 0)
    if month := as_month(as_text(value)):
        return month.toordinal()
    return as_number(value)


def _own_rank(label: str, dated: bool) -> float | None:
    # As numbers, dates such as 250325 and 25.03 would sort by their day.
    if dated and re.fullmatch(r"\d{5,}|\d+[.,]\d+", label) and not as_month(label):
        return None
    return or_none(as_rank, label, None)


def _of_usual_kind(ranks: dict[str, float], tests: list[StepTest]) -> dict[str, float]:
    """The ranks of the numbers or of the dates, whichever label at least half of the tests."""
    numbers = {k: rank for k, rank in ranks.items() if looks_numeric(k) and not as_month(k)}
    dates = {label: rank for label, rank in ranks.items() if label not in numbers}
    usual = [
        own for own in (numbers, dates) if 2 * sum(t.occasion in own for t in tests) >= len(tests)
    ]
    return usual[0] if len(usual) == 1 else {}


def rank_by_label(
    tests: list[StepTest], settings: Layout
) -> tuple[dict[TestKey, float], dict[TestKey, Problem]]:
    """Each test's rank by its label, and the tests whose label has none."""
    labels = sorted({test.occasion for test in tests}, key=natural_key)
    if settings.order:
        ranks: dict[str, float] = {label: at for at, label in enumerate(stated_order(settings))}
        # Two tests of one day take that day's place, and their labels sort by time.
        timed = filter(time_of_day, labels)
        ranks |= {label: ranks[label[:10]] for label in timed if label[:10] in ranks}
        remedy = "Correct it, or add it to `order`"
    else:
        dated = meaning_of(settings.test or "") == "date"
        ranks = {label: rank for label in labels if (rank := _own_rank(label, dated)) is not None}
        remedy = "Correct it, or list all tests in `order`"
        ranks = _of_usual_kind(ranks, tests) if len(labels) > 1 else dict.fromkeys(labels, 0)
        if labels and not ranks:
            written = list(dict.fromkeys(test.occasion for test in tests))
            message = (
                f"The order of the tests in '{settings.test}' cannot be guessed. List them from "
                f"first to last, as in order: [{', '.join(written[:8])}"
                f"{', …' if written[8:] else ''}], or name a column of dates in `order_by`."
            )
            raise InputError(Problem(settings.place("test"), message))
    remedies = {label: suggest(label, ranks) for label in labels if label not in ranks}
    unranked = {
        test.key: Problem(
            test.columns[str(settings.test)][1],
            f"The test '{test.test}' has no place in the order. {remedy} "
            f"({settings.place('order')}). {remedies[test.occasion]}",
        )
        for test in tests
        if test.occasion in remedies
    }
    return {test.key: ranks[test.occasion] for test in tests if test.occasion in ranks}, unranked


def in_time_order(tests: list[StepTest], ranks: Ranks) -> tuple[list[StepTest], tuple[str, ...]]:
    """The tests by subject and time, and their labels by the time that each usually has."""
    by_label: dict[str, list[float]] = {}
    for test in tests:
        by_label.setdefault(test.test, []).append(ranks[test.key])
    labels = sorted(by_label, key=lambda label: (median_low(by_label[label]), natural_key(label)))
    natural = cache(natural_key)
    ordered = sorted(tests, key=lambda t: (natural(t.subject), ranks[t.key], natural(t.test)))
    return ordered, tuple(labels)
