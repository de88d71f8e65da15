"""An athlete's tests together: the curves overlaid, and the thresholds over time."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from stagewise.analyses.lactate.compute.history import first_and_latest
from stagewise.analyses.lactate.compute.outline import Anchor, Outline
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.zoning import Border, Zoning
from stagewise.analyses.lactate.figures.marks import (
    coordinates,
    draw_curve,
    heart_rates,
    lactate_limits,
    load_limits,
    load_ticks,
    measured,
    stages_within,
)
from stagewise.analyses.lactate.wording.names import test_name
from stagewise.plots.canvas import ACCENT, MARKERS, MUTED, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.labels import shorten
from stagewise.plots.panel import DASHED, Panel, padded
from stagewise.text.loads import Loads

_MOST_CURVES = 4


def history_plots(
    results: Sequence[TestResult], course: Sequence[Outline], zoning: Zoning, loads: Loads
) -> list[Plot]:
    """`results` may skip some tests. `course` has them all."""
    say, limit = loads.say, zoning.limit or Border()
    curved = [result for result in results if result.curve]
    shown = first_and_latest(curved, _MOST_CURVES)
    note = say("A curve further right means less lactate at the same load.")
    if len(shown) < len(curved):
        note += " " + say("The first test and the latest few are shown.")
    ranges = say("The upright lines show each measurement's 95% range.")
    return [
        Plot("curves", say("Your curves"), note, partial(_curves, shown, limit, loads), 92, 84),
        Plot(
            "thresholds",
            say("Your thresholds"),
            ranges,
            partial(_thresholds, course, limit, loads),
            92,
            84,
        ),
    ]


def _curves(results: Sequence[TestResult], limit: Border, loads: Loads, canvas: Canvas) -> None:
    width, height = canvas.size
    samples = [coordinates([p for p in measured(r) if not p.sample.excluded]) for r in results]
    x_limits = load_limits(results)
    y_limits = lactate_limits(results)
    panel = Panel(canvas, 7, 10, width - 9, height - 16, x_limits, y_limits)
    pulses = [heart_rates(stages_within(result, x_limits)) for result in results]
    strip = None
    if rates := [rate for each in pulses for _, rate in each]:
        tall = 0.33 * panel.height
        strip = replace(panel, bottom=panel.top - tall, height=tall, y_limits=padded(rates))
        strip.y_axis(strip.number_ticks(strip.y_limits, 4), canvas.say("Heart rate (bpm)"))
        _limit_line(strip, limit.heart_rate)
        panel = replace(panel, height=panel.height - tall - 9)
    panel.y_axis(panel.number_ticks(y_limits), canvas.say("Lactate (mmol/L)"))
    panel.x_axis(load_ticks(x_limits, loads), loads.heading)
    if limit.intensity:
        panel.line([limit.intensity] * 2, y_limits, ACCENT, 0.8, linestyle=DASHED)
    # Curves end too close together for labels on the lines; their upper left is always free.
    key = Panel(canvas, 9, panel.top - 18, 6, 16, (0, 1), (0, _MOST_CURVES))
    panel.box(key.left - 2, key.y(_MOST_CURVES - len(results)), 34, panel.top, "white")
    for index, (result, (x, y)) in enumerate(zip(results, samples, strict=True)):
        age = len(results) - 1 - index
        colour = tint(MUTED, 1.1 - 0.2 * age) if age else canvas.colour
        style: dict[str, Any] = {"linestyle": ["-", "-", (0, (4, 1.5)), (0, (1, 1.2))][age]}
        weight, row = 1.1 if age else 2, _MOST_CURVES - 0.5 - age
        draw_curve(panel, result, colour, weight, for_athlete=True, **style)
        if strip and pulses[index]:
            at, rate = zip(*pulses[index], strict=True)
            strip.line(at, rate, colour, weight, **style)
        panel.dots(x, y, colour, 1.6, MARKERS[age])
        key.line([0, 1], [row, row], colour, weight, **style)
        key.dots([0.5], [row], colour, 1.6, MARKERS[age])
        name = shorten(test_name(result.test, canvas.say), 36, 8)
        key.text(key.right + 1.5, key.y(row), name, MUTED if age else colour, ha="left")


def _thresholds(course: Sequence[Outline], limit: Border, loads: Loads, canvas: Canvas) -> None:
    width, height = canvas.size
    days = [test.date.toordinal() for test in course if test.date]
    dated = len(set(days)) == len(course) and days == sorted(days)
    times = days if dated else list(range(len(course)))
    series: dict[str, list[tuple[int, Anchor]]] = {"LT1": [], "LT2": []}
    for at, test in zip(times, course, strict=True):
        for name, threshold in test.anchors.items():
            if threshold.intensity:
                series[name].append((at, threshold))
    ends = [v for line in series.values() for _, t in line for v in t] + [limit.intensity]
    y_limits = padded([end for end in ends if end and abs(end) != float("inf")] or [1], 0.12)
    panel = Panel(canvas, 9, 10, width - 12, height - 16, padded(times, 0.16), y_limits)
    panel.y_axis(load_ticks(y_limits, loads), loads.heading)
    _limit_line(panel, limit.intensity)
    names = [shorten(test.name, 20, 8) for test in course]
    panel.x_axis(_spaced(panel, list(zip(times, names, strict=True))))
    for (name, line), colour, marker in zip(
        series.items(), (MUTED, canvas.colour), "so", strict=True
    ):
        if not line:
            continue
        x, y = [at for at, _ in line], [threshold.intensity or 0 for _, threshold in line]
        ranges = [
            [(panel.x(at), panel.y(end)) for end in (t.low, t.high)] for at, t in line if t.low
        ]
        panel.strokes(ranges, tint(colour, 0.45), 1.2)
        steps = [pair for pair in pairwise(zip(x, y, strict=True)) if _in_a_row(pair, times)]
        panel.lines([zip(*step, strict=True) for step in steps], colour, 1.5)
        panel.dots(x, y, colour, 2, marker)
        panel.text(panel.x(x[-1]) + 2, panel.y(y[-1]), name, colour, ha="left", weight=600)


def _limit_line(panel: Panel, level: float | None) -> None:
    if level and panel.y_limits[0] <= level <= panel.y_limits[1]:
        panel.line(panel.x_limits, [level, level], ACCENT, 0.8, linestyle=DASHED)
        name = panel.canvas.say("Your limit")
        panel.text(panel.left + 1, panel.y(level) + 2, name, ACCENT, ha="left")


def _in_a_row(pair: Sequence[tuple[int, float]], times: list[int]) -> bool:
    """No line bridges a test that lacks the threshold."""
    return bisect(times, pair[1][0]) - bisect(times, pair[0][0]) == 1


def _spaced(panel: Panel, ticks: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Drops labels that would crowd out the latest test's."""
    last, name = ticks[-1]
    clear = [
        (at, label)
        for at, label in ticks[:-1]
        if panel.x(last) - panel.x(at) > 0.75 * (len(name) + len(label)) + 1
    ]
    return [*clear, ticks[-1]]
