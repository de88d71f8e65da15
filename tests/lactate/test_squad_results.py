"""What is said of a squad as a whole: its time points, its means and how it changed."""

import pytest
from pages import TEST_A, analysed, jobs, lab, look_at, stage_rows

NAMES = ["Ann Berg", "Bo Lund", "Cat Moe", "Dan Vik", "Eva Ro", "Finn Aas", "Gro Li", "Hal Ek"]


def two_tests(label, gain=1.1):
    """`label` gives an athlete's number and 0 or 1 the test's label."""
    return "".join(
        stage_rows(name, label(n, 0), TEST_A, 1 + n / 50)
        + stage_rows(name, label(n, 1), TEST_A, gain * (1 + n / 50))
        for n, name in enumerate(NAMES)
    )


def test_a_squad_tested_over_several_days_has_first_and_second_tests(tmp_path):
    spec = lab(tmp_path, two_tests(lambda n, test: f"2026-0{3 + 2 * test}-2{n // 3}"))
    design = analysed(spec).results["lactate"].design
    assert (design.counted, design.times, design.missed()) == (True, ("1", "2"), [])


def test_dates_on_which_most_came_are_time_points(tmp_path):
    rows = two_tests(lambda n, test: f"2026-0{3 + 2 * test}-20")
    design = (
        analysed(lab(tmp_path, rows + stage_rows("Ida", "2026-05-20", TEST_A, 0.7)))
        .results["lactate"]
        .design
    )
    assert design.missed() == [("Ida", "2026-03-20")]


def test_the_first_page_of_the_summary_says_how_the_squad_changed(tmp_path):
    spec = lab(tmp_path, two_tests(lambda n, test: test + 1, gain=1.2))
    first_page = look_at(jobs(spec)["summary.pdf"]).pages[0]
    # Test A reaches 4 mmol/L at 267.99 W, and the athletes' loads average 1.07 times its own.
    assert "mean LT2 went from 287 to 344 W (+57 W) in the 8 athletes" in first_page
    assert "a clear gain for 8" in first_page


def test_an_unreached_threshold_counts_in_the_mean_and_in_no_athletes_row(tmp_path):
    short = {100: 1.0, 130: 1.0, 160: 1.2, 190: 1.5, 220: 2.1, 250: 3.1}
    rows = "".join(
        stage_rows(name, 1, TEST_A, 1 + n / 50)
        + stage_rows(name, 2, short if n > 4 else TEST_A, (1.3 if n > 4 else 1.01) * (1 + n / 50))
        for n, name in enumerate(NAMES)
    )
    tables = analysed(lab(tmp_path, rows)).results["lactate"].tables
    later = tables["descriptives"].set_index(["time", "measure"]).loc["2", "lt2"]
    whole = sum(267.99 * (1.3 if n > 4 else 1.01) * (1 + n / 50) for n in range(8)) / 8
    assert (later["n"], later["unreached"]) == (8, 3)
    assert later["mean"] == pytest.approx(whole, rel=0.02)
    assert later["mean_measured"] < 0.9 * whole and later["max"] < whole
    assert tables["tests"]["lt2"].isna().sum() == 3
    assert tables["thresholds"].query("method == 'fixed_4'")["intensity"].isna().sum() == 3


def test_a_held_test_reaches_no_mean(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A) + stage_rows("Bo", 1, TEST_A | {200: 16}, 2)
    latest = analysed(lab(tmp_path, rows)).results["lactate"].tables["latest"].set_index("measure")
    assert latest.loc["peak", ["tests", "n", "mean"]].tolist() == [1, 1, 300]


def test_addresses_and_birth_dates_are_never_exported(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A, rest=",ann@example.org,1999-12-24")
    keys = "email: e-mail\nbirth_date: BORN\ndetails: [E-mail, Born]"
    tables = analysed(lab(tmp_path, rows, keys, columns=",E-mail,Born")).results["lactate"].tables
    everything = "".join(table.to_csv() for table in tables.values())
    assert "example.org" not in everything and "1999-12" not in everything
