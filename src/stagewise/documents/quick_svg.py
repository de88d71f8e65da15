"""Two SVG elements of our own, which WeasyPrint draws several times faster than the usual ones.

WeasyPrint lays out a `<text>` letter by letter and parses a `<path>` number by number. A figure's
labels and outlines need neither, and a whole label also keeps its kerning. This leans on
WeasyPrint's internals, which is why its major version is pinned.
"""

import math
import re
from typing import Any

_LABEL = re.compile(r"<text ([^>]*>[^<]+)</text>")
# A path with an id or without a style is a marker's or a clip's, which WeasyPrint must read itself.
_OUTLINE = re.compile(r'<path (?=d="[MLCz\d\s.-]+" )')
_SEGMENT = re.compile(r"([MLCz])([\d\s.-]*)")
_OPERATORS = {"M": "m", "L": "l", "C": "c", "z": "h"}
_ANCHORS = {"middle": 0.5, "end": 1.0}


def with_quick_elements(svg: bytes) -> bytes:
    return _OUTLINE.sub("<outline ", _LABEL.sub(r"<label \1</label>", svg.decode())).encode()


def teach(weasyprint: Any) -> None:
    weasyprint.svg.TAGS.update(outline=_draw_outline, label=_draw_label)


def _draw_outline(svg: Any, node: Any, font_size: float) -> None:
    """PDF has the same segments as SVG, with the operator after its numbers."""
    segments = _SEGMENT.findall(node.get("d", ""))
    fill, stroke = svg.set_graphical_state(node, font_size)
    operations = (" ".join([*numbers.split(), _OPERATORS[kind]]) for kind, numbers in segments)
    svg.stream.stream.append("\n".join(operations).encode())
    svg.fill_stroke(fill, stroke)


def _draw_label(svg: Any, node: Any, font_size: float) -> None:
    from weasyprint.css.properties import INITIAL_VALUES
    from weasyprint.draw.text import draw_emojis, draw_first_line
    from weasyprint.matrix import Matrix
    from weasyprint.svg.text import Style, TextBox
    from weasyprint.svg.utils import color
    from weasyprint.text.line_break import split_first_line

    style = Style(
        INITIAL_VALUES,
        font_family=[node.get("font-family").strip("'")],
        font_style=node.get("font-style", "normal"),
        font_weight=int(node.get("font-weight", 400)),
        font_size=font_size,
    )
    style.font_config = svg.font_config
    layout, _, _, width, _, baseline = split_first_line(node.text, style, svg.context, math.inf, 0)
    x = float(node.get("x", 0)) - width * _ANCHORS.get(node.get("text-anchor"), 0)
    y = float(node.get("y", 0))
    box = TextBox(layout, style)
    box.baseline = baseline

    svg.stream.set_color(color(node.get("fill", "black")))
    svg.stream.begin_text()
    layout.reactivate(style)
    emojis = draw_first_line(svg.stream, box, "none", "none", Matrix(d=-1, e=x, f=y))
    svg.stream.end_text()
    draw_emojis(svg.stream, style, x, y, emojis)
