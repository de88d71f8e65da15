"""Twenty more invented files, in the manner of other_labs.py."""

import datetime

from lab_files import lines, save
from layouts.other_labs import CURVES, KMH, PULSE, WATTS, Right, comma, steps

LABS = {}


def lab(write):
    LABS[write.__name__] = write
    return write


def ridden(who, curve, **more):
    return Right(who, "cycling", WATTS, CURVES[curve], **({"pulse": PULSE} | more))


def run(who, curve, **more):
    return Right(who, "running", KMH, CURVES[curve], **({"pulse": PULSE} | more))


@lab
def thesis_with_a_sheet_for_each_variable(folder):
    head = ["Subject", "Condition", *(f"{load}W" for load in WATTS)]
    who = [[1, "PLA"], [1, "CAF"], [2, "PLA"], [2, "CAF"]]
    sheets = {
        "HR": [head, *([*w, *(p + n for p in PULSE)] for n, w in enumerate(who))],
        "RPE": [head, *([*w, 8, 10, 12, 14, 16, 19] for w in who)],
        "BLa": [head, *([*w, *CURVES[n]] for n, w in enumerate(who))],
    }
    right = [ridden(str(w[0]), n, pulse=None) for n, w in enumerate(who)]
    return save(folder / "raw data.xlsx", sheets), right


@lab
def coach_sheet_with_zones(folder):
    rows = [
        ["LACTATE PROFILE"],
        ["Athlete name", None, "Kim Fiction"],
        ["Test date", None, "12 May 2026"],
    ]
    rows += [
        ["FTP", None, 240],
        [],
        [
            "Step",
            "Duration",
            "Power",
            "% FTP",
            "Heart rate",
            "Lactate",
            None,
            "Zone",
            "Power",
            "Lactate",
        ],
    ]
    zones = [
        [None, 1, 140, 1.0],
        [None, 2, 185, 1.5],
        [None, 3, 225, 2.5],
        [None, 4, 250, 4.0],
        [],
        [],
    ]
    rows += [
        [n + 1, "5:00", w, round(w / 2.4), hr, la, *zones[n]]
        for n, (w, la, hr) in enumerate(steps(WATTS, 0))
    ]
    return save(folder / "profile.xlsx", rows), [ridden("Kim", 0)]


@lab
def r_export_with_row_names(folder):
    rows = [['""', '"ID"', '"sex"', '"time"', '"km.h"', '"hr.mean"', '"bla"']]
    for curve, (who, time) in enumerate(
        [("S1", "pre"), ("S1", "post"), ("S2", "pre"), ("S2", "post")]
    ):
        rows += [
            [f'"{len(rows) + n}"', who, "f", time, v, hr, la]
            for n, (v, la, hr) in enumerate(steps(KMH, curve))
        ]
    return save(folder / "df.csv", rows), [
        run(who, n) for n, who in enumerate(["S1", "S1", "S2", "S2"])
    ]


@lab
def spss_with_both_visits_in_a_row(folder):
    head = ["pp", *(f"La_{load}_{time}" for time in ("pre", "post") for load in WATTS)]
    rows = [head, [11, *CURVES[0], *CURVES[1]], [12, *CURVES[2], *CURVES[3]]]
    right = [ridden(who, n, pulse=None) for n, who in enumerate(["11", "11", "12", "12"])]
    return save(folder / "study.csv", rows), right


@lab
def football_squad(folder):

    rows = [["Pre-season field test"], [None, None, None, "Lactate", *[None] * 5, "Heart rate"]]
    rows += [["No.", "Player", "Position", *KMH, *KMH]]
    rows += [[n + 1, f"Player {'ABC'[n]}", "MF", *CURVES[n], *PULSE] for n in range(3)]
    return save(folder / "squad.xlsx", rows), [run(f"Player {'ABC'[n]}", n) for n in range(3)]


@lab
def running_clock(folder):
    clock = ["04:00", "08:00", "12:00", "16:00", "20:00", "24:00"]
    rows = [["Navn", "Tid", "Fart", "Stigning", "Puls", "Laktat", "VO2"]]
    rows += [
        ["Kari Oppdiktet", clock[n], comma(v), "1,7", hr, comma(la), 36 + 5 * n]
        for n, (v, la, hr) in enumerate(steps(KMH, 1))
    ]
    return save(folder / "profil.csv", lines(rows, ";")), [run("Kari", 1)]


@lab
def sheet_for_each_date(folder):
    sheets = {
        "Athlete": [
            ["Name:", "Lee Placeholder"],
            ["DOB:", datetime.date(1998, 7, 19)],
            ["Sport:", "Cycling"],
        ]
    }
    for curve, day in enumerate(["14.01.2026", "15.04.2026"]):
        sheets[day] = [
            ["Load (W)", "La (mmol/l)", "HR"],
            ["Rest", 0.9, 58],
            *map(list, steps(WATTS, curve)),
        ]
    return save(folder / "history.xlsx", sheets), [ridden("Lee", n, rest=0.9) for n in (0, 1)]


@lab
def roster_on_another_sheet(folder):
    people = [
        ["ID", "Name", "E-mail", "Body mass"],
        ["K1", "Al Alias", "al@example.org", 70],
        ["K2", "Bea Bogus", "bea@example.org", 61],
    ]
    rows = [["ID", "Date", "Watt", "Lactate", "Pulse"]]
    rows += [[who, "2026-02-19", *s] for n, who in enumerate(["K1", "K2"]) for s in steps(WATTS, n)]
    return save(folder / "db.xlsx", {"People": people, "Samples": rows}), [
        ridden("Al", 0),
        ridden("Bea", 1),
    ]


@lab
def monark_with_kiloponds(folder):
    rows = [["Student", "Resistance (kp)", "RPM", "Work rate", "HR", "Blood lactate"]]
    rows += [["st07", round(w / 70, 2), 70, w, hr, la] for w, la, hr in steps(WATTS, 3)]
    return save(folder / "practical.csv", rows), [ridden("st07", 3)]


@lab
def track_laps(folder):
    times = ["7:12", "6:48", "6:24", "6:00", "5:36", "5:12"]
    rows = [["Runner", "Distance (m)", "Time", "HR", "Lactate"]]
    rows += [["Trackie", 1600, t, hr, la] for t, la, hr in steps(times, 0)]
    speeds = [1600 / (60 * int(t[0]) + int(t[2:])) for t in times]
    return save(folder / "6x1600.csv", rows), [
        Right("Trackie", "running", speeds, CURVES[0], pulse=PULSE)
    ]


@lab
def meter_memory(folder):
    rows = [["No", "Date", "Time", "Value", "Unit", "Temp"]]
    rows += [
        [n + 1, "2026-03-19", f"10:{4 * n + 10}", la, "mmol/L", 22]
        for n, la in enumerate(CURVES[0])
    ]
    return save(folder / "meter.csv", rows), [ridden(None, 0, pulse=None)]


@lab
def percent_of_peak_and_watts(folder):
    rows = [["Code", "Intensity", "PO", "Lac", "HR"]]
    rows += [["c3", 40 + 10 * n, *s] for n, s in enumerate(steps(WATTS, 2))]
    return save(folder / "relative.csv", rows), [ridden("c3", 2)]


@lab
def kayak_form(folder):
    rows = [["Kayak ergometer step test"], ["Paddler", "Pat Pretend", None, "Mass", 82], []]
    rows += [["Stage", "Stroke rate", "Power (W)", "HR", "Lactate"], ["Pre", None, None, 70, 1.0]]
    rows += [[n + 1, 60 + 8 * n, w, hr, la] for n, (w, la, hr) in enumerate(steps(WATTS, 1))]
    rows += [["Post 2'", None, None, None, 9.4], ["Post 5'", None, None, None, 8.7]]
    return save(folder / "K1.xlsx", rows), [
        Right("Pat", "kayak", WATTS, CURVES[1], 1.0, [9.4, 8.7], PULSE)
    ]


@lab
def names_as_subheadings(folder):
    rows = [["Speed", "HR", "Lactate"]]
    for curve, name in enumerate(["Una Unreal", "Vic Virtual"]):
        rows += [[name], *([v, hr, la] for v, la, hr in steps(KMH, curve)), []]
    return save(folder / "tuesday.xlsx", rows), [run("Una", 0), run("Vic", 1)]


@lab
def files_named_by_athlete_and_date(folder):
    names = ["Ola Nobody_2026-01-14", "Ola Nobody_2026-05-20", "Siv Someone_2026-01-14"]
    for curve, name in enumerate(names):
        head = (
            ["Watt", "Laktat", "HF"] if curve < 2 else ["Leistung [W]", "Laktat [mmol/l]", "Puls"]
        )
        save(folder / "Tests" / f"{name}.csv", [head, *steps(WATTS, curve)])
    save(folder / "Tests" / "readme.txt", "One file for each test.\n")
    return folder / "Tests", [ridden(name[:3], n) for n, name in enumerate(names)]


@lab
def bike_and_run_sheets(folder):
    top = [["Name", "Dua Thlete"], ["Date", "2026-04-22"], []]
    sheets = {
        "Bike": [*top, ["Watts", "Lactate", "HR"], *steps(WATTS, 0)],
        "Run": [*top, ["km/h", "Lactate", "HR"], *steps(KMH, 1)],
    }
    return save(folder / "duathlon.xlsx", sheets), [ridden("Dua", 0), run("Dua", 1)]


@lab
def lactate_in_mg_per_dl(folder):
    rows = [["Paciente", "Carga (W)", "Lactato (mg/dL)", "FC"]]
    rows += [["Mengano", w, round(9.008 * la, 4), hr] for w, la, hr in steps(WATTS, 2)]
    return save(folder / "ergo.csv", rows), [ridden("Mengano", 2)]


@lab
def row_for_each_variable_and_athlete(folder):
    rows = [["Name", "Measure", *(f"Stage {n}" for n in range(1, 7))]]
    for curve, name in enumerate(["Wes", "Xia"]):
        rows += [[name, "Speed", *KMH], [None, "HR", *PULSE], [None, "Lactate", *CURVES[curve]]]
    return save(folder / "team.xlsx", rows), [run("Wes", 0), run("Xia", 1)]


@lab
def cycling_with_speed_and_power(folder):
    rows = [["Nombre", "Apellidos", "Velocidad (km/h)", "Potencia", "Cadencia", "Pulso", "Lactato"]]
    rows += [
        ["Ana", "Ficticia", round(7.3 * w ** (1 / 3.3), 1), w, 90, hr, la]
        for w, la, hr in steps(WATTS, 3)
    ]
    return save(folder / "rodillo.csv", rows), [ridden("Ana", 3)]


@lab
def lactate_before_and_after_each_step(folder):
    rows = [["Participant", "Step", "Speed m/s", "La pre", "La post"]]
    speeds = [3.0, 3.4, 3.8, 4.2, 4.6, 5.0]
    before = [0.8, *(round(0.9 * la, 1) for la in CURVES[1][:-1])]
    rows += [["q5", n + 1, speeds[n], before[n], la] for n, la in enumerate(CURVES[1])]
    return save(folder / "intervals.csv", rows), [Right("q5", "running", speeds, CURVES[1])]
