"""A cell whose value exists but could not be measured: a threshold past the tested range.

Such a cell reads as missing. Being a cell, it passes through `where`, `join` and `stack` like any
other, and a model that knows better than to ignore it can ask what it may have been.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stagewise.data.cells import Value, is_missing


@dataclass(frozen=True)
class Draws:
    values: np.ndarray
    """Equally likely values, in an order that all of one test's thresholds share."""
    far: bool
    """They lie so far past the tested range that they say little more than that."""


class Censored(str):
    _draw: Callable[[], Draws | None] | None = None

    @cached_property
    def draws(self) -> Draws | None:
        """None where the test says nothing about the value, such as the heart rate there."""
        return self._draw() if self._draw else None


def censored(draw: Callable[[], Draws | None] | None = None) -> Censored:
    """A new censored cell. `draw` is called only if a model asks."""
    cell = Censored("n/a")
    cell._draw = draw
    return cell


def calculated(
    cells: Sequence[Value], numbers: Sequence[float], formula: Callable[..., np.ndarray] | None
) -> Censored | None:
    """For a row whose derived value is missing: censored, if nothing else is missing in it.

    `cells` are the row's operands and `numbers` their values. A class or label has no formula.
    """
    missing = [cell for cell in cells if is_missing(cell)]
    if not missing or not all(isinstance(cell, Censored) for cell in missing):
        return None

    def draw() -> Draws | None:
        operands = [
            cell.draws if isinstance(cell, Censored) else Draws(np.array([number]), far=False)
            for cell, number in zip(cells, numbers, strict=True)
        ]
        known = list(filter(None, operands))
        if formula is None or len(known) < len(operands):
            return None
        with np.errstate(all="ignore"):
            values = formula(*(operand.values for operand in known))
        return Draws(values, any(d.far for d in known)) if np.isfinite(values).all() else None

    return censored(draw)
