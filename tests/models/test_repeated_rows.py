"""Rows that repeat people. Expected values are printed by expected.R, under "by subject"."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, exported, prose, refusal, text_table
from support import ROOT

RIDERS = pd.read_csv(ROOT / "examples/agreement/simulated-riders.csv")
WEEKS = pd.read_csv(Path(__file__).parent / "files/repeated-rows.csv")
LINE = {"outcome": "z", "predictors": "x", "degree": 1}
ODDS = {"outcome": "y", "event": "1", "predictors": "x"}
NUMBERS = WEEKS.Code.str[1:].astype(int)
WORDS = NUMBERS.map(
    dict(
        enumerate(
            [
                "ash",
                "beech",
                "cedar",
                "elm",
                "fir",
                "hazel",
                "larch",
                "maple",
                "oak",
                "pine",
                "rowan",
                "yew",
            ]
        )
    )
)


@pytest.mark.parametrize("heading", ["id", "Athlete", "Proband", "Rider", "Code", "xyz"])
def test_the_build_holds_them_under_any_heading(tmp_path, heading):
    WEEKS.rename(columns={"Code": heading}).to_csv(tmp_path / "rows.csv", index=False)
    odds = {"kind": "logistic", "data": "rows", **ODDS}
    analyses = {"odds": odds, "line": {"kind": "polynomial", "data": "rows", **LINE}}
    analyses |= {"named": odds | {"subject": heading}, "sworn": odds | {"independent": True}}
    tables = exported(tmp_path, {"rows": {"file": "rows.csv"}}, status=1, **analyses)
    for held in ("odds", "line"):
        assert set(tables[held]) == {"findings"}
        assert f"`subject: {heading}`" in tables[held]["findings"].message[0]
    named, sworn = (tables[name]["coefficients"].std_error[1] for name in ("named", "sworn"))
    assert named > 1.5 * sworn


@pytest.mark.parametrize(
    "ids", [NUMBERS, 1000 + 37 * NUMBERS % 101, WORDS], ids=["counted", "numbers", "words"]
)
@pytest.mark.parametrize("shape", ["whole", "shuffled", "no occasions", "gaps", "two visits"])
def test_they_are_known_by_structure(ids, shape):
    data = WEEKS.assign(q=ids).drop(columns="Code")
    data = {
        "whole": data.rename(columns={"week": "w"}),
        "shuffled": data.sample(frac=1, random_state=1),
        "no occasions": data.drop(columns="week"),
        "gaps": data.sample(frac=0.6, random_state=2),
        "two visits": data[data.week < 2],
    }[shape]
    assert "`subject: q`" in refusal("polynomial", data, **LINE)


def test_an_id_typed_on_first_rows_alone_is_not_taken_for_separate_people():
    data = WEEKS.assign(Code=WEEKS.Code.where(WEEKS.week == 0))
    assert "`subject: Code`" in refusal("polynomial", data, **LINE)
    assert "empty at data.csv, line 3" in refusal("polynomial", data, **LINE, subject="Code")


@pytest.mark.parametrize("n", [12, 30, 80, 400])
@pytest.mark.parametrize("by", ["x", "age", "club"])
def test_ordinary_factors_raise_no_alarm(n, by):
    random = np.random.default_rng(n)
    age, club = random.integers(18, 45, n), random.integers(0, 6, n)
    data = pd.DataFrame(
        {
            "id": range(n),
            "sex": random.choice(["f", "m"], n),
            "club": [f"Club {number}" for number in club],
            "country": random.choice([*"ABCDEFGHIJKLMNO"], n),
            "age": age,
            "born": 2026 - age,
            "pulse": (208 - 0.7 * age).round(),
            "effort": random.integers(6, 21, n),
            "x": random.normal(size=n),
        }
    )
    data["z"] = data.x - 0.2 * age + 2 * club + random.normal(size=n)
    assert analysed("polynomial", data.sort_values(by), **LINE).tables["model"].n[0] == n


def test_a_curve_allows_for_subjects():
    result = analysed(
        "polynomial",
        RIDERS,
        outcome="trial_time",
        predictors="mlss",
        degree=2,
        subject="rider",
        solve_for=31,
    )
    raw = result.tables["coefficients"].query("form == 'raw'")
    assert list(raw.std_error) == pytest.approx([4.956709736, 4.054660140e-02, 8.111594175e-05])
    square = {"error_df": 5.589033570, "statistic": 7.325546662, "p_value": 0.0378700896634}
    assert_row(result.tables["steps"].iloc[1], square)
    assert_row(raw.iloc[2], {"df": square["error_df"], "p_value": square["p_value"]})
    assert_row(result.tables["model"].iloc[0], {"error_df": 3.853661546, "statistic": 132.22359419})
    assert "16 subjects" in prose(result).paragraphs[0]
    check_presentable(result)


def test_a_correlation_allows_for_subjects():
    result = analysed(
        "polynomial", RIDERS, outcome="trial_time", predictors="mlss", degree=1, subject="rider"
    )
    expected = {"r": -0.9581044484, "r_low": -0.9835055604, "r_high": -0.8956441523}
    assert_row(result.tables["model"].iloc[0], expected)


def test_a_surface_allows_for_subjects():
    keys = {"outcome": "trial_time", "predictors": ["mlss", "age"], "subject": "rider"}
    check_presentable(analysed("polynomial", RIDERS, **keys, predict_at=250))
    assert "too few to test" in refusal("polynomial", RIDERS[RIDERS.rider < "C06"], **keys)


def test_odds_allow_for_subjects_and_the_sentence_quotes_the_table():
    data = RIDERS.assign(high=(RIDERS.fixed_4 - RIDERS.mlss > 15).astype(int))
    keys = {"outcome": "high", "event": "1", "subject": "rider"}
    result = analysed("logistic", data, **keys, predictors=["age", "sex"], predict_at=30)
    age = {"estimate": 0.02554110797, "std_error": 0.0774651463, "error_df": 5.603428235}
    assert_row(result.tables["coefficients"].iloc[1], age | {"p_value": 0.7535921292})
    assert_row(result.tables["fit"].iloc[0], {"error_df": 5.941328797, "p_value": 0.9543102475})
    assert result.tables["coefficients"][["lr_p", "profile_low"]].isna().all(axis=None)
    check_presentable(result)
    single = analysed("logistic", data, **keys, predictors="sex")
    shown = text_table(single, "coefficients")["Sex: male vs female"]
    assert f"{shown['95% CI']}, p = {shown['p']}" in prose(single).headline.replace("\xa0", " ")


def test_separated_subjects_get_a_reason_and_no_interval():
    data = WEEKS.assign(y=(WEEKS.x > 0.3).astype(int))
    assert "only one outcome occurs" in refusal("logistic", data, **ODDS, subject="Code")


def test_ids_with_a_visit_after_them_are_the_same_people():
    rows = WEEKS[["x", "z"]].assign(
        sample=WEEKS.Code + "_" + WEEKS.groupby("Code").cumcount().astype(str)
    )
    assert "a column of their own" in refusal("polynomial", rows, **LINE)
    by_site = rows.assign(sample=[f"{'AB'[n % 2]}_{n}" for n in range(len(rows))])
    assert analysed("polynomial", by_site, **LINE).tables
