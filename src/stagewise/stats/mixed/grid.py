"""Repeated measures laid out as subjects by levels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stagewise.data.table import Floats
from stagewise.stats.design import Categorical, Factor, Formula
from stagewise.stats.levels import Levels
from stagewise.stats.rows import Indices


@dataclass(frozen=True)
class SubjectGrid:
    values: Floats
    """As measured: a row for each subject and a column for each level, NaN where there is none."""
    completed: Floats
    """`values` once for each imputation of unreached thresholds. Without any, just once."""
    group: Indices
    """Each subject's place in `names`."""
    names: list[str]
    """The groups, the reference first. Without groups, one empty name."""
    levels: Levels
    covariates: Sequence[Factor] = ()
    covariate_values: Mapping[str, Any] = field(default_factory=dict)
    """Each covariate where `present`, subject by subject."""

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.completed[0]))

    @cached_property
    def complete(self) -> NDArray[np.bool_]:
        """The subjects with a measured value at every level."""
        return np.asarray(~np.isnan(self.values).any(axis=1))

    @cached_property
    def counts(self) -> Indices:
        """The values in each cell: groups by levels."""
        return np.array([self.present[self.group == g].sum(axis=0) for g in range(len(self.names))])

    def cells(self) -> pd.DataFrame:
        """The group, level and score of each cell, in the order of `counts.ravel()`."""
        return pd.DataFrame({"group": self.names}).merge(self.levels.table(), how="cross")

    @cached_property
    def formula(self) -> Formula:
        """A mean for each cell that has values, by its number, and then the covariates."""
        filled = tuple(map(str, np.flatnonzero(self.counts)))
        return Formula.of(
            Categorical("", filled, every_level=True), *self.covariates, intercept=False
        )

    @cached_property
    def design(self) -> Floats:
        """Subjects by levels by coefficients."""
        subject, level = np.nonzero(self.present)
        cell = self.group[subject] * self.present.shape[1] + level
        design = np.zeros((*self.present.shape, len(self.formula.names)))
        design[self.present] = self.formula.matrix({"": cell.astype(str), **self.covariate_values})
        return design

    @cached_property
    def means(self) -> Floats:
        """What turns coefficients into means at typical covariates: groups by levels by those."""
        weights = np.zeros((*self.counts.shape, len(self.formula.names)))
        weights[self.counts > 0] = self.formula.at({"": np.flatnonzero(self.counts).astype(str)})
        return weights
