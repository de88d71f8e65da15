"""Errors that allow for several rows from one subject, and hold their level with few subjects.

The covariance is Bell and McCaffrey's CR2, with Satterthwaite's degrees of freedom for one contrast
and Tipton and Pustejovsky's approximate Hotelling test for several. statsmodels has only the plain
sandwich, which rejects too often with the ten or twenty subjects of an exercise study.

All is worked in an orthonormal basis Q of the design. There a subject's block of the hat matrix
reduces to the small G = Q'Q of their rows, so time and memory are linear in the rows.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from stagewise.data.table import Floats

# A direction that one subject's rows settle alone leaves no residual to learn from.
_ALONE = 1e-9


@dataclass(frozen=True)
class SubjectErrors:
    """Contrasts are rows of weights on the basis's coefficients."""

    subjects: NDArray[np.intp]
    """Each row's subject, numbered from 0."""
    shares: Floats
    """Each subject's G."""
    stretch: Floats
    """Each subject's (I − G)^−½, which undoes the shrinking of their residuals."""
    scores: Floats
    """Each subject's stretched Q'e."""

    def standard_errors(self, contrasts: Floats) -> Floats:
        root = np.linalg.qr(self.scores).R
        return np.asarray(np.linalg.norm(contrasts @ root.T, axis=1))

    def df(self, contrasts: Floats) -> Floats:
        return np.array([self._wishart_df(contrast[None]) for contrast in contrasts])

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
        p_value = float(special.fdtrc(count, error_df, statistic))
        return {"df": count, "error_df": error_df, "statistic": statistic, "p_value": p_value}

    def left_out(self, basis: Floats, residuals: Floats) -> Floats:
        """Each row's distance from a fit to all other subjects. NaN if one of them is needed."""
        if np.linalg.eigvalsh(self.shares).max() > 1 - _ALONE:
            return np.full(len(residuals), np.nan)
        shifts = np.einsum("gab,gb->ga", self.stretch, self.scores)
        return np.asarray(residuals + np.sum(basis * shifts[self.subjects], axis=1))

    def _wishart_df(self, contrasts: Floats) -> float:
        """Matches the variance of the estimated covariance, were the rows independent and alike."""
        stretched = self.stretch @ contrasts.T
        shared = self.shares @ stretched
        own = stretched.swapaxes(1, 2) @ shared
        expected, turn = np.linalg.eigh((own - shared.swapaxes(1, 2) @ shared).sum(axis=0))
        if expected[0] <= _ALONE * np.sum(contrasts**2, axis=1).min():
            return math.nan
        whiten = turn / np.sqrt(expected)
        shared, own = shared @ whiten, whiten.T @ own @ whiten
        # Between subjects g and h the product is −shared[g]'shared[h], plus own[g] if g is h.
        flat = shared.reshape(len(shared), -1)
        pairs = (flat.T @ flat).reshape(shared.shape[1:] * 2)
        alone = shared.swapaxes(1, 2) @ shared
        variance = np.sum(pairs**2) + np.sum(pairs * pairs.transpose(0, 3, 2, 1))
        variance += _traces(own - alone) - _traces(alone)
        return float(len(contrasts) * (len(contrasts) + 1) / variance)


def _traces(symmetric: Floats) -> float:
    return float(np.sum(symmetric**2) + np.sum(np.trace(symmetric, axis1=1, axis2=2) ** 2))


def subject_errors(basis: Floats, residuals: Floats, subjects: NDArray[np.intp]) -> SubjectErrors:
    def summed(columns: Floats) -> Floats:
        return np.column_stack([np.bincount(subjects, column) for column in columns.T])

    shares = np.stack([summed(basis * column[:, None]) for column in basis.T], axis=1)
    taken, turn = np.linalg.eigh(shares)
    left = np.where(taken < 1 - _ALONE, 1 - taken, np.inf)
    stretch = (turn / np.sqrt(left)[:, None]) @ turn.swapaxes(1, 2)
    scores = np.einsum("gab,gb->ga", stretch, summed(basis * residuals[:, None]))
    return SubjectErrors(subjects, shares, stretch, scores)
