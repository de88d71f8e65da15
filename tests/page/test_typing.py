"""Typing a test, without a browser: the file, the history that it joins, and what is refused."""

import csv
import datetime
import io
import re
from types import SimpleNamespace

import pytest
from club import LOADS, RATES, run, write_club, write_test
from squad import edit
from tabs import FROM_THE_PAGE, ORIGIN, TODAY

from stagewise.analyses.lactate.reading.entered_file import read_entered
from stagewise.build import analyse, check
from stagewise.mail.reports import Reports

READINGS = ["1,0", "1.1", "1,4", "2.1", "4,0", "7.7"]
EVERY_REPORT = (
    "{athletes: {kind: athlete}, a: {kind: squad}, b: {kind: summary}, c: {kind: appendix}}"
)


def save(tab, field, value, was=None):
    entry = re.search(r'data-entry="(.*?)"', tab.html)[1]
    if was is None:
        state = tab.client.get(f"/token/typing/state?entry={entry}", base_url=ORIGIN).json
        was = state["values"][field]
    form = {"entry": entry, "field": field, "value": value, "was": was}
    return tab.client.post("/token/typing/value", data=form, **FROM_THE_PAGE).json


def begin(tab, readings=READINGS, rates=RATES, cells=None, **who):
    assert tab.open("typing").press("", **(who or {"athlete": "lactate/A1"})) is None
    for stage, (lactate, rate) in enumerate(zip(readings, rates, strict=False), 1):
        save(tab, f"lactate-{stage}", lactate)
        save(tab, f"heart_rate-{stage}", rate)
    for field, value in (cells or {}).items():
        assert "problem" not in save(tab, field, value)
    return tab


def finish(tab):
    assert tab.press("", "typing/finish") is None
    return tab


def history(spec, subject="A1", analysis="lactate"):
    result = analyse(spec).study.results[analysis]
    return [record.result for record in result.athletes[subject]]


def statuses(spec, subject="A1"):
    return [(result.test.test, result.status) for result in history(spec, subject)]


def entered(spec):
    return spec.with_name("stagewise.entered.csv")


def is_as_built(tab):
    def words(reports):
        return {report.path: report.words for report in reports.all()}

    tab.open()
    return words(tab.session.workspace.reports) == words(Reports(analyse(tab.spec)))


def test_a_typed_test_gives_what_the_same_test_in_a_file_gives(tab, tmp_path, monkeypatch):
    begin(tab)
    assert statuses(tab.spec) == [("2026-03-25", "ok")]
    assert "Go on typing: Ann Example" in tab.another().open().text
    with monkeypatch.context() as patch:
        patch.delattr("stagewise.page.workspace.analyse")
        assert "Correct the typed values" in finish(tab).text
    other = write_club(tmp_path / "other")
    write_test(other, "A1", TODAY, [text.replace(",", ".") for text in READINGS])
    typed, filed = history(tab.spec)[1], history(other)[1]
    assert [sample.intensity for sample in typed.test.samples] == LOADS
    assert (typed.lt1, typed.lt2, typed.test.date) == (filed.lt1, filed.lt2, filed.test.date)
    assert is_as_built(tab)


def test_rest_and_a_stage_cut_short_and_the_athletes_details(tab):
    cells = {"lactate-0": "Lo", "stage_duration": "4", "last_stage_duration": "1,00"}
    cells |= {"mass": "61,5", "heart_rate_limit": "170", "stop_reason": "Legs", "sex": "female"}
    result = history(finish(begin(tab, cells=cells)).spec)[1]
    test = result.test
    assert result.peak == 260 + 40 / 4
    assert (test.samples[0].role, test.samples[0].at_most) == ("rest", True)
    assert (test.mass, test.heart_rate_limit, test.stop_reason) == (61.5, 170, "Legs")
    assert test.sex == "female"
    assert save(begin(tab, []), "mass", "")["values"]["heart_rate_limit"] == "170"


def test_a_recovery_sample(tab):
    finish(begin(tab, cells={"load-7": "post 3 min", "lactate-7": "8,4"}))
    last = history(tab.spec)[1].test.samples[-1]
    assert (last.role, last.minutes_after, last.lactate) == ("recovery", 3, 8.4)


def test_flags_come_with_the_value_and_go_with_its_correction(tab):
    begin(tab, ["1.0", "1.1"])
    assert "second sample" in save(tab, "lactate-3", "6.9")["flags"]["lactate-3"]
    assert save(tab, "lactate-3", "1.5")["flags"] == {}
    assert list(save(tab, "heart_rate-3", "1380")["flags"]) == ["heart_rate-3"]
    assert "email" in save(tab, "email", "ann@")["flags"]
    assert "email" not in save(tab, "email", "ann@example.org; parent@example.org")["flags"]
    assert "cannot be read" in save(tab, "lactate-4", "2..1")["flags"]["lactate-4"]
    assert "marked fields" in tab.press("", "typing/finish")


def test_loads_follow_a_change_and_outlast_the_protocol(tab):
    begin(tab, [])
    assert save(tab, "load-1", "125")["values"]["load-3"] == "205"
    assert save(tab, "load-2", "150")["values"]["load-4"] == "200"
    assert save(tab, "lactate-8", "3")["values"]["load-10"] == "350"


def test_two_tabs_lose_nothing(tab):
    other = tab.another()
    other.html = begin(tab, []).html
    save(tab, "lactate-1", "1.2", was="")
    assert save(other, "lactate-2", "1.4", was="")["values"]["lactate-1"] == "1.2"
    assert "changed elsewhere to “1.2”" in save(other, "lactate-1", "9", was="")["problem"]


@pytest.mark.parametrize(
    ("separator", "day", "encoding"),
    [(";", "%d.%m.%Y", "cp1252"), (",", "%m/%d/%y", "utf-8"), ("\t", "%d/%m/%Y", "utf-16")],
)
def test_the_file_survives_a_spreadsheet(tab, separator, day, encoding):
    cells = {"stop_reason": "=1+1", "stage_duration": "4:00"}
    finish(begin(tab, cells=cells, name="Åse Zero", subject="007", sport="cycling W lactate"))
    (before,) = history(tab.spec, "007")
    head, *rows = csv.reader(io.StringIO(entered(tab.spec).read_text("utf-8-sig")))
    assert {"'007", "'=1+1", "'4:00"} <= set(rows[0])

    def resaved(cell):
        if cell == TODAY:
            return datetime.date.fromisoformat(TODAY).strftime(day)
        return cell if separator == "," else re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell)

    with entered(tab.spec).open("w", encoding=encoding, newline="") as file:
        rows = [[*map(resaved, row), "own note"] for row in reversed(rows)]
        csv.writer(file, delimiter=separator).writerows([[*head, "Remark"], [], *rows])
    for _ in range(2):
        (after,) = history(tab.spec, "007")
        assert (after.lt2, after.test.test, after.test.name) == (before.lt2, TODAY, "Åse Zero")
        assert after.test.stop_reason == "=1+1"
        begin(tab, ["1.3"])
    assert entered(tab.spec).read_text("utf-8-sig").count("own note") == len(rows)


def test_a_bad_cell_is_named_and_holds_its_test_alone(tab):
    path = entered(finish(begin(tab)).spec)
    path.write_bytes(path.read_bytes().replace(b",1.4,", b",01. Apr,"))
    assert statuses(tab.spec) == [("2026-03-25", "ok"), (TODAY, "review")]
    assert "stagewise.entered.csv, line 5, cell F5" in run("check", tab.spec).output
    path.write_text("something else")
    assert [file.file for file in check(tab.spec).unreadable] == [path.name]


def test_a_renamed_spec_does_not_lose_its_typed_tests_in_silence(tab):
    renamed = finish(begin(tab)).spec.rename(tab.spec.with_name("lab.yaml"))
    outcome = run("check", renamed)
    assert outcome.exit_code == 1
    assert "call the file lab.entered.csv" in outcome.output


def test_build_follows_the_file_and_no_glob_takes_it(tab):
    text = tab.spec.read_text().replace("tests/*.csv", '"**/*.csv"')
    tab.spec.write_text(text.replace("{athletes: {kind: athlete}}", "{}"))
    table = tab.spec.parent / "reports/results/lactate/tests.csv"
    begin(tab)
    assert run("build", tab.spec).exit_code == 0
    assert TODAY not in table.read_text()
    finish(tab)
    assert run("build", tab.spec).exit_code == 0
    assert table.read_text().count(TODAY) == 1


def test_the_labs_copy_counts_once_and_keeps_the_decisions(tab):
    finish(begin(tab, cells={"lactate-0": "0.9"})).press("lt2", "test", value="250")
    lactate = [text.replace(",", ".") for text in READINGS]
    write_test(tab.spec, "A1", TODAY, lactate)
    assert [result.lt2.intensity for result in history(tab.spec)][1:] == [250]
    write_test(tab.spec, "A1", TODAY, [*lactate[:-1], 7.1])
    assert [status for _, status in statuses(tab.spec)] == ["ok", "review", "review"]


def test_a_copy_under_another_id_holds_both(tab):
    finish(begin(tab, name="Cleo New", sport="cycling W lactate"))
    write_test(tab.spec, "C3", TODAY, [text.replace(",", ".") for text in READINGS])
    assert statuses(tab.spec, "NEW-1") == statuses(tab.spec, "C3") == [(TODAY, "review")]


def test_an_athlete_who_enters_the_files_later_is_not_split_in_two(tab):
    finish(begin(tab, name="Cleo New", sport="cycling W lactate"))
    write_test(tab.spec, "C3", name="New, Cleo")
    assert statuses(tab.spec, "C3") == [("2026-03-25", "ok")]
    assert [f.code for f in history(tab.spec, "NEW-1")[0].findings] == ["similar_id"]
    path = entered(tab.spec)
    path.write_bytes(path.read_bytes().replace(b"'NEW-1", b"C3"))
    assert statuses(tab.spec, "C3") == [("2026-03-25", "ok"), (TODAY, "ok")]


def test_never_the_wrong_person(tab):
    new = {"sport": "cycling W lactate"}
    assert "has this id" in tab.open("typing").press("", name="Other", subject="a1", **new)
    assert "has this name" in tab.open("typing").press("", name="example, ann", **new)
    finish(begin(tab, name="Dag Fourth", subject="C3", **new))
    write_test(tab.spec, "C3")
    assert statuses(tab.spec, "C3") == [("2026-03-25", "ok"), (TODAY, "review")]
    tab.spec.write_text(tab.spec.read_text().replace("    name: name\n", ""))
    assert [f.code for f in history(tab.spec, "C3")[1].findings] == ["taken_id"]


WIDE = """\
data: {steps: {file: wide.csv}}
analyses:
  lactate: {kind: lactate, data: steps, subject: id, lactate: "lac.{intensity}", group: arm%s}
reports: {athletes: {kind: athlete}, review: {kind: review}}  # Ours.
"""


@pytest.mark.parametrize(
    ("keys", "labels"),
    [(", test: time, order: [pre, mid, post]", ["pre", "mid"]), ("", ["", TODAY])],
)
def test_a_wide_file_with_time_points_or_none(tmp_path, new_tab, keys, labels):
    rows = ["id,arm,time,lac.100,lac.140,lac.180,lac.220,lac.260", "1,low,pre,1,1.2,1.9,3.3,6.5"]
    (tmp_path / "wide.csv").write_text("\n".join([*rows, "2,high,pre,1.2,1.3,1.7,2.9,5.8\n"]))
    (spec := tmp_path / "stagewise.yaml").write_text(WIDE % keys)
    tab = finish(begin(new_tab(spec), athlete="lactate/1", cells={"email": "one@example.org"}))
    assert statuses(spec, "1") == [(label, "ok") for label in labels]
    study = analyse(spec).study
    tests = study.results["lactate"].tables["tests"]
    assert list(tests["arm"]) == ["low", "low", "high"]
    assert list(tests["lt2_heart_rate"].notna()) == [False, True, False]
    assert study.spec.analyses["lactate"].has_addresses
    assert is_as_built(tab)

    begin(tab, [], athlete="lactate/2", sport="running min/km ", cells={"load-1": "5,30"})
    finish(begin(tab, athlete="lactate/2", sport="running min/km "))
    assert history(spec, "2", "running")[0].test.samples[1].intensity == pytest.approx(1000 / 310)
    assert "# Ours." in spec.read_text()


def test_a_typed_test_fills_the_empty_row_that_was_planned_for_it(tmp_path, new_tab):
    rows = [
        "id,arm,time,day,kg,lac.100,lac.140,lac.180,lac.220,lac.260",
        "1,low,pre,2026-03-25,70,1,1.2,1.9,3.3,6.5",
        "1,low,post,2026-06-25,,,,,,\n",
    ]
    (tmp_path / "wide.csv").write_text("\n".join(rows))
    keys = ", test: time, order: [pre, post], date: day, mass: kg"
    (spec := tmp_path / "stagewise.yaml").write_text(WIDE % keys)
    finish(begin(new_tab(spec), athlete="lactate/1", cells={"mass": "68"}))
    tests = analyse(spec).study.results["lactate"].tables["tests"]
    assert list(tests.iloc[-1][["time", "day", "kg", "test_status"]]) == ["post", TODAY, 68, "ok"]
    assert len(tests) == 2


@pytest.mark.parametrize("times", [(0, 0), (9, 10), (23, 0)])
def test_two_typed_tests_on_one_day(tab, monkeypatch, times):
    clock = SimpleNamespace(now=map(datetime.time, times).__next__)
    monkeypatch.setattr("stagewise.page.typed.starting.datetime", SimpleNamespace(datetime=clock))
    finish(begin(finish(begin(tab)), [f"{text}7" for text in READINGS]))
    (first, _), (second, _) = found = statuses(tab.spec)[1:]
    assert (first, second[:11], {status for _, status in found}) == (TODAY, f"{TODAY} ", {"ok"})
    assert is_as_built(tab)


def test_a_new_time_point_waits_for_its_place(tab):
    tab.spec.write_text(tab.spec.read_text() + "    order: [2026-03-25]\n")
    finish(begin(tab, cells={"test": "retest"}))
    assert statuses(tab.spec) == [("2026-03-25", "ok"), ("retest", "review")]
    assert tab.open().press("take", "setup/offer") is None
    assert statuses(tab.spec) == [("2026-03-25", "ok"), ("retest", "ok")]


def test_a_lab_whose_sheet_is_still_blank(tmp_path, new_tab, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("init", "--blank")
    spec = tmp_path / "stagewise.yaml"
    finish(begin(new_tab(spec), name="Ann Example", sport="cycling W lactate"))
    assert statuses(spec, "NEW-1") == [(TODAY, "ok")]


def test_a_typed_limit_reaches_the_athletes_other_sport_at_once(tab):
    finish(begin(tab, athlete="lactate/A1", sport="running km/h "))
    finish(begin(tab, [f"{text}5" for text in READINGS], cells={"heart_rate_limit": "140"}))
    assert is_as_built(tab)


def test_an_empty_folder(tmp_path, new_tab):
    tab = begin(new_tab(tmp_path / "stagewise.yaml"), name="Ann Example", sport="rowing W ")
    assert not tab.spec.exists()
    finish(tab)
    assert history(tab.spec, "NEW-1", "rowing")[0].status == "ok"
    assert check(tab.spec).status == 0
    begin(tab, athlete="rowing/NEW-1").press("", "typing/discard")
    assert "running" not in entered(tab.spec).read_text()


def test_a_lab_that_began_by_typing_is_offered_its_first_file(tmp_path, new_tab):
    who = {"name": "Ann Example", "subject": "A1", "sport": "cycling W "}
    tab = finish(begin(new_tab(tmp_path / "stagewise.yaml"), **who))
    assert "LT2" in tab.open("setup/lab").text
    write_test(tab.spec, "A1")
    assert "is not read yet" in tab.open().text
    assert tab.press("take", "setup/offer") is None
    assert [r.test.test for r in history(tab.spec, "A1", "cycling")] == ["2026-03-25", TODAY]


def test_a_file_with_headings_alone_beside_typed_tests(tab):
    finish(begin(tab))
    for file in tab.spec.parent.glob("tests/*"):
        file.write_text(file.read_text().splitlines()[0] + "\n")
    checked = run("check", tab.spec)
    assert (checked.exit_code, "no rows under these headings" in checked.output) == (0, True)
    assert statuses(tab.spec) == [(TODAY, "ok")]
    assert "Ann Example" in tab.open().text
    assert "watts" in tab.open("setup/data", analysis="lactate").html
    entered(tab.spec).unlink()
    assert run("check", tab.spec).exit_code == 2


def test_an_analysis_whose_typed_rows_are_deleted_stops_no_other(tab, monkeypatch):
    edit(tab.spec, "reports: {athletes: {kind: athlete}}\n", f"reports: {EVERY_REPORT}\n")
    finish(begin(tab, athlete="lactate/A1", sport="running km/h "))
    entered(tab.spec).write_bytes(entered(tab.spec).read_bytes().splitlines(keepends=True)[0])
    checked = run("check", tab.spec)
    assert (checked.exit_code, "no typed test left" in checked.output) == (0, True)
    assert "Bob Sample" in tab.open().text
    assert is_as_built(tab)
    unprinted = SimpleNamespace(write_pdf=lambda **_: b"%PDF")
    monkeypatch.setattr("stagewise.rendering.pdf.lay_out", lambda _: unprinted)
    built = run("build", tab.spec, "--jobs", 1)
    assert built.exit_code == 0, built.output
    finish(begin(tab, athlete="lactate/A1", sport="running km/h running"))
    assert history(tab.spec, "A1", "running")[0].test.test == TODAY
    assert is_as_built(tab)


def readings(spec, at=-1):
    return [sample.lactate for sample in history(spec)[at].test.samples]


def test_saving_an_older_copy_loses_neither_typed_values_nor_its_own_corrections(tab):
    path = entered(begin(tab, ["1.0", "1.1", "1.4"]).spec)
    left_open = path.read_bytes()
    for stage, value in {2: "1.2", 3: "1.5", 4: "2", 5: "4.0", 6: "7.7"}.items():
        save(tab, f"lactate-{stage}", value)
    save(tab, "lactate-4", "2.1")
    finish(begin(finish(tab), [f"{text}7" for text in READINGS], athlete="lactate/B2"))
    path.write_bytes(left_open.replace(b",1.0,", b",0.9,").replace(b",1.1,", b",1.3,"))
    for _ in range(2):
        assert readings(tab.spec) == [0.9, 1.3, 1.5, 2.1, 4.0, 7.7]
        assert statuses(tab.spec, "B2")[1:] == [(TODAY, "ok")]
        assert is_as_built(tab)
        begin(tab, [])
    assert b",7.77," in path.read_bytes()


def test_a_build_sees_what_was_typed_since_the_copy_that_it_last_read(tab):
    edit(tab.spec, "{athletes: {kind: athlete}}", "{}")
    left_open = entered(begin(tab).spec).read_bytes()
    run("build", tab.spec)
    entered(finish(tab).spec).write_bytes(left_open)
    assert run("build", tab.spec).exit_code == 0
    assert TODAY in (tab.spec.parent / "reports/results/lactate/tests.csv").read_text()


def test_a_test_deleted_in_the_spreadsheet_stays_deleted_and_leaves_no_trace(tab):
    path = entered(finish(begin(tab, name="Cleo New", sport="cycling W lactate")).spec)
    path.write_bytes(path.read_bytes().splitlines(keepends=True)[0])
    assert "NEW-1" not in analyse(tab.spec).study.results["lactate"].athletes
    begin(tab, [])
    assert not any(b"Cleo" in file.read_bytes() for file in path.parent.glob("*entered*"))


def test_the_athlete_is_found_as_in_the_list(tab):
    write_test(tab.spec, "C3")
    text = tab.open("typing", q="mueller").text
    assert "Cleo Müller-Test" in text and "Ann Example" not in text


def test_a_test_deleted_in_an_older_copy_does_not_return_in_part(tab):
    path = entered(begin(tab, READINGS[:2]).spec)
    headings = path.read_bytes().splitlines(keepends=True)[0]
    for stage in range(3, 9):
        save(tab, f"lactate-{stage}", str(stage))
    path.write_bytes(headings)
    assert not read_entered(path).indices


@pytest.mark.parametrize("added", [b"", b"9.9"])
def test_a_discarded_test_does_not_return_with_an_older_copy(tab, added):
    path = entered(begin(tab, READINGS[:3], name="Cleo New", sport="cycling W lactate").spec)
    left_open = path.read_bytes()
    assert tab.press("", "typing/discard") is None
    assert not any(b"Cleo" in file.read_bytes() for file in path.parent.glob("*entered*"))
    path.write_bytes(left_open.replace(b",1.4,", b",%s," % added))
    file = read_entered(path)
    kept = [row["lactate"] for entry in file.indices for row in file.rows_of(entry)]
    assert kept == added.decode().split()


def test_a_backup_of_a_lost_file_gains_what_was_typed_meanwhile(tab):
    path = entered(finish(begin(tab)).spec)
    backup = path.read_bytes()
    path.unlink()
    assert len(statuses(tab.spec)) == 1
    finish(begin(tab, [f"{text}7" for text in READINGS], athlete="lactate/B2"))
    assert len(statuses(tab.spec)) == 1
    path.write_bytes(backup)
    assert statuses(tab.spec)[1:] == statuses(tab.spec, "B2")[1:] == [(TODAY, "ok")]


def test_a_file_without_a_revision_is_taken_as_it_stands(tab):
    path = entered(finish(begin(tab)).spec)
    rows = [line.rpartition(",")[0] for line in path.read_text("utf-8-sig").splitlines()]
    path.write_text("\n".join(row for row in rows if ",1.4," not in row), "utf-8")
    for _ in range(2):
        assert readings(tab.spec) == [1.0, 1.1, 2.1, 4.0, 7.7]
        begin(tab, [], athlete="lactate/B2")
