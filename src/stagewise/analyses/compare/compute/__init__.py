"""Conditions and groups compared, within or between people as the data show."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.analyses.compare.compute.claims import claims_table
from stagewise.analyses.compare.compute.contrasts import (
    effects_table,
    interactions_table,
    pairs_table,
)
from stagewise.analyses.compare.compute.counts import MOST_CATEGORIES, count_tables
from stagewise.analyses.compare.compute.design import Design, read_design
from stagewise.analyses.compare.compute.factors import cell_numbers, cells
from stagewise.analyses.compare.compute.fitting import fit
from stagewise.analyses.compare.compute.order import unadjusted_order
from stagewise.analyses.compare.compute.ranks import rank_test
from stagewise.analyses.compare.settings import CompareSettings
from stagewise.data.table import Column, Floats, Table
from stagewise.result import CannotAnswerError, Result
from stagewise.stats.codes import is_named
from stagewise.stats.covariates import covariates_table
from stagewise.stats.design import Formula
from stagewise.stats.imputation.cells import Outcome, imputations_table, with_stand_ins
from stagewise.stats.imputation.pooling import pooled_means
from stagewise.stats.named_columns import ordered_levels
from stagewise.stats.outliers import wild_values
from stagewise.stats.rows import unreached_left_out
from stagewise.stats.tables import without_empty

CompareResult = Result[CompareSettings]


def analyse(table: Table, settings: CompareSettings) -> CompareResult:
    column = table.column(settings.outcome, settings.place("outcome"))
    if _is_categorical(column, settings):
        return _counted(table, column, settings)
    outcome, design, values = _prepared(table, settings)
    measured = outcome.measured(design.rows)
    method, model = fit(design, values)
    effects = effects_table(design, model)
    if effects["p_value"].isna().all():
        raise CannotAnswerError("parallel_courses")
    summary = {
        "method": method,
        "scale": settings.scale,
        "n": len(design.rows),
        "n_values": len(design.used),
    }
    summary["n_complete"] = int((design.rows >= 0).all(axis=1).sum())
    adjusting = design.covariates.factors
    tables = {
        "model": pd.DataFrame([summary]),
        "effects": effects,
        "claims": claims_table(design, effects, values[0], pools_groups=method != "welch"),
        "pairs": pairs_table(design, model, values),
        "interactions": interactions_table(design, model),
        "means": _means(design, values),
        "rank_test": rank_test(design, measured) if len(design.factors) == 1 else pd.DataFrame(),
        **covariates_table(
            Formula.of(*adjusting, intercept=False), adjusting, model.covariate_tests
        ),
    }
    rows = design.used_rows(column.name, measured[design.rows >= 0])
    if len(values) > 1:
        ids = np.array(design.subjects or range(len(measured)), dtype=object)
        tables["imputations"] = imputations_table(values, measured, ids, design.cell_keys)
        tables["without_imputed"] = _without_imputed(design, outcome)
        cell = np.array(design.cell_keys)[np.nonzero(design.rows >= 0)[1]]
        frame = rows.frame.assign(time=pd.Categorical(cell))
        rows = replace(rows, frame=frame, headings={**rows.headings, "time": "cell"})
    findings = [
        *design.findings,
        *unreached_left_out([outcome.column]),
        *wild_values([column], design.used, settings),
        *unadjusted_order(table, settings, design, effects, _effects),
    ]
    return Result(settings, without_empty(tables) | _about(design), tuple(findings), rows=rows)


def _prepared(table: Table, settings: CompareSettings) -> tuple[Outcome, Design, Floats]:
    """The values to be fitted come last, as imputations by people by cells."""
    column = table.column(settings.outcome, settings.place("outcome"))
    outcome = with_stand_ins(table, column)
    design = read_design(outcome.table, outcome.column, settings)
    outcome.require_enough_reached(design.rows, design.group, design.cell_keys)
    return outcome, design, outcome.completed(design.rows, design.group, design.adjusting)


def _effects(table: Table, settings: CompareSettings) -> pd.DataFrame:
    _, design, values = _prepared(table, settings)
    return effects_table(design, fit(design, values)[1])


def _is_categorical(column: Column, settings: CompareSettings) -> bool:
    if not column.is_numeric() or is_named(column, settings.categorical):
        return True
    numbers = column.numbers()
    return set(numbers[~np.isnan(numbers)]) == {0, 1}


def _counted(table: Table, column: Column, settings: CompareSettings) -> CompareResult:
    design = read_design(table, column, settings)
    labels = np.array([*column.labels(), None], dtype=object)[design.rows]
    categories = ordered_levels(column, labels[design.rows >= 0], settings)
    # Labels that hardly repeat are measurements that could not be read as numbers.
    most = min(MOST_CATEGORIES, len(design.used) // 2)
    if not 2 <= len(categories) <= most:
        raise CannotAnswerError("odd_categories", column=column.name, n=len(categories), most=most)
    codes = pd.Index(categories).get_indexer(pd.Index(labels.ravel())).reshape(labels.shape)
    tables = count_tables(design, codes, categories) | _about(design)
    rows = design.used_rows(column.name, pd.Categorical(labels[design.rows >= 0], categories))
    return Result(settings, tables, design.findings, rows=rows)


def _about(design: Design) -> dict[str, pd.DataFrame]:
    factors = pd.DataFrame(
        {"factor": f.name, "level": level, "within": f.within, "by_period": f in design.by_visit}
        for f in design.factors
        for level in f.levels
    )
    return {"factors": factors, "dropped": design.covariates.rows.dropped}


def _means(design: Design, values: Floats) -> pd.DataFrame:
    """Each cell's plain mean, before any model. It includes what is imputed."""
    cell = cell_numbers(design.factors, design.labels.loc[design.used])
    means = pooled_means([values[:, design.rows >= 0][:, cell == at] for at in np.unique(cell)])
    return (
        pd.DataFrame(cells(design.factors)).rename(columns=lambda at: f"level_{at + 1}").join(means)
    )


def _without_imputed(design: Design, outcome: Outcome) -> pd.DataFrame:
    """The effects from the measured values alone, if enough are left."""
    rows = np.where(outcome.is_stand_in(design.rows), -1, design.rows)
    kept = (rows >= 0).any(axis=1)
    if (np.eye(design.group.max() + 1)[design.group].T @ (rows >= 0) < 2).any():
        return pd.DataFrame()
    left = replace(design, rows=rows[kept], group=design.group[kept])
    try:
        return effects_table(left, fit(left, outcome.measured(left.rows)[None])[1])
    except CannotAnswerError:
        return pd.DataFrame()
