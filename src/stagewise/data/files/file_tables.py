"""Makes a table of each of a file's chosen sheets, and accounts for the samples that are left."""

from collections.abc import Iterator
from dataclasses import replace

from stagewise.data.cells import Absent, as_text, fold
from stagewise.data.conventions import with_conventions
from stagewise.data.files.blocks import curves, lactate_blocks, readings_on
from stagewise.data.files.choosing import (
    Headed,
    anchor_of,
    choose_sheets,
    count_readings,
    field_values,
    header_of,
)
from stagewise.data.files.fields import fields_alone, labels_of, read_field, without_table
from stagewise.data.files.forms import SheetForm, has_subject_column
from stagewise.data.files.header import Header
from stagewise.data.files.recovery import with_recovery
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sheet_table import plain_table, sheet_table
from stagewise.data.files.stacked_forms import forms_on
from stagewise.data.files.unread import (
    first_unread,
    rows_it_may_belong_to,
    unread_block,
    unread_remarks,
    unread_sheet,
)
from stagewise.data.meanings import families, stage_meaning
from stagewise.data.prepare.reshape import transpose
from stagewise.data.row_runs import athlete_columns
from stagewise.data.table import Column, Table
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.data import DataSettings


class NoRowsError(InputError):
    """A file holds only its headings."""

    def __init__(self, table: Table) -> None:
        message = "There are no rows under these headings. Add the data, or set `header_row`."
        super().__init__(Problem(table.header, message))
        self.table = table


def file_tables(sheets: list[Sheet], settings: DataSettings) -> list[Table]:
    headed, left = choose_sheets(sheets, settings)
    used = {sheet.name for sheet, _ in headed}
    # Another test's form must not lend its labels.
    others = [s for s in sheets if not (s.name in used or s.hidden)] if settings.fields else []
    covers = [sheet for sheet in others if not _holds_a_test(sheet, headed)]
    tables = [t for sheet, header in headed for t in _tables(sheet, header, covers, settings)]
    if not any(table.row_count for table in tables):
        raise NoRowsError(tables[0])
    for sheet in left:
        tables = _with_unread_sheet(sheet, tables, settings)
    hidden = [s for s in sheets if s.hidden and not settings.sheet and any(lactate_blocks(s))]
    most = max(count_readings(sheet) for sheet, _ in headed) if left else 0
    large = [s for s in left if 2 * count_readings(s) > most and not any(lactate_blocks(s))]
    notes = [
        Problem(Place(sheet.file, sheet.name), "This sheet is not read. To read it, set `sheet`.")
        for sheet in [*large, *hidden]
    ]
    tables[0] = tables[0].noting(notes)
    return [with_conventions(table, settings) for table in tables]


def _holds_a_test(sheet: Sheet, headed: list[Headed]) -> bool:
    blocks = [block for block in lactate_blocks(sheet) if len(block.values) > 3]
    return bool(blocks) and not all(map(readings_on(s for s, _ in headed).covers, blocks))


def _tables(
    sheet: Sheet, header: Header, covers: list[Sheet], settings: DataSettings
) -> Iterator[Table]:
    if not settings.fields:
        yield plain_table(sheet, header, settings)
        return
    above, parts = forms_on(sheet, header, labels_of(settings))
    others = [without_table(cover, settings) for cover in [*above, *covers]]
    for part in parts:
        own = header if part is sheet else header_of(part, settings) or header
        yield _form_table(part, own, others, settings)


def _form_table(
    sheet: Sheet, header: Header, covers: list[SheetForm], settings: DataSettings
) -> Table:
    labels, anchor = labels_of(settings), anchor_of(sheet, settings)
    form = SheetForm(sheet, header, anchor[1] if anchor else None, labels, settings.headings)
    is_wide = "lactate" in map(stage_meaning, families(header.names.values()))
    is_plain = not labels and (is_wide or has_subject_column(sheet, header))
    if is_plain:
        table = plain_table(sheet, header, settings)
    else:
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
    doubts = [unread_block(sheet, b, table) for b in unread if first_unread(sheet, [b], [table])]
    return table.noting(doubts=[*doubts, *unread_remarks(form, table)])


def _with_unread_sheet(sheet: Sheet, tables: list[Table], settings: DataSettings) -> list[Table]:
    """With a doubt, if a sheet that is not read holds samples that the others do not."""
    if not (blocks := list(lactate_blocks(sheet)) or list(curves(sheet))):
        return tables
    if not (block := first_unread(sheet, blocks, tables)):
        return tables
    first = tables[0]
    fields = fields_alone(sheet, settings)
    said = field_values(sheet, settings)
    same = [t for t in tables if t.row_count and said <= _field_values_of(t, settings)]
    if (
        settings.fields
        and len(same) == len(blocks) == 1
        and (longer := with_recovery(same[0], sheet, block))
    ):
        return [longer if table is same[0] else table for table in tables]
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
    return [first.noting(doubts=[unread_sheet(sheet, block, touched)]), *tables[1:]]


def _field_values_of(table: Table, settings: DataSettings) -> set[tuple[str, str]]:
    return {(name, fold(as_text(table.columns[name].values[0]))) for name in settings.fields}
