"""From a table's rows to a design: who was measured in which cell, and adjusted for what."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from stagewise.analyses.compare.compute.factors import (
    Factor,
    cell_count,
    cell_key,
    cell_numbers,
    cells,
    filled_in,
    read_factor,
    varies_within,
)
from stagewise.analyses.compare.settings import CompareSettings
from stagewise.data.table import Column, Floats, Table
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError, Finding, UsedRows
from stagewise.stats.covariates import Covariates, covariate_roles, read_covariates
from stagewise.stats.design import Categorical, Formula
from stagewise.stats.independence import people_of
from stagewise.stats.named_columns import check_reference, listed_columns, require_distinct
from stagewise.stats.overlap import overlapping
from stagewise.stats.rows import Indices, KeptRows, as_used, complete_rows, under_roles

MOST_CELLS = 40
MOST_GROUPS = 30
_FEWEST_AT_A_STAGE = 3


@dataclass(frozen=True)
class Design:
    """People by cells. A group combines levels between people, and a cell levels within them."""

    factors: tuple[Factor, ...]
    subjects: Sequence[str] | None
    rows: Indices
    """People by cells: the table's row, or -1."""
    group: Indices
    labels: pd.DataFrame
    """Each factor's level, under the table's row."""
    covariates: Covariates
    """With the period as the last, in a crossover."""
    by_visit: tuple[Factor, ...]
    """In a crossover, the factors whose levels are met in different periods."""
    findings: tuple[Finding, ...]

    @cached_property
    def within(self) -> list[Factor]:
        return [factor for factor in self.factors if factor.within]

    @cached_property
    def between(self) -> list[Factor]:
        return [factor for factor in self.factors if not factor.within]

    @cached_property
    def cell_keys(self) -> list[str]:
        return [cell_key(levels) or "all" for levels in cells(self.within)]

    @cached_property
    def used(self) -> Indices:
        """The table's rows, person by person."""
        return self.rows[self.rows >= 0]

    @cached_property
    def adjusting(self) -> Floats:
        """The covariates as people by cells by columns, which are 0 at their typical values."""
        typical = Formula.of(*self.covariates.factors, intercept=False).at({})
        return np.asarray(self.covariates.design(self.rows) - typical * (self.rows >= 0)[..., None])

    def used_rows(self, outcome: str, values: object) -> UsedRows:
        """The rows for R and for the figures. `values` are those of the rows `used`."""
        person, _ = np.nonzero(self.rows >= 0)
        levels = (
            (f.name, pd.Categorical(self.labels.loc[self.used, f.name], f.levels))
            for f in self.factors
        )
        roles = {"outcome": (outcome, values)} | under_roles("x", levels)
        roles |= covariate_roles(self.covariates.values.loc[self.used])
        return as_used(self.subjects and np.array(self.subjects, dtype=object)[person], roles)


def read_design(table: Table, outcome: Column, settings: CompareSettings) -> Design:
    columns = listed_columns(table, settings.factors, settings, "factors")
    period = table.column(settings.period, settings.place("period")) if settings.period else None
    check_reference(table, [outcome, *columns], settings)
    _check_order(table, columns, settings)
    measured = complete_rows(table, [outcome])
    subject = people_of(measured, settings, [outcome, *columns])
    require_distinct(outcome, *columns, subject, period)
    within = [varies_within(column, subject) for column in columns]
    columns = [c if w else filled_in(c, subject) for c, w in zip(columns, within, strict=True)]

    placing = [*columns, *filter(None, [subject, period])]
    rows = measured.without(pd.DataFrame({c.name: pd.isna(measured.labels(c)) for c in placing}))
    findings = []
    if len(lost := np.setdiff1d(measured.kept, rows.kept)):
        source = str(table.row_place(int(lost[0])))
        findings.append(Finding("rows_without_level", {"n": len(lost), "source": source}, "review"))
    for column in (c for c, w in zip(columns, within, strict=True) if w and c.is_numeric()):
        rows, thin = _without_thin_stages(rows, column, columns)
        if thin:
            findings.append(Finding("thin_stages", {"column": column.name, "levels": thin}))
    numeric = [outcome] if outcome.is_numeric() else []
    covariates = read_covariates(rows, settings, numeric=numeric, categorical=columns)
    rows = covariates.rows
    factors = tuple(read_factor(c, w, rows, settings) for c, w in zip(columns, within, strict=True))
    labels = pd.DataFrame({column.name: rows.labels(column) for column in columns}, rows.kept)
    person, subjects = pd.factorize(rows.ids(subject) if subject else rows.kept, sort=True)
    grid, group = _grid(rows, factors, labels, person, subjects)
    by_visit: tuple[Factor, ...] = ()
    if period:
        covariates, by_visit = _with_period(covariates, period, factors, labels, person)
    _require_separable(covariates, cell_numbers(factors, labels), period)
    ids = list(subjects) if subject else None
    return Design(
        factors, ids, grid, group, labels, covariates, by_visit, (*findings, *covariates.findings)
    )


def _check_order(table: Table, columns: Sequence[Column], settings: CompareSettings) -> None:
    for name in settings.order:
        place = settings.place("order", name)
        if table.column(name, place).name not in [column.name for column in columns]:
            raise InputError(Problem(place, f"'{name}' is not among `factors`. Remove it here."))


def _without_thin_stages(
    rows: KeptRows, stage: Column, columns: Sequence[Column]
) -> tuple[KeptRows, tuple[str, ...]]:
    """Less the loads or times that hardly anyone reached, in some condition or group."""
    others = [rows.labels(column) for column in columns if column is not stage]
    counts = pd.crosstab(rows.labels(stage), others or np.zeros(len(rows.kept)))
    is_thin = counts.min(axis=1) < _FEWEST_AT_A_STAGE
    if (~is_thin).sum() < 2:
        return rows, ()
    thin = tuple(level for level in stage.levels() if is_thin.get(level))
    return replace(rows, kept=rows.kept[~np.isin(rows.labels(stage), thin)]), thin


def _grid(
    rows: KeptRows,
    factors: Sequence[Factor],
    labels: pd.DataFrame,
    person: Indices,
    subjects: Sequence[str],
) -> tuple[Indices, Indices]:
    """The rows as people by cells, and each person's group."""
    within, between = ([f for f in factors if f.within == side] for side in (True, False))
    for some, most in [(within, MOST_CELLS), (between, MOST_GROUPS)]:
        if cell_count(some) > most:
            names = tuple(factor.name for factor in some)
            raise CannotAnswerError("too_many_cells", columns=names, n=cell_count(some), most=most)
    cell = cell_numbers(within, labels)
    grid = np.full((len(subjects), cell_count(within)), -1)
    grid[person, cell] = rows.kept
    for at in np.flatnonzero(grid[person, cell] != rows.kept).tolist():
        both = (rows.kept[at], grid[person[at], cell[at]])
        raise CannotAnswerError(
            "two_values_in_a_cell",
            subject=subjects[person[at]],
            cell=cell_key(list(labels.iloc[at])),
            source="; ".join(str(rows.table.row_place(int(row))) for row in both),
        )
    counts = np.bincount(cell_numbers(factors, labels), minlength=cell_count(factors))
    for levels, count in zip(cells(factors), counts.tolist(), strict=True):
        if count < 2:
            raise CannotAnswerError("thin_cell", cell=cell_key(levels), n=count)
    group = np.zeros(len(subjects), dtype=np.intp)
    group[person] = cell_numbers(between, labels)
    return grid, group


def _with_period(
    covariates: Covariates,
    period: Column,
    factors: Sequence[Factor],
    labels: pd.DataFrame,
    person: Indices,
) -> tuple[Covariates, tuple[Factor, ...]]:
    """The covariates with the period as a category, and the factors that change with it."""
    visits = pd.Series(covariates.rows.labels(period), labels.index)
    within = [factor for factor in factors if factor.within]
    in_a_visit = labels.groupby([person, visits.to_numpy()]).nunique().mean()
    by_visit = tuple(factor for factor in within if in_a_visit[factor.name] < 1.25)
    if not by_visit or period.name in covariates.values:
        raise CannotAnswerError("period_without_crossover", column=period.name)
    levels = tuple(level for level in period.levels() if level in set(visits))
    if len(levels) > max(2 * cell_count(by_visit) - 1, 2):
        raise CannotAnswerError("too_many_periods", column=period.name, n=len(levels))
    conditions = pd.Series(cell_numbers(by_visit, labels), labels.index)
    for one, other in [(visits, conditions), (conditions, visits)]:
        clashes = one.groupby([person, other.to_numpy()]).transform("nunique") > 1
        for row in labels.index[clashes]:
            raise CannotAnswerError("period_clash", source=str(period.place(int(row))))
    values = covariates.values.copy()
    values[period.name] = pd.Categorical(visits, levels)
    adjusting = (*covariates.factors, Categorical(period.name, levels))
    return replace(covariates, factors=adjusting, values=values), by_visit


def _require_separable(covariates: Covariates, cell: Indices, period: Column | None) -> None:
    """Refuses a period or covariate that the factors together fix."""
    blocks = {f.name: f.coded(covariates.values[f.name]) for f in covariates.factors}
    for name in reversed(blocks):
        if overlapping(name, blocks | {"": np.eye(cell.max() + 1)[cell, 1:]}):
            if period and name == period.name:
                raise CannotAnswerError("period_confounded", column=name)
            raise CannotAnswerError("redundant_term", term=name)
