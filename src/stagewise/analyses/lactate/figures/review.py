"""One test for the tester: the curve and its construction, the residuals, and every method."""

import math
from dataclasses import replace
from functools import partial

from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.figures.marks import (
    draw_curve,
    draw_samples,
    lactate_limits,
    load_limits,
    load_ticks,
    ring_suspects,
)
from stagewise.analyses.lactate.wording.methods import curve_name
from stagewise.analyses.lactate.wording.review import method_rows, ranked
from stagewise.plots.canvas import ACCENT, FAINT, INK, MUTED, RULE, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.panel import DASHED, Panel
from stagewise.text.loads import Loads

_SIZE = 7.5


def review_plot(result: TestResult, chosen: tuple[str, str], loads: Loads, labelled: bool) -> Plot:
    """`chosen` names the methods for LT1 and LT2. Unless `labelled`, a template names the rows."""
    say = loads.say
    note = say(
        "Left: the curve with its 95% band and, dashed, how LT1 and LT2 were found; below it, the "
        "residuals of the line, quadratic and cubic. Right: each method with its 95% interval. An "
        "arrow marks an open end, and a ring a suspect sample."
    )
    if chosen[0].startswith("rise_"):
        note += " " + say("LT1 lies on the robust curve, which is dashed too.")
    count = len(ranked(result))
    height = max(80, count * row_height(count) + 10)
    draw = partial(_draw, result, chosen, loads, labelled)
    return Plot("test", say("Curve, residuals and methods"), note, draw, height)


def row_height(count: int) -> float:
    """The methods' rows start at the figure's top."""
    return min(max(3.6, 70 / count), 6, 190 / count)


def _draw(
    result: TestResult, chosen: tuple[str, str], loads: Loads, labelled: bool, canvas: Canvas
) -> None:
    height = canvas.size[1]
    marks = {
        "LT1": result.details.provisional.get(chosen[0], result.lt1),
        "LT2": result.details.provisional.get(chosen[1], result.lt2),
    }
    panel = Panel(canvas, 7, 31, 80, height - 37, load_limits([result]), lactate_limits([result]))
    panel.y_axis(panel.number_ticks(panel.y_limits, 6), canvas.say("Lactate (mmol/L)"), _SIZE)
    draw_curve(panel, result, canvas.colour, 1.4, band=True)
    _constructions(panel, marks)
    ring_suspects(panel, result)
    draw_samples(panel, result, 1.9)
    _residuals(replace(panel, bottom=9, height=14), result, loads)
    answers = ranked(result)
    tall = len(answers) * row_height(len(answers))
    rows = replace(panel, left=124, bottom=height - tall, width=39, height=tall)
    _methods(rows, answers, dict(zip(chosen, marks, strict=True)), loads)
    for index, row in enumerate(method_rows(result, chosen, loads) if labelled else ()):
        level, marker = height - (index + 0.5) * tall / len(answers), row["marks"].upper() or None
        style = {"ha": "right", "size": _SIZE, "weight": 600 if marker else 400}
        rows.text(rows.left - 2, level, row["name"], _colour(rows, marker), **style)
        rows.text(canvas.size[0], level, row["value"], _colour(rows, marker), **style)


def _colour(panel: Panel, marker: str | None) -> str:
    return {"LT1": ACCENT, "LT2": panel.canvas.colour, None: MUTED}[marker]


def _constructions(panel: Panel, marks: dict[str, Threshold]) -> None:
    for name, threshold in marks.items():
        if threshold.intensity and threshold.lactate is not None:
            colour = _colour(panel, name)
            for x, y in threshold.construction:
                panel.line(x, y, colour, 0.7, linestyle=DASHED)
            panel.dots([threshold.intensity], [threshold.lactate], colour, 1.8, "D", hollow=True)
            at = panel.x(threshold.intensity) - 1.5, panel.y(threshold.lactate) + 2.4
            panel.text(*at, name, colour, ha="right", weight=600, size=_SIZE)


def _residuals(panel: Panel, result: TestResult, loads: Loads) -> None:
    say = panel.canvas.say
    largest = max([0.2, *(abs(value) for fit in result.details.fits for _, value in fit.residuals)])
    reach = math.ceil(5 * largest) / 5 if largest < 2 else math.ceil(largest)
    panel = replace(panel, y_limits=(-1.1 * reach, 1.1 * reach))
    panel.y_axis([(at, say.plain(at)) for at in (-reach, 0, reach)], size=_SIZE)
    panel.text(1, panel.top + 3, say("Residuals"), ha="left", size=_SIZE)
    panel.x_axis(load_ticks(panel.x_limits, loads), loads.heading, drop=0.01, size=_SIZE)
    styles = zip((FAINT, tint(ACCENT, 0.75), INK), "s^o", strict=True)
    for index, (fit, (colour, marker)) in enumerate(zip(result.details.fits, styles, strict=False)):
        x, y = zip(*fit.residuals, strict=True)
        panel.line(x, y, colour, 0.7)
        panel.dots(x, y, colour, 1.5, marker)
        key = Panel(panel.canvas, 26 + 21 * index, panel.top + 2, 2, 2, (-1, 1), (-1, 1))
        key.dots([0], [0], colour, 1.5, marker)
        key.text(key.right + 0.5, key.y(0), curve_name(fit.curve, say), ha="left", size=_SIZE)


def _methods(panel: Panel, answers: list[Threshold], chosen: dict[str, str], loads: Loads) -> None:
    panel = replace(panel, y_limits=(0.5 - len(answers), 0.5))
    ticks = load_ticks(panel.x_limits, loads, 5)
    upright = [[(panel.x(at), panel.bottom), (panel.x(at), panel.top)] for at, _ in ticks]
    panel.strokes(upright, RULE, 0.5)
    panel.x_axis(ticks, loads.heading, size=_SIZE)
    rows: dict[str, list[tuple[int, Threshold]]] = {}
    for row, answer in enumerate(answers):
        if answer.intensity:
            rows.setdefault(_colour(panel, chosen.get(answer.method)), []).append((-row, answer))
    for colour, members in rows.items():
        bars = []
        for row, answer in members:
            level = panel.y(row)
            ends = [answer.low or answer.intensity or 0, answer.high or answer.intensity or 0]
            bars.append([(panel.x(end), level) for end in ends])
            for end in filter(math.isinf, ends):
                tip, back = panel.x(end), panel.x(end) - math.copysign(1, end)
                bars.append([(back, level - 0.7), (tip, level), (back, level + 0.7)])
        panel.strokes(bars, colour, 0.8)
        panel.dots([a.intensity or 0 for _, a in members], [row for row, _ in members], colour, 1.6)
