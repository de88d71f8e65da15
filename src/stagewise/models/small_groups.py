"""A result without the values of groups so small that they would be one person's own."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.models.outcomes.compute import OutcomesResult, combine
from stagewise.result import AnyResult, Finding

FEWEST_SHOWN = 3
# Each table that counts the people in its cells, and the columns that say which cell is which.
_COUNTED = {
    "characteristics": ["column", "group"],
    "paired": ["group"],
    "levels": ["group", "level"],
    "means": ["level_1", "level_2", "level_3"],
}
# Further tables with a row for such a cell.
_BY_CELL = ("mixed_means", "adjusted_means", "changes", "observations", "without_imputed")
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
    if (
        name != "characteristics"
        and "observations" not in result.tables
        and len(small) == len(sizes)
    ):
        # Nothing is left to show.
        return replace(result, tables={}, findings=findings[-1:], headline=None)
    tables = dict(result.tables)
    for other in tables.keys() & {name, *_BY_CELL}:
        table = tables[other]
        hidden = _among(table, small, ["score"] if "x" in table else keys)
        if "subject" in table or "source" in table:
            tables[other] = table if hidden.all() else table[~hidden]
        else:
            figures = table.select_dtypes("number").columns.difference(_KEPT)
            tables[other] = table.assign(**table[figures].mask(hidden, axis=0))
    rows = result.rows
    if rows and name == "means" and not keep_rows:
        cells = rows.frame.rename(columns=lambda role: role.replace("x", "level_"))
        rows = replace(rows, frame=rows.frame[~_among(cells, small, keys)])
    return replace(result, tables=tables, findings=findings, rows=rows)


def _among(table: pd.DataFrame, cells: pd.DataFrame, keys: list[str]) -> pd.Series:
    """Whether each row is about one of the cells."""
    table = table.rename(columns={"x": "score"})
    if not set(keys) <= set(table):
        return pd.Series(np.zeros(len(table), dtype=bool), table.index)
    own, wanted = (pd.MultiIndex.from_frame(t[keys].map(str)) for t in (table, cells))
    return pd.Series(own.isin(wanted), table.index)
