"""Lays documents out in this process, and checks what a reader would see on their pages."""

import io
from dataclasses import dataclass
from itertools import combinations
from unittest import mock

from matplotlib.transforms import Bbox
from PIL import Image
from support import write_files

from stagewise.data.files.reading import read_table
from stagewise.documents.plan import plan_documents
from stagewise.kinds import kind_of, load_spec
from stagewise.plots import drawing
from stagewise.plots.typeface import line_width
from stagewise.rendering import pdf
from stagewise.rendering.assets import load_assets
from stagewise.study import analyse_study

TEST_A = {100: 1.0, 150: 1.1, 200: 1.6, 250: 3.1, 300: 6.2}


def stage_rows(subject, test, lactate, scale=1, rest=""):
    """Rows of id, test, load, lactate and a heart rate that rises from 110, in test A by 20."""
    step = min(20, 90 // len(lactate) + 2)
    return "".join(
        f"{subject},{test},{load * scale:g},{value},{110 + step * n}{rest}\n"
        for n, (load, value) in enumerate(lactate.items())
    )


def lab(folder, rows, keys="", top="", columns=""):
    """A spec for `rows`, with further `keys` for the analysis and `top` for the spec."""
    spec = (
        "data: {steps: {file: steps.csv}}\n"
        "analyses:\n  lactate:\n    kind: lactate\n    data: steps\n    subject: id\n"
        "    test: test\n    intensity: load\n    lactate: lactate\n    heart_rate: pulse\n"
        + "".join(f"    {line}\n" for line in keys.splitlines())
        + top
    )
    return write_files(folder, spec=spec, steps=f"id,test,load,lactate,pulse{columns}\n{rows}")


def analysed(path):
    spec = load_spec(path)
    return analyse_study(spec, lambda data: read_table(data, spec.folder))


def worded_tables(result):
    return kind_of(result.settings).exported(result)


def jobs(path):
    study = analysed(path)
    return {job.path: job for job in plan_documents(study, load_assets(study.spec))}


@dataclass
class Seen:
    pages: list[str]
    figure_text: list[str]

    @property
    def text(self):
        return " ".join(self.pages)


def look_at(job):
    """Renders the job, asserts that its layout is sound, and returns the text on its pages."""
    laid_out, labels, canvases = [], [], {}
    lay_out, save = pdf.lay_out, drawing.render

    def keep_pages(source):
        laid_out.append(lay_out(source := source.drawn()))
        labels.extend(
            text for svg in source.svgs.values() for text in _checked_labels(canvases[svg])
        )
        return mock.Mock(write_pdf=lambda **options: b"")

    def spare_pixels(canvas, kind, dpi=300):
        if kind == "svg":
            canvases[svg := save(canvas, kind, dpi)] = canvas
            return svg
        Image.new("L", (1, 1)).save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    with (
        mock.patch.object(pdf, "lay_out", keep_pages),
        mock.patch.object(drawing, "render", spare_pixels),
    ):
        job.render()
    return Seen([_checked_text(page._page_box) for page in laid_out[-1].pages], labels)


def _extent(label):
    """In hundredths of an inch."""
    lines = label.text.split("\n")
    width = max(line_width(line, label.size, label.cut) for line in lines)
    em = label.size * 25.4 / 72
    left = label.x - width * {"left": 0, "center": 0.5, "right": 1}[label.ha]
    height = em * (1.2 * len(lines) - 0.27)
    return Bbox(Bbox.from_bounds(left, label.y - 0.21 * em, width, height).get_points() / 0.254)


def _checked_labels(canvas):
    boxes, size = [(label.text, _extent(label)) for label in canvas.labels], canvas.size
    frame = Bbox.from_bounds(0, 0, size[0] / 0.254, size[1] / 0.254).padded(1.5)
    for text, box in boxes:
        assert frame.contains(*box.p0) and frame.contains(*box.p1), f"{text!r} leaves its figure"
    for (one, first), (other, second) in combinations(boxes, 2):
        assert not first.padded(-1.5).overlaps(second.padded(-1.5)), f"{one!r} covers {other!r}"
    return [text for text, _ in boxes]


def _checked_text(page):
    from weasyprint.formatting_structure import boxes

    body = page.children[0]
    shown = [
        box
        for box in body.descendants(placeholders=True)
        if isinstance(box, boxes.TextBox | boxes.ReplacedBox)
        and box.style["visibility"] == "visible"
        and getattr(box, "text", "picture").strip()
    ]
    assert shown, "a page is empty"
    assert shown[-1].element_tag not in ("h1", "h2", "h3"), "a heading is stranded"
    left, top = page.content_box_x(), page.content_box_y()
    for box in shown:
        inside = (
            box.position_x >= left - 1
            and box.position_x + box.width <= left + page.width + 4
            and box.position_y + box.height <= top + page.height + 3
        )
        assert inside, f"{box} leaves the page"
    lines = [box for box in shown if isinstance(box, boxes.TextBox)]
    for one, other in combinations(lines, 2):
        level = abs(one.position_y + one.baseline - other.position_y - other.baseline) < 5
        start = max(one.position_x, other.position_x)
        end = min(one.position_x + one.width, other.position_x + other.width)
        assert not (level and end - start > 3), f"{one.text!r} covers {other.text!r}"
    return " ".join(" ".join(box.text for box in lines).split())
