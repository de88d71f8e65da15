"""results.xlsx: a contents sheet, then a sheet for each table."""

import datetime
import io
import math
from collections.abc import Iterable, Mapping
from itertools import count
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


class _Exact(float):
    """XlsxWriter formats to 16 digits, and a float can need 17."""

    def __format__(self, _: str) -> str:
        return repr(self)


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
    file = io.BytesIO()
    with TemporaryDirectory(prefix="stagewise-", ignore_cleanup_errors=True) as scratch:
        streamed = len(sheets) <= _MOST_STREAMED_SHEETS
        book = Workbook(file, {"constant_memory": streamed, "tmpdir": scratch})
        # The default is the clock, which would make every build's bytes differ.
        book.set_properties({"created": datetime.datetime(2000, 1, 1)})
        bold = book.add_format({"bold": True, "bottom": 1})
        _fill(book.add_worksheet("contents"), contents, bold)
        for sheet, key in sheets.items():
            _fill(book.add_worksheet(sheet), tables[key], bold)
        try:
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


def _fill(sheet: Any, table: pd.DataFrame, bold: Any) -> None:
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(map(str, table.columns)):
        longest = max((len(str(value)) for value in table.iloc[:100, column]), default=0)
        sheet.set_column(column, column, min(max(len(name), longest) + 2, 40))
        sheet.write_string(0, column, name, bold)
    for row, values in enumerate(table.itertuples(index=False, name=None), start=1):
        for column, value in enumerate(values):
            if isinstance(value, float) and math.isfinite(value):
                sheet.write_number(row, column, _Exact(value))
            elif isinstance(value, bool | np.bool_):
                sheet.write_boolean(row, column, bool(value))
            elif isinstance(value, int | np.integer):
                sheet.write_number(row, column, int(value))
            elif value is not None and pd.isna(value) is not True and value != "":
                # Also inf and -inf, for which a sheet has no number.
                sheet.write_string(row, column, str(value).encode(errors="replace").decode())
