"""The most that is read. Each is far above real use, and keeps a wrong file from hanging a run."""

from stagewise.problems import InputError, Place, Problem

MEGABYTE = 1_000_000
FILE_BYTES = 100 * MEGABYTE
UNPACKED_BYTES = 150 * MEGABYTE
CELLS = 10_000_000
SAMPLES_PER_TEST = 200


def check_cells(count: int, place: Place | None) -> None:
    if count > CELLS:
        message = (
            f"The table spans {count:,} cells, and the limit is {CELLS:,}. "
            "Delete the rows and columns that are not needed, and any stray cell far from the rest."
        )
        raise InputError(Problem(place, message))
