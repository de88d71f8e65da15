"""One test, saved in the many ways that people save it, is always the same test."""

import datetime
import shutil
import zipfile
from pathlib import Path

import pytest
from lab_files import (
    LACTATES,
    LOADS,
    LONG,
    STAGES,
    drafted,
    lines,
    long_rows,
    read,
    save,
    spec_text,
    stages,
    thresholds,
)

from stagewise.analyses.lactate.draft.spec import draft_spec

WHO = "Bjørn Müller"
HEAD = ["id", "load", "lactate"]
ROWS = long_rows(WHO)
CLEAN = lines([HEAD, *ROWS])
GERMAN = lines([HEAD, *ROWS], ";").replace(".", ",")
WIDE = 'subject: id, lactate: "lac.{intensity}"'
FORM = ("subject: who, intensity: Watt, lactate: Lactate", "fields: {who: Name}")
TABLE = [["Watt", "Lactate"], *long_rows()]
DAY = datetime.date(2026, 3, 25)


def beside(left, right, width):
    rows = max(len(left), len(right))
    left, right = left + [[]] * (rows - len(left)), right + [[]] * (rows - len(right))
    return [[*a, *[None] * (width - len(a)), *b] for a, b in zip(left, right, strict=True)]


FIELDS = [["Name", WHO], ["Date", DAY], ["Mass", 70], ["Age", 31], ["Height", 180]]
RESULTS = [[], ["LT2", 268], ["Notes", "Felt good"]]

# The file's name and content, the keys of the analysis, and those of the data set.
SAVED = {
    "csv": ("t.csv", CLEAN),
    "xlsx": ("t.xlsx", [HEAD, *ROWS]),
    "tabs": ("t.txt", CLEAN.replace(",", "\t")),
    "text called xls": ("t.xls", CLEAN.replace(",", "\t")),
    "decimal commas": ("t.csv", GERMAN),
    "quoted decimal commas": (
        "t.csv",
        lines([[f'"{c}"' for c in r] for r in [HEAD, *ROWS]]).replace(".", ","),
    ),
    "sep line": ("t.csv", "sep=;\n" + GERMAN),
    "bom and crlf": ("t.csv", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
    "cr": ("t.csv", CLEAN.replace("\n", "\r")),
    "windows-1252": ("t.csv", GERMAN.encode("cp1252")),
    "utf-16": ("t.txt", CLEAN.replace(",", "\t").encode("utf-16")),
    "decomposed letters": ("t.csv", CLEAN.replace("ü", "u\u0308")),
    "title": ("t.csv", "Step tests, spring\nExported:,2026-03-25\n\n" + CLEAN),
    "padded title": ("t.csv", "Step tests;;\n;;\n" + GERMAN),
    "comments": ("t.csv", "#ID,Load,Lactate\n# typed in, then checked\n" + CLEAN + "# end\n"),
    "units row": ("t.xlsx", [HEAD, [None, "W", "mmol/L"], *ROWS]),
    "units in headings": ("t.xlsx", [["ID", "Load [W]", "Lactate\n(mmol/l)"], *ROWS]),
    "case and spaces": ("t.csv", lines([[" ID", "LOAD ", "Lactate"], *long_rows(f" {WHO} ")])),
    "empty rows and columns": (
        "t.xlsx",
        [[], *([None, a, None, b, c] for a, b, c in [HEAD, *ROWS[:2], [None] * 3, *ROWS[2:]])],
    ),
    "repeated headings": ("t.csv", [HEAD, *ROWS[:2], HEAD, *ROWS[2:]]),
    "foot": ("t.csv", CLEAN + "Mean,200,2.6\n\nTyped in by the lab\n"),
    "text with units": ("t.xlsx", [HEAD, *([WHO, f"{x} W", f"{y} mmol/l"] for x, y in STAGES)]),
    "id on first row": ("t.csv", [HEAD, ROWS[0], *long_rows(None)[1:]]),
    "falling loads": ("t.csv", [HEAD, *ROWS[::-1]]),
    "rest as 0": ("t.csv", [HEAD, [WHO, 0, 0.9], *ROWS]),
    "rest in words": ("t.csv", [HEAD, [WHO, "Ruhe", "Lo"], *ROWS, [WHO, "etter 3 min", 7]]),
    "unused rows": ("t.csv", [HEAD, *ROWS, [WHO, 350, None], [WHO, 400, "-"]]),
    "cover sheet": ("t.xlsx", {"About": [["Step tests"], ["Version", 2]], "Data": [HEAD, *ROWS]}),
    "wide": (
        "t.csv",
        [["id", *(f"lac.{x}" for x in LOADS), "lac.1min", "lac.max"], [WHO, *LACTATES, 9, 9]],
        WIDE,
    ),
    "wide, untidy": (
        "t.xlsx",
        [
            ["Tests"],
            ["ID ", None, *(f"LAC.{x} " for x in [*LOADS, 350])],
            [WHO, None, *LACTATES, "na"],
            *[[""]] * 300,
        ],
        WIDE,
    ),
    "loads with units": ("t.csv", [["id", *(f"lac.{x} W" for x in LOADS)], [WHO, *LACTATES]], WIDE),
    "bare loads": (
        "t.xlsx",
        [["Squad A"], ["id", *LOADS], [WHO, *LACTATES]],
        'subject: id, lactate: "{intensity}"',
    ),
    "grouped headings": (
        "t.xlsx",
        [
            ["id", "Lactate", *[None] * 4, "HR"],
            [None, *LOADS, *LOADS],
            [WHO, *LACTATES, 110, 125, 140, 155, 170],
        ],
        'subject: id, lactate: "Lactate {intensity}", heart_rate: "HR {intensity}"',
    ),
    "numbered stages": (
        "t.csv",
        [
            ["id", *(f"{w}{n}" for n in range(1, 7) for w in ("watt", "lac"))],
            [WHO, *(v for s in STAGES for v in s)],
        ],
        'subject: id, intensity: "watt{stage}", lactate: "lac{stage}"',
    ),
    "form above": ("t.xlsx", [["Step test"], *FIELDS, [], *TABLE, *RESULTS], *FORM),
    "form as csv": ("t.csv", [*FIELDS, [], *TABLE, *RESULTS], *FORM),
    "form right": ("t.xlsx", beside(TABLE + RESULTS, FIELDS, 3), *FORM),
    "form left": ("t.xlsx", beside(FIELDS, TABLE + RESULTS, 3), *FORM),
    "form touching": ("t.xlsx", beside(TABLE + RESULTS, FIELDS, 2), *FORM),
    "form with a gap": ("t.xlsx", [[f"Name: {WHO}"], *TABLE[:3], [], *TABLE[3:], *RESULTS], *FORM),
    "form with cover": ("t.xlsx", {"Cover": FIELDS, "Test": TABLE + RESULTS}, *FORM),
    "form by cell": ("t.xlsx", [*FIELDS, [], *TABLE], FORM[0], "fields: {who: {cell: B1}}"),
    "form, value below": (
        "t.xlsx",
        [["Name", "Date"], [WHO, DAY], [], *TABLE],
        FORM[0],
        "fields: {who: {below: Name}}",
    ),
    "sheet per athlete": ("t.xlsx", {WHO: TABLE}, FORM[0], "fields: {who: {name_of: sheet}}"),
    "meter": (
        "t.csv",
        f"Name;Datum;Phase;Watt;Laktat\n{WHO};25.03.2026;Vorbelastung;;0,9\n"
        + lines(long_rows(WHO, "25-03-2026", "Belastung"), ";").replace(".", ",")
        + f"{WHO};25.03.2026 10:41;Nachbelastung;100;7,7\n",
        "subject: Name, test: Datum, role: Phase, intensity: Watt, lactate: Laktat",
    ),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_spec_reads_it(tmp_path, way):
    name, content, *keys = SAVED[way]
    (test,) = read(save(tmp_path / name, content), *keys).tests
    assert (test.subject, stages(test)) == (WHO, STAGES)


@pytest.mark.parametrize("way", SAVED)
def test_a_drafted_spec_reads_it(tmp_path, way):
    name, content, *_ = SAVED[way]
    name = f"{WHO}.xlsx" if way == "sheet per athlete" else name
    (test,) = drafted(save(tmp_path / name, content)).tests
    assert (test.subject, stages(test)) == (WHO, STAGES)


@pytest.mark.parametrize("way", ["csv", "wide", "form right", "meter"])
def test_each_layout_gives_the_same_thresholds(tmp_path, way):
    name, content, *keys = SAVED[way]
    path = save(tmp_path / name, content)
    for text in [spec_text(name, *keys or [LONG]), draft_spec(path, tmp_path).text]:
        found = {key[2]: value for key, value in thresholds(tmp_path, text).items()}
        # R: m <- lm(y ~ poly(x, 3)); uniroot(\(x) predict(m, list(x = x)) - 4, c(200, 300))
        assert [found["fixed_2"], found["fixed_4"]] == pytest.approx([218.25, 267.99], abs=0.005)


@pytest.mark.parametrize("ending", ["xls", "ods"])
def test_workbooks_saved_by_libreoffice(tmp_path, ending):
    path = Path(shutil.copy(Path(__file__).parent / "files" / f"form.{ending}", tmp_path))
    (test,) = drafted(path).tests
    assert (test.subject, test.date, test.mass, stages(test)) == ("007", DAY, 70, STAGES)


def test_merged_ids_hold_for_their_rows(tmp_path):
    rows = [["id", "test", *LOADS], [WHO, 1, *LACTATES], [None, 2, *LACTATES]]
    path = save(tmp_path / "t.xlsx", rows, merged=["A2:A3"])
    found = read(path, 'subject: id, test: test, lactate: "{intensity}"')
    assert [(test.subject, test.test) for test in found.tests] == [(WHO, "1"), (WHO, "2")]


def test_merged_ids_hold_in_an_ods_file(tmp_path):
    def row(start, values):
        cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
        return f"<table:table-row>{start}{''.join(map(cell.format, values))}</table:table-row>"

    def word(text, more=""):
        opening = f'<table:table-cell office:value-type="string"{more}>'
        return f"{opening}<text:p>{text}</text:p></table:table-cell>"

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    sheets = (
        '<table:table table:name="Empty"></table:table><table:table table:name="Tests">'
        f'<table:table-row table:number-rows-repeated="3">{gap}</table:table-row>'
        + row(gap + word("id") + word("test"), LOADS)
        + row(gap + word(WHO, ' table:number-rows-spanned="2"'), [1, *LACTATES])
        + row(gap + "<table:covered-table-cell/>", [2, *LACTATES])
        + "</table:table>"
    )
    with (
        zipfile.ZipFile(Path(__file__).parent / "files/form.ods") as form,
        zipfile.ZipFile(tmp_path / "t.ods", "w") as archive,
    ):
        for name in ["mimetype", "META-INF/manifest.xml"]:
            archive.writestr(name, form.read(name))
        archive.writestr("content.xml", f"<office:spreadsheet>{sheets}</office:spreadsheet>")
    found = read(tmp_path / "t.ods", 'subject: id, test: test, lactate: "{intensity}"')
    assert [(test.subject, test.test) for test in found.tests] == [(WHO, "1"), (WHO, "2")]


def dated_tests(folder, dates):
    rows = [["id", "date", *LOADS], *([WHO, date, *LACTATES] for date in dates)]
    return read(save(folder / "t.xlsx", rows), 'subject: id, test: date, lactate: "{intensity}"')


@pytest.mark.parametrize("left_as_text", ["25/03/2026", "3/25/2026", "25-03-26"])
def test_dates_that_a_spreadsheet_may_have_swapped_are_held(tmp_path, left_as_text):
    stored = dated_tests(tmp_path, [left_as_text, datetime.date(2026, 3, 4)]).tests[0]
    assert stored.is_held
    assert "B3: This date is stored as 2026-03-04, but may mean 2026-04-03" in str(
        stored.doubts[0].problem
    )


@pytest.mark.parametrize(
    ("others", "labels"),
    [
        (["25.03.2026"], ["2026-03-25"]),
        (["25/03/2026", datetime.date(2026, 4, 13)], ["2026-03-25", "2026-04-13"]),
        (["25/03/2026", "01/04/2026"], ["2026-03-25", "2026-04-01"]),
    ],
)
def test_stored_and_typed_dates_mix_where_nothing_points_to_a_swap(tmp_path, others, labels):
    assert list(dated_tests(tmp_path, [*others, datetime.date(2026, 3, 4)]).order) == [
        "2026-03-04",
        *labels,
    ]


def test_a_form_with_merged_cells(tmp_path):
    rows = [["Name:", None, WHO], ["Mass (kg):", None, "70,5"], []]
    rows += [[load, None, lactate] for load, lactate in TABLE]
    path = save(tmp_path / "t.xlsx", rows, merged=[f"A{n}:B{n}" for n in range(1, 10)])
    (test,) = drafted(path).tests
    assert (test.subject, test.mass, stages(test)) == (WHO, 70.5, STAGES)


def test_an_empty_field_does_not_take_the_next_label(tmp_path):
    rows = [["Name", WHO], ["Comment", None, "Tester", "Kim"], [], *TABLE]
    path = save(tmp_path / "t.xlsx", rows)
    (test,) = read(path, FORM[0] + ", comment: c", "fields: {who: Name, c: Comment}").tests
    assert test.comment is None


def test_a_sheet_for_each_test(tmp_path):
    sheets = {
        "Cover": [["Squad A"]],
        "Empty form": [["Name"], ["Date"], [], ["Watt", "Lactate"], [100]],
    }
    sheets |= {f"T{n}": [["Name", WHO], ["Date", f"{n}.3.2026"], [], *TABLE] for n in (10, 9)}
    found = drafted(save(tmp_path / "t.xlsx", sheets))
    assert found.order == ("2026-03-09", "2026-03-10")
    assert [str(test.samples[0].place) for test in found.tests] == [
        "t.xlsx, sheet T9, cell B5",
        "t.xlsx, sheet T10, cell B5",
    ]
