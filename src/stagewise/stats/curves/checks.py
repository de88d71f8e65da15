"""What `trend` and `polynomial` check before and after fitting independent rows."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import scipy

from stagewise.data.table import Column, Floats
from stagewise.result import CannotAnswerError, Finding
from stagewise.stats.least_squares import ROUNDING, LinearFit
from stagewise.stats.outliers import is_checked, is_in_a_long_tail, value_details

_OUTLIER_ALPHA = 0.01
# A row that holds this share of all the scatter decides every test, so a person must see it.
_GROSS_ALPHA, _GROSS_SHARE = 1e-4, 0.5


def require_variation(column: Column, values: Floats) -> None:
    if np.ptp(values) <= 10 * ROUNDING * np.abs(values).max():
        raise CannotAnswerError("no_variation", column=column.name, value=float(values[0]))


def require_degree(column: Column, distinct: int, degree: int) -> None:
    if degree >= distinct:
        raise CannotAnswerError(
            "degree_beyond_levels",
            column=column.name,
            degree=degree,
            levels=distinct,
            most=distinct - 1,
        )


def fit_findings(
    model: LinearFit, fullest: LinearFit, observations: pd.DataFrame, checked: Sequence[float]
) -> Iterator[Finding]:
    """Reports a perfect fit, or the row that lies furthest from the curve if it is an outlier.

    `fullest` has every power that was tried, since an outlier can hide the need for them.
    """
    if model.ss == 0:
        yield Finding("perfect_curve")
        return
    if model.df < 2:
        return
    row = int(observations.std_residual.abs().argmax())
    worst = observations.iloc[row]
    # Bonferroni's test of the largest studentised residual, as in car's outlierTest.
    share = min(worst.std_residual**2 / model.df, 1.0)
    p = len(observations) * scipy.special.betainc((model.df - 1) / 2, 0.5, 1 - share)
    details = value_details(worst.observed, worst.source) | {"fitted": worst.fitted}
    is_gross = p < _GROSS_ALPHA and share > _GROSS_SHARE and not is_checked(worst.observed, checked)
    if is_gross and not is_in_a_long_tail(model.outcome, row, fullest.design):
        yield Finding("dominates_curve", details, "review")
    elif p < _OUTLIER_ALPHA:
        yield Finding("far_from_curve", details)
