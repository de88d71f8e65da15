"""An appendix's files, and all the text that a stranger could find in them."""

import io
import zipfile
from dataclasses import dataclass
from unittest import mock

from docx import Document
from pages import TEST_A, jobs, stage_rows
from pypdf import PdfReader

from stagewise.documents.appendix import files as appendix

NAMES = ["Ann Berg", "Bo Lind", "Cara Voss", "Dag Moen", "Eva Sund", "Finn Aas"]


def squad(tests=(1, 2, 3), names=NAMES, rest=lambda index: ""):
    """Rows for `pages.lab`, in which each athlete improves at a rate of their own."""
    return "".join(
        stage_rows(name, test, TEST_A, 1 + i / 19 + n * (i + 1 + (n * i) % 3) / 100, rest(i))
        for i, name in enumerate(names)
        for n, test in enumerate(tests, 1)
    )


@dataclass
class Drafted:
    """An appendix that was not laid out or drawn."""

    parts: list
    files: dict

    @property
    def tables(self):
        return [table for part in self.parts for table in part.tables.values()]

    @property
    def plots(self):
        return [plot for part in self.parts for plot in part.plots.values()]

    @property
    def text(self):
        return everything_in(self.files)


def drafted(spec, name="paper"):
    """With the page's HTML in place of the PDF, and no figures."""
    parts, make_parts = [], appendix.make_parts

    def keep(*arguments):
        parts.extend(make_parts(*arguments))
        return parts

    with (
        mock.patch.object(appendix, "make_parts", keep),
        mock.patch.object(appendix, "write_pdf", lambda source: source.html.encode()),
        mock.patch.object(appendix, "figure_file", lambda *_: b""),
        mock.patch("stagewise.documents.appendix.word._add_picture"),
    ):
        return Drafted(parts, jobs(spec)[f"{name}.pdf"].render())


def everything_in(files):
    """Paths, pages, metadata, text alternatives, and every part of the Word file."""
    texts = list(files)
    for path, content in files.items():
        if content.startswith(b"%PDF"):
            pdf = PdfReader(io.BytesIO(content))
            numbers = [*pdf.xref_objStm, *(n for table in pdf.xref.values() for n in table)]
            texts += [str(pdf.get_object(number)) for number in numbers]
            texts += [page.extract_text() for page in pdf.pages]
            if "/Metadata" in pdf.root_object:
                texts.append(pdf.root_object["/Metadata"].get_data().decode())
        elif path.endswith(".docx"):
            with zipfile.ZipFile(io.BytesIO(content)) as word:
                texts += [word.read(n).decode() for n in word.namelist() if n.endswith(".xml")]
            texts += [paragraph.text for paragraph in Document(io.BytesIO(content)).paragraphs]
        elif not path.endswith((".png", ".tiff")):
            texts.append(content.decode())
    return "\n".join(texts)
