"""Spares a large text file's rows from being parted into cells, where `where` picks a few by name.

Picking one gene from 50,000 would otherwise make five million cells only to drop them.
"""

import re

from stagewise.data.vocabulary import DITTO
from stagewise.spec.data import DataSettings

# The headings are looked for at the top, and notes and summaries at the foot.
_TOP, _FOOT = 300, 50
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]*")
_FIRST_CELL = re.compile(rb'[ "]*([^\t;,|"]*)')


def without_unwanted_rows(content: bytes, settings: DataSettings) -> bytes:
    """Blanks each line that `where` is sure to drop, so that the rest keep their numbers."""
    is_first_step = not (settings.fields or settings.fill_down or settings.split)
    if not (is_first_step and len(settings.where) == 1):
        return content
    ((heading, condition),) = settings.where.items()
    # With `not` beside `is`, every row's value is checked.
    if condition.none_of or not condition.one_of or not all(map(_NAME.fullmatch, condition.one_of)):
        return content
    lines = content.split(b"\n")
    names = [
        match[1].strip().lower() if (match := _FIRST_CELL.match(line)) else b"" for line in lines
    ]
    wanted = {name.lower().encode() for name in condition.one_of}
    # Only the whole file can suggest a mistyped name, or tell where a quoted cell ends.
    if not {*wanted, heading.lower().encode()} <= set(names) or (
        b'"' in content and any(line.count(b'"') % 2 for line in lines)
    ):
        return content
    # A row without a name may belong to the row above it, unless each becomes a column.
    if not settings.transpose and any(
        line.strip() for line, name in zip(lines, names, strict=True) if not name
    ):
        return content
    for row in range(_TOP, len(lines) - _FOOT):
        if names[row] in wanted and any(mark.encode() in lines[row] for mark in DITTO - {'"'}):
            return content
        if names[row] and names[row].isascii() and names[row] not in wanted:
            lines[row] = b""
    return b"\n".join(lines)
