"""What `init` settles by itself, and what it asks."""

import pytest
from lab_files import lines, save
from layouts.drafts import checked, initialised, loads, readings
from layouts.other_labs import CURVES, KMH, WATTS, steps

from stagewise import InputError
from stagewise.analyses.lactate.draft.spec import draft_spec

HEAD = ["Watt", "Lactate", "HR"]


def rows(curve, *before, loads=WATTS):
    return [[*before, *step] for step in steps(loads, curve)]


def form(curve, name="Ann", head=HEAD, loads=WATTS):
    return [["Name", name], ["Date", "2026-03-25"], [], head, *rows(curve, loads=loads)]


def one_athlete(heading, loads):
    return [["id", heading, "Lactate", "HR"], *rows(0, "A", loads=loads)]


UNSETTLED = {
    "two columns of words": (
        "subject",
        [["Kürzel", "Wetter", *HEAD], *rows(0, "AB", "nass"), *rows(1, "CD", "kalt")],
    ),
    "two body masses": (
        "subject",
        [["Date", "Mass", *HEAD], *rows(0, "2026-03-25", 61), *rows(1, "2026-04-14", 80)],
    ),
    "two sexes": (
        "subject",
        [["Date", "Sex", *HEAD], *rows(0, "2026-03-25", "f"), *rows(1, "2026-06-14", "m")],
    ),
    "two ages": (
        "subject",
        [["Date", "Age", *HEAD], *rows(0, "2026-03-25", 21), *rows(1, "2026-06-14", 34)],
    ),
    "tests a day apart": (
        "subject",
        [["Date", *HEAD], *(row for n in range(3) for row in rows(n, f"2026-03-2{n}"))],
    ),
    "tests that are only counted": (
        "subject",
        [["Test", *HEAD], *(row for n in range(3) for row in rows(n, n + 1))],
    ),
    "levels": ("intensity", one_athlete("Level", [8, 10, 12, 14, 16, 18])),
    "stage numbers": ("loads", one_athlete("Stage", [1, 2, 3, 4, 5, 6])),
    "km/h or mph": ("unit", one_athlete("Speed", [6, 7, 8, 9, 10, 11])),
    "a walk in km/h, or a run in m/s": ("unit", one_athlete("Speed", [3.5, 4, 4.5, 5, 5.5, 6])),
    "a fast run in mph": ("unit", one_athlete("Speed", [8, 9, 10, 11, 12, 13])),
    "too much for watts": ("unit", one_athlete("Load", [300, 450, 600, 750, 900, 1050])),
    "a site beside numbers": (
        "subject",
        [["Standort", "Startnr", *HEAD], *rows(0, "Oslo", 11), *rows(1, "Oslo", 12)],
    ),
    "watts per kg": ("unit", one_athlete("Load", [1.5, 2, 2.5, 3, 3.5, 4])),
    "minutes": ("unit", [["id", *(f"La_{4 * n}" for n in range(1, 7))], ["A", *CURVES[0]]]),
    "too fast to run": ("sport", one_athlete("Speed (km/h)", [20, 24, 28, 32, 36, 40])),
    "times for no distance": (
        "distance",
        one_athlete("Time", [f"2:{50 - 5 * n}" for n in range(6)]),
    ),
    "another salt": (
        "lactate",
        [["id", "Watt", "Kalium (mmol/L)"], *(["A", w, 4 + w / 500] for w in WATTS)],
    ),
    "day or month": ("date_order", [["id", "Date", *HEAD], *rows(0, "A", "03/04/2026")]),
}


@pytest.mark.parametrize("case", UNSETTLED)
def test_what_the_file_does_not_settle_is_asked_or_left_to_fill_in(tmp_path, case):
    key, content = UNSETTLED[case]
    path = save(tmp_path / "t.csv", content)
    asked = [
        q.key.removeprefix("lactate.") for q in draft_spec(path, tmp_path).questions if q.required
    ]
    assert key in asked
    with pytest.raises(InputError, match=f"Fill in `{key}`"):
        initialised(path)


@pytest.mark.parametrize(
    ("file", "heading", "values"),
    [
        ("bike", "Load", [6, 8, 10, 12, 14, 16]),
        ("treadmill", "Load", [160, 180, 200, 220, 240, 260]),
        ("running", "Pace", [f"1:{32 - 4 * n}" for n in range(6)]),
        ("kayak", "Pace", ["3:20", "3:10", "3:00", "2:50", "2:40", "2:30"]),
    ],
)
def test_no_unit_is_guessed_against_the_sport(tmp_path, file, heading, values):
    with pytest.raises(InputError, match="Fill in `unit`"):
        initialised(save(tmp_path / f"{file}.csv", one_athlete(heading, values)))


def test_an_athlete_without_a_sport_does_not_get_the_one_above(tmp_path):
    table = [["id", "sport", *HEAD], *rows(0, "A", "bike"), *rows(1, "B", "rowing")]
    out = initialised(save(tmp_path / "t.csv", [*table, *rows(2, "C", None)]))
    assert (out.status, [test.subject for _, test in out.tests]) == (1, ["A", "B"])


@pytest.mark.parametrize(
    ("heading", "labels"),
    [("Date", ["2026-03-25", "2026-06-14"]), ("Test", ["pre", "post"]), ("Week", [0, 8])],
)
def test_a_log_without_ids_is_one_athletes(tmp_path, heading, labels):
    content = [[heading, "Sex", *HEAD], *rows(0, labels[0], "f"), *rows(1, labels[1], "F")]
    found = initialised(save(tmp_path / "Ann.csv", content))
    assert [test.subject for _, test in found.tests] == ["Ann", "Ann"]


def test_seasons_are_no_athletes(tmp_path):
    content = [["Saison", *HEAD], *rows(0, "Sommer"), *rows(1, "Herbst")]
    found = initialised(save(tmp_path / "Ann.csv", content))
    assert [test.key for _, test in found.tests] == [("Ann", "Sommer"), ("Ann", "Herbst")]


def test_files_named_for_their_dates_belong_to_the_folders_athlete(tmp_path):
    for month in range(3):
        save(tmp_path / "Ann" / f"2026-0{month + 1}-25.csv", [HEAD, *rows(month)])
    assert [test.subject for _, test in initialised(tmp_path / "Ann").tests] == ["Ann"] * 3


def test_files_named_for_successive_days_may_be_a_squads(tmp_path):
    for day in range(3):
        save(tmp_path / "camp" / f"2026-03-2{day}.csv", [HEAD, *rows(day)])
    with pytest.raises(InputError, match="Fill in `subject`"):
        initialised(tmp_path / "camp")


def test_an_answer_overrules_a_guess_and_stays_among_the_questions(tmp_path):
    path = save(tmp_path / "t.csv", one_athlete("Watt", WATTS))
    (asked,) = [q for q in draft_spec(path, tmp_path).questions if q.is_open]
    assert (asked.key, asked.guess, asked.required) == ("lactate.sport", "cycling", False)
    draft = draft_spec(path, tmp_path, {asked.key: "rowing"})
    assert "    sport: rowing\n" in draft.text
    assert [(q.guess, q.is_open) for q in draft.questions if q.key == asked.key] == [
        ("rowing", False)
    ]
    with pytest.raises(InputError, match="Did you mean 'rowing'"):
        draft_spec(path, tmp_path, {asked.key: "rowin"})


def test_a_code_page_is_drafted_with_a_name_to_check(tmp_path):
    content = lines([["Name", *HEAD], *rows(0, "Åse Müller")])
    path = save(tmp_path / "t.csv", content.encode("cp1252"))
    assert "encoding: Windows-1252  # GUESS: 'Åse Müller'" in draft_spec(path, tmp_path).text
    assert "encoding" not in draft_spec(save(path, content), tmp_path).text
    out = initialised(save(path, content.encode("mac-roman")), encoding="mac-roman")
    assert out.tests[0][1].subject == "Åse Müller"


@pytest.mark.parametrize(
    "files",
    [
        {"a": form(0), "b": form(1, "Bo", ["km/h", *HEAD[1:]], KMH)},
        {"a": form(0, head=["Load", *HEAD[1:]]), "b": form(1, "Bo", ["Load", *HEAD[1:]], KMH)},
        {
            "bike/a": form(0),
            "run/b": [["Athlete", "Bo"], *form(1, "", ["Speed", "La", "HR"], KMH)[1:]],
        },
    ],
)
def test_a_folder_gets_an_analysis_for_each_sport(tmp_path, files):
    for name, content in files.items():
        save(tmp_path / "lab" / f"{name}.xlsx", content)
    out = initialised(tmp_path / "lab")
    assert out.status == 0
    assert {(a.sport, a.unit): (t.subject, loads(t)) for a, t in out.tests} == {
        ("cycling", "W"): ("Ann", WATTS),
        ("running", "km/h"): ("Bo", KMH),
    }


@pytest.mark.parametrize(
    "top",
    [
        [["Name", "Sex", "Club"], ["Ann", "f", "Harbour AC"]],
        [["Tester", "Name", "Dr Nobody"], ["Athlete", "Ann"]],
        [["Name", None], ["Testing lab", "Oslo"]],
    ],
)
def test_no_other_word_of_a_form_becomes_the_athlete(tmp_path, top):
    ((_, test),) = initialised(save(tmp_path / "Ann.xlsx", [*top, [], HEAD, *rows(0)])).tests
    assert (test.subject, test.name) == ("Ann", None)


@pytest.mark.parametrize(
    "sheets",
    [
        {
            "Data": form(0),
            "Results": [
                ["Method", *HEAD],
                *(["Keul", 171, 1.3], ["Dmax", 222, 2.6], ["Log-log", 230, 3.1]),
            ],
        },
        {
            "Data": [["ID", *HEAD], *rows(0, "A")],
            "All": [["ID", *HEAD], *([n, 230, la, 160] for n, la in enumerate([3.1, 3.4, 2.9]))],
        },
    ],
)
def test_a_sheet_of_results_is_no_test(tmp_path, sheets):
    out = initialised(save(tmp_path / "t.xlsx", sheets))
    assert (out.status, [readings(test) for _, test in out.tests]) == (0, [CURVES[0]])


def test_an_empty_form_is_read_once_it_is_filled_in(tmp_path):
    path = save(tmp_path / "t.xlsx", {"1": form(0), "2": form(1, None)[:4]})
    assert "ignore" not in draft_spec(path, tmp_path).text


OXYGEN = [0.4 + watts * 0.011 for watts in WATTS]
ABOUT = [["Name", "Ann"], ["Born", "1999-05-14"], ["E-mail", "ann@example.org"], ["VO2max", 4.1]]
ABOUT += [["Weight", 70], ["Ergometer", "Lode"]]
LABELS, VALUES = zip(*ABOUT, strict=True)
GAS = {
    "Watt": WATTS,
    "Lactate": CURVES[0],
    "VO2 (L/min)": OXYGEN,
    "VCO2 (L/min)": [0.9 * value for value in OXYGEN],
    "VE": [40, 50, 60, 72, 88, 110],
    "Cadence": [90] * 6,
}
STAGES = list(zip(*GAS.values(), strict=True))
WIDE = {
    f"{name.split()[0]}_{watts}": value
    for name, values in list(GAS.items())[1:]
    for watts, value in zip(WATTS, values, strict=True)
}


@pytest.mark.parametrize(
    "content",
    [
        [[*LABELS, *GAS], *([*VALUES, *stage] for stage in STAGES)],
        [[*LABELS, *WIDE], [*VALUES, *WIDE.values()]],
        [*ABOUT, [], list(GAS), *STAGES],
        [*ABOUT, [], *([name, *values] for name, values in GAS.items())],
    ],
    ids=["long", "wide", "form", "across"],
)
def test_gas_and_details_are_drafted_in_each_layout(tmp_path, content):
    out = initialised(save(tmp_path / "t.xlsx", content))
    ((_, test),) = out.tests
    assert (out.status, test.email, test.birth_date) == (0, "ann@example.org", "1999-05-14")
    assert (test.vo2max, test.details) == (4100, {"Ergometer": "Lode"})
    assert test.samples[0].measures == pytest.approx(
        {"vo2": 1610, "vo2_per_kg": 23, "vco2": 1449, "ventilation": 40, "cadence": 90}
    )


@pytest.mark.parametrize(("last", "seconds"), [(24, None), (21, 60)])
def test_a_running_clock_shows_an_unfinished_stage(tmp_path, last, seconds):
    table = [
        [minute, *row] for minute, row in zip([4, 8, 12, 16, 20, last], rows(0, "A"), strict=True)
    ]
    ((_, test),) = initialised(save(tmp_path / "t.csv", [["Minute", "id", *HEAD], *table])).tests
    assert (test.stage_seconds, test.last_stage_seconds) == (240, seconds)


def test_a_sport_that_is_added_later_is_not_lost(tmp_path):
    table = [["id", "sport", *HEAD], *rows(0, "A", "bike"), *rows(1, "B", "rowing")]
    text = draft_spec(save(tmp_path / "t.csv", table), tmp_path).text
    assert checked(tmp_path, text).status == 0
    save(tmp_path / "t.csv", [*table, *rows(2, "C", "rowng")])
    out = checked(tmp_path, text)
    assert (out.status, out.held(), out.raised[0].place) == (1, [], "t.csv, line 14, cell B14")
