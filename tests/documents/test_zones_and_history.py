"""Expected values are worked by hand from test A: `baseline_1` 218.25 W and `fixed_4` 267.99 W."""

import statistics
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pages import TEST_A, analysed, lab, stage_rows, worded_tables

from stagewise.problems import InputError

FIRST = stage_rows("Ann", 1, TEST_A, rest=",200")


def tables(folder, rows=FIRST, keys="", top="", columns=",most"):
    return worded_tables(analysed(lab(folder, rows, keys, top, columns)).results["lactate"])


def plain_tables(folder, rows, keys="", top=""):
    return tables(folder, rows, keys, top, columns="")


@pytest.mark.parametrize(
    ("scheme", "loads"),
    [
        ("three", [218.25, 267.99]),
        ("five", [163.69, 218.25, 243.12, 267.99]),
        # Heart rate is 70 + 0.4 × load, and the limits are 144, 164, 174 and 184 bpm.
        ("olympiatoppen", [185, 235, 260, 285]),
        ("rowing", [175, 225, 250, 300]),
        # At LT2 it is 177.196, and at LT1 157.3.
        ("friel_running", [(177.196 * p - 70) / 0.4 for p in (0.85, 0.89, 0.94, 0.99, 1.02, 1.06)]),
        ("friel_cycling", [(177.196 * p - 70) / 0.4 for p in (0.81, 0.89, 0.93, 0.99, 1.02, 1.06)]),
        ("[{name: A, up_to: {percent: 90, of: lt1_heart_rate}}, {name: B}]", [178.925]),
        (
            "[{name: Easy, up_to: {percent: 60, of: peak}},"
            " {name: Mid, up_to: {lactate: 4}}, {name: Hard}]",
            [180, 267.99],
        ),
    ],
)
def test_zone_limits(tmp_path, scheme, loads):
    zones = tables(tmp_path, keys=f"zones: {scheme}\nlt1: baseline_1\nmax_heart_rate: most")[
        "zones"
    ]
    assert list(zones["intensity_to"][:-1]) == pytest.approx(loads, abs=0.01)
    assert list(zones["intensity_from"][1:]) == pytest.approx(loads, abs=0.01)
    assert list(zones["heart_rate_to"][:-1]) == pytest.approx(
        [70 + 0.4 * x for x in loads], abs=0.01
    )


def test_zones_by_lactate_lie_on_the_curve(tmp_path):
    made = tables(
        tmp_path, keys="zones: lactate\nmethods: [fixed_1.5, fixed_2.5, fixed_4, fixed_6]"
    )
    by_level = made["tests"].loc[0, ["fixed_1.5", "fixed_2.5", "fixed_4", "fixed_6"]]
    assert list(made["zones"]["intensity_to"][:-1]) == pytest.approx(list(by_level))


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("zones: olympiatoppen", "maximal heart rate, which was not recorded"),
        ("lt2: fixed_8\nzones: friel_running", "gives no LT2"),
        ("tester: [{subject: Ann, lt1: 250, lt2: 251}]", "too close together"),
        (
            "zones: [{name: A, up_to: {lactate: 4}}, {name: B, up_to: {lactate: 2}}, {name: C}]",
            "out of order",
        ),
    ],
)
def test_no_zones_has_a_reason(tmp_path, keys, reason):
    zones = tables(tmp_path, keys=keys)["zones"]
    assert len(zones) == 1 and reason in zones["reason"][0]


@settings(max_examples=40)
@given(st.floats(100, 300), st.floats(-1, 4))
def test_printed_zones_are_never_empty_or_reversed(tmp_path_factory, lt1, gap):
    keys = f"methods: [fixed_4]\ntester: [{{subject: Ann, lt1: {lt1:.2f}, lt2: {lt1 + gap:.2f}}}]"
    zones = tables(tmp_path_factory.mktemp("zones"), keys=keys)["zones"]
    for column in ("intensity_to", "heart_rate_to"):
        printed = [int(value + 0.5) for value in zones[column].dropna()]
        assert all(low < high for low, high in pairwise(printed))


def lt2_changes(folder, rows, keys="", top=""):
    changes = plain_tables(folder, rows, keys, top)["changes"]
    return changes[changes["marker"] == "lt2"].set_index(["subject", "test", "against"])


def test_a_held_test_is_passed_over_in_the_history(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A) + stage_rows("Ann", 2, TEST_A, 1.1)
    rows += stage_rows("Ann", 3, {**TEST_A, 200: 16}) + stage_rows("Ann", 4, TEST_A, 1.21)
    changes = lt2_changes(tmp_path, rows)
    assert changes.loc[("Ann", "4", "previous"), "earlier_test"] == "2"
    assert changes.loc[("Ann", "4", "previous"), "percent"] == pytest.approx(10)
    assert changes.loc[("Ann", "4", "first"), "percent"] == pytest.approx(21)


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ("", "ordinary"),
        ("day_to_day: {fixed_4: 1.5}", "clear"),
        ("lt2: fixed_3.7", ""),
        ("tester: [{subject: Ann, test: 2, lt2: 300}]", ""),
    ],
)
def test_the_labs_own_variation_comes_first_and_none_is_guessed(tmp_path, keys, verdict):
    rows = stage_rows("Ann", 1, TEST_A) + stage_rows("Ann", 2, TEST_A, 1.05)
    assert lt2_changes(tmp_path, rows, keys)["verdict"].fillna("").iloc[0] == verdict


def test_a_reliability_analysis_of_the_same_tests_supplies_the_variation(tmp_path):
    scales = {"Ann": (1, 1.01), "Bob": (1.1, 1.09), "Cat": (1.2, 1.22), "Dan": (0.9, 0.89)}
    rows = "".join(
        stage_rows(name, n + 1, TEST_A, scale)
        for name, both in scales.items()
        for n, scale in enumerate(both)
    )
    top = (
        "  retest: {kind: reliability, data: lactate, outcome: fixed_4, time: test, trials: [1, 2]}"
    )
    changes = lt2_changes(tmp_path, rows, "day_to_day: {fixed_4: retest}", top)
    typical = statistics.stdev(100 * (b / a - 1) for a, b in scales.values()) / 2**0.5
    assert set(changes["cv_source"]) == {"lab"}
    assert changes["cv"].iloc[0] == pytest.approx(typical, rel=0.02)


@pytest.mark.parametrize(
    ("later", "differs"),
    [
        ({**TEST_A, 350: 11.0}, False),
        ({150: 1.1, 200: 1.6, 250: 3.1, 300: 6.2}, True),
        ({100: 1.0, 140: 1.1, 180: 1.3, 220: 2.0, 260: 3.6, 300: 6.2}, True),
    ],
)
def test_another_protocol_is_noticed_but_a_further_stage_is_not(tmp_path, later, differs):
    rows = stage_rows("Ann", 1, TEST_A) + stage_rows("Ann", 2, later)
    changes = lt2_changes(tmp_path, rows, "accept: [{subject: Ann, test: 2}]")
    assert changes["protocol_differs"].iloc[0] == differs


def test_descriptives_leave_out_held_tests(tmp_path):
    rows = stage_rows("Ann", 1, TEST_A) + stage_rows("Bob", 1, TEST_A, 1.2)
    made = plain_tables(tmp_path, rows + stage_rows("Cat", 1, {**TEST_A, 200: 16}))
    lt2 = made["descriptives"].set_index("measure").loc["lt2"]
    assert (lt2["n"], lt2["mean"], lt2["sd"]) == pytest.approx((2, 294.79, 37.90), abs=0.01)
    assert made["mean_curves"].set_index("lactate").loc[4, "intensity"] == pytest.approx(
        lt2["mean"]
    )


def test_only_columns_that_the_spec_uses_are_exported(tmp_path):
    rows = "".join(
        stage_rows(name, 1, TEST_A, 1 + n / 9, f",Real {name},1990-01-0{n + 1},Secret,{20 + n * n}")
        for n, name in enumerate(["Ann", "Bob", "Cat", "Dan"])
    )
    top = "  by_age: {kind: polynomial, data: lactate, outcome: lt2, predictors: age, degree: 1}"
    made = tables(tmp_path, rows, "name: full\nprivate_note: note", top, ",full,born,note,age")
    assert list(made["tests"]["age"]) == [20, 21, 24, 29]
    exported = "".join(table.to_csv() for table in made.values())
    assert not any(private in exported for private in ["Real", "1990-", "Secret"])


@pytest.mark.parametrize(
    ("keys", "top", "message"),
    [
        ("day_to_day: {fixed_4: retest}", "", "no reliability analysis 'retest'"),
        ("", "reports: {a/b: {kind: summary}}", "cannot be a file name"),
        ("", "reports: {Sum: {kind: summary}, sum: {kind: summary}}", "is taken"),
        ("", "reports: {x: {kind: review, analysis: lactat}}", "Did you mean 'lactate'"),
        (
            "",
            "  m: {kind: trend, data: lactat, outcome: a, predictor: b}",
            "Did you mean 'lactate'",
        ),
    ],
)
def test_names_that_lead_nowhere_are_refused_with_their_line(tmp_path, keys, top, message):
    with pytest.raises(InputError, match=f"line 11: .*{message}"):
        tables(tmp_path, keys=keys, top=top)
