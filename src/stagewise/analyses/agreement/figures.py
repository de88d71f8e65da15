"""Bland and Altman's plot for each method, on shared axes."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analyses.agreement.wording import (
    AgreementResult,
    closest_method,
    form_of,
    name_of,
    scale,
    title,
)
from stagewise.plots.canvas import INK, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.frames import limits_of, margin_for, panels_across, ticks, whole
from stagewise.plots.labels import shorten, width_mm
from stagewise.plots.marks import cloud, dot_size, level_band, limit_lines, thinned
from stagewise.plots.panel import Limits, Panel
from stagewise.spec.model import Form
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised, label, quantity

_MOST_PANELS = 6
_MOST_DOTS = 200
_PANEL_MM = 50
_Points = list[tuple[Any, pd.DataFrame]]


def plots(result: AgreementResult, say: Language) -> list[Plot]:
    found = result.tables["agreement"]
    alike, unlike = (found[found["status"] == status] for status in ("ok", "other_unit"))
    closest = closest_method(result) if result.settings.criterion else None
    if closest and closest.Index not in alike.index[:_MOST_PANELS]:
        # The headline's method is always drawn.
        alike = alike.loc[[closest.Index, *alike.index.drop(closest.Index)]]
    made = [_differences(result, alike, say)] if len(alike) else []
    return made + ([_lines(result, unlike, say)] if len(unlike) else [])


def _points(result: AgreementResult, rows: pd.DataFrame) -> _Points:
    values = result.tables["values"]
    values = values.assign(
        mean=(values["method_value"] + values["criterion_value"]) / 2,
        difference=values["method_value"] - values["criterion_value"],
    )
    by_pair = values.groupby(["method", "criterion"])
    return [
        (row, thinned(by_pair.get_group((row.method, row.criterion)), "difference", _MOST_DOTS))
        for row in rows.head(_MOST_PANELS).itertuples()
    ]


def _differences(result: AgreementResult, rows: pd.DataFrame, say: Language) -> Plot:
    shown, write = _points(result, rows), scale(result, say)
    across = limits_of(*(points["mean"] for _, points in shown))
    up = limits_of([0], *([row.limit_low, row.limit_high, *p["difference"]] for row, p in shown))
    unit = quantity(result.settings, shown[0][0].criterion).unit
    names = [say("Mean of the two"), say("Difference")]
    x_title, y_title = (f"{name} ({unit})" if unit else name for name in names)

    def draw(canvas: Canvas, box: tuple[float, ...], row: Any, points: pd.DataFrame) -> None:
        levels = [row.limit_high, row.bias, row.limit_low]
        room = 2 + max(width_mm(write.signed(end), 8) for end in up)
        panel = _panel(
            canvas,
            box,
            room,
            across,
            up,
            x_title,
            name_of(result, row),
            2 * [form_of(result)],
            signed=True,
        )
        level_band(panel, row.bias_low, row.bias_high, canvas.colour)
        for level, at in zip(levels, limit_lines(panel, levels, 3.4), strict=True):
            panel.text(panel.right + 1, at, write.signed(level), INK, ha="left")
        size = dot_size(len(points)) - 0.3
        cloud(panel, points["mean"], points["difference"], tint(canvas.colour, 0.8), size)

    note = say(
        "Each dot is a test. The solid line is the bias, in its 95% confidence band, and the "
        "dashed lines are the 95% limits of agreement."
    )
    heading = say("{title}: Bland–Altman plots", title=title(result, say))
    return _grid("bland_altman", heading, note, y_title, shown, rows, draw, say)


def _lines(result: AgreementResult, rows: pd.DataFrame, say: Language) -> Plot:
    """Draws prediction lines, for units that differ so that a difference has no meaning."""
    settings, shown = result.settings, _points(result, rows)

    def draw(canvas: Canvas, box: tuple[float, ...], row: Any, points: pd.DataFrame) -> None:
        x, y = points["method_value"], points["criterion_value"]
        ends = np.array([x.min(), x.max()])
        line = row.line_intercept + row.line_slope * ends
        names = label(settings, row.method), label(settings, row.criterion)
        forms = [settings.form_of(row.method), settings.form_of(row.criterion)]
        panel = _panel(canvas, box, 3, limits_of(x), limits_of(y, line), *names, forms)
        cloud(panel, x, y, tint(canvas.colour, 0.8), dot_size(len(points)) - 0.3)
        panel.line(ends, line, INK, 1)

    note = say("Each dot is a test, and the line predicts the criterion from the method.")
    heading = say("{title}: prediction lines", title=title(result, say))
    return _grid("prediction_lines", heading, note, "", shown, rows, draw, say)


def _panel(
    canvas: Canvas,
    box: tuple[float, ...],
    room: float,
    across: Limits,
    up: Limits,
    x_title: str,
    heading: str,
    forms: list[Form],
    signed: bool = False,
) -> Panel:
    left, bottom, width, height = box
    marks = ticks(up, 6, canvas.say, signed=signed, form=forms[1])
    margin = margin_for(marks)
    panel = Panel(
        canvas, left + margin, bottom + 12, width - margin - room - 2, height - 19, across, up
    )
    panel.y_axis(marks)
    panel.x_axis(
        ticks(across, max(4, int(panel.width / 10)), canvas.say, form=forms[0]),
        shorten(x_title, width - 4, 8),
    )
    name = shorten(capitalised(heading), width - 3, 8)
    panel.text(left + 0.5, panel.top + 3.5, name, INK, ha="left", weight=600)
    return panel


def _grid(
    key: str,
    heading: str,
    note: str,
    y_title: str,
    shown: _Points,
    rows: pd.DataFrame,
    draw_one: Callable[[Canvas, tuple[float, ...], Any, pd.DataFrame], None],
    say: Language,
) -> Plot:
    across = panels_across(len(shown))
    each = _PANEL_MM if across > 1 else 70
    lines = math.ceil(len(shown) / across)

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        for index, (row, points) in enumerate(shown):
            line, column = divmod(index, across)
            box = (column * width / across, (lines - line - 1) * each, width / across, each)
            draw_one(canvas, box, row, points)
        if y_title:
            whole(canvas).text(0.5, height - 2.5, y_title, ha="left")

    if len(rows) > len(shown):
        note += " " + say("Only {n} of the table's rows are shown.", n=len(shown))
    if any(row.n > _MOST_DOTS for row, _ in shown):
        note += " " + say("{n} tests are drawn, evenly spaced by difference.", n=_MOST_DOTS)
    return Plot(key, heading, note, draw, each * lines + 5 * bool(y_title), main=True)
