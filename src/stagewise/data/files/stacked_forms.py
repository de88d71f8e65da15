"""Parts a sheet on which several forms stand under each other."""

from dataclasses import replace
from itertools import pairwise

from stagewise.data.cells import as_text, split_unit
from stagewise.data.files.forms import split_label
from stagewise.data.files.header import Header
from stagewise.data.files.sheet import Sheet
from stagewise.data.table import heading_key


def forms_on(sheet: Sheet, header: Header, labels: set[str]) -> tuple[list[Sheet], list[Sheet]]:
    """What stands over the first form and holds for all, and the forms. Often, the sheet is one.

    Each form starts with the first label that stands once before each table.
    """
    column = max(header.names)
    heading = sheet.at(header.row, column)
    tops = [
        row for row, cells in enumerate(sheet.rows) if cells and sheet.at(row, column) == heading
    ]
    if len(tops) < 2 or not labels:
        return [], [sheet]
    wanted = set(map(heading_key, labels))
    rows: dict[str, list[int]] = {}
    for row, cells in enumerate(sheet.rows):
        for text in (value for value in cells if isinstance(value, str)):
            key = heading_key(split_label(as_text(text))[0])
            for label in wanted & {key, split_unit(key)[0]}:
                rows.setdefault(label, []).append(row)
    for starts in rows.values():
        spans = list(pairwise([*starts, len(sheet.rows)]))
        if len(spans) == len(tops) and all(
            a <= t < b for (a, b), t in zip(spans, tops, strict=True)
        ):
            # A label that only some forms have would otherwise pass to the form above or to all.
            if any(found[0] < starts[0] < found[-1] for found in rows.values()):
                break
            return [_rows(sheet, 0, starts[0])], [_rows(sheet, *span) for span in spans]
    return [], [sheet]


def _rows(sheet: Sheet, start: int, end: int) -> Sheet:
    return replace(sheet, rows=[*[()] * start, *sheet.rows[start:end]])
