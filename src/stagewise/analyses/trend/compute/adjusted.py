"""Independent rows with covariates or imputed values, for which the ANOVA has no closed form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from stagewise.data.table import Floats
from stagewise.stats.design import Categorical, Factor, Formula, Numeric
from stagewise.stats.imputation.linear import PooledFit, fit_each
from stagewise.stats.levels import Levels

MOST_LEVELS = 50


@dataclass(frozen=True)
class Sample:
    """Independent rows: each one's level, outcome and covariates."""

    levels: Levels
    scores: Floats
    """Each row's."""
    outcomes: Floats
    """A row for each imputation, and so mostly one."""
    covariates: tuple[Numeric | Categorical, ...]
    covariate_values: pd.DataFrame

    def fitted(self, predictor: Factor, values: Any) -> tuple[Formula, PooledFit]:
        formula = Formula.of(*self.covariates, predictor)
        design = formula.matrix({**self.covariate_values.to_dict("series"), predictor.name: values})
        return formula, fit_each(design, self.outcomes, formula.names)

    def slope(self, name: str) -> pd.DataFrame:
        """Of a straight line through the rows."""
        formula, line = self.fitted(Numeric(name, float(self.scores.mean())), self.scores)
        return line.t_tests(np.eye(len(formula.names))[-1:])


class AdjustedMeans:
    """The levels' means at typical covariates. `weights` have a row for each contrast of them."""

    def __init__(self, sample: Sample, name: str) -> None:
        self.scores = sample.levels.scores
        labels = self.scores.astype(str)
        factor = Categorical(name, tuple(labels))
        self.formula, self.fit = sample.fitted(factor, sample.scores.astype(str))
        self._means = self.formula.at({name: labels})

    def each(self) -> pd.DataFrame:
        return self.fit.t_tests(self._means)

    def t_tests(self, weights: Floats) -> pd.DataFrame:
        return self.fit.t_tests(weights @ self._means)

    def f_test(self, weights: Floats) -> dict[str, float]:
        return self.fit.f_test(weights @ self._means)

    def anova(self) -> dict[str, dict[str, float]]:
        """Between the levels and, as its two parts, along a line and off it."""
        contrasts = scipy.linalg.helmert(len(self.scores))
        tests = {"between": self.f_test(contrasts)}
        if len(self.scores) > 2:
            root = contrasts @ self._means @ self.fit.fits[0].root
            line = contrasts @ self.scores
            tests["linear"] = self.f_test(np.linalg.solve(root @ root.T, line)[None] @ contrasts)
            tests["deviation"] = self.f_test(scipy.linalg.null_space(line[None]).T @ contrasts)
        return tests
