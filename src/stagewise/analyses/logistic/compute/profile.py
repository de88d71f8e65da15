"""Likelihood-ratio tests, and the profile intervals that agree with them."""

import math
from functools import cache

import numpy as np
import scipy

from stagewise.analyses.logistic.compute.likelihood import LikelihoodPoint, LogisticFit
from stagewise.data.table import Floats
from stagewise.stats.significance import Z_95

# The penalty does not grow with the rows, so among many it is not worth a search for other peaks.
_MOST_ROWS_SEARCHED = 2000
# In standard errors. What a secant leaves is far smaller than its own step.
_SECANT_STEP = 1e-6


def likelihood_ratio(fit: LogisticFit, columns: list[int]) -> float:
    """χ² for these coefficients all being zero. Firth's penalty stays that of the whole design."""
    directions = _keeping(fit.likelihood.to_terms[columns])
    information = fit.best.information
    nearest = np.linalg.solve(
        directions.T @ information @ directions, directions.T @ information @ fit.best.position
    )
    starts = [directions @ nearest, np.zeros(len(information))]
    return _chi_square(fit, _highest(fit, starts, directions))


def profile_interval(fit: LogisticFit, weights: Floats) -> tuple[float, float]:
    """The values of this weighted sum of the coefficients at which its test gives p = .05."""
    row = weights @ fit.likelihood.to_terms
    return _limit(fit, row, -1), _limit(fit, row, 1)


def _keeping(rows: Floats) -> Floats:
    """The directions along which these functions of the position stay as they are."""
    return np.asarray(scipy.linalg.null_space(rows / np.linalg.norm(rows, axis=1, keepdims=True)))


def _limit(fit: LogisticFit, row: Floats, side: int) -> float:
    directions = _keeping(row[None])
    # Moving by `ridge` changes the sum by one SE, and all else as it would follow.
    ridge = np.linalg.solve(fit.best.information, row)
    error = math.sqrt(row @ ridge)
    ridge *= side / error
    visited = {0.0: fit.best.position}

    @cache
    def excess(distance: float) -> float:
        if distance == 0:
            return -Z_95
        known = min(visited, key=lambda other: abs(other - distance))
        target = fit.best.position + distance * ridge
        starts = [target]
        if known:
            starts.insert(0, fit.best.position + (visited[known] - visited[0]) * distance / known)
        if fit.likelihood.firth:
            starts.append(row * (row @ target) / (row @ row))
        point = _highest(fit, starts, directions)
        visited[distance] = point.position
        return math.sqrt(min(_chi_square(fit, point), 1e6)) - Z_95

    def limit_at(distance: float) -> float:
        return float(row @ fit.best.position + side * error * distance)

    # Among many rows the root of χ² is all but straight, and two secants find the limit.
    near, far = 0.0, Z_95
    while not fit.likelihood.firth and abs(excess(far)) < 0.1 * abs(excess(near)):
        near, far = far, far - excess(far) * (far - near) / (excess(far) - excess(near))
        if abs(far - near) < _SECANT_STEP:
            return limit_at(far)
    inside, outside = 0.0, Z_95
    while (gap := excess(outside)) < 0:
        if outside > 1e6:
            return side * math.inf
        inside, outside = outside, outside * min(1.5, 1.001 - gap)
    return limit_at(scipy.optimize.brentq(excess, inside, outside, xtol=1e-9))


def _highest(fit: LogisticFit, starts: list[Floats], directions: Floats) -> LikelihoodPoint:
    """The plain likelihood has one peak. Firth's can have several, so every start is tried."""
    search = fit.likelihood.firth and len(fit.likelihood.signs) <= _MOST_ROWS_SEARCHED
    peaks = []
    for start in starts:
        point, settled = fit.likelihood.climb(start, directions)
        peaks.append(point)
        if settled and not search:
            break
    return max(peaks, key=lambda peak: peak.objective)


def _chi_square(fit: LogisticFit, point: LikelihoodPoint) -> float:
    return max(0.0, 2 * (fit.best.objective - point.objective))
