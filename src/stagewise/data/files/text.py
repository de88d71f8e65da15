"""Reads comma, semicolon and tab separated text."""

import csv
import io
import re
from collections import Counter

from stagewise.data.files.sheet import Sheet
from stagewise.data.limits import check_cells
from stagewise.decoding import WINDOWS_1252, decode
from stagewise.problems import InputError, Place, Problem

_SEPARATORS = "\t;,|"


def read_text_file(content: bytes, file: str, code_page: str = WINDOWS_1252) -> Sheet:
    try:
        text = decode(content, code_page)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text[:1000]:
        message = (
            f"This is not text that can be read, in Unicode or {code_page}. Save it as .xlsx or as "
            "CSV UTF-8, or name its code page with `encoding`."
        )
        raise InputError(Problem(Place(file), message))
    separator = _separator(text[:100_000])
    check_cells(text.count(separator) + max(text.count("\n"), text.count("\r")), Place(file))
    # A file that passed through two programs may end its lines with \r\r\n.
    lines = io.StringIO(re.sub(r"\r\r+\n", "\n", text), newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[tuple[str, ...]] = []
    starts = [1]
    width = 0
    try:
        for row in reader:
            width = max(width, len(row))
            if (end := reader.line_num) > starts[-1] and _swallows_rows(row, separator, width):
                raise csv.Error
            rows.append(tuple(row))
            starts.append(end + 1)
    except csv.Error:
        message = 'A quotation mark (") opens here and is not closed. Remove or close it.'
        raise InputError(Problem(Place(file, line=starts[-1]), message)) from None
    cut_short = len(rows) > 3 and 1 < len(rows[-1]) < len(rows[-2]) == len(rows[-3]) == width
    if cut_short and not text.endswith(("\n", "\r")):
        message = (
            "The file stops in the middle of this row, as if it was cut short. Copy it again "
            "or, if it is complete, end the row with a line break."
        )
        raise InputError(Problem(Place(file, line=starts[-2]), message))
    check_cells(len(rows) * width, Place(file))
    return Sheet(file, None, rows, lines=starts)


def _swallows_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a quoted cell holds lines that have all the separators of a row."""
    later_lines = [line for cell in row for line in cell.splitlines()[1:]]
    return any(line.count(separator) == width - 1 > 1 for line in later_lines)


def _separator(start: str) -> str:
    """The one that gives many wide rows of one width. csv.Sniffer falls for decimal commas."""
    lines = [
        re.sub(r"(?<=\d),(?=\d)", ".", line) if re.search("[;\t]", line) else line
        for line in start.splitlines()[:200]
    ]

    def cells(separator: str) -> int:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max((width * count**2 for width, count in widths.items()), default=0)

    return max(_SEPARATORS, key=cells)
