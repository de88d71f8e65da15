"""Everyday data that a model could get wrong with no sign of it. The people are simulated."""

import datetime
import io
import subprocess

import numpy as np
import pandas as pd
import pytest
from appendices import drafted, squad
from model_runs import assert_row, check_presentable, say
from pages import analysed, lab
from studies import (
    CHANGE,
    COMPARE,
    FAULTS,
    PEOPLE,
    TREND,
    TRIAL,
    fitted,
    headline,
    holds,
    of_fault,
    spec_for,
    tables,
)
from support import ROOT, require_r

from stagewise.analyses.trend.kind import KIND
from stagewise.data.table import Column, Table
from stagewise.kinds import kind_of
from stagewise.models.remedies import message_sentences, without_remedy
from stagewise.plots.drawing import render
from stagewise.problems import InputError, Place
from stagewise.stats.codes import missing_codes
from stagewise.text.language import language
from stagewise.text.models.messages import MESSAGES


@pytest.mark.parametrize("where", [{"where": {"week": [4, 8]}}, {}])
def test_with_the_baseline_as_a_covariate_the_difference_at_the_last_visit_leads(tmp_path, where):
    # mmrm(vo2 ~ baseline + group * week + us(week | id)) on weeks 4 and 8, Kenward-Roger-Linear
    result = fitted(tmp_path, TRIAL, where, **TREND, covariates="baseline")
    last = tables(result)["group_differences"].iloc[-1]
    assert list(last[["time", "group", "other"]]) == ["8", "HIIT", "control"]
    assert_row(last, {"estimate": 2.51, "conf_low": 1.12, "conf_high": 3.90}, rel=4e-3)
    assert "differed in vo2 at week 8: HIIT minus control was +2.5" in headline(result)
    assert {finding.code for finding in result.findings} <= {"baseline_is_covariate"}
    check_presentable(result)


def test_another_covariate_leaves_the_changes_in_the_lead(tmp_path):
    rows = TRIAL.assign(age=TRIAL["id"].str[1:].astype(int) * 7 % 23 + 20)
    assert headline(fitted(tmp_path, rows, **TREND, covariates="age")).startswith("From week 0")


def test_a_baseline_with_one_later_visit_names_change(tmp_path):
    result = fitted(tmp_path, TRIAL[TRIAL.week != 4], **TREND, covariates="baseline")
    assert "`kind: change`" in holds(result)


@pytest.fixture(scope="module")
def births():
    command = ["Rscript", "-e", "write.csv(MASS::birthwt, row.names = FALSE)"]
    require_r("MASS")
    done = subprocess.run(command, capture_output=True, check=True)
    return pd.read_csv(io.BytesIO(done.stdout))


def test_codes_enter_as_a_line_only_when_asked(tmp_path, births):
    keys = {"kind": "polynomial", "outcome": "bwt", "predictors": "lwt", "degree": 1}
    keys["covariates"] = ["race", "smoke"]
    unasked = fitted(tmp_path, births, **keys)
    assert "`categorical: [race]`" in holds(unasked)
    assert not unasked.tables
    # lm(bwt ~ lwt + factor(race) + smoke), and the same with race as it is
    for key, slope, p in [("categorical", 3.94, 0.022), ("numeric", 3.1, 0.066)]:
        line = fitted(tmp_path, births, **keys, **{key: "race"}).tables["coefficients"].iloc[1]
        assert_row(line, {"estimate": slope, "p_value": p}, rel=0.02)


def test_a_logistic_model_asks_about_codes_and_not_about_counts(tmp_path, births):
    keys = {"kind": "logistic", "outcome": "low", "event": 1, "predictors": ["race", "ptl", "ftv"]}
    assert "race holds only 1, 2 and 3" in holds(fitted(tmp_path, births, **keys))
    terms = fitted(tmp_path, births, **keys, categorical="race").tables["coefficients"]["term"]
    assert list(terms[1:]) == ["race2", "race3", "ptl", "ftv"]


def test_a_headline_owns_up_to_a_significant_power_in_its_table(tmp_path, births):
    keys = {"outcome": "bwt", "predictors": "age", "covariates": ["lwt", "race", "smoke"]}
    told = headline(fitted(tmp_path, births, kind="polynomial", numeric="race", **keys))
    assert "mixed: power 2 by itself gave p = .022" in told
    assert "together p = .070" in told


@pytest.mark.parametrize("keys", [CHANGE, COMPARE | {"factors": ["time", "group"]}])
def test_codes_are_asked_about_in_every_kind(tmp_path, keys):
    rows = PEOPLE.assign(lab=np.arange(len(PEOPLE)) // 2 % 3 + 1)
    keys = (
        keys
        | {"outcome": "tt", "covariates": "lab"}
        | ({"group": "group"} if "time" in keys else {})
    )
    assert "`categorical: [lab]`" in holds(fitted(tmp_path, rows, **keys))
    result = fitted(tmp_path, rows, **keys, categorical="lab")
    assert list(result.tables["covariates"]["level"]) == ["2", "3"]


def test_an_outcome_that_must_be_numbers_cannot_be_categorical(tmp_path):
    with pytest.raises(InputError, match="needs 'rpe' as numbers"):
        fitted(tmp_path, PEOPLE, **CHANGE, outcome="rpe", categorical="rpe")


def test_a_covariate_that_changes_nothing_holds_the_analysis(tmp_path):
    assert "`covariates`" in holds(
        fitted(tmp_path, PEOPLE, **CHANGE, outcome="tt", covariates="age")
    )
    keys = {"outcome": "tt", "covariates": "age", "group": "sex"}
    result = fitted(tmp_path, PEOPLE, **CHANGE, **keys)
    assert "`covariates`" in holds(result)
    assert "This is not adjusted for age." in headline(result)


def test_a_repeated_missing_code_is_held_with_its_cells():
    results = of_fault("repeated-missing-code")
    for text in ["cell B4", "cell B9", "`missing: [999]`", "cell C7", "`missing: [-99]`"]:
        assert text in holds(results["table1"])
    assert "cell C23" in holds(results["gain"])


@pytest.mark.parametrize("keys", [COMPARE, CHANGE | {"scale": "log"}])
def test_a_missing_code_is_held_until_it_is_settled(tmp_path, keys):
    rows = PEOPLE.assign(tt=PEOPLE["tt"].mask(PEOPLE.index % 7 == 0, 9999))
    assert "`missing: [9999]`" in holds(fitted(tmp_path, rows, **keys, outcome="tt"))
    assert not holds(fitted(tmp_path, rows, {"missing": [9999]}, **keys, outcome="tt"))
    assert not holds(fitted(tmp_path, rows, **keys, outcome="tt", checked=9999))


def test_missing_codes_are_found_however_often_and_not_in_sound_columns():
    random = np.random.default_rng(1)
    for mean, sd, code in [(250, 35, 999), (55, 6, -99), (3, 0.7, 99), (70, 5, -1), (400, 9, 0)]:
        for count in range(2, 60, 7):
            values = random.normal(mean, sd, 30).round(1)
            assert list(missing_codes(np.append(values, [code] * count))) == [code]
    for mean, sd in [(85, 9), (0, 6), (5, 4), (950, 60), (-4, 3)]:
        for _ in range(50):
            assert not list(missing_codes(random.normal(mean, sd, 24).round()))


@pytest.mark.parametrize("way", ["log", "log10", None])
def test_logarithms_give_ratios_whether_derived_or_asked_for(tmp_path, way):
    # exp(t.test(log(post / pre))[c("estimate", "conf.int")])
    data = {"derive": {"y": {way: "ck"}}} if way else {}
    keys = {"outcome": "y"} if way else {"outcome": "ck", "scale": "log"}
    result = fitted(tmp_path, PEOPLE, data, **CHANGE, **keys)
    expected = {"estimate": 2.99, "conf_low": 1.74, "conf_high": 5.15}
    assert_row(tables(result)["paired"].iloc[0], expected | {"change_percent": 199}, rel=3e-3)
    assert "ck rose by 199% (×2.99) on average, 95% CI [74%, 415%]" in headline(result)
    pair = tables(
        fitted(
            tmp_path,
            PEOPLE[PEOPLE["name"] != "Ola Brekke"],
            data,
            **COMPARE,
            **keys,
            reference={"time": "pre"},
        )
    )
    assert pair["pairs"]["estimate"][0] == pytest.approx(2.99, rel=3e-3)


def test_the_log_fault_and_several_outcomes_on_their_own_scales(tmp_path):
    assert "199%" in headline(of_fault("log-percent")["a"])
    data = {"derive": {"y": {"log": "ck"}}}
    result = fitted(tmp_path, PEOPLE, data, **CHANGE, outcome=["y", "mmss"])
    assert tables(result)["overview"]["estimate"][0] == pytest.approx(2.99, rel=3e-3)
    assert "ck (×2.99 [1.74, 5.15]" in headline(result)
    assert "mmss (−0:" in headline(result)


def test_a_trend_of_logarithms_gives_ratios_of_geometric_means(tmp_path):
    result = fitted(tmp_path, TRIAL, **TREND, scale="log")
    logs = np.log(TRIAL[TRIAL.week == 8].set_index("group")["vo2"]).groupby("group").mean()
    ratio = tables(result)["group_differences"]["estimate"].iloc[-1]
    assert ratio == pytest.approx(np.exp(logs["HIIT"] - logs["control"]))
    check_presentable(result)


def test_skew_holds_only_where_it_decides(tmp_path):
    # t.test gives p = .06 for these changes, and p < .001 for those of the logarithms.
    before = np.array([90, 110, 130, 150, 170, 200, 240, 120, 140, 160, 100, 180])
    factors = np.array([1.5, 2, 1.8, 2.5, 1.6, 3, 20, 2.2, 1.9, 6, 1.4, 2.8])
    rows = pd.DataFrame(
        {"name": [*range(12)] * 2, "time": ["pre"] * 12 + ["post"] * 12}
        | {"ck": [*before, *(before * factors).round()]}
    )
    keys = CHANGE | {"outcome": "ck", "checked": 4800}
    assert "`scale: log`" in holds(fitted(tmp_path, rows, **keys))
    assert not holds(fitted(tmp_path, rows, **keys, scale="linear"))
    assert not holds(fitted(tmp_path, rows, **keys, scale="log"))


def test_times_are_analysed_in_seconds_and_printed_as_times():
    result = of_fault("times-mmss")["a"]
    expected = {"estimate": -31.1, "conf_low": -41.1, "conf_high": -21.2}
    assert_row(result.tables["pairs"].iloc[0], expected, rel=3e-3)
    assert "was −0:31.1, 95% CI [−0:41.1, −0:21.2]" in headline(result)
    check_presentable(result)


@pytest.mark.parametrize(
    "keys",
    [
        COMPARE | {"outcome": "mmss"},
        {"kind": "describe", "subject": "name", "columns": "mmss"},
        {"kind": "reliability", "subject": "name", "outcome": "mmss", "time": "time"}
        | {"trials": ["pre", "post"]},
    ],
)
def test_other_kinds_print_times(tmp_path, keys):
    paper = drafted(spec_for(tmp_path, PEOPLE, **keys))
    assert any(cell.startswith("24:") for t in paper.tables for row in t.rows for cell in row)


def test_a_spreadsheet_that_took_minutes_for_hours_gives_the_same(tmp_path):
    result = fitted(tmp_path, PEOPLE, **CHANGE, outcome="tt")
    cells = [None if np.isnan(s) else datetime.timedelta(minutes=s) for s in PEOPLE["tt"]]
    values = {"name": list(PEOPLE["name"]), "time": list(PEOPLE["time"]), "tt": cells}

    def place(row):
        return Place("d.xlsx", line=row)

    table = Table({n: Column(n, v, place) for n, v in values.items()}, len(cells), place)
    stored = kind_of(result.settings).fit(table, result.settings, None)
    pd.testing.assert_frame_equal(stored.tables["paired"], result.tables["paired"])


def test_hedges_g_between_groups(tmp_path):
    result = fitted(tmp_path, PEOPLE, **CHANGE, outcome="tt", group="group")
    pooled = result.tables["differences"].set_index("method").loc["pooled"]
    # From Student's t of 8 and 7 people, with Hedges's approximation of the correction.
    expected = pooled.statistic * (1 / 8 + 1 / 7) ** 0.5 * (1 - 3 / (4 * 13 - 1))
    assert pooled.hedges_g == pytest.approx(expected, rel=1e-3)


def test_table_1_shows_nothing_of_a_group_of_one():
    paper = drafted(FAULTS / "group-of-one" / "stagewise.yaml", "supplement")
    assert [row[1] == row[2] for row in paper.tables[0].rows] == [True, True]
    assert "1432" not in paper.files["supplement/data/a.csv"].decode()
    assert "1432" not in paper.files["supplement/reproduce.R"].decode()


@pytest.mark.parametrize(
    "keys",
    [
        TREND,
        {"kind": "compare", "subject": "id", "outcome": "vo2", "factors": ["week", "group"]},
        {"kind": "change", "subject": "id", "outcome": "vo2", "group": "group"}
        | {"time": "week", "before": 0, "after": 8},
    ],
)
def test_no_model_shows_the_means_of_two_people(tmp_path, keys):
    few = TRIAL["id"].isin(["S01", "S02"])
    rows = TRIAL.assign(group=TRIAL["group"].mask(few, "rest"), vo2=TRIAL["vo2"] + 30 * few)
    spec = spec_for(tmp_path, rows, **keys)
    mean = f"{rows[few & (rows.week == 8)]['vo2'].mean():.0f}"[0]
    paper = drafted(spec)
    means = next(table for table in paper.tables if table.key in ("means", "paired"))
    assert not [
        cell for row in means.rows for cell in row[2:] if cell[:1] == mean and cell[2:3] == "."
    ]
    assert "fewer than three people" in paper.text
    for plot in paper.plots:
        assert b"nan" not in render(plot.drawn(say, "#14587a"), "svg").replace(b"ominan", b"")


def test_the_appendix_tells_a_finding_without_its_remedy(tmp_path):
    rows = PEOPLE.assign(same=1)
    (part,) = drafted(
        spec_for(tmp_path, rows, **CHANGE, outcome="tt", group="group", covariates="same")
    ).parts
    told = " ".join([*part.methods, part.headline, *part.findings])
    assert "has the same value in every row" in told
    for text in ["`", "Remove", "one-way ANOVA", "Lakens"]:
        assert text not in told
    assert [table.key for table in part.tables.values()] == ["paired", "differences"]
    assert not any("Lakens" in reference for reference in part.references)


@pytest.mark.parametrize("code", ["en", "de", "nb"])
def test_a_remedy_is_cut_off_in_every_language(code):
    for key in ["wild_value", "missing_code", "skewed", "far_from_curve", "equal_spacing_assumed"]:
        message = KIND.messages.get(key) or MESSAGES[key]
        told = without_remedy(message, language(code))
        assert "`" not in told
        assert 0 < len(message_sentences(told)) < len(message_sentences(message))


def test_agreement_leads_with_the_method_to_use_as_it_stands():
    result = analysed(ROOT / "examples" / "mlss" / "stagewise.yaml").results["ranking"]
    found, told = result.tables["agreement"], headline(result)
    assert found["bias"][0] < -20
    first, second, *_ = told.split(". ")
    bias = float(first.partition("differed by ")[2].split()[0].replace("−", "-"))
    assert abs(bias) < 5
    assert second.startswith("Once corrected by a straight line, Baseline + 1 threshold")


def test_a_lactate_study_shows_no_thresholds_for_a_group_of_one(tmp_path):
    rows = squad(rest=lambda index: ",many" if index else ",solo")
    top = "reports: {paper: {kind: appendix}}"
    paper = drafted(lab(tmp_path, rows, "group: arm", top, ",arm"))
    means = next(table for table in paper.tables if table.key == "descriptives")
    cells = {row[0]: set(row[3:]) for row in means.rows}
    assert cells["solo"] == {"–"}
    assert "–" not in cells["many"]
    assert "averaged" not in " ".join(paper.parts[0].paragraphs)


def test_three_groups_after_a_baseline_are_tested_at_the_last_visit(tmp_path):
    groups = np.array(list("abc"))[TRIAL["id"].str[1:].astype(int) % 3]
    rows = TRIAL.assign(group=groups, vo2=TRIAL["vo2"] + 4 * (groups == "c") * (TRIAL["week"] > 0))
    keys = TREND | {"outcome": ["vo2", "copy"], "covariates": "baseline"}
    told = headline(fitted(tmp_path, rows.assign(copy=rows["vo2"]), **keys))
    assert "the groups (a, b, c) differed at the last visit in vo2 (p = " in told
