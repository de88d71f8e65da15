"""results.xlsx: a contents sheet, then a sheet for each table."""

import datetime
import io
import math
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from stagewise.problems import DocumentError

_MAX_ROWS, _MAX_COLUMNS, _MAX_NAME = 1_048_575, 16_384, 31
# A streamed sheet keeps a file open, and macOS allows a process 256.
_MOST_STREAMED_SHEETS = 120
# The clock would make each build's bytes differ.
_CREATED = datetime.datetime(2000, 1, 1)


def workbook(tables: Mapping[tuple[str, str], pd.DataFrame], scratch: Path) -> bytes:
    """Its temporary files go into `scratch`. Raises OSError where they cannot be written."""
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
    try:
        with TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as folder:
            options = {"constant_memory": len(frames) <= _MOST_STREAMED_SHEETS, "tmpdir": folder}
            book = Workbook(file := io.BytesIO(), options)
            book.set_properties({"created": _CREATED})
            heading = book.add_format({"bold": True, "bottom": 1})
            for name, table in frames.items():
                _fill(book.add_worksheet(name), table, heading)
            book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    return file.getvalue()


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


def _fill(sheet: Any, table: pd.DataFrame, heading: Any) -> None:
    sheet.freeze_panes(1, 0)
    columns = {}
    for index, (name, column) in enumerate(table.items()):
        longest = max(len(str(value)) for value in [name, *column[:100]])
        sheet.set_column(index, index, min(longest + 2, 40))
        sheet.write_string(0, index, _storable(name), heading)
        if (is_given := column.notna()).any():
            columns[index] = np.where(is_given, column.astype(object), None)
    for row, values in enumerate(zip(*columns.values(), strict=True), start=1):
        for index, value in zip(columns, values, strict=True):
            # Each kind by its own method: `write` would take some text for a formula or a link.
            if value is None or value == "":
                continue
            if isinstance(value, float) and math.isfinite(value):
                sheet.write_number(row, index, _Exact(value))
            elif isinstance(value, str):
                sheet.write_string(row, index, _storable(value))
            elif isinstance(value, (bool, np.bool_)):
                sheet.write_boolean(row, index, bool(value))
            elif isinstance(value, (int, np.number)) and math.isfinite(value):
                sheet.write_number(row, index, value)
            else:
                sheet.write_string(row, index, _storable(value))


def _storable(value: object) -> str:
    """A sheet has no room for half a surrogate pair."""
    return str(value).encode(errors="replace").decode()


class _Exact(float):
    """A number that keeps all its digits. XlsxWriter asks for 16, and a float may need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)
