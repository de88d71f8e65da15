"""The spreadsheets around a spec, and the edits that have a file or a sheet read or left."""

from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any

from stagewise.data.files.blocks import curves, lactate_blocks
from stagewise.data.files.choosing import choose_sheets, count_readings
from stagewise.data.files.header import find_header_row, read_header
from stagewise.data.files.reading import read_sheets, read_table
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sources import WORKBOOKS, matching_files, shown_name
from stagewise.data.table import Table, heading_key
from stagewise.page.offers.spec_file import SpecFile
from stagewise.page.watch import stamp_of
from stagewise.problems import InputError
from stagewise.spec.data import DataSettings, fits
from stagewise.spec.editing import Edits
from stagewise.spec.study import Spec
from stagewise.study import prepared_table


def sources(files: Collection[str]) -> dict[str, int]:
    """What a spec could read, with the number of files: folders with several, then each file."""
    direct = Counter(PurePosixPath(file).parent for file in files)
    within = Counter(parent for file in files for parent in PurePosixPath(file).parents)
    # A folder that holds only one other folder offers nothing more than that one.
    shells = {
        inner.parent for inner, n in within.items() if inner.name and within[inner.parent] == n
    }
    deep = {f / "**": n for f, n in within.items() if n > max(direct[f], 1) and f not in shells}
    flat = {f / "*": n for f, n in direct.items() if n > 1}
    folders = sorted((deep | flat).items(), key=lambda entry: (-entry[1], entry[0]))
    return {pattern.as_posix(): n for pattern, n in folders} | dict.fromkeys(files, 1)


def files_of(spec: Spec, patterns: Iterable[str]) -> list[str]:
    paths: list[Path] = []
    for pattern in patterns:
        with suppress(OSError):
            paths += matching_files(pattern, spec.folder, spec.folder / spec.output)
    return [shown_name(path, spec.folder) for path in dict.fromkeys(paths)]


def sheets_of(spec: Spec, file: str) -> list[Sheet]:
    path = spec.folder / file
    return _sheets(path, file, stamp_of(path))


@lru_cache(maxsize=4)
def _sheets(path: Path, file: str, _stamp: object) -> list[Sheet]:
    with suppress(InputError):
        return read_sheets(path, file)
    return []


def holds_samples(sheet: Sheet) -> bool:
    return not sheet.hidden and (any(lactate_blocks(sheet)) or any(curves(sheet)))


def headings_of(sheet: Sheet) -> frozenset[str]:
    """Samples that only the spec explains, such as those in mg/dL, are known by these."""
    if sheet.hidden or not count_readings(sheet) or (row := find_header_row(sheet)) is None:
        return frozenset()
    return frozenset(map(heading_key, read_header(sheet, row).names.values()))


def sheets_read(sheets: list[Sheet], data: DataSettings) -> list[Sheet] | None:
    """None where the spec does not settle it, or names one that is gone."""
    with suppress(InputError):
        return [sheet for sheet, _ in choose_sheets(sheets, data)[0]]
    return None


def table_of(file: SpecFile, analysis: str) -> Table:
    """The analysis's table or, if a column that is needed for it has gone, the files' own."""
    spec = file.spec

    def read(data: DataSettings) -> Table:
        skip, has_typed = spec.folder / spec.output, spec.has_typed_beside(data)
        return read_table(data, spec.folder, skip, may_be_empty=has_typed)

    try:
        return prepared_table(spec, read, spec.analyses[analysis].data)
    except InputError:
        if not (origin := file.origin(analysis)):
            raise
        with suppress(InputError):
            return read(spec.data[origin])
        return read(spec.data[origin].model_copy(update={"heading": None}))


def for_each_sport(file: SpecFile, name: str, key: str, value: Any) -> dict[tuple[str, ...], Any]:
    """Sets a key in a data set, and in those of the other sports in its sheets."""
    return {("data", each, key): value for each in file.sharing(name)}


def one_or_list(items: list[str]) -> str | list[str] | None:
    return items if len(items) > 1 else next(iter(items), None)


def ignoring(
    file: SpecFile, name: str, more: list[dict[str, str]], fewer: Collection[Any] = ()
) -> Edits:
    edits: dict[tuple[str, ...], Any] = {}
    for each in file.sharing(name):
        before = file.listed("data", each, "ignore")
        after = [e for e in before if e not in fewer] + [e for e in more if e not in before]
        if after != before:
            edits["data", each, "ignore"] = after or None
    return edits


def leaving_files(file: SpecFile, names: list[str]) -> Edits:
    """Files that nothing reads belong to no data set, and a lab may have none."""
    return {("other_files",): [*file.listed("other_files"), *names]}


def reading_sheets(file: SpecFile, name: str, wanted: list[str]) -> Edits:
    """Has these sheets read, of all the workbooks. A name must be in each of them."""
    data = file.spec.data[name]
    is_named = all(any(fits(sheet, named) for named in data.sheet) for sheet in wanted)
    if is_named and all("*" in n or any(fits(sheet, n) for sheet in wanted) for n in data.sheet):
        return {}
    books = [book for book in files_of(file.spec, data.file) if book.lower().endswith(WORKBOOKS)]
    return for_each_sport(file, name, "sheet", one_or_list(wanted) if len(books) == 1 else "*")
