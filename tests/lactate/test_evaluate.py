"""One test from end to end: conventions, short tests, LT1 and LT2, heart rate."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from step_tests import lactate_settings, step_test

from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.readings import MeasuresByLoad
from stagewise.analyses.lactate.compute.results import BY_HAND

LOADS, LACTATE = [100, 150, 200, 250, 300], [1.0, 1.1, 1.6, 3.1, 6.2]
RATES = [110, 130, 150, 170, 190]
A = step_test(LOADS, LACTATE, RATES)


def run(test=A, **keys):
    return evaluate(test, lactate_settings(**keys))


def codes(result):
    return [finding.code for finding in result.findings]


def without(test, *loads):
    samples = [replace(s, excluded="why") if s.intensity in loads else s for s in test.samples]
    return replace(test, samples=tuple(samples))


@pytest.mark.parametrize(("convention", "expected"), [("prorated", 253.60), ("nominal", 267.99)])
def test_an_unfinished_last_stage(convention, expected):
    result = run(replace(A, stage_seconds=240, last_stage_seconds=90), unfinished_stage=convention)
    assert (result.peak, result.lt2.intensity) == (268.75, approx(expected, abs=0.005))
    assert f"unfinished_{convention}" in codes(result)


def test_a_cubic_thrown_by_a_very_short_last_stage_is_noted():
    assert "curve_misses" in codes(run(replace(A, stage_seconds=240, last_stage_seconds=15)))


def test_nothing_is_read_where_the_curve_swings_away_from_the_readings():
    test = step_test([125, 175, 225, 250, 275, 300], [1.72, 7.89, 7.43, 2.48, 3.54, 8.06])
    result = evaluate(without(test, 175, 225), lactate_settings(), [2])
    assert result.curve.unsupported == ((125, 250),)
    assert result.thresholds["fixed_2"].reason.code == "unsupported"
    assert result.zone_levels == {2: None}
    assert result.lt2.intensity == approx(279, abs=0.5)
    assert "curve_swings" in codes(result)
    assert run(without(test, 175, 225), curve="robust").curve.unsupported == ()


def test_the_peak_is_the_last_stage_that_was_done():
    planned = step_test([*LOADS, 350, 400], [*LACTATE, None, None], [*RATES, None, None])
    assert run(planned).peak == 300
    assert run(replace(planned, stage_seconds=240, last_stage_seconds=120)).peak == 275
    assert run(step_test([*LOADS, 350], [*LACTATE, None], [*RATES, 198])).peak == 350
    assert run(without(A, 300)).peak == 300
    assert run(without(step_test([*LOADS, 3500], [*LACTATE, 9]), 3500)).peak == 300


@pytest.mark.parametrize(
    ("choice", "expected"), [("rest", 0.7), ("first_stage", 1.3), ("lowest", 1.1)]
)
def test_the_baseline(choice, expected):
    result = run(
        step_test([0, *LOADS], [0.7, 1.3, *LACTATE[1:]]), baseline=choice, lt1="baseline_1"
    )
    assert (result.baseline, result.lt1.lactate) == approx((expected, expected + 1))


def test_rest_and_recovery_are_shown_but_not_fitted():
    result = run(step_test([0, *LOADS], [1.0, *LACTATE], recovery=[(1, 9.0)]))
    assert result.lt2.intensity == run().lt2.intensity
    assert [point.fitted is None for point in result.points] == [True, *[False] * 5, True]
    assert result.peak_lactate == 9


def test_the_standard_set_depends_on_the_input():
    special = {"keul", "simon", "stegmann"}
    assert not special & set(run().thresholds)
    assert not special & set(run(sport="running", unit="W").thresholds)
    runner = step_test(range(10, 15), LACTATE, recovery=[(3, 7)])
    assert special < set(run(runner, sport="running", unit="km/h").thresholds)
    assert list(run(methods=["dmax", "fixed_4.0"]).thresholds) == ["dmax", "fixed_4", "rise_0.5"]


def test_three_stages_get_the_robust_curve():
    result = run(step_test([100, 150, 200], [1.4, 2.6, 5.0]))
    assert (result.curve.name, codes(result)) == ("robust", ["robust_instead"])
    assert 150 < result.lt2.low < result.lt2.intensity < result.lt2.high < 200
    assert result.thresholds["dmax"].reason.code == "too_few_stages"
    assert [(fit.curve, fit.residual_df) for fit in result.details.fits] == [
        ("line", 1),
        ("quadratic", 0),
    ]
    assert result.details.fits[1].residual_sd is None


@pytest.mark.parametrize("count", [1, 2])
def test_one_or_two_stages_have_no_curve(count):
    result = run(step_test([100, 200][:count], [1, 5][:count]))
    assert (result.status, result.curve, result.peak) == ("ok", None, 100 * count)
    assert {t.reason.code for t in result.thresholds.values()} == {"too_few_stages"}


def test_two_stages_answer_on_a_line():
    assert run(step_test([100, 200], [1, 5]), curve="line").lt2.intensity == approx(175)


@pytest.mark.parametrize(
    ("test", "status", "code"),
    [
        (step_test([0, 100], [1.0, None]), "absent", "no_samples"),
        (replace(A, excluded="ill"), "excluded", "test_excluded"),
        (step_test(range(100, 351, 5), [1] * 51, accepted=""), "review", "too_many_samples"),
    ],
)
def test_a_test_without_answers_keeps_its_rows(test, status, code):
    result = run(test)
    assert (result.status, len(result.thresholds), result.peak) == (status, 19, None)
    assert {t.reason.code for t in [*result.thresholds.values(), result.lt1]} == {code}


def test_the_longest_test():
    loads = np.linspace(100, 345, 50)
    result = run(step_test(loads, 1 + ((loads - 100) / 100) ** 3))
    assert result.lt2.intensity == approx(100 + 100 * 3 ** (1 / 3))
    assert result.thresholds["ltp2"].status == "ok"


def test_a_baseline_of_two_that_is_already_rising_gives_no_lt1():
    result = run(step_test(LOADS, [2.0, 2.3, 2.8, 4.1, 7.2]), lt1="baseline_1")
    assert result.thresholds["baseline_1"].status == result.lt2.status == "ok"
    assert (result.lt1.intensity, result.lt1.reason.code) == (None, "no_baseline")


@pytest.mark.parametrize(
    ("fields", "keys"),
    [
        ({}, {"lt1": "fixed_4"}),
        ({}, {"lt1": "fixed_5"}),
        ({"lt2_by_hand": 200}, {"lt1": "baseline_1"}),
    ],
)
def test_lt1_is_never_at_or_above_lt2(fields, keys):
    result = run(replace(A, **fields), **keys)
    assert (result.lt1.intensity, result.lt2.status) == (None, "ok")
    assert codes(result) == ["lt1_not_below_lt2"]


@pytest.mark.parametrize(
    ("fields", "kept"),
    [
        ({"lt1_by_hand": 280}, [False, True]),
        ({"lt2_by_hand": 150}, [True, False]),
        ({"lt1_by_hand": 260, "lt2_by_hand": 200}, [False, False]),
    ],
)
def test_thresholds_set_in_the_wrong_order_need_a_person(fields, kept):
    result = run(replace(A, **fields))
    assert [t.status == "ok" for t in (result.lt1, result.lt2)] == kept
    assert [(f.code, f.level) for f in result.findings] == [("by_hand_out_of_order", "failed")]


@pytest.mark.parametrize("curve", ["cubic", "line", "interpolated"])
def test_the_rise_is_read_from_the_robust_curve_whatever_the_rest_and_the_curve(curve):
    robust = run(curve="robust").curve
    level = robust.lactate.min() + 0.5
    rising = robust.lactate.argmin()
    expected = np.interp(level, robust.lactate[rising:], robust.intensity[rising:])
    for rest in (0.5, 2.4):
        lt1 = run(step_test([0, *LOADS], [rest, *LACTATE]), curve=curve).lt1
        assert (lt1.intensity, lt1.lactate) == approx((expected, level), rel=2e-4)
    assert run(lt1="rise_1.0").lt1.lactate == approx(level + 0.5)


def test_the_athletes_curve_passes_through_both_thresholds():
    result = run(step_test([125, 175, 225, 250, 275], [1.5, 1.0, 1.9, 2.4, 6.0], accepted=""))
    line = result.curve.for_athlete
    at = np.interp([result.lt1.intensity, result.lt2.intensity], line.intensity, line.lactate)
    assert at == approx([line.lactate.min() + 0.5, 4], abs=0.005)
    on_cubic = np.interp(result.lt1.intensity, line.intensity, result.curve.lactate)
    assert abs(on_cubic - at[0]) > 0.1


@pytest.mark.parametrize(
    ("lactate", "fields", "is_maximal"),
    [
        (6.2, {}, False),
        (9, {}, True),
        (6.2, {"max_heart_rate": 192}, True),
        (9, {"max_heart_rate": 215}, False),
        (6.2, {"stage_seconds": 240, "last_stage_seconds": 200}, True),
    ],
)
def test_a_test_is_maximal_only_with_a_sign_of_it(lactate, fields, is_maximal):
    test = step_test(LOADS, [*LACTATE[:-1], lactate], [110, 130, 150, 170, 190], **fields)
    assert run(test).is_maximal == is_maximal


def test_a_threshold_set_by_hand():
    result = run(replace(A, lt2_by_hand=267.99))
    assert (result.lt2.method, result.lt2.intensity, result.lt2.low) == (BY_HAND, 267.99, None)
    assert (result.lt2.lactate, result.lt2.heart_rate) == approx((4, 177.196), abs=1e-3)
    assert result.thresholds == run().thresholds


def test_one_set_outside_the_test_is_not_used_and_needs_a_person():
    result = run(replace(A, lt2_by_hand=2680))
    assert result.lt2.intensity is None
    assert [(f.code, f.level) for f in result.findings] == [("by_hand_outside", "failed")]


def test_heart_rate_is_interpolated_and_never_extrapolated():
    result = run(step_test(LOADS, LACTATE, [110, 130, None, 170, None]))
    assert result.lt1.heart_rate == approx(110 + 0.4 * (result.lt1.intensity - 100))
    assert result.lt2.heart_rate is None
    readings = MeasuresByLoad(result.points)
    assert [readings.intensity_at_heart_rate(rate) for rate in (100, 150, 171)] == [None, 200, None]


@pytest.mark.parametrize(("rate", "expected"), [(155, 155), (185, 150)])
def test_an_excluded_stage_keeps_its_heart_rate_if_that_is_in_order(rate, expected):
    test = without(step_test(LOADS, LACTATE, [110, 130, rate, 170, 190]), 200)
    assert MeasuresByLoad(run(test).points).at(200).get("heart_rate") == expected


def test_an_impossible_mass_is_not_used():
    result = run(replace(A, mass=7.2))
    assert (result.test.mass, codes(result)) == (None, ["impossible_mass"])


def test_leaving_a_stage_out_is_the_same_as_excluding_it():
    rows = run().details.left_out
    assert [row.intensity for row in rows] == LOADS
    for row in rows:
        result = run(without(A, row.intensity))
        assert (row.lt1, row.lt2) == approx((result.lt1.intensity, result.lt2.intensity))


def test_the_construction_of_dmax_is_a_chord_and_a_parallel_tangent():
    result = run(lt2="dmax")
    chord, tangent = np.array(result.lt2.construction).mT
    assert chord.tolist() == [[100, 1.0], [300, 6.2]]
    assert np.polyfit(*tangent.T, 1)[0] == approx(5.2 / 200)
    assert np.interp(result.lt2.intensity, *tangent.T) == approx(result.lt2.lactate)
    assert result.thresholds["mod_dmax"].construction == ()


def test_zone_levels():
    levels = evaluate(A, lactate_settings(), [2, 7]).zone_levels
    assert levels == {2: approx(218.25, abs=0.005), 7: None}
