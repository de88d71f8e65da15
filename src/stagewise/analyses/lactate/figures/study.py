"""A whole study's figures: courses over time, and mean curves."""

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

import pandas as pd

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.history import Marker, marker_value
from stagewise.analyses.lactate.compute.time_points import Design
from stagewise.analyses.lactate.figures.marks import load_ticks
from stagewise.analyses.lactate.wording.names import group_name, time_name
from stagewise.plots.canvas import FAINT, INK, MARKERS, MUTED, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.labels import shorten
from stagewise.plots.panel import Limits, Panel, padded
from stagewise.text.language import Language
from stagewise.text.loads import Loads

MOST_GROUPS = 9
MOST_TIMES = 12
_MOST_CURVE_TIMES = 6
_PANELS_ACROSS = 3
_ROW_HEIGHT = 66

Course = list[tuple[float, float]]
"""One athlete's (index of the time, threshold)."""


def study_plots(result: LactateResult, say: Language, fewest: int = 1) -> list[Plot]:
    """The athletes of a named group with fewer than `fewest` are not drawn."""
    loads = Loads(result.settings.unit, say)
    design = result.design
    groups = design.groups[:MOST_GROUPS]
    height = _ROW_HEIGHT * math.ceil(len(groups) / _PANELS_ACROSS)
    cut = say("Only the first {n} groups are drawn.", n=MOST_GROUPS)
    cut = f" {cut}" if len(design.groups) > MOST_GROUPS else ""
    note = say(
        "Thin lines and small dots are athletes. Heavy dots are the means, where at least half "
        "were tested."
    )
    means = result.tables["descriptives"]
    imputed = set(means.loc[means["unreached"] > 0, "measure"])
    beyond = say("Thresholds outside the tested range are not drawn, but count in the means.")
    markers: list[Marker] = ["lt2", "lt1"]
    plots = [
        Plot(
            f"{marker}-courses",
            say("{threshold} from test to test", threshold=marker.upper())
            if len(design.times) > 1
            else say("{threshold} of each athlete", threshold=marker.upper()),
            note + (f" {beyond}" if marker in imputed else "") + cut,
            partial(_courses, design, *_course_points(result, marker, fewest), loads),
            height,
            main=True,
        )
        for marker in markers
        if result.tables["tests"][marker].notna().any()
    ]
    curves = _well_attended(result.tables["mean_curves"])
    if len(counts := curves["n"]):
        note = say(
            "The mean load at each lactate level, over the tests whose curve crosses all five "
            "levels: {fewest} to {most} for each line, and not always of the same athletes.",
            fewest=counts.min(),
            most=counts.max(),
        )
        draw = partial(_mean_curves, design, curves, loads)
        plots.append(
            Plot("mean-curves", say("Mean lactate curves"), note + cut, draw, height + 7, main=True)
        )
    return plots


def _well_attended(means: pd.DataFrame) -> pd.DataFrame:
    """The mean of the few who came back, often the best, would look like the squad's progress."""
    return means[2 * means["n"] >= means.groupby("group")["n"].transform("max")]


def _group_panels(
    canvas: Canvas, design: Design, x_limits: Limits, y_limits: Limits
) -> dict[str, Panel]:
    groups = design.groups[:MOST_GROUPS]
    width, height = canvas.size
    share = width / min(len(groups), _PANELS_ACROSS)
    panels = {}
    for index, group in enumerate(groups):
        row, column = divmod(index, _PANELS_ACROSS)
        bottom, headroom = height - (row + 1) * _ROW_HEIGHT + 10, 11 if any(groups) else 7
        panel = panels[group] = Panel(
            canvas, column * share + 9, bottom, share - 12, _ROW_HEIGHT - 10 - headroom,
            x_limits, y_limits,
        )  # fmt: skip
        if any(groups):
            name = shorten(group_name(group, canvas.say), share - 6, 9)
            panel.text(
                column * share + 1, panel.top + 8.5, name, INK, ha="left", weight=600, size=9
            )
    return panels


def _drawn_times(design: Design) -> dict[str, int]:
    return {time: index for index, time in enumerate(design.times[:MOST_TIMES])}


def _course_points(
    result: LactateResult, marker: Marker, fewest: int
) -> tuple[dict[str, list[Course]], pd.DataFrame]:
    """Each group's courses, and the means."""
    design, times = result.design, _drawn_times(result.design)
    lines: dict[str, dict[str, Course]] = defaultdict(lambda: defaultdict(list))
    for record in result.records:
        group, time = design.cell(record.result)
        if (value := marker_value(record.result, marker)) and time in times:
            lines[group][record.result.test.subject].append((times[time], value))
    means = result.tables["descriptives"]
    means = means[(means["measure"] == marker) & means["mean"].notna() & means["time"].isin(times)]
    drawn = {g: list(own.values()) for g, own in lines.items() if len(own) >= fewest or not g}
    return drawn, _well_attended(means)


def _courses(
    design: Design,
    lines: Mapping[str, list[Course]],
    means: pd.DataFrame,
    loads: Loads,
    canvas: Canvas,
) -> None:
    times = _drawn_times(design)
    values = [y for own in lines.values() for line in own for _, y in line]
    y_limits = padded([*values, *means["mean"]] or [1], 0.08)
    for group, panel in _group_panels(canvas, design, (-0.4, len(times) - 0.6), y_limits).items():
        panel.y_axis(load_ticks(y_limits, loads, 7), loads.heading)
        room = max(panel.width / len(times) - 1, 14)
        panel.x_axis(
            [(i, shorten(time_name(t, design, canvas.say), room, 8)) for t, i in times.items()]
        )
        own = lines.get(group, [])
        pale = tint(FAINT, 1 if len(own) < 40 else 0.55)
        panel.lines([zip(*line, strict=True) for line in own if line], pale, 0.6)
        spots = [spot for line in own if len(own) < 40 or len(line) == 1 for spot in line]
        panel.dots([x for x, _ in spots], [y for _, y in spots], FAINT, 1.3)
        rows = means[means["group"] == group]
        if len(rows):
            x = [times[time] for time in rows["time"]]
            panel.line(x, rows["mean"], canvas.colour, 2)
            panel.dots(x, rows["mean"], canvas.colour, 2.4)


def _mean_curves(design: Design, curves: pd.DataFrame, loads: Loads, canvas: Canvas) -> None:
    times = [time for time in design.times if time in set(curves["time"])][:_MOST_CURVE_TIMES]
    curves = curves[curves["time"].isin(times)]
    x_limits = padded(curves["intensity"], 0.08)
    shades = [tint(MUTED, 0.3 + 0.7 * index / len(times)) for index in range(len(times) - 1)]
    styles = dict(zip(times, zip([*shades, canvas.colour], MARKERS, strict=False), strict=True))
    for group, panel in _group_panels(canvas, design, x_limits, (1.8, 4.2)).items():
        panel.y_axis(panel.number_ticks((2, 4), 5), canvas.say("Lactate (mmol/L)"))
        panel.x_axis(load_ticks(x_limits, loads, 5), loads.heading)
        for time, rows in curves[curves["group"] == group].groupby("time", sort=False):
            colour, marker = styles[time]
            panel.line(rows["intensity"], rows["lactate"], colour, 1.3)
            panel.dots(rows["intensity"], rows["lactate"], colour, 1.7, marker)
    for index, (time, (colour, marker)) in enumerate(styles.items()):
        key = Panel(canvas, 9 + 27 * index, 2, 6, 2, (-1, 1), (-1, 1))
        key.line([-1, 1], [0, 0], colour, 1.3)
        key.dots([0], [0], colour, 1.7, marker)
        key.text(key.right + 1, 3, shorten(time_name(time, design, canvas.say), 18, 8), ha="left")
