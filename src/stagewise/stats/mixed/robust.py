"""Inference that does not trust the fitted covariance, for studies with few subjects.

Each subject's residuals give the errors: the CR2 sandwich with the degrees of freedom of Bell and
McCaffrey (2002), which R's mmrm calls "Empirical-Bias-Reduced".
"""

import math

import numpy as np

from stagewise.data.table import Floats
from stagewise.stats.clusters import ALONE, SubjectErrors
from stagewise.stats.imputation.pooling import JointTest
from stagewise.stats.mixed.reml import Reml

_ROUNDING = 1e-12


class Sandwich:
    """Cluster-robust tests of a fit. `weights` have a row for each contrast of coefficients."""

    def __init__(self, fit: Reml) -> None:
        self.fit = fit
        self._root = np.linalg.cholesky(fit.covariance)
        # If the fit holds, this makes values and coefficients independent and of variance 1.
        basis = fit.whitening @ fit.visits.design @ self._root
        self._errors = SubjectErrors.of_visits(basis, np.matvec(fit.whitening, fit.residuals))

    def singly(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each contrast's variance and df. One that rests on a single subject has neither."""
        contrasts = weights @ self._root
        df, (free, _) = self._errors.df(contrasts), self._errors.parts(contrasts)
        # The only value of a cell leaves no residual, so the fit's own variance stands in for it.
        expected = np.sum(contrasts**2, axis=1)
        unseen = np.maximum(expected - np.sum(free**2, axis=(0, 1)), 0)
        variance = self._errors.variances(contrasts) + unseen
        # Where everyone changed alike, what is left is rounding, and would give p = 0.
        return np.where(np.isnan(df) | (variance < _ROUNDING * expected), np.nan, variance), df

    def jointly(self, weights: Floats, between: int) -> JointTest:
        """The Wald test would need more subjects than contrasts. This one adds up their squares
        and corrects the df, as Huynh and Feldt's does. `between` of the contrasts' dimensions run
        between groups, where no correction is needed.
        """
        k, estimates = len(weights), weights @ self.fit.estimates
        if k == 1:
            variance, df = self.singly(weights)
            return JointTest(estimates, np.diag(variance), 1, float(df[0]))
        expected = weights @ self.fit.covariance @ weights.T
        unit = np.linalg.solve(np.linalg.cholesky(expected), weights) @ self._root
        free, stretched = self._errors.parts(unit)
        sizes = np.sum(free**2, axis=(1, 2))
        if sizes.sum() < ALONE:
            return JointTest(estimates, expected * math.nan, k, math.nan)
        scores = self._errors.scores @ unit.T
        seen = scores.T @ scores
        # The df behind the matrix and behind its trace, were the fitted covariance the true one.
        matrix_df = sizes.sum() ** 2 / (sizes @ np.sum(stretched**2, axis=(1, 2)))
        trace_df = sizes.sum() ** 2 / np.sum((stretched @ free.mT) ** 2)
        spread = seen.trace() ** 2 / np.sum(seen**2)
        unbiased = ((matrix_df + 1) * spread - 2) / max(matrix_df - spread, ALONE)
        epsilon = np.clip(unbiased / k, 0, 1)
        # Where few subjects show unequal variances, they show too little: 8 subjects at 10 visits
        # gave up to 8% of false positives without this step.
        epsilon *= 1 - (1 - epsilon) / max(matrix_df, 1)
        count = float(max(k * epsilon, between))
        mean_variance = (seen.trace() + k - sizes.sum()) / k
        return JointTest(estimates, expected * mean_variance, count, float(trace_df * count / k))
