"""Agreement. Expected values are printed by expected.R, under "agreement"."""

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, findings, prose, refusal
from support import ROOT

RIDERS = pd.read_csv(ROOT / "examples/agreement/simulated-riders.csv")
KEYS = {"criterion": "mlss", "methods": ["dmax", "fixed_4", "mod_dmax"], "subject": "rider"}
NAMES = ["n", "bias", "bias_high", "limit_low", "limit_high", "r", "ccc", "prediction_error"]


def compared(data=RIDERS, **keys):
    return analysed("agreement", data, **KEYS | keys)


def row(result, method):
    return result.tables["agreement"].set_index("method").loc[method]


@pytest.mark.parametrize(
    ("data", "keys", "method", "expected"),
    [
        (
            RIDERS,
            {},
            "dmax",
            [
                41,
                -27.78048780,
                -20.09631699,
                -57.85787757,
                2.296901962,
                0.9402175218,
                0.7571624089,
                14.21329686,
            ],
        ),
        (
            RIDERS[RIDERS.visit == 1],
            {"subject": None},
            "fixed_4",
            [
                16,
                15.75,
                20.81452925,
                -2.878594508,
                34.37859451,
                0.9764816116,
                0.9041100825,
                9.525411039,
            ],
        ),
        (
            RIDERS,
            {"criterion": None, "methods": ["fixed_4", "mod_dmax"]},
            "mod_dmax",
            [
                43,
                -13.41860465,
                -8.197473371,
                -35.99638065,
                9.159171345,
                0.9570741296,
                0.9016941798,
                12.22480031,
            ],
        ),
    ],
)
def test_the_table_is_that_of_r(data, keys, method, expected):
    result = compared(data, **keys)
    assert_row(row(result, method), dict(zip(NAMES, expected, strict=True)))
    check_presentable(result)


def test_methods_are_ranked_and_a_close_rival_is_named():
    noise = np.random.default_rng(0).normal(0, 1, len(RIDERS))
    result = compared(
        RIDERS.assign(twin=RIDERS.mod_dmax + noise, poor=RIDERS.mlss + 40 * noise),
        methods=["poor", "twin", "mod_dmax"],
    )
    table = result.tables["agreement"]
    assert table.prediction_error.is_monotonic_increasing and list(table["rank"]) == [1, 2, 3]
    assert prose(result).headline.endswith(f"predicts better than these: {table.method[1]}.")


def test_a_method_that_answers_few_tests_cannot_win():
    lucky = (RIDERS.mlss + RIDERS.visit).where(RIDERS.index < 15)
    result = compared(
        RIDERS.assign(lucky=lucky, empty=None, flat=250), methods=["lucky", "empty", "flat", "dmax"]
    )
    assert result.tables["agreement"].method[0] == "dmax"
    assert "lucky" in findings(result)["method_not_ranked"]
    assert "empty and flat" in findings(result)["method_not_compared"]
    check_presentable(result)


@pytest.mark.parametrize(
    ("labels", "code", "level"),
    [({}, "seems_other_unit", "review"), ({"trial_time": "time (min)"}, "other_unit", "note")],
)
def test_a_criterion_in_another_unit_is_predicted_but_has_no_bias(labels, code, level):
    result = compared(criterion="trial_time", methods="mlss", labels=labels)
    assert_row(row(result, "mlss"), {"r": -0.9581044484, "prediction_error": 0.6741956063})
    assert row(result, "mlss")[["bias", "limit_low", "ccc"]].isna().all()
    assert [(f.code, f.level) for f in result.findings] == [(code, level)]
    check_presentable(result)


def test_units_in_headings_settle_it_where_sizes_are_close():
    data = RIDERS.assign(**{"a (km/h)": RIDERS.mlss / 16, "b (mph)": RIDERS.fixed_4 / 25.7})
    assert row(compared(data, criterion="a", methods="b"), "b (mph)").status == "other_unit"


def test_a_copy_of_the_criterion_agrees_perfectly():
    result = compared(RIDERS.assign(copy=RIDERS.mlss), methods="copy")
    assert_row(row(result, "copy"), {"bias": 0, "limit_high": 0, "ccc": 1})
    check_presentable(result)


def test_what_cannot_be_compared_says_why():
    assert "`subject: rider`" in refusal("agreement", RIDERS, **KEYS | {"subject": None})
    assert "at least 4 subjects" in refusal("agreement", RIDERS[:5], **KEYS)
    assert "mlss is named twice" in refusal("agreement", RIDERS, **KEYS | {"methods": "mlss"})
