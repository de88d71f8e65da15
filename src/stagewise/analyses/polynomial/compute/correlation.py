"""Pearson's r of a straight line, with its interval on Fisher's z."""

import math

import numpy as np

from stagewise.data.table import Floats
from stagewise.stats.curves.adjustment import Adjustment
from stagewise.stats.rows import Indices
from stagewise.stats.significance import Z_95, critical_t

_NEARLY_ONE = 1 - 1e-15


def correlation(name: str, x: Floats, y: Floats, adjustment: Adjustment) -> dict[str, float]:
    """Pearson's r with its interval, as R's cor.test. With covariates it is the partial r."""
    of_x, of_y = (adjustment.fit(adjustment.formula(), {name: x}, values) for values in (x, y))
    a, b = of_x.residuals, of_y.residuals
    r = float(np.clip(a @ b / math.sqrt((a @ a) * (b @ b)), -1, 1))
    if adjustment.subjects is not None:
        reach = _jackknife_reach(a, b, adjustment.subjects)
    else:
        reach = Z_95 / math.sqrt(of_x.df - 2) if of_x.df > 2 else math.nan
    low, high = np.tanh(_fisher(r) + np.array([-reach, reach]))
    return {"r": r, "r_low": low, "r_high": high}


def _fisher(r: Floats | float) -> Floats:
    return np.asarray(np.arctanh(np.clip(r, -_NEARLY_ONE, _NEARLY_ONE)))


def _jackknife_reach(a: Floats, b: Floats, subjects: Indices) -> float:
    """From the spread of z with each subject left out in turn."""
    n, sum_a, sum_b, aa, bb, ab = (
        part.sum() - np.bincount(subjects, part)
        for part in (np.ones(len(a)), a, b, a * a, b * b, a * b)
    )
    spreads = (aa - sum_a**2 / n) * (bb - sum_b**2 / n)
    if (spreads <= 1e-12 * spreads.max()).any():
        return math.nan
    z = _fisher((ab - sum_a * sum_b / n) / np.sqrt(spreads))
    return float(critical_t(len(z) - 1) * math.sqrt((len(z) - 1) * z.var()))
