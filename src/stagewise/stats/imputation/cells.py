"""From a table's censored cells to imputed courses, as `trend` and `change` both need them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stagewise.data.censored import Censored, Draws
from stagewise.data.table import Column, Floats, Table
from stagewise.result import CannotAnswerError
from stagewise.stats.imputation.chains import Unreached, impute, overburdened_levels
from stagewise.stats.rows import Indices

Labels = NDArray[np.object_]


@dataclass(frozen=True)
class Outcome:
    """An outcome with values to impute. `rows` are the table's, in any shape, or -1 for none."""

    table: Table
    """With a stand-in for each value that can be imputed, so that its row counts as complete."""
    column: Column
    draws: Mapping[int, Draws]
    """By row of the table."""

    def is_stand_in(self, rows: Indices) -> NDArray[np.bool_]:
        return np.isin(rows, list(self.draws))

    def measured(self, rows: Indices) -> Floats:
        """The values in these rows: NaN at -1, and in place of a stand-in."""
        values = np.append(self.column.numbers(), np.nan)
        values[list(self.draws)] = np.nan
        return np.asarray(values[rows])

    def require_enough_reached(self, rows: Indices, group: Indices, levels: Sequence[str]) -> None:
        """Refuses a level with too many unreached. `rows` are subjects by levels."""
        unreached = self._unreached(rows)
        for level in overburdened_levels(self.measured(rows), unreached, group):
            here = [draws for (_, when), draws in unreached.items() if when == level]
            raise CannotAnswerError(
                "too_many_unreached",
                level=levels[level],
                n=len(here),
                tested=int(np.sum(rows[:, level] >= 0)),
                far=sum(draws.far for draws in here),
            )

    def completed(self, rows: Indices, group: Indices, covariates: Floats) -> Floats:
        """`measured` once for each imputation. `covariates` have their design as a third axis."""
        groups = np.repeat(np.eye(group.max() + 1)[group, None], rows.shape[1], axis=1)
        scaled = covariates / np.maximum(np.abs(covariates).max(axis=(0, 1)), 1e-300)
        return impute(self.measured(rows), self._unreached(rows), np.dstack([groups, scaled]))

    def _unreached(self, rows: Indices) -> Unreached:
        cells = np.argwhere(self.is_stand_in(rows)).tolist()
        return {(who, when): self.draws[rows[who, when]] for who, when in cells}


def with_stand_ins(table: Table, column: Column) -> Outcome:
    """Puts the median of its draws in each censored cell that can be imputed."""
    draws = {
        row: cell.draws
        for row, cell in enumerate(column.values)
        if isinstance(cell, Censored) and cell.draws
    }
    if draws:
        values = list(column.values)
        for row, drawn in draws.items():
            values[row] = float(np.median(drawn.values))
        column = replace(column, values=values)
    return Outcome(table.with_column(column), column, draws)


def imputations_table(
    completed: Floats, measured: Floats, subjects: Labels, levels: Sequence[str]
) -> pd.DataFrame:
    """Every value that was filled in, so that the pooling can be redone."""
    count, who, when = np.nonzero(np.isnan(measured) & ~np.isnan(completed))
    return pd.DataFrame(
        {
            "subject": subjects[who],
            "level": np.array(levels, dtype=object)[when],
            "imputation": count + 1,
            "value": completed[count, who, when],
        }
    )
