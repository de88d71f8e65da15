"""Thresholds past the tested range, as a study sees them. No athlete is ever shown these values.

Those who improve most are the ones who outgrow the protocol, so leaving them out hides a change.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from stagewise.analyses.lactate.compute.assays import assays_of
from stagewise.analyses.lactate.compute.curves.solving import Curve
from stagewise.analyses.lactate.compute.methods.answer import OutOfRangeError
from stagewise.analyses.lactate.compute.methods.registry import solve
from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.censored import Censored, Draws, censored
from stagewise.data.table import Floats, Value
from stagewise.result import CannotAnswerError
from stagewise.stats.imputation.chains import impute, overburdened_levels

_OUT_OF_RANGE = {"not_reached", "curve_not_reaching", "above_from_start", "slope_not_met"}
# As a share of the tested range: past this, the curve's prior says more than its samples.
FAR = 0.3
_FIRST_PART = 0.25
_ONWARD = np.linspace(0, 1, 41)[1:]


def is_unreached(threshold: Threshold | None) -> bool:
    return bool(threshold and threshold.reason and threshold.reason.code in _OUT_OF_RANGE)


def load_cell(result: TestResult, threshold: Threshold | None, settings: LactateSettings) -> Value:
    """The threshold's load, as a cell of the `tests` table."""
    if threshold is None:
        return None
    if is_unreached(threshold):
        return censored(partial(_draws, result.test, threshold.method, settings))
    return threshold.intensity


def cell_at(threshold: Threshold | None, value: float | None) -> Value:
    """A value read at a threshold, such as the heart rate, as a cell: censored if unreached."""
    return censored() if is_unreached(threshold) else value


def _draws(test: StepTest, method: str, settings: LactateSettings) -> Draws | None:
    stages = Stages(test, assays_of(test, settings), settings, drawn=True)
    try:
        stages.need(3)
        solve(method, stages)
    except OutOfRangeError as beyond:
        return _continued(stages, beyond)
    except CannotAnswerError:
        pass
    return None


def _continued(stages: Stages, beyond: OutOfRangeError) -> Draws | None:
    """Where each draw of the robust curve has the threshold, if the test goes on at one end."""
    first, last = stages.loads[[0, -1]]
    below = beyond.find(stages.curve)[0] < first
    if below and first <= 0:
        return None
    # Loads stay above 0, so that a study may take their logarithm.
    end, reach = (first, -0.9 * first) if below else (last, last - first)
    grid = np.sort(np.concatenate([stages.axis.grid, end + reach * _ONWARD]))

    def continued(curves: Callable[[Floats], Floats], loads: Floats) -> Floats:
        """The model expects a test to start on the flat, so backwards it would level off too soon.
        There, a straight line carries on the curve's first part.
        """
        t = stages.axis.scaled(loads)
        if not below:
            return curves(t)
        values = curves(np.append(np.maximum(t, 0), [0, _FIRST_PART]))
        slope = (values[..., -1:] - values[..., -2:-1]) / _FIRST_PART
        return values[..., :-2] + slope * np.minimum(t, 0)

    mean_curve = partial(continued, stages.model.at)
    curves = np.vstack([mean_curve(grid), continued(stages.model.draw, grid)])
    found = beyond.find(Curve("robust", mean_curve, grid, curves))[1:]
    outward = (found - end) / reach
    # A draw with no threshold on the longer curve has it somewhere further out, or at the far end.
    outward = np.clip(np.nan_to_num(outward, nan=1), -(last - first) / abs(reach), 1)
    far = bool(np.median(outward) * abs(reach) > FAR * (last - first) or np.median(outward) == 1)
    if far:
        # All that is left is a limit. The study's model decides among the loads past it.
        nearest = 0 if below else min(np.quantile(outward, 0.02), FAR)
        ranks = outward.argsort(kind="stable").argsort() / len(outward)
        outward = nearest + ranks * (1 if below else 2)
    return Draws(end + reach * outward, far)


@dataclass(frozen=True)
class Summary:
    n: int
    """Measured and unreached."""
    unreached: int
    mean: float
    """With the unreached imputed, as is `sd`. NaN where the data cannot carry that."""
    sd: float
    mean_measured: float


def summaries(
    cells: Sequence[Value], subjects: Sequence[str], groups: Sequence[str], times: Sequence[str]
) -> dict[tuple[str, str], Summary]:
    """Mean and SD by group and time. The arguments have an entry for each test."""
    measured = np.array([np.nan if isinstance(c, Censored) else c for c in cells], dtype=float)
    draws = {row: c.draws for row, c in enumerate(cells) if isinstance(c, Censored) and c.draws}
    completed = _completed(measured, draws, subjects, groups, times) if draws else measured[None]
    members: dict[tuple[str, str], list[int]] = {}
    for row, cell in enumerate(zip(groups, times, strict=True)):
        members.setdefault(cell, [])
        if row in draws or not math.isnan(measured[row]):
            members[cell].append(row)
    found = {}
    for cell, rows in members.items():
        values, known = completed[:, rows], measured[[row for row in rows if row not in draws]]
        # The mean of one value would show an athlete's imputed threshold.
        usable = len(rows) > 1 or len(known) == 1
        found[cell] = Summary(
            len(rows),
            len(rows) - len(known),
            float(values.mean()) if usable else math.nan,
            math.sqrt(values.var(axis=1, ddof=1).mean()) if len(rows) > 1 else math.nan,
            float(known.mean()) if len(known) else math.nan,
        )
    return found


def _completed(
    measured: Floats,
    draws: dict[int, Draws],
    subjects: Sequence[str],
    groups: Sequence[str],
    times: Sequence[str],
) -> Floats:
    """Imputations by tests. Someone who changed group counts as a subject in each."""
    who, people = pd.MultiIndex.from_arrays([groups, subjects]).factorize()
    when, levels = pd.factorize(np.array(times, dtype=object))
    group, names = pd.factorize(people.get_level_values(0))
    values = np.full((len(people), len(levels)), np.nan)
    values[who, when] = measured
    unreached = {(int(who[row]), int(when[row])): drawn for row, drawn in draws.items()}
    too_much = overburdened_levels(values, unreached, group)
    unreached = {cell: drawn for cell, drawn in unreached.items() if cell[1] not in too_much}
    between = np.repeat(np.eye(len(names))[group, None], len(levels), axis=1)
    return impute(values, unreached, between)[:, who, when]
