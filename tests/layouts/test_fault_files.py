"""Small invented inputs of kinds that labs' files have, drafted and checked as a user would."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from lab_files import save
from layouts.drafts import checked, initialised, loads, readings, samples

import stagewise
from stagewise.analyses.lactate.draft.spec import draft_spec

WATTS, ON_BIKE = [120, 150, 180, 210, 240, 270], [1.1, 1.2, 1.6, 2.5, 4.3, 7.4]
KMH, ON_FOOT = [9, 10.5, 12, 13.5, 15, 16.5], [1.0, 1.3, 1.7, 2.7, 4.6, 8.1]


@pytest.fixture
def fault(tmp_path):
    return lambda name: shutil.copytree(Path(__file__).parent / "faults" / name, tmp_path / "lab")


def whole(test):
    return test.subject, loads(test), readings(test)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("cadence-taken-as-the-load", ("Sol Tennant", WATTS, ON_BIKE)),
        ("calculation-sheet-repeats-the-table", ("Pia Lindqvist", WATTS, ON_BIKE)),
        ("details-in-a-heading-row", ("Odile Varga", KMH, ON_FOOT)),
        ("headings-in-another-language", ("Nuria", WATTS, ON_BIKE)),
        ("recovery-in-a-file-of-its-own", ("ada", WATTS, ON_BIKE)),
        (
            "utf-8-read-as-another-encoding",
            ("Åsa Berg", [110, 140, 170, 200, 230, 260], [0.9, 1, 1.2, 1.7, 2.9, 5.8]),
        ),
    ],
)
def test_one_test(fault, name, expected):
    out = initialised(fault(name))
    assert (out.status, [whole(test) for _, test in out.tests]) == (0, [expected])


def test_recovery_keeps_its_minutes(fault):
    ((_, test),) = initialised(fault("recovery-in-a-file-of-its-own")).tests
    after = [(s.minutes_after, s.lactate) for s in samples(test, "recovery")]
    assert after == [(1, 7.9), (3, 7.1), (5, 6.0), (10, 4.2)]


@pytest.mark.parametrize("says_the_sport", [True, False])
def test_a_load_column_for_each_sport(fault, says_the_sport):
    path = fault("a-load-column-for-each-sport") / "lab.csv"
    if not says_the_sport:
        pd.read_csv(path).drop(columns="activity").to_csv(path, index=False)
    out = initialised(path)
    assert out.status == 0
    assert {analysis.sport: whole(test) for analysis, test in out.tests} == {
        "cycling": ("c1", WATTS, ON_BIKE),
        "running": ("r1", KMH, ON_FOOT),
    }


@pytest.mark.parametrize("ending", [".yaml", ".txt"])
def test_what_is_no_table_is_refused(fault, ending):
    path = fault("not-a-table") / "log.yaml"
    with pytest.raises(stagewise.InputError, match="is no table"):
        draft_spec(path.rename(path.with_suffix(ending)), path.parent)


def test_a_log_is_one_athletes(fault):
    out = initialised(fault("one-athletes-log-dates-taken-as-athletes") / "mine.csv")
    assert [(test.subject, test.date.month) for _, test in out.tests] == [
        ("mine", month) for month in (2, 5, 9)
    ]


@pytest.mark.parametrize(("file", "cell"), [("t.csv", "E5"), ("u.csv", "F2")])
def test_one_odd_cell_drops_no_column(fault, file, cell):
    path = fault("one-bad-cell-drops-a-column") / file
    draft = draft_spec(path, path.parent)
    assert "heart_rate: hr\n" in draft.text and "mass: mass\n" in draft.text
    assert any("To settle" in line and f"cell {cell}:" in line for line in draft.recognised)


def test_a_resting_column_with_a_short_name(fault):
    out = initialised(fault("rest-column-with-a-short-name") / "la.xlsx")
    assert [readings(test, "rest") for _, test in out.tests] == [[0.8], [1.4]]


def test_stage_blocks_under_merged_headings(fault):
    out = initialised(fault("stage-blocks-under-merged-headings") / "diary.xlsx")
    assert (out.status, [test.test for _, test in out.tests]) == (0, ["2026-01-20", "2026-03-20"])
    assert whole(out.tests[0][1]) == ("diary", KMH, ON_FOOT)


def test_an_unfinished_last_stage_in_a_form(fault):
    folder = fault("unfinished-last-stage-in-form")
    text = draft_spec(folder / "form.xlsx", folder).text
    run = stagewise.build(save(folder / "s.yaml", text + "reports: {}\n"), jobs=1)
    found = pd.read_csv(Path(run.folder) / "results/lactate/samples.csv")
    assert (run.status, found["intensity"].max()) == (0, 247.5)
    without = "".join(line for line in text.splitlines(True) if "last_stage" not in line)
    assert checked(folder, without).held() == [("Ines Marlow", "2026-04-14")]


def test_typed_samples_are_read_or_hold_the_report(fault):
    folder = fault("typed-samples-left-unread")
    text = (folder / "stagewise.yaml").read_text()
    out = checked(folder, text)
    assert (out.status, out.held()) == (1, [("Ann Berg", "2026-06-25")])
    assert "sheet June, cell B8" in out.raised[0].place
    assert max(loads(test)[-1] for _, test in out.tests if test.subject == "Bo Lind") == 340
    for line, count in [("ignore: June", 7), ("headings: {La: Lactate}", 8)]:
        out = checked(folder, text.replace("    heading:", f"    {line}\n    heading:"))
        assert (out.status, len(out.tests)) == (0, count)
    assert initialised(folder / "forms").status == 0
