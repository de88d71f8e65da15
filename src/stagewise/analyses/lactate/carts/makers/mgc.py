"""MGC Diagnostics: names, perhaps units, and breaths. VO2 stands twice, once per kg."""

import numpy as np

from stagewise.analyses.lactate.carts.grid import Grid, numbers
from stagewise.analyses.lactate.carts.recording import Recording

_USUAL = {"vco2": "ml/min", "ve btps": "l/min", "hr": "bpm", "work": "watts"}
_USUAL |= {"speed": "unknown"}


def read(grid: Grid) -> Recording | None:
    uptakes = [at for at, heading in enumerate(grid.headings) if heading == "vo2"]
    if "time" not in grid.headings or not (uptakes[1:] or "ve btps" in grid.headings):
        return None
    time, units = grid.headings.index("time"), grid.below(1)
    if units[time] != "min":
        units = [_USUAL.get(heading, "") for heading in grid.headings]
        rows = grid.sheet.rows[grid.row + 1 :]
        units[max(uptakes, key=lambda at: np.nansum(numbers(rows, at, grouped=True)))] = "ml/min"
    return Recording("MGC", grid.identity(), *grid.breaths(time, units))
