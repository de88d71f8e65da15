"""The two-way analysis of variance of subjects by trials, and its intraclass correlations."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy

from stagewise.data.table import Floats
from stagewise.stats.significance import ALPHA, f_test


@dataclass(frozen=True)
class MeanSquares:
    n: int
    k: int
    subjects: float
    trials: float
    error: float

    @property
    def error_df(self) -> int:
        return (self.n - 1) * (self.k - 1)

    def anova(self) -> pd.DataFrame:
        error = (self.error * self.error_df, self.error_df)
        effects = [("subjects", self.subjects, self.n - 1), ("trials", self.trials, self.k - 1)]
        return pd.DataFrame(
            {"term": term, **f_test(ms * df, df, *error)} for term, ms, df in effects
        )


def mean_squares(values: Floats) -> MeanSquares:
    n, k = values.shape
    centred = values - values.mean()
    subjects, trials = centred.mean(axis=1), centred.mean(axis=0)
    residuals = centred - subjects[:, None] - trials
    return MeanSquares(
        n,
        k,
        subjects=float(k * (subjects**2).sum() / (n - 1)),
        trials=float(n * (trials**2).sum() / (k - 1)),
        error=float((residuals**2).sum() / ((n - 1) * (k - 1))),
    )


def intraclass_correlations(ms: MeanSquares) -> pd.DataFrame:
    """The six forms of Shrout and Fleiss (1979), with their 95% intervals."""
    n, k = ms.n, ms.k
    within = (ms.trials + (n - 1) * ms.error) / n
    forms = {
        1: (within, n * (k - 1), _from_f(ms.subjects / within, n - 1, n * (k - 1), k)),
        2: (ms.error, ms.error_df, _agreement(ms)),
        3: (ms.error, ms.error_df, _from_f(ms.subjects / ms.error, n - 1, ms.error_df, k)),
    }
    rows = []
    for unit, averaged in [("1", 1), ("k", k)]:
        for form, (error, df, icc) in forms.items():
            estimate, low, high = _of_the_mean(icc, averaged)
            test = f_test(ms.subjects * (n - 1), n - 1, error * df, df)
            rows.append(
                {"type": f"ICC({form},{unit})", "estimate": estimate}
                | {"conf_low": low, "conf_high": high}
                | {name: test[name] for name in ("statistic", "df", "error_df", "p_value")}
            )
    return pd.DataFrame(rows)


def _f_scales(df: float, error_df: float) -> Floats:
    """What an observed F is multiplied by to give itself, its lower and its upper limit."""
    return np.append(1, 1 / scipy.special.fdtri(df, error_df, [1 - ALPHA / 2, ALPHA / 2]))


def _from_f(f: float, df: int, error_df: int, k: int) -> Floats:
    ratios = f * _f_scales(df, error_df)
    return (ratios - 1) / (ratios + k - 1)


def _agreement(ms: MeanSquares) -> Floats:
    """ICC(2,1). Its denominator mixes two mean squares, so the df are Satterthwaite's."""
    n, k = ms.n, ms.k
    noise = k * ms.trials + (k * n - k - n) * ms.error
    icc = n * (ms.subjects - ms.error) / (noise + n * ms.subjects)
    of_trials = k * icc * ms.trials
    of_error = (n * (1 + (k - 1) * icc) - k * icc) * ms.error
    df = (of_trials + of_error) ** 2 / (of_trials**2 / (k - 1) + of_error**2 / ms.error_df)
    subjects = ms.subjects * _f_scales(n - 1, df)
    return n * (subjects - ms.error) / (noise + n * subjects)


def _of_the_mean(icc: Floats, k: int) -> Floats:
    """Spearman and Brown's step from one trial to the mean of k. It has a pole below zero."""
    room = 1 + (k - 1) * icc
    return np.where(room <= 0, -np.inf, k * icc / np.where(room <= 0, 1, room))
