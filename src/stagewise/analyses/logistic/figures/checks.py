"""The ROC curve, calibration and influence."""

import numpy as np

from stagewise.analyses.logistic.compute.assumptions import MOST_INFLUENCE_ROWS
from stagewise.analyses.logistic.compute.performance import MOST_ROC_POINTS
from stagewise.analyses.logistic.figures.probability import percent_ticks
from stagewise.analyses.logistic.wording.terms import LogisticResult, event_name
from stagewise.data.table import Floats
from stagewise.plots.canvas import ACCENT, FAINT, INK, MUTED, Canvas, Plot
from stagewise.plots.frames import margin_for, ticks, whole
from stagewise.plots.labels import shorten
from stagewise.plots.marks import dot_size, uprights
from stagewise.plots.panel import DASHED, Panel
from stagewise.text.language import Language
from stagewise.text.models.scales import interval

_SQUARE_MM = 66
_ROWS_NUMBERED = 5


def performance_plot(result: LogisticResult, say: Language) -> Plot:
    roc, bins = result.tables["roc"], result.tables["calibration"]

    def draw(canvas: Canvas) -> None:
        _roc(_square(canvas, 11, 1, say("1 − specificity"), say("Sensitivity")), result)
        # With a rare event, everything would otherwise lie in one corner.
        highest = bins[["conf_high", "observed", "predicted"]].max(axis=None)
        top = next(top for top in (0.04, 0.2, 0.4, 1) if highest <= top)
        panel = _square(canvas, 101, top, say("Fitted probability"), say("Observed share"))
        uprights(panel, bins["predicted"], bins, canvas.colour)
        panel.dots(bins["predicted"], bins["observed"], canvas.colour, 2.2)

    note = say(
        "Left: the ROC curve, where the diagonal is chance. Right: the share of events in groups "
        "of rows with similar fitted probabilities, where the diagonal is perfect calibration. "
        "Both use the data that the model was fitted to."
    )
    if bins["conf_low"].notna().any():
        note += " " + say("Bars are Wilson's 95% intervals.")
    if result.tables["fit"]["n_used"][0] > MOST_ROC_POINTS and len(roc) > MOST_ROC_POINTS / 2:
        note += " " + say("The curve is drawn through {n} points.", n=len(roc))
    return Plot("roc_calibration", say("ROC curve and calibration"), note, draw, _SQUARE_MM + 19)


def _square(canvas: Canvas, left: float, top: float, across: str, up: str) -> Panel:
    panel = Panel(canvas, left, 11, _SQUARE_MM, _SQUARE_MM, (0, top), (0, top))
    marks = [(value, canvas.say.percent(100 * value)) for value in np.linspace(0, top, 5).tolist()]
    panel.y_axis(marks, up)
    panel.x_axis(marks, across)
    panel.line([0, top], [0, top], FAINT, 0.8, linestyle=DASHED)
    return panel


def _roc(panel: Panel, result: LogisticResult) -> None:
    fit, roc, say = result.tables["fit"].iloc[0], result.tables["roc"], panel.canvas.say
    x, y = 1 - roc["specificity"].to_numpy(), roc["sensitivity"].to_numpy()
    panel.area(x, x, y, panel.canvas.colour, 0.08)
    panel.line(x, y, panel.canvas.colour, 1.8)
    text = f"AUC = {say.bounded(fit['auc'])}"
    if not np.isnan(fit["auc_low"]):
        text += f" {interval(fit['auc_low'], fit['auc_high'], say, say.bounded)}"
    panel.text(panel.right - 1, panel.y(0.12), text, INK, ha="right", weight=600, size=8.5)


def influence_plot(result: LogisticResult, say: Language) -> Plot:
    rows = result.tables["influence"].dropna(subset="cooks_distance")

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        limits = (0, 1.15 * rows["cooks_distance"].max())
        marks = ticks(limits, 5, say)
        left = margin_for(marks)
        panel = Panel(canvas, left, 11, width - left - 4, height - 18, (-0.02, 1.02), limits)
        panel.y_axis(marks, say("Cook's distance"))
        panel.x_axis(percent_ticks(say), say("Fitted probability"))
        for event, colour, marker, at in [(1, ACCENT, "^", 0.33), (0, MUTED, "o", 0.68)]:
            own = rows[rows["event"] == event]
            panel.dots(
                own["probability"], own["cooks_distance"], colour, dot_size(len(rows)) + 0.2, marker
            )
            name = shorten(event_name(result, canvas.say, "event" if event else "non_event"), 48, 8)
            across, up = left + at * panel.width, panel.top + 4
            whole(canvas).dots([across], [up], colour, 2, marker)
            panel.text(across + 2, up, name, colour, ha="left")
        x, y = rows.head(_ROWS_NUMBERED)[["probability", "cooks_distance"]].to_numpy().T
        _number(panel, np.column_stack([panel.x(x), panel.y(y)]))

    note = say(
        "Cook's distance says how far the estimates would move without a row. "
        "Numbers are the ranks in the table of the most influential rows."
    )
    if len(result.tables["influence"]) == MOST_INFLUENCE_ROWS:
        note += " " + say("Only the {n} most influential rows are shown.", n=len(rows))
    return Plot("influence", say("Influence of single rows"), note, draw, 62)


def _number(panel: Panel, spots: Floats) -> None:
    """Writes the ranks above their spots, given in mm. Spots that lie together share a label."""
    clusters: list[list[int]] = []
    for index, spot in enumerate(spots):
        near = (c for c in clusters if (np.abs(spots[c] - spot) < 4).all(axis=1).any())
        if cluster := next(near, None):
            cluster.append(index)
        else:
            clusters.append([index])
    for cluster in clusters:
        x, y = spots[cluster[0]]
        ranks = ", ".join(str(index + 1) for index in cluster)
        panel.text(min(x, panel.right + 3 - 1.2 * len(cluster)), y + 2.6, ranks, INK, size=7.5)
