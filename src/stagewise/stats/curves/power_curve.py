"""A polynomial in one predictor, with its degree fixed or chosen by hierarchical entry."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.polynomial import Chebyshev
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.basis import Basis, orthogonal_basis
from stagewise.stats.covariates import covariates_table
from stagewise.stats.curves import hierarchy
from stagewise.stats.curves.adjustment import Adjustment
from stagewise.stats.design import Categorical, Formula, Orthogonal
from stagewise.stats.least_squares import LinearFit, compare
from stagewise.stats.level_means import level_means
from stagewise.stats.significance import f_test

CURVE_POINTS = 101
_MOST_LEVELS = 50


@dataclass(frozen=True)
class PowerCurve:
    """A fitted polynomial in one predictor, with the fits of the other degrees."""

    x: Floats
    basis: Basis
    fits: list[LinearFit]
    """One for each degree from 0."""
    degree: int
    name: str
    adjustment: Adjustment
    is_chosen: bool
    """Whether the data chose the degree."""

    @property
    def model(self) -> LinearFit:
        return self.fits[self.degree]

    @property
    def formula(self) -> Formula:
        return self.adjustment.formula(Orthogonal(self.name, self.basis.up_to(self.degree)))

    def design(self, x: ArrayLike) -> Floats:
        """The design's rows at these x, with any covariates at their typical values."""
        return self.formula.at({self.name: x})

    def predict(self, x: ArrayLike) -> pd.DataFrame:
        table = self.model.predict(self.design(x))
        table.insert(0, "x", x)
        return table

    def tables(self) -> dict[str, pd.DataFrame]:
        steps = hierarchy.steps(self.fits, self.degree)
        steps.insert(0, "degree", range(1, len(self.fits)))
        return {
            "model": pd.DataFrame([self.summary()]),
            "steps": steps,
            "two_term_tests": hierarchy.two_term_tests(self.fits),
            "lack_of_fit": self._lack_of_fit(),
            "coefficients": self._coefficients(),
            **covariates_table(self.formula, self.adjustment.factors, self.model.combinations),
            "turning_points": self._turning_points(),
            "curve": self.predict(np.linspace(self.x.min(), self.x.max(), CURVE_POINTS)),
        }

    def summary(self) -> dict[str, float]:
        test = compare(self.fits[0], self.model)
        if self.is_chosen:
            test["p_chosen"] = hierarchy.chosen_p(test["p_value"], self.degree, self.basis.degree)
        return {
            "n": len(self.x),
            "degree": self.degree,
            "max_degree": self.basis.degree,
            "degree_without_look_ahead": hierarchy.choose_step(self.fits, look_ahead=False),
            "centre": self.basis.centre,
            "total_sum_sq": self.model.total_ss,
            **hierarchy.fit_statistics(self.model),
            **test,
        }

    def _lack_of_fit(self) -> pd.DataFrame:
        """How far the level means lie off each curve, against the scatter within levels."""
        levels = level_means(self.x, self.model.outcome)
        residuals, df = levels.residuals, levels.within_df
        if self.adjustment.subjects is not None:
            return pd.DataFrame()
        if self.adjustment.factors:
            if not (free := self._by_level(levels.scores)):
                return pd.DataFrame()
            residuals, df = free.residuals, free.df
        rows = []
        for degree, model in enumerate(self.fits):
            if degree and model.df > df > 0:
                off = float(np.sum((model.residuals - residuals) ** 2))
                test = f_test(off, model.df - df, float(residuals @ residuals), df)
                rows.append({"degree": degree} | test)
        return pd.DataFrame(rows)

    def _by_level(self, scores: Floats) -> LinearFit | None:
        """The model with a mean for each level, beside the covariates."""
        if len(scores) > _MOST_LEVELS:
            return None
        names = np.arange(len(scores)).astype(str)
        formula = self.adjustment.formula(Categorical(self.name, tuple(names)))
        levels = {self.name: names[np.searchsorted(scores, self.x)]}
        try:
            return self.adjustment.fit(formula, levels, self.model.outcome)
        except CannotAnswerError:
            return None

    def _coefficients(self) -> pd.DataFrame:
        basis = self.basis.up_to(self.degree)
        forms = {
            "raw": basis.powers(0),
            "centred": basis.powers(basis.centre),
            "orthonormal": np.eye(self.degree + 1),
        }
        tables = {
            form: self.model.combinations(self.adjustment.widened(weights, raw=form == "raw"))
            for form, weights in forms.items()
        }
        return pd.concat(tables, names=["form", "power"]).reset_index()

    def _turning_points(self) -> pd.DataFrame:
        span = (self.x.min(), self.x.max())
        slope = as_series(lambda x: self.predict(x).estimate, self.degree, span).deriv()
        turns = roots_within(slope)
        table = self.predict(turns)
        table.insert(0, "kind", np.where(slope.deriv()(turns) < 0, "peak", "trough"))
        return table


def fit_curve(
    x: Floats,
    y: Floats,
    max_degree: int,
    *,
    fixed: bool = False,
    name: str = "",
    adjustment: Adjustment | None = None,
) -> PowerCurve:
    """Fits each degree up to `max_degree`, and picks one. `name` is the predictor's."""
    basis, adjustment = orthogonal_basis(x, max_degree), adjustment or Adjustment()
    formulas = [adjustment.formula(Orthogonal(name, basis.up_to(d))) for d in range(max_degree + 1)]
    fits = [adjustment.fit(formula, {name: x}, y) for formula in formulas]
    degree = max_degree if fixed else hierarchy.choose_step(fits)
    return PowerCurve(x, basis, fits, degree, name, adjustment, not fixed)


def as_series(
    polynomial: Callable[[Floats], ArrayLike], degree: int, span: tuple[float, float]
) -> Chebyshev:
    """The same polynomial in a form whose roots are exact at any degree and scale."""
    series = Chebyshev.interpolate(lambda x: np.asarray(polynomial(x)), degree, span)
    return series.trim(1e-12 * np.abs(series.coef).max())


def roots_within(series: Chebyshev) -> Floats:
    """The real roots in the series' span, rising. One on the very edge counts."""
    low, high = series.domain
    roots = np.asarray(series.roots(), dtype=complex)
    slack = 1e-9 * (high - low)
    inside = (roots.imag == 0) & (low - slack <= roots.real) & (roots.real <= high + slack)
    return np.asarray(np.clip(np.sort(roots.real[inside]), low, high))
