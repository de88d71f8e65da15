"""Repeated measures: the groups' courses, and each subject's."""

import math

import numpy as np
import pandas as pd

from stagewise.analyses.trend.figures.axis import level_axis
from stagewise.analyses.trend.wording import visits
from stagewise.analyses.trend.wording.levels import Trend, level_names
from stagewise.plots.canvas import MARKERS, MUTED, Canvas, Plot
from stagewise.plots.colours import readable, tint
from stagewise.plots.frames import framed, limits_of, margin_for, panels_across, ticks, whole
from stagewise.plots.labels import shorten, spread, width_mm
from stagewise.plots.marks import thinned, uprights, with_remark
from stagewise.plots.panel import Panel, padded
from stagewise.plots.regression import curve_with_band
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.names import capitalised, label, time_name

_MOST_LINES = 6
_MOST_MARKED = 12
_MOST_SUBJECTS = 150
_NAME_MM = 30


def course_plot(result: Trend, say: Language) -> Plot:
    """The means beside the changes: only the changes' intervals are free of subjects' levels."""
    settings, tables = result.settings, result.tables
    time = capitalised(label(settings, settings.predictor))
    outcome = label(settings, settings.outcome)
    means, changes = tables["mixed_means"], tables["changes"]
    groups, start = list(means.group.unique()), means.score.min()
    first = time_name(result.settings, result.settings.predictor, level_names(result, say)[start])
    crowded = len(groups) > _MOST_LINES
    by_group = len(groups) > 1 and not crowded
    if by_group and visits.are_the_result(result):
        return _adjusted_plot(result, groups, say)
    changes = changes[(changes.group != "") == by_group].dropna(subset="estimate")
    origins = (
        changes[["group"]]
        .drop_duplicates()
        .assign(score=start, estimate=0.0, conf_low=0.0, conf_high=0.0)
    )
    changes, means = pd.concat([origins, changes]), means.dropna(subset="estimate")
    change = say("Change in {outcome} since {first}", outcome=outcome, first=first)

    def draw(canvas: Canvas) -> None:
        width = canvas.size[0]
        names = min(_NAME_MM, max(map(width_mm, groups))) + 5 if by_group else 0
        each = (width - names - 2) / (1 if crowded else 2)
        x, marks = level_axis(result, each - 14, say)
        if not crowded:
            y = limits_of(means.conf_low, means.conf_high)
            panel = framed(
                canvas, (0, each - 4), x, y, (time, capitalised(outcome)), marks, form=settings.form
            )
            _lines(panel, means, groups)
        y = limits_of([0], changes.conf_low, changes.conf_high)
        titles = (time, change if crowded else say("Change since {first}", first=first))
        across = (0 if crowded else each + 4, width - names - 2)
        panel = framed(canvas, across, x, y, titles, marks, signed=True, form=settings.form)
        panel.line(x, [0, 0], MUTED, 0.7)
        _lines(panel, changes, groups if by_group else [""])
        if by_group:
            _name_groups(panel, changes, groups)

    if crowded:
        note = say(
            "The mixed model's average change over the groups, with 95% confidence intervals."
        )
    else:
        note = say(
            "Estimates from the mixed model, with 95% confidence intervals. Left: the means, whose "
            "intervals include the differences between subjects. Right: the changes within them."
        )
    title = say("The course of {outcome}", outcome=outcome)
    plot = Plot("course", title, note, draw, 70, main=True)
    return with_remark(plot, imputation.table_note(result, say))


def _adjusted_plot(result: Trend, groups: list[str], say: Language) -> Plot:
    """The means alone: with the baseline as a covariate, the gaps between them are the result."""
    settings, means = result.settings, result.tables["mixed_means"].dropna(subset="estimate")
    time, outcome = label(settings, settings.predictor), label(settings, settings.outcome)

    def draw(canvas: Canvas) -> None:
        right = canvas.size[0] - min(_NAME_MM, max(map(width_mm, groups))) - 7
        x, marks = level_axis(result, right - 14, say)
        y = limits_of(means.conf_low, means.conf_high)
        named = capitalised(time), capitalised(outcome)
        panel = framed(canvas, (0, right), x, y, named, marks, form=settings.form)
        _lines(panel, means, groups)
        _name_groups(panel, means, groups)

    title = say("The course of {outcome}", outcome=outcome)
    note = say("The mixed model's means at the mean baseline, with 95% confidence intervals.")
    plot = Plot("course", title, note, draw, 70, main=True)
    return with_remark(plot, imputation.table_note(result, say))


def _lines(panel: Panel, estimates: pd.DataFrame, groups: list[str]) -> None:
    """Side by side at each level, so that intervals do not hide each other."""
    per_mm = (panel.x_limits[1] - panel.x_limits[0]) / panel.width
    levels = np.unique(estimates.score)
    step = min(1.7 * per_mm, 0.5 * np.diff(levels).min() / len(groups))
    for index, group in enumerate(groups):
        own, colour = estimates[estimates.group == group], panel.canvas.series_colour(index)
        x = own.score + step * (index - (len(groups) - 1) / 2)
        if own.empty:
            continue
        if len(levels) > _MOST_MARKED:
            curve_with_band(panel, own.assign(x=own.score), colour)
        else:
            uprights(panel, x, own, tint(colour, 0.6))
            panel.line(x, own.estimate, colour, 1.6)
            panel.dots(x, own.estimate, colour, 2.2, MARKERS[index])


def _name_groups(panel: Panel, estimates: pd.DataFrame, groups: list[str]) -> None:
    ends = estimates.groupby("group").estimate.last().reindex(groups).dropna()
    places = spread(panel.y(ends), 4, panel.bottom, panel.top)
    for group, at in zip(ends.index, places, strict=True):
        index = groups.index(group)
        colour = panel.canvas.series_colour(index)
        whole(panel.canvas).dots([panel.right + 2], [at], colour, 2, MARKERS[index])
        name = shorten(group, _NAME_MM)
        panel.text(panel.right + 4.2, at, name, readable(colour), ha="left", weight=600, size=8.5)


def subjects_plot(result: Trend, say: Language) -> Plot:
    settings, tables = result.settings, result.tables
    outcome, observations = label(settings, settings.outcome), tables["observations"]
    groups = list(tables["levels"].groupby("group", sort=False))
    across = panels_across(len(groups)) if len(groups) < 10 else 4
    each = 60 if len(groups) <= 3 else 46 if len(groups) < 10 else 38
    most = max(15, _MOST_SUBJECTS // len(groups))
    y = padded([*observations.observed, *tables["levels"]["mean"].dropna()])

    def draw(canvas: Canvas) -> None:
        y_marks = ticks(y, 7 if len(groups) <= 3 else 5, say, form=settings.form)
        left = margin_for(y_marks)
        width = (canvas.size[0] - left) / across
        x, x_marks = level_axis(result, width - 4, say)
        for index, (group, means) in enumerate(groups):
            line, column = divmod(index, across)
            bottom = canvas.size[1] - 5 - (line + 1) * each + 7
            panel = Panel(canvas, left + column * width, bottom, width - 4, each - 13, x, y)
            panel.y_axis([(at, "" if column else text) for at, text in y_marks])
            panel.x_axis(x_marks, size=8 if across < 3 else 7)
            colour = canvas.series_colour(index if len(groups) <= _MOST_LINES else 0)
            middle, name = panel.left + panel.width / 2, shorten(group, panel.width)
            panel.text(middle, panel.top + 2.5, name, readable(colour), weight=600, size=8.5)
            _subjects(panel, observations[observations.group == group], most, tint(colour, 0.42))
            measured = means.dropna(subset="mean")
            panel.line(measured.score, measured["mean"], colour, 2.2)
            if len(means) <= _MOST_MARKED:
                panel.dots(measured.score, measured["mean"], colour, 2, "D")
        panel.text(
            1, canvas.size[1] - 3, shorten(capitalised(outcome), canvas.size[0] - 2, 8), ha="left"
        )
        time = shorten(capitalised(label(settings, settings.predictor)), 120, 8)
        panel.text((canvas.size[0] + left - 4) / 2, 2.5, time)

    note = say("Each thin line is a subject, and the thick line is the mean.")
    if observations.groupby("group").subject.nunique().max() > most:
        note += " " + say(
            "At most {n} subjects of a group are drawn, evenly spaced by their mean.", n=most
        )
    height = 8 + each * math.ceil(len(groups) / across)
    title = say("Each subject's {outcome}", outcome=outcome)
    # A lactate analysis draws its own two thresholds like this.
    drawn = result.origin and result.origin.draws(settings.outcome)
    plot = Plot("subjects", title, note, draw, height, main=not drawn)
    return with_remark(plot, imputation.figure_note(result, say))


def _subjects(panel: Panel, observations: pd.DataFrame, most: int, colour: str) -> None:
    wide = observations.pivot(index="subject", columns="score", values="observed")
    drawn = thinned(wide.assign(mean=wide.mean(axis=1)), "mean", most).drop(columns="mean")
    courses = [course.dropna() for _, course in drawn.iterrows()]
    lines = [(course.index, course) for course in courses]
    panel.lines(lines, colour, 0.7 if len(lines) < 40 else 0.4)
    lone = [course for course in courses if len(course) == 1]
    panel.dots([c.index[0] for c in lone], [c.iloc[0] for c in lone], colour, 1.4)
