"""Which rows a model uses, and which it loses."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from stagewise.data.cells import is_missing, remembered
from stagewise.data.censored import Censored
from stagewise.data.table import Column, Floats, Table
from stagewise.problems import InputError
from stagewise.result import CannotAnswerError, Finding, UsedRows

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class KeptRows:
    """The rows with a value in every column that a model needs."""

    table: Table
    kept: Indices
    dropped: pd.DataFrame
    """To export as `dropped`: each other row's `source`, and the columns `missing` there."""

    def numbers(self, column: Column) -> Floats:
        return column.numbers()[self.kept]

    def labels(self, column: Column) -> NDArray[np.object_]:
        return np.array(column.labels(), dtype=object)[self.kept]

    def ids(self, subject: Column) -> NDArray[np.object_]:
        return np.array(subject.ids(), dtype=object)[self.kept]

    def sources(self) -> list[str]:
        return [str(self.table.row_place(row)) for row in self.kept.tolist()]

    def without(self, blank: pd.DataFrame) -> "KeptRows":
        """Less the rows that lack a further value. `blank` has a row for each kept row."""
        gone = blank.to_numpy(dtype=bool).any(axis=1)
        if not gone.any():
            return self
        if gone.all():
            empty = blank.columns[blank.all()]
            raise CannotAnswerError(
                "no_complete_rows", columns=tuple(empty) or tuple(blank.columns)
            )
        names = blank.columns.to_numpy()
        more = pd.DataFrame(
            {"source": str(self.table.row_place(row)), "missing": "; ".join(names[gaps])}
            for row, gaps in zip(self.kept[gone].tolist(), blank.to_numpy()[gone], strict=True)
        )
        dropped = pd.concat([self.dropped, more], ignore_index=True) if len(self.dropped) else more
        return KeptRows(self.table, self.kept[~gone], dropped)


def _blank(column: Column) -> NDArray[np.bool_]:
    # The model needs the numbers anyway. Their faults are reported where it asks for them.
    with suppress(InputError):
        if column.is_numeric():
            return np.isnan(column.numbers())
    return np.array(list(map(remembered(is_missing), column.values)), dtype=bool)


def complete_rows(table: Table, columns: Sequence[Column]) -> KeptRows:
    blank = pd.DataFrame({c.name: _blank(c) for c in columns}, dtype=bool)
    if not table.row_count:
        raise CannotAnswerError("no_complete_rows", columns=tuple(blank.columns))
    every = KeptRows(table, np.arange(table.row_count), pd.DataFrame(columns=["source", "missing"]))
    return every.without(blank)


def unreached_left_out(
    columns: Sequence[Column], among: Iterable[int] | None = None
) -> list[Finding]:
    """Reports the rows lost to thresholds past the tested range, which are no random few."""
    wanted = None if among is None else set(among)
    lost = {
        (column.name, row)
        for column in columns
        if Censored in set(map(type, column.values))
        for row, cell in enumerate(column.values)
        if isinstance(cell, Censored) and (wanted is None or row in wanted)
    }
    names, count = tuple(sorted({name for name, _ in lost})), len({row for _, row in lost})
    return [Finding("unreached_left_out", {"n": count, "columns": names})] if lost else []


def typed_cells(column: Column) -> "pd.Series[Any]":
    """Numbers or labels, whichever the column holds."""
    return pd.Series(column.numbers() if column.is_numeric() else column.labels())


def as_used(subjects: ArrayLike | None, roles: Mapping[str, tuple[str, Any]]) -> UsedRows:
    """The rows that a model used, for its R script. `roles` has each one's heading and values."""
    ids = {} if subjects is None else {"subject": subjects}
    frame = pd.DataFrame(ids | {role: values for role, (_, values) in roles.items()})
    return UsedRows(frame, {role: heading for role, (heading, _) in roles.items()})


def under_roles(letter: str, columns: Iterable[tuple[str, Any]]) -> dict[str, tuple[str, Any]]:
    """Headings with their values, under the roles x1, x2, … or c1, c2, …."""
    return {f"{letter}{number}": column for number, column in enumerate(columns, 1)}
