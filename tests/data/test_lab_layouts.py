import pytest
from lab_files import LACTATES, LOADS, LONG, STAGES, drafted, long_rows, read, save, stages

from stagewise.problems import InputError

HEAD = ["id", "load", "lactate"]
FORM = [["Name:", "Ann"], ["Date:", "2026-01-02"], []]
FIELDS = "fields: {id: Name}"


def by_test(found):
    return {(test.subject, test.test): stages(test) for test in found.tests}


def test_results_directly_under_a_form_are_no_stages(tmp_path):
    rows = [*FORM, ["Stage", "Power", "Lactate"], *([n, *s] for n, s in enumerate(STAGES))]
    rows += [["LT1", 180, 1.4], ["OBLA (4 mmol/L)", 268, 4], ["Max", 310, 8]]
    assert stages(drafted(save(tmp_path / "t.xlsx", rows)).tests[0]) == STAGES


def test_a_second_test_under_a_form_is_not_lost(tmp_path):
    table = [["load", "lactate"], *long_rows()]
    second = [table[0], *([load, lactate + 0.3] for load, lactate in STAGES)]
    found = read(save(tmp_path / "t.xlsx", [*FORM, *table, [], ["Bob"], *second]), data=FIELDS)
    (doubt,) = found.tests[0].doubts
    assert (doubt.cause, doubt.problem.place.cell) == ("unread_samples", "B13")


@pytest.mark.parametrize("field", ["Date", "{name_of: file}"])
def test_fields_keep_the_athletes_after_an_empty_row(tmp_path, field):
    rows = [FORM[1], [], HEAD, *long_rows("Ann"), [], ["Bob", *STAGES[0]], *long_rows(None)[1:]]
    found = read(save(tmp_path / "t.xlsx", rows), data=f"fields: {{day: {field}}}")
    assert by_test(found) == {("Ann", ""): STAGES, ("Bob", ""): STAGES}


def test_forms_whose_stages_run_across(tmp_path):
    for day in (1, 2):
        rows = [["Navn:", "Kari", None, "Dato:", f"0{day}.02.2026"], []]
        rows += [["Watt", *(load + day for load in LOADS)], ["Laktat", *LACTATES]]
        save(tmp_path / "forms" / f"{day}.xlsx", rows)
    assert by_test(drafted(tmp_path / "forms")) == {
        ("Kari", f"2026-02-0{day}"): [(x + day, y) for x, y in STAGES] for day in (1, 2)
    }


def test_results_across_a_form_are_not_its_table(tmp_path):
    rows = [*FORM, ["Power", "Lactate"], *long_rows(), [], [None, "LT1", "LT2", "Max"]]
    rows += [["Power", 180, 268, 300], ["Lactate", 1.4, 4, 6.2]]
    assert stages(drafted(save(tmp_path / "t.xlsx", rows)).tests[0]) == STAGES


@pytest.mark.parametrize("family", ["Name", "Nachname"])
def test_siblings_are_two_athletes(tmp_path, family):
    rows = [[family, "Vorname", "Datum", "Watt", "Laktat"], *long_rows("Roth", "Eva", "1.2.2026")]
    rows += long_rows("Roth", "Jan", "2.2.2026")
    found = drafted(save(tmp_path / "t.xlsx", rows))
    assert [test.subject for test in found.tests] == ["Eva Roth", "Jan Roth"]


def test_lactate_and_heart_rate_under_each_load(tmp_path):
    rows = [
        [None, "Rest", None, *(cell for load in LOADS for cell in (f"{load} W", None))],
        ["Name", *["La (mmol/L)", "HR"] * 6],
        ["Ann", 0.9, 60, *(cell for x, y in STAGES for cell in (y, x / 2))],
    ]
    samples = drafted(save(tmp_path / "t.xlsx", rows)).tests[0].samples
    assert [(s.intensity, s.lactate, s.heart_rate) for s in samples] == [
        (None, 0.9, 60),
        *((x, y, x / 2) for x, y in STAGES),
    ]


def test_a_sheet_for_each_time_point(tmp_path):
    rows = [["Name", "Watt", "Lactate"], *long_rows("Ann"), [], *long_rows("Bob")]
    found = drafted(save(tmp_path / "t.xlsx", {"Pre": rows, "Post": rows}))
    assert by_test(found) == {(a, t): STAGES for a in ("Ann", "Bob") for t in ("Pre", "Post")}


def test_a_sheet_for_each_athlete(tmp_path):
    rows = [["Date", "Watt", "Lactate"], *long_rows("2026-01-02"), *long_rows("2026-03-02")]
    found = drafted(save(tmp_path / "t.xlsx", {"Ann": rows, "Bob": rows}))
    assert list(by_test(found).values()) == [STAGES] * 4


def test_a_meter_gives_the_unit_beside_each_reading(tmp_path):
    def export(unit):
        rows = [["ID", "Watt", "Messwert", "Einheit"], *([*r, unit] for r in long_rows("A"))]
        return save(tmp_path / "t.csv", rows)

    assert stages(drafted(export("mmol/l")).tests[0]) == STAGES
    keys = "subject: ID, intensity: Watt, lactate: "
    with pytest.raises(InputError, match="cell D2: This reading is in mg/dL"):
        read(export("mg/dl"), keys + "Messwert")
    derive = "derive: {converted: {ratio: [Messwert, 9.008]}}"
    found = read(export("mg/dl"), keys + "converted", derive)
    assert stages(found.tests[0])[0] == (100, 1 / 9.008)


@pytest.mark.parametrize("labels", [("11.2025", "03.2026"), ("Nov 2025", "März 2026")])
def test_months_sort_by_time(tmp_path, labels):
    rows = [["when", *HEAD], *long_rows(labels[1], "A"), *long_rows(labels[0], "A")]
    found = read(save(tmp_path / "t.csv", rows), f"{LONG}, test: when")
    assert tuple(test.test for test in found.tests) == labels


@pytest.mark.parametrize("labels", [("250325", "040126"), ("25.03", "04.11")])
def test_dates_do_not_sort_as_numbers(tmp_path, labels):
    rows = [["Dato", *HEAD], *long_rows(labels[0], "A"), *long_rows(labels[1], "A")]
    with pytest.raises(InputError, match="cannot be guessed"):
        read(save(tmp_path / "t.csv", rows), f"{LONG}, test: Dato")


@pytest.mark.parametrize(
    ("heading", "keys", "paces"),
    [
        ("load", "", ["1:10", "1:02.5", 58.7]),
        ("load (s/100m)", "", [70, 62.5, 58.7]),
        ("load", ", pace: seconds", [70, 62.5, 58.7]),
    ],
)
def test_paces_in_seconds(tmp_path, heading, keys, paces):
    rows = [["id", heading, "lactate"], *(["A", pace, 2] for pace in paces)]
    found = read(save(tmp_path / "t.xlsx", rows), f"{LONG}, unit: min/100m{keys}")
    assert [100 / speed for speed, _ in stages(found.tests[0])] == pytest.approx([70, 62.5, 58.7])


def test_summaries_are_no_athletes(tmp_path):
    ids = ["Ann", "SE", "Mittelwert", "Standardabweichung", "CV (%)", "n"]
    rows = [["id", *(f"lac{load}" for load in LOADS)], *([name, *LACTATES] for name in ids)]
    found = read(save(tmp_path / "t.xlsx", rows), 'subject: id, lactate: "lac{intensity}"')
    assert [test.subject for test in found.tests] == ["Ann", "SE"]


def test_ditto_marks_repeat_the_id(tmp_path):
    rows = [HEAD, ["A", *STAGES[0]], *long_rows('"')[1:]]
    assert by_test(read(save(tmp_path / "t.xlsx", rows))) == {("A", ""): STAGES}


def test_empty_rows_between_named_stages(tmp_path):
    rows = [*FORM, ["Stage", "Power", "Lactate"], ["Warm-up", 80, 1.8]]
    for name, stage in zip(["I", "II", "III", "IV", "V"], STAGES, strict=True):
        rows += [[name, *stage], []]
    keys = "subject: id, intensity: Power, lactate: Lactate"
    found = read(save(tmp_path / "t.xlsx", rows), keys, FIELDS)
    assert stages(found.tests[0]) == [(80, 1.8), *STAGES]


def test_warm_up_and_recovery_minutes_are_no_stages(tmp_path):
    rows = [*FORM, ["Stage", "Power", "Lactate"], ["Warm-up", 80, 1.8]]
    rows += [*([n, *s] for n, s in enumerate(STAGES, 1)), [None, "Recovery (min)"], [None, 3, 7.4]]
    assert stages(drafted(save(tmp_path / "t.xlsx", rows)).tests[0]) == STAGES


@pytest.mark.parametrize("labels", [("02.01.2026", "02.03.2026"), ("Baseline", "Threshold 2")])
def test_a_form_with_a_column_of_tests(tmp_path, labels):
    rows = [FORM[0], [], ["Test", "Watt", "Lactate"]]
    for label in labels:
        rows += [[label, "Rest", 0.9], *long_rows(None), []]
    assert list(by_test(drafted(save(tmp_path / "t.xlsx", rows))).values()) == [STAGES] * 2


def test_stage_numbers_are_not_drafted_as_loads(tmp_path):
    rows = [["Name", *(f"Lactate {n}" for n in range(1, 6))], ["Ann", *LACTATES]]
    with pytest.raises(InputError, match="Fill in `loads`"):
        drafted(save(tmp_path / "t.xlsx", rows))
