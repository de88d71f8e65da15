"""Trend where the same subjects are measured at several levels, in one or more groups."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from stagewise.analysis.models.least_squares import ALPHA, critical_t
from stagewise.analysis.models.rows import courses, ordered_levels
from stagewise.analysis.models.trend.anova import repeated_anova
from stagewise.analysis.models.trend.layout import Layout
from stagewise.analysis.models.trend.mixed import mixed_model
from stagewise.analysis.models.trend.scores import Scale
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.table import Column, Table
from stagewise.spec.models import TrendSettings

MOST_LEVELS = 40
MOST_GROUPS = 20
# Of normal residuals, about one in 16,000 lies further out.
_FAR_SD = 4


def repeated_trend(
    table: Table, settings: TrendSettings, time: Column, scale: Scale, group: Column | None
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    if len(scale.labels) > MOST_LEVELS:
        raise CannotAnswerError(
            "too_many_visits", column=time.name, n=len(scale.labels), most=MOST_LEVELS
        )
    everyone = courses(table, settings, time, scale.labels, group)
    measured = ~np.isnan(everyone.values).all(axis=1)
    groups = everyone.groups if group else np.full_like(everyone.groups, "")
    used = measured & pd.notna(groups)
    if group and not used.any():
        raise CannotAnswerError("no_complete_rows", columns=(group.name,))
    names = ordered_levels(group, groups[used], settings) if group else [""]
    if group and len(names) > MOST_GROUPS:
        raise CannotAnswerError(
            "too_many_trend_groups", column=group.name, n=len(names), most=MOST_GROUPS
        )
    layout = Layout(everyone.values[used], pd.Index(names).get_indexer(groups[used]), names, scale)
    if not layout.counts.any(axis=0).all():
        raise CannotAnswerError("level_without_groups", column=time.name)

    tables = {"levels": _levels(layout), **mixed_model(layout, settings.max_degree)}
    tables["observations"].insert(
        0, "subject", np.repeat(everyone.subjects[used], layout.present.sum(axis=1))
    )
    tables |= repeated_anova(layout, settings.max_degree)
    counts = (~np.isnan(everyone.values)).sum(axis=1)
    tables["subjects"] = pd.DataFrame(
        {
            "subject": everyone.subjects,
            "group": groups,
            "n": counts,
            "in_mixed_model": used,
            "in_anova": used & (counts == len(scale.labels)) & ("anova" in tables),
        }
    )
    findings = [*everyone.findings, *_about_analyses(tables)]
    if ungrouped := tuple(everyone.subjects[measured & ~used]):
        findings.append(Finding("no_group", {"subjects": ungrouped}))
    return tables, [*findings, *(_about_groups(layout, tables) if group else ())]


def _levels(layout: Layout) -> pd.DataFrame:
    """The values as measured, before any model."""
    by_group = pd.DataFrame(layout.values).groupby(layout.group)
    table = layout.cells().assign(
        n=layout.counts.ravel(),
        mean=by_group.mean().to_numpy().ravel(),
        sd=by_group.std().to_numpy().ravel(),
    )
    reach = critical_t(table.n - 1) * table.sd / np.sqrt(table.n)
    return table.assign(conf_low=table["mean"] - reach, conf_high=table["mean"] + reach)


def _about_analyses(tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    if "anova" not in tables:
        yield Finding("too_few_complete")
    if "sphericity" in tables and (p := tables["sphericity"].p_value[0]) < ALPHA:
        yield Finding("not_spherical", {"p": p})
    model, observations = tables["mixed_model"].iloc[0], tables["observations"]
    if model.subject_variance == 0:
        yield Finding("no_subject_variance")
    worst = observations.loc[observations.residual.abs().idxmax()]
    if abs(worst.residual) > _FAR_SD * model.residual_sd:
        details = {"subject": worst.subject, "level": worst.level, "value": worst.observed}
        yield Finding("far_from_own_course", details)


def _about_groups(layout: Layout, tables: dict[str, pd.DataFrame]) -> Iterator[Finding]:
    if len(layout.names) == 1:
        yield Finding("single_trend_group", {"group": layout.names[0]})
        return
    names = np.array(layout.names, dtype=object)
    if alone := tuple(names[np.bincount(layout.group) == 1]):
        yield Finding("trend_group_of_one", {"groups": alone})
    if empty := tuple(f"{c.group} ({c.level})" for c in tables["levels"].itertuples() if not c.n):
        yield Finding("empty_cells", {"cells": empty})
    absent = tuple(np.delete(names, layout.group[layout.present.all(axis=1)]))
    if absent and "anova" in tables:
        yield Finding("groups_not_in_anova", {"groups": absent})
