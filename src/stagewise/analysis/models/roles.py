"""The columns that a spec names, and whether rows can be taken as different people."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

import pandas as pd

from stagewise.analysis.models.rows import Rows
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.cells import natural_key
from stagewise.data.table import Column, Table, heading_key
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.models import LogisticSettings, PolynomialSettings

_SUBJECT_NAMES = {"subject", "subject id", "id", "athlete", "participant", "patient"}


def require_distinct(*columns: Column | None) -> None:
    for name, count in Counter(column.name for column in columns if column).items():
        if count > 1:
            raise CannotAnswerError("column_used_twice", column=name)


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


def repeated_subjects(rows: Rows, subject: Column) -> tuple[str, ...]:
    """Those with several rows. If all rows are one person's, they describe that person."""
    counts = Counter(filter(None, rows.ids(subject)))
    repeated = sorted((who for who, count in counts.items() if count > 1), key=natural_key)
    return tuple(repeated) if len(counts) > 1 else ()


def unnamed_subjects(rows: Rows) -> Iterator[Finding]:
    """Where the spec names no subject, but a column looks like ids that repeat."""
    for column in rows.table.columns.values():
        if heading_key(column.name) in _SUBJECT_NAMES:
            # The spec does not use this column, so a broken cell in it is nobody's concern.
            with suppress(InputError):
                if repeated_subjects(rows, column):
                    yield Finding("subject_not_named", {"column": column.name})
