"""The curves of an athlete's bouts."""

from collections.abc import Sequence
from functools import partial

from stagewise.analyses.mlss.compute.verdicts import FIRST_MINUTE, LAST_MINUTE, Judged, measured
from stagewise.plots.canvas import ACCENT, MARKERS, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.labels import spread
from stagewise.plots.panel import DASHED, Panel
from stagewise.text.loads import Loads


def bouts_plot(bouts: Sequence[Judged], loads: Loads) -> Plot:
    say = loads.say
    note = say("Solid lines were steady, and dashed ones were not. The shaded minutes count.")
    return Plot("bouts", say("Lactate during your bouts"), note, partial(_draw, bouts, loads), 78)


def _draw(bouts: Sequence[Judged], loads: Loads, canvas: Canvas) -> None:
    say, (width, height) = canvas.say, canvas.size
    curves = [
        [(r.minute, r.lactate or 0) for r in measured(each.bout) if r.minute >= 0] for each in bouts
    ]
    longest = max(LAST_MINUTE, *(curve[-1][0] for curve in curves))
    highest = max(lactate for curve in curves for _, lactate in curve)
    panel = Panel(canvas, 8, 11, width - 30, height - 18, (-0.5, longest + 0.5), (0, 1.1 * highest))
    shade = tint(canvas.colour, 0.07)
    panel.box(panel.x(FIRST_MINUTE), panel.bottom, panel.x(LAST_MINUTE), panel.top, shade)
    panel.y_axis(panel.number_ticks(panel.y_limits), say("Lactate (mmol/L)"))
    panel.x_axis(panel.number_ticks(panel.x_limits, 8), say("Minutes"))
    levels = spread([panel.y(curve[-1][1]) for curve in curves], 4, panel.bottom, panel.top)
    for index, (each, curve, level) in enumerate(zip(bouts, curves, levels, strict=True)):
        is_steady, marker = each.verdict == "steady", MARKERS[index % len(MARKERS)]
        colour, (x, y) = canvas.colour if is_steady else ACCENT, zip(*curve, strict=True)
        panel.line(x, y, colour, 1.5, linestyle="-" if is_steady else DASHED)
        panel.dots(x, y, colour, marker=marker)
        key = Panel(canvas, panel.right + 2, level - 1, 2, 2, (0, 1), (0, 1))
        key.dots([0.5], [0.5], colour, marker=marker)
        label = loads.stage_with_unit(each.bout.intensity)
        panel.text(key.right + 1.5, level, label, colour, ha="left", weight=600)
