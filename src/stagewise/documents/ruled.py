"""A small table of numbers as lines of text with tab stops.

WeasyPrint takes about as long over one cell as over a whole line, and the stages and the list of
tests are most of the cells in a report that is made by the hundred.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from stagewise.figures.canvas import PAGE_WIDTH_MM
from stagewise.wording.prose import TextTable

# As wide as a digit. A dash for a missing value is about that wide too.
_BLANK = "\N{FIGURE SPACE}"
_NUMBER = re.compile(r"[\d.,:–]*")
# At the table's size, in mm: what these letters take at most, and what any other may take.
_NARROW_LETTERS = re.compile(r"[a-ln-vx-z\d\s.,:–]")
_NARROW, _WIDE = 1.8, 3.4


@dataclass(frozen=True)
class Ruled:
    column: int
    """The width of each in px, since tab stops lie on whole ones."""
    width: int
    lines: str


def ruled(table: TextTable) -> Ruled | None:
    """None where a cell might not fit its column, and so needs a real table to wrap in."""
    width = PAGE_WIDTH_MM / len(table.header)
    if not all(_fits(cell, width) for row in table.rows for cell in row):
        return None
    columns = [_aligned(column) for column in zip(*table.rows, strict=True)]
    columns[0] = [row[0] for row in table.rows]
    column = int(width * 96 / 25.4)
    lines = "\n".join(map("\t".join, zip(*columns, strict=True)))
    return Ruled(column, column * len(columns), lines)


def _fits(cell: str, width: float) -> bool:
    wide = len(_NARROW_LETTERS.sub("", cell))
    is_one_line = not re.search(r"[\t\n]", cell)
    return is_one_line and _NARROW * (len(cell) - wide + 0.5) + _WIDE * wide <= width


def _aligned(cells: Sequence[str]) -> list[str]:
    """Numbers end flush. Words start flush."""
    digits = [len(re.findall(r"[\d–]", cell)) if _NUMBER.fullmatch(cell) else 0 for cell in cells]
    return [
        _BLANK * (max(digits) - own) + cell if own else cell
        for cell, own in zip(cells, digits, strict=True)
    ]
