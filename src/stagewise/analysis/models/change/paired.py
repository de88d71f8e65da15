"""The change within one group, with its effect sizes."""

import math

import numpy as np
from scipy import special
from scipy.optimize import brentq

from stagewise.analysis.models.least_squares import ALPHA, ROUNDING, t_tests
from stagewise.data.table import Floats


def spread(values: Floats, size: float) -> float:
    """The SD: NaN for one value, and 0 where it is the rounding error of numbers of this size."""
    if len(values) < 2:
        return math.nan
    sd = float(values.std(ddof=1))
    return sd if sd > ROUNDING * size else 0.0


def paired_change(before: Floats, after: Floats) -> dict[str, float]:
    n, changes = len(before), after - before
    size = float(np.abs([before, after]).max())
    sd_before, sd_after, sd = (spread(values, size) for values in (before, after, changes))
    mean = float(changes.mean())
    test = t_tests(mean, sd / math.sqrt(n), n - 1).iloc[0].to_dict()
    d_z = _ratio(mean, sd)
    return {
        "n": n,
        "mean_before": float(before.mean()),
        "sd_before": sd_before,
        "mean_after": float(after.mean()),
        "sd_after": sd_after,
        "sd_change": sd,
        **test,
        "df": n - 1,
        "change_percent": _ratio(100 * mean, before.mean()) if (before > 0).all() else math.nan,
        "n_rose": int((changes > 0).sum()),
        "n_fell": int((changes < 0).sum()),
        "d_z": d_z,
        "d_z_low": _noncentrality(test["statistic"], n - 1, 1 - ALPHA / 2) / math.sqrt(n),
        "d_z_high": _noncentrality(test["statistic"], n - 1, ALPHA / 2) / math.sqrt(n),
        "hedges_g_z": d_z * _hedges_factor(n - 1),
        "d_av": _ratio(mean, math.sqrt((sd_before**2 + sd_after**2) / 2)),
        "d_baseline": _ratio(mean, sd_before),
    }


def _ratio(value: float, unit: float) -> float:
    return value / unit if unit > 0 else math.nan


def _hedges_factor(df: int) -> float:
    """Hedges's (1981) exact correction of a standardised mean's bias."""
    if df < 2:
        return math.nan
    return math.exp(math.lgamma(df / 2) - math.lgamma((df - 1) / 2)) / math.sqrt(df / 2)


def _noncentrality(t: float, df: int, below: float) -> float:
    """The noncentral t distribution that has this share below the observed t."""
    if math.isnan(t):
        return math.nan
    if abs(t) > 1e3:
        # The numerator's own noise no longer counts, and scipy's series would not end.
        return t * math.sqrt(special.chdtri(df, below if t > 0 else 1 - below) / df)

    def excess(centre: float) -> float:
        share = special.nctdtr(df, centre, t)
        # scipy gives NaN far out in a tail.
        return float((centre < t) if math.isnan(share) else share) - below

    reach = 4 * math.sqrt(1 + t**2 / (2 * df))
    return float(brentq(excess, t - reach, t + reach))
