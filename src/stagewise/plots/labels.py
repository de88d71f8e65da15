"""Fitting labels into a figure: keeping them apart, measuring and shortening them."""

from collections.abc import Sequence

import numpy as np

from stagewise.plots.canvas import printable
from stagewise.plots.typeface import line_width


def spread(wanted: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Positions between `low` and `high`, at least `gap` apart, as near as can be to `wanted`."""
    order = np.argsort(wanted, kind="stable")
    gap = min(gap, (high - low) / max(len(wanted) - 1, 1))
    steps = gap * np.arange(len(wanted))
    # Less the steps, the positions need only rise: pool neighbours that fall into their mean.
    pools: list[list[float]] = []
    for position in np.asarray(wanted)[order] - steps:
        pools.append([position])
        while len(pools) > 1 and np.mean(pools[-2]) > np.mean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    rising = [np.clip(np.mean(pool), low, high - steps[-1]) for pool in pools for _ in pool]
    return [float(position) for position in (rising + steps)[np.argsort(order)]]


def width_mm(text: str, size: float = 8.5) -> float:
    """The width of one line in semibold, the wider of the weights."""
    return line_width(printable(text), size, ("normal", 600))


def shorten(text: str, most_mm: float, size: float = 8.5) -> str:
    """Cuts from the middle, since names that share a start often differ at the end."""
    shown, keep = text, min(len(text), 200)
    while keep > 2 and width_mm(shown, size) > most_mm:
        keep = min(keep - 1, int(keep * most_mm / width_mm(shown, size)) + 1)
        tail = keep // 3
        shown = f"{text[: keep - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"
    return shown
