"""Chooses the model that a design allows: Welch's, the ANOVA, or the mixed model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stagewise.analyses.compare.compute.anova import Anova
from stagewise.analyses.compare.compute.contrasts import Contrasts, Fitted
from stagewise.analyses.compare.compute.design import Design
from stagewise.analyses.compare.compute.factors import cell_key, cells
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.levels import Levels
from stagewise.stats.mixed import MixedModel, fit_mixed
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.welch import Welch


def fit(design: Design, values: Floats) -> tuple[str, Fitted]:
    """The method's name and its model. `values` are imputations by people by cells."""
    if len(design.factors) == 1 and not design.within and not design.covariates.factors:
        return "welch", _WelchModel(design, values)
    if (design.rows >= 0).all():
        return "anova", Anova(design, values)
    names = [cell_key(levels) for levels in cells(design.between)]
    levels = Levels(design.cell_keys, np.arange(float(len(design.cell_keys))), ())
    covariates = design.covariates.values.loc[design.used]
    grid = SubjectGrid(
        values[0],
        values,
        design.group,
        names,
        levels,
        design.covariates.factors,
        {str(name): column for name, column in covariates.items()},
    )
    # With one value a visit, this is what the crossover's ANOVA assumes too.
    is_plain_crossover = len(design.by_visit) == len(design.within)
    model = fit_mixed(grid, "random_intercept" if is_plain_crossover else "unstructured")
    return model.covariance, _Mixed(model)


class _WelchModel(Anova):
    """Welch's tests. Eta squared describes the sample, and so stays the ordinary ANOVA's."""

    def __init__(self, design: Design, values: Floats) -> None:
        super().__init__(design, values)
        groups = range(design.group.max() + 1)
        samples = [values[:, design.group == group, 0] for group in groups]
        self._welch = Welch(samples, [bool(np.ptp(own)) for own in samples])

    def f_test(self, contrasts: Contrasts) -> dict[str, float]:
        plain = super().f_test(contrasts)
        explained = plain["statistic"] * plain["df"]
        size = explained / (explained + plain["error_df"])
        if not (test := self._welch.f_test()):
            raise CannotAnswerError("group_without_spread")
        return test | {"partial_eta_squared": size}

    def t_tests(self, contrasts: Contrasts) -> pd.DataFrame:
        return self._welch.t_tests(contrasts.between)


@dataclass(frozen=True)
class _Mixed:
    model: MixedModel

    def f_test(self, contrasts: Contrasts) -> dict[str, float]:
        return self.model.f_test(contrasts.weights)

    def t_tests(self, contrasts: Contrasts) -> pd.DataFrame:
        return self.model.t_tests(contrasts.weights)

    def covariate_tests(self, weights: Floats) -> pd.DataFrame:
        means = self.model.layout.counts.size
        return self.model.coefficient_tests(np.pad(weights, [(0, 0), (means, 0)]))
