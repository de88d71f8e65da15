"""Drafts the keys that read a lab's files into one table."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stagewise.data.cells import as_text, split_unit
from stagewise.data.draft.code_pages import encoding_keys
from stagewise.data.draft.layouts import FileLayout, Found, file_layout
from stagewise.data.draft.loads import kind_of_load
from stagewise.data.draft.questions import Interview, Key, Keys, plain
from stagewise.data.files.blocks import lactate_blocks
from stagewise.data.files.choosing import count_readings
from stagewise.data.files.header import find_header_row, find_heading, read_header
from stagewise.data.files.reading import read_sheets
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sources import TEXT_FILES, matching_files, shown_name
from stagewise.data.meanings import meaning_of
from stagewise.data.table import heading_key
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.data import DataSettings

_FILES_TRIED = 30
_NO_TABLES = (".yaml", ".yml", ".json", ".xml", ".html", ".htm", ".pdf", ".docx", ".doc", ".md")
_ABOUT_ATHLETES = {"name", "last_name", "mass", "email", "birth_date", "group", "max_heart_rate"}


@dataclass(frozen=True)
class Source:
    keys: Keys
    first: FileLayout
    titles: list[str]
    """The words around the first table, which may name the sport."""
    roster: tuple[Keys, dict[str, str]] | None
    """The data set of a sheet that lists the athletes, and the columns to join it on."""


def draft_source(data: Path, folder: Path, interview: Interview) -> Source:
    pattern, files = _files(data, folder)
    tried = files[:: 1 + len(files) // _FILES_TRIED]
    keys = {"file": Key(pattern)} | encoding_keys(tried, interview)
    settings = DataSettings.model_validate(plain(keys))
    layouts, ignored = [], []
    problems = Problems()
    for path in tried:
        with problems.gathering():
            sheets = read_sheets(path, shown_name(path, folder), settings)
            if len(files) > 1 and path.suffix in TEXT_FILES and not count_readings(sheets[0]):
                ignored.append({"file": sheets[0].file})
            else:
                layouts.append(file_layout(sheets))
    if not layouts:
        problems.raise_any()
        raise InputError(Problem(Place(pattern), "None of these files holds a number."))
    layouts.sort(key=lambda layout: not layout.fields)
    first = layouts[0]
    keys |= _finding_keys(first) | _other_headings(layouts)
    if "sheet" in keys or (first.is_form and first.others):
        ignored += [{"sheet": s.name or ""} for s in first.others if _misleads(s, keys)]
    if ignored:
        keys["ignore"] = Key(ignored, "these hold no further tests")
    fields: dict[str, Any] = {}
    for layout in layouts:
        fields |= {name: at for name, at in layout.fields.items() if name not in fields}
    if fields or first.is_form:
        keys["fields"] = Key(fields or {"origin": {"name_of": "file"}})
    table = first.tables[0]
    above = (cells for row, cells in table.sheet.top_rows.items() if row < table.header.row)
    titles = [value for cells in above for value in cells.values() if isinstance(value, str)]
    return Source(keys, first, titles, _roster(first, keys) if len(files) == 1 else None)


def _files(data: Path, folder: Path) -> tuple[str, list[Path]]:
    pattern = shown_name(data, folder)
    files = matching_files(pattern, folder)
    if data.is_dir() and len(deeper := matching_files(f"{pattern}/**", folder)) > len(files):
        pattern, files = f"{pattern}/**", deeper
    if not files:
        message = "There is no such file, and no workbook or CSV file in such a folder."
        raise InputError(Problem(Place(data.as_posix()), message))
    if files[0].suffix.lower() in _NO_TABLES:
        message = (
            f"A {files[0].suffix} file is no table. Save the tests as a workbook or as CSV, with a "
            "row of headings and a row for each sample."
        )
        raise InputError(Problem(Place(shown_name(files[0], folder)), message))
    return pattern, files


def _finding_keys(layout: FileLayout) -> Keys:
    """`sheet` names no single sheet if it can be helped, as one that is added would be lost."""
    table = layout.tables[0]
    name = (
        as_text(table.sheet.at(table.header.row, table.anchor)) or table.header.names[table.anchor]
    )
    heading = name if table.shape == "wide" else split_unit(name)[0]
    if table.shape == "turned":
        return {"heading": Key(name), "transpose": Key({"headings_to": name})}
    keys: Keys = {}
    is_found = all(find_heading(other.sheet, heading) for other in layout.tables)
    is_usual = table.header.row == find_header_row(table.sheet)
    if table.shape == "wide" and (layout.tables[1:] or layout.others):
        check = "all these sheets hold different tests" if layout.tables[1:] else ""
        if layout.others or not is_found:
            return {"sheet": Key([other.sheet.name for other in layout.tables], check)}
        return {"sheet": Key("*", check)}
    if layout.tables[1:] and not layout.is_form:
        keys["sheet"] = Key("*", "each sheet holds different tests")
    if layout.is_form or layout.others or not is_usual:
        keys["heading"] = Key(heading)
    return keys


def _other_headings(layouts: list[FileLayout]) -> Keys:
    """Where later files or sheets call a column by another name."""
    usual: dict[tuple[str, str | None], str] = {}
    others = {}
    for table in (table for layout in layouts for table in layout.tables if table.shape == "long"):
        kinds = {name: _kind(table, column) for column, name in table.header.names.items()}
        alone = {n: k for n, k in kinds.items() if k and list(kinds.values()).count(k) == 1}
        for name, kind in alone.items():
            if heading_key(first := usual.setdefault(kind, name)) != heading_key(name):
                others[name] = first
    return {"headings": Key(others, "these are the same columns")} if others else {}


def _kind(table: Found, column: int) -> tuple[str, str | None] | None:
    name, unit = table.header.names[column], table.header.units.get(column)
    meaning = meaning_of(name)
    if meaning == "intensity":
        kind = kind_of_load(name, unit)
        return kind, None if kind == "power" else unit
    is_same = meaning in ("lactate", "heart_rate", "date", "subject", "name")
    return (str(meaning), "mg/dL" if unit == "mg/dL" else None) if is_same else None


def _misleads(sheet: Sheet, keys: Keys) -> bool:
    """Whether a sheet has the table's heading, but no samples under it."""
    if "heading" not in keys or not find_heading(sheet, keys["heading"].value):
        return False
    return not any(lactate_blocks(sheet))


def _roster(layout: FileLayout, keys: Keys) -> tuple[Keys, dict[str, str]] | None:
    here = {meaning_of(name): name for name in layout.tables[0].header.names.values()}
    for sheet in layout.others if "subject" in here else ():
        if (row := find_header_row(sheet)) is None or any(lactate_blocks(sheet)):
            continue
        header = read_header(sheet, row)
        there = {meaning_of(name): column for column, name in header.names.items()}
        if "subject" in there and (there.keys() - here.keys()) & _ABOUT_ATHLETES:
            ids = [
                as_text(sheet.at(at, there["subject"]))
                for at in range(header.body, len(sheet.rows))
            ]
            if len(set(filter(None, ids))) == sum(map(bool, ids)) > 0:
                on = {here["subject"]: header.names[there["subject"]]}
                return {"file": keys["file"], "sheet": Key(sheet.name)}, on
    return None
