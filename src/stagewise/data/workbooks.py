"""Reads .xlsx, .xls and .ods workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

import python_calamine as calamine

from stagewise.data import limits
from stagewise.data.cells import Fault, Value
from stagewise.data.sheet import Sheet, Spot, check_cells, column_number
from stagewise.problems import InputError, Place, Problem

_NOT_CALCULATED = Fault(
    "The cell holds a formula without a stored result. "
    "Open the file in Excel or LibreOffice and save it again."
)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')
_FORMULA_ONLY = re.compile(rb"(?:</(?:\w+:)?f>|<f [^<>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</(?:\w+:)?c>")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([ /][^<>]*)?>")
_BROKEN = (
    calamine.CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    ElementTree.ParseError,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    ValueError,
)


def read_workbook(content: bytes, file: str) -> list[Sheet]:
    try:
        uncalculated = _inspect(content, file) if content.startswith(b"PK") else {}
        with calamine.load_workbook(io.BytesIO(content)) as workbook:
            return list(_sheets(workbook, file, uncalculated))
    except calamine.PasswordError:
        message = "The workbook is locked with a password. Save a copy without one."
    except BaseException as error:
        # Some damaged .xls files make calamine panic, with a class that cannot be imported.
        if not isinstance(error, _BROKEN) and type(error).__name__ != "PanicException":
            raise
        message = (
            "This is no workbook that can be read: it may be cut short, or still being copied. "
            "Open it in a spreadsheet and save it again, or restore it from a backup."
        )
    raise InputError(Problem(Place(file), message))


def _sheets(
    workbook: calamine.CalamineWorkbook, file: str, uncalculated: dict[str, list[Spot]] | None
) -> Iterator[Sheet]:
    cells = 0
    for about in workbook.sheets_metadata:
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=uncalculated is not None)
        last_row, last_column = sheet.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        check_cells(cells, Place(file, about.name))
        rows: list[list[Value]] = [
            [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
            for row in sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        ]
        for row, column in (uncalculated or {}).get(about.name, []):
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [None] * (column + 1 - len(rows[row]))
            rows[row][column] = _NOT_CALCULATED
        merged = [] if uncalculated is None else sheet.merged_cell_ranges
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        yield Sheet(file, about.name, rows, merged, hidden=hidden)


def _inspect(content: bytes, file: str) -> dict[str, list[Spot]] | None:
    """Checks the limits before calamine sets memory aside for every cell that a sheet spans.

    Gives each sheet's formulas without a result, which calamine reads as empty; None for .ods.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > limits.UNPACKED_BYTES:
            message = (
                f"The workbook unpacks to {size // limits.MEGABYTE} MB, and the limit is "
                f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB. Save the sheet as CSV."
            )
            raise InputError(Problem(Place(file), message))
        if "content.xml" in archive.namelist():
            check_cells(_ods_span(archive.read("content.xml")), Place(file))
            return None
        uncalculated, cells = {}, 0
        for name, path in _sheet_paths(archive).items():
            xml = archive.read(path)
            cells += _xlsx_span(xml)
            check_cells(cells, Place(file, name))
            uncalculated[name] = list(_formulas_without_result(xml))
        return uncalculated


def _sheet_paths(archive: zipfile.ZipFile) -> dict[str, str]:
    targets = {
        link.get("Id"): link.attrib["Target"].removeprefix("/").removeprefix("xl/")
        for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    return {
        sheet.attrib["name"]: f"xl/{targets[value]}"
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and value
    }


def _xlsx_span(xml: bytes) -> int:
    columns, last_row = set(), 0
    for start in range(0, len(xml), limits.MEGABYTE):
        cells = _FILLED_CELL.findall(xml, start, start + limits.MEGABYTE + 1000)
        columns |= {letters for letters, _ in cells}
        last_row = max(last_row, *(int(row) for _, row in cells), 0)
    return last_row * max((column_number(letters.decode()) + 1 for letters in columns), default=0)


def _formulas_without_result(xml: bytes) -> Iterator[Spot]:
    searched = 0
    for formula in _FORMULA_ONLY.finditer(xml):
        cell = _FILLED_CELL.match(xml, xml.rfind(b"<c ", searched, formula.start()))
        searched = formula.end()
        # A formula whose result is "" is stored as empty text.
        if cell and b't="str"' not in cell[0]:
            yield int(cell[2]) - 1, column_number(cell[1].decode())


def _ods_span(xml: bytes) -> int:
    cells = height = width = row = column = 0
    for tag in _ODS_TAG.finditer(xml):
        attributes = tag[2] or b""
        repeated = re.search(rb'-repeated="(\d+)"', attributes)
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            cells, height, width, row = cells + height * width, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in attributes:
                height, width = row, max(width, column)
    return cells + height * width
