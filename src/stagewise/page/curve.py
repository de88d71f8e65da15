"""A test's curve for the page, and where on it the browser is to put the handles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from markupsafe import Markup

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.athlete import ZONE_STRIP, draw_zones
from stagewise.analyses.lactate.figures.marks import (
    draw_curve,
    draw_samples,
    heart_rates,
    lactate_limits,
    load_limits,
    ring_suspects,
    stages_within,
)
from stagewise.plots.canvas import ACCENT, FAINT, MUTED, Canvas, Plot
from stagewise.plots.panel import Limits, Panel, padded
from stagewise.text.loads import Loads

WIDTH, HEIGHT = 174, 104
MOST_EARLIER = 3
_LEFT, _RIGHT, _BOTTOM, _TOP = 8, 172, 15, 74


@dataclass(frozen=True)
class Picture:
    svg: Markup
    x_limits: Limits
    y_limits: Limits

    def left(self, intensity: float) -> float:
        """In percent of the picture's width."""
        return round(100 * float(np.interp(intensity, self.x_limits, (_LEFT, _RIGHT))) / WIDTH, 2)

    def top(self, lactate: float) -> float:
        height = float(np.interp(lactate, self.y_limits, (_BOTTOM, _TOP)))
        return round(100 * (1 - height / HEIGHT), 2)


def draw(
    result: TestResult,
    earlier: Sequence[TestResult],
    record: Record,
    loads: Loads,
    colour: str,
) -> Picture:
    limits = load_limits([result], 0.05), lactate_limits([result])
    on = partial(_draw, result, earlier, record, loads, limits)
    plot = Plot("curve", "", "", on, HEIGHT, WIDTH)
    return Picture(inline_svg(plot.drawn(loads.say, colour)), *limits)


def inline_svg(canvas: Canvas) -> Markup:
    # The first list need not wait for matplotlib.
    from stagewise.plots.drawing import render

    svg = render(canvas, "svg").decode()
    return Markup(svg[svg.index("<svg") :])


def _draw(
    result: TestResult,
    earlier: Sequence[TestResult],
    record: Record,
    loads: Loads,
    limits: tuple[Limits, Limits],
    canvas: Canvas,
) -> None:
    say = canvas.say
    panel = Panel(canvas, _LEFT, _BOTTOM, _RIGHT - _LEFT, _TOP - _BOTTOM, *limits)
    stages = stages_within(result, panel.x_limits)
    if has_zones := any(border.intensity for border in record.zoning.borders):
        draw_zones(panel, record)
    panel.y_axis(panel.number_ticks(panel.y_limits, 7), say("Lactate (mmol/L)"))
    ticks = [(p.intensity or 0, loads.stage(p.intensity)) for p in stages]
    panel.x_axis(ticks, loads.heading, drop=ZONE_STRIP if has_zones else 0)
    for other in earlier:
        draw_curve(panel, other, FAINT, 1, for_athlete=True)
    draw_curve(
        panel, result, canvas.colour, 1.8, band=True, for_athlete=record.result.status == "ok"
    )
    ring_suspects(panel, result)
    draw_samples(panel, result)
    if pulses := heart_rates(stages):
        at, rates = zip(*pulses, strict=True)
        strip = Panel(canvas, _LEFT, _TOP + 7, panel.width, 11, limits[0], padded(rates, 0.01))
        strip.text(_LEFT - 3, strip.top + 1.5, say("Heart rate (bpm)"), ACCENT, ha="left")
        strip.line(at, rates, ACCENT, 1.1)
        strip.dots(at, rates, ACCENT, 1.6, "s")
        if len(pulses) <= 20:
            for load, rate in pulses:
                strip.text(strip.x(load), strip.y(rate) + 2.6, say.number(rate), MUTED, size=7.5)
