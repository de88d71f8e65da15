"""The columns, reference levels and points that a spec names."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

import pandas as pd

from stagewise.data.table import Column, Table, means_column
from stagewise.problems import InputError, Place, Problem
from stagewise.result import CannotAnswerError
from stagewise.spec.model import Model, seconds_if_time


class HasReference(Protocol):
    """Settings with the key `reference`."""

    @property
    def reference(self) -> Mapping[str, str]: ...

    def place(self, *path: str | int) -> Place: ...


def require_distinct(*columns: Column | None) -> None:
    for name, count in Counter(column.name for column in columns if column).items():
        if count > 1:
            raise CannotAnswerError("column_used_twice", column=name)


def listed_columns(table: Table, names: Sequence[str], settings: Model, key: str) -> list[Column]:
    """The columns of the list under `key`."""
    return [table.column(name, settings.place(key, index)) for index, name in enumerate(names)]


def asked_points(
    table: Table, points: Sequence[Mapping[str, str]], settings: Model, predictors: Sequence[Column]
) -> Iterator[tuple[dict[str, str], Place]]:
    """Each point of `predict_at` as it was typed, under the columns' own names."""
    names = [column.name for column in predictors]
    for index, point in enumerate(points):
        place = settings.place("predict_at", index)
        for key in point:
            if table.column(key, place).name not in names:
                message = f"'{key}' is not among `predictors`. Add it there, or remove it here."
                raise InputError(Problem(place, message))
        yield {table.column(key, place).name: text for key, text in point.items()}, place


def asked_number(text: str, predictor: str, place: Place) -> float:
    value = float(pd.to_numeric(seconds_if_time(text), errors="coerce"))
    if not math.isfinite(value):
        message = f"'{text}' is no value of '{predictor}'. Give a number, such as 4.5."
        raise InputError(Problem(place, message))
    return value


def subject_column(table: Table, settings: Model) -> Column | None:
    name = settings.subject or table.subject
    return table.column(name, settings.place("subject")) if name else None


def ordered_levels(column: Column, present: Iterable[str], settings: HasReference) -> list[str]:
    """The column's levels among `present`, with the spec's reference level first."""
    seen = set(present)
    levels = [level for level in column.levels() if level in seen]
    for name, label in settings.reference.items():
        if means_column(name, column.name):
            first = column.level(label, settings.place("reference", name))
            if first not in seen:
                raise CannotAnswerError("reference_unused", column=column.name, level=first)
            return [first, *(level for level in levels if level != first)]
    return levels


def check_reference(table: Table, columns: Sequence[Column], settings: HasReference) -> None:
    """Refuses a reference level for a column outside the model, where it would do nothing."""
    for name in settings.reference:
        place = settings.place("reference", name)
        if table.column(name, place).name not in [column.name for column in columns]:
            message = f"'{name}' is no predictor or group of this analysis. Add it, or remove this."
            raise InputError(Problem(place, message))
