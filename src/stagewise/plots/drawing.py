"""A figure as a file of its own, through matplotlib: for a journal, or the local page."""

import io
import warnings
from functools import cache
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from stagewise.data.table import Floats
from stagewise.plots.canvas import Canvas, FileKind, Shape
from stagewise.plots.outlines import Joining, outlines
from stagewise.plots.typeface import FONT, FONT_FILES, MM_PER_POINT, Cut

_MM_PER_INCH = 25.4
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


def render(canvas: Canvas, kind: FileKind, dpi: int) -> bytes:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # An SVG's letters are drawn later, by Pango, which falls back on other fonts.
        warnings.filterwarnings("ignore" if kind == "svg" else "error", r"Glyph \d+")
        inches = canvas.size[0] / _MM_PER_INCH, canvas.size[1] / _MM_PER_INCH
        figure = Figure(inches, frameon=kind != "svg")
        figure.add_artist(_Marks(canvas))
        file = io.BytesIO()
        figure.savefig(file, format=kind, dpi=dpi, metadata=_NO_CLOCK[kind], facecolor="white")
    return file.getvalue()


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
        text = Text(transform=from_mm, figure=self.figure, clip_on=False)
        for label in self._canvas.labels:
            text.set(text=label.text, position=(label.x, label.y), ha=label.ha, color=label.colour)
            text.set_fontproperties(_font(label.size, label.cut))
            text.draw(renderer)


def _draw_shape(shape: Shape, renderer: RendererBase, from_mm: Affine2D) -> None:
    pen = renderer.new_gc()
    pen.set_foreground(shape.edge or "none")
    pen.set_linewidth(shape.width if shape.edge else 0)
    pen.set_joinstyle("round")
    pen.set_capstyle(shape.capstyle)
    if shape.dashes:
        pen.set_dashes(0, [length * shape.width for length in shape.dashes])
    paths = [_path(points, joining) for points, joining in outlines(shape)]
    face = to_rgba(shape.face, shape.alpha) if shape.face else None
    renderer.draw_path(pen, Path.make_compound_path(*paths), from_mm, face)
    pen.restore()


def _path(points: Floats, joining: Joining) -> Path:
    if joining == "open":
        return Path(points)
    step = Path.CURVE4 if joining == "curved" else Path.LINETO
    codes = [Path.MOVETO, *[step] * (len(points) - 1), Path.CLOSEPOLY]
    return Path(np.vstack([points, points[0]]), codes)


@cache
def _font(size: float, cut: Cut) -> FontProperties:
    _register_fonts()
    style: Any = cut[0]
    return FontProperties(family=FONT, style=style, weight=cut[1], stretch="normal", size=size)


@cache
def _register_fonts() -> None:
    for file in FONT_FILES.values():
        font_manager.fontManager.addfont(file)
