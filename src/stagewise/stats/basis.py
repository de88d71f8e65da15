"""Orthogonal polynomials for any spacing, which keep the digits that raw powers lose."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError

# Below this share, what a power adds to the lower ones is rounding error.
_NEW_SHARE = 1e-9


@dataclass(frozen=True)
class Basis:
    """The constant 1, then polynomials of unit length over the data, as R's `poly` gives them.

    Each comes from those before it: (x - centre) p[d] = sum of recurrence[j, d] p[j], j <= d + 1.
    """

    centre: float
    recurrence: Floats

    @property
    def degree(self) -> int:
        return int(self.recurrence.shape[1])

    def up_to(self, degree: int) -> "Basis":
        return Basis(self.centre, self.recurrence[: degree + 1, :degree])

    def at(self, x: ArrayLike) -> Floats:
        """A row for each x and a column for each polynomial."""
        centred = np.asarray(x, dtype=float).ravel() - self.centre
        values = np.ones((len(centred), self.degree + 1))
        for degree in range(self.degree):
            self._extend(values, degree, centred * values[:, degree])
        return values

    def powers(self, origin: float) -> Floats:
        """Turns coefficients of this basis into those of the powers of x - origin."""
        weights = np.zeros((self.degree + 1, self.degree + 1))
        weights[0, 0] = 1
        for degree in range(self.degree):
            last = weights[:, degree]
            self._extend(weights, degree, np.roll(last, 1) + (origin - self.centre) * last)
        return weights

    def _extend(self, columns: Floats, degree: int, raised: Floats) -> None:
        lower = columns[:, : degree + 1] @ self.recurrence[: degree + 1, degree]
        columns[:, degree + 1] = (raised - lower) / self.recurrence[degree + 1, degree]


def orthogonal_basis(x: Floats, degree: int, counts: Floats | None = None) -> Basis:
    """Builds the basis, of a degree below the distinct values. `counts` weighs each x."""
    counts = np.ones(len(x)) if counts is None else counts
    centre = float(np.average(x, weights=counts))
    values = np.ones((len(x), degree + 1))
    recurrence = np.zeros((degree + 1, degree))
    for last in range(degree):
        lower = values[:, : last + 1]
        new = (x - centre) * values[:, last]
        length = np.sqrt(counts @ new**2)
        # A second pass removes what rounding left of the lower polynomials.
        for _ in range(2):
            shares = (counts * new) @ lower / (counts @ lower**2)
            new = new - lower @ shares
            recurrence[: last + 1, last] += shares
        recurrence[last + 1, last] = np.sqrt(counts @ new**2)
        if recurrence[last + 1, last] <= _NEW_SHARE * length:
            raise CannotAnswerError("values_too_close", degree=last + 1)
        values[:, last + 1] = new / recurrence[last + 1, last]
    return Basis(centre, recurrence)


def contrast_weights(scores: Floats, degree: int, counts: Floats | None = None) -> Floats:
    """A row of weights for the level means at each degree from 1, of unit length.

    With `counts` each observation counts equally, without them each level.
    """
    weights = orthogonal_basis(scores, degree, counts).at(scores)[:, 1:].T
    weights = weights if counts is None else weights * counts
    return np.asarray(weights / np.linalg.norm(weights, axis=1, keepdims=True))
