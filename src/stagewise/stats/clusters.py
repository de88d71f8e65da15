"""Errors that allow for several rows from one subject, and hold their level with few subjects.

The covariance is Bell and McCaffrey's CR2, with Satterthwaite's degrees of freedom for one contrast
and Tipton and Pustejovsky's approximate Hotelling test for several. statsmodels has only the plain
sandwich, which rejects too often with the ten or twenty subjects of an exercise study.

All is worked in an orthonormal basis Q of the design. A subject's rows of Q reduce to a few
orthogonal ones, no more than their rows or the terms, so time and memory are linear in the rows.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.stats.rows import Indices
from stagewise.stats.significance import t_tests

# A direction that one subject's rows settle alone leaves no residual to learn from.
ALONE = 1e-8


@dataclass(frozen=True)
class SubjectErrors:
    """CR2 errors and tests of contrasts, which are rows of weights on the basis's coefficients."""

    reduced: Floats
    """Each subject's orthogonal rows, whose squared lengths are their leverages."""
    pulls: Floats
    """Each subject's Q'e."""

    @classmethod
    def of_rows(cls, basis: Floats, residuals: Floats, subjects: Indices) -> Self:
        """For few terms, and any number of rows. `subjects` numbers each row's from 0."""

        def summed(columns: Floats) -> Floats:
            return np.column_stack([np.bincount(subjects, column) for column in columns.T])

        shares = np.stack([summed(basis * column[:, None]) for column in basis.T], axis=1)
        leverage, directions = np.linalg.eigh(shares)
        reduced = np.sqrt(leverage.clip(0))[:, :, None] * directions.mT
        return cls(reduced, summed(basis * residuals[:, None]))

    @classmethod
    def of_visits(cls, basis: Floats, residuals: Floats) -> Self:
        """For few rows, and any number of terms. `basis` is subjects by visits by terms."""
        turn = np.linalg.eigh(basis @ basis.mT).eigenvectors
        return cls(turn.mT @ basis, np.vecmat(residuals, basis))

    @cached_property
    def stretch(self) -> Floats:
        """What undoes the shrinking of the residuals along each reduced row. 0 if none is left."""
        left = 1 - np.sum(self.reduced**2, axis=2)
        return np.asarray(np.where(left > ALONE, left, np.inf) ** -0.5)

    @cached_property
    def scores(self) -> Floats:
        """The pulls, stretched. Their cross-products are the covariance."""
        return self._pulled_further(self.stretch**2 / (1 + self.stretch))

    def parts(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """The contrasts along each reduced row that has a residual: as they are, and stretched."""
        along, stretch = self.reduced @ contrasts.T, self.stretch[:, :, None]
        return along * (stretch > 0), along * stretch

    def variances(self, contrasts: Floats) -> Floats:
        root = np.linalg.qr(self.scores).R
        return np.asarray(np.sum((contrasts @ root.T) ** 2, axis=1))

    def df(self, contrasts: Floats) -> Floats:
        """Satterthwaite's df of each contrast. NaN for one that rests on a single subject."""
        df = np.full(len(contrasts), np.nan)
        for index, contrast in enumerate(contrasts):
            free, stretched = self.parts(contrast[None])
            own = np.sum(free**2, axis=(1, 2))
            if own.sum() > ALONE * contrast @ contrast:
                shared = np.vecmat(stretched[:, :, 0], self.reduced)
                # Both products have the same sum of squares, so the smaller one is taken.
                product = shared.T @ shared if len(shared) > len(shared.T) else shared @ shared.T
                between = np.sum(product**2) - np.sum(np.sum(shared**2, axis=1) ** 2)
                df[index] = own.sum() ** 2 / (own @ own + between)
        return df

    def t_tests(self, estimates: ArrayLike, contrasts: Floats) -> pd.DataFrame:
        return t_tests(estimates, np.sqrt(self.variances(contrasts)), self.df(contrasts))

    def f_test(self, contrasts: Floats, effects: Floats) -> dict[str, float]:
        """That all these contrasts of `effects` are zero. With too few subjects, there is no F."""
        count = len(contrasts)
        whole = self._wishart_df(contrasts)
        spread = self.scores @ contrasts.T
        error_df, statistic = whole - count + 1, math.nan
        if error_df > 0 and np.linalg.matrix_rank(spread) == count:
            estimates = contrasts @ effects
            wald = estimates @ np.linalg.solve(spread.T @ spread, estimates)
            statistic = float(wald * error_df / (whole * count))
        p_value = float(scipy.special.fdtrc(count, error_df, statistic))
        return {"df": count, "error_df": error_df, "statistic": statistic, "p_value": p_value}

    def shifts(self) -> Floats:
        """How far the coefficients move without each subject. NaN if one of them is needed."""
        return self._pulled_further(self.stretch**2 if self.stretch.all() else np.array(np.nan))

    def _pulled_further(self, gain: Floats) -> Floats:
        along = np.matvec(self.reduced, self.pulls)
        return np.asarray(self.pulls + np.vecmat(gain * along, self.reduced))

    def _wishart_df(self, contrasts: Floats) -> float:
        """Matches the variance of the estimated covariance, were the rows independent and alike."""
        free, stretched = self.parts(contrasts)
        expected, turn = np.linalg.eigh((free.mT @ free).sum(axis=0))
        if expected[0] <= ALONE * np.sum(contrasts**2, axis=1).min():
            return math.nan
        stretched = stretched @ (turn / np.sqrt(expected))
        shared, own = self.reduced.mT @ stretched, stretched.mT @ stretched
        # Between subjects g and h the product is −shared[g]'shared[h], plus own[g] if g is h.
        flat = shared.reshape(len(shared), -1)
        pairs = (flat.T @ flat).reshape(shared.shape[1:] * 2)
        alone = shared.mT @ shared
        variance = np.sum(pairs**2) + np.sum(pairs * pairs.transpose(0, 3, 2, 1))
        variance += _traces(own - alone) - _traces(alone)
        return float(len(contrasts) * (len(contrasts) + 1) / variance)


def _traces(symmetric: Floats) -> float:
    return float(np.sum(symmetric**2) + np.sum(np.trace(symmetric, axis1=1, axis2=2) ** 2))
