"""What the figures of `trend` and `polynomial` share: a curve with its band, and residuals."""

from statistics import NormalDist

import numpy as np
import pandas as pd

from stagewise.plots.canvas import FAINT, Canvas, Plot
from stagewise.plots.colours import tint
from stagewise.plots.frames import framed, limits_of
from stagewise.plots.marks import MOST_POINTS, cloud, dot_size, thinned, with_remark
from stagewise.plots.panel import DASHED, Panel, padded
from stagewise.spec.model import Form
from stagewise.text.language import Language


def curve_with_band(panel: Panel, curve: pd.DataFrame, colour: str) -> None:
    x, low, high = curve[["x", "conf_low", "conf_high"]].to_numpy().T
    panel.area(x, low, high, colour, 0.14)
    panel.line(x, curve.estimate, colour, 1.8)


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
    return with_remark(plot, remark)


def residual_plots(observations: pd.DataFrame, say: Language, form: Form) -> list[Plot]:
    """None for a perfect fit. Residuals of logarithms are drawn as they are."""
    form = "plain" if form == "log" else form
    if not observations.residual.any():
        return []
    ranks = observations.residual.rank(method="first")
    normal = ((ranks - 0.5) / len(ranks)).map(NormalDist().inv_cdf)
    rows = shown_rows(observations.assign(normal=normal))
    reach = rows.residual.abs().max()
    y = padded([-reach, reach], 0.08)

    def draw(canvas: Canvas) -> None:
        width, colour, size = canvas.size[0], tint(canvas.colour, 0.8), dot_size(len(rows))
        # The fitted values of a flat line differ by rounding alone.
        x = limits_of(rows.fitted, rows.fitted.mean() + 0.1 * np.array(y))
        titles = (say("Fitted value"), say("Residual"))
        panel = framed(canvas, (0, width / 2 - 4), x, y, titles, form=form, x_form=form)
        panel.line(x, [0, 0], FAINT, 1)
        cloud(panel, rows.fitted, rows.residual, colour, size)
        x, titles = padded(rows.normal), (say("Normal quantile"), say("Residual"))
        panel = framed(canvas, (width / 2 + 4, width - 3), x, y, titles, form=form)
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
