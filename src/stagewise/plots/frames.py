"""Panels, axes and names, as the models' figures set them."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from stagewise.plots.canvas import FAINT, INK, MUTED, RULE, Canvas
from stagewise.plots.labels import shorten, width_mm
from stagewise.plots.panel import Limits, Panel, Ticks, padded, round_values
from stagewise.spec.model import Form
from stagewise.text.language import Language
from stagewise.text.models.scales import Times

# In seconds.
_TIME_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400)


def ticks(
    limits: Limits, most: int, say: Language, *, signed: bool = False, form: Form = "plain"
) -> Ticks:
    """Round values with the same decimals, however small they are."""
    if form == "log":
        return [(at, "×" * signed + text) for at, text in _log_ticks(limits, most, say)]
    if form == "time":
        return _time_ticks(limits, most, say, signed)
    values = round_values(limits, most)
    step = values[1] - values[0] if len(values) > 1 else (limits[1] - limits[0]) / 2
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    return [(value, say.number(value, decimals, signed=signed)) for value in values]


def _log_ticks(limits: Limits, most: int, say: Language) -> Ticks:
    low, high = np.exp(np.clip(limits, -30, 30))
    if high < 5 * low:
        return [(math.log(at), text) for at, text in ticks((low, high), most, say)]
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    steps = (1, 2, 5) if high < 300 * low else (1,)
    values = [step * 10.0**power for power in powers for step in steps]
    return [(math.log(at), say.plain(at)) for at in values if low <= at <= high]


def _time_ticks(limits: Limits, most: int, say: Language, signed: bool) -> Ticks:
    low, high = limits
    step = next((step for step in _TIME_STEPS if step * most >= high - low), None)
    if step is None or high - low < 3:
        values, write = list(round_values(limits, most)), Times(say, 2 * (step is not None))
    else:
        steps = range(math.ceil(low / step), math.floor(high / step) + 1)
        values, write = [step * count for count in steps], Times(say, 0)
    return [(at, write.signed(at) if signed else write(at)) for at in values]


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
    form: Form = "plain",
    x_form: Form = "plain",
) -> Panel:
    """A panel with both axes, which with its labels fills the mm `across` and `up`."""
    bottom, top = up or (0, canvas.size[1])
    marks = ticks(y, 7, canvas.say, signed=signed, form=form)
    left = across[0] + margin_for(marks)
    panel = Panel(canvas, left, bottom + 11, across[1] - left, top - bottom - 18, x, y)
    panel.y_axis(marks, shorten(titles[1], panel.width + 6, 8))
    x_ticks = x_ticks or ticks(x, min(10, int(panel.width / 11)), canvas.say, form=x_form)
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
