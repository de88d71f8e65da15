"""Unread samples hold what they touch, and what only looks like samples holds nothing."""

import json
import re

import openpyxl
import pytest
from lab_files import LACTATES, LOADS, LONG, STAGES, data_set, long_rows, save, spec_from, spec_text
from layouts.drafts import checked, loads, readings, samples

import stagewise

HEAD = ["id", "load", "lactate"]
FORM = [["Name", "Ann"], [], ["load", "lactate"], *long_rows()]
FIELDS = "heading: lactate, fields: {id: Name}"
WIDE = 'subject: id, lactate: "lac.{intensity}"'
TABLE = [HEAD, *long_rows("Ann")]
OTHER = [1.2, 1.3, 1.9, 3.6, 7.1]


def other_rows(*before):
    return [[*before, *stage] for stage in zip(LOADS, OTHER, strict=True)]


def check(path, data="", keys=LONG):
    return checked(path.parent, spec_text(path.name, keys, data))


def beside(rows, others, top=2):
    rows = [list(row) for row in rows]
    for at, row in enumerate(others, top):
        rows[at] += [*[None] * (3 - len(rows[at])), *row]
    return rows


UNREAD = {
    "a sample after a remark": [*FORM, [], ["New lancet"], [420, 11.2]],
    "a named stage after a gap": [
        ["Name", "Ann"],
        ["n", *HEAD[1:]],
        *long_rows(1),
        [],
        ["Sprint", 420, 11.2],
    ],
    "a second test beside": beside(FORM, [["load", "lactate"], *other_rows()]),
    "recovery by the clock": [*FORM, [], ["Recovery"], ["min", "lactate"], [25, 7.4], [27, 6.1]],
    "a labelled resting sample": [["Resting lactate", 1.0], *FORM],
    "a labelled recovery sample": [*FORM, [], ["Lactate post 3 min", 7.7]],
    "a sheet with no name on it": {"Test": FORM, "More": [["W", "BLa"], *other_rows()]},
    "a sheet with a mistyped heading": {"Test": FORM, "More": [["W", "Lacate"], *other_rows()]},
}


@pytest.mark.parametrize("case", UNREAD)
def test_unread_samples_hold_until_the_entry_in_the_message_dismisses_them(tmp_path, case):
    path = save(tmp_path / "t.xlsx", UNREAD[case])
    out = check(path, FIELDS)
    assert (out.status, out.held()) == (1, [("Ann", "")])
    entry = re.search(r"add (\{.*\}) to the list `ignore`", out.raised[0].message)[1]
    out = check(path, f"{FIELDS}, ignore: [{entry}]")
    assert (out.status, readings(out.tests[0][1])) == (0, LACTATES)


SOUND = {
    "results under": [*FORM, [], ["Threshold", "lactate"], ["LT1", 1.5], ["LT2", 4], ["Max", 6.2]],
    "results across": [*FORM, [], [None, "LT1", "LT2", "Max"], ["Lactate", 1.5, 4.0, 6.3]],
    "fixed levels": [*FORM, [], ["Lactate", "Power"], [2, 215], [3, 247], [4, 268]],
    "methods under": [
        *FORM,
        [],
        ["Method", "lactate"],
        ["Log-log", 1.3],
        ["Baseline+1", 1.9],
        ["Keul", 3.1],
    ],
    "a list of athletes": {"Test": FORM, "All": [["ID", "La"], [1, 3.1], [2, 3.4], [3, 2.9]]},
    "zones under": [*FORM, [], ["Zone", "lactate"], [1, 1.2], [2, 2.1], [3, 3.4]],
    "zones beside": beside(FORM, [["Zone", "Lactate"], [1, 1.2], [2, 2.1], [3, 3.4]]),
    "facts under": [*FORM, [], ["Humidity", 28], ["Temperature", 19.5], ["Peak lactate", 6.2]],
    "a working copy": {"Test": FORM, "calc": [["n", "W", "La"], *long_rows(1), [7, 0, 0]]},
    "a report sheet": {"Test": FORM, "Report": [FORM[0], [], ["W", "lactate"], *long_rows()]},
    "a fitted curve": {
        "Test": FORM,
        "fit": [["W", "La"], *([w, 1.0061**w] for w in range(50, 99))],
    },
    "a fine grid": {
        "Test": FORM,
        "fit": [["W", "La"], *([w, round(1.0061**w, 2)] for w in range(100, 300, 2))],
    },
    "other numbers": {"Test": FORM, "Gas": [["W", "l"], *([w, w / 83] for w in LOADS)]},
}


@pytest.mark.parametrize("case", SOUND)
def test_no_false_alarm(tmp_path, case):
    out = check(save(tmp_path / "t.xlsx", SOUND[case]), FIELDS)
    assert (out.status, [readings(test) for _, test in out.tests]) == (0, [LACTATES])


@pytest.mark.parametrize("remark", [[["strap slipped"]], [[], ["Note: strap slipped"], []]])
def test_the_stages_go_on_under_a_remark(tmp_path, remark):
    out = check(save(tmp_path / "t.xlsx", [*FORM, *remark, [350, 10.4]]), FIELDS)
    assert (out.status, loads(out.tests[0][1])) == (0, [*LOADS, 350])


AFTER = [["Time (min)", "lactate"], [1, 6.8], [3, 6.4]]


@pytest.mark.parametrize(
    "content",
    [
        [*FORM, [], ["Recovery"], *AFTER],
        beside(FORM, [["Erholung"], *AFTER], top=1),
        [*FORM, [], ["Recovery (min)"], *AFTER[1:]],
        {"Test": FORM, "Recovery": AFTER},
    ],
)
def test_a_block_of_recovery_samples_is_read(tmp_path, content):
    out = check(save(tmp_path / "t.xlsx", content), FIELDS)
    ((_, test),) = out.tests
    assert (out.status, readings(test)) == (0, LACTATES)
    assert [(s.minutes_after, s.lactate) for s in samples(test, "recovery")] == [(1, 6.8), (3, 6.4)]


@pytest.mark.parametrize(("whose", "held"), [("B", [("B", "")]), ("C", [])])
def test_an_unread_sheet_holds_only_the_athletes_on_it(tmp_path, whose, held):
    sheets = {
        "Tests": [HEAD, *long_rows("A"), *([*row[:2], row[2] + 0.1] for row in long_rows("B"))],
        "Late": [["Athlete", "Watt", "La"], *other_rows(whose)],
    }
    path = save(tmp_path / "t.xlsx", sheets)
    out = check(path)
    assert (out.status, out.held()) == (1, held)
    assert check(path, "sheet: Tests").status == 0


@pytest.mark.parametrize(
    ("at", "heading"), [(3, "lca.200"), (3, None), (5, "lac 300 W?"), (5, "alc.300"), (1, "R")]
)
def test_an_unread_column_holds_the_tests_that_fill_it(tmp_path, at, heading):
    rows = [["id", *(f"lac.{load}" for load in LOADS)], ["A", *LACTATES], ["B", *OTHER]]
    rows[0][at], rows[2][at] = heading, None
    path = save(tmp_path / "t.csv", rows)
    assert check(path, keys=WIDE).held() == [("A", "")]
    if heading:
        assert not check(path, f"ignore: {{column: {json.dumps(heading)}}}", WIDE).held()


def test_a_second_column_of_lactate_holds_only_where_it_has_the_only_reading(tmp_path):
    rows = [[*HEAD, "La ear"], *([*row, 2] for row in long_rows("A")), *other_rows("B")]
    rows[-1] = ["B", 300, None, 7.1]
    assert check(save(tmp_path / "t.csv", rows)).held() == [("B", "")]


@pytest.mark.parametrize(("hidden", "held"), [([4], [("A", "")]), (range(2, 7), [])])
def test_a_hidden_stage_holds_its_test_and_a_hidden_test_is_read(tmp_path, hidden, held):
    path = save(tmp_path / "t.xlsx", [HEAD, *long_rows("A"), *other_rows("B")])
    workbook = openpyxl.load_workbook(path)
    for row in hidden:
        workbook.active.row_dimensions[row].hidden = True
    workbook.save(path)
    out = check(path)
    assert (out.held(), len(out.tests)) == (held, 2)


def test_where_does_not_cut_a_test_in_silence(tmp_path):
    rows = [["site", *HEAD], *long_rows("lab", "A"), *other_rows("lab", "B")]
    rows += [[None, "C", *stage] for stage in STAGES]
    rows[5][0] = None
    out = check(save(tmp_path / "t.csv", rows), "where: {site: lab}")
    assert (out.held(), len(out.tests)) == ([("A", "")], 2)


def test_fill_down_gives_no_id_to_another_name(tmp_path):
    rows = [["name", *HEAD], *long_rows("Ann", "A1"), *other_rows("Bo", None)]
    out = check(save(tmp_path / "t.csv", rows), "fill_down: id", f"{LONG}, name: name")
    assert out.status == 1
    assert [readings(test) for _, test in out.tests if test.subject == "A1"] == [LACTATES]


def test_a_form_does_not_take_the_name_of_the_one_above(tmp_path):
    table = FORM[2:]
    rows = [*FORM, [], ["Name", None], table[0], *other_rows()]
    out = check(save(tmp_path / "t.xlsx", rows), FIELDS)
    assert out.status == 1
    assert all(readings(test) != OTHER for _, test in out.tests)


def table_of(path, data=""):
    return data_set(spec_from(path.parent, spec_text(path.name, LONG, data)), "d")


def test_means_between_groups_are_left_out_if_they_add_up(tmp_path):
    rows = [["id", "x"], ["A", 1], ["B", 2], ["Mean", 1.5], ["SD", 0.71], ["C", 4], ["D", 7]]
    table = table_of(save(tmp_path / "t.csv", [*rows, ["Mean", 5.5], ["E", 1]]))
    assert (table.columns["id"].ids(), table.doubts) == (list("ABCDE"), ())


def test_max_under_the_means_is_an_athlete_unless_he_is_the_maximum(tmp_path):
    rows = [["id", "x"], ["A", 1], ["B", 2], ["Mean", 1.5]]
    for value, ids in [(2, ["A", "B"]), (1.7, ["A", "B", "Max"])]:
        assert (
            table_of(save(tmp_path / "t.csv", [*rows, ["Max", value]])).columns["id"].ids() == ids
        )


def test_a_key_that_nearly_joins_is_named(tmp_path):
    save(tmp_path / "e.csv", [["id", "mass"], ["A", 70], ["P7", 60]])
    save(tmp_path / "t.csv", [HEAD, *long_rows("A"), *other_rows("P-07")])
    text = spec_text("t.csv", LONG, "join: {data: e, on: id}")
    out = checked(tmp_path, text.replace("data:\n", "data:\n  e: {file: e.csv}\n"))
    assert (out.status, out.held()) == (1, [("P-07", "")])
    assert "looks like the key at e.csv, line 3" in out.raised[0].message


@pytest.mark.parametrize("steps", ["", ", transpose: true"])
def test_picking_rows_of_a_large_file_keeps_their_cells(tmp_path, steps):
    rows = [["gene", "P1", "P2"], *([f"G{n}", n, n + 0.5] for n in range(1000))]
    path = save(tmp_path / "t.txt", rows)
    table = table_of(path, "where: {gene: [g500, G50]}" + steps)
    column = table.columns["G500" if steps else "P2"]
    assert (column.numbers()[1], column.place(1).cell, table.row_count) == (500.5, "C502", 2)


@pytest.mark.parametrize(
    "sheets",
    [
        {"Data": TABLE, "Notes": [["Calibration", "Lactate"], [1, 12], [2, 12.1], [3, 11.9]]},
        {"Data": TABLE, "QC": [["Run", "Lactate"], [1, 2.1], [2, 12.1], [3, 1.9]]},
        {"Test": FORM, "Norms": [["Zone", "From"], [1, 0.8], [2, 1.5], [3, 2.5], [4, 4.2]]},
        {"Test": [*FORM, [], ["Training zones"], [], [150, 1.2], [200, 2], [245, 4]]},
    ],
)
def test_calibrations_and_zones_are_no_samples(tmp_path, sheets):
    save(tmp_path / "t.xlsx", sheets)
    spec = spec_text("t.xlsx", LONG, FIELDS if "Test" in sheets else "")
    assert stagewise.check(save(tmp_path / "s.yaml", spec)).status == 0
