"""A canvas's marks as a file, through matplotlib. Only what renders a figure imports this."""

import io
import warnings
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import LoadFlags
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from stagewise.figures.canvas import FONT, FONT_FILES, FileKind, Label, Mark, Shape
from stagewise.figures.svg import slim

_MM_PER_INCH = 25.4
_LEFT_OF_ANCHOR = {"left": 0, "center": 0.5, "right": 1}
# Whatever a user's own matplotlibrc says.
_STYLE: dict[Any, Any] = {
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "path.simplify": True,
    "path.simplify_threshold": 1 / 9,
    "path.sketch": None,
    "path.effects": [],
    "savefig.bbox": None,
    "savefig.transparent": False,
    "text.usetex": False,
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "stagewise",
    "svg.id": None,
    "pdf.fonttype": 42,
    "pdf.use14corefonts": False,
}
_NO_CLOCK: dict[str, dict[str, None]] = {
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
    "pdf": {"CreationDate": None},
    "png": {},
}


def render(marks: Sequence[Mark], size: tuple[float, float], kind: FileKind, dpi: int) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # An SVG's letters are drawn later, by Pango, which falls back on other fonts.
        warnings.filterwarnings("ignore" if kind == "svg" else "error", r"Glyph \d+")
        inches = size[0] / _MM_PER_INCH, size[1] / _MM_PER_INCH
        figure = Figure(inches, frameon=kind != "svg")
        figure.add_artist(_Marks(marks, is_svg=kind == "svg"))
        file = io.BytesIO()
        figure.savefig(file, format=kind, dpi=dpi, metadata=_NO_CLOCK[kind], facecolor="white")
    return slim(file.getvalue().decode()).encode() if kind == "svg" else file.getvalue()


class _Marks(Artist):
    """One artist for all marks, since making one for each takes longer than drawing it."""

    def __init__(self, marks: Sequence[Mark], is_svg: bool) -> None:
        super().__init__()
        self._marks, self._is_svg = marks, is_svg

    def draw(self, renderer: RendererBase) -> None:
        per_point: Any = renderer.points_to_pixels(1)
        from_mm = Affine2D().scale(per_point * 72 / _MM_PER_INCH)
        for shape in self._marks:
            if isinstance(shape, Shape):
                _draw_shape(shape, renderer, from_mm)
        text = Text(transform=from_mm, figure=self.figure, clip_on=False)
        for label in self._marks:
            if isinstance(label, Label):
                self._draw_label(label, text, renderer, from_mm)

    def _draw_label(self, label: Label, text: Text, renderer: RendererBase, mm: Affine2D) -> None:
        font = _font(label.size, label.weight, label.style)
        text.set_position((label.x, label.y))
        text.set_horizontalalignment(label.ha)
        if self._is_svg and "\n" not in label.text:
            # WeasyPrint makes a group of each label that it aligns, which doubles the label's cost.
            advances = [_advance(letter, label.weight, label.style) for letter in label.text]
            if all(advances):
                width = sum(advances) * label.size * _MM_PER_INCH / 72
                text.set_x(label.x - width * _LEFT_OF_ANCHOR[label.ha])
                text.set_horizontalalignment("left")
            x, y = mm.transform(text.get_position())
            pen = renderer.new_gc()
            pen.set_foreground(label.colour)
            down = renderer.get_canvas_width_height()[1] - y
            renderer.draw_text(pen, x, down, label.text, font, 0, mtext=text)
        else:
            text.set(text=label.text, color=label.colour, fontproperties=font)
            text.draw(renderer)


def _draw_shape(shape: Shape, renderer: RendererBase, from_mm: Affine2D) -> None:
    pen = renderer.new_gc()
    pen.set_foreground(shape.edge or "none")
    pen.set_linewidth(shape.width if shape.edge else 0)
    pen.set_joinstyle("round")
    pen.set_capstyle(shape.capstyle)
    if shape.dashes:
        pen.set_dashes(0, [length * shape.width for length in shape.dashes])
    if shape.marker:
        outline = _outline(shape.marker).transformed(Affine2D().scale(shape.marker_size))
        paths = [Path(outline.vertices + centre, outline.codes) for centre in shape.lines[0]]
    else:
        paths = [Path(line) for line in shape.lines]
    face = to_rgba(shape.face, shape.alpha) if shape.face else None
    renderer.draw_path(pen, Path.make_compound_path(*paths), from_mm, face)
    pen.restore()


@cache
def _outline(marker: str) -> Path:
    if marker == "o":
        # Four Bézier arcs are as round as the eye can tell, and half the work of eight.
        return Path.arc(0, 360, 4).transformed(Affine2D().scale(0.5))
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform())


@lru_cache(maxsize=2000)
def text_size(text: str, size: float, weight: int, style: str = "normal") -> tuple[float, ...]:
    """One line's width, height and descent in mm."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+")
        points = text_to_path.get_text_width_height_descent(text, _font(size, weight, style), False)
    return tuple(float(length) * _MM_PER_INCH / 72 for length in points)


@cache
def _advance(letter: str, weight: int, style: str) -> float:
    """In ems, as WeasyPrint sets an SVG's letters: one by one. 0 where the font lacks it."""
    font = font_manager.get_font(font_manager.findfont(_font(100, weight, style)))
    font.set_size(100, 72)
    if not font.get_char_index(ord(letter)):
        return 0
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100


@cache
def _font(size: float, weight: int, style: Any) -> FontProperties:
    _register_fonts()
    return FontProperties(family=FONT, style=style, weight=weight, stretch="normal", size=size)


@cache
def _register_fonts() -> None:
    for file in FONT_FILES.values():
        font_manager.fontManager.addfont(file)
