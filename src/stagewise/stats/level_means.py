"""The scatter between and within the levels of one factor."""

from dataclasses import dataclass

import numpy as np

from stagewise.data.table import Floats
from stagewise.stats.least_squares import ROUNDING
from stagewise.stats.rows import Indices


@dataclass(frozen=True)
class LevelMeans:
    scores: Floats
    counts: Floats
    means: Floats
    residuals: Floats
    """Each row's distance from its level's mean."""

    @property
    def between_ss(self) -> float:
        grand_mean = np.average(self.means, weights=self.counts)
        return float(self.counts @ (self.means - grand_mean) ** 2)

    @property
    def between_df(self) -> int:
        return len(self.scores) - 1

    @property
    def within_ss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def within_df(self) -> int:
        return len(self.residuals) - len(self.scores)


def level_means(x: Floats | Indices, y: Floats) -> LevelMeans:
    scores, level, counts = np.unique(x, return_inverse=True, return_counts=True)
    means = np.bincount(level, y) / counts
    residuals = y - means[level]
    if np.linalg.norm(residuals) <= ROUNDING * np.linalg.norm(y):
        residuals = np.zeros(len(y))
    return LevelMeans(scores.astype(float), counts.astype(float), means, residuals)
