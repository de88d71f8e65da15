"""Constant-load bouts. Expected verdicts follow by hand from Beneke's (2003) criterion."""

import datetime
import random
from pathlib import Path

import pytest
from appendices import drafted
from pages import TEST_A, analysed, jobs, look_at, stage_rows
from support import write_files

import stagewise

DAY = datetime.date(2026, 3, 2)
STEPS = (
    "  lactate: {kind: lactate, data: steps, subject: id, test: date, intensity: load,\n"
    "    lactate: lactate, heart_rate: pulse, %s}\n"
)
STEADY, RISING = {0: 1.0, 10: 3.4, 20: 3.9, 30: 4.4}, {0: 1.0, 10: 4.0, 20: 4.6, 30: 5.1}


def bout(day, load, samples, who="Ann", rest=""):
    date = DAY + datetime.timedelta(day)
    return "".join(f"{who},{date},{load},{at},{value}{rest}\n" for at, value in samples.items())


def lab(folder, rows, keys="", steps="", step_keys="", top="", columns="", step_columns=""):
    spec = (
        f"data: {{bouts: {{file: bouts.csv}}{', steps: {file: steps.csv}' * bool(steps)}}}\n"
        f"analyses:\n{STEPS % step_keys if steps else ''}"
        "  bouts: {kind: mlss, data: bouts, subject: id, test: date, intensity: load,\n"
        f"    minute: minute, lactate: lactate, {keys}}}\n{top}"
    )
    files = {"steps": f"id,date,load,lactate,pulse{step_columns}\n{steps}"} if steps else {}
    bouts = f"id,date,load,minute,lactate{columns}\n{rows}"
    return write_files(folder, spec=spec, bouts=bouts, **files)


def brackets(spec, *columns):
    table = analysed(spec).results["bouts"].tables["mlss"][[*(columns or ["steady", "unsteady"])]]
    return [tuple(row) for row in table.astype(object).where(table.notna(), None).to_numpy()]


@pytest.mark.parametrize(
    ("samples", "expected"),
    [
        (STEADY, (250, None, 260)),
        (RISING, (None, 250, 240)),
        ({10: 5.0, 30: 3.1}, (250, None, 260)),
        ({10: 4.0, 20: 4.2}, (None, 250, 240)),
        ({10: 4.0, 20: 4.2, 25: "", 30: ""}, (None, 250, 240)),
        ({10: 4.0, 25: 5.5, 30: ""}, (None, 250, 240)),
        ({15: 4.0, 30: 5.5}, (None, 250, 240)),
        ({"rest": 1.0, "10:00": 3.4, "29:30": 4.0, "40:00": 6.0}, (250, None, 260)),
        ({"10 min": 3.4, "30 min": 4.0}, (250, None, 260)),
    ],
)
def test_a_bouts_verdict_and_the_next_load(tmp_path, samples, expected):
    spec = lab(tmp_path, bout(0, 250, samples))
    assert brackets(spec, "steady", "unsteady", "next_load") == [expected]
    assert stagewise.check(spec).status == 0


def test_the_bracket_is_the_same_in_any_order_of_rows(tmp_path):
    rows = (
        bout(0, 240, STEADY) + bout(3, 250, STEADY) + bout(3, 280, RISING) + bout(9, 260, RISING)
    ).splitlines(keepends=True)
    for seed in range(5):
        random.Random(seed).shuffle(rows)
        assert brackets(lab(tmp_path, "".join(rows))) == [(250, 260)]


@pytest.mark.parametrize(
    ("days", "expected"),
    [
        ((0, 7, 42), [(250, 260)]),
        ((0, 7, 50), [(250, None), (None, 260)]),
        ((0, 40, 45), [(240, None), (250, 260)]),
    ],
)
def test_no_bracket_spans_more_than_six_weeks(tmp_path, days, expected):
    rows = map(bout, days, (240, 250, 260), (STEADY, STEADY, RISING))
    assert brackets(lab(tmp_path, "".join(rows))) == expected


@pytest.mark.parametrize(
    ("rows", "remedy"),
    [
        (bout(5, 260, {10: 4.0, 25: 4.2, 30: ""}), "no sample at minute 30"),
        (bout(5, 260, {5: 3.0, 30: 4.2}), "no sample at minute 10"),
        (bout(5, 260, {10: 4.0, 20: 4.3, 30: 0.46}), "0.46 mmol/L does not fit"),
        (bout(5, 260, {10: 4.0, 30: 46}), "46 mmol/L does not fit"),
        (bout(5, 260, {10: 4.0, 30: "x4"}), "cell E7"),
        (bout(5, 260, {10: 4.0}) + bout(5, 200, {30: 4.2}), "load changes"),
        (bout(5, 260, RISING) + bout(5, 260, {30: 4.2}), "minute twice"),
        (bout(5, 240, RISING), "same or a lower load"),
        (bout(5, 260, RISING).replace("2026-03-07", "7 Marx"), "is no date"),
    ],
)
def test_a_doubt_holds_that_athletes_bracket_alone(tmp_path, rows, remedy):
    spec = lab(tmp_path, bout(0, 250, STEADY) + rows + bout(0, 200, STEADY, "Bo"))
    assert brackets(spec) == [(None, None), (200, None)]
    run = stagewise.check(spec)
    assert run.status == 1 and {finding.subject for finding in run.findings} == {"Ann"}
    assert remedy in f"{run.findings[0].message} {run.findings[0].place}"


def test_a_bout_dated_after_today_waits_for_its_day(tmp_path, monkeypatch):
    spec = lab(tmp_path, bout(0, 250, STEADY) + bout(5, 260, RISING), top="reports: {}")
    monkeypatch.setenv("STAGEWISE_TODAY", "2026-03-06")
    assert stagewise.build(spec).status == 1 and brackets(spec) == [(None, None)]
    monkeypatch.setenv("STAGEWISE_TODAY", "2026-03-07")
    assert stagewise.build(spec).status == 0 and brackets(spec) == [(250, 260)]


def test_leaving_a_bout_out_settles_a_contradiction(tmp_path):
    keys = "exclude: [{subject: Ann, test: 7.3.2026, reason: a cold}]"
    spec = lab(tmp_path, bout(0, 250, STEADY) + bout(5, 240, RISING), keys)
    assert brackets(spec) == [(250, None)] and stagewise.check(spec).status == 0


def test_a_protocol_of_twenty_minutes_is_not_everyone_giving_up(tmp_path):
    rows = "".join(bout(0, 250, {10: 3.0, 20: 3 + n / 10}, f"R{n}") for n in range(3))
    assert brackets(lab(tmp_path, rows)) == [(None, None)] * 3


def test_paces_are_bracketed_as_speeds(tmp_path):
    rows = bout(0, "4:10", STEADY) + bout(4, "4:00", RISING)
    spec = lab(tmp_path, rows, "unit: min/km")
    assert brackets(spec) == [pytest.approx((1000 / 250, 1000 / 240))]
    assert "between 4:10 /km and 4:00 /km" in look_at(jobs(spec)["athletes/Ann.pdf"]).text


@pytest.mark.parametrize("who", ["Ann", "7"])
def test_the_report_sets_the_bracket_beside_the_nearest_step_test(tmp_path, who):
    steps = stage_rows(who, "2026-02-25", TEST_A) + stage_rows(who, "2026-09-01", TEST_A, 1.2)
    spec = lab(tmp_path, bout(0, 240, STEADY, who) + bout(4, 250, RISING, who), steps=steps)
    lt2 = analysed(spec).results["lactate"].tables["tests"]["lt2"][0]
    assert brackets(spec, "step_test", "days_apart", "lt2") == [("2026-02-25", 5, lt2)]
    page = look_at(jobs(spec)[f"athletes/{who}.pdf"]).pages[-1]
    assert "240–250" in page and f"{lt2:.0f} W" in page and "25 Feb 2026" in page
    assert "go by the bouts" in page


def test_under_a_limit_no_load_is_recommended(tmp_path):
    steps = stage_rows("Ann", "2026-02-25", TEST_A)
    rows = bout(0, 200, STEADY) + bout(3, 240, RISING)
    spec = lab(tmp_path, rows, "", steps, "tester: [{subject: Ann, heart_rate_limit: 140}]")
    assert brackets(spec, "steady", "next_load") == [(200, None)]
    page = look_at(jobs(spec)["athletes/Ann.pdf"]).pages[-1]
    assert "limit is 140 bpm" in page and "not training targets" in page
    assert "go by the bouts" not in page and "further bout" not in page


def test_a_step_test_of_another_season_is_not_offered_for_ranking(tmp_path):
    people = [(f"R{n}", "2026-03-01" if n else "2025-03-01", 1 + n / 20) for n in range(7)]
    steps = "".join(stage_rows(who, date, TEST_A, scale) for who, date, scale in people)
    rows = "".join(
        bout(0, 240 + n * n, STEADY, who) + bout(4, 290 + n, RISING, who)
        for n, (who, _, _) in enumerate(people)
    )
    top = "  ranks: {kind: agreement, data: bouts2, criterion: midpoint, methods: [lt2, dmax]}\n"
    spec = lab(tmp_path, rows, steps=steps, top=top)
    spec.write_text(spec.read_text().replace("  bouts: {kind", "  bouts2: {kind"))
    assert list(analysed(spec).results["ranks"].tables["agreement"]["n"]) == [6, 6]


@pytest.mark.parametrize(("who", "name"), [("A1", "Bo Lind"), ("a1", "Ann Berg")])
def test_bouts_that_may_be_someone_elses_reach_no_report(tmp_path, who, name):
    spec = lab(
        tmp_path,
        bout(0, 240, STEADY, who, f",{name}"),
        "name: name",
        stage_rows("A1", "2026-02-25", TEST_A, rest=",Ann Berg"),
        "name: name",
        columns=",name",
        step_columns=",name",
    )
    assert stagewise.check(spec).status == 1
    reports = [job for job in jobs(spec).values() if job.subject]
    assert [(job.path, [*job.tests]) for job in reports] == [("athletes/A1.pdf", ["lactate"])]


@pytest.mark.parametrize("name", ["Joerg Mueller", "MULLER Jorg", "J. Müller"])
def test_a_name_is_spelt_as_freely_as_in_step_tests(tmp_path, name):
    steps = stage_rows("A1", "2026-02-25", TEST_A, rest=",Jörg Müller")
    rows, keys = bout(0, 240, STEADY, "A1", f",{name}"), "name: name"
    spec = lab(tmp_path, rows, keys, steps, keys, columns=",name", step_columns=",name")
    assert brackets(spec) == [(240, None)]
    assert [job.path for job in jobs(spec).values() if job.subject] == ["athletes/A1.pdf"]


def test_a_name_that_serves_as_the_id_is_not_split_by_its_spelling(tmp_path):
    steps = stage_rows("Jörg Müller", "2026-02-25", TEST_A)
    spec = lab(tmp_path, bout(0, 240, STEADY, "Joerg Mueller"), steps=steps)
    assert "looks like 'Jörg Müller'" in stagewise.check(spec).findings[0].message


@pytest.mark.parametrize(
    ("first", "later", "load"),
    [("150,", ",", None), ("150,", "lifted,", 160), (",", ",angina", None), (",angina", ",", 160)],
)
def test_no_load_is_suggested_under_a_limit_or_after_a_symptom(tmp_path, first, later, load):
    steps = stage_rows("Ann", "2026-01-25", TEST_A, rest=f",{first}")
    steps += stage_rows("Ann", "2026-02-25", TEST_A, 1.02, f",{later}")
    keys = "accept: [{subject: Ann, test: 2026-01-25}, {subject: Ann, test: 2026-02-25}]"
    spec = lab(
        tmp_path, bout(0, 150, STEADY), "", steps, keys, step_columns=",HR limit,Stop reason"
    )
    assert brackets(spec, "steady", "next_load") == [(150, load)]


def test_the_appendix_has_no_name_or_date(tmp_path):
    rows = bout(0, 240, STEADY, "Ann Berg") + bout(4, 250, RISING, "Bo Lind")
    text = drafted(lab(tmp_path, rows, top="reports: {paper: {kind: appendix, show: all}}")).text
    assert "P01" in text and "240" in text
    assert not any(word in text for word in ["Berg", "Lind", "2026", "bouts.csv"])


@pytest.mark.parametrize(
    "rows",
    [
        (Path(__file__).parent / "interval-sessions.csv").read_text(),
        "id,date,watt.1,watt.2,watt.3,watt.4,watt.5,la.1,la.2,la.3,la.4,la.5\n"
        "C1,2026-01-13,100,250,250,250,250,1.1,3.5,4.0,4.4,4.9\n",
    ],
)
def test_bouts_given_to_a_lactate_analysis_get_no_threshold(tmp_path, rows):
    spec = (
        "data: {d: {file: d.csv}}\nanalyses:\n  lactate: {kind: lactate, data: d, subject: id,\n"
        "    test: date, intensity: 'watt.{stage}', lactate: 'la.{stage}'}\n"
    )
    spec = write_files(tmp_path, spec=spec, d=rows)
    tests, run = analysed(spec).results["lactate"].tables["tests"], stagewise.check(spec)
    assert tests["lt2"].isna().all() and run.status == 1
    assert sum("kind: mlss" in finding.message for finding in run.findings) == len(tests)
