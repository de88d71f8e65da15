import io

import pytest
from pypdf import PdfReader
from pytest import approx

from stagewise.documents.pdf import Source, write_pdf
from stagewise.documents.quick_svg import with_quick_elements

SVG = """<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100">
<path d="M 10 20
L 30.5 -4
C 1 2 3 4 5 6
z
" fill="#ff0000"/>
<text font-size="10px" font-family="'Source Sans Pro'" text-anchor="{}" x="100" y="50">100</text>
</svg>"""


def operations(anchor):
    svg = with_quick_elements(SVG.format(anchor).encode())
    assert b"<text" not in svg and b"<path" not in svg
    pdf = write_pdf(
        Source('<html lang="en"><title>A</title><img src="a.svg" alt="A">', (), (), {"a.svg": svg})
    )
    return PdfReader(io.BytesIO(pdf)).pages[0].get_contents().operations


def test_an_outline_has_the_paths_segments():
    drawn = operations("start")
    start = drawn.index(([10, 20], b"m"))
    assert drawn[start + 1 : start + 5] == [
        *(([30.5, -4], b"l"), ([1, 2, 3, 4, 5, 6], b"c"), ([], b"h"), ([], b"f"))
    ]


# Each of the font's digits is 0.497 em wide.
@pytest.mark.parametrize(("anchor", "x"), [("start", 100), ("middle", 92.545), ("end", 85.09)])
def test_a_label_is_aligned_on_its_anchor(anchor, x):
    (matrix,) = [numbers for numbers, operator in operations(anchor) if operator == b"Tm"]
    assert matrix[4:] == approx([x, 50], abs=0.01)
