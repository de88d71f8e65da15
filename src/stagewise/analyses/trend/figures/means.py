"""Independent rows: the level means, and the chosen curve."""

import numpy as np

from stagewise.analyses.trend.figures.axis import level_axis
from stagewise.analyses.trend.wording.levels import Trend
from stagewise.plots.canvas import FAINT, INK, Canvas, Plot
from stagewise.plots.frames import framed, limits_of
from stagewise.plots.marks import cloud, swarm, uprights
from stagewise.plots.regression import curve_with_band, noting_thinned, shown_rows
from stagewise.text.language import Language
from stagewise.text.models import imputation
from stagewise.text.models.names import capitalised, label

_MOST_INTERVALS = 60


def means_plot(result: Trend, say: Language) -> Plot:
    settings, tables = result.settings, result.tables
    levels, curve, rows = tables["levels"], tables["curve"], shown_rows(tables["observations"])
    predictor, outcome = label(settings, settings.predictor), label(settings, settings.outcome)
    imputed = imputation.figure_note(result, say)
    with_means = len(levels) <= _MOST_INTERVALS

    def draw(canvas: Canvas) -> None:
        x, marks = level_axis(result, canvas.size[0] - 15, say)
        y = limits_of(rows.observed, levels.conf_low, levels.conf_high, curve.estimate)
        titles = capitalised(predictor), capitalised(outcome)
        panel = framed(canvas, (0, canvas.size[0] - 3), x, y, titles, marks, form=settings.form)
        per_mm = (x[1] - x[0]) / panel.width
        room = min(3, 0.25 * np.diff(levels.score).min() / per_mm)
        spots = rows.sort_values(["x", "observed"])
        offsets = spots.groupby("x")["observed"].transform(lambda v: swarm(panel.y(v), 1.4, room))
        beside = offsets.abs().max() + min(room, 2)
        cloud(panel, spots.x + (beside + offsets) * per_mm, spots.observed, FAINT, 1.4)
        if not imputed:
            curve_with_band(panel, curve, canvas.colour)
        if with_means:
            uprights(panel, levels.score, levels, INK)
            panel.dots(levels.score, levels["mean"], INK, 2 if len(levels) < 20 else 1.3, "D")

    notes = [say("Dots are single values, set just beside their level.")]
    if with_means:
        notes.append(say("Diamonds are the level means with their 95% confidence intervals."))
    if imputed:
        notes.append(imputed)
    elif degree := int(tables["model"].degree[0]):
        notes.append(
            say("The line is the polynomial of degree {n}, with its 95% confidence band.", n=degree)
        )
    else:
        notes.append(say("The line is the overall mean, with its 95% confidence band."))
    title = say("How {outcome} varies with {predictor}", outcome=outcome, predictor=predictor)
    plot = Plot("means", title, " ".join(notes), draw, 78, main=True)
    return noting_thinned(plot, tables["observations"], say)
