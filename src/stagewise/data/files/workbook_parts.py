"""What calamine does not tell about a workbook, read from the file's own parts."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

import xlrd

from stagewise.data import limits
from stagewise.data.files.sheet import Spot, column_letters, column_number
from stagewise.data.limits import check_cells
from stagewise.problems import InputError, Place, Problem

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')
_FORMULA = re.compile(rb"f[> ]")
_FORMULA_ONLY = re.compile(rb"(?:</(?:\w+:)?f>|<f [^<>]*/>)\s*(?:<v ?/>|<v></v>)?\s*</(?:\w+:)?c>")
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row (?=[^<>]*\bhidden="(?:1|true)")[^<>]*?\br="(\d{1,7})"')
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)([ /][^<>]*)?>")
_ODS_SPACE = re.compile(
    rb'(<table:table-cell [^<>]*?)(?:\w+:value-type="string" ?)+([^<>]*)(?<!/)>'
    rb"\s*<text:p>(?:\s|\xc2\xa0|<text:s[^<>]*/>)*</text:p>\s*</table:table-cell>"
)
# Records of [MS-XLS]: FilterMode before AutoFilterInfo.
_XLS_FILTERING = b"\x9b\0\0\0\x9d\0\x02\0"
_XLS_EMPTY = bytes([xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK])
# calamine sets memory aside for every cell that a sheet spans, filled or not.
_SPARSE_SPAN, _SPARSE_RATIO = 50_000, 20
_TAIL_BYTES, _LEAST_ROW_BYTES = 20_000, 80


@dataclass
class SheetParts:
    uncalculated: list[Spot] = field(default_factory=list)
    """The formulas without a result, which calamine reads as empty."""
    hidden_rows: set[int] = field(default_factory=set)
    filtered: bool = False
    merged: list[tuple[Spot, Spot]] | None = None
    """None where calamine must find the merged cells, for which it reads the sheet twice."""
    packed: tuple[list[int], list[int]] | None = None
    """Where empty rows and columns were taken out: the true place of each that is left."""


@dataclass(frozen=True)
class WorkbookParts:
    content: bytes
    """What to give calamine."""
    sheets: dict[str | int, SheetParts] = field(default_factory=dict)
    """By position. Those of an .xls are by name, as xlrd does not count charts."""
    counts_from_1904: bool = False
    locked: bool = False


def inspect(content: bytes, file: str) -> WorkbookParts:
    """Also checks the limits, before calamine loads anything."""
    if not content.startswith(b"PK"):
        return _xls(content, file)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if (size := sum(entry.file_size for entry in archive.infolist())) > limits.UNPACKED_BYTES:
            message = (
                f"The workbook unpacks to {size // limits.MEGABYTE} MB, and the limit is "
                f"{limits.UNPACKED_BYTES // limits.MEGABYTE} MB. Save the sheet as CSV."
            )
            raise InputError(Problem(Place(file), message))
        parts = {entry.filename: archive.read(entry) for entry in archive.infolist()}
    if "content.xml" in parts:
        return _ods(content, parts, file)
    return _xlsx(content, {_part_name(name): part for name, part in parts.items()}, file)


def _xls(content: bytes, file: str) -> WorkbookParts:
    """Through xlrd, which sets no memory aside for empty cells."""
    if "EncryptedPackage".encode("utf-16-le") in content:
        return WorkbookParts(content, locked=True)
    lenient = {"logfile": io.StringIO(), "ignore_workbook_corruption": True}
    book = xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, **lenient
    )
    sheets: dict[str | int, SheetParts] = {}
    for sheet in book.sheets():
        kinds = (bytes(sheet.row_types(row)).rstrip(_XLS_EMPTY) for row in range(sheet.nrows))
        ends = {row: len(filled) for row, filled in enumerate(kinds, 1) if filled} or {0: 0}
        check_cells(max(ends) * max(ends.values()), Place(file, sheet.name), limits.XLS_CELLS)
        hidden = {row for row, about in sheet.rowinfo_map.items() if about.hidden}
        has_filter = ("_filterdatabase", sheet.number) in book.name_and_scope_map
        sheets[sheet.name] = SheetParts([], hidden, has_filter and _XLS_FILTERING in content)
    return WorkbookParts(content, sheets, bool(book.datemode))


def _part_name(name: str) -> str:
    """Programs other than Excel write these in any case, and with either slash."""
    return posixpath.normpath("/" + name.replace("\\", "/").lstrip("/"))[1:].lower()


def _linked_parts(parts: dict[str, bytes], source: str) -> Iterator[tuple[str, str, str]]:
    """Each link's id, type and target."""
    folder, name = posixpath.split(source)
    for link in ElementTree.fromstring(
        parts.get(_part_name(f"{folder}/_rels/{name}.rels"), "<a/>")
    ):
        target = link.get("Target", "")
        beside = _part_name(f"{folder}/{target}")
        yield (
            link.get("Id", ""),
            link.get("Type", ""),
            beside if beside in parts else _part_name(target),
        )


def _xlsx(content: bytes, parts: dict[str, bytes], file: str) -> WorkbookParts:
    main = (part for _, kind, part in _linked_parts(parts, "") if kind.endswith("/officeDocument"))
    name = next(main, "xl/workbook.xml")
    book = ElementTree.fromstring(parts[name])
    targets = {link: part for link, _, part in _linked_parts(parts, name)}
    sheets, cells = [], 0
    for sheet in book.iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
        xml = parts.get(path := targets.get(link, ""), b"")
        hidden = {int(row) - 1 for row in _HIDDEN_ROW.findall(xml)} if b"hidden=" in xml else set()
        found = SheetParts(list(_formulas_without_result(xml)), hidden, b"filterColumn" in xml)
        found.merged = None if b"mergeCell" in xml else []
        if not _is_compact(xml):
            rows, columns = _used(xml)
            span = (rows[-1] + 1) * (columns[-1] + 1) if rows else 0
            if span > max(_SPARSE_SPAN, _SPARSE_RATIO * len(rows) * len(columns)):
                found.packed, span = (rows, columns), len(rows) * len(columns)
                parts[path] = _packed(xml, rows, columns)
            cells += span
            check_cells(cells, Place(file, sheet.get("name")))
        sheets.append(found)
    if any(sheet.packed for sheet in sheets):
        content = _zipped(parts)
    from_1904 = any(p.get("date1904") in ("1", "true") for p in book.iterfind("{*}workbookPr"))
    return WorkbookParts(content, dict(enumerate(sheets)), from_1904)


def _is_compact(xml: bytes) -> bool:
    """Whether the rows have no wide gap and end near the last one's end. `_used` takes longer."""
    last_cells = _FILLED_CELL.findall(xml, max(0, len(xml) - _TAIL_BYTES))
    last_row = last_cells[-1][1] if last_cells else b"0"
    # Columns are counted in whole alphabets: A to Z, AA to AZ, and so on.
    alphabets = min(
        max((column_number(c.decode()) // 26 for c, _ in last_cells), default=0) + 1, 26
    )
    if not 0 < int(last_row) * alphabets <= min(len(xml) / _LEAST_ROW_BYTES, limits.CELLS / 26):
        return False
    beyond = rb"[%c-Z][A-Z]|[A-Z]{3}|[A-Z]{1,2}\d{%d}" % (
        ord("A") + alphabets - 1,
        len(last_row) + 1,
    )
    return not re.search(rb' r="(?:%b)' % beyond, xml)


def _used(xml: bytes) -> tuple[list[int], list[int]]:
    """The rows and the columns that have a filled cell."""
    rows: set[bytes] = set()
    columns: set[bytes] = set()
    for start in range(0, len(xml), limits.MEGABYTE):
        if cells := _FILLED_CELL.findall(xml, start, start + limits.MEGABYTE + 1000):
            letters, numbers = zip(*cells, strict=True)
            columns.update(letters)
            rows.update(numbers)
    return sorted(int(row) - 1 for row in rows), sorted(column_number(c.decode()) for c in columns)


def _packed(xml: bytes, rows: list[int], columns: list[int]) -> bytes:
    numbers = {row + 1: new + 1 for new, row in enumerate(rows)}
    letters = {column_letters(old): column_letters(new) for new, old in enumerate(columns)}

    def moved(cell: re.Match[bytes]) -> bytes:
        address = f'r="{letters[cell[1].decode()]}{numbers[int(cell[2])]}"'
        return cell[0].replace(b'r="%b%b"' % (cell[1], cell[2]), address.encode())

    return _FILLED_CELL.sub(moved, xml)


def _zipped(parts: dict[str, bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def _formulas_without_result(xml: bytes) -> Iterator[Spot]:
    searched = 0
    for formula in _FORMULA_ONLY.finditer(xml) if _FORMULA.search(xml) else ():
        cell = _FILLED_CELL.match(xml, xml.rfind(b"<c ", searched, formula.start()))
        searched = formula.end()
        # A formula whose result is "" is stored as empty text.
        if cell and b't="str"' not in cell[0]:
            yield int(cell[2]) - 1, column_number(cell[1].decode())


def _ods(content: bytes, parts: dict[str, bytes], file: str) -> WorkbookParts:
    # A stray space far from the table would stretch it, and calamine with it.
    xml, spaces = _ODS_SPACE.subn(rb"\1\2/>", parts["content.xml"])
    sheets = []
    merged: list[tuple[Spot, Spot]] = []
    cells = height = width = row = column = 0
    for tag in _ODS_TAG.finditer(xml):
        attributes = tag[2] or b""
        count = _ods_count(b"repeated", attributes)
        if tag[1] == b"table":
            cells, height, width, row, merged = cells + height * width, 0, 0, 0, []
            sheets.append(SheetParts(merged=merged))
        elif tag[1] == b"table-row":
            if sheets and (hidden := re.search(rb'visibility="(collapse|filter)"', attributes)):
                sheets[-1].hidden_rows.add(row)
                sheets[-1].filtered |= hidden[1] == b"filter"
            row, column = row + count, 0
        else:
            if b"-spanned" in attributes:
                down = _ods_count(b"rows-spanned", attributes) - 1
                across = _ods_count(b"columns-spanned", attributes) - 1
                merged.append(((row - 1, column), (row - 1 + down, column + across)))
            column += count
            if b"value-type" in attributes:
                height, width = row, max(width, column)
    check_cells(cells + height * width, Place(file))
    from_1904 = bool(re.search(rb'<table:null-date [^<>]*"1904-', xml))
    locked = b"encryption-data" in parts.get("META-INF/manifest.xml", b"")
    content = _zipped(parts | {"content.xml": xml}) if spaces else content
    return WorkbookParts(content, dict(enumerate(sheets)), from_1904, locked)


def _ods_count(name: bytes, attributes: bytes) -> int:
    found = re.search(rb'-%b="(\d+)"' % name, attributes)
    return int(found[1]) if found else 1
