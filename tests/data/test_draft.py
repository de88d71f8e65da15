import datetime
import io

import openpyxl
import pytest
from lab_files import (
    STAGES,
    data_set,
    drafted,
    long_rows,
    save,
    spec_from,
    stages,
    step_tests,
    thresholds,
)
from support import reference

from stagewise.analyses.lactate.draft.blank import BLANK_NAME, BLANK_SPEC, blank_workbook
from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.problems import InputError


def test_the_cycling_study_needs_no_edit(tmp_path):
    draft = draft_spec(reference("cyclingStudy.xlsx"), tmp_path)
    assert "order: [pre, meso1, meso2, meso3]  # GUESS" in draft.text
    assert "athletes: 20, tests: 76" in draft.recognised[0]
    found = thresholds(tmp_path, draft.text)
    assert found["7", "pre", "fixed_4"] == pytest.approx(281.3728, abs=1e-4)


def test_the_dublin_file_gets_an_analysis_for_each_sport(tmp_path):
    spec = spec_from(tmp_path, draft_spec(reference("dublin-step-tests.csv"), tmp_path).text)
    found = {
        name: (a.sport, a.unit, len(read_step_tests(data_set(spec, a.data), a).tests))
        for name, a in spec.analyses.items()
    }
    assert found == {
        "cycling": ("cycling", "W", 127),
        "kayak": ("kayak", "W", 17),
        "rowing": ("rowing", "W", 86),
        "running": ("running", "km/h", 110),
    }


def test_a_files_name_does_not_head_next_months_reports(tmp_path):
    path = save(tmp_path / "march.csv", "id,watts,lactate\nA1,100,1\nA1,150,1.4\nA1,200,4.1\n")
    assert not spec_from(tmp_path, draft_spec(path, tmp_path).text).title


def test_a_folder_of_forms(tmp_path):
    for number, (name, mass) in enumerate([("007", None), ("7", 71), ("007", 69)], start=1):
        rows = [["Utøver:", name], ["Dato:", f"{number}.3.2026"], ["Vekt:", mass], []]
        rows += [["Trinn", "Fart (km/t)", "Laktat", "Puls"], ["Hvile", None, 0.9, 60]]
        rows += [
            [n, 8 + 2 * n, lactate + number / 10, 119 + n + number]
            for n, (_, lactate) in enumerate(STAGES, start=1)
        ]
        save(tmp_path / "tester [2026]" / f"{number}.xlsx", rows)
    tests = drafted(tmp_path / "tester [2026]").tests
    assert [(t.subject, t.date.day, t.mass) for t in tests] == [
        ("007", 1, None),
        ("007", 3, 69),
        ("7", 2, 71),
    ]
    assert [(s.role, s.intensity, s.heart_rate) for s in tests[0].samples[:2]] == [
        ("rest", None, 60),
        ("stage", 10, 121),
    ]


def test_unknown_headings_are_guessed_and_marked(tmp_path):
    rows = [["Who", "Block", "Ergo", "BLa"], *long_rows("A", "post"), *long_rows("A", "pre")]
    path = save(tmp_path / "t.csv", rows)
    guesses = [
        line.split(":")[0].strip()
        for line in draft_spec(path, tmp_path).text.splitlines()
        if "# GUESS" in line
    ]
    assert guesses == ["subject", "test", "order", "sport", "unit", "intensity"]
    assert drafted(path).order == ("pre", "post")


def test_forms_without_dates_are_told_apart_by_their_files(tmp_path):
    for name in ["test 10", "test 9"]:
        table = [["Stage", "Watt", "Lactate"], ["Rest", None, 1], ["Warm-up", 80, 1], *long_rows(1)]
        save(tmp_path / "forms" / f"{name}.xlsx", [["Name", "Ann"], [], *table])
    found = drafted(tmp_path / "forms")
    assert (found.order, stages(found.tests[0])) == (("test 9", "test 10"), STAGES)


def test_what_is_ambiguous_is_left_to_the_user(tmp_path):
    path = save(tmp_path / "t.csv", "id,pace,lactate\nA,5.30,1\nA,5.00,2\nA,4.30,4\n")
    draft = draft_spec(path, tmp_path)
    assert "unit: min/km" in draft.text
    assert "pace:  # FILL IN: Is the pace 5.30 in minutes and seconds" in draft.text


def test_a_file_without_lactate_gets_a_message(tmp_path):
    with pytest.raises(InputError, match="No lactate readings were recognised"):
        draft_spec(save(tmp_path / "t.csv", "x,y\n1,2\n3,4\n"), tmp_path)


def test_the_blank_workbook_says_that_it_is_blank(tmp_path):
    save(tmp_path / BLANK_NAME, blank_workbook())
    with pytest.raises(InputError, match="No test is filled in"):
        step_tests(spec_from(tmp_path, BLANK_SPEC))


def test_the_blank_workbook_is_read_back(tmp_path):
    workbook = openpyxl.load_workbook(io.BytesIO(blank_workbook()))
    sheet = workbook.copy_worksheet(workbook.active)
    for row, value in enumerate(["007", datetime.date(2026, 3, 25), 70.5, "4:00", "1:30", "Good"]):
        sheet.cell(4 + row, 2, value)
    sheet["B13"] = 0.9
    for row, (load, lactate) in enumerate(STAGES, start=14):
        sheet.cell(row, 1, str(load))
        sheet.cell(row, 2, lactate)
    workbook.save(tmp_path / BLANK_NAME)
    (test,) = step_tests(spec_from(tmp_path, BLANK_SPEC)).tests
    assert (test.subject, test.test, test.mass, test.comment) == ("007", "2026-03-25", 70.5, "Good")
    assert (test.stage_seconds, test.last_stage_seconds, test.private_note) == (240, 90, None)
    assert (test.samples[0].role, stages(test)) == ("rest", STAGES)
    assert stages(drafted(tmp_path / BLANK_NAME).tests[0]) == STAGES
