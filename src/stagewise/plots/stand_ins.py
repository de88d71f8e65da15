"""A page is laid out with a blank picture in each figure's place, which is painted over last.

So a template can size and place a figure as it would any picture.
"""

import io
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from PIL import Image

from stagewise.plots.canvas import Canvas

_PIXELS_PER_MM = 96 / 25.4
_COMMENT = re.compile(rb"stagewise:([\w-]+);")


def stand_in(name: str, canvas: Canvas) -> bytes:
    """A JPEG goes into a PDF byte for byte, so its comment tells which figure it stands for."""
    from stagewise.plots.painting import can_paint

    if not can_paint(canvas):
        # WeasyPrint looks for a font that has the letters.
        return canvas.file("svg")
    file = io.BytesIO()
    _blank(canvas.size).save(file, "JPEG", quality=1, comment=f"stagewise:{name};")
    return file.getvalue()


def paint_over(canvases: Mapping[str, Canvas], _document: Any, pdf: Any) -> None:
    """WeasyPrint's `finisher`. A form that fills the unit square takes each picture's place."""
    import pydyf

    from stagewise.plots.painting import Painter

    painter, forms = Painter(), []
    for part in pdf.objects:
        is_jpeg = isinstance(part, pydyf.Stream) and part.extra.get("Filter") == "/DCTDecode"
        comment = is_jpeg and _COMMENT.search(part.data)
        if comment and (canvas := canvases.get(comment[1].decode())):
            width, height = canvas.size
            part.stream, part.compress = [painter.paint(canvas)], True
            part.extra = {
                "Type": "/XObject",
                "Subtype": "/Form",
                "BBox": pydyf.Array([0, 0, width, height]),
                "Matrix": f"[{1 / width:.9f} 0 0 {1 / height:.9f} 0 0]",
            }
            forms.append(part)
    pdf.add_object(resources := painter.resources(pdf))
    for form in forms:
        form.extra["Resources"] = resources.reference


@lru_cache(maxsize=4)
def _blank(size: tuple[float, float]) -> Image.Image:
    """Grey, so that one left unpainted would not pass for an empty figure."""
    width, height = (round(mm * _PIXELS_PER_MM) for mm in size)
    return Image.new("L", (width, height), 128)
