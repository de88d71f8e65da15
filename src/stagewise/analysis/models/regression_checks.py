"""What `trend` and `polynomial` check before and after fitting independent rows."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
from scipy import special

from stagewise.analysis.models.least_squares import ROUNDING, Fit
from stagewise.analysis.models.rows import Rows
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.cells import natural_key
from stagewise.data.table import Column, Floats, heading_key
from stagewise.problems import InputError

_OUTLIER_ALPHA = 0.01
_OVERFIT_GAP = 0.1
_SUBJECT_NAMES = {"subject", "subject id", "id", "athlete", "participant", "patient"}


def require_variation(column: Column, values: Floats) -> None:
    if np.ptp(values) <= 10 * ROUNDING * np.abs(values).max():
        raise CannotAnswerError("no_variation", column=column.name, value=float(values[0]))


def require_distinct(*columns: Column) -> None:
    for name, count in Counter(column.name for column in columns).items():
        if count > 1:
            raise CannotAnswerError("column_used_twice", column=name)


def require_degree(column: Column, distinct: int, degree: int) -> None:
    if degree >= distinct:
        raise CannotAnswerError(
            "degree_beyond_levels",
            column=column.name,
            degree=degree,
            levels=distinct,
            most=distinct - 1,
        )


def repeated_among_several(rows: Rows, subject: Column) -> tuple[str, ...]:
    counts = Counter(filter(None, rows.ids(subject)))
    repeated = sorted((who for who, count in counts.items() if count > 1), key=natural_key)
    return tuple(repeated) if len(counts) > 1 else ()


def unnamed_subjects(rows: Rows) -> Iterator[Finding]:
    """Where the spec names no subject, but a column looks like ids that repeat."""
    for column in rows.table.columns.values():
        if heading_key(column.name) in _SUBJECT_NAMES:
            # The spec does not use this column, so a broken cell in it is nobody's concern.
            with suppress(InputError):
                if repeated_among_several(rows, column):
                    yield Finding("subject_not_named", {"column": column.name})


def fit_findings(model: Fit, observations: pd.DataFrame) -> Iterator[Finding]:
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
