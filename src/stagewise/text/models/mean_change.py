"""A mean change in a sentence, as `change` and a repeated-measures `trend` both tell it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from stagewise.result import Result
from stagewise.spec.model import OfOutcomes
from stagewise.stats.significance import ALPHA
from stagewise.text.models.names import Quantity, difference_in, time_name
from stagewise.text.models.scales import Ratios, Scale

MOST_GROUPS_LISTED = 4


def named_group(settings: OfOutcomes, group: str) -> str:
    """A group's name. A number follows its column's name, to avoid "+5 W in 2"."""
    return time_name(settings, settings.design_columns().get("group") or "", group)


def outcome_in(settings: OfOutcomes, groups: Iterable[str], write: Scale) -> Quantity:
    """The outcome, for a sentence that is true of only some of the groups."""
    outcome = difference_in(settings, settings.outcome, write.say)
    names = write.say.join(named_group(settings, group) for group in groups)
    return replace(outcome, name=f"{outcome.name} ({names})")


def mean_change(row: Any, percent: float, outcome: Quantity, write: Scale, **span: str) -> str:
    """Tells a mean change, and a fall by its size. `span` holds `before` and `after`."""
    say, clear = write.say, row.p_value < ALPHA
    if math.isnan(row.p_value):
        found = say(
            "From {before} to {after}, the mean change in {outcome} was {changes}.",
            outcome=outcome.name,
            changes=outcome.of(write.signed(row.estimate)),
            **span,
        )
        return f"{found} " + say("These data allow no test of it.")
    sign = -1 if clear and row.estimate < 0 else 1
    change = outcome.of((write if clear else write.signed)(sign * row.estimate))
    # Beside percentage points, a percentage of the start would be taken for the same thing.
    if not math.isnan(percent) and outcome.unit != say("percentage points"):
        change += f" ({say.percent(sign * percent, 1, signed=not clear)})"
    values = span | {
        "outcome": outcome.name,
        "change": change,
        "interval": write.interval(*sorted([sign * row.conf_low, sign * row.conf_high])),
        "p": say.p_is(row.p_value),
    }
    if isinstance(write, Ratios):
        size, *ends = (
            say.percent(each, int(abs(row.estimate) < 0.4), signed=not clear)
            for each in _percentages(row, sign)
        )
        values |= {
            "change": f"{size} ({write.signed(row.estimate)})",
            "interval": say.interval(*ends),
        }
    if not clear:
        return say(
            "From {before} to {after}, there was no evidence of an average change in {outcome}: "
            "{change}, 95% CI {interval}, {p}.",
            **values,
        )
    if sign > 0:
        return say(
            "From {before} to {after}, {outcome} rose by {change} on average, 95% CI {interval}, "
            "{p}.",
            **values,
        )
    return say(
        "From {before} to {after}, {outcome} fell by {change} on average, 95% CI {interval}, {p}.",
        **values,
    )


def _percentages(row: Any, sign: int) -> list[float]:
    """A change of logarithms, and its interval's ends in rising order."""
    logs = (row.estimate, row.conf_low, row.conf_high)
    size, *ends = (sign * 100 * math.expm1(min(each, 700)) for each in logs)
    return [size, *sorted(ends)]


def difference_text(row: Any, settings: OfOutcomes, write: Scale) -> str:
    """One group against another, with the interval and p."""
    say = write.say
    values = {
        "group": named_group(settings, row.group),
        "reference": named_group(settings, row.other),
        "interval": write.interval(row.conf_low, row.conf_high),
        "p": say.p_is(row.p_value),
    }
    if isinstance(write, Ratios):
        return say(
            "the ratio of {group} to {reference} was {ratio}, 95% CI {interval}, {p}",
            ratio=write(row.estimate),
            **values,
        )
    return say(
        "{group} minus {reference} was {difference}, 95% CI {interval}, {p}",
        difference=difference_in(settings, settings.outcome, say).of(write.signed(row.estimate)),
        **values,
    )


def in_groups(rows: Iterable[Any], settings: OfOutcomes, write: Scale, *, intervals: bool) -> str:
    """A list of each group's estimate."""
    say, outcome = write.say, difference_in(settings, settings.outcome, write.say)

    def value(row: Any) -> str:
        change = outcome.of(write.signed(row.estimate))
        if intervals and not math.isnan(row.conf_low):
            return f"{change} {write.interval(row.conf_low, row.conf_high)}"
        return change

    return say.join(
        say("{value} in {group}", value=value(row), group=named_group(settings, row.group))
        for row in rows
    )


def group_changes(rows: Iterable[Any], settings: OfOutcomes, write: Scale, **span: str) -> str:
    say = write.say
    return say(
        "From {before} to {after}, the mean change in {outcome} was {changes}.",
        outcome=difference_in(settings, settings.outcome, say).name,
        changes=in_groups(rows, settings, write, intervals=False),
        **span,
    )


def tested_estimate(row: Any, result: Result[OfOutcomes], write: Scale) -> str:
    """An estimate in its unit, with its interval and p if it has them."""
    outcome = difference_in(result.settings, result.settings.outcome, write.say)
    value = outcome.of(write.signed(row.estimate))
    if math.isnan(row.p_value):
        return value
    return write.say(
        "{value}, 95% CI {interval}, {p}",
        value=value,
        interval=write.interval(row.conf_low, row.conf_high),
        p=write.say.p_is(row.p_value),
    )
