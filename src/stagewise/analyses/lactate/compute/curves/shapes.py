"""The curves that are fitted by least squares. Each fits every row of `y` at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np

from stagewise.analyses.lactate.compute.curves.axis import PROTOCOLS, Axis
from stagewise.analyses.lactate.compute.curves.solving import Function, narrow_down, vertex
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError

Fitted = tuple[Function, Floats]
"""The first row's curve as a function of the scaled load, and each row's curve on the grid."""
Basis = Callable[[Axis, Floats], Floats]
"""The terms of a linear fit, with a row for each scaled load."""

DEGREES = {"line": 1, "quadratic": 2, "cubic": 3, "quartic": 4}
# Below the first rate an exponential is a line, and above the last it is a step.
_LOG_RATES = np.linspace(np.log(0.02), np.log(60), 49)


@cache
def _powers(degree: int) -> Basis:
    return lambda _, t: np.vander(2 * t - 1, degree + 1)


def _natural_spline(axis: Axis, t: Floats) -> Floats:
    """Hastie, Tibshirani and Friedman 2009, equations 5.4 and 5.5."""
    knots = np.quantile(axis.scaled(axis.loads), [0, 0.25, 0.5, 0.75])
    cubes = np.maximum(t[:, None] - knots, 0) ** 3 / (1 - knots)
    return np.column_stack([np.ones_like(t), t, cubes[:, :-1] - cubes[:, -1:]])


def _tents(axis: Axis, t: Floats) -> Floats:
    nodes = axis.scaled(axis.loads)
    return np.column_stack([np.interp(t, nodes, peak) for peak in np.eye(len(nodes))])


@lru_cache(PROTOCOLS)
def _matrices(basis: Basis, axis: Axis) -> tuple[Floats, Floats]:
    """From the samples to the terms' weights, and from those to the curve on the grid."""
    solver = np.linalg.pinv(basis(axis, axis.t)).astype(float)
    return solver, basis(axis, axis.t_grid)


def _linear(basis: Basis, axis: Axis, y: Floats) -> Fitted:
    solver, on_grid = _matrices(basis, axis)
    weights = solver @ y.T
    return lambda t: basis(axis, np.atleast_1d(t)) @ weights[:, 0], (on_grid @ weights).T


def polynomial(degree: int, axis: Axis, y: Floats) -> Fitted:
    """Fits a polynomial. It is evaluated by Horner's rule, since solving calls it very often."""
    solver, on_grid = _matrices(_powers(degree), axis)
    weights = solver @ y.T
    highest, *lower = weights[:, 0].tolist()

    def at(t: Any) -> Any:
        centred, value = 2 * t - 1, highest
        for weight in lower:
            value = value * centred + weight
        return value

    return at, (on_grid @ weights).T


def _exponential(axis: Axis, y: Floats) -> Fitted:
    """Fits a + b·exp(ct). It is linear in a and b, so only c is searched for."""
    mean = y.mean(axis=1)
    samples = y.T - mean

    def rises(log_rates: Floats, t: Floats) -> Floats:
        """A column for each rate."""
        return np.exp((t - 1)[:, None] * np.exp(log_rates))

    def misfit(log_rates: Floats, centred: Floats) -> Floats:
        """Minus the root of the explained sum of squares, for each rate."""
        rise = rises(log_rates, axis.t)
        rise -= rise.sum(axis=0) / len(rise)
        explained: Floats = (rise / np.sqrt((rise * rise).sum(axis=0))).T @ centred
        return -explained

    misfits = misfit(_LOG_RATES, samples)
    best = misfits.argmin(axis=0)
    if misfits[best[0], 0] >= min(misfits[0, 0], misfits[-1, 0], 0) - 1e-12:
        raise CannotAnswerError("no_exponential")
    log_rates = vertex(_LOG_RATES, misfits, best)
    log_rates[0] = narrow_down(
        partial(misfit, centred=samples[:, 0]), _LOG_RATES[best[0] - 1], _LOG_RATES[best[0] + 1]
    )
    rise = rises(log_rates, axis.t)
    middle = rise.mean(axis=0)
    b = ((rise - middle) * samples).sum(axis=0) / ((rise - middle) ** 2).sum(axis=0)
    a, rate = mean - b * middle, np.exp(log_rates[0])
    curves = a + b * rises(log_rates, axis.t_grid)
    return lambda t: a[0] + b[0] * np.exp(rate * (t - 1)), curves.T


@dataclass(frozen=True, slots=True)
class CurveKind:
    least_stages: int
    fit: Callable[[Axis, Floats], Fitted] | None
    """None for the robust curve, which is the mean of the model behind every interval."""


CURVES = {
    **{name: CurveKind(d + 1, partial(polynomial, d)) for name, d in DEGREES.items()},
    "exponential": CurveKind(3, _exponential),
    "spline": CurveKind(5, partial(_linear, _natural_spline)),
    "interpolated": CurveKind(2, partial(_linear, _tents)),
    "robust": CurveKind(3, None),
}
