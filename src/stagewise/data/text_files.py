"""Reads comma, semicolon and tab separated text."""

import csv
import io
import re
from itertools import islice

from stagewise.data.sheet import Sheet, check_cells
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.load import decode

_SEPARATORS = "\t;,|"


def read_text_file(content: bytes, file: str) -> Sheet:
    text = decode(content)
    if text is None or "\0" in text[:1000]:
        message = "This is not text that can be read. Save it as .xlsx or as CSV UTF-8."
        raise InputError(Problem(Place(file), message))
    separator = _separator(text[:100_000])
    check_cells(text.count(separator) + max(text.count("\n"), text.count("\r")), Place(file))
    lines = (line[0] for line in re.finditer(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: list[list[str]] = []
    starts = [1]
    width = 0
    try:
        for row in reader:
            width = max(width, len(row))
            if reader.line_num > starts[-1] and _swallows_rows(row, separator, width):
                raise csv.Error
            rows.append(row)
            starts.append(reader.line_num + 1)
    except csv.Error:
        message = 'A quotation mark (") opens here and is not closed. Remove or close it.'
        raise InputError(Problem(Place(file, line=starts[-1]), message)) from None
    check_cells(len(rows) * width, Place(file))
    return Sheet(file, None, rows, lines=starts)


def _swallows_rows(row: list[str], separator: str, width: int) -> bool:
    """Whether a quoted cell holds lines that have all the separators of a row."""
    later_lines = [line for cell in row for line in cell.splitlines()[1:]]
    return any(line.count(separator) == width - 1 > 1 for line in later_lines)


def _separator(start: str) -> str:
    """The one that splits most lines. csv.Sniffer takes decimal commas for separators."""

    def agreement(separator: str) -> int:
        lines = io.StringIO(start, newline=None)
        rows = islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), 200)
        return sum(len(row) > 1 for row in rows)

    counts = {separator: agreement(separator) for separator in _SEPARATORS}
    # Decimal commas can split every row of data, so a comma has to win clearly.
    return max(counts, key=lambda s: counts[s] * (0.6 if s == "," else 1))
