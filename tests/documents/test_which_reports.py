"""Which PDFs an athlete gets: one for several sports, or one for each test."""

import pickle

import pytest
from pages import TEST_A, jobs, lab, look_at, stage_rows
from support import write_files

HEAD = "id,test,load,lactate,pulse,name\n"


def two_sports(folder, subject, names, reports=""):
    keys = "kind: lactate, subject: id, intensity: load, lactate: lactate, name: name"
    spec = f"""
data: {{rides: {{file: rides.csv}}, runs: {{file: runs.csv}}}}
analyses:
  bike: {{{keys}, data: rides}}
  run: {{{keys}, data: runs, unit: km/h}}
{reports}
"""
    rides = stage_rows(subject, 1, TEST_A, rest=f",{names[0]}")
    rides += stage_rows("Bo", 1, TEST_A, 1.2, ",Bo Lind")
    runs = stage_rows(subject, 1, TEST_A, 0.06, f",{names[1]}")
    made = jobs(write_files(folder, spec=spec, rides=HEAD + rides, runs=HEAD + runs))
    return {path: job for path, job in made.items() if job.subject}


def test_an_athlete_tested_in_two_sports_gets_one_report(tmp_path):
    made = two_sports(tmp_path, "A1", ["Ann Berg", "Ann Berg"])
    assert list(made) == ["athletes/A1.pdf", "athletes/Bo.pdf"]
    seen = look_at(made["athletes/A1.pdf"])
    assert len(seen.pages) == 4 and "Bo Lind" not in seen.text
    assert "Ann Berg Cycling" in seen.pages[0] and "(LT2) 268 W" in seen.pages[0]
    assert "Ann Berg Running" in seen.pages[2] and "(LT2) 14.9 km/h" in seen.pages[2]


@pytest.mark.parametrize(
    ("subject", "names", "is_one"),
    [
        ("A1", ["", ""], True),
        ("A1", ["Ann Berg", "Cy Dahl"], False),
        ("1", ["", ""], False),
        ("1", ["Ann Berg", "BERG Ann"], True),
        ("1", ["Jörg Müller", "Mueller Joerg"], True),
        ("A1", ["Ann Berg", "A. Berg"], True),
        ("A1", ["Ann Berg", "Eva Berg"], False),
    ],
)
def test_ids_that_may_be_two_people_share_no_report(tmp_path, subject, names, is_one):
    made = two_sports(tmp_path, subject, names)
    apart = {f"athletes/{analysis}/{subject}.pdf" for analysis in ("bike", "run")}
    assert set(made) - {"athletes/Bo.pdf"} == ({f"athletes/{subject}.pdf"} if is_one else apart)


def test_a_report_that_names_its_analysis_keeps_to_it(tmp_path):
    made = two_sports(tmp_path, "A1", ["", ""], "reports: {runs: {kind: athlete, analysis: run}}")
    assert {path: list(job.tests) for path, job in made.items()} == {"runs/A1.pdf": ["run"]}


def test_a_report_for_each_test_carries_only_an_outline_of_older_tests(tmp_path):
    rows = "".join(stage_rows("Ann", n, TEST_A, 1 + n / 100) for n in range(1, 31))
    made = jobs(lab(tmp_path, rows, "methods: []", "reports: {a: {kind: athlete, per: test}}"))
    size = {n: len(pickle.dumps(made[f"a/Ann/{n}.pdf"].source)) for n in (2, 3, 29, 30)}
    assert size[30] - size[29] < 0.05 * (size[3] - size[2])
    html = made["a/Ann/30.pdf"].source().html
    assert "Since the first test (Test 1)" in html and "Of 30 tests" in html
