"""The one builder of design matrices. One `Formula` serves both fitting and prediction.

line = Formula.of(Numeric("age"), group, (group, time))   # R's ~ age + group + group:time
fit(line.matrix(rows), outcome, line.names)
line.at({"group": ["control"]})                          # all else at its typical value
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.stats.basis import Basis

INTERCEPT = "(Intercept)"
Values: TypeAlias = Mapping[str, Any] | pd.DataFrame
"""A sequence of numbers or labels under each factor's name."""


@dataclass(frozen=True)
class Numeric:
    """((x − centre) / scale) ** power. Its typical value is the centre."""

    name: str
    centre: float = 0.0
    scale: float = 1.0
    power: int = 1

    @property
    def names(self) -> list[str]:
        return [self.name if self.power == 1 else f"{self.name}^{self.power}"]

    def coded(self, values: ArrayLike) -> Floats:
        scores = (np.asarray(values, dtype=float).reshape(-1, 1) - self.centre) / self.scale
        return np.asarray(scores if self.power == 1 else scores**self.power)

    def typical(self) -> Floats:
        return self.coded(self.centre)


@dataclass(frozen=True)
class Categorical:
    """A 0/1 column for each level after the first, as R codes a factor."""

    name: str
    levels: tuple[str, ...]
    every_level: bool = False
    """The first level gets a column too, for a model of cell means without an intercept."""

    @property
    def names(self) -> list[str]:
        if self.levels == ("0", "1") and not self.every_level:
            return [self.name]
        return [self.name + level for level in self.levels[not self.every_level :]]

    def codes(self, values: Any) -> Floats:
        """Each label's place in `levels`."""
        codes = pd.Index(self.levels).get_indexer(pd.Index(values))
        if (codes < 0).any():
            raise ValueError(f"A value of {self.name} is none of {self.levels}.")
        return np.asarray(codes, dtype=float)

    def coded(self, values: Any) -> Floats:
        shown = np.arange(not self.every_level, len(self.levels))
        return np.equal.outer(self.codes(values), shown).astype(float)

    def typical(self) -> Floats:
        """Each level counts alike, as in R's emmeans."""
        return np.asarray(self.coded(self.levels).mean(axis=0, keepdims=True))


@dataclass(frozen=True, eq=False)
class Orthogonal:
    """The orthogonal polynomials of a number, from the line upwards, as R's `poly`."""

    name: str
    basis: Basis

    @property
    def names(self) -> list[str]:
        powers = range(1, self.basis.degree + 1)
        return [Numeric(self.name, power=power).names[0] for power in powers]

    def coded(self, values: ArrayLike) -> Floats:
        return self.basis.at(values)[:, 1:]

    def typical(self) -> Floats:
        return self.coded(self.basis.centre)


@dataclass(frozen=True)
class Hinge:
    """0 up to the knot, and from there (x − knot) / scale: a change of slope."""

    name: str
    knot: float
    scale: float

    @property
    def names(self) -> list[str]:
        return [f"{self.name}>{self.knot:g}"]

    def coded(self, values: ArrayLike) -> Floats:
        return np.maximum(Numeric(self.name, self.knot, self.scale).coded(values), 0)

    def typical(self) -> Floats:
        return self.coded(self.knot)


Factor = Numeric | Categorical | Orthogonal | Hinge
Term = tuple[Factor, ...]
"""The product of its factors: one for a main effect, none for the intercept."""


@dataclass(frozen=True)
class Formula:
    """A model's terms, as on the right of an R formula, which turn values into a design."""

    terms: tuple[Term, ...]

    @classmethod
    def of(cls, *terms: Factor | Term, intercept: bool = True) -> "Formula":
        return cls(((),) if intercept else ()).plus(*terms)

    def plus(self, *terms: Factor | Term) -> "Formula":
        return Formula(self.terms + tuple(map(_as_term, terms)))

    @property
    def names(self) -> list[str]:
        """Each column's name in R. In a product, the first factor's levels run fastest."""
        return [name for term in self.terms for name in _names(term)]

    def columns(self, *terms: Factor | Term) -> list[int]:
        """Where these terms stand in the matrix."""
        wanted = set(map(_as_term, terms))
        owners = [term for term in self.terms for _ in _names(term)]
        return [index for index, owner in enumerate(owners) if owner in wanted]

    def matrix(self, values: Values) -> Floats:
        """A row for each row of `values`, which must hold every factor."""
        coded = {factor: factor.coded(values[factor.name]) for factor in self._factors()}
        return self._assembled(coded, _length(values))

    def at(self, values: Values) -> Floats:
        """As `matrix`, for prediction: a factor that is left out stands at its typical value."""
        coded = {
            factor: factor.coded(values[factor.name]) if factor.name in values else factor.typical()
            for factor in self._factors()
        }
        return self._assembled(coded, _length(values))

    def _factors(self) -> Iterable[Factor]:
        return dict.fromkeys(factor for term in self.terms for factor in term)

    def _assembled(self, coded: Mapping[Factor, Floats], rows: int) -> Floats:
        matrix = np.ones((rows, len(self.names)), order="F")
        parts = (part for term in self.terms for part in _crossed([coded[f].T for f in term]))
        for column, factors in zip(matrix.T, parts, strict=True):
            for factor in factors:
                column *= factor
        return matrix


def _as_term(term: Factor | Term) -> Term:
    return term if isinstance(term, tuple) else (term,)


def _crossed(parts: Sequence[Iterable[Any]]) -> list[tuple[Any, ...]]:
    return [combination[::-1] for combination in product(*parts[::-1])]


def _names(term: Term) -> list[str]:
    return [":".join(names) or INTERCEPT for names in _crossed([f.names for f in term])]


def _length(values: Values) -> int:
    if isinstance(values, pd.DataFrame):
        return len(values)
    return max((int(np.size(column)) for column in values.values()), default=1)
