"""A least-squares model of each imputed data set, asked as if it were one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.stats.imputation.pooling import JointTest, pooled_f_test, pooled_t_tests
from stagewise.stats.least_squares import LinearFit, fit


@dataclass(frozen=True)
class PooledFit:
    """A fit for each imputation, tested as one. `weights` have a row for each contrast."""

    fits: Sequence[LinearFit]

    def t_tests(self, weights: Floats) -> pd.DataFrame:
        estimates = [weights @ each.estimates for each in self.fits]
        variances = [np.sum((weights @ f.root) ** 2, axis=1) * f.ms for f in self.fits]
        return pooled_t_tests(estimates, variances, [len(weights) * [self.fits[0].df]])

    def f_test(self, weights: Floats) -> dict[str, float]:
        """A row of an ANOVA. A pooled F is no ratio of sums of squares, so it has none."""
        first, count = self.fits[0], len(weights)
        roots = [weights @ each.root for each in self.fits]
        test = pooled_f_test(
            [
                JointTest(weights @ each.estimates, root @ root.T * each.ms, count, each.df)
                for each, root in zip(self.fits, roots, strict=True)
            ]
        )
        ss = float(np.sum((first.effects @ np.linalg.qr(roots[0].T).Q) ** 2)), first.ss
        between, error = ss if len(self.fits) == 1 else (math.nan, math.nan)
        return {"sum_sq": between, "df": count, "error_sum_sq": error} | test


def fit_each(design: Floats, outcomes: Floats, terms: Sequence[str]) -> PooledFit:
    """Fits each row of `outcomes`, one imputation. `design` may have a matrix for each, too."""
    designs = np.broadcast_to(design, (len(outcomes), *design.shape[-2:]))
    return PooledFit([fit(x, y, terms) for x, y in zip(designs, outcomes, strict=True)])
