"""A problem holds the test that has it, and the rows and dates that only look like sound ones."""

import datetime

import pytest
from lab_files import LONG, STAGES, long_rows, read, save, spec_text, stages

import stagewise
from stagewise.analyses.lactate.compute.assays import last_step, prorated_load
from stagewise.data.cells import From1904
from stagewise.data.dates import as_date

HEAD = ["id", "load", "lactate"]
BY_DATE = ["id", "date", "load", "lactate"]
DATED = f"{LONG}, test: date"


@pytest.fixture
def csv(tmp_path):
    return lambda rows, *keys: read(save(tmp_path / "t.csv", rows), *keys)


def held(found):
    return [test.key for test in found.tests if test.is_held]


def test_a_bad_cell_holds_one_test_of_a_file_and_is_quoted_only_to_staff(tmp_path):
    rows = [BY_DATE, *long_rows("A", 1), *long_rows("A", 2), *long_rows("B", 1)]
    rows[7][3] = "clotted, on warfarin"
    save(tmp_path / "t.xlsx", rows)
    spec = save(tmp_path / "stagewise.yaml", spec_text("t.xlsx", DATED) + "reports: {}\n")
    run = stagewise.build(spec, jobs=1)
    (finding,) = [finding for finding in run.findings if finding.level != "note"]
    assert (run.status, run.unreadable, finding.subject, finding.test) == (1, (), "A", "2")
    assert finding.place.endswith("cell D8") and "warfarin" in finding.message
    tables = {p.stem: p.read_text(encoding="utf-8") for p in tmp_path.glob("reports/**/*.csv")}
    assert "warfarin" not in "".join(tables.values())
    assert [tables["samples"].count(f"\n{key},") for key in ("A,1", "A,2", "B,1")] == [5, 0, 5]


def test_accept_does_not_release_an_unreadable_cell(csv):
    rows = [HEAD, *long_rows("A"), *long_rows("B"), ["B", 350, "Hi"]]
    assert held(csv(rows, f"{LONG}, accept: [{{subject: B}}]")) == [("B", "")]


def test_a_row_of_no_known_test_holds_its_athlete(csv):
    rows = [BY_DATE, *long_rows("A", "2026-03-25"), *long_rows("B", "2026-03-25")]
    rows[3][1] = "2026-03-35"
    assert held(csv(rows, DATED)) == [("A", "2026-03-25")]


def test_a_file_of_a_folder_may_lack_heart_rates(tmp_path):
    save(tmp_path / "all/a.csv", [[*HEAD, "hr"], *([*row, 120] for row in long_rows("A"))])
    save(tmp_path / "all/b.csv", [HEAD, *long_rows("B")])
    found = read(tmp_path / "all", f"{LONG}, heart_rate: hr")
    assert [stages(test) for test in found.tests] == [STAGES, STAGES]
    assert found.notes[0].place.file == "all/b.csv"


def test_recovery_samples_may_stand_in_a_file_of_their_own(tmp_path):
    save(tmp_path / "all/a.csv", [HEAD, *long_rows("A")])
    save(tmp_path / "all/b.csv", [HEAD, ["A", "post 3 min", 7]])
    (test,) = read(tmp_path / "all").tests
    assert (test.files, test.samples[-1].minutes_after) == (("all/a.csv", "all/b.csv"), 3)


def test_an_athletes_tests_in_two_sports_are_not_one_history(csv):
    rows = [["sport", *BY_DATE], *long_rows("bike", "A", 1), *long_rows("rowing", "A", 2)]
    assert held(csv(rows, DATED)) == [("A", "2")]
    rows = [["sport", *BY_DATE], *long_rows("bike", "A", 1), *long_rows("rowing", "B", 2)]
    assert not held(csv(rows, DATED))


@pytest.mark.parametrize(
    ("last", "role"),
    [
        ((50, 0.9), "stage"),
        ((200, 1.7), "stage"),
        ((296, 8.5), "stage"),
        ((100, 5.5), "recovery"),
        ((150, 6.8), "recovery"),
        ((60, 1.9), "recovery"),
        ((265, 4), None),
        ((250, 4), None),
        ((120, 1.1), None),
    ],
)
def test_a_row_under_the_top_stage(csv, last, role):
    (test,) = csv([HEAD, *long_rows("A"), ["A", *last]]).tests
    assert next((s.role for s in test.samples if s.place.line == 7), None) == role


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ([(265, 4)], []),
        ([], [(265, 4), (300, 6.2)]),
        ([], [(215 + 3 * n * n, 2 + n) for n in range(5)]),
    ],
)
def test_any_number_of_results_above_or_below(csv, above, below):
    assert held(csv([HEAD, *(["A", *stage] for stage in [*above, *STAGES, *below])]))


def test_a_forgotten_stage_typed_last_is_a_stage(csv):
    rows = [*long_rows("A"), ["A", 350, 9]]
    (test,) = csv([HEAD, *rows[:2], *rows[3:], rows[2]]).tests
    assert stages(test) == [*STAGES, (350, 9)]


def test_excluding_a_result_row_releases_its_test(csv):
    keys = f"{LONG}, exclude: [{{subject: A, intensity: 265, reason: a result}}]"
    (test,) = csv([HEAD, *long_rows("A"), ["A", 265, 4]], keys).tests
    assert [(s.intensity, s.lactate) for s in test.samples if not s.excluded] == STAGES


@pytest.mark.parametrize(
    ("load", "time", "peak", "step"),
    [
        (300, "1:00", 262.5, 50),
        (262, "1:00", 262, 50),
        (275, "1:00", 256.25, 25),
        (275, "2:00", 0, 0),
        (262, "3:00", 0, 0),
    ],
)
def test_a_short_last_stage_is_prorated_once(csv, load, time, peak, step):
    rows = [[*HEAD, "t"], *([*row, "4:00"] for row in long_rows("A")[:4]), ["A", load, 6, time]]
    (test,) = csv(rows, f"{LONG}, stage_duration: t").tests
    assert ((0, 0) if test.is_held else (prorated_load(test), last_step(test))) == (peak, step)


@pytest.mark.parametrize(
    "times",
    [
        [(0, 30), (1, 0), (3, 0), (10, 0)],
        [(0, 0, 30), (0, 1), (0, 3), (0, 10)],
        [(0, 0, 30), (1, 0), (3, 0), (10, 0)],
    ],
)
def test_stored_recovery_times_as_they_were_typed(tmp_path, times):
    assert recovery_minutes(tmp_path, times) == [0.5, 1, 3, 10]


def test_a_true_hour_among_stored_minutes(tmp_path):
    assert recovery_minutes(tmp_path, [(0, 3), (0, 10), (0, 30), (1, 0)]) == [3, 10, 30, 60]


def recovery_minutes(folder, times):
    rows = [[*HEAD, "t"], *long_rows("A"), *(["A", "post", 7, datetime.time(*t)] for t in times)]
    (test,) = read(save(folder / "t.xlsx", rows), f"{LONG}, recovery_time: t").tests
    return [sample.minutes_after for sample in test.samples[5:]]


@pytest.mark.parametrize(
    "day",
    [
        "16.03.2026 / 09:30",
        "16.03.2026 - 9:30",
        "16.03.2026, 09.30",
        "16.03.2026 um 09:30 Uhr",
        "2026-03-16_09:30",
        "16/03/2026 9h30",
        "March 16, 2026 at 9:30 a.m.",
        "16 mars 2026 à 9h30",
        "16 marzo 2026",
        "16 maart 2026",
    ],
)
def test_dates_with_times_and_in_other_languages(tmp_path, day):
    assert read(save(tmp_path / "t.xlsx", [BY_DATE, *long_rows("A", day)]), DATED).order == (
        "2026-03-16",
    )


def test_the_dates_that_order_labelled_tests_are_checked_too(csv):
    rows = [["test", *BY_DATE], *long_rows("pre", "A", "2062-01-10")]
    rows += [*long_rows("post", "A", "2026-04-10"), *long_rows("post", "B", "2026-04-10")]
    assert held(csv(rows, f"{LONG}, test: test, order_by: date")) == [("A", "pre")]


def test_a_1904_workbooks_unformatted_dates():
    assert as_date(From1904(44644), None) == as_date(46106.0, None) == datetime.date(2026, 3, 25)


def timed_rows(hour, minutes_apart):
    start = datetime.datetime(2026, 3, 25, hour)
    times = (start + datetime.timedelta(minutes=minutes_apart * n) for n in range(5))
    return [["A", time, *stage] for time, stage in zip(times, STAGES, strict=True)]


@pytest.mark.parametrize("minutes_apart", [0, 4])
def test_times_of_day_part_two_tests_and_never_one(tmp_path, minutes_apart):
    morning, evening = timed_rows(9, minutes_apart), timed_rows(17, minutes_apart)
    assert read(save(tmp_path / "t.xlsx", [BY_DATE, *morning]), DATED).order == ("2026-03-25",)
    found = read(save(tmp_path / "t.xlsx", [BY_DATE, *evening, *morning]), DATED)
    assert found.order == ("2026-03-25 09:00", "2026-03-25 17:00")
    assert [(stages(t), t.date.day) for t in found.tests] == [(STAGES, 25)] * 2


@pytest.mark.parametrize(("times", "tests"), [(["9:00", "15:30"], 2), (["4:00", "4:00"], 0)])
def test_a_column_of_times_parts_two_tests(csv, times, tests):
    rows = [["Time", *BY_DATE], *long_rows("8:00", "B", "2026-03-25")]
    rows += [row for time in times for row in long_rows(time, "A", "2026-03-25")]
    assert sum(t.subject == "A" and not t.is_held for t in csv(rows, DATED).tests) == tests


def test_stages_of_two_lengths_are_one_test(csv):
    rows = [*long_rows("A", "2026-03-25"), ["A", "2026-03-25", 350, 9]]
    rows = [["5:00" if n < 3 else "3:00", *row] for n, row in enumerate(rows)]
    assert csv([["Time", *BY_DATE], *rows], DATED).order == ("2026-03-25",)


@pytest.mark.parametrize(
    "typed",
    [
        int,
        lambda m: f"{m}:00",
        lambda m: datetime.time(0, m),
        lambda m: datetime.timedelta(hours=m),
    ],
)
def test_a_running_clock_shows_an_unfinished_last_stage(tmp_path, typed):
    clock = map(typed, [8, 16, 24, 32, 34])
    rows = [[*HEAD, "t"], *([*row, t] for row, t in zip(long_rows("A"), clock, strict=True))]
    (test,) = read(save(tmp_path / "t.xlsx", rows), f"{LONG}, stage_duration: t").tests
    assert (test.stage_seconds, test.last_stage_seconds) == (480, 120)


def test_times_of_day_order_labelled_tests(tmp_path):
    rows = [["test", *BY_DATE], *(["a", *row] for row in timed_rows(17, 4))]
    rows += [["b", *row] for row in timed_rows(9, 4)]
    found = read(save(tmp_path / "t.xlsx", rows), f"{LONG}, test: test, order_by: date")
    assert (found.order, found.notes) == (("b", "a"), ())


@pytest.mark.parametrize(
    ("years", "doubted"),
    [
        ([2025, 2026, 2026, 2062], [2062]),
        ([2006, 2026, 2026], [2006]),
        ([2026, 2206], [2206]),
        ([1926], [1926]),
        ([2008, 2008, 2009, 2025, 2026, 2026, 2026], []),
        ([1998, 2004, 2011, 2019, 2026], []),
    ],
)
def test_a_year_far_from_the_others(csv, years, doubted):
    rows = [row for n, year in enumerate(years) for row in long_rows(f"P{n}", f"{year}-03-25")]
    assert [t.date.year for t in csv([BY_DATE, *rows], DATED).tests if t.is_held] == doubted
