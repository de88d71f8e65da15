"""Reads .xlsx, .xls and .ods workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

import python_calamine as calamine

from stagewise.data import limits
from stagewise.data.cells import Fault, Value
from stagewise.data.files.sheet import Sheet, Spot, check_cells, column_number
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
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
)


@dataclass(frozen=True)
class _Unreported:
    """What calamine does not tell."""

    uncalculated: dict[str, list[Spot]] = field(default_factory=dict)
    """By sheet, the formulas without a result, which it reads as empty."""
    ods_merged: list[list[tuple[Spot, Spot]]] | None = None


def read_workbook(content: bytes, file: str) -> list[Sheet]:
    try:
        unreported = _inspect(content, file) if content.startswith(b"PK") else _Unreported()
        with calamine.load_workbook(io.BytesIO(content)) as workbook:
            return list(_sheets(workbook, file, unreported))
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
    workbook: calamine.CalamineWorkbook, file: str, unreported: _Unreported
) -> Iterator[Sheet]:
    cells, ods_merged = 0, unreported.ods_merged
    for index, about in enumerate(workbook.sheets_metadata):
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=ods_merged is None)
        last_row, last_column = sheet.end or (0, 0)
        cells += (last_row + 1) * (last_column + 1)
        check_cells(cells, Place(file, about.name))
        rows: list[list[Value]] = [
            [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
            for row in sheet.to_python(False, preserve_errors=True, empty_as_none=True)
        ]
        for row, column in unreported.uncalculated.get(about.name, []):
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [None] * (column + 1 - len(rows[row]))
            rows[row][column] = _NOT_CALCULATED
        merged = sheet.merged_cell_ranges if ods_merged is None else ods_merged[index]
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        yield Sheet(file, about.name, rows, merged, hidden=hidden)


def _inspect(content: bytes, file: str) -> _Unreported:
    """Checks the limits before calamine sets memory aside for every cell that a sheet spans."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > limits.UNPACKED_BYTES:
            message = (
                f"The workbook unpacks to {size // limits.MEGABYTE} MB, and the limit is "
                f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB. Save the sheet as CSV."
            )
            raise InputError(Problem(Place(file), message))
        if "content.xml" in archive.namelist():
            cells, merged = _ods_layout(archive.read("content.xml"))
            check_cells(cells, Place(file))
            return _Unreported(ods_merged=merged)
        uncalculated, cells = {}, 0
        for name, path in _sheet_paths(archive).items():
            xml = archive.read(path)
            cells += _xlsx_span(xml)
            check_cells(cells, Place(file, name))
            uncalculated[name] = list(_formulas_without_result(xml))
        return _Unreported(uncalculated)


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


def _ods_layout(xml: bytes) -> tuple[int, list[list[tuple[Spot, Spot]]]]:
    """How many cells the sheets span, and each sheet's merged cells."""
    merged: list[list[tuple[Spot, Spot]]] = []
    cells = height = width = row = column = 0
    for tag in _ODS_TAG.finditer(xml):
        attributes = tag[2] or b""
        count = _ods_count(b"repeated", attributes)
        if tag[1] == b"table":
            cells, height, width, row = cells + height * width, 0, 0, 0
            merged.append([])
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            if b"-spanned" in attributes and merged:
                down = _ods_count(b"rows-spanned", attributes) - 1
                across = _ods_count(b"columns-spanned", attributes) - 1
                merged[-1].append(((row - 1, column), (row - 1 + down, column + across)))
            column += count
            if b"value-type" in attributes:
                height, width = row, max(width, column)
    return cells + height * width, merged


def _ods_count(name: bytes, attributes: bytes) -> int:
    found = re.search(rb'-%b="(\d+)"' % name, attributes)
    return int(found[1]) if found else 1
