"""The gas page's figures: oxygen uptake under its ceiling, and fuel or economy by load."""

from functools import partial

from stagewise.analyses.lactate.compute.gas.costs import has_vo2, steady_economy
from stagewise.analyses.lactate.compute.gas_results import ByLoad, Gas
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.figures.marks import load_limits, load_ticks
from stagewise.plots.canvas import ACCENT, INK, PAGE_WIDTH_MM, Canvas, Plot
from stagewise.plots.labels import spread
from stagewise.plots.panel import DASHED, Limits, Panel, padded
from stagewise.text.loads import Loads

_HALF_WIDTH, _HEIGHT = 84, 56


def gas_plots(result: TestResult, gas: Gas, loads: Loads) -> list[Plot]:
    say, x_limits = loads.say, load_limits([result], 0.06)
    if not any(map(has_vo2, result.test.samples)):
        return []
    plots = []
    if gas.series("fat"):
        draw = partial(_fuel, gas, x_limits, loads)
        note = say("At the stages where it could be measured.")
        plots.append(Plot("fuel", say("Fuel use"), note, draw, _HEIGHT, _HALF_WIDTH))
    elif economy := steady_economy(result):
        draw = partial(_economy, economy, x_limits, loads)
        note = say("The oxygen that a kilometre takes at each speed.")
        plots.append(Plot("economy", say("Running economy"), note, draw, _HEIGHT, _HALF_WIDTH))
    draw = partial(_oxygen, result, gas, x_limits, loads)
    note = say("Dots are the stages; diamonds mark the thresholds.")
    size = (_HEIGHT, _HALF_WIDTH) if plots else (1.4 * _HEIGHT, PAGE_WIDTH_MM)
    return [Plot("oxygen", say("Oxygen uptake"), note, draw, *size), *plots]


def _panel(canvas: Canvas, x_limits: Limits, y_limits: Limits, unit: str, loads: Loads) -> Panel:
    width, height = canvas.size
    panel = Panel(canvas, 8, 10, width - 11, height - 17, x_limits, y_limits)
    panel.y_axis(panel.number_ticks(y_limits, 6), unit)
    panel.x_axis(load_ticks(x_limits, loads, 6), loads.heading)
    return panel


def _oxygen(result: TestResult, gas: Gas, x_limits: Limits, loads: Loads, canvas: Canvas) -> None:
    stages = [point for point in result.points if has_vo2(point.sample)]
    stages = [point for point in stages if x_limits[0] <= (point.intensity or 0) <= x_limits[1]]
    key, unit, divisor, most = "vo2_per_kg", "mL/kg/min", 1, gas.vo2max_per_kg
    if not all(key in point.sample.measures for point in stages):
        key, unit, divisor, most = "vo2", "L/min", 1000, gas.vo2max and gas.vo2max / 1000
    x = [point.intensity or 0 for point in stages]
    y = [point.sample.measures[key] / divisor for point in stages]
    panel = _panel(canvas, x_limits, (0, 1.12 * max([most or 1, *y])), unit, loads)
    if most:
        panel.line(x_limits, [most, most], ACCENT, 1, linestyle=DASHED)
        name, level = canvas.say("VO₂max"), panel.y(most) + 2.2
        panel.box(panel.left, level - 1.6, panel.left + 13, level + 1.6, "white")
        panel.text(panel.left + 1, level, name, ACCENT, ha="left", weight=600)
    panel.line(x, y, canvas.colour, 1.5)
    panel.dots(x, y, INK, 1.8)
    marked = [(name, t) for name, t in result.anchors.items() if t.intensity and key in t.measures]
    if not marked:
        return
    centres = spread([panel.x(t.intensity) for _, t in marked], 15, panel.left + 7, panel.right - 5)
    for (name, threshold), centre in zip(marked, centres, strict=True):
        at, level = threshold.intensity or 0, threshold.measures[key] / divisor
        foot = [
            (panel.x(at), panel.y(level)),
            (panel.x(at), panel.bottom + 8),
            (centre, panel.bottom + 5.5),
        ]
        panel.strokes([foot], canvas.colour, 0.6, linestyle=DASHED)
        panel.dots([at], [level], canvas.colour, 2, "D", hollow=True)
        share = gas.percent_vo2max(threshold.measures)
        label = f"{name} {canvas.say.percent(share)}" if share else name
        panel.text(centre, panel.bottom + 3.2, label, canvas.colour, weight=600)


def _fuel(gas: Gas, x_limits: Limits, loads: Loads, canvas: Canvas) -> None:
    say = canvas.say
    fuels = [
        ("carbohydrate", say("Carbohydrate"), canvas.colour, "o"),
        ("fat", say("Fat"), ACCENT, "s"),
    ]
    hourly = {key: [60 * value for value in gas.series(key).values()] for key, *_ in fuels}
    x = list(gas.series("fat"))
    panel = _panel(canvas, x_limits, (0, 1.18 * max(map(max, hourly.values()))), say("g/h"), loads)
    ends = [panel.y(hourly[key][-1]) + 3.2 for key, *_ in fuels]
    for (key, name, colour, marker), level in zip(
        fuels, spread(ends, 4, panel.bottom, panel.top), strict=True
    ):
        panel.line(x, hourly[key], colour, 1.5)
        panel.dots(x, hourly[key], colour, 1.8, marker)
        end = max(panel.x(x[-1]) + 2, panel.left + 1.8 * len(name))
        panel.text(end, level, name, colour, ha="right", weight=600)


def _economy(economy: ByLoad, x_limits: Limits, loads: Loads, canvas: Canvas) -> None:
    """The axis spans at least 60 mL/kg/km, so that noise does not look like a trend."""
    x, y = list(economy), list(economy.values())
    middle = (min(y) + max(y)) / 2
    panel = _panel(canvas, x_limits, padded([*y, middle - 30, middle + 30], 0.1), "mL/kg/km", loads)
    panel.line(x, y, canvas.colour, 1.5)
    panel.dots(x, y, INK, 1.8)
