"""Figures as a PDF's reader gets them."""

import io

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from stagewise.plots.canvas import Canvas, Label
from stagewise.plots.drawing import render
from stagewise.plots.panel import Panel, round_values
from stagewise.problems import DocumentError
from stagewise.rendering.pdf import Source, write_pdf
from stagewise.text.language import language


def canvas(*marks):
    return Canvas(language("en"), "#14587a", (100, 100), marks=list(marks))


def page(figure):
    html = '<html lang="en"><title>T</title><img alt="A figure" src="figure.svg">'
    return write_pdf(Source(html, (), (), {"figure.svg": lambda: figure}))


def inked(figure):
    """Whether each square mm is dark, as [x, y]."""
    picture = Image.open(io.BytesIO(render(figure, "png", 254))).convert("L").reduce(10)
    return np.asarray(picture)[::-1].T < 200


def test_labels_can_be_searched_and_the_figure_is_no_bitmap():
    text = "VO₂ −1.5 (Åse) \\ <b>"
    [only] = PdfReader(io.BytesIO(page(canvas(Label(50, 50, text, "black"))))).pages
    assert "".join(only.extract_text().split()) == text.replace(" ", "")
    assert not only.images


def test_the_same_figure_gives_the_same_bytes_and_another_its_own_identifier():
    def clipped(text):
        panel = Panel(canvas(Label(50, 50, text, "black")), 20, 20, 60, 60, (0, 1), (0, 1))
        panel.line([0, 2], [0, 1], "black")
        return page(panel.canvas)

    first, again, other = map(clipped, "aab")
    assert first == again
    assert (
        PdfReader(io.BytesIO(first)).trailer["/ID"] != PdfReader(io.BytesIO(other)).trailer["/ID"]
    )


def test_what_leaves_a_panel_is_cut_off_and_not_bent():
    panel = Panel(canvas(), 20, 20, 60, 60, (0, 60), (0, 60))
    panel.line([0, 60], [0, 120], "black", 4)
    panel.dots([50, 70, np.nan], [10, 30, 5], "black", 4)
    ink = inked(panel.canvas)
    assert ink[40, 60] and ink[70, 30]
    assert not ink[60, 60] and not ink[78:].any() and not ink[:, 81:].any()


@pytest.mark.parametrize(
    ("limits", "most", "expected"),
    [
        ((0, 10), 6, [0, 2, 4, 6, 8, 10]),
        ((0, 10), 5, [0, 5, 10]),
        ((90, 210), 5, [100, 125, 150, 175, 200]),
        ((-0.31, 0.11), 5, [-0.3, -0.2, -0.1, 0, 0.1]),
    ],
)
def test_ticks_are_round_and_few_enough(limits, most, expected):
    assert round_values(limits, most) == pytest.approx(expected)


@pytest.mark.parametrize("kind", ["svg", "pdf", "png"])
def test_a_letter_that_no_font_has_is_named(kind):
    with (
        pytest.raises(DocumentError, match=r"U\+13000 EGYPTIAN"),
        pytest.MonkeyPatch.context() as m,
    ):
        m.setattr("stagewise.plots.drawing.font_with", lambda letter: None)
        render(canvas(Label(50, 50, "\U00013000", "black")), kind)
