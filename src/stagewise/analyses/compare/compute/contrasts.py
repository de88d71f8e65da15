"""The questions put to a model: every effect and every pair, as weights on the means."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Protocol

import numpy as np
import pandas as pd
import scipy

from stagewise.analyses.compare.compute.design import Design
from stagewise.analyses.compare.compute.factors import Factor, cell_key, cells, term_key, terms
from stagewise.data.table import Floats
from stagewise.stats.effect_sizes import hedges_g
from stagewise.stats.mixed import crossed_weights
from stagewise.stats.significance import holm
from stagewise.stats.tables import stacked

_PAIR_COLUMNS = [
    "factor", "at", "level", "other", "estimate", "conf_low", "conf_high", "p_value", "p_holm",
    "hedges_g", "at_factor", "std_error", "statistic", "df",
]  # fmt: skip


@dataclass(frozen=True)
class Contrasts:
    """Each row of `between` on the groups, crossed with each row of `within` on the cells."""

    between: Floats
    within: Floats
    shared_error: Floats | None = None
    """In a crossover, the orthonormal contrasts of cells that share period effects and an error."""

    @property
    def weights(self) -> Floats:
        """Contrasts by groups by cells."""
        return crossed_weights(self.between, self.within)


class Fitted(Protocol):
    """A model that can test contrasts, together and one by one."""

    def f_test(self, contrasts: Contrasts) -> dict[str, float]: ...

    def t_tests(self, contrasts: Contrasts) -> pd.DataFrame: ...

    def covariate_tests(self, weights: Floats) -> pd.DataFrame:
        """`weights` have a row that picks each of the covariates' columns."""


def contrasts_of(design: Design, parts: Mapping[Factor, Floats]) -> Contrasts:
    """Crosses rows of weights on some factors' levels. The other factors are averaged over."""

    def crossed(factors: Sequence[Factor], own: Mapping[Factor, Floats]) -> Floats:
        each = (own.get(f, np.full((1, len(f.levels)), 1 / len(f.levels))) for f in factors)
        weights: Floats = np.ones((1, 1))
        for factor in each:
            weights = np.asarray(np.kron(weights, factor), float)
        return weights

    shared = None
    compared = {f for f in design.within if f in parts and abs(parts[f].sum()) < 1e-9}
    # A contrast of stages cancels the period, and has to allow for their unequal spread.
    if compared and compared <= set(design.by_visit):
        every = {f: np.eye(len(f.levels)) for f in design.by_visit}
        mean = {f: np.full_like(each, 1 / len(each)) for f, each in every.items()}
        spanning = crossed(design.within, {**parts, **every})
        spanning -= crossed(design.within, {**parts, **mean})
        shared = scipy.linalg.orth(spanning.T, 1e-9).T
    return Contrasts(crossed(design.between, parts), crossed(design.within, parts), shared)


def effect_contrasts(design: Design, term: Sequence[Factor]) -> Contrasts:
    """Type III: each level of the other factors counts alike, whatever its size."""
    return contrasts_of(design, {f: scipy.linalg.helmert(len(f.levels)) for f in term})


def effects_table(design: Design, model: Fitted) -> pd.DataFrame:
    rows = []
    for term in terms(design.factors):
        test = model.f_test(effect_contrasts(design, term))
        explained = test["statistic"] * test["df"]
        size = explained / (explained + test["error_df"])
        rows.append({"term": term_key(term), "partial_eta_squared": size} | test)
    columns = ["term", "statistic", "df", "error_df", "p_value", "partial_eta_squared"]
    return pd.DataFrame(rows)[columns]


def interactions_table(design: Design, model: Fitted) -> pd.DataFrame:
    """For each two factors of two levels, how much one's difference changes with the other."""
    step = np.array([[-1.0, 1.0]])
    rows = {
        term_key(term): model.t_tests(contrasts_of(design, dict.fromkeys(term, step)))
        for term in terms([factor for factor in design.factors if len(factor.levels) == 2])
        if len(term) == 2
    }
    return stacked(rows, "term") if rows else pd.DataFrame()


def pairs_table(design: Design, model: Fitted, values: Floats) -> pd.DataFrame:
    """Each level less each earlier one. `values` are imputations by people by cells.

    Holm's family is a factor's pairs at all levels of the same other factors.
    """
    spread, families = _Spread(design, values), []
    for factor in design.factors:
        for held in [(), *terms([other for other in design.factors if other != factor])]:
            family = pd.concat(_pairs(design, model, spread, factor, held), ignore_index=True)
            families.append(family.assign(p_holm=holm(family["p_value"])))
    return pd.concat(families, ignore_index=True)[_PAIR_COLUMNS]


def _pairs(
    design: Design, model: Fitted, spread: "_Spread", factor: Factor, held: Sequence[Factor]
) -> Iterator[pd.DataFrame]:
    other, level = np.array(list(combinations(range(len(factor.levels)), 2))).T
    each, labels = np.eye(len(factor.levels)), np.array(factor.levels, dtype=object)
    for at in cells(held):
        parts = {f: 1.0 * np.equal([f.levels], one) for f, one in zip(held, at, strict=True)}
        contrasts = contrasts_of(design, parts | {factor: each[level] - each[other]})
        tests = model.t_tests(contrasts)
        yield tests.assign(
            factor=factor.name,
            at=cell_key(at),
            at_factor=term_key(held),
            level=labels[level],
            other=labels[other],
            hedges_g=list(map(spread.standardised, tests["estimate"], contrasts.weights != 0)),
        )


class _Spread:
    """The scatter between people in each cell, so that g is one scale for every design."""

    def __init__(self, design: Design, values: Floats) -> None:
        members = [values[:, design.group == group] for group in range(design.group.max() + 1)]
        self._present = [~np.isnan(own[0]) for own in members]
        self._df = np.array([present.sum(axis=0) - 1 for present in self._present])
        self._variances = np.array([np.nanvar(own, 1, ddof=1).mean(axis=0) for own in members])

    def standardised(self, difference: float, involved: Floats) -> float:
        """In units of the pooled SD of the cells that it compares: groups by cells."""
        chosen = involved.astype(bool)
        variance = np.average(self._variances[chosen], weights=self._df[chosen])
        df = sum(
            int(present[:, own].any(axis=1).sum()) - 1
            for present, own in zip(self._present, chosen, strict=True)
            if own.any()
        )
        return hedges_g(difference, math.sqrt(variance), df)
