import re
import shutil
from pathlib import Path

import pytest
from appendices import NAMES, drafted, everything_in, squad
from pages import TEST_A, analysed, jobs, lab, look_at, stage_rows
from support import write_files

from stagewise.documents.codes import subject_codes

FAULTS = Path(__file__).parent / "faults"
ANY_NAME = "|".join(rf"\b{word}\b" for name in NAMES for word in name.split())
PLACES = r"\.xlsx|steps\.csv|forms/|\bcell [A-Z]+\d|\bline \d"
DATES = r"\b2026|\b(March|Mar|May|June|Jun)\b"
PAPER = "reports: {paper: {kind: appendix, show: all}}\n"


def found(pattern, text):
    return {text[max(0, hit.start() - 30) : hit.end() + 30] for hit in re.finditer(pattern, text)}


def fault(name, tmp_path):
    return shutil.copytree(FAULTS / name, tmp_path / name) / "stagewise.yaml"


def codes(spec):
    return subject_codes(analysed(spec).results.values())


def test_a_form_that_cannot_be_read_leaves_no_trace_in_any_file(tmp_path):
    spec = fault("unreadable-file-named-in-the-appendix", tmp_path)
    (spec.parent / "forms" / "Finn Aas 2026-03-25.xlsx").write_bytes(b"PK\x03\x04 cut short")
    text = everything_in(jobs(spec)["supplement.pdf"].render())
    assert not found(f"{ANY_NAME}|{PLACES}|2026-|clotted|warfarin|SECRET", text)
    assert "could not be read, and w" in text
    assert "from Visit 1 to Visit 2" in text


def test_a_squad_tested_over_several_days_has_a_first_and_a_second_test(tmp_path):
    made = drafted(fault("squad-tested-over-several-days", tmp_path), "supplement")
    assert not found(f"{ANY_NAME}|{DATES}", made.text)
    assert "16 tests of 8 participants" in made.text
    assert [row[0] for row in made.tables[0].rows] == ["Test 1", "Test 2"]
    assert "No test recorded" not in made.text


@pytest.mark.parametrize(
    "times",
    [
        ["2026-03-25", "2026-05-14", "2026-06-20"],
        ["25.03.2026", "14.05.2026", "20.06.2026"],
        ["20260325", "20260514", "20260620"],
        ["camp 25 March 2026", "camp 14 May 2026", "camp 20 June 2026"],
        ["Mar 2026", "May 2026", "Jun 2026"],
    ],
)
def test_models_of_dates_give_the_same_numbers_under_other_labels(tmp_path, times):
    first, second, third = times
    top = f"""\
  course: {{kind: trend, data: lactate, outcome: [lt1, lt2], predictor: test,
    levels: {{{first}: 0, {second}: 7, {third}: 12}}}}
  gain: {{kind: change, data: lactate, outcome: lt2, time: test, before: {first}, after: {third}}}
  again: {{kind: reliability, data: lactate, outcome: lt2, time: test, trials: [{first}, {second}]}}
{PAPER}"""
    keys = f"order: [{', '.join(times)}]"
    dated = drafted(lab(tmp_path, squad(times), keys, top))
    assert not found(f"{ANY_NAME}|{DATES}|{PLACES}", dated.text)
    visits = ["Visit 1", "Visit 2", "Visit 3"]
    for time, visit in zip(times, visits, strict=True):
        top, keys = top.replace(time, visit), keys.replace(time, visit)
    assert dated.tables[1:] == drafted(lab(tmp_path, squad(visits), keys, top)).tables[1:]


def test_outcomes_that_begin_on_different_days_keep_their_spacing(tmp_path):
    days = ["2026-03-25", "2026-05-14", "2026-06-20"]
    rows = "".join(
        f"S{who},{day},{200 + 7 * who + n * (3 + who % 3)},{50 + who * n % 5 + who if n else ''}\n"
        for who in range(9)
        for n, day in enumerate(days)
    )
    spec = f"""\
data: {{d: {{file: steps.csv}}}}
analyses:
  course: {{kind: trend, data: d, outcome: [a, b], predictor: day, subject: id}}
{PAPER}"""
    text = drafted(write_files(tmp_path, spec=spec, steps=f"id,day,a,b\n{rows}")).text
    assert not found(DATES, text)
    assert "Visit 3\xa0=\xa087" in text


def test_a_group_that_is_called_like_a_time_does_not_rename_the_time(tmp_path):
    rows = squad(rest=lambda index: f",{['1', 'Team Ann Berg'][index % 2]}")
    gain = "kind: change, data: lactate, outcome: lt2, time: test, before: 1, after: 3, group: team"
    top = f"  gain: {{{gain}, reference: {{team: 1}}}}\n{PAPER}"
    made = drafted(lab(tmp_path, rows, "", top, ",team"))
    assert not found(ANY_NAME, made.text)
    assert "Group 2 minus Group 1" in made.parts[1].headline


def test_whatever_went_wrong_stays_in_the_lab(tmp_path):
    rows = squad(rest=lambda index: f",Team {NAMES[index % 2]},on warfarin")
    rows += stage_rows("Gro Vik", 1, {**TEST_A, 200: 16}, 1.9, rest=",Team Ann Berg,")
    rows += stage_rows(
        "Gro Vik", "after covid", {**TEST_A, 200: "clotted"}, 2, rest=",Team Ann Berg,"
    )
    keys = """\
comment: remark
group: team
order: [1, 2, 3, after covid]
exclude: [{subject: Bo Lind, test: 1, reason: pregnant}]
accept: [{subject: Ann Berg, test: 1, reason: pregnant}]
"""
    top = f"""\
  odds: {{kind: logistic, data: lactate, outcome: remark, event: on warfarin, predictors: lt2}}
  who: {{kind: describe, data: lactate, columns: [lt2, team], group: team}}
  same: {{kind: agreement, data: lactate, criterion: lt2, methods: [lt1, mod_dmax]}}
  course: {{kind: trend, data: lactate, outcome: lt2, predictor: test,
    levels: {{1: 0, 2: 4, 3: 8}}}}
  line: {{kind: polynomial, data: lactate, outcome: lt2, predictors: lt1, independent: true}}
  gain: {{kind: change, data: lactate, outcome: lt2, time: test, before: 1, after: 3, group: team}}
{PAPER}"""
    text = drafted(lab(tmp_path, rows, keys, top, ",team,remark")).text
    assert not found(f"{ANY_NAME}|{PLACES}|Gro Vik|clotted|warfarin|pregnant", text)
    assert "This analysis could not be run." in text and "Group 2" in text


def test_a_label_of_one_athlete_is_not_printed(tmp_path):
    rows = squad(["pre", "post"]) + stage_rows("Ann Berg", "post covid", TEST_A, 1.6)
    days = {"pre": "2026-01-13", "post": "2026-02-13", "post covid": "2026-03-13"}
    rows = "".join(f"{row},{days[row.split(',')[1]]}\n" for row in rows.splitlines())
    top = "  course: {kind: trend, data: lactate, outcome: lt2, predictor: test}\n" + PAPER
    made = drafted(lab(tmp_path, rows, "order_by: day", top, ",day"))
    assert "covid" not in made.text and made.parts[1].tables


def test_table_1_does_not_give_the_day_of_its_baseline(tmp_path):
    top = "  who: {kind: describe, data: lactate, columns: lt2}\n" + PAPER
    made = drafted(lab(tmp_path, squad(["2026-03-25", "2026-05-14"]), top=top))
    assert not found(DATES, made.text) and "Visit 1" in made.tables[-1].note


def test_a_model_of_a_plain_file_names_no_row(tmp_path):
    rows = "".join(f"{name},{i % 2},{3 + i * 7 % 5},{i % 3}\n" for i, name in enumerate(NAMES * 3))
    spec = f"""\
data: {{d: {{file: steps.csv}}}}
analyses:
  odds: {{kind: logistic, data: d, outcome: hurt, event: 1, predictors: x, independent: true}}
  named: {{kind: logistic, data: d, outcome: y, event: 1, predictors: name, independent: true}}
{PAPER}"""
    rows = re.sub(",2$", ",1", rows, flags=re.MULTILINE) + "Ann Berg,1,,1\n"
    made = drafted(write_files(tmp_path, spec=spec, steps=f"name,hurt,x,y\n{rows}"))
    assert not found(f"{ANY_NAME}|{PLACES}", made.text)
    assert "influence" in [table.key for table in made.tables]


def test_codes_follow_the_measurements_and_not_the_ids(tmp_path):
    key = codes(lab(tmp_path, squad()))
    assert sorted(key.values()) == [f"P0{n}" for n in range(1, 7)]
    turned = codes(lab(tmp_path, squad(names=NAMES[::-1])))
    assert [turned[name] for name in NAMES[::-1]] == [key[name] for name in NAMES]
    assert codes(lab(tmp_path, squad(tests=(1, 2)))) != key


def test_only_the_review_links_the_codes_to_subjects(tmp_path):
    rows = re.sub(r"Dag Moen,2,.*\n", "", squad())
    spec = lab(
        tmp_path,
        rows,
        top="reports: {review: {kind: review, max_tests: 0}, paper: {kind: appendix}}",
    )
    key = re.findall(r"(P0\d) (\w+ \w+)", look_at(jobs(spec)["review.pdf"]).pages[-1])
    assert sorted(name for _, name in key) == NAMES
    dag = next(code for code, name in key if name == "Dag Moen")
    assert drafted(spec).parts[0].gaps == {"No test recorded (1)": f"{dag} (2)"}
