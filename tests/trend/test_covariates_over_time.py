"""Covariates and pairs in `trend` and `change`. expected.R holds the commands for riders.csv."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, findings, prose, refusal, text_table

RIDERS = pd.read_csv(Path(__file__).with_name("riders.csv"))
SHARED = {"outcome": "watts", "subject": "rider", "group": "group"}
KINDS = {"trend": {"predictor": "week"}, "change": {"time": "week", "before": 0, "after": 12}}


def run(kind, rows=RIDERS, **keys):
    return analysed(kind, rows, **SHARED | KINDS[kind] | keys)


def test_a_trend_with_a_changing_and_a_categorical_covariate():
    result = run("trend", covariates=["mass", "sex"], labels={"mass": "body mass"})
    tables, close = result.tables, {"rel": 1e-4}
    average = tables["changes"].set_index(["group", "score"]).loc["", 12]
    assert_row(average, {"estimate": 7.87989648, "std_error": 2.97554222}, **close)
    assert_row(tables["pairs"].iloc[2], {"estimate": 4.46624024, "std_error": 7.42077068}, **close)
    assert_row(tables["mixed_means"].iloc[3], {"estimate": 231.898778, "df": 20.8242292}, **close)
    assert_row(tables["covariates"].iloc[0], {"estimate": -1.00203383, "df": 28.7919165}, **close)
    assert_row(
        tables["mixed_tests"].iloc[2], {"error_df": 21.0353613, "p_value": 0.916183}, **close
    )
    assert "adjusted for body mass and sex" in prose(result).headline
    assert "Sex: m vs f" in text_table(result, "mixed_coefficients")
    assert list(result.rows.frame) == ["subject", "outcome", "time", "group", "c1", "c2"]
    check_presentable(result)


def test_covariates_with_a_random_intercept():
    tables = run("trend", covariates=["mass", "sex"], covariance="random_intercept").tables
    assert_row(tables["changes"].iloc[-4], {"estimate": 8.46509897, "std_error": 2.26572272}, 1e-5)
    tests = [[20.6143717, 3.135534170], [55.8201792, 5.118788475], [56.0975860, 0.746385265]]
    np.testing.assert_allclose(tables["mixed_tests"][["error_df", "statistic"]], tests, 1e-5)


def test_a_change_is_adjusted_for_the_covariates_at_the_first_time():
    result = run("change", covariates=["mass", "sex"])
    tables, tests = result.tables, result.tables["tests"].set_index("test")
    estimates = [-41.609961320, 0.968621534, 2.434904131, 13.508248832, 0.866770354, -11.299166119]
    assert list(tables["ancova"].estimate) == pytest.approx(estimates)
    assert tables["ancova"].std_error[0] == pytest.approx(87.723039201)
    assert_row(tables["covariates"].iloc[1], {"level": "m", "std_error": 16.350305812})
    assert_row(tests.loc["ancova_group"], {"sum_sq": 411.952724, "p_value": 0.402555654})
    assert_row(tests.loc["equal_slopes"], {"p_value": 0.986373381})
    assert_row(tables["adjusted_means"].iloc[2], {"estimate": 256.475087, "conf_low": 240.84725})
    assert_row(tables["pairs"].iloc[2], {"group": "c", "other": "b", "std_error": 9.29612896})
    assert list(tables["pairs"].p_holm) == pytest.approx([0.7682, 0.6156, 0.6156], abs=5e-5)
    assert_row(vars(result.headline), {"estimate": 9.00833333, "conf_low": 2.82389648})
    told = prose(result)
    assert "adjusted for the baseline, mass and sex, p\xa0=\xa0.403" in told.headline
    assert any("p\xa0=\xa0.403" in table.note for table in told.tables if table.main)
    check_presentable(result)


def test_a_trend_of_independent_rows_with_covariates():
    first = RIDERS[RIDERS.week == 0]
    keys = {"predictor": "group", "levels": {"a": 0, "b": 1, "c": 4}, "covariates": ["age", "sex"]}
    result = analysed("trend", first, outcome="watts", **keys)
    anova = result.tables["anova"]
    assert list(anova.sum_sq) == pytest.approx(
        [2351.2753545 + 30.0315763, 2351.2753545, 30.0315763]
    )
    assert list(anova.p_value[1:]) == pytest.approx([0.024960979161, 0.786208339208])
    assert_row(result.tables["levels"].iloc[2], {"mean": 253.376541, "conf_low": 237.205636})
    assert_row(vars(result.headline), {"estimate": 6.669076488, "p_value": 2.15777655e-02})
    assert "adjusted for age and sex" in prose(result).headline
    check_presentable(result)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (7, "is constant"),
        (RIDERS.age.where(RIDERS.rider > "R10"), "is missing in"),
        (RIDERS.group.str.upper(), "says the same as group"),
        (RIDERS.group.map({"a": 0, "b": 2, "c": 3}), "says the same as group"),
    ],
)
def test_a_covariate_that_cannot_serve_is_named_and_the_rest_is_written(kind, values, cause):
    result = run(kind, RIDERS.assign(extra=values), covariates=["extra", "age"])
    (held,) = (finding for finding in result.findings if finding.level == "review")
    assert f"extra {cause}" in findings(result)[held.code]
    assert list(result.tables["covariates"].column) == ["age"]
    assert "This is not adjusted for extra." in prose(result).headline
    assert "extra" not in prose(result).methods


@pytest.mark.parametrize("kind", KINDS)
def test_a_subject_without_a_covariate_is_named_and_one_row_of_it_is_enough(kind):
    typed_once = RIDERS.assign(age=RIDERS.age.where((RIDERS.week == 3) & (RIDERS.rider != "R03")))
    result = run(kind, typed_once, covariates="age")
    expected = run(kind, RIDERS[RIDERS.rider != "R03"], covariates="age")
    pd.testing.assert_frame_equal(result.tables["pairs"], expected.tables["pairs"])
    told = [*prose(result).paragraphs, *findings(result).values()]
    assert "left out for a missing covariate: R03." in " ".join(told)


def test_a_covariate_that_group_and_level_fix_together_is_refused_by_name():
    rows = RIDERS.assign(sessions=RIDERS.week * RIDERS.group.map({"a": 1, "b": 2, "c": 4}))
    keys = SHARED | KINDS["trend"]
    assert "sessions adds nothing" in refusal("trend", rows, covariates="sessions", **keys)


def test_covariates_without_groups_say_that_they_change_nothing():
    assert "covariates_without_groups" in findings(run("change", group=None, covariates="age"))


def test_of_two_groups_the_headline_estimate_is_their_difference():
    for kind in KINDS:
        result = run(kind, RIDERS[RIDERS.group != "b"], reference={"group": "c"})
        assert (result.headline.effect, result.headline.groups) == ("difference", ("a", "c"))
        assert result.headline.estimate == result.tables["pairs"].estimate[0]
