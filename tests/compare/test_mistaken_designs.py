"""A crossover does not pass as another design, and a sound design is not held as one."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from model_runs import analysed, assert_row, exported, prose, refusal

import stagewise
from stagewise.kinds import load_spec

FAULTS = Path(__file__).parent / "faults"
STAGES = pd.read_csv(FAULTS / "condition-by-stage" / "steps.csv")
THREE = pd.read_csv(FAULTS / "three-conditions-headline" / "w3.csv")
BY_STAGE = {"outcome": "hr", "predictor": "watts", "group": "condition"}
POWER = {"kind": "compare", "data": "d", "outcome": "value", "factors": "name"}


@pytest.mark.parametrize("folder", sorted(FAULTS.iterdir()), ids=lambda folder: folder.name)
def test_it_is_held_and_names_compare(tmp_path, folder):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "stagewise.yaml"
    path.write_text(path.read_text().replace("{supplement: {kind: appendix}}", "{}"))
    stagewise.build(path)
    for name in load_spec(path).analyses:
        (finding,) = pd.read_csv(tmp_path / "reports/results" / name / "findings.csv").itertuples()
        assert finding.level == "failed" and "`kind: compare`" in finding.message


def test_one_id_in_both_groups():
    assert "`subject: rider`" in refusal("trend", STAGES, subject="rider", **BY_STAGE)


def test_ids_that_start_afresh_in_each_group_are_other_people():
    rows = STAGES.assign(person=STAGES["rider"] + STAGES["condition"])
    rows["hr"] += 30 * np.random.default_rng(0).normal(size=24).repeat(6)
    assert analysed("trend", rows, subject="person", **BY_STAGE).tables


def test_doses_in_any_order_have_a_trend_and_conditions_have_none():
    keys = {"outcome": "power", "subject": "rider", "predictor": "condition"}
    scores = {"placebo": 0, "nitrate": 3, "caffeine": 6}
    doses = analysed("trend", THREE.assign(condition=THREE["condition"].map(scores)), **keys)
    assert "not adjusted for the order" in prose(doses).headline
    assert "no trend" in refusal("trend", THREE.drop(columns="period"), levels=scores, **keys)


def stacked(folder, rows, **stack):
    rows.to_csv(folder / "wide.csv", index=False)
    return {"d": {"file": "wide.csv", "stack": {"columns": list(rows)} | stack}}


def test_stacked_rows_that_are_alike_are_people(tmp_path):
    rows = pd.read_csv(FAULTS / "stacked-crossover-as-independent" / "wide.csv")
    found = exported(tmp_path, stacked(tmp_path, rows), a=POWER)
    # R: lm(power ~ row + condition)
    assert_row(found["a"]["effects"].iloc[0], {"statistic": 17.53}, rel=1e-3)


def test_stacked_rows_that_may_be_groups_are_held_until_the_spec_says(tmp_path):
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), columns=list("abc"))
    said = {"groups": {"independent": True}, "people": {"subject": "stacked_row"}}
    analyses = {name: POWER | keys for name, keys in said.items()}
    found = exported(tmp_path, stacked(tmp_path, rows), 1, held=POWER, **analyses)
    assert list(found["held"]["findings"]["code"]) == ["rows_were_stacked"]
    assert [found[name]["model"]["n"][0] for name in said] == [36, 12]


@pytest.mark.parametrize("heading", ["{}_{}", "GSH {} {} (mmol/L)", "x.{}.{}.raw"])
def test_stack_splits_headings(tmp_path, heading):
    names = [heading.format(drink, time) for drink in ("gel", "water") for time in ("pre", "post")]
    rows = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 4)), columns=names)
    data = stacked(tmp_path, rows, headings_to=["drink", "time"], values_to="value")
    keys = POWER | {"factors": ["drink", "time"], "subject": "stacked_row"}
    means = exported(tmp_path, data, a=keys)["a"]["means"]
    assert list(means["level_2"]) == ["pre", "post"] * 2
    assert list(means["estimate"]) == pytest.approx(list(rows.mean()))


def test_headings_that_cannot_be_split(tmp_path):
    data = stacked(tmp_path, pd.DataFrame({"a": [1], "b": [2]}), headings_to=["drink", "time"])
    (tmp_path / "s.yaml").write_text(json.dumps({"data": data, "analyses": {"a": POWER}}))
    with pytest.raises(stagewise.InputError, match="needs 2 parts"):
        stagewise.check(tmp_path / "s.yaml")
