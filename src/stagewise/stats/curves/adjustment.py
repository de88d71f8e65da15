"""What a regression allows for beside its own terms: covariates, and subjects with several rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.stats.design import Categorical, Factor, Formula, Numeric, Term
from stagewise.stats.least_squares import LinearFit, fit
from stagewise.stats.rows import Indices


@dataclass(frozen=True)
class Adjustment:
    """The covariates and repeated subjects of a regression. Covariates follow the intercept."""

    factors: tuple[Numeric | Categorical, ...] = ()
    values: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The covariates, in the order of the rows to be fitted."""
    subjects: Indices | None = None

    def formula(self, *terms: Factor | Term) -> Formula:
        return Formula.of(*self.factors, *terms)

    def fit(self, formula: Formula, predictors: Mapping[str, Floats], outcome: Floats) -> LinearFit:
        matrix = formula.matrix({**self.values.to_dict("series"), **predictors})
        return fit(matrix, outcome, formula.names, self.subjects)

    def widened(self, weights: Floats, *, raw: bool = False) -> Floats:
        """Weights on the intercept and the own terms, with columns for the covariates put in.

        The intercept is at their typical values or, if `raw`, at 0 and the reference, as in R.
        """
        origin = {f.name: [0.0 if isinstance(f, Numeric) else f.levels[0]] for f in self.factors}
        weights = np.atleast_2d(weights)
        return np.hstack(
            [weights[:, :1] * self.formula().at(origin if raw else {}), weights[:, 1:]]
        )
