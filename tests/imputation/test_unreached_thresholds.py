"""Thresholds past the tested range, from a lab's file to a study's headline."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, check_presentable, exported, findings, prose, refusal
from scipy import stats
from step_tests import cycling_tests
from support import reference
from unreached_studies import ends_early, starts_late, training_study

from stagewise.analyses.lactate.compute.unreached import summaries
from stagewise.data.censored import Draws, censored

LACTATE = {"kind": "lactate", "data": "stages", "subject": "id", "test": "visit"}
LACTATE |= {"intensity": "load", "lactate": "lactate", "methods": ["fixed_4"], "unit": "W"}
TREND = {"kind": "trend", "predictor": "visit"}
CHANGE = {"kind": "change", "time": "visit", "before": 0, "after": 1}


def built(folder, stages, data=None, status=0, **models):
    folder.mkdir(exist_ok=True)
    stages.to_csv(folder / "stages.csv", index=False)
    shared = {"data": "tests", "outcome": "fixed_4"}
    models = {name: shared | keys for name, keys in models.items()}
    data = {"stages": {"file": "stages.csv"}} | (data or {})
    return exported(
        folder,
        data,
        status,
        tests=LACTATE | {"order": sorted(map(int, set(stages.visit)))},
        **models,
    )


def test_cutting_the_cycling_studys_retests_hardly_moves_the_mean_change(tmp_path):
    visits = {"pre": 0, "meso1": 1, "meso2": 2, "meso3": 3}
    rows = [
        (test.subject, visits[test.test], sample.intensity, sample.lactate)
        for test, _ in cycling_tests(reference("cyclingStudy.xlsx"))
        for sample in test.samples
    ]
    whole = pd.DataFrame(rows, columns=["id", "visit", "load", "lactate"])
    whole = whole[~((whole.id == "7") & (whole.visit == 3) & whole.load.isin([175, 225]))]
    top = whole[whole.visit == 0].groupby("id").load.max()
    models = {"trend": TREND, "change": CHANGE | {"after": 3}}
    full = built(tmp_path / "whole", whole, **models)
    cut = built(tmp_path / "cut", whole[whole.load <= whole.id.map(top)], **models)
    for kind in models:
        wanted, found = (tables[kind]["totals"].iloc[0] for tables in (full, cut))
        assert found.estimate == pytest.approx(wanted.estimate, abs=3)
        assert found.p_value < 0.05 < cut[kind]["without_imputed"].p_value[0]


@cache
def simulated(protocol):
    return training_study(np.random.default_rng(3), "power", protocol, 12, 10, riders=12)


def test_imputed_values_reach_models_through_data_sets_but_never_an_athletes_rows(tmp_path):
    stages, truth = simulated(ends_early())
    derived = {
        "from": "tests",
        "where": {"visit": [0, 1]},
        "derive": {"half": {"ratio": ["fixed_4", "2"]}},
    }
    models = {
        "trend": TREND,
        "change": CHANGE,
        "halved": CHANGE | {"data": "more", "outcome": "half"},
    }
    tables = built(tmp_path / "first", stages, {"more": derived}, **models)
    total = tables["change"]["totals"].iloc[0]
    assert total.estimate == pytest.approx(np.diff(truth).mean(), abs=3)
    assert tables["change"]["without_imputed"].estimate[0] < np.diff(truth).mean() - 5
    assert tables["trend"]["totals"].conf_low[0] == pytest.approx(total.conf_low)
    assert tables["halved"]["totals"].conf_low[0] == pytest.approx(total.conf_low / 2)

    lost = tables["change"]["imputations"].query("imputation == 1")
    for name, keys, column in [
        ("tests", ["id", "visit"], "fixed_4"),
        ("thresholds", ["subject", "test"], "intensity"),
    ]:
        table = tables["tests"][name]
        table = table[table.method == "fixed_4"] if "method" in table else table
        assert (
            table.set_index(keys)[column][list(zip(lost.subject, lost.level, strict=True))]
            .isna()
            .all()
        )
    changes = tables["change"]["changes"]
    assert changes[changes.status == "imputed"].change.isna().sum() == lost.subject.nunique() > 3

    built(tmp_path / "second", stages, {"more": derived}, **models)
    for path in (tmp_path / "first").glob("reports/results/*/*.csv"):
        assert (
            path.read_bytes()
            == (tmp_path / "second" / path.relative_to(tmp_path / "first")).read_bytes()
        )


def test_a_threshold_below_the_first_stage_is_imputed_below_it(tmp_path):
    stages, truth = simulated(starts_late)
    tables = built(tmp_path, stages, change=CHANGE)["change"]
    imputed = tables["imputations"].groupby(["subject", "level"]).value.mean()
    assert len(imputed) > 2
    for (rider, visit), value in imputed.items():
        assert value < stages[stages.id == rider].load.min() + 5
        assert value == pytest.approx(truth[int(rider[1:]), visit], abs=20)


def unreached(centre, far=False):
    values = stats.norm.ppf((np.arange(200) + 0.5) / 200, centre, 6)
    return censored(lambda: Draws(values, far))


def study(lost=(1, 4, 7), make=unreached, groups="ab", visits=2):
    random = np.random.default_rng(1)
    rider, visit = np.indices((12, visits)).reshape(2, -1)
    watts = random.normal(250, 25, 12)[rider] + random.normal(8 * visit, 6)
    cells = [
        make(w) if r in lost and v == 1 else w for r, v, w in zip(rider, visit, watts, strict=True)
    ]
    group = np.array(list(groups))[rider % len(groups)]
    return {"id": rider, "visit": visit, "g": group, "watts": pd.Series(cells, dtype=object)}


def run(model, rows, **keys):
    keys = {key: value for key, value in model.items() if key != "kind"} | keys
    return analysed(model["kind"], rows, outcome="watts", subject="id", **keys)


def test_the_pooling_is_rubins_with_barnard_and_rubins_df():
    result = run(CHANGE, study())
    measured = result.tables["changes"].set_index("subject")
    changes = [
        measured.after.fillna(each.set_index("subject").value) - measured.before
        for _, each in result.tables["imputations"].groupby("imputation")
    ]
    m, within = len(changes), np.mean([each.var() / 12 for each in changes])
    between = (1 + 1 / m) * np.var([each.mean() for each in changes], ddof=1)
    share = between / (within + between)
    # As mice::pool.scalar(Q, U, n = 12, k = 1) defines them.
    df = 1 / (share**2 / (m - 1) + 1 / (12 / 14 * 11 * (1 - share)))
    expected = {"estimate": np.mean(changes), "std_error": (within + between) ** 0.5, "df": df}
    assert share > 0.02
    assert_row(result.tables["paired"].iloc[0], expected)


@pytest.mark.parametrize("model", [TREND, CHANGE], ids=json.dumps)
@pytest.mark.parametrize("keys", [{}, {"group": "g"}], ids=json.dumps)
def test_headline_and_methods_give_the_count_and_the_result_without(model, keys):
    result = run(model, study(), **keys)
    told = prose(result)
    assert "thresholds, 3 lay outside the tested range" in told.headline
    assert "3 values lay outside the tested range" in told.methods
    plain = run(model, study(make=lambda _: None), **keys).tables["totals"]
    pd.testing.assert_frame_equal(result.tables["without_imputed"], plain)
    assert "Without imputation, the mean change was +" in told.headline
    assert result.rows.frame.outcome.isna().sum() == 3
    if keys:
        totals = result.tables["totals"].set_index("effect").p_value
        assert totals["groups"] == pytest.approx(totals["difference"])
    check_presentable(result)


@pytest.mark.parametrize("model", [TREND, CHANGE], ids=json.dumps)
def test_a_group_of_imputed_values_alone_has_no_result_without_them(model):
    result = run(model, study(lost=range(2, 12, 3), groups="abc"), group="g")
    assert "too few values are left" in prose(result).headline
    check_presentable(result)


@pytest.mark.parametrize("model", [TREND, CHANGE], ids=json.dumps)
@pytest.mark.parametrize(
    ("rows", "counts"),
    [
        (study(lost=range(10)), "10 of the 12 thresholds lie outside the tested range, 0 of"),
        (study(make=lambda w: unreached(w, far=True)), "3 of the 12 thresholds"),
    ],
)
def test_no_estimate_where_the_data_cannot_carry_it(model, rows, counts):
    keys = {key: value for key, value in model.items() if key != "kind"}
    message = refusal(model["kind"], rows, outcome="watts", subject="id", **keys)
    assert message.startswith("No estimate is given")
    assert counts in message


@pytest.mark.parametrize("model", [TREND, CHANGE], ids=json.dumps)
def test_what_no_curve_can_supply_is_said_to_be_lost(model):
    result = run(model, study(make=lambda _: censored()))
    assert "leaves out 3 tests" in prose(result).headline
    assert "unreached_left_out" in findings(result)


def test_a_trend_of_independent_rows_imputes_too():
    rows = study(visits=3) | {"id": range(36)}
    result = run(TREND, rows)
    assert list(result.tables["levels"].n) == [12, 12, 12]
    whole = run(TREND, study(lost=(), visits=3) | {"id": range(36)})
    assert result.tables["levels"]["mean"][1] == pytest.approx(
        whole.tables["levels"]["mean"][1], abs=1
    )
    assert "thresholds, 3 lay outside" in prose(result).headline
    check_presentable(result)


def test_thinly_attended_times_keep_the_means_in_bounds():
    random = np.random.default_rng(0)
    tests = [(str(who), str(n)) for who in range(30) for n in range(1 + 12 // (1 + who // 2))]
    cells = [
        unreached(w) if random.random() < 0.15 else w for w in random.normal(250, 20, len(tests))
    ]
    subjects, times = zip(*tests, strict=True)
    found = summaries(cells, subjects, [""] * len(tests), times)
    assert sum(each.unreached for each in found.values()) > 5
    assert all(200 < each.mean < 300 for each in found.values() if each.unreached < each.n)
