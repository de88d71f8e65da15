"""Works out how one file is laid out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal

from stagewise.analyses.lactate.draft.labels import form_fields
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES
from stagewise.data.cells import Value, as_text, is_blank, is_missing, unit_named
from stagewise.data.files.blocks import is_among_results, lactate_blocks
from stagewise.data.files.choosing import repeated_sheets
from stagewise.data.files.forms import has_subject_column
from stagewise.data.files.header import Header, find_header_row, read_header
from stagewise.data.files.sheet import Sheet
from stagewise.data.limits import HEADINGS_LIMIT
from stagewise.data.looks import HIGHEST_LACTATE, is_lactate_curve, is_reading, is_word, number_in
from stagewise.data.meanings import lactate_families, meaning_of
from stagewise.data.vocabulary import sample_class
from stagewise.measures import MEASURES
from stagewise.problems import InputError, Place, Problem

Shape = Literal["long", "wide", "turned", "side_by_side"]
# A few tests, and a few forms, show how all are laid out.
_ROWS_TRIED, _SHEETS_TRIED = 40, 20
# A curve may start after many empty cells, as in a sensor's log.
_CELLS_OF_A_CURVE = 200
# In a table, only the odd remark has an open bracket. As a share of the rows.
_MOST_NESTED = 0.25
# No form has so many rows under its headings, so such a sheet lists several tests.
_ROWS_OF_A_FORM = 50
# A meter's export lists a few analytes, and lactate may be any of them.
_ANALYTES = 8
# So many readings make a table, and more make it no likelier.
_ENOUGH_READINGS = 4
# In a turned table: three of a row's first cells hold readings, and the loads stand near lactate.
_CELLS_ACROSS, _READINGS_ACROSS, _ROWS_TO_LOADS = 6, 3, 3


@dataclass(frozen=True)
class SampleTable:
    """A table of samples on a sheet."""

    sheet: Sheet
    header: Header
    shape: Shape
    anchor: int
    """The column whose heading finds the table."""


@dataclass(frozen=True)
class FileLayout:
    tables: list[SampleTable]
    others: list[Sheet]
    """The other visible sheets."""
    is_form: bool
    fields: dict[str, Any] = field(default_factory=dict)


def file_layout(sheets: list[Sheet]) -> FileLayout:
    _check_is_table(sheets[0])
    visible = [sheet for sheet in sheets if not sheet.hidden]
    found = [table for sheet in visible if (table := _by_headings(sheet) or _transposed(sheet))]
    found = found or [table for sheet in visible if (table := _by_values(sheet))]
    if not found:
        raise InputError(_why_no_table(visible or sheets))
    if len(found) > 1:
        found = [t for t in found if t.shape != "long" or any(lactate_blocks(t.sheet))] or found
    first = max(found[:_SHEETS_TRIED], key=_table_rank)
    pairs = repeated_sheets([(table.sheet, table.header) for table in found])
    copies = {at for at, other in pairs if found[other] is first}
    tables = [
        table
        for at, table in enumerate(found)
        if table is first
        or (
            (table.shape, _lists_athletes(table)) == (first.shape, _lists_athletes(first))
            and _has_loads(table) == _has_loads(first)
            and at not in copies
        )
    ]
    others = [sheet for sheet in visible if all(sheet is not table.sheet for table in tables)]
    if _lists_athletes(first):
        return FileLayout(tables, others, is_form=False)
    fields: dict[str, Any] = {}
    for table in tables[:_SHEETS_TRIED]:
        fields = form_fields(table.sheet, table.header, table.anchor, others) | fields
    is_named = fields.keys() & {"subject", "name", "last_name"}
    if first.shape in ("wide", "side_by_side") or (not is_named and _may_have_ids(first)):
        return FileLayout(tables, others, False, fields if is_named else {})
    return FileLayout(tables, others, True, fields)


def _why_no_table(sheets: list[Sheet]) -> Problem:
    for sheet, row in ((own, row) for own in sheets for row in range(len(own.rows))):
        for column, value in sheet.filled(row).items():
            if is_word(value) and meaning_of(str(value)) == "lactate":
                cause = "No lactate readings were recognised under this heading. Type them there."
                if row not in sheet.top_rows:
                    cause = f"This heading is too far down. Delete rows above it. {HEADINGS_LIMIT}"
                return Problem(sheet.place(row, column), cause)
    message = (
        "No lactate readings were recognised: no heading names lactate, and no column rises as it "
        "does. If the file has any, head their column 'Lactate' (or 'Lactate 100', 'Lactate 150' "
        "and so on). For other analyses, start from what `stagewise init` writes without a file."
    )
    return Problem(Place(sheets[0].file), message)


def _table_rank(table: SampleTable) -> tuple[bool, int, bool]:
    """A list of athletes comes first. Of a form and its working copy, the form has the labels."""
    labels = (
        {} if _lists_athletes(table) else form_fields(table.sheet, table.header, table.anchor, [])
    )
    return _lists_athletes(table), len(labels), _has_loads(table)


def _check_is_table(sheet: Sheet) -> None:
    """JSON, YAML and XML have commas too, but their brackets span the cells."""
    rows = [list(map(as_text, cells.values())) for cells in sheet.top_rows.values()]
    nested = [
        any(re.search(r"[\[{][^\]}]*$|^<[?!/a-zA-Z].*>", text) for text in texts) for texts in rows
    ]
    if sheet.name is None and sum(nested) > _MOST_NESTED * len(rows):
        message = (
            "This is no table, but text in a format such as JSON, YAML or XML. Save the tests as "
            "a workbook or as CSV, with a row of headings and a row for each sample."
        )
        raise InputError(Problem(Place(sheet.file), message))


def _lists_athletes(table: SampleTable) -> bool:
    return table.shape != "turned" and has_subject_column(table.sheet, table.header)


def _has_loads(table: SampleTable) -> bool:
    meanings = set(map(meaning_of, table.header.names.values()))
    return table.shape != "long" or bool(meanings & {"intensity", "incline"})


def _may_have_ids(table: SampleTable) -> bool:
    sheet, header = table.sheet, table.header
    if table.shape == "turned":
        return False
    column = min(header.names)
    first = sheet.at(header.body, column)
    is_id = is_word(first) and not sample_class(as_text(first))
    is_long = len(sheet.rows) > header.body + _ROWS_OF_A_FORM
    return (not meaning_of(header.names[column]) and is_id) or (is_long and not header.row)


def _given_rows(sheet: Sheet, start: int, column: int) -> list[int]:
    """The first rows with a value. In a sensor's log, most have none."""
    rows = (row for row in range(start, len(sheet.rows)) if not is_missing(sheet.at(row, column)))
    return list(islice(rows, _ROWS_TRIED))


def _values_under(sheet: Sheet, header: Header, column: int) -> list[Value]:
    return [sheet.at(row, column) for row in _given_rows(sheet, header.body, column)]


def _by_headings(sheet: Sheet) -> SampleTable | None:
    if (usual := find_header_row(sheet)) is not None:
        header = read_header(sheet, usual)
        if wide := _wide(sheet, header):
            return wide
    best, most = None, (False, 1)
    for row, cells in sheet.top_rows.items():
        meanings = {c: meaning_of(v) for c, v in cells.items() if isinstance(v, str)}
        for column, meaning in meanings.items():
            beside = unit_named(as_text(sheet.at(row + 1, column + 1)))
            names_it = meaning == "reading" and any(
                meaning_of(as_text(sheet.at(row + down, column - 1))) == "lactate"
                for down in range(1, _ANALYTES + 1)
            )
            if not (meaning == "lactate" or (meaning, beside) == ("reading", "mmol/L") or names_it):
                continue
            has_names = bool({"subject", "name", "first_name"} & set(meanings.values()))
            readings = sum(
                is_reading(sheet.at(at, column))
                and (has_names or not is_among_results(sheet, at, column))
                for at in _given_rows(sheet, row + 1, column)
            )
            is_label = all(is_reading(sheet.at(row, column + right)) for right in (1, 2))
            merit = ("intensity" in meanings.values(), min(readings, _ENOUGH_READINGS))
            if readings > 1 and merit > most and len(cells) > 1 and not is_label:
                best, most = (row, column), merit
    return best and SampleTable(sheet, read_header(sheet, best[0]), "long", best[1])


def _wide(sheet: Sheet, header: Header) -> SampleTable | None:
    columns = {name: column for column, name in header.names.items()}
    for pattern, members in lactate_families(columns).items():
        cells = [v for name in members for v in _values_under(sheet, header, columns[name])]
        numbers = [number_in(value) or 0 for value in cells]
        is_low = 2 * sum(number < HIGHEST_LACTATE for number in numbers) >= len(numbers)
        corner = meaning_of(header.names[min(header.names)])
        is_other = corner in ("intensity", "role") or meaning_of(sheet.name or "") in MEASURES
        if pattern != "{intensity}" or (is_low and not is_other):
            return SampleTable(sheet, header, "wide", columns[next(iter(members))])
    return None


def _transposed(sheet: Sheet) -> SampleTable | None:
    """A form's table that has a column for each stage and a row for lactate."""

    def meaning(row: int, column: int) -> str | None:
        """Empty for an unknown label, and None where no row of readings starts."""
        readings = (is_reading(sheet.at(row, column + 1 + at)) for at in range(_CELLS_ACROSS))
        if not is_word(label := sheet.at(row, column)) or sum(readings) < _READINGS_ACROSS:
            return None
        return meaning_of(as_text(label)) or ""

    across = [b.heading for b in lactate_blocks(sheet) if b.spots[0][0] == b.heading[0]]
    if len(lactates := [spot for spot in across if meaning(*spot) == "lactate"]) != 1:
        return None
    row, column = lactates[0]
    top = row
    while meaning(top - 1, column) is not None:
        top -= 1
    has_loads = any(
        meaning(at, column) == "intensity" for at in range(top, row + _ROWS_TO_LOADS + 1)
    )
    return (
        SampleTable(sheet, read_header(sheet, top), "turned", column)
        if top < row and has_loads
        else None
    )


def _by_values(sheet: Sheet) -> SampleTable | None:
    """A table whose lactate has a heading that says nothing, such as an athlete's name."""
    if (row := find_header_row(sheet)) is None:
        return None
    header = read_header(sheet, row)
    curves = [
        column
        for column, name in header.names.items()
        if is_word(name)
        and not meaning_of(name)
        and holds_curves(_values_under(sheet, header, column))
    ]
    loads = [column for column, name in header.names.items() if meaning_of(name) == "intensity"]
    if len(curves) > 1 and loads and not has_subject_column(sheet, header):
        return SampleTable(sheet, header, "side_by_side", loads[0])
    return SampleTable(sheet, header, "long", curves[0]) if curves else None


def holds_curves(values: Sequence[Value]) -> bool:
    """Whether a column starts with a lactate curve, which ends where the values fall by half."""
    given = [value for value in values[:_CELLS_OF_A_CURVE] if not is_blank(value)]
    numbers = [number_in(value) or 0 for value in given]
    falls = (at for at in range(LEAST_SAMPLES, len(given)) if 0 < 2 * numbers[at] < numbers[at - 1])
    return is_lactate_curve(given[: next(falls, len(given))])
