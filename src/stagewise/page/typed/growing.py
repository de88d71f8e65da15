"""The curve of a test that is being typed, over the athlete's earlier ones."""

from collections.abc import Sequence
from functools import partial

from markupsafe import Markup

from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.marks import (
    coordinates,
    draw_curve,
    draw_samples,
    lactate_limits,
    load_limits,
    load_ticks,
    measured,
    ring_suspects,
)
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.page.curve import inline_svg
from stagewise.plots.canvas import FAINT, MUTED, Canvas, Plot
from stagewise.plots.panel import Panel, padded
from stagewise.text.loads import Loads

_WIDTH, _HEIGHT = 112, 80


def growing_curve(
    result: TestResult,
    earlier: Sequence[TestResult],
    planned: Sequence[float],
    loads: Loads,
    colour: str,
) -> Markup:
    on = partial(_draw, result, earlier, planned, loads)
    return inline_svg(Plot("curve", "", "", on, _HEIGHT, _WIDTH).drawn(loads.say, colour))


def _draw(
    result: TestResult,
    earlier: Sequence[TestResult],
    planned: Sequence[float],
    loads: Loads,
    canvas: Canvas,
) -> None:
    shown = [each for each in [*earlier, result] if measured(each)]
    across = padded([*planned, *(load_limits(shown, 0) if shown else ())] or [1], 0.06)
    up = lactate_limits(shown, [6])
    panel = Panel(canvas, 9, 12, _WIDTH - 12, _HEIGHT - 20, across, up)
    panel.y_axis(panel.number_ticks(up, 6), loads.say("Lactate (mmol/L)"))
    panel.x_axis(load_ticks(across, loads), loads.heading)
    for other in earlier:
        draw_curve(panel, other, FAINT, 1, for_athlete=True)
    if earlier and (last := measured(earlier[-1])):
        x, y = coordinates(last[-1:])
        name = test_name(earlier[-1].test, loads.say)[:24]
        panel.text(panel.x(x[0]) - 2, panel.y(y[0]), name, MUTED, size=7.5, ha="right")
    if result.status == "ok" and result.curve:
        draw_curve(panel, result, canvas.colour, 1.8, for_athlete=True)
    elif points := [point for point in measured(result) if not point.suspect]:
        panel.line(*coordinates(points), canvas.colour, 1.2)
    ring_suspects(panel, result)
    draw_samples(panel, result)
