"""Reads .xlsx, .xls and .ods workbooks."""

import io
from collections.abc import Iterator
from typing import Any

import python_calamine as calamine

from stagewise.data.cells import Fault, From1904, Value, is_blank
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.workbook_parts import SheetParts, WorkbookParts, inspect
from stagewise.data.limits import check_cells
from stagewise.problems import InputError, Place, Problem

_NOT_CALCULATED = Fault(
    "The cell holds a formula without a stored result. "
    "Open the file in Excel or LibreOffice and save it again."
)
_DAYS_OF_DATES = 20_000, 70_000


def read_workbook(content: bytes, file: str) -> list[Sheet]:
    try:
        parts = inspect(content, file)
        if parts.locked:
            raise calamine.PasswordError
        with calamine.load_workbook(io.BytesIO(parts.content)) as workbook:
            return list(_sheets(workbook, file, parts))
    except (InputError, MemoryError):
        raise
    except BaseException as error:
        # Some damaged .xls files make calamine panic, with a class that cannot be imported.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        message = (
            "This is no workbook that can be read: it may be cut short, or still being copied. "
            "Open it in a spreadsheet and save it again, or restore it from a backup."
        )
        if isinstance(error, calamine.PasswordError) or "encrypted" in str(error):
            message = "The workbook is locked with a password. Save a copy without one."
    raise InputError(Problem(Place(file), message))


def _sheets(
    workbook: calamine.CalamineWorkbook, file: str, parts: WorkbookParts
) -> Iterator[Sheet]:
    cells = 0
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        known = parts.sheets.get(index) or parts.sheets.get(about.name, SheetParts())
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=known.merged is None)
        last_row, last_column = sheet.end or (0, 0)
        check_cells(cells + (last_row + 1) * (last_column + 1), Place(file, about.name))
        rows: list[list[Any]] = sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        rows = [[c.value if type(c) is calamine.CellError else c for c in row] for row in rows]
        if parts.counts_from_1904:
            rows = [list(map(_from_1904, row)) for row in rows]
        if known.packed:
            rows = _unpacked(rows, *known.packed, Place(file, about.name))
        cells += len(rows) * max(map(len, rows), default=0)
        for row, column in known.uncalculated:
            rows += [[]] * (row + 1 - len(rows))
            rows[row] = rows[row] or []
            rows[row] += [None] * (column + 1 - len(rows[row]))
            rows[row][column] = _NOT_CALCULATED
        yield Sheet(
            file,
            about.name,
            rows,
            sheet.merged_cell_ranges if known.merged is None else known.merged,
            hidden=about.visible != calamine.SheetVisibleEnum.Visible,
            hidden_rows=known.hidden_rows,
            filtered=known.filtered,
        )


def _from_1904(cell: Value) -> Value:
    if isinstance(cell, int | float) and _DAYS_OF_DATES[0] <= cell < _DAYS_OF_DATES[1]:
        return From1904(cell)
    return cell


def _unpacked(
    packed: list[list[Value]], rows: list[int], columns: list[int], place: Place
) -> list[list[Value]]:
    """Each cell in its true place. A stray space far from the table does not stretch it."""
    filled = {
        (row, column): cell
        for row, cells in zip(rows, packed, strict=False)
        for column, cell in zip(columns, cells, strict=False)
        if not is_blank(cell)
    }
    height, width = (max((spot[axis] + 1 for spot in filled), default=0) for axis in (0, 1))
    check_cells(height * width, place)
    whole: list[list[Value]] = [[]] * height
    for (row, column), cell in filled.items():
        whole[row] = whole[row] or [None] * width
        whole[row][column] = cell
    return whole
