"""A covariate that holds the outcome's own baseline, as in the usual analysis of a trial."""

import re

import numpy as np
import pandas as pd

from stagewise.analyses.trend.compute.subjects import Cohort
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.cells import fold
from stagewise.data.table import Floats

_BASELINE = re.compile(
    r"base(line)?(wert)?|bl|pre(test)?|prä|before|start|initial|ausgangswert|utgangsverdi|før|t?0"
)
_SAME_SIZE_SD = 2
_ALIKE = 0.7


def baseline_covariate(cohort: Cohort, settings: TrendSettings) -> tuple[str, bool]:
    """Its name, or "" if there is none, and whether the first level holds the same values."""
    rows = cohort.rows[cohort.used]
    values = cohort.outcome.measured(rows)
    for name, cells in cohort.covariates.values.select_dtypes(float).items():
        own = pd.DataFrame(cells.reindex(rows.ravel()).to_numpy().reshape(rows.shape))
        if own.nunique(axis=1).max() > 1:
            continue
        typed = own.max(axis=1).to_numpy()
        forms = [typed, np.log(typed)] if settings.form == "log" and typed.min() > 0 else [typed]
        if any(_is_first_level(each, values[:, 0]) for each in forms):
            return str(name), True
        if any(_is_baseline(str(name), each, values, cohort) for each in forms):
            return str(name), False
    return "", False


def _is_first_level(covariate: Floats, first: Floats) -> bool:
    """Apart from rounding."""
    known = ~np.isnan(first)
    gaps = np.abs(covariate - first)[known]
    return known.sum() > 2 and bool(gaps.max() <= 0.02 * np.ptp(first[known]))


def _is_baseline(name: str, covariate: Floats, values: Floats, cohort: Cohort) -> bool:
    """It is of the outcome's size, and is named a baseline or follows the outcome closely."""
    words = re.findall(r"[^\W_]+", fold(name))
    is_named = [bool(_BASELINE.fullmatch(word)) for word in words]
    first = cohort.levels.labels[0]
    if _BASELINE.fullmatch(fold(first).rpartition(" ")[2]):
        # The model has the baseline visit itself, and compares the changes since then.
        return False
    means = pd.DataFrame(values).mean(axis=1)
    is_near = abs(means.mean() - covariate.mean()) < _SAME_SIZE_SD * means.std()
    return all(is_named) or bool(
        is_near and (any(is_named) or means.corr(pd.Series(covariate)) > _ALIKE)
    )
