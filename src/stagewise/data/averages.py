"""Whether a row's numbers are a statistic of other rows, and whether chance could explain it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import fmean, median
from typing import TypeVar

import numpy as np

Name = TypeVar("Name")
Statistic = Callable[[list[float]], float]

AVERAGES: tuple[Statistic, ...] = (fmean, median)
BEYOND_CHANCE = 1e-3
"""A row is held if fewer than this share of sound files would have one that matches so well."""
# A middling athlete has the middle score on every scale, so small whole numbers show nothing.
_SD_OF_SCORES = 3


def chance_of_match(
    row: Mapping[Name, float],
    others: Sequence[Mapping[Name, float]],
    statistics: Iterable[Statistic] = AVERAGES,
    decimals: int | None = None,
) -> float | None:
    """How often an ordinary row would lie so near one of the statistics. None if this does not.

    The numbers are taken as rounded to `decimals`, else each to as many as it has.
    """
    for statistic in statistics if row else ():
        if all(_is_near(row[name], _column(others, name), statistic, decimals) for name in row):
            return _chance(row, others, decimals)
    return None


def _column(rows: Sequence[Mapping[Name, float]], name: Name) -> list[float]:
    return [row[name] for row in rows if name in row]


def _rounding(number: float, decimals: int | None) -> float:
    decimals = len(f"{number:.10g}".partition(".")[2]) if decimals is None else decimals
    return 0.501 * 10.0**-decimals


def _is_near(number: float, column: list[float], formula: Statistic, decimals: int | None) -> bool:
    return bool(column) and abs(formula(column) - number) <= _rounding(number, decimals)


def _chance(
    row: Mapping[Name, float], others: Sequence[Mapping[Name, float]], decimals: int | None
) -> float:
    chance = 1.0
    twins = list(others)
    for name, number in row.items():
        column, room = _column(others, name), _rounding(number, decimals)
        twins = [other for other in twins if abs(other.get(name, np.inf) - number) <= room]
        sd = float(np.std(column, ddof=1)) if column[1:] else 0
        if sd > (_SD_OF_SCORES if room > 0.5 else 1e-6):
            # The density of a normal distribution at its middle is 0.4 / SD. Skewed values have
            # more ties than that, though a median always has one.
            ties = sum(abs(value - number) <= room for value in column) - 1
            chance *= min(1, max(0.8 * room / sd, ties / len(column)))
    return max(chance, len(twins) / len(others))
