"""What `trend` and `polynomial` check before and after fitting independent rows."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from stagewise.analysis.models.least_squares import ROUNDING, LinearFit
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.table import Column, Floats

_OUTLIER_ALPHA = 0.01
_OVERFIT_GAP = 0.1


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


def fit_findings(model: LinearFit, observations: pd.DataFrame) -> Iterator[Finding]:
    if model.ss == 0:
        yield Finding("perfect_curve")
        return
    if model.df < 2:
        return
    worst = observations.loc[observations.std_residual.abs().idxmax()]
    # Bonferroni's test of the largest studentised residual, as in car's outlierTest.
    share = min(worst.std_residual**2 / model.df, 1.0)
    p = len(observations) * special.betainc((model.df - 1) / 2, 0.5, 1 - share)
    if p < _OUTLIER_ALPHA:
        details = {"source": worst.source, "value": worst.observed, "fitted": worst.fitted}
        yield Finding("far_from_curve", details)


def overfitting(summary: pd.Series) -> Iterator[Finding]:
    if math.isnan(summary.cv_gap):
        yield Finding("rests_on_one_row")
    elif summary.degree and summary.cv_gap > _OVERFIT_GAP:
        yield Finding("overfitted")
