"""Trend across independent rows, and the scores of its levels."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from model_runs import analysed, check_presentable, findings, prose, refusal

from stagewise.analyses.trend.compute.scores import score_levels
from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Column
from stagewise.problems import InputError, Place
from stagewise.stats.basis import contrast_weights

KEYS = {"outcome": "y", "predictor": "x"}


def around(means, levels=None, spread=1):
    """Three rows a level, so that the mean square within levels is `spread` squared."""
    levels = levels or range(len(means))
    rows = [
        (x, mean + off * spread)
        for x, mean in zip(levels, means, strict=True)
        for off in (-1, 0, 1)
    ]
    return pd.DataFrame(rows, columns=["x", "y"])


def trend(data, **keys):
    return analysed("trend", data, **KEYS | keys)


def test_equal_spacing_gives_the_textbook_weights():
    table = np.array([[-2, -1, 0, 1, 2], [2, -1, -2, -1, 2], [-1, 2, 0, -2, 1], [1, -4, 6, -4, 1]])
    expected = table / np.linalg.norm(table, axis=1, keepdims=True)
    np.testing.assert_allclose(contrast_weights(2020 + np.arange(5.0), 4), expected, atol=1e-12)


def test_a_line_over_unequal_doses_has_no_curvature():
    result = trend(around([0, 2, 4, 8, 32], [0, 1, 2, 4, 16]))
    components = result.tables["components"]
    assert components.sum_sq[components.degree > 1].max() == pytest.approx(0, abs=1e-20)
    assert "y rose with x" in prose(result).headline
    assert "slope is +2.000 for each unit" in prose(result).paragraphs[1]
    check_presentable(result)


@pytest.mark.parametrize(
    ("means", "degree", "advice", "said"),
    [
        ([0, 2, 4, 6, 8], 1, "linear", "single linear term can stand"),
        ([5, 5, 5, 5, 5], 0, "linear", "no evidence of a trend"),
        ([8, 2, 0, 2, 8], 2, "polynomial", "dips to 0.0, where x is about 2.00"),
        # The deviation has F(1, 6) = 3 × 2.4² / 6 = 2.88, p = .14: not significant, but not small.
        ([0, 6.2, 10], 1, "dummy", "dummy coding"),
        ([0, 9, 0, 9, 0, 9, 0, 9, 0], 0, "dummy", "highest at 1"),
        ([0, 9], 1, "two_levels", "lowest at 0 (0.0) and highest at 1 (9.0)"),
    ],
)
def test_advice(means, degree, advice, said):
    result = trend(around(means))
    assert list(result.tables["model"].iloc[0][["degree", "advice"]]) == [degree, advice]
    assert said in " ".join([prose(result).headline, *prose(result).paragraphs])
    check_presentable(result)


@settings(max_examples=20)
@given(st.integers(0, 10_000), st.integers(3, 8))
def test_weighted_components_add_up_whatever_the_row_order(seed, levels):
    random = np.random.default_rng(seed)
    x = np.repeat(random.choice(10_000, levels, replace=False), random.integers(2, 6, levels))
    data = pd.DataFrame({"x": x, "y": random.normal(size=len(x))})
    tables, shuffled = trend(data).tables, trend(data.sample(frac=1, random_state=seed)).tables
    between = ((data.groupby("x").y.transform("mean") - data.y.mean()) ** 2).sum()
    assert tables["components"].sum_sq[: levels - 1].sum() == pytest.approx(between)
    for name in tables.keys() - {"observations"}:
        pd.testing.assert_frame_equal(tables[name], shuffled[name], check_exact=True)


def test_rows_with_gaps_are_counted_and_other_columns_stay_private():
    data = around([1, 2, 4]).assign(born="1999-12-31")
    data.loc[4, "y"] = None
    tables = trend(data).tables
    assert tables["dropped"].values.tolist() == [["data.csv, line 6", "y"]]
    assert tables["model"].n[0] == 8
    assert not any("1999-12-31" in table.to_csv() for table in tables.values())


def test_means_without_scatter_are_not_tested():
    result = trend(around([0.1, 0.2, 0.7], spread=0))
    assert result.tables["anova"].p_value.isna().all()
    assert "no_scatter_within_levels" in findings(result)
    check_presentable(result)


def test_unequal_spread():
    # car::leveneTest(y, factor(x)) gives p = 0.013109
    y = [10, 11, 12, 11, 10, 12, 0, 30, 12, 25, -8, 14]
    (finding,) = trend({"x": [1] * 6 + [2] * 6, "y": y}).findings
    assert finding.details["p"] == pytest.approx(0.013109, abs=1e-6)


@pytest.mark.parametrize(
    ("data", "keys", "cause"),
    [
        (around([1]), {}, "at least two levels"),
        (around([3, 3], spread=0), {}, "same value of y, 3"),
        (around([1, 2, 3]), {"max_degree": 3}, "degree of 2 at most"),
        (around([1, 2, 3])[::3], {}, "kind: polynomial"),
        (around([1, 2, 3]), {"outcome": "x"}, "named twice"),
        (around([1, 2]).assign(y=None), {}, "No row has a value"),
    ],
)
def test_refusals_name_the_cause(data, keys, cause):
    assert cause in refusal("trend", data, **KEYS | keys)


def scored(labels, order=(), **keys):
    column = Column("x", labels, lambda row: Place("data.csv", line=row + 2), order)
    settings = TrendSettings(kind="trend", data="data", **KEYS, **keys)
    scale = score_levels(column, set(column.labels()), settings)
    return dict(zip(scale.labels, scale.scores, strict=True)), [f.code for f in scale.findings]


def test_scores():
    assert list(scored(["16", "8", "60"])[0].items()) == [("8", 8), ("16", 16), ("60", 60)]
    assert scored(["2026-03-01", "2026-02-01"]) == ({"2026-02-01": 0, "2026-03-01": 28}, [])
    assert scored(["Post", "pre"], levels={"PRE": 0, "post": 8}) == ({"pre": 0, "Post": 8}, [])


def test_a_visit_still_to_come_is_a_note():
    assert scored(["a", "b"], levels={"a": 0, "b": 1, "c": 2})[1] == ["levels_without_data"]


def test_an_order_gives_equal_steps_and_says_so():
    found = scored(["pre", "post", "late"], order=("pre", "mid", "post", "late"))
    assert found == ({"pre": 0, "post": 2, "late": 3}, ["equal_spacing_assumed"])


@pytest.mark.parametrize(
    ("levels", "message"),
    [
        ({}, "order and spacing are unknown"),
        ({"pre": 0, "pots": 1}, r"no score for 'post' \(data.csv, line 3\)"),
        ({"pre": 0, "post": 0}, "'post' and 'pre' have the same score"),
    ],
)
def test_scores_are_never_guessed(levels, message):
    with pytest.raises(InputError, match=message):
        scored(["pre", "post"], levels=levels)
