"""results.xlsx: a contents sheet, then a sheet for each table."""

import io
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
import xlsxturbo

from stagewise.problems import DocumentError
from stagewise.rendering.office import undated

_MAX_ROWS, _MAX_COLUMNS, _MAX_NAME, _MAX_TEXT = 1_048_575, 16_384, 31, 32_767
# A streamed sheet keeps a file open, and macOS allows a process 256.
_MOST_STREAMED_SHEETS = 120


def workbook(tables: Mapping[tuple[str, str], pd.DataFrame]) -> bytes:
    for (analysis, name), table in tables.items():
        if len(table) > _MAX_ROWS or len(table.columns) > _MAX_COLUMNS:
            raise DocumentError(
                f"The table '{name}' of '{analysis}' is too large for a sheet. Use its CSV file."
            )
    sheets = dict(zip(_sheet_names(tables), tables, strict=True))
    contents = pd.DataFrame(
        [(sheet, *key, len(tables[key])) for sheet, key in sheets.items()],
        columns=["sheet", "analysis", "table", "rows"],
    )
    frames = {"contents": contents} | {sheet: tables[key] for sheet, key in sheets.items()}
    is_streamed = len(frames) <= _MOST_STREAMED_SHEETS
    cell = partial(_cell, is_streamed)
    filled = [(_storable(table, cell), name, _widths(table)) for name, table in frames.items()]
    try:
        # A writer in pure Python takes eight times as long, at each small change in a large squad.
        xlsxturbo.dfs_to_xlsx(
            filled,
            file := io.BytesIO(),
            header_format={"bold": True, "border_bottom": "thin"},
            freeze_panes=True,
            constant_memory=is_streamed,
            compression_level=1,
        )
    except BaseException as error:
        # On a full disk its Rust panics, with a class that is no Exception and cannot be imported.
        if not isinstance(error, OSError) and type(error).__name__ != "PanicException":
            raise
        raise DocumentError(
            "Its temporary files cannot be written. Check that the system's temporary folder "
            "(TMPDIR) exists and has free space, and build again."
        ) from None
    return undated(file.getvalue())


def _sheet_names(keys: Iterable[tuple[str, str]]) -> list[str]:
    """Excel wants short names that differ in more than case. The table's name is cut last."""
    names: dict[str, str] = {}
    for analysis, table in keys:
        for number in count(1):
            ending = f"{f'~{number}' if number > 1 else ''}.{table[:22]}"
            name = analysis[: _MAX_NAME - len(ending)] + ending
            if name.casefold() not in names:
                break
        names[name.casefold()] = name
    return list(names.values())


def _widths(table: pd.DataFrame) -> Any:
    columns = [[name, *column[:100]] for name, column in table.items()]
    longest = [max(len(str(value)) for value in column) for column in columns]
    return {"column_widths": {index: min(n + 2, 40) for index, n in enumerate(longest)}}


def _storable(table: pd.DataFrame, cell: Callable[[object], object]) -> pd.DataFrame:
    stored = table.rename(columns=lambda name: cell(str(name)))
    for index, (_, column) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(column) or column.isin([np.inf, -np.inf]).any():
            cells = [*map(cell, column.tolist())]
            stored.isetitem(index, pd.Series(cells, table.index, dtype=object))
    return stored


def _cell(is_streamed: bool, value: object) -> object:
    """A sheet has no number for inf and -inf, and no room for half a surrogate pair."""
    if isinstance(value, str):
        if not is_streamed and value.startswith("<r>"):
            # Or the writer would take it for XML of its own, if it ends in </r>.
            value = value[: _MAX_TEXT - 1] + " "
        # A copy of every word would take more memory than the tables do.
        return (value if value.isascii() else value.encode(errors="replace").decode())[:_MAX_TEXT]
    return str(value) if isinstance(value, float) and abs(value) == np.inf else value
