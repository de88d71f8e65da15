"""What a finished figure is made of. A worker needs nothing else of ours to render it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from stagewise.plots.typeface import Cut

FileKind = Literal["svg", "pdf", "png"]


@dataclass(frozen=True, slots=True)
class Shape:
    """Lines, outlines or markers of one style. Places are in mm from the bottom left."""

    lines: Sequence[NDArray[np.float64]]
    """Each a row for each point. With `marker`, one list of centres."""
    face: str | None = None
    alpha: float = 1
    edge: str | None = None
    width: float = 0
    """Of the edge, in points."""
    dashes: Sequence[float] = ()
    """Lengths of dash and gap, in widths."""
    capstyle: Literal["butt", "round"] = "butt"
    marker: str = ""
    marker_size: float = 0
    clip: NDArray[np.float64] | None = None
    """The bottom left and top right corners of the only area in which it shows."""


@dataclass(frozen=True, slots=True)
class Label:
    x: float
    y: float
    """Of the baseline."""
    text: str
    colour: str
    size: float = 8
    ha: Literal["left", "center", "right"] = "center"
    weight: int = 400
    style: str = "normal"

    @property
    def cut(self) -> Cut:
        return self.style, self.weight if self.style == "normal" else 400


Mark = Shape | Label


@dataclass(frozen=True)
class Drawing:
    size: tuple[float, float]
    """Width and height in mm."""
    marks: list[Mark] = field(default_factory=list, kw_only=True)
    """Shapes are drawn in this order, and labels above them."""

    @property
    def shapes(self) -> list[Shape]:
        return [mark for mark in self.marks if isinstance(mark, Shape)]

    @property
    def labels(self) -> list[Label]:
        return [mark for mark in self.marks if isinstance(mark, Label)]
