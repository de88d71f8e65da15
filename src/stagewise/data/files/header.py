"""Finds a table's headings among titles, comments, units and a form's other cells."""

import datetime
import re
from collections import Counter
from dataclasses import dataclass, field, replace

from stagewise.data.cells import Value, as_text, is_blank, is_missing, split_unit, tidy, unit_named
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import is_reading, is_word
from stagewise.data.meanings import meaning_of
from stagewise.data.table import heading_key
from stagewise.data.vocabulary import sample_class


@dataclass(frozen=True)
class Header:
    row: int
    body: int
    """The first row after the headings and their units."""
    names: dict[int, str]
    units: dict[int, str | None]
    above: dict[int, str] = field(default_factory=dict)
    """The row over the headings, where it may hold their first halves."""


NO_HEADER = Header(0, 0, {}, {})


def find_heading(sheet: Sheet, heading: str) -> tuple[int, int] | None:
    """The cell with this heading that has most readings under it."""
    wanted = heading_key(heading)
    spots = [
        (row, column)
        for row, cells in sheet.top_rows.items()
        for column, value in cells.items()
        if wanted in (key := heading_key(as_text(value)), split_unit(key)[0])
    ]
    return max(
        spots,
        key=lambda spot: sum(is_reading(sheet.at(spot[0] + down, spot[1])) for down in (1, 2, 3)),
        default=None,
    )


def find_header_row(sheet: Sheet) -> int | None:
    """The row with words over most columns of numbers, else the first row of the table's width."""
    rows = sheet.top_rows
    if not rows:
        return None
    texts = {row: [as_text(value) for value in cells.values()] for row, cells in rows.items()}
    comments = {row for row in rows if re.match("#.", texts[row][0])}
    words = {row: {c for c, v in cells.items() if is_word(v)} for row, cells in rows.items()}
    readings = {
        row: {c for c, v in cells.items() if row not in comments and is_reading(v)}
        for row, cells in rows.items()
    }
    reading_count = Counter(column for columns in readings.values() for column in columns)
    word_count = Counter(column for columns in words.values() for column in columns)
    numeric = sum(2 * count >= word_count[column] for column, count in reading_count.items())
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda cells: (widths[cells] * cells * cells, cells))
    order = list(rows)

    def merit(index: int) -> tuple[int, ...]:
        row = order[index]
        if _is_units(rows[row], rows.get(row - 1, {})):
            return (-1,)
        under = [words[row] & readings[later] for later in order[index + 1 : index + 5]]
        return (
            sum(map(len, under)) if 2 * len(set().union(*under)) > numeric else 0,
            len(rows[row]) > 0.6 * width,
            row not in comments,
            len({text.endswith(":") for text in texts[row]}) == 1,
        )

    def headings(row: int) -> set[str]:
        return {heading_key(as_text(rows[row][column])) for column in words[row]}

    best = order[max(range(len(order)), key=merit)]
    while best - 1 in rows.keys() - comments and _is_data(rows, best):
        best -= 1
    # Where the headings are repeated further down, the table starts at the first.
    earlier = (row for row in order if row < best and row not in comments)
    wanted = headings(best)
    return next((row for row in earlier if 2 * len(headings(row) & wanted) > len(wanted)), best)


def _is_data(rows: dict[int, dict[int, Value]], row: int) -> bool:
    """Whether a row of words goes with the rows below it, under words that cover it."""
    cells, above = rows[row], rows[row - 1]
    if not (cells.keys() <= above.keys() and all(map(is_word, above.values()))):
        return False
    shapes = [
        {(c, re.sub(r"\d+", "0", as_text(v))) for c, v in rows.get(at, {}).items() if is_word(v)}
        for at in range(row, row + 5)
    ]
    known = [any(meaning_of(as_text(v)) for v in each.values()) for each in (above, cells)]
    return known == [True, False] or (not known[1] and any(shapes[0] & s for s in shapes[1:]))


def _is_units(cells: dict[int, Value], headings: dict[int, Value]) -> bool:
    texts = [as_text(value) for value in cells.values() if not is_missing(value)]
    units = [text for text in texts if unit_named(text) or re.fullmatch(r"[(\[].*[)\]]", text)]
    others = [text for text in texts if text not in units]
    if any(map(is_reading, others)) or not cells.keys() <= headings.keys():
        return False
    if not units:
        return set(cells.values()) == {"-"}
    return not others or (len(units) > 1 and len(others) <= 2 * len(units))


def read_header(sheet: Sheet, row: int) -> Header:
    cells = sheet.filled(row)
    names = {column: _heading(value) for column, value in cells.items()}
    above = {column: as_text(value) for column, value in sheet.filled(row - 1).items()}
    if len(set(names.values())) < len(names) and above:
        names = _under_groups(names, above)
    elif _is_second_half(sheet, row + 1, names):
        lower = read_header(sheet, row + 1)
        return replace(lower, names=names | lower.names)
    # A title or a form's "Name: Ann" is no part of a heading.
    is_title = above.keys() == {0}
    if is_title or any(text.endswith(":") or not is_word(text) for text in above.values()):
        above = {}
    above = {column: text for column, text in above.items() if text not in names.values()}
    for (top, column), (bottom, _) in sheet.merged:
        if top < row <= bottom and not is_blank(sheet.at(top, column)):
            names.setdefault(column, as_text(sheet.at(top, column)))
    units = {c: unit_named(name) or split_unit(name)[1] for c, name in (above | names).items()}
    below = {column: value for column, value in sheet.filled(row + 1).items() if column in names}
    if not _is_units(below, dict(names)):
        return Header(row, row + 1, names, units, above)
    units |= {c: unit for c, value in below.items() if (unit := unit_named(as_text(value)))}
    return Header(row, row + 2, names, units, above)


def _is_second_half(sheet: Sheet, row: int, names: dict[int, str]) -> bool:
    """Words over readings, with none in the first column, where a row of data has its id."""
    cells = sheet.filled(row)
    if not cells or not cells.keys() < names.keys():
        return False
    return (
        min(names) not in cells
        and not _is_units(cells, dict(names))
        and all(is_word(value) and not sample_class(as_text(value)) for value in cells.values())
        and any(is_reading(sheet.at(row + 1, column)) for column in cells)
    )


def _heading(value: Value) -> str:
    if isinstance(value, datetime.time) and not value.hour:
        return f"{value.minute}:{value.second:02}"
    return as_text(value)


def _under_groups(names: dict[int, str], above: dict[int, str]) -> dict[int, str]:
    """100 under "Lactate", and "Lactate" under 100, both become "Lactate 100"."""
    grouped, group = {}, ""
    counts = Counter(names.values())
    for column in sorted({*names, *above}):
        group = above.get(column, group)
        name = names.get(column, "")
        if is_reading(name):
            grouped[column] = f"{group} {name}".strip()
        elif counts[name] > 2 and len(above) > 2:
            stem, unit = split_unit(name)
            grouped[column] = tidy(f"{stem} {group} ({unit})" if unit else f"{name} {group}")
        else:
            grouped[column] = name or group
    return grouped if len(set(grouped.values())) > len(set(names.values())) else names
