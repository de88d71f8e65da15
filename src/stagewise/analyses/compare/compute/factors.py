"""A comparison's factors: their levels, and whether each varies within a person."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd

from stagewise.analyses.compare.settings import CompareSettings
from stagewise.data.table import Column, means_column
from stagewise.result import CannotAnswerError
from stagewise.stats.courses import groups_of
from stagewise.stats.named_columns import ordered_levels
from stagewise.stats.rows import Indices, KeptRows

# If fewer of the people change level, that is a slip in a column of groups, not the design.
_FEWEST_CHANGING = 1 / 3
# The alphabet would put post before pre.
_TIMES = (
    "baseline", "rest", "before", "pre", "mid", "during", "end", "post", "after", "recovery",
)  # fmt: skip


@dataclass(frozen=True)
class Factor:
    name: str
    levels: tuple[str, ...]
    """The reference first."""
    within: bool

    @property
    def is_ordered(self) -> bool:
        """Whether its levels are times or loads, along which conditions are compared."""
        return all(level.lower() in _TIMES or re.search(r"\d", level) for level in self.levels)


Term = tuple[Factor, ...]
"""One factor for a main effect, and several for their interaction."""


def terms(factors: Sequence[Factor]) -> list[Term]:
    """Every main effect and interaction, in R's order: a, b, a:b, c, a:c, b:c, a:b:c."""
    found: list[Term] = [()]
    for factor in factors:
        found += [(*term, factor) for term in found]
    return found[1:]


def term_key(term: Sequence[Factor]) -> str:
    return ":".join(factor.name for factor in term)


def cells(factors: Sequence[Factor]) -> Iterator[tuple[str, ...]]:
    """Every combination of levels. The last factor runs fastest."""
    return product(*(factor.levels for factor in factors))


def cell_key(levels: Sequence[str]) -> str:
    return ", ".join(levels)


def cell_count(factors: Sequence[Factor]) -> int:
    return math.prod(len(factor.levels) for factor in factors)


def cell_numbers(factors: Sequence[Factor], labels: pd.DataFrame) -> Indices:
    """Each row's place among the `cells`."""
    numbers = np.zeros(len(labels), dtype=np.intp)
    for factor in factors:
        own = pd.Index(factor.levels).get_indexer(pd.Index(labels[factor.name]))
        numbers = numbers * len(factor.levels) + own
    return numbers


def varies_within(column: Column, subject: Column | None) -> bool:
    """Whether people meet several of its levels."""
    if subject is None:
        return False
    met = pd.Series(column.labels()).groupby(pd.Series(subject.ids())).nunique()
    return bool((met[met > 0] > 1).mean() > _FEWEST_CHANGING)


def filled_in(column: Column, subject: Column | None) -> Column:
    """A column of groups with each person's group on all their rows. It may be typed on one."""
    if subject is None:
        return column
    group_of = groups_of(ids := subject.ids(), column)
    return replace(column, values=[group_of.get(who or "") for who in ids])


def read_factor(column: Column, within: bool, rows: KeptRows, settings: CompareSettings) -> Factor:
    for name, labels in settings.order.items():
        if means_column(name, column.name):
            order = (column.level(label, settings.place("order", name)) for label in labels)
            column = replace(column, order=tuple(order))
    spelt = {level.lower(): level for level in column.levels()}
    if not column.order and spelt.keys() <= set(_TIMES):
        column = replace(column, order=tuple(spelt[time] for time in _TIMES if time in spelt))
    levels = ordered_levels(column, rows.labels(column), settings)
    if len(levels) < 2:
        raise CannotAnswerError("factor_of_one_level", column=column.name, level=levels[0])
    return Factor(column.name, tuple(levels), within)
