"""How a trend's levels and their scores are written."""

import math
from collections.abc import Mapping
from typing import Any

import pandas as pd

from stagewise.analyses.trend.settings import TrendSettings
from stagewise.result import Result
from stagewise.text.language import NBSP, Language
from stagewise.text.models.names import degree_name, label, time_name
from stagewise.text.models.scales import typed
from stagewise.text.prose import TextTable

Trend = Result[TrendSettings]
MOST_IN_SUMMARY = 24


def level_names(result: Trend, say: Language) -> dict[float, str]:
    """Each score's name. A level that is its own score is written as the reader writes numbers."""
    return {
        row.score: typed(row.score, say) if _is_own_score(row.level, row.score) else row.level
        for row in result.tables["levels"].itertuples()
    }


def are_numbers(result: Trend) -> bool:
    return all(_is_own_score(row.level, row.score) for row in result.tables["levels"].itertuples())


def _is_own_score(level: str, score: float) -> bool:
    return bool(pd.to_numeric(level, errors="coerce") == score)


def last_changes(result: Trend) -> tuple[Any, list[Any]]:
    """The changes to the last level comparable with the first: on average, and by group."""
    known = [row for row in result.tables["changes"].itertuples() if not math.isnan(row.estimate)]
    last = max(row.score for row in known)
    overall, *groups = (row for row in known if row.score == last)
    return overall, groups


def total_change_test(result: Trend) -> Any:
    """Whether the groups' `last_changes` differ. None where no groups are compared."""
    tests = result.tables["change_tests"].itertuples() if "change_tests" in result.tables else ()
    score = last_changes(result)[0].score
    return next((test for test in tests if test.score == score), None)


def span_to(result: Trend, last: float, say: Language) -> dict[str, str]:
    """The names of the first level and of `last`, as `before` and `after`."""
    settings, names = result.settings, level_names(result, say)
    ends = {"before": min(names), "after": last}
    return {key: time_name(settings, settings.predictor, names[at]) for key, at in ends.items()}


def title(result: Trend, say: Language) -> str:
    settings = result.settings
    return settings.title or say(
        "Trend of {outcome} across {predictor}",
        outcome=label(settings, settings.outcome),
        predictor=label(settings, settings.predictor),
    )


def scores_method(result: Trend, say: Language) -> str:
    names = level_names(result, say)
    if are_numbers(result):
        return say("The levels were {levels}.", levels=say.join(names.values()))
    scores = (f"{name}{NBSP}={NBSP}{typed(score, say)}" for score, name in names.items())
    return say("The levels were scored {scores}.", scores=say.join(scores))


def weights_table(
    weights: pd.DataFrame, names: Mapping[float, str], key: str, title: str, say: Language
) -> TextTable:
    """The contrast weights, for as many degrees as fit the page. The CSV holds them all."""
    wide = weights.pivot(index="score", columns="degree", values="weight").iloc[:, :7]
    return TextTable(
        key,
        title,
        [say("Level"), *(degree_name(degree, say) for degree in wide.columns)],
        [[names[score], *(say.number(w, 3) for w in row)] for score, *row in wide.itertuples()],
        say("The weights multiply the level means. Each set sums to zero and has unit length."),
    )
