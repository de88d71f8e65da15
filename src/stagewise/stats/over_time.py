"""What `change` and `trend` share: the rows used, every pair of groups, and the headline."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stagewise.data.table import Column, Floats
from stagewise.result import Headline, UsedRows
from stagewise.stats.covariates import covariate_roles
from stagewise.stats.imputation.cells import Outcome
from stagewise.stats.rows import Indices, as_used
from stagewise.stats.significance import holm

_ESTIMATE = ["estimate", "conf_low", "conf_high", "p_value"]


def pairs_table(names: Sequence[str], t_tests: Callable[[Floats], pd.DataFrame]) -> pd.DataFrame:
    """Each group less each earlier one. `t_tests` takes rows of weights on the groups."""
    other, group = np.array(list(combinations(range(len(names)), 2))).T
    each, labels = np.eye(len(names)), np.array(names, dtype=object)
    table = pd.DataFrame({"group": labels[group], "other": labels[other]})
    table = table.join(t_tests(each[group] - each[other]))
    return table.assign(p_holm=holm(table["p_value"]))


def used_rows(
    outcome: Outcome,
    rows: Indices,
    factors: Mapping[str, tuple[Column | None, Sequence[str]]],
    subject: Column | None,
    covariates: pd.DataFrame,
) -> UsedRows:
    """The rows used, for R. `factors` has the column and levels of `time` and `group`."""
    roles = {"outcome": (outcome.column.name, outcome.measured(rows))}
    for role, (column, levels) in factors.items():
        if column and len(levels) > 1:
            labels = np.array(column.labels(), dtype=object)[rows]
            roles[role] = column.name, pd.Categorical(labels, levels)
    ids = np.array(subject.ids(), dtype=object)[rows] if subject else None
    return as_used(ids, roles | covariate_roles(covariates))


def total_changes(
    changes: pd.DataFrame, pairs: pd.DataFrame | None, groups_p: float
) -> pd.DataFrame:
    """All that a headline may quote. `changes` has the average first, then each group's own."""
    parts = [changes[["group", "level", *_ESTIMATE]].assign(effect="change")]
    if pairs is not None and len(pairs) == 1:
        parts.append(pairs[["group", "other", *_ESTIMATE]].assign(effect="difference"))
    if not math.isnan(groups_p):
        parts.append(pd.DataFrame({"effect": ["groups"], "p_value": [groups_p]}))
    table = pd.concat(parts, ignore_index=True)
    return table.reindex(columns=["effect", "group", "other", "level", *_ESTIMATE])


def comparable_totals(measured: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """The `total_changes` without imputed values, if they concern the same groups and time."""
    keys = ["effect", "group", "level"]
    same = measured[keys].equals(whole[keys]) and measured["p_value"].notna().any()
    return measured if same else pd.DataFrame()


def estimate_of(row: "pd.Series[Any]") -> tuple[float, float, float, float]:
    return float(row.estimate), float(row.conf_low), float(row.conf_high), float(row.p_value)


def headline_of(totals: pd.DataFrame, subjects: int, sd: float) -> Headline | None:
    """The headline estimate: of two groups their difference, and otherwise the average change."""
    rows = totals.drop_duplicates("effect").set_index("effect")
    groups_p = float(rows["p_value"].get("groups", math.nan))
    if "difference" in rows.index:
        row = rows.loc["difference"]
        found = Headline("difference", subjects, *estimate_of(row), groups=(row.group, row.other))
    else:
        found = Headline("change", subjects, *estimate_of(rows.loc["change"]))
    return None if math.isnan(found.p_value) else replace(found, sd=sd, groups_p_value=groups_p)
