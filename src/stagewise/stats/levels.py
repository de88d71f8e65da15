"""A factor's levels with their scores, and the polynomial contrasts that those give."""

from dataclasses import dataclass

import pandas as pd

from stagewise.data.table import Floats
from stagewise.result import Finding
from stagewise.stats.basis import contrast_weights
from stagewise.stats.tables import stacked

MOST_COMPONENTS = 10


@dataclass(frozen=True)
class Levels:
    """The levels that have data, from the lowest score to the highest."""

    labels: list[str]
    scores: Floats
    findings: tuple[Finding, ...]

    def table(self) -> pd.DataFrame:
        return pd.DataFrame({"level": self.labels, "score": self.scores})

    def weights(self, counts: Floats | None = None) -> Floats:
        return contrast_weights(self.scores, min(len(self.scores) - 1, MOST_COMPONENTS), counts)

    def weights_table(self, weights: Floats) -> pd.DataFrame:
        parts = {degree: self.table().assign(weight=row) for degree, row in enumerate(weights, 1)}
        return stacked(parts, "degree")
