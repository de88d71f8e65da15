"""The one style of all figures, and their way from matplotlib to a file's bytes."""

import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import font_source_sans_pro
import matplotlib.style
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from stagewise.figures.svg import slim
from stagewise.wording.language import Language

FONT = "Source Sans Pro"
FONT_FILES = {
    ("normal", 400): font_source_sans_pro.font_files_ttf["SourceSansPro"],
    ("normal", 600): font_source_sans_pro.font_files_ttf["SourceSansProSemibold"],
    ("italic", 400): font_source_sans_pro.font_files_ttf["SourceSansProIt"],
}

INK = "#1d2730"
MUTED = "#4f5b66"
FAINT = "#b4bdc5"
RULE = "#e2e6ea"
ACCENT = "#c2570c"
# After the lab's colour. Series differ in lightness and marker, so grey print keeps them apart.
_FURTHER_SERIES = ("#d9822b", "#4a9583", "#7d3c68", "#8a949d", "#b9a22c", "#1d2730")
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

PAGE_WIDTH_MM = 174
_MM_PER_INCH = 25.4

_STYLE: dict[str, Any] = {
    "font.family": FONT,
    "font.size": 8.5,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": FAINT,
    "axes.labelcolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.facecolor": "none",
    "axes.axisbelow": True,
    "axes.titlesize": 9,
    "axes.titleweight": 600,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "grid.color": RULE,
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "lines.markersize": 4.5,
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "svg.fonttype": "none",
    "svg.hashsalt": "stagewise",
    "pdf.fonttype": 42,
}
_NO_CLOCK: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
    "png": {},
}


@dataclass(frozen=True)
class Canvas:
    """What a figure is drawn on. Margins are fixed: automatic layout would double the time."""

    figure: Figure
    say: Language
    colour: str
    """The lab's colour."""
    is_svg: bool
    frame: tuple[float, float, float, float] | None = None
    """The part of the figure to draw in: left, bottom, width and height in mm. Default: all."""
    corners: list[tuple[float, float]] = field(default_factory=list)
    """The left and top of each panel that has drawn an axis, for panel letters."""

    @property
    def size(self) -> tuple[float, float]:
        if self.frame:
            return self.frame[2:]
        width, height = self.figure.get_size_inches() * _MM_PER_INCH
        return width, height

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
    """The summary shows the main figures; the appendix shows all."""

    def render(
        self, say: Language, colour: str, kind: Literal["svg", "pdf", "png"], dpi: int = 300
    ) -> bytes:
        with _styled(), warnings.catch_warnings():
            # An SVG's letters are drawn later, by Pango, which falls back on other fonts.
            warnings.filterwarnings("ignore" if kind == "svg" else "error", r"Glyph \d+")
            figure = Figure((self.width / _MM_PER_INCH, self.height / _MM_PER_INCH))
            self.draw(Canvas(figure, say, colour, kind == "svg"))
            for text in figure.findobj(Text):
                text.set_text(printable(text.get_text()))
            file = io.BytesIO()
            figure.savefig(file, format=kind, dpi=dpi, metadata=_NO_CLOCK[kind])
        return slim(file.getvalue().decode()).encode() if kind == "svg" else file.getvalue()


def printable(text: str) -> str:
    """Marks are composed, as the font has them. Control characters would break an SVG file."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", unicodedata.normalize("NFC", text))


@contextmanager
def _styled() -> Iterator[None]:
    _register_fonts()
    with matplotlib.style.context(["default", _STYLE]):
        yield


@cache
def _register_fonts() -> None:
    for file in FONT_FILES.values():
        font_manager.fontManager.addfont(file)
