"""Generalised least squares within subjects, with a covariance that is fitted by REML.

The covariance of a subject's values is a weighted sum of fixed matrices E. With Ω a subject's
inverse covariance (zero at missed visits), A = ΩX, Φ the inverse of ΣX'A, and r the residuals,
the criterion is

    Σ log det Ω⁻¹ - log det Φ + Σ r'Ωr + (n - p) log 2π.

Newton's method finds its minimum. Ω is computed once for each pattern of visits, and all else is
a sum over subjects, so time grows linearly with them. statsmodels' mixed model has no unstructured
covariance, and only z tests.
"""

import math
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import NDArray

from stagewise.data.table import Floats

_MOST_STEPS = 60
# What a further step would take off the criterion.
_SETTLED = 1e-8
_NEARLY_SETTLED = 1e-4


def unstructured(levels: int) -> Floats:
    """A matrix E for each variance and each covariance."""
    first, second = np.triu_indices(levels)
    basis = np.zeros((len(first), levels, levels))
    basis[range(len(first)), first, second] = basis[range(len(first)), second, first] = 1
    return basis


def compound_symmetry(levels: int) -> Floats:
    """The matrices E for the variances within and between subjects."""
    return np.array([np.eye(levels), np.ones((levels, levels))])


class Visits:
    """Who was measured when, and the design there: subjects by levels by coefficients."""

    def __init__(self, present: NDArray[np.bool_], design: Floats) -> None:
        self.present = present
        self.design = design * present[:, :, None]
        codes = present @ (1 << np.arange(present.shape[1]))
        _, first, self.pattern, self.sizes = np.unique(codes, True, True, True)
        self.pairs = present[first, :, None] & present[first, None, :]
        # A 1 on the diagonal holds a missed visit's place, and adds nothing to the determinant.
        self.stand_ins = ~self.pairs * np.eye(present.shape[1])
        self.df = int(present.sum()) - design.shape[2]


class Reml:
    """The fit at one covariance. Raises LinAlgError where that is no covariance."""

    def __init__(self, visits: Visits, values: Floats, basis: Floats, within: Floats) -> None:
        self.visits, self.values, self.basis, self.within = visits, values, basis, within
        np.linalg.cholesky(within)
        root = np.linalg.cholesky(within * visits.pairs + visits.stand_ins)
        whitening = np.linalg.inv(root) * visits.pairs
        self.whitening = whitening[visits.pattern]
        self.precision = (whitening.mT @ whitening)[visits.pattern]
        self.weighted = self.precision @ visits.design
        information = rows_of(visits.design).T @ rows_of(self.weighted)
        self.covariance = np.asarray(np.linalg.inv(information), float)
        self.estimates = self.covariance @ (values.ravel() @ rows_of(self.weighted))
        self.residuals = values - visits.design @ self.estimates
        self.scores = np.matvec(self.precision, self.residuals)
        self.criterion = float(
            2 * visits.sizes @ np.log(root.diagonal(0, 1, 2)).sum(axis=1)
            + np.linalg.slogdet(information).logabsdet
            + np.vdot(self.residuals, self.scores)
            + visits.df * math.log(2 * math.pi)
        )

    def moved(self, step: Floats) -> "Reml":
        within = self.within + np.tensordot(step, self.basis, 1)
        return Reml(self.visits, self.values, self.basis, within)

    @cached_property
    def _products(self) -> Floats:
        """ΦΣA'EA for each E."""
        subjects, levels, terms = self.weighted.shape
        if len(self.basis) < levels:
            sums = np.array(
                [rows_of(self.weighted).T @ rows_of(e @ self.weighted) for e in self.basis]
            )
        else:
            flat = self.weighted.reshape(subjects, -1)
            crossed = (flat.T @ flat).reshape(levels, terms, levels, terms)
            sums = np.tensordot(self.basis, crossed, ((1, 2), (0, 2)))
        return np.asarray(self.covariance @ sums)

    def _traces(self, matrices: Floats) -> Floats:
        """Σ tr(E Ω F M) for each pair of E and F, given a matrix M for each subject."""
        subjects, levels, _ = matrices.shape
        crossed = self.precision.reshape(subjects, -1).T @ matrices.reshape(subjects, -1)
        paired = crossed.reshape(4 * [levels]).swapaxes(1, 2).reshape(crossed.shape)
        flat = self.basis.reshape(len(self.basis), -1)
        return np.asarray(flat @ paired @ flat.T)

    @cached_property
    def derivatives(self) -> tuple[Floats, Floats, Floats]:
        """The criterion's gradient in the weights of the E, its Hessian, and the expected one."""
        count, subjects = len(self.basis), len(self.values)
        flat = self.basis.reshape(count, -1)
        spent = self.weighted @ self.covariance @ self.weighted.mT
        scatter = self.scores[:, :, None] * self.scores[:, None, :]
        gradient = flat @ (self.precision - spent - scatter).sum(axis=0).ravel()
        products = self._products.reshape(count, -1) @ self._products.mT.reshape(count, -1).T
        expected = self._traces(self.precision - 2 * spent) + products
        pulls = flat @ (self.scores.T @ self.weighted.reshape(subjects, -1)).reshape(
            len(flat.T), -1
        )
        average = self._traces(scatter) - pulls @ self.covariance @ pulls.T
        return gradient, 2 * average - expected, expected

    @cached_property
    def uncertainty(self) -> Floats:
        """R, where R'R is the covariance of the weights of the E."""
        return np.linalg.inv(np.linalg.cholesky(self.derivatives[1] / 2))

    @cached_property
    def slopes(self) -> Floats:
        """How Φ moves with each of those weights, made independent and of unit variance."""
        return np.asarray(np.tensordot(self.uncertainty, self._products @ self.covariance, 1))


def rows_of(by_subject: Floats) -> Floats:
    """All subjects' rows, one under the other."""
    return by_subject.reshape(-1, by_subject.shape[-1])


def fit_reml(visits: Visits, values: Floats, basis: Floats, start: Floats) -> Reml | None:
    """Finds the criterion's minimum, if it has one. `values` are 0 at missed visits."""
    with suppress(LinAlgError):
        fit = Reml(visits, values, basis, start)
        for _ in range(_MOST_STEPS):
            gradient, hessian, expected = fit.derivatives
            curved = _is_positive(hessian)
            step = np.asarray(np.linalg.solve(hessian if curved else expected, -gradient), float)
            gain = float(-gradient @ step)
            # This close, a whole step is safe and doubles the correct digits.
            if curved and gain < _SETTLED:
                return fit.moved(step)
            if (better := _downhill(fit, step)) is None:
                return fit if curved and gain < _NEARLY_SETTLED else None
            fit = better
    return None


def _is_positive(matrix: Floats) -> bool:
    try:
        np.linalg.cholesky(matrix)
    except LinAlgError:
        return False
    return True


def _downhill(fit: Reml, step: Floats) -> Reml | None:
    for halvings in range(20):
        with suppress(LinAlgError):
            if (trial := fit.moved(step / 2**halvings)).criterion < fit.criterion:
                return trial
    return None
