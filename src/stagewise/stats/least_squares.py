"""Ordinary least squares by QR, with errors that can allow for repeated subjects.

statsmodels' OLS is not used: it loses digits on NIST's reference problems, and splits a
coefficient between two copies of a column without a word.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.clusters import SubjectErrors
from stagewise.stats.overlap import require_new_terms
from stagewise.stats.rows import Indices
from stagewise.stats.significance import critical_t, f_test, t_tests

# Residuals below this share of the outcome's size are rounding error.
ROUNDING = 1e-13
FULL_LEVERAGE = 1 - 1e-9


@dataclass(frozen=True)
class LinearFit:
    """A linear model. A perfect fit has residuals of exactly 0, and no t, F or p."""

    terms: tuple[str, ...]
    design: Floats
    estimates: Floats
    root: Floats
    """The inverse of R in X = QR, so that (X'X)^-1 is `root @ root.T`."""
    effects: Floats
    """Q'y. Squared, each is the sum of squares that its term adds to those before it."""
    outcome: Floats
    residuals: Floats
    leverage: Floats
    left_out: Floats
    """Each row's distance from a fit without it, or without its subject. NaN if there is none."""
    by_subject: SubjectErrors | None = None
    """Where subjects have several rows, all errors and tests come from this."""

    @property
    def df(self) -> int:
        return len(self.outcome) - len(self.terms)

    @property
    def ss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def ms(self) -> float:
        return self.ss / self.df

    @property
    def fitted(self) -> Floats:
        return self.outcome - self.residuals

    @property
    def total_ss(self) -> float:
        return float(np.sum((self.outcome - self.outcome.mean()) ** 2))

    @property
    def r_squared(self) -> float:
        return max(0.0, 1 - self.ss / self.total_ss) if self.total_ss else math.nan

    def coefficients(self) -> pd.DataFrame:
        """`term`, then the columns of `t_tests`."""
        table = self.combinations(np.eye(len(self.terms)))
        table.insert(0, "term", self.terms)
        return table

    def combinations(self, weights: ArrayLike) -> pd.DataFrame:
        """`t_tests` of each row of `weights` times the coefficients: contrasts, fitted means."""
        rows = np.atleast_2d(np.asarray(weights, dtype=float))
        contrasts, estimates = rows @ self.root, rows @ self.estimates
        if robust := self.by_subject:
            return robust.t_tests(estimates, contrasts)
        return t_tests(estimates, np.linalg.norm(contrasts, axis=1) * math.sqrt(self.ms), self.df)

    def predict(self, design: ArrayLike) -> pd.DataFrame:
        """At each row of `design`: the mean with its interval, and the range for a new value."""
        means = self.combinations(design)
        reach = critical_t(means.df) * np.sqrt(means.std_error**2 + self.ms)
        table = means[["estimate", "std_error", "conf_low", "conf_high"]]
        return table.assign(pred_low=means.estimate - reach, pred_high=means.estimate + reach)


def fit(
    design: Floats,
    outcome: Floats,
    terms: Sequence[str] = (),
    subjects: Indices | None = None,
) -> LinearFit:
    """Fits `design`, which brings its own column of ones. Centre a number before taking powers.

    `subjects` numbers each row's subject from 0, where some have several rows.
    Raises CannotAnswerError `too_few_rows` (rows, terms) or `redundant_term` (term).
    """
    rows, count = design.shape
    names = tuple(terms) or tuple(map(str, range(count)))
    if rows <= count:
        raise CannotAnswerError("too_few_rows", rows=rows, terms=count)
    root = scipy.linalg.solve_triangular(require_new_terms(design, names), np.eye(count))
    basis = design @ root
    # Not its transpose: where predictors overlap, rounding leaves the basis not quite orthonormal.
    effects = np.linalg.pinv(basis) @ outcome
    # Projecting what is left over wins back the digits that a large mean or large residuals cost.
    residuals = outcome - design @ (root @ effects)
    rest = basis.T @ residuals
    effects, residuals = effects + rest, residuals - basis @ rest
    if np.linalg.norm(residuals) <= ROUNDING * np.linalg.norm(outcome):
        residuals = np.zeros(rows)
    leverage = np.sum(basis**2, axis=1)
    if subjects is not None:
        robust = SubjectErrors.of_rows(basis, residuals, subjects)
        left_out = residuals + np.sum(basis * robust.shifts()[subjects], axis=1)
    else:
        robust = None
        left_out = residuals / np.where(leverage > FULL_LEVERAGE, np.nan, 1 - leverage)
    return LinearFit(
        names, design, root @ effects, root, effects, outcome, residuals, leverage, left_out, robust
    )


def compare(
    smaller: LinearFit, larger: LinearFit, error: LinearFit | None = None
) -> dict[str, float]:
    """The `f_test` of what `larger` adds on the same rows, against its own error or `error`'s.

    With repeated subjects, each model's columns must be the first of the next one's.
    """
    gain = float(np.sum((smaller.residuals - larger.residuals) ** 2))
    against = error or larger
    test = f_test(gain, smaller.df - larger.df, against.ss, against.df)
    added = np.eye(len(against.terms))[len(smaller.terms) : len(larger.terms)]
    if against.by_subject and len(added):
        return test | against.by_subject.f_test(added, against.effects)
    return test
