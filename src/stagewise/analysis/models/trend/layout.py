"""Repeated measures laid out as subjects by levels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stagewise.analysis.models.rows import Indices
from stagewise.analysis.models.trend.scores import Scale
from stagewise.data.table import Floats


@dataclass(frozen=True)
class Layout:
    values: Floats
    """A row for each subject and a column for each level, NaN for a missed visit."""
    group: Indices
    """Each subject's place in `names`."""
    names: list[str]
    """The groups, the reference first. Without groups, one empty name."""
    scale: Scale

    @cached_property
    def present(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.values)

    @cached_property
    def counts(self) -> Indices:
        """The values in each cell: groups by levels."""
        return np.array([self.present[self.group == g].sum(axis=0) for g in range(len(self.names))])

    def cells(self) -> pd.DataFrame:
        """The group, level and score of each cell, in the order of `counts.ravel()`."""
        return pd.DataFrame({"group": self.names}).merge(self.scale.table(), how="cross")
