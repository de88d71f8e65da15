"""Panels, axes and names, as the models' figures set them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from stagewise.plots.canvas import FAINT, INK, MUTED, RULE, Canvas
from stagewise.plots.labels import shorten, width_mm
from stagewise.plots.panel import Limits, Panel, Ticks, padded, round_values
from stagewise.text.language import Language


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


def framed(
    canvas: Canvas,
    across: Limits,
    x: Limits,
    y: Limits,
    titles: tuple[str, str],
    x_ticks: Ticks | None = None,
    up: Limits | None = None,
    signed: bool = False,
) -> Panel:
    """A panel with both axes, which with its labels fills the mm `across` and `up`."""
    bottom, top = up or (0, canvas.size[1])
    marks = ticks(y, 7, canvas.say, signed=signed)
    left = across[0] + margin_for(marks)
    panel = Panel(canvas, left, bottom + 11, across[1] - left, top - bottom - 18, x, y)
    panel.y_axis(marks, shorten(titles[1], panel.width + 6, 8))
    x_ticks = x_ticks or ticks(x, min(10, int(panel.width / 11)), canvas.say)
    panel.x_axis(x_ticks, shorten(titles[0], panel.width, 8))
    return panel


def limits_of(*values: Iterable[float]) -> Limits:
    joined = np.concatenate([np.asarray(part, dtype=float).ravel() for part in values])
    return padded(joined[np.isfinite(joined)])


def whole(canvas: Canvas) -> Panel:
    """The canvas as one panel, whose values are mm."""
    width, height = canvas.size
    return Panel(canvas, 0, 0, width, height, (0, width), (0, height))


def panels_across(count: int) -> int:
    """Four panels make a square, and others rows of three."""
    return 2 if count == 4 else min(count, 3)
