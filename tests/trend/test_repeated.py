"""Repeated measures with a random intercept.

R 4.2 values use lmerTest 3.1 and car 3.1, with `t` and `g` as factors.
"""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from model_runs import analysed, check_presentable, exported, findings, prose, refusal
from support import reference

from stagewise.problems import InputError

NA = np.nan
WEEKS = [0, 2, 6, 12]
WATTS = np.array(
    [
        [251, 258, 263, 270],
        [232, NA, 241, 250],
        [275, 279, 290, 288],
        [244, 250, NA, NA],
        [260, 262, 259, 266],
        [238, 236, 243, 239],
        [281, NA, 284, 283],
        [249, 255, 250, 256],
        [266, 270, 281, 286],
        [229, 241, 244, 255],
        [255, NA, NA, NA],
    ]
)
GROUPS = "aaaabbbbccc"
KEYS = {"outcome": "y", "predictor": "t", "subject": "s", "covariance": "random_intercept"}
F_TEST = ["df", "error_df", "statistic"]


def long(values=WATTS, groups=GROUPS, weeks=WEEKS):
    rows = [
        (f"s{subject + 1}", groups[subject], week, value)
        for subject, course in enumerate(values)
        for week, value in zip(weeks, course, strict=True)
    ]
    return pd.DataFrame(rows, columns=["s", "g", "t", "y"])


def trend(data, **keys):
    return analysed("trend", data, **KEYS | keys)


def assert_mixed(result, tests, variances):
    np.testing.assert_allclose(result.tables["mixed_tests"][F_TEST], tests, rtol=1e-6)
    model = result.tables["mixed_model"][
        ["subject_variance", "residual_variance", "reml_criterion"]
    ]
    np.testing.assert_allclose(model.iloc[0], variances, rtol=1e-6)


def test_missed_visits_in_unequal_groups():
    # m <- lmer(y ~ g * t + (1 | s)); anova(m); VarCorr(m); REMLcrit(m); fitted(m)[1]
    result = trend(long(), group="g")
    tests = [[2, 8.0434049, 0.01985006], [3, 17.077049, 43.103480], [6, 17.072031, 7.2314321]]
    assert_mixed(result, tests, [321.67458, 7.4849191, 172.94383])
    tables = result.tables
    assert tables["observations"].fitted[0] == pytest.approx(251.8954027)
    # contest1D(m, c(0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1/3, 1/3), confint = TRUE)
    change = tables["changes"].set_index(["group", "score"]).loc["", 12]
    assert list(change[["estimate", "df", "conf_low", "conf_high", "start"]]) == pytest.approx(
        [14.57198788, 17.10381745, 11.76927635, 17.37469941, 252.5]
    )
    # contestMD(m, diag(12)[11:12, ])
    assert list(tables["change_tests"][F_TEST].iloc[-1]) == pytest.approx([2, 17.094787, 18.907616])
    # w <- contr.poly(4, c(0, 2, 6, 12))[-1, 1]; contest1D(m, c(0, 0, 0, w, rep(w, each = 2) / 3))
    linear = tables["mixed_components"].iloc[0]
    assert [linear.estimate, linear.error_df] == pytest.approx([10.51905469, 17.08825567])
    check_presentable(result)


def test_the_text_gives_the_change_the_groups_and_who_was_used():
    told = prose(trend(long(), group="g", labels={"y": "power", "t": "week"}))
    headline = told.headline.replace("\xa0", " ")
    assert headline.startswith("From week 0 to week 12, the mean change in power was +16.8 in a,")
    assert "The groups' courses differed, p < .001" in headline
    assert "missed a visit" in headline
    average = "power rose by 14.6 (5.8%) on average, 95% CI [11.8, 17.4]"
    assert average in told.paragraphs[1].replace("\xa0", " ")
    assert "37 values from 11 subjects" in told.paragraphs[0]
    assert "the ANOVA of the 7 subjects with every value" in told.paragraphs[2]


def test_a_fall_and_no_change_are_told_as_such():
    assert "y fell by" in prose(trend(long(600 - WATTS))).headline
    there_and_back = [[10, 20, 11], [12, 23, 11], [15, 24, 16], [9, 21, 8]]
    headline = prose(trend(long(there_and_back, weeks=[0, 1, 2]))).headline
    assert "no evidence of an average change" in headline
    assert "It did vary along the way" in headline


def test_no_percentage_on_a_scale_with_negative_values():
    result = trend(long(WATTS - 250))
    assert result.tables["changes"].percent.isna().all()
    assert "%)" not in prose(result).headline


def test_without_groups():
    # anova(lmer(y ~ t + (1 | s)))
    result = trend(long())
    assert_mixed(result, [[3, 23.240311, 13.234160]], [249.34842, 19.660102, 237.70082])
    # summary(Anova(lm(Y ~ 1), idata = data.frame(t = factor(1:4)), idesign = ~t, type = 3))
    anova = result.tables["anova"].iloc[0]
    assert [anova.statistic, anova.p_value_hf] == pytest.approx([10.57497, 0.0008852357494])
    assert list(result.tables["sphericity"].iloc[0]) == pytest.approx(
        [0.13570204, 0.099482338, 0.59158875, 0.8223106091]
    )
    # t.test(Y %*% contr.poly(4, c(0, 2, 6, 12))[, 1])
    linear = result.tables["components"].iloc[0]
    assert [linear.conf_low, linear.p_value] == pytest.approx([3.56015406, 0.007773939])
    check_presentable(result)


def test_an_empty_cell():
    # anova(lmer(y ~ g * t + (1 | s))), without group c at week 6
    data = long()
    result = trend(data[(data.g != "c") | (data.t != 6)], group="g")
    tests = [[2, 8.0477440, 0.01182065], [3, 16.071346, 41.924930], [5, 16.070982, 8.5146281]]
    assert_mixed(result, tests, [316.69430, 7.4429231, 166.90006])
    coefficients = result.tables["mixed_coefficients"]
    assert coefficients[coefficients.estimate.isna()][["group", "score"]].values.tolist() == [
        ["c", 6]
    ]
    assert "c (6)" in findings(result)["empty_cells"]
    assert "groups_not_in_anova" in findings(result)
    check_presentable(result)


def test_no_variance_between_subjects():
    # anova(lmer(y ~ g * t + (1 | s))) is a singular fit, with each subject's mean taken out
    result = trend(long(WATTS - np.nanmean(WATTS, axis=1, keepdims=True)), group="g")
    tests = [[2, 25, 0.26283616], [3, 25, 25.648965], [6, 25, 3.8071964]]
    assert_mixed(result, tests, [0, 10.769792, 143.48324])
    assert "no_subject_variance" in findings(result)
    check_presentable(result)


def test_the_mixed_model_runs_where_nobody_is_complete():
    values = WATTS.copy()
    values[np.arange(10), np.arange(10) % 4] = NA
    values[:, 1][~np.isnan(values).any(axis=1)] = NA
    result = trend(long(values))
    assert "anova" not in result.tables
    assert result.tables["mixed_model"].n[0] == np.count_nonzero(~np.isnan(values))
    assert not result.tables["subjects"].in_anova.any()
    assert "too_few_complete" in findings(result)
    check_presentable(result)


def test_one_group_is_no_group():
    result = trend(long(groups="a" * 11), group="g")
    assert_mixed(result, [[3, 23.240311, 13.234160]], [249.34842, 19.660102, 237.70082])
    assert "'a'" in findings(result)["single_trend_group"]
    check_presentable(result)


def test_a_group_of_one_and_a_subject_without_group():
    result = trend(long(groups=[*"aaaabbbbcd", None]), group="g")
    assert "c and d" in findings(result)["trend_group_of_one"]
    assert "s11" in findings(result)["no_group"]
    assert result.tables["mixed_model"].n_subjects[0] == 10
    check_presentable(result)


def test_groups_that_share_only_some_levels():
    data = long()
    staggered = data[np.where(data.g == "a", data.t < 12, data.t > 0)]
    result = trend(staggered, group="g")
    changes = result.tables["changes"].set_index(["group", "score"])
    assert changes.estimate["", 6] == changes.estimate["a", 6]
    assert np.isnan(changes.estimate["", 12])
    check_presentable(result)


def test_the_reference_group_comes_first():
    coefficients = trend(long(), group="g", reference={"g": "c"}).tables["mixed_coefficients"]
    assert list(coefficients.group[:3]) == ["c", "a", "b"]
    assert coefficients.estimate[0] == pytest.approx((266 + 229 + 255) / 3)


def test_a_mistyped_value_is_pointed_out():
    values = np.tile(WATTS, (4, 1))
    values[0, 2] = 2630
    assert (
        "2630 of subject s1 at '6'"
        in findings(trend(long(values, "a" * 44)))["far_from_own_course"]
    )


def test_ids_may_mix_numbers_and_words():
    data = long()
    data["s"] = data.s.str.removeprefix("s").replace({"3": "A3"})
    assert trend(data).tables["mixed_model"].n_subjects[0] == 11


def test_a_subject_column_without_repeats_gives_independent_rows():
    data = long().dropna()
    result = trend(data.assign(s=range(len(data))))
    assert result.tables["anova"].error_df[0] == len(data) - 4


def test_repeats_in_an_unnamed_subject_column_hold_the_analysis():
    data = long().rename(columns={"s": "Subject"})
    assert "`subject: Subject`" in refusal("trend", data, outcome="y", predictor="t")
    result = analysed("trend", data, outcome="y", predictor="t", independent=True)
    assert result.tables["anova"].error_df[0] == 37 - 4


@pytest.mark.parametrize(
    ("data", "keys", "cause"),
    [
        (long()[::4], {}, "at least two levels"),
        (pd.concat([long(), long()[:1]]), {}, "Subject s1 has two values at '0'"),
        (long()[:4], {}, "Too few subjects"),
        (long([[1, 2, 4, 5], [3, 4, 6, 7], [2, 3, 5, NA]]), {}, "exactly the same amounts"),
        (long([[0.1] * 4, [0.7] * 4, [0.3] * 4]), {}, "exactly the same amounts"),
        (long().assign(s=range(44)), {"group": "g"}, "No subject has more than one"),
        (long().assign(g=list("ab") * 22), {"group": "g"}, "`kind: compare`"),
        (long().assign(g=None), {"group": "g"}, "No row has a value"),
        (long().assign(t=range(44), y=range(44)), {}, "at most 40"),
        (long(), {"max_degree": 4}, "degree of 3 at most"),
        (long().assign(t=lambda d: d.t + (d.g == "a")), {"group": "g"}, "different levels"),
    ],
)
def test_refusals_name_the_cause(data, keys, cause):
    assert cause in refusal("trend", data, **KEYS | keys)


def test_a_group_needs_a_subject():
    with pytest.raises(InputError, match="`subject`"):
        analysed("trend", long(), outcome="y", predictor="t", group="g")


@settings(max_examples=15)
@given(st.integers(0, 10_000), st.integers(2, 5), st.sampled_from([1e-6, 1, 1e6]))
def test_with_complete_data_both_analyses_agree_in_any_unit_and_row_order(seed, levels, unit):
    random = np.random.default_rng(seed)
    values = 1e4 + 30 * random.normal(size=(11, 1)) + random.normal(size=(11, levels))
    expected = trend(long(values, weeks=range(levels)), group="g").tables["anova"][F_TEST]
    shuffled = long(values * unit, weeks=range(levels)).sample(frac=1, random_state=seed)
    np.testing.assert_allclose(
        trend(shuffled, group="g").tables["mixed_tests"][F_TEST], expected, 1e-6
    )


def test_a_lactate_analysis_brings_its_subjects_and_order(tmp_path):
    lactate = {
        "kind": "lactate",
        "data": "study",
        "subject": "subject",
        "test": "timepoint",
        "order": ["pre", "meso1", "meso2", "meso3"],
        "sport": "cycling",
        "unit": "W",
        "lactate": "lac.{intensity}",
        "methods": ["fixed_4"],
    }
    model = {"data": "lactate", "outcome": "VO2.max"}
    tables = exported(
        tmp_path,
        {"study": {"file": str(reference("cyclingStudy.xlsx"))}},
        status=1,
        lactate=lactate,
        progress=model | {"kind": "trend", "predictor": "timepoint", "group": "group"},
        curve=model | {"kind": "polynomial", "predictors": "fixed_4"},
    )
    # As independent rows, this linear trend has p = .179.
    assert tables["progress"]["components"].p_value[0] == pytest.approx(0.00227835387)
    assert tables["curve"]["model"].n_subjects[0] == 20


def test_subjects_are_listed_in_their_own_order_and_not_in_that_of_the_rows():
    result = trend(long())
    result.tables["subjects"]["subject"] = [f"P{n}" for n in range(11, 0, -1)]
    told = prose(result)
    assert "P5 and P10" in [row[0] for row in told.tables[-1].rows]


def test_the_headline_names_the_groups_that_reached_the_last_level():
    data = long()
    told = prose(trend(data[(data.g == "b") | (data.t < 12)], group="g"))
    assert "y (b)" in told.headline
    assert "counts each group equally" not in " ".join(told.paragraphs)


def test_the_headline_says_when_the_corrected_test_does_not_confirm_it():
    fanning = [
        [50, 51, 52, 62],
        [55, 55, 57, 56],
        [48, 50, 50, 63],
        [60, 60, 61, 60],
        [52, 52, 54, 58],
    ]
    result = trend(long(fanning, "aaaaa"))
    # car::Anova(lm(y ~ 1), idata = data.frame(t = factor(1:4)), idesign = ~t, type = 3)
    assert result.tables["anova"].p_value_gg[0] == pytest.approx(0.092583402, rel=1e-5)
    assert "This is uncertain" in prose(result).headline
    assert "This is uncertain" not in prose(trend(long(), group="g")).headline
