"""Where a curve reaches a level or has a tangent.

A `Curve` holds the fit to the measured samples and, under it, one row for each draw of what the
test might really have been. Every answer has the same rows: first the estimate, solved exactly,
then the draws, from which its interval is taken. An answer before the first stage is -inf, and
one after the last is inf.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stagewise.data.table import Floats

Indices = NDArray[np.intp]

# Far below any analyser's resolution, and far above the rounding error of a fit.
TINY = 1e-9
_ZOOM = np.linspace(0, 1, 129)
# A crossing is interpolated at the end, so it needs fewer trials than a minimum.
_COARSE_ZOOM = _ZOOM[::8]


@dataclass(frozen=True)
class Curve:
    name: str
    at: Callable[[Floats], Floats]
    """The measured curve, at any loads."""
    grid: Floats
    """Loads from the first stage to the last. They only bracket the estimate."""
    values: Floats
    """Each row's curve on the grid."""

    def height(self, intensity: Floats) -> Floats:
        """Each row's lactate at that row's load."""
        load = np.clip(intensity, self.grid[0], self.grid[-1])
        cell = np.searchsorted(self.grid[1:-1], load)
        rows = np.arange(len(load))
        left, right = self.values[rows, cell], self.values[rows, cell + 1]
        share = (load - self.grid[cell]) / (self.grid[cell + 1] - self.grid[cell])
        height: Floats = left + share * (right - left)
        height[0] = self.at(load[:1])[0]
        return height

    def reaches(self, level: Floats) -> Floats:
        """The last rising crossing of each row's level."""
        found, cell = _last_rise(self.grid, self.values - level[:, None])
        loads, first = self.grid, cell[0]
        if np.isfinite(found[0]):
            for _ in range(2):
                loads = loads[first] + (loads[first + 1] - loads[first]) * _COARSE_ZOOM
                excess = self.at(loads) - level[0]
                first = _rising_cell(excess < -TINY)
            below, above = excess[first : first + 2]
            share = min(1, below / (below - above)) if below < min(0, above) else 0
            found[0] = loads[first] + share * (loads[first + 1] - loads[first])
        return found

    def has_slope(self, slope: Floats) -> Floats:
        """Where each row bends upwards through its slope; of several, the lowest under it."""
        gap = self.values - slope[:, None] * self.grid
        inner = gap[:, 1:-1]
        dips = (inner < gap[:, :-2] - TINY) & (inner <= gap[:, 2:] + TINY)
        cell = first_lowest(np.where(dips, inner, np.inf), TINY) + 1
        cell = np.where(dips.any(axis=1), cell, first_lowest(gap, TINY))
        return self._lowest(gap, cell, lambda load: self.at(load) - slope[0] * load)

    def touched_from(self, load: Floats, lactate: Floats) -> Floats:
        """Where a line from each row's point, outside the tested range, touches from below."""
        slope = (self.values - lactate[:, None]) / np.abs(self.grid - load[:, None])
        cell = first_lowest(slope, TINY / (self.grid[-1] - self.grid[0]))
        return self._lowest(slope, cell, lambda x: (self.at(x) - lactate[0]) / np.abs(x - load[0]))

    def _lowest(self, values: Floats, cell: Indices, exact: Callable[[Floats], Floats]) -> Floats:
        grid, last = self.grid, len(self.grid) - 1
        found = vertex(grid, values, cell)
        found[cell == 0], found[cell == last] = -np.inf, np.inf
        found[0] = narrow_down(exact, grid[max(cell[0] - 1, 0)], grid[min(cell[0] + 1, last)])
        margin = 1e-6 * (grid[-1] - grid[0])
        if not grid[0] + margin < found[0] < grid[-1] - margin:
            found[0] = -np.inf if cell[0] < last / 2 else np.inf
        return found


def first_lowest(values: Floats, tolerance: float) -> Indices:
    """Each row's lowest value. Of several equal ones the first, whatever their rounding errors."""
    first: Indices = (values <= values.min(axis=-1, keepdims=True) + tolerance).argmax(axis=-1)
    return first


def narrow_down(function: Callable[[Floats], Floats], low: float, high: float) -> float:
    """The minimum of a function that has one between `low` and `high`."""
    tolerance = TINY * np.ptp(function(low + (high - low) * _ZOOM))
    for _ in range(3):
        trials = low + (high - low) * _ZOOM
        best = int(first_lowest(function(trials), tolerance))
        low, high = trials[max(best - 1, 0)], trials[min(best + 1, len(trials) - 1)]
    return float(trials[best])


def vertex(grid: Floats, values: Floats, cell: Indices) -> Floats:
    """For each row, the lowest point of the parabola through its cell and both neighbours."""
    cell = np.clip(cell, 1, len(grid) - 2)
    rows = np.arange(len(cell))
    left, middle, right = grid[cell - 1], grid[cell], grid[cell + 1]
    before = (values[rows, cell] - values[rows, cell - 1]) / (middle - left)
    after = (values[rows, cell + 1] - values[rows, cell]) / (right - middle)
    bend = np.maximum(after - before, 1e-300)
    share = np.clip(-before, 0, bend) / bend
    lowest: Floats = (left + middle + share * (right - left)) / 2
    return lowest


def _rising_cell(below: NDArray[np.bool_]) -> int:
    rising = np.flatnonzero(below[:-1] & ~below[1:])
    return int(rising[-1]) if len(rising) else 0


def _last_rise(grid: Floats, excess: Floats) -> tuple[Floats, Indices]:
    below = excess < -TINY
    # A curve that starts on the level and rises from it has crossed it there.
    below[:, 0] |= (excess[:, 0] <= TINY) & (excess[:, 1] > TINY)
    rising = below[:, :-1] & ~below[:, 1:]
    cell = rising.shape[1] - 1 - rising[:, ::-1].argmax(axis=1)
    rows = np.arange(len(cell))
    left, right = excess[rows, cell], excess[rows, cell + 1]
    share = -left / np.maximum(right - left, TINY)
    crossing = grid[cell] + share * (grid[cell + 1] - grid[cell])
    outside = np.where(below[:, -1], np.inf, -np.inf)
    return np.where(rising[rows, cell], crossing, outside), cell
