"""The cells of one sheet or text file, before anything is made of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from stagewise.data import limits
from stagewise.data.cells import Value
from stagewise.problems import InputError, Place, Problem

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

    def place(self, row: int, column: int) -> Place:
        line = self.lines[row] if row < len(self.lines) else None
        return Place(self.file, self.name, f"{column_letters(column)}{row + 1}", line)

    def row_place(self, row: int) -> Place:
        return Place(self.file, self.name, line=self.lines[row] if self.lines else row + 1)


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def column_number(letters: str) -> int:
    before = column_number(letters[:-1]) + 1 if letters[:-1] else 0
    return before * 26 + ord(letters[-1].upper()) - ord("A")


def check_cells(count: int, place: Place | None) -> None:
    if count > limits.CELLS:
        message = (
            f"The table spans {count:,} cells, and the limit is {limits.CELLS:,}. "
            "Delete the rows and columns that are not needed, and any stray cell far from the rest."
        )
        raise InputError(Problem(place, message))
