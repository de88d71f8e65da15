"""Encodings, and workbooks as other programs than a tidy Excel write them."""

import datetime
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab_files import LONG, STAGES, lines, long_rows, read, save, stages

from stagewise import InputError
from stagewise.data.files.sources import matching_files
from stagewise.data.files.workbooks import read_workbook
from stagewise.decoding import decode

HEADER = ["id", "load", "lactate"]
NAMES = ["Åsa Berg", "Jürgen Groß", "Søren Ærø", "José Núñez", "Zoé"]


def workbook(path, change, rows=None):
    book = openpyxl.load_workbook(save(path, rows or [HEADER, *long_rows("A")]))
    change(book)
    book.save(path)
    return path


def repacked(path, name=str, content=bytes):
    with zipfile.ZipFile(path) as archive:
        parts = {entry: archive.read(entry) for entry in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for entry, part in parts.items():
            archive.writestr(name(entry), content(part))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", NAMES)
def test_a_name_survives_each_usual_encoding(tmp_path, name, encoding):
    content = lines([HEADER, *long_rows(name)]).encode(encoding)
    assert read(save(tmp_path / "t.csv", content)).tests[0].subject == name


@given(st.text(st.characters(categories=["L", "N", "P"], max_codepoint=0x4FF), max_size=12))
def test_valid_utf_8_is_never_taken_for_anything_else(name):
    text = lines([HEADER, *long_rows(name)])
    assert decode(text.encode()) == text


def test_a_letter_far_down_a_long_file_counts():
    text = "A,100,1.0\n" * 40_000 + "Åsa,100,1.0\n"
    assert decode(text.encode()) == decode(text.encode("cp1252")) == text


@pytest.mark.parametrize(
    ("name", "encoding"), [("Łucja Żak", "cp1250"), ("Åsa", "mac_roman"), ("Søren", "cp850")]
)
def test_the_spec_names_another_code_page(tmp_path, name, encoding):
    text = lines([HEADER, *long_rows(name)])
    for content in (text.encode(encoding), text.encode()):
        tests = read(save(tmp_path / "t.csv", content), data=f"encoding: {encoding}").tests
        assert tests[0].subject == name


@pytest.mark.parametrize("pattern", ["Måling*.csv", "Måling 1.csv", "måling ?.csv"])
def test_a_name_in_decomposed_form_is_found(tmp_path, pattern):
    path = save(tmp_path / unicodedata.normalize("NFD", "Måling 1.csv"), "a")
    assert [found.samefile(path) for found in matching_files(pattern, tmp_path)] == [True]


@pytest.mark.parametrize(
    "changes",
    [
        {"name": lambda name: name.replace("/", "\\")},
        {"name": lambda name: name.replace("worksheets/sheet", "Worksheets/Sheet")},
        {"content": lambda part: part.replace(b'"/xl/worksheets/', b'"worksheets/')},
    ],
)
def test_the_names_of_a_workbooks_parts_do_not_matter(tmp_path, changes):
    path = repacked(save(tmp_path / "t.xlsx", [HEADER, *long_rows("A")]), **changes)
    assert stages(read(path).tests[0]) == STAGES


@pytest.mark.parametrize("cell", ["A1048576", "C1048576", "XFD1048576", "XFD3"])
def test_a_stray_space_does_not_stretch_the_sheet(tmp_path, cell):
    path = workbook(tmp_path / "t.xlsx", lambda book: book.active.__setitem__(cell, " "))
    assert stages(read(path).tests[0]) == STAGES
    assert len(read_workbook(path.read_bytes(), "t.xlsx")[0].rows) == 6


@pytest.mark.parametrize(
    "before", [b"", b'<table:table-cell table:number-columns-repeated="999"/>']
)
def test_nor_does_it_in_an_ods_workbook(tmp_path, before):
    original = (Path(__file__).parent / "files" / "form.ods").read_bytes()
    empty = (
        b'<table:table-cell table:number-columns-repeated="16384"/></table:table-row></table:table>'
    )
    space = b'office:value-type="string" calcext:value-type="string"><text:p><text:s/></text:p>'
    row = (
        before + b"<table:table-cell %b</table:table-cell></table:table-row></table:table>" % space
    )
    path = repacked(save(tmp_path / "t.ods", original), content=lambda b: b.replace(empty, row))
    assert b"<text:s/>" in zipfile.Path(path, "content.xml").read_bytes()
    assert read_workbook(path.read_bytes(), "t.ods") == read_workbook(original, "t.ods")


def test_a_far_cell_keeps_its_place(tmp_path):
    path = workbook(tmp_path / "t.xlsx", lambda book: book.active.__setitem__("H90000", "x"))
    (sheet,) = read_workbook(path.read_bytes(), "t.xlsx")
    assert (sheet.at(89_999, 7), sheet.at(89_998, 7), sheet.at(5, 2)) == ("x", None, 6.2)


def test_hidden_rows_are_known(tmp_path):
    def hide(book):
        book.active.row_dimensions[4].hidden = True

    (sheet,) = read_workbook(workbook(tmp_path / "t.xlsx", hide).read_bytes(), "t.xlsx")
    assert (set(sheet.hidden_rows), sheet.filtered) == ({3}, False)


def test_a_1904_workbooks_unformatted_dates_count_from_1904(tmp_path):
    def from_1904(book):
        book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904

    day = datetime.date(2026, 3, 16)
    rows = [["date", *HEADER], *long_rows((day - datetime.date(1904, 1, 1)).days, "A")]
    path = workbook(tmp_path / "t.xlsx", from_1904, rows)
    assert read(path, LONG + ", test: date").tests[0].date == day


def test_a_workbook_with_a_password_is_called_so(tmp_path):
    # By [MS-OFFCRYPTO], a locked .xlsx is a compound file with a stream of this name.
    locked = b"\xd0\xcf\x11\xe0".ljust(1024, b"\0") + "EncryptedPackage".encode("utf-16-le")
    with pytest.raises(InputError, match="password"):
        read(save(tmp_path / "t.xlsx", locked))
