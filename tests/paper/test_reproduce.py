import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from appendices import NAMES, drafted
from pages import lab, stage_rows
from support import ROOT, reference, require_r, write_files

from stagewise.text.r_source import string

EXAMPLES = sorted(path.parent.name for path in ROOT.glob("examples/*/stagewise.yaml"))
ODD_GROUPS = ['a"); stop("ran', "=1+1", "Økt\\ `2` 🚴"]


def written(spec, folder, name="paper"):
    for path, content in drafted(spec, name).files.items():
        if path.endswith((".R", ".csv")):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
    return folder / name / "reproduce.R"


def run(script, **environment):
    done = subprocess.run(
        ["Rscript", script], capture_output=True, check=False, env=os.environ | environment
    )
    return done.returncode, (done.stdout + done.stderr).decode(errors="replace")


def figures_that_agree(script, **environment):
    needed = re.search(r"^need\((.*)\)$", script.read_text(), re.MULTILINE)[1]
    require_r(*re.findall(r'"(.+?)"', needed))
    status, output = run(script, **environment)
    assert status == 0, output[-3000:]
    return int(re.search(r"All (\d+) figures that were redone agree", output)[1]), output


def study(folder, analyses, groups=("A", "B", "C"), each=8):
    """Three visits, of which some are missed, in people who respond unequally."""
    random = np.random.default_rng(3)
    rows = []
    for person in range(each * len(groups)):
        level, response, age = random.normal([250, 8, 30], [30, 6, 5])
        for week in (0, 4, 10):
            watts = level + response * week / 5 * (1 + person % 2) + random.normal(0, 6)
            rows.append(
                {
                    "rider": f"Rider {person}",
                    "arm": groups[person % len(groups)],
                    "week": week,
                    "age": round(age),
                    "sex": "fm"[person % 5 % 2],
                    "watts": np.nan if week and random.random() < 0.08 else round(watts, 1),
                    "oxygen": round(14 * watts + random.normal(0, 120)),
                    "field": round(1.05 * watts + random.normal(0, 9), 1),
                    "hurt": int(random.random() < 0.2 + (age > 30) / 2),
                    "old": int(round(age) > 30),
                    "diagnosis": "asthma",
                }
            )
    spec = (
        "data:\n  all: {file: rows.csv}\n  first: {from: all, where: {week: 0}}\n"
        "  few: {from: all, where: {sex: m}}\n"
        f"analyses:\n{analyses}reports: {{paper: {{kind: appendix}}}}\n"
    )
    return write_files(folder, spec=spec, rows=pd.DataFrame(rows).to_csv(index=False))


TREND = "kind: trend, subject: rider, predictor: week"
CHANGE = "kind: change, subject: rider, time: week, before: 0, after: 10"
EVERY_KIND = f"""\
  who: {{kind: describe, data: all, subject: rider, columns: [age, sex, watts], group: arm}}
  course: {{{TREND}, data: all, outcome: [watts, oxygen], group: arm, covariates: [age, sex]}}
  alike: {{{TREND}, data: all, outcome: watts, group: arm, covariance: random_intercept}}
  one: {{{TREND}, data: all, outcome: watts, covariance: random_intercept}}
  small: {{{TREND}, data: few, outcome: [watts, oxygen], group: arm}}
  dose: {{kind: trend, data: first, outcome: [watts, field], predictor: arm,
    levels: {{A: 0, B: 1, C: 3}}}}
  dosed: {{kind: trend, data: first, outcome: watts, predictor: arm, levels: {{A: 0, B: 1, C: 3}},
    covariates: [age, sex]}}
  gain: {{{CHANGE}, data: all, outcome: [watts, oxygen], group: arm, covariates: age}}
  two: {{{CHANGE}, data: all, outcome: [watts, oxygen], group: sex}}
  plain: {{{CHANGE}, data: all, outcome: [watts, oxygen]}}
  again: {{kind: reliability, data: all, subject: rider, time: week, trials: [0, 4, 10],
    outcome: [watts, oxygen]}}
  against: {{kind: agreement, data: all, subject: rider, criterion: watts, methods: [field]}}
  among: {{kind: agreement, data: first, methods: [watts, field]}}
  line: {{kind: polynomial, data: first, outcome: oxygen, predictors: watts, degree: 1}}
  curve: {{kind: polynomial, data: first, outcome: oxygen, predictors: watts, degree: 3,
    covariates: [age, sex]}}
  nested: {{kind: polynomial, data: all, subject: rider, outcome: oxygen, predictors: watts}}
  surface: {{kind: polynomial, data: first, outcome: oxygen, predictors: [watts, age]}}
  odds: {{kind: logistic, data: first, outcome: hurt, event: 1, predictors: [age, sex]}}
  often: {{kind: logistic, data: all, subject: rider, outcome: hurt, event: 1, predictors: age}}
  counted: {{kind: logistic, data: first, outcome: hurt, event: 1, predictors: sex, counts: age}}
  apart: {{kind: logistic, data: first, outcome: old, event: 0, predictors: age}}
"""


@pytest.mark.parametrize("example", EXAMPLES)
def test_r_agrees_with_each_example(tmp_path, example):
    folder = shutil.copytree(
        ROOT / "examples" / example, tmp_path / "in", ignore=shutil.ignore_patterns("reports")
    )
    if example == "cycling-study":
        shutil.copy(reference("cyclingStudy.xlsx"), folder)
    count, output = figures_that_agree(written(folder / "stagewise.yaml", tmp_path, "supplement"))
    assert count > 20 or "thresholds and gas results are not redone" in output


def test_r_agrees_with_every_kind_of_model(tmp_path):
    count, output = figures_that_agree(written(study(tmp_path, EVERY_KIND), tmp_path))
    assert count > 1500
    assert "could not run" not in output and "need the package logistf" in output
    assert len(re.findall(r"^\w+: overview$", output, re.MULTILINE)) == 7


def test_r_agrees_with_comparisons_that_lack_values(tmp_path):
    rows = pd.read_csv(ROOT / "examples/compare/simulated-stages.csv").drop([0, 13, 42])
    rows.to_csv(tmp_path / "d.csv", index=False)
    keys = "kind: compare, outcome: heart_rate, subject: rider, period: visit, scale: log"
    (tmp_path / "s.yaml").write_text(f"""
data:
  all: {{file: d.csv}}
  two: {{from: all, where: {{watts: [150, 190]}}}}
  one: {{from: all, where: {{watts: 150}}}}
analyses:
  robust: {{{keys}, data: all, factors: [drink, watts]}}
  unstructured: {{{keys}, data: two, factors: [drink, watts]}}
  intercept: {{{keys}, data: one, factors: drink}}
reports: {{paper: {{kind: appendix}}}}
""")
    script = written(tmp_path / "s.yaml", tmp_path)
    assert {"robust", "unstructured", "random_intercept"} == set(
        re.findall(r'method = "(\w+)",\n', script.read_text())
    )
    assert figures_that_agree(script)[0] >= 30 * 8  # Eight for each pair.


def test_r_pools_imputed_thresholds_as_we_do(tmp_path):
    curve = {100: 1.0, 150: 1.1, 200: 1.6, 250: 3.1, 300: 6.2}
    rows = ""
    for index, name in enumerate(2 * NAMES):
        rows += stage_rows(f"{name}{index}", 1, curve, 1 + index / 20, f",{index % 2}")
        later = curve | {250: 2.5, 300: 3.7 if index < 2 else 4.6 + index % 5 / 3}
        rows += stage_rows(f"{name}{index}", 2, later, 1 + index / 20, f",{index % 2}")
    top = """\
  gain: {kind: change, data: lactate, outcome: lt2, time: test, before: 1, after: 2, group: arm}
  dose: {kind: trend, data: later, outcome: lt2, predictor: arm}
reports: {paper: {kind: appendix}}
"""
    spec = lab(tmp_path, rows, "", top, ",arm")
    spec.write_text(
        spec.read_text().replace("csv}", "csv}, later: {from: lactate, where: {test: 2}}")
    )
    count, output = figures_that_agree(written(spec, tmp_path))
    assert count > 40 and output.count("imputed values are taken from the data folder") == 2


def test_the_script_fails_where_a_figure_or_a_row_is_altered(tmp_path):
    analysis = f"  gain: {{{CHANGE}, data: all, outcome: watts}}\n"
    script = written(study(tmp_path, analysis), tmp_path / "a folder")
    text = script.read_text()
    assert figures_that_agree(script)[0] > 10

    ours = re.findall(r"conf_low = c\((-?[\d.]+)\)", text)[-1]
    script.write_text(text.replace(ours, str(float(ours) * 1.0001)))
    status, output = run(script)
    assert status == 1 and "gain: paired, conf_low" in output and "1 of " in output

    script.write_text(text)
    rows = pd.read_csv(data := script.parent / "data" / "gain.csv")
    rows.loc[0, "watts"] += 1
    rows.to_csv(data, index=False)
    assert run(script)[0] == 1

    script.write_text(text.replace("need(c())", 'need(c("stats", "absent1", "absent2"))'))
    status, output = run(script)
    assert status == 1 and "These packages are missing: absent1, absent2." in output


def test_users_text_stays_text_in_any_locale(tmp_path):

    analyses = (
        f"  Øvelse: {{{TREND}, data: all, outcome: watts, group: arm}}\n"
        f"  gain: {{{CHANGE}, data: all, outcome: watts, group: arm}}\n"
    )
    script = written(study(tmp_path, analyses, ODD_GROUPS), tmp_path)
    assert ",'=1+1" in (script.parent / "data" / "gain.csv").read_text("utf-8")
    assert figures_that_agree(script, LC_ALL="C")[0] > 200


def test_a_string_holds_nothing_that_could_end_it():
    assert string('a"\\\nø') == r'"a\U{22}\U{5c}\U{a}\U{f8}"'


def test_the_rows_hold_only_what_the_model_uses(tmp_path):
    analysis = f"  gain: {{{CHANGE}, data: all, outcome: watts, group: arm, covariates: age}}\n"
    script = written(study(tmp_path, analysis), tmp_path)
    (data,) = (script.parent / "data").iterdir()
    rows = pd.read_csv(data)
    assert set(rows) == {"subject", "watts", "week", "arm", "age"}
    assert rows["subject"].str.fullmatch(r"P\d\d").all() and rows["subject"].is_monotonic_increasing


def test_r_agrees_on_baselines_logarithms_and_times(tmp_path):
    faults = ROOT / "tests" / "models" / "faults"
    trend = "kind: trend, data: trial, subject: id, predictor: week, group: group"
    change = "kind: change, data: d, subject: name, time: time, before: pre, after: post"
    spec = f"""
data:
  trial: {{file: trial.csv, derive: {{twice: {{ratio: [vo2, 0.5]}}}}}}
  d: {{file: d.csv}}
analyses:
  a: {{{trend}, outcome: [vo2, twice], covariates: baseline}}
  b: {{{change}, outcome: [ck, mmss], group: group, scale: log}}
reports: {{paper: {{kind: appendix}}}}
"""
    trial, d = (faults / "baseline-adjusted-mmrm" / "rct.csv", faults / "times-mmss" / "d.csv")
    path = write_files(tmp_path, spec=spec, trial=trial.read_text(), d=d.read_text())
    _, output = figures_that_agree(written(path, tmp_path))
    assert "a, vo2: group_differences" in output


def test_r_agrees_on_adjusted_means_where_a_baseline_is_imputed(tmp_path):
    spec = f"""
data: {{study: {{file: '{reference("cyclingStudy.xlsx")}'}}}}
analyses:
  lactate:
    kind: lactate
    data: study
    subject: subject
    test: timepoint
    order: [pre, meso1, meso2, meso3]
    group: group
    lactate: lac.{{intensity}}
    exclude: [{{subject: 7, test: meso3, intensity: [175, 225], reason: contaminated}}]
  a: {{kind: change, data: lactate, outcome: fixed_4, time: timepoint, before: pre, after: meso3,
      group: group}}
reports: {{paper: {{kind: appendix, analyses: a}}}}
"""
    _, output = figures_that_agree(written(write_files(tmp_path, spec=spec), tmp_path))
    assert "a: adjusted_means" in output
    assert "imputed values are taken" in output
