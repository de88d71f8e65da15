"""Change between two times: within each group, and between groups."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.analyses.change.compute.between import compare_groups
from stagewise.analyses.change.compute.paired import paired_change
from stagewise.analyses.change.compute.subjects import Paired, changes_table
from stagewise.analyses.change.settings import ChangeSettings
from stagewise.data.table import Column, Floats, Table
from stagewise.result import CannotAnswerError, Finding, Result
from stagewise.stats.courses import courses, on_every_row, time_levels
from stagewise.stats.covariates import Covariates, read_covariates
from stagewise.stats.crossover import check_not_crossover
from stagewise.stats.imputation.cells import imputations_table, with_stand_ins
from stagewise.stats.named_columns import (
    check_reference,
    ordered_levels,
    require_distinct,
    subject_column,
)
from stagewise.stats.outliers import wild_values
from stagewise.stats.over_time import comparable_totals, headline_of, total_changes, used_rows
from stagewise.stats.rows import KeptRows, complete_rows, unreached_left_out

MOST_GROUPS = 30
_ANALYSED = ["used", "imputed"]


def analyse(table: Table, settings: ChangeSettings) -> Result[ChangeSettings]:
    time = table.column(settings.time, settings.place("time"))
    group = table.column(settings.group, settings.place("group")) if settings.group else None
    check_reference(table, [group] if group else [], settings)
    times = time_levels(
        time,
        [(settings.before, settings.place("before")), (settings.after, settings.place("after"))],
    )
    about_design = check_not_crossover(table, settings, time, times, group)
    outcome = with_stand_ins(table, table.column(settings.outcome, settings.place("outcome")))
    followed = courses(outcome.table, settings, time, times, group)
    subject = subject_column(table, settings)
    assert subject, "`courses` has asked for one"
    require_distinct(outcome.column, time, subject)
    group = group and on_every_row(group, subject, followed)
    changes = changes_table(followed, outcome, grouped=group is not None)
    people = changes[["subject"]].assign(group=changes["group"] if group else "")
    unadjusted = Covariates(
        (), pd.DataFrame(index=range(table.row_count)), complete_rows(table, []), ()
    )
    everyone = Paired(outcome, times, people, followed.rows, unadjusted)
    paired, remarks = _analysable(changes, everyone, settings, group)
    findings = [*about_design, *followed.findings, *remarks]
    span = {"before": times[0], "after": times[1]}
    if len(paired.rows) < 2:
        raise CannotAnswerError("too_few_pairs", n=len(paired.rows), **span)
    for status, left_out in changes[~changes["status"].isin(_ANALYSED)].groupby("status"):
        findings.append(Finding(str(status), {"subjects": tuple(left_out["subject"]), **span}))
    findings += unreached_left_out(
        [outcome.column], (r for r, at in enumerate(time.labels()) if at in times)
    )
    findings += wild_values([outcome.column], paired.rows.ravel(), settings)

    names = _group_names(paired, group, settings) if group else [""]
    completed, measured = paired.completed(), outcome.measured(paired.rows)
    tables, remarks = _estimates(paired, completed, names, group)
    counts = {"n_subjects": len(changes), "n_used": len(paired.rows)}
    counts |= {name: int(tables["paired"][name].sum()) for name in ("n_rose", "n_fell")}
    counts["n_imputed"] = int(np.isnan(measured).sum())
    tables = {"summary": pd.DataFrame([counts]), **tables, "changes": changes}
    if counts["n_imputed"]:
        ids = paired.people["subject"].to_numpy()
        tables["imputations"] = imputations_table(completed, measured, ids, times)
        tables |= _without_imputed(paired, names, group, tables["totals"])
    headline = headline_of(tables["totals"], len(paired.rows), float(completed[..., 0].std(ddof=1)))
    adjusting = paired.covariates.values.loc[paired.rows[:, 0].repeat(2)]
    roles = {"time": (time, times), "group": (group, names)}
    used = used_rows(outcome, paired.rows.ravel(), roles, subject, adjusting)
    return Result(settings, tables, (*findings, *remarks), rows=used, headline=headline)


def _analysable(
    changes: pd.DataFrame, everyone: Paired, settings: ChangeSettings, group: Column | None
) -> tuple[Paired, list[Finding]]:
    """The subjects to analyse. Those who lack a covariate get that status in `changes`."""
    paired = everyone.only(changes["status"].isin(_ANALYSED))
    if not settings.covariates:
        return paired, []
    if not group or paired.people["group"].nunique() < 2:
        return paired, [
            Finding("covariates_without_groups", {}, "review", settings.place("covariates"))
        ]
    first = KeptRows(paired.outcome.table, paired.rows[:, 0], pd.DataFrame())
    covariates = read_covariates(
        first, settings, numeric=[paired.outcome.column], categorical=[group]
    )
    adjustable = np.isin(paired.rows[:, 0], covariates.rows.kept)
    changes.loc[paired.people.index[~adjustable], "status"] = "no_covariate"
    findings = [each for each in covariates.findings if each.code != "covariate_gaps"]
    return replace(paired.only(adjustable), covariates=covariates), findings


def _group_names(paired: Paired, group: Column, settings: ChangeSettings) -> list[str]:
    names = ordered_levels(group, list(paired.people["group"]), settings)
    if len(names) == len(paired.rows) or len(names) > MOST_GROUPS:
        raise CannotAnswerError(
            "too_many_groups",
            column=group.name,
            n=len(names),
            rows=len(paired.rows),
            most=MOST_GROUPS,
        )
    return names


def _estimates(
    paired: Paired, values: Floats, names: Sequence[str], group: Column | None
) -> tuple[dict[str, pd.DataFrame], list[Finding]]:
    """The changes within and between groups. One person is no group, and is not compared."""
    groups = paired.people["group"].to_numpy()
    within = pd.DataFrame(
        {"group": name or None, **paired_change(*values[:, groups == name].transpose(2, 0, 1))}
        for name in names
    )
    findings = [Finding("same_change")] if (within["sd_change"] == 0).any() else []
    findings += [Finding("group_of_one", {"group": g}) for g in within["group"][within["n"] == 1]]
    compared = within[within["n"] > 1].assign(level=paired.times[1])
    tables = {"paired": within, "totals": total_changes(compared, None, math.nan)}
    if group and len(compared) == 1:
        details = {"column": group.name, "group": compared["group"].iloc[0]}
        findings.append(Finding("one_group", details))
    # Changes that are all alike differ only by rounding, which is no error to test against.
    elif group and (compared["sd_change"] > 0).any():
        among = np.isin(groups, compared["group"])
        between, remarks = compare_groups(
            paired.only(among), values[:, among], compared, group.name
        )
        return tables | between, findings + remarks
    return tables, findings


def _without_imputed(
    paired: Paired, names: Sequence[str], group: Column | None, whole: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    measured = paired.only(paired.outcome.is_stand_in(paired.rows).sum(axis=1) == 0)
    sizes = measured.people["group"].value_counts()
    if sizes.empty or sizes.max() < 2:
        return {}
    left = [name for name in names if name in sizes]
    tables, _ = _estimates(measured, measured.completed(), left, group)
    totals = comparable_totals(tables["totals"], whole)
    return {} if totals.empty else {"without_imputed": totals}
