"""Any figure as a journal asks for it: with panel letters, in grey, at a column's width."""

import io
from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import Any

from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch
from matplotlib.text import Text
from matplotlib.transforms import Affine2D
from PIL import Image

from stagewise.figures.canvas import INK, Canvas, Plot
from stagewise.figures.panel import Panel
from stagewise.spec.reports import FigureFormat, FigureSettings
from stagewise.wording.language import Language

_COLUMN_MM = {"single": 85.0, "double": 174.0}
# A narrower figure is laid out this wide and then shrunk. At 85 mm, its type is 6 pt.
_NARROWEST_MM = 113
# The shares of red, green and blue in a colour's brightness, from ITU-R BT.601.
_LUMA = (0.299, 0.587, 0.114)


def styled(plot: Plot, settings: FigureSettings) -> Plot:
    return replace(plot, draw=partial(_draw_styled, plot, settings))


def figure_file(
    plot: Plot, settings: FigureSettings, kind: FigureFormat, say: Language, colour: str
) -> bytes:
    width = _COLUMN_MM[settings.width] if isinstance(settings.width, str) else settings.width
    scale = min(1, width / _NARROWEST_MM)
    sized = replace(
        plot, draw=partial(_draw_scaled, plot, scale), width=width, height=scale * plot.height
    )
    if kind != "tiff":
        return sized.render(say, colour, kind, settings.dpi)
    picture = Image.open(io.BytesIO(sized.render(say, colour, "png", settings.dpi)))
    file = io.BytesIO()
    picture.convert("L" if settings.grey else "RGB").save(
        file, "TIFF", compression="tiff_lzw", dpi=(settings.dpi, settings.dpi)
    )
    return file.getvalue()


def _draw_styled(plot: Plot, settings: FigureSettings, canvas: Canvas) -> None:
    plot.draw(canvas)
    corners = sorted(set(canvas.corners), key=lambda corner: (-round(corner[1]), corner[0]))
    if settings.letters and 1 < len(corners) <= len(ascii_uppercase):
        whole = Panel(canvas, 0, 0, *canvas.size, (0, 1), (0, 1))
        for letter, (left, top) in zip(ascii_uppercase, corners, strict=False):
            whole.box(left, top - 4.2, left + 3.6, top - 0.2, "white")
            whole.text(left + 1.8, top - 2.2, letter, INK, weight=600, size=10)
    for artist in canvas.figure.artists if settings.grey else ():
        if isinstance(artist, Text):
            artist.set_color(_grey(artist.get_color()))
        elif isinstance(artist, PathPatch):
            artist.set_facecolor(_grey(artist.get_facecolor()))
            artist.set_edgecolor(_grey(artist.get_edgecolor()))


def _grey(colour: Any) -> tuple[float, float, float, float]:
    *channels, alpha = to_rgba(colour)
    level = min(1, sum(share * channel for share, channel in zip(_LUMA, channels, strict=True)))
    return level, level, level, alpha


def _draw_scaled(plot: Plot, scale: float, canvas: Canvas) -> None:
    width, height = canvas.size
    plot.draw(replace(canvas, frame=(0, 0, width / scale, height / scale)))
    for artist in canvas.figure.artists if scale < 1 else ():
        artist.set_transform(artist.get_transform() + Affine2D().scale(scale))
        if isinstance(artist, Text):
            artist.set_fontsize(scale * float(artist.get_fontsize()))
        elif isinstance(artist, PathPatch):
            artist.set_linewidth(scale * artist.get_linewidth())
