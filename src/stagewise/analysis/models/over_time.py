"""What `change` and `trend` share: each row's group, every pair of groups, and the headline."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analysis.models.design import Categorical, Factor, Recipe
from stagewise.analysis.models.rows import Courses
from stagewise.analysis.result import Headline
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


def covariates_table(
    recipe: Recipe, factors: Sequence[Factor], t_tests: Callable[[Floats], pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """Their coefficients, if there are any. `t_tests` takes rows of weights on all coefficients."""
    terms = [
        {"column": factor.name, "level": level, "reference": levels[0]}
        for factor in factors
        for levels in [factor.levels if isinstance(factor, Categorical) else (None, None)]
        for level in levels[1:]
    ]
    weights = np.eye(len(recipe.names))[recipe.columns(*factors)]
    return {"covariates": pd.DataFrame(terms).join(t_tests(weights))} if terms else {}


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


def _estimate(row: "pd.Series[Any]") -> tuple[float, float, float, float]:
    return float(row.estimate), float(row.conf_low), float(row.conf_high), float(row.p_value)


def headline_of(totals: pd.DataFrame, subjects: int, sd: float) -> Headline | None:
    """Of two groups their difference, and otherwise the average change."""
    rows = totals.drop_duplicates("effect").set_index("effect")
    groups_p = float(rows["p_value"].get("groups", math.nan))
    if "difference" in rows.index:
        row = rows.loc["difference"]
        found = Headline("difference", subjects, *_estimate(row), groups=(row.group, row.other))
    else:
        found = Headline("change", subjects, *_estimate(rows.loc["change"]))
    return None if math.isnan(found.p_value) else replace(found, sd=sd, groups_p_value=groups_p)
