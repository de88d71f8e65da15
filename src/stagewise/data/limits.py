"""The most that is read. Each is far above real use, and keeps a wrong file from hanging a run."""

from stagewise.problems import InputError, Place, Problem

MEGABYTE = 1_000_000
FILE_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 150 * MEGABYTE
CELLS = 10_000_000
# An .xls sheet takes memory for every cell up to its last, filled or not.
XLS_CELLS = 3_000_000
SAMPLES_PER_TEST = 200
ROWS_SEARCHED, COLUMNS_SEARCHED = 150, 400
HEADINGS_LIMIT = (
    f"Headings are looked for in the first {ROWS_SEARCHED} filled rows; `header_row` picks any row."
)


def check_cells(count: int, place: Place | None, most: int | None = None) -> None:
    if count > (most := most or CELLS):
        message = (
            f"The table spans {count:,} cells, and the limit is {most:,}. "
            "Delete the rows and columns that are not needed, and any stray cell far from the rest."
        )
        raise InputError(Problem(place, message))
