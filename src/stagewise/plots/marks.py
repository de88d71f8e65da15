"""Marks that the models' figures share: intervals, limits, clouds, swarms and thinned points."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.plots.canvas import MUTED, Plot
from stagewise.plots.labels import spread
from stagewise.plots.panel import DASHED, Panel

MOST_POINTS = 300
# Panel.dots loses part of its size to a white rim.
_POINTS_PER_DOT_MM = 2.3


def thinned(table: pd.DataFrame, by: str, most: int = MOST_POINTS) -> pd.DataFrame:
    """Rows evenly spaced by rank, which keeps both extremes and the shape between them."""
    ranked = table.sort_values(by, kind="stable")
    return ranked.iloc[np.linspace(0, len(ranked) - 1, min(most, len(ranked))).round().astype(int)]


def dot_size(count: int) -> float:
    return 1.9 if count <= 60 else 1.5 if count <= 150 else 1.2


def whiskers(
    panel: Panel, low: ArrayLike, high: ArrayLike, rows: ArrayLike, colour: str, width: float = 1.3
) -> None:
    """Level intervals. One that is undefined is left out; one that runs off ends in an arrow."""
    ends = np.column_stack([panel.x(low), panel.y(rows), panel.x(high), panel.y(rows)])
    panel.strokes(ends[~np.isnan(ends).any(axis=1)].reshape(-1, 2, 2), colour, width)
    left, right = panel.x_limits
    for edge, beyond, arrow in [
        (left, np.less(low, left), "<"),
        (right, np.greater(high, right), ">"),
    ]:
        panel.dots(np.full(beyond.sum(), edge), np.asarray(rows)[beyond], colour, 2.2, arrow)


def swarm(positions: Floats, gap: float, room: float) -> Floats:
    """Offsets in mm that stack rising positions into columns, pressed together to fit `room`."""
    offsets, start, height = np.zeros(len(positions)), -np.inf, 0
    for index, position in enumerate(positions):
        start, height = (position, 0) if position - start > 0.8 * gap else (start, height + 1)
        offsets[index] = gap * ((height + 1) // 2) * (-1) ** height
    return offsets * min(1.0, room / max(float(np.abs(offsets).max()), gap))


def cloud(panel: Panel, x: ArrayLike, y: ArrayLike, colour: str, size: float) -> None:
    """Dots as the round ends of tiny strokes: small in a file, and solid where they crowd."""
    centres = panel.points(x, y)
    centres = centres[panel.holds(centres)]
    strokes = np.stack([centres, centres + 0.01], axis=1)
    panel.strokes(strokes, colour, _POINTS_PER_DOT_MM * size, capstyle="round")


def uprights(panel: Panel, x: Iterable[float], estimates: pd.DataFrame, colour: str) -> None:
    """Each estimate's interval, where it has one."""
    at = panel.x(np.asarray(x))
    ends = np.column_stack([at, panel.y(estimates.conf_low), at, panel.y(estimates.conf_high)])
    panel.strokes(ends[~np.isnan(ends).any(axis=1)].reshape(-1, 2, 2), colour, 1.1)


def with_remark(plot: Plot, remark: str) -> Plot:
    return replace(plot, note=f"{plot.note} {remark}".strip())


def level_band(panel: Panel, low: float, high: float, colour: str) -> None:
    panel.area(np.array(panel.x_limits), np.full(2, low), np.full(2, high), colour, 0.1)


def limit_lines(panel: Panel, levels: Sequence[float], gap: float) -> list[float]:
    """The upper limit, bias and lower limit. Returns heights for their labels, `gap` mm apart."""
    upper, bias, lower = levels
    for limit in (upper, lower):
        panel.line(panel.x_limits, [limit, limit], MUTED, 1, linestyle=DASHED)
    panel.line(panel.x_limits, [bias, bias], panel.canvas.colour, 1)
    return list(spread(panel.y(levels), gap, panel.bottom + gap / 3, panel.top - gap / 3))
