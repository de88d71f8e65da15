"""Bland and Altman's plot for each pair of consecutive trials."""

from typing import Any

import numpy as np
import pandas as pd

from stagewise.analyses.reliability.wording import ReliabilityResult, scale, trial_name
from stagewise.plots.canvas import FAINT, INK, MUTED, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.frames import margin_for, ticks
from stagewise.plots.labels import shorten, width_mm
from stagewise.plots.marks import MOST_POINTS, dot_size, level_band, limit_lines, thinned
from stagewise.plots.panel import DASHED, Panel, padded
from stagewise.spec.model import Form
from stagewise.text.language import Language
from stagewise.text.models.names import label

_SQUARE_MM = 48
_LINES = ("upper_limit", "bias", "lower_limit")


def plots(result: ReliabilityResult, say: Language) -> list[Plot]:
    return [_plot(result, pair, say) for pair in result.tables["agreement"].itertuples()]


def _plot(result: ReliabilityResult, pair: Any, say: Language) -> Plot:
    points = result.tables["pairs"]
    points = thinned(points[points["first"] == pair.first], "difference")
    pair = pair._replace(
        first=trial_name(result, pair.first), second=trial_name(result, pair.second)
    )

    def draw(canvas: Canvas) -> None:
        used = _scatter(canvas, pair, points, result.settings.form)
        _differences(canvas, used + 7, result, pair, points)

    note = say(
        "Each dot is a subject. Left: the two trials, with the line of equality. Right: their "
        "difference against their mean (Bland–Altman), with the bias and the 95% limits of "
        "agreement, each in a band that is its 95% confidence interval."
    )
    if pair.n > MOST_POINTS:
        note += " " + say("{n} subjects are drawn, evenly spaced by difference.", n=MOST_POINTS)
    title = say(
        "Agreement of {outcome} between {first} and {second}",
        outcome=label(result.settings, result.settings.outcome),
        first=pair.first,
        second=pair.second,
    )
    key = f"agreement_{pair.Index + 1}"
    return Plot(key, title, note, draw, _SQUARE_MM + 18, main=pair.Index < 2)


def _scatter(canvas: Canvas, pair: Any, points: pd.DataFrame, form: Form) -> float:
    """Returns its right edge."""
    limits = padded(points[["first_value", "second_value"]].to_numpy().flat)
    marks = ticks(limits, 5, canvas.say, form=form)
    panel = Panel(canvas, margin_for(marks), 11, _SQUARE_MM, _SQUARE_MM, limits, limits)
    panel.y_axis(marks, shorten(pair.second, _SQUARE_MM, 8))
    panel.x_axis(marks, shorten(pair.first, _SQUARE_MM, 8))
    panel.line(limits, limits, FAINT, 0.8, linestyle=DASHED)
    size = dot_size(len(points)) - 0.2
    panel.dots(points["first_value"], points["second_value"], tint(canvas.colour, 0.8), size)
    return panel.right


def _differences(
    canvas: Canvas, left: float, result: ReliabilityResult, pair: Any, points: pd.DataFrame
) -> None:
    say, write = canvas.say, scale(result, canvas.say)
    levels = [getattr(pair, line) for line in _LINES]
    names = [say("Upper limit"), say("Bias"), say("Lower limit")]
    # With very few subjects, the bands would leave no room for the data.
    bands = np.clip([pair.lower_limit_low, pair.upper_limit_high], *padded(levels, 0.4))
    across, up = padded(points["mean"]), padded([0, *points["difference"], *bands])
    marks = ticks(up, 6, say, signed=True, form=result.settings.form)
    left += margin_for(marks)
    right = 3 + max(width_mm(text, 8) for text in [*names, *map(write.signed, levels)])
    panel = Panel(canvas, left, 11, canvas.size[0] - left - right, _SQUARE_MM, across, up)
    for line in _LINES:
        low, high = getattr(pair, f"{line}_low"), getattr(pair, f"{line}_high")
        level_band(panel, low, high, canvas.colour if line == "bias" else MUTED)
    panel.y_axis(marks, shorten(f"{pair.second} − {pair.first}", panel.width, 8))
    panel.x_axis(ticks(across, 6, say, form=result.settings.form), say("Mean of the two trials"))
    for level, name, at in zip(levels, names, limit_lines(panel, levels, 8), strict=True):
        panel.text(panel.right + 2, at + 1.7, name, ha="left")
        panel.text(panel.right + 2, at - 1.7, write.signed(level), INK, ha="left", weight=600)
    panel.dots(
        points["mean"], points["difference"], tint(canvas.colour, 0.8), dot_size(len(points))
    )
