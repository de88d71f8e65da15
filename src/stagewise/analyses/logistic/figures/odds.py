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
from stagewise.plots.panel import Limits, Ticks, padded
from stagewise.text.language import Language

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
    axis = _log_ticks(limits, say)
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


def _log_ticks(limits: Limits, say: Language) -> Ticks:
    span = limits[1] - limits[0]
    multiples = (1,) if span > 2.8 else (1, 2, 5) if span > 0.9 else (1, 1.25, 1.5, 2, 3, 5, 6.7, 8)
    values = [m * 10.0**power for power in range(-_REACH, _REACH + 1) for m in multiples]
    return [
        (math.log10(v), say.plain(v)) for v in values if limits[0] <= math.log10(v) <= limits[1]
    ]
