"""Table 1. Expected values are printed by expected.R, under "describe" and "levels"."""

import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, findings, prose, refusal, text_table
from support import ROOT

from stagewise.problems import InputError

RUNNERS = pd.read_csv(ROOT / "examples/describe/simulated-runners.csv")
KEYS = {"columns": ["vo2max", "level"], "group": "programme", "subject": "runner"}


def described(data=RUNNERS, **keys):
    return analysed("describe", data, **KEYS | keys)


def row(result, column, group="", level=""):
    table = result.tables["characteristics"].fillna({"group": "", "level": ""})
    return table.set_index(["column", "group", "level"]).loc[column, group, level]


def visits(times):
    """Each runner at two times, fitter at the second, and with their level typed only once."""
    later = RUNNERS.assign(visit=times[1], vo2max=RUNNERS.vo2max + 5, level=None)
    return pd.concat([RUNNERS.assign(visit=times[0]), later], ignore_index=True)


def test_numbers_and_categories_are_those_of_r():
    result = described()
    expected = {"n": 14, "missing": 1, "mean": 55.80714286, "sd": 5.513405242}
    assert_row(row(result, "vo2max", "intervals"), expected | {"q1": 51.25, "median": 56.2})
    assert_row(row(result, "vo2max"), {"n": 28, "missing": 2, "sd": 5.263244820, "q3": 58.5})
    club = {"n": 9, "missing": 1, "percent": 64.28571429}
    assert_row(row(result, "level", "distance", "club"), club)
    assert list(text_table(result, "characteristics")["Vo2max"].values())[-1] == "55.4 (5.3)"
    assert (
        prose(result).headline == "There were 30 participants: 15 in distance and 15 in intervals."
    )
    check_presentable(result)


@pytest.mark.parametrize(
    "data", [visits(["pre", "post"]), visits([0, 8]).sample(frac=1, random_state=1)]
)
def test_a_subject_counts_once_at_baseline(data):
    result = described(data)
    pd.testing.assert_frame_equal(
        result.tables["characteristics"], described().tables["characteristics"]
    )
    assert "What changes over time is given at" in prose(result).tables[0].note


def test_a_missed_baseline_is_missing_and_not_a_later_visit():
    assert_row(row(described(visits([0, 8])[1:]), "vo2max"), {"n": 27, "missing": 3})


def test_without_an_order_no_baseline_is_guessed():
    shuffled = visits(["pre", "post"]).sample(frac=1, random_state=1)
    assert "which row is the baseline" in refusal("describe", shuffled, **KEYS)


def test_repeated_rows_are_not_counted_as_people():
    assert "`subject: runner`" in refusal("describe", visits([0, 8]), columns="age")


def test_codes_are_counted():
    data = RUNNERS.assign(sex=1 + (RUNNERS.sex == "male"), site=[1, 2, 3] * 9 + [None, "4+", 3])
    result = described(data, columns=["sex", "site"], categorical="site")
    assert row(result, "site", level="3").n == 10
    assert row(result, "sex", level="2").n == (RUNNERS.sex == "male").sum()


def test_names_stay_out_of_the_table():
    result = described(RUNNERS.assign(name="Ann " + RUNNERS.runner), columns=["age", "name"])
    assert set(result.tables["characteristics"].column) == {"age"}
    assert "30 different labels" in findings(result)["not_described"]


def test_a_slipped_decimal_point_needs_a_person():
    data = RUNNERS.assign(vo2max=[552, *RUNNERS.vo2max[1:]])
    (finding,) = described(data).findings
    assert (finding.level, str(finding.place)) == ("review", "data.csv, line 2")
    assert not described(data, checked=552).findings


def test_a_word_among_numbers_is_an_error():
    with pytest.raises(InputError, match="line 2"):
        described(RUNNERS.assign(vo2max=["fifty", *RUNNERS.vo2max[1:]]))


def test_many_groups_and_empty_columns_are_presentable():
    data = RUNNERS.assign(programme=[*"abcdefg" * 4, "h", None], empty=None)
    result = described(data, columns=["years", "empty", "sex"])
    assert [len(table.header) for table in prose(result).tables] == [6, 5]
    check_presentable(result)
