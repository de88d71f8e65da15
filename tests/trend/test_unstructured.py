"""The default covariance and its fallback. expected.R holds the commands for riders.csv."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, case, check_presentable, exported, prose, text_table
from scipy import linalg, stats

from stagewise.result import CannotAnswerError

RIDERS = pd.read_csv(Path(__file__).with_name("riders.csv"))
KEYS = {"outcome": "watts", "predictor": "week", "subject": "rider"}


def trend(rows, **keys):
    return analysed("trend", rows, **KEYS | keys)


def long(values, groups=1):
    rider, week = np.indices(values.shape).reshape(2, -1)
    return pd.DataFrame(
        {"rider": rider, "week": week, "group": rider % groups, "watts": values.ravel()}
    )


def simulated(seed, riders, visits):
    random = np.random.default_rng(seed)
    response = random.normal(0, 15, (riders, 1)) * np.linspace(0, 1, visits)
    return random.normal(250, 30, (riders, 1)) + response + random.normal(0, 8, (riders, visits))


@pytest.mark.parametrize("name", ["15_trend_unstructured", "16_trend_unstructured_covariate"])
def test_the_cases_of_mmrm_through_the_command_line(name, tmp_path):
    folder, r = case(name)
    model = KEYS | {"kind": "trend", "data": "rows", "group": "programme"}
    model["covariates"] = ["age"] * ("covariate" in name)
    tables = exported(tmp_path, {"rows": {"file": str(folder / "data.csv")}}, model=model)["model"]
    assert tables["mixed_model"].reml_criterion[0] == pytest.approx(r["reml_criterion"], 1e-8)
    wanted = np.array(r["covariance"])[np.triu_indices(4)]
    np.testing.assert_allclose(tables["covariance"].covariance, wanted, 1e-5)
    changes = tables["changes"]
    pairs = tables["pairs"].assign(contrast=lambda t: t.group + " - " + t.other)
    changes["contrast"] = "time" + changes.level.astype(str) + " - time0"
    for key, table in [
        ("tests", tables["mixed_tests"]),
        ("average_changes", changes[changes.group.isna()]),
        ("group_changes", changes.dropna(subset="group").sort_values(["group", "score"])),
        ("pairs_of_total_change", pairs),
    ]:
        for row, expected in zip(table.to_dict("records"), r[key], strict=True):
            assert_row(row, expected, rel=1e-4)


def test_complete_data_give_the_paired_t_and_hotellings_test():
    values = simulated(1, 12, 4)
    tables = trend(long(values)).tables
    paired = stats.ttest_rel(values[:, -1], values[:, 0])
    assert_row(tables["changes"].iloc[-1], {"df": 11, "p_value": paired.pvalue})
    scores = values @ linalg.helmert(4).T
    t_squared = 12 * scores.mean(0) @ np.linalg.solve(np.cov(scores.T), scores.mean(0))
    hotelling = {"df": 3, "error_df": 9, "statistic": t_squared * 9 / (11 * 3)}
    assert_row(tables["mixed_tests"].iloc[0], hotelling)


def test_too_few_subjects_get_robust_errors_as_in_mmrm_and_the_documents_say_so():
    result = trend(RIDERS[RIDERS.rider <= "R09"], group="group", covariates="age")
    tables, told = result.tables, prose(result)
    average = tables["changes"].set_index(["group", "score"]).loc["", 12]
    assert_row(average, {"estimate": 8.69092692, "std_error": 3.14010727}, rel=1e-5)
    mean = {"estimate": 241.260181, "std_error": 6.54878397, "df": 1.94053172}
    assert_row(tables["mixed_means"].iloc[3], mean, rel=1e-5)
    assert list(tables["pairs"].p_holm) == pytest.approx([0.5844, 0.5844, 0.4197], abs=5e-5)
    assert (
        "would need 11 subjects with a value at every level, and these data have 6"
        in told.paragraphs[0]
    )
    assert "cluster-robust (CR2)" in told.methods
    assert "Kenward" not in told.methods + " ".join(table.note for table in told.tables)
    check_presentable(result)


def test_with_complete_data_the_fallback_gives_the_paired_t_and_the_anovas_f():
    values = simulated(2, 8, 10)
    tables = trend(long(values)).tables
    assert tables["mixed_model"].covariance[0] == "robust"
    paired = stats.ttest_rel(values[:, -1], values[:, 0])
    assert_row(tables["changes"].iloc[-1], {"df": 7, "p_value": paired.pvalue})
    test, anova = tables["mixed_tests"].iloc[0], tables["anova"].iloc[0]
    assert test.statistic == pytest.approx(anova.statistic)
    assert anova.df_gg < test.df < anova.df_hf


def test_a_baseline_of_100_percent_for_everyone_falls_back():
    values = simulated(3, 20, 3)
    values = 100 * values / values[:, :1]
    result = trend(long(values))
    assert "could not be estimated" in prose(result).paragraphs[0]
    expected = stats.ttest_1samp(values[:, -1], 100).pvalue
    assert result.headline.p_value == pytest.approx(expected)
    check_presentable(result)


def test_one_subject_is_no_evidence_for_a_groups_change():
    rows = long(simulated(4, 6, 3)).assign(group=lambda t: np.where(t.rider == 0, "a", "b"))
    result = trend(rows, group="group")
    assert result.tables["changes"].set_index("group").p_value["a"].isna().all()
    check_presentable(result)


def test_the_documents_give_one_model_and_each_test_that_they_quote():
    result = trend(RIDERS, group="group", labels={"watts": "LT2 (W)"})
    told = prose(result)
    assert "ANOVA" not in " ".join([told.headline, *told.paragraphs, told.methods])
    assert all("mixed model holds" in t.note for t in told.tables if "ANOVA" in t.title)
    assert all("LT2 (W)" in table.title for table in told.tables)
    tests = text_table(result, "mixed_tests")
    assert tests["Group × week"]["p"] in told.headline
    assert "Group × change from week 0 to week 12" in tests
    assert result.headline.groups_p_value == result.tables["mixed_tests"].p_value[2]
    check_presentable(result)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_unit_and_row_order_change_no_test(unit):
    expected = trend(RIDERS, group="group").tables["mixed_tests"]
    other = RIDERS.assign(watts=(RIDERS.watts + 1e4) * unit).sample(frac=1, random_state=0)
    pd.testing.assert_frame_equal(trend(other, group="group").tables["mixed_tests"], expected)


@pytest.mark.parametrize("seed", range(20))
def test_sparse_small_studies_get_an_answer_or_a_reason(seed):
    random = np.random.default_rng(seed)
    values = simulated(seed, random.integers(3, 14), random.integers(2, 7)).round()
    values[random.random(values.shape) < 0.3] = np.nan
    try:
        result = trend(long(values, random.integers(1, 4)), group="group")
    except CannotAnswerError as refusal:
        assert refusal.code in {"too_few_repeats", "groups_share_no_levels", "nobody_repeats"}
    else:
        assert 0 < result.tables["totals"].p_value[0] <= 1
        assert "–" not in prose(result).headline.split()


def test_an_f_test_stays_defined_where_kenward_and_rogers_moments_fit_no_f():
    values = simulated(27, 12, 4)
    values[[0, 1, 2, 3], [1, 2, 3, 3]] = np.nan
    tables = trend(long(values)).tables
    test = tables["mixed_tests"].iloc[0]
    assert tables["mixed_model"].covariance[0] == "unstructured"
    # Hotelling's test of the eight complete subjects alone would have five error df.
    assert 1 <= test.error_df < 5
    assert test.statistic > 0
    assert 0.05 < test.p_value < 1


@pytest.mark.parametrize("unit", [1, 0.1, 1 / 3])
def test_a_change_with_no_error_to_test_it_against_is_not_called_no_evidence(unit):
    values = [unit * value for value in (3, 9, 8, 5, 6, 10, 11, 12, 16)]
    data = {"id": list("aaabbbccc"), "week": [0, 1, 2] * 3, "y": values}
    result = analysed("trend", data, outcome="y", predictor="week", subject="id")
    last = result.tables["changes"].iloc[-1]
    assert last.estimate == pytest.approx(5 * unit) and np.isnan(last.p_value)
    headline = prose(result).headline
    assert "allow no test" in headline and "no evidence" not in headline


def test_a_random_intercept_whose_variance_the_terms_have_used_up_is_refused():
    data = {"id": list("aabbcc"), "week": [0, 1] * 3, "arm": list("xxyyxx")}
    data |= {"y": [93, 104, 80, 98, 121, 107], "age": np.repeat([27.7, 23.6, 23.4], 2)}
    keys = {"outcome": "y", "predictor": "week", "subject": "id", "group": "arm"}
    assert analysed("trend", data, covariance="random_intercept", **keys).tables
    with pytest.raises(CannotAnswerError, match="too_few_subjects_for_terms"):
        analysed("trend", data, covariance="random_intercept", covariates="age", **keys)
