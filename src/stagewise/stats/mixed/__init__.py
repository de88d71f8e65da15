"""The mixed model of a mean for each group and level, and which covariance the data allow."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.imputation.pooling import pooled_f_test, pooled_t_tests
from stagewise.stats.least_squares import ROUNDING
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.mixed.model_based import KenwardRoger, Satterthwaite
from stagewise.stats.mixed.reml import (
    Reml,
    Visits,
    compound_symmetry,
    fit_reml,
    rows_of,
    unstructured,
)
from stagewise.stats.mixed.robust import Sandwich
from stagewise.stats.overlap import require_new_terms

Covariance = Literal["unstructured", "random_intercept", "robust"]

# Past this, an unstructured covariance has over 200 parameters.
_MOST_LEVELS = 20
# Levels times coefficients. Its square is the size of the largest array.
_MOST_SIZE = 3000


@dataclass(frozen=True)
class MixedModel:
    """A fitted mixed model. Weights on its means have the shape contrasts × groups × levels."""

    layout: SubjectGrid
    covariance: Covariance
    fits: Sequence[Satterthwaite | Sandwich]
    """One for each imputation, and so mostly one."""

    @property
    def coefficients(self) -> Floats:
        return np.asarray(np.mean([each.fit.estimates for each in self.fits], axis=0))

    @property
    def within(self) -> Floats:
        """The covariance of a subject's values."""
        return np.asarray(np.mean([each.fit.within for each in self.fits], axis=0))

    def t_tests(self, weights: Floats) -> pd.DataFrame:
        """Tests each contrast of the means. One that draws on an empty cell keeps a row of NaN."""
        known = ~(np.abs(weights) * (self.layout.counts == 0)).any(axis=(1, 2))
        tests = self.coefficient_tests(np.tensordot(weights[known], self.layout.means, 2))
        return tests.set_axis(np.flatnonzero(known)).reindex(range(len(weights)))

    def coefficient_tests(self, weights: Floats) -> pd.DataFrame:
        variances, dfs = zip(*(each.singly(weights) for each in self.fits), strict=True)
        estimates = [weights @ each.fit.estimates for each in self.fits]
        return pooled_t_tests(estimates, variances, dfs)

    def f_test(self, weights: Floats) -> dict[str, float]:
        if not len(weights):
            return {"df": 0, "error_df": math.nan, "statistic": math.nan, "p_value": math.nan}
        rows = np.tensordot(weights, self.layout.means, 2)
        between = int(np.linalg.matrix_rank(rows_of(weights.mT)))
        return pooled_f_test([each.jointly(rows, min(between, len(rows))) for each in self.fits])


def subjects_needed(layout: SubjectGrid) -> int:
    """How many complete subjects Kenward and Roger's tests need to hold their level.

    docs/validation.md has the measurements.
    """
    levels = layout.present.shape[1]
    between = layout.design.shape[2] - np.count_nonzero(layout.counts) + len(layout.names)
    return int(between + levels + 3)


def fit_mixed(layout: SubjectGrid, asked: Covariance) -> MixedModel:
    """Fits the covariance asked for, or the robust model where the data cannot bear it."""
    if layout.covariates:
        # A covariate may differ from group and level, and still be fixed by the two together.
        require_new_terms(layout.design[layout.present], layout.formula.names)
    visits = Visits(layout.present, layout.design)
    samples = np.nan_to_num(layout.completed)
    start, within_df = _first_guess(visits, samples[0])
    complete, levels = layout.present.all(axis=1).sum(), layout.present.shape[1]
    feasible = levels <= _MOST_LEVELS and layout.design[0].size <= _MOST_SIZE
    if asked == "unstructured" and feasible and complete >= subjects_needed(layout):
        fits = list(_unstructured_fits(visits, samples, start))
        if len(fits) == len(samples):
            return MixedModel(layout, asked, list(map(KenwardRoger, fits)))
    if asked == "random_intercept":
        # The terms can use up all differences between subjects, whose variance is then unknown.
        if within_df >= visits.df:
            subjects, _, terms = layout.design.shape
            raise CannotAnswerError("too_few_subjects_for_terms", n=subjects, terms=terms)
        return MixedModel(
            layout, asked, [Satterthwaite(_random_intercept(visits, y, start)) for y in samples]
        )
    basis = compound_symmetry(levels)
    fits = [fit_reml(visits, y, basis, start) or _unrelated(visits, y) for y in samples]
    return MixedModel(layout, "robust", list(map(Sandwich, fits)))


def _unstructured_fits(visits: Visits, samples: Floats, start: Floats) -> Iterator[Reml]:
    """Each starts from the one before. They end early where one has no minimum."""
    basis = unstructured(len(start))
    for values in samples:
        fit = fit_reml(visits, values, basis, start)
        # One level is then a copy or a sum of others, as when the first is 100% for everyone.
        if fit is None or np.linalg.cond(fit.within) > 1e12:
            return
        yield fit
        start = fit.within


def _random_intercept(visits: Visits, values: Floats, start: Floats) -> Reml:
    """Fits a random intercept, whose variance may have a second optimum at 0."""
    fit = fit_reml(visits, values, compound_symmetry(len(start)), start)
    none = _unrelated(visits, values)
    return fit if fit and fit.within[0, 1] > 0 and fit.criterion < none.criterion else none


def _unrelated(visits: Visits, values: Floats) -> Reml:
    """Ordinary least squares."""
    unit = np.eye(values.shape[1])
    variance = np.sum(Reml(visits, values, unit[None], unit).residuals ** 2) / visits.df
    return Reml(visits, values, unit[None], variance * unit)


def _first_guess(visits: Visits, values: Floats) -> tuple[Floats, int]:
    """A covariance from the scatter within subjects and in all, and the df of that within."""
    present, sizes = visits.present, visits.present.sum(axis=1, keepdims=True)
    both = np.dstack([visits.design, values])
    centred = rows_of(both - present[:, :, None] * (both.sum(axis=1) / sizes)[:, None])
    design, outcome = centred[:, :-1], centred[:, -1]
    design = design / np.linalg.norm(rows_of(visits.design), axis=0)
    spreads, directions = np.linalg.eigh(design.T @ design)
    varied = spreads > 1e-10
    basis = design @ (directions[:, varied] / np.sqrt(spreads[varied]))
    df = sizes.sum() - len(sizes) - varied.sum()
    if df <= 0:
        raise CannotAnswerError("too_few_repeats")
    scatter = np.sum((outcome - basis @ (outcome @ basis)) ** 2)
    is_rounding = scatter <= ROUNDING**2 * np.sum(values**2)
    total = 0 if is_rounding else _unrelated(visits, values).within[0, 0]
    if not total or scatter <= 1e-11 * total * visits.df:
        raise CannotAnswerError("parallel_courses")
    within = scatter / df
    return np.eye(values.shape[1]) * within + max(total - within, 0), int(df)


def crossed_weights(of_groups: Floats, of_levels: Floats) -> Floats:
    """Each row of one times each of the other, with the levels running fastest."""
    weights = np.einsum("ag,bt->abgt", of_groups, of_levels)
    return np.asarray(weights.reshape(-1, *weights.shape[2:]))
