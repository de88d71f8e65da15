"""The one style of all figures, and what a figure is made of."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from stagewise.data.table import Floats
from stagewise.plots.typeface import Cut
from stagewise.text.language import Language

INK = "#1d2730"
MUTED = "#4f5b66"
FAINT = "#b4bdc5"
RULE = "#e2e6ea"
ACCENT = "#c2570c"
# After the lab's colour. Series differ in lightness and marker, so grey print keeps them apart.
_FURTHER_SERIES = ("#d9822b", "#4a9583", "#7d3c68", "#8a949d", "#b9a22c", "#1d2730")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

PAGE_WIDTH_MM = 174

FileKind = Literal["svg", "pdf", "png"]


@dataclass(frozen=True, slots=True)
class Shape:
    """Lines, outlines or markers of one style. Places are in mm from the bottom left."""

    lines: Sequence[Floats]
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
    clip: Floats | None = None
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
class Canvas:
    """What a figure is drawn on. Margins are fixed: automatic layout would double the time."""

    say: Language
    colour: str
    """The lab's colour."""
    size: tuple[float, float]
    """Width and height in mm."""
    origin: tuple[float, float] = (0, 0)
    """Where its bottom left lies in the figure, if that is made of several."""
    marks: list[Mark] = field(default_factory=list)
    """Shapes are drawn in this order, and labels above them."""
    corners: list[tuple[float, float]] = field(default_factory=list)
    """The left and top of each panel that has drawn an axis, for panel letters."""

    @property
    def shapes(self) -> list[Shape]:
        return [mark for mark in self.marks if isinstance(mark, Shape)]

    @property
    def labels(self) -> list[Label]:
        return [mark for mark in self.marks if isinstance(mark, Label)]

    def series_colour(self, index: int) -> str:
        colours = (self.colour, *_FURTHER_SERIES)
        return colours[index % len(colours)]


@dataclass(frozen=True)
class Plot:
    """A figure that is yet to be drawn."""

    key: str
    title: str
    note: str
    """What the marks mean. With the title, also the figure's text alternative."""
    draw: Callable[[Canvas], None]
    height: float = 70
    width: float = PAGE_WIDTH_MM
    main: bool = False
    """The summary shows the main figures, and the appendix a few more by default."""

    def drawn(self, say: Language, colour: str) -> Canvas:
        canvas = Canvas(say, colour, (self.width, self.height))
        self.draw(canvas)
        return canvas


def printable(text: str) -> str:
    """Marks are composed, as the font has them. Control characters would break an SVG file."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", text))
