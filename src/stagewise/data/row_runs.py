"""Which rows belong together, as far as the headings show before any analysis names a column."""

from collections.abc import Sequence

from stagewise.data.cells import as_text, is_blank
from stagewise.data.table import Column, Table, label_key

_WHO = ("subject", "name", "first_name", "last_name", "birth_date", "email")
_WHEN = ("test", "date", "day")


def athlete_columns(table: Table) -> list[Column]:
    return table.headed(*_WHO)


def rows_of_each_test(table: Table, columns: Sequence[Column] | None = None) -> list[range]:
    """Runs of rows on one sheet that agree in these columns. An empty cell agrees with any."""
    if columns is None:
        columns = table.headed(*_WHO, *_WHEN)
    starts = {0} if table.row_count else set()
    if starts and not table.same_sheet(0, table.row_count - 1):
        starts |= {row for row in range(1, table.row_count) if not table.same_sheet(row - 1, row)}
    for column in columns:
        keys = {v: label_key(as_text(v)) for v in column.distinct if not is_blank(v)}
        last = None
        for row, key in enumerate(map(keys.get, column.values)):
            if key is not None:
                starts |= {row} if last not in (None, key) else set()
                last = key
    ordered = sorted(starts)
    return list(map(range, ordered, [*ordered[1:], table.row_count]))
