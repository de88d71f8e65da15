"""The logistic likelihood, plain or with Firth's penalty, and its maxima.

statsmodels finds the ordinary maximum. It has neither Firth's penalty nor the maxima along a
profile, and its Newton steps can overshoot on nearly separated data, so `climb` does those.

The work is done in an orthonormal basis of the design, where the unit and origin of a predictor
cannot cost digits. `to_terms` turns a position in that basis into the coefficients.
"""

import warnings
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.stats.clusters import SubjectErrors
from stagewise.stats.overlap import NEW_SHARE
from stagewise.stats.rows import Indices
from stagewise.stats.significance import t_tests

_SETTLED = 1e-8
# A block of this many rows stays in the processor's cache, which speeds up a large fit.
_ROWS_IN_CACHE = 8192


@dataclass(frozen=True)
class LikelihoodPoint:
    position: Floats
    log_likelihood: float
    objective: float
    """The log-likelihood, plus Firth's penalty if there is one."""
    log_odds: Floats
    residuals: Floats
    weights: Floats
    information: Floats


class Likelihood:
    """The log-likelihood of a design and its events, and the search for its maxima."""

    def __init__(self, matrix: Floats, events: Floats, *, firth: bool = False) -> None:
        centring = np.eye(matrix.shape[1])
        centring[0, 1:] = -matrix[:, 1:].mean(axis=0)
        basis, triangle = np.linalg.qr(matrix @ centring)
        self.basis: Floats = np.asfortranarray(basis)
        self.to_terms: Floats = centring @ scipy.linalg.solve_triangular(
            triangle, np.eye(len(triangle))
        )
        self.signs = 2 * events - 1
        self.firth = firth
        self._log_volume = float(np.log(np.abs(np.diag(triangle))).sum())

    def with_column(self, column: Floats) -> "Likelihood | None":
        """The plain likelihood of the design and one more column. None if that adds nothing."""
        new, shares = column, np.zeros(len(self.to_terms))
        # A second pass removes what rounding left of the other columns.
        for _ in range(2):
            part = self.basis.T @ new
            new, shares = new - self.basis @ part, shares + part
        if (length := np.linalg.norm(new)) <= NEW_SHARE * np.linalg.norm(column - column.mean()):
            return None
        wider = copy(self)
        wider.basis = np.vstack([self.basis.T, new / length]).T
        wider.to_terms = scipy.linalg.block_diag(self.to_terms, 1 / length)
        wider.to_terms[:-1, -1] = -self.to_terms @ shares / length
        return wider

    def at(self, position: Floats) -> LikelihoodPoint:
        log_odds = self.basis @ position
        margins = self.signs * log_odds
        # Written with exp(−|η|), so that probabilities near 0 and 1 keep their digits.
        small = np.exp(-np.abs(margins))
        larger = 1 / (1 + small)
        log_likelihood = float((np.minimum(margins, 0) - np.log1p(small)).sum())
        residuals = self.signs * larger * np.maximum(small, margins <= 0)
        weights = small * larger**2
        information = np.zeros((len(position), len(position)))
        for start in range(0, len(weights), _ROWS_IN_CACHE):
            rows = slice(start, start + _ROWS_IN_CACHE)
            information += (self.basis[rows].T * weights[rows]) @ self.basis[rows]
        objective = log_likelihood
        if self.firth:
            # Firth (1993): half the log determinant of the information.
            sign, log_determinant = np.linalg.slogdet(information)
            objective += log_determinant / 2 + self._log_volume if sign > 0 else -np.inf
        return LikelihoodPoint(
            position, log_likelihood, objective, log_odds, residuals, weights, information
        )

    def maximum(self, steps: int = 200) -> tuple[LikelihoodPoint, bool]:
        """The best fit, and whether it settled. Without a penalty, separated data never do."""
        size = len(self.to_terms)
        if self.firth:
            return self.climb(np.zeros(size), np.eye(size), steps)
        # statsmodels reports convergence on separated data too, so its answer is put to the test.
        point, settled = self.climb(self._by_statsmodels(), np.eye(size), 2)
        return (point, True) if settled else self.climb(np.zeros(size), np.eye(size), steps)

    def _by_statsmodels(self) -> Floats:
        # Imported here, so that the workers that lay out pages do without.
        from statsmodels.discrete.discrete_model import Logit

        # At unit variance, its tolerance on the coefficients means the same for any number of rows.
        scale = np.sqrt(len(self.signs))
        with warnings.catch_warnings(), np.errstate(all="ignore"), suppress(np.linalg.LinAlgError):
            warnings.simplefilter("ignore")
            model = Logit((self.signs + 1) / 2, self.basis * scale, check_rank=False)
            found = model.fit(method="newton", maxiter=20, disp=False, skip_hessian=True)
            if found.mle_retvals["converged"]:
                return np.asarray(found.params * scale)
        return np.zeros(len(self.to_terms))

    def climb(
        self, start: Floats, directions: Floats, steps: int = 200
    ) -> tuple[LikelihoodPoint, bool]:
        """Newton's method along `directions`, halving any step that would lead downhill."""
        point = self.at(start)
        for count in range(steps):
            try:
                step = self._step(point, directions, exact=count >= 8)
            except np.linalg.LinAlgError:
                break
            reach = np.abs(self.basis @ step)
            if (reach < _SETTLED * np.maximum(1, np.abs(point.log_odds) / 100)).all():
                return point, True
            # Where all weights are tiny, a Newton step is astronomically long.
            step /= max(1, (reach / (10 + np.abs(point.log_odds))).max())
            floor = point.objective - 1e-13 * (1 + abs(point.objective))
            trials = (self.at(point.position + step / 2**halving) for halving in range(30))
            better = next((trial for trial in trials if trial.objective >= floor), None)
            if better is None:
                break
            point = better
        return point, False

    def whitened(self, point: LikelihoodPoint) -> Floats:
        """Z with ZZ′ the hat matrix, so a row's squared length is its leverage."""
        root = np.linalg.inv(np.linalg.cholesky(point.information))
        whitened: Floats = ((root @ self.basis.T) * np.sqrt(point.weights)).T
        return whitened

    def _step(self, point: LikelihoodPoint, directions: Floats, *, exact: bool) -> Floats:
        residuals, curvature = point.residuals, point.information
        if self.firth:
            whitened = self.whitened(point)
            leverage = np.einsum("ij,ij->i", whitened, whitened)
            tilt = -np.tanh(point.log_odds / 2)  # 1 − 2p
            residuals = residuals + leverage * tilt / 2
            curvature = curvature + (self.basis.T * (leverage * point.weights)) @ self.basis
            # The rest of the penalty's Hessian is costly, and needed only where progress is slow.
            if exact:
                slopes = np.array(
                    [((whitened.T * (tilt * x)) @ whitened).flat for x in self.basis.T]
                )
                rest = slopes @ slopes.T - (self.basis.T * (leverage * tilt**2)) @ self.basis
                if np.linalg.eigvalsh(directions.T @ (curvature + rest / 2) @ directions)[0] > 0:
                    curvature = curvature + rest / 2
        gradient = directions.T @ (self.basis.T @ residuals)
        factor = scipy.linalg.cho_factor(directions.T @ curvature @ directions)
        step: Floats = directions @ scipy.linalg.cho_solve(factor, gradient)
        if not np.isfinite(step).all():
            raise np.linalg.LinAlgError
        return step


@dataclass(frozen=True)
class LogisticFit:
    """A likelihood at its maximum, with the Wald and cluster-robust tests there."""

    likelihood: Likelihood
    best: LikelihoodPoint
    subjects: Indices | None = None
    """Each row's, where some have several. The likelihood then only finds the estimates."""
    ratios: dict[tuple[int, ...], float] = field(default_factory=dict)
    """The likelihood ratios found so far, by the columns tested. Each costs a fit."""

    @property
    def estimates(self) -> Floats:
        return self.likelihood.to_terms @ self.best.position

    @cached_property
    def by_subject(self) -> SubjectErrors | None:
        if self.subjects is None:
            return None
        pearson = self.best.residuals / np.sqrt(np.maximum(self.best.weights, 1e-300))
        return SubjectErrors.of_rows(self.likelihood.whitened(self.best), pearson, self.subjects)

    def wald(self, values: ArrayLike, gradients: Floats) -> pd.DataFrame:
        """`t_tests` by the delta method, for functions of the coefficients with these gradients."""
        contrasts = self._whitened(gradients)
        if robust := self.by_subject:
            return robust.t_tests(values, contrasts)
        return t_tests(values, np.linalg.norm(contrasts, axis=1), np.inf)

    def robust_test(self, columns: list[int]) -> dict[str, float]:
        """The F test that these coefficients are all zero, for repeated subjects."""
        assert self.by_subject
        effects = np.linalg.cholesky(self.best.information).T @ self.best.position
        contrasts = self._whitened(np.eye(len(effects))[columns])
        return self.by_subject.f_test(np.linalg.qr(contrasts.T).Q.T, effects)

    def _whitened(self, gradients: Floats) -> Floats:
        root = np.linalg.cholesky(self.best.information)
        scaled = scipy.linalg.solve_triangular(
            root, (gradients @ self.likelihood.to_terms).T, lower=True
        )
        return np.asarray(scaled.T)
