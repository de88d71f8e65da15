import datetime
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lab_files import LACTATES, LOADS, LONG, STAGES, long_rows, read, save, stages

from stagewise.problems import InputError

HEAD = ["id", "load", "lactate"]
TESTS = ["id", "test", "load", "lactate"]
BY_TEST = f"{LONG}, test: test"
WIDE = 'subject: id, lactate: "lac.{intensity}"'
WIDE_HEAD = ["id", *(f"lac.{load}" for load in LOADS)]


@pytest.fixture
def csv(tmp_path):
    return lambda rows, *keys: read(save(tmp_path / "t.csv", rows), *keys)


def two_tests(first, second):
    return [TESTS, *long_rows("A", first), *long_rows("A", second)]


REFUSED = {
    "text": ([HEAD, ["A", 100, "l.2"]], LONG, "line 2, cell C2: 'l.2' is not a number"),
    "no load": ([HEAD, ["A", None, 1]], LONG, "cell B2: This sample has no load"),
    "no id": ([HEAD, [None, 100, 1]], LONG, "cell A2: These samples have no 'id'"),
    "column": ([HEAD, ["A", 100, 1]], LONG + ", mass: laod", "line 4.*Did you mean 'load'"),
    "two columns": ([[*HEAD, "lactate"], ["A", 100, 1, 2]], LONG, "D1.*C1. Rename"),
    "pattern": (
        [WIDE_HEAD, ["A", *LACTATES]],
        WIDE.replace("lac.", "lak."),
        r"mean 'lac.\{intensity",
    ),
    "words in order": (two_tests("pre", "post"), BY_TEST, r"order: \[pre, post\]"),
    "second series": (two_tests("pre", "post"), LONG, "cell C7: The loads start again.*`test`"),
    "other loads": ([HEAD, *long_rows("A"), *(["A", x + 10, y] for x, y in STAGES)], LONG, "B7"),
    "second row": ([WIDE_HEAD, *[["A", *LACTATES]] * 2], WIDE, "line 3.*also at t.csv, line 2"),
    "date": (two_tests("03/04/2026", "05/04/2026"), BY_TEST, "cell B2.*`date_order: day_first`"),
    "pace": ([HEAD, ["A", "4.30", 1]], LONG + ", unit: min/km", "cell B2.*`pace: "),
    "pace as watts": ([HEAD, ["A", "4:30", 1]], LONG, "is a time, not a load in W"),
    "speed as watts": ([HEAD, ["A", 10, 1], ["A", 12, 2], ["A", 14, 4]], LONG, "cannot be W"),
    "watts as speed": ([HEAD, *long_rows("A")], LONG + ", unit: km/h", "cannot be km/h"),
    "unit in heading": ([["id", "load (km/h)", "lactate"], ["A", 10, 1]], LONG, "Set `unit: km/h`"),
    "unit in column": ([["unit", *HEAD], ["m/s", "A", 3, 1]], LONG + ", unit: km/h", "unit is m/s"),
    "mg/dL": ([HEAD, [None, "W", "mg/dl"], ["A", 100, 9]], LONG, "is in mg/dL, not mmol/L"),
    "class": ([[*HEAD, "r"], ["A", 100, 1, "Warm-up"]], LONG + ", role: r", "D2.*roles: "),
    "clock": (
        [[*HEAD, "t"], *(["A", x, y, f"{x // 25}:00"] for x, y in STAGES)],
        LONG + ", stage_duration: t",
        "running clock",
    ),
    "open quote": (
        'id,load,lactate,note\nA,100,1,"ok\nA,150,2,\nA,200,3,\n',
        LONG,
        "line 2: A quotation",
    ),
    "split decimals": ("id,load,lactate\nA,100,1,2\nA,150,2,4\n", LONG, "line 2.*more cells than"),
    "thousands": ('id,load,lactate\nA,100,"1,250"\n', LONG, "`decimal: comma`"),
    "cut short": ("id,load,lactate\nA,100,1\nA,150,2\nA,20", LONG, "line 4: The file stops"),
    "sorted by load": (
        [TESTS, *(["A", t, *s] for s in STAGES for t in (1, 2))],
        LONG,
        "`test: test`",
    ),
    "no rows": ([HEAD], LONG, "no rows"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_known_is_named(csv, case):
    rows, keys, message = REFUSED[case]
    with pytest.raises(InputError, match=message):
        csv(rows, keys)


DOUBTED = {
    "NA for an id": ([HEAD, ["A", 100, 1], ["NA", 150, 1]], LONG, "cell A3"),
    "not in order": (two_tests("pre", "psot"), BY_TEST + ", order: [pre, post]", "B7.*mean 'post'"),
    "spelling": ([TESTS, *long_rows("Ann", 1), *long_rows("ann", 2)], BY_TEST, "A7.*spellings"),
    "two masses": (
        [[*HEAD, "kg"], ["A", 100, 1, 70], ["A", 150, 1, 71]],
        LONG + ", mass: kg",
        "D3",
    ),
}


@pytest.mark.parametrize("case", DOUBTED)
def test_what_is_in_doubt_is_named(csv, case):
    rows, keys, message = DOUBTED[case]
    (doubt,) = csv(rows, keys).tests[-1].doubts
    assert re.search(message, str(doubt.problem))


def test_a_column_and_a_cell_are_reported_at_once(csv):
    with pytest.raises(InputError, match=r"(?s)no column 'kg'.*cell C2"):
        csv([HEAD, ["A", 100, "x"]], LONG + ", mass: kg")


@given(st.permutations(two_tests(1, 2)[1:]))
def test_the_order_of_rows_does_not_matter(tmp_path_factory, rows):
    found = read(save(tmp_path_factory.mktemp("rows") / "t.csv", [TESTS, *rows]), BY_TEST)
    assert [(test.test, stages(test)) for test in found.tests] == [("1", STAGES), ("2", STAGES)]


def test_replicates_at_every_stage(csv):
    (test,) = csv(two_tests("a", "b"), LONG + ", replicates: true").tests
    assert stages(test) == sorted(STAGES * 2)


def test_serial_numbers_under_a_date_heading_are_dates(csv):
    rows = [["id", "Date", "load", "lactate"], *long_rows("A", 46106)]
    assert csv(rows, LONG + ", test: date").order == ("2026-03-25",)


def test_all_bad_cells_are_reported_at_once(csv):
    with pytest.raises(InputError) as error:
        csv([HEAD, ["A", "x", 1], ["A", 150, "y"], ["B", 100, "#REF!"]])
    assert [problem.place.cell for problem in error.value.problems] == ["B2", "C3", "C4"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("=1+1", "without a stored result"),
        ("#DIV/0!", "#DIV/0!"),
        (datetime.date(2026, 2, 1), "date"),
    ],
)
def test_a_spreadsheets_accidents_are_never_blank(tmp_path, cell, message):
    path = save(tmp_path / "t.xlsx", [[*HEAD, "unused"], ["A", 100, 1, cell], ["A", 150, cell]])
    with pytest.raises(InputError, match=f"^t.xlsx, sheet Sheet, cell C3: .*{message}"):
        read(path)


def test_rest_recovery_and_low_readings(csv):
    rows = [["A", "hvile", "Lo"], ["A", 100, "<0.8"], ["A", 150, 25], ["A", "+3", 7], ["A", 0, 6]]
    (test,) = csv([HEAD, *rows], LONG + ", lo: 0.3").tests
    assert [(s.role, s.lactate, s.at_most, s.minutes_after) for s in test.samples] == [
        ("rest", 0.3, True, None),
        ("stage", 0.8, True, None),
        ("stage", 25, False, None),
        ("recovery", 7, False, 3),
        ("recovery", 6, False, None),
    ]


def test_rest_and_recovery_in_a_wide_table(csv):
    rows = [[*WIDE_HEAD, "lac.rest", "lac.14min", "lac.1min"], ["A", *LACTATES, 0.9, 4, 7]]
    (test,) = csv(rows, WIDE + ', recovery: "lac.{minutes}min"').tests
    others = [(s.role, s.lactate, s.minutes_after) for s in test.samples if s.role != "stage"]
    assert others == [("rest", 0.9, None), ("recovery", 7, 1), ("recovery", 4, 14)]


def test_a_lost_sample_keeps_its_stage_and_an_empty_test_is_kept(csv):
    lost, empty = csv([WIDE_HEAD, ["A", 1, 1.1, "NA", 3.1, 6.2], ["B"]], WIDE).tests
    assert (stages(lost)[2], empty.samples) == ((200, None), ())


def test_another_athletes_protocol_adds_no_stages(csv):
    rows = [
        ["id", "lac.100", "lac.120", "lac.150", "lac.160", "lac.200"],
        ["A", 1, None, 2, None, 4],
    ]
    assert stages(csv(rows, WIDE).tests[0]) == [(100, 1), (150, 2), (200, 4)]


def test_two_samples_at_one_load_are_kept_and_can_be_excluded_singly(csv):
    keys = LONG + ", exclude: [{subject: A, intensity: 200, lactate: 9, reason: sweat}]"
    (test,) = csv([HEAD, *long_rows("A"), ["A", 200, 9]], keys).tests
    at_200 = [(s.lactate, s.excluded) for s in test.samples if s.intensity == 200]
    assert at_200 == [(1.6, None), (9, "sweat")]


@pytest.mark.parametrize(
    ("written", "keys", "order"),
    [
        ((10, 9), "", ("9", "10")),
        (("25/04/2026", "03/04/2026"), "", ("2026-04-03", "2026-04-25")),
        (("03/04/2026", "04/03/2026"), "date_order: month_first", ("2026-03-04", "2026-04-03")),
        (("POST", " Pre"), "order: [pre, mid, post]", ("pre", "post")),
    ],
)
def test_tests_run_from_first_to_latest(csv, written, keys, order):
    found = csv(two_tests(*written), f"{BY_TEST}, {keys}")
    assert found.order == tuple(test.test for test in found.tests) == order


def test_another_column_orders_codes(csv):
    rows = [
        ["day", *TESTS],
        *long_rows(30, "A", "K1"),
        *long_rows(0, "A", "K7"),
        *long_rows(30, "A", "K2"),
    ]
    found = csv(rows, BY_TEST + ", order_by: day")
    assert [test.test for test in found.tests] == ["K7", "K1", "K2"]
    assert "'K1' and 'K2' have the same 'day'" in found.notes[0].message


def test_look_alike_ids_with_a_test_each_are_different_athletes(csv):
    ids = ["Å 1", "A/1", "a 1", "A 1", "007", "7"]
    found = csv([HEAD, *(row for name in ids for row in long_rows(name))])
    assert sorted(test.subject for test in found.tests) == sorted(ids)
    assert len(found.notes) == 3


def test_a_slip_in_one_rows_id_does_not_split_a_test(csv):
    rows = long_rows("Ann")
    rows[2][0] = "ann"
    for test in csv([HEAD, *rows]).tests:
        assert test.is_held
        assert "cell A4: 'ann' looks like 'Ann'" in str(test.doubts[0].problem)


@pytest.mark.parametrize(("meant", "subjects"), [("Ann", ["Ann", "Ann"]), ("ann", ["Ann", "ann"])])
def test_the_spec_settles_two_spellings(csv, meant, subjects):
    rows = [TESTS, *long_rows("Ann", 1), *long_rows("ann", 2)]
    found = csv(rows, f"{BY_TEST}, spellings: {{ann: {meant}}}")
    assert [test.subject for test in found.tests] == subjects


def test_a_decimal_pace_is_settled_by_its_neighbours(csv):
    (test,) = csv([HEAD, ["A", 4.75, 1], ["A", 4.5, 2]], LONG + ", unit: min/km").tests
    assert [sample.intensity for sample in test.samples] == [1000 / 285, 1000 / 270]


def test_durations_by_stage(csv):
    times = ["4:00", "4:00", "4:00", "4:00", "1:30"]
    rows = [[*HEAD, "t"], *([*row, time] for row, time in zip(long_rows("A"), times, strict=True))]
    (test,) = csv(rows, LONG + ", stage_duration: t").tests
    assert (test.stage_seconds, test.last_stage_seconds) == (240, 90)


def test_the_specs_entries_reach_their_tests(csv):
    keys = (
        f"{BY_TEST}, stage_duration: 4, accept: [{{subject: A, test: 1}}], "
        "exclude: [{subject: A, test: 2, reason: ill}], "
        "tester: [{subject: A, test: 2, name: Ann B, lt2: 255, last_stage_duration: 1:30}, "
        "{subject: A, name: Ann}]"
    )
    first, second = csv(two_tests(1, 2), keys).tests
    assert (first.accepted, first.excluded, first.name, first.lt2_by_hand) == (
        "",
        None,
        "Ann",
        None,
    )
    assert (second.accepted, second.excluded, second.name) == (None, "ill", "Ann B")
    assert (second.lt2_by_hand, second.last_stage_seconds) == (255, 90)
