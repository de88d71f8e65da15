"""Where a curve reaches a level or has a tangent.

A `Curve` holds the fit to the measured samples and, under it, one row for each draw of what the
test might really have been. Every answer has the same rows: first the estimate, solved exactly,
then the draws, from which its interval is taken. An answer before the first stage is -inf, and
one after the last is inf.

The searches work on the transpose, with a line for each load and a column for each draw, because
NumPy is several times faster along many draws than along few loads.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stagewise.data.table import Floats

Indices = NDArray[np.intp]
Function = Callable[[Any], Any]
"""Of an array of loads, or of a single one."""

# Far below any analyser's resolution, and far above the rounding error of a fit.
TINY = 1e-9
_ZOOM = np.linspace(0, 1, 129)
# A crossing is bracketed to one of this many parts of a grid cell, and then interpolated.
_PARTS = 256


@dataclass(frozen=True)
class Curve:
    name: str
    at: Function
    """The measured curve."""
    grid: Floats
    """Loads from the first stage to the last. They only bracket the estimate."""
    values: Floats
    """Each row's curve on the grid."""

    def lactate_at(self, load: float) -> float:
        """On the measured curve."""
        lactate = self.at(float(load))
        return float(lactate.item() if isinstance(lactate, np.ndarray) else lactate)

    def height(self, intensity: Floats) -> Floats:
        """Each row's lactate at that row's load."""
        load = intensity.clip(self.grid[0], self.grid[-1])
        cell = self.grid[1:-1].searchsorted(load)
        left, right = _pick(self.values.T, cell, 2)
        share = (load - self.grid[cell]) / (self.grid[cell + 1] - self.grid[cell])
        height: Floats = left + share * (right - left)
        height[0] = self.lactate_at(load[0])
        return height

    def reaches(self, level: Floats) -> Floats:
        """The last rising crossing of each row's level, or of one level for all."""
        grid, values = self.grid, self.values.T
        below = values < level.squeeze() - TINY
        # A curve that starts on the level and rises from it has crossed it there.
        not_above = values[:2] <= level + TINY
        below[0] |= not_above[0] & ~not_above[1]
        found = np.where(below[-1], np.inf, -np.inf)
        cells, rows = _marked(below[:-1] & ~below[1:])
        if len(found) > 1:
            left, right = _pick(values, cells, 2, rows)
            own_level = level[rows] if len(level) > 1 else level
            share = (own_level - left) / np.maximum(right - left, TINY)
            start = grid[cells]
            # Of a row's several crossings, the last one stays.
            found[rows] = start + share * (grid[cells + 1] - start)
        if measured := cells[rows == 0].tolist():
            found[0] = self._crossing(float(level[0]), measured[-1])
        return found

    def _crossing(self, level: float, cell: int) -> float:
        """Where the measured curve rises through the level, by false position."""
        start, end = self.grid[cell : cell + 2].tolist()
        below, above = (self.values[0, cell : cell + 2] - level).tolist()
        low, high, width = 0, _PARTS, (end - start) / _PARTS
        while high - low > 1:
            guess = low + int((high - low) * below / min(below - above, -TINY))
            part = min(max(guess, low + 1), high - 1)
            if (excess := self.lactate_at(start + part * width) - level) < -TINY:
                low, below = part, excess
            else:
                high, above = part, excess
        share = min(1, below / (below - above)) if below < min(0, above) else 0
        return float(start + (low + share) * width)

    @cached_property
    def _steepness(self) -> Floats:
        """From each load to the next, and a tiny bit more, so that a tie is not flatter."""
        steepness: Floats = self.values.T[1:] - self.values.T[:-1]
        steepness += TINY
        steepness *= 1 / (self.grid[1:] - self.grid[:-1])[:, None]
        return steepness

    def has_slope(self, slope: Floats) -> Floats:
        """Where each row bends upwards through its slope; of several, the lowest under it."""
        flatter = self._steepness < slope
        dips = flatter[:-1] & ~flatter[1:]
        cells, rows = _marked(dips)
        cell = np.zeros(len(slope), np.intp)
        cell[rows] = cells + 1
        # Most rows have one dip. Of several, the deepest counts, and with none the lowest point.
        (unclear,) = (np.bincount(rows, minlength=len(slope)) != 1).nonzero()
        if len(unclear):
            gap = self.values.T[:, unclear] - self.grid[:, None] * slope[unclear]
            if (has_dips := cell[unclear] > 0).any():
                gap[has_dips & ~np.pad(dips[:, unclear], [(1, 1), (0, 0)])] = np.inf
            cell[unclear] = first_lowest(gap, TINY)
        found = vertex(self.grid, self.values.T, cell, slope)
        return self._lowest(found, cell, lambda load: self.at(load) - slope[0] * load)

    def touched_from(self, load: Floats, lactate: Floats) -> Floats:
        """Where a line touches from below, from each row's point outside the tested range."""
        slope = self.values.T - lactate.squeeze()
        slope /= np.abs(self.grid[:, None] - load)
        cell = first_lowest(slope, TINY / (self.grid[-1] - self.grid[0]))
        found = vertex(self.grid, slope, cell)
        return self._lowest(found, cell, lambda x: (self.at(x) - lactate[0]) / np.abs(x - load[0]))

    def _lowest(self, found: Floats, cell: Indices, exact: Function) -> Floats:
        """`found`, with the ends marked and the estimate solved as the minimum of `exact`."""
        grid, last = self.grid, len(self.grid) - 1
        found[cell == 0], found[cell == last] = -np.inf, np.inf
        found[0] = narrow_down(exact, grid[max(cell[0] - 1, 0)], grid[min(cell[0] + 1, last)])
        margin = 1e-6 * (grid[-1] - grid[0])
        if not grid[0] + margin < found[0] < grid[-1] - margin:
            found[0] = -np.inf if cell[0] < last / 2 else np.inf
        return found


def first_lowest(values: Floats, tolerance: float) -> Indices:
    """Each column's lowest value. Of equal ones the first, whatever their rounding errors."""
    first: Indices = (values <= values.min(axis=0) + tolerance).argmax(axis=0)
    return first


def narrow_down(function: Function, low: float, high: float) -> float:
    """The minimum of a function that has one between `low` and `high`."""
    tolerance = None
    for _ in range(3):
        trials = low + (high - low) * _ZOOM
        values = function(trials)
        lowest = values[values.argmin()]
        if tolerance is None:
            tolerance = TINY * (values.max() - lowest)
        best = int((values <= lowest + tolerance).argmax())
        low, high = trials[max(best - 1, 0)], trials[min(best + 1, len(trials) - 1)]
    return float(trials[best])


def vertex(grid: Floats, values: Floats, cell: Indices, slope: Floats | float = 0) -> Floats:
    """For each column, where the parabola through its cell and both neighbours has the slope."""
    first = np.minimum(np.maximum(cell - 1, 0), len(grid) - 3)
    left, middle, right = grid[first], grid[first + 1], grid[first + 2]
    at_left, at_middle, at_right = _pick(values, first, 3)
    before = (at_middle - at_left) / (middle - left)
    bend = np.maximum((at_right - at_middle) / (right - middle) - before, 1e-300)
    share = np.minimum(np.maximum(slope - before, 0), bend) / bend
    lowest: Floats = (left + middle + share * (right - left)) / 2
    return lowest


def _marked(marks: NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """The line and column of each mark, line by line. Faster than `nonzero` on two axes."""
    (at,) = marks.ravel().nonzero()
    lines = at // marks.shape[1]
    return lines, at - lines * marks.shape[1]


def _pick(values: Floats, lines: Indices, count: int, columns: Indices | None = None) -> Floats:
    """From each column, the value in the given line and in those that follow."""
    width = values.shape[1]
    at = lines * width + (np.arange(width) if columns is None else columns)
    picked: Floats = values.take(at + np.arange(0, count * width, width)[:, None])
    return picked
