"""Cortex: details and a summary, and below them names, units and breaths."""

from stagewise.analyses.lactate.carts.grid import Grid
from stagewise.analyses.lactate.carts.recording import Recording


def read(grid: Grid) -> Recording | None:
    if "t" not in grid.headings or not grid.has_primes:
        return None
    breaths = grid.breaths(grid.headings.index("t"), grid.below(1))
    return Recording("Cortex", grid.identity(), *breaths)
