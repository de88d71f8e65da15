"""Welch's tests of independent groups, pooled over imputations."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.stats.imputation.pooling import JointTest, pooled_f_test, pooled_t_tests


class Welch:
    """`samples` has, for each group, a row for each imputation. `varied` says which scatter."""

    def __init__(self, samples: Sequence[Floats], varied: Sequence[bool]) -> None:
        self.samples, self.varied = samples, np.array(varied)

    def t_tests(self, weights: Floats) -> pd.DataFrame:
        """Each row of `weights` is one group less another."""
        from statsmodels.stats.weightstats import CompareMeans

        columns = np.full((3, len(self.samples[0]), len(weights)), math.nan)
        for index, (one, other) in enumerate(
            zip(weights.argmax(1), weights.argmin(1), strict=True)
        ):
            both = CompareMeans.from_data(self.samples[one].T, self.samples[other].T)
            columns[0, :, index] = both.d1.mean - both.d2.mean
            if self.varied[[one, other]].any():
                columns[1:, :, index] = both.std_meandiff_separatevar**2, both.dof_satt()
        return pooled_t_tests(*columns)

    def f_test(self) -> dict[str, float]:
        """A group without spread would have infinite weight, which only the t test can bear."""
        from statsmodels.stats.oneway import anova_generic

        if len(self.samples) == 2:
            t = self.t_tests(np.array([[-1, 1]])).iloc[0]
            return {"df": 1, "error_df": t.df, "statistic": t.statistic**2, "p_value": t.p_value}
        if not self.varied.all():
            return {}
        sizes = np.array([each.shape[1] for each in self.samples])
        tests = []
        for samples in zip(*self.samples, strict=True):
            means, spreads = np.array([(each.mean(), each.var(ddof=1)) for each in samples]).T
            welch, errors = anova_generic(means, spreads, sizes, use_var="unequal"), spreads / sizes
            wald = JointTest(means[1:] - means[0], np.diag(errors[1:]) + errors[0], *welch.df)
            correction = wald.statistic / welch.statistic if welch.statistic else 1
            tests.append(replace(wald, covariance=wald.covariance * correction))
        return pooled_f_test(tests)
