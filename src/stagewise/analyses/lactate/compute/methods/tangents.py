"""Methods that ask where a line touches the curve."""

from functools import lru_cache, partial

import numpy as np

from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.compute.curves.solving import TINY, Curve
from stagewise.analyses.lactate.compute.methods.answer import Answer, Line, OutOfRangeError, inside
from stagewise.analyses.lactate.compute.methods.breakpoints import log_log
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError
from stagewise.spec.units import KMH_PER_INTENSITY


def dmax(stages: Stages) -> Answer:
    curve = stages.fit("cubic")
    return _below_chord(
        stages, curve, stages.each(stages.loads[0]), stages.means[:, 0], stages.means[:, -1]
    )


def mod_dmax(stages: Stages) -> Answer:
    curve = stages.fit("cubic")
    # In floats, 1.4 - 1.0 is less than 0.4.
    rises = np.diff(stages.means) >= 0.4 - TINY
    if not rises[0].any():
        raise CannotAnswerError("no_rise")
    first = rises.argmax(axis=1)
    start = np.where(rises.any(axis=1), stages.loads[first], np.nan)
    return _below_chord(
        stages, curve, start, stages.means[np.arange(stages.rows), first], stages.means[:, -1]
    )


def exp_dmax(stages: Stages) -> Answer:
    curve = stages.fit("exponential")
    return _below_chord(
        stages, curve, stages.each(stages.loads[0]), curve.values[:, 0], curve.values[:, -1]
    )


def log_mod_dmax(stages: Stages, curve_name: str) -> Answer:
    start = log_log(stages).intensity
    start = np.where(np.isfinite(start), start, np.nan)
    curve = stages.fit(curve_name)
    return _below_chord(stages, curve, start, curve.height(start), stages.means[:, -1])


@lru_cache(maxsize=1)
def lt_ratio(stages: Stages) -> Answer:
    curve, origin = stages.curve, np.zeros(1)
    if stages.loads[0] <= 0:
        raise CannotAnswerError("no_logarithm")
    found = inside(curve.touched_from(origin, origin), "ratio_lowest_at_end")
    ends = stages.loads[[0, -1]]
    return Answer(found, ((ends, ends * curve.lactate_at(found[0]) / found[0]),))


def slope_per_kmh(stages: Stages, slope: float) -> Answer:
    if stages.settings.sport != "running" or stages.settings.unit not in KMH_PER_INTENSITY:
        raise CannotAnswerError("running_only")
    slope *= KMH_PER_INTENSITY[stages.settings.unit]
    find = partial(Curve.has_slope, slope=stages.each(slope))
    found = find(stages.curve)
    if not np.isfinite(found[0]):
        raise OutOfRangeError("slope_not_met", find)
    return Answer(found, (_tangent(stages.curve, found[0], slope),))


def stegmann(stages: Stages) -> Answer:
    curve, (minutes, lactate) = stages.curve, stages.recovery
    if not len(minutes):
        raise CannotAnswerError("no_recovery_samples")
    if stages.fitted[-1].sample.intensity != nominal_loads(stages.test)[-1]:
        raise CannotAnswerError("no_last_reading")
    last = stages.means[:, -1]
    back = _back_at_zero(np.append(0, minutes), np.column_stack([last, lactate]) - last[:, None])
    if back[0] == 0:
        raise CannotAnswerError("no_rise_in_recovery")
    inside(back, "recovery_too_short")
    # A draw that is still high at the last recovery sample is back no sooner than then.
    back = np.clip(back, 1e-6, minutes[-1])
    start = stages.loads[-1] + stages.load_per_minute * back
    found = inside(curve.touched_from(start, last), "no_tangent")
    return Answer(found, (([found[0], start[0]], [curve.lactate_at(found[0]), last[0]]),))


def _back_at_zero(minutes: Floats, excess: Floats) -> Floats:
    """When each row last falls back to 0: 0 if it never rose, inf if it is still above."""
    above = excess > TINY
    cell = np.minimum(len(minutes) - 1 - above[:, ::-1].argmax(axis=1), len(minutes) - 2)
    before, after = excess[range(len(cell)), cell], excess[range(len(cell)), cell + 1]
    time = minutes[cell] + np.diff(minutes)[cell] * before / np.maximum(before - after, TINY)
    return np.where(above[:, -1], np.inf, np.where(above.any(axis=1), time, 0))


def _below_chord(
    stages: Stages, curve: Curve, start: Floats, start_lactate: Floats, end_lactate: Floats
) -> Answer:
    """The point furthest below a chord to the last stage is where the curve runs parallel to it."""
    end = curve.grid[-1]
    slope = (end_lactate - start_lactate) / (end - start)
    found = inside(curve.has_slope(slope), "not_below_chord")
    depth = (
        start_lactate
        + slope * (np.minimum(np.maximum(found, start), end) - start)
        - curve.height(found)
    )
    found[~((found > start) & (depth > 1e-6) & (slope > 0))] = np.nan
    inside(found, "not_below_chord")
    stages.need_support(curve, found[0])
    chord = ([start[0], end], [start_lactate[0], end_lactate[0]])
    return Answer(found, (chord, _tangent(curve, found[0], slope[0])))


def _tangent(curve: Curve, load: float, slope: float) -> Line:
    first, last = curve.grid[0], curve.grid[-1]
    ends = np.array(
        [max(load - 0.2 * (last - first), first), min(load + 0.2 * (last - first), last)]
    )
    return (ends, curve.lactate_at(load) + slope * (ends - load))
