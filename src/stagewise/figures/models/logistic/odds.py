"""The odds ratios with their intervals, on a logarithmic axis."""

import math
from typing import Any

import numpy as np

from stagewise.figures.canvas import INK, Canvas, Plot
from stagewise.figures.labels import width_mm
from stagewise.figures.models.marks import name_rows, whiskers, x_grid
from stagewise.figures.panel import Limits, Panel, Ticks, padded
from stagewise.wording.language import Language
from stagewise.wording.models.logistic.terms import (
    LogisticResult,
    effect_name,
    event_name,
    is_firth,
    plain_terms,
    step_odds_ratios,
)

# Powers of ten. Under separation, one limit could otherwise squeeze all the rest into a dot.
_REACH = 3
_ROWS_A_PAGE = 24


def odds_plots(result: LogisticResult, say: Language) -> list[Plot]:
    terms = plain_terms(result)
    return [
        _odds_plot(result, terms[start : start + _ROWS_A_PAGE], start // _ROWS_A_PAGE, say)
        for start in range(0, len(terms), _ROWS_A_PAGE)
    ]


def _odds_plot(result: LogisticResult, terms: list[Any], page: int, say: Language) -> Plot:
    names = [effect_name(term, result.settings, say, step=True) for term in terms]
    texts = [" ".join(step_odds_ratios(term, say)) for term in terms]
    logs = np.array([[t.estimate, t.conf_low, t.conf_high] for t in terms])
    logs *= np.array([[term.step] for term in terms]) / math.log(10)
    limits = padded([-0.1, 0.1, *logs.clip(-_REACH, _REACH).flat])
    rows = -np.arange(len(terms), dtype=float)

    def draw(canvas: Canvas) -> None:
        width, height = canvas.size
        heading = say("OR [95% CI]")
        room = min(62, max(width_mm(name, 8) for name in names))
        right = 5 + max(width_mm(text, 8) for text in [heading, *texts])
        panel = Panel(
            canvas, room + 4, 11, width - room - 4 - right, height - 17, limits,
            (rows[-1] - 0.6, 0.6),
        )  # fmt: skip
        x_grid(panel, _log_ticks(limits, say), say("Odds ratio"), zero=0)
        name_rows(panel, list(rows), names, room)
        whiskers(panel, logs[:, 1], logs[:, 2], rows, canvas.colour)
        inside = (logs > limits[0]) & (logs < limits[1])
        panel.dots(logs[inside[:, 0], 0], rows[inside[:, 0]], canvas.colour, 2.4)
        panel.text(width - 1, panel.top + 2.5, heading, ha="right")
        for row, text in zip(rows, texts, strict=True):
            panel.text(width - 1, panel.y(row), text, INK, ha="right")

    notes = [
        say("Firth's penalised estimates with 95% profile intervals, on a logarithmic axis.")
        if is_firth(result)
        else say("Estimates with 95% confidence intervals, on a logarithmic axis."),
        say("Right of 1, the event is more likely."),
    ]
    if ((logs < limits[0]) | (logs > limits[1])).any():
        notes.append(say("An arrow marks an interval that runs off the axis."))
    title = say("Odds ratios for {event}", event=event_name(result, say))
    height = 19 + 7 * len(terms)
    key = f"odds_ratios_{page + 1}" if page else "odds_ratios"
    return Plot(key, title, " ".join(notes), draw, height, main=len(terms) > 1 and not page)


def _log_ticks(limits: Limits, say: Language) -> Ticks:
    span = limits[1] - limits[0]
    multiples = (1,) if span > 2.8 else (1, 2, 5) if span > 0.9 else (1, 1.25, 1.5, 2, 3, 5, 6.7, 8)
    values = [m * 10.0**power for power in range(-_REACH, _REACH + 1) for m in multiples]
    return [
        (math.log10(v), say.plain(v)) for v in values if limits[0] <= math.log10(v) <= limits[1]
    ]
