import pickle
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pages import TEST_A, jobs, lab, look_at, stage_rows
from support import ROOT

import stagewise
from stagewise.text.file_names import subject_stem
from stagewise.text.language import language

EXAMPLES = sorted(path.parent.name for path in ROOT.glob("examples/*/stagewise.yaml"))
SQUAD = "".join(
    stage_rows(name, test, TEST_A, 1 + index / 20 + test * (index + 1) / 100)
    for index, name in enumerate(["Ann", "Bob", "Cat", "Dan"])
    for test in (1, 2, 3)
    if (name, test) != ("Dan", 2)
)


@pytest.mark.parametrize("example", [name for name in EXAMPLES if name != "cycling-study"])
def test_each_example_lays_out_soundly(example):
    for job in jobs(ROOT / "examples" / example / "stagewise.yaml").values():
        if job.subject is None:
            assert look_at(job).pages


def test_the_summarys_first_page_says_what_is_missing_and_why(tmp_path):
    rows = (
        SQUAD
        + stage_rows("Eve", 1, {**TEST_A, 300: 3.9})
        + stage_rows("Eve", 2, {**TEST_A, 200: 16})
    )
    keys = "exclude: [{subject: Bob, test: 1, intensity: 160.5, reason: sweat}]"
    first = look_at(jobs(lab(tmp_path, rows, keys))["summary.pdf"]).pages[0]
    assert "13 step tests of 5 athletes" in first
    assert "Awaiting review, and in no result (1) Eve (2)" in first
    assert "Bob (1): sweat." in first
    assert "Eve (1): 4 mmol/L was not reached; the highest reading was 3.9" in first
    assert "No test recorded (2) Dan (2) and Eve (3)" in first


@pytest.mark.parametrize("choice", ["exclude", "accept"])
def test_the_reviews_spec_lines_settle_the_test(tmp_path, choice):
    rows = stage_rows("Ann: 1", 1, {**TEST_A, 200: 16.0})
    text = look_at(jobs(lab(tmp_path, rows))["review.pdf"]).text
    entry = re.search(rf"\({choice}\) (- \{{.*?\}})", text)[1]
    line = f"{choice}:\n  {entry}"
    assert stagewise.check(lab(tmp_path, rows)).status == 1
    assert stagewise.check(lab(tmp_path, rows, line)).status == 0


def test_the_review_shows_held_tests_first_and_counts_the_rest(tmp_path):
    rows = SQUAD + stage_rows("Eve", 1, {**TEST_A, 200: 16})
    top = "reports: {review: {kind: review, show: all, max_tests: 2}}"
    text = look_at(jobs(lab(tmp_path, rows, top=top))["review.pdf"]).text
    assert "Tests not shown in detail: 10" in text
    assert text.rindex("Eve (1)") < text.rindex("Ann (3)")


def test_the_review_gives_a_line_to_each_test_without_a_note(tmp_path):
    rows = SQUAD + stage_rows("Eve", 1, {**TEST_A, 200: 16})
    keys = (
        "tester: [{subject: Bob, test: 2, private_note: a cold}]\n"
        "exclude: [{subject: Cat, test: 1, reason: wrong meter}]"
    )
    text = look_at(jobs(lab(tmp_path, rows, keys))["review.pdf"]).text
    detail, lines = text.split("The tests in detail")[1].split("The other tests")
    # The last two have the same readings, which is a note.
    assert re.findall(r"\w+ \(\d\)", detail) == ["Eve (1)", "Bob (2)", "Cat (3)", "Dan (1)"]
    assert len(re.findall(r"\w+ \(\d\) LT1 \d+ W · LT2 \d+ W", lines)) == 7
    assert "Cat (1) Excluded" in lines and "max_tests" not in text


def test_a_template_without_a_place_for_lines_gets_every_test(tmp_path):
    (tmp_path / "look").mkdir()
    (tmp_path / "look/review.html").write_text("<p>{{ tests | length }} tests</p>")
    spec = lab(tmp_path, SQUAD, top="lab: {templates: look}")
    assert look_at(jobs(spec)["review.pdf"]).text == "11 tests"


def test_a_held_test_beyond_max_tests_gets_a_line_without_numbers(tmp_path):
    rows = stage_rows("Eve", 1, {**TEST_A, 200: 16})
    top = "reports: {review: {kind: review, max_tests: 0}}"
    text = look_at(jobs(lab(tmp_path, rows, top=top))["review.pdf"]).text
    assert "Tests not shown in detail: 1." in text
    assert text.endswith("Eve (1) Awaits review")


def test_a_failed_model_is_named_and_the_rest_is_written(tmp_path):
    top = "  odds: {kind: logistic, data: lactate, outcome: test, event: 1, predictors: lt2}\n"
    first = look_at(jobs(lab(tmp_path, SQUAD, top=top))["summary.pdf"]).pages[0]
    assert "odds This analysis could not be run." in first
    assert "LT2 (4 mmol/L) averaged" in first


@pytest.mark.parametrize("subject", ["10", "007", "D117", "Anna Berg"])
def test_a_plain_id_is_its_own_file_name(subject):
    assert subject_stem(subject) == subject


@given(st.sets(st.text("aAÅå1/ .~-\\:CON", min_size=1, max_size=4), min_size=2, max_size=30))
def test_file_names_are_safe_and_differ_whatever_their_case(subjects):
    stems = [subject_stem(subject) for subject in subjects]
    assert len({stem.casefold() for stem in stems}) == len(subjects)
    assert all(re.fullmatch(r"\w([\w ~-]*\w)?", stem) and stem.upper() != "CON" for stem in stems)


@pytest.mark.parametrize("subject", ["007", "1.10", "true", "A/1"])
def test_the_reviews_line_settles_a_swimmers_test(tmp_path, subject):
    paces = ["1:30.5", "1:25.2", "1:20.4", "1:15.4", "1:10"]
    stages = zip(paces, {**TEST_A, 200: 16}.values(), strict=True)
    rows = "".join(f"{subject},1,{pace},{lactate},\n" for pace, lactate in stages)
    keys = "sport: swimming\nunit: min/100m\n"
    text = look_at(jobs(lab(tmp_path, rows, keys))["review.pdf"]).pages[0]
    line = re.search(r"exclude: \[.*?\}\]", text)[0]
    assert stagewise.check(lab(tmp_path, rows, keys + line)).status == 0


@pytest.mark.parametrize("document", ["review.pdf", "summary.pdf"])
def test_a_worker_is_not_sent_the_whole_study(tmp_path, document):
    rows = "".join(stage_rows(n, 1, TEST_A, 1 + n / 100) for n in range(3))
    reports = "reports: {review: {kind: review}, summary: {kind: summary}}"
    sent = pickle.dumps(jobs(lab(tmp_path, rows, top=reports))[document].render.prepare())
    assert set(re.findall(rb"stagewise\.([a-z]+)\.", sent)) == {b"rendering"}


def test_a_language_keeps_its_catalogue_on_the_way_to_a_worker():
    say = pickle.loads(pickle.dumps(language("de")))
    assert (say("Summary"), say.number(2.5, 1)) == ("Zusammenfassung", "2,5")
