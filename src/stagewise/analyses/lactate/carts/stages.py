"""Finds a test's stages in a recording: by its loads, or by the clock."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from stagewise.analyses.lactate.carts.averages import interval
from stagewise.analyses.lactate.carts.recording import CartError, Recording
from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.table import Floats
from stagewise.spec.units import KMH_PER_INTENSITY, Unit, converted

# How far a measured load may lie from the one that was set: as a share, and at least.
_TOLERANCE = {"power": (0.02, 3), "speed": (0.03, 0.35)}
# Within a stage it may stray by so many tolerances, if this share of its rows stays within one.
_STRAY, _ON_LOAD = 2.5, 0.55
# In seconds. A ramp, or a belt that gathers speed, passes a load more quickly.
_SHORTEST = 45
# A stage goes on through a drop in the load of up to so many seconds.
_GLITCH = 15
# A last stage with less than this share of its length in the file gives no values.
_WHOLE = 0.8
_CUT_SHORT = (
    "It ends before the test does, so it is cut short or another test's. Copy it again, or check "
    "the stages' start and length."
)


class WrongFileError(CartError):
    """The file contradicts its test."""

    code = "cart_wrong"


class NoStagesError(CartError):
    """The file may be right, but nothing says where its stages are."""

    code = "cart_stages"


@dataclass(frozen=True)
class Stage:
    load: float
    """As the test has it."""
    start: float
    end: float


def find_stages(
    recording: Recording, test: StepTest, settings: Layout, start: float | None
) -> list[Stage]:
    """All of the test's stages, but for a last one that the file does not hold in full.

    `start` is the spec's. One that was set on the page also moves stages found by their loads.
    """
    if "speed_without_unit" in recording.series:
        return _in_the_unit_that_fits(recording, test, settings, start)
    # Where an incline was turned into speed, the cart has the belt's own.
    loads = {s.intensity: s.measures.get("speed") for s in test.samples if s.intensity is not None}
    if not loads:
        return []
    if name := _load_series(recording, settings):
        unit: Unit = "W" if name == "power" else "km/h"
        wanted = [belt or converted(load, settings.unit, unit) for load, belt in loads.items()]
        if len(set(wanted)) == len(wanted):
            spans = _by_loads(recording, name, wanted, test)
            shift = 0 if test.cart_start is None else test.cart_start - spans[0][0]
            return [Stage(x, a + shift, b + shift) for x, (a, b) in zip(loads, spans, strict=False)]
    start = start if test.cart_start is None else test.cart_start
    return _by_clock(recording, list(loads), test, start)


def _in_the_unit_that_fits(
    recording: Recording, test: StepTest, settings: Layout, start: float | None
) -> list[Stage]:
    """A belt's speeds are in km/h or mph, and only one of them gives each of the test's loads."""
    series = dict(recording.series)
    speeds = series.pop("speed_without_unit")
    in_kmh, in_mph = (
        replace(recording, series=series | {"speed": speeds * KMH_PER_INTENSITY[unit]})
        for unit in ("km/h", "mph")
    )
    with suppress(CartError):
        return find_stages(in_kmh, test, settings, start)
    return find_stages(in_mph, test, settings, start)


def _load_series(recording: Recording, settings: Layout) -> str | None:
    """Which of the file's loads the test's can be compared with. One that never changes is none."""
    has = {name for name in _TOLERANCE if np.ptp(recording.series.get(name, 0)) > 0}
    is_speed = settings.unit in KMH_PER_INTENSITY
    if is_speed and "speed" in has:
        return "speed"
    if "power" in has and (settings.unit == "W" or (is_speed and settings.sport == "rowing")):
        return "power"
    other = {("cycling", False): "speed", ("running", True): "power"}
    if other.get((settings.sport, is_speed)) in has and settings.unit != "%":
        raise WrongFileError("Its loads are those of another sport.")
    return None


def _by_loads(
    recording: Recording, name: str, wanted: Sequence[float], test: StepTest
) -> list[tuple[float, float]]:
    time, loads = recording.time, _smoothed(recording, name)
    share, least = _TOLERANCE[name]
    nearest = np.abs(loads[:, None] - np.array(wanted)).argmin(axis=1)
    runs = []
    for at, load in enumerate(wanted):
        off = np.where(nearest == at, abs(loads - load) / max(share * load, least), np.inf)
        stays = _runs(recording, off <= _STRAY)
        runs.append(
            [(a, b) for a, b in stays if np.mean(off[(time > a) & (time <= b)] <= 1) > _ON_LOAD]
        )
    reached = max((at + 1 for at, own in enumerate(runs) if own), default=0)
    # From the top down, so that a warm-up or a cool-down at a stage's load is not taken for it.
    spans = [max(runs[reached - 1], key=lambda run: run[1] - run[0])] if reached else []
    for own in reversed(runs[: max(reached - 1, 0)]):
        spans[:0] = [run for run in own if run[0] < spans[0][0]][-1:]
    if not spans or len(spans) < reached or _stages_between(recording, loads, wanted, spans) > 1:
        raise WrongFileError("Its loads are not this test's.")
    if reached < len(wanted):
        _check_end(loads[time > spans[-1][1]], wanted[reached - 1 :], test, name)
        return spans
    lengths = [end - start for start, end in spans]
    expected = test.last_stage_seconds or min(lengths[:-1], default=0)
    return spans if lengths[-1] >= _WHOLE * expected else spans[:-1]


def _stages_between(
    recording: Recording,
    loads: Floats,
    wanted: Sequence[float],
    spans: Sequence[tuple[float, float]],
) -> int:
    """How often the file has a stage between two of the test's. One may have lost its row."""
    time, count = recording.time, 0
    for (low, high), ((_, end), (start, _)) in zip(pairwise(wanted), pairwise(spans), strict=False):
        count += bool(
            _runs(recording, (time > end) & (time < start) & (loads > low) & (loads < high))
        )
    return count


def _check_end(after: Floats, wanted: Sequence[float], test: StepTest, name: str) -> None:
    """Only a last stage that was soon given up may be missing. `wanted[0]` is the last found."""
    goes_on = bool(np.any(after > wanted[0]))
    is_brief = (test.last_stage_seconds or np.inf) < 2 * _SHORTEST
    share, least = _TOLERANCE[name]
    # Some labs type the load of an unfinished stage in proportion to its time.
    is_begun = goes_on and after.max() >= wanted[1] - max(share * wanted[1], least)
    if len(wanted) == 2 and (is_begun or is_brief):
        return
    if len(after) and not (is_begun and after[-1] > wanted[0]):
        raise WrongFileError("Its loads are not this test's.")
    raise CartError(_CUT_SHORT)


def _smoothed(recording: Recording, name: str) -> Floats:
    """A running median, which takes out a belt's jitter and leaves each step where it is."""
    reach = min(int(10 / max(interval(recording), 1)), 4)
    padded = np.pad(recording.series[name], reach, "edge")
    return np.asarray(np.median(sliding_window_view(padded, 2 * reach + 1), axis=1))


def _runs(recording: Recording, at_load: np.ndarray) -> list[tuple[float, float]]:
    """When each stay at a load begins and ends. A row stands for the time since the one before."""
    time, rows = recording.time, np.flatnonzero(at_load)
    breaks = (np.diff(rows) > 1) & (np.diff(time[rows]) > _GLITCH)
    parts = np.split(rows, np.flatnonzero(breaks) + 1) if len(rows) else []
    runs = [(float(time[max(part[0] - 1, 0)]), _stage_end(time[part[-1]])) for part in parts]
    return [(start, end) for start, end in runs if end - start >= _SHORTEST]


def _stage_end(last_breath: float) -> float:
    """Protocols step on whole 5 s, and the breath that began before a step ends just after it."""
    return float(last_breath - late if (late := last_breath % 5) < 2 else last_breath)


def _by_clock(
    recording: Recording, loads: Sequence[float], test: StepTest, start: float | None
) -> list[Stage]:
    if not (length := test.stage_seconds):
        raise NoStagesError("It has no loads. Give `stage_duration` and `cart_start`.")
    if start is None:
        raise NoStagesError("It has no loads. Give `cart_start`, or set the start on the page.")
    steps = [round(high - low, 6) for low, high in pairwise(loads)]
    if any(b == 2 * a == 2 * c for a, b, c in zip(steps, steps[1:], steps[2:], strict=False)):
        raise NoStagesError(
            "It has no loads, and the test's skip a step, so the stages cannot be counted off. "
            "Give that stage a row, even without lactate."
        )
    ends = [start + length * number for number in range(1, len(loads) + 1)]
    ends[-1] -= length - (test.last_stage_seconds or length)
    stages = [Stage(x, start + length * at, ends[at]) for at, x in enumerate(loads)]
    recorded = recording.time[-1] + max(interval(recording), _GLITCH)
    if recording.time[-1] <= stages[-1].start:
        raise CartError(_CUT_SHORT)
    return stages if recorded >= ends[-1] else stages[:-1]
