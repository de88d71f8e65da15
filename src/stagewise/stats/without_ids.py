"""Signs that rows repeat people, in a table that has no ids."""

import math
import re
from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pandas as pd
import scipy

from stagewise.data.meanings import says, words_of
from stagewise.result import CannotAnswerError
from stagewise.stats.kept_cells import (
    MANY_PEOPLE,
    TIME_LABEL,
    KeptCells,
    alike,
    less_trend,
)

_VISIT = "(study )?(visit|time ?point|occasion|(mess)?zeitpunkt|besuch|bes[oø]k|tidspunkt)( n.*)?"
# Here pre and post are stages of life, and divide people into groups.
_LIFE_STAGE = r"\w*(menopaus|matur|pubert|status)\w*|phv"
_MOST_VISITS = 40
_MOST_TRAITS = 20


def require_no_repeats(columns: Sequence[KeptCells]) -> None:
    """Refuses rows that recur, or that are laid out as visits. The outcome is the first column."""
    varied = [column for column in columns if len(column.sizes) >= MANY_PEOPLE][:_MOST_TRAITS]
    # A block may have been pasted twice, and traits such as age and mass recur with each visit.
    _require_no_twins(varied, least=0.1, margin=10)
    for pair in combinations(_measured(varied), 2):
        _require_no_twins(pair, least=0.8, margin=2)
    for column in columns[1:]:
        if 1 < len(column.sizes) <= _MOST_VISITS and _are_visits(column, columns):
            raise CannotAnswerError("visits_without_ids", column=column.name)


def _require_no_twins(traits: Sequence[KeptCells], least: float, margin: float) -> None:
    """Refuses rows that agree in all the traits far too often, if they are the `least` share.

    Related traits agree more often than their shares multiply to, which `margin` allows for.
    """
    if len(traits) < 2 or any(np.mean(t.sizes[t.codes] > 1) < least for t in traits):
        return
    codes = pd.DataFrame({trait.name: trait.codes for trait in traits})
    is_twin = codes.duplicated(keep=False) & (codes >= 0).all(axis=1)
    sets = len(codes[is_twin].drop_duplicates())
    # A few large sets are clubs or sites, and not people.
    if not sets or is_twin.mean() < least or sets**2 < least * len(codes):
        return
    own = _measured(traits)
    own = [t for at, t in enumerate(own) if not any(_go_together(t, o) for o in own[:at])]
    pairs = math.comb(len(codes), 2)
    by_chance = pairs * math.prod(t.sizes @ (t.sizes - 1) / (2 * pairs) for t in own)
    if len(own) > 1 and scipy.special.pdtrc(sets - 1, margin * by_chance) < 0.01:
        first = codes[is_twin].iloc[0]
        both = traits[0].rows[(codes == first).all(axis=1)][:2].tolist()
        source = "; ".join(str(traits[0].column.place(row)) for row in both)
        names = tuple(trait.name for trait in own)
        raise CannotAnswerError("rows_recur", n=int(is_twin.sum()), columns=names, source=source)


def _measured(traits: Sequence[KeptCells]) -> list[KeptCells]:
    """Without those that are calculated, which have more values than their sources."""
    kept: list[KeptCells] = []
    for trait in sorted(traits, key=lambda trait: len(trait.sizes)):
        if not _follows_from(trait, kept):
            kept.append(trait)
    return kept


def _follows_from(trait: KeptCells, others: Sequence[KeptCells]) -> bool:
    """Whether the others' numbers all but fix its own, as mass and height do the BMI."""
    known = [other.numbers for other in others if other.numbers is not None]
    if trait.numbers is None or not known:
        return False
    rows = np.column_stack([trait.numbers, np.ones(len(trait.numbers)), *known])
    rows = rows[~np.isnan(rows).any(axis=1)]
    if len(rows) <= rows.shape[1]:
        return False
    rest = rows[:, 0] - rows[:, 1:] @ np.linalg.lstsq(rows[:, 1:], rows[:, 0])[0]
    return bool(rest.var(ddof=len(known) + 1) < 0.2 * rows[:, 0].var(ddof=1))


def _go_together(one: KeptCells, other: KeptCells) -> bool:
    """Whether one says what the other does, as the year of birth does the age."""
    if one.numbers is None or other.numbers is None:
        pairs = len(np.unique(one.codes * (len(other.sizes) + 1) + other.codes))
        return pairs <= max(len(one.sizes), len(other.sizes)) + 1
    rests = (less_trend(a.scores, b) for a, b in [(one, other), (other, one)])
    return any(not np.nan_to_num(rest).any() for rest in rests)


def _are_visits(column: KeptCells, columns: Sequence[KeptCells]) -> bool:
    """Whether the levels are named as visits, or list the same people in the same order."""
    sizes = column.sizes
    has_times = sum(map(bool, map(TIME_LABEL.fullmatch, column.labels))) > 1
    is_named = re.fullmatch(_VISIT, words_of(column.name)) or (
        has_times and not says(column.name, _LIFE_STAGE)
    )
    if is_named and sizes.min() >= max(3, sizes.max() / 2):
        return True
    # Counted in the whole table, since a missing outcome must not shift those below it.
    every = pd.Series(KeptCells(column.column, np.arange(len(column.column.values))).codes)
    if every.value_counts().nunique() > 1:
        return False
    position = every.groupby(every).cumcount().to_numpy()[column.rows]
    # In a factorial design, it is the other factors that repeat in the same order.
    factors = [
        other.codes
        for other in columns[1:]
        if (len(other.sizes) < MANY_PEOPLE or other.sizes.min() > len(sizes))
        and pd.Series(other.codes).groupby(position).nunique().max() == 1
    ]
    outcome = pd.Series(columns[0].scores)
    cells = [column.codes, *factors]
    rest = np.asarray(outcome - outcome.groupby(cells).transform("mean"))
    icc, p = alike(position, rest)
    if icc < 0.5 or p > 1e-4:
        return False
    # Sorting each level by a measurement makes its rows alike too, and like their neighbours.
    measured = [columns[0], *(c for c in columns[1:] if len(c.sizes) >= MANY_PEOPLE)]
    steps = pd.DataFrame({c.name: c.scores for c in measured}).groupby(cells).diff()
    is_sorted = ((steps.min() >= 0) | (steps.max() <= 0)) & (steps.nunique() > 1)
    means = pd.Series(rest).groupby(position).mean().dropna()
    return len(means) >= MANY_PEOPLE and not is_sorted.any() and abs(means.autocorr()) < 0.6 * icc
