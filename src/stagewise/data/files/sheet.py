"""The cells of one sheet or text file, before anything is made of them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from stagewise.data.cells import Value, is_blank
from stagewise.data.limits import COLUMNS_SEARCHED, ROWS_SEARCHED
from stagewise.problems import Place

Spot = tuple[int, int]


@dataclass(frozen=True)
class Sheet:
    """Rows and columns count from 0. Rows may differ in length."""

    file: str
    name: str | None
    rows: Sequence[Sequence[Value]]
    merged: Sequence[tuple[Spot, Spot]] = ()
    lines: Sequence[int] = ()
    """In a text file, the line on which each row starts."""
    hidden: bool = False
    hidden_rows: Collection[int] = ()
    """Rows that the spreadsheet does not show."""
    filtered: bool = False
    """A filter hid them, not a person."""

    def at(self, row: int, column: int) -> Value:
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if inside else None

    def filled(self, row: int) -> dict[int, Value]:
        cells = self.rows[row] if 0 <= row < len(self.rows) else ()
        return {column: value for column, value in enumerate(cells) if not is_blank(value)}

    @cached_property
    def top_rows(self) -> dict[int, dict[int, Value]]:
        """The filled cells of the rows in which headings and a form's labels are looked for."""
        rows = ((row, self.filled(row)) for row, cells in enumerate(self.rows) if cells)
        return {
            row: dict(islice(cells.items(), COLUMNS_SEARCHED))
            for row, cells in islice(filter(lambda found: found[1], rows), ROWS_SEARCHED)
        }

    def place(self, row: int, column: int) -> Place:
        line = self.lines[row] if row < len(self.lines) else None
        return Place(self.file, self.name, f"{column_letters(column)}{row + 1}", line)

    def places(self, rows: Sequence[int], column: int) -> Callable[[int], Place]:
        """The cells of a table's column. Called for every sample, so it calls nothing itself."""
        file, name, lines, letters = self.file, self.name, self.lines, column_letters(column)
        return lambda at: Place(
            file, name, f"{letters}{rows[at] + 1}", lines[rows[at]] if lines else None
        )

    def row_place(self, row: int) -> Place:
        return Place(self.file, self.name, line=self.lines[row] if self.lines else row + 1)


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    before = column_number(letters[:-1]) + 1 if letters[:-1] else 0
    return before * 26 + ord(letters[-1].upper()) - ord("A")
