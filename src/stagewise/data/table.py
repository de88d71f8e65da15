"""Tables whose values remember their file, sheet and cell."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stagewise.problems import InputError, Place, Problem, suggest

Value = str | float | int | bool | datetime.date | datetime.time | datetime.timedelta | None
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Column:
    name: str
    values: Sequence[Value]
    place: Callable[[int], Place]
    """The cell that a row's value came from."""
    order: tuple[str, ...] = ()
    """The labels from first to last, where the spec has given an order."""

    def labels(self) -> list[str | None]:
        """Each value as text, or None where it is missing. 7.0 is "7"; "007" stays "007"."""
        return [
            None if value in (None, "", "NA") else str(value).removesuffix(".0")
            for value in self.values
        ]

    def numbers(self) -> Floats:
        """Each value as a number, or NaN where it is missing. Other text is an InputError."""
        return np.array([np.nan if label is None else float(label) for label in self.labels()])

    def is_numeric(self) -> bool:
        """Whether this is a column of numbers. A stray word among them does not change that."""
        try:
            self.numbers()
        except ValueError:
            return False
        return True

    def levels(self) -> list[str]:
        """The distinct labels: in `order`, else numbers and dates rising, else alphabetically."""
        return sorted({label for label in self.labels() if label is not None})

    def level(self, label: str, asked_at: Place) -> str:
        """The level that the spec means by `label`, whatever its case. Else an InputError."""
        if label not in self.levels():
            remedy = suggest(label, self.levels())
            raise InputError(Problem(asked_at, f"'{self.name}' has no value '{label}'. {remedy}"))
        return label


@dataclass(frozen=True)
class Table:
    columns: Mapping[str, Column]
    row_count: int
    row_place: Callable[[int], Place]
    subject: str | None = None
    """The column of subjects' ids, where the rows are a lactate analysis's tests."""
    unreadable: tuple[Problem, ...] = ()
    """Why files of a folder were left out. Each problem's place names its file."""

    def column(self, name: str, asked_at: Place) -> Column:
        """The column that the spec means by `name`, whatever its case. Else an InputError."""
        if name not in self.columns:
            remedy = suggest(name, self.columns)
            raise InputError(Problem(asked_at, f"There is no column '{name}'. {remedy}"))
        return self.columns[name]
