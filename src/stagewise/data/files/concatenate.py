"""Puts the tables of several sheets and files under each other."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import partial
from itertools import accumulate

from stagewise.data.cells import Absent, Fault, Value
from stagewise.data.files.sheet import check_cells
from stagewise.data.table import Column, Table, heading_key
from stagewise.problems import Place


def concatenate(tables: Sequence[Table], asked_at: Place) -> Table:
    if len(tables) == 1:
        return tables[0]
    starts = [0, *accumulate(table.row_count for table in tables)]
    parts: dict[str, dict[int, Column]] = {}
    names: dict[str, str] = {}
    for index, table in enumerate(tables):
        for name, column in table.columns.items():
            shared = names.setdefault(heading_key(name), name)
            # Within one sheet, "age" and "Age" are two columns.
            parts.setdefault(name if shared in table.columns else shared, {})[index] = column
    check_cells(starts[-1] * len(parts), asked_at)

    def place(found: dict[int, Column] | None, row: int) -> Place:
        index = bisect_right(starts, row) - 1
        if found is None:
            return tables[index].row_place(row - starts[index])
        if index in found:
            return found[index].place(row - starts[index])
        return tables[index].header or asked_at

    columns = {}
    for name, found in parts.items():
        unit = next((column.unit for column in found.values() if column.unit), None)
        above = next(iter(found.values())).above
        values: list[Value] = []
        for index, table in enumerate(tables):
            fault = _why_unusable(name, found.get(index), unit)
            values += [fault] * table.row_count if fault else found[index].values
        columns[name] = Column(name, values, partial(place, found), unit=unit, above=above)
    notes = tuple(note for table in tables for note in table.notes)
    doubts = tuple(doubt for table in tables for doubt in table.doubts)
    return Table(
        columns,
        starts[-1],
        partial(place, None),
        notes=notes,
        header=tables[0].header,
        doubts=doubts,
    )


def _why_unusable(name: str, column: Column | None, unit: str | None) -> Fault | None:
    if column is None:
        return Absent(f"There is no column '{name}' here. Add it, or correct its heading.")
    if column.twins:
        return Fault(f"Two columns are called '{name}'. Rename one of them.")
    if column.unit not in (None, unit):
        return Fault(f"'{name}' is in {column.unit} here and in {unit} elsewhere. Use one unit.")
    return None
