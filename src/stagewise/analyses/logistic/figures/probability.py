"""The data with the fitted probability, a panel for each predictor."""

import math

import numpy as np
import pandas as pd

from stagewise.analyses.logistic.wording.terms import LogisticResult, event_name
from stagewise.plots.canvas import ACCENT, INK, MUTED, Canvas, Plot
from stagewise.plots.frames import name_rows, panels_across, ticks, whole, wrapped, x_grid
from stagewise.plots.labels import shorten, width_mm
from stagewise.plots.marks import whiskers
from stagewise.plots.panel import Panel, Ticks, padded
from stagewise.text.language import Language
from stagewise.text.models.names import label

_MOST_PANELS = 6
_MOST_LEVELS = 8
_PANEL_MM = 54
# Above 1 and below 0, room for the rows themselves.
_RUG = 0.13


def percent_ticks(say: Language, step: int = 25) -> Ticks:
    return [(percent / 100, say.percent(percent)) for percent in range(0, 101, step)]


def probability_plot(result: LogisticResult, say: Language) -> Plot:
    tests, curves = result.tables["predictor_tests"], result.tables["curves"]
    names = list(tests.nsmallest(_MOST_PANELS, "p_value").sort_index()["predictor"])
    across = panels_across(len(names))
    shown = curves[curves["predictor"].isin(names)]
    levels = shown["level"].groupby(shown["predictor"]).count()
    each = max(_PANEL_MM if across > 1 else 70, 18 + 7 * min(levels.max(), _MOST_LEVELS))
    if levels.min():
        each = 20 + 9 * min(levels.max(), _MOST_LEVELS)
    height = 6 + each * math.ceil(len(names) / across)

    def draw(canvas: Canvas) -> None:
        width = canvas.size[0] / across
        for index, name in enumerate(names):
            row, column = divmod(index, across)
            box = (column * width, height - 6 - (row + 1) * each, width, each)
            (_categorical if levels[name] else _numeric)(canvas, box, result, name)
        title = say("Probability of {event}", event=event_name(result, say))
        whole(canvas).text(0.5, height - 2.5, shorten(title, canvas.size[0] - 2, 8), ha="left")

    notes = [
        say(
            "The fitted probability with its 95% confidence interval (Wald's, on the log-odds). "
            "Open circles are the shares observed in groups of rows."
        )
    ]
    if shown["conf_low"].isna().any():
        notes.append(say("A predictor that separates the data has no such interval."))
    points = result.tables["data_points"]
    if (levels == 0).any():
        notes.append(say("Bars count the rows with the event (above) and without it (below)."))
    if points["rounded"][points["predictor"].isin(names)].any():
        notes.append(say("Rows with nearly the same value share a bar."))
    if len(tests) > 1:
        notes.append(say("The fit is averaged over the other predictors; the circles are not."))
    if len(tests) > len(names):
        notes.append(say("Only the {n} predictors with the smallest p are shown.", n=len(names)))
    if levels.max() > _MOST_LEVELS:
        notes.append(say("Only a predictor's first {n} levels are shown.", n=_MOST_LEVELS))
    title = say("Fitted probability of {event}", event=event_name(result, say))
    return Plot("probability", title, " ".join(notes), draw, height, main=True)


def _of(result: LogisticResult, table: str, name: str) -> pd.DataFrame:
    return result.tables[table][result.tables[table]["predictor"] == name]


def _numeric(canvas: Canvas, box: tuple[float, ...], result: LogisticResult, name: str) -> None:
    left, bottom, width, height = box
    curve, bins, points = (_of(result, t, name) for t in ("curves", "observed", "data_points"))
    limits = padded(curve["x"], 0.02)
    panel = Panel(
        canvas, left + 10, bottom + 12, width - 14, height - 13, limits, (-_RUG, 1 + _RUG)
    )
    panel.y_axis(percent_ticks(canvas.say))
    panel.x_axis(
        ticks(limits, 8 if width > 100 else 5, canvas.say, form=result.settings.form_of(name))
    )
    wrapped(
        panel, panel.left + panel.width / 2, bottom + 4.3, label(result.settings, name), width - 8
    )
    x, low, high = curve[["x", "conf_low", "conf_high"]].to_numpy().T
    if not np.isnan(low).any():
        panel.area(x, low, high, canvas.colour, 0.16)
    panel.line(curve["x"], curve["probability"], canvas.colour, 1.8)
    panel.dots(bins["x"], bins["observed"], INK, 1.6, hollow=True)
    tallest = max(points["events"].max(), points["non_events"].max(), 2)
    for counts, base, side, colour in [("events", 1, 1, ACCENT), ("non_events", 0, -1, MUTED)]:
        rows = points[points[counts] > 0]
        x, start = panel.x(rows["x"]), base + side * 0.015
        end = start + side * (0.015 + (_RUG - 0.045) * rows[counts] / tallest)
        bars = np.column_stack([x, np.full(len(x), panel.y(start)), x, panel.y(end)])
        panel.strokes(bars.reshape(-1, 2, 2), colour, 0.7 if len(points) > 30 else 1.2)


def _categorical(canvas: Canvas, box: tuple[float, ...], result: LogisticResult, name: str) -> None:
    left, bottom, width, height = box
    fitted, seen = (_of(result, table, name).head(_MOST_LEVELS) for table in ("curves", "observed"))
    room = min(0.45 * width, max(7, *(width_mm(level, 8) for level in fitted["level"])))
    rows = -np.arange(len(fitted), dtype=float)
    panel = Panel(
        canvas, left + room + 3, bottom + 12, width - room - 9, height - 18, (0, 1),
        (rows[-1] - 0.5, 0.5),
    )  # fmt: skip
    heading = shorten(label(result.settings, name), width - 4, 8)
    panel.text(left + 0.5, panel.top + 2.5, heading, ha="left")
    x_grid(panel, percent_ticks(canvas.say, 25 if panel.width > 50 else 50), "")
    name_rows(panel, list(rows), list(fitted["level"]), room)
    whiskers(panel, fitted["conf_low"], fitted["conf_high"], rows, canvas.colour)
    panel.dots(fitted["probability"], rows, canvas.colour, 2.4)
    panel.dots(
        seen["observed"], rows - min(0.42, 2.3 * len(rows) / panel.height), INK, 1.6, hollow=True
    )
