"""Step tests for the threshold tests and benchmarks: typed, simulated and real."""

import csv
from itertools import groupby

import numpy as np
import openpyxl

from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.problems import Place

# The lactate rise from 0 at the first stage to 1 at the last, for a steepness from 0 to 1.
# Only the first family is the robust model's own.
FAMILIES = {
    "exponential": lambda t, s: np.exp((2.5 + 4 * s) * t),
    "power": lambda t, s: t ** (2 + 2.5 * s),
    "elbow": lambda t, s: np.logaddexp(0, (t - 0.4 - 0.3 * s) / 0.06),
    "sigmoid": lambda t, s: 1 / (1 + np.exp(-(t - 0.8 - 0.2 * s) / 0.14)),
    "early dip": lambda t, s: t ** (2.5 + s) + 0.07 * np.exp(-6 * t),
}


def lactate_settings(**keys):
    return LactateSettings(
        kind="lactate", data="data", subject="id", intensity="load", lactate="lactate", **keys
    )


def step_test(loads, lactate, heart_rates=None, recovery=(), subject="1", test="", **fields):
    """Load 0 is rest. Sample i has its lactate in cell B<i> and its heart rate in C<i>."""
    rows = zip(loads, lactate, heart_rates or [None] * len(loads), strict=True)
    samples = [
        Sample(
            "stage" if load else "rest",
            float(load) or None,
            None if value is None else float(value),
            Place("data.csv", cell=f"B{i}"),
            measures={} if rate is None else {"heart_rate": rate},
            intensity_place=Place("data.csv", cell=f"A{i}"),
            measure_places={"heart_rate": Place("data.csv", cell=f"C{i}")},
        )
        for i, (load, value, rate) in enumerate(rows)
    ]
    samples += [
        Sample("recovery", None, value, Place("data.csv"), minutes_after=minutes)
        for minutes, value in recovery
    ]
    return StepTest(subject, test, tuple(samples), Place("data.csv"), **fields)


def true_curve(family, random, first, last):
    """Lactate by load: 0.7 to 1.5 mmol/L at the first stage, and 5 to 11 at the last."""
    steepness, low, high = random.uniform([0, 0.7, 5], [1, 1.5, 11])
    start, end = FAMILIES[family](np.array([0.0, 1.0]), steepness)
    low += 0.5 * (family == "early dip")

    def curve(load):
        rise = FAMILIES[family]((load - first) / (last - first), steepness)
        return low + (high - low) * (rise - start) / (end - start)

    return curve


def with_noise(lactate, random, scale=1.0):
    """The default sample error, rounded as a hand-held meter rounds."""
    error = scale * np.hypot(0.15, 0.05 * lactate) * random.standard_normal(len(lactate))
    return np.maximum(lactate + error, 0.2).round(1)


def cycling_tests(path):
    header, *rows = openpyxl.load_workbook(path, data_only=True).worksheets[0].values
    loads = [125, 175, 225, 250, 275, 300, 325, 350, 375]
    tests = []
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        read = {x: row[f"lac.{x}"] for x in loads if isinstance(row[f"lac.{x}"], int | float)}
        subject = str(int(row["subject"]))
        tests.append(step_test(list(read), read.values(), subject=subject, test=row["timepoint"]))
    return [(test, lactate_settings()) for test in tests]


def dublin_tests(path):
    with path.open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: (row["test"], float(row["intensity"])))
    tests = []
    for name, group in groupby(rows, lambda row: row["test"]):
        stages = list(group)
        columns = [
            [float(row[key]) if row[key] not in ("", "NA") else None for row in stages]
            for key in ("intensity", "lactate", "heart_rate")
        ]
        test = step_test(*columns, subject=stages[0]["athlete"], test=name)
        tests.append((test, lactate_settings(sport=stages[0]["sport"], unit=stages[0]["unit"])))
    return tests
