import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from model_runs import analysed, check_presentable, findings, prose, text_table
from scipy.special import expit


def fitted(y, **predictors):
    columns = {"y": y, **predictors}
    return analysed("logistic", columns, outcome="y", event=1, predictors=list(predictors))


def infinite(result):
    terms = result.tables["coefficients"]
    return list(terms["term"][terms["ml_infinite"]])


def test_an_empty_cell_gives_firths_estimate_labelled():
    result = fitted([0] * 12 + [1] * 4, x=["control"] * 8 + ["exposed"] * 8)
    # In a two-by-two table, Firth's penalty adds a half to every cell: (4.5/4.5) / (0.5/8.5).
    assert text_table(result, "coefficients")["X: exposed vs control"]["OR"] == "17.00"
    assert "at some values of x" in findings(result)["quasi_separation"]
    told = prose(result)
    assert "Firth" in told.headline
    assert "Firth" in told.tables[0].title
    assert "wald" not in [table.key for table in told.tables]
    assert math.isnan(result.tables["fit"]["aic"][0])
    check_presentable(result)


def test_predictors_that_separate_only_together():
    a, b = np.random.default_rng(3).normal(size=(2, 40))
    result = fitted((a + b > 0).astype(int), a=a, b=b)
    assert "taken together, a and b" in findings(result)["complete_separation_together"]
    check_presentable(result)


def test_a_tie_on_a_slanted_boundary_is_quasi_separation():
    a, b = (np.tile(axis.ravel(), 2) / 10 for axis in np.mgrid[1:6, 1:6])
    y = np.where(np.isclose(a, b), np.arange(50) < 25, a > b).astype(int)
    result = fitted(y, a=a, b=b)
    assert "quasi_separation_together" in findings(result)
    assert infinite(result) == ["a", "b"]


def test_a_level_with_one_row_leaves_the_other_terms_finite():
    y = [0, 1, 0, 1, 1, 0, 1, 0, 1]
    result = fitted(y, x=range(9), g=[*"aaaabbbb", "c"])
    assert infinite(result) == ["gc"]
    check_presentable(result)


@pytest.mark.parametrize("wild", [20, 1e4, 1e7])
def test_a_wild_value_is_not_separation(wild):
    # The wild row is fitted with probability 1, so the slope is that of the other rows.
    y, x = [0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6]
    result = fitted([*y, 1], x=[*x, wild])
    assert result.tables["fit"]["separation"][0] == "none"
    slope = fitted(y, x=x).tables["coefficients"]["estimate"][1]
    assert result.tables["coefficients"]["estimate"][1] == pytest.approx(slope, rel=1e-5)


def test_a_sliver_of_overlap_is_not_separation():
    result = fitted([0, 0, 0, 1, 0, 1, 1, 1], x=[1, 2, 3, 4, 4.0001, 5, 6, 7])
    assert result.tables["fit"]["separation"][0] == "none"


@settings(max_examples=40)
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(2, 7)), min_size=3, max_size=8))
def test_one_predictor_separates_where_its_ranges_do_not_overlap(rows):
    y, x = np.array(rows).T
    assume(np.ptp(y) and np.ptp(x))
    gap = max(x[y == 1].min() - x[y == 0].max(), x[y == 0].min() - x[y == 1].max())
    expected = "complete" if gap > 0 else "quasi-complete" if gap == 0 else "none"
    assert fitted(y, x=x).tables["fit"]["separation"][0] == expected


def penalised_by_search(x, y, slope):
    """Firth's log-likelihood at this slope, at the best of a fine grid of intercepts."""
    x = x - x.mean()
    reach = 8 + abs(slope) * np.abs(x).max()
    log_odds = np.linspace(-reach, reach, 40001)[:, None] + slope * x
    w = expit(log_odds) * expit(-log_odds)
    determinant = np.einsum("ai,aj,ij->a", w, w, np.subtract.outer(x, x) ** 2) / 2
    plain = -np.logaddexp(0, -(2 * y - 1) * log_odds).sum(axis=1)
    return (plain + np.log(determinant + 1e-300) / 2).max()


@pytest.mark.parametrize("seed", range(8))
def test_firths_profile_limits_agree_with_a_grid_search(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.normal(size=rng.integers(5, 14))).round(2)
    y = (np.arange(len(x)) >= rng.integers(1, len(x))).astype(int)
    tables = fitted(y, x=x).tables
    best = tables["fit"]["penalised_log_likelihood"][0]
    slopes = tables["coefficients"][["estimate", "profile_low", "profile_high"]].iloc[1]
    drops = [2 * (best - penalised_by_search(x, y, slope)) for slope in slopes]
    assert drops == pytest.approx([0, 3.841459, 3.841459], abs=1e-3)


def test_probabilities_under_separation_have_a_profile_interval_or_none():
    columns = {"y": [0] * 6 + [1] * 6, "x": range(12)}
    result = analysed("logistic", columns, outcome="y", event=1, predictors="x", predict_at=[0])
    intercept, tables = result.tables["coefficients"].iloc[0], result.tables
    assert tables["predictions"]["conf_high"][0] == pytest.approx(expit(intercept["profile_high"]))
    assert tables["curves"]["conf_low"].isna().all()
    assert tables["marginal_effects"]["conf_low"].isna().all()
    check_presentable(result)


def test_a_maximum_too_flat_to_find_gives_firths_estimate_labelled():
    columns = {"y": [0, 0, 1, 0, 1, 1, 0, 1], "x": [*range(1, 7), -40, 60], "g": [*"aaaaaabb"]}
    keys = {"outcome": "y", "event": 1, "predictors": ["x", "g"], "labels": {"g": "squad"}}
    result = analysed("logistic", columns, **keys)
    # R's optim() on the log-likelihood plus half the log determinant of X'WX
    estimates = list(result.tables["coefficients"]["estimate"])
    assert estimates == pytest.approx([-0.083486082, 0.023853166, -0.155045577], rel=1e-5)
    assert infinite(result) == []
    assert "at some values of squad" in findings(result)["near_separation"]
    assert "Firth" in prose(result).headline
    check_presentable(result)


def test_the_odds_ratio_of_a_tiny_predictor_is_given_per_step():
    result = fitted([0, 0, 1, 0, 1, 1], x=np.arange(1, 7) * 1e-6)
    # exp(cbind(coef(m), confint.default(m))) for m <- glm(y ~ I(1:6), binomial)
    row = text_table(result, "wald")["X (OR per 0.000001)"]
    assert (row["OR"], row["95% CI"]) == ("3.37", "[0.56, 20.14]")


def test_separation_does_not_make_unrelated_predictors_collinear():
    a = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12] * 2
    b = [7, 12, 3, 9, 1, 8, 5, 11, 2, 10, 4, 6, 11, 4, 9, 2, 7, 6, 8, 1, 5, 2, 1, 12]
    result = fitted((np.add(a, b) > 12).astype(int), a=a, b=b)
    assert result.tables["collinearity"]["gvif"][0] > 5
    assert "collinear" not in findings(result)
    # 1 / (1 - cor(a, b)^2)
    assert text_table(result, "collinearity")["a"]["GVIF"] == "1.03"


def test_a_lone_event_is_no_evidence_of_a_bend():
    result = fitted([0] * 9 + [1] + [0] * 20, x=range(1, 31))
    assert list(result.tables["linearity"]["status"]) == ["few_events"]
    assert "bends" not in prose(result).headline
    check_presentable(result)
