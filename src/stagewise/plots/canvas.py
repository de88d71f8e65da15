"""The one style of all figures, and what a figure is drawn on."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from stagewise.plots.shapes import Drawing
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


@dataclass(frozen=True)
class Canvas(Drawing):
    """What a figure is drawn on. Margins are fixed: automatic layout would double the time."""

    say: Language
    colour: str
    """The lab's colour."""
    origin: tuple[float, float] = (0, 0)
    """Where its bottom left lies in the figure, if that is made of several."""
    corners: list[tuple[float, float]] = field(default_factory=list)
    """The left and top of each panel that has drawn an axis, for panel letters."""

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
        canvas = Canvas((self.width, self.height), say, colour)
        self.draw(canvas)
        return canvas


def printable(text: str) -> str:
    """Marks are composed, as the font has them. Control characters would break an SVG file."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", text))
