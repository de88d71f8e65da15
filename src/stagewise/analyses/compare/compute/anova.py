"""The ANOVA of complete data, with an error of its own for each contrast within people.

Without a period it is the type III ANOVA of R's afex, with Greenhouse and Geisser's correction,
and its pairs are paired t tests. A period is fitted among the differences between visits, as in
R's `lm(y ~ subject + period + condition)`.
"""

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.compare.compute.contrasts import Contrasts, contrasts_of, effect_contrasts
from stagewise.analyses.compare.compute.design import Design
from stagewise.analyses.compare.compute.factors import terms
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.imputation.pooling import JointTest, pooled_f_test, pooled_t_tests
from stagewise.stats.least_squares import ROUNDING

_NOTHING_LEFT = 1e-10


class Anova:
    """`values` are imputations by people by cells."""

    def __init__(self, design: Design, values: Floats) -> None:
        self.design, self.values = design, values
        adjusting = design.adjusting
        self.is_varying = np.ptp(adjusting, axis=1).any(axis=0)
        groups = np.eye(design.group.max() + 1)[design.group]
        self.people = np.hstack([groups, adjusting[:, 0, ~self.is_varying]])
        self.solver = np.linalg.pinv(self.people)
        varying = adjusting[:, :, self.is_varying].transpose(2, 0, 1)
        self.units = np.linalg.norm(varying, axis=(1, 2))
        self.varying = varying / self.units[:, None, None]

    def f_test(self, contrasts: Contrasts) -> dict[str, float]:
        stratum = self._stratum(contrasts)
        estimates, unscaled = stratum.estimates(contrasts.between, contrasts.within)
        corrected = contrasts.shared_error is None
        epsilons = stratum.epsilons() if corrected else np.ones(len(estimates))
        return pooled_f_test(
            [
                JointTest(own, unscaled * variance, len(own) * epsilon, stratum.df * epsilon)
                for own, variance, epsilon in zip(
                    estimates, stratum.variances, epsilons.tolist(), strict=True
                )
            ]
        )

    def t_tests(self, contrasts: Contrasts) -> pd.DataFrame:
        parts = []
        for within in contrasts.within[:, None]:
            stratum = self._stratum(Contrasts(contrasts.between, within, contrasts.shared_error))
            parts.append(stratum.singly(*stratum.estimates(contrasts.between, within)))
        return pooled_t_tests(*map(np.hstack, zip(*parts, strict=True)))

    def covariate_tests(self, weights: Floats) -> pd.DataFrame:
        """A person's covariate is judged on their mean, and any other where it first varies."""
        overall = contrasts_of(self.design, {})
        within = [effect_contrasts(self.design, term) for term in terms(self.design.within)]
        mean, *strata = map(self._stratum, [overall, *within])
        parts = []
        for column in weights.argmax(axis=1):
            alike = int(np.sum(self.is_varying[:column] == self.is_varying[column]))
            if self.is_varying[column]:
                own = next(s for s in strata if s.inverse[alike, alike] > _NOTHING_LEFT)
                slopes, unit = own.slopes[:, [alike]], self.units[alike]
                parts.append(own.singly(slopes / unit, own.inverse[alike, alike] / unit**2))
            else:
                picked = np.eye(len(self.solver))[[self.design.group.max() + 1 + alike]]
                parts.append(mean.singly(*mean.estimates(picked, overall.within)))
        return pooled_t_tests(*map(np.hstack, zip(*parts, strict=True)))

    def _stratum(self, contrasts: Contrasts) -> "_Stratum":
        if contrasts.shared_error is not None:
            return _Stratum(self, contrasts.shared_error)
        return _Stratum(self, scipy.linalg.orth(contrasts.within.T).T)


class _Stratum:
    """Least squares on each person's scores for some orthonormal contrasts of the cells.

    Each score has its own group means. Covariates that vary within a person have one slope for all.
    """

    def __init__(self, anova: Anova, space: Floats) -> None:
        self.space, self.solver = space, anova.solver
        people, count = anova.people, len(anova.people) * len(space)
        scores, varying = anova.values @ space.T, anova.varying @ space.T
        means, self.varying_means = self.solver @ scores, self.solver @ varying
        rest = (scores - people @ means).reshape(len(scores), count)
        varying_rest = (varying - people @ self.varying_means).reshape(len(varying), count)
        sizes, directions = np.linalg.eigh(varying_rest @ varying_rest.T)
        seen = sizes > _NOTHING_LEFT
        self.inverse = directions[:, seen] / sizes[seen] @ directions[:, seen].T
        self.slopes = rest @ varying_rest.T @ self.inverse
        self.means = means - np.tensordot(self.slopes, self.varying_means, 1)
        self.residuals = (rest - self.slopes @ varying_rest).reshape(scores.shape)
        fitted = people.shape[1] * len(space) + int(seen.sum())
        self.df = count - fitted
        if self.df < 1:
            raise CannotAnswerError("too_few_rows", rows=count, terms=fitted)
        errors = np.sum(self.residuals**2, axis=(1, 2))
        is_rounding = errors <= (10 * ROUNDING) ** 2 * np.sum(anova.values**2, axis=(1, 2))
        self.variances = np.where(is_rounding, np.nan, errors / self.df)

    def estimates(self, between: Floats, within: Floats) -> tuple[Floats, Floats]:
        """The contrasts in each imputation, and their covariance were the error's variance 1."""
        left = np.pad(between, [(0, 0), (0, len(self.solver) - between.shape[1])])
        right, root = self.space @ within.T, left @ self.solver
        count = len(between) * len(within)
        shifts = (left @ self.varying_means @ right).reshape(len(self.inverse), count)
        unscaled = np.kron(root @ root.T, right.T @ right) + shifts.T @ self.inverse @ shifts
        return (left @ self.means @ right).reshape(len(self.means), count), unscaled

    def singly(self, estimates: Floats, unscaled: Floats) -> tuple[Floats, Floats, Floats]:
        """Estimates, variances and degrees of freedom, as imputations by contrasts."""
        variances = np.outer(self.variances, np.atleast_2d(unscaled).diagonal())
        return estimates, variances, np.full(estimates.shape, float(self.df))

    def epsilons(self) -> Floats:
        """Greenhouse and Geisser's (1959), for each imputation."""
        scatter = self.residuals.mT @ self.residuals
        squares = np.where(np.isnan(self.variances), np.nan, np.sum(scatter**2, axis=(1, 2)))
        epsilons = scatter.trace(0, 1, 2) ** 2 / (len(self.space) * squares)
        return np.asarray(epsilons if len(self.space) > 1 else np.ones(len(scatter)))
