"""What holds a test for review, what is only noted, and what is let through."""

from dataclasses import replace

import numpy as np
import pytest
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.checks.duplicates import identical_tests
from stagewise.analyses.lactate.compute.evaluate import evaluate

LOADS = [100, 140, 180, 220, 260, 300]
LACTATE = [1.0, 1.1, 1.5, 2.4, 4.2, 7.3]
RATES = [110, 125, 140, 155, 170, 185]
SETTINGS = lactate_settings(methods=["fixed_4"])


def review(test):
    result = evaluate(test, SETTINGS)
    reasons = [(f.code, f.place.cell) for f in result.findings if f.level == "review"]
    assert (result.status == "review") == bool(reasons)
    return reasons, [point.sample.intensity for point in result.points if point.suspect]


def but(values, position, value):
    return [*values[:position], value, *values[position + 1 :]]


@pytest.mark.parametrize("factor", [10, 0.1, 100])
@pytest.mark.parametrize("stage", range(6))
def test_a_misplaced_decimal_point(stage, factor):
    test = step_test(LOADS, but(LACTATE, stage, LACTATE[stage] * factor))
    assert review(test) == ([("decimal_point", f"B{stage}")], [LOADS[stage]])
    assert evaluate(test, SETTINGS).findings[0].details["meant"] == LACTATE[stage]


@pytest.mark.parametrize(
    ("loads", "lactate", "rates", "reasons", "suspects"),
    [
        (LOADS, [1.0, 1.1, 1.5, 4.2, 2.4, 7.3], None, [("swapped", "B3")], [220, 260]),
        (LOADS, [1.0, 1.1, 1.5, 2.4, 7.3, 4.2], None, [("swapped", "B4")], [260, 300]),
        (LOADS, but(LACTATE, 1, 3.9), None, [("too_high", "B1")], [140]),
        (LOADS, but(LACTATE, 2, 3.0), None, [("too_high", "B2")], [180]),
        (LOADS, but(LACTATE, 5, 1.9), None, [("too_low", "B5")], [300]),
        (LOADS, but(LACTATE, 2, 0), None, [("impossible_lactate", "B2")], [180]),
        (but(LOADS, 5, 3000), LACTATE, None, [("mistyped_load", "A5")], [3000]),
        (but(LOADS, 5, 800), LACTATE, None, [("mistyped_load", "A5")], [800]),
        (but(LOADS, 0, 10), LACTATE, None, [("mistyped_load", "A0")], [10]),
        ([0, *LOADS], [9.0, *LACTATE], None, [("rest_above_stages", "B0")], [None]),
        ([*LOADS, 300], [*LACTATE, 12], None, [("too_high", "B6")], [300]),
        (LOADS, LACTATE[::-1], None, [("no_curve", "B0")], []),
        (LOADS, LACTATE, but(RATES, 4, 383), [("impossible_heart_rate", "C4")], []),
        (LOADS, LACTATE, but(RATES, 4, 107), [("heart_rate_falls", "C4")], []),
        # 260 W typed as 160 W takes its heart rate along.
        (
            [100, 140, 160, 180, 220, 300],
            [1.0, 1.1, 4.2, 1.5, 2.4, 7.3],
            [110, 125, 170, 140, 155, 185],
            [("mistyped_load", "A2"), ("heart_rate_falls", "C3")],
            [160],
        ),
        (
            [125, 175, 225, 250, 275, 300],
            [1.72, 7.89, 7.43, 2.48, 3.54, 8.06],
            None,
            [("too_high", "B1"), ("too_high", "B2")],
            [175, 225],
        ),
    ],
)
def test_the_cell_and_the_cause(loads, lactate, rates, reasons, suspects):
    test = step_test(loads, lactate, rates)
    assert review(test) == (reasons, suspects)
    if suspects:
        samples = [replace(s, excluded="x") if s.intensity in suspects else s for s in test.samples]
        assert evaluate(replace(test, samples=tuple(samples)), SETTINGS).status == "ok"


def test_a_held_test_gives_out_no_number():
    test = step_test(LOADS, but(LACTATE, 3, 24), subject="7", test="pre", lt2_by_hand=250)
    result = evaluate(test, SETTINGS, [2])
    for threshold in [*result.thresholds.values(), result.lt1, result.lt2]:
        assert (threshold.status, threshold.intensity) == ("review", None)
    assert (result.peak, result.baseline, result.zone_levels) == (None, None, {})
    assert {(finding.subject, finding.test) for finding in result.findings} == {("7", "pre")}
    assert result.curve and result.details.fits

    accepted = evaluate(replace(test, accepted=""), SETTINGS)
    assert accepted.thresholds == result.details.provisional
    assert (accepted.status, accepted.findings[0].level) == ("ok", "note")


def test_a_barcode_in_a_lactate_cell_cannot_be_accepted():
    test = step_test(LOADS, but(LACTATE, 2, 4006381333931), accepted="")
    assert review(test) == ([("impossible_lactate", "B2")], [180])


def test_an_impossible_heart_rate_is_not_used_even_if_the_test_is_accepted():
    result = evaluate(step_test(LOADS, LACTATE, but(RATES, 4, 383), accepted=""), SETTINGS)
    assert 155 < result.lt2.heart_rate < 185
    assert result.peak_heart_rate == 185
    assert result.points[4].sample.heart_rate is result.test.samples[4].heart_rate is None


@pytest.mark.parametrize(
    ("lactate", "notes"),
    [
        (LACTATE, set()),
        ([2.6, 1.6, 1.4, 2.1, 3.9, 7.0], set()),
        ([2.2, 2.6, 3.2, 4.2, 6.0, 9.0], {"high_start", "no_baseline"}),
        ([1.9, 0.8, 0.9, 1.7, 3.6, 7.0], set()),
        ([1.0, 1.2, 2.6, 5.0, 7.4, 8.6], {"plateau"}),
        ([1.0, 1.3, 2.4, 4.6, 7.0, 6.7], {"plateau"}),
    ],
)
def test_normal_physiology_is_a_note_at_most(lactate, notes):
    result = evaluate(step_test(LOADS, lactate), SETTINGS)
    assert (result.status, {finding.code for finding in result.findings}) == ("ok", notes)


def test_sound_tests_are_rarely_held():
    random, loads = np.random.default_rng(1), np.linspace(100, 300, 8)
    curves = [true_curve(family, random, 100, 300) for family in list(FAMILIES) * 40]
    tests = [step_test(loads, with_noise(curve(loads), random)) for curve in curves]
    assert sum(evaluate(test, SETTINGS).status == "review" for test in tests) <= 2


def test_a_test_pasted_twice():
    tests = [
        step_test(LOADS, LACTATE, subject="a"),
        step_test(LOADS, but(LACTATE, 0, 0.9), subject="b"),
        step_test(LOADS, LACTATE, subject="c"),
        step_test(LOADS, LACTATE, subject="d", excluded="pasted twice"),
        step_test([], [], subject="e"),
        step_test([], [], subject="f"),
    ]
    pairs = [(f.subject, f.details["subject"], f.level) for f in identical_tests(tests)]
    assert pairs == [("a", "c", "note"), ("c", "a", "note")]
