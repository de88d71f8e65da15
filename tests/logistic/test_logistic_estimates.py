import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from model_runs import analysed, assert_row, check_presentable, findings, prose, text_table
from scipy.special import expit, logit

SMALL = {
    "y": [0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1],
    "x": [-2, -1.5, -1.2, -1, -0.4, 0, 0, 0.3, 0.5, 0.8, 1, 1.4, 1.5, 2, 2.2, 3, -0.7, 0.1],
    "g": list("abcbacabcabcbabcca"),
}


def fitted(columns, predictors="x", **keys):
    return analysed(
        "logistic", columns, **{"outcome": "y", "event": 1} | keys, predictors=predictors
    )


def two_by_two(events, rows, other_events, other_rows, levels=("control", "exposed")):
    counts = [events, rows - events, other_events, other_rows - other_events]
    return {"y": np.repeat([1, 0, 1, 0], counts), "x": np.repeat(levels, [rows, other_rows])}


def test_an_interval_and_its_p_come_from_one_method():
    # m <- glm(y ~ x, binomial); summary(m); exp(confint(m)); drop1(m, test = "LRT")
    result = fitted(two_by_two(1, 12, 6, 13))
    profile = text_table(result, "coefficients")["X: exposed vs control"]
    wald = text_table(result, "wald")["X: exposed vs control"]
    assert (profile["OR"], profile["95% CI"], profile["p"]) == ("9.43", "[1.25, 199]", ".028")
    assert (wald["OR"], wald["95% CI"], wald["p"]) == ("9.43", "[0.93, 95.89]", ".058")
    assert "were 9.43 times" in prose(result).headline
    assert "[1.25, 199], p = .028" in prose(result).headline.replace("\xa0", " ")
    assert "profile likelihood" in prose(result).tables[0].note
    assert "Wald" in prose(result).tables[1].note


def test_a_true_or_false_predictor_names_its_reference():
    result = fitted(two_by_two(5, 20, 10, 20, (False, True)))
    row = {key.lower(): row for key, row in text_table(result, "coefficients").items()}
    assert (row["x: true vs false"]["B"], row["x: true vs false"]["OR"]) == ("1.10", "3.00")
    (effect,) = text_table(result, "marginal_effects").values()
    assert effect["Percentage points"] == "+25.0"


def test_a_tiny_coefficient_is_never_minus_zero():
    result = fitted(two_by_two(51, 101, 50, 99))
    table = result.tables["coefficients"]
    table.loc[1, ["estimate", "p_value"]] = [-0.0004, 1.0]
    table.loc[0, "p_value"] = 0.0496
    rows = text_table(result, "coefficients")
    assert [rows["X: exposed vs control"][name] for name in ("B", "p")] == ["0.00", "> .999"]
    assert rows["Intercept"]["p"] == ".0496"


def test_a_small_unit_keeps_its_digits():
    result = fitted(SMALL | {"x": [4000 + 500 * x for x in SMALL["x"]]})
    assert text_table(result, "coefficients")["X"]["OR"] not in ("1.00", "1.0")
    assert "higher by 1000" in prose(result).headline


def test_diagnostics_and_probabilities_match_r():
    result = fitted(SMALL, ["x", "g"], predict_at=[{"x": 1, "g": "B"}, {"x": 9}])
    tables = result.tables
    # m <- glm(y ~ x + g, binomial, control = list(epsilon = 1e-14)); coef(m); car::vif(m)
    assert list(tables["coefficients"]["estimate"]) == pytest.approx(
        [-0.0924320820518, 0.9385286582679, -0.3294467884932, 0.6099057275092]
    )
    assert list(tables["collinearity"]["gvif_adjusted"]) == pytest.approx([1.0268124, 1.0133175])
    # anova(m, update(m, . ~ . + I(x^2)), test = "LRT")
    assert list(tables["linearity"]["status"]) == ["not_positive", "ok"]
    assert tables["linearity"]["lr_chisq"][1] == pytest.approx(0.004390138748)
    # pROC::roc(y, fitted(m)); cooks.distance(m); predict(m, se.fit = TRUE)
    assert_row(tables["fit"].iloc[0], {"auc": 0.7375, "auc_std_error": 0.123502940007})
    assert_row(
        tables["influence"].iloc[0], {"source": "data.csv, line 4", "cooks_distance": 0.271919078}
    )
    band = ["probability", "conf_low", "conf_high"]
    assert list(tables["predictions"][band].iloc[0]) == pytest.approx(
        [0.62636404, 0.19467266, 0.92079726]
    )
    assert list(tables["predictions"]["extrapolated"]) == [False, True]
    # The delta method with numDeriv::jacobian, on means of dlogis() and plogis() over the rows.
    effects = tables["marginal_effects"]
    assert list(effects["estimate"][:2]) == pytest.approx([0.1747094880067, -0.0620410976862])
    assert list(effects["std_error"][:2]) == pytest.approx([0.0608836005006, 0.2497572643024])
    assert list(tables["curves"][band].iloc[60]) == pytest.approx(
        [0.94009034, 0.43452452, 0.99688899]
    )
    check_presentable(result)


def u_shaped():
    x = np.repeat(np.arange(1.0, 12), 20)
    share = expit(-2 + 0.16 * (x - 6) ** 2)
    return {"y": (np.tile(np.arange(20), 11) < 20 * share).astype(int), "x": x, "x2": x**2}


def test_a_u_shape_is_not_reported_as_no_evidence():
    result = fitted(u_shaped())
    assert result.tables["fit"]["lr_p"][0] > 0.99
    assert "bent_logit" in findings(result)
    assert "no evidence" not in prose(result).headline
    check_presentable(result)


def test_a_square_moves_with_its_predictor():
    result = fitted(u_shaped(), ["x", "x2"], predict_at=[2])
    b = result.tables["coefficients"]["estimate"]
    curve = result.tables["curves"]
    assert set(curve["predictor"]) == {"x"}
    assert list(logit(curve["probability"])) == pytest.approx(
        list(b[0] + b[1] * curve["x"] + b[2] * curve["x"] ** 2)
    )
    assert result.tables["predictions"]["at_x2"][0] == 4
    assert result.tables["marginal_effects"]["estimate"][0] == pytest.approx(0, abs=1e-9)
    assert list(result.tables["predictor_tests"]["df"]) == [2]
    assert list(findings(result)) == ["derived_predictor"]
    check_presentable(result)


def test_doubts_name_their_cause():
    rng = np.random.default_rng(1)
    x = np.r_[rng.normal(size=29), 9]
    y = np.r_[x[:-1] + rng.normal(size=29) > 0, 0].astype(int)
    columns = {"y": y, "x": x, "twin": x + rng.normal(0, 0.1, 30), "id": range(7, 37)}
    result = fitted(columns, ["x", "twin"], subject="id")
    found = findings(result)
    assert "data.csv, line 31" in found["influential_row"]
    assert "x and twin" in found["collinear"]
    assert "few_events" in found


def test_tables_and_figures_stay_small_with_many_rows():
    rng = np.random.default_rng(2)
    x = rng.normal(size=5000)
    result = fitted({"y": (rng.random(5000) < expit(x - 3)).astype(int), "x": x})
    assert max(map(len, result.tables.values())) <= 500
    points = result.tables["data_points"]
    assert points["events"].sum() + points["non_events"].sum() == 5000
    check_presentable(result)


@settings(max_examples=15)
@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 30), st.integers(1, 30))
def test_a_two_by_two_table_has_woolfs_closed_form(a, b, c, d):
    term = fitted(two_by_two(a, a + b, c, c + d)).tables["coefficients"].iloc[1]
    assert term["odds_ratio"] == pytest.approx(c * b / (a * d))
    assert term["std_error"] == pytest.approx(math.sqrt(1 / a + 1 / b + 1 / c + 1 / d))
    assert (term["lr_p"] < 0.05) == (term["profile_low"] * term["profile_high"] > 0)


@settings(max_examples=10)
@given(st.permutations(range(18)), st.integers(-6, 6), st.integers(-(10**5), 10**5))
def test_order_unit_origin_and_event_change_nothing_else(order, exponent, origin):
    assume(origin)
    unit = 10.0**exponent
    moved = pd.DataFrame(SMALL).iloc[order].assign(x=lambda t: (t["x"] + origin) * unit)
    plain, other = fitted(SMALL, ["x", "g"]).tables, fitted(moved, ["x", "g"], event=0).tables
    slope, turned = plain["coefficients"].iloc[1], other["coefficients"].iloc[1]
    assert -turned["estimate"] * unit == pytest.approx(slope["estimate"])
    assert -turned["profile_high"] * unit == pytest.approx(slope["profile_low"])
    assert_row(other["fit"].iloc[0], plain["fit"].iloc[0][["lr_p", "auc", "auc_low"]].to_dict())


def test_the_curve_agrees_with_predictions_where_the_probability_underflows():
    columns = {"y": [*u_shaped()["y"][110:], 1, 0], "x": [*u_shaped()["x"][110:], 2000, -2000]}
    tables = fitted(columns, predict_at=np.linspace(-2000, 2000, 61).tolist()).tables
    band = ["probability", "conf_low", "conf_high"]
    assert tables["curves"]["conf_low"].iloc[-1] > 0.999
    np.testing.assert_allclose(
        tables["curves"][band], tables["predictions"][band], rtol=1e-6, atol=1e-300
    )
