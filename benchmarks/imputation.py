"""Bias and coverage of a mean change when thresholds lie outside the tested range.

python benchmarks/imputation.py [STUDIES]     docs/validation.md has the results
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from step_tests import FAMILIES, lactate_settings, step_test
from unreached_studies import ends_early, starts_late, training_study

from stagewise.analyses.change import compute as change
from stagewise.analyses.change.settings import ChangeSettings
from stagewise.analyses.lactate.compute.assays import assays_of
from stagewise.analyses.lactate.compute.methods.registry import solve
from stagewise.analyses.lactate.compute.results import Details, TestResult, Threshold
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.analyses.lactate.compute.unreached import load_cell
from stagewise.data.table import Column, Table
from stagewise.problems import Place
from stagewise.result import CannotAnswerError, Finding

# The protocol, and the mean and SD of the gain in W.
DESIGNS = {
    "Just past the end": (ends_early(), 12, 10),
    "Well past the end": (ends_early(spare=1), 35, 25),
    "Before the start": (starts_late, 15, 10),
}
LACTATE = lactate_settings()
CHANGE = ChangeSettings.model_validate(
    {"kind": "change", "data": "tests", "outcome": "watts", "subject": "id", "time": "visit"}
    | {"before": 0, "after": 1}
)


def cell(loads, lactate):
    """As in the `tests` table, without the time that intervals and plausibility checks take."""
    test = step_test(loads, lactate)
    try:
        answer = solve("fixed_4", Stages(test, assays_of(test, LACTATE), LACTATE, drawn=False))
    except CannotAnswerError as refusal:
        none = Threshold("fixed_4", "none", reason=Finding(refusal.code))
        return load_cell(TestResult(test, "ok", (), Details(), none, none), none, LACTATE)
    return float(answer.intensity[0])


def tests_of(stages):
    """Each test's rider, visit and threshold."""
    ids, visits, loads, lactate = (stages[name].to_numpy() for name in stages)
    starts = np.flatnonzero(np.diff(loads, prepend=np.inf) < 0)
    cells = list(map(cell, np.split(loads, starts[1:]), np.split(lactate, starts[1:])))
    return ids[starts].tolist(), visits[starts].tolist(), cells


def analysed(stages):
    values = dict(zip(["id", "visit", "watts"], tests_of(stages), strict=True))

    def place(row):
        return Place("simulated.csv", line=row + 2)

    columns = {name: Column(name, column, place) for name, column in values.items()}
    return change.analyse(Table(columns, len(values["id"]), place), CHANGE).tables


def outcomes(count, family, protocol, gain, gain_sd):
    """For each answered study: the share of riders concerned; error and cover with and without."""
    random = np.random.default_rng(2026)
    for _ in range(count):
        stages, truth = training_study(random, family, protocol, gain, gain_sd)
        try:
            tables = analysed(stages)
        except CannotAnswerError:
            continue
        row = [np.mean(tables["changes"].status == "imputed")]
        for name in ("totals", "without_imputed"):
            found = tables.get(name, tables["totals"]).iloc[0]
            row += [found.estimate - np.diff(truth).mean(), found.conf_low < gain < found.conf_high]
        yield row


def main(count=200):
    count = int(count)
    header = ["Thresholds", "Curve", "Riders concerned", "No estimate"]
    header += ["Bias, W", "Coverage", "Bias if dropped, W", "Coverage if dropped"]
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for design, arguments in DESIGNS.items():
        for family in FAMILIES:
            rows = np.array(list(outcomes(count, family, *arguments)))
            share, bias, cover, plain_bias, plain_cover = rows.mean(axis=0)
            error = rows[:, 1].std() / np.sqrt(len(rows))
            cells = [design, family, f"{share:.0%}", f"{1 - len(rows) / count:.0%}"]
            cells += [f"{bias:+.1f} ± {error:.1f}", f"{cover:.1%}"]
            print(
                "|",
                " | ".join([*cells, f"{plain_bias:+.1f}", f"{plain_cover:.1%}"]),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
