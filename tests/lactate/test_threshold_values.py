"""Thresholds against values from R, from other tools and from closed forms."""

import csv

import numpy as np
import pytest
from pytest import approx
from step_tests import cycling_tests, dublin_tests, lactate_settings, step_test
from support import reference

from stagewise.analyses.lactate.compute.evaluate import evaluate

A = [100, 150, 200, 250, 300], [1.0, 1.1, 1.6, 3.1, 6.2]
BY_40 = range(100, 301, 40)
CYCLIST_7 = [125, 175, 225, 250, 275, 300], [0.85, 0.84, 1.16, 1.71, 3.33, 6.25]
WITH_REST = [0, 100, 125, 160, 200, 250, 320], [0.9, 1.0, 1.0, 1.0, 1.0, 1.95, 4.10]


def found(test, method, **keys):
    return evaluate(test, lactate_settings(methods=[method], **keys)).thresholds[method]


@pytest.mark.parametrize(
    ("loads", "lactate", "method", "expected"),
    [
        (*A, "fixed_2", 218.25),
        (*A, "fixed_4", 267.99),
        (BY_40, [1.0, 1.2, 2.6, 5.0, 7.4, 8.6], "dmax", 155.70),
        (*WITH_REST, "log_log", 200.05),
        (WITH_REST[0][1:], WITH_REST[1][1:], "log_log", 200.05),
        (range(8, 19, 2), [2.6, 1.6, 1.4, 2.1, 3.9, 7.0], "fixed_2", 13.84),
        (BY_40, [0.9, 1.0, 1.4, 2.2, 3.9, 7.1], "mod_dmax", 231.77),
        (BY_40[:5], [3.2, 2.9, 3.1, 3.7, 5.4], "fixed_4", 228.29),
        (*CYCLIST_7, "fixed_4", 281.3728),
    ],
)
def test_cases_that_other_tools_get_wrong(loads, lactate, method, expected):
    assert found(step_test(loads, lactate), method).intensity == approx(expected, abs=0.005)


@pytest.mark.parametrize(("unit", "kmh"), [("km/h", 1), ("m/s", 3.6)])
def test_of_equally_good_loads_the_lowest_counts(unit, kmh):
    loads = np.array([8, 10, 11, 13, 15, 17]) / kmh
    keys = {"sport": "running", "unit": unit, "curve": "interpolated"}
    # From 13 to 15 km/h the slope is exactly 1; from 11 to 13 the ratio is exactly 0.1.
    test = step_test(loads, [1.1, 1.1, 1.1, 1.3, 3.3, 7.0])
    assert found(test, "simon", **keys).intensity * kmh == approx(13)
    assert found(test, "lt_ratio", **keys).intensity * kmh == approx(11)


@pytest.mark.parametrize(
    ("loads", "lactate", "method", "code"),
    [
        (BY_40, [1, 2, 3, 4, 5, 6], "dmax", "not_below_chord"),
        (BY_40, [1, 2, 3, 4, 5, 6], "exp_dmax", "no_exponential"),
        (BY_40, [1, 2, 3, 4, 5, 6], "ltp1", "no_bend"),
        (BY_40, [1, 2, 3, 4, 5, 6], "lt_ratio", "ratio_lowest_at_end"),
        (BY_40, [1.0, 1.4, 1.8, 2.2, 2.6, 3.0], "log_log", "no_bend"),
        (BY_40, [1.0, 1.0, 1.1, 1.3, 1.6, 1.9], "mod_dmax", "no_rise"),
        (BY_40, [1.0, 1.1, 3.5, 6.0, 6.2, 6.3], "ltp2", "no_bend"),
        (BY_40[:5], [3.2, 2.9, 3.1, 3.7, 5.4], "fixed_2", "above_from_start"),
        (range(10, 15), [1.0, 1.1, 1.5, 2.2, 3.3], "fixed_4", "not_reached"),
        (*A, "ltp1", "too_few_stages"),
        (*A, "keul", "running_only"),
        (*A, "stegmann", "no_recovery_samples"),
    ],
)
def test_refusals(loads, lactate, method, code):
    threshold = found(step_test(loads, lactate), method)
    assert (threshold.status, threshold.intensity, threshold.reason.code) == ("none", None, code)


def test_a_level_above_every_sample_is_not_reached_even_if_the_curve_gets_there():
    test = step_test(BY_40, [1.0, 1.8, 2.6, 3.4, 3.8, 3.9])
    result = evaluate(test, lactate_settings(curve="line"))
    assert result.curve.lactate[-1] > 4
    assert result.thresholds["fixed_4"].reason.details == {"level": 4, "highest": 3.9}


def test_a_level_met_exactly_at_an_end_is_an_answer():
    test = step_test([125, 175, 225, 250], [2.0, 2.3, 3.1, 4.0])
    assert found(test, "fixed_2").intensity == approx(125)
    assert found(test, "fixed_4").intensity == approx(250)


# R: uniroot(\(v) predict(m, data.frame(x = v)) - 3, c(200, 300), tol = 1e-12) for m of
# lm(y ~ poly(x, d)), nls(y ~ a + b * exp(c * (x - 300))) and lm(y ~ splines::ns(x, df = 4));
# approx(y[2:6], x[2:6], 3) for the straight lines.
@pytest.mark.parametrize(
    ("curve", "expected"),
    [
        ("line", 249.8109498),
        ("quadratic", 263.8320522),
        ("cubic", 270.0272084),
        ("quartic", 271.4219654),
        ("exponential", 272.5055544),
        ("spline", 271.5376963),
        ("interpolated", 269.9074074),
    ],
)
def test_each_curve_against_r(curve, expected):
    threshold = found(step_test(*CYCLIST_7), "fixed_3", curve=curve)
    assert threshold.intensity == approx(expected, abs=1e-4)
    assert threshold.lactate == approx(3, abs=1e-7)


def test_fits_against_r():
    # R: summary(lm(y ~ poly(x, d)))
    fits = evaluate(step_test(*CYCLIST_7), lactate_settings()).details.fits
    assert [fit.r2 for fit in fits] == approx([0.634, 0.950, 0.998], abs=5e-4)
    assert [fit.residual_sd for fit in fits] == approx([1.435167887, 0.6148428709, 0.1461888902])


def test_two_samples_at_one_load_are_both_fitted():
    # R: as for the cubic above
    test = step_test([100, 150, 200, 250, 250, 300], [1.0, 1.1, 1.6, 2.9, 3.3, 6.2])
    assert found(test, "fixed_3").intensity == approx(247.6886437, abs=1e-4)


@pytest.mark.parametrize(("method", "kmh"), [("keul", 16.22490305), ("simon", 15.4542265)])
@pytest.mark.parametrize(("unit", "per"), [("km/h", 1), ("min/km", 3.6), ("mph", 1.609344)])
def test_slopes_are_per_kmh_in_any_unit(method, kmh, unit, per):
    # R: b <- coef(lm(y ~ x + I(x^2) + I(x^3))); polyroot(c(b[2] - slope, 2 * b[3], 3 * b[4]))
    test = step_test(np.arange(8, 19, 2) / per, [1, 1.1, 1.4, 2.1, 3.9, 7])
    assert found(test, method, sport="running", unit=unit).intensity * per == approx(kmh, abs=1e-5)


def test_stegmann_on_a_parabola():
    # From (a, b), the tangent to 1 + ((x - 100) / 100)² touches at u - sqrt(u² + 1 - b), where
    # u = (a - 100) / 100. Lactate is back at 5 after 4 minutes, in which the load would rise 50 W.
    loads = np.arange(100, 301, 50)
    recovery = [(1, 5.8), (3, 5.5), (5, 4.5)]
    test = step_test(loads, 1 + (loads / 100 - 1) ** 2, recovery=recovery, stage_seconds=240)
    assert found(test, "stegmann").intensity == approx(100 + 100 * (2.5 - 1.5), abs=1e-3)


@pytest.mark.parametrize(
    ("recovery", "seconds", "code"),
    [
        ([(1, 7.0), (3, 6.5)], 240, "recovery_too_short"),
        ([(1, 6.0), (3, 5.0)], 240, "no_rise_in_recovery"),
        ([(1, 7.0), (3, 5.0)], None, "no_stage_duration"),
    ],
)
def test_stegmann_refusals(recovery, seconds, code):
    test = step_test(*A, recovery=recovery, stage_seconds=seconds)
    assert found(test, "stegmann").reason.code == code


@pytest.mark.parametrize("breaks", [(170, 265), (180, 260), (140, 275)])
def test_turn_points_of_an_exact_three_segment_line(breaks):
    loads = np.arange(100, 341, 20)
    lactate = 1 + np.maximum(loads[:, None] - breaks, 0) @ [0.015, 0.05]
    test = step_test(loads, lactate)
    assert [found(test, name).intensity for name in ("ltp1", "ltp2")] == approx(breaks)


def test_values_published_by_lactater():
    loads = [0, 50, 75, 100, 125, 150, 175, 191]
    test = step_test(loads, [0.93, 0.98, 1.23, 1.88, 2.80, 4.21, 6.66, 8.64])
    on_cubic = {
        **{"fixed_2": 106, "fixed_2.5": 119, "fixed_3": 130, "fixed_3.5": 139, "fixed_4": 146},
        **{"baseline_0.5": 83, "baseline_1": 103, "baseline_1.5": 118},
        **{"dmax": 132, "mod_dmax": 140, "exp_dmax": 135, "ltp1": 111, "ltp2": 160},
        **{"log_log": 101, "log_poly_mod_dmax": 149, "log_exp_mod_dmax": 152},
    }
    for curve, published in [("cubic", on_cubic), ("spline", {"lt_ratio": 77, "dickhuth": 125})]:
        ours = evaluate(test, lactate_settings(curve=curve)).thresholds
        assert {name: round(ours[name].intensity) for name in published} == published


def test_the_cycling_study():
    tests = cycling_tests(reference("cyclingStudy.xlsx"))
    results = {(test.subject, test.test): evaluate(test, settings) for test, settings in tests}
    with reference("cycling-thresholds.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 16 * 73
    for row in rows:
        expected = approx(float(row["intensity"]), abs=0.01) if row["intensity"] else None
        assert results[row["subject"], row["test"]].thresholds[row["method"]].intensity == expected
    assert [key for key, result in results.items() if result.status == "review"] == [("7", "meso3")]


def test_the_dublin_tests():
    tests = dublin_tests(reference("dublin-step-tests.csv"))
    results = {test.test: evaluate(test, settings) for test, settings in tests}
    held = {name: r.findings[0].code for name, r in results.items() if r.status == "review"}
    assert len(results) == 340
    assert held == {"A1044": "decimal_point", "A21": "flat_lactate"}
    turn_points = [results["A508"].thresholds[name].intensity for name in ("ltp1", "ltp2")]
    assert turn_points == approx([207.5, 264.7], abs=0.05)
