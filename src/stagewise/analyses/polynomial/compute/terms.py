"""The powers and products of several predictors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import scipy

from stagewise.data.table import Floats
from stagewise.stats.design import Formula, Numeric, Term

# Each predictor's exponent: (2, 0) is the square of the first, (1, 1) the product of both.
Exponents = tuple[int, ...]


@dataclass(frozen=True)
class Predictors:
    """Several predictors and their terms, fitted as standard scores so powers are of like size."""

    names: list[str]
    x: Floats

    @cached_property
    def means(self) -> Floats:
        return np.asarray(self.x.mean(axis=0))

    @cached_property
    def sds(self) -> Floats:
        return np.asarray(self.x.std(axis=0, ddof=1))

    def powers(self, power: int) -> list[Exponents]:
        """Only of predictors with enough values: two values have no square of their own."""
        return [
            tuple(power * (other == index) for other in range(len(self.names)))
            for index, values in enumerate(self.x.T)
            if len(np.unique(values)) > power
        ]

    def products(self) -> list[Exponents]:
        indices = range(len(self.names))
        return [tuple(int(i in pair) for i in indices) for pair in combinations(indices, 2)]

    def formula_terms(self, terms: list[Exponents], origin: Floats | None = None) -> list[Term]:
        """In standard scores or, given an origin, in the predictors' own units. No intercept."""
        centres, scales = (self.means, self.sds) if origin is None else (origin, 1 + 0 * origin)
        each = list(zip(self.names, centres.tolist(), scales.tolist(), strict=True))
        return [
            tuple(Numeric(*own, power) for own, power in zip(each, term, strict=True) if power)
            for term in terms
            if any(term)
        ]

    def by_name(self, points: Floats) -> dict[str, Floats]:
        return dict(zip(self.names, points.T, strict=True))

    def parts(self, term: Exponents) -> dict[str, object]:
        used = [name for name, power in zip(self.names, term, strict=True) if power]
        first, second = [*used, "", ""][:2]
        name = Formula.of(*self.formula_terms([term])).names[-1]
        return {"term": name, "predictor": first, "power": max(term), "times": second}

    def conversion(self, terms: list[Exponents], origin: Floats) -> Floats:
        """Turns the fitted coefficients into those of x - origin, by the binomial theorem."""
        fitted = np.array(terms)
        wanted, shifts = fitted[:, None], origin - self.means
        shares = scipy.special.comb(fitted, wanted) * shifts ** np.maximum(fitted - wanted, 0)
        return np.asarray((shares / self.sds**fitted).prod(axis=2))
