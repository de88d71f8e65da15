"""Heart rate and the other measures at any load, interpolated between the stages that have them."""

from collections.abc import Sequence

import numpy as np

from stagewise.analyses.lactate.compute.assays import stage_means
from stagewise.analyses.lactate.compute.results import Point, TestResult
from stagewise.data.table import Floats
from stagewise.measures import MEASURES


class MeasuresByLoad:
    """A test's measures by load, from points that have no impossible values left."""

    def __init__(self, points: Sequence[Point]) -> None:
        recorded = {key for point in points for key in point.sample.measures}
        self._series = {key: _series(points, key) for key in MEASURES if key in recorded}
        self._rates = self._series.get("heart_rate", (np.empty(0), np.empty(0)))
        self.highest_heart_rate = max(self._rates[1].tolist(), default=None)

    def at(self, intensity: float) -> dict[str, float]:
        """The measures at a load. Nothing is extrapolated."""
        return {
            key: float(np.interp(intensity, x, y))
            for key, (x, y) in self._series.items()
            if len(x) and x[0] <= intensity <= x[-1]
        }

    def intensity_at_heart_rate(self, rate: float) -> float | None:
        """The last rising crossing."""
        loads, rates = self._rates
        for i in reversed(range(len(loads) - 1)):
            if rates[i] <= rate <= rates[i + 1] and rates[i] < rates[i + 1]:
                return float(np.interp(rate, rates[i : i + 2], loads[i : i + 2]))
        return None

    def load_up_to(self, rate: float) -> float | None:
        """Where heart rate first reaches `rate`, else the last load that has a heart rate."""
        loads, rates = self._rates
        if not len(loads) or rates[0] > rate:
            return None
        if not (rates >= rate).any():
            return float(loads[-1])
        first = int((rates >= rate).argmax())
        around = slice(max(first - 1, 0), first + 1)
        return float(np.interp(rate, rates[around], loads[around]))


def heart_rate_shift(earlier: TestResult, later: TestResult) -> float | None:
    """The mean difference at the same load, over the range in which both tests have a rate."""
    then, now = (_series(result.points, "heart_rate") for result in (earlier, later))
    if min(len(then[0]), len(now[0])) < 2:
        return None
    low, high = max(then[0][0], now[0][0]), min(then[0][-1], now[0][-1])
    loads = np.linspace(low, high, 25)
    return float(np.mean(np.interp(loads, *now) - np.interp(loads, *then))) if low < high else None


def _series(points: Sequence[Point], key: str) -> tuple[Floats, Floats]:
    """A stage may be excluded for a wrong load, so its value counts only if it lies in order."""
    values = [
        (point.intensity, point.sample.measures[key], point.sample.excluded is None)
        for point in points
        if point.intensity is not None and key in point.sample.measures
    ]
    trusted = [(x, y) for x, y, kept in values if kept]
    in_order = [
        (x, y) for x, y, kept in values if kept or all((x - a) * (y - b) >= 0 for a, b in trusted)
    ]
    x, y = np.array(sorted(in_order), dtype=float).reshape(-1, 2).T
    return stage_means(x, y)
