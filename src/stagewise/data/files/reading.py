"""Reads a data set's files into one table."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

from stagewise.data import limits
from stagewise.data.cells import Absent, Fault, Value
from stagewise.data.files.file_tables import NoRowsError, file_tables
from stagewise.data.files.prefilter import without_unwanted_rows
from stagewise.data.files.sheet import Sheet
from stagewise.data.files.sources import WORKBOOKS, input_files, shown_name
from stagewise.data.files.text import read_text_file
from stagewise.data.files.workbooks import read_workbook
from stagewise.data.limits import check_cells
from stagewise.data.table import Column, Table, heading_key
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.data import DataSettings


def read_table(
    settings: DataSettings,
    folder: Path,
    skip: Path | None = None,
    is_companion: Callable[[Path, Callable[[], Sequence[Sheet]]], bool] | None = None,
    may_be_empty: bool = False,
) -> Table:
    """Reads all the files. One that cannot be read goes to `unreadable`, as long as another can.

    Of several files, those for which `is_companion` holds are passed over, unless all are.
    With `may_be_empty`, headings alone will do where no file has rows.
    """
    tables: list[Table] = []
    problems, empty = Problems(), []
    cells = 0
    paths = input_files(settings, folder, skip)
    for path in paths:
        if settings.ignores(file := shown_name(path, folder)):
            continue
        found, sheets = [], cache(partial(read_sheets, path, file, settings))
        with problems.gathering():
            if not (is_companion and len(paths) > 1 and is_companion(path, sheets)):
                try:
                    found = file_tables(sheets(), settings)
                except NoRowsError as error:
                    empty.append(error.table.noting(error.problems))
                    raise
        tables += found
        cells += sum(table.row_count * len(table.columns) for table in found)
        check_cells(cells, settings.place("file"))
    if may_be_empty and empty and not tables:
        noted = {note for table in empty for note in table.notes}
        unreadable = tuple(problem for problem in problems.found if problem not in noted)
        return replace(_concatenate(empty, settings.place("file")), unreadable=unreadable)
    if not tables:
        problems.raise_any()
        if is_companion:
            return read_table(settings, folder, skip)
        message = "`ignore` leaves no file to read. Remove an entry, or correct `file`."
        raise InputError(Problem(settings.place("ignore"), message))
    return replace(_concatenate(tables, settings.place("file")), unreadable=tuple(problems.found))


def read_sheets(path: Path, file: str, settings: DataSettings | None = None) -> list[Sheet]:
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
    settings = settings or DataSettings(file=(file,))
    return [read_text_file(without_unwanted_rows(content, settings), file, settings.encoding)]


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
    doubts = tuple(doubt for table in tables for doubt in table.doubts)
    return Table(
        columns,
        starts[-1],
        partial(place, None),
        notes=notes,
        header=tables[0].header,
        doubts=doubts,
    )


def _why_unusable(name: str, column: Column | None, unit: str | None) -> Fault | None:
    if column is None:
        return Absent(f"There is no column '{name}' here. Add it, or correct its heading.")
    if column.twins:
        return Fault(f"Two columns are called '{name}'. Rename one of them.")
    if column.unit not in (None, unit):
        return Fault(f"'{name}' is in {column.unit} here and in {unit} elsewhere. Use one unit.")
    return None
