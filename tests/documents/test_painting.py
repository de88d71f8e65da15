"""Figures as a PDF's reader gets them. matplotlib's own picture is the yardstick."""

import io
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageFilter
from pypdf import PdfReader

from stagewise.plots.canvas import MARKERS, Canvas, Label, Shape
from stagewise.plots.outlines import outlines
from stagewise.plots.painting import can_paint
from stagewise.rendering.pdf import Source, write_pdf
from stagewise.text.language import language

SIZE = 127, 50.8


def canvas(*marks):
    return Canvas(language("en"), "#14587a", SIZE, marks=list(marks))


def page(figure, style="width: 100%"):
    css = f"@page {{ size: {SIZE[0]}mm {SIZE[1]}mm; margin: 0 }} body {{ margin: 0 }}"
    css += "img { display: block; image-rendering: crisp-edges }"
    html = f'<html lang="en"><title>T</title><img alt="A figure" src="figure-0" style="{style}">'
    return write_pdf(Source(html, (css.encode(),), (), {"figure-0": lambda: figure}))


def everything():
    zigzag = np.array([(5, 5), (30, 25), (60, 5), (np.nan, 9), (80, 5), (120, 25)])
    markers = [
        Shape([np.array([(10.0 + 13 * n, 43)])], "#c2570c", 1, "black", 2, (), "butt", marker, 9)
        for n, marker in enumerate([*MARKERS, "<", ">"])
    ]
    return canvas(
        Shape([np.array([(0.0, 0), (50, 0), (50, 20), (0, 20)])], face="#14587a", alpha=0.4),
        Shape([zigzag], edge="#14587a", width=4, dashes=(3, 2)),
        *markers,
        Label(5, 29, "Left", "black", 16, "left"),
        Label(63, 29, "mid", "black", 16, weight=600),
        Label(122, 29, "right", "black", 16, "right", style="italic"),
    )


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
@pytest.mark.parametrize("style", ["width: 100%", "", "height: 50.8mm", None])
def test_a_painted_figure_looks_like_matplotlibs(style):
    figure = everything()
    command = ["pdftoppm", "-r", "300", "-png", "-singlefile", "-"]
    pdf = figure.file("pdf") if style is None else page(figure, style)
    painted = subprocess.run(command, input=pdf, capture_output=True, check=True)
    ours, theirs = _blurred(painted.stdout), _blurred(figure.file("png", 300))
    # A mark that is missing, or a millimetre out of place, differs by over 100 levels.
    assert np.abs(ours - theirs).max() < 60


def _blurred(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB").crop((0, 0, 1500, 600))
    return np.asarray(picture.filter(ImageFilter.BoxBlur(9)), int)


def test_labels_can_be_searched_and_no_picture_is_left():
    texts = ["VO₂ −1.5 (Åse) \\ <b>", "first\nsecond"]
    labels = [Label(60, 10 + 20 * n, text, "black") for n, text in enumerate(texts)]
    [only] = PdfReader(io.BytesIO(page(canvas(*labels)))).pages
    assert only.extract_text().split() == " ".join(texts).split()
    assert not only.images


def test_each_document_has_one_identifier_of_its_own():
    contents = [page(canvas(Label(60, 10, text, "black"))) for text in "aab"]
    first, again, other = (PdfReader(io.BytesIO(c), strict=True).trailer["/ID"] for c in contents)
    assert first == again != other
    assert contents[0].count(b"/ID [") == 1


def test_a_label_that_needs_another_font_is_not_painted():
    assert can_paint(canvas(Label(0, 0, "Müller\n2 ± 1", "black")))
    assert not can_paint(canvas(Label(0, 0, "春", "black")))


def test_a_missing_point_leaves_a_gap():
    line = np.array([(np.nan, 0), (1, 1), (2, 2), (3, np.nan), (4, 4), (5, 5)])
    assert [points[:, 0].tolist() for points, _ in outlines(Shape([line]))] == [[1, 2], [4, 5]]
