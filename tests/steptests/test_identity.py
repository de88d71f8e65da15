"""The right person: two people under one id, one person under two, copies and means."""

import random
from statistics import median

import pytest
from lab_files import LONG, lines, long_rows, read, save

HEAD = ["id", "day", "who", "load", "lactate"]
DATED = f"{LONG}, test: day"
WIDE = 'subject: id, lactate: "lac.{intensity}"'
WIDE_HEAD = ["id", "group", *(f"lac.{load}" for load in range(100, 301, 40))]


@pytest.fixture
def csv(tmp_path):
    return lambda rows, *keys: read(save(tmp_path / "t.csv", lines(rows, ";")), *keys)


def held(found):
    return {test.key: test.doubts[0].cause for test in found.tests if test.is_held}


def twice(first, second, heading="who"):
    head = [*HEAD[:2], heading, *HEAD[3:]]
    return [head, *long_rows("A", 1, first), *long_rows("A", 2, second), *long_rows("B", 1, "")]


@pytest.mark.parametrize(
    "other",
    ["ann  BERG", "Berg, Ann", "A. Berg", "Ann", "AnnBerg", "Ann Marie Berg", "Änn Berg", ""],
)
def test_one_name_in_two_spellings_is_no_conflict(csv, other):
    assert not held(csv(twice("Ann Berg", other), f"{DATED}, name: who"))


@pytest.mark.parametrize(
    ("heading", "keys", "first", "second"),
    [
        ("who", ", name: who", "Ann Berg", "Bo Lind"),
        ("who", ", name: who", "Ann Berg", "Eva Berg"),
        ("who", ", name: who", "A. Berg", "E. Berg"),
        ("Name", "", "Ann Berg", "Bo Lind"),
        ("who", ", birth_date: who", "2001-06-01", "1961-02-14"),
        ("Geburtsdatum", "", "01.06.2001", "01.06.2002"),
        ("Born", "", 2001, 1961),
    ],
)
def test_two_people_are_held_whole_and_accept_is_no_remedy(csv, heading, keys, first, second):
    found = csv(twice(first, second, heading), f"{DATED}{keys}, accept: [{{subject: A, test: 1}}]")
    assert held(found) == {("A", "1"): "two_people", ("A", "2"): "two_people"}
    for test in found.tests[:2]:
        assert (test.samples, test.name, test.birth_date) == ((), None, None)
        assert str(second) not in test.doubts[0].problem.message


@pytest.mark.parametrize("other", ["01.06.01", "1 June 2001", "06/01/2001", 37043])
def test_one_birth_date_in_two_spellings(csv, other):
    assert not held(csv(twice("2001-06-01", other), f"{DATED}, birth_date: who"))


@pytest.mark.parametrize(("later", "count"), [("Ann Lind", 0), ("Eva Berg", 2)])
def test_a_birth_date_tells_a_new_last_name_from_a_twin(csv, later, count):
    rows = [["born", *HEAD], *(["2001-06-01", *row] for row in twice("Ann Berg", later)[1:])]
    assert len(held(csv(rows, f"{DATED}, name: who"))) == count


def test_a_column_of_testers_names_is_no_conflict(csv):
    rows = [["id", "day", "Name", "load", "lactate"]]
    for subject in "ABC":
        rows += [*long_rows(subject, 1, "Ann Berg"), *long_rows(subject, 2, "Bo Lind")]
    assert not held(csv(rows, DATED))


def test_leaving_out_the_other_persons_test_releases_the_first(csv):
    keys = f"{DATED}, name: who, exclude: [{{subject: A, test: 2, reason: not hers}}]"
    first, second, _ = csv(twice("Ann Berg", "Bo Lind"), keys).tests
    assert (first.name, len(first.samples)) == ("Ann Berg", 5)
    assert (second.name, second.samples) == (None, ())


def two_ids(first, second, day=2):
    return [HEAD, *long_rows(first, 1, ""), *long_rows(second, day, "")]


@pytest.mark.parametrize("new", ["Anne Berg", "Berg Ann", "Berg, Ann", "Ann Breg", "ann berg"])
def test_a_new_id_that_is_nearly_an_old_one_is_held(csv, new):
    assert held(csv(two_ids("Ann Berg", new), DATED)) == {(new, "2"): "similar_id"}
    for meant, athletes in [("Ann Berg", 1), (new, 2)]:
        found = csv(two_ids("Ann Berg", new), f'{DATED}, spellings: {{"{new}": "{meant}"}}')
        assert (held(found), len({test.subject for test in found.tests})) == ({}, athletes)


@pytest.mark.parametrize(
    "ids",
    [
        ("Athlete A", "Athlete B"),
        ("P01", "P02"),
        ("Rider 12", "Rider 21"),
        ("Jan", "Jon"),
        ("Ann Berg", "Eva Berg"),
        ("SwimmerA", "SwimmerB"),
        ("ABCDEFGH", "ABCDEFGI"),
    ],
)
def test_ids_that_differ_on_purpose(csv, ids):
    found = csv(two_ids(*ids), DATED)
    assert (held(found), found.notes) == ({}, ())


def test_near_namesakes_on_one_day_are_two_athletes(csv):
    found = csv(two_ids("Ann Berg", "Anne Berg", day=1), DATED)
    assert not held(found) and "looks like" in found.notes[0].message


@pytest.mark.parametrize("row", [1, 3, 5])
@pytest.mark.parametrize(("column", "slip"), [(0, "Ann Berg (new strap)"), (1, 2)])
def test_a_slip_in_one_rows_id_or_date_holds_its_test(csv, row, column, slip):
    rows = two_ids("Ann Berg", "Bo Lind", day=1)
    rows[row][column] = slip
    assert set(held(csv(rows, DATED))) == {("Ann Berg", "1"), (rows[row][0], str(rows[row][1]))}


def test_dates_that_were_dragged_down_a_column_are_held(csv):
    rows = [[row[0], f"2026-03-2{n}", *row[2:]] for n, row in enumerate(long_rows("A", 0, ""))]
    assert list(held(csv([HEAD, *rows], DATED)).values()) == ["split_test"] * 5


def test_an_athlete_who_stopped_after_two_stages_is_no_slip(csv):
    assert not held(csv([*two_ids("A", "B", day=1)[:-3], *long_rows("C", 1, "")], DATED))


def test_na_among_numbered_ids_is_a_missing_id(csv):
    rows = [HEAD, *long_rows("P1", 1, ""), *long_rows("NA", 1, ""), *long_rows("P2", 1, "")]
    assert held(csv(rows, DATED)) == {("NA", "1"): "missing_id"}
    assert not held(csv(rows, f"{DATED}, spellings: {{NA: NA}}"))


def with_pulse(*subjects):
    rows = [[*row, 100 + row[1] // 4] for subject in subjects for row in long_rows(subject)]
    return [["id", "load", "lactate", "hr"], *rows]


def test_a_test_pasted_under_another_id_holds_both_until_one_is_left_out(csv):
    rows, keys = with_pulse("A", "B"), f"{LONG}, heart_rate: hr"
    assert held(csv(rows, keys)) == {("A", ""): "copied_test", ("B", ""): "copied_test"}
    assert list(held(csv(rows, f"{keys}, exclude: [{{subject: B, reason: copy}}]"))) == [("B", "")]
    assert not held(csv(rows, f"{keys}, accept: [{{subject: A}}, {{subject: B}}]"))


def test_heart_rates_that_all_tests_share_show_no_copy(csv):
    rows = with_pulse("A", "B", "C")
    rows[-1][2] = 7
    assert not held(csv(rows, f"{LONG}, heart_rate: hr"))


def test_a_few_equal_readings_can_be_chance(csv):
    assert not held(csv(with_pulse("A", "B"), LONG))


def squad(seed, count, decimals=1):
    draw = random.Random(seed)
    for number in range(count):
        top = draw.uniform(4, 11)
        curve = (1 + top * (stage / 5) ** 3 + draw.gauss(0, 0.12) for stage in range(6))
        yield [f"P{number}", "ab"[number % 2], *(round(value, decimals) for value in curve)]


def means(label, rows, group="", decimals=2):
    columns = list(zip(*rows, strict=True))[2:]
    return [label, group, *(round(sum(column) / len(rows), decimals) for column in columns)]


@pytest.mark.parametrize("seed", range(5))
def test_a_row_of_means_is_found_wherever_it_stands(csv, seed):
    rows = list(squad(seed, 12))
    mean = means("X", rows)
    assert held(csv([WIDE_HEAD, *rows, mean], WIDE)) == {("X", ""): "row_of_means"}
    assert held(csv([WIDE_HEAD, mean, *rows], WIDE)) == {("X", ""): "row_of_means"}
    by_group = [means("X", rows[::2], "a"), means("Y", rows[1::2], "b")]
    found = csv([WIDE_HEAD, *rows, *by_group], f"{WIDE}, group: group")
    assert [subject for subject, _ in held(found)] == ["X", "Y"]


@pytest.mark.parametrize("count", [8, 13, 150])
def test_a_row_of_medians_is_found_too(csv, count):
    rows = list(squad(count, count, decimals=2))
    middle = ["X", "", *(round(median(c), 2) for c in list(zip(*rows, strict=True))[2:])]
    assert held(csv([WIDE_HEAD, *rows, middle], WIDE)) == {("X", ""): "row_of_means"}
    loads = range(100, 301, 40)
    long = [[row[0], *pair] for row in [*rows, middle] for pair in zip(loads, row[2:], strict=True)]
    assert held(csv([["id", "load", "lactate"], *long], LONG)) == {("X", ""): "row_of_means"}


@pytest.mark.parametrize(
    ("first", "second", "are_two"),
    [("f", "m", True), (1, 2, True), ("W", "female", False), ("f", "", False), (2, "F", False)],
)
def test_one_id_with_two_sexes_is_two_people(csv, first, second, are_two):
    found = held(csv(twice(first, second, "Sex"), DATED))
    assert ([found.get(("A", test)) for test in "12"] == ["two_people"] * 2) == are_two


def test_a_name_counts_for_more_than_a_slip_in_the_sex(csv):
    rows = [[*HEAD[:3], "Sex", *HEAD[3:]], *long_rows("A", 1, "Ann Berg", "f")]
    assert not held(csv([*rows, *long_rows("A", 2, "Ann Berg", "m")], f"{DATED}, name: who"))


def test_a_row_of_deviations_goes_with_the_means_above_it(csv):
    rows = list(squad(1, 6))
    deviations = ["SD", "", 0.1, 0.1, 0.2, 0.5, 1.1, 2.2]
    found = csv([WIDE_HEAD, *rows, means("MW", rows), deviations], WIDE)
    assert [t.subject for t in found.tests if not t.is_held] == [row[0] for row in rows]


def test_no_athlete_of_many_squads_is_taken_for_a_mean_or_a_copy(csv):
    for seed in range(60):
        assert not held(csv([WIDE_HEAD, *squad(seed, 3 + seed)], f"{WIDE}, group: group"))


def test_names_under_the_heading_athlete_count_and_further_codes_do_not(csv):
    assert set(held(csv(twice("Ann Berg", "Bo Lind", "Athlete"), DATED)).values()) == {"two_people"}
    assert "two_people" not in held(csv(twice("T1", "T2", "Code"), DATED)).values()
