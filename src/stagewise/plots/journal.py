"""Any figure as a journal asks for it: with panel letters, in grey, at a column's width."""

import io
from dataclasses import replace
from functools import partial
from string import ascii_uppercase

from PIL import Image, ImageColor

from stagewise.plots.canvas import INK, Canvas, Label, Mark, Plot
from stagewise.plots.drawing import render
from stagewise.plots.frames import whole
from stagewise.spec.reports import FigureFormat, FigureSettings
from stagewise.text.language import Language

_COLUMN_MM = {"single": 85.0, "double": 174.0}
# A narrower figure is laid out this wide and then shrunk. At 85 mm, its type is 6 pt.
_NARROWEST_MM = 113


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
        return render(sized.drawn(say, colour), kind, settings.dpi)
    picture = Image.open(io.BytesIO(render(sized.drawn(say, colour), "png", settings.dpi)))
    file = io.BytesIO()
    picture.convert("L" if settings.grey else "RGB").save(
        file, "TIFF", compression="tiff_lzw", dpi=(settings.dpi, settings.dpi)
    )
    return file.getvalue()


def _draw_styled(plot: Plot, settings: FigureSettings, canvas: Canvas) -> None:
    plot.draw(canvas)
    corners = sorted(set(canvas.corners), key=lambda corner: (-round(corner[1]), corner[0]))
    if settings.letters and 1 < len(corners) <= len(ascii_uppercase):
        for letter, (left, top) in zip(ascii_uppercase, corners, strict=False):
            whole(canvas).text(left + 1.8, top - 2.2, letter, INK, weight=600, size=10)
    if settings.grey:
        canvas.marks[:] = map(_in_grey, canvas.marks)


def _in_grey(mark: Mark) -> Mark:
    def grey(colour: str) -> str:
        return "#" + 3 * f"{ImageColor.getcolor(colour, 'L'):02x}"

    if isinstance(mark, Label):
        return replace(mark, colour=grey(mark.colour))
    return replace(mark, face=mark.face and grey(mark.face), edge=mark.edge and grey(mark.edge))


def _draw_scaled(plot: Plot, scale: float, canvas: Canvas) -> None:
    width, height = canvas.size
    plot.draw(replace(canvas, size=(width / scale, height / scale)))
    canvas.marks[:] = (_scaled(mark, scale) for mark in canvas.marks)


def _scaled(mark: Mark, scale: float) -> Mark:
    if isinstance(mark, Label):
        return replace(mark, x=scale * mark.x, y=scale * mark.y, size=scale * mark.size)
    return replace(
        mark,
        lines=[scale * line for line in mark.lines],
        width=scale * mark.width,
        marker_size=scale * mark.marker_size,
        clip=None if mark.clip is None else scale * mark.clip,
    )
