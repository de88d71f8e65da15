"""The figures of a polynomial regression."""

import math
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analyses.polynomial.wording.misfit import stretches
from stagewise.analyses.polynomial.wording.readings import (
    Polynomial,
    first_predictor_scale,
    predictor_value,
)
from stagewise.analyses.polynomial.wording.surface import block_names
from stagewise.plots.canvas import ACCENT, FAINT, INK, MUTED, Canvas, Plot
from stagewise.plots.colours import readable, tint
from stagewise.plots.frames import framed, limits_of
from stagewise.plots.labels import shorten, spread, width_mm
from stagewise.plots.marks import cloud, dot_size
from stagewise.plots.panel import DASHED, Panel, padded
from stagewise.plots.regression import curve_with_band, noting_thinned, residual_plots, shown_rows
from stagewise.text.language import Language
from stagewise.text.models.names import degree_name, label, titled_with

_MOST_SOLUTIONS = 6
_SLICE_MM = 66
_PAGE_MM = 210


def plots(result: Polynomial, say: Language) -> list[Plot]:
    tables = result.tables
    if "curve" in tables:
        found = [_curve(result, say)]
    else:
        found = [_slices(result, say)] if "slices" in tables else []
        found.append(_observed_and_fitted(result, say))
    found = [noting_thinned(plot, tables["observations"], say) for plot in found]
    found += residual_plots(tables["observations"], say, result.settings.form)
    found += [_overfitting(result, say)] if len(tables["steps"]) > 1 else []
    return titled_with(label(result.settings, result.settings.outcome), found, say)


def _forms(result: Polynomial, across: str) -> dict[str, Any]:
    return {"form": result.settings.form, "x_form": result.settings.form_of(across)}


def _curve(result: Polynomial, say: Language) -> Plot:
    settings, tables = result.settings, result.tables
    name, curve = tables["predictors"].predictor[0], tables["curve"]
    rows = shown_rows(tables["observations"])
    names = {"predictor": label(settings, name), "outcome": label(settings, settings.outcome)}
    solutions = tables.get("solutions", pd.DataFrame({"estimate": []})).dropna(subset="estimate")
    marked = 0 < len(solutions) <= _MOST_SOLUTIONS

    def draw(canvas: Canvas) -> None:
        x, y = padded(curve.x, 0.03), limits_of(rows.observed, curve.pred_low, curve.pred_high)
        y = (y[0] - 0.08 * (y[1] - y[0]), y[1]) if marked else y
        titles = (names["predictor"], names["outcome"])
        panel = framed(canvas, (0, canvas.size[0] - 3), x, y, titles, **_forms(result, name))
        for stretch in stretches(result):
            panel.area(np.array(stretch), np.full(2, y[0]), np.full(2, y[1]), ACCENT, 0.08)
        for end in (curve.pred_low, curve.pred_high):
            panel.line(curve.x, end, tint(canvas.colour, 0.5), 0.7, linestyle=DASHED)
        points = INK if len(rows) <= 30 else tint(MUTED, 0.7)
        cloud(panel, rows[f"at_{name}"], rows.observed, points, dot_size(len(rows)))
        curve_with_band(panel, curve, canvas.colour)
        if marked:
            _mark_solutions(panel, solutions, result)

    note = say(
        "Dots are the data. The band is the curve's 95% confidence interval, and the dashed lines "
        "bound 95% of new values."
    )
    if "covariates" in tables:
        note += " " + say("The curve is adjusted for the covariates; the dots are not.")
    if stretches(result):
        note += " " + say("In the shaded stretches, the curve misses the data.")
    if marked:
        note += " " + say("Diamonds mark where the curve reaches the values asked for.")
    return Plot(
        "curve", say("How {outcome} varies with {predictor}", **names), note, draw, 80, main=True
    )


def _mark_solutions(panel: Panel, solutions: pd.DataFrame, result: Polynomial) -> None:
    write = first_predictor_scale(result, panel.canvas.say)
    texts = [write(x) for x in solutions.estimate]
    room = max(map(width_mm, texts)) + 1.5
    places = spread(panel.x(solutions.estimate), room, panel.left + room / 2, panel.right - 2)
    for row, text, at in zip(solutions.itertuples(), texts, places, strict=True):
        x, y = panel.x(row.estimate), panel.y(row.target)
        guide = [(panel.left, y), (x, y), (x, panel.bottom + 6), (at, panel.bottom + 4.3)]
        panel.strokes([guide], ACCENT, 0.6)
        panel.text(at, panel.bottom + 2.3, text, ACCENT, weight=600, size=8.5)
    panel.dots(solutions.estimate, solutions.target, ACCENT, 2, "D")


def _slices(result: Polynomial, say: Language) -> Plot:
    settings, slices = result.settings, result.tables["slices"]
    rows, outcome = shown_rows(result.tables["observations"]), label(settings, settings.outcome)
    y = limits_of(rows.observed, slices.conf_low, slices.conf_high)
    lines = math.ceil(slices.predictor.nunique() / 2)
    each = min(_SLICE_MM, _PAGE_MM / lines)

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        for index, (name, own) in enumerate(slices.groupby("predictor", sort=False)):
            line, column = divmod(index, 2)
            curves = list(own.groupby("held_at"))
            texts = [
                predictor_value(result, own.moderator.iloc[0], held_at, say)
                for held_at, _ in curves
            ]
            right = (column + 1) * width / 2 - 3
            across = (column * (width / 2 + 2), right - max(map(width_mm, texts)) - 2)
            top = height - line * each
            titles = (label(settings, name), shorten(outcome, 44, 8))
            panel = framed(
                canvas,
                across,
                padded(own.x, 0.02),
                y,
                titles,
                up=(top - each, top),
                **_forms(result, str(name)),
            )
            cloud(panel, rows[f"at_{name}"], rows.observed, FAINT, 1.1)
            ends = [panel.y(curve.estimate.iloc[-1]) for _, curve in curves]
            places = spread(ends, 3.8, panel.bottom + 1, panel.top - 2)
            colours = [canvas.series_colour(1), MUTED, canvas.colour][
                :: 2 if len(curves) == 2 else 1
            ]
            for (_, curve), text, at, colour in zip(curves, texts, places, colours, strict=True):
                curve_with_band(panel, curve, colour)
                panel.text(panel.right + 1, at, text, readable(colour), ha="left", weight=600)
            key = shorten(label(settings, own.moderator.iloc[0]), 34, 8)
            panel.text(right, panel.top + 4, key, INK, ha="right", weight=600)

    note = say(
        "Each predictor's curve with its 95% confidence band, at low, middle and high values of "
        "the predictor named at the right. Any others are held at their means. Dots are the data."
    )
    title = say("How {outcome} varies with each predictor", outcome=outcome)
    return Plot("slices", title, note, draw, each * lines, main=True)


def _observed_and_fitted(result: Polynomial, say: Language) -> Plot:
    rows = shown_rows(result.tables["observations"])
    both = limits_of(rows.observed, rows.fitted)
    outcome = label(result.settings, result.settings.outcome)

    def draw(canvas: Canvas) -> None:
        titles, forms = (say("Fitted value"), outcome), _forms(result, result.settings.outcome)
        panel = framed(canvas, (0, canvas.size[0] - 3), both, both, titles, **forms)
        panel.line(both, both, FAINT, 1, linestyle=DASHED)
        cloud(panel, rows.fitted, rows.observed, tint(canvas.colour, 0.8), dot_size(len(rows)))

    note = say("A row on the dashed line is fitted exactly.")
    return Plot("observed_fitted", say("Observed against fitted values"), note, draw, 80, 90)


def _overfitting(result: Polynomial, say: Language) -> Plot:
    steps = result.tables["steps"]
    if "block" in steps:
        names = block_names(result, say)
    else:
        names = [degree_name(degree, say) for degree in steps.degree]
    series = [("R²", steps.r_squared), (say("Cross-validated R²"), steps.cv_r_squared.dropna())]

    def draw(canvas: Canvas) -> None:
        right = canvas.size[0] - width_mm(series[1][0]) - 3
        x, marks = (-0.4, len(steps) - 0.6), list(enumerate(names))
        panel = framed(
            canvas, (0, right), x, (-0.05, 1.05), ("", "R²"), marks, (-4, canvas.size[1])
        )
        drawn = [(name, shares.clip(lower=0)) for name, shares in series if len(shares)]
        ends = spread([panel.y(s.iloc[-1]) for _, s in drawn], 4, panel.bottom, panel.top)
        for index, ((name, shares), at) in enumerate(zip(drawn, ends, strict=True)):
            colour = canvas.series_colour(index)
            panel.line(shares.index, shares, colour, 1.6)
            panel.dots(shares.index, shares, colour, 2.2, "os"[index])
            panel.text(right + 1.5, at, name, readable(colour), ha="left", weight=600, size=8.5)

    note = say(
        "R² can only rise as terms are added. Where the cross-validated R² stops rising, further "
        "terms fit noise."
    )
    if np.any(steps.cv_r_squared < 0):
        note += " " + say("Values below zero are drawn at zero.")
    return Plot("overfitting", say("Fit and prediction at each step"), note, draw, 56)
