"""A shape's geometry, which every kind of file draws alike."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from stagewise.data.table import Floats
from stagewise.plots.canvas import Shape

Joining = Literal["open", "closed", "curved"]
"""`curved` is closed too. After its first point, each three make one Bézier arc."""


def _four_times(*points: tuple[float, float]) -> Floats:
    """The points, and each of their quarter turns."""
    turned = np.outer(1j ** np.arange(4), [complex(*point) for point in points]).ravel()
    return np.column_stack([turned.real, turned.imag])


# With handles of this length, four arcs stay within 0.03% of a circle.
_HANDLE = 0.5 * 4 / 3 * (np.sqrt(2) - 1)
_CIRCLE = _four_times((0.5, 0), (0.5, _HANDLE), (_HANDLE, 0.5))
_TRIANGLE = np.array([(0, 0.5), (-0.5, -0.5), (0.5, -0.5)])
_MARKERS: dict[str, Floats] = {
    "o": np.vstack([_CIRCLE, _CIRCLE[0]]),
    "s": _four_times((0.5, 0.5)),
    "D": _four_times((np.sqrt(0.5), 0)),
    "^": _TRIANGLE,
    "v": -_TRIANGLE,
    ">": _TRIANGLE[:, ::-1],
    "<": -_TRIANGLE[:, ::-1],
    "P": _four_times((0.5, -1 / 6), (0.5, 1 / 6), (1 / 6, 1 / 6)),
    "X": _four_times((0.25, 0), (0.5, 0.25), (0.25, 0.5)),
}


def outlines(shape: Shape) -> Iterator[tuple[Floats, Joining]]:
    """A point that is not a number leaves a gap."""
    for line in shape.lines:
        known = np.isfinite(line[:, 0] + line[:, 1])
        if shape.marker:
            marker = _MARKERS[shape.marker] * shape.marker_size
            for centre in line[known]:
                yield marker + centre, "curved" if shape.marker == "o" else "closed"
        elif known.all():
            yield line, "open"
        else:
            for run in np.split(np.arange(len(line)), np.flatnonzero(~known)):
                if len(points := line[run[known[run]]]):
                    yield points, "open"
