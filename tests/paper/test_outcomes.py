import numpy as np
import pandas as pd
import pytest
from appendices import drafted, squad
from model_runs import exported
from pages import analysed, lab
from support import write_files

import stagewise
from stagewise.problems import InputError

BEFORE = np.array([201, 215, 230, 244, 250, 268, 275, 290])
CHANGES = {
    "power": [9, 12, 4, 15, 7, 11, 6, 13],
    "oxygen": [5, -2, 6, 1, 7, 3, -1, 4],
    "mass": [1, -2, 0, 2, -1, 1, -3, 1],
}
# R 4.5.3: p <- sapply(changes, function(d) t.test(d)$p.value); p.adjust(p, "holm")
P_VALUES = [0.0001763501256, 0.04181902951, 0.8436054351]
P_HOLM = [0.0005290503769, 0.08363805902, 0.8436054351]
CHANGE = {"kind": "change", "data": "d", "subject": "id", "time": "t", "before": 1, "after": 2}


def rows(**further):
    first = pd.DataFrame({"id": range(8), "t": 1, **dict.fromkeys(CHANGES, BEFORE)})
    second = first.assign(t=2, **{name: BEFORE + change for name, change in CHANGES.items()})
    return pd.concat([first, second]).assign(**further).to_csv(index=False)


def results(folder, outcome, status=0, **further):
    write_files(folder, d=rows(**further))
    data = {"d": {"file": "d.csv"}}
    return exported(folder, data, status, gain=CHANGE | {"outcome": outcome})["gain"]


def paper(folder, outcomes, keys="", **further):
    spec = f"""\
data: {{d: {{file: d.csv}}}}
analyses:
  gain: {{kind: change, data: d, subject: id, time: t, before: 1, after: 2, outcome: {outcomes}}}
reports: {{paper: {{kind: appendix, {keys}}}}}
"""
    return drafted(write_files(folder, spec=spec, d=rows(**further)))


def test_the_overview_has_holms_adjustment_as_in_r(tmp_path):
    tables = results(tmp_path, list(CHANGES))
    overview = tables["overview"]
    assert overview["outcome"].tolist() == list(CHANGES)
    assert overview["estimate"].tolist() == pytest.approx([9.625, 2.875, -0.125])
    assert overview["p_value"].tolist() == pytest.approx(P_VALUES, rel=1e-8)
    assert overview["p_holm"].tolist() == pytest.approx(P_HOLM, rel=1e-8)
    assert {table.columns[0] for table in tables.values()} == {"outcome"}


def test_each_outcome_has_the_tables_that_it_would_have_alone(tmp_path):
    several = results(tmp_path, list(CHANGES))
    (alone := tmp_path / "alone").mkdir()
    for name, table in results(alone, "oxygen").items():
        own = several[name][several[name]["outcome"] == "oxygen"].drop(columns="outcome")
        assert own.to_csv(index=False) == table.to_csv(index=False)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [([None] * 15 + [4], "both"), ([*range(15), "clotted"], "'clotted' is not a number")],
)
def test_an_outcome_that_fails_costs_only_itself(tmp_path, cells, cause):
    tables = results(tmp_path, ["power", "iron", "oxygen", "mass"], 1, iron=cells)
    overview = tables["overview"].set_index("outcome")
    assert overview.loc["iron"].isna().all()
    assert overview["p_holm"].dropna().tolist() == pytest.approx(P_HOLM, rel=1e-8)
    (failure,) = tables["findings"].query("level == 'failed'").itertuples()
    assert failure.outcome == "iron" and failure.message.startswith("iron: ")
    assert cause in failure.message


def test_the_headline_claims_only_what_survives_the_adjustment(tmp_path):
    assert P_VALUES[1] < 0.05 < P_HOLM[1]
    made = paper(tmp_path, "[power, oxygen, mass, iron]", iron=[*range(15), "clotted"])
    (part,) = made.parts
    assert "There was evidence of a change in power (+9.6" in part.headline
    assert "There was no evidence of a change in oxygen and mass." in part.headline
    assert "There is no estimate for iron." in part.headline
    assert " ".join(part.methods).count("paired t tests") == 1
    assert [plot.key for plot in made.plots].count("forest") == 1
    assert "clotted" not in made.text and "\ue000" not in made.text
    stacked = made.tables[1]
    assert [stacked.rows[row][0] for row in sorted(stacked.spanners)] == ["Power", "Oxygen", "Mass"]


def test_many_outcomes_get_the_overview_alone_unless_more_is_asked_for(tmp_path):
    random = np.random.default_rng(1)
    further = {f"y{number}": random.normal(size=16) for number in range(7)}
    outcomes = f"[{', '.join(further)}]"
    made = paper(tmp_path, outcomes, **further)
    assert [item.key for item in [*made.tables, *made.plots]] == ["overview", "forest"]
    assert len(paper(tmp_path, outcomes, "show: gain/all", **further).tables) > 2


def test_an_outcome_cannot_be_counted_twice(tmp_path):
    with pytest.raises(InputError, match="line 3: 'Power' is named twice"):
        paper(tmp_path, "[power, mass, Power]")


def test_day_to_day_variation_comes_from_the_methods_own_outcome(tmp_path):
    def spec(outcomes):
        top = (
            "  again: {kind: reliability, data: lactate, time: test, trials: [1, 2], "
            f"outcome: {outcomes}}}\n"
        )
        return lab(tmp_path, squad(), "day_to_day: {fixed_4: again}", top)

    study = analysed(spec("[lt2_heart_rate, lt2]"))
    summary = study.results["again"].tables["summary"].set_index("outcome")
    assert study.results["lactate"].lab_cvs == {"fixed_4": summary["cv_percent"]["lt2"]}
    with pytest.raises(InputError, match="'fixed_4' is none of that analysis's outcomes"):
        stagewise.check(spec("[lt1, peak]"))


def test_two_groups_are_compared_once_for_each_outcome(tmp_path):
    write_files(tmp_path, d=rows(arm=list("AB") * 8))
    analysis = CHANGE | {"outcome": list(CHANGES), "group": "arm"}
    tables = exported(tmp_path, {"d": {"file": "d.csv"}}, gain=analysis)["gain"]
    overview, columns = tables["overview"], ["outcome", "estimate", "conf_low", "p_value"]
    assert overview[columns].equals(tables["pairs"][columns])
    assert set(overview["effect"]) == {"difference"} and overview["groups_p_value"].isna().all()
