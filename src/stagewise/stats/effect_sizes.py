"""Standardised differences between means."""

import math
from collections.abc import Sequence


def hedges_factor(df: float) -> float:
    """Hedges's (1981) exact correction of a standardised mean's bias."""
    if df < 2:
        return math.nan
    return math.exp(math.lgamma(df / 2) - math.lgamma((df - 1) / 2)) / math.sqrt(df / 2)


def hedges_g(difference: float, sd: float, df: float) -> float:
    """A difference in units of an SD that has these degrees of freedom, without its bias."""
    return difference / sd * hedges_factor(df) if sd > 0 else math.nan


def between_groups(difference: float, sizes: Sequence[int], sds: Sequence[float]) -> float:
    """Hedges' g of two groups' difference, in units of their pooled SD."""
    df = sum(sizes) - 2
    squares = sum((n - 1) * sd**2 for n, sd in zip(sizes, sds, strict=True))
    return hedges_g(difference, math.sqrt(squares / df), df) if df > 0 else math.nan
