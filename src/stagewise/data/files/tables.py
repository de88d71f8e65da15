"""Chooses the sheets of one file, makes a table of each, and accounts for what is left."""

from collections.abc import Iterator
from dataclasses import replace

from stagewise.data.cells import Absent, as_text, fold, is_blank, split_unit
from stagewise.data.files.blocks import Known, curves, lactate_blocks
from stagewise.data.files.fields import read_field
from stagewise.data.files.forms import Form, has_subject_column
from stagewise.data.files.header import (
    Header,
    find_header_row,
    find_heading,
    is_reading,
    read_header,
)
from stagewise.data.files.recovery import with_recovery
from stagewise.data.files.several import forms_on
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sheet_table import plain_table, sheet_table, with_conventions
from stagewise.data.files.unread import (
    known_readings,
    rows_it_may_belong_to,
    unfinished_stage,
    unread_block,
    unread_sheet,
)
from stagewise.data.identity import athlete_columns
from stagewise.data.meanings import families, stage_meaning
from stagewise.data.prepare.reshape import transpose
from stagewise.data.table import Column, Table, heading_key
from stagewise.problems import InputError, Place, Problem, suggest
from stagewise.spec.data import DataSettings, fits

Headed = tuple[Sheet, Header]


def file_tables(sheets: list[Sheet], settings: DataSettings) -> list[Table]:
    file = sheets[0].file
    chosen = [s for s in _named_sheets(sheets, settings) if not settings.ignores(file, s.name)]
    headed = [(sheet, header) for sheet in chosen if (header := _header(sheet, settings))]
    if not headed:
        what = f"heading '{settings.heading}'" if settings.heading else "table"
        message = f"There is no {what} in this file. Correct the file, or move it out of the way."
        raise InputError(Problem(Place(file), message))
    size = {sheet.name: count_readings(sheet) for sheet in chosen} if len(chosen) > 1 else {}
    if size and (not settings.sheet or any("*" in name for name in settings.sheet)):
        headed = [entry for entry in headed if not _is_working_copy(entry, headed, settings)]
        if not (settings.heading and (settings.fields or settings.sheet)):
            headed = _main_sheets(headed, size, settings)
    used = {sheet.name for sheet, _ in headed}
    covers = [sheet for sheet in sheets if sheet.name not in used and not sheet.hidden]
    left = [sheet for sheet in chosen if sheet.name not in used]
    tables = [t for sheet, header in headed for t in _tables(sheet, header, covers, settings)]
    if not any(table.row_count for table in tables):
        message = "There are no rows under these headings. Add the data, or set `header_row`."
        raise InputError(Problem(tables[0].header, message))
    for sheet in left:
        tables = _accounting_for(sheet, tables, settings)
    hidden = [s for s in sheets if s.hidden and not settings.sheet and any(lactate_blocks(s))]
    large = [
        s for s in left if 2 * size[s.name] > max(size.values()) and not any(lactate_blocks(s))
    ]
    notes = [
        Problem(Place(file, sheet.name), "This sheet is not read. To read it, set `sheet`.")
        for sheet in [*large, *hidden]
    ]
    tables[0] = replace(tables[0], notes=(*tables[0].notes, *notes))
    return [with_conventions(table, settings) for table in tables]


def _named_sheets(sheets: list[Sheet], settings: DataSettings) -> list[Sheet]:
    if not settings.sheet or sheets[0].name is None:
        return [sheet for sheet in sheets if not sheet.hidden]
    chosen: dict[str | None, Sheet] = {}
    for name in settings.sheet:
        found = {
            sheet.name: sheet
            for sheet in sheets
            if fits(sheet.name or "", name) and not (sheet.hidden and "*" in name)
        }
        if not found:
            remedy = suggest(name, [sheet.name or "" for sheet in sheets])
            message = f"There is no sheet '{name}' ({settings.place('sheet')}). {remedy}"
            raise InputError(Problem(Place(sheets[0].file), message))
        chosen |= found
    return list(chosen.values())


def count_readings(sheet: Sheet) -> int:
    return sum(is_reading(value) for cells in sheet.top_rows.values() for value in cells.values())


def repeats(entry: Headed, other: Headed) -> bool:
    """The same samples, laid out in another way. In the same way, they are a copied test."""
    if list(entry[1].names.values()) == list(other[1].names.values()):
        return False
    known = Known(block.values for block in lactate_blocks(other[0]))
    blocks = list(lactate_blocks(entry[0]))
    return bool(blocks) and all(map(known.covers, blocks))


def _is_working_copy(entry: Headed, headed: list[Headed], settings: DataSettings) -> bool:
    """Whether another sheet has its samples and all that its labels say, and says more or first."""
    at = next(index for index, other in enumerate(headed) if other is entry)
    for index, other in enumerate(headed):
        if index != at and repeats(entry, other):
            own, theirs = (_labelled(sheet, settings) for sheet, _ in (entry, other))
            if own < theirs or (own == theirs and (index < at or not repeats(other, entry))):
                return True
    return False


def _labelled(sheet: Sheet, settings: DataSettings) -> set[tuple[str, str]]:
    values = {name: c.values[0] for name, c in _fields_alone(sheet, settings).items()}
    return {
        (name, fold(as_text(value)))
        for name, value in values.items()
        if not (is_blank(value) or isinstance(value, Absent) or settings.fields[name].name_of)
    }


def _main_sheets(
    headed: list[Headed], size: dict[str | None, int], settings: DataSettings
) -> list[Headed]:
    """Passes over cover sheets to the first real table, and those with the same headings."""
    largest = max(size[sheet.name] for sheet, _ in headed)
    least = largest if settings.fields else largest / 4
    tables = [(sheet, header) for sheet, header in headed if size[sheet.name] >= least]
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


def _anchor(sheet: Sheet, settings: DataSettings) -> tuple[int, int] | None:
    if not settings.heading:
        return None
    wanted = split_unit(heading_key(settings.heading))[0]
    others = (
        o for o, usual in settings.headings.items() if split_unit(heading_key(usual))[0] == wanted
    )
    return next(filter(None, (find_heading(sheet, h) for h in (settings.heading, *others))), None)


def _header(sheet: Sheet, settings: DataSettings) -> Header | None:
    if settings.header_row:
        row: int | None = settings.header_row - 1
    elif settings.heading:
        row = spot[0] if (spot := _anchor(sheet, settings)) else None
    else:
        row = find_header_row(sheet)
    if row is None or not (header := read_header(sheet, row)).names:
        return None
    usual = {heading_key(other): name for other, name in settings.headings.items()}
    names = {
        column: usual.get(key := heading_key(name)) or usual.get(split_unit(key)[0], name)
        for column, name in header.names.items()
    }
    return replace(header, names=names)


def _labels(settings: DataSettings) -> set[str]:
    return {field.label or field.below or "" for field in settings.fields.values()} - {""}


def _without_table(sheet: Sheet, settings: DataSettings) -> Form:
    return Form(sheet, Header(0, 0, {}, {}), None, _labels(settings))


def _fields_alone(sheet: Sheet, settings: DataSettings) -> dict[str, Column]:
    form = _without_table(sheet, settings)
    return {name: read_field(name, field, form, [], 1) for name, field in settings.fields.items()}


def _tables(
    sheet: Sheet, header: Header, covers: list[Sheet], settings: DataSettings
) -> Iterator[Table]:
    if not settings.fields:
        yield plain_table(sheet, header, settings)
        return
    above, parts = forms_on(sheet, header, _labels(settings))
    others = [_without_table(cover, settings) for cover in [*above, *covers]]
    for part in parts:
        own = header if part is sheet else _header(part, settings) or header
        yield _form_table(part, own, others, settings)


def _form_table(sheet: Sheet, header: Header, covers: list[Form], settings: DataSettings) -> Table:
    labels, anchor = _labels(settings), _anchor(sheet, settings)
    form = Form(sheet, header, anchor[1] if anchor else None, labels)
    is_wide = "lactate" in map(stage_meaning, families(header.names.values()))
    is_plain = not labels and (is_wide or has_subject_column(sheet, header))
    if is_plain:
        table = plain_table(sheet, header, settings)
    else:
        form.check_one_table()
        table = sheet_table(sheet, form.header, form.rows, settings)
    if settings.transpose:
        table = transpose(table, settings.transpose)
    unread = []
    for block in [] if is_plain else form.samples_outside():
        if settings.ignores(sheet.file, sheet.name, row=block.spots[0][0] + 1):
            continue
        if longer := table.row_count and with_recovery(table, sheet, block):
            table = longer
        else:
            unread.append(block)
    fields = {
        name: read_field(name, field, form, covers, table.row_count)
        for name, field in settings.fields.items()
    }
    table = replace(table, columns={**table.columns, **fields})
    known = known_readings([table]) if unread else Known([])
    doubts = [unread_block(sheet, block, table) for block in unread if not known.covers(block)]
    return replace(table, doubts=(*table.doubts, *doubts, *unfinished_stage(form, table)))


def _accounting_for(sheet: Sheet, tables: list[Table], settings: DataSettings) -> list[Table]:
    """With a doubt, if a sheet that is not read holds samples that the others do not."""
    if not (blocks := list(lactate_blocks(sheet)) or list(curves(sheet))):
        return tables
    known = known_readings(tables)
    if not (block := next((block for block in blocks if not known.covers(block)), None)):
        return tables
    first = tables[0]
    fields = _fields_alone(sheet, settings)
    said = _labelled(sheet, settings)
    same = [t for t in tables if t.row_count and said <= _said_by(t, settings)]
    here = Place(sheet.file, sheet.name)
    stand_in = Table(
        {n: Column(n, [None], lambda _: here, unit=c.unit) for n, c in first.columns.items()}
        | {n: c for n, c in fields.items() if not isinstance(c.values[0], Absent)},
        1,
        lambda _: here,
        header=here,
    )
    if said and not same and any(column.values[0] for column in athlete_columns(stand_in)):
        # The form says whose test it is, so that test is listed and held in place of an older one.
        return [*tables, replace(stand_in, doubts=(unread_sheet(sheet, block, [here]),))]
    touched = rows_it_may_belong_to(sheet, same or tables)
    return [
        replace(first, doubts=(*first.doubts, unread_sheet(sheet, block, touched))),
        *tables[1:],
    ]


def _said_by(table: Table, settings: DataSettings) -> set[tuple[str, str]]:
    return {(name, fold(as_text(table.columns[name].values[0]))) for name in settings.fields}
