"""Drafts the keys that read a lab's files into one table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stagewise.analyses.lactate.draft.carts import some_of, without_exports
from stagewise.analyses.lactate.draft.code_pages import encoding_keys
from stagewise.analyses.lactate.draft.layouts import FileLayout, SampleTable, file_layout
from stagewise.analyses.lactate.draft.loads import kind_of_load
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys, plain
from stagewise.data.cells import as_text, split_unit
from stagewise.data.files.blocks import lactate_blocks
from stagewise.data.files.choosing import count_readings
from stagewise.data.files.header import find_header_row, find_heading, read_header
from stagewise.data.files.reading import read_sheets
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sources import matching_files, shown_name
from stagewise.data.looks import is_reading
from stagewise.data.meanings import meaning_of
from stagewise.data.table import heading_key
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.data import DataSettings

_ABOUT_ATHLETES = {"name", "last_name", "mass", "email", "birth_date", "group", "max_heart_rate"}
_ABOUT_ATHLETES |= {"heart_rate_limit"}


@dataclass(frozen=True)
class Source:
    keys: SpecKeys
    first: FileLayout
    titles: list[str]
    """The words around the first table, which may name the sport."""
    roster: tuple[SpecKeys, dict[str, str]] | None
    """The data set of a sheet that lists the athletes, and the columns to join it on."""


def draft_source(data: Path, folder: Path, interview: Interview) -> Source:
    pattern, files = _files(data, folder)
    files = without_exports(files, folder)
    tried = some_of(files)
    keys = {"file": SpecKey(pattern)} | encoding_keys(tried, interview)
    settings = DataSettings.model_validate(plain(keys))
    layouts: list[FileLayout] = []
    spare: list[Sheet] = []
    problems = Problems()
    for path in tried:
        with problems.gathering():
            sheets = read_sheets(path, shown_name(path, folder), settings)
            spare += sheets
            layouts.append(file_layout(sheets))
            del spare[-len(sheets) :]
    if not layouts:
        problems.raise_any()
    layouts.sort(key=lambda layout: not layout.fields)
    first = layouts[0]
    roster = _roster(first, [*first.others * (len(files) == 1), *spare])
    listed = roster[0]["file"].value if roster else None
    notes = (s.file for s in spare if s.name is None and not count_readings(s))
    ignored = [
        {"file": file}
        for file in dict.fromkeys([*notes, *(s.file for s in spare if s.file == listed)])
    ]
    keys |= _finding_keys(first)
    fields, labels = _all_fields(layouts)
    if others := _other_headings(layouts) | labels:
        keys["headings"] = SpecKey(others, "these mean the same")
    ignored += [
        {"sheet": s.name or ""} for s in first.others if _has_heading_over_results(s, first, keys)
    ]
    if ignored:
        keys["ignore"] = SpecKey(ignored, "these hold no further tests")
    if fields or first.is_form:
        keys["fields"] = SpecKey(fields or {"origin": {"name_of": "file"}})
    table = first.tables[0]
    above = (cells for row, cells in table.sheet.top_rows.items() if row < table.header.row)
    titles = [value for cells in above for value in cells.values() if isinstance(value, str)]
    if roster and "encoding" in keys:
        roster[0]["encoding"] = keys["encoding"]
    return Source(keys, first, titles, roster)


def _files(data: Path, folder: Path) -> tuple[str, list[Path]]:
    pattern = shown_name(data, folder)
    files = matching_files(pattern, folder)
    if data.is_dir() and len(deeper := matching_files(f"{pattern}/**", folder)) > len(files):
        pattern, files = f"{pattern}/**", deeper
    if not files:
        message = "There is no such file, and no workbook or CSV file in such a folder."
        raise InputError(Problem(Place(data.as_posix()), message))
    return pattern, files


def _finding_keys(layout: FileLayout) -> SpecKeys:
    """`sheet` names no single sheet if it can be helped, as one that is added would be lost."""
    table = layout.tables[0]
    name = (
        as_text(table.sheet.at(table.header.row, table.anchor)) or table.header.names[table.anchor]
    )
    heading = name if table.shape == "wide" else split_unit(name)[0]
    if table.shape == "turned":
        return {"heading": SpecKey(name), "transpose": SpecKey({"headings_to": name})}
    keys: SpecKeys = {}
    is_found = all(find_heading(other.sheet, heading) for other in layout.tables)
    is_usual = table.header.row == find_header_row(table.sheet)
    if table.shape == "wide" and (layout.tables[1:] or layout.others):
        check = "all these sheets hold different tests" if layout.tables[1:] else ""
        if layout.others or not is_found:
            return {"sheet": SpecKey([other.sheet.name for other in layout.tables], check)}
        return {"sheet": SpecKey("*", check)}
    if layout.tables[1:] and not layout.is_form:
        keys["sheet"] = SpecKey("*", "each sheet holds different tests")
    if layout.is_form or layout.others or not is_usual:
        keys["heading"] = SpecKey(heading)
    return keys


def _all_fields(layouts: list[FileLayout]) -> tuple[dict[str, Any], dict[str, str]]:
    """The fields of all forms, and the other labels that some have for them."""
    has_both = any({"subject", "name"} <= layout.fields.keys() for layout in layouts)
    fields: dict[str, Any] = {}
    others = {}
    for name, at in (entry for layout in layouts for entry in layout.fields.items()):
        if name in ("subject", "name") and not has_both:
            name = next((known for known in ("subject", "name") if known in fields), name)
        usual = fields.setdefault(name, at)
        if isinstance(at, str) and isinstance(usual, str) and heading_key(at) != heading_key(usual):
            others[at] = usual
    return fields, others


def _other_headings(layouts: list[FileLayout]) -> dict[str, str]:
    """Where later files or sheets call a column by another name."""
    usual: dict[tuple[str, str | None], str] = {}
    others = {}
    for table in (table for layout in layouts for table in layout.tables if table.shape == "long"):
        kinds = {name: _kind(table, column) for column, name in table.header.names.items()}
        alone = {n: k for n, k in kinds.items() if k and list(kinds.values()).count(k) == 1}
        for name, kind in alone.items():
            if heading_key(first := usual.setdefault(kind, name)) != heading_key(name):
                others[name] = first
    return others


def _kind(table: SampleTable, column: int) -> tuple[str, str | None] | None:
    name, unit = table.header.names[column], table.header.units.get(column)
    meaning = meaning_of(name)
    if meaning == "intensity":
        kind = kind_of_load(name, unit)
        return kind, None if kind == "power" else unit
    is_same = meaning in ("lactate", "heart_rate", "date", "subject", "name")
    return (str(meaning), "mg/dL" if unit == "mg/dL" else None) if is_same else None


def _has_heading_over_results(sheet: Sheet, layout: FileLayout, keys: SpecKeys) -> bool:
    """Whether a sheet has the table's heading over results. An empty form may yet be filled in."""
    if "heading" not in keys or not (spot := find_heading(sheet, keys["heading"].value)):
        return False
    is_alike = read_header(sheet, spot[0]).names == layout.tables[0].header.names
    is_filled = all(is_reading(sheet.at(spot[0] + down, spot[1])) for down in (1, 2, 3))
    return (is_filled or not is_alike) and not any(lactate_blocks(sheet))


def _roster(layout: FileLayout, sheets: list[Sheet]) -> tuple[SpecKeys, dict[str, str]] | None:
    here = {meaning_of(name): name for name in layout.tables[0].header.names.values()}
    for sheet in sheets if "subject" in here else ():
        if (row := find_header_row(sheet)) is None or any(lactate_blocks(sheet)):
            continue
        header = read_header(sheet, row)
        there = {meaning_of(name): column for column, name in header.names.items()}
        if "subject" in there and (there.keys() - here.keys()) & _ABOUT_ATHLETES:
            rows = range(header.body, len(sheet.rows))
            ids = [text for row in rows if (text := as_text(sheet.at(row, there["subject"])))]
            if len(set(ids)) == len(ids) > 0:
                keys = {"file": SpecKey(sheet.file)}
                keys |= {"sheet": SpecKey(sheet.name)} if sheet.name else {}
                return keys, {here["subject"]: header.names[there["subject"]]}
    return None
