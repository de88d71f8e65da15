"""A test that has no place in the order waits alone."""

import pytest
from club import LACTATE, LOADS

from stagewise.build import analyse

SPEC = """\
data: {steps: {file: [steps.csv]}}
analyses:
  lactate: {kind: lactate, data: steps, subject: id, test: visit, intensity: w, lactate: la%s}
"""


def statuses(folder, labels, order=""):
    """`labels` has one for each row of one athlete's tests."""
    rows = [
        f"A1,{label},{LOADS[at % 6]},{LACTATE['A1'][at % 6] + at // 6 / 10:.1f}\n"
        for at, label in enumerate(labels)
    ]
    (folder / "steps.csv").write_text("id,visit,w,la\n" + "".join(rows))
    (folder / "stagewise.yaml").write_text(SPEC % order)
    records = analyse(folder / "stagewise.yaml").study.results["lactate"].athletes["A1"]
    return [(record.result.test.test, record.result.status) for record in records]


@pytest.mark.parametrize(
    ("known", "new", "order"),
    [
        (["pre", "mid"], "later", ", order: [pre, mid]"),
        (["2026-03-25"], "retest", ""),
        (["2026-03-25", "2026-04-25"], "3", ""),
        (["1", "2"], "2026-04-25", ""),
    ],
)
def test_the_earlier_tests_go_on(tmp_path, known, new, order):
    labels = [label for label in [*known, new] for _ in LOADS]
    assert statuses(tmp_path, labels, order) == [*((k, "ok") for k in known), (new, "review")]


@pytest.mark.parametrize("cut", [1, 3])
def test_a_test_that_lost_its_last_rows_to_a_slip_waits_too(tmp_path, cut):
    labels = ["pre"] * 6 + ["mid"] * (6 - cut) + ["mdi"] * cut
    found = statuses(tmp_path, labels, ", order: [pre, mid]")
    assert found == [("pre", "ok"), ("mid", "review"), ("mdi", "review")]


def test_a_new_test_of_which_two_stages_are_in_holds_no_other(tmp_path):
    found = statuses(tmp_path, ["pre"] * 6 + ["mid"] * 2, ", order: [pre]")
    assert found == [("pre", "ok"), ("mid", "review")]
