"""A result without the values of groups so small that they would be one person's own."""

from dataclasses import replace

import pandas as pd

from stagewise.models.outcomes.compute import OutcomesResult, combine
from stagewise.result import AnyResult, Finding

FEWEST_SHOWN = 3
# Each table that counts the people in its cells, and the columns that say which cell is which.
_COUNTED = {
    "characteristics": ["column", "group"],
    "paired": ["group"],
    "counts": ["level"],
    "levels": ["group", "level"],
    "means": ["level_1", "level_2", "level_3"],
}
# Further tables with rows about a whole group, or about its people.
_BY_GROUP = ("adjusted_means", "changes", "observations", "without_imputed", "mixed_coefficients")
_KEPT = ["n", "missing", "score", "groups", "n_imputed", "at_before", "slope"]


def without_small_groups(result: AnyResult, *, keep_rows: bool = False) -> AnyResult:
    """Blanks such cells, and drops their people from what is drawn. The model still has them."""
    if isinstance(result, OutcomesResult):
        parts = {k: without_small_groups(p, keep_rows=keep_rows) for k, p in result.parts.items()}
        return combine(result.settings, parts)
    name = next((name for name in _COUNTED if name in result.tables), None)
    if name is None or (counted := result.tables[name]).empty:
        return result
    keys = [key for key in _COUNTED[name] if key in counted]
    sizes = counted.groupby(keys, dropna=False)["n"].transform("sum")
    small = counted[sizes.between(1, FEWEST_SHOWN - 1)]
    if small.empty:
        return result
    findings = (*result.findings, Finding("small_groups"))
    # A curve through many small levels is still a result about everyone.
    is_all = len(small) == len(sizes) and not result.tables.keys() & {"characteristics", "curve"}
    # Every figure of a comparison of counts would give a small group's categories away.
    if (is_all or name == "counts") and not keep_rows:
        return replace(result, tables={}, findings=findings[-1:], headline=None)
    tables = dict(result.tables)
    for other in tables.keys() & {name, "mixed_means"}:
        tables[other] = _without(tables[other], small, keys)
    if "group" in keys:
        groups = counted[sizes.groupby(counted["group"]).transform("max") < FEWEST_SHOWN]
        for other in tables.keys() & set(_BY_GROUP):
            tables[other] = _without(tables[other], groups, ["group"])
    rows = result.rows
    if rows and name == "means" and not keep_rows:
        cells = rows.frame.rename(columns=lambda role: role.replace("x", "level_"))
        rows = replace(rows, frame=rows.frame[~_among(cells, small, keys)])
    return replace(result, tables=tables, findings=findings, rows=rows)


def _without(table: pd.DataFrame, cells: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    hidden = _among(table, cells, keys)
    if "subject" in table:
        return table[~hidden]
    figures = table.select_dtypes("number").columns.difference(_KEPT)
    return table.assign(**table[figures].mask(hidden, axis=0))


def _among(table: pd.DataFrame, cells: pd.DataFrame, keys: list[str]) -> pd.Series:
    """Whether each row is about one of the cells."""
    wanted = set(map(str, cells[keys].to_numpy().tolist()))
    return pd.Series([str(row) in wanted for row in table[keys].to_numpy().tolist()], table.index)
