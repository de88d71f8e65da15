"""Makes one series of a test's samples: which are stages, and how long they last."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from operator import attrgetter
from statistics import mode
from typing import Literal

import numpy as np

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import Sample
from stagewise.analyses.lactate.reading.samples import RowSample
from stagewise.data.cells import or_none
from stagewise.data.doubts import Doubt
from stagewise.data.table import Column
from stagewise.data.times import LATEST_FIRST_RECOVERY, as_duration
from stagewise.measures import MEASURES
from stagewise.problems import Problem, Problems

# mmol/L above the first stage, at which a "rest" after the last stage is a recovery sample.
_STILL_RAISED = 1
# So many rising stages show that the rows are in the order of the test.
_LEAST_IN_ORDER = 4
# A cool-down is at most this share of the top load.
_EASY = 0.6
_THRESHOLD_LEVELS = (2, 3, 4)
# As shares of the step before the last.
_FULL_STEP, _ROUNDING = 0.95, 0.07

_load, _row, _sample = attrgetter("load"), attrgetter("row"), attrgetter("sample")


def without_cool_down(recorded: list[RowSample], doubts: list[Doubt]) -> list[RowSample]:
    """Sorts out the rows around a test's rising stages: a cool-down, a late stage or a result."""
    stages = [found for found in recorded if found.sample.role == "stage"]
    loads = list(map(_load, stages))
    if loads == sorted(loads):
        top = [found for found in stages if found.sample.has_values][-4:]
        # A last row at just the level of LT2, and out of step with the even loads before it.
        if top[3:] and top[3].sample.lactate == _THRESHOLD_LEVELS[-1]:
            first, second, last = (round(b.load - a.load, 6) for a, b in pairwise(top))
            if first == second and last not in (0, second, second / 2) and top[2].row != top[3].row:
                doubts.append(_may_be_result(top[3]))
        return recorded
    stages = [found for found in stages if found.sample.has_values]
    falls = [at for at, (a, b) in enumerate(pairwise(stages), 1) if b.load < a.load]
    start, end = max(pairwise([0, *falls, len(stages)]), key=lambda run: run[1] - run[0])
    before, rising, after = stages[:start], stages[start:end], stages[end:]
    measured = [r for r in rising if r.sample.lactate is not None]
    if (
        recorded[-1].row - recorded[0].row >= 2 * len(recorded)
        or len(set(map(_load, measured))) < _LEAST_IN_ORDER
        or max(map(_load, stages)) > rising[-1].load
    ):
        return recorded
    cooling = {id(found) for found in after if _is_cool_down(found, measured)}
    kept = [found for found in stages if id(found) not in cooling]
    for found in before + after:
        if id(found) not in cooling and not _is_stage(found, kept, measured):
            doubts.append(_may_be_result(found))
    return [
        r.changed(role="recovery", intensity=None, intensity_place=None, cool_down=r.load)
        if id(r) in cooling
        else r
        for r in recorded
    ]


def _may_be_result(found: RowSample) -> Doubt:
    message = (
        "This row's load is none of the test's steps. If it is a result, remove it or `exclude` "
        "its load. If it is a stage, `accept` the test."
    )
    problem = Problem(found.sample.intensity_place, message)
    return Doubt("doubtful_stage", problem, unless_left_out=(found.sample.place,))


def _is_cool_down(found: RowSample, rising: list[RowSample]) -> bool:
    """An easy load at which lactate or heart rate is still up."""
    loads = [stage.load for stage in rising]
    is_lowest = found.load < sorted(set(loads))[1]
    if not is_lowest and found.load >= _EASY * loads[-1]:
        return False
    if (lactate := found.sample.lactate) is None:
        return is_lowest
    raised = lactate - float(np.interp(found.load, loads, [r.sample.lactate or 0 for r in rising]))
    if not is_lowest:
        return raised > 2 * _STILL_RAISED
    rate, first_rate = found.sample.heart_rate or 0, rising[0].sample.heart_rate or math.inf
    return raised > _STILL_RAISED / 2 or (found.load <= loads[0] and rate > first_rate + 10)


def _is_stage(found: RowSample, stages: list[RowSample], rising: list[RowSample]) -> bool:
    """A second sample at a stage, a load in step with the others, or a last, tired effort."""
    if (found.sample.lactate or 0) > max(stage.sample.lactate or 0 for stage in rising):
        return True
    if found.load in map(_load, rising):
        return found.sample.lactate not in _THRESHOLD_LEVELS
    loads = sorted(set(map(_load, stages)))
    at = loads.index(found.load)
    usual = {round(b.load - a.load, 6) for a, b in pairwise(rising)}
    return at == 0 or all(round(b - a, 6) in usual for a, b in pairwise(loads[at - 1 : at + 2]))


def stages_done(recorded: list[RowSample], wide: bool, settings: Layout) -> list[RowSample]:
    """The stages by rising load, without the columns or printed rows that the test did not use."""
    stages = [found for found in recorded if found.sample.role == "stage"]
    stages.sort(key=lambda r: (r.load, _reading_order(r.sample)))
    used = [index for index, stage in enumerate(stages) if stage.sample.has_values]
    if not used:
        return []
    if not wide:
        # Without heart rates, one empty stage at the top is more likely a lost sample than unused.
        one_lost = used[-1] == len(stages) - 2 and not settings.heart_rate
        return stages if one_lost else stages[: used[-1] + 1]
    # In real files, most empty columns between two stages are loads that the test skipped. One is
    # taken for a lost sample only if no heart rate could show otherwise and the step is unusual.
    if settings.heart_rate:
        return [stages[index] for index in used]
    steps = [stages[high].load - stages[low].load for low, high in pairwise(used)]
    gaps = [
        low + 1
        for at, (low, high) in enumerate(pairwise(used))
        if high - low == 2
        and all(steps[at] > 1.2 * step for step in steps[at - 1 : at] + steps[at + 1 : at + 2])
    ]
    return [stages[index] for index in sorted(used + gaps)]


def _reading_order(sample: Sample) -> tuple[float, ...]:
    values = (sample.lactate, sample.at_most, *map(sample.measures.get, MEASURES))
    return tuple(-1 if value is None else value for value in values)


def rest_stages_recovery(recorded: list[RowSample], stages: list[RowSample]) -> tuple[Sample, ...]:
    last_row = max(map(_row, stages), default=0)
    first = next((s.sample.lactate for s in stages if s.sample.lactate is not None), math.inf)
    rest, recovery = [], []
    for found in recorded:
        sample = found.sample
        if sample.role == "recovery":
            recovery.append(sample)
        elif sample.role == "rest":
            if found.row > last_row and (sample.lactate or 0) > first + _STILL_RAISED:
                recovery.append(replace(sample, role="recovery"))
            else:
                rest.append(replace(sample, minutes_after=None))
    rest.sort(key=_reading_order)
    recovery.sort(key=lambda s: (s.minutes_after is None, s.minutes_after or 0, _reading_order(s)))
    return (*rest, *map(_sample, stages), *recovery)


def timed_from_the_end(
    recorded: list[RowSample], clock: Column, doubts: list[Doubt]
) -> list[RowSample]:
    """Takes the test's length off the times of recovery, where one clock runs through both."""
    after = [r for r in recorded if r.sample.role == "recovery" and r.sample.minutes_after]
    first, *later = sorted(r.sample.minutes_after or 0 for r in after) or [0]
    cells = (clock.values[r.row] for r in recorded if r.sample.role == "stage")
    times = sorted({(or_none(as_duration, v, clock.unit, 60) or 0) / 60 for v in cells} - {0})
    if first <= LATEST_FIRST_RECOVERY or (times[1:] and first < times[-1]):
        return recorded
    if times[1:] and 2 * times[0] <= times[-1] and first - times[-1] <= LATEST_FIRST_RECOVERY:
        moved = {id(r): round((r.sample.minutes_after or 0) - times[-1], 6) for r in after}
        return [r.changed(minutes_after=moved[id(r)]) if id(r) in moved else r for r in recorded]
    # Whoever waits long for the first sample does not take the next a moment later.
    if times[1:] or (later and 3 * (later[0] - first) < first):
        message = (
            "Recovery starts so late that this may be a running clock. Give the minutes since the "
            "test ended or, if these are such, `accept` the test."
        )
        doubts.append(Doubt("doubtful_stage", Problem(clock.place(after[0].row), message)))
    return recorded


def stage_lengths(stages: list[RowSample], problems: Problems) -> tuple[float | None, float | None]:
    """The usual length of a stage, and that of the last, from a duration or a time for each."""
    full = [stage.seconds for stage in stages[:-1] if stage.seconds]
    last = stages[-1].seconds if stages else None
    # As a running clock. By itself, a bare 32 or a stored 0:16:00 was read as seconds.
    clock = [0.0]
    for seconds in filter(None, [*full, last]):
        clock.append(seconds if seconds >= clock[-1] else seconds * 60)
    lengths = [round(later - earlier, 6) for earlier, later in pairwise(clock)]
    is_even = len(set(lengths[: len(full)])) == 1
    if len(full) < 3 or not (is_even or full[0] < full[1] < full[2]):
        return mode(sorted(full, reverse=True)) if full else None, last
    if not is_even or len(full) < len(stages) - 1 or lengths[-1] <= 0:
        problems.add(
            stages[1].sample.place,
            "`stage_duration` rises as a running clock does, but not by one stage's length from "
            "the start. Give the length of one stage, as in `stage_duration: 4:00`.",
        )
    return lengths[0], lengths[-1] if last else None


def last_load(loads: Sequence[float], done: float) -> Literal["set", "prorated", "unclear"]:
    """Whether the lab has already cut the last step to the share of the stage that was `done`."""
    share = round((loads[-1] - loads[-2]) / (loads[-2] - loads[-3]), 6) if loads[2:] else 1
    if share >= _FULL_STEP:
        return "set"
    fits_the_time = abs(share - done) <= _ROUNDING
    # Many protocols halve their steps at the end.
    if share == 0.5:
        return "unclear" if fits_the_time else "set"
    return "prorated" if fits_the_time else "unclear"
