"""Polynomial regression. R 4.2 values come from `m <- lm(y ~ poly(x, 2))` unless a test says."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from model_runs import analysed, check_presentable, findings, prose, refusal, text_table

from stagewise.problems import InputError

DATA = pd.DataFrame(
    {
        "x": range(1, 13),
        "z": [5, 3, 6, 2, 7, 4, 8, 3, 6, 5, 9, 4],
        "y": [2.1, 3.9, 6.3, 7.2, 9.4, 9.6, 11.2, 10.1, 10.9, 10.2, 10.4, 7.9],
    }
)
KEYS = {"outcome": "y", "predictors": ["x"]}


def polynomial(data=DATA, **keys):
    return analysed("polynomial", data, **KEYS | keys)


def test_influence_and_cross_validation():
    tables = polynomial(degree=2).tables
    # cbind(rstandard(m), hatvalues(m), cooks.distance(m))[11, ]
    row = tables["observations"].iloc[10]
    assert row.source == "data.csv, line 12"
    assert [row.std_residual, row.leverage, row.cooks_distance] == pytest.approx(
        [1.8000630047, 0.2769730270, 0.4137491703]
    )
    # 1 - the squared errors of twelve fits with subset = -i, over the total sum of squares
    assert tables["model"].cv_r_squared[0] == pytest.approx(0.9394474697)
    # optimize(function(v) predict(m, data.frame(x = v)), c(1, 12), maximum = TRUE)
    peak = tables["turning_points"].iloc[0]
    assert (peak.kind, peak.x, peak.estimate) == (
        "peak",
        pytest.approx(8.2758417),
        pytest.approx(10.815516),
    )


def test_solve_for_finds_every_crossing_and_never_extrapolates():
    result = polynomial(degree=2, solve_for=[9, 1, 20])
    solutions = result.tables["solutions"]
    # uniroot on each column of predict(m, interval = "confidence"); at x = 12, upr is still 9.39
    expected = [[4.999504185, 4.578857620, 5.514953527], [11.552179218, 10.916424692, np.inf]]
    np.testing.assert_allclose(solutions[["estimate", "conf_low", "conf_high"]][:2], expected)
    assert list(solutions.status) == ["ok", "ok", "none", "none"]
    assert solutions.estimate[2:].isna().all()
    assert "does not reach 20 within the data" in prose(result).paragraphs[-1]
    check_presentable(result)


def test_a_prediction_outside_the_data_is_marked():
    result = polynomial(degree=2, predict_at=[12, 12.5])
    assert list(result.tables["predictions"].extrapolated) == [False, True]
    assert "prediction_outside_data" in findings(result)
    assert [row[0] for row in prose(result).tables[-1].rows] == ["12", "12.5†"]


def test_several_predictors():
    # m <- lm(y ~ x * z + I(x^2) + I(z^2)); predict(m, interval = "prediction") with z = mean(z), 7
    result = polynomial(predictors=["x", "z"], predict_at=[4, {"x": 4, "z": 7}], solve_for=6)
    tables = result.tables
    np.testing.assert_allclose(
        tables["predictions"][["estimate", "pred_low"]],
        [[7.807610630, 7.588641874], [8.136912368, 7.898976782]],
    )
    assert tables["solutions"].estimate.tolist() == pytest.approx([2.868129009])
    # The same model, with x less its mean and z less its mean plus one SD.
    slope = tables["simple_slopes"].iloc[2]
    assert [slope.estimate, slope.std_error] == pytest.approx([0.5976438460, 0.01709504712])
    # lm(y ~ z)
    assert tables["simple_effects"].p_value[1] == pytest.approx(0.1894704488)
    check_presentable(result)


def test_several_predictors_keep_only_the_powers_they_need():
    random = np.random.default_rng(1)
    x, z, male = random.normal(size=200), random.normal(size=200), random.integers(0, 2, 200)
    data = {"x": x, "z": z, "male": male, "y": x**2 + x * male + random.normal(size=200)}
    result = polynomial(data, predictors=["x", "z", "male"], max_degree=4)
    assert list(result.tables["steps"].block) == [
        "linear",
        "squares",
        "cubes",
        "power_4",
        "interactions",
    ]
    terms = ["(Intercept)", "x", "z", "male", "x^2", "z^2", "x:z", "x:male", "z:male"]
    assert list(result.tables["coefficients"].term) == terms * 2
    assert "male" in findings(result)["powers_left_out"]
    check_presentable(result)


@settings(max_examples=25)
@given(st.integers(1, 6), st.sampled_from([1e-3, 1, 5e3]), st.sampled_from([0, 20]))
def test_an_exact_polynomial_is_recovered_in_any_unit(degree, unit, shift):
    coefficients = np.arange(1.0, degree + 2)
    u = np.linspace(0, 3, 15)
    data = {"x": (u + shift) * unit, "y": np.polynomial.polynomial.polyval(u - 1.5, coefficients)}
    result = polynomial(data, max_degree=7)
    centred = result.tables["coefficients"].set_index("form").estimate["centred"]
    np.testing.assert_allclose(centred * unit ** np.arange(degree + 1), coefficients, 1e-8)


@pytest.mark.parametrize("predictors", [["x"], ["x", "z"]])
def test_a_perfect_fit_has_coefficients_but_no_tests(predictors):
    result = polynomial(DATA.assign(y=0.1 * DATA.x**2), predictors=predictors, solve_for=[0.1, 2.5])
    assert result.tables["coefficients"].p_value.isna().all()
    assert list(result.tables["solutions"].conf_high) == pytest.approx([1, 5])
    assert "perfect_curve" in findings(result)
    check_presentable(result)


def test_without_a_trend_nothing_is_solved():
    result = polynomial(DATA.assign(y=[1, 3, 3, 1] * 3), solve_for=2, max_degree=2)
    assert "no evidence of a trend" in prose(result).headline
    assert list(result.tables["solutions"].status) == ["none"]
    check_presentable(result)


def test_a_mistyped_value_is_pointed_out_with_its_row():
    data = DATA.assign(y=DATA.y.replace({9.6: 96}))
    held = polynomial(data, degree=2)
    assert "96 at data.csv, line 7" in findings(held)["dominates_curve"]
    assert held.findings[0].level == "review"
    kept = polynomial(data, degree=2, checked=96)
    assert "far_from_curve" in findings(kept) and {f.level for f in kept.findings} == {"note"}
    assert not polynomial(degree=2).findings


def test_overfitting_is_pointed_out():
    assert "overfitted" in findings(polynomial(degree=9))
    lone = polynomial({"x": [1, 1, 2, 2, 3], "y": [1, 2, 5, 6, 2]}, degree=2)
    assert "rests_on_one_row" in findings(lone)
    check_presentable(lone)


def test_one_subjects_own_curve_is_allowed():
    assert polynomial(DATA.assign(id="a"), subject="id").tables["model"].n[0] == 12


def test_figures_stay_small_with_many_rows():
    random = np.random.default_rng(2)
    data = pd.DataFrame(random.normal(size=(3000, 3)), columns=["x", "z", "y"])
    check_presentable(polynomial(data, predictors=["x", "z"]))


@pytest.mark.parametrize(
    ("data", "keys", "cause"),
    [
        (DATA.assign(x=4), {}, "same value of x, 4"),
        (DATA.assign(y=0), {}, "same value of y, 0"),
        (DATA, {"predictors": ["x", "X"]}, "x is named twice"),
        (DATA, {"predictors": ["y"]}, "y is named twice"),
        (DATA.assign(z=2 * DATA.x + 1), {"predictors": ["x", "z"]}, "x and z duplicate"),
        (DATA[:5], {"predictors": ["x", "z"]}, "6 terms but only 5"),
        (DATA[:4], {"degree": 3}, "4 terms but only 4"),
        (DATA[:2], {}, "2 terms but only 2"),
        (DATA.assign(x=DATA.x % 3), {"degree": 3}, "degree of 2 at most"),
        (DATA.assign(x=[*range(11), 1e13]), {"degree": 3}, "too close together"),
        (DATA.assign(id=[*"abc"] * 4), {"subject": "id"}, "only 3 subjects"),
    ],
)
def test_refusals_name_the_cause(data, keys, cause):
    assert cause in refusal("polynomial", data, **KEYS | keys)


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        (DATA, {"predict_at": ["high"]}, "'high' is no value of 'x'"),
        (DATA, {"predict_at": [{"z": 1}]}, "not among `predictors`"),
        (DATA.assign(x=[*range(11), "twelve"]), {}, "line 13"),
        (DATA, {"predictors": ["x"] * 11}, "at most 10 predictors"),
    ],
)
def test_mistakes_in_the_spec_or_cells(data, keys, message):
    with pytest.raises(InputError, match=message):
        polynomial(data, **keys)


def test_degree_one_in_several_predictors_is_a_plain_multiple_regression():
    result = polynomial(predictors=["x", "z"], degree=1, predict_at=[{"x": 0, "z": 0}])
    # summary(lm(y ~ x + z))
    raw = result.tables["coefficients"].query("form == 'raw'")
    assert list(raw.estimate) == pytest.approx([3.187772614, 0.552341795, 0.288130139])
    assert list(raw.std_error) == pytest.approx([1.749767577, 0.177112915, 0.300528554])
    assert result.tables["model"].statistic[0] == pytest.approx(6.71874906)
    assert "degree 1 does not fit" in prose(result).headline
    check_presentable(result)
    result = polynomial(DATA[:7], predictors=["x", "z"], degree=1, predict_at=[{"x": 0, "z": 0}])
    intercept = result.tables["coefficients"].query("form == 'raw'").estimate.iloc[0]
    assert result.tables["predictions"].estimate[0] == pytest.approx(intercept)
    assert prose(result).headline.endswith("y was higher with higher x.")
    check_presentable(result)


def test_a_fixed_curve_without_evidence_is_not_described():
    # anova(lm(y ~ 1), lm(y ~ poly(z, 2)))
    headline = prose(polynomial(predictors=["z"], degree=2)).headline
    assert headline == "There was no evidence of a trend in y with z, p\xa0=\xa0.395."


def test_a_row_without_an_id_still_counts():
    result = polynomial(DATA.assign(who=[None, *"bcdefghijkl"]), degree=2, subject="who")
    assert result.tables["model"].cv_r_squared[0] == pytest.approx(0.9394474697)


def test_tiny_values_are_not_written_as_zero():
    result = polynomial(DATA.assign(x=DATA.x * 1e-7), degree=2, predict_at=["4e-7"])
    assert list(text_table(result, "predictions")) == ["4.00e−7"]
