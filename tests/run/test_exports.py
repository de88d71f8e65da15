import csv
import gc
import io
import math
import sys
import zipfile
from tempfile import TemporaryDirectory

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stagewise.output import tables
from stagewise.output import workbook as workbooks
from stagewise.problems import DocumentError

FORMULAS = ["=1+1", "@x", "+A1", "-2+3", "\t=1", "-ve"]
PLAIN = ["007", "-5", "-", "a,b", 'say "hi"', "two\nlines", "Bjørn", "<r>&</r>", "#N/A", "a=b"]
PLAIN += ["{=1+1}", "https://example.org"]


def workbook(tables):
    with TemporaryDirectory() as scratch:
        return workbooks.workbook(tables, scratch)


def csv_rows(table):
    return list(csv.reader(io.StringIO(tables.csv(table).decode(), newline="")))


def cells(table):
    book = openpyxl.load_workbook(io.BytesIO(workbook({("a", "t"): table})))
    return [cell for (cell,) in book["a.t"].iter_rows()]


def test_text_in_a_csv_never_starts_a_formula():
    rows = csv_rows(pd.DataFrame({"=name": [*FORMULAS, *PLAIN, "x\r=1"], "n": -1.5}))
    guarded = [f"'{text}" for text in ["=name", *FORMULAS]]
    assert [text for text, _ in rows] == [*guarded, *PLAIN, "x\n=1"]
    assert {number for _, number in rows[1:]} == {"-1.5"}


def test_text_in_the_workbook_is_text():
    written = cells(pd.DataFrame({"=name": FORMULAS + PLAIN}))
    assert [cell.value for cell in written] == ["=name", *FORMULAS, *PLAIN]
    assert {cell.data_type for cell in written} == {"s"}


def test_text_is_text_in_a_workbook_of_very_many_sheets():
    table = pd.DataFrame({"<r>name</r>": ["<r>&</r>", "<r>\n<t>x</t></r>"], "n": 1.5})
    content = workbook({("a", f"t{n}"): table for n in range(130)})
    rows = openpyxl.load_workbook(io.BytesIO(content))["a.t129"].values
    assert [text for text, _ in rows] == ["<r>name</r>", *table.iloc[:, 0]]


@given(st.lists(st.floats(allow_nan=False), min_size=1, max_size=20))
def test_numbers_survive_to_the_last_bit(numbers):
    table = pd.DataFrame({"x": numbers})
    assert [float(text) for (text,) in csv_rows(table)[1:]] == numbers
    expected = [number if math.isfinite(number) else str(number) for number in numbers]
    # A sheet's numbers are all floats, though openpyxl reads whole ones as integers.
    assert [float(c.value) if c.data_type == "n" else c.value for c in cells(table)[1:]] == expected


def test_a_mixed_column_keeps_each_values_kind():
    table = pd.DataFrame({"x": [-1, None, math.nan, pd.NA, "a", True, 0.1 + 0.2], "row": 1})
    expected = ["-1", "", "", "", "a", "True", "0.30000000000000004"]
    assert [text for text, _ in csv_rows(table)[1:]] == expected
    values = [cell.value for cell in cells(table[["x"]])[1:]]
    assert values == [-1, None, None, None, "a", True, 0.30000000000000004]


def test_long_names_get_sheets_of_their_own_and_the_contents_tell_which():
    keys = [(f"a very long name of analysis {n}", "coefficients") for n in range(12)]
    content = workbook({key: pd.DataFrame({"n": [n]}) for n, key in enumerate(keys)})
    sheets = pd.read_excel(io.BytesIO(content), sheet_name=None, engine="openpyxl")
    contents = sheets.pop("contents")
    assert list(zip(contents["analysis"], contents["table"], strict=True)) == keys
    assert [sheets[name]["n"][0] for name in contents["sheet"]] == list(range(12))
    assert max(map(len, sheets)) == 31


def test_a_table_too_long_for_a_sheet_is_refused_not_cut():
    with pytest.raises(DocumentError, match="too large for a sheet"):
        workbook({("a", "t"): pd.DataFrame({"n": range(2**20)})})


# XlsxWriter leaves the files that it could not write to the garbage collector.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")
def test_a_full_disk_is_an_error_that_the_build_can_explain():
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, before[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            workbook({("a", "t"): pd.DataFrame(1.5, range(1000), range(50))})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    gc.collect()


def test_the_workbook_holds_no_clock():
    table = pd.DataFrame({"text": ["half a pair \ud800", "x" * 40_000]}, dtype=object)
    with zipfile.ZipFile(io.BytesIO(workbook({("a", "t"): table}))) as archive:
        assert {part.date_time[0] for part in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b">2000-01-01T00:00:00Z<") == 2
    assert [cell.value for cell in cells(table)[1:]] == ["half a pair ?", "x" * 32_767]
