"""A reader for each maker. It gives None for another maker's file."""

from collections.abc import Sequence

from stagewise.analyses.lactate.carts.grid import grids, only_breaths
from stagewise.analyses.lactate.carts.makers import cortex, cosmed, mgc, parvo, vyntus, zan
from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import is_reading

_TABLES = (cosmed.read, cortex.read, parvo.read, vyntus.read, mgc.read)
NAMES = "COSMED, Cortex, ZAN, Parvo, Vyntus or MGC"


def recognised(sheets: Sequence[Sheet]) -> Recording | None:
    """Goes by the content alone. Raises CartError for an export that is damaged."""
    for sheet in sheets:
        tables = (read(grid) for grid in grids(sheet) for read in _TABLES)
        if found := zan.read(sheet) or next(filter(None, tables), None):
            time, series = only_breaths(found.time, dict(found.series))
            return Recording(found.maker, found.identity, time, series, _ends_with_a_breath(sheet))
    return None


def _ends_with_a_breath(sheet: Sheet) -> bool:
    """Only text is asked about: a workbook or XML that is cut off does not open."""
    rows = map(sheet.filled, reversed(range(len(sheet.rows)))) if sheet.lines else ()
    return sum(map(is_reading, next(filter(None, rows), {}).values())) > 2
