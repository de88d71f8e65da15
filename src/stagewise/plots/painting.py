"""Paints figures straight into a PDF (ISO 32000-1, chapters 8 and 9).

As SVG, an athlete's figures took a quarter of the report's time: WeasyPrint lays out their text
letter by letter.
"""

import hashlib
import io
from collections import defaultdict
from functools import cache
from typing import Any

import pydyf
from PIL import ImageColor

from stagewise.plots.canvas import Canvas, Label, Shape
from stagewise.plots.outlines import outlines
from stagewise.plots.typeface import MM_PER_POINT, Cut, glyph, line_width, subset

_LEFT_OF_ANCHOR = {"left": 0, "center": 0.5, "right": 1}
_LINE_SPACING = 1.2
# The most that one block of a character map may hold.
_MAPPED_AT_ONCE = 100


def can_paint(canvas: Canvas) -> bool:
    """Not where a label needs another font."""
    return all(
        glyph(letter, label.cut)[0]
        for label in canvas.labels
        for letter in label.text.replace("\n", "")
    )


def pdf_file(canvas: Canvas) -> bytes:
    """A figure alone, on a page of its own size."""
    pdf, painter, scale = pydyf.PDF(), Painter(), 1 / MM_PER_POINT
    content = pydyf.Stream([f"{scale} 0 0 {scale} 0 0 cm", painter.paint(canvas)], compress=True)
    pdf.add_object(content)
    page = {
        "Type": "/Page",
        "Parent": pdf.pages.reference,
        "MediaBox": pydyf.Array([0, 0, *(mm * scale for mm in canvas.size)]),
        "Contents": content.reference,
        "Resources": painter.resources(pdf),
    }
    pdf.add_page(pydyf.Dictionary(page))
    pdf.write(file := io.BytesIO(), b"1.4")
    return file.getvalue()


class Painter:
    """One document's figures, which share their fonts."""

    def __init__(self) -> None:
        self._letters: dict[Cut, set[str]] = defaultdict(set)
        self._opacities: set[int] = set()

    def paint(self, canvas: Canvas) -> bytes:
        """The operators, in mm from the bottom left."""
        steps = [*map(self._shape, canvas.shapes), "BT", *map(self._label, canvas.labels), "ET"]
        return "\n".join(["1 j", *steps]).encode()

    def resources(self, pdf: Any) -> Any:
        """All that the figures painted so far refer to."""
        fonts = {
            _name(cut): _font(pdf, sorted(letters), cut) for cut, letters in self._letters.items()
        }
        states = {f"a{n}": pydyf.Dictionary({"ca": n / 100}) for n in sorted(self._opacities)}
        return pydyf.Dictionary(
            {"Font": pydyf.Dictionary(fonts), "ExtGState": pydyf.Dictionary(states)}
        )

    def _shape(self, shape: Shape) -> str:
        steps, width = ["q"], shape.width * MM_PER_POINT
        if shape.face:
            steps.append(f"{_rgb(shape.face)} rg")
        if shape.alpha < 1:
            self._opacities.add(percent := round(100 * shape.alpha))
            steps.append(f"/a{percent} gs")
        if edge := shape.width and shape.edge:
            dashes = " ".join(f"{length * width:.3f}" for length in shape.dashes)
            cap = int(shape.capstyle == "round")
            steps.append(f"{_rgb(edge)} RG {width:.3f} w {cap} J [{dashes}] 0 d")
        path = "".join(
            _operators(len(points), joining) % tuple(points.ravel().tolist())
            for points, joining in outlines(shape)
        )
        finish = ("B" if edge else "f") if shape.face else ("S" if edge else "n")
        return f"{' '.join(steps)}\n{path}{finish} Q" if path else ""

    def _label(self, label: Label) -> str:
        em = label.size * MM_PER_POINT
        steps = [f"{_rgb(label.colour)} rg /{_name(label.cut)} {em:.3f} Tf"]
        lines = label.text.split("\n")
        for number, line in enumerate(lines, start=1):
            self._letters[label.cut].update(line)
            x = label.x - _LEFT_OF_ANCHOR[label.ha] * line_width(line, label.size, label.cut)
            y = label.y + (len(lines) - number) * _LINE_SPACING * em
            glyphs = "".join(f"{glyph(letter, label.cut)[0]:04x}" for letter in line)
            steps.append(f"1 0 0 1 {x:.2f} {y:.2f} Tm <{glyphs}> Tj")
        return " ".join(steps)


def _operators(points: int, joining: str) -> str:
    """With gaps for the coordinates. A hundredth of a mm is finer than any printer."""
    point = "%.2f %.2f "
    if joining == "curved":
        return f"{point}m {f'{point * 3}c ' * (points // 3)}h\n"
    return f"{point}m {f'{point}l ' * (points - 1)}{'' if joining == 'open' else 'h'}\n"


@cache
def _rgb(colour: str) -> str:
    return " ".join(f"{level / 255:.4f}" for level in ImageColor.getrgb(colour))


def _name(cut: Cut) -> str:
    return f"{cut[0]}{cut[1]}"


def _font(pdf: Any, letters: list[str], cut: Cut) -> bytes:
    """A composite font, whose codes are the glyphs' numbers."""

    def added(part: Any) -> bytes:
        pdf.add_object(part)
        return bytes(part.reference)

    name, file = subset(letters, cut)
    # A subset's name begins with six capitals that tell it from other subsets.
    tag = "".join(chr(ord("A") + byte % 26) for byte in hashlib.sha256(file).digest()[:6])
    name, is_italic = f"/{tag}+{name}", cut[0] == "italic"
    widths = dict(glyph(letter, cut) for letter in letters)
    descriptor = {
        "Type": "/FontDescriptor",
        "FontName": name,
        "FontFile2": added(pydyf.Stream([file], {"Length1": len(file)}, compress=True)),
        # Viewers need these only to select text, and to stand in for a font that is not embedded.
        "Flags": 4 + 64 * is_italic,
        "FontBBox": pydyf.Array([-500, -300, 2200, 1000]),
        "ItalicAngle": -11 * is_italic,
        "Ascent": 984,
        "Descent": -273,
        "CapHeight": 660,
        "StemV": 80,
    }
    glyphs = {
        "Type": "/Font",
        "Subtype": "/CIDFontType2",
        "BaseFont": name,
        "CIDSystemInfo": "<</Registry (Adobe) /Ordering (Identity) /Supplement 0>>",
        "CIDToGIDMap": "/Identity",
        "FontDescriptor": added(pydyf.Dictionary(descriptor)),
        "W": pydyf.Array(f"{number} [{1000 * width:.0f}]" for number, width in widths.items()),
    }
    font = {
        "Type": "/Font",
        "Subtype": "/Type0",
        "BaseFont": name,
        "Encoding": "/Identity-H",
        "DescendantFonts": pydyf.Array([added(pydyf.Dictionary(glyphs))]),
        "ToUnicode": added(pydyf.Stream([_letter_map(letters, cut)], compress=True)),
    }
    return added(pydyf.Dictionary(font))


def _letter_map(letters: list[str], cut: Cut) -> str:
    """Lets a reader search and copy the labels."""
    # Where letters share a glyph, as two kinds of space do, the plainer one stands for it.
    plain = {glyph(letter, cut)[0]: letter for letter in reversed(letters)}
    pairs = [f"<{n:04x}> <{letter.encode('utf-16-be').hex()}>" for n, letter in plain.items()]
    blocks = [pairs[n : n + _MAPPED_AT_ONCE] for n in range(0, len(pairs), _MAPPED_AT_ONCE)]
    return "\n".join(
        [
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap",
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def",
            "/CMapName /Adobe-Identity-UCS def /CMapType 2 def",
            "1 begincodespacerange\n<0000> <ffff>\nendcodespacerange",
            *("\n".join([f"{len(block)} beginbfchar", *block, "endbfchar"]) for block in blocks),
            "endcmap CMapName currentdict /CMap defineresource pop end end",
        ]
    )
