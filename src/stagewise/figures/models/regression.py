"""What the figures of `trend` and `polynomial` share: a curve with its band, and residuals."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from stagewise.figures.canvas import FAINT, Canvas, Plot
from stagewise.figures.colours import tint
from stagewise.figures.labels import shorten
from stagewise.figures.models.marks import MOST_POINTS, dot_size, margin_for, thinned, ticks
from stagewise.figures.panel import DASHED, Limits, Panel, Ticks, padded
from stagewise.wording.language import Language

# Panel.dots loses part of its size to a white rim.
_POINTS_PER_DOT_MM = 2.3


def framed(
    canvas: Canvas,
    across: Limits,
    x: Limits,
    y: Limits,
    titles: tuple[str, str],
    x_ticks: Ticks | None = None,
    up: Limits | None = None,
    signed: bool = False,
) -> Panel:
    """A panel with both axes, which with its labels fills the mm `across` and `up`."""
    bottom, top = up or (0, canvas.size[1])
    marks = ticks(y, 7, canvas.say, signed=signed)
    left = across[0] + margin_for(marks)
    panel = Panel(canvas, left, bottom + 11, across[1] - left, top - bottom - 18, x, y)
    panel.y_axis(marks, shorten(titles[1], panel.width + 6, 8))
    x_ticks = x_ticks or ticks(x, min(10, int(panel.width / 11)), canvas.say)
    panel.x_axis(x_ticks, shorten(titles[0], panel.width, 8))
    return panel


def limits_of(*values: Iterable[float]) -> Limits:
    joined = np.concatenate([np.asarray(part, dtype=float).ravel() for part in values])
    return padded(joined[np.isfinite(joined)])


def curve_with_band(panel: Panel, curve: pd.DataFrame, colour: str) -> None:
    x, low, high = curve[["x", "conf_low", "conf_high"]].to_numpy().T
    panel.area(x, low, high, colour, 0.14)
    panel.line(x, curve.estimate, colour, 1.8)


def cloud(panel: Panel, x: Iterable[float], y: Iterable[float], colour: str, size: float) -> None:
    """Dots as the round ends of tiny strokes: small in a file, and solid where they crowd."""
    centres = np.column_stack([panel.x(x), panel.y(y)])
    strokes = np.stack([centres, centres + 0.01], axis=1)
    panel.strokes(strokes, colour, _POINTS_PER_DOT_MM * size, capstyle="round")


def uprights(panel: Panel, x: Iterable[float], estimates: pd.DataFrame, colour: str) -> None:
    """Each estimate's interval, where it has one."""
    at = panel.x(np.asarray(x))
    ends = np.column_stack([at, panel.y(estimates.conf_low), at, panel.y(estimates.conf_high)])
    panel.strokes(ends[~np.isnan(ends).any(axis=1)].reshape(-1, 2, 2), colour, 1.1)


def shown_rows(observations: pd.DataFrame) -> pd.DataFrame:
    """An even sample would miss the few rows far out, on which the curve's ends rest."""
    rows = thinned(observations, "residual")
    if "leverage" in observations:
        far_out = observations.leverage.nlargest(MOST_POINTS // 20)
        return observations.loc[rows.index.union(far_out.index)]
    return rows


def noting_thinned(plot: Plot, observations: pd.DataFrame, say: Language) -> Plot:
    if len(observations) <= MOST_POINTS:
        return plot
    remark = say(
        "About {n} of the {total} values are drawn, among them the most extreme.",
        total=len(observations),
        n=MOST_POINTS,
    )
    return replace(plot, note=f"{plot.note} {remark}")


def residual_plots(observations: pd.DataFrame, say: Language) -> list[Plot]:
    """None for a perfect fit."""
    if not observations.residual.any():
        return []
    ranks = observations.residual.rank(method="first")
    normal = special.ndtri((ranks - 0.5) / len(ranks))
    rows = shown_rows(observations.assign(normal=normal))
    reach = rows.residual.abs().max()
    y = padded([-reach, reach], 0.08)

    def draw(canvas: Canvas) -> None:
        width, colour, size = canvas.size[0], tint(canvas.colour, 0.8), dot_size(len(rows))
        # The fitted values of a flat line differ by rounding alone.
        x = limits_of(rows.fitted, rows.fitted.mean() + 0.1 * np.array(y))
        titles = (say("Fitted value"), say("Residual"))
        panel = framed(canvas, (0, width / 2 - 4), x, y, titles)
        panel.line(x, [0, 0], FAINT, 1)
        cloud(panel, rows.fitted, rows.residual, colour, size)
        x, titles = padded(rows.normal), (say("Normal quantile"), say("Residual"))
        panel = framed(canvas, (width / 2 + 4, width - 3), x, y, titles)
        slope = observations.residual.std()
        end = min(x[1], y[1] / slope)
        panel.line([-end, end], [-end * slope, end * slope], FAINT, 1, linestyle=DASHED)
        cloud(panel, rows.normal, rows.residual, colour, size)

    note = say(
        "Left: residuals should scatter evenly around zero, with no bend or funnel. Right: normal "
        "residuals lie along the dashed line."
    )
    plot = Plot("residuals", say("Residuals of the model"), note, draw, 62)
    return [noting_thinned(plot, observations, say)]
