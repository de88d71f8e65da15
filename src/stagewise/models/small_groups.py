"""Keeps groups so small that their figures would be someone's own out of the appendix's models.

Blanking their means is not enough: a difference, a total or a coefficient gives them back.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.data.table import Table
from stagewise.result import AnyResult, Finding, Result
from stagewise.spec.model import OfOutcomes
from stagewise.stats.named_columns import subject_column

FEWEST_SHOWN = 3


def without_small_groups(
    result: AnyResult, table: Table, fit: Callable[[Table], AnyResult]
) -> AnyResult:
    """One outcome's result, fitted again without the values of any such group or cell."""
    if _is_a_curve_through_small_levels(result):
        levels = result.tables["levels"]
        figures = levels[["mean", "sd", "conf_low", "conf_high"]]
        levels = levels.assign(**figures.mask(levels["n"] < FEWEST_SHOWN, axis=0))
        return replace(result, tables={**result.tables, "levels": levels})
    shown = result
    # Leaving out one cell can take people from another.
    while shown.tables and (smaller := _without_small_cells(shown, table)):
        table = smaller
        shown = fit(table) if table.row_count else Result(result.settings, {})
    if shown is result:
        return result
    findings = shown.findings if shown.tables else ()
    return replace(shown, findings=(*findings, Finding("small_groups")), origin=result.origin)


def _is_a_curve_through_small_levels(result: AnyResult) -> bool:
    """Such levels are points along a predictor, and no groups."""
    return "curve" in result.tables and (
        "levels" in result.tables and result.tables["levels"]["n"].median() < FEWEST_SHOWN
    )


def _without_small_cells(result: AnyResult, table: Table) -> Table | None:
    """The table less the first small cells that are found, if there are any."""
    assert result.rows
    frame, headings = result.rows.frame, result.rows.headings
    described = [role for role in headings if headings[role] in _described(result)]
    factors = [
        role
        for role in frame.select_dtypes("category").filter(regex=r"^(time|group|x\d+)$")
        if role not in described and headings[role] in table.columns
    ]
    # A logistic model's predictors are shown one by one, and any other model's factors crossed.
    is_crossed = isinstance(result.settings, OfOutcomes) or described
    for roles in [[role] for role in factors] + [factors] * bool(is_crossed):
        labels = pd.DataFrame({role: _labels(table, headings[role], result) for role in roles})
        if (gone := _in_small_cells(labels, frame, table.row_count)).any():
            return table.take(np.flatnonzero(~gone).tolist())
        for role in described:
            column = table.columns[headings[role]]
            if (gone := _in_small_cells(labels, frame.dropna(subset=role), table.row_count)).any():
                values = [None if g else v for v, g in zip(column.values, gone, strict=True)]
                return table.with_column(replace(column, values=values))
    return None


def _described(result: AnyResult) -> set[str]:
    """The columns of a Table 1, each of which may be known for only a few people."""
    return set(result.tables.get("characteristics", {}).get("column", ()))


def _labels(table: Table, heading: str, result: AnyResult) -> pd.Series:
    """Each row's level. A group may be typed on only one of a person's rows."""
    labels = pd.Series(table.columns[heading].labels())
    if subject := subject_column(table, result.settings):
        return labels.fillna(labels.groupby(pd.Series(subject.ids())).transform("first"))
    return labels


def _in_small_cells(labels: pd.DataFrame, used: pd.DataFrame, count: int) -> np.ndarray:
    """Which of the table's rows lie in a cell where the `used` rows hold one or two people."""
    if "subject" in used:
        used = used.drop_duplicates([*labels, "subject"])
    if labels.empty:
        return np.full(count, 0 < len(used) < FEWEST_SHOWN)
    sizes = used.get("counts", pd.Series(1, used.index))
    sizes = sizes.groupby([used[role] for role in labels], observed=True).sum()
    small = pd.MultiIndex.from_frame(sizes.index[sizes.between(1, FEWEST_SHOWN - 1)].to_frame())
    return np.asarray(pd.MultiIndex.from_frame(labels).isin(small))
