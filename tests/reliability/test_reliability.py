import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from model_runs import (
    analysed,
    assert_row,
    case,
    check_presentable,
    exported,
    findings,
    prose,
    refusal,
)

from stagewise.problems import InputError

KEYS = {"outcome": "watts", "subject": "id", "time": "trial", "trials": [1, 2]}
# Shrout and Fleiss (1979), Table 2: six targets rated by four judges.
RATINGS = [[9, 6, 8, 7, 10, 6], [2, 1, 4, 1, 5, 2], [5, 3, 6, 2, 6, 4], [8, 2, 8, 6, 9, 7]]


def long(*trials):
    return pd.DataFrame(
        {"id": f"s{who}", "trial": trial, "watts": value}
        for trial, values in enumerate(trials, 1)
        for who, value in enumerate(values)
    )


def retested(*trials):
    return analysed("reliability", long(*trials), **KEYS | {"trials": [*range(1, len(trials) + 1)]})


def test_the_reference_case_through_the_command_line(tmp_path):
    folder, expected = case("13_reliability_test_retest")
    stack = {"columns": ["test", "retest"], "headings_to": "trial", "values_to": "watts"}
    model = KEYS | {"kind": "reliability", "data": "rows", "subject": "participant"}
    data = {"rows": {"file": str(folder / "data.csv"), "stack": stack}}
    tables = exported(tmp_path, data, model=model | {"trials": ["test", "retest"]})["model"]
    assert list(tables["trials"]["mean"]) == pytest.approx(expected["trial_means"])
    assert list(tables["trials"]["sd"]) == pytest.approx(expected["trial_sds"])
    names = {"F": "statistic", "df1": "df", "df2": "error_df", "p": "p_value"}
    for (_, row), form in zip(tables["icc"].iterrows(), expected["icc"], strict=True):
        assert_row(row, form, ci_low="conf_low", ci_high="conf_high", **names)
    error, cv = expected["typical_error"], expected["cv_percent"]
    summary = {
        "n": expected["n_used"],
        "typical_error": error["estimate"],
        "typical_error_low": error["ci_low"],
        "typical_error_high": error["ci_high"],
        "smallest_detectable_change": expected["mdc95"],
        "cv_percent": cv["from_logs"],
        "cv_of_mean_percent": cv["typical_error_over_grand_mean"],
        "mean_subject_cv_percent": cv["mean_of_subject_cvs"],
    }
    assert_row(tables["summary"].iloc[0], summary)
    limits = expected["bland_altman"] | {"pearson_r": expected["pearson_r"]}
    del limits["definition"]
    limits["lower_limit"], limits["upper_limit"] = limits.pop("limits")
    for name in ("bias", "lower_limit", "upper_limit"):
        limits[f"{name}_low"], limits[f"{name}_high"] = limits.pop(f"{name}_ci")
    assert_row(tables["agreement"].iloc[0], limits, slope_on_mean="slope")


def test_four_trials_give_shrout_and_fleisss_published_values():
    result = retested(*RATINGS)
    assert list(result.tables["icc"]["estimate"].round(2)) == [0.17, 0.29, 0.71, 0.44, 0.62, 0.91]
    assert round(result.tables["summary"]["typical_error"][0] ** 2, 2) == 1.02
    assert list(result.tables["agreement"]["second"]) == ["2", "3", "4"]
    assert {"trials_differ", "few_retested"} <= set(findings(result))
    check_presentable(result)


def test_a_subject_who_missed_a_trial_is_named():
    result = retested([200, 250, 300, 280], [205, 244, None, 291])
    assert findings(result)["missed_trial"].endswith(": s2.")
    assert_row(result.tables["summary"].iloc[0], {"n": 3, "n_left_out": 1})
    assert result.tables["trials"]["mean"][0] == pytest.approx(730 / 3)


def test_values_at_or_below_zero_have_no_cv():
    result = retested([-3, 0, 4, 9], [-2, 1, 2, 11])
    assert result.tables["summary"].filter(like="cv_").isna().all(axis=None)
    assert "no_cv" in findings(result)
    check_presentable(result)


def test_an_error_in_proportion_to_the_value_is_pointed_out():
    first = np.geomspace(50, 800, 20)
    result = retested(first, first * np.tile([1.05, 1 / 1.05], 10))
    assert "error_grows" in findings(result)
    # The log differences are ±ln 1.05, so their SD is ln 1.05 · √(20/19).
    cv = 100 * (1.05 ** math.sqrt(20 / 19 / 2) - 1)
    assert result.tables["summary"]["cv_percent"][0] == pytest.approx(cv)
    assert "proportional_bias" in findings(retested(first, 1.2 * first + np.tile([1, -1], 10)))


@pytest.mark.parametrize(
    "trials",
    [
        ([200, 250], [204, 249]),
        ([5, 5, 5], [4, 6, 7]),
        ([1, 9, 2, 8], [9, 2, 8, 1]),
        ([1, 2], [2, 5]),
    ],
)
def test_the_least_data_still_give_a_sound_result(trials):
    result = retested(*trials)
    icc = result.tables["icc"]
    assert not (icc[["estimate", "conf_low", "conf_high"]] > 1).any(axis=None)
    assert not (icc["conf_low"] > icc["conf_high"]).any()
    check_presentable(result)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (long([1, 2, 3]), "holds only '1'"),
        (long([1, 2, 3], [2]), "the data have 1"),
        (long([1, 2, 3], [1, 2, 3]), "'1' and '2' are identical"),
        (long([0.1, 0.2, 0.7], [0.2, 0.3, 0.8]), "differ by the same amount"),
        (long([1, 2, 3], [3, 2, 1]), "the same mean"),
        (pd.concat([long([1, 2, 3], [2, 2, 5]), long([4])]), "s0 has two values at '1'"),
    ],
)
def test_data_that_cannot_answer_say_why(rows, cause):
    assert cause in refusal("reliability", rows, **KEYS)


def test_a_trial_named_twice_is_an_error():
    with pytest.raises(InputError, match="named twice"):
        analysed("reliability", long(*RATINGS), **KEYS | {"trials": [1, 2, 1]})


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(3, 30), st.floats(1e-3, 1e3))
def test_the_unit_scales_the_error_and_leaves_cv_and_icc(seed, n, unit):
    rng = np.random.default_rng(seed)
    trials = rng.normal(250, 30, n) + rng.normal(0, 8, (2, n))
    plain, scaled = retested(*trials).tables, retested(*(unit * trials)).tables
    error = np.diff(trials, axis=0).std(ddof=1) / math.sqrt(2)
    assert scaled["summary"]["typical_error"][0] == pytest.approx(unit * error)
    assert scaled["summary"]["cv_percent"][0] == pytest.approx(plain["summary"]["cv_percent"][0])
    pd.testing.assert_frame_equal(scaled["icc"], plain["icc"])


def test_the_headline_warns_of_a_shift_between_trials():
    first, errors = np.arange(10.0, 70, 10), np.array([1, -1, 2, -2, 0, 0])
    assert "shift" not in prose(retested(first, first + errors)).headline
    assert "shift" in prose(retested(first, first + errors + 10)).headline


def test_sentences_carry_the_unit_and_explain_a_negative_correlation():
    rows = long([250, 262, 255, 258], [261, 251, 259, 257])
    told = prose(analysed("reliability", rows, **KEYS, labels={"watts": "power (W)"}))
    text = " ".join(told.paragraphs).replace("\xa0", " ")
    # x <- c(11, -11, 4, -1); mean(x) + c(0, -1.96, 1.96) * sd(x)
    assert "+0.8 W, and about 95% of differences are expected between −17.4 W and +18.9 W" in text
    assert "Read a negative estimate as zero" in text
    assert told.tables[1].rows[0][0] == "trial 2 − trial 1"
