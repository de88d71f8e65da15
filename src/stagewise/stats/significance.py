"""The level of all tests and intervals, the t and F tests as rows of tables, and Holm's method."""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from stagewise.data.table import Floats

ALPHA = 0.05
Z_95 = NormalDist().inv_cdf(1 - ALPHA / 2)


def critical_t(df: ArrayLike) -> Floats:
    """How many standard errors a 95% interval reaches to either side."""
    return np.asarray(scipy.special.stdtrit(df, 1 - ALPHA / 2))


def t_tests(estimates: ArrayLike, errors: ArrayLike, df: ArrayLike) -> pd.DataFrame:
    """Columns estimate, std_error, statistic, df, p_value, conf_low and conf_high."""
    estimate, error = np.atleast_1d(estimates), np.atleast_1d(errors)
    statistic = estimate / np.where(error > 0, error, np.nan)
    reach = critical_t(df) * error
    return pd.DataFrame(
        {
            "estimate": estimate,
            "std_error": error,
            "statistic": statistic,
            "df": df,
            "p_value": 2 * scipy.special.stdtr(df, -np.abs(statistic)),
            "conf_low": estimate - reach,
            "conf_high": estimate + reach,
        }
    )


def f_test(ss: float, df: float, error_ss: float, error_df: float) -> dict[str, float]:
    """A row of an ANOVA: sum_sq, df, error_sum_sq, error_df, statistic and p_value."""
    testable = df > 0 and error_df > 0 and error_ss > 0
    statistic = (ss / df) / (error_ss / error_df) if testable else math.nan
    return {
        "sum_sq": ss,
        "df": df,
        "error_sum_sq": error_ss,
        "error_df": error_df,
        "statistic": statistic,
        "p_value": float(scipy.special.fdtrc(df, error_df, statistic)),
    }


def holm(p_values: pd.Series) -> pd.Series:
    """Holm's (1979) adjustment. As in R, a missing p is not counted among the tests."""
    adjusted, known = p_values.astype(float), p_values.notna()
    if known.sum() > 1:
        # Imported here, so that other builds, and the workers that lay out pages, do without.
        from statsmodels.stats.multitest import multipletests

        adjusted[known] = multipletests(adjusted[known], method="holm")[1]
    return adjusted
