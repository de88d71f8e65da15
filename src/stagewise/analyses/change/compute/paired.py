"""The change within one group, with its effect sizes."""

import math

import numpy as np
import scipy

from stagewise.data.table import Floats
from stagewise.stats.effect_sizes import hedges_factor
from stagewise.stats.imputation.pooling import pooled_t_tests
from stagewise.stats.least_squares import ROUNDING
from stagewise.stats.significance import ALPHA


def variances(values: Floats, size: float) -> Floats:
    """Of each row: NaN for one value, and 0 for the rounding error of numbers of this size."""
    if values.shape[1] < 2:
        return np.full(len(values), math.nan)
    found = values.var(axis=1, ddof=1)
    return np.where(found > (ROUNDING * size) ** 2, found, 0.0)


def paired_change(before: Floats, after: Floats) -> dict[str, float]:
    """One group's t test and effect sizes. The values have a row for each imputation."""
    n, changes = before.shape[1], after - before
    size = float(np.abs([before, after]).max())
    spreads = np.array([variances(values, size) for values in (before, after, changes)])
    sd_before, sd_after, sd = np.sqrt(spreads.mean(axis=1)).tolist()
    means = changes.mean(axis=1, keepdims=True)
    (test,) = pooled_t_tests(means, spreads[2, :, None] / n, [[n - 1]]).to_dict("records")
    mean, t, df = test["estimate"], test["statistic"], test["df"]
    d_z, d_per_t = _ratio(mean, sd), _ratio(test["std_error"], sd)
    return {
        "n": n,
        "mean_before": float(before.mean()),
        "sd_before": sd_before,
        "mean_after": float(after.mean()),
        "sd_after": sd_after,
        "sd_change": sd,
        **test,
        "change_percent": _ratio(100 * mean, before.mean()) if (before > 0).all() else math.nan,
        "n_rose": int((changes.mean(axis=0) > 0).sum()),
        "n_fell": int((changes.mean(axis=0) < 0).sum()),
        "d_z": d_z,
        "d_z_low": _noncentrality(t, df, 1 - ALPHA / 2) * d_per_t,
        "d_z_high": _noncentrality(t, df, ALPHA / 2) * d_per_t,
        "hedges_g_z": d_z * hedges_factor(n - 1),
        "d_av": _ratio(mean, math.sqrt((sd_before**2 + sd_after**2) / 2)),
        "d_baseline": _ratio(mean, sd_before),
    }


def _ratio(value: float, unit: float) -> float:
    return value / unit if unit > 0 else math.nan


def _noncentrality(t: float, df: float, below: float) -> float:
    """The noncentral t distribution that has this share below the observed t."""
    if math.isnan(t):
        return math.nan
    if abs(t) > 1e3:
        # The numerator's own noise no longer counts, and scipy's series would not end.
        return t * math.sqrt(scipy.special.chdtri(df, below if t > 0 else 1 - below) / df)

    def excess(centre: float) -> float:
        share = scipy.special.nctdtr(df, centre, t)
        # scipy gives NaN far out in a tail.
        return float((centre < t) if math.isnan(share) else share) - below

    reach = 4 * math.sqrt(1 + t**2 / (2 * df))
    return float(scipy.optimize.brentq(excess, t - reach, t + reach))
