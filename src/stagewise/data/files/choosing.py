"""Chooses which sheets of a file to read, and finds their headings."""

from dataclasses import replace
from itertools import permutations

from stagewise.data.cells import Absent, as_text, fold, is_blank, split_unit
from stagewise.data.files.blocks import KnownReadings, lactate_blocks, speaks_of_recovery
from stagewise.data.files.fields import fields_alone
from stagewise.data.files.header import Header, find_header_row, find_heading, read_header
from stagewise.data.files.sheet import Sheet
from stagewise.data.limits import HEADINGS_LIMIT
from stagewise.data.looks import is_reading
from stagewise.data.meanings import meaning_of
from stagewise.data.table import heading_key
from stagewise.problems import InputError, Place, Problem, suggest
from stagewise.spec.data import DataSettings, fits

Headed = tuple[Sheet, Header]


def choose_sheets(sheets: list[Sheet], settings: DataSettings) -> tuple[list[Headed], list[Sheet]]:
    """The sheets to read, and the others that the spec does not rule out."""
    file = sheets[0].file
    named = [s for s in _named_sheets(sheets, settings) if not settings.ignores(file, s.name)]
    headed = [(sheet, header) for sheet in named if (header := header_of(sheet, settings))]
    if not headed:
        what = f"heading '{settings.heading}'" if settings.heading else "table"
        message = f"There is no {what} in this file. Correct the file, or move it out of the way."
        raise InputError(Problem(Place(file), f"{message} {HEADINGS_LIMIT}"))
    if len(headed) > 1 and (not settings.sheet or any("*" in name for name in settings.sheet)):
        headed = _without_working_copies(headed, settings)
        if settings.fields:
            headed = [entry for entry in headed if not _is_recovery(entry)] or headed
        if not (settings.heading and (settings.fields or settings.sheet)):
            headed = _main_sheets(headed, settings)
    used = {sheet.name for sheet, _ in headed}
    return headed, [sheet for sheet in named if sheet.name not in used]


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


def repeated_sheets(headed: list[Headed]) -> set[tuple[int, int]]:
    """Each sheet whose samples another has too, with that other, as indices.

    Under the same headings they do not count, as that is a copied test and no working copy.
    """
    names = [tuple(header.names.values()) for _, header in headed]
    if len(set(names)) < 2:
        return set()
    blocks = [list(lactate_blocks(sheet)) for sheet, _ in headed]
    known = [KnownReadings(block.values for block in own) for own in blocks]
    return {
        (at, other)
        for at, other in permutations(range(len(headed)), 2)
        if blocks[at] and names[at] != names[other] and all(map(known[other].covers, blocks[at]))
    }


def _without_working_copies(headed: list[Headed], settings: DataSettings) -> list[Headed]:
    """A sheet goes if another has its samples and all that its labels say, and more or first."""
    pairs, copies = repeated_sheets(headed), set()
    for at, other in pairs:
        own, theirs = (field_values(headed[index][0], settings) for index in (at, other))
        if own < theirs or (own == theirs and (other < at or (other, at) not in pairs)):
            copies.add(at)
    return [entry for at, entry in enumerate(headed) if at not in copies]


def _is_recovery(entry: Headed) -> bool:
    has_loads = "intensity" in map(meaning_of, entry[1].names.values())
    return speaks_of_recovery(entry[0].name) and not has_loads


def field_values(sheet: Sheet, settings: DataSettings) -> set[tuple[str, str]]:
    values = {name: c.values[0] for name, c in fields_alone(sheet, settings).items()}
    return {
        (name, fold(as_text(value)))
        for name, value in values.items()
        if not (is_blank(value) or isinstance(value, Absent) or settings.fields[name].name_of)
    }


def _main_sheets(headed: list[Headed], settings: DataSettings) -> list[Headed]:
    """Passes over cover sheets to the first real table, and those with the same headings."""
    size = {sheet.name: count_readings(sheet) for sheet, _ in headed}
    largest = max(size.values())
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


def anchor_of(sheet: Sheet, settings: DataSettings) -> tuple[int, int] | None:
    if not settings.heading:
        return None
    wanted = split_unit(heading_key(settings.heading))[0]
    others = (
        o for o, usual in settings.headings.items() if split_unit(heading_key(usual))[0] == wanted
    )
    return next(filter(None, (find_heading(sheet, h) for h in (settings.heading, *others))), None)


def header_of(sheet: Sheet, settings: DataSettings) -> Header | None:
    if settings.header_row:
        row: int | None = settings.header_row - 1
    elif settings.heading:
        row = spot[0] if (spot := anchor_of(sheet, settings)) else None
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
