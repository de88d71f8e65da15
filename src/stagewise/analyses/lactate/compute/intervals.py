"""From draws to 95% intervals."""

import math
from dataclasses import replace

import numpy as np

from stagewise.analyses.lactate.compute.curves.draws import DRAWS
from stagewise.analyses.lactate.compute.curves.robust import sample_sd
from stagewise.analyses.lactate.compute.results import DrawnCurve, Threshold
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.data.table import Floats

_Z = 1.96


def interval(intensity: Floats) -> tuple[float, float]:
    """The middle 95% of the draws that have an answer, stretched to hold the estimate."""
    estimate, drawn = float(intensity[0]), intensity[1:]
    answers = np.sort(drawn)
    count = int(answers.searchsorted(np.nan))
    if count < len(drawn) / 4:
        return -math.inf, math.inf
    tail = int(0.025 * count) - 1
    return min(float(answers[tail]), estimate), max(float(answers[count - 1 - tail]), estimate)


def drawn_curve(stages: Stages, lt1: Threshold, lt2: Threshold) -> DrawnCurve:
    curve = stages.curve
    middle, sd = _mean_and_sd(curve.values)
    chosen, gaps = curve.values[0].copy(), stages.unsupported(curve)
    drawn = DrawnCurve(curve.name, curve.grid, chosen, *_around(chosen, middle, sd), gaps)
    if not (lt1.intensity and lt1.method.startswith("rise_")) or curve.name == "robust":
        return drawn
    # The robust curve up to LT1 and the chosen one from LT2 on, with room to pass without a kink.
    # Where the chosen curve has a gap around LT1, the robust one bridges all of it.
    grid, robust = curve.grid, stages.true_curves
    start = next((end for begin, end in gaps if begin < lt1.intensity < end), lt1.intensity)
    width = max((lt2.intensity or grid[-1]) - start, 0.15 * (grid[-1] - grid[0]))
    way = np.clip((grid - start) / width, 0, 1)
    share = way * way * (3 - 2 * way)
    joined, middle, sd = (
        first + share * (second - first)
        for first, second in zip(
            (robust[0], *_mean_and_sd(robust)), (chosen, middle, sd), strict=True
        )
    )
    gaps = tuple(gap for gap in gaps if gap[1] > start)
    for_athlete = DrawnCurve(curve.name, grid, joined, *_around(joined, middle, sd), gaps)
    return replace(drawn, for_athlete=for_athlete)


def sample_ranges(stages: Stages, loads: Floats) -> tuple[Floats, Floats, Floats]:
    """The curve at loads within the tested range, and the 95% range for a new sample there."""
    fitted, middle = stages.curve.at(loads), stages.model.at(stages.axis.scaled(loads))
    curve_sd = np.interp(loads, stages.axis.grid, _mean_and_sd(stages.true_curves)[1])
    error = stages.model.noise * sample_sd(middle, stages.settings.sample_error)
    low, high = _around(fitted, middle, np.hypot(curve_sd, error))
    # An analyser shows nothing below its floor.
    return fitted, low, np.maximum(high, stages.settings.floor or 0)


def _mean_and_sd(curves: Floats) -> tuple[Floats, Floats]:
    """Over the draws, at each load."""
    drawn = curves[1:].T
    mean = drawn.sum(axis=1) / DRAWS
    return mean, np.sqrt(np.maximum(np.vecdot(drawn, drawn) / DRAWS - mean**2, 0))


def _around(fitted: Floats, middle: Floats, sd: Floats) -> tuple[Floats, Floats]:
    low = np.maximum(middle - _Z * sd, 0)
    return np.minimum(low, fitted), np.maximum(middle + _Z * sd, fitted)
