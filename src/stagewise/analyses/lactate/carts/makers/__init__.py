"""A reader for each maker. It gives None for another maker's file."""

from collections.abc import Sequence

from stagewise.analyses.lactate.carts.grid import checked, grids
from stagewise.analyses.lactate.carts.makers import cortex, cosmed, mgc, parvo, vyntus, zan
from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.data.files.sheet import Sheet

_TABLES = (cosmed.read, cortex.read, parvo.read, vyntus.read, mgc.read)
NAMES = "COSMED, Cortex, ZAN, Parvo, Vyntus or MGC"


def recognised(sheets: Sequence[Sheet]) -> Recording | None:
    """Goes by the content alone. Raises CartError for an export that is damaged."""
    for sheet in sheets:
        tables = (read(grid) for grid in grids(sheet) for read in _TABLES)
        if found := zan.read(sheet) or next(filter(None, tables), None):
            return Recording(found.maker, found.identity, *checked(found.time, dict(found.series)))
    return None
