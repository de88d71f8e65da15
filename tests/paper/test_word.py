import io
import time

from docx import Document

from stagewise.documents.appendix.contents import Part
from stagewise.documents.appendix.word import word_document
from stagewise.rendering.page import Look
from stagewise.spec.reports import Lab
from stagewise.text.language import language
from stagewise.text.prose import TextTable


class English(Look):
    say = language()


def word_file(table):
    part = Part("Title", [], "", [], [], {}, {"S1": table}, {}, [])
    return word_document(English(Lab(), "", "en", None), [part], {}, [], "", [])


def test_long_numbers_are_set_smaller_rather_than_broken():
    def size(number):
        table = TextTable("t", "", [*"abcdefg"], [["A long name of a term", *[number] * 6]])
        word = Document(io.BytesIO(word_file(table)))
        return word.tables[0].cell(1, 1).paragraphs[0].runs[0].font.size.pt

    assert size("−0.000000123456") < size("1.23") == 10


def test_the_file_does_not_depend_on_the_clock(monkeypatch):
    table = TextTable("key", "Title", ["a"], [["1"]])
    now = word_file(table)
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert word_file(table) == now
