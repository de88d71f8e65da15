"""The coach's sheet and its workbook."""

import datetime
import io
from unittest import mock

import openpyxl
import pytest
from pages import TEST_A, jobs, lab, look_at, stage_rows

from stagewise.analyses.lactate.reports import squad

REPORTS = "reports: {coach: {kind: squad}}\n"
RUN = {10: 1.0, 12: 1.1, 14: 1.6, 16: 3.1, 18: 6.2}


def workbook_rows(spec):
    with mock.patch.object(squad, "write_pdf"):
        content = jobs(spec)["coach.pdf"].render()["coach.xlsx"]
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert sheet.auto_filter.ref == sheet.dimensions
    header, *rows = sheet.rows
    return [{h.value: cell for h, cell in zip(header, row, strict=True)} for row in rows]


@pytest.mark.parametrize(
    ("language", "keys", "curve"),
    [("en", "", TEST_A), ("de", "unit: km/h\nzones: friel_running", RUN)],
)
def test_twenty_five_athletes_fit_two_pages(tmp_path, language, keys, curve):
    rows = "".join(
        stage_rows(
            f"Alexandra Example {n:02}", f"2026-0{test}-1{n % 5}", curve, 1 + n / 100 + test / 1000
        )
        for n in range(25)
        for test in (1, 2)
    )
    top = f"{REPORTS}language: {language}\nlab: {{paper: Letter}}\n"
    seen = look_at(jobs(lab(tmp_path, rows, keys + "\nmethods: fixed_4", top))["coach.pdf"])
    assert len(seen.pages) == 2 and seen.text.count("Alexandra") == 25


def test_the_sheet_gives_what_the_athlete_is_told_and_nothing_of_a_held_test(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A) + stage_rows("Ann", 2, TEST_A, 1.2)
    rows += stage_rows("Bo", 1, TEST_A, 0.8) + stage_rows("Bo", 2, TEST_A | {200: 16}, 0.8)
    text = look_at(jobs(lab(tmp_path, rows, top=REPORTS))["coach.pdf"]).text
    # Test A's cubic, from R's lm(y ~ poly(x, 3)), reaches 4 mmol/L at 267.99 W.
    assert "322" in text and "+54 W † Clear gain" in text
    assert "Bo Test 2 The test awaits review. LT1" in text


def test_the_workbook_has_numbers_to_sort_by_and_keeps_text_as_text(tmp_path):
    rows = stage_rows("007", 1, RUN, rest=",=1+1") + stage_rows("8", 1, RUN, 1.1, ",mailto:x")
    first, second = workbook_rows(
        lab(tmp_path, rows, "unit: km/h\nlt2: fixed_4\nname: who", REPORTS, ",who")
    )
    assert (first["Athlete"].value, first["Athlete"].data_type) == ("=1+1", "s")
    assert (first["ID"].value, second["Athlete"].hyperlink) == ("007", None)
    # 4 mmol/L at 16.72 km/h, which is 3:35 for a kilometre.
    assert first["LT2 (km/h)"].value == first["Zone 4 up to (km/h)"].value == 16.7
    assert first["LT2 (min/km)"].value == datetime.timedelta(minutes=3, seconds=35)
