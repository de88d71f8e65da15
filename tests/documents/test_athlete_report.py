import csv
import io

import pytest
from pages import TEST_A, jobs, lab, look_at, stage_rows
from pypdf import PdfReader
from support import reference, write_files

from stagewise.problems import DocumentError

ACCEPTED = "accept: [{subject: Ann, test: 2}]"
FIRST = stage_rows("Ann", 1, TEST_A)
HELD = {**TEST_A, 200: 16.0}


def report(folder, rows, keys="", top="", columns=""):
    return look_at(jobs(lab(folder, rows, keys, top, columns))["athletes/Ann.pdf"])


def test_a_first_test_gives_two_pages_with_its_thresholds(tmp_path):
    keys = "mass: kg\nlt1: baseline_1"
    seen = report(tmp_path, stage_rows("Ann", 1, TEST_A, rest=",67"), keys, columns=",kg")
    assert len(seen.pages) == 2
    # fixed_4 is 267.99 W and fixed_2, which is baseline + 1 here, 218.25 W.
    assert "(LT1) 218 W 3.26 W/kg · 157 bpm" in seen.pages[0]
    assert "(LT2) 268 W 4.00 W/kg · 177 bpm" in seen.pages[0]
    assert "Highest stage 300 W" in seen.pages[0] and "Peak" not in seen.text
    # Heart rate is 70 + 0.4 × load.
    for zone in ["up to 164 up to 135", "165–218 136–157", "219–243 158–167", "269 or more 178"]:
        assert zone in seen.pages[0]
    assert "Heart rate (bpm) 136 158 168 178 177 Power (W) 165 219 244 269 268" in seen.text
    assert "LT2 268 W" in " ".join(" ".join(seen.figure_text).split())


@pytest.mark.parametrize(
    ("scale", "change"),
    [
        (1.05, "281 W +13 W (+4.9%) Within day-to-day variation"),
        (1.08, "289 W +21 W (+7.8%) Possible gain"),
        (0.89, "239 W −29 W (−10.8%) Clear drop"),
    ],
)
def test_history_judges_the_change_and_names_its_yardstick(tmp_path, scale, change):
    seen = report(tmp_path, FIRST + stage_rows("Ann", 2, TEST_A, scale))
    assert len(seen.pages) == 3
    assert f"LT2 {change}" in seen.pages[2]
    assert "3.8% for LT2 (Heuberger" in seen.pages[2]
    assert "7.1% for LT1 (estimated from other" in seen.pages[2]


def test_another_protocol_is_pointed_out(tmp_path):
    seen = report(tmp_path, FIRST + stage_rows("Ann", 2, TEST_A, 1.5), ACCEPTED)
    assert "a clear gain. The tests were not done alike" in seen.pages[0]
    assert "The test began at 100 W then and at 150 W now" in seen.pages[2]


@pytest.mark.parametrize(
    ("count", "words", "tests", "language"),
    [(13, 57, 9, "en"), (10, 114, 9, "de"), (6, 200, 3, "nb"), (14, 400, 1, "de")],
)
def test_a_full_report_keeps_its_length_on_letter_paper(tmp_path, count, words, tests, language):
    stages = {100 + 15 * n: round(1 + 7 * 1.55 ** (n + 1 - count), 1) for n in range(count)}
    rows = "".join(stage_rows("Ann", n + 1, stages, 1 + n / 9) for n in range(tests))
    keys = f"tester: [{{subject: Ann, test: {tests}, comment: {'word ' * words}}}]"
    seen = report(tmp_path, rows, keys, f"lab: {{paper: Letter}}\nlanguage: {language}")
    assert len(seen.pages) <= min(1 + tests, 3)


def test_a_test_in_review_gives_no_thresholds_or_zones(tmp_path):
    seen = report(tmp_path, stage_rows("Ann", 1, HELD))
    assert "awaits review" in seen.text and not seen.figure_text
    assert not any(word in seen.text for word in ["LT1", "LT2", "Zone", "16", "steps.csv"])


def test_a_held_tests_samples_are_not_attached(tmp_path):
    job = jobs(lab(tmp_path, FIRST + stage_rows("Ann", 2, HELD, 1.1)))["athletes/Ann.pdf"]
    (samples,) = job.source().attachments
    rows = csv.DictReader(io.StringIO(samples.content.decode()))
    assert [float(row["lactate"]) for row in rows] == list(TEST_A.values())


def test_the_tester_has_the_last_word(tmp_path):
    entry = "name: Ann Example, lt2: 260, comment: Well done, private_note: Sulked"
    keys = f"tester: [{{subject: Ann, {entry}}}]"
    made = jobs(lab(tmp_path, FIRST, keys))
    seen = look_at(made["athletes/Ann.pdf"])
    for text in ["Ann Example", "(LT2) 260 W", "Set by the tester", "261 or more", "Well done"]:
        assert text in seen.text
    assert "Sulked" not in seen.text + look_at(made["summary.pdf"]).text
    assert "Sulked" in look_at(made["review.pdf"]).text


def test_a_report_per_test_shows_only_what_was_known_then(tmp_path):
    rows = FIRST + stage_rows("Ann", 2, TEST_A, 1.2)
    made = jobs(lab(tmp_path, rows, top="reports: {athletes: {kind: athlete, per: test}}"))
    assert list(made) == ["athletes/Ann/1.pdf", "athletes/Ann/2.pdf"]
    first, second = (look_at(job) for job in made.values())
    assert (len(first.pages), len(second.pages)) == (2, 3)
    assert "322" in second.text and "322" not in first.text


def test_a_late_report_still_draws_and_attaches_every_test_until_then(tmp_path):
    rows = "".join(stage_rows("Ann", n, TEST_A, 1 + n / 100) for n in range(1, 17))
    made = jobs(lab(tmp_path, rows, top="reports: {athletes: {kind: athlete, per: test}}"))
    *_, thresholds = made["athletes/Ann/15.pdf"].source().figures.values()
    assert [len(shape.lines[0]) for shape in thresholds().shapes if shape.marker] == [15, 15]
    [samples] = made["athletes/Ann/15.pdf"].source().attachments
    numbers = [row["test_number"] for row in csv.DictReader(samples.content.decode().splitlines())]
    assert numbers == [str(n) for n in range(1, 16) for _ in TEST_A]


def test_a_late_report_still_lists_a_gas_test_of_long_ago(tmp_path):
    rows = "".join(
        stage_rows("Ann", n, TEST_A, 1 + n / 100, rest=",4000" if n in (2, 16) else ",")
        for n in range(1, 17)
    )
    top = "reports: {athletes: {kind: athlete, per: test}}"
    job = jobs(lab(tmp_path, rows, "vo2max: most", top, ",most"))["athletes/Ann/16.pdf"]
    assert [each.label for each in job.tests["lactate"]] == [str(n) for n in (1, 2, *range(5, 17))]


def test_a_pace_is_never_4_60(tmp_path):
    running = {9: 1.0, 10: 1.1, 11: 1.6, 12.01: 3.1, 13: 6.2}
    keys = "unit: km/h\ntester: [{subject: Ann, lt2: 12.01}]"
    assert "12.0 km/h 5:00 /km" in report(tmp_path, stage_rows("Ann", 1, running), keys).text


def test_paces_are_written_as_minutes_and_seconds(tmp_path):
    paces = ["6:00", "5:30", "5:00", "4:30", "4:00"]
    rows = "".join(f"Ann,1,{pace},{y},\n" for pace, y in zip(paces, TEST_A.values(), strict=True))
    seen = report(
        tmp_path, rows, "unit: min/km\ntester: [{subject: Ann, lt1: '5:00', lt2: '4:20'}]"
    )
    # 75% of the speed at 5:00 /km is 6:40 /km; midway in speed to 4:20 lies 4:38.6.
    for text in ["6:40 or slower", "6:39–5:00", "4:59–4:39", "4:19 or faster"]:
        assert text in seen.text


@pytest.mark.parametrize(
    ("paper", "first", "equal"),
    [("A4", 1, True), ("A4", 9, False), ("Letter", 1, False), ("Letter", 9, False)],
)
def test_the_worst_case_keeps_its_length(tmp_path, paper, first, equal):
    stages = {100 + 15 * n: round(1 + 0.02 * 1.57**n, 1) for n in range(14)}
    name = "Bjørn Müller-Sørensen " + "Østergård " * 3 + "Würzburg"
    comment = " ".join(["steady", "aerobic", "work", "and", "rest"] * 80)
    by_hand = ", lt1: 250, lt2: 250" if equal else ""
    keys = f"tester: [{{subject: Ann, test: 9, name: {name}, comment: {comment} END{by_hand}}}]"
    rows = "".join(stage_rows("Ann", test, stages, 1 + test / 50) for test in range(first, 10))
    seen = report(tmp_path, rows, keys, f"lab: {{paper: {paper}, name: Lab}}")
    assert len(name) == 60 and name in seen.pages[0]
    assert len(seen.pages) == (2 if first == 9 else 3)
    assert seen.text.count("aerobic work") == 80 and "END" in seen.text
    assert ("There are no zones" in seen.text) == equal


@pytest.mark.parametrize(
    "stages", [{100: 1.0}, {100: 1.0, 200: 4.5}, {100: 1.4, 150: 2.6, 200: 5.0}]
)
def test_short_tests_give_sound_documents(tmp_path, stages):
    made = jobs(lab(tmp_path, FIRST + stage_rows("Ann", 2, stages) + stage_rows("Bo", 1, stages)))
    assert all(look_at(job).pages for job in made.values())


@pytest.mark.parametrize(
    "name", ["Åse Ødegård", "Łukasz Żółć", "Ольга Щербак", "<b>x</b> &amp;", "{{ 7*7 }}", "$x^2$"]
)
def test_names_print_as_typed(tmp_path, name):
    keys = f"order: ['{name}', now]\ntester: [{{subject: Ann, name: '{name}'}}]"
    seen = report(
        tmp_path, stage_rows("Ann", name, TEST_A) + stage_rows("Ann", "now", TEST_A, 1.1), keys
    )
    assert name in seen.pages[0]
    assert name in seen.figure_text


def test_a_character_that_no_font_has_is_a_message(tmp_path):
    job = jobs(lab(tmp_path, FIRST, 'tester: [{subject: Ann, name: "A\U0010fffd"}]'))[
        "athletes/Ann.pdf"
    ]
    with pytest.raises(DocumentError, match=r"No installed font has the character .*U\+10FFFD"):
        job.render()


def test_the_pdf_is_tagged_archival_and_carries_only_its_own_samples(tmp_path):
    alone = jobs(lab(tmp_path, FIRST))["athletes/Ann.pdf"].render()
    among = jobs(lab(tmp_path, stage_rows("Aaron", 1, TEST_A, 1.5) + FIRST))["athletes/Ann.pdf"]
    assert among.render() == alone
    reader = PdfReader(io.BytesIO(alone["athletes/Ann.pdf"]))
    assert (reader.xmp_metadata.pdfaid_part, reader.xmp_metadata.pdfaid_conformance) == ("3", "A")
    assert reader.root_object["/Lang"] == "en" and "/StructTreeRoot" in reader.root_object
    assert "Ann" in reader.metadata.title
    rows = csv.DictReader(io.StringIO(reader.attachments["samples.csv"][0].decode()))
    assert {float(row["intensity"]): float(row["lactate"]) for row in rows} == TEST_A


def test_every_cyclist_gets_at_most_three_sound_pages(tmp_path):
    spec = f"""
data: {{study: {{file: {reference("cyclingStudy.xlsx")}}}}}
analyses:
  lactate:
    {{kind: lactate, data: study, subject: subject, test: timepoint, mass: weight.T1,
     order: [pre, meso1, meso2, meso3],
     lactate: "lac.{{intensity}}", heart_rate: "HF.{{intensity}}"}}
reports: {{athletes: {{kind: athlete}}}}
"""
    seen = {path: look_at(job) for path, job in jobs(write_files(tmp_path, spec=spec)).items()}
    assert len(seen) == 20
    assert all(len(each.pages) <= 3 for each in seen.values())
    assert all("Your training zones" in seen[f"athletes/{n}.pdf"].pages[0] for n in (1, 5, 11, 20))
    assert "drop" not in seen["athletes/11.pdf"].text
    assert "awaits review" in seen["athletes/7.pdf"].pages[0]
    assert "There is none for meso2 and meso3" in seen["athletes/5.pdf"].pages[0]


@pytest.mark.parametrize(("sport", "unit"), [("running", "km/h"), ("rowing", "W"), ("kayak", "W")])
def test_long_histories_fit_three_pages(tmp_path, sport, unit):
    spec = f"""
data: {{all: {{file: {reference("dublin-step-tests.csv")}, where: {{sport: {sport}}}}}}}
analyses:
  lactate:
    {{kind: lactate, data: all, subject: athlete, test: test, order_by: day, sport: {sport},
     unit: {unit}, intensity: intensity, lactate: lactate, heart_rate: heart_rate,
     accept: {"[{subject: D055, test: A335}]" if sport == "rowing" else "[]"}}}
reports: {{athletes: {{kind: athlete}}}}
"""
    made = jobs(write_files(tmp_path, spec=spec))
    with reference("dublin-step-tests.csv").open() as file:
        stages = [row["athlete"] for row in csv.DictReader(file) if row["sport"] == sport]
    for athlete in sorted(sorted(set(stages)), key=stages.count)[-2:]:
        assert len(look_at(made[f"athletes/{athlete}.pdf"]).pages) == 3
