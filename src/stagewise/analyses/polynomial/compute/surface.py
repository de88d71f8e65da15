"""Several predictors, centred and entered in blocks: linear terms, each power, then products."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from stagewise.analyses.polynomial.compute.terms import Exponents, Predictors
from stagewise.data.table import Floats
from stagewise.result import Finding
from stagewise.stats.covariates import covariates_table
from stagewise.stats.curves import hierarchy
from stagewise.stats.curves.adjustment import Adjustment
from stagewise.stats.curves.power_curve import CURVE_POINTS
from stagewise.stats.design import Formula
from stagewise.stats.least_squares import LinearFit, compare
from stagewise.stats.tables import stacked

_HIGH_VIF = 10


@dataclass(frozen=True)
class Surface:
    """A fitted polynomial in several predictors, with the fits of each block."""

    predictors: Predictors
    nested: list[list[Exponents]]
    """The terms so far: the intercept, then after each power, then after the products."""
    fits: list[LinearFit]
    degree: int
    products: list[Exponents]
    """Empty in a plain multiple regression."""
    terms: list[Exponents]
    """The final model's: the powers up to `degree`, and the products."""
    model: LinearFit
    adjustment: Adjustment
    is_chosen: bool
    """Whether the data chose the degree."""

    @property
    def formula(self) -> Formula:
        return self.adjustment.formula(*self.predictors.formula_terms(self.terms))

    def design(self, points: Floats) -> Floats:
        return self.formula.at(self.predictors.by_name(points))

    def tables(self) -> dict[str, pd.DataFrame]:
        powers = self.fits[:-1] if self.products else self.fits
        max_degree = len(powers) - 1
        degrees = [*range(1, max_degree + 1), *([None] if self.products else [])]
        blocks = [_block_name(degree) for degree in degrees]
        steps = hierarchy.steps(self.fits)
        steps.insert(0, "block", blocks)
        steps.insert(1, "degree", pd.array(degrees, dtype="Int64"))
        centre = self.predictors.means
        by_block = {
            block: self._coefficients(model, terms, centre)
            for block, model, terms in zip(blocks, self.fits[1:], self.nested[1:], strict=True)
        }
        forms = {
            form: self._coefficients(self.model, self.terms, origin).assign(vif=self._vif(origin))
            for form, origin in [("centred", centre), ("raw", 0 * centre)]
        }
        summary = {"n": len(self.model.outcome), "degree": self.degree, "max_degree": max_degree}
        statistics = hierarchy.fit_statistics(self.model) | compare(self.fits[0], self.model)
        if self.is_chosen:
            statistics["p_chosen"] = hierarchy.chosen_p(
                statistics["p_value"], self.degree, max_degree
            )
        return {
            "model": pd.DataFrame([summary | {"total_sum_sq": self.model.total_ss} | statistics]),
            "simple_effects": self._simple_effects(),
            "steps": steps,
            "two_term_tests": hierarchy.two_term_tests(powers),
            "block_coefficients": stacked(by_block, "block"),
            "coefficients": stacked(forms, "form"),
            **covariates_table(self.formula, self.adjustment.factors, self.model.combinations),
            **self._slices(),
        }

    def findings(self) -> Iterator[Finding]:
        names, x = self.predictors.names, self.predictors.x
        if few := [n for n, v in zip(names, x.T, strict=True) if len(np.unique(v)) <= self.degree]:
            yield Finding("powers_left_out", {"columns": tuple(few)})
        inflation = np.diag(np.linalg.inv(np.corrcoef(x.T)))
        if alike := [name for name, vif in zip(names, inflation, strict=True) if vif > _HIGH_VIF]:
            yield Finding("predictors_overlap", {"columns": tuple(alike)})

    def _coefficients(
        self, model: LinearFit, terms: list[Exponents], origin: Floats
    ) -> pd.DataFrame:
        tests = model.combinations(self._weights(terms, origin))
        return pd.DataFrame(map(self.predictors.parts, terms)).join(tests)

    def _weights(self, terms: list[Exponents], origin: Floats) -> Floats:
        conversion = self.predictors.conversion(terms, origin)
        return self.adjustment.widened(conversion, raw=not origin.any())

    def _vif(self, origin: Floats) -> Floats:
        """A coefficient's variance over what it would be if its term were alone."""
        weights, predictors = self._weights(self.terms, origin), self.predictors
        formula = Formula.of(*predictors.formula_terms(self.terms, origin))
        columns = formula.matrix(predictors.by_name(predictors.x))
        vif = np.sum((weights @ self.model.root) ** 2, axis=1) * columns.var(axis=0) * len(columns)
        return np.array([np.nan, *vif[1:]])

    def _simple_effects(self) -> pd.DataFrame:
        """Each predictor's straight line, ignoring the others."""
        intercept, *linear = self.nested[1]
        rows = []
        for term in linear:
            line = _fit(self.predictors, [term], self.model.outcome, self.adjustment)
            slope = self._coefficients(line, [intercept, term], self.predictors.means)[1:]
            rows.append(slope.assign(r_squared=line.r_squared))
        return pd.concat(rows, ignore_index=True).drop(columns=["term", "power", "times"])

    def _slices(self) -> dict[str, pd.DataFrame]:
        """Each predictor's curve, and its slope at its mean, at three values of its moderator."""
        predictors, curves, slopes = self.predictors, [], []
        for index, name in enumerate(predictors.names):
            moderator, values = self._moderator(index), predictors.x[:, index]
            grid = np.linspace(values.min(), values.max(), CURVE_POINTS)
            for held_at in _low_to_high(predictors.x[:, moderator]):
                points = np.tile(predictors.means, (CURVE_POINTS, 1))
                points[:, moderator] = held_at
                keys = {
                    "predictor": name,
                    "moderator": predictors.names[moderator],
                    "held_at": held_at,
                }
                weights = self._weights(self.terms, points[0])[1 + index]
                slopes.append(pd.DataFrame([keys]).join(self.model.combinations(weights)))
                points[:, index] = grid
                band = self.model.predict(self.design(points))
                curves.append(pd.DataFrame(keys | {"x": grid}).join(band))
        return {
            "simple_slopes": pd.concat(slopes, ignore_index=True)
            if self.products
            else pd.DataFrame(),
            "slices": pd.concat(curves, ignore_index=True),
        }

    def _moderator(self, index: int) -> int:
        """The other predictor whose product with this one, or else own slope, has the largest t."""
        strength = np.abs(self.model.estimates) / np.linalg.norm(self.model.root, axis=1)
        strength = strength[-len(self.terms) :]
        slopes = [term for term in self.predictors.powers(1) if not term[index]]
        candidates = [term for term in self.products if term[index]] or slopes
        strongest = max(candidates, key=lambda term: strength[self.terms.index(term)])
        return next(other for other, power in enumerate(strongest) if power and other != index)


def _low_to_high(values: Floats) -> Floats:
    """The mean and one SD to either side, within the data. Up to three values stand as they are."""
    if len(distinct := np.unique(values)) <= 3:
        return distinct
    around = values.mean() + values.std(ddof=1) * np.array([-1, 0, 1])
    return np.asarray(np.clip(around, distinct[0], distinct[-1]))


def _block_name(power: int | None) -> str:
    names = {1: "linear", 2: "squares", 3: "cubes", None: "interactions"}
    return names.get(power, f"power_{power}")


def _fit(
    predictors: Predictors, terms: list[Exponents], y: Floats, adjustment: Adjustment
) -> LinearFit:
    formula = adjustment.formula(*predictors.formula_terms(terms))
    return adjustment.fit(formula, predictors.by_name(predictors.x), y)


def fit_surface(
    predictors: Predictors,
    y: Floats,
    max_degree: int,
    adjustment: Adjustment,
    *,
    fixed: bool,
    interact: bool,
) -> Surface:
    powers = [predictors.powers(power) for power in range(1, max_degree + 1)]
    products = predictors.products() if interact else []
    nested = list(accumulate(filter(None, [[(0,) * len(predictors.names)], *powers, products])))
    # The largest comes first, so that a refusal counts all its terms.
    fits = [_fit(predictors, terms, y, adjustment) for terms in reversed(nested)][::-1]
    degree = max_degree if fixed else 1 + hierarchy.choose_step(fits[1:-1])
    terms = nested[degree] + products
    model = fits[-1] if terms == nested[-1] else _fit(predictors, terms, y, adjustment)
    return Surface(predictors, nested, fits, degree, products, terms, model, adjustment, not fixed)
