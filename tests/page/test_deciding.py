"""Decisions on the page, and what every command makes of them."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from club import CONTAMINATED, LACTATE, run, write_club, write_test
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from squad import edit, snapshot

import stagewise
from stagewise.build import analyse
from stagewise.mail.reports import Reports
from stagewise.output.decisions import add_entries
from stagewise.spec.decisions import Decision
from stagewise.spec.decisions_file import decisions_path, read_log
from stagewise.spec.decisions_text import HEAD, as_line, parse

SUSPECT = "140 6.9 125"
LATER = [1.0, 1.1, 1.4, 2.1, 3.6, 7.9]


def result(spec, subject="A1"):
    """As a command finds it, apart from the page."""
    return analyse(spec).study.results["lactate"].athletes[subject][-1].result


def agrees_with_a_build(tab):
    own = tab.session.workspace.reports.all()
    fresh = Reports(analyse(tab.spec)).all()
    return {r.path: (r.job.content(), r.words) for r in own} == {
        r.path: (r.job.content(), r.words) for r in fresh
    }


@pytest.fixture
def settled(tab):
    """A1's contaminated sample is left out."""
    write_test(tab.spec, "A1", lactate=CONTAMINATED)
    assert not tab.open_test("A1").press("leave_out", sample=SUSPECT, reason="Sweat")
    return tab


def test_each_decision_gives_what_a_build_gives_and_can_be_undone(tab, monkeypatch):
    write_test(tab.spec, "A1", lactate=CONTAMINATED)
    write_test(tab.spec, "A1", "2026-09-25", LATER)
    before = snapshot(tab.spec.parent)
    tab.open_test("A1")
    monkeypatch.setattr("stagewise.page.workspace.analyse", None)
    decisions = [
        ("accept", {}),
        ("leave_out", {"sample": SUSPECT, "reason": "Sweat"}),
        ("lt2", {"value": "251"}),
        ("lt1", {"method": "fixed_2"}),
        ("comment", {"text": "Well done"}),
        ("restore", {"sample": SUSPECT}),
        ("leave_out_test", {"text": "Ill"}),
    ]
    for did, fields in decisions:
        assert not tab.press(did, **fields)
        assert agrees_with_a_build(tab)
    for n in range(len(decisions), 0, -1):
        assert not tab.press("undo", entry=n)
        assert agrees_with_a_build(tab)
    assert stagewise.check(tab.spec).status == 1
    assert before.items() <= snapshot(tab.spec.parent).items()


def test_a_decision_gives_what_the_same_entry_in_the_spec_gives(settled, tmp_path):
    other = write_club(
        tmp_path, more="    exclude: [{subject: A1, intensity: 140, reason: Sweat}]\n"
    )
    write_test(other, "A1", lactate=CONTAMINATED)
    assert stagewise.check(settled.spec).status == 0
    assert result(settled.spec).thresholds == result(other).thresholds
    (entry,) = YAML(typ="safe").load(decisions_path(settled.spec))["entries"]
    assert (entry["did"], entry["text"], entry["by"]) == ("leave_out", "Sweat", settled.session.by)
    assert re.fullmatch(r"20\d\d-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d", entry["when"])


def test_a_build_notices_a_decision(settled):
    edit(settled.spec, "{athletes: {kind: athlete}}", "{}")
    assert stagewise.build(settled.spec).status == 0
    settled.open_test("A1").press("undo", entry=1)
    assert stagewise.build(settled.spec).status == 1


@pytest.mark.parametrize(
    ("unit", "kind", "typed", "expected"),
    [
        ("W", "load", "240,5", 240.5),
        ("W", "heart_rate", "157.5", 240),  # Midway between 151 at 220 W and 164 at 260 W.
        ("W\n    sport: rowing", "second", "1:55", 2.8 / (115 / 500) ** 3),  # Concept2's formula.
        ("km/h", "second", "5:00", 12),
    ],
)
def test_a_threshold_is_typed_as_load_pace_or_heart_rate(tab, unit, kind, typed, expected):
    edit(tab.spec, "    methods", f"    unit: {unit}\n    methods")
    if unit == "km/h":
        edit(tab.spec, "intensity: watts", "intensity: speed")
        edit(tab.spec, "*.csv}", "*.csv, derive: {speed: {ratio: [watts, 20]}}}")
    assert not tab.open_test("A1").press("lt2", value=typed, **{"as": kind})
    assert result(tab.spec).lt2.intensity == pytest.approx(expected, abs=0.001)


def test_a_chosen_method_keeps_its_name_and_interval(tab):
    tab.open_test("A1").press("lt2", method="dmax")
    assert result(tab.spec).lt2.intensity == result(tab.spec).thresholds["dmax"].intensity
    assert (result(tab.spec).lt2.method, result(tab.spec, "B2").lt2.method) == ("dmax", "fixed_4")


@pytest.mark.parametrize(
    ("did", "fields", "message"),
    [
        ("lt2", {"value": "2500"}, "2500"),
        ("lt2", {"value": "110"}, "LT1"),
        ("lt2", {"value": "soon"}, "cannot be read"),
        ("lt2", {"value": "0"}, "cannot be read"),
        ("lt2", {"value": "210", "as": "heart_rate"}, "does not pass 210"),
        ("lt2", {"method": "guess"}, "does not know"),
        ("leave_out", {"sample": "140 1.2 125"}, "Give a reason"),
        ("leave_out", {"reason": "Sweat"}, "Tick a sample"),
        ("undo", {"entry": "7"}, "changed meanwhile"),
    ],
)
def test_a_slip_is_refused_and_leaves_no_record(tab, did, fields, message):
    assert message in tab.open_test("A1").press(did, **fields)
    assert not decisions_path(tab.spec).exists()


def test_a_decision_about_other_samples_holds_its_test_until_it_is_kept(settled):
    write_test(settled.spec, "A1", lactate=[*CONTAMINATED[:-1], 8.8])
    (finding,) = [f for f in stagewise.check(settled.spec).findings if f.level != "note"]
    assert (finding.subject, finding.place) == ("A1", "stagewise.decisions.yaml, line 5")
    assert "from 300 8.2 177 to 300 8.8 177" in finding.message
    assert result(settled.spec).lt2.intensity is None
    assert "changed meanwhile" in settled.press("comment", text="From the old screen")
    assert "no longer fits" in settled.open_test("A1").text
    assert not settled.press("keep", entry=1)
    assert stagewise.check(settled.spec).status == 0
    assert agrees_with_a_build(settled)


@pytest.mark.parametrize(("did", "method"), [("keep", "by_hand"), ("discard", "fixed_4")])
def test_a_threshold_that_was_moved_twice_is_asked_about_once(tab, did, method):
    for value in ("240", "251"):
        tab.open_test("A1").press("lt2", value=value)
    write_test(tab.spec, "A1", lactate=[*LACTATE["A1"][:-1], 8.8])
    assert tab.open_test("A1").text.count("no longer fits") == 1
    tab.press(did, entry=2)
    assert (result(tab.spec).status, result(tab.spec).lt2.method) == ("ok", method)


def test_a_corrected_sample_is_not_left_out(settled):
    write_test(settled.spec, "A1", lactate=[1.0, 1.1, *CONTAMINATED[2:]])
    assert "Keep it" not in settled.open_test("A1").text
    settled.press("discard", entry=1)
    assert not any(sample.excluded for sample in result(settled.spec).test.samples)


@pytest.mark.parametrize(("subject", "date"), [("A1", "2026-03-26"), ("C3", "2026-03-25")])
def test_a_corrected_date_or_id_does_not_shake_off_a_decision(tab, subject, date):
    tab.open_test("A1").press("lt2", value="251")
    write_test(tab.spec, "A1").unlink()
    write_test(tab.spec, subject, date, LACTATE["A1"])
    assert result(tab.spec, subject).status == "review"
    assert not tab.open_test(subject, date).press("keep", entry=1)
    assert result(tab.spec, subject).lt2.intensity == 251
    assert agrees_with_a_build(tab)


def test_decisions_outlast_new_tests_a_renamed_analysis_and_their_own_test(settled):
    write_test(settled.spec, "A1", "2026-09-25", LATER)
    edit(settled.spec, "  lactate:\n", "  bike:\n")
    assert stagewise.check(settled.spec).status == 0
    edit(settled.spec, "  bike:\n", "  lactate:\n")
    write_test(settled.spec, "A1").unlink()
    assert [f.code for f in stagewise.check(settled.spec).findings if f.level != "note"] == [
        "lost_decision"
    ]


def test_leaving_out_a_whole_test_falls_back_on_the_one_before(tab):
    write_test(tab.spec, "A1", "2026-09-25", CONTAMINATED)
    assert not tab.open_test("A1", "2026-09-25").press("leave_out_test", text="Ill")
    assert (stagewise.check(tab.spec).status, result(tab.spec).status) == (0, "excluded")
    assert agrees_with_a_build(tab)


def test_two_tabs_lose_nothing(tab, new_tab):
    second = new_tab(tab.spec).open_test("A1")
    tab.open_test("A1").press("comment", text="First")
    assert not second.another().open_test("A1").press("lt2", value="251")
    assert "changed meanwhile" in second.press("comment", text="Second")
    assert (result(tab.spec).test.comment, result(tab.spec).lt2.intensity) == ("First", 251)


def comment(text):
    return Decision(did="comment", analysis="lactate", subject="A1", text=text, samples="")


def test_writers_at_the_same_time_lose_nothing(tab):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: add_entries(tab.spec, lambda _: [comment(str(n))]), range(20)))
    entries = read_log(tab.spec).entries
    assert [entry.n for entry in entries] == list(range(1, 21))
    assert sorted(int(entry.text) for entry in entries) == list(range(20))


def test_a_full_disk_leaves_the_file_as_it_was(settled, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    before = snapshot(settled.spec.parent)
    monkeypatch.setattr("os.fsync", fail)
    assert "No space left" in settled.press("comment", text="Lost")
    assert snapshot(settled.spec.parent) == before


@settings(max_examples=40, derandomize=True)
@given(st.text(st.characters(max_codepoint=0xFFFF, codec="utf-8") | st.sampled_from('\n"#:😀')))
def test_any_text_comes_back_as_it_was_also_to_a_yaml_reader(text):
    written = HEAD + as_line(comment(text))
    assert parse(written, "file")[0][0].text == text
    assert YAML(typ="safe").load(written)["entries"][0].get("text", "") == text


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("version: 2", "version: 3"), "This file has version 3"),
        (lambda text: text[:-30], "line 5: This is not valid YAML"),
        (
            lambda text: text + "- {n: 1, did: undo, entry: 1}",
            "line 6: Two entries have",
        ),
        (lambda text: "", "must hold just `version` and `entries`"),
    ],
)
def test_a_damaged_file_stops_every_command_and_is_not_overwritten(settled, damage, message):
    path = decisions_path(settled.spec)
    path.write_text(damaged := damage(path.read_text("utf-8")), "utf-8")
    for command in (["check"], ["approve", "--all"], ["send", "--dry-run"]):
        ran = run(*command, settled.spec)
        assert (ran.exit_code, message in ran.output) == (2, True)
    assert message in settled.press("comment", text="More")
    assert path.read_text("utf-8") == damaged


def test_the_file_may_be_saved_by_notepad(settled):
    path = decisions_path(settled.spec)
    path.write_text(path.read_text("utf-8").rstrip(), "utf-8-sig", newline="\r\n")
    assert not settled.open_test("A1").press("comment", text="More")
    assert result(settled.spec).test.comment == "More"


def test_a_copy_is_settled_by_leaving_it_out_and_held_again_by_an_undo(tab):
    write_test(tab.spec, "C3", lactate=LACTATE["A1"])
    assert result(tab.spec, "C3").status == "review"
    assert "Samples" in tab.open_test("C3").text
    tab.press("leave_out_test", text="A copy")
    assert not tab.open_test("A1").press("accept")
    assert (stagewise.check(tab.spec).status, agrees_with_a_build(tab)) == (0, True)
    tab.open_test("C3").press("undo", entry=1)
    assert (stagewise.check(tab.spec).status, agrees_with_a_build(tab)) == (1, True)


def test_renaming_the_spec_alone_does_not_lose_its_decisions_silently(settled):
    renamed = settled.spec.rename(settled.spec.with_name("club.yaml"))
    assert "rename this file to club.decisions.yaml" in run("check", renamed).output
    decisions_path(settled.spec).rename(decisions_path(renamed))
    assert run("check", renamed).exit_code == 0


def test_a_result_row_under_the_stages_is_ringed_and_can_be_left_out(tab):
    with write_test(tab.spec, "A1").open("a", encoding="utf-8") as file:
        file.write("A1,Ann Example,ann@example.org,2026-03-25,254,4.0,162\n")
    assert "Leave out what is ringed" in tab.open_test("A1").text
    assert not tab.press("leave_out", reason="A result")
    assert "Left out 254 W" in tab.text
    assert (stagewise.check(tab.spec).status, agrees_with_a_build(tab)) == (0, True)
    tab.press("undo", entry=1)
    assert (stagewise.check(tab.spec).status, agrees_with_a_build(tab)) == (1, True)


def test_a_report_follows_the_labs_own_variation_when_another_athletes_test_moves_it(tab):
    write_test(tab.spec, "A1", "2026-09-25", LATER)
    write_test(tab.spec, "B2", "2026-09-25", [y * 1.1 for y in LACTATE["B2"]])
    write_test(tab.spec, "C3")
    write_test(tab.spec, "C3", "2026-09-25", [y * 0.8 for y in LACTATE["C3"]])
    retest = (
        "    day_to_day: {fixed_4: retest}\n  retest: {kind: reliability, data: lactate, "
        "outcome: lt2, subject: id, time: date, trials: [2026-03-25, 2026-09-25]}\n"
    )
    tab.spec.write_text(tab.spec.read_text("utf-8") + retest, "utf-8")
    tab.open_report("A1").press("approve")
    tab.open_test("B2").press("lt2", value="225")
    assert "changed since it was approved" in tab.open_report("A1").text
    assert agrees_with_a_build(tab)


def test_the_page_follows_a_file_that_was_put_back_or_edited_by_hand(settled):
    path = decisions_path(settled.spec)
    backup = path.read_text("utf-8")
    settled.press("lt2", value="251")
    path.write_text(path.read_text("utf-8").replace('"251"', '"249"'), "utf-8")
    assert "Set LT2 to 249" in settled.open_test("A1").text
    path.write_text(backup, "utf-8")
    assert run("record", settled.spec, "--drop").exit_code == 0
    assert "Set LT2" not in settled.open_test("A1").text
    assert agrees_with_a_build(settled)
