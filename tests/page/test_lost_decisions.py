"""Decisions whose test was corrected, and acceptances of tests that have new doubts."""

import html
import random
import re

import pytest
from club import (
    CONTAMINATED,
    LACTATE,
    LOADS,
    RATES,
    add_analysis,
    move_to_other,
    run,
    write_club,
    write_test,
)
from squad import edit

import stagewise
from stagewise.analyses.lactate.reading.likeness import TestFinder as Finder
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.reading.sample_names import samples_text
from stagewise.build import analyse
from stagewise.problems import Place
from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import decisions_path, read_log

DAY = "2026-03-25"
CORRECTED = [1.1, 1.2, 1.6, 2.4, 4.5, 9.3]
# As release 0.2.0 wrote it, for A1's contaminated test.
VERSION_1 = """\
version: 1
entries:
- {"n": 1, "when": "2026-03-25 14:02:11+01:00", "by": "kim", "did": "accept", \
"analysis": "lactate", "subject": "A1", "test": "2026-03-25", \
"samples": "100 1 112, 140 6.9 125, 180 1.5 138, 220 2.3 151, 260 4.1 164, 300 8.2 177"}
"""


def waiting(spec):
    return {(f.subject, f.test) for f in stagewise.check(spec).findings if f.level != "note"}


def result(spec, subject="A1"):
    return analyse(spec).study.results["lactate"].athletes[subject][-1].result


@pytest.fixture
def decided(tab):
    write_test(tab.spec, "C3")
    write_test(tab.spec, "A1", "2025-09-25", [1.1, 1.3, 1.8, 2.8, 4.9, 9.9])
    assert not tab.open_test("A1").press("lt2", value="251")
    return tab


def correct(spec, subject, date, lactate):
    write_test(spec, "A1").unlink()
    return write_test(spec, subject, date, lactate, "Dee Dummy" if subject == "D4" else None, "")


@pytest.mark.parametrize("analysis", ["lactate", "bike"])
@pytest.mark.parametrize(
    "key", [("A1", DAY), ("A1", "2026-05-03"), ("D4", DAY), ("D4", "2026-05-03")]
)
def test_only_the_corrected_test_waits_and_a_command_settles_it(decided, analysis, key):
    spec = decided.spec
    correct(spec, *key, CORRECTED)
    edit(spec, "  lactate:\n", f"  {analysis}:\n")
    assert waiting(spec) == {key}
    checked = run("check", spec)
    assert (checked.exit_code, "--keep 1 or --undo 1" in " ".join(checked.output.split())) == (
        1,
        True,
    )
    assert run("decide", spec, "--keep", 1).exit_code == 0
    assert not waiting(spec)
    assert analyse(spec).study.results[analysis].athletes[key[0]][-1].result.lt2.intensity == 251


def test_a_test_that_was_retyped_under_a_near_date_waits(decided):
    correct(decided.spec, "A1", "2026-03-24", [0.8, 0.9, 1.2, 1.9, 3.3, 6.6])
    assert waiting(decided.spec) == {("A1", "2026-03-24")}
    assert run("decide", decided.spec, "--undo", 1).exit_code == 0
    assert not waiting(decided.spec)
    assert run("decide", decided.spec, "--undo", 1).exit_code == 2


def test_when_two_ids_change_places_both_wait_until_one_takes_the_decision(decided):
    write_test(decided.spec, "A1", lactate=LACTATE["B2"])
    write_test(decided.spec, "B2", lactate=LACTATE["A1"])
    assert waiting(decided.spec) == {("A1", DAY), ("B2", DAY)}
    assert "Choose from: A1" in run("decide", decided.spec, "--keep", 1).output
    assert not decided.open_test("B2").press("keep", entry=1)
    assert "no longer fits" not in decided.open_test("A1").text
    assert not waiting(decided.spec)
    assert (result(decided.spec, "B2").lt2.intensity, result(decided.spec).lt2.method) == (
        251,
        "fixed_4",
    )


def test_a_decision_whose_test_is_gone_holds_nobody_and_can_be_moved(decided):
    write_test(decided.spec, "A1").unlink()
    assert waiting(decided.spec) == {(None, None)}
    assert "Decisions without a test: 1" in decided.open().text
    assert "Set LT2 to 251" in decided.open("decisions").text
    (to,) = re.findall(r'value="([^"]*)">Cleo', decided.open("decisions", entry=1).html)
    assert not decided.press("move", to=html.unescape(to))
    assert result(decided.spec, "C3").lt2.intensity == 251
    assert "without a test" not in decided.open().text


@pytest.mark.parametrize("on_the_page", [True, False])
def test_a_decision_without_a_test_is_named_at_night_until_it_is_set_aside(decided, on_the_page):
    spec = decided.spec
    edit(spec, "{athletes: {kind: athlete}}", "{}")
    write_test(spec, "A1").unlink()
    built = run("build", spec, "--quiet")
    assert (built.exit_code, built.output.count("No test resembles A1 2026-03-25")) == (1, 1)
    if on_the_page:
        (ids,) = re.findall(r'name="ids" value="([^"]*)"', decided.open("decisions").html)
        assert not decided.press("set_aside", ids=ids)
    else:
        assert "Set aside: 1." in run("decide", spec, "--set-aside").output
    assert run("build", spec, "--quiet").exit_code == 0
    assert "without a test" not in decided.open().text
    write_test(spec, "A1")
    assert result(spec).lt2.intensity == 251


def test_a_test_that_moves_to_another_analysis_waits_there(decided):
    spec = decided.spec
    add_analysis(spec, "other/*.csv")
    move_to_other(spec, "A1")
    held = [(f.analysis, f.subject) for f in stagewise.check(spec).findings if f.level != "note"]
    assert held == [("other", "A1")]
    keys = {"analysis": "other", "subject": "A1", "test": DAY}
    assert "made in another analysis" in decided.open("test", **keys).text
    assert not decided.press("comment", text="Good")
    assert "made in another analysis" in decided.open("test", **keys).text
    assert not decided.press("keep", entry=1)
    assert not waiting(spec)
    assert analyse(spec).study.results["other"].athletes["A1"][0].result.lt2.intensity == 251


def test_a_decision_leaves_the_same_test_in_another_analysis_alone(decided):
    add_analysis(decided.spec, "tests/*.csv")
    other = analyse(decided.spec).study.results["other"].athletes["A1"][-1].result
    assert (waiting(decided.spec), other.lt2.method) == (set(), "fixed_4")


def test_in_a_large_squad_a_corrected_test_is_found_and_a_deleted_one_holds_few():
    draw, place = random.Random(1), Place("")

    def invented(subject, label):
        fitness, pulse = draw.gauss(0, 0.3), draw.gauss(0, 8)
        samples = (
            Sample(
                "stage",
                load,
                round(0.9 + (y - 0.9) * 2.7**fitness + draw.gauss(0, 0.15), 1),
                place,
                measures={"heart_rate": round(rate + pulse + draw.gauss(0, 2))},
            )
            for load, y, rate in zip(LOADS, LACTATE["A1"], RATES, strict=True)
        )
        return StepTest(subject, label, tuple(samples), place)

    tests = [invented(f"S{n // 4}", f"T{n % 4}") for n in range(400)]
    finder, false_alarms = Finder(tests, "W"), 0
    for index in range(100):
        for test, count in [(tests[index], 4), (invented("gone", "then"), 0)]:
            stages = [name.split() for name in samples_text(test, "W").split(", ")]
            for cell in draw.sample(range(12), count):
                stages[cell // 2][1 + cell % 2] = "0.1"
            samples = ", ".join(map(" ".join, stages))
            found = finder.find(
                Decision(did="accept", analysis="a", subject="x", test="y", samples=samples)
            )
            assert not count or index in found
            false_alarms += len(set(found) - {index})
    assert false_alarms <= 10


def with_gas(tab, mass="70", vo2max="4500", vco2="1500"):
    rows = zip(LOADS, LACTATE["A1"], RATES, [1600, 2050, 2500, 2950, 3400, 3850], strict=True)
    gas = [vco2, "900", "2300", "2800", "3400", "4100"]
    lines = [
        f"A1,Ann Example,,{DAY},{','.join(map(str, row))},{co2},{mass},{vo2max}"
        for row, co2 in zip(rows, gas, strict=True)
    ]
    heading = "id,name,email,date,watts,lactate,hr,vo2,vco2,mass,vo2max"
    write_test(tab.spec, "A1").write_text("\n".join([heading, *lines]), "utf-8")


@pytest.mark.parametrize("cells", [{"vo2max": "45000"}, {"vco2": "600"}, {"mass": "7o"}])
def test_an_acceptance_covers_only_what_was_shown(new_tab, tmp_path, cells):
    more = "    vo2: vo2\n    vco2: vco2\n    mass: mass\n    vo2max: vo2max\n"
    tab = new_tab(write_club(tmp_path, ["A1"], more))
    with_gas(tab)
    assert waiting(tab.spec)
    assert not tab.open_test("A1").press("accept")
    assert not waiting(tab.spec)
    with_gas(tab, **cells)
    assert waiting(tab.spec) == {("A1", DAY)}
    assert "changed meanwhile" in tab.press("accept")
    assert "Accept the test" in tab.open_test("A1").text
    assert not tab.press("accept")
    assert not waiting(tab.spec)


@pytest.mark.parametrize("by_release", [False, True])
def test_a_kept_acceptance_does_not_cover_a_new_slip(tab, by_release):
    write_test(tab.spec, "A1", lactate=CONTAMINATED)
    if by_release:
        decisions_path(tab.spec).write_text(VERSION_1, "utf-8")
    else:
        tab.open_test("A1").press("accept")
    assert (waiting(tab.spec), result(tab.spec).status) == (set(), "ok")
    write_test(tab.spec, "A1", lactate=[1.0, 6.9, 15, 2.3, 4.1, 8.2])
    assert tab.open_test("A1").text.index("15") < tab.text.index("Keep it")
    assert not tab.press("keep", entry=1)
    assert result(tab.spec).status == "review"
    assert not tab.press("accept")
    assert result(tab.spec).status == "ok"


def test_an_acceptance_outlasts_moved_rows_and_a_corrected_heart_rate(tab):
    path = write_test(tab.spec, "A1", lactate=CONTAMINATED)
    tab.open_test("A1").press("accept")
    heading, *rows = path.read_text("utf-8").splitlines()
    path.write_text("\n".join([heading, *reversed(rows)]), "utf-8")
    assert not waiting(tab.spec)
    edit(path, "177", "178")
    assert not tab.open_test("A1").press("keep", entry=1)
    assert not waiting(tab.spec)


def test_a_threshold_in_the_sheet_is_shown_beside_the_pages(new_tab, tmp_path):
    tab = new_tab(write_club(tmp_path, ["A1"], "    lt2_by_hand: own\n"))
    path = write_test(tab.spec, "A1")
    heading, *rows = path.read_text("utf-8").splitlines()
    path.write_text("\n".join([f"{heading},own", *rows]), "utf-8")
    assert "sheet or spec" not in (tab.open_test("A1").press("lt2", value="251") or tab.text)
    path.write_text("\n".join([f"{heading},own", *(f"{row},240" for row in rows)]), "utf-8")
    assert re.search("251 W.*The sheet or spec gives 240 W", tab.open_test("A1").text)
    assert "gives LT2 as 240" in " ".join(run("check", tab.spec).output.split())


@pytest.mark.parametrize(
    ("settings", "typed", "expected"),
    [
        ("unit: km/h", "4:48", 12.5),
        ("unit: km/h", "4:48\u00a0/km", 12.5),
        ("unit: km/h", "12,5\u00a0km/h", 12.5),
        ("sport: rowing", "1:56", 2.8 / (116 / 500) ** 3),  # Concept2's formula.
        ("sport: rowing", "1:56 /500\u00a0m", 2.8 / (116 / 500) ** 3),
        ("sport: rowing", "1:45", 300),  # The last stage, as it is printed.
        ("sport: cycling", "251*\u00a0W", 251),
        ("sport: cycling", "164 bpm", 260),
    ],
)
def test_a_printed_value_can_be_typed_back(tab, settings, typed, expected):
    edit(tab.spec, "    methods", f"    {settings}\n    methods")
    if "km/h" in settings:
        edit(tab.spec, "intensity: watts", "intensity: speed")
        edit(tab.spec, "*.csv}", "*.csv, derive: {speed: {ratio: [watts, 20]}}}")
    assert not tab.open_test("A1").press("lt2", value=typed, **{"as": "load"})
    assert result(tab.spec).lt2.intensity == pytest.approx(expected, abs=0.001)


def test_what_changes_nothing_or_ends_the_zones_is_not_recorded(tab):
    tab.open_test("A1").press("lt2", value="251")
    assert not tab.press("restore", sample="140 1.2 125")
    assert not tab.press("lt2", value="251")
    assert not tab.press("comment", text="")
    for close in ("250.9", "250"):
        assert "no room for the zones" in tab.press("lt1", value=close)
    assert len(read_log(tab.spec).entries) == 1
