"""Values so far out that they are more likely slips of the keyboard, and would move a result."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import scipy

from stagewise.data.table import Column, Floats
from stagewise.result import Detail, Finding
from stagewise.spec.model import Model
from stagewise.stats.rows import Indices

_FEWEST_VALUES = 8
# A slipped decimal point or another unit lies this many ranges beyond all other values.
_RANGES_BEYOND = 4
# Bonferroni's level: a sound file must hardly ever be held.
_GROSS_ALPHA = 0.001
# With very few subjects nothing reaches that level, but twenty times the others' error is gross.
_GROSS_RATIO = 20**2
_LEAST_INFLATION = 1.25
_MOST_OUTLIERS = 10
_TAIL_ALPHA = 0.005
# Over a narrower range, values and their logarithms are nearly proportional.
LEAST_RATIO = 5


def is_checked(value: float, checked: Sequence[float]) -> bool:
    """Whether the spec's `checked` vouches for this value."""
    return any(math.isclose(value, known, rel_tol=1e-3) for known in checked)


def value_details(value: float, source: str) -> dict[str, Detail]:
    """The value twice: to read, and to paste into `checked`."""
    return {"value": float(value), "typed": f"{value:.6g}", "source": source}


def far_ends(ranked: Floats) -> list[int]:
    """Which ends of these sorted values, 0 or -1, lie far beyond all the rest."""
    if len(np.unique(ranked)) < _FEWEST_VALUES:
        return []
    reach = _RANGES_BEYOND * np.ptp(ranked[1:-1])
    return [end for end, near in [(0, 1), (-1, -2)] if abs(ranked[end] - ranked[near]) > reach]


def is_in_a_long_tail(values: Floats, row: int, design: Floats) -> bool:
    """Whether the other rows are skewed, as creatine kinase is, and this one fits their logarithms.

    They are skewed if the design gives their logarithms the higher likelihood (Box and Cox, 1964).
    """
    others = (values > 0) & (np.arange(len(values)) != row)
    x, y = design[others], values[others]
    df = len(y) - x.shape[1]
    if df < 2 or values.min() < 0 or values[row] == 0 or y.max() < LEAST_RATIO * y.min():
        return False
    inverse, logs = np.linalg.pinv(x), np.log(y)
    plain, logged = (np.sum((each - x @ (inverse @ each)) ** 2) for each in (y, logs))
    weights = design[row] @ inverse
    gap = math.log(values[row]) - weights @ logs
    reach = scipy.special.stdtrit(df, _TAIL_ALPHA / len(values)) ** 2 * (1 + weights @ weights)
    return bool(logged * math.exp(2 * logs.mean()) < plain and gap**2 < reach * logged / df)


def wild_values(columns: Sequence[Column], rows: Indices, settings: Model) -> Iterator[Finding]:
    """A numeric column's lowest or highest value, where it stands alone far from all the rest."""
    for column in columns:
        values = column.numbers()[rows]
        order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
        ranked = values[order]
        for end in far_ends(ranked):
            is_skew = end and is_in_a_long_tail(ranked, len(ranked) - 1, np.ones((len(ranked), 1)))
            if not is_skew and not is_checked(ranked[end], settings.checked):
                place = column.place(int(rows[order[end]]))
                details = value_details(ranked[end], str(place)) | {"column": column.name}
                yield Finding("wild_value", details, "review", place)


def outlying_subjects(values: Floats) -> list[int]:
    """The rows of subjects by trials whose disagreement with themselves is of another order.

    An error that grows with the value is no outlier, so a row must stand out in logarithms too.
    """
    found = _outlying(values)
    if found and (values > 0).all():
        return [row for row in found if row in _outlying(np.log(values))]
    return found


def _outlying(values: Floats) -> list[int]:
    """The outlying rows, each tested with worse ones set aside so that two cannot hide."""
    n, k = values.shape
    centred = values - values.mean(axis=1, keepdims=True)
    worst = np.argsort(-np.sum((centred - np.median(centred, axis=0)) ** 2, axis=1), kind="stable")
    # In coarse steps, most subjects may repeat exactly, and one step is then no outlier.
    floor = np.diff(np.unique(values)).min() ** 2 / 4
    whole, count = centred.var(axis=0).sum() * n / ((n - 1) * (k - 1)), 0
    for index in range(min(_MOST_OUTLIERS, max(n // 5, int(n > 3)))):
        rest = centred[worst[index + 1 :]]
        df = (len(rest) - 1) * (k - 1)
        error = max(rest.var(axis=0).sum() * len(rest) / df, floor)
        own = np.sum((centred[worst[index]] - rest.mean(axis=0)) ** 2) / (k - 1)
        ratio = own / (1 + 1 / len(rest)) / error
        stands_out = (
            ratio > _GROSS_RATIO or n * scipy.special.fdtrc(k - 1, df, ratio) < _GROSS_ALPHA
        )
        if stands_out and whole > _LEAST_INFLATION**2 * error:
            count = index + 1
    return sorted(worst[:count].tolist())
