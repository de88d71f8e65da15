"""Leaves out the notes under a table and its rows of means, and doubts those that may be such."""

from collections import Counter
from functools import cache, partial
from itertools import pairwise

from stagewise.data.cells import as_text
from stagewise.data.doubts import Doubt
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import is_word, number_in
from stagewise.data.summaries import (
    EXTREMES,
    LAST_ROWS,
    chance_of_match,
    statistics_named,
    summaries,
)
from stagewise.data.vocabulary import SUMMARY_ROWS
from stagewise.problems import Problem

# More rows of notes, and more columns of numbers, would show nothing new.
_FOOT_ROWS, _COLUMNS_TRIED = 30, 20
# The first columns say whose a row is: an id, a group, a time.
_LABEL_COLUMNS = 4
# On this many rows, a word such as Total is a level.
_ROWS_OF_A_LEVEL = 4
_DOUBTS = {
    "name": "This row is named like a summary, but does not sum up the rows above it.",
    "numbers": "This row holds the means, medians or sums of other rows.",
}


def foot_of(sheet: Sheet, rows: list[int], width: int) -> int:
    """Where the notes and summaries under a table start, as an index into `rows`."""
    foot = len(rows)
    for index in range(len(rows) - 1, max(0, len(rows) - _FOOT_ROWS), -1):
        cells = sheet.filled(rows[index])
        column, first = next(iter(cells.items()))
        words, after_gap = statistics_named(as_text(first)), rows[index] > rows[index - 1] + 1
        if words and sum(sheet.at(row, column) == first for row in rows) == 1:
            if words <= EXTREMES:
                data = (r for r in rows[:index] if not statistics_named(str(sheet.at(r, column))))
                own, *others = map(partial(_numbers, sheet), [rows[index], *data])
                if chance_of_match(own, others, is_named=True) > 1:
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


def summary_rows(sheet: Sheet, rows: list[int], column: int) -> tuple[set[int], list[Doubt]]:
    """The rows that are surely summaries, and doubts on others. `column` is the table's first."""
    first, second = ([sheet.at(row, c) for row in rows] for c in (column, column + 1))
    counts = Counter(first), Counter(second)
    # A group or a time may stand before the id.
    is_second = len(counts[1]) > len(counts[0]) and all(map(is_word, second[:3] + second[-1:]))
    text = cache(as_text)
    ids = [
        text(b if is_second and not statistics_named(str(a)) else a)
        for a, b in zip(first, second, strict=True)
    ]
    gaps = (at for at, (row, later) in enumerate(pairwise(rows)) if later > row + 1)
    ends = {0, *gaps, *range(len(rows))[-LAST_ROWS:]} if rows else set()
    alike = Counter(ids)
    # A summary has no code, and no id that an athlete's many rows have.
    placed = {at for at in ends if alike[ids[at]] <= LAST_ROWS / 2 and not ids[at][-1:].isdigit()}
    labels = range(column, column + _LABEL_COLUMNS)
    found = summaries(
        ids,
        lambda at: _numbers(sheet, rows[at]),
        lambda at: [(c, v) for c in labels if isinstance(v := sheet.at(rows[at], c), str) and v],
        placed,
    )
    sure, doubts = set(), []
    for at, sign in found:
        if sign == "both":
            sure.add(rows[at])
        elif sign == "numbers" or alike[ids[at]] < _ROWS_OF_A_LEVEL:
            message = (
                f"{_DOUBTS[sign]} Remove it, or leave it out with `where` in the data set. If it "
                "is data, give it an id like the others' and move it in among them."
            )
            problem = Problem(sheet.place(rows[at], column), message)
            doubts.append(Doubt("row_of_means", problem, (sheet.row_place(rows[at]),)))
    return sure, doubts


def _numbers(sheet: Sheet, row: int) -> dict[int, float]:
    cells = enumerate(sheet.rows[row][:_COLUMNS_TRIED])
    return {column: number for column, value in cells if (number := number_in(value)) is not None}
