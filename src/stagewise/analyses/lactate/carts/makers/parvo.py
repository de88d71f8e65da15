"""Parvo Medics: details, four rows of headings, averages by decimal minutes, and events."""

from stagewise.analyses.lactate.carts.grid import Grid, header_identity, heading, numbers
from stagewise.analyses.lactate.carts.recording import Recording
from stagewise.data.cells import as_text


def read(grid: Grid) -> Recording | None:
    conditions, units = grid.below(1), grid.below(2)
    if "time" not in grid.headings or conditions[grid.headings.index("vo2")] != "stpd":
        return None
    time, series = grid.breaths(grid.headings.index("time"), units)
    head = grid.sheet.rows[: grid.row]
    if "ventilation" in series and conditions[grid.headings.index("ve")] == "stpd":
        factors = numbers([row for row in head if row and heading(row[0]) == "stpd to btps"], 1)
        series["ventilation"] *= factors[0] if len(factors) else float("nan")
    # The date is spread over cells, as 2025, /, 4, /, 16.
    texts = ([as_text(cell) for cell in row[1:6]] for row in head)
    day = next(("".join(cells) for cells in texts if cells[1::2] == ["/", "/"]), None)
    return Recording("Parvo", header_identity(head, day), time, series)
