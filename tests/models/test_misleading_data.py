"""Data that a model would fit in earnest, and so mislead."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, findings, prose, refusal, text_table
from pages import TEST_A, lab, stage_rows
from pages import analysed as studied
from support import ROOT

from stagewise.data.censored import censored
from stagewise.problems import InputError

# as.data.frame(Titanic). Its estimates are printed by expected.R, under "counts".
TITANIC = pd.DataFrame(
    product(["No", "Yes"], ["Child", "Adult"], ["Male", "Female"], ["1st", "2nd", "3rd", "Crew"]),
    columns=["Survived", "Age", "Sex", "Class"],
).assign(
    Freq=[0, 0, 35, 0, 0, 0, 17, 0, 118, 154, 387, 670, 4, 13, 89, 3,
          5, 11, 13, 0, 1, 13, 14, 0, 57, 14, 75, 192, 140, 80, 76, 20]
)  # fmt: skip
SURVIVAL = {"outcome": "Survived", "event": "Yes", "predictors": ["Class", "Sex"]}
MASSES = pd.read_csv(Path(__file__).parent / "files/kg-and-lb.csv")
RETEST = pd.read_csv(ROOT / "examples/reliability/simulated-retest.csv").dropna()
STAGES = {"x": [1, 2, 3, 4, 5, 6] * 2, "y": [1, 1.1, 1.2, 2.1, 4, 8.1, 0.9, 1, 1.4, 2, 4.3, 7.8]}


def test_counts_give_the_model_of_the_cases():
    result = analysed("logistic", TITANIC, **SURVIVAL, counts="Freq", reference={"Sex": "Male"})
    assert_row(
        result.tables["coefficients"].iloc[4], {"estimate": 2.4213284697, "std_error": 0.1390931220}
    )
    assert list(result.tables["predictor_tests"].lr_chisq) == pytest.approx([106.07507, 359.64255])
    assert_row(result.tables["fit"].iloc[0], {"n_used": 2201, "residual_deviance": 2228.9128})
    assert result.tables["influence"].source.is_unique
    assert result.rows.frame.counts.sum() == 2201
    assert "They stand for 2201 cases." in " ".join(prose(result).paragraphs)
    check_presentable(result)


@pytest.mark.parametrize(
    "data",
    [
        TITANIC,
        TITANIC.reset_index(),
        TITANIC[TITANIC.Freq > 0],
        TITANIC.assign(share=TITANIC.Freq / 2201),
        TITANIC.groupby(["Survived", "Class", "Sex"], as_index=False).Freq.sum(),
    ],
)
@pytest.mark.parametrize("heading", ["Freq", "q"])
def test_a_table_of_frequencies_is_held_without_them(data, heading):
    data = data.rename(columns={"Freq": heading})
    assert f"`counts: {heading}`" in refusal("logistic", data, **SURVIVAL)


def test_single_cases_are_not_taken_for_frequencies():
    people = TITANIC.loc[TITANIC.index.repeat(TITANIC.Freq)].sample(60, random_state=1)
    people["Freq"] = np.random.default_rng(1).integers(1, 8, 60)
    assert analysed("logistic", people, **SURVIVAL).tables["fit"].n_used[0] == 60


@pytest.mark.parametrize("count", [-1, 2.5])
def test_a_count_is_a_whole_number(count):
    with pytest.raises(InputError, match=r"line 2.*whole numbers"):
        analysed(
            "logistic", TITANIC.assign(Freq=[count, *TITANIC.Freq[1:]]), **SURVIVAL, counts="Freq"
        )


@pytest.mark.parametrize(
    "lb",
    [MASSES.lb, MASSES.lb.round(), (MASSES.kg / 2.54).round(), (1.8 * MASSES.kg + 32).round(1)],
)
def test_one_quantity_in_two_units_is_refused_by_name(lb):
    data, both = MASSES.assign(lb=lb), {"outcome": "y", "predictors": ["kg", "lb"]}
    assert "kg and lb duplicate" in refusal("logistic", data, **both, event="1")
    assert "kg and lb duplicate" in refusal("polynomial", data, **both, degree=1)


def test_no_ratio_of_zero_or_infinity_is_typeset():
    data = MASSES.assign(a=MASSES.kg % 7, b=MASSES.kg % 5)
    data["total"] = data.a + data.b + 1e-5 * np.random.default_rng(0).normal(size=len(data))
    result = analysed("logistic", data, outcome="y", event="1", predictors=["a", "b", "total"])
    assert list(result.tables["coefficients"].odds_ratio[2:]) == [np.inf, 0]
    for key in ("coefficients", "wald"):
        assert [row["OR"] for row in text_table(result, key).values()][2:] == [
            "> 100000",
            "< 0.00001",
        ]
    check_presentable(result)


def test_a_line_through_a_curve_says_so_and_predicts_nothing_there():
    keys = {"outcome": "y", "predictors": "x", "predict_at": [1, 4, 9], "solve_for": [0, 8]}
    result = analysed("polynomial", STAGES, **keys, degree=1)
    # As expected.R prints under "lack of fit".
    assert_row(result.tables["fit_check"].iloc[0], {"df": 4, "error_df": 6, "statistic": 205.90057})
    assert prose(result).headline.startswith("A polynomial of degree 1 does not fit")
    assert "expects" not in prose(result).headline
    assert result.tables["predictions"].estimate.isna().all()
    assert list(result.tables["solutions"].status) == ["misfit", "misfit"]
    assert {f.level for f in result.findings if f.code == "reading_withheld"} == {"review"}
    check_presentable(result)
    assert (
        analysed("polynomial", STAGES, **keys, degree=3)
        .tables["predictions"]
        .estimate.notna()
        .all()
    )


@pytest.mark.parametrize(
    "shape", [lambda x: 1.0 * (x > 0.5), lambda x: np.cos(18 * x), lambda x: np.exp(-25 * x)]
)
def test_a_misfit_is_found_without_repeated_values(shape):
    x = np.linspace(0, 1, 90)
    y = shape(x) + np.random.default_rng(1).normal(0, 0.02, 90)
    result = analysed("polynomial", {"x": x, "y": y}, outcome="y", predictors="x")
    assert "does not fit" in prose(result).headline
    check_presentable(result)


def test_a_harmless_gap_in_plentiful_data_is_no_misfit():
    x = np.linspace(0, 1, 500)
    y = np.exp(x) + np.random.default_rng(1).normal(0, 0.001, 500)
    result = analysed("polynomial", {"x": x, "y": y}, outcome="y", predictors="x", degree=2)
    check = result.tables["fit_check"].iloc[0]
    assert check.p_value < 1e-9 and check.fits


def retested(data, **keys):
    long = data.melt("rider", ["test", "retest"], "trial", "watts")
    keys |= {"outcome": "watts", "subject": "rider", "time": "trial", "trials": ["test", "retest"]}
    return analysed("reliability", long, **keys)


@pytest.mark.parametrize("slips", [[2510], [25.1], [2510, 2480]])
def test_a_gross_outlier_is_named_with_the_result_without_it(slips):
    data = RETEST.assign(retest=[*slips, *RETEST.retest[len(slips) :]])
    result, rest = retested(data), RETEST[len(slips) :]
    held = [f for f in result.findings if f.level == "review"]
    assert [(f.details["subject"], f.details["value"]) for f in held] == list(
        zip(RETEST.rider, slips, strict=False)
    )
    assert result.tables["without_outliers"].typical_error[0] == pytest.approx(
        (rest.retest - rest.test).std() / 2**0.5
    )
    assert f"without {RETEST.rider.iloc[0]}" in prose(result).headline
    check_presentable(result)
    assert "gross_outlier" not in findings(retested(data, checked=slips))


def test_an_outlier_keeps_the_analysis_from_judging_athletes(tmp_path):
    RETEST.assign(retest=[2510, *RETEST.retest[1:]]).to_csv(tmp_path / "retest.csv", index=False)
    rows = stage_rows("A", 1, TEST_A) + stage_rows("A", 2, TEST_A, 1.1)
    spec = lab(tmp_path, rows, "sport: cycling\nunit: W\nlt2: fixed_4\nday_to_day: {fixed_4: own}")
    stack = "stack: {columns: [test, retest], headings_to: t, values_to: w}"
    text = spec.read_text().replace("data: {", f"data: {{retest: {{file: retest.csv, {stack}}}, ")
    own = "kind: reliability, data: retest, outcome: w, subject: rider, time: t"
    for checked, source in [("[]", "published"), ("[2510]", "lab")]:
        spec.write_text(f"{text}  own: {{{own}, trials: [test, retest], checked: {checked}}}\n")
        changes = studied(spec).results["lactate"].tables["changes"]
        assert set(changes.cv_source[changes.marker == "lt2"].dropna()) == {source}


def test_coarse_steps_and_errors_that_grow_are_no_outliers():
    steps = RETEST.assign(test=25 * (RETEST.test // 25))
    assert "gross_outlier" not in findings(
        retested(steps.assign(retest=steps.test + 25 * (steps.index == 3)))
    )
    sizes, errors = 2.0 ** np.arange(len(RETEST)), RETEST.retest / RETEST.test
    assert "gross_outlier" not in findings(
        retested(RETEST.assign(test=sizes, retest=sizes * errors))
    )


def test_every_model_says_what_it_lost_to_unreached_thresholds():
    lost = pd.Series([censored(), censored(), *RETEST.retest[2:]], RETEST.index, dtype=object)
    data = RETEST.assign(retest=lost, odd=RETEST.index % 2)
    for result in (
        retested(data),
        analysed("polynomial", data, outcome="retest", predictors="test"),
        analysed("logistic", data, outcome="odd", event="1", predictors="retest"),
        analysed("agreement", data, criterion="test", methods="retest"),
    ):
        assert "This leaves out 2 tests whose threshold" in prose(result).headline
    assert (
        "range: 2" in findings(analysed("describe", data, columns="retest"))["unreached_left_out"]
    )
