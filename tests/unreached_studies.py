"""Simulated training studies whose protocol misses thresholds, for the tests and the benchmark."""

import numpy as np
import pandas as pd
from step_tests import true_curve, with_noise

STEP = 25


def ends_early(spare=0):
    """All of a rider's tests end `spare` stages after their first test passed 4 mmol/L."""
    return lambda threshold, peak, random: np.arange(125, threshold + (1 + spare) * STEP, STEP)


def starts_late(threshold, peak, random):
    """All of a rider's tests start near their first test's threshold, in half steps."""
    first = round(threshold - random.uniform(-15, 35))
    return np.arange(first, max(peak, first + 3 * STEP), STEP / 2)


def training_study(random, family, protocol, gain, gain_sd, riders=16, visits=2):
    """A row for each stage, and the true powers at 4 mmol/L as riders by visits.

    Training moves a rider's whole curve by `gain` W on average, and each day by 5 W more or less.
    """
    fine, rows, truth = np.arange(180.0, 500), [], np.empty((riders, visits))
    for rider in range(riders):
        peak = random.normal(340, 30)
        curve = true_curve(family, random, 100, peak)
        response = random.normal(gain, gain_sd) * np.linspace(0, 1, visits)
        shifts = response + random.normal(0, 5, visits)
        truth[rider] = np.interp(4, curve(fine), fine) + shifts
        loads = protocol(truth[rider, 0], peak, random)
        for visit, shift in enumerate(shifts):
            exact = np.minimum(curve(np.maximum(loads - shift, 100)), 18)
            stages = zip(loads, with_noise(exact, random), strict=True)
            rows += [(f"R{rider}", visit, *stage) for stage in stages]
    return pd.DataFrame(rows, columns=["id", "visit", "load", "lactate"]), truth
