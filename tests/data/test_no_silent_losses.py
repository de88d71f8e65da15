import pytest
from lab_files import (
    LACTATES,
    LOADS,
    LONG,
    STAGES,
    data_set,
    long_rows,
    read,
    save,
    spec_from,
    spec_text,
    stages,
)

from stagewise.problems import InputError

HEAD = ["id", "load", "lactate"]
DATED = ["id", "day", "load", "lactate"]
WIDE_HEAD = ["id", *(f"lac.{load}" for load in LOADS)]
WIDE = 'subject: id, lactate: "lac.{intensity}"'
FORM = [["Name:", "Ann"], [], ["Stage", "load", "lactate"]]
FIELDS = "fields: {id: Name}"


def table_of(path, data=""):
    return data_set(spec_from(path.parent, spec_text(path.name, LONG, data)), "d")


def test_where_never_gives_a_block_to_the_athlete_above(tmp_path):
    rows = [DATED, ["Ann", 1, *STAGES[0]], *long_rows(None, 1)[1:]]
    path = save(tmp_path / "t.csv", [*rows, ["Bob", 2, 50, 1], *long_rows(None, 2)])
    keys, where = f"{LONG}, test: day", "where: {load: {at_least: 100}}"
    found = read(path, keys, where)
    assert [(t.subject, stages(t)) for t in found.tests] == [("Ann", STAGES)]
    assert "cell A8: These samples have no 'id'" in str(found.doubts[0].problem)
    found = read(path, keys, f"fill_down: id, {where}")
    assert [(t.subject, stages(t)) for t in found.tests] == [("Ann", STAGES), ("Bob", STAGES)]
    assert len(stages(read(path, keys, "where: {load: {not: 150}}").tests[0])) == 4


def test_ditto_marks_hold_in_every_column(tmp_path):
    rows = [["sport", *HEAD], ["bike", "A", *STAGES[0]], *long_rows('"', '"')[1:]]
    found = read(save(tmp_path / "t.xlsx", rows), data="where: {sport: bike}")
    assert stages(found.tests[0]) == STAGES


def test_a_meters_classes_count_without_role(tmp_path):
    rows = [["Phase", *HEAD], ["before", "A", None, 0.9], *long_rows("during", "A")]
    found = read(save(tmp_path / "t.csv", [*rows, ["after", "A", 300, 7.9]]))
    assert [s.role for s in found.tests[0].samples] == ["rest", *["stage"] * 5, "recovery"]
    assert "role: Phase" in found.notes[0].message


def test_a_second_series_is_no_recovery(tmp_path):
    rows = [["Phase", *HEAD], *long_rows("during", "A"), *long_rows("post", "A")]
    with pytest.raises(InputError, match="loads start again"):
        read(save(tmp_path / "t.csv", rows))


@pytest.mark.parametrize(
    ("rows", "keys"),
    [
        ([WIDE_HEAD, ["NA", *LACTATES], ["B", *LACTATES], ["NA"] * 6], WIDE),
        ([HEAD, *long_rows("B"), *long_rows("NA")], LONG),
        ([HEAD, ["NA", *STAGES[0]], *long_rows(None)[1:], *long_rows("B")], LONG),
    ],
)
def test_na_can_be_initials(tmp_path, rows, keys):
    found = read(save(tmp_path / "t.csv", rows), keys)
    assert [(t.subject, stages(t)) for t in found.tests] == [("B", STAGES), ("NA", STAGES)]


@pytest.mark.parametrize("ids", ["A NA NA NA NA", "A A NA A A"])
def test_na_for_part_of_a_test_is_missing(tmp_path, ids):
    rows = [HEAD, *([name, *stage] for name, stage in zip(ids.split(), STAGES, strict=True))]
    (test,) = read(save(tmp_path / "t.csv", rows)).tests
    assert test.is_held and "have no 'id'" in test.doubts[0].problem.message


def test_na_is_part_of_a_name(tmp_path):
    rows = [["first", "middle", "last", "load", "lactate"], *long_rows("Na", "NA", "Li")]
    derive = "derive: {id: {combine: [first, middle, last]}}"
    assert read(save(tmp_path / "t.csv", rows), data=derive).tests[0].subject == "Na Li"


def test_an_id_with_decimals_looks_like_the_same_without(tmp_path):
    rows = [DATED, *long_rows("7", 1), *long_rows("7.0", 2)]
    old, new = read(save(tmp_path / "t.csv", rows), f"{LONG}, test: day").tests
    assert new.is_held and not old.is_held
    assert "looks like '7'" in new.doubts[0].problem.message


def test_every_summary_row_is_named(tmp_path):
    rows = [WIDE_HEAD, *([name, *LACTATES] for name in ["A", "Mean", "B"]), []]
    rows += [[name, *LACTATES] for name in ["n", "Group mean ± SD"]]
    table = table_of(save(tmp_path / "t.csv", rows))
    assert table.columns["id"].ids() == ["A", "Mean", "B"]
    assert [note.place.line for note in table.notes] == [6, 7]
    assert [doubt.problem.place.line for doubt in table.doubts] == [3]


@pytest.mark.parametrize(
    "headings",
    [
        [["id", "load", "Blood"], [None, None, "lactate"]],
        [[None, None, "Blood"], HEAD],
        [["id", "Work", "Blood"], [None, "load", "lactate (mmol·L⁻¹)"]],
        [["id", "load", "Blood lactate"], [None, "-", "-"]],
    ],
)
def test_headings_over_two_rows(tmp_path, headings):
    path = save(tmp_path / "t.xlsx", [*headings, *long_rows("A")])
    assert table_of(path).row_count == 5
    found = read(path, "subject: id, intensity: load, lactate: Blood lactate")
    assert stages(found.tests[0]) == STAGES


def test_one_load_spelt_in_two_ways(tmp_path):
    rows = [[*WIDE_HEAD, "hr.100.0"], ["A", *LACTATES, 110]]
    test = read(save(tmp_path / "t.csv", rows), WIDE + ', heart_rate: "hr.{intensity}"').tests[0]
    assert (stages(test), test.samples[0].heart_rate) == (STAGES, 110)


def test_stage_names_that_look_like_results(tmp_path):
    names = [1, 2, "3 (threshold)", 4, 5]
    rows = [*FORM, ["At rest", 0, 0.9], *([n, *s] for n, s in zip(names, STAGES, strict=True))]
    path = save(tmp_path / "t.xlsx", [*rows, ["LT1", 180, 1.4]])
    assert stages(read(path, data=FIELDS).tests[0]) == STAGES
    assert not table_of(path, FIELDS).notes


def test_an_entry_that_is_not_applied_is_named(tmp_path):
    save(tmp_path / "all" / "a.xlsx", [HEAD, *long_rows("A")])
    save(tmp_path / "all" / "b.xlsx", b"PK\3\4")
    found = read(tmp_path / "all", LONG + ", exclude: [{subject: B, reason: ill}]")
    assert "is not applied" in found.notes[0].message


@pytest.mark.parametrize(
    "day",
    [
        "Mar-25-2026",
        "2026-Mar-25",
        "2026_03_25",
        "Wed 25/03/2026",
        "25th of March 2026",
        "25.03.2026 kl. 10.30",
        "25.03.2026 10:30 Uhr",
        "25. 03.26",
    ],
)
def test_more_spellings_of_a_day(tmp_path, day):
    found = read(save(tmp_path / "t.csv", [DATED, *long_rows("A", day)]), f"{LONG}, test: day")
    assert found.order == ("2026-03-25",)


def test_the_spec_may_spell_a_value_its_own_way(tmp_path):
    rows = [DATED, *long_rows("A", "25/03/2026"), *long_rows("A", "02/04/2026")]
    path = save(tmp_path / "t.csv", rows)
    found = read(path, f"{LONG}, test: day, order: [25/03/2026, 02/04/2026]")
    assert found.order == ("2026-03-25", "2026-04-02")
    assert table_of(path, "where: {day: 2026-04-02, lactate: 1.10}").row_count == 1


def test_days_join_in_any_spelling(tmp_path):
    save(tmp_path / "t.csv", [DATED, *long_rows("A", "25.03.2026")])
    save(tmp_path / "e.csv", [["day", "mass"], ["2026-03-25", 70]])
    text = spec_text("t.csv", LONG, "join: {data: e, on: day}")
    spec = spec_from(tmp_path, text.replace("data:\n", "data:\n  e: {file: e.csv}\n"))
    assert list(data_set(spec, "d").columns["mass"].numbers()) == [70] * 5
