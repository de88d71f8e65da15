"""Tables in which a row stands for many cases."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from stagewise.data.meanings import says
from stagewise.data.table import Column
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError
from stagewise.stats.rows import KeptRows, typed_cells

MOST_CASES = 2_000_000
# No table of frequencies is this large, so larger ones need no search.
_MOST_CELLS, _MOST_COLUMNS = 20_000, 30
_COUNT_WORDS = "n|freq|frequency|counts?|cases|number|anzahl|häufigkeit|antall|frekvens"


def cases(rows: KeptRows, counts: Column) -> KeptRows:
    """Each row as many times as it counts."""
    numbers = rows.numbers(counts)
    if len(wrong := rows.kept[(numbers < 0) | (numbers % 1 > 0)]):
        message = f"'{counts.name}' counts cases, so it needs whole numbers of 0 or more."
        raise InputError(*(Problem(counts.place(row), message) for row in wrong[:20].tolist()))
    if not 0 < numbers.sum() <= MOST_CASES:
        total = f"{numbers.sum():.0f}"
        raise CannotAnswerError("cases_out_of_range", column=counts.name, n=total, most=MOST_CASES)
    return KeptRows(rows.table, np.repeat(rows.kept, numbers.astype(int)), rows.dropped)


def require_single_cases(rows: KeptRows, outcome: Column, predictors: Sequence[Column]) -> None:
    """Refuses a table of frequencies: each kind of case once with the event, once without.

    Taken as single cases, its rows show no effect of anything.
    """
    if len(rows.kept) > _MOST_CELLS:
        return
    used = [outcome, *predictors]
    cells = {column.name: pd.Series(rows.labels(column)) for column in used}
    candidates = []
    for column in islice(rows.table.columns.values(), _MOST_COLUMNS):
        # The spec does not use these columns, so a broken cell is nobody's concern.
        with suppress(InputError):
            if column.name not in cells:
                own = typed_cells(column).iloc[rows.kept].reset_index(drop=True)
                whole = own.dtype == float and own.min() >= 0 and not (own % 1).any()
                if whole and own.max() > 1 and not (own.diff()[1:] == 1).all():
                    candidates.append(column.name)
                # Row numbers, and shares worked out from the counts, tell no kinds of case apart.
                if own.duplicated().any() and (whole or own.dtype != float):
                    cells[column.name] = own
    table = pd.DataFrame(cells)
    for name in sorted(candidates, key=lambda name: not says(name, _COUNT_WORDS)):
        kinds = table.drop(columns=name, errors="ignore")
        paired = kinds.drop(columns=outcome.name).duplicated(keep=False)
        enough = 0.4 if says(name, _COUNT_WORDS) else 0.7
        if paired.sum() >= max(4, enough * len(kinds)) and not kinds.duplicated().any():
            raise CannotAnswerError("looks_like_frequencies", column=name)
