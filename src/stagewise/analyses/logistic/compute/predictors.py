"""The outcome and predictors as numbers, coded as R's glm codes them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from stagewise.analyses.logistic.settings import LogisticSettings
from stagewise.data.table import Column, Floats
from stagewise.result import CannotAnswerError
from stagewise.stats.codes import is_named, require_amounts
from stagewise.stats.derived import Derived, derived_columns, origins
from stagewise.stats.design import Categorical, Formula, Numeric
from stagewise.stats.named_columns import ordered_levels
from stagewise.stats.overlap import NEW_SHARE, require_own_quantities
from stagewise.stats.rows import KeptRows

# Each profile interval refits the whole model, so time grows with the cube of this.
MOST_TERMS = 60


@dataclass(frozen=True, eq=False)
class Predictor:
    column: Column
    values: Floats
    """The numbers, or for a categorical predictor each row's index in `levels`."""
    levels: tuple[str, ...] = ()
    """With the reference first. Empty for a numeric predictor."""

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def factor(self) -> Numeric | Categorical:
        return Categorical(self.name, self.levels) if self.levels else Numeric(self.name)

    @property
    def width(self) -> int:
        return len(self.factor.names)

    def as_in_data(self, values: Floats) -> NDArray[Any]:
        """These values as the data have them: the numbers, or the labels."""
        return (
            np.array(self.levels, dtype=object)[values.round().astype(int)]
            if self.levels
            else values
        )

    def step(self) -> float:
        """A round difference near the SD. An odds ratio per millilitre would read 1.00."""
        if self.levels:
            return 1.0
        step = 10.0 ** math.floor(math.log10(2 * self.values.std()))
        return max(step, 1.0) if (self.values % 1 == 0).all() else step


@dataclass(frozen=True)
class LogisticDesign:
    events: Floats
    """1 for the event, else 0."""
    event: str
    non_event: str
    predictors: tuple[Predictor, ...]

    @cached_property
    def formula(self) -> Formula:
        return Formula.of(*(predictor.factor for predictor in self.predictors))

    @cached_property
    def matrix(self) -> Floats:
        return self.formula.matrix({p.name: p.as_in_data(p.values) for p in self.predictors})

    @cached_property
    def _columns(self) -> dict[Predictor, list[int]]:
        return {p: self.formula.columns(p.factor) for p in self.predictors}

    def columns(self, *predictors: Predictor) -> list[int]:
        return [column for predictor in predictors for column in self._columns[predictor]]

    @cached_property
    def derived(self) -> dict[int, Derived]:
        """The columns that are powers or products of others."""
        single = [self.columns(p)[0] for p in self.predictors if p.width == 1]
        return derived_columns(self.matrix, single)

    def bases(self) -> list[Predictor]:
        """The predictors that can vary on their own: x, but not the x² or x·z beside it."""
        return [p for p in self.predictors if self.columns(p)[0] not in self.derived]

    def bases_of(self, *predictors: Predictor) -> list[Predictor]:
        return [b for b in self.bases() if self._origins(*predictors) & set(self.columns(b))]

    def _origins(self, *predictors: Predictor) -> set[int]:
        return set().union(*(origins(c, self.derived) for c in self.columns(*predictors)))

    def family(self, base: Predictor) -> list[Predictor]:
        """The base with its powers and products."""
        return [p for p in self.predictors if self._origins(p) & set(self.columns(base))]

    def following(self, moved: Mapping[int, Any]) -> dict[int, Any]:
        """These columns' new values, with those of the columns that follow from them."""

        def value(column: int) -> Any:
            if column in moved or column not in self.derived:
                return moved.get(column, self.matrix[:, column])
            return self.derived[column].of(*map(value, self.derived[column].sources))

        affected = (c for c in self.derived if origins(c, self.derived) & moved.keys())
        return {column: value(column) for column in [*moved, *affected]}

    def terms(self) -> list[dict[str, str | None]]:
        """What each column stands for, under the name that R gives it."""
        about: list[tuple[str | None, ...]] = [(None, None, None)]
        for p in self.predictors:
            against = [(p.name, level, p.levels[0]) for level in p.levels[1:]]
            about += against or [(p.name, None, None)]
        return [
            {"term": term, "predictor": predictor, "level": level, "reference": reference}
            for term, (predictor, level, reference) in zip(self.formula.names, about, strict=True)
        ]


def build_design(
    rows: KeptRows, outcome: Column, columns: list[Column], settings: LogisticSettings
) -> LogisticDesign:
    """Codes the outcome and predictors, and refuses those that no model could fit."""
    labels = rows.labels(outcome)
    seen = set(labels)
    values = tuple(level for level in outcome.levels() if level in seen)
    if len(values) == 1:
        raise CannotAnswerError("one_outcome", column=outcome.name, value=values[0])
    if len(values) > 2:
        raise CannotAnswerError("many_outcomes", column=outcome.name, n=len(values), values=values)
    event = outcome.level(settings.event, settings.place("event"))
    if event not in values:
        raise CannotAnswerError("event_unused", column=outcome.name, value=event)
    predictors = tuple(_predictor(rows, column, settings) for column in columns)
    _check_size(predictors, len(labels))
    non_event = values[1 - values.index(event)]
    design = LogisticDesign((labels == event).astype(float), event, non_event, predictors)
    require_own_quantities({p.name: p.values for p in design.bases() if not p.levels})
    if involved := _aliased(design.matrix):
        names = tuple(p.name for p in predictors if set(design.columns(p)) & set(involved))
        raise CannotAnswerError("aliased_predictors", columns=names)
    return design


def _predictor(rows: KeptRows, column: Column, settings: LogisticSettings) -> Predictor:
    if column.is_numeric() and not is_named(column, [*settings.reference, *settings.categorical]):
        values = rows.numbers(column)
        if np.ptp(values) <= 1e-12 * np.abs(values).max():
            raise CannotAnswerError("constant_predictor", column=column.name)
        # 0 and 1 are two categories: B is the same, but nothing lies between them.
        if not np.isin(values, (0, 1)).all():
            require_amounts(column, values, settings)
            return Predictor(column, values)
    labels = rows.labels(column)
    levels = ordered_levels(column, labels, settings)
    if len(levels) == 1:
        raise CannotAnswerError("constant_predictor", column=column.name)
    codes = Categorical(column.name, tuple(levels)).codes(labels)
    return Predictor(column, codes, tuple(levels))


def _check_size(predictors: tuple[Predictor, ...], row_count: int) -> None:
    terms = 1 + sum(predictor.width for predictor in predictors)
    if terms >= row_count:
        raise CannotAnswerError("too_few_rows", terms=terms, rows=row_count)
    if terms > MOST_TERMS:
        widest = max(predictors, key=lambda predictor: predictor.width)
        raise CannotAnswerError(
            "too_many_terms", terms=terms, most=MOST_TERMS, column=widest.name, n=widest.width
        )


def _aliased(matrix: Floats) -> list[int]:
    """The first column that earlier ones add up to, with those. Empty at full rank."""
    centred = matrix[:, 1:] - matrix[:, 1:].mean(axis=0)
    triangle = np.linalg.qr(centred / np.linalg.norm(centred, axis=0)).R
    for column in np.flatnonzero(np.abs(np.diag(triangle)) < NEW_SHARE).tolist():
        shares = np.linalg.solve(triangle[:column, :column], triangle[:column, column])
        return [*(np.flatnonzero(np.abs(shares) > 1e-5) + 1).tolist(), column + 1]
    return []
