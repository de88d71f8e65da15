"""`scale: log`: an outcome's logarithms to fit, and the fitted differences as ratios."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.data.censored import Censored, calculated
from stagewise.data.table import Column, Table
from stagewise.result import CannotAnswerError


def logged(table: Table, column: Column) -> tuple[Table, Column]:
    """The table and its column with natural logarithms, also of unreached thresholds' draws."""
    numbers = column.numbers()
    for row in np.flatnonzero(numbers <= 0).tolist():
        details = {"column": column.name, "source": str(column.place(row))}
        raise CannotAnswerError("not_positive", value=float(numbers[row]), **details)
    values = [
        calculated([cell], [np.nan], np.log)
        if isinstance(cell, Censored)
        else (None if np.isnan(value) else value)
        for cell, value in zip(column.values, np.log(numbers).tolist(), strict=True)
    ]
    column = replace(column, values=values, unit=None)
    return replace(table, columns={**table.columns, column.name: column}), column


def antilogged(column: Column, base: float) -> Column:
    """The values that a derived logarithm was taken of."""
    values = [
        calculated([cell], [np.nan], lambda draws: base**draws)
        if isinstance(cell, Censored)
        else (None if np.isnan(value) else float(f"{value:.14g}"))
        for cell, value in zip(column.values, (base ** column.numbers()).tolist(), strict=True)
    ]
    return replace(column, values=values, logarithm=None)


def unlogged(table: pd.DataFrame) -> pd.DataFrame:
    """Differences of logarithms as ratios, and their means as geometric means."""
    return table.assign(**np.exp(table.filter(["estimate", "conf_low", "conf_high"])))
