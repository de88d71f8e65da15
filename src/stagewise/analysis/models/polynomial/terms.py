"""The powers and products of several predictors."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from stagewise.data.table import Floats

# Each predictor's exponent: (2, 0) is the square of the first, (1, 1) the product of both.
Term = tuple[int, ...]


@dataclass(frozen=True)
class Predictors:
    """Models are fitted on standard scores, whose powers are of like size."""

    names: list[str]
    x: Floats

    @property
    def means(self) -> Floats:
        return np.asarray(self.x.mean(axis=0))

    @property
    def sds(self) -> Floats:
        return np.asarray(self.x.std(axis=0, ddof=1))

    def powers(self, power: int) -> list[Term]:
        """Only of predictors with enough values: two values have no square of their own."""
        return [
            tuple(power * (other == index) for other in range(len(self.names)))
            for index, values in enumerate(self.x.T)
            if len(np.unique(values)) > power
        ]

    def products(self) -> list[Term]:
        indices = range(len(self.names))
        return [tuple(int(i in pair) for i in indices) for pair in combinations(indices, 2)]

    def name(self, term: Term) -> str:
        """As R names it."""
        factors = zip(self.names, term, strict=True)
        named = [name if power == 1 else f"{name}^{power}" for name, power in factors if power]
        return ":".join(named) or "(Intercept)"

    def parts(self, term: Term) -> dict[str, object]:
        used = [name for name, power in zip(self.names, term, strict=True) if power]
        first, second = [*used, "", ""][:2]
        return {"term": self.name(term), "predictor": first, "power": max(term), "times": second}

    def design(self, terms: list[Term], points: Floats) -> Floats:
        return monomials(terms, (points - self.means) / self.sds)

    def conversion(self, terms: list[Term], origin: Floats) -> Floats:
        """Turns the fitted coefficients into those of x - origin, by the binomial theorem."""
        shifts, sds = origin - self.means, self.sds

        def share(wanted: Term, fitted: Term) -> float:
            return math.prod(
                math.comb(whole, part) * shift ** max(whole - part, 0) / sd**whole
                for part, whole, shift, sd in zip(wanted, fitted, shifts, sds, strict=True)
            )

        return np.array([[share(wanted, fitted) for fitted in terms] for wanted in terms])


def monomials(terms: list[Term], points: Floats) -> Floats:
    columns = np.ones((len(points), len(terms)), order="F")
    for column, term in enumerate(terms):
        for predictor in np.flatnonzero(term):
            columns[:, column] *= points[:, predictor] ** term[predictor]
    return columns
