"""The notes under a table, and its rows of means and the like."""

import re
from collections.abc import Sequence
from math import inf
from statistics import stdev

from stagewise.data.averages import AVERAGES, Statistic, chance_of_match
from stagewise.data.cells import Value, as_text, fold
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import is_word, number_in
from stagewise.data.vocabulary import SHORT_SUMMARY_ROWS, SUMMARY_ROWS, SUMMARY_SCOPES

_FOOT_ROWS = 30
_COLUMNS_TRIED = 20
_STATISTICS = SUMMARY_ROWS | SHORT_SUMMARY_ROWS
_EXTREMES = {"min", "max", "maks"}
_FORMULAS: tuple[Statistic, ...] = (*AVERAGES, sum, min, max, lambda x: stdev(x) if x[1:] else inf)
_MAY_BE_SUMMARY = re.compile("|".join(word.split()[0] for word in SUMMARY_ROWS))


def _summary_words(value: Value) -> set[str]:
    """The statistics that a cell such as "Group mean ± SD" names, if it says nothing else."""
    text = fold(re.sub(r"\(.*|95 ?%|[.:%±+/-]", " ", as_text(value)))
    words = {text} if text in SUMMARY_ROWS else set(text.split()) - SUMMARY_SCOPES
    return words if words <= _STATISTICS else set()


def foot_of(sheet: Sheet, rows: list[int], width: int) -> int:
    """Where the notes and summaries under a table start, as an index into `rows`."""
    foot = len(rows)
    for index in range(len(rows) - 1, max(0, len(rows) - _FOOT_ROWS), -1):
        cells = sheet.filled(rows[index])
        column, first = next(iter(cells.items()))
        words, after_gap = _summary_words(first), rows[index] > rows[index - 1] + 1
        if words and sum(sheet.at(row, column) == first for row in rows) == 1:
            if words <= _EXTREMES:
                data = [row for row in rows[:index] if not _summary_words(sheet.at(row, column))]
                if not _sums_up(sheet, rows[index], data):
                    break
            # Max and SD can be athletes, so they only count in a block with another summary.
            foot = index if words & SUMMARY_ROWS or (after_gap and foot < len(rows)) else foot
        elif len(cells) <= min(2, width / 2) and all(map(is_word, cells.values())):
            # An absent athlete's row has few cells too, but follows the others without a gap.
            is_note = after_gap or (len(as_text(first).split()) > 4 and width > 2)
            foot = index if is_note else foot
        else:
            break
    return foot


def summaries_among(sheet: Sheet, rows: list[int], column: int) -> dict[int, bool]:
    """The rows called Mean or Total, which can be a name or a level, and whether they add up."""
    labels = [
        cells[column] if column < len(cells) else None
        for cells in map(sheet.rows.__getitem__, rows)
    ]
    named = {
        label
        for label in set(labels)
        if isinstance(label, str)
        and _MAY_BE_SUMMARY.search(label.lower())
        and _summary_words(label) & SUMMARY_ROWS
    }
    found: dict[int, bool] = {}
    group: list[int] = []
    is_closed = False
    for row, label in zip(rows, labels, strict=True) if named else ():
        if label in named or (is_closed and _summary_words(label)):
            adds_up = _sums_up(sheet, row, group)
            if adds_up or label in named:
                found[row], is_closed = adds_up, True
                continue
        if is_closed:
            group, is_closed = [], False
        group.append(row)
    return found


def numbers_in(sheet: Sheet, row: int) -> dict[int, float]:
    cells = enumerate(sheet.rows[row][:_COLUMNS_TRIED])
    return {column: number for column, value in cells if (number := number_in(value)) is not None}


def _sums_up(sheet: Sheet, row: int, others: Sequence[int]) -> bool:
    """Whether one statistic of the other rows gives each of the row's numbers."""
    above = [numbers_in(sheet, at) for at in others]
    return len(above) > 1 and chance_of_match(numbers_in(sheet, row), above, _FORMULAS) is not None
