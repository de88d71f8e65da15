"""Whether a test's readings can be believed. docs/reference/held-tests.md lists the limits."""

from itertools import groupby, pairwise
from statistics import fmean, median

import numpy as np

from stagewise.analyses.lactate.compute.assays import Assay, stage_means
from stagewise.analyses.lactate.compute.curves.robust import sample_sd
from stagewise.analyses.lactate.settings import LactateSettings, SampleError
from stagewise.data.table import Floats
from stagewise.measures import MEASURES
from stagewise.spec.units import KMH_PER_INTENSITY

# In mmol/L. A difference must pass both its limit and ERRORS times its own sample error.
POSSIBLE = 0.2, 30.0
FALL = 0.9
EARLY_DIP = 2.5
BUMP = 0.8
LEAP, LEAP_RATIO = 8.0, 5
ERRORS = 3.5

# Beyond any human's sustained effort.
MOST_WATTS = 1500
MOST_KMH = {"cycling": 90, "running": 36, "rowing": 30, "kayak": 30, "swimming": 10}
MOST_KMH |= {"skiing": 60, "roller_skiing": 60}


def is_possible(assay: Assay) -> bool:
    lowest = 0 if assay.sample.at_most else POSSIBLE[0]
    return assay.lactate > 0 and lowest <= assay.lactate <= POSSIBLE[1]


def stray_loads(loads: list[float], settings: LactateSettings) -> set[float]:
    """Of distinct rising loads, those that nobody can hold or that lie far from the others."""
    kmh = KMH_PER_INTENSITY.get(settings.unit)
    most = MOST_KMH[settings.sport] / kmh if kmh else MOST_WATTS
    if settings.unit == "%":
        return {load for load in loads if load > MEASURES["incline"].plausible[1]}
    stray = {load for load in loads if not 0 < load <= most}
    if len(loads) >= 3 and not stray:
        steps = [high - low for low, high in pairwise(loads)]
        if steps[-1] > 5 * median(steps[:-1]) and loads[-1] > 1.5 * loads[-2]:
            stray.add(loads[-1])
        elif steps[0] > 2.5 * median(steps[1:]) and loads[1] > 4 * loads[0]:
            stray.add(loads[0])
    return stray


def follows_a_curve(stages: list[Assay], error: SampleError) -> bool:
    """Whether lactate bends upwards, apart from a dip at the start and a plateau at the end."""
    if len(stages) < 2:
        return True
    x, y = stage_means(np.array([a.load for a in stages]), np.array([a.lactate for a in stages]))
    sd = sample_sd(y, error)
    return not (_repeats_differ(stages, error) or _falls(y, sd) or _leaps(y) or _bumps(x, y, sd))


def rest_is_high(rest: Assay, stages: list[Assay]) -> bool:
    return bool(stages) and rest.lactate > fmean(a.lactate for a in stages[:2]) + EARLY_DIP


def _repeats_differ(stages: list[Assay], error: SampleError) -> bool:
    for _, group in groupby(stages, key=lambda assay: assay.load):
        values = [assay.lactate for assay in group]
        if max(values) - min(values) > FALL:
            sd = sample_sd(np.array([min(values), max(values)]), error)
            if max(values) - min(values) > ERRORS * np.hypot(*sd):
                return True
    return False


def _falls(y: Floats, sd: Floats) -> bool:
    fall = y[:, None] - y
    limit = np.maximum(FALL, ERRORS * np.hypot(sd[:, None], sd))
    # A start that is raised by nerves or the warm-up clears over the first half of the test.
    lowest = int(y.argmin())
    if lowest <= len(y) / 2 and lowest < len(y) - 1:
        for start in range(lowest):
            if y[start] <= y[: start + 1].min() + sd[start]:
                limit[start] = np.maximum(limit[start], EARLY_DIP)
    return bool(np.triu(fall > limit).any())


def _leaps(y: Floats) -> bool:
    return bool(((np.diff(y) > LEAP) & (y[1:] > LEAP_RATIO * y[:-1])).any())


def _bumps(x: Floats, y: Floats, sd: Floats) -> bool:
    """A sample far above the line between its neighbours, after which the curve steepens again."""
    share = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
    excess = y[1:-1] - (1 - share) * y[:-2] - share * y[2:]
    spread = np.sqrt(sd[1:-1] ** 2 + ((1 - share) * sd[:-2]) ** 2 + (share * sd[2:]) ** 2)
    bumps = np.flatnonzero(excess > np.maximum(BUMP, ERRORS * spread))
    return bool(len(bumps) and (excess < -2 * spread)[bumps[0] :].any())
