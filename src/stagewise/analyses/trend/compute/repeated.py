"""Trend where the same subjects are measured at several levels, in one or more groups."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.analyses.trend.compute.anova import repeated_anova
from stagewise.analyses.trend.compute.contrasts import further_tables, main_tables
from stagewise.analyses.trend.compute.subjects import Cohort
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.result import CannotAnswerError, Finding, Headline, Result
from stagewise.stats.imputation.cells import imputations_table
from stagewise.stats.imputation.pooling import pooled_means
from stagewise.stats.mixed import fit_mixed
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.over_time import comparable_totals, headline_of
from stagewise.stats.significance import ALPHA

# Of normal residuals, about one in 16,000 lies further out.
_FAR_SD = 4


def repeated_trend(cohort: Cohort, settings: TrendSettings, baseline: str) -> Result[TrendSettings]:
    """`baseline` names the covariate that holds the outcome's baseline, if one does."""
    layout, subjects = cohort.layout(), cohort.everyone.subjects[cohort.used]
    model = fit_mixed(layout, settings.covariance)
    tables = {"levels": _levels(layout), **main_tables(model, adjusted=bool(baseline))}
    tables |= further_tables(model, settings.max_degree)
    tables["mixed_model"]["baseline"] = baseline or None
    measured = np.sum(~np.isnan(layout.values), axis=1)
    tables["observations"].insert(0, "subject", np.repeat(subjects, measured))
    tables |= repeated_anova(layout, settings.max_degree)
    tables["subjects"] = _subjects(cohort, layout, with_anova="anova" in tables)
    if len(layout.completed) > 1:
        labels = layout.levels.labels
        tables["imputations"] = imputations_table(layout.completed, layout.values, subjects, labels)
        tables["without_imputed"] = _without_imputed(
            cohort, settings, tables["totals"], bool(baseline)
        )
    tables["dropped"] = cohort.covariates.rows.dropped
    findings = [*cohort.findings, *_about_analyses(tables)]
    findings += _about_groups(layout, tables) if settings.group else ()
    headline = headline_of(tables["totals"], len(subjects), math.sqrt(model.within[0, 0]))
    if headline and baseline and "group_tests" in tables:
        headline = _adjusted(headline, layout.names)
    return Result(settings, tables, tuple(findings), rows=cohort.used_rows, headline=headline)


def _adjusted(headline: Headline, groups: list[str]) -> Headline:
    """Three groups have a test at the last visit, and no one difference."""
    if headline.effect == "difference":
        return replace(headline, effect="adjusted")
    none = (math.nan,) * 3
    return Headline("adjusted", headline.n, *none, headline.groups_p_value, groups=tuple(groups))


def _without_imputed(
    cohort: Cohort, settings: TrendSettings, whole: pd.DataFrame, adjusted: bool
) -> pd.DataFrame:
    measured = np.where(cohort.outcome.is_stand_in(cohort.rows), -1, cohort.rows)
    layout = replace(cohort, rows=measured).layout()
    try:
        return comparable_totals(
            main_tables(fit_mixed(layout, settings.covariance), adjusted=adjusted)["totals"], whole
        )
    except CannotAnswerError:
        return pd.DataFrame()


def _levels(layout: SubjectGrid) -> pd.DataFrame:
    """Plain means, before any model. They include what is imputed, or the best would be lacking."""
    cells = [
        ((layout.group == g) & layout.present[:, t], t) for g, t in np.ndindex(layout.counts.shape)
    ]
    means = pooled_means([layout.completed[:, members, level] for members, level in cells])
    means["n_imputed"] = [np.isnan(layout.values[cell]).sum() for cell in cells]
    return layout.cells().join(means.rename(columns={"estimate": "mean"}))


def _subjects(cohort: Cohort, layout: SubjectGrid, *, with_anova: bool) -> pd.DataFrame:
    everyone = cohort.everyone
    table = pd.DataFrame({"subject": everyone.subjects, "group": everyone.groups})
    table["n"] = np.sum(~np.isnan(everyone.values), axis=1)
    table.loc[cohort.used, "n"] = layout.present.sum(axis=1)
    table["in_mixed_model"] = table.index.isin(cohort.used)
    table["in_anova"] = table.index.isin(cohort.used[layout.complete]) & with_anova
    return table


def _about_analyses(tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    model, observations = tables["mixed_model"].iloc[0], tables["observations"]
    if model.covariance == "random_intercept":
        if "anova" not in tables:
            yield Finding("too_few_complete")
        if "sphericity" in tables and (p := tables["sphericity"].p_value[0]) < ALPHA:
            yield Finding("not_spherical", {"p": p})
    # A baseline takes up what subjects differ in.
    if model.subject_variance <= 0 and not model.baseline:
        yield Finding("no_subject_variance")
    worst = observations.loc[observations.residual.abs().idxmax()]
    if abs(worst.residual) > _FAR_SD * model.residual_sd:
        details = {"subject": worst.subject, "level": worst.level, "value": worst.observed}
        yield Finding("far_from_own_course", details)


def _about_groups(layout: SubjectGrid, tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    if len(layout.names) == 1:
        yield Finding("single_trend_group", {"group": layout.names[0]})
        return
    names = np.array(layout.names, dtype=object)
    if alone := tuple(names[np.bincount(layout.group) == 1]):
        yield Finding("trend_group_of_one", {"groups": alone})
    if empty := tuple(f"{c.group} ({c.level})" for c in tables["levels"].itertuples() if not c.n):
        yield Finding("empty_cells", {"cells": empty})
    absent = tuple(np.delete(names, layout.group[layout.complete]))
    if absent and "anova" in tables and tables["mixed_model"].covariance[0] == "random_intercept":
        yield Finding("groups_not_in_anova", {"groups": absent})
