"""Small invented inputs of kinds that labs' files have, each built as a user would."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from lab_files import save, spec_text

import stagewise
from stagewise.analyses.lactate.draft.spec import draft_spec

FAULTS = Path(__file__).parent / "faults"


class Built:
    def __init__(self, spec):
        self.run = stagewise.build(spec, jobs=1)
        self.folder = Path(self.run.folder)
        self.raised = [f for f in self.run.findings if f.level != "note"]
        self.pdfs = sorted(path.name for path in self.folder.rglob("*.pdf"))

    def table(self, name):
        (path,) = self.folder.glob(f"results/*/{name}.csv")
        return pd.read_csv(path, dtype={"subject": str})

    def answered(self, method="fixed_4"):
        found = self.table("thresholds").query("method == @method and status == 'ok'")
        return dict(zip(found["subject"], found["intensity"], strict=True))

    def stages(self):
        return self.table("samples").query("role == 'stage'")


@pytest.fixture
def built(tmp_path):
    def build(name, *, draft=None, spec="stagewise.yaml", text=None, documents=False):
        folder = shutil.copytree(FAULTS / name, tmp_path / name, dirs_exist_ok=True)
        text = text or (draft_spec(folder / draft, folder).text if draft else None)
        text = text or (folder / spec).read_text(encoding="utf-8")
        if not documents:
            text = text.partition("\nreports:")[0] + "\nreports: {}\n"
        return Built(save(folder / spec, text))

    return build


def test_a_copied_file_is_no_athlete(built):
    out = built("copy-of-a-file")
    (finding,) = out.raised
    assert (out.run.status, finding.subject, finding.code) == (1, "Copy of Cara", "copied_test")
    assert "tests/Copy of Cara.xlsx" in finding.place and "tests/Cara.xlsx" in finding.message
    assert list(out.answered()) == ["Ann", "Bo", "Cara"]


def test_a_date_with_a_time_after_a_slash(built):
    out = built("date-and-time-with-a-separator", draft="form.xlsx")
    assert (out.run.status, set(out.stages()["test"])) == (0, {"2026-03-16"})


def test_day_and_month_swapped_in_some_forms(built):
    out = built("day-and-month-swapped-across-forms")
    assert [f.place for f in out.raised] == [f"forms/{n}2.xlsx, sheet Sheet, cell B2" for n in "ab"]
    assert "may mean 2026-11-02" in out.raised[0].message
    assert out.table("changes").empty


def test_a_block_with_its_own_name_does_not_inherit_an_id(built):
    out = built("empty-id-under-another-athlete")
    assert (out.run.status, set(out.stages()["test"])) == (1, {"2026-03-25"})
    assert out.raised[0].place == "t.csv, line 8, cell A8"


def test_group_means_are_no_athletes(built):
    out = built("group-means-between-athletes")
    assert out.run.status == 0
    assert out.table("tests")["group"].value_counts().to_dict() == {"A": 4, "B": 4}


def test_a_row_of_means_under_any_label_is_held(built):
    out = built("summary-row-as-an-athlete")
    assert [(f.subject, f.code) for f in out.raised] == [("MW", "row_of_means")]
    assert list(out.answered()) == ["A0", "A1", "A2", "A3"]


def test_impossible_years_are_held(built):
    out = built("impossible-year")
    assert [f.place for f in out.raised] == ["t.csv, line 2, cell B2", "t.csv, line 14, cell B14"]
    assert set(out.stages()["test"]) == {"2026-05-26", "2026-03-26"}


def test_a_last_load_that_the_lab_has_prorated_stays(built):
    out = built("last-load-already-prorated", draft="runs.csv")
    assert out.run.status == 0
    assert (out.stages()["intensity"].max(), out.table("tests")["peak"][0]) == (15.5, 15.5)


def test_a_file_without_samples_gives_no_reports(built):
    text = spec_text("blank.xlsx", 'subject: id, lactate: "{intensity}"')
    text += "reports: {athletes: {kind: athlete}}\n"
    out = built("no-samples-at-all", text=text, documents=True)
    assert (out.run.status, out.pdfs) == (1, [])
    assert {f.code for f in out.raised} == {"nothing_sampled"}


def test_one_id_with_two_names_reaches_no_report(built):
    out = built("one-id-two-people", documents=True)
    assert [f.place for f in out.raised] == ["t.csv, line 2, cell F2", "t.csv, line 14, cell F14"]
    assert (out.pdfs, set(out.table("samples")["subject"])) == (["A2.pdf"], {"A2"})
    for path in out.folder.glob("results/*/*.csv"):
        assert "Berg" not in path.read_text(encoding="utf-8")


def test_namesakes_with_two_birth_dates_are_held(built):
    out = built("tests-that-mislead")
    assert [f.subject for f in out.raised if f.code == "two_people"] == ["John Smith"] * 2
    assert "John Smith" not in out.answered() and "Dip" in out.answered()


def test_result_rows_are_held_and_cool_downs_are_recovery(built):
    # The forms share one curve on purpose.
    same = ", ".join(f"{{subject: {name}}}" for name in ["Clean", "Cool", "Cool80", "CoolLow"])
    text = (FAULTS / "result-row-and-cool-down" / "stagewise.yaml").read_text(encoding="utf-8")
    out = built(
        "result-row-and-cool-down", text=text.replace("reports:", f"    accept: [{same}]\nreports:")
    )
    assert {(f.subject, f.code) for f in out.raised} == {
        ("GapRow", "doubtful_stage"),
        ("TwoRows", "doubtful_stage"),
    }
    cooled = ["Cool", "Cool80", "CoolLow"]
    # R: m <- lm(y ~ poly(x, 3)); uniroot(\(v) predict(m, data.frame(x = v)) - 4, c(200, 300))
    assert out.answered() == pytest.approx(dict.fromkeys(["Clean", *cooled], 251.0996366))
    assert list(out.table("samples").query("role == 'recovery'")["subject"]) == cooled


@pytest.mark.parametrize("stem", ["short", "t"])
def test_short_times_in_a_workbook_are_those_of_its_csv(built, stem):
    text, book = (
        built("short-times-in-a-workbook", spec=f"{stem}.{ending}.yaml")
        for ending in ("csv", "xlsx")
    )
    for name in ("samples", "thresholds"):
        pd.testing.assert_frame_equal(text.table(name), book.table(name))
    if stem == "short":
        assert book.table("tests")["peak"][0] == pytest.approx(250 + 30 * 10 / 180)
    else:
        assert list(book.table("samples")["minutes_after"].dropna()) == [0.5, 1, 3, 5, 10]


def test_two_tests_on_one_day(built):
    out = built("two-tests-on-one-day", draft="day.csv")
    loads = out.stages().groupby("test")["intensity"].agg(list).to_dict()
    assert loads == {f"2026-03-25 {time}": [*range(120, 271, 30)] for time in ("09:00", "15:30")}


def test_the_incline_as_the_load(built):
    keys = 'subject: athlete, unit: "%", intensity: incline, speed: speed, lactate: lactate'
    out = built("load-raised-by-incline", text=spec_text("hike.csv", keys))
    assert out.run.status == 0
    assert list(out.stages()["intensity"]) == [4, 6, 8, 10, 12, 14]
    assert out.answered()["a"] == pytest.approx(11.7, abs=0.1)


def test_loads_that_only_the_protocol_gives(built):
    keys = "subject: id, lactate: lactate, loads: {start: 120, step: 30}"
    stages = built("loads-only-in-the-protocol", text=spec_text("sensor.csv", keys)).stages()
    assert list(stages["intensity"]) == [120, 150, 180, 210, 240, 270]
    assert list(stages["lactate"]) == [1.1, 1.2, 1.6, 2.5, 4.3, 7.4]
