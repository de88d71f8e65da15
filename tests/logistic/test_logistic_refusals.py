import pytest
from model_runs import analysed, exported, prose, refusal

from stagewise.problems import InputError

COLUMNS = {
    "y": ["no", "yes", "no", "no", "yes", "yes", "no", "yes"],
    "same": ["no"] * 8,
    "three": list("abcabcab"),
    "x": [1, 2, 3, 4, 5, 6, 7, 8],
    "double": [2, 4, 6, 8, 10, 12, 14, 16],
    "z": [3, 1, 4, 1, 5, 9, 2, 6],
    "total": [4, 3, 7, 5, 10, 15, 9, 14],
    "flat": [0.1] * 8,
    "name": list("stuvwxyz"),
    "blank": [None] * 8,
    "gaps": [1, None, 5, 2, 3, None, 4, 6],
    "typo": [1, 2, 3, "4,x", 5, 6, 7, 8],
}
KEYS = {"outcome": "y", "event": "yes", "predictors": ["x"]}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"outcome": "same"}, "only one value, 'no'"),
        ({"outcome": "three"}, "has 3 values (a, b and c)"),
        ({"predictors": ["x", "flat"]}, "flat is constant"),
        ({"predictors": ["same"]}, "same is constant"),
        ({"predictors": ["x", "X"]}, "x is named twice"),
        ({"predictors": ["x", "z", "double"]}, "predictors x and double duplicate"),
        ({"predictors": ["x", "z", "total"]}, "predictors x, z and total duplicate"),
        ({"predictors": ["x", "name"]}, "9 terms but only 8"),
        ({"predictors": ["x", "blank"]}, "(blank)"),
        ({"predictors": ["y"]}, "y is named twice"),
        ({"subject": "x"}, "x is named twice"),
    ],
)
def test_data_that_cannot_answer_say_why(keys, cause):
    assert cause in refusal("logistic", COLUMNS, **KEYS | keys)


def test_a_predictor_with_too_many_levels_is_named():
    columns = {"y": ["no", "yes"] * 100, "x": [f"club {row // 2}" for row in range(200)]}
    assert "x brings 99" in refusal("logistic", columns, **KEYS)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"event": "yess"}, "Did you mean 'yes'"),
        ({"predictors": ["typo"]}, "line 5"),
        ({"reference": {"three": "a"}}, "no predictor"),
        ({"predictors": ["three"], "reference": {"three": "d"}}, "has no value 'd'"),
        ({"predict_at": {"z": 1}}, "not among `predictors`"),
        ({"predict_at": ["high"]}, "Give a number"),
    ],
)
def test_mistakes_in_the_spec_or_a_cell_are_errors(keys, cause):
    with pytest.raises(InputError, match=cause):
        analysed("logistic", COLUMNS, **KEYS | keys)


def test_only_the_models_own_gaps_drop_rows():
    result = analysed("logistic", COLUMNS, **KEYS | {"predictors": ["gaps"]})
    assert list(result.tables["dropped"]["source"]) == ["data.csv, line 3", "data.csv, line 7"]
    assert "2 rows were left out for missing values in gaps" in " ".join(prose(result).paragraphs)
    assert analysed("logistic", COLUMNS, **KEYS).tables["dropped"].empty


def test_a_reference_makes_numbers_categories():
    columns = COLUMNS | {"Dose (W)": [10, 10, 20, 20, 20, 5, 5, 10]}
    keys = KEYS | {"predictors": ["dose"], "reference": {"dose": 10}}
    terms = analysed("logistic", columns, **keys).tables["coefficients"][1:]
    assert list(zip(terms["level"], terms["reference"], strict=True)) == [("5", "10"), ("20", "10")]


def test_categories_may_be_mostly_numbers():
    columns = COLUMNS | {"x": [1, 1, 2, 2, 2, "3+", "3+", 1]}
    terms = analysed("logistic", columns, **KEYS, reference={"x": 1}).tables["coefficients"]
    assert list(terms["term"]) == ["(Intercept)", "x2", "x3+"]


def test_other_analyses_are_written_beside_a_refused_one(tmp_path):
    (tmp_path / "rows.csv").write_text("y,x,flat\n0,1,2\n1,2,2\n0,3,2\n1,4,2\n0,2,2\n")
    model = {"kind": "logistic", "data": "rows", "outcome": "y", "event": 1}
    both = {"bad": model | {"predictors": "flat"}, "good": model | {"predictors": "x"}}
    tables = exported(tmp_path, {"rows": {"file": "rows.csv"}}, status=1, **both)
    assert "coefficients" not in tables["bad"]
    assert len(tables["good"]["coefficients"]) == 2
