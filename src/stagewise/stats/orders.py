"""Whether people met a column's levels in different orders, as they do in a crossover."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from stagewise.data.meanings import meaning_of, says
from stagewise.data.table import Column, Table
from stagewise.problems import InputError

_VISIT = "period|periode|order|visit|session|trial|day|date|besuch|reihenfolge|besøk|rekkefølge"
_SEQUENCE = "sequence|sequenz|sekvens|order|reihenfolge|rekkefølge"
PLACEBO = re.compile(r"placebo|pla|plac|pl|sham", re.I)
# One mistyped date puts one person's visits in another order, and is no design.
_FEWEST_REORDERED = 0.25


def are_conditions(table: Table, subject: str, test: str, order: Sequence[str]) -> bool:
    """Whether tests' labels name conditions. `order` is the one that the spec gives them."""
    ids, labels = table.find(subject), table.find(test)
    if ids is None or labels is None or len(labels.levels()) < 2:
        return False
    if any(map(PLACEBO.fullmatch, labels.levels())):
        return True
    others = [c for c in table.columns.values() if c.name not in (ids.name, labels.name)]
    return bool(order and column_of_orders(others, ids, labels, labels.levels(), are_words=False))


def column_of_orders(
    columns: Sequence[Column], subject: Column, time: Column, times: Sequence[str], are_words: bool
) -> Column | None:
    """The first column which shows that people met these levels in different orders."""
    for column in columns:
        # The spec need not use this column, so a broken cell in it is no error.
        with suppress(InputError):
            if _gives_several_orders(column, subject, time, times, are_words):
                return column
    return None


def _gives_several_orders(
    column: Column, subject: Column, time: Column, times: Sequence[str], are_words: bool
) -> bool:
    """Whether this column numbers the visits, or names sequences, and people differ in them."""
    if not says(column.name, f"{_VISIT}|{_SEQUENCE}") and meaning_of(column.name) != "date":
        return False
    rank = {label: index for index, label in enumerate(column.levels())}
    rows = pd.DataFrame({"who": subject.ids(), "time": time.labels(), "at": column.labels()})
    rows = rows[rows["time"].isin(times)].dropna().drop_duplicates(["who", "time"])
    visits = rows.assign(at=rows["at"].map(rank)).pivot(index="who", columns="time", values="at")
    if says(column.name, _SEQUENCE) and visits.nunique(axis=1).max() == 1:
        return are_words and rows["at"].nunique() > 1
    at = visits.to_numpy(dtype=float)
    earlier = np.sum(at[:, :, None] < at[:, None, :], axis=0)
    least = np.maximum(_FEWEST_REORDERED * (earlier + earlier.T), 2)
    return bool(np.any(np.minimum(earlier, earlier.T) >= least))
