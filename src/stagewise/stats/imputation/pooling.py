"""Rubin's rules. With a single data set they change nothing, so a model needs no second path.

statsmodels' version takes normal quantiles, which are too bold for the size of these studies.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.stats.significance import t_tests

_UNTOUCHED = 1e-6


@dataclass(frozen=True)
class JointTest:
    """That several contrasts are all zero, in one data set."""

    estimates: Floats
    covariance: Floats
    """Scaled so that `statistic` has an F distribution."""
    df: float
    error_df: float

    @property
    def statistic(self) -> float:
        if not np.isfinite(self.covariance).all() or not self.covariance.any():
            return math.nan
        weighted = np.linalg.solve(self.covariance, self.estimates)
        return float(self.estimates @ weighted) / len(self.estimates)


def pooled_t_tests(estimates: ArrayLike, variances: ArrayLike, dfs: ArrayLike) -> pd.DataFrame:
    """Pools t tests. Each argument has a row for each data set and a column for each contrast."""
    each, within, complete = map(np.asarray, (estimates, variances, dfs))
    if len(each) == 1:
        return t_tests(each[0], np.sqrt(within[0]), complete[0])
    between = (1 + 1 / len(each)) * each.var(axis=0, ddof=1)
    variance = within.mean(axis=0) + between
    share = between / np.where(variance > 0, variance, np.nan)
    df = _reduced_df(complete.mean(axis=0), share, len(each) - 1)
    return t_tests(each.mean(axis=0), np.sqrt(variance), df)


def pooled_f_test(tests: Sequence[JointTest]) -> dict[str, float]:
    """The D1 statistic of Li, Raghunathan and Rubin (1991). For one contrast, F is t²."""
    count, test = len(tests), tests[0]
    if count > 1 and not any(math.isnan(each.statistic) for each in tests):
        estimates = np.array([each.estimates for each in tests])
        within = np.mean([each.covariance for each in tests], axis=0)
        between = (1 + 1 / count) * np.atleast_2d(np.cov(estimates.T))
        increase = np.linalg.solve(within, between).trace() / len(within)
        df, error_df = np.mean([(each.df, each.error_df) for each in tests], axis=0)
        error_df = _reduced_df(error_df, increase / (1 + increase), len(within) * (count - 1))
        test = JointTest(estimates.mean(axis=0), within * (1 + increase), df, float(error_df))
    p = float(scipy.special.fdtrc(test.df, test.error_df, test.statistic))
    return {"df": test.df, "error_df": test.error_df, "statistic": test.statistic, "p_value": p}


def _reduced_df(complete: Floats, share: Floats, between_df: int) -> Floats:
    """Barnard and Rubin (1999). `share` of the variance is due to the imputation."""
    observed = (complete + 1) / (complete + 3) * complete * (1 - share)
    reduced = 1 / (share**2 / between_df + 1 / np.where(observed > 0, observed, np.nan))
    # Their formula would cost df even where no imputed value plays a part.
    return np.where(share < _UNTOUCHED, complete, reduced)


def pooled_means(samples: Sequence[Floats]) -> pd.DataFrame:
    """Each sample's n, `estimate`, sd and interval. A sample has a row for each data set."""
    frames = [pd.DataFrame(sample.T) for sample in samples]
    n = np.array([len(frame) for frame in frames])
    means, variances = np.array([[frame.mean(), frame.var()] for frame in frames]).transpose(
        1, 2, 0
    )
    tests = pooled_t_tests(means, variances / n, [n - 1])
    table = pd.DataFrame(
        {"n": n, "estimate": tests["estimate"], "sd": variances.mean(axis=0) ** 0.5}
    )
    return table.join(tests[["conf_low", "conf_high"]])
