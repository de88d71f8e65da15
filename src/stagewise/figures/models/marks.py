"""Marks that the models' figures share: estimates with intervals, swarms and thinned points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stagewise.data.table import Floats
from stagewise.figures.canvas import FAINT, INK, MUTED, RULE
from stagewise.figures.labels import shorten, width_mm
from stagewise.figures.panel import Limits, Panel, Ticks, round_values
from stagewise.wording.language import Language

MOST_POINTS = 300


def thinned(table: pd.DataFrame, by: str, most: int = MOST_POINTS) -> pd.DataFrame:
    """Rows evenly spaced by rank, which keeps both extremes and the shape between them."""
    ranked = table.sort_values(by, kind="stable")
    return ranked.iloc[np.linspace(0, len(ranked) - 1, min(most, len(ranked))).round().astype(int)]


def dot_size(count: int) -> float:
    return 1.9 if count <= 60 else 1.5 if count <= 150 else 1.2


def ticks(limits: Limits, most: int, say: Language, *, signed: bool = False) -> Ticks:
    """Round values with the same decimals, however small they are."""
    values = round_values(limits, most)
    step = values[1] - values[0] if len(values) > 1 else (limits[1] - limits[0]) / 2
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    return [(value, say.number(value, decimals, signed=signed)) for value in values]


def margin_for(labels: Ticks) -> float:
    """The room in mm that a y axis needs for these labels."""
    return 3 + max(width_mm(label, 8) for _, label in labels)


def x_grid(panel: Panel, labels: Ticks, title: str, zero: float | None = None) -> None:
    """An x axis with upright rules, and a darker one at the value that means no difference."""

    def upright(value: float) -> list[tuple[float, float]]:
        return [(panel.x(value), panel.bottom), (panel.x(value), panel.top)]

    panel.strokes([upright(value) for value, _ in labels], RULE, 0.5)
    if zero is not None:
        panel.strokes([upright(zero)], FAINT, 1)
    panel.x_axis(labels, shorten(title, panel.width + 8, 8))


def wrapped(
    panel: Panel, x: float, y: float, text: str, most_mm: float, colour: str = MUTED, **style: Any
) -> None:
    """A name about `y`, broken near its middle into two lines if one is too narrow."""
    spaces = [index for index, letter in enumerate(text) if letter == " "]
    lines = {0.0: text}
    if spaces and width_mm(text, 8) > most_mm:
        cut = min(spaces, key=lambda index: abs(index - len(text) / 2))
        lines = {1.45: text[:cut], -1.45: text[cut + 1 :]}
    for lift, line in lines.items():
        panel.text(x, y + lift, shorten(line, most_mm, 8), colour, **style)


def name_rows(panel: Panel, rows: Sequence[float], names: Sequence[str], most_mm: float) -> None:
    for row, name in zip(rows, names, strict=True):
        wrapped(panel, panel.left - 2.5, panel.y(row), name, most_mm, INK, ha="right")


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
