"""Standardised differences between means."""

import math


def hedges_factor(df: float) -> float:
    """Hedges's (1981) exact correction of a standardised mean's bias."""
    if df < 2:
        return math.nan
    return math.exp(math.lgamma(df / 2) - math.lgamma((df - 1) / 2)) / math.sqrt(df / 2)


def hedges_g(difference: float, sd: float, df: float) -> float:
    """A difference in units of an SD that has these degrees of freedom, without its bias."""
    return difference / sd * hedges_factor(df) if sd > 0 else math.nan
