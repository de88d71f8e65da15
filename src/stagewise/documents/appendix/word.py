"""The appendix as a Word file. Tables are in APA layout: three rules, none of them upright."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

from docx import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from stagewise.documents.appendix.contents import Part
from stagewise.plots.canvas import printable
from stagewise.rendering.office import undated
from stagewise.rendering.page import Look
from stagewise.text.direction import keep_order
from stagewise.text.language import Language
from stagewise.text.prose import TextTable
from stagewise.text.symbols import runs

_PAPER_MM = {"A4": (210, 297), "Letter": (215.9, 279.4)}
_MARGIN_MM = 20
_PADDING_PT = 2
_TEXT_PT = 11


def word_document(
    look: Look,
    parts: Sequence[Part],
    pictures: Mapping[str, bytes],
    notices: Sequence[str],
    software: str,
    references: Sequence[str],
) -> bytes:
    say, document = look.say, _blank(look.lab.paper)
    width = _PAPER_MM[look.lab.paper][0] - 2 * _MARGIN_MM

    def section(heading: str, level: int, texts: Sequence[str]) -> None:
        document.add_heading(_shown(heading), level)
        for text in texts:
            paragraph = document.add_paragraph()
            paragraph.paragraph_format.space_after = Pt(6)
            _write(paragraph, text, size=_TEXT_PT)

    section(" · ".join(filter(None, [look.study_title, say("Supplementary material")])), 1, notices)
    section(say("Methods"), 2, [])
    for part in parts:
        if part.methods:
            section(part.title, 3, part.methods)
    section(say("Software"), 3, [software])
    for part in parts:
        gaps = [f"{name}: {'; '.join(text.splitlines())}" for name, text in part.gaps.items()]
        section(part.title, 2, [part.headline, *part.paragraphs, *part.findings, *gaps])
        for number, table in part.tables.items():
            _caption(document, say("Table {number}", number=number), table.title)
            _add_table(document, table, width)
            _note(document, table.note, say)
        for number, plot in part.plots.items():
            _caption(document, say("Figure {number}", number=number), plot.title)
            _add_picture(document, pictures[number], f"{plot.title}. {plot.note}", width)
            _note(document, plot.note, say)
    if references:
        section(say("References"), 2, references)
    file = io.BytesIO()
    document.save(file)
    return undated(file.getvalue())


def _blank(paper: str) -> Any:
    document = Document()
    properties = document.core_properties
    properties.author = properties.comments = ""
    page = document.sections[0]
    page.page_width, page.page_height = map(Mm, _PAPER_MM[paper])
    page.left_margin = page.right_margin = Mm(_MARGIN_MM)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(10)
    style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(2)
    for level in (1, 2, 3):
        document.styles[f"Heading {level}"].font.color.rgb = RGBColor(0, 0, 0)
    return document


def _caption(document: Any, label: str, title: str) -> None:
    number, text = document.add_paragraph(), document.add_paragraph()
    number.add_run(label).bold = True
    number.paragraph_format.space_before = Pt(20)
    text.add_run(_shown(title)).italic = True
    number.paragraph_format.keep_with_next = text.paragraph_format.keep_with_next = True


def _note(document: Any, text: str, say: Language) -> None:
    if text:
        note = document.add_paragraph()
        note.add_run(f"{say('Note')}. ").italic = True
        _write(note, text)


def _add_picture(document: Any, png: bytes, description: str, most_mm: float) -> None:
    paragraph = document.add_paragraph()
    paragraph.paragraph_format.keep_with_next = True
    picture = paragraph.add_run().add_picture(io.BytesIO(png))
    scale = min(1, Mm(most_mm) / picture.width)
    picture.width, picture.height = int(scale * picture.width), int(scale * picture.height)
    for properties in paragraph._p.iter(qn("wp:docPr")):
        properties.set("descr", _shown(description))


def _add_table(document: Any, table: TextTable, width_mm: float) -> None:
    grid = document.add_table(0, len(table.header))
    grid.autofit = False
    # Word's own padding leaves a narrow column no room, and it then breaks inside a number.
    padding, look = OxmlElement("w:tblCellMar"), grid._tbl.tblPr.find(qn("w:tblLook"))
    width = {qn("w:w"): str(Pt(_PADDING_PT).twips), qn("w:type"): "dxa"}
    padding.extend(OxmlElement(f"w:{side}", width) for side in ("left", "right"))
    look.addprevious(padding)
    size = _type_size(table, width_mm)
    for column, share in zip(grid.columns, table.shares(), strict=True):
        column.width = Mm(width_mm * share)
    for index, texts in enumerate([table.header, *table.rows]):
        row = grid.add_row()
        if index == 0:
            row._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
        if index - 1 in table.spanners:
            paragraph = row.cells[0].merge(row.cells[-1]).paragraphs[0]
            paragraph.paragraph_format.keep_with_next = True
            run = paragraph.add_run(_shown(texts[0]))
            run.bold, run.font.size = True, Pt(size)
            continue
        edges = ["top", "bottom"] if index == 0 else ["bottom"] * (index == len(table.rows))
        for column, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            _write(paragraph, text, heading=index == 0, size=size)
            paragraph.paragraph_format.keep_with_next = len(table.rows) < 25
            if column >= table.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if edges:
                borders = OxmlElement("w:tcBorders")
                rule = {qn("w:val"): "single", qn("w:sz"): "6"}
                borders.extend(OxmlElement(f"w:{edge}", rule) for edge in edges)
                cell._tc.get_or_add_tcPr().append(borders)


def _type_size(table: TextTable, width_mm: float) -> int:
    """The largest at which no number is broken. A digit of Times is half an em wide."""
    largest = 8 if table.is_dense else 10
    shares = table.shares()
    fitting = [
        (Mm(width_mm * share).pt - 2 * _PADDING_PT) / (0.55 * len(word))
        for row in table.rows
        for cell, share in list(zip(row, shares, strict=True))[table.text_columns :]
        for word in cell.split(" ")
        if word
    ]
    return max(6, int(min([largest, *fitting])))


def _shown(text: str) -> str:
    return keep_order(printable(text))


def _write(paragraph: Any, text: str, heading: bool = False, size: int = 10) -> None:
    for piece, italic in runs(_shown(text), heading):
        run = paragraph.add_run(piece)
        run.italic, run.font.size = italic, Pt(size)
