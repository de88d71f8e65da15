"""A forest plot: a row for each estimate, between its name and its numbers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from stagewise.data.table import Floats
from stagewise.plots.canvas import INK, Canvas
from stagewise.plots.frames import name_rows, x_grid
from stagewise.plots.labels import width_mm
from stagewise.plots.marks import whiskers
from stagewise.plots.panel import Limits, Panel, Ticks


@dataclass(frozen=True)
class Forest:
    names: Sequence[str]
    values: Floats
    """For each row the estimate, its lower and its upper limit."""
    texts: Sequence[str]
    heading: str
    """Over the texts."""
    limits: Limits
    ticks: Callable[[float], Ticks]
    """For an axis of this many mm."""
    axis_title: str
    zero: float | None = 0

    @property
    def height(self) -> float:
        return 15 + 4 * bool(self.heading) + 7 * len(self.names)

    def draw(self, canvas: Canvas) -> None:
        width, height = canvas.size
        rows = -np.arange(len(self.names), dtype=float)
        room = min(0.35 * width, max(width_mm(name, 8) for name in self.names))
        across = width - room - 9 - max(width_mm(text, 8) for text in [self.heading, *self.texts])
        up = height - 13 - 4 * bool(self.heading)
        panel = Panel(canvas, room + 4, 11, across, up, self.limits, (rows[-1] - 0.6, 0.6))
        x_grid(panel, self.ticks(across), self.axis_title, self.zero)
        name_rows(panel, rows.tolist(), self.names, room)
        estimates, low, high = self.values.T
        whiskers(panel, low, high, rows, canvas.colour)
        inside = (estimates > self.limits[0]) & (estimates < self.limits[1])
        panel.dots(estimates[inside], rows[inside], canvas.colour, 2.4)
        panel.text(width - 1, panel.top + 2.5, self.heading, ha="right")
        for row, text in zip(rows, self.texts, strict=True):
            panel.text(width - 1, panel.y(row), text, INK, ha="right")
