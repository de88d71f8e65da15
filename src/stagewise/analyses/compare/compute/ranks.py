"""The rank test of one factor, as R's `wilcox.test`, `kruskal.test` and `friedman.test` give it."""

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.compare.compute.design import Design
from stagewise.data.table import Floats

# From this size, and with ties, R takes the normal approximation with a continuity correction.
_LARGE = 50


def rank_test(design: Design, measured: Floats) -> pd.DataFrame:
    """Of the people with every value measured. Empty where they are too few, or all alike."""
    complete = ~np.isnan(measured).any(axis=1)
    values, group = measured[complete], design.group[complete]
    if design.within:
        samples = list(values.T)
        varies = np.ptp(values, axis=1).any()
    else:
        samples = [values[group == each, 0] for each in range(design.group.max() + 1)]
        varies = len(np.unique(values)) > 1
    if not varies or min(map(len, samples)) < 2:
        return pd.DataFrame()
    if len(samples) > 2:
        name = "friedman" if design.within else "kruskal_wallis"
        test = (scipy.stats.friedmanchisquare if design.within else scipy.stats.kruskal)(*samples)
        statistic, p = test.statistic, test.pvalue
    elif design.within:
        name, (statistic, p) = "wilcoxon", _signed_ranks(samples[1] - samples[0])
    else:
        is_exact = len(np.unique(values)) == len(values) and max(map(len, samples)) < _LARGE
        method = "exact" if is_exact else "asymptotic"
        test = scipy.stats.mannwhitneyu(samples[1], samples[0], method=method)
        name, statistic, p = "mann_whitney", test.statistic, test.pvalue
    return pd.DataFrame([{"test": name, "n": len(values), "statistic": statistic, "p_value": p}])


def _signed_ranks(differences: Floats) -> tuple[float, float]:
    # Equal differences must tie, though the subtraction left them a last digit apart.
    rounded = np.array([float(f"{each:.9g}") for each in differences])
    kept = rounded[rounded != 0]
    is_exact = len(np.unique(np.abs(kept))) == len(rounded) < _LARGE
    test = scipy.stats.wilcoxon(kept, correction=True, method="exact" if is_exact else "approx")
    return float(scipy.stats.rankdata(np.abs(kept))[kept > 0].sum()), float(test.pvalue)
