"""Every value of the cases computed in R 4.2, and NIST's certified fits, by the command line."""

import numpy as np
import pytest
from model_runs import case, exported

F_TEST = {"df": "df1", "error_df": "df2", "statistic": "F", "p_value": "p"}
SS_TEST = F_TEST | {"sum_sq": "ss"}
T_TEST = {"estimate": "estimate", "std_error": "se", "statistic": "t", "p_value": "p"}
BANDS = {
    "estimate": "fit",
    "conf_low": "ci_low",
    "conf_high": "ci_high",
    "pred_low": "pi_low",
    "pred_high": "pi_high",
}


def built(folder, name, **keys):
    source, expected = case(name)
    data = {"study": {"file": str(source / "data.csv")}}
    return exported(folder, data, model={"data": "study"} | keys)["model"], expected


def assert_rows(table, expected, rel=1e-6, **columns):
    """Each keyword maps a column of ours to its key in the expected rows."""
    rows = expected if isinstance(expected, list) else [expected]
    for column, key in columns.items():
        wanted = [np.nan if row[key] is None else row[key] for row in rows]
        # Only an estimate that should be zero needs an absolute tolerance; a tiny p does not.
        slack = 0 if column.startswith("p_value") else 1e-9
        if not isinstance(wanted[0], str):
            wanted = pytest.approx(wanted, rel, slack, nan_ok=True)
        assert list(table[column]) == wanted, column


def assert_hierarchy(tables, expected):
    chosen = expected["selected_model"]
    assert_rows(
        tables["model"],
        expected | chosen,
        n="n_used",
        max_degree="max_degree",
        total_sum_sq="total_ss",
        degree="degree_look_ahead",
        degree_without_look_ahead="degree_naive",
        residual_sd="residual_sd",
        centre="x_mean",
    )
    assert_rows(
        tables["steps"],
        expected["steps"],
        degree="degree",
        r_squared="r2",
        adj_r_squared="adj_r2",
        r_squared_change="r2_change",
        sum_sq="ss_change",
        error_sum_sq="residual_ss",
        error_df="residual_df",
        aic="aic",
        bic="bic",
        statistic="F_own_error",
        p_value="p_own_error",
        statistic_full="F_max_degree_error",
        p_value_full="p_max_degree_error",
        statistic_selected="F_selected_error",
        p_value_selected="p_selected_error",
    )
    pairs = SS_TEST | {"from_degree": "from_degree", "r_squared_change": "r2_change"}
    assert_rows(tables["two_term_tests"], expected["two_term_tests"], **pairs)
    for form, table in tables["coefficients"].groupby("form"):
        wanted = chosen[form.replace("orthonormal", "r_poly_orthonormal")]
        assert_rows(table, wanted, power="power", estimate="estimate", std_error="se")
    assert_rows(tables["predictions"], chosen["predictions"], **BANDS)


@pytest.mark.parametrize(
    ("name", "outcome", "predictor", "max_degree"),
    [
        ("06_trend_equal_symmetric_cubic", "response", "dose", 5),
        ("07_trend_unequal_spacing", "power_w", "caffeine_mg_kg", 4),
        ("08_trend_unequal_n", "gain_pct", "sessions", 4),
        ("09_trend_unequal_both", "reaction_ms", "hours_awake", 4),
    ],
)
def test_trend_of_independent_rows(tmp_path, name, outcome, predictor, max_degree):
    tables, r = built(
        tmp_path, name, kind="trend", outcome=outcome, predictor=predictor, max_degree=max_degree
    )
    assert (tables["model"].n[0], len(tables["dropped"])) == (r["n_used"], r["n_dropped"])
    assert_rows(tables["levels"], r["levels"], score="x", n="n", mean="mean", sd="sd")
    assert_rows(tables["anova"], [r["anova"], *r["anova_strategy"].values()], **SS_TEST)
    assert_rows(
        tables["anova"][:1],
        r["anova"],
        error_sum_sq="ss_within",
        error_mean_sq="ms_within",
        eta_squared="eta2",
        omega_squared="omega2",
    )
    shares = {f"r_squared_{name}": f"r2_{name}" for name in ("dummy", "continuous", "change")}
    assert_rows(tables["linearity"], r["regression_strategy"], **F_TEST, **shares)
    for weighting, table in tables["components"].groupby("weighting"):
        wanted = r[f"components_{weighting}"]
        assert_rows(table, wanted, **SS_TEST, estimate="estimate", std_error="se", t="t")
        weights = tables["weights"].weight[tables["weights"].weighting == weighting]
        listed = [weight for component in wanted for weight in component["weights"]]
        assert list(weights) == pytest.approx(listed, rel=1e-6, abs=1e-9)
    unweighted = tables["components"][tables["components"].weighting == "unweighted"]
    assert_rows(unweighted[:1], r, sum_sq_of_all="sum_of_unweighted_ss")
    assert_rows(tables["lack_of_fit"], r["lack_of_fit_after_degree"], degree="degree", **SS_TEST)
    assert_hierarchy(tables, r["hierarchical"])


def test_polynomial_of_one_predictor(tmp_path):
    tables, r = built(
        tmp_path,
        "10_poly_continuous_lactate",
        kind="polynomial",
        outcome="lactate",
        predictors="watt",
        max_degree=4,
        predict_at=[125, 200, 281.3, 300],
        solve_for=4,
    )
    assert_hierarchy(tables, r)
    assert_rows(tables["solutions"], r["cubic"], estimate="watt_at_4_mmol")


@pytest.mark.parametrize("keys", [{}, {"degree": 2}, {"max_degree": 2}])
def test_polynomial_of_two_predictors(tmp_path, keys):
    tables, r = built(
        tmp_path,
        "11_poly_two_predictors",
        kind="polynomial",
        outcome="gain_pct",
        predictors=["volume_h", "sleep_h"],
        **keys,
    )
    assert tables["model"].n[0] == r["n_used"]
    assert list(tables["predictors"]["mean"]) == pytest.approx(list(r["centres"].values()))
    steps = tables["steps"]
    assert_rows(
        steps, r["steps"], r_squared="r2", adj_r_squared="adj_r2", r_squared_change="r2_change"
    )
    assert_rows(steps, [step["own_error"] for step in r["steps"]], **SS_TEST)
    final = [step["final_error"] for step in r["steps"]]
    assert_rows(steps, final, error_df_full="df2", statistic_full="F", p_value_full="p")
    by_block = [row for step in r["steps"] for row in step["coefficients_centred"]]
    assert_rows(tables["block_coefficients"], by_block, term="term", **T_TEST)
    forms = dict(list(tables["coefficients"].groupby("form")))
    assert_rows(forms["centred"], r["steps"][-1]["coefficients_centred"], **T_TEST)
    assert_rows(forms["raw"], r["final_coefficients_uncentred"], **T_TEST)
    for form, key in [("centred", "vif_centred"), ("raw", "vif_uncentred")]:
        assert forms[form].set_index("term").vif[1:].to_dict() == pytest.approx(r[key], rel=1e-6)


def assert_mixed_model(tables, r):
    assert_rows(
        tables["mixed_model"],
        r,
        1e-4,
        n="n_obs",
        n_subjects="n_subjects",
        subject_variance="subject_variance",
        residual_variance="residual_variance",
        reml_criterion="reml_criterion",
    )
    tests, coefficients = tables["mixed_tests"], tables["mixed_coefficients"]
    assert_rows(tests, r["tests"], 1e-4, term="effect", **F_TEST)
    assert_rows(coefficients, r["coefficients"], 1e-4, df="df", **T_TEST)


def test_repeated_measures(tmp_path):
    tables, r = built(
        tmp_path,
        "12_trend_repeated_vo2max",
        kind="trend",
        covariance="random_intercept",
        outcome="vo2max",
        predictor="timepoint",
        levels={"pre": 0, "meso1": 4, "meso2": 8, "meso3": 12},
        subject="subject",
        group="group",
    )
    assert_mixed_model(tables, r["mixed_model"])
    r = r["complete_case"]
    subjects = tables["subjects"]
    assert list(subjects.subject[~subjects.in_anova].astype(str)) == r["subjects_dropped"]
    assert tables["group_components"].groupby("group").n.first().to_dict() == r["n_by_group"]
    assert set(tables["anova"].n) == {r["n_subjects"]}
    assert_rows(
        tables["anova"],
        r["anova_type3"],
        term="effect",
        error_sum_sq="error_ss",
        partial_eta_squared="partial_eta2",
        generalised_eta_squared="generalized_eta2",
        p_value_gg="p_greenhouse_geisser",
        p_value_hf="p_huynh_feldt",
        **SS_TEST,
    )
    assert_rows(
        tables["sphericity"],
        r["sphericity"],
        mauchly_w="mauchly_w",
        p_value="mauchly_p",
        epsilon_gg="gg_epsilon",
        epsilon_hf="hf_epsilon",
    )
    terms, wanted = dict(list(tables["components"].groupby("term"))), r["components"]
    assert_rows(terms["time"], wanted, estimate="estimate", std_error="se", error_sum_sq="error_ss")
    assert_rows(terms["time"], [c["trend"] for c in wanted], **SS_TEST)
    assert_rows(terms["group:time"], [c["trend_by_group"] for c in wanted], **SS_TEST)
    pooled = [c["trend_pooled_error"] for c in wanted]
    assert_rows(
        terms["time"], pooled, error_df_pooled="df2", statistic_pooled="F", p_value_pooled="p"
    )
    assert list(tables["weights"].weight) == pytest.approx(
        [w for c in wanted for w in c["weights"]]
    )
    by_group = [value for c in wanted for value in c["estimate_by_group"].values()]
    assert list(tables["group_components"].estimate) == pytest.approx(by_group)


def test_mixed_model_of_two_times(tmp_path):
    tables, r = built(
        tmp_path,
        "14_prepost_two_groups",
        kind="trend",
        covariance="random_intercept",
        outcome="hb",
        predictor="time",
        levels={"pre": 0, "post": 1},
        subject="id",
        group="group",
        reference={"group": "con"},
    )
    assert_mixed_model(tables, r["mixed_model"])


@pytest.mark.parametrize(
    ("name", "degree"), [("Filip", 10), ("Pontius", 2), *((f"Wampler{n}", 5) for n in range(1, 6))]
)
def test_nist_certified_values(tmp_path, name, degree):
    tables, nist = built(
        tmp_path, f"nist/{name}", kind="polynomial", outcome="y", predictors="x", degree=degree
    )
    raw, model = tables["coefficients"][: degree + 1], tables["model"].iloc[0]
    digits = 5 if name == "Wampler5" else 7
    for ours, key in [(raw.estimate, "estimate"), (raw.std_error, "se")]:
        np.testing.assert_allclose(ours, [row[key] for row in nist["certified"]], 10**-digits)
    np.testing.assert_allclose(
        [model.residual_sd, model.r_squared], [nist["residual_sd"], nist["r2"]]
    )
