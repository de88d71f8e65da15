"""What the data leave open is held or allowed for. The people are simulated."""

import numpy as np
import pandas as pd
import pytest
from appendices import drafted
from model_runs import analysed, assert_row, check_presentable, findings, prose, refusal, say
from scipy.special import expit
from studies import CHANGE, COMPARE, PEOPLE, TREND, TRIAL, fitted, headline, holds, spec_for
from support import ROOT

from stagewise.kinds import kind_of
from stagewise.plots.drawing import render
from stagewise.stats.curves.power_curve import fit_curve

LINE = {"outcome": "y", "predictors": "x", "degree": 1}


def runners(n=60, seed=0):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame(
        {
            "age": random.integers(18, 60, n),
            "mass": random.normal(70, 9, n).round(1),
            "x": random.normal(14, 1.6, n).round(1),
            "sex": random.choice(["f", "m"], n),
        }
    )
    return rows.assign(y=(3 * rows.x + random.normal(0, 4, n)).round(1))


@pytest.mark.parametrize("factor", [1.609344, 1 / 1.609344, 2.20462, 2.23694])
@pytest.mark.parametrize("labels", [{}, {"x": "speed (km/h)"}])
def test_a_steady_ratio_between_methods_is_asked_about(factor, labels):
    rows = runners(20)
    rows["other"] = rows.x * factor * np.random.default_rng(1).normal(1.02, 0.05, 20)
    result = analysed("agreement", rows, criterion="x", methods="other", labels=labels)
    assert [(f.code, f.level) for f in result.findings] == [("seems_other_unit", "review")]
    assert result.tables["agreement"]["bias"].isna().all()


def test_a_large_bias_in_one_unit_is_given():
    rows = runners(20)
    rows["low"] = rows.x * np.random.default_rng(1).normal(0.66, 0.16, 20)
    rows["steady"] = 0.62 * rows.x + 0.1 * (rows.index % 3)
    for method, labels in [("low", {}), ("steady", {"x": "a (km/h)", "steady": "b (km/h)"})]:
        result = analysed("agreement", rows, criterion="x", methods=method, labels=labels)
        assert_row(result.tables["agreement"].iloc[0], {"bias": (rows[method] - rows.x).mean()})


def injuries():
    rows = runners(200)
    odds = (rows.x - 14) * (rows.age - 35) / 25 + (rows.sex == "m") * (rows.x - 14) / 2
    return rows.assign(hurt=(np.random.default_rng(2).random(200) < expit(odds)).astype(int))


@pytest.mark.parametrize(
    ("others", "make"),
    [
        (["age"], lambda d: d.x * d.age),
        (["age"], lambda d: (d.x - 14) * (d.age - 35) / 10),
        (["sex"], lambda d: d.x * (d.sex == "m")),
        (["age"], lambda d: d.age * d.x**2),
        ([], lambda d: (d.x - 14) ** 2),
        ([], lambda d: d.x**3),
        ([], lambda d: np.log(d.x)),
        ([], lambda d: 60 / d.x),
    ],
)
def test_a_product_or_power_moves_with_its_sources(others, make):
    rows = injuries()
    keys = {"outcome": "hurt", "event": "1", "predictors": ["x", *others, "z"], "predict_at": 15}
    result = analysed("logistic", rows.assign(z=make(rows)), **keys)
    b = result.tables["coefficients"]["estimate"].to_numpy()

    def chance(d):
        other = [d.sex == "m" if name == "sex" else d[name] for name in others]
        return expit(np.column_stack([np.ones(len(d)), d.x, *other, make(d)]) @ b).mean()

    # The definitions: the mean slope, the mean probability, and that at the mean or reference.
    slope = (chance(rows.assign(x=rows.x + 1e-4)) - chance(rows.assign(x=rows.x - 1e-4))) / 2e-4
    effects = result.tables["marginal_effects"]
    assert list(effects["predictor"]) == ["x", *others]
    assert effects["estimate"][0] == pytest.approx(slope, rel=1e-5)
    start = result.tables["curves"].iloc[0]
    assert start.probability == pytest.approx(chance(rows.assign(x=start.x)))
    typical = rows.assign(x=15, age=rows.age.mean(), sex="f")
    assert result.tables["predictions"].probability[0] == pytest.approx(chance(typical))
    assert "z is calculated from x" in findings(result)["derived_predictor"]


def test_a_rounded_product_has_the_marginal_effects_of_r():
    # Printed by expected.R, under "products".
    rows = pd.read_csv(ROOT / "examples/logistic/simulated-runners.csv")
    rows["both"] = (rows.weekly_km * rows.sleep_h).round(1)
    keys = {"outcome": "injured", "event": "yes", "predictors": ["both", "weekly_km", "sleep_h"]}
    result = analysed("logistic", rows, **keys)
    effects = result.tables["marginal_effects"]
    assert list(effects["estimate"]) == pytest.approx([0.008328998499, -0.10970980283], rel=1e-3)
    assert list(effects["std_error"]) == pytest.approx([0.001809621206, 0.03575058494], rel=1e-3)
    check_presentable(result)


def test_a_polynomial_never_holds_a_square_still():
    rows = runners().assign(square=lambda d: d.x**2)
    keys = {"outcome": "y", "predictors": ["x", "square"], "degree": 1}
    assert "calculated from x" in refusal("polynomial", rows, **keys, predict_at=15)
    result = analysed("polynomial", rows, **keys)
    assert "slices" not in result.tables and "held equal" not in prose(result).headline
    check_presentable(result)


def test_a_chosen_degree_finds_no_more_than_its_level_in_noise():
    random, x = np.random.default_rng(0), np.arange(20.0)
    curves = (fit_curve(x, random.normal(size=20), 4) for _ in range(1000))
    models = pd.DataFrame(curve.summary() for curve in curves)
    assert (models.p_value < 0.05).mean() > 0.06
    assert 0.02 < (models.p_chosen < 0.05).mean() < 0.05


def test_a_headline_allows_for_the_chosen_degree():
    rows = {"x": range(1, 13), "y": [3, 1, 4, 2, 5, 2, 6, 3, 4, 7, 4, 6]}
    chosen = analysed("polynomial", rows, outcome="y", predictors="x")
    # cor.test(x, y), and twice that, since a line gets half of alpha
    assert_row(
        chosen.tables["model"].iloc[0], {"p_value": 0.03425323726, "p_chosen": 0.06850647452}
    )
    assert "is weak" in prose(chosen).headline
    assert "rose with x" in prose(analysed("polynomial", rows, **LINE)).headline


def test_rows_that_stand_twice_are_held():
    rows = runners()
    assert "line 5; data.csv, line 62" in refusal(
        "polynomial", pd.concat([rows, rows[3:8]]), **LINE
    )
    assert "120 rows" in refusal("polynomial", pd.concat([rows, rows])[["x", "y"]], **LINE)
    assert analysed("polynomial", pd.concat([rows, rows]), **LINE, independent=True).tables


def test_people_are_known_by_their_traits():
    people = runners(15)
    visits = pd.concat([people.assign(x=runners(15, s).x, y=runners(15, s).y) for s in (1, 2, 3)])
    assert "age and mass" in refusal("polynomial", visits.sample(frac=1, random_state=0), **LINE)


@pytest.mark.parametrize("by", ["drink", "person"])
def test_people_are_known_by_their_order(by):
    random = np.random.default_rng(0)
    power = random.normal(250, 30, 12) + random.normal(0, 6, (3, 12))
    rows = pd.DataFrame({"drink": np.repeat(list("abc"), 12), "person": [*range(12)] * 3})
    rows = rows.assign(y=power.ravel()).sort_values(by, kind="stable").drop(columns="person")
    assert "each level of drink" in refusal("compare", rows, outcome="y", factors="drink")
    for separate in (rows.sort_values("y"), rows.sample(frac=1, random_state=0)):
        assert analysed("compare", separate, outcome="y", factors="drink").tables


def test_pre_and_post_without_ids_are_asked_about():
    rows = runners(20).assign(when=["pre", "post"] * 10)
    assert "each level of when" in refusal("compare", rows, outcome="y", factors="when")
    assert analysed("compare", rows.assign(id=range(20)), outcome="y", factors="when").tables


@pytest.mark.parametrize("code", [999, 14320])
def test_a_code_or_a_slip_leaves_no_conclusion(tmp_path, code):
    rows = PEOPLE.assign(rpe=(PEOPLE["tt"] / 100).mask(PEOPLE.index == 0, code))
    result = fitted(tmp_path, rows, **CHANGE, outcome="rpe")
    assert not result.tables and "`checked:" in holds(result)
    assert headline(result).startswith("This analysis could not be run.")


@pytest.mark.parametrize(
    "keys",
    [
        TREND | {"outcome": ["vo2", "square"]},
        {"kind": "compare", "subject": "id", "outcome": "vo2", "factors": ["week", "group"]},
        {"kind": "change", "subject": "id", "outcome": "vo2", "group": "group"}
        | {"time": "week", "before": 0, "after": 8},
        {"kind": "describe", "subject": "id", "columns": ["baseline"], "group": "group"},
    ],
)
def test_the_appendix_does_not_depend_on_a_small_group(tmp_path, keys):
    few = TRIAL["id"].isin(["S01", "S02"])
    rows = TRIAL.assign(group=TRIAL["group"].mask(few, "rest"), square=TRIAL["vo2"] ** 2)

    def paper(rows):
        made = drafted(spec_for(tmp_path, rows, **keys))
        data = "".join(made.files[path].decode() for path in made.files if path.endswith(".csv"))
        return made.parts[0].headline, [table.rows for table in made.tables], data

    told, tables, data = paper(rows)
    assert tables == paper(rows[~few])[1]
    assert "fewer than three people" in told and "rest" not in data


def test_a_cell_that_two_people_reached_is_left_out_too(tmp_path):
    late = TRIAL[(TRIAL.group == "HIIT") & (TRIAL.week == 8)].dropna().index
    both = [drafted(spec_for(tmp_path, TRIAL.drop(late[n:]), **TREND)).tables for n in (2, 0)]
    assert [table.rows for table in both[0]] == [table.rows for table in both[1]]


@pytest.mark.parametrize("control", ["placebo", "Control"])
def test_conditions_are_no_before_and_after(control):
    keys = {"subject": "name", "outcome": "tt", "time": "time"}
    rows = PEOPLE[list(keys.values())].replace({"pre": control, "post": "caffeine"})
    assert "`kind: compare`" in refusal("change", rows, **keys, before=control, after="caffeine")
    run_in = rows.replace({control: "baseline", "caffeine": control})
    assert analysed("change", run_in, **keys, before="baseline", after=control).tables


def timed():
    def clock(seconds):
        return [f"{s // 60}:{s % 60:02}" for s in seconds.round().astype(int)]

    rows = injuries()[:40]
    seconds = 2400 - 60 * rows.x + rows.mass
    return rows.assign(
        time=clock(seconds), watch=clock(seconds + rows.age), seconds=seconds.round()
    )


def shown(result):
    section = kind_of(result.settings).section("a", result, say)
    cells = [cell for table in section.prose.tables for row in table.rows for cell in row]
    drawn = render(section.plots[0].drawn(say, "#14587a"), "svg").decode()
    return " ".join([section.prose.headline, *section.prose.paragraphs, *cells]), drawn


def test_a_polynomial_takes_and_prints_times(tmp_path):
    rows, keys = timed(), {"kind": "polynomial", "degree": 1}
    line = np.polynomial.Polynomial.fit(rows.x, rows.seconds, 1)
    result = fitted(tmp_path, rows, **keys, outcome="time", predictors="x", solve_for="27:00")
    assert line(result.tables["solutions"].estimate[0]) == pytest.approx(1620)
    text, drawn = shown(result)
    assert "reaches 27:00" in text and f"expects {line(rows.x.min()) // 60:.0f}:" in text
    assert "28:00" in drawn
    text, drawn = shown(
        fitted(tmp_path, rows, **keys, outcome="x", predictors="time", predict_at="27:30")
    )
    assert "27:30" in text and "28:00" in drawn


def test_agreement_and_covariates_print_times(tmp_path):
    rows = timed()
    text, drawn = shown(fitted(tmp_path, rows, kind="agreement", criterion="time", methods="watch"))
    assert f"by +0:{rows.age.mean():.1f}" in text and "28:00" in drawn
    keys = {"kind": "compare", "outcome": "watch", "factors": "sex", "covariates": ["time", "age"]}
    assert "Time, per 1\xa0s, B\xa0=\xa01.00" in shown(fitted(tmp_path, rows, **keys))[0]
    keys |= {"outcome": "time", "covariates": "x"}
    assert "X, B\xa0=\xa0−0:5" in shown(fitted(tmp_path, rows, **keys))[0]
    keys = {"kind": "logistic", "outcome": "hurt", "event": 1, "predictors": "time"}
    assert "time = 27:30" in shown(fitted(tmp_path, rows, **keys, predict_at="27:30"))[0]


def test_a_logarithm_needs_values_above_zero(tmp_path):
    rows = PEOPLE.assign(tt=PEOPLE["tt"] - 1500)
    assert "above 0" in holds(fitted(tmp_path, rows, **COMPARE, outcome="tt", scale="log"))


def test_table_1_leaves_out_what_two_of_a_group_have(tmp_path):
    rows = runners(20)
    rows.loc[rows.index[rows.sex == "f"][2:], "mass"] = np.nan
    keys = {"kind": "describe", "columns": ["age", "mass"], "group": "sex"}
    age, mass, *_ = drafted(spec_for(tmp_path, rows, **keys)).tables[0].rows
    assert "–" not in age and mass[1] == "–" and mass[2] == mass[3]


def test_a_curve_through_small_levels_stands_without_their_means(tmp_path):
    rows = runners(20).assign(dose=np.arange(20) // 2)
    (part,) = drafted(spec_for(tmp_path, rows, kind="trend", outcome="y", predictor="dose")).parts
    assert {row[2] for row in part.tables["S1"].rows} == {"–"} and len(part.tables) > 1
