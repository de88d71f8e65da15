import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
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
    text_table,
)
from scipy import stats

from stagewise.analyses.change.compute.paired import paired_change
from stagewise.problems import InputError

KEYS = {"outcome": "watts", "subject": "id", "time": "time", "before": "pre", "after": "post"}
PRE = [250, 271, 233, 290, 244, 262, 281, 228, 255, 300, 239, 266, 248]
POST = [252, 268, 241, 289, 259, 281, 290, 251, 262, 309, 270, 301, 262]
GROUPS = "aaaabbbbbcccc"


def long(pre=PRE, post=POST, groups=GROUPS):
    n = len(pre)
    columns = {"id": [f"s{i}" for i in range(n)] * 2, "time": ["pre"] * n + ["post"] * n}
    return pd.DataFrame(columns | {"watts": [*pre, *post], "g": list(groups[:n]) * 2})


def changed(rows, **keys):
    return analysed("change", rows, **KEYS | keys)


def test_the_reference_case_through_the_command_line(tmp_path):
    folder, expected = case("14_prepost_two_groups")
    model = KEYS | {"kind": "change", "data": "rows", "outcome": "hb", "group": "group"}
    tables = exported(tmp_path, {"rows": {"file": str(folder / "data.csv")}}, model=model)["model"]
    t_test = {"se": "std_error", "t": "statistic", "p": "p_value"}
    t_test |= {"ci_low": "conf_low", "ci_high": "conf_high"}
    for group, values in expected["paired_by_group"].items():
        values["ci_low"], values["ci_high"] = values.pop("ci")
        values["d_z_low"], values["d_z_high"] = values.pop("d_z_ci_noncentral_t")
        names = {"mean_pre": "mean_before", "mean_post": "mean_after", "mean_change": "estimate"}
        row = tables["paired"].set_index("group").loc[group]
        assert_row(row, values, d_baseline_sd="d_baseline", **names, **t_test)
    ancova, tests = expected["ancova"], tables["tests"].set_index("test")
    for name, test in [
        ("change_anova", expected["change_score_anova"]),
        ("change_welch", expected["change_score_welch"]),
        ("ancova_group", ancova["group_test"]),
        ("equal_slopes", ancova["equal_slopes_test"]),
    ]:
        assert_row(
            tests.loc[name], test, ss="sum_sq", df1="df", df2="error_df", F="statistic", p="p_value"
        )
    for index, term in enumerate(ancova["coefficients"]):
        ours = {"pre": "before", "gheat": "groupheat"}.get(term["term"], term["term"])
        assert_row(tables["ancova"].iloc[index], term | {"term": ours}, **t_test)
    for index, mean in enumerate(ancova["adjusted_means"]):
        mean["at_before"] = ancova["adjusted_at_pre"]
        assert_row(tables["adjusted_means"].iloc[index], mean, mean="estimate", **t_test)


def test_three_groups_match_r():
    result = changed(long(), group="g")
    tests = result.tables["tests"].set_index("test")
    # oneway.test(post - pre ~ g), and with var.equal = TRUE
    assert_row(tests.loc["change_welch"], {"statistic": 7.7553744057, "error_df": 5.9384678965})
    assert_row(tests.loc["change_anova"], {"statistic": 6.0467410693, "p_value": 0.0189967431})
    # m <- lm(post ~ pre + g); anova(lm(post ~ pre), m); anova(m, lm(post ~ pre * g))
    assert_row(tests.loc["ancova_group"], {"statistic": 8.50282931967, "p_value": 0.00843890181})
    assert_row(tests.loc["equal_slopes"], {"statistic": 0.050671621684, "p_value": 0.950936184687})
    # t.test(change[g == "c"], change[g == "a"]); coef(summary(m))
    differences = result.tables["differences"].set_index(["method", "group"])
    assert_row(differences.loc["welch", "c"], {"df": 3.8404175943, "conf_low": 1.610922215})
    assert_row(differences.loc["ancova", "c"], {"estimate": 21.22827204, "std_error": 5.15871426})
    # predict(m, data.frame(pre = mean(pre), g = "b"), interval = "confidence")
    assert_row(
        result.tables["adjusted_means"].iloc[1], {"estimate": 272.537173, "conf_low": 265.081278}
    )
    assert "differed between groups" in prose(result).headline
    check_presentable(result)


def test_the_reference_group_sets_the_sign():
    rows = long(PRE[:9], POST[:9])
    first, second = (changed(rows, group="g", reference={"g": g}) for g in "aB")
    assert list(first.tables["differences"]["estimate"]) == pytest.approx(
        list(-second.tables["differences"]["estimate"])
    )
    assert "b minus a was +" in prose(first).headline
    assert "a minus b was −" in prose(second).headline


@pytest.mark.parametrize(
    ("changes", "words"),
    [([5, 6, 7, 8], "rose"), ([-5, -6, -7, -8], "fell"), ([-5, 6, -7, 8], "no evidence of")],
)
def test_the_headline_follows_the_test(changes, words):
    result = changed(long(PRE[:4], np.add(PRE[:4], changes)))
    assert words in prose(result).headline
    check_presentable(result)


def test_a_subject_with_one_test_is_named_and_left_out_of_both_means():
    result = changed(long().drop(index=13))
    assert findings(result)["no_pair"].endswith(": s0.")
    assert_row(result.tables["paired"].iloc[0], {"n": 12, "mean_before": np.mean(PRE[1:])})
    check_presentable(result)


def test_a_group_of_one_is_shown_but_not_compared():
    result = changed(long(PRE[:10], POST[:10]), group="g")
    assert "'c' has only one subject" in findings(result)["group_of_one"]
    assert list(result.tables["paired"]["n"]) == [4, 5, 1]
    without = changed(long(PRE[:9], POST[:9]), group="g")
    pd.testing.assert_frame_equal(result.tables["tests"], without.tables["tests"])
    check_presentable(result)


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        (long(groups="a" * 13), "one_group"),
        (long(PRE[:5], POST[:5]), "one_group"),
        (long(groups=[None, *GROUPS[1:]]), "no_group"),
        (long([100] * 13), "no_ancova"),
        (long(np.multiply(PRE, 0.01), np.multiply(PRE, 0.01) + 0.1), "same_change"),
        (long(PRE[:9], [*PRE[:4], *POST[4:9]]), "same_change"),
        (long(PRE[:9], [*POST[:4], 300, 271, 240, 331, 280]), "unequal_slopes"),
        (long().assign(id=lambda t: t["id"].mask(t.index == 0)), "unplaced_rows"),
    ],
)
def test_awkward_data_give_a_sound_result_and_a_finding(rows, code):
    result = changed(rows, group="g")
    assert code in findings(result)
    assert not (result.tables["paired"]["statistic"].abs() > 100).any()
    check_presentable(result)


def test_two_groups_of_two_cannot_test_their_slopes():
    result = changed(long(PRE[:4], POST[:4], "aabb"), group="g")
    assert "too few to test" in prose(result).paragraphs[1]
    check_presentable(result)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (long()[:13], "holds only 'pre'"),
        (long()[:14], "the data have 1"),
        (
            pd.concat([long(), long()[:1]]),
            "s0 has two values at 'pre' (data.csv, line 2; data.csv, line 28)",
        ),
        (long().assign(g=[*GROUPS, "b", *GROUPS[1:]]), "s0 stands in two groups"),
        (long().assign(g=lambda t: t["id"]), "13 subjects into 13 groups"),
    ],
)
def test_data_that_cannot_answer_say_why(rows, cause):
    assert cause in refusal("change", rows, **KEYS, group="g")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"after": "Pre"}, "named twice"),
        ({"after": "posst"}, "Did you mean 'post'"),
        ({"subject": None}, "as `subject`"),
        ({"reference": {"g": "a"}}, "no predictor or group"),
    ],
)
def test_mistakes_in_the_spec_are_errors(keys, cause):
    with pytest.raises(InputError, match=cause):
        changed(long(), **keys)


def test_subjects_are_listed_by_change_and_not_by_id():
    listed = text_table(changed(long(PRE[:4], POST[:4])), "changes")
    assert [row["Change"] for row in listed.values()] == ["−3.0", "−1.0", "+2.0", "+8.0"]


def test_ids_that_differ_in_case_are_different_people():
    rows = long(PRE[:3], POST[:3]).assign(id=["a 1", "A 1", "007"] * 2)
    assert list(changed(rows).tables["changes"]["subject"]) == ["007", "A 1", "a 1"]


@settings(max_examples=8)
@given(st.permutations(range(26)))
def test_row_order_changes_nothing(order):
    shuffled = changed(long().iloc[order], group="g").tables
    for name, table in changed(long(), group="g").tables.items():
        pd.testing.assert_frame_equal(shuffled[name], table, check_exact=True)


@given(st.lists(st.integers(-50, 50), min_size=2, max_size=40), st.sampled_from([0, 30, -1e3, 1e5]))
def test_the_effect_size_interval_agrees_with_the_t_test(changes, shift):
    assume(np.ptp(changes))
    before = np.arange(len(changes), dtype=float)
    row = paired_change(before[None], before[None] + changes + shift)
    assert row["p_value"] == pytest.approx(stats.ttest_1samp(np.add(changes, shift), 0).pvalue)
    assert (row["d_z_low"] * row["d_z_high"] > 0) == (row["p_value"] < 0.05)
    assert -math.inf < row["d_z_low"] < row["d_z"] < row["d_z_high"] < math.inf


def test_a_fall_is_told_by_its_size_and_numbered_times_by_their_column():
    weeks = long(POST, PRE).replace({"time": {"pre": "0", "post": "12"}})
    keys = KEYS | {"before": 0, "after": 12, "labels": {"time": "week", "watts": "LT2 (W)"}}
    headline = prose(analysed("change", weeks, **keys)).headline.replace("\xa0", " ")
    # t.test(POST, PRE, paired = TRUE): 12.92308 [5.912826, 19.933328], p = 0.00171
    assert headline.startswith("From week 0 to week 12, LT2 fell by 12.9 W (4.8%) on average")
    assert headline.endswith("95% CI [5.9, 19.9], p = .002.")


def test_groups_coded_as_numbers_follow_their_columns_name():
    result = changed(long(groups=[1] * 4 + [2] * 9), group="g")
    assert "in g 1 and" in prose(result).headline
    assert "g 2 minus g 1" in prose(result).headline
    assert "g 2 − g 1" in text_table(result, "differences")


def test_the_headline_names_the_only_group_measured_twice():
    result = changed(long(post=POST[:4] + [None] * 9), group="g")
    assert "watts (a)" in prose(result).headline


def test_the_sentence_and_its_table_quote_the_same_test():
    rows = pd.read_csv(Path(__file__).with_name("one-group-unchanged.csv"))
    result = changed(rows, time="t", group="g")
    # t.test(c(0, 0, 0, 0), c(19, 12, 5, 28)): [-31.64, -0.36], p = 0.04733
    row = text_table(result, "differences")["b − a"]
    assert (row["95% CI"], row["p"]) == ("[−31.6, −0.4]", ".047")
    assert "95% CI [−31.6, −0.4], p = .047" in prose(result).headline.replace("\xa0", " ")
