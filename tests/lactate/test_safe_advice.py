"""Advice stays within a limit, and what needs a person gets one."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import analysed, jobs, look_at, write_files
from pytest import approx
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.checks.noise import noisy_samples
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.stop_reasons import stopped_unusually
from stagewise.analyses.lactate.compute.zones import SCHEMES, find_zones
from stagewise.analyses.lactate.reports.squad_workbook import squad_columns
from stagewise.analyses.lactate.wording.advice import next_steps
from stagewise.analyses.lactate.wording.cautions import cautions
from stagewise.analyses.lactate.wording.decisions import decisions, lists_to_paste
from stagewise.analyses.lactate.wording.squad import members
from stagewise.text.language import language
from stagewise.text.loads import Loads

LOADS, LACTATE = [25, 50, 75, 100, 125], [1.3, 1.4, 2.0, 3.1, 4.6]
LATER = [1.2, 1.3, 1.9, 3.0, 4.8]
RATES = [78, 85, 94, 103, 112]
WATTS = Loads("W", language())
KEYS = "kind: lactate, subject: id, test: date, intensity: load, lactate: la, heart_rate: hr"
SWIM = "unit: min/100m, distance: 200"
TIMES = ["2:52", "2:47", "2:42", "2:37", "2:32", "2:27"]
SWUM = [1.1, 1.2, 1.7, 2.4, 3.8, 6.4]


def rows(date="2026-03-02", more="", loads=LOADS, lactate=LACTATE, rates=RATES):
    stages = zip(loads, lactate, rates, strict=True)
    return "".join(f"Ann,{date},{x},{y},{rate},{more}\n" for x, y, rate in stages)


def lab(folder, text, columns="unused", keys=""):
    (folder / "d.csv").write_text(f"id,date,load,la,hr,{columns}\n{text}", encoding="utf-8")
    spec = f"""
data: {{d: {{file: d.csv}}}}
analyses: {{lactate: {{{KEYS}, data: d, methods: [], {keys}}}}}
reports: {{athletes: {{kind: athlete}}}}
"""
    return write_files(folder, spec=spec)


def result_of(*arguments):
    return analysed(lab(*arguments)).results["lactate"]


def records(*arguments):
    return result_of(*arguments).athletes["Ann"]


def ceiling(record):
    top = list(record.zoning.supported.values())[-1][1]
    return top and (top.intensity, top.heart_rate)


def codes(record):
    return [finding.code for finding in record.result.findings if finding.level != "note"]


@settings(max_examples=60, derandomize=True)
@given(st.integers(60, 200), st.sampled_from(list(SCHEMES)), st.integers(150, 200))
def test_no_zone_passes_a_limit_its_load_or_the_maximum(limit, scheme, maximum):
    loads, rates = [100, 140, 180, 220, 260, 300], [100, 115, 130, 145, 160, 175]
    test = step_test(
        loads, [1, 1.1, 1.5, 2.4, 4.2, 7.3], rates, max_heart_rate=maximum, accepted=""
    )
    chosen = lactate_settings(zones=scheme, methods=[])
    result = evaluate(test, chosen, (1.5, 2.5, 4, 6))
    for low, high in find_zones(result, chosen, limit).supported.values():
        assert high is not None
        for border in filter(None, [low, high]):
            assert (border.heart_rate or 0) <= min(limit, maximum)
            assert (border.intensity or 0) <= np.interp(limit, rates, loads) + 1e-9
    for low, _ in find_zones(result, chosen).supported.values():
        assert not low or round(low.heart_rate or 0) + 1 <= maximum


def test_a_limit_holds_on_the_report_and_in_the_workbook(tmp_path):
    advice = "advice: {zones: {2: Walk the dog., 5: Sprint.}, retest_weeks: 6}"
    spec = lab(tmp_path, rows(more="angina,105"), "Stop reason,HR limit", advice)
    text = look_at(jobs(spec)["athletes/Ann.pdf"]).text
    # 105 beats lie 2/9 of the way from 100 to 125 W.
    assert "limit is 105 bpm" in text and "93–105 101–105" in text
    assert "Walk the dog." in text and "Test again in 6 weeks." in text
    assert not re.search("or more|intervals|Sprint|Ride|necessarily", text)
    result = analysed(spec).results["lactate"]
    columns = squad_columns(members(result), result.settings, WATTS)
    assert max(c.cells[0] for c in columns if re.search(r"\((W|bpm)\)", c.heading)) == 105
    assert result.tables["zones"]["intensity_to"].max(skipna=False) == 105


@pytest.mark.parametrize(
    ("cell", "top"), [("", (105, 105)), ("none", (105, 105)), ("lifted", None)]
)
def test_a_limit_lasts_until_it_is_lifted(tmp_path, cell, top):
    both = records(tmp_path, rows(more="105") + rows("2026-06-01", cell, lactate=LATER), "HR limit")
    assert list(map(ceiling, both)) == [(105, 105), top]


def test_an_unreadable_limit_takes_the_later_zones_too(tmp_path):
    first, later = records(
        tmp_path, rows(more="1O5") + rows("2026-06-01", lactate=LATER), "HR limit"
    )
    assert (first.result.status, later.result.status) == ("review", "ok")
    assert not later.zoning.zones


def test_a_limit_from_a_later_test_that_was_left_out_holds_for_the_current_zones(tmp_path):
    keys = "exclude: [{subject: Ann, test: 2026-06-01, reason: stopped}]"
    first, _ = records(
        tmp_path, rows() + rows("2026-06-01", "105", lactate=LATER), "HR limit", keys
    )
    assert ceiling(first) == (105, 105)


def test_a_limit_holds_in_the_athletes_other_sport(tmp_path):
    spec = lab(tmp_path, rows(), keys="tester: [{subject: Ann, heart_rate_limit: 105}]")
    rowing = f"analyses: {{rowing: {{{KEYS}, data: d, sport: rowing}}, "
    spec.write_text(spec.read_text().replace("analyses: {", rowing))
    assert ceiling(analysed(spec).results["rowing"].latest[0]) == (105, 105)


@pytest.mark.parametrize(
    ("reason", "is_unusual"),
    [
        *((text, False) for text in ["Exhaustion", "end of protocol", "Erschöpfung", "utmattelse"]),
        *((text, False) for text in ["", "target HR reached", "lactate > 4 mmol/L", "leg fatigue"]),
        *((text, False) for text in ["trötta ben", "udmattet", "einde protocol", "all-out"]),
        *((text, False) for text in ["epuisement", "fatiga de piernas", "fine del protocollo"]),
        *((text, True) for text in ["niet voltooid", "fatigue et vertiges", "dolor de piernas"]),
        *((text, True) for text in ["angina", "exhaustion, chest pain", "not completed", "3"]),
    ],
)
def test_a_stop_is_ordinary_only_if_every_word_is(reason, is_unusual):
    assert stopped_unusually(step_test(LOADS, LACTATE, stop_reason=reason)) == is_unusual


def test_a_symptom_is_not_accepted_along_with_the_rest(tmp_path):
    result = result_of(tmp_path, rows(more="angina"), "Stop reason")
    (decision,) = decisions(result, WATTS)
    assert decision.acceptances and not lists_to_paste([decision], result)


@pytest.mark.parametrize("limit", ["", "lifted", "150"])
@pytest.mark.parametrize("scheme", ["five", "friel_cycling", "olympiatoppen"])
def test_no_zone_reaches_the_stage_in_which_a_symptom_came(tmp_path, limit, scheme):
    keys = f"zones: {scheme}, max_heart_rate: top, accept: [{{subject: Ann}}]"
    (record,) = records(
        tmp_path, rows(more=f"angina,{limit},170"), "Stop reason,HR limit,top", keys
    )
    assert ceiling(record) == (100, 103)
    assert all((border.heart_rate or 0) <= 103 for border in record.zoning.borders)


@pytest.mark.parametrize("rates", [RATES, [""] * 5])
def test_the_report_says_where_a_symptom_ended_the_test(tmp_path, rates):
    spec = lab(
        tmp_path, rows(more="angina", rates=rates), "Stop reason", "accept: [{subject: Ann}]"
    )
    text = look_at(jobs(spec)["athletes/Ann.pdf"]).text
    assert "Your zones end at 100 W" in text and "Talk to your tester" in text
    assert not re.search("or more|High intensity|Ride|necessarily|heart rate limit", text)


def test_an_earlier_limit_does_not_release_a_new_symptom(tmp_path):
    text = rows(more="angina,105") + rows("2026-06-01", "dizzy,", lactate=LATER)
    assert list(map(codes, records(tmp_path, text, "stop_reason,HR limit"))) == [
        [],
        ["unusual_stop"],
    ]


@pytest.mark.parametrize(
    ("date", "beats", "is_held"),
    [("2026-04-10", 14, False), ("2026-04-10", 16, True), ("2026-12-01", 24, False),
     ("2026-12-01", -26, True)],
)  # fmt: skip
def test_an_alarming_retest_is_held_and_then_said(tmp_path, date, beats, is_held):
    text = rows() + rows(date, rates=[rate + beats for rate in RATES])
    assert (records(tmp_path, text)[1].result.status == "review") == is_held
    accepted = records(tmp_path, text, "unused", f"accept: [{{subject: Ann, test: {date}}}]")[1]
    assert (f"{abs(beats)} beats" in "".join(cautions(accepted, WATTS))) == is_held


def test_lt2_at_the_maximum_and_flat_lactate_wait_for_a_person():
    chosen, rates = lactate_settings(methods=[]), [140, 155, 170, 187, 190]
    for lactate, code in [
        (LACTATE, "lt2_at_max_heart_rate"),
        ([0.9, 0.9, 1, 1, 1], "flat_lactate"),
    ]:
        test = step_test(LOADS, lactate, rates, max_heart_rate=190)
        assert [finding.code for finding in evaluate(test, chosen).findings] == [code]
        assert evaluate(replace(test, max_heart_rate=210), chosen).status == "ok"


def test_an_impossible_heart_rate_beyond_lt2_is_only_named():
    test = step_test([*LOADS, 150], [*LACTATE, 7], [*RATES, 383])
    result = evaluate(test, lactate_settings(methods=[]))
    assert result.status == "ok" and result.findings[0].level == "review"


def test_a_level_that_was_measured_is_found():
    test = step_test([10, 12, 13, 14, 15, 16, 17], [0.9, 0.9, 1, 1.2, 1.4, 2, 4.1])
    result = evaluate(test, lactate_settings(unit="km/h", lt2="fixed_4"))
    assert result.lt2.intensity == approx(16 + 2 / 2.1, abs=0.001)


@pytest.mark.parametrize(
    "lactate", [[2.1, 2.1, 2.6, 3.7, 5.5], [2.6, 3.1, 3.8, 5, 7], [1, 1, 1, 1.1, 1.2]]
)
def test_everyone_gets_an_easy_zone(tmp_path, lactate):
    (record,) = records(tmp_path, rows(lactate=lactate))
    assert record.zoning.supported[2][1].intensity <= (record.result.lt2.intensity or 125)


def test_a_leaking_mask_is_named(tmp_path):
    loads, uptakes = range(120, 321, 40), [19, 24, 44, 49, 53, 59]
    stages = zip(rows(loads=loads, lactate=SWUM, rates=[""] * 6).split(), uptakes, strict=True)
    text = "".join(f"{row}{vo2}\n" for row, vo2 in stages)
    found = result_of(tmp_path, text, "vo2", "vo2: vo2, vo2_unit: mL/kg/min").findings
    assert [f.details["value"] for f in found if f.code == "gas_jump"] == [19, 24]


def test_a_swimmer_is_compared_within_a_stroke_and_may_fade(tmp_path):
    rates, slower = [128, 138, 150, 161, 172, 183], [f"3{time[1:]}" for time in TIMES]
    text = rows("2026-01-10", "free", TIMES, SWUM, rates)
    text += rows("2026-02-10", "breast", slower, [y + 0.2 for y in SWUM], rates)
    again = [1.0, 1.3, 1.6, 2.5, 3.7, 6.5, 10]
    text += rows("2026-03-10", "Freestyle", [*TIMES, "2:27.7"], again, [*rates, 190])
    first, second, third = records(tmp_path, text, "Stroke", SWIM)
    assert second.previous is None and third.previous.earlier is first.result
    assert [p.sample.lactate for p in third.result.points if p.intensity] == again[:-1]
    low, high = first.zoning.supported[2]
    assert 8 <= 100 / low.intensity - 100 / high.intensity <= 12
    assert max(np.diff([100 / border.intensity for border in first.zoning.borders])) < -3.5


@pytest.mark.parametrize("keys", ["", ", order: [2026-01-10, 2026-03-10]"])
def test_two_strokes_on_one_day_are_two_tests(tmp_path, keys):
    rates, slower = [128, 138, 150, 161, 172, 183], [f"3{time[1:]}" for time in TIMES]
    text = rows("2026-01-10", "free", TIMES, SWUM, rates)
    text += rows("2026-01-10", "breast", slower, [y + 0.2 for y in SWUM], rates)
    text += rows("2026-03-10", "free", TIMES, [1.0, 1.3, 1.6, 2.5, 3.7, 6.5], rates)
    breast, free, later = records(tmp_path, text, "Stroke", SWIM + keys)
    assert (breast.result.status, breast.result.test.test) == ("ok", "2026-01-10 (breaststroke)")
    assert later.previous.earlier is free.result and str(free.result.test.date) == "2026-01-10"


@pytest.mark.parametrize(("maximum", "status"), [(190, "review"), (191, "ok")])
def test_a_runners_lt2_within_four_beats_of_the_maximum_waits(maximum, status):
    # 3 mmol/L lies at about 17.4 km/h and 186.4 beats.
    lactate, rates = [0.8, 0.7, 0.7, 0.8, 1, 1.5, 2.2, 4.2], [*range(136, 185, 8), 190]
    test = step_test(range(11, 19), lactate, rates, max_heart_rate=maximum)
    assert evaluate(test, lactate_settings(unit="km/h", methods=[])).status == status


def test_advice_adds_no_page_where_the_stages_are_hidden(tmp_path):
    spec = lab(tmp_path, rows() + rows("2026-06-01", lactate=LATER))
    spec.write_text(spec.read_text().replace("kind: athlete", "kind: athlete, hide: stages"))
    assert len(look_at(jobs(spec)["athletes/Ann.pdf"]).pages) == 2


def test_the_history_marks_what_lies_beyond_a_limit(tmp_path):
    text = rows(more="105") + rows("2026-06-01", lactate=LATER)
    seen = look_at(jobs(lab(tmp_path, text, "HR limit"))["athletes/Ann.pdf"])
    page = seen.pages[-1]
    assert "125 W †" in page and "109 †" in page and "† Beyond your limit" in page
    assert not re.search(r"\b\d\d( W)? †", page)
    assert seen.figure_text.count("Your limit") == 2


@pytest.mark.parametrize(("scale", "session"), [(1, "3 × 4"), (3, "4 × 6")])
def test_a_beginners_workouts_are_shorter(tmp_path, scale, session):
    result = result_of(tmp_path, rows(loads=[scale * load for load in LOADS]))
    assert session in next_steps(result.latest[0], result.settings, WATTS).workouts[3]


@pytest.mark.parametrize("scheme", ["three", "five", "lactate"])
def test_each_workout_lies_in_its_zone(tmp_path, scheme):
    text = rows(loads=range(100, 301, 40), lactate=SWUM, rates=range(110, 171, 12))
    result = result_of(tmp_path, text, "unused", f"zones: {scheme}")
    (record,) = result.latest
    workouts = next_steps(record, result.settings, WATTS).workouts
    for workout, (low, high) in zip(workouts, record.zoning.supported.values(), strict=False):
        load = int(re.search(r"about (\d+)", workout)[1])
        assert (low.intensity if low else 0) < load <= (high.intensity if high else 300)
    assert len(workouts) >= len(record.zoning.zones) - 1


@pytest.mark.parametrize(("column", "cell"), [("age", "39"), ("born", "1986-03-03")])
def test_vo2max_stands_beside_the_mean_for_age_and_sex(tmp_path, column, cell):
    keys = "sex: sex, vo2max: top" + ", birth_date: born" * (column == "born")
    (record,) = records(tmp_path, rows(more=f"F,35,{cell}"), f"sex,top,{column}", keys)
    assert (record.peers.decade, record.peers.vo2max_per_kg) == (30, 40)


@pytest.mark.parametrize("scale", [1, 2])
def test_a_noisy_lab_is_told_which_error_to_set(scale):
    random, loads = np.random.default_rng(3), np.linspace(100, 340, 7)
    curves = [true_curve(family, random, 100, 340) for family in [*FAMILIES] * 8]
    tests = [step_test(loads, with_noise(curve(loads), random, scale)) for curve in curves]

    def findings(**keys):
        chosen = lactate_settings(methods=[], **keys)
        return noisy_samples([evaluate(test, chosen) for test in tests], chosen)

    found = findings()
    assert len(found) == scale - 1
    for finding in found:
        absolute, relative = map(float, re.findall(r"0\.\d+", finding.details["for_staff"]))
        assert (absolute, relative) == approx((0.3, 0.1), rel=0.25)
        assert not findings(sample_error={"absolute": absolute, "relative": relative})
