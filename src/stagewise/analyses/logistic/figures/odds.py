"""The odds ratios with their intervals, on a logarithmic axis."""

import math
from typing import Any

import numpy as np

from stagewise.analyses.logistic.wording.terms import (
    LogisticResult,
    effect_name,
    event_name,
    is_firth,
    plain_terms,
    step_odds_ratios,
)
from stagewise.plots.canvas import Plot
from stagewise.plots.forest import Forest
from stagewise.plots.frames import ticks
from stagewise.plots.panel import padded
from stagewise.text.language import Language

# Under separation, one limit could otherwise squeeze all the rest into a dot.
_REACH = math.log(1000)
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
    logs *= np.array([[term.step] for term in terms])
    limits = padded([-0.23, 0.23, *logs.clip(-_REACH, _REACH).flat])
    axis = ticks(limits, 8, say, form="log")
    forest = Forest(
        names, logs, texts, say("OR [95% CI]"), limits, lambda _: axis, say("Odds ratio")
    )
    notes = [
        say("Firth's penalised estimates with 95% profile intervals, on a logarithmic axis.")
        if is_firth(result)
        else say("Estimates with 95% confidence intervals, on a logarithmic axis."),
        say("Right of 1, the event is more likely."),
    ]
    if ((logs < limits[0]) | (logs > limits[1])).any():
        notes.append(say("An arrow marks an interval that runs off the axis."))
    title = say("Odds ratios for {event}", event=event_name(result, say))
    key = f"odds_ratios_{page + 1}" if page else "odds_ratios"
    return Plot(
        key, title, " ".join(notes), forest.draw, forest.height, main=len(terms) > 1 and not page
    )
