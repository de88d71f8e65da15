"""Covariates and r in a polynomial. Expected values are printed by expected.R."""

import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, findings, prose
from support import ROOT

FIRST = pd.read_csv(ROOT / "examples/agreement/simulated-riders.csv").query("visit == 1")
KEYS = {"outcome": "mlss", "predictors": "fixed_4", "degree": 2}


def adjusted(data=FIRST, **keys):
    return analysed("polynomial", data, **KEYS | keys)


def test_a_curve_is_adjusted_as_in_r():
    result = adjusted(covariates=["age", "sex"], predict_at=260)
    tables = result.tables
    raw = tables["coefficients"].query("form == 'raw'")
    assert list(raw.estimate) == pytest.approx([38.2798567042, 0.699226924652, 0.0003850790085])
    assert list(raw.std_error) == pytest.approx([86.732286692, 0.667462483089, 0.001264309755])
    assert list(tables["covariates"].column) == ["age", "sex"]
    assert list(tables["covariates"].p_value) == pytest.approx([0.8426787068, 0.9777000570])
    assert_row(tables["model"].iloc[0], {"df": 2, "error_df": 11, "statistic": 83.08227})
    assert_row(tables["predictions"].iloc[0], {"estimate": 243.4730663, "conf_low": 235.6145442})
    assert prose(result).headline.endswith("adjusted for age and sex.")
    check_presentable(result)


def test_a_surface_is_adjusted_as_in_r():
    result = adjusted(
        outcome="trial_time",
        predictors=["mlss", "age"],
        degree=None,
        max_degree=1,
        covariates="sex",
    )
    raw = result.tables["coefficients"].query("form == 'raw'")
    assert list(raw.estimate) == pytest.approx(
        [45.50199717, -0.05302375561, -0.03040862491, 3.524383074e-05]
    )
    assert_row(result.tables["covariates"].iloc[0], {"std_error": 0.3918565056282})
    check_presentable(result)


@pytest.mark.parametrize(
    ("covariates", "expected", "words"),
    [
        (
            [],
            [-0.2468440827, -0.6615953325, 0.2835579437],
            "The correlation is r = −.25, 95% CI [−.66, .28]",
        ),
        (["sex"], [-0.1188281383, -0.5948799047, 0.4189358504], "The partial correlation"),
    ],
)
def test_a_line_has_r_with_its_interval(covariates, expected, words):
    result = adjusted(predictors="age", degree=1, covariates=covariates)
    assert list(result.tables["model"].loc[0, ["r", "r_low", "r_high"]]) == pytest.approx(expected)
    assert words in prose(result).paragraphs[0].replace("\xa0", " ")


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (3, "is constant"),
        (FIRST.age.where(FIRST.age > 35) ** 2, "is missing in"),
        ((FIRST.fixed_4 / 745.7).round(3), "says the same as fixed_4"),
        (FIRST.sex.map({"male": 1, "female": 2}), "says the same as sex"),
        (FIRST.rider, "16 different labels"),
    ],
)
def test_a_covariate_that_cannot_serve_is_named_and_the_rest_is_written(other, cause):
    result = adjusted(FIRST.assign(other=other), covariates=["sex", "other"])
    (finding,) = (f for f in result.findings if f.level == "review")
    assert cause in findings(result)[finding.code]
    pd.testing.assert_frame_equal(
        result.tables["model"], adjusted(covariates="sex").tables["model"]
    )
    assert "other" not in prose(result).methods.split()


def test_a_few_gaps_drop_their_rows():
    result = adjusted(FIRST.assign(age=[None, *FIRST.age[1:]]), covariates="age")
    assert result.tables["dropped"].to_dict("list") == {
        "source": ["data.csv, line 2"],
        "missing": ["age"],
    }
    assert len(result.rows.frame) == 15
