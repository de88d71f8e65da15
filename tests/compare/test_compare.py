"""`kind: compare` against R. expected.R prints the values that no reference case has."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, case, check_presentable, exported, prose, refusal

FAULTS = Path(__file__).parent / "faults"
STAGES = pd.read_csv(FAULTS / "condition-by-stage" / "steps.csv")
THREE = pd.read_csv(FAULTS / "three-conditions-headline" / "w3.csv")
POWER = {"outcome": "power", "subject": "rider", "factors": "condition"}
HEART = {"outcome": "hr", "subject": "rider", "factors": ["condition", "watts"]}


def compared(rows, **keys):
    result = analysed("compare", rows, **keys)
    check_presentable(result)
    return result


def effect(result, term):
    return result.tables["effects"].set_index("term").loc[term]


def pair(tables, level, other, at=""):
    pairs = tables["pairs"].fillna({"at": ""}).set_index(["level", "other", "at"])
    return pairs.loc[level, other, at]


def headline(result):
    return prose(result).headline.replace("\xa0", " ")


def assert_case(tables, effects, pairs=()):
    assert list(tables["effects"]["term"]) == [row["term"] for row in effects]
    for found, row in zip(tables["effects"].to_dict("records"), effects, strict=True):
        assert_row(found, row)
    for row in map(dict, pairs):
        assert_row(pair(tables, row.pop("level"), row.pop("other"), row.pop("at")), row)


@pytest.mark.parametrize("file", ["data.csv", "wide.csv"])
def test_a_published_crossover(tmp_path, file):
    folder, values = case("17_compare_two_within")
    data = {"file": str(folder / file)}
    if file == "wide.csv":
        columns = list(pd.read_csv(folder / file, sep=";"))[1:]
        data["stack"] = {"columns": columns, "headings_to": ["condition", "time"]}
    keys = {"kind": "compare", "data": "d", "subject": "id", "factors": ["condition", "time"]}
    found = exported(
        tmp_path,
        {"d": data},
        gsh=keys | {"outcome": "GSH"},
        ck=keys | {"outcome": "ckinase", "scale": "log"},
    )
    assert_case(found["gsh"], values["effects"], values["pairs"])
    logged = values["ckinase_on_the_log_scale"]
    assert_case(found["ck"], logged["effects"], logged["ratios"])


def test_two_factors_within_and_unequal_groups():
    folder, values = case("18_compare_mixed")
    keys = {"outcome": "pulse", "subject": "id", "factors": ["sex", "drink", "watts"]}
    assert_case(compared(pd.read_csv(folder / "data.csv"), **keys).tables, values["effects"])


def test_unequal_groups_as_afex_and_emmeans():
    rows = STAGES.assign(team=np.where(STAGES["rider"] < "R06", "a", "b"))
    # A group may be typed once for each person.
    rows["team"] = rows["team"].mask(rows["rider"].duplicated())
    keys = HEART | {"factors": ["team", "condition", "watts"]}
    result = compared(rows, reference={"condition": "placebo"}, **keys)
    expected = {"df": 2.546362107, "statistic": 2.8111406477, "p_value": 6.740296703e-02}
    assert_row(effect(result, "team:watts"), expected | {"partial_eta_squared": 0.21942937986})
    assert_row(effect(result, "condition"), {"statistic": 14.6744882898})
    found = pair(result.tables, "bicarbonate", "placebo", "b")
    assert_row(found, {"statistic": 3.600, "df": 10}, rel=2e-4)
    assert_row(pair(result.tables, "b", "a", "125"), {"statistic": 0.706}, rel=1e-3)


def test_the_period_is_fitted_between_visits_and_not_between_stages():
    result = compared(STAGES, period="period", **HEART)
    assert_row(effect(result, "condition"), {"statistic": 19.34209, "error_df": 10})
    assert_row(effect(result, "watts"), {"statistic": 7058.537})
    # The period cancels out of the interaction, which keeps its correction for sphericity.
    assert_row(effect(result, "condition:watts"), {"statistic": 0.77393, "df": 4.0}, rel=1e-2)


def test_three_conditions_with_a_period():
    result = compared(THREE, period="period", reference={"condition": "placebo"}, **POWER)
    found = pair(result.tables, "nitrate", "caffeine")
    assert_row(found, {"estimate": -11.14, "conf_low": -14.55, "conf_high": -7.73}, rel=1e-3)
    assert "11.6 higher for caffeine than for placebo (95% CI [8.2, 15.0]" in headline(result)


def test_the_headline_says_when_the_order_is_ignored():
    assert "not adjusted for the order" in headline(compared(THREE, **POWER))
    assert "order" not in headline(compared(THREE.drop(columns="period"), **POWER))


def test_one_id_twice_does_not_make_groups_a_crossover():
    rows = {"id": [1, *range(1, 12)], "g": list("ab") * 6, "y": np.arange(12.0)}
    assert "1 stands in two groups" in refusal(
        "compare", rows, outcome="y", subject="id", factors="g"
    )


def test_a_missed_visit_drops_nobody():
    result = compared(THREE.drop([1, 8]), period="period", **POWER)
    assert result.tables["model"]["n"][0] == 12
    expected = {"estimate": -11.9422048, "std_error": 1.81962842, "df": 18.01695232}
    assert_row(pair(result.tables, "placebo", "caffeine"), expected, rel=1e-4)


def test_independent_groups_get_welch_and_hedges_g():
    rows = THREE.drop([1, 8])[["condition", "power"]]
    result = compared(rows, outcome="power", factors="condition")
    assert_row(effect(result, "condition"), {"statistic": 0.12560075, "error_df": 20.071628})
    two = compared({"g": list("aaabbb"), "y": [1, 2, 3, 3, 4, 5]}, outcome="y", factors="g")
    # The SD is 1, and the correction for 4 df is √(2/π).
    assert two.tables["pairs"]["hedges_g"][0] == pytest.approx(2 * math.sqrt(2 / math.pi))


@pytest.mark.parametrize(
    ("counts", "p"),
    [([[6, 1, 2], [1, 5, 3], [2, 2, 7]], 0.03968711927), ([[20, 10, 12], [9, 18, 15]], 0.03351605)],
)
def test_counts(counts, p):
    rows = [("abc"[g], "xyz"[c]) for (g, c), n in np.ndenumerate(counts) for _ in range(n)]
    result = compared(pd.DataFrame(rows, columns=["g", "site"]), outcome="site", factors="g")
    assert_row(effect(result, "g"), {"p_value": p})


def test_paired_counts_use_only_those_who_changed():
    ill = [0] * 10 + [1] * 6 + [0] * 4
    rows = {"id": [*range(10)] * 2, "drink": ["a"] * 10 + ["b"] * 10, "ill": ill}
    result = compared(rows, outcome="ill", subject="id", factors="drink")
    assert_row(result.tables["pairs"].iloc[0], {"estimate": 60, "p_value": 2 / 2**6})


def test_an_interaction_leads_and_compares_the_conditions():
    random = np.random.default_rng(1)
    rows = pd.MultiIndex.from_product(
        [range(10), ["pre", "post"], ["gel", "water"]], names=["id", "time", "drink"]
    ).to_frame(index=False)
    rows["y"] = random.normal(size=40) + 9 * ((rows["time"] == "post") & (rows["drink"] == "gel"))
    result = compared(rows, outcome="y", subject="id", factors=["time", "drink"])
    assert headline(result).startswith("The difference in y between water and gel depended on time")
    means = rows.groupby(["drink", "time"])["y"].mean().unstack()
    gain = means["post"] - means["pre"]
    assert result.tables["interactions"]["estimate"][0] == pytest.approx(gain.diff()["water"])


@pytest.mark.parametrize("lost", [0, 9])
def test_the_order_of_rows_changes_nothing(lost):
    rows = STAGES.sample(len(STAGES) - lost, random_state=0)
    one, other = (
        analysed("compare", r, period="period", **HEART) for r in (rows, rows.sort_index())
    )
    pd.testing.assert_frame_equal(one.tables["pairs"], other.tables["pairs"])


def test_a_stage_that_few_reached_is_left_out_and_named():
    rows = STAGES[(STAGES["watts"] < 300) | (STAGES["rider"] < "R03")]
    result = compared(rows, period="period", **HEART)
    assert [f.details["levels"] for f in result.findings] == [("300",)]


@pytest.mark.parametrize(
    ("rows", "keys", "said"),
    [
        (STAGES, HEART | {"factors": "condition"}, "tells them apart"),
        (THREE.drop(columns="period"), POWER | {"subject": None}, "`subject: rider`"),
        (THREE.assign(period=THREE["condition"]), POWER | {"period": "period"}, "same order"),
        (THREE.assign(period=THREE["rider"]), POWER | {"period": "period"}, "No factor changes"),
        (THREE.assign(period=range(36)), POWER | {"period": "period"}, "Number each"),
        (THREE.assign(period=[2, *THREE["period"][1:]]), POWER | {"period": "period"}, "line 2"),
        (THREE.assign(condition=["plcebo", *THREE["condition"][1:]]), POWER, "'plcebo' has 1"),
        (THREE[:9].assign(power=list("abcdefghi")), POWER, "9 categories"),
        (THREE.assign(power=7), POWER, "no error"),
        (THREE.assign(sex=["m"] + 35 * ["f"]), POWER | {"factors": ["condition", "sex"]}, "R01"),
    ],
)
def test_what_cannot_be_compared_names_its_remedy(rows, keys, said):
    assert said in refusal("compare", rows, **keys)


def test_thresholds_and_stages_of_a_lactate_analysis(tmp_path):
    steps = {"file": str(FAULTS / "condition-by-stage" / "steps.csv")}
    lactate = {"kind": "lactate", "data": "steps", "subject": "rider", "test": "condition"}
    lactate |= {"intensity": "watts", "lactate": "lactate", "heart_rate": "hr", "unit": "W"}
    keys = {"kind": "compare", "data": "tests", "factors": ["condition", "watts"]}
    found = exported(
        tmp_path,
        {"steps": steps, "easy": {"from": "tests", "where": {"watts": [125, 160]}}},
        tests=lactate | {"order": ["placebo", "bicarbonate"]},
        stages=keys | {"outcome": ["hr", "lactate"]},
        low=keys | {"outcome": "heart_rate", "data": "easy"},
        lt2=keys | {"outcome": "lt2", "factors": "condition"},
    )
    assert_row(found["stages"]["overview"].iloc[0], {"statistic": 16.69}, rel=1e-3)
    # The conditions are no course over time, so nobody has gained or lost.
    assert found["tests"]["changes"].empty and found["tests"]["progress"].empty
    assert found["low"]["model"]["n_values"][0] == 12 * 2 * 2
    assert found["lt2"]["model"]["n_complete"][0] == 12 and len(found["lt2"]["imputations"])
