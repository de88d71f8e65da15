"""A mean for each group and level, a random intercept for each subject, fitted by REML.

A subject's values split into independent parts: their deviations from the subject's own mean,
of variance σ², and that mean, of variance σ² + mτ² for m values. So all subjects reduce to a
few strata of sums, one within subjects and one for each m, and no later step grows with the
number of subjects. With w the inverse of a stratum's variance, d its dimension, and A and r its
sums of squares of design and residuals, the REML criterion is

    -Σ d log w + log det(Σ w A) + Σ w r + (n - p) log 2π.

Groups share no subject, so every matrix is a stack of one block for each group.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, special

from stagewise.analysis.models.least_squares import ROUNDING, t_tests
from stagewise.analysis.models.trend.layout import Layout
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Floats

# The ratios τ²/σ² at which the search starts. The criterion can have more than one minimum.
_RATIOS = np.concatenate([[0], np.logspace(-4, 12, 65)])


@dataclass(frozen=True)
class MixedFit:
    """Weights on the means have the shape contrasts × groups × levels."""

    means: Floats
    covariance: Floats
    subject_variance: float
    residual_variance: float
    criterion: float
    slopes: Floats
    """How the covariance moves with each variance, per standard error of that variance."""
    empty: Floats

    def t_tests(self, weights: Floats) -> pd.DataFrame:
        """With Satterthwaite's df. A contrast that draws on an empty cell keeps a row of NaN."""
        known = np.where((np.abs(weights) * self.empty).any(axis=(1, 2)), np.nan, 1)
        variance = _quadratic(weights, self.covariance) * known
        uncertainty = np.sum([_quadratic(weights, slope) ** 2 for slope in self.slopes], axis=0)
        estimates = np.sum(weights * self.means, axis=(1, 2)) * known
        return t_tests(estimates, np.sqrt(variance), 2 * variance**2 / uncertainty)

    def f_test(self, weights: Floats) -> dict[str, float]:
        """As lmerTest does: split into independent t tests, and match the mean of their sum."""
        count = len(weights)
        if not count:
            return {"df": 0, "error_df": math.nan, "statistic": math.nan, "p_value": math.nan}
        flat = weights.reshape(count, -1)
        scaled = np.einsum("cgs,gst->cgt", weights, self.covariance).reshape(count, -1)
        _, directions = np.linalg.eigh(scaled @ flat.T)
        parts = self.t_tests((directions.T @ flat).reshape(weights.shape))
        statistic, dfs = float(np.mean(parts.statistic.to_numpy() ** 2)), parts.df.to_numpy()
        if np.ptp(dfs) < 1e-8:
            error_df = float(dfs.mean())
        elif dfs.min() <= 2:
            error_df = 2.0
        else:
            expected = float(np.sum(dfs / (dfs - 2)))
            error_df = 2 * expected / (expected - count)
        p = float(special.fdtrc(count, error_df, statistic))
        return {"df": count, "error_df": error_df, "statistic": statistic, "p_value": p}


def _quadratic(weights: Floats, blocks: Floats) -> Floats:
    by_group = weights.swapaxes(0, 1)
    return np.asarray(np.sum(by_group @ blocks * by_group, axis=(0, 2)))


class _Strata:
    """The sums of each stratum. The first lies within subjects, where m is 0."""

    def __init__(self, layout: Layout) -> None:
        self.empty = (layout.counts == 0).astype(float)
        groups, levels = self.empty.shape
        # Working from the cells' plain means keeps the sums small.
        self.origin = pd.DataFrame(layout.values).groupby(layout.group).mean().fillna(0).to_numpy()
        values = np.nan_to_num(layout.values - self.origin[layout.group])
        present = layout.present.astype(float)
        sizes = present.sum(axis=1)
        own_means = values.sum(axis=1) / sizes
        deviations = (values - own_means[:, None]) * present

        self.m = np.concatenate([[0], np.unique(sizes)])
        self.xx = np.zeros((len(self.m), groups, levels, levels))
        self.xy = np.zeros((len(self.m), groups, levels))
        for stratum, m in enumerate(self.m[1:], 1):
            for group in range(groups):
                chosen = (sizes == m) & (layout.group == group)
                self.xx[stratum, group] = present[chosen].T @ present[chosen] / m
                self.xy[stratum, group] = own_means[chosen] @ present[chosen]
        self.xx[0] = layout.counts[:, :, None] * np.eye(levels) - self.xx.sum(axis=0)
        np.add.at(self.xy[0], layout.group, deviations)
        between = [m * np.sum(own_means[sizes == m] ** 2) for m in self.m[1:]]
        self.yy = np.array([np.sum(deviations**2), *between])
        subjects = [np.sum(sizes == m) for m in self.m[1:]]
        self.dimensions = np.array([sizes.sum() - len(sizes), *subjects])
        self.df = float(sizes.sum() - np.count_nonzero(layout.counts))
        self._require_scatter(float(np.nansum(layout.values**2)))

    def _require_scatter(self, total_ss: float) -> None:
        if self.dimensions[0] <= np.linalg.matrix_rank(self.xx[0], tol=1e-9).sum():
            raise CannotAnswerError("too_few_repeats")
        explained = _quadratic(self.xy[:1], np.linalg.pinv(self.xx[0], 1e-10, hermitian=True))[0]
        if self.yy[0] - explained <= max(1e-11 * self.yy.sum(), ROUNDING**2 * total_ss):
            raise CannotAnswerError("parallel_courses")


class _Trial:
    """The generalised least squares fit at one ratio τ²/σ², with the best σ² for it."""

    def __init__(self, strata: _Strata, ratio: float) -> None:
        self.strata = strata
        relative = 1 / (1 + strata.m * ratio)
        # A 1 on the diagonal holds an empty cell's place, and adds nothing to the determinant.
        stand_ins = strata.empty[:, :, None] * np.eye(strata.empty.shape[1])
        information = np.tensordot(relative, strata.xx, 1) + stand_ins
        inverse = np.linalg.inv(information)
        self.shift = np.matvec(inverse, np.tensordot(relative, strata.xy, 1))
        self.scores = strata.xy - np.matvec(strata.xx, self.shift)
        squares = strata.yy - np.sum((strata.xy + self.scores) * self.shift, axis=(1, 2))
        self.variance = float(relative @ squares) / strata.df
        self.weights = relative / self.variance
        self.covariance = inverse * self.variance
        self.criterion = float(
            np.linalg.slogdet(information).logabsdet.sum()
            - strata.dimensions @ np.log(relative)
            + strata.df * (1 + math.log(2 * math.pi * self.variance))
        )
        traces = np.sum(strata.xx * self.covariance, axis=(1, 2, 3))
        self.gradient = traces + squares - strata.dimensions / self.weights
        self.slope = float(-(strata.m * self.weights**2) @ self.gradient)

    def covariance_slopes(self, *, on_boundary: bool) -> Floats:
        """From the criterion's Hessian in σ² and τ². At τ² = 0 only σ² is uncertain."""
        strata, weights = self.strata, self.weights
        shares = np.array([np.ones(len(weights)), strata.m][: 1 if on_boundary else 2])
        moves = -shares * weights**2
        products = self.covariance @ np.tensordot(moves, strata.xx, 1)
        scores = np.tensordot(moves, self.scores, 1)
        own = strata.dimensions * weights**2 + 2 * self.gradient * weights**3
        hessian = (
            shares * own @ shares.T
            - np.einsum("agst,bgts->ab", products, products)
            - 2 * np.einsum("ags,gst,bgt->ab", scores, self.covariance, scores)
        )
        root = np.linalg.inv(np.linalg.cholesky(hessian / 2))
        return np.asarray(np.tensordot(root, products @ self.covariance, 1))


def fit_reml(layout: Layout) -> MixedFit:
    strata = _Strata(layout)

    def slope(ratio: float) -> float:
        return _Trial(strata, ratio).slope

    rising = [slope(ratio) >= 0 for ratio in _RATIOS]
    minima = [0.0] if rising[0] else []
    minima += [
        optimize.brentq(slope, _RATIOS[index - 1], _RATIOS[index], xtol=1e-14, rtol=1e-13)
        for index in range(1, len(_RATIOS))
        if rising[index] and not rising[index - 1]
    ]
    if not minima:
        raise CannotAnswerError("parallel_courses")
    ratio = min(minima, key=lambda ratio: _Trial(strata, ratio).criterion)
    best = _Trial(strata, ratio)
    return MixedFit(
        means=strata.origin + best.shift,
        covariance=best.covariance,
        subject_variance=ratio * best.variance,
        residual_variance=best.variance,
        criterion=best.criterion,
        slopes=best.covariance_slopes(on_boundary=ratio == 0),
        empty=strata.empty,
    )
