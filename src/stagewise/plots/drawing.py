"""Renders a canvas with matplotlib: as SVG for a page, or as a file for a journal."""

import io
from functools import cache
from typing import Any, cast

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform

from stagewise.plots.canvas import Canvas, FileKind, Label, Shape
from stagewise.plots.typeface import (
    FONT,
    FONT_FILES,
    MM_PER_POINT,
    Cut,
    font_with,
    lacking,
    line_width,
    no_font_has,
)
from stagewise.problems import DocumentError
from stagewise.text.language import NBSP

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


def render(canvas: Canvas, kind: FileKind, dpi: int = 300) -> bytes:
    with matplotlib.rc_context(_STYLE):
        if kind == "svg":
            size = (round(length / MM_PER_POINT, 2) for length in canvas.size)
            renderer = cast(Any, RendererSVG)(*size, svg := io.StringIO(), metadata=_NO_CLOCK[kind])
            _Marks(canvas).draw(renderer)
            renderer.finalize()
            return svg.getvalue().encode()
        figure, file = _figure(np.divide(canvas.size, _MM_PER_INCH)), io.BytesIO()
        figure.add_artist(_Marks(canvas))
        figure.savefig(file, format=kind, dpi=dpi, metadata=_NO_CLOCK[kind], facecolor="white")
    return file.getvalue()


def _figure(inches: Any = None) -> Any:
    # Most pages need no Figure, and all that it imports slows every garbage collection.
    from matplotlib.figure import Figure

    return Figure(inches, dpi=72, frameon=True)


class _Marks(Artist):
    """One artist for all marks, since making one for each takes longer than drawing it."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self._canvas = canvas

    def draw(self, renderer: RendererBase) -> None:
        per_point: Any = renderer.points_to_pixels(1)
        from_mm = Affine2D().scale(per_point / MM_PER_POINT)
        for shape in self._canvas.shapes:
            _draw_shape(shape, renderer, from_mm)
        is_svg = isinstance(renderer, RendererSVG)
        for label in self._canvas.labels:
            if is_svg and "\n" not in label.text and not lacking(label.text, label.cut):
                _draw_svg_line(label, renderer, from_mm)
            else:
                self._draw_label(label, renderer, from_mm)

    def _draw_label(self, label: Label, renderer: RendererBase, from_mm: Affine2D) -> None:
        # Few other fonts have a semibold or an italic.
        cut = ("normal", 400) if lacking(label.text, label.cut) else label.cut
        others = tuple(dict.fromkeys(map(_family_with, lacking(label.text, cut))))
        text = Text(label.x, label.y, label.text, color=label.colour, ha=label.ha, clip_on=False)
        font = _font(label.size, cut, others)
        text.set(transform=from_mm, figure=self.figure or _figure(), fontproperties=font)
        # WeasyPrint sets an SVG's letters one by one from the left, which would reverse Hebrew and
        # leave Arabic unjoined. So other scripts go into it as outlines.
        with matplotlib.rc_context({"svg.fonttype": "path" if others else "none"}):
            text.draw(renderer)


def _draw_svg_line(label: Label, renderer: RendererBase, from_mm: Affine2D) -> None:
    """Places the line by its left end, since WeasyPrint takes twice as long over an aligned one."""
    left = label.x - _LEFT_OF_ANCHOR[label.ha] * line_width(label.text, label.size, label.cut)
    x, y = from_mm.transform((left, label.y)).round(2)
    pen = renderer.new_gc()
    pen.set_foreground(label.colour)
    down = renderer.get_canvas_width_height()[1] - y
    # Or WeasyPrint would make one space of two.
    text = label.text.replace("  ", f" {NBSP}")
    renderer.draw_text(pen, x, down, text, _font(label.size, label.cut), 0)


def _draw_shape(shape: Shape, renderer: RendererBase, from_mm: Affine2D) -> None:
    pen = renderer.new_gc()
    pen.set_foreground(shape.edge or "none")
    pen.set_linewidth(shape.width if shape.edge else 0)
    pen.set_joinstyle("round")
    pen.set_capstyle(shape.capstyle)
    if shape.dashes:
        pen.set_dashes(0, [length * shape.width for length in shape.dashes])
    if shape.clip is not None:
        pen.set_clip_rectangle(Bbox(from_mm.transform(shape.clip)))
    if shape.marker:
        marker = _marker(shape.marker)
        points = shape.marker_size * np.asarray(marker.vertices)
        paths = [Path(points + centre, marker.codes) for centre in shape.lines[0]]
    else:
        paths = [Path(line) for line in shape.lines]
    path = Path.make_compound_path(*paths)
    # Further digits cannot be seen, but would be written, read and compressed.
    path.vertices = from_mm.transform(path.vertices).round(2)
    face = to_rgba(shape.face, shape.alpha) if shape.face else None
    renderer.draw_path(pen, path, IdentityTransform(), face)
    pen.restore()


@cache
def _marker(name: str) -> Path:
    """The marker's outline, 1 wide."""
    if name == "o":
        # Four arcs are as round as the eye can tell, and half the work of the usual eight.
        return Path.arc(0, 360, 4).transformed(Affine2D().scale(0.5))
    style = MarkerStyle(name)
    return style.get_path().transformed(style.get_transform())


@cache
def _font(size: float, cut: Cut, others: tuple[str, ...] = ()) -> FontProperties:
    _family(FONT_FILES[cut])
    style: Any = cut[0]
    families = [FONT, *others]
    return FontProperties(family=families, style=style, weight=cut[1], stretch="normal", size=size)


def _family_with(letter: str) -> str:
    if file := font_with(letter):
        return _family(file)
    raise DocumentError(no_font_has(letter))


@cache
def _family(file: str) -> str:
    """Makes a font known to matplotlib, and gives its family's name."""
    font_manager.fontManager.addfont(file)
    return font_manager.get_font(file).family_name
