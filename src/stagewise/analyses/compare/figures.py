"""A comparison's figure: each person's values under the means, or the shares of a category."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stagewise.analyses.compare.compute import CompareResult
from stagewise.analyses.compare.compute.factors import Factor
from stagewise.analyses.compare.wording.terms import Wording
from stagewise.plots.canvas import INK, MARKERS, PAGE_WIDTH_MM, Canvas, Plot
from stagewise.plots.colours import readable, tint
from stagewise.plots.frames import limits_of, margin_for, panels_across, ticks, whole, wrapped
from stagewise.plots.labels import shorten, width_mm
from stagewise.plots.marks import cloud, swarm, uprights, with_remark
from stagewise.plots.panel import Panel
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.names import capitalised

_MOST_VALUES = 900
_ROW_MM = 66


def plots(result: CompareResult, say: Language) -> list[Plot]:
    words = Wording(result, say)
    if words.is_counted:
        return [_shares(words)]
    return [with_remark(_people(words), imputation.figure_note(result, say))]


@dataclass(frozen=True)
class _Roles:
    """Which factor runs along the axis, which has a colour, and which a panel."""

    along: Factor
    colour: Factor | None
    panel: Factor | None

    @classmethod
    def of(cls, factors: Sequence[Factor]) -> "_Roles":
        ranked = sorted(
            factors, key=lambda factor: (factor.within, factor.is_ordered, len(factor.levels))
        )
        along, colour, panel = [*reversed(ranked), None, None][:3]
        assert along
        return cls(along, colour, panel)


def _people(words: Wording) -> Plot:
    say, roles = words.say, _Roles.of(words.factors)
    assert words.result.rows
    values = words.result.rows.frame.dropna(subset="outcome")
    person = values["subject"] if "subject" in values else values.index.to_series()
    ranked = values["outcome"].groupby(person).mean().sort_values(kind="stable").index
    count = min(len(ranked), max(_MOST_VALUES * len(ranked) // len(values), 10))
    shown = ranked[np.linspace(0, len(ranked) - 1, count).round().astype(int)]
    values = values.assign(person=person)[person.isin(shown)]
    means = words.result.tables["means"]
    means = means.rename(columns=lambda name: name.replace("level_", "x"))
    limits = limits_of(values["outcome"], means["estimate"], means["conf_low"], means["conf_high"])
    marks = ticks(limits, 6, say, form=words.result.settings.form)
    panels = roles.panel.levels if roles.panel else ("",)
    across = panels_across(len(panels))
    down = math.ceil(len(panels) / across)

    def only(table: pd.DataFrame, factor: Factor | None, level: str) -> pd.DataFrame:
        return table[table[_role(words, factor)] == level] if factor else table

    def draw(canvas: Canvas) -> None:
        left, top = margin_for(marks), canvas.size[1] - 6
        width, each = (canvas.size[0] - left) / across, top / down
        span = (-0.5, len(roles.along.levels) - 0.5)
        for index, name in enumerate(panels):
            row, column = divmod(index, across)
            corner = (left + column * width, top - (row + 1) * each + 12)
            panel = Panel(canvas, *corner, width - 3, each - 13 - 4 * bool(name), span, limits)
            panel.y_axis([(at, "" if column else text) for at, text in marks])
            _x_axis(panel, words, roles.along)
            if roles.panel:
                heading = words.level(roles.panel, name)
                middle = panel.left + panel.width / 2
                wrapped(panel, middle, panel.top + 2.5, heading, panel.width, INK, weight=600)
            series = [
                [only(only(t, roles.panel, name), roles.colour, level) for t in (values, means)]
                for level in (roles.colour.levels if roles.colour else ("",))
            ]
            _series(panel, words, roles.along, series)
        room = _legend(canvas, words, roles.colour) if roles.colour else canvas.size[0] - 2
        whole(canvas).text(1, top + 3, shorten(capitalised(words.outcome), room, 8), ha="left")

    is_joined = roles.along.within
    notes = [
        say("Each thin line is a subject.") if is_joined else say("Each dot is a subject."),
        say("Large marks are geometric means with 95% intervals, on a logarithmic axis.")
        if words.is_log
        else say("Large marks are means with 95% intervals."),
        say("These intervals do not show the differences within subjects.") * is_joined,
        say("Only {n} subjects are drawn, evenly spaced by their mean.", n=count)
        * (count < len(ranked)),
    ]
    title = say("Each subject's {outcome}", outcome=words.outcome)
    is_narrow = len(means) <= 3
    height, width = 6 + _ROW_MM * down, 110 if is_narrow else PAGE_WIDTH_MM
    return Plot("course", title, " ".join(filter(None, notes)), draw, height, width, main=True)


def _role(words: Wording, factor: Factor) -> str:
    return f"x{words.factors.index(factor) + 1}"


def _x_axis(panel: Panel, words: Wording, along: Factor) -> None:
    title = shorten(capitalised(words.column(along.name)), panel.width, 8)
    if len(along.levels) > 8:
        panel.x_axis(list(enumerate(along.levels)), title)
        return
    panel.x_axis([])
    for at, level in enumerate(along.levels):
        wrapped(panel, panel.x(at), panel.bottom - 3.5, level, panel.width / len(along.levels) - 1)
    panel.text(panel.left + panel.width / 2, panel.bottom - 9, title)


def _series(
    panel: Panel, words: Wording, along: Factor, series: Sequence[Sequence[pd.DataFrame]]
) -> None:
    """Each colour's people, and above all of them each colour's means."""
    role, place = _role(words, along), {level: at for at, level in enumerate(along.levels)}
    step = (0.12 if along.within else 0.7) / len(series)
    shifts = step * (np.arange(len(series)) - (len(series) - 1) / 2)
    per_level = panel.width / len(place)
    # Dots stand beside their mean, which would hide them.
    apart = 0 if along.within else min(0.17 * step, 3 / per_level)
    for index, ((values, _), shift) in enumerate(zip(series, shifts, strict=True)):
        colour = panel.canvas.series_colour(index)
        own = values.assign(at=values[role].map(place).astype(float) + shift)
        own = own.sort_values(["at", "outcome"])
        if along.within:
            lines = [(rows["at"], rows["outcome"]) for _, rows in own.groupby("person", sort=False)]
            panel.lines(lines, tint(colour, 0.35), 0.55 if len(lines) < 40 else 0.3)
            cloud(panel, own["at"], own["outcome"], tint(colour, 0.5), 0.9)
            continue
        for at, rows in own.groupby("at"):
            aside = swarm(panel.y(rows["outcome"]), 1.5, 0.2 * step * per_level) / per_level
            cloud(panel, at - apart + aside, rows["outcome"], tint(colour, 0.45), 1.3)
    for index, ((_, means), shift) in enumerate(zip(series, shifts, strict=True)):
        colour, at = panel.canvas.series_colour(index), means[role].map(place) + shift + apart
        if along.within:
            panel.line(at, means["estimate"], colour, 1.8)
        uprights(panel, at, means, colour)
        panel.dots(at, means["estimate"], colour, 2.6, MARKERS[index % len(MARKERS)])


def _legend(canvas: Canvas, words: Wording, factor: Factor) -> float:
    """At the top right. Returns the room in mm that is left beside it."""
    page, (right, top) = whole(canvas), canvas.size
    most = 0.65 * right / len(factor.levels) - 7
    for index, level in reversed(list(enumerate(factor.levels))):
        colour, name = canvas.series_colour(index), shorten(words.level(factor, level), most, 8)
        right -= width_mm(name, 8) + 7
        page.dots([right + 1.5], [top - 3], colour, 2.2, MARKERS[index % len(MARKERS)])
        page.text(right + 4, top - 3, name, readable(colour), ha="left", weight=600)
    return right - 3


def _shares(words: Wording) -> Plot:
    say, counts, (factor,) = words.say, words.result.tables["counts"], words.factors
    categories = Factor(words.result.settings.outcome, tuple(counts["category"].unique()), False)
    names = [words.level(factor, level) for level in factor.levels]

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        left = 4 + min(50, max(width_mm(name, 8) for name in names))
        span = (0.4 - len(names), 0.6)
        panel = Panel(canvas, left, 7, width - left - 6, height - 14, (0, 100), span)
        panel.x_axis([(at, say.percent(at)) for at in range(0, 101, 25)])
        shares = counts["percent"].to_numpy().reshape(len(names), -1)
        for row, (name, own) in enumerate(zip(names, shares, strict=True)):
            middle, ends = panel.y(-row), panel.x(np.append(0, own.cumsum()))
            wrapped(panel, left - 2.5, middle, name, left - 4, INK, ha="right")
            for index in np.flatnonzero(own).tolist():
                colour = canvas.series_colour(index)
                panel.box(ends[index], middle - 2.6, ends[index + 1] - 0.3, middle + 2.6, colour)
        _legend(canvas, words, categories)

    title = say("Shares of {outcome}", outcome=words.outcome)
    note = say("From left to right, the categories are in the order of the legend.")
    return Plot("shares", title, note, draw, 16 + 8 * len(names), main=True)
