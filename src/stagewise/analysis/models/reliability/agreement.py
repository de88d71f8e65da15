"""Bland and Altman's comparison of two trials."""

import math

import numpy as np

from stagewise.analysis.models.least_squares import critical_t, fit, t_tests
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Floats

# The papers, and so other software, use this rounded value.
Z = 1.96


def limits_of_agreement(first: Floats, second: Floats) -> dict[str, float]:
    """Differences are second minus first. A limit's interval is Bland and Altman's (1999)."""
    n, differences, means = len(first), second - first, (first + second) / 2
    sd = float(differences.std(ddof=1))
    bias = t_tests(differences.mean(), sd / math.sqrt(n), n - 1).iloc[0]
    reach = float(critical_t(n - 1)) * sd * math.sqrt(1 / n + Z**2 / (2 * (n - 1)))
    lower, upper = bias["estimate"] - Z * sd, bias["estimate"] + Z * sd
    slope, slope_p = _slope(means, differences)
    size_slope, size_p = _slope(means, np.abs(differences - differences.mean()))
    varies = np.ptp(first) > 0 and np.ptp(second) > 0
    return {
        "n": n,
        "bias": bias["estimate"],
        "bias_low": bias["conf_low"],
        "bias_high": bias["conf_high"],
        "bias_t": bias["statistic"],
        "df": n - 1,
        "bias_p": bias["p_value"],
        "sd": sd,
        "lower_limit": lower,
        "lower_limit_low": lower - reach,
        "lower_limit_high": lower + reach,
        "upper_limit": upper,
        "upper_limit_low": upper - reach,
        "upper_limit_high": upper + reach,
        "slope": slope,
        "slope_p": slope_p,
        "size_slope": size_slope,
        "size_slope_p": size_p,
        "pearson_r": np.corrcoef(first, second)[0, 1] if varies else math.nan,
    }


def _slope(x: Floats, y: Floats) -> tuple[float, float]:
    try:
        line = fit(np.column_stack([np.ones(len(x)), x]), y).coefficients().iloc[1]
    except CannotAnswerError:
        return math.nan, math.nan
    return line["estimate"], line["p_value"]
