"""Methods that ask where the curve reaches a lactate level."""

from functools import partial

import numpy as np

from stagewise.analyses.lactate.compute.curves.solving import TINY, Curve
from stagewise.analyses.lactate.compute.methods.answer import Answer, OutOfRangeError
from stagewise.analyses.lactate.compute.methods.tangents import lt_ratio
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.data.table import Floats


def fixed(stages: Stages, level: float) -> Answer:
    return reaching(stages, stages.curve, np.array([level], float))


def baseline(stages: Stages, rise: float) -> Answer:
    return _rising_from(stages, stages.curve, stages.curve.grid[0], stages.baseline, rise)


def above_lowest(stages: Stages, rise: float) -> Answer:
    """A rise over the robust curve's lowest value. A cubic's is mostly an artefact of its shape."""
    curve = stages.fit("robust")
    lowest, measured = curve.values.min(axis=1), curve.values[0]
    answer = _rising_from(stages, curve, curve.grid[measured.argmin()], lowest, rise)
    shown = curve.grid <= answer.intensity[0] + 0.1 * (curve.grid[-1] - curve.grid[0])
    own_curve = (curve.grid[shown][::2], measured[shown][::2])
    return Answer(answer.intensity, (*answer.construction, own_curve), float(lowest[0] + rise))


def dickhuth(stages: Stages) -> Answer:
    start = lt_ratio(stages).intensity
    stages.need_support(stages.curve, start[0])
    return _rising_from(stages, stages.curve, start[0], stages.curve.height(start), 1.5)


def _rising_from(stages: Stages, curve: Curve, load: float, base: Floats, rise: float) -> Answer:
    answer = reaching(stages, curve, base + rise)
    found = answer.intensity[0]
    step = ([load, found, found], [base[0], base[0], base[0] + rise])
    return Answer(answer.intensity, (*answer.construction, step))


def reaching(stages: Stages, curve: Curve, levels: Floats) -> Answer:
    """Where the curve reaches each row's level. Refuses what the test does not cover."""
    level, highest = float(levels[0]), max(stages.measured.tolist())
    find = partial(Curve.reaches, level=levels)
    if level > highest + TINY:
        raise OutOfRangeError("not_reached", find, level=round(level, 2), highest=highest)
    found = find(curve)
    if found[0] > stages.loads[-1] + TINY:
        raise OutOfRangeError("curve_not_reaching", find, level=round(level, 2))
    if found[0] < stages.loads[0] - TINY:
        raise OutOfRangeError("above_from_start", find, level=round(level, 2))
    return Answer(found, (([stages.loads[0], found[0]], [level, level]),))
