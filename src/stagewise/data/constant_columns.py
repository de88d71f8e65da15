"""What each input column holds for a whole test."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from stagewise.data.cells import Fault, Value
from stagewise.data.table import Column
from stagewise.problems import Place


@dataclass(eq=False, repr=False)
class ConstantColumns(Mapping[str, tuple[Value, Place]]):
    """A test's value in each column, looked up when asked for, which spares the memory."""

    columns: Mapping[str, Column]
    rows: Sequence[int]
    label_key: Callable[[Value], object]
    given: Mapping[str, tuple[Value, Place]]
    """The subject's and the test's columns, under the file's headings and the spec's."""

    def __getitem__(self, name: str) -> tuple[Value, Place]:
        if name in self.given:
            return self.given[name]
        column = self.columns[name]
        values = column.values
        first, value, wanted = self.rows[0], None, None
        for row in self.rows:
            if values[row] == value or (key := self.label_key(values[row])) is None:
                continue
            if wanted is None:
                first, value, wanted = row, values[row], key
            elif key != wanted:
                return _varies(column.name), column.place(first)
        return value, column.place(first)

    def __iter__(self) -> Iterator[str]:
        yield from self.columns
        yield from (name for name in self.given if name not in self.columns)

    def __len__(self) -> int:
        return len(self.columns.keys() | self.given.keys())

    def __reduce__(self) -> tuple[object, ...]:
        """A worker is sent this test's cells, and not the table."""
        return dict, (dict(self),)


@cache
def _varies(name: str) -> Fault:
    return Fault(
        f"'{name}' has several values within this test. Only a column with one value for each "
        "test can be used here."
    )
