"""Small-sample inference that trusts the fitted covariance."""

from functools import cached_property

import numpy as np

from stagewise.data.table import Floats
from stagewise.stats.imputation.pooling import JointTest
from stagewise.stats.mixed.reml import Reml, rows_of


def _quadratic(weights: Floats, matrices: Floats) -> Floats:
    return np.asarray(np.sum(weights @ matrices * weights, axis=-1))


class Satterthwaite:
    """Satterthwaite's tests, as in R's lmerTest. `weights` have a row for each contrast."""

    def __init__(self, fit: Reml) -> None:
        self.fit = fit

    @cached_property
    def covariance(self) -> Floats:
        return self.fit.covariance

    def singly(self, weights: Floats) -> tuple[Floats, Floats]:
        """Each contrast's variance and degrees of freedom."""
        uncertainty = np.sum(_quadratic(weights, self.fit.slopes) ** 2, axis=0)
        df = 2 * _quadratic(weights, self.fit.covariance) ** 2 / uncertainty
        return _quadratic(weights, self.covariance), df

    def jointly(self, weights: Floats, between: int) -> JointTest:
        """Splits the test into independent t tests, and matches the mean of their sum."""
        covariance = weights @ self.covariance @ weights.T
        _, dfs = self.singly(np.linalg.eigh(covariance).eigenvectors.T @ weights)
        if np.ptp(dfs) < 1e-8:
            error_df = float(dfs.mean())
        elif dfs.min() <= 2:
            error_df = 2.0
        else:
            expected = float(np.sum(dfs / (dfs - 2)))
            error_df = 2 * expected / (expected - len(weights))
        return JointTest(weights @ self.fit.estimates, covariance, len(weights), error_df)


class KenwardRoger(Satterthwaite):
    """Kenward and Roger (1997), for a covariance that is linear in its parameters.

    R's mmrm calls it "Kenward-Roger-Linear". For one contrast, the df are Satterthwaite's.
    """

    @cached_property
    def covariance(self) -> Floats:
        """Allows for the covariance within subjects being an estimate."""
        fit = self.fit
        moves = np.tensordot(fit.uncertainty, fit.basis, 1)
        inner = np.tensordot(fit.precision, np.tensordot(moves, moves, (0, 0)), ((1, 2), (1, 2)))
        outer = rows_of(fit.weighted).T @ rows_of(inner @ fit.weighted)
        spent = np.sum(fit.slopes @ np.linalg.inv(fit.covariance) @ fit.slopes, axis=0)
        return np.asarray(fit.covariance + 2 * (fit.covariance @ outer @ fit.covariance - spent))

    def jointly(self, weights: Floats, between: int) -> JointTest:
        k, fit = len(weights), self.fit
        if k == 1:
            return super().jointly(weights, between)
        unit = np.linalg.solve(np.linalg.cholesky(weights @ fit.covariance @ weights.T), weights)
        slopes = unit @ fit.slopes @ unit.T
        a1, a2 = np.sum(slopes.trace(0, 1, 2) ** 2), np.sum(slopes**2)
        b = (a1 + 6 * a2) / (2 * k)
        g = ((k + 1) * a1 - (k + 4) * a2) / ((k + 2) * a2)
        c1, c2, c3 = np.array([g, k - g, k + 2 - g]) / (3 * k + 2 * (1 - g))
        rho = (1 - a2 / k) ** 2 * (1 + c1 * b) / (k * (1 - c2 * b) ** 2 * (1 - c3 * b))
        error_df = float(4 + (k + 2) / (k * rho - 1))
        if error_df > 4 and a2 < k:
            scale = error_df * (1 - a2 / k) / (error_df - 2)
        else:
            # No F has these moments, and mmrm may then give a negative one. This is Hotelling's
            # test, for as many complete subjects as would leave the covariance this uncertain.
            complete_df = k * (k + 1) / a2
            error_df = float(max(complete_df - k + 1, 1))
            scale = error_df / max(complete_df, k)
        covariance = weights @ self.covariance @ weights.T / scale
        return JointTest(weights @ fit.estimates, covariance, k, error_df)
