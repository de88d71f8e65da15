"""What `change` and `trend` share: each row's group, every pair of groups, and the headline."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analysis.models.imputation.cells import Outcome
from stagewise.analysis.models.rows import Courses, Indices
from stagewise.analysis.result import Headline, UsedRows
from stagewise.data.table import Column, Floats

_ESTIMATE = ["estimate", "conf_low", "conf_high", "p_value"]


def on_every_row(group: Column, subject: Column, followed: Courses) -> Column:
    """A group may be typed on just one of a subject's rows."""
    group_of = dict(zip(followed.subjects, followed.groups, strict=True))
    return replace(group, values=[group_of.get(who) for who in subject.ids()])


def pairs_table(names: Sequence[str], t_tests: Callable[[Floats], pd.DataFrame]) -> pd.DataFrame:
    """Each group less each earlier one. `t_tests` takes rows of weights on the groups."""
    from statsmodels.stats.multitest import multipletests

    other, group = np.array(list(combinations(range(len(names)), 2))).T
    each, labels = np.eye(len(names)), np.array(names, dtype=object)
    table = pd.DataFrame({"group": labels[group], "other": labels[other]})
    table = table.join(t_tests(each[group] - each[other])).assign(p_holm=math.nan)
    if (tested := table["p_value"].notna()).any():
        table.loc[tested, "p_holm"] = multipletests(table["p_value"][tested], method="holm")[1]
    return table


def used_rows(
    outcome: Outcome,
    rows: Indices,
    roles: Mapping[str, tuple[Column | None, Sequence[str]]],
    subject: Column | None,
    covariates: pd.DataFrame,
) -> UsedRows:
    """`roles` has the column and levels of `time` and `group`. `covariates` follow `rows`."""
    frame: dict[str, Any] = (
        {"subject": np.array(subject.ids(), dtype=object)[rows]} if subject else {}
    )
    frame["outcome"], headings = outcome.measured(rows), {"outcome": outcome.column.name}
    for role, (column, levels) in roles.items():
        if column and len(levels) > 1:
            frame[role] = pd.Categorical(np.array(column.labels(), dtype=object)[rows], levels)
            headings[role] = column.name
    for number, (name, values) in enumerate(covariates.items(), 1):
        frame[f"c{number}"], headings[f"c{number}"] = values.array, str(name)
    return UsedRows(pd.DataFrame(frame), headings)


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


def if_comparable(measured: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """The `total_changes` without imputed values, if they concern the same groups and time."""
    keys = ["effect", "group", "level"]
    same = measured[keys].equals(whole[keys]) and measured["p_value"].notna().any()
    return measured if same else pd.DataFrame()


def estimate_of(row: "pd.Series[Any]") -> tuple[float, float, float, float]:
    return float(row.estimate), float(row.conf_low), float(row.conf_high), float(row.p_value)


def headline_of(totals: pd.DataFrame, subjects: int, sd: float) -> Headline | None:
    """Of two groups their difference, and otherwise the average change."""
    rows = totals.drop_duplicates("effect").set_index("effect")
    groups_p = float(rows["p_value"].get("groups", math.nan))
    if "difference" in rows.index:
        row = rows.loc["difference"]
        found = Headline("difference", subjects, *estimate_of(row), groups=(row.group, row.other))
    else:
        found = Headline("change", subjects, *estimate_of(rows.loc["change"]))
    return None if math.isnan(found.p_value) else replace(found, sd=sd, groups_p_value=groups_p)
