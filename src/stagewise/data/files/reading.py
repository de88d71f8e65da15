"""Reads a data set's files into one table."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path

from stagewise.data import limits
from stagewise.data.cells import Absent, Fault, Value, fold
from stagewise.data.files.forms import Form, read_field
from stagewise.data.files.header import (
    Header,
    find_header_row,
    find_heading,
    is_reading,
    read_header,
    top_rows,
)
from stagewise.data.files.recognise import has_subject_column
from stagewise.data.files.sheet import Sheet, check_cells
from stagewise.data.files.sheet_table import body_rows, sheet_table, with_conventions
from stagewise.data.files.sources import WORKBOOKS, input_files, shown_name
from stagewise.data.files.text import read_text_file
from stagewise.data.files.workbooks import read_workbook
from stagewise.data.prepare.reshape import transpose
from stagewise.data.table import Column, Table, heading_key
from stagewise.problems import InputError, Place, Problem, Problems, suggest
from stagewise.spec.data import DataSettings


def read_table(settings: DataSettings, folder: Path, skip: Path | None = None) -> Table:
    """A file that cannot be read goes to `unreadable`, as long as another can."""
    tables: list[Table] = []
    problems = Problems()
    cells = 0
    for path in input_files(settings, folder, skip):
        found = []
        with problems.gathering():
            found = _file_tables(read_sheets(path, shown_name(path, folder)), settings)
        tables += found
        cells += sum(table.row_count * len(table.columns) for table in found)
        check_cells(cells, settings.place("file"))
    if not tables:
        problems.raise_any()
    return replace(_concatenate(tables, settings.place("file")), unreadable=tuple(problems.found))


def read_sheets(path: Path, file: str) -> list[Sheet]:
    try:
        if (size := path.stat().st_size) > limits.FILE_BYTES:
            message = (
                f"The file has {size // limits.MEGABYTE} MB, and the limit is "
                f"{limits.FILE_BYTES // limits.MEGABYTE} MB. Save a copy with only what is needed."
            )
            raise InputError(Problem(Place(file), message))
        content = path.read_bytes()
    except OSError as error:
        message = (
            f"The file cannot be opened: {error.strerror}. Close it, or check its permissions."
        )
        raise InputError(Problem(Place(file), message)) from None
    if not content:
        raise InputError(Problem(Place(file), "The file is empty. Save or copy it again."))
    # Some meters write tab-separated text and call it .xls.
    ending = path.suffix.lower()
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")) or ending in set(WORKBOOKS) - {".xls"}:
        return read_workbook(content, file)
    return [read_text_file(content, file)]


def _file_tables(sheets: list[Sheet], settings: DataSettings) -> list[Table]:
    chosen = _named_sheets(sheets, settings)
    headed = [(sheet, header) for sheet in chosen if (header := _header(sheet, settings))]
    if not headed:
        what = f"heading '{settings.heading}'" if settings.heading else "table"
        message = f"There is no {what} in this file. Correct the file, or move it out of the way."
        raise InputError(Problem(Place(sheets[0].file), message))
    size = {sheet.name: count_readings(sheet) for sheet in chosen} if len(chosen) > 1 else {}
    if size and not (settings.heading and (settings.fields or settings.sheet)):
        headed = _main_sheets(headed, size, settings)
    used = {sheet.name for sheet, _ in headed}
    covers = [sheet for sheet in sheets if sheet.name not in used and not sheet.hidden]
    tables = [_table(sheet, header, covers, settings) for sheet, header in headed]
    if not any(table.row_count for table in tables):
        message = "There are no rows under these headings. Add the data, or set `header_row`."
        raise InputError(Problem(tables[0].header, message))
    notes = [
        Problem(Place(sheet.file, sheet.name), "This sheet is not read. To read it, set `sheet`.")
        for sheet in covers
        if 2 * size.get(sheet.name, 0) > max(size.values(), default=0)
    ]
    return [replace(tables[0], notes=(*tables[0].notes, *notes)), *tables[1:]]


def _named_sheets(sheets: list[Sheet], settings: DataSettings) -> list[Sheet]:
    if not settings.sheet or sheets[0].name is None:
        return [sheet for sheet in sheets if not sheet.hidden]
    chosen: dict[str | None, Sheet] = {}
    for name in settings.sheet:
        pattern = re.compile(".*".join(map(re.escape, re.split(r"\*+", fold(name)))))
        found = {
            sheet.name: sheet
            for sheet in sheets
            if pattern.fullmatch(fold(sheet.name or "")) and not (sheet.hidden and "*" in name)
        }
        if not found:
            remedy = suggest(name, [sheet.name or "" for sheet in sheets])
            message = f"There is no sheet '{name}' ({settings.place('sheet')}). {remedy}"
            raise InputError(Problem(Place(sheets[0].file), message))
        chosen |= found
    return list(chosen.values())


def count_readings(sheet: Sheet) -> int:
    return sum(is_reading(value) for cells in top_rows(sheet).values() for value in cells.values())


def _main_sheets(
    headed: list[tuple[Sheet, Header]], size: dict[str | None, int], settings: DataSettings
) -> list[tuple[Sheet, Header]]:
    """Passes over cover sheets to the first real table, and those with the same headings."""
    largest = max(size[sheet.name] for sheet, _ in headed)
    least = largest if settings.fields else largest / 4
    tables = [(sheet, header) for sheet, header in headed if size[sheet.name] >= least]
    if settings.sheet and not any("*" in name for name in settings.sheet):
        return headed
    first = set(map(heading_key, tables[0][1].names.values()))
    alike = [
        (sheet, header)
        for sheet, header in headed
        if 2 * len(first & set(map(heading_key, header.names.values()))) > len(first)
    ]
    if len(alike) > 1 and not (settings.sheet or settings.fields):
        names = [sheet.name for sheet, _ in alike]
        message = (
            f"The sheets '{names[0]}' and '{names[1]}' have the same kind of table. Add "
            f'`sheet: {names[0]}` to the data set to read one, or `sheet: "*"` to read all.'
        )
        raise InputError(Problem(Place(alike[0][0].file), message))
    return alike


def _header(sheet: Sheet, settings: DataSettings) -> Header | None:
    if settings.header_row:
        row: int | None = settings.header_row - 1
    elif settings.heading:
        row = spot[0] if (spot := find_heading(sheet, settings.heading)) else None
    else:
        row = find_header_row(sheet)
    return header if row is not None and (header := read_header(sheet, row)).names else None


def _table(sheet: Sheet, header: Header, covers: list[Sheet], settings: DataSettings) -> Table:
    if not settings.fields:
        return with_conventions(_plain_table(sheet, header, settings), settings)
    labels = {field.label or field.below or "" for field in settings.fields.values()} - {""}
    anchor = find_heading(sheet, settings.heading) if settings.heading else None
    form = Form(sheet, header, anchor[1] if anchor else None, labels)
    others = [Form(cover, Header(0, 0, {}, {}), None, labels) for cover in covers]
    if not labels and has_subject_column(sheet, header):
        table = _plain_table(sheet, header, settings)
    else:
        form.check_one_table()
        table = sheet_table(sheet, form.header, form.rows, settings)
        table = replace(table, notes=form.unread_samples())
    if settings.transpose:
        table = transpose(table, settings.transpose)
    fields = {
        name: read_field(name, field, form, others, table.row_count)
        for name, field in settings.fields.items()
    }
    table = replace(table, columns={**table.columns, **fields})
    return with_conventions(table, settings)


def _plain_table(sheet: Sheet, header: Header, settings: DataSettings) -> Table:
    rows, notes = body_rows(sheet, header)
    return replace(sheet_table(sheet, header, rows, settings), notes=tuple(notes))


def _concatenate(tables: Sequence[Table], asked_at: Place) -> Table:
    if len(tables) == 1:
        return tables[0]
    starts = [0, *accumulate(table.row_count for table in tables)]
    parts: dict[str, dict[int, Column]] = {}
    names: dict[str, str] = {}
    for index, table in enumerate(tables):
        for name, column in table.columns.items():
            shared = names.setdefault(heading_key(name), name)
            # Within one sheet, "age" and "Age" are two columns.
            parts.setdefault(name if shared in table.columns else shared, {})[index] = column
    check_cells(starts[-1] * len(parts), asked_at)

    def place(found: dict[int, Column] | None, row: int) -> Place:
        index = bisect_right(starts, row) - 1
        if found is None:
            return tables[index].row_place(row - starts[index])
        if index in found:
            return found[index].place(row - starts[index])
        return tables[index].header or asked_at

    columns = {}
    for name, found in parts.items():
        unit = next((column.unit for column in found.values() if column.unit), None)
        above = next(iter(found.values())).above
        values: list[Value] = []
        for index, table in enumerate(tables):
            fault = _why_unusable(name, found.get(index), unit)
            values += [fault] * table.row_count if fault else found[index].values
        columns[name] = Column(name, values, partial(place, found), unit=unit, above=above)
    notes = tuple(note for table in tables for note in table.notes)
    return Table(columns, starts[-1], partial(place, None), notes=notes, header=tables[0].header)


def _why_unusable(name: str, column: Column | None, unit: str | None) -> Fault | None:
    if column is None:
        return Absent(f"There is no column '{name}' here. Add it, or correct its heading.")
    if column.twins:
        return Fault(f"Two columns are called '{name}'. Rename one of them.")
    if column.unit not in (None, unit):
        return Fault(f"'{name}' is in {column.unit} here and in {unit} elsewhere. Use one unit.")
    return None
