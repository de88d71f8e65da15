"""From a table's rows to a layout: who is followed, in which group, and adjusted for what."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Column
from stagewise.result import CannotAnswerError, Finding, UsedRows
from stagewise.stats.courses import Courses, courses, on_every_row
from stagewise.stats.covariates import Covariates, read_covariates
from stagewise.stats.imputation.cells import Outcome
from stagewise.stats.levels import Levels
from stagewise.stats.mixed.grid import SubjectGrid
from stagewise.stats.named_columns import ordered_levels
from stagewise.stats.outliers import wild_values
from stagewise.stats.over_time import used_rows
from stagewise.stats.rows import Indices, KeptRows

MOST_LEVELS = 40
MOST_GROUPS = 20


@dataclass(frozen=True)
class Cohort:
    """The subjects who are followed over the levels, with their groups and covariates."""

    outcome: Outcome
    everyone: Courses
    rows: Indices
    """Everyone by levels: the table's row that the model uses, or -1."""
    names: list[str]
    levels: Levels
    covariates: Covariates
    findings: tuple[Finding, ...]
    used_rows: UsedRows

    @property
    def used(self) -> Indices:
        """The subjects in the model."""
        return np.flatnonzero((self.rows >= 0).any(axis=1))

    def layout(self) -> SubjectGrid:
        rows, factors = self.rows[self.used], self.covariates.factors
        names = [name for name in self.names if name in set(self.everyone.groups[self.used])]
        group = pd.Index(names).get_indexer(self.everyone.groups[self.used])
        values = self.covariates.values.loc[rows[rows >= 0]]
        self.outcome.require_enough_reached(rows, group, self.levels.labels)
        completed = self.outcome.completed(rows, group, self.covariates.design(rows))
        measured = self.outcome.measured(rows)
        return SubjectGrid(
            measured, completed, group, names, self.levels, factors, dict(values.items())
        )


def read_cohort(
    outcome: Outcome,
    rows: KeptRows,
    settings: TrendSettings,
    levels: Levels,
    *,
    subject: Column,
    time: Column,
    group: Column | None,
) -> Cohort:
    """Finds who is followed, in which group, and which of their rows the model can use."""
    if len(levels.labels) > MOST_LEVELS:
        raise CannotAnswerError(
            "too_many_visits", column=time.name, n=len(levels.labels), most=MOST_LEVELS
        )
    everyone = courses(outcome.table, settings, time, levels.labels, group)
    findings, factors = list(everyone.findings), [time]
    if group:
        measured = ~np.isnan(everyone.values).all(axis=1)
        if ungrouped := tuple(everyone.subjects[measured & pd.isna(everyone.groups)]):
            findings.append(Finding("no_group", {"subjects": ungrouped}))
        factors.append(group := on_every_row(group, subject, everyone))
        rows = rows.without(pd.DataFrame({group.name: pd.isna(rows.labels(group))}))
    else:
        everyone = replace(everyone, groups=np.full_like(everyone.groups, ""))
    covariates = read_covariates(rows, settings, numeric=[outcome.column], categorical=factors)
    placed = np.where(np.isin(everyone.rows, covariates.rows.kept), everyone.rows, -1)
    groups = everyone.groups[(placed >= 0).any(axis=1)]
    names = ordered_levels(group, groups, settings) if group else [""]
    if group and len(names) > MOST_GROUPS:
        raise CannotAnswerError(
            "too_many_trend_groups", column=group.name, n=len(names), most=MOST_GROUPS
        )
    if not (placed >= 0).any(axis=0).all():
        raise CannotAnswerError("level_without_groups", column=time.name)
    findings += covariates.findings
    kept = placed[placed >= 0]
    findings += wild_values([outcome.column], kept, settings)
    roles = {"time": (time, levels.labels), "group": (group, names)}
    used = used_rows(outcome, kept, roles, subject, covariates.values.loc[kept])
    return Cohort(outcome, everyone, placed, names, levels, covariates, tuple(findings), used)
