"""Reads a data set's files into one table."""

from dataclasses import replace
from pathlib import Path

from stagewise.data import limits
from stagewise.data.collector import without_collector
from stagewise.data.files.concatenate import concatenate
from stagewise.data.files.sheet import Sheet, check_cells
from stagewise.data.files.sieve import sieved
from stagewise.data.files.sources import WORKBOOKS, input_files, shown_name
from stagewise.data.files.tables import file_tables
from stagewise.data.files.text import read_text_file
from stagewise.data.files.workbooks import read_workbook
from stagewise.data.table import Table
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.data import DataSettings


@without_collector()
def read_table(settings: DataSettings, folder: Path, skip: Path | None = None) -> Table:
    """A file that cannot be read goes to `unreadable`, as long as another can."""
    tables: list[Table] = []
    problems = Problems()
    cells = 0
    for path in input_files(settings, folder, skip):
        if settings.ignores(file := shown_name(path, folder)):
            continue
        found = []
        with problems.gathering():
            found = file_tables(read_sheets(path, file, settings), settings)
        tables += found
        cells += sum(table.row_count * len(table.columns) for table in found)
        check_cells(cells, settings.place("file"))
    if not tables:
        problems.raise_any()
        message = "`ignore` leaves no file to read. Remove an entry, or correct `file`."
        raise InputError(Problem(settings.place("ignore"), message))
    return replace(concatenate(tables, settings.place("file")), unreadable=tuple(problems.found))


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
    settings = settings or DataSettings(file=file)
    return [read_text_file(sieved(content, settings), file, settings.encoding)]
