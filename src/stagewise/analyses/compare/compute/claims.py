"""The p values that a headline's claims rest on, which are stricter than those of `effects`.

Two factors give chance three tests, and three give it seven. And an error that is pooled over
groups is too small where the smaller groups scatter more.
"""

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.compare.compute.contrasts import effect_contrasts
from stagewise.analyses.compare.compute.design import Design
from stagewise.analyses.compare.compute.factors import Term, terms
from stagewise.data.table import Floats
from stagewise.stats.significance import holm

# Up to this factor, a variance that is too small raises false positives from 5% to about 7%.
_TOLERATED = 1.2


def claims_table(
    design: Design, effects: pd.DataFrame, values: Floats, pools_groups: bool
) -> pd.DataFrame:
    """`values` are people by cells."""
    p_values = effects["p_value"].copy()
    if pools_groups:
        for term, row in zip(terms(design.factors), effects.itertuples(), strict=True):
            ratio, share = _unpooled(design, term, values)
            if ratio > _TOLERATED:
                p = scipy.special.fdtrc(row.df, row.error_df * share, row.statistic / ratio)
                p_values.at[row.Index] = np.maximum(p, row.p_value)
    return effects[["term"]].assign(p_value=p_values, p_holm=holm(p_values))


def _unpooled(design: Design, term: Term, values: Floats) -> tuple[float, float]:
    """The effect's variance from each group's own scatter, as a multiple of the pooled one.

    Also the share of the error's degrees of freedom that Satterthwaite's (1946) rule then leaves.
    """
    complete = ~np.isnan(values).any(axis=1)
    sizes = np.bincount(design.group[complete], minlength=design.group.max() + 1)
    if len(sizes) < 2 or sizes.min() < 2:
        return 1, 1
    scores = values[complete] @ effect_contrasts(design, term).within.T
    variances = pd.DataFrame(scores).groupby(design.group[complete]).var().sum(axis=1).to_numpy()
    if not (pooled := np.average(variances, weights=sizes - 1)):
        return 1, 1
    errors = variances / sizes
    df = errors.sum() ** 2 / np.sum(errors**2 / (sizes - 1))
    return errors.sum() / np.sum(pooled / sizes), df / np.sum(sizes - 1)
