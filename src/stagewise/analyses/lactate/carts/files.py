"""Opens a cart's file, and parses each content only once."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from stagewise.analyses.lactate.carts import makers
from stagewise.analyses.lactate.carts.recording import CartError, Recording
from stagewise.cache import Memory
from stagewise.content import content_hash
from stagewise.data.cells import Value
from stagewise.data.files.blocks import lactate_blocks
from stagewise.data.files.named import file_hash
from stagewise.data.files.reading import read_sheets
from stagewise.data.files.sheet import Sheet
from stagewise.data.limits import FILE_BYTES
from stagewise.problems import InputError

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_SHEET, _ROW, _INDEX, _SPAN = (_SS + name for name in ("Worksheet", "Row", "Index", "MergeAcross"))
_MOST_COLUMNS = 1000


def read_recording(path: Path, memory: Memory | None = None) -> Recording:
    """Raises CartError where the file is no export that can be used."""
    key = _key(path, memory)
    if memory and key and (stored := memory.cache.get(key)):
        with suppress(ValueError, TypeError):
            return Recording.from_bytes(stored)
    try:
        recording = makers.recognised(_sheets(path))
    except InputError as error:
        raise CartError(error.problems[0].message) from None
    if not recording:
        raise CartError(
            f"It is no export of {makers.NAMES} with a table of time and VO2. Export the breaths "
            "from the cart's program, or type each stage's values into the sheet."
        )
    # Also on its first reading, so that a rerun has the very same numbers.
    stored = recording.to_bytes()
    if memory and key and key == _key(path, memory):
        memory.cache.put(key, stored)
    return Recording.from_bytes(stored)


def is_bare_export(
    path: Path, sheets: Callable[[], Sequence[Sheet]], memory: Memory | None = None
) -> bool:
    """Whether a file among the lab's data is a cart's export, with no lactate typed into it."""
    key = _key(path, memory)
    if memory and key and memory.cache.get(f"{key}-bare"):
        return True
    try:
        is_export = bool(makers.recognised(sheets()))
    except CartError:
        is_export = True
    if not is_export or any(any(b.values) for sheet in sheets() for b in lactate_blocks(sheet)):
        return False
    if memory and key:
        memory.cache.put(f"{key}-bare", b"1")
    return True


def _key(path: Path, memory: Memory | None) -> str | None:
    return content_hash(own, memory.versions) if memory and (own := file_hash(path)) else None


def _sheets(path: Path) -> list[Sheet]:
    with suppress(OSError), path.open("rb") as file:
        if re.match(rb"\W*<\?xml", file.read(20)) and path.stat().st_size <= FILE_BYTES:
            return _xml_sheets(path)
    return read_sheets(path, path.name)


def _xml_sheets(path: Path) -> list[Sheet]:
    """SpreadsheetML 2003, which calamine does not read."""
    sheets: list[list[list[Value]]] = [[]]
    try:
        with path.open("rb") as file:
            for _, element in ElementTree.iterparse(file):
                if element.tag == _ROW:
                    sheets[-1].append(_cells(element))
                    element.clear()
                elif element.tag == _SHEET:
                    sheets.append([])
    except (ElementTree.ParseError, ValueError, LookupError):
        raise CartError("Its XML is damaged, as if it was cut short. Copy it again.") from None
    return [Sheet(path.name, None, rows) for rows in sheets]


def _cells(row: ElementTree.Element) -> list[Value]:
    cells: list[Value] = []
    for cell in row:
        if index := cell.get(_INDEX):
            cells += [None] * (min(int(index), _MOST_COLUMNS) - 1 - len(cells))
        cells.append(cell[0].text if len(cell) else None)
        if spanned := cell.get(_SPAN):
            cells += [None] * min(int(spanned), _MOST_COLUMNS - len(cells))
    return cells
