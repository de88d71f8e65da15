"""Inference that does not trust the fitted covariance, for studies with few subjects.

Each subject's residuals give the errors: the CR2 sandwich with the degrees of freedom of Bell and
McCaffrey (2002), which R's mmrm calls "Empirical-Bias-Reduced". statsmodels has only CR1, with
df that are too many. The regressions' clusters.py keeps a matrix of coefficients for each subject,
which is too large where every group and level has one, so this works on each subject's few visits.
"""

import math

import numpy as np

from stagewise.analysis.models.imputation.pooling import JointTest
from stagewise.analysis.models.trend.mixed.reml import Reml
from stagewise.data.table import Floats

_NOTHING = 1e-8


class Sandwich:
    """`weights` have a row for each contrast of the coefficients."""

    def __init__(self, fit: Reml) -> None:
        self.fit = fit
        self._root = np.linalg.cholesky(fit.covariance)
        # If the fit holds, this makes values and coefficients independent and of variance 1.
        self._design = fit.whitening @ fit.visits.design @ self._root
        self._residuals = np.matvec(fit.whitening, fit.residuals)
        leverage, directions = np.linalg.eigh(self._design @ self._design.mT)
        free = 1 - leverage > _NOTHING
        stretch = free / np.sqrt(np.where(free, 1 - leverage, 1))
        self._stretched = (directions * stretch[:, None]) @ directions.mT @ self._design
        self._free = (directions * free[:, None]) @ directions.mT @ self._design

    def singly(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each contrast's variance and df. One that rests on a single subject has neither."""
        scaled = weights @ self._root
        stretched = self._stretched @ scaled.T
        own, expected = np.sum((self._free @ scaled.T) ** 2, axis=1), np.sum(scaled**2, axis=1)
        df = np.full(len(weights), np.nan)
        for index in np.flatnonzero(own.sum(axis=0) > _NOTHING * expected):
            shared = np.vecmat(stretched[:, :, index], self._design)
            # Both products have the same sum of squares, so the smaller one is taken.
            product = shared.T @ shared if len(shared) > len(shared.T) else shared @ shared.T
            between = np.sum(product**2) - np.sum(np.sum(shared**2, axis=1) ** 2)
            df[index] = own[:, index].sum() ** 2 / (np.sum(own[:, index] ** 2) + between)
        seen = np.sum(np.vecmat(self._residuals, stretched) ** 2, axis=0)
        # The only value of a cell leaves no residual, so the fit's own variance stands in for it.
        variance = seen + np.maximum(expected - own.sum(axis=0), 0)
        return np.where(np.isnan(df), np.nan, variance), df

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
        stretched, free = self._stretched @ unit.T, self._free @ unit.T
        sizes = np.sum(free**2, axis=(1, 2))
        if sizes.sum() < _NOTHING:
            return JointTest(estimates, expected * math.nan, k, math.nan)
        scores = np.vecmat(self._residuals, stretched)
        seen = scores.T @ scores
        # The df behind the matrix and behind its trace, were the fitted covariance the true one.
        matrix_df = sizes.sum() ** 2 / (sizes @ np.sum(stretched**2, axis=(1, 2)))
        trace_df = sizes.sum() ** 2 / np.sum((stretched @ free.mT) ** 2)
        spread = seen.trace() ** 2 / np.sum(seen**2)
        unbiased = ((matrix_df + 1) * spread - 2) / max(matrix_df - spread, _NOTHING)
        epsilon = np.clip(unbiased / k, 0, 1)
        # Where few subjects show unequal variances, they show too little: 8 subjects at 10 visits
        # gave up to 8% of false positives without this step.
        epsilon *= 1 - (1 - epsilon) / max(matrix_df, 1)
        count = float(max(k * epsilon, between))
        mean_variance = (seen.trace() + k - sizes.sum()) / k
        return JointTest(estimates, expected * mean_variance, count, float(trace_df * count / k))
