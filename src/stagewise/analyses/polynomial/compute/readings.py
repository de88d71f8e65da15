"""Reading a fitted polynomial: its value at given points, and where it reaches a given value."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike, NDArray

from stagewise.analyses.polynomial.compute.misfit import FitCheck
from stagewise.data.table import Floats
from stagewise.stats.curves.power_curve import as_series, roots_within
from stagewise.stats.least_squares import LinearFit


def named(names: Sequence[str], points: Floats) -> pd.DataFrame:
    """Points as columns `at_<name>`, so that a predictor called `source` clashes with nothing."""
    return pd.DataFrame(points, columns=[f"at_{name}" for name in names])


@dataclass(frozen=True)
class CurveReader:
    """Answers `predict_at` and `solve_for`. A predictor left out stands at its mean."""

    model: LinearFit
    design: Callable[[Floats], Floats]
    degree: int
    names: list[str]
    x: Floats
    check: FitCheck | None

    def predictions(self, points: Sequence[dict[str, float]]) -> pd.DataFrame:
        if not points:
            return pd.DataFrame()
        means = dict(zip(self.names, self.x.mean(axis=0), strict=True))
        at = np.array([list((means | point).values()) for point in points])
        outside = ((at < self.x.min(axis=0)) | (at > self.x.max(axis=0))).any(axis=1)
        bands, misses = self.model.predict(self.design(at)), self.misses(at)
        bands.loc[misses] = math.nan
        return named(self.names, at).join(bands).assign(extrapolated=outside, misfit=misses)

    def misses(self, points: Floats) -> NDArray[np.bool_]:
        return self.check.misses(points) if self.check else np.zeros(len(points), dtype=bool)

    def solutions(self, targets: Sequence[float]) -> pd.DataFrame:
        """Every crossing within the first predictor's range, or a row that says there is none."""
        span = (self.x[:, 0].min(), self.x[:, 0].max())
        curve = as_series(lambda x: self._along_first(x).estimate, self.degree, span)
        extremes = curve(np.array([*span, *roots_within(curve.deriv())]))
        reach = {"curve_min": extremes.min(), "curve_max": extremes.max()}
        rows = []
        for target in targets:
            blank = dict.fromkeys(["estimate", "slope", "conf_low", "conf_high"], math.nan)
            found = [
                {"status": "misfit"} | blank
                if self.misses(self._with_first(x))[0]
                else {"status": "ok", "estimate": x, "slope": curve.deriv()(x)}
                | self._interval(x, target, span)
                for x in roots_within(curve - target)
            ]
            # The data may well reach what a curve that does not follow them never does.
            absent = "misfit" if self.check and self.check.fails else "none"
            for row in found or [{"status": absent} | blank]:
                rows.append({"target": target, "predictor": self.names[0]} | row | reach)
        return pd.DataFrame(rows)

    def _with_first(self, x: ArrayLike) -> Floats:
        at = np.tile(self.x.mean(axis=0), (np.size(x), 1))
        at[:, 0] = x
        return at

    def _along_first(self, x: ArrayLike) -> pd.DataFrame:
        return self.model.predict(self.design(self._with_first(x)))

    def _interval(self, x: float, target: float, span: tuple[float, float]) -> dict[str, float]:
        """The stretch around x where the confidence band holds the target, as in Fieller's method.

        An end that the band does not reach within the data is open.
        """

        def outside(at: ArrayLike) -> Floats:
            band = self._along_first(at)
            return np.asarray((band.conf_low - target) * (band.conf_high - target))

        def edge(stops: list[float], open_end: float) -> float:
            for near, far in pairwise(stops):
                if outside([far])[0] > 0:
                    return float(
                        scipy.optimize.brentq(
                            lambda at: outside([at])[0], near, far, xtol=precision
                        )
                    )
            return open_end

        if not self.model.ss or outside([x])[0] >= 0:
            return {"conf_low": x, "conf_high": x}
        # `outside` is a polynomial, so it changes sign at most once between its turning points.
        turns = roots_within(as_series(outside, 2 * self.degree, span).deriv())
        precision = 1e-14 * (span[1] - span[0])
        return {
            "conf_low": edge([x, *turns[turns < x][::-1], span[0]], -math.inf),
            "conf_high": edge([x, *turns[turns > x], span[1]], math.inf),
        }
