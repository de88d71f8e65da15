"""From draws to 95% intervals."""

import math

import numpy as np

from stagewise.analysis.lactate.curves.robust import sample_sd
from stagewise.analysis.lactate.results import DrawnCurve
from stagewise.analysis.lactate.stages import Stages
from stagewise.data.table import Floats

_Z = 1.96


def interval(intensity: Floats) -> tuple[float, float]:
    """The middle 95% of the draws that have an answer, stretched to hold the estimate."""
    estimate, drawn = float(intensity[0]), intensity[1:]
    answers = np.sort(drawn[~np.isnan(drawn)])
    if len(answers) < len(drawn) / 4:
        return -math.inf, math.inf
    tail = int(0.025 * len(answers)) - 1
    return min(float(answers[tail]), estimate), max(float(answers[-1 - tail]), estimate)


def drawn_curve(stages: Stages) -> DrawnCurve:
    curve = stages.curve
    middle, sd = curve.values[1:].mean(axis=0), curve.values[1:].std(axis=0)
    low, high = _around(curve.values[0], middle, sd)
    return DrawnCurve(
        curve.name, curve.grid, curve.values[0].copy(), low, high, stages.unsupported(curve)
    )


def sample_ranges(stages: Stages, loads: Floats) -> tuple[Floats, Floats, Floats]:
    """The curve at loads within the tested range, and the 95% range for a new sample there."""
    fitted, middle = stages.curve.at(loads), stages.model.at(stages.scaled(loads))
    curve_sd = np.interp(loads, stages.grid, stages.true_curves.std(axis=0))
    error = stages.model.noise * sample_sd(middle, stages.settings.sample_error)
    low, high = _around(fitted, middle, np.hypot(curve_sd, error))
    # An analyser shows nothing below its floor.
    return fitted, low, np.maximum(high, stages.settings.floor or 0)


def _around(fitted: Floats, middle: Floats, sd: Floats) -> tuple[Floats, Floats]:
    low = np.maximum(middle - _Z * sd, 0)
    return np.minimum(low, fitted), np.maximum(middle + _Z * sd, fitted)
