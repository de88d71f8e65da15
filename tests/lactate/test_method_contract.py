"""What holds for every method in the table, on every curve."""

import math
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from step_tests import FAMILIES, lactate_settings, step_test, true_curve, with_noise

from stagewise.analyses.lactate.compute.curves.shapes import CURVES
from stagewise.analyses.lactate.compute.evaluate import evaluate
from stagewise.analyses.lactate.compute.methods.registry import METHODS, canonical, check_names
from stagewise.analyses.lactate.wording import methods as wording
from stagewise.analyses.lactate.wording.findings import MESSAGES
from stagewise.problems import InputError
from stagewise.text.findings import word_finding
from stagewise.text.language import language

curves = st.sampled_from(list(CURVES))


def running(curve="cubic", unit="km/h"):
    return lactate_settings(
        sport="running", unit=unit, curve=curve, methods=list(METHODS), lt1="rise_0.5"
    )


@st.composite
def realistic_tests(draw):
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    loads = 6 + random.choice([1, 1.5, 2], draw(st.integers(3, 10))).cumsum()
    truth = true_curve(draw(st.sampled_from(list(FAMILIES))), random, loads[0], loads[-1])
    lactate = with_noise(truth(loads), random)
    recovery = [(2, lactate[-1] + 1), (8, lactate[-1] - 1)]
    return step_test(loads, lactate, None, recovery, stage_seconds=180, accepted="")


@st.composite
def any_tests(draw):
    load = st.sampled_from([0, 0.1, 8, 10, 10.000001, 12, 14, 16, 18, 20, 1e6])
    lactate = st.sampled_from([None, -1, 0, 0.5, 1, 1.4, 2, 4, 9, 25, 400, 1e9])
    rows = draw(
        st.lists(st.tuples(load, lactate, st.sampled_from([None, 0, 120, 180])), max_size=9)
    )
    rows.sort(key=lambda row: (row[0], row[1] or 0))
    return step_test(
        *([row[column] for row in rows] for column in range(3)),
        recovery=draw(st.lists(st.tuples(st.sampled_from([None, 0, 3, 9]), lactate), max_size=3)),
        accepted=draw(st.sampled_from([None, ""])),
        stage_seconds=180,
        last_stage_seconds=draw(st.sampled_from([None, 1, 90])),
    )


def assert_sound(result):
    loads = [p.intensity for p in result.points if p.intensity and p.sample.lactate is not None]
    assert list(result.thresholds) == list(METHODS)
    for t in [*result.thresholds.values(), *result.details.provisional.values()]:
        if t.status == "ok":
            assert min(loads) <= t.intensity <= max(loads)
            assert t.low <= t.intensity <= t.high
            assert t.low == -math.inf or t.low >= min(loads)
            assert t.high == math.inf or t.high <= max(loads)
            assert t.reason is None
        else:
            assert (t.intensity, t.low, t.high, t.lactate, t.heart_rate) == (None,) * 5
            assert word_finding(t.reason, MESSAGES, language(), "km/h")
    for finding in result.findings:
        assert word_finding(finding, MESSAGES, language(), "km/h")
    if result.lt1.status == result.lt2.status == "ok":
        assert result.lt1.intensity < result.lt2.intensity
    if curve := result.curve:
        assert (curve.low <= curve.lactate).all() and (curve.lactate <= curve.high).all()


@given(realistic_tests(), curves)
def test_an_answer_lies_in_the_tested_range_and_a_refusal_has_a_reason(test, curve):
    assert_sound(evaluate(test, running(curve)))


@settings(max_examples=150)
@given(any_tests(), curves)
def test_nonsense_breaks_nothing(test, curve):
    assert_sound(evaluate(test, running(curve), [2, 4]))


@given(realistic_tests(), curves)
def test_a_fixed_level_lies_on_the_drawn_curve(test, curve):
    for name, threshold in evaluate(test, running(curve)).thresholds.items():
        if name.startswith("fixed_") and threshold.status == "ok":
            assert threshold.lactate == approx(float(name.removeprefix("fixed_")), abs=1e-6)


@settings(max_examples=30)
@given(realistic_tests(), curves, st.randoms(use_true_random=False))
def test_row_order_changes_nothing(test, curve, random):
    shuffled = replace(test, samples=tuple(random.sample(test.samples, len(test.samples))))
    assert (
        evaluate(shuffled, running(curve)).thresholds == evaluate(test, running(curve)).thresholds
    )


@settings(max_examples=40)
@given(realistic_tests(), curves)
def test_answers_scale_with_the_unit(test, curve):
    samples = [replace(s, intensity=s.intensity and s.intensity / 3.6) for s in test.samples]
    in_ms = evaluate(replace(test, samples=tuple(samples)), running(curve, "m/s")).thresholds
    for name, kmh in evaluate(test, running(curve)).thresholds.items():
        assert in_ms[name].status == kmh.status
        if kmh.status == "ok":
            scaled = [3.6 * x for x in (in_ms[name].intensity, in_ms[name].low, in_ms[name].high)]
            assert scaled == approx([kmh.intensity, kmh.low, kmh.high], rel=1e-5), name


def test_a_result_can_be_sent_to_another_process():
    result = evaluate(step_test([8, 10, 12, 14, 16], [1, 1.1, 1.6, 3.1, 6.2]), running())
    assert repr(pickle.loads(pickle.dumps(result))) == repr(result)


@pytest.mark.parametrize("name", [*METHODS, "fixed_2.75"])
def test_every_method_is_worded(name):
    say = language()
    assert wording.method_name(name, say)
    assert wording.method_definition(name, say).endswith(".")
    assert wording.method_reference(name).endswith(".") or name.startswith("rise_")


def test_labels():
    say = language()
    names = [wording.method_name(name, say) for name in ("fixed_4.0", "baseline_0.5", "mod_dmax")]
    assert names == ["4 mmol/L", "Baseline + 0.5", "Modified Dmax"]
    assert len({wording.curve_name(c, say) + wording.curve_definition(c, say) for c in CURVES}) == 8
    own_error = lactate_settings(sample_error={"absolute": 0.1, "relative": 0.035})
    assert "0.1 mmol/L and a part of 3.5%" in wording.interval_method(own_error, say)


def test_one_spelling_for_a_method():
    assert [canonical(n) for n in ("fixed_4.0", "fixed_10", "baseline_0.50", "dmax")] == [
        *("fixed_4", "fixed_10", "baseline_0.5", "dmax")
    ]


@pytest.mark.parametrize(
    ("keys", "remedy"),
    [
        ({"curve": "qubic"}, "'cubic'"),
        ({"methods": ["dmax", "moddmax"]}, "'mod_dmax'"),
        ({"lt1": "baseline1"}, "'baseline_1'"),
        ({"lt2": "fixed_0"}, "'fixed_"),
        ({"lt2": "fixed_nan"}, "'fixed_"),
        ({"day_to_day": {"Dmax": 3}}, "'dmax'"),
    ],
)
def test_an_unknown_name_gets_the_nearest(keys, remedy):
    with pytest.raises(InputError, match=f"Did you mean {remedy}"):
        check_names(lactate_settings(**keys))
