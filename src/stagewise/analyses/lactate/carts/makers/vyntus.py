"""Vyntus: an id, then names, units and breaths. The time stands first, under a translated name."""

from stagewise.analyses.lactate.carts.grid import Grid
from stagewise.analyses.lactate.carts.recording import Recording


def read(grid: Grid) -> Recording | None:
    units = grid.below(1)
    time = next(at for at, heading in enumerate(grid.headings) if heading)
    if not grid.has_primes or units[time] not in ("min", "min:sec", "mm:ss"):
        return None
    return Recording("Vyntus", grid.identity(), *grid.breaths(time, units))
