"""The columns that a spec names."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import pandas as pd

from stagewise.analysis.models.overlap import is_converted
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Column, Floats, Table
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.models import LogisticSettings, PolynomialSettings


def require_distinct(*columns: Column | None) -> None:
    for name, count in Counter(column.name for column in columns if column).items():
        if count > 1:
            raise CannotAnswerError("column_used_twice", column=name)


def require_own_quantities(predictors: Mapping[str, Floats]) -> None:
    """Two units of one quantity differ by rounding alone, which a model would fit in earnest."""
    for first, second in combinations(predictors, 2):
        if is_converted(predictors[first], predictors[second]):
            raise CannotAnswerError("aliased_predictors", columns=(first, second))


def predictor_columns(
    table: Table, settings: LogisticSettings | PolynomialSettings
) -> list[Column]:
    return [
        table.column(name, settings.place("predictors", index))
        for index, name in enumerate(settings.predictors)
    ]


def asked_points(
    table: Table, settings: LogisticSettings | PolynomialSettings, predictors: Sequence[Column]
) -> Iterator[tuple[dict[str, str], Place]]:
    """Each point of `predict_at` as it was typed, under the columns' own names."""
    names = [column.name for column in predictors]
    for index, point in enumerate(settings.predict_at):
        place = settings.place("predict_at", index)
        for key in point:
            if table.column(key, place).name not in names:
                message = f"'{key}' is not among `predictors`. Add it there, or remove it here."
                raise InputError(Problem(place, message))
        yield {table.column(key, place).name: text for key, text in point.items()}, place


def asked_number(text: str, predictor: str, place: Place) -> float:
    value = float(pd.to_numeric(text, errors="coerce"))
    if not math.isfinite(value):
        message = f"'{text}' is no value of '{predictor}'. Give a number, such as 4.5."
        raise InputError(Problem(place, message))
    return value
