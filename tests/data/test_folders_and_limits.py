import subprocess
import sys
import zipfile

import openpyxl
import pytest
from lab_files import LONG, long_rows, read, save, spec_from, spec_text, step_tests

from stagewise.data import limits
from stagewise.data.files.sources import matching_files
from stagewise.problems import InputError

HEAD = ["id", "load", "lactate"]


def read_folder(folder, pattern, keys=LONG):
    return step_tests(spec_from(folder, spec_text(pattern, keys)))


def test_bad_files_are_set_aside_and_the_rest_are_read(tmp_path):
    share = tmp_path / "Lab data [2026]"
    good = save(share / "good.xlsx", [HEAD, *long_rows("A")])
    save(share / "GOOD 2.XLSX".lower(), [[" ID", "Load", "Lactate"], *long_rows("B")])
    save(share / "cut.xlsx", good.read_bytes()[:900])
    save(share / "~$good.xlsx", b"lock")
    save(share / "typo.xlsx", [HEAD, *long_rows("C"), ["D", 100, "l.2"]])
    save(share / "other.xlsx", [["id", "load", "glucose"], *long_rows("E")])
    keys = LONG + ", accept: [{subject: C}]"
    found = read_folder(tmp_path, "Lab data [2026]/*.xlsx", keys)
    assert [test.subject for test in found.tests if not test.is_held] == ["A", "B", "C"]
    files = [problem.place.file.removeprefix("Lab data [2026]/") for problem in found.unreadable]
    assert sorted(files) == ["cut.xlsx", "other.xlsx"]


def test_an_id_is_not_carried_into_the_next_file(tmp_path):
    save(tmp_path / "1.csv", [HEAD, *long_rows("A")])
    save(tmp_path / "2.csv", [HEAD, [None, 350, 9]])
    found = read_folder(tmp_path, "*.csv")
    assert len(found.tests[0].samples) == 5
    assert str(found.unreadable[0]).startswith("2.csv, line 2, cell A2: These samples have no")


def test_a_test_in_two_files_is_used_from_neither(tmp_path):
    for name, subject in [("a", "A"), ("a copy", "A"), ("b", "B")]:
        save(tmp_path / f"{name}.csv", [HEAD, *long_rows(subject)])
    found = read_folder(tmp_path, "*.csv")
    assert [test.subject for test in found.tests if not test.is_held] == ["B"]
    assert "This subject's test is also at" in found.tests[0].doubts[0].problem.message


def test_wide_files_may_have_different_loads(tmp_path):
    save(tmp_path / "a.csv", "id,l100,l150\nA,1,2\n")
    save(tmp_path / "b.csv", "id,l120,l160\nB,1,2\n")
    found = read_folder(tmp_path, "*.csv", 'subject: id, lactate: "l{intensity}"')
    assert [[s.intensity for s in test.samples] for test in found.tests] == [[100, 150], [120, 160]]


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("test.csv", "Did you mean 'tests.csv'"), ("gone/*.csv", "No data file"), ("*.csv", "empty")],
)
def test_nothing_to_read_is_an_error(tmp_path, pattern, message):
    save(tmp_path / "tests.csv", b"")
    with pytest.raises(InputError, match=message):
        read_folder(tmp_path, pattern)


def test_a_glob_never_reads_results(tmp_path):
    for name in ["a.csv", "out/x.csv", "old/.stagewise/x", "old/results/x.csv", "old/results.xlsx"]:
        save(tmp_path / name, b"x")
    assert matching_files("**", tmp_path, skip=tmp_path / "out") == [tmp_path / "a.csv"]


def test_finding_files_needs_no_numpy():
    modules = "stagewise.data.files.sources, stagewise.kinds"
    code = f"import sys, {modules}; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_two_sheets_of_one_kind_need_a_choice(tmp_path):
    path = save(tmp_path / "t.xlsx", {name: [HEAD, *long_rows(name)] for name in ("A", "B")})
    with pytest.raises(InputError, match="`sheet: A`"):
        read(path)
    assert [test.subject for test in read(path, LONG, 'sheet: "*"').tests] == ["A", "B"]
    assert [test.subject for test in read(path, LONG, "sheet: b").tests] == ["B"]


def test_too_large_a_file(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="the limit is 100 MB"):
        read(tmp_path / "t.csv")


def test_a_workbook_that_unpacks_too_far(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MEGABYTE)
    path = save(tmp_path / "t.xlsx", [HEAD])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2 * limits.MEGABYTE))
    with pytest.raises(InputError, match="unpacks to 2 MB"):
        read(path)


def test_too_many_cells(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["CV500000"] = 1
    workbook.save(tmp_path / "t.xlsx")
    save(tmp_path / "t.csv", "," * 5000 + "\n" + "1,2\n" * 5000)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr(
            "content.xml",
            '<table:table><table:table-row table:number-rows-repeated="90000"><table:table-cell '
            'table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>',
        )
    for name in ["t.xlsx", "t.csv", "t.ods"]:
        with pytest.raises(InputError, match="the limit is 10,000,000"):
            read(tmp_path / name)


def test_too_many_stages(tmp_path):
    rows = [HEAD, *(["A", 100 + step, 1] for step in range(201))]
    with pytest.raises(InputError, match="more samples than the limit of 200"):
        read(save(tmp_path / "t.csv", rows))
