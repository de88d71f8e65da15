"""The figures of a change between two times."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from stagewise.data.table import Floats
from stagewise.figures.canvas import FAINT, INK, MARKERS, Canvas, Plot
from stagewise.figures.colours import readable, tint
from stagewise.figures.labels import shorten, spread, width_mm
from stagewise.figures.models.marks import (
    MOST_POINTS,
    dot_size,
    margin_for,
    swarm,
    thinned,
    ticks,
    whiskers,
    x_grid,
)
from stagewise.figures.panel import DASHED, Panel, padded
from stagewise.wording.language import Language
from stagewise.wording.models.change.tables import ChangeResult, group_name, scale
from stagewise.wording.models.common import label

_ACROSS = 4
_MOST_PANELS = 12


def plots(result: ChangeResult, say: Language) -> list[Plot]:
    used = result.tables["changes"][result.tables["changes"]["status"] == "used"]
    paired = result.tables["paired"]
    most = max(30, MOST_POINTS // len(paired))
    members = [
        thinned(used[used["group"] == group] if isinstance(group, str) else used, "change", most)
        for group in paired["group"]
    ]
    found = [_changes(result, members, say), _courses(result, members, say)]
    if 0 < len(result.tables.get("adjusted_means", ())) <= len(MARKERS):
        found.append(_ancova(result, members, say))
    if paired["n"].max() > most:
        remark = say("At most {n} subjects of a group are drawn, evenly spaced by change.", n=most)
        found = [replace(plot, note=f"{plot.note} {remark}") for plot in found]
    return found


def _names(result: ChangeResult) -> dict[str, str]:
    settings = result.settings
    outcome = label(settings, settings.outcome)
    return {"outcome": outcome, "before": settings.before, "after": settings.after}


def _changes(result: ChangeResult, members: list[pd.DataFrame], say: Language) -> Plot:
    paired, write = result.tables["paired"], scale(result, say)
    names = [group_name(group, say) for group in paired["group"]]
    texts = [
        write.signed(row.estimate)
        + (f" {write.interval(row.conf_low, row.conf_high)}" if row.n > 1 else "")
        for row in paired.itertuples()
    ]
    each = max(7.0, min(24, 60 / len(paired) + 4))
    changes = pd.concat(members)["change"]
    # The interval of two or three subjects can be many times wider than their changes.
    ends = paired[["conf_low", "conf_high"]][paired["n"] > 3].to_numpy().ravel()
    limits = padded([0, *changes, *ends])

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        heading = say("Mean [95% CI]")
        room = min(40, max(width_mm(text) for text in [*names, f"n = {paired['n'].max()}"]))
        right = 5 + max(width_mm(text, 8) for text in [heading, *texts])
        panel = Panel(
            canvas, room + 4, 11, width - room - 4 - right, height - 17, limits, (0, height - 17)
        )
        title = say("Change in {outcome}, {before} to {after}", **_names(result))
        x_grid(panel, ticks(limits, 7, say, signed=True), title, zero=0)
        panel.text(width - 1, panel.top + 2.5, heading, ha="right")
        size = dot_size(len(changes))
        for index, (row, own) in enumerate(zip(paired.itertuples(), members, strict=True)):
            colour, base = canvas.series_colour(index), panel.height - (index + 1) * each
            mean_at, dots_at = base + 0.22 * each, base + 0.63 * each
            offsets = swarm(panel.x(own["change"]), size, 0.28 * each - size / 2)
            panel.dots(own["change"], dots_at + offsets, tint(colour, 0.55), size)
            whiskers(panel, [row.conf_low], [row.conf_high], [mean_at], colour, 1.8)
            panel.dots([row.estimate], [mean_at], colour, 2.2, "D")
            for end, beyond, marker in [
                (0, row.conf_low < limits[0], "<"),
                (1, row.conf_high > limits[1], ">"),
            ]:
                if beyond:
                    panel.dots([limits[end]], [mean_at], colour, 2.2, marker)
            name_at = panel.y(mean_at) + 3.2
            name = shorten(names[index], room)
            panel.text(0.5, name_at, name, readable(colour), ha="left", weight=600, size=8.5)
            panel.text(0.5, name_at - 3.2, f"n = {row.n}", ha="left", size=7.5)
            panel.text(width - 1, panel.y(mean_at), texts[index], INK, ha="right")

    return Plot(
        "changes",
        say("Change in {outcome} from {before} to {after}", **_names(result)),
        say("Each dot is a subject. The diamond is the mean, with its 95% confidence interval."),
        draw,
        17 + each * len(paired),
        main=True,
    )


def _courses(result: ChangeResult, members: list[pd.DataFrame], say: Language) -> Plot:
    paired, settings = result.tables["paired"].head(_MOST_PANELS), result.settings
    across = min(len(paired), _ACROSS)
    each = 62 if len(paired) <= _ACROSS else 48
    limits = padded(pd.concat(members[:_MOST_PANELS])[["before", "after"]].to_numpy().flat)

    def draw(canvas: Canvas) -> None:
        marks = ticks(limits, 6, say)
        left = margin_for(marks)
        width = (canvas.size[0] - left) / across
        for index, (row, own) in enumerate(zip(paired.itertuples(), members, strict=False)):
            line, column = divmod(index, across)
            bottom = canvas.size[1] - 5 - (line + 1) * each + 7
            panel = Panel(
                canvas, left + column * width, bottom, width - 4, each - 13, (-0.35, 1.35), limits
            )
            colour = canvas.series_colour(index)
            panel.y_axis([(at, "" if column else text) for at, text in marks])
            times = [
                shorten(time, panel.width / 2.3, 8) for time in (settings.before, settings.after)
            ]
            panel.x_axis(list(enumerate(times)))
            if isinstance(row.group, str):
                name = shorten(row.group, panel.width)
                panel.text(
                    panel.x(0.5), panel.top + 2.5, name, readable(colour), weight=600, size=8.5
                )
            lines = [
                np.column_stack([panel.x([0, 1]), panel.y(pair)])
                for pair in own[["before", "after"]].to_numpy()
            ]
            panel.strokes(lines, tint(colour, 0.42), 0.7 if len(own) < 50 else 0.35)
            panel.line([0, 1], [row.mean_before, row.mean_after], colour, 2.4)
            panel.dots([0, 1], [row.mean_before, row.mean_after], colour, 2.2, "D")
        title = shorten(_names(result)["outcome"], canvas.size[0] - 2, 8)
        panel.text(1, canvas.size[1] - 3, title, ha="left")

    note = say("Each thin line is a subject, and the thick line is the mean.")
    if len(members) > _MOST_PANELS:
        note += " " + say("Only the first {n} groups are shown.", n=_MOST_PANELS)
    title = say("{outcome} at {before} and {after}", **_names(result))
    plot = Plot("courses", title, note, draw, 5 + each * math.ceil(len(paired) / across))
    return replace(plot, width=110) if across == 1 else plot


def _ancova(result: ChangeResult, members: list[pd.DataFrame], say: Language) -> Plot:
    means = list(result.tables["adjusted_means"].itertuples())
    order = list(result.tables["paired"]["group"])
    drawn = [(order.index(mean.group), mean) for mean in means]
    values = pd.concat(members[index] for index, _ in drawn)

    def line(index: int, mean: Any) -> tuple[Floats, Floats]:
        x = members[index]["before"].agg(["min", "max"]).to_numpy()
        return x, mean.estimate + mean.slope * (x - mean.at_before)

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        fitted = np.concatenate([line(*one)[1] for one in drawn])
        across, up = padded(values["before"]), padded([*values["after"], *fitted])
        marks, names = ticks(up, 6, say), _names(result)
        left, room = margin_for(marks), min(38, max(width_mm(mean.group) for mean in means))
        panel = Panel(canvas, left, 11, width - left - room - 7, height - 18, across, up)
        panel.y_axis(marks, shorten(say("{outcome} at {after}", **names), panel.width, 8))
        panel.x_axis(
            ticks(across, 8, say), shorten(say("{outcome} at {before}", **names), panel.width, 8)
        )
        same = [max(across[0], up[0]), min(across[1], up[1])]
        if same[0] < same[1]:
            panel.line(same, same, FAINT, 0.8, linestyle=DASHED)
        wanted = [panel.y(line(*one)[1][1]) for one in drawn]
        for (index, mean), at in zip(
            drawn, spread(wanted, 4, panel.bottom, panel.top), strict=True
        ):
            colour, own, marker = (
                canvas.series_colour(index),
                members[index],
                MARKERS[means.index(mean)],
            )
            panel.dots(
                own["before"], own["after"], tint(colour, 0.7), dot_size(len(values)), marker
            )
            key = Panel(canvas, panel.right + 1, at - 1, 2, 2, (-1, 1), (-1, 1))
            key.dots([0], [0], colour, 1.9, marker)
            name = shorten(mean.group, room)
            panel.text(
                panel.right + 4.5, at, name, readable(colour), ha="left", weight=600, size=8.5
            )
        for index, mean in drawn:
            panel.line(*line(index, mean), canvas.series_colour(index), 1.6)

    note = say(
        "Each mark is a subject. The parallel lines are the ANCOVA's, and the vertical gap between "
        "them is the adjusted difference. A subject on the dashed line did not change."
    )
    return Plot(
        "ancova", say("{outcome} at {after} against the baseline", **_names(result)), note, draw, 78
    )
