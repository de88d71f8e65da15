"""Where each level stands on the predictor's scale."""

from collections import Counter
from contextlib import suppress

import numpy as np

from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.cells import CellError
from stagewise.data.dates import as_date, date_order
from stagewise.data.table import Column
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError, Finding
from stagewise.stats.levels import Levels


def score_levels(column: Column, used: set[str], settings: TrendSettings) -> Levels:
    """Scores the levels by `levels`, or else by their numbers, their dates or their order."""
    if len(used) < 2:
        raise CannotAnswerError("one_level", column=column.name, level=min(used))
    findings = []
    if settings.levels:
        scores = _given_scores(column, used, settings)
    elif column.is_numeric():
        scores = dict(zip(map(str, column.labels()), column.numbers().tolist(), strict=True))
    elif days := _days(used):
        scores = days
    elif used <= set(column.order):
        scores = {label: float(rank) for rank, label in enumerate(column.order)}
        if len(used) > 2:
            findings.append(Finding("equal_spacing_assumed", {"column": column.name}))
    else:
        message = (
            f"The levels of '{column.name}' are not numbers, so their order and spacing are "
            "unknown. Give each its week, dose or rank, as in `levels: {pre: 0, post: 8}`."
        )
        raise InputError(Problem(settings.place("predictor"), message))
    labels = sorted(used, key=lambda label: (scores[label], label))
    for score, count in Counter(scores[label] for label in labels).items():
        if count > 1:
            alike = " and ".join(f"'{label}'" for label in labels if scores[label] == score)
            message = f"{alike} have the same score. Give each level one name and its own score."
            raise InputError(Problem(settings.place("levels"), message))
    if unused := tuple(label for label in scores if settings.levels and label not in used):
        findings.append(Finding("levels_without_data", {"levels": unused}))
    return Levels(labels, np.array([scores[label] for label in labels]), tuple(findings))


def _given_scores(column: Column, used: set[str], settings: TrendSettings) -> dict[str, float]:
    scores = {}
    for label, score in settings.levels.items():
        # A visit may be still to come. A mistyped name leaves a level unscored, and shows below.
        with suppress(InputError):
            label = column.level(label, settings.place("levels", label))
        scores[label] = score
    if unscored := used - set(scores):
        row, label = next((r, text) for r, text in enumerate(column.labels()) if text in unscored)
        message = (
            f"`levels` has no score for '{label}' ({column.place(row)}). Add it, mend the cell, "
            "or leave such rows out with `where` in the data set."
        )
        raise InputError(Problem(settings.place("levels"), message))
    return scores


def _days(labels: set[str]) -> dict[str, float]:
    """Days since the first level, if all are dates that can be read in one way only."""
    order = date_order(labels)
    try:
        days = {label: date.toordinal() for label in labels if (date := as_date(label, order))}
    except CellError:
        return {}
    first = min(days.values())
    return {label: float(day - first) for label, day in days.items()}
