"""Whether a polynomial follows the data, and where it does not.

It is compared with itself plus a few hinges, which can bend anywhere. Where the predictor has a few
repeated levels there is a hinge for each, and this is the usual test of lack of fit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.curves.adjustment import Adjustment
from stagewise.stats.design import Formula, Hinge
from stagewise.stats.least_squares import LinearFit, compare

# Stricter than .05, since one sound curve in twenty would else be refused its predictions.
_MISFIT_ALPHA = 0.01
# Precise or plentiful data reject any curve. A gap below this share of its range does no harm.
_HARMLESS = 0.01
_MOST_LEVELS = 30
_MOST_HINGES = 6
_ROWS_A_HINGE = 4


@dataclass(frozen=True)
class FitCheck:
    """A polynomial beside its hinged form, which shows where it misses the data."""

    names: list[str]
    x: Floats
    formula: Formula
    model: LinearFit
    hinged_formula: Formula
    hinged: LinearFit
    against: str
    """`levels` or `hinges`."""

    def table(self) -> pd.DataFrame:
        row = {"against": self.against, **compare(self.model, self.hinged)}
        return pd.DataFrame([row | {"fits": not self.fails}])

    @cached_property
    def fails(self) -> bool:
        rejected = compare(self.model, self.hinged)["p_value"] < _MISFIT_ALPHA
        sample = self.x[:: 1 + len(self.x) // 500]
        return (rejected or self.hinged.ss == 0) and bool(self._off(sample).any())

    def misses(self, points: Floats) -> NDArray[np.bool_]:
        """Where the curve misses. One that fails within the data is not trusted beyond them."""
        if not self.fails:
            return np.zeros(len(points), dtype=bool)
        beyond = ((points < self.x.min(axis=0)) | (points > self.x.max(axis=0))).any(axis=1)
        return np.asarray(self._off(points) | beyond)

    def _off(self, points: Floats) -> NDArray[np.bool_]:
        """Where the data's own course lies outside the curve's confidence band."""
        at = dict(zip(self.names, points.T, strict=True))
        band = self.model.predict(self.formula.at(at))
        gap = np.abs(self.hinged_formula.at(at) @ self.hinged.estimates - band.estimate)
        # A misfit inflates the curve's own error, and a wide band must not excuse it.
        reach = (band.conf_high - band.estimate) * min(1, (self.hinged.ms / self.model.ms) ** 0.5)
        return np.asarray(gap > np.maximum(reach, _HARMLESS * np.ptp(self.hinged.fitted)))


def check_fit(
    names: list[str],
    x: Floats,
    formula: Formula,
    model: LinearFit,
    degree: int,
    adjustment: Adjustment,
) -> FitCheck | None:
    """Fits the polynomial again with hinges. None if the data leave no room for a closer fit."""
    levels = [np.unique(values) for values in x.T]
    count, against = min(_MOST_HINGES, model.df // _ROWS_A_HINGE) // len(names), "hinges"
    if adjustment.subjects is not None:
        count = min(count, max(1, int(adjustment.subjects.max()) // (_ROWS_A_HINGE * len(names))))
    elif len(names) == 1 and len(levels[0]) <= min(_MOST_LEVELS, 2 * len(x) / 3):
        count, against = len(levels[0]), "levels"
    count = count or int(model.df >= _ROWS_A_HINGE * len(names))
    hinges = [
        Hinge(name, float(knot), float(np.ptp(distinct)))
        for name, distinct in zip(names, levels, strict=True)
        for knot in _knots(distinct, degree, count)
    ]
    if not hinges or not model.ss:
        return None
    wider = formula.plus(*hinges)
    try:
        hinged = adjustment.fit(wider, dict(zip(names, x.T, strict=True)), model.outcome)
    except CannotAnswerError:
        return None
    return FitCheck(names, x, formula, model, wider, hinged, against)


def _knots(distinct: Floats, degree: int, most: int) -> Floats:
    """Evenly among the values. Without a line of its own, a model's first hinge is the line."""
    count = max(0, min(most, len(distinct) - 1 - degree))
    places = np.linspace(0, len(distinct) - 1, count + 1 + bool(degree))[bool(degree) : -1]
    return np.asarray(distinct[np.floor(places + 0.5).astype(int)])
