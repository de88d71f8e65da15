"""Any column in the rows that a model uses, and how alike the rows under one of its values are."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from stagewise.data.cells import as_text, is_missing
from stagewise.data.dates import looks_like_date
from stagewise.data.meanings import TIME_POINT, meaning_of, says
from stagewise.data.table import Column, Floats
from stagewise.problems import InputError
from stagewise.stats.level_means import level_means
from stagewise.stats.rows import Indices

MANY_PEOPLE = 8
_FEWEST_REPEATS = 6
_TIME_WORDS = (
    f"{TIME_POINT}|time|day|month|year|season|session|trial|test|stage|occasion|period|round"
    "|zeit|tag|monat|jahr|tid|dag|måned|år"
)
TIME_LABEL = re.compile(r"pre|post|before|after|baseline|retest|vorher|nachher|før|etter", re.I)


@dataclass(frozen=True)
class KeptCells:
    """A column in the model's rows. The spec may not use it, so a broken cell is no error."""

    column: Column
    rows: Indices

    @property
    def name(self) -> str:
        return self.column.name

    @cached_property
    def _factorised(self) -> tuple[Indices, list[str]]:
        cells = pd.Series([self.column.values[row] for row in self.rows.tolist()], dtype=object)
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        texts = [None if is_missing(cell) else as_text(cell) for cell in distinct]
        merged, labels = pd.factorize(pd.Series(texts, dtype=object))
        return merged[codes], list(labels)

    @property
    def codes(self) -> Indices:
        """−1 where the cell is empty."""
        return self._factorised[0]

    @property
    def labels(self) -> list[str]:
        return self._factorised[1]

    @cached_property
    def sizes(self) -> Indices:
        return np.bincount(self.codes[self.codes >= 0], minlength=1)

    @cached_property
    def numbers(self) -> Floats | None:
        with suppress(InputError):
            if self.column.is_numeric():
                return self.column.numbers()[self.rows]
        return None

    @property
    def scores(self) -> Floats:
        """The numbers, or 0 and 1 for two labels. Else nothing but NaN."""
        if self.numbers is not None:
            return self.numbers
        return np.where((self.codes >= 0) & (len(self.sizes) == 2), self.codes, np.nan)

    @cached_property
    def is_time(self) -> bool:
        return (
            says(self.name, _TIME_WORDS)
            or meaning_of(self.name) in ("test", "date", "day")
            or any(map(TIME_LABEL.fullmatch, self.labels[:20]))
            or all(map(looks_like_date, self.labels[:20]))
        )


def less_means(values: Floats, occasion: KeptCells) -> Floats:
    return np.asarray(values - pd.Series(values).groupby(occasion.codes).transform("mean"))


def less_trend(values: Floats, ids: KeptCells) -> Floats:
    """The values less what follows smoothly from a numeric id, as heart rate does from age."""
    x = ids.numbers
    if x is None or len(np.unique(x[known := ~np.isnan(x + values)])) < MANY_PEOPLE:
        return values
    rest = values - np.polynomial.Chebyshev.fit(x[known], values[known], 3)(x)
    # A copy of the ids in another unit leaves nothing but rounding.
    return np.asarray(rest * (np.nanvar(rest) > 0.02 * np.nanvar(values)))


def alike(ids: Indices, values: Floats) -> tuple[float, float]:
    """The intraclass correlation of values within ids, and its p, by one-way ANOVA."""
    known = (ids >= 0) & ~np.isnan(values)
    people = level_means(ids[known], values[known])
    df, error_df = people.between_df, people.within_df
    # A few repeats can agree exactly by luck, above all in an outcome of two values.
    if df < 2 or error_df < _FEWEST_REPEATS:
        return 0.0, 1.0
    if np.ptp(people.means) <= 1e-9 * np.abs(values[known]).max():
        return 0.0, 1.0
    between, within = people.between_ss / df, people.within_ss / error_df
    icc = (between - within) / (between + (people.counts.mean() - 1) * within)
    return float(icc), float(
        scipy.special.fdtrc(df, error_df, between / max(within, 1e-12 * between))
    )
