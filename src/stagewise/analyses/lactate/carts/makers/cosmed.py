"""COSMED: details in the first columns, and beside them names, units and breaths."""

from stagewise.analyses.lactate.carts.grid import Grid
from stagewise.analyses.lactate.carts.recording import Recording


def read(grid: Grid) -> Recording | None:
    if "t" not in grid.headings or grid.has_primes:
        return None
    time, units = grid.headings.index("t"), grid.below(1)
    if units[grid.headings.index("vo2")] not in ("ml/min", "l/min"):
        return None
    return Recording("COSMED", grid.identity(left_of=time), *grid.breaths(time, units))
