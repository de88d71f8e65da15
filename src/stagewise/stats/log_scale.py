"""`scale: log`: an outcome's logarithms to fit, and a derived logarithm undone."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from stagewise.data.censored import Censored, calculated
from stagewise.data.table import Column, Floats
from stagewise.result import CannotAnswerError


def logged(column: Column) -> Column:
    """The column's natural logarithms."""
    numbers = column.numbers()
    for row in np.flatnonzero(numbers <= 0).tolist():
        details = {"column": column.name, "source": str(column.place(row))}
        raise CannotAnswerError("not_positive", value=float(numbers[row]), **details)
    return replace(_transformed(column, np.log, digits=17), unit=None)


def antilogged(column: Column, base: float) -> Column:
    """The values that a derived logarithm was taken of, as they were typed."""
    return replace(_transformed(column, lambda values: base**values, digits=14), logarithm=None)


def _transformed(column: Column, function: Callable[[Floats], Floats], digits: int) -> Column:
    """The function of each value, and of each unreached threshold's draws."""
    values = [
        calculated([cell], [np.nan], function)
        if isinstance(cell, Censored)
        else (None if np.isnan(value) else float(f"{value:.{digits}g}"))
        for cell, value in zip(column.values, function(column.numbers()).tolist(), strict=True)
    ]
    return replace(column, values=values)
