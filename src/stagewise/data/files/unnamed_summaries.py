"""Rows that sum up the others under a label that does not say so, such as Team."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from stagewise.data.averages import AVERAGES, BEYOND_CHANCE, chance_of_match
from stagewise.data.cells import as_text, fold
from stagewise.data.doubts import Doubt
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.summaries import numbers_in
from stagewise.data.looks import is_word
from stagewise.data.vocabulary import SUMMARY_SCOPES, WORD
from stagewise.problems import Problem

# People type such rows into tables that they can scroll through.
_MOST_ROWS, _MOST_ODD_ROWS, _LAST_ROWS = 2000, 30, 6
# The first columns say whose a row is: an id, a group, a time.
_LABEL_COLUMNS = 4
# A word among ids such as P01 is half of the evidence, so the numbers need show less.
_BEYOND_CHANCE_IF_ODD = 0.02


def unnamed_summaries(sheet: Sheet, rows: list[int], first_column: int) -> Iterator[Doubt]:
    """Only a row that stands out is compared: by its id or, among names, by its place."""
    if not 3 < len(rows) <= _MOST_ROWS:
        return
    columns = range(first_column, first_column + _LABEL_COLUMNS)
    labels = [{row: as_text(sheet.at(row, column)) for row in rows} for column in columns]
    suspects = _suspects(rows, labels)
    if not suspects:
        return
    numbers = {row: numbers_in(sheet, row) for row in rows}
    levels = [own for own in labels if 2 * len(set(own.values())) < len(rows)]
    found: list[int] = []
    for row, is_odd in suspects.items():
        blocks = _blocks(row, [at for at in rows if at not in found], found, levels)
        chances = (
            chance_of_match(numbers[row], [numbers[at] for at in block], (*AVERAGES, sum))
            for block in blocks
        )
        chance = min((chance for chance in chances if chance is not None), default=1)
        rivals = sum(other == is_odd for other in suspects.values())
        if chance * rivals < (_BEYOND_CHANCE_IF_ODD if is_odd and rivals < 5 else BEYOND_CHANCE):
            found.append(row)
            message = (
                "This row holds the means, medians or sums of other rows. Remove it, or leave it "
                "out with `where` in the data set. If it is data, give it an id like the others' "
                "and move it in among them."
            )
            problem = Problem(sheet.place(row, first_column), message)
            yield Doubt("row_of_means", problem, (sheet.row_place(row),))


def _suspects(rows: list[int], labels: Sequence[dict[int, str]]) -> dict[int, bool]:
    """The rows that could be summaries, and whether a word in place of an id marks them."""
    for ids in labels[:2]:
        shapes = {row: re.sub(r"[\d.,]*\d", "0", text) for row, text in ids.items()}
        usual, count = Counter(shapes.values()).most_common(1)[0]
        if "0" in usual and 3 * count > 2 * len(rows):
            odd = [row for row in rows if shapes[row] != usual]
            if odd or ids is labels[0]:
                return {row: is_word(ids[row]) for row in odd[-_MOST_ODD_ROWS:]}
    named = [row for row in rows if any(_names_all(own[row]) for own in labels[:2])]
    odd = named[-_MOST_ODD_ROWS:] if 3 * len(named) < len(rows) else []
    before_gaps = [row for row, later in pairwise(rows) if later > row + 1]
    placed = {rows[0], *before_gaps[-_MOST_ODD_ROWS:], *rows[-_LAST_ROWS:], *odd}
    # A summary has no id that other rows have as well.
    elsewhere = [{own[row] for row in rows if row not in placed} for own in labels[:2]]
    return {
        row: row in odd
        for row in sorted(placed)
        if any(
            own[row] not in known and (is_word(own[row]) or not own[row])
            for own, known in zip(labels, elsewhere, strict=False)
        )
    }


def _names_all(label: str) -> bool:
    return not SUMMARY_SCOPES.isdisjoint(WORD.findall(fold(label)))


def _blocks(
    row: int, data: list[int], summaries: list[int], levels: Sequence[dict[int, str]]
) -> set[tuple[int, ...]]:
    """The rows that it may sum up: all others, those since the last summary, or its level's."""
    others = [at for at in data if at < row] or data[1:]
    since = [at for at in others if at > max(summaries, default=-1)]
    alike = ([at for at in others if own[at] == own[row]] for own in levels if own[row])
    return {tuple(block) for block in [others, since, *alike] if len(block) > 2}
