"""The ROC curve, calibration and influence."""

import numpy as np

from stagewise.analysis.models.logistic.performance import MOST_ROC_POINTS
from stagewise.figures.canvas import ACCENT, FAINT, INK, MUTED, Canvas, Plot
from stagewise.figures.labels import shorten
from stagewise.figures.models.logistic.probability import percent_ticks
from stagewise.figures.models.marks import dot_size, margin_for, ticks
from stagewise.figures.panel import DASHED, Panel
from stagewise.wording.language import Language
from stagewise.wording.models.common import interval
from stagewise.wording.models.logistic.terms import LogisticResult, event_name

_SQUARE_MM = 66
_ROWS_NUMBERED = 5


def performance_plot(result: LogisticResult, say: Language) -> Plot:
    fit, roc, bins = (
        result.tables["fit"].iloc[0],
        result.tables["roc"],
        result.tables["calibration"],
    )

    def draw(canvas: Canvas) -> None:
        _roc(_square(canvas, 11, 1, say("1 − specificity"), say("Sensitivity")), result)
        # With a rare event, everything would otherwise lie in one corner.
        highest = max(bins["conf_high"].max(), bins["predicted"].max())
        top = next(top for top in (0.04, 0.2, 0.4, 1) if highest <= top)
        panel = _square(canvas, 101, top, say("Fitted probability"), say("Observed share"))
        x = panel.x(bins["predicted"])
        bars = np.column_stack([x, panel.y(bins["conf_low"]), x, panel.y(bins["conf_high"])])
        panel.strokes(bars.reshape(-1, 2, 2), canvas.colour, 0.8)
        panel.dots(bins["predicted"], bins["observed"], canvas.colour, 2.2)

    note = say(
        "Left: the ROC curve, where the diagonal is chance. Right: the share of events in groups "
        "of rows with similar fitted probabilities, with Wilson's 95% intervals, where the "
        "diagonal is perfect calibration. Both use the data that the model was fitted to."
    )
    if fit["n_used"] > MOST_ROC_POINTS and len(roc) > MOST_ROC_POINTS / 2:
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
        # Rows with the event stand out where it was unlikely, so their name goes on the left.
        for event, colour, marker, at in [(1, ACCENT, "^", 0.33), (0, MUTED, "o", 0.68)]:
            own = rows[rows["event"] == event]
            panel.dots(
                own["probability"], own["cooks_distance"], colour, dot_size(len(rows)), marker
            )
            name = shorten(event_name(result, "event" if event else "non_event"), 48, 8)
            key = Panel(canvas, left, panel.top + 3, panel.width, 2, (0, 1), (-1, 1))
            key.dots([at], [0], colour, 2, marker)
            key.text(key.x(at) + 2, key.y(0), name, colour, ha="left")
        _number(panel, rows.head(_ROWS_NUMBERED)[["probability", "cooks_distance"]].to_numpy())

    note = say(
        "Cook's distance says how far the estimates would move without a row. "
        "Numbers are the ranks in the table of the most influential rows."
    )
    if len(result.tables["influence"]) < result.tables["fit"]["n_used"].iloc[0]:
        note += " " + say("Only the {n} most influential rows are shown.", n=len(rows))
    return Plot("influence", say("Influence of single rows"), note, draw, 62)


def _number(panel: Panel, points: np.ndarray) -> None:
    """Points that lie together share a label."""
    labels: dict[tuple[float, float], list[str]] = {}
    for rank, (x, y) in enumerate(
        zip(panel.x(points[:, 0]), panel.y(points[:, 1]), strict=True), 1
    ):
        near = (spot for spot in labels if abs(spot[0] - x) < 4 and abs(spot[1] - y) < 3.5)
        labels.setdefault(next(near, (x, y)), []).append(str(rank))
    for (x, y), ranks in labels.items():
        centre = min(x, panel.right + 3 - 1.2 * len(ranks))
        panel.text(centre, y + 2.6, ", ".join(ranks), INK, size=7.5)
