"""Each group's mean change with its interval, under its subjects' changes."""

import pandas as pd

from stagewise.analyses.change.figures.groups import Group
from stagewise.analyses.change.wording.terms import ChangeResult, fields, scale
from stagewise.plots.canvas import INK, Canvas, Plot
from stagewise.plots.colours import readable, tint
from stagewise.plots.frames import ticks, wrapped, x_grid
from stagewise.plots.labels import width_mm
from stagewise.plots.marks import dot_size, swarm, whiskers
from stagewise.plots.panel import Panel, padded
from stagewise.text.language import Language


def changes_plot(result: ChangeResult, groups: list[Group], say: Language) -> Plot:
    paired = result.tables["paired"]
    write = scale(result, say)
    texts = [
        f"{write.signed(row.estimate)} {write.interval(row.conf_low, row.conf_high)}"
        if row.n > 1
        else write.signed(row.estimate)
        for row in paired.itertuples()
    ]
    each = min(24, 60 / len(groups) + 5)
    changes = pd.concat(group.subjects for group in groups)["change"]
    # The interval of two or three subjects can be many times wider than their changes.
    ends = paired[["conf_low", "conf_high"]][paired["n"] > 3].to_numpy()
    limits = padded([0, *changes, *paired["estimate"], *ends.flat])

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size[0], each * len(groups)
        heading = say("Mean [95% CI]")
        room = min(32, max(width_mm(group.name) for group in groups))
        right = 5 + max(width_mm(text, 8) for text in [heading, *texts])
        panel = Panel(canvas, room + 13, 11, width - room - 13 - right, height, limits, (0, height))
        title = say("Change in {outcome}", outcome=fields(result)["outcome"])
        x_grid(panel, ticks(limits, 7, say, signed=True, form=result.settings.form), title, zero=0)
        panel.text(width - 1, panel.top + 2.5, heading, ha="right")
        panel.text(room + 9, panel.top + 2.5, "n", ha="right", style="italic")
        size = dot_size(len(changes))
        for group, text in zip(groups, texts, strict=True):
            colour, mean = canvas.series_colour(group.index), group.paired
            mean_at = height - (group.index + 0.74) * each
            own = group.subjects["change"]
            offsets = swarm(panel.x(own), size, 0.26 * each - size / 2) if len(own) else own
            panel.dots(own, mean_at + 0.38 * each + offsets, tint(colour, 0.55), size)
            whiskers(panel, [mean.conf_low], [mean.conf_high], [mean_at], colour, 1.8)
            panel.dots([mean.estimate], [mean_at], colour, 2.2, "D")
            level = panel.y(mean_at)
            wrapped(panel, 0.5, level, group.name, room, readable(colour), ha="left", weight=600)
            panel.text(room + 9, level, str(mean.n), ha="right")
            panel.text(width - 1, level, text, INK, ha="right")

    title = say("Change in {outcome} from {before} to {after}", **fields(result))
    note = say("Each dot is a subject. The diamond is the mean, with its 95% confidence interval.")
    return Plot("changes", title, note, draw, 17 + each * len(groups), main=True)
