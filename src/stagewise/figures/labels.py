"""Names written at the ends of lines, in place of a legend."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from stagewise.figures.canvas import FONT, printable

_POINTS_PER_MM = 72 / 25.4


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


def label_ends(axes: Axes, ends: Sequence[tuple[float, str, str]], size: float = 8.5) -> None:
    """Writes each (y, text, colour) right of the axes, whose y limits must be final.

    Leave a right margin of `width_mm` of the longest text, plus 3 mm.
    """
    height = axes.bbox.height * 72 / axes.figure.dpi
    to_share = axes.transData + axes.transAxes.inverted()
    wanted = [to_share.transform((axes.get_xlim()[1], y))[1] for y, _, _ in ends]
    half_line = 0.6 * size / height
    placed = spread(wanted, 2 * half_line, half_line, 1 - half_line)
    left = 1 + 4 / (axes.bbox.width * 72 / axes.figure.dpi)
    for y, (_, text, colour) in zip(placed, ends, strict=True):
        axes.text(
            left, y, text, color=colour, size=size, weight=600, va="center",
            transform=axes.transAxes,
        )  # fmt: skip


def width_mm(text: str, size: float = 8.5) -> float:
    """The width of one line in semibold, the wider of the weights. For use while drawing."""
    font = FontProperties(family=FONT, size=size, weight=600)
    width, _, _ = text_to_path.get_text_width_height_descent(printable(text), font, ismath=False)
    return float(width) / _POINTS_PER_MM


def shorten(text: str, most_mm: float, size: float = 8.5) -> str:
    """Cuts from the middle, since names that share a start often differ at the end."""
    shown, keep = text, min(len(text), 200)
    while keep > 2 and width_mm(shown, size) > most_mm:
        keep = min(keep - 1, int(keep * most_mm / width_mm(shown, size)) + 1)
        tail = keep // 3
        shown = f"{text[: keep - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"
    return shown
