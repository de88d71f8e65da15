"""The subjects of each group at both times: as lines, and against their baseline."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analyses.change.wording.terms import ChangeResult, fields
from stagewise.plots.canvas import FAINT, MARKERS, PAGE_WIDTH_MM, Canvas, Plot
from stagewise.plots.colours import readable, tint
from stagewise.plots.frames import margin_for, ticks, whole, wrapped
from stagewise.plots.labels import shorten, spread, width_mm
from stagewise.plots.marks import dot_size
from stagewise.plots.panel import DASHED, Panel, padded
from stagewise.text.language import Language

_MOST_ACROSS = 4
_MOST_PANELS = 12


@dataclass(frozen=True)
class Group:
    index: int
    name: str
    paired: Any
    """Its row of the table `paired`."""
    subjects: pd.DataFrame
    """The rows of the table `changes` to draw."""


def courses_plot(result: ChangeResult, groups: list[Group], say: Language) -> Plot:
    shown = groups[:_MOST_PANELS]
    down = math.ceil(len(shown) / _MOST_ACROSS)
    across, each = math.ceil(len(shown) / down), 62 if down == 1 else 52
    values = pd.concat(group.subjects for group in shown)[["before", "after"]]
    means = result.tables["paired"][["mean_before", "mean_after"]]
    limits = padded([*values.to_numpy().flat, *means.to_numpy().flat])

    def draw(canvas: Canvas) -> None:
        marks = ticks(limits, 6, say, form=result.settings.form)
        left, top = margin_for(marks), canvas.size[1] - 5
        width = (canvas.size[0] - left) / across
        for group in shown:
            row, column = divmod(group.index, across)
            corner = (left + column * width, top - (row + 1) * each + 9)
            panel = Panel(canvas, *corner, width - 4, each - 17, (-0.5, 1.5), limits)
            panel.y_axis([(at, "" if column else text) for at, text in marks])
            _lines(panel, result, group)
        panel.text(1, top + 2, shorten(fields(result)["outcome"], canvas.size[0] - 2, 8), ha="left")

    note = say("Each thin line is a subject, and the thick line is the mean.")
    if len(groups) > len(shown):
        note += " " + say("Only the first {n} groups are shown.", n=len(shown))
    title = say("Each subject's {outcome} at {before} and {after}", **fields(result))
    return Plot("courses", title, note, draw, 5 + each * down, PAGE_WIDTH_MM if across > 1 else 110)


def _lines(panel: Panel, result: ChangeResult, group: Group) -> None:
    colour = panel.canvas.series_colour(group.index)
    panel.x_axis([])
    for at, time in enumerate([result.settings.before, result.settings.after]):
        wrapped(panel, panel.x(at), panel.bottom - 4, time, panel.width / 2)
    if result.settings.group:
        middle, top = panel.x(0.5), panel.top + 3.5
        wrapped(panel, middle, top, group.name, panel.width, readable(colour), weight=600)
    pairs = group.subjects[["before", "after"]].to_numpy()
    lines = [([0, 1], pair) for pair in pairs]
    panel.lines(lines, tint(colour, 0.45), 0.7 if len(lines) < 40 else 0.35)
    means = [group.paired.mean_before, group.paired.mean_after]
    panel.line([0, 1], means, colour, 2.4)
    panel.dots([0, 1], means, colour, 2.2, "D")


def ancova_plot(result: ChangeResult, groups: list[Group], say: Language) -> Plot:
    means = result.tables["adjusted_means"].set_index("group")
    shown = [group for group in groups if group.name in means.index]
    values = pd.concat(group.subjects for group in shown)
    spans = np.array([group.subjects["before"].agg(["min", "max"]) for group in shown])
    at, slope = means[["at_before", "slope"]].iloc[0]
    fitted = means[["estimate"]].to_numpy() + slope * (spans - at)
    across, up = padded(values["before"]), padded([*values["after"], *fitted.flat])

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        marks, named = ticks(up, 6, say, form=result.settings.form), fields(result)
        left, room = margin_for(marks), min(38, max(width_mm(group.name) for group in shown))
        panel = Panel(canvas, left, 11, width - left - room - 7, height - 18, across, up)
        panel.y_axis(marks, shorten(say("{outcome} at {after}", **named), width - 4, 8))
        below = shorten(say("{outcome} at {before}", **named), panel.width, 8)
        panel.x_axis(ticks(across, 8, say, form=result.settings.form), below)
        same = [max(across[0], up[0]), min(across[1], up[1])]
        if same[0] < same[1]:
            panel.line(same, same, FAINT, 0.8, linestyle=DASHED)
        levels = spread(panel.y(fitted[:, 1]), 7, panel.bottom + 3, panel.top - 3)
        for group, marker, level in zip(shown, MARKERS, levels, strict=False):
            colour, own = canvas.series_colour(group.index), group.subjects
            size = dot_size(len(values)) + 0.2
            panel.dots(own["before"], own["after"], tint(colour, 0.7), size, marker)
            whole(canvas).dots([panel.right + 2.5], [level], colour, 1.9, marker)
            style = {"ha": "left", "weight": 600}
            wrapped(panel, panel.right + 5, level, group.name, room, readable(colour), **style)
        for group, x, y in zip(shown, spans, fitted, strict=True):
            panel.line(x, y, canvas.series_colour(group.index), 1.6)

    title = say("The later {outcome} against its baseline", **fields(result))
    note = say(
        "Each mark is a subject. The parallel lines are the ANCOVA's, and the vertical gap between "
        "them is the adjusted difference. A subject on the dashed line did not change."
    )
    return Plot("ancova", title, note, draw, 78)
