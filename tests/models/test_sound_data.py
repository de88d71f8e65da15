"""Sound data that lie near a rule are not held. The people are simulated."""

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, refusal
from studies import PEOPLE, fitted, holds

LINE = {"outcome": "y", "predictors": "x", "degree": 1}
CK = [95, 110, 130, 150, 170, 210, 240, 310, 420, 560, 780, 1150]


def survey(n):
    random = np.random.default_rng(0)
    height = random.normal(175, 9, n).round()
    mass = (random.normal(23, 2, n) * (height / 100) ** 2).round()
    rows = pd.DataFrame({"bmi": mass / (height / 100) ** 2, "mass": mass, "height": height})
    return rows.assign(y=random.normal(50, 5, n).round(1), hurt=random.integers(0, 2, n))


@pytest.mark.parametrize("decimals", [1, 9])
def test_equal_mass_and_height_give_an_equal_bmi_in_different_people(decimals):
    keys = {"outcome": "hurt", "event": "1", "predictors": "bmi"}
    assert analysed("logistic", survey(200).drop(columns="y").round(decimals), **keys).tables
    twice = pd.concat([survey(200), survey(200)[:30]])
    assert "stands twice" in refusal("logistic", twice, **keys)


@pytest.mark.parametrize(
    ("heading", "levels"),
    [("menopause", ["pre", "post"]), ("maturity", ["pre", "post"]), ("doctor_visit", ["y", "n"])],
)
def test_groups_may_sound_like_visits(heading, levels):
    rows = survey(20).assign(**{heading: levels * 10})
    assert analysed("compare", rows, outcome="y", factors=heading).tables
    named = rows.rename(columns={heading: "Visit no."})
    assert "same people" in refusal("compare", named, outcome="y", factors="Visit no.")


def test_groups_may_get_the_same_doses_in_the_same_order():
    random = np.random.default_rng(0)
    x = np.tile(random.permutation(10), 6)
    rows = {"x": x, "y": 2 * x + random.normal(size=60), "sex": np.repeat(["f", "m"], 30)}
    assert analysed("polynomial", rows, **LINE).tables


@pytest.mark.parametrize(
    ("before", "after"), [("admission", "control"), ("control", "week 4"), ("T0", "Kontrolle")]
)
def test_a_control_may_be_a_visit(before, after):
    keys = {"subject": "name", "outcome": "tt", "time": "time"}
    rows = PEOPLE[list(keys.values())].replace({"pre": before, "post": after})
    assert analysed("change", rows, **keys, before=before, after=after).tables


@pytest.mark.parametrize(
    "keys", [{"kind": "describe", "columns": ["y"]}, {"kind": "polynomial", **LINE}]
)
@pytest.mark.parametrize(("highest", "is_held"), [(5400, False), (540_000, True)])
def test_a_skewed_measure_has_a_long_tail(tmp_path, keys, highest, is_held):
    rows = pd.DataFrame({"y": [*CK, highest], "x": np.random.default_rng(0).permutation(13) + 20})
    assert bool(holds(fitted(tmp_path, rows, **keys))) == is_held


def test_a_slip_on_a_steep_curve_is_no_long_tail(tmp_path):
    x = np.linspace(0, 1, 20)
    y = (1 + 8 * x**3) * np.random.default_rng(0).normal(1, 0.1, 20)
    y[12] *= 10
    rows = pd.DataFrame({"x": x, "y": y})
    assert "`checked:" in holds(
        fitted(tmp_path, rows, kind="polynomial", outcome="y", predictors="x")
    )


def test_a_rare_habit_is_no_product():
    rows = survey(24).assign(packs=[12, 20, 5] + [0] * 21, smokes=[1] * 3 + [0] * 21)
    keys = {"outcome": "hurt", "event": "1", "predictors": ["smokes", "packs", "mass"]}
    tests = analysed("logistic", rows, **keys).tables["predictor_tests"]
    assert list(tests["predictor"]) == keys["predictors"]


def test_a_prediction_may_give_a_product_with_all_its_sources():
    rows, point = survey(40), {"mass": 81, "height": 180, "bmi": 25}
    keys = {"outcome": "y", "predictors": list(point), "degree": 1}
    found = analysed("polynomial", rows, **keys, predict_at=[point]).tables["predictions"]
    weights = np.linalg.lstsq(rows[list(point)].assign(one=1), rows["y"])[0]
    assert found["estimate"][0] == pytest.approx(weights @ [*point.values(), 1])
    assert "calculated from" in refusal("polynomial", rows, **keys, predict_at=[{"mass": 81}])


def test_a_low_threshold_against_a_high_one_has_a_bias():
    high = np.linspace(220, 340, 12)
    rows = {"high": high, "low": high * np.random.default_rng(0).normal(0.7, 0.04, 12)}
    found = analysed("agreement", rows, criterion="high", methods="low").tables["agreement"]
    assert found["bias"][0] == pytest.approx(np.mean(rows["low"] - high))
