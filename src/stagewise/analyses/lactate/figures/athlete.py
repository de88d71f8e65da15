"""The athlete's large figure: heart rate above, lactate below, over the zones."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.marks import (
    athletes_curve,
    draw_curve,
    draw_samples,
    heart_rates,
    lactate_limits,
    load_limits,
    measured,
    stages_within,
)
from stagewise.plots.canvas import ACCENT, INK, MUTED, Canvas, Plot
from stagewise.plots.colours import tint, zone_colours
from stagewise.plots.labels import spread
from stagewise.plots.panel import DASHED, Panel, padded
from stagewise.text.loads import Loads

ZONE_STRIP = 4.6
_REST_ROOM = 12


def curve_plot(record: Record, loads: Loads, show_zones: bool) -> Plot:
    say, result = loads.say, record.result
    points = measured(result)
    notes = [say("Dots are the blood samples.")]
    if result.status == "ok" and (curve := athletes_curve(result)):
        notes.append(
            say("The line is the fitted curve, with its 95% range; diamonds mark the thresholds.")
        )
        if curve.unsupported:
            notes.append(say("It has a gap where the samples lie too far apart to draw it."))
    if any(point.sample.at_most for point in points):
        notes.append(say("A triangle is a reading at the meter's lower limit."))
    if any(point.sample.excluded for point in points):
        notes.append(say("Samples that were left out are hollow, or off the scale."))
    draw = partial(_draw, record, loads, show_zones)
    return Plot("curve", say("Your lactate curve"), " ".join(notes), draw, height=108)


def _draw(record: Record, loads: Loads, show_zones: bool, canvas: Canvas) -> None:
    say, result = canvas.say, record.result
    width, height = canvas.size
    x_limits = load_limits([result], 0.06)
    stages = stages_within(result, x_limits)
    rest = [p.sample for p in result.points if p.sample.role == "rest" and not p.sample.excluded]
    resting = [sample.lactate for sample in rest if sample.lactate is not None]
    pulses = heart_rates(stages)
    y_limits = lactate_limits([result], resting)
    zoned = show_zones and any(border.intensity for border in record.zoning.borders)

    left, bottom, top = 7.0, 10 + (ZONE_STRIP if zoned else 0), height - 8
    whole = Panel(canvas, left, bottom, width - left, top - bottom, x_limits, y_limits)
    if resting:
        whole = replace(whole, left=left + _REST_ROOM, width=whole.width - _REST_ROOM)
    for_pulses = 0.15 * height
    panel = replace(whole, height=whole.height - (for_pulses + 8 if pulses else 0))
    if zoned:
        draw_zones(whole, record)
    grid = replace(panel, left=left, width=width - left)
    levels = grid.number_ticks(y_limits, max(5, int(panel.height / 7)))
    grid.y_axis(levels)
    _heading(
        whole,
        left,
        _clear_of(panel.y(levels[-1][0]), panel.top - 3),
        say("Lactate (mmol/L)"),
        canvas.colour,
    )
    ticks = [(p.intensity or 0, loads.stage(p.intensity)) for p in stages]
    panel.x_axis(ticks, loads.heading, drop=ZONE_STRIP if zoned else 0)
    if resting:
        strip = replace(panel, left=left, width=_REST_ROOM, x_limits=(-1, 1))
        strip.dots([0] * len(resting), resting, INK, 2.2)
        strip.x_axis([(0, say("Rest"))], drop=ZONE_STRIP if zoned else 0)
    _threshold_lines(whole, record, loads)
    if pulses:
        _heading(whole, left, top - 3, say("Heart rate (bpm)"), ACCENT)
        _heart_rate(
            replace(whole, bottom=top - 5.5 - for_pulses, height=for_pulses), pulses, result
        )
    curve = athletes_curve(result)
    draw_curve(panel, result, canvas.colour, 1.8, band=True, for_athlete=True)
    draw_samples(panel, result)
    for threshold in result.anchors.values():
        is_marked = threshold.lactate and record.zoning.allows(threshold.intensity)
        if curve and threshold.intensity and is_marked:
            level = np.interp([threshold.intensity], curve.intensity, curve.lactate)
            panel.dots([threshold.intensity], level, canvas.colour, 2.2, "D", True)


def _clear_of(line: float, y: float) -> float:
    """`y`, moved if need be so that a heading there does not lie on the grid line."""
    return line + math.copysign(max(abs(y - line), 2.6), y - line)


def _heading(panel: Panel, left: float, y: float, text: str, colour: str) -> None:
    panel.text(left + 1.5, y, text, colour, ha="left", weight=600, size=8.5)


def draw_zones(panel: Panel, record: Record) -> None:
    """A zone whose borders are not both known in load is left blank."""
    first, last = panel.x_limits
    spans = [
        (low.intensity if low else first, high.intensity if high else last)
        for low, high in record.zoning.zones
    ]
    if spans[0][1] is None:
        # Nothing is lost by going easier than the second zone, so it reaches to the edge.
        spans[1] = first, spans[1][1]
    is_named = False
    for index, (start, end) in enumerate(spans):
        if start is None or end is None or panel.x(end) <= panel.x(start):
            continue
        left, right = panel.x(start), panel.x(end)
        fill, ink = zone_colours(index, len(spans))
        panel.box(
            left, panel.bottom, right, panel.top, tint(fill, 0.26 - 0.17 * index / len(spans))
        )
        panel.box(left, panel.bottom - ZONE_STRIP, right, panel.bottom, fill)
        if right - left > 2.5:
            # The first that has room for the word says what the numbers are.
            name = str(index + 1)
            if not is_named and right - left > 13:
                name, is_named = panel.canvas.say("Zone {n}", n=name), True
            panel.text((left + right) / 2, panel.bottom - ZONE_STRIP / 2, name, ink, weight=600)


def _threshold_lines(panel: Panel, record: Record, loads: Loads) -> None:
    """Under a limit, its line takes the place of those beyond it."""
    anchors, zoning = record.result.anchors.items(), record.zoning
    found = {name: at for name, t in anchors if (at := t.intensity) and zoning.allows(at)}
    if zoning.limit and zoning.limit.intensity:
        found[loads.say("Your limit")] = zoning.limit.intensity
    labels = {panel.x(at): f"{name}  {loads.with_unit(at)}" for name, at in found.items()}
    if not labels:
        return
    room = 1.75 * max(map(len, labels.values())) + 3
    centres = spread(list(labels), room, panel.left + room / 2, panel.right - room / 2)
    for (at, label), centre in zip(labels.items(), centres, strict=True):
        line = [(at, panel.bottom), (at, panel.top), (centre, panel.top + 2.5)]
        panel.strokes([line], panel.canvas.colour, 0.8, linestyle=DASHED)
        panel.text(centre, panel.top + 5, label, panel.canvas.colour, weight=600, size=9.5)


def _heart_rate(strip: Panel, pulses: list[tuple[float, float]], result: TestResult) -> None:
    loads, rates = zip(*pulses, strict=True)
    strip = replace(strip, y_limits=padded(rates, 0.01))
    strip.line(loads, rates, ACCENT, 1.1)
    strip.dots(loads, rates, ACCENT, 1.7, "s")
    dashed = [strip.x(t.intensity) for t in (result.lt1, result.lt2) if t.intensity]
    free_from = 0.0
    for load, rate in pulses:
        at = strip.x(load) - 1
        at = next((line - 3 for line in dashed if abs(at - line) < 3), at)
        if at > free_from:
            strip.text(at, strip.y(rate) + 3, strip.canvas.say.number(rate), MUTED)
            free_from = at + 5
