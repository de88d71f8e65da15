"""The curves that are fitted by least squares. Each fits every row of `y` at once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from stagewise.analysis.lactate.curves.solving import narrow_down, vertex
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Floats

# The first row's curve as a function, and each row's curve on the grid. All loads here are
# scaled to run from 0 to 1, which keeps the fits well conditioned and free of the unit.
Fitted = tuple[Callable[[Floats], Floats], Floats]
Basis = Callable[[Floats], Floats]

# Below the first rate an exponential is a line, and above the last it is a step.
_LOG_RATES = np.linspace(np.log(0.02), np.log(60), 49)


def _least_squares(basis: Basis, t: Floats, y: Floats, grid: Floats) -> Fitted:
    weights = y @ np.linalg.pinv(basis(t)).T
    return lambda at: basis(at) @ weights[0], weights @ basis(grid).T


def powers(t: Floats, degree: int) -> Floats:
    return np.vander(2 * t - 1, degree + 1)


def polynomial(t: Floats, y: Floats, grid: Floats, degree: int) -> Fitted:
    return _least_squares(partial(powers, degree=degree), t, y, grid)


def spline(t: Floats, y: Floats, grid: Floats) -> Fitted:
    """Hastie, Tibshirani and Friedman 2009, equations 5.4 and 5.5."""
    knots = np.quantile(np.unique(t), [0, 0.25, 0.5, 0.75])

    def basis(at: Floats) -> Floats:
        cubes = np.maximum(at[:, None] - knots, 0) ** 3 / (1 - knots)
        return np.column_stack([np.ones_like(at), at, cubes[:, :-1] - cubes[:, -1:]])

    return _least_squares(basis, t, y, grid)


def interpolated(t: Floats, y: Floats, grid: Floats) -> Fitted:
    loads = np.unique(t)

    def basis(at: Floats) -> Floats:
        return np.column_stack([np.interp(at, loads, peak) for peak in np.eye(len(loads))])

    return _least_squares(basis, t, y, grid)


def exponential(t: Floats, y: Floats, grid: Floats) -> Fitted:
    """a + b·exp(ct) is linear in a and b, so only c is searched for."""
    mean = y.mean(axis=1, keepdims=True)
    centred = y - mean

    def shapes(log_rates: Floats, at: Floats) -> Floats:
        return np.exp(np.exp(log_rates)[:, None] * (at - 1))

    def misfit(log_rates: Floats, samples: Floats) -> Floats:
        """Minus the root of the explained sum of squares, for each rate."""
        rise = shapes(log_rates, t)
        rise -= rise.mean(axis=1, keepdims=True)
        explained: Floats = samples @ rise.T / np.sqrt((rise**2).sum(axis=1))
        return -explained

    misfits = misfit(_LOG_RATES, centred)
    best = misfits.argmin(axis=1)
    if misfits[0, best[0]] >= min(misfits[0, 0], misfits[0, -1], 0) - 1e-12:
        raise CannotAnswerError("no_exponential")
    log_rates = vertex(_LOG_RATES, misfits, best)
    log_rates[0] = narrow_down(
        lambda trials: misfit(trials, centred[0]), _LOG_RATES[best[0] - 1], _LOG_RATES[best[0] + 1]
    )
    rise = shapes(log_rates, t)
    middle = rise.mean(axis=1, keepdims=True)
    b = ((rise - middle) * centred).sum(axis=1) / ((rise - middle) ** 2).sum(axis=1)
    a = (mean - b[:, None] * middle)[:, 0]
    return (
        lambda at: a[0] + b[0] * shapes(log_rates[:1], at)[0],
        a[:, None] + b[:, None] * shapes(log_rates, grid),
    )


@dataclass(frozen=True, slots=True)
class CurveKind:
    least_stages: int
    fit: Callable[[Floats, Floats, Floats], Fitted] | None
    """None for the robust curve, which is the mean of the model behind every interval."""


DEGREES = {"line": 1, "quadratic": 2, "cubic": 3, "quartic": 4}
CURVES = {
    **{name: CurveKind(d + 1, partial(polynomial, degree=d)) for name, d in DEGREES.items()},
    "exponential": CurveKind(3, exponential),
    "spline": CurveKind(5, spline),
    "interpolated": CurveKind(2, interpolated),
    "robust": CurveKind(3, None),
}
