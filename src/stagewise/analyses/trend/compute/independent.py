"""Trend where each row is another subject: the one-way ANOVA, its components, and a curve."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.analyses.trend.compute.adjusted import MOST_LEVELS, AdjustedMeans, Sample
from stagewise.analyses.trend.compute.one_way import PlainMeans, equal_spread, one_way_tables
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Column
from stagewise.result import CannotAnswerError, Finding, Headline, Result
from stagewise.stats.covariates import Covariates, covariates_table, read_covariates
from stagewise.stats.curves import hierarchy
from stagewise.stats.curves.adjustment import Adjustment
from stagewise.stats.curves.checks import fit_findings
from stagewise.stats.curves.power_curve import PowerCurve, fit_curve
from stagewise.stats.imputation.cells import Outcome, imputations_table
from stagewise.stats.independence import require_independent
from stagewise.stats.level_means import level_means
from stagewise.stats.levels import Levels
from stagewise.stats.over_time import estimate_of, used_rows
from stagewise.stats.rows import Indices, KeptRows
from stagewise.stats.significance import ALPHA

_DEFAULT_MAX_DEGREE = 5
# A deviation from linearity can matter in a small study without being significant.
_SMALL_F = 2


def independent_trend(
    outcome: Outcome,
    rows: KeptRows,
    settings: TrendSettings,
    levels: Levels,
    *,
    subject: Column | None,
    predictor: Column,
) -> Result[TrendSettings]:
    covariates = read_covariates(rows, settings, numeric=[outcome.column], categorical=[predictor])
    rows = covariates.rows
    if not subject:
        adjusting = [rows.table.columns[factor.name] for factor in covariates.factors]
        require_independent(rows, settings, [outcome.column, predictor, *adjusting])
    level = pd.Index(levels.labels).get_indexer(rows.labels(predictor))
    if len(set(level)) < len(levels.labels):
        raise CannotAnswerError("level_without_groups", column=predictor.name)
    order = np.lexsort((rows.numbers(outcome.column), level))
    kept, level = rows.kept[order], level[order]
    imputed = outcome.is_stand_in(kept)
    if (imputed.any() or covariates.factors) and len(levels.labels) > MOST_LEVELS:
        details = {"n": len(levels.labels), "most": MOST_LEVELS}
        raise CannotAnswerError("too_many_levels_to_adjust", column=predictor.name, **details)
    if imputed.any():
        by_level = np.where(level[:, None] == np.arange(len(levels.labels)), kept[:, None], -1)
        outcome.require_enough_reached(by_level, np.zeros_like(level), levels.labels)

    measured = _sample(outcome, kept[~imputed], level[~imputed], levels, covariates)
    sources = np.array(rows.sources())[order][~imputed].tolist()
    tables, findings = _of_measured(measured, sources, predictor.name, settings)
    if imputed.any():
        sample = _sample(outcome, kept, level, levels, covariates)
        means = AdjustedMeans(sample, predictor.name)
        tables |= one_way_tables(sample, means) | {"without_imputed": tables["totals"]}
        tables |= covariates_table(means.formula, sample.covariates, means.fit.t_tests)
        tables["totals"] = _totals(sample, predictor.name, tables["anova"])
        ids = rows.ids(subject)[order] if subject else np.full(len(kept), None)
        tables["imputations"] = imputations_table(
            sample.outcomes[..., None], outcome.measured(kept)[:, None], ids, [""]
        ).assign(level=np.tile(np.array(levels.labels)[level[imputed]], len(sample.outcomes)))
    roles = {"time": (predictor, levels.labels)}
    used = used_rows(outcome, kept, roles, subject, covariates.values.loc[kept])
    headline = Headline("slope", len(kept), *estimate_of(tables["totals"].iloc[0]))
    return Result(
        settings,
        tables | {"dropped": rows.dropped},
        (*covariates.findings, *findings),
        rows=used,
        headline=replace(headline, sd=float(used.frame.outcome.std())),
    )


def _sample(
    outcome: Outcome, kept: Indices, level: Indices, levels: Levels, covariates: Covariates
) -> Sample:
    values = covariates.values.loc[kept]
    outcomes = outcome.completed(kept[:, None], level, covariates.design(kept[:, None]))[..., 0]
    return Sample(levels, levels.scores[level], outcomes, covariates.factors, values)


def _of_measured(
    sample: Sample, sources: list[str], name: str, settings: TrendSettings
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    x, (y,) = sample.scores, sample.outcomes
    levels = level_means(x, y)
    if not levels.within_df:
        raise CannotAnswerError("one_row_per_level", column=name)
    max_degree = settings.max_degree or min(len(levels.scores) - 1, _DEFAULT_MAX_DEGREE)
    adjustment = Adjustment(sample.covariates, sample.covariate_values)
    curve = fit_curve(x, y, max_degree, name=name, adjustment=adjustment)
    observations = hierarchy.observations(curve.model, sources)
    observations.insert(1, "x", x)
    means = AdjustedMeans(sample, name) if sample.covariates else PlainMeans(levels, curve)
    tables = {
        **one_way_tables(sample, means),
        **curve.tables(),
        "predictions": curve.predict(levels.scores),
        "equal_spread": equal_spread(x, y),
        "observations": observations,
    }
    tables["totals"] = _totals(sample, name, tables["anova"])
    if len(levels.scores) > 2:
        tables["linearity"] = _linearity(tables["anova"], curve)
    tables["model"]["advice"], tables["model"]["advised_degree"] = _advice(tables, curve)
    if not levels.within_ss:
        return tables, [Finding("no_scatter_within_levels")]
    findings = list(fit_findings(curve.model, curve.fits[-1], observations, settings.checked))
    for test in tables["equal_spread"].itertuples():
        if test.p_value < ALPHA:
            findings.append(Finding("unequal_spread", {"p": test.p_value}))
    return tables, findings


def _totals(sample: Sample, name: str, anova: pd.DataFrame) -> pd.DataFrame:
    """The slope of a straight line, and whether the levels differ at all."""
    slope = sample.slope(name)[["estimate", "conf_low", "conf_high", "p_value"]]
    table = pd.concat([slope, anova[["p_value"]][:1]], ignore_index=True)
    table.insert(0, "effect", ["slope", "levels"])
    return table


def _linearity(anova: pd.DataFrame, curve: PowerCurve) -> pd.DataFrame:
    """The deviation's F test again, as the change in R² from a line to dummy-coded levels."""
    *_, deviation = anova.itertuples()
    row = {
        "r_squared_continuous": curve.fits[1].r_squared,
        "r_squared_dummy": curve.fits[1].r_squared + deviation.eta_squared,
        "r_squared_change": deviation.eta_squared,
    }
    test = {key: getattr(deviation, key) for key in ("df", "error_df", "statistic", "p_value")}
    return pd.DataFrame([row | test])


def _advice(tables: dict[str, pd.DataFrame], curve: PowerCurve) -> tuple[str, float]:
    """How a later model should take this predictor: the simplest form that the means bear out."""
    if "linearity" not in tables:
        return "two_levels", 1
    for test in tables["lack_of_fit"].itertuples():
        exact = curve.fits[test.degree].ss == 0
        small = test.degree > 1 or test.statistic < _SMALL_F
        if test.degree >= curve.degree and (exact or (test.p_value >= ALPHA and small)):
            return "linear" if test.degree == 1 else "polynomial", test.degree
    return "dummy", math.nan
