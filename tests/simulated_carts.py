"""Simulated exports of metabolic carts. `python tests/simulated_carts.py` writes the example."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

LOADS = (100, 140, 180, 220, 260, 300)
LACTATE = (1.0, 1.1, 1.5, 2.4, 4.1, 7.6)


@dataclass
class Breaths:
    time: np.ndarray
    load: np.ndarray
    vo2: np.ndarray
    vco2: np.ndarray
    ve: np.ndarray
    hr: np.ndarray

    def rows(self):
        return zip(*(each.tolist() for each in vars(self).values()), strict=True)


def steady_vo2(watts):
    return 450 + 10.5 * watts


def breaths(loads=LOADS, seconds=240, start=60, seed=0, noise=0.0, every=2.5, after=60):
    """VO2 closes in on `steady_vo2` with a time constant of 20 s."""
    rng = np.random.default_rng(seed)
    time = np.arange(2, start + seconds * len(loads) + after, every)
    time = np.round(time + rng.uniform(-0.2, 0.2, len(time)) * every)
    load = np.array([0, *loads, 0.0])[
        np.clip(np.ceil((time - start) / seconds), 0, len(loads) + 1).astype(int)
    ]
    felt = np.zeros(len(time))
    for at in range(1, len(time)):
        felt[at] = load[at] + (felt[at - 1] - load[at]) * np.exp((time[at - 1] - time[at]) / 20)
    share, depth = felt / max(loads), 1 + noise * rng.normal(size=len(time))
    vo2 = steady_vo2(felt) * depth
    vco2 = vo2 * (
        0.85 + 0.45 * np.maximum(share - 0.58, 0) + noise / 4 * rng.normal(size=len(time))
    )
    ve = vco2 / 1000 * (25 + 8 * (1 - share) ** 3 + 45 * np.maximum(share - 0.82, 0))
    ve *= 1 + noise / 2 * rng.normal(size=len(time))
    return Breaths(time, load, vo2.round(), vco2.round(), ve.round(1), (70 + 115 * share).round())


def clock(seconds, hours=False):
    minutes, seconds = divmod(round(seconds), 60)
    return (
        f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    )


def cosmed(b, last="", first="", born="", day="", loads=True):
    head = [["Last Name", last], ["First Name", first], ["D.O.B.", born], ["Test date", day]]
    table = [
        ["t", "VE", "VO2", "VCO2", "HR", "Power"],
        ["s", "L/min", "mL/min", "mL/min", "bpm", "Watt"],
        *([clock(t, True), ve, o, c, hr, w * loads] for t, w, o, c, ve, hr in b.rows()),
    ]
    return [[*(head[at] if at < 4 else ["", ""]), "", *row] for at, row in enumerate(table)]


def cortex(b, last="", first="", born="", day=""):
    return [
        *(["Nachname", last], ["Vorname", first], ["Geburtsdatum", born], ["Startzeit", day]),
        ["t", "W", "V'O2", "V'CO2", "V'E", "HF", "P"],
        ["h:mm:ss", "kcal", "L/min", "L/min", "L/min", "/min", "W"],
        *([clock(t, True), 7, o / 1e3, c / 1e3, ve, hr, w] for t, w, o, c, ve, hr in b.rows()),
    ]


def zan(b, last="", first="", born="", day=""):
    names = {"Zeit": 1000, "Last": 1, "Vex": 1000, "tex": 1000, "tin": 1000, "VO2": 1000}
    names |= {"VCO2": 1000, "HR": 1}
    return [
        *(["[person]"], [f"name={last}"], [f"vorname={first}"], [f"geburtstag={born}"]),
        ["[parameter]"],
        *([f"P={at}", scale, name] for at, (name, scale) in enumerate(names.items())),
        ["[Data]"],
        *(
            [f"B{at}=1", t * 1000, w, round(ve * 1000 / 30), 1000, 1000, o, c, hr]
            for at, (t, w, o, c, ve, hr) in enumerate(b.rows(), 1)
        ),
        ["[Start]"],
    ]


def parvo(b, last="", first="", born="", day=""):
    return [
        ["Name", f"{last}, {first}"],
        ["STPD to BTPS", 1.25],
        ["TIME ", "HR ", "VO2 ", "VCO2 ", "VE "],
        ["", "", "STPD", "STPD", "STPD"],
        ["min", "bpm", "L/min", "L/min", "L/min"],
        *([t / 60, hr, o / 1e3, c / 1e3, ve / 1.25] for t, _, o, c, ve, hr in b.rows()),
        *(["Events"], [1.0, "start"]),
    ]


def vyntus(b, number=""):
    return [
        ["ID-nummer:", number],
        ["Tid", "Last", "HF", "V'O2", "V'CO2", "V'E"],
        ["min", "W", "1/min", "mL/min", "mL/min", "L/min"],
        *([clock(t), w, hr, o, c, ve] for t, w, o, c, ve, hr in b.rows()),
    ]


def mgc(b):
    return [
        ["Time", "Work", "VO2", "VO2", "VCO2", "VE BTPS", "HR"],
        *([clock(t), w, o / 80, o, c, ve, hr] for t, w, o, c, ve, hr in b.rows()),
    ]


MAKERS = {"COSMED": cosmed, "Cortex": cortex, "ZAN": zan, "Parvo": parvo, "Vyntus": vyntus}
MAKERS["MGC"] = mgc


def write(path, rows, separator="\t", decimal=".", encoding="utf-8"):
    def text(cell):
        if isinstance(cell, str):
            return f'"{cell}"' if separator in cell else cell
        return f"{cell:.9g}".replace(".", decimal)

    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (separator.join(map(text, row)) + "\n" for row in rows)
    path.write_bytes("".join(lines).encode(encoding))
    return path


def write_example(folder):
    rows = [["id", "name", "date", "weight", "watts", "lactate"]]
    tests = [
        ("C1", "Sim", "Ulated", "2026-03-02", 72, 0),
        ("C2", "Fic", "Tional", "2026-03-03", 61, -40),
    ]
    for seed, (subject, first, last, day, mass, shift) in enumerate(tests):
        loads = [load + shift for load in LOADS]
        rows += [
            [subject, f"{first} {last}", day, mass, *each]
            for each in zip(loads, LACTATE, strict=True)
        ]
        maker = (cosmed, cortex)[seed]
        steps = breaths(loads, seed=seed, noise=0.04, every=5)
        write(folder / "carts" / f"{subject}_{day}.csv", maker(steps, last, first, day=day), ",")
        ramp = breaths(range(60, 350 + shift, 10), 20, seed=seed, noise=0.03, every=5)
        write(folder / "carts" / f"{subject}_max.csv", maker(ramp, last, first, day=day), ",")
    write(folder / "simulated-tests.csv", rows, ",")


if __name__ == "__main__":
    write_example(Path(__file__).parent.parent / "examples" / "carts")
