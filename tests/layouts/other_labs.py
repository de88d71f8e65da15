"""Twenty invented files in other labs' styles, each with the tests that it holds.

A function writes one file or folder and returns its path and its tests. The values are simulated.
"""

import datetime
from dataclasses import dataclass, field

from lab_files import lines, save

LABS = {}
WATTS = [110, 145, 180, 215, 250, 285]
KMH = [10, 11.5, 13, 14.5, 16, 17.5]
CURVES = [
    [0.9, 1.0, 1.4, 2.3, 4.2, 7.7],
    [1.2, 1.2, 1.7, 2.9, 5.1, 8.8],
    [0.8, 0.9, 1.1, 1.8, 3.3, 6.4],
    [1.3, 1.5, 1.9, 2.7, 4.6, 8.2],
]
PULSE = [118, 131, 143, 156, 169, 182]


@dataclass
class Right:
    """`who` is a part of the athlete's id or name, or None where the file names nobody."""

    who: str | None
    sport: str
    loads: list
    lactates: list
    rest: float | None = None
    recovery: list = field(default_factory=list)
    pulse: list | None = None


def lab(write):
    LABS[write.__name__] = write
    return write


def steps(loads, curve):
    return list(zip(loads, CURVES[curve], PULSE, strict=True))


def comma(number):
    return str(number).replace(".", ",")


@lab
def french_export(folder):
    rows = [["Nom", "Prénom", "Date du test", "Palier", "Puissance (W)", "FC (bpm)", "Lactatémie"]]
    for curve, name in enumerate([["Exemple", "Zoé"], ["Exemple", "Rémi"]]):
        for number, (load, lactate, pulse) in enumerate(steps(WATTS, curve), start=1):
            rows.append([*name, "17/02/2026", number, load, pulse, comma(lactate)])
    path = save(folder / "paliers.csv", lines(rows, ";").encode("cp1252"))
    return path, [
        Right(who, "cycling", WATTS, CURVES[n], pulse=PULSE)
        for n, who in enumerate(["Zoé", "Rémi"])
    ]


@lab
def italian_form(folder):
    rows = [
        ["CENTRO DI MEDICINA DELLO SPORT"],
        [],
        [None, "Atleta:", "Pina Finta", None, "Peso", 58],
    ]
    rows += [[None, "Data:", datetime.date(2026, 4, 21), None, "Altezza", 167], []]
    rows += [[None, "Tempo (min)", "Velocità (km/h)", "Pendenza %", "FC", "Lattato (mM)"]]
    rows += [[None, "basale", None, None, 62, 1.1]]
    rows += [[None, 4 * n + 4, v, 1, hr, la] for n, (v, la, hr) in enumerate(steps(KMH, 1))]
    rows += [[], [None, "Soglia aerobica", 13.3], [None, "Soglia anaerobica", 15.3]]
    path = save(folder / "referto.xlsx", rows)
    return path, [Right("Pina", "running", KMH, CURVES[1], rest=1.1, pulse=PULSE)]


@lab
def dutch_sheet_for_each_rider(folder):
    sheets = {"Uitleg": [["Vul per renner een tabblad in."]]}
    for curve, name in enumerate(["Proefje", "Nepper", "Verzinsel"]):
        sheets[name] = [["Trap", "Vermogen", "Trapfrequentie", "Hartslag", "Lactaat"]]
        sheets[name] += [
            [n + 1, w, 88 + n, hr, la] for n, (w, la, hr) in enumerate(steps(WATTS, curve))
        ]
    path = save(folder / "inspanningstest.xlsx", sheets)
    return path, [
        Right(who, "cycling", WATTS, CURVES[n], pulse=PULSE) for n, who in enumerate([*sheets][1:])
    ]


@lab
def swedish_skiers(folder):
    rows = [["Åkare", "Idrott", "Testdatum", "Hastighet", "Lutning", "Puls", "Laktat", "Borg"]]
    for curve, day in enumerate(["2026-05-20", "2026-09-22"]):
        rows += [
            ["Påhitt", "Rullskidor", day, comma(v), 3, hr, comma(la), 12]
            for v, la, hr in steps(KMH, curve)
        ]
    path = save(folder / "tröskel.txt", lines(rows, "\t").encode("utf-16"))
    return path, [Right("Påhitt", "ski", KMH, CURVES[n], pulse=PULSE) for n in (0, 1)]


@lab
def danish_rowers_wide(folder):
    rows = [["Roer", "Vægt", "Hvile", *(f"{load} W" for load in WATTS)]]
    rows += [[f"Prøve {n}", 80 + n, 0.7 + n / 10, *CURVES[n]] for n in range(3)]
    rows += [[], ["Gennemsnit", 81, 0.8, 0.97, 1.03, 1.4, 2.33, 4.2, 7.63]]
    path = save(folder / "laktat.xlsx", [["Laktatmålinger, ergometer"], [], *rows])
    return path, [
        Right(f"Prøve {n}", "rowing", WATTS, CURVES[n], rest=0.7 + n / 10) for n in range(3)
    ]


@lab
def swimmers_seven_times_200(folder):
    times = ["2:50.0", "2:44.5", "2:39.0", "2:33.2", "2:27.8", "2:21.4"]
    rows = [["Swimmer", "Rep", "200 m time", "Stroke rate", "HR", "BLa"]]
    rows += [
        ["Sam Sample", n + 1, t, 28 + 2 * n, hr, la]
        for n, (t, la, hr) in enumerate(steps(times, 2))
    ]
    speeds = [200 / (120 + float(time[2:])) for time in times]
    return save(folder / "step set.csv", rows), [
        Right("Sam", "swimming", speeds, CURVES[2], pulse=PULSE)
    ]


@lab
def rower_with_watts_and_split(folder):
    rows = [["Crew member", "Target W", "Avg W", "Split /500m", "SPM", "HR", "La-"]]
    actual = [load + offset for load, offset in zip(WATTS, [2, -1, 3, 0, -4, -9], strict=True)]
    for n, (watts, lactate, pulse) in enumerate(steps(actual, 3)):
        split = 500 * (2.8 / watts) ** (1 / 3)
        rows.append(
            [
                "Dummy",
                WATTS[n],
                watts,
                f"{split // 60:.0f}:{split % 60:04.1f}",
                18 + 2 * n,
                pulse,
                lactate,
            ]
        )
    return save(folder / "erg.csv", rows), [
        Right("Dummy", "rowing", actual, CURVES[3], pulse=PULSE)
    ]


@lab
def athletes_side_by_side(folder):
    rows = [["Watts", "Fakey", "Mocka", "Testa"]]
    rows += [[load, *(curve[n] for curve in CURVES[:3])] for n, load in enumerate(WATTS)]
    path = save(folder / "squad.xlsx", {"Lactate": rows})
    return path, [Right(who, "cycling", WATTS, CURVES[n]) for n, who in enumerate(rows[0][1:])]


@lab
def blocks_under_each_other(folder):
    rows = []
    for curve, name in enumerate(["Ida Invented", "Max Madeup"]):
        rows += [["Athlete", name], ["Date", "2026-03-18"], ["Speed", "Lactate", "HR"]]
        rows += [*map(list, steps(KMH, curve)), []]
    path = save(folder / "testday.xlsx", rows)
    return path, [
        Right(who, "running", KMH, CURVES[n], pulse=PULSE) for n, who in enumerate(["Ida", "Max"])
    ]


@lab
def pre_and_post_side_by_side(folder):
    rows = [["Name", "Nora Nobody"], [], ["January", None, None, None, "April"]]
    rows += [["Power", "Lactate", "HR", None, "Power", "Lactate", "HR"]]
    rows += [[*a, None, *b] for a, b in zip(steps(WATTS, 1), steps(WATTS, 2), strict=True)]
    path = save(folder / "nora.xlsx", rows)
    return path, [Right("Nora", "cycling", WATTS, CURVES[n], pulse=PULSE) for n in (1, 2)]


@lab
def metabolic_cart(folder):
    rows = [
        ["Last Name", "Specimen"],
        ["First Name", "Sue"],
        ["Weight (kg)", 64],
        ["Test date", "2026-01-27"],
        [],
    ]
    rows += [["t", "Phase", "WR", "V'O2", "V'CO2", "V'E", "HR", "La"]]
    rows += [["mm:ss", None, "W", "L/min", "L/min", "L/min", "/min", "mmol/L"]]
    for n, (load, lactate, pulse) in enumerate(steps(WATTS, 0)):
        for minute in (1, 2, 3):
            oxygen = round(0.45 + 0.0105 * load - 0.05 * (3 - minute), 2)
            gas = [oxygen, round(oxygen * (0.84 + 0.03 * n), 2), round(26 * oxygen)]
            row = [f"{3 * n + minute:02}:00", "Exercise", load, *gas, pulse - 2 * (3 - minute)]
            rows.append([*row, lactate if minute == 3 else None])
    return save(folder / "cpet.xlsx", rows), [
        Right("Sue", "cycling", WATTS, CURVES[0], pulse=PULSE)
    ]


@lab
def survey_database(folder):
    headings = [f"stage{n}_{what}" for n in range(1, 7) for what in ("speed", "hr", "lactate")]
    rows = [["record_id", "redcap_event_name", "sex", "weight_kg", *headings, "form_complete"]]
    right = []
    for curve, (who, event) in enumerate(
        [(101, "visit_1_arm_1"), (101, "visit_2_arm_1"), (102, "visit_1_arm_1")]
    ):
        cells = [cell for v, la, hr in steps(KMH, curve) for cell in (v, hr, la)]
        rows.append([who, event, 1, 66, *cells, 2])
        right.append(Right(str(who), "running", KMH, CURVES[curve], pulse=PULSE))
    return save(folder / "DATA_2026-06-01.csv", rows), right


@lab
def tidy_variable_and_value(folder):
    rows = [["participant", "workload", "variable", "value"]]
    for curve, who in enumerate(["p01", "p02"]):
        for load, lactate, pulse in steps(WATTS, curve):
            rows += [[who, load, "lactate", lactate], [who, load, "hr", pulse]]
    path = save(folder / "tidy.csv", rows)
    return path, [Right(who, "cycling", WATTS, CURVES[n]) for n, who in enumerate(["p01", "p02"])]


@lab
def triathletes_folder(folder):
    right = []
    for curve, (who, sport) in enumerate(
        [("Tri One", "bike"), ("Tri One", "run"), ("Tri Two", "run")]
    ):
        heading, loads = ("Power (W)", WATTS) if sport == "bike" else ("Speed (km/h)", KMH)
        rows = [
            ["Client", who],
            ["Date", f"2026-02-{20 + curve}"],
            [],
            [heading, "Heart rate", "Lactate"],
        ]
        save(
            folder / "tri" / f"{who} {sport}.xlsx",
            rows + [[x, hr, la] for x, la, hr in steps(loads, curve)],
        )
        right.append(
            Right(
                who, "cycling" if sport == "bike" else "running", loads, CURVES[curve], pulse=PULSE
            )
        )
    return folder / "tri", right


@lab
def german_form_with_recovery_beside(folder):
    rows = [["Laufbandstufentest"], ["Name, Vorname", "Muster, Erika"], ["geb.", "14.05.1999"]]
    rows += [["Untersuchungsdatum", "23.03.2026"], ["Ruhelaktat", 0.8], []]
    rows += [["Stufe", "v [km/h]", "HF", "Laktat", None, "Nachbelastung", "HF", "Laktat"]]
    after = [
        [None, "1 min", 160, 8.4],
        [None, "3 min", 128, 8.9],
        [None, "5 min", 112, 7.6],
        [],
        [],
        [],
    ]
    rows += [[n + 1, v, hr, la, *after[n]] for n, (v, la, hr) in enumerate(steps(KMH, 3))]
    path = save(folder / "Muster.xlsx", rows)
    return path, [Right("Muster", "running", KMH, CURVES[3], 0.8, [8.4, 8.9, 7.6], PULSE)]


@lab
def two_readings_and_their_mean(folder):
    rows = [["ID", "Watt", "Lactate 1", "Lactate 2", "Lactate mean", "Glucose (mmol/L)"]]
    rows += [
        ["X9", w, round(la - 0.1, 1), round(la + 0.1, 1), la, 5.1] for w, la, _ in steps(WATTS, 1)
    ]
    return save(folder / "duplicates.csv", rows), [Right("X9", "cycling", WATTS, CURVES[1])]


@lab
def american_treadmill(folder):
    mph = [6, 6.8, 7.6, 8.4, 9.2, 10]
    rows = [
        ["Runner", "Test Date", "Wt (lbs)", "Stage", "MPH", "Pace", "Grade", "HR", "RPE", "[La]"]
    ]
    for n, (speed, lactate, pulse) in enumerate(steps(mph, 2)):
        pace = f"{60 // speed:.0f}:{3600 / speed % 60:02.0f}"
        rows.append(
            ["Doe, Jo", "3/24/2026", 141, n + 1, speed, pace, "1%", pulse, 9 + 2 * n, lactate]
        )
    path = save(folder / "LT test.xlsx", rows)
    return path, [Right("Doe", "running", mph, CURVES[2], pulse=PULSE)]


@lab
def spanish_stages_across(folder):
    rows = [["Deportista", "Fulana de Tal"], ["Fecha", "19/05/2026"], ["Peso (kg)", 55], []]
    rows += [
        ["Escalón", 1, 2, 3, 4, 5, 6],
        ["Potencia (W)", *WATTS],
        ["W/kg", *(round(w / 55, 1) for w in WATTS)],
    ]
    rows += [["Frecuencia cardíaca", *PULSE], ["Lactato (mmol/l)", *CURVES[0]]]
    return save(folder / "prueba.xlsx", rows), [
        Right("Fulana", "cycling", WATTS, CURVES[0], pulse=PULSE)
    ]


@lab
def polish_code_page(folder):
    rows = [["Zawodnik", "Moc [W]", "HR", "LA [mmol/l]"]]
    for curve, who in enumerate(["Łucja Zmyślona", "Paweł Przykładowy"]):
        rows += [[who, w, hr, comma(la)] for w, la, hr in steps(WATTS, curve)]
    path = save(folder / "próba.csv", lines(rows, ";").encode("cp1250"))
    return path, [
        Right(who, "cycling", WATTS, CURVES[n], pulse=PULSE)
        for n, who in enumerate(["Łucja", "Paweł"])
    ]


@lab
def folder_for_each_athlete(folder):
    right = []
    for curve, (who, day) in enumerate(
        [("Alpha", "2026-01-15"), ("Alpha", "2026-04-16"), ("Beta", "2026-01-15")]
    ):
        rows = [["time", "kph", "bpm", "mmol"]]
        rows += [[f"{4 * n + 4}:00", v, hr, la] for n, (v, la, hr) in enumerate(steps(KMH, curve))]
        save(folder / "athletes" / who / f"{day}.csv", rows)
        right.append(Right(who, "running", KMH, CURVES[curve], pulse=PULSE))
    return folder / "athletes", right
