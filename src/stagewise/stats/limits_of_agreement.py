"""Bland and Altman's limits of agreement, between two trials or two methods."""

import math

import numpy as np

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.design import Formula, Numeric
from stagewise.stats.least_squares import fit
from stagewise.stats.level_means import level_means
from stagewise.stats.rows import Indices
from stagewise.stats.significance import critical_t

# The papers, and so other software, use this rounded value.
Z = 1.96


def limits_of_agreement(
    first: Floats, second: Floats, subjects: Indices | None = None
) -> dict[str, float]:
    """Bias and limits of second minus first, with the intervals of Bland and Altman (1999)."""
    differences, means = second - first, (first + second) / 2
    level = fit(Formula.of().matrix({"mean": means}), differences, subjects=subjects)
    bias = level.coefficients().iloc[0]
    sd, sd_error = _spread(differences, subjects)
    reach = float(critical_t(bias["df"])) * math.hypot(bias["std_error"], Z * sd_error)
    lower, upper = bias["estimate"] - Z * sd, bias["estimate"] + Z * sd
    slope, slope_p = _slope(means, differences, subjects)
    size_slope, size_p = _slope(means, np.abs(differences - differences.mean()), subjects)
    varies = np.ptp(first) > 0 and np.ptp(second) > 0
    return {
        "n": len(first),
        "bias": bias["estimate"],
        "bias_low": bias["conf_low"],
        "bias_high": bias["conf_high"],
        "bias_t": bias["statistic"],
        "df": bias["df"],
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


def _spread(differences: Floats, subjects: Indices | None) -> tuple[float, float]:
    """The SD of one difference and its standard error, from the parts between and within people."""
    n = len(differences)
    parts = [(float(differences.var(ddof=1)), n - 1)]
    if subjects is not None:
        people = level_means(subjects, differences)
        usual_size = float(n**2 - people.counts @ people.counts) / (people.between_df * n)
        parts = [
            (people.between_ss / people.between_df / usual_size, people.between_df),
            (people.within_ss / people.within_df * (1 - 1 / usual_size), people.within_df),
        ]
    sd = math.sqrt(sum(variance for variance, _ in parts))
    return sd, math.sqrt(sum(variance**2 / (2 * df) for variance, df in parts)) / (sd or 1)


def _slope(x: Floats, y: Floats, subjects: Indices | None) -> tuple[float, float]:
    try:
        line = fit(Formula.of(Numeric("x")).matrix({"x": x}), y, subjects=subjects)
    except CannotAnswerError:
        return math.nan, math.nan
    slope = line.coefficients().iloc[1]
    return slope["estimate"], slope["p_value"]
