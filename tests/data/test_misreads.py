"""Invented files that were once misread or held for nothing, and others of their kinds."""

import shutil
from pathlib import Path

import pytest
from lab_files import LONG, STAGES, drafted, long_rows, read, save, spec_text, stages

import stagewise
from stagewise.analyses.lactate.draft.spec import draft_spec
from stagewise.data.files.header import find_header_row
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import is_garbled

FAULTS = Path(__file__).parent / "faults"
HEAD = ["id", "load", "lactate"]
CURVE = [1.1, 1.0, 1.3, 1.8, 2.7, 4.4, 7.9]


@pytest.fixture
def fault(tmp_path):
    return lambda name: shutil.copytree(FAULTS / name, tmp_path / "lab")


def raised(folder):
    return [f for f in stagewise.check(folder / "stagewise.yaml").findings if f.level != "note"]


def held(found):
    return {test.subject: test.doubts[0].cause for test in found.tests if test.is_held}


def is_asked(path, key):
    return any(q.required and q.key.endswith(key) for q in draft_spec(path, path.parent).questions)


@pytest.mark.parametrize(
    ("name", "code", "subjects", "words"),
    [
        ("code-page", "garbled_name", {"P0"}, "`encoding`"),
        ("two-encodings-in-one-file", "garbled_name", {"A1"}, "`encoding`"),
        ("copied-test", "copied_test", {"P0", "Q"}, "equal those of"),
        ("future-year", "doubtful_date", {"X"}, "2029-01-12 is after today"),
        ("hidden-row-in-xls", "doubtful_stage", {"A1"}, "hidden"),
        ("header-skipped", "unusable_data", {None}, "'about 221' is not a number"),
        ("means-over-2000", "unusable_data", {None}, "means, medians or sums"),
    ],
)
def test_what_is_in_doubt_is_held(fault, monkeypatch, name, code, subjects, words):
    monkeypatch.setenv("STAGEWISE_TODAY", "2027-01-02")
    found = raised(fault(name))
    assert {(f.subject, f.code) for f in found} == {(subject, code) for subject in subjects}
    assert all(words in f.message for f in found)


@pytest.mark.parametrize(
    "name", ["comeback_after_10y", "married", "nickname", "similar_mario_maria"]
)
def test_a_sound_file_is_not_held(fault, name):
    assert not raised(fault(f"sound-files-held/{name}"))


def test_the_named_code_page_gives_the_name(fault):
    found = read(
        fault("code-page") / "t.csv",
        "subject: id, name: name, test: date, intensity: watts, lactate: lactate",
        "encoding: Windows-1250",
    )
    assert found.tests[0].name == "Łukasz Żółć"


NAMES = [
    *("Bjørn Müller", "Åse Sæther", "Jääskeläinen", "Þórður Ægisson", "O’Brien", "D´Arcy"),
    *("JOÃO SÃO", "Šárka Žáková", "Zoë “Zo” Núñez", "Gal·la", "N°5", "Łukasz", "Иван", "Çağrı"),
]


@pytest.mark.parametrize("name", NAMES)
def test_a_name_is_garbled_only_in_a_wrong_encoding(name):
    assert not is_garbled(name)
    assert is_garbled(name.encode().decode("cp1252", "replace"))


@pytest.mark.parametrize(
    ("name", "page"),
    [("Michał", "cp1250"), ("Иван", "cp1251"), ("Bjørn", "mac-roman"), ("Jörg", "cp850")],
)
def test_other_code_pages_are_noticed(name, page):
    assert is_garbled(name.encode(page).decode("cp1252"))


def test_a_day_to_come_is_released_by_the_next_build_on_that_day(tmp_path, monkeypatch):
    rows = [["id", "date", *HEAD[1:]], *long_rows("A", "2026-03-25"), ["B", "2026-09-01", 100, ""]]
    save(tmp_path / "t.csv", rows)
    spec = save(tmp_path / "s.yaml", spec_text("t.csv", f"{LONG}, test: date") + "reports: {}\n")
    for day, status in [("2026-03-24", 1), ("2026-03-24", 1), ("2026-03-25", 0)]:
        monkeypatch.setenv("STAGEWISE_TODAY", day)
        run = stagewise.build(spec, jobs=1)
        samples = (Path(run.folder) / "results/a/samples.csv").read_text(encoding="utf-8")
        assert (run.status, "6.2" in samples) == (status, not status)


@pytest.mark.parametrize(("old", "count"), [("2016-05-02", 0), ("2016-01-12", 1)])
def test_an_old_test_is_held_where_a_slip_in_the_year_would_explain_it(tmp_path, old, count):
    rows = [["id", "date", *HEAD[1:]], *long_rows("A", old), *long_rows("A", "2026-02-02")]
    found = read(
        save(tmp_path / "t.csv", rows + long_rows("B", "2026-02-03")), f"{LONG}, test: date"
    )
    assert len(held(found)) == count


@pytest.mark.parametrize(
    ("second", "addresses", "is_held"),
    [
        ("Bob Nord", "aab", False),
        ("Bob Nord", "acb", True),
        ("Bob Nord", "aaa", True),
        ("Kari Sund", "aab", True),
    ],
)
def test_an_address_of_its_own_joins_half_a_name(tmp_path, second, addresses, is_held):
    people = zip("AAB", "121", ["Robert Nord", second, "Eva Lie"], addresses, strict=True)
    rows = [row for *who, letter in people for row in long_rows(*who, f"{letter}@example.org")]
    path = save(tmp_path / "t.csv", [["id", "day", "name", "E-mail", *HEAD[1:]], *rows])
    assert held(read(path, f"{LONG}, test: day")) == ({"A": "two_people"} if is_held else {})


@pytest.mark.parametrize(
    ("pasted", "step"), [(CURVE, 25), ([*CURVE, 11.2], 25), ([0.8, *CURVE[1:]], 30)]
)
def test_a_pasted_run_is_held_whatever_the_loads_and_heart_rates(tmp_path, pasted, step):
    rows = [["A", 100 + 30 * n, y, 110 + 9 * n] for n, y in enumerate(CURVE)]
    rows += [["B", 100 + step * n, y, 101 + 11 * n] for n, y in enumerate(pasted)]
    found = read(save(tmp_path / "t.csv", [[*HEAD, "hr"], *rows]), f"{LONG}, heart_rate: hr")
    assert held(found) == dict.fromkeys("AB", "copied_test")


def test_a_short_paste_is_held_where_the_meter_shows_hundredths(tmp_path):
    stages = list(zip([125, 175, 225, 275], [0.93, 1.21, 2.48, 5.16], strict=True))
    rows = [[subject, *stage] for subject in "AB" for stage in stages]
    assert held(read(save(tmp_path / "t.csv", [HEAD, *rows]))) == dict.fromkeys("AB", "copied_test")


@pytest.mark.parametrize(("step", "twins"), [(1 / 9, ""), (0.01, "AB")])
def test_readings_converted_from_mg_per_dl_are_no_hundredths(tmp_path, step, twins):
    rows = [
        [subject, load, round(mg / 9 + step * max(at - 1, 0), 2)]
        for at, subject in enumerate("ABCDEFGHIJ")
        for load, mg in zip([125, 175, 225, 275], [8, 12, 22, 46], strict=True)
    ]
    found = read(save(tmp_path / "t.csv", [HEAD, *rows]))
    assert held(found) == dict.fromkeys(twins, "copied_test")


def test_an_accepted_doubt_no_longer_asks_to_be_accepted(tmp_path, monkeypatch):
    monkeypatch.setenv("STAGEWISE_TODAY", "2027-01-02")
    path = save(
        tmp_path / "s.yaml",
        spec_text("u.csv", f"{LONG}, test: date, accept: [{{subject: A}}]"),
    )
    save(path.with_name("u.csv"), [["id", "date", *HEAD[1:]], *long_rows("A", "2029-01-12")])
    (note,) = [f for f in stagewise.check(path).findings if f.code == "doubtful_date"]
    assert "after today" in note.message and "accept" not in note.message


@pytest.mark.parametrize("word", ["about 221", "DNF", "ill"])
@pytest.mark.parametrize("head", [["rider", "watts"], ["x", "y"]])
def test_a_word_in_the_first_row_does_not_cost_the_headings(head, word):
    rows = [["Title"], head, ["s1", word], *([f"s{n}", 200 + n] for n in range(2, 9))]
    assert find_header_row(Sheet("f", None, rows)) == 1


def test_a_date_under_a_label_of_date_and_time(fault):
    (test,) = drafted(fault("date-and-time-label") / "form.xlsx").tests
    assert test.test == "2026-02-14"


def test_a_block_on_the_last_stage_holds_the_test(fault):
    (test,) = drafted(fault("short-last-stage-block") / "form.xlsx").tests
    assert test.is_held and test.doubts[0].problem.place.cell == "A14"


def form(tmp_path, *below):
    rows = [["Name", "Ann"], ["Stage duration", "3:00"], [], ["Watts", "Lactate"], *long_rows()]
    return drafted(save(tmp_path / "t.xlsx", [*rows, [], *below])).tests[0]


@pytest.mark.parametrize(
    "row", [["Datum / Uhrzeit", "14.02.2026 09:30"], ["Stufentest vom 14.02.2026"]]
)
def test_a_date_in_other_words(tmp_path, row):
    assert form(tmp_path, row).test == "2026-02-14"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["Letzte Stufe nach 1:30 abgebrochen"], "doubtful_stage"),
        (["Stopped after", "90 s"], "doubtful_stage"),
        (["Remark", "last stage only 2 min"], "doubtful_stage"),
        (["Lactate after 3 min 8.2"], "unread_samples"),
        (["Signed", "14.02.2026"], "doubtful_date"),
        (["Last stage 3:00, felt hard"], None),
        (["Last stage RPE 19"], None),
        (["Threshold at lactate 4.0"], None),
    ],
)
def test_a_remark_on_the_last_stage_or_a_sample_holds_the_test(tmp_path, row, cause):
    assert [doubt.cause for doubt in form(tmp_path, row).doubts] == ([cause] if cause else [])


@pytest.mark.parametrize("end", [[["A", 350, 9, "only 1:30"]], [[], ["Last stage cut to 90 s"]]])
def test_a_remark_in_a_list_holds_its_own_test(tmp_path, end):
    rows = [[*HEAD, "comment"], *long_rows("B"), *long_rows("A"), *end]
    assert held(read(save(tmp_path / "t.csv", rows))) == {"A": "doubtful_stage"}


def test_a_number_after_a_name_counts_that_athletes_tests(tmp_path):
    for name in ("Ann 1", "Ann 2", "Bo 1"):
        save(tmp_path / "data" / f"{name}.csv", [["watts", "lactate"], *long_rows()])
    assert [t.key for t in drafted(tmp_path / "data").tests] == [
        ("Ann", "1"),
        ("Ann", "2"),
        ("Bo", "1"),
    ]


def test_numbered_files_in_a_folder_of_data_are_asked_about(fault):
    assert is_asked(fault("numbered-tests-as-athletes") / "mira" / "data", "subject")


@pytest.mark.parametrize(
    ("stem", "asked"), [("{}", True), ("test_0{}", True), ("export{}", True), ("P0{}", False)]
)
def test_only_codes_are_people(tmp_path, stem, asked):
    for number in (1, 2, 3):
        save(tmp_path / "data" / f"{stem.format(number)}.csv", [["watts", "lactate"], *long_rows()])
    assert is_asked(tmp_path / "data", "subject") == asked


@pytest.mark.parametrize(
    "folder", ["spring", "NIH", "rowers", "Frühjahr", "høst", "Sportlabor", "Oslo lab", "mira"]
)
def test_a_season_or_a_lab_is_no_athlete(tmp_path, folder):
    for number in (1, 2, 3):
        save(tmp_path / folder / f"test_0{number}.csv", [["watts", "lactate"], *long_rows()])
    assert is_asked(tmp_path / folder, "subject") == (folder != "mira")


def recovery(test):
    return [sample.minutes_after for sample in test.samples if sample.role == "recovery"]


def test_recovery_files_join_their_tests(fault):
    tests = drafted(fault("recovery-files-as-tests") / "mira").tests
    assert [(t.key, recovery(t)) for t in tests] == [
        (("mira", f"test_0{number}"), [1, 3, 5]) for number in (1, 2, 3)
    ]


def test_a_recovery_file_that_joins_no_test_is_held(tmp_path):
    save(tmp_path / "data" / "ann.csv", [["watts", "lactate"], *long_rows()])
    save(tmp_path / "data" / "ann_recovery.csv", [["watts", "lactate"], [0, 7], [0, 6], [0, 4]])
    assert held(drafted(tmp_path / "data")) == {"ann_recovery": "split_test"}


def test_a_running_clock_counts_from_the_last_stage(fault):
    (test,) = drafted(fault("recovery-running-clock") / "tests").tests
    assert recovery(test) == [1, 3, 5, 10]


@pytest.mark.parametrize(
    ("times", "is_held"), [([29, 31], True), ([15, 30], False), ([1, 3], False)]
)
def test_a_late_recovery_without_times_of_stages(tmp_path, times, is_held):
    rows = [[*HEAD, "t"], *long_rows("A"), *(["A", "recovery", 6, time] for time in times)]
    assert (
        read(save(tmp_path / "t.csv", rows), f"{LONG}, recovery_time: t").tests[0].is_held
        == is_held
    )


def test_a_column_that_counts_the_stages_counts_no_tests(fault):
    (test,) = drafted(fault("stage-counter-as-tests") / "ciclista.csv").tests
    assert (test.subject, len(stages(test))) == ("ciclista", 7)


def test_sparse_readings_in_a_log_need_only_the_loads(fault):
    assert is_asked(fault("sensor-log-refusal") / "log.csv", "loads")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([["id", "mass"], ["A", 70], ["B", 64]], "no heading names lactate"),
        ([HEAD, ["A", 100, ""], ["A", 150, ""]], "C1: No lactate readings .* under this heading"),
        ([*(["note", n] for n in range(160)), HEAD, *long_rows("A")], "too far down"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, rows, cause):
    with pytest.raises(stagewise.InputError, match=cause):
        draft_spec(save(tmp_path / "t.xlsx", rows), tmp_path)


def test_a_build_names_the_limit_of_rows(tmp_path):
    path = save(tmp_path / "t.xlsx", [*(["note", n] for n in range(160)), HEAD, *long_rows("A")])
    with pytest.raises(stagewise.InputError, match="first 150 filled rows"):
        read(path)
    assert stages(read(path, data="header_row: 161").tests[0]) == STAGES


def test_an_xls_with_a_cell_in_its_far_corner_is_never_loaded(tmp_path, monkeypatch):
    monkeypatch.delattr("python_calamine.load_workbook")
    with pytest.raises(stagewise.InputError, match="stray cell"):
        read(Path(shutil.copy(FAULTS / "far-corner.xls", tmp_path)))
