"""Loads that the file does not state as such: stage numbers, and speeds on a rising incline."""

import math
from collections.abc import Sequence
from statistics import mode

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.samples import RowSample
from stagewise.problems import Problems
from stagewise.spec.units import KMH_PER_INTENSITY, PACE_METRES

# In km/h. People change from walking to running at about this speed.
_FASTEST_WALK = 7
# Assumed for roller skis on a treadmill's belt.
_ROLLING_FRICTION = 0.022
# A spreadsheet stores a cell that shows 4% as 0.04. Treadmills move in steps of 0.5%.
_MOST_AS_FRACTION = 0.45

# As a share of the speed before it. A repeat that is slower still is likelier mistyped.
_FADED = 0.94


def numbered(recorded: list[RowSample]) -> list[RowSample]:
    """Stage numbers for a file with none. In a sensor's log, most rows lie between two samples."""
    stages = [found for found in recorded if found.sample.role == "stage"]
    sampled = [found for found in stages if found.sample.lactate is not None]
    counted = stages if 2 * len(sampled) > len(stages) else sampled
    others = [found for found in recorded if found.sample.role != "stage"]
    return others + [found.changed(intensity=n) for n, found in enumerate(counted, 1)]


def with_stated_loads(
    recorded: list[RowSample], start: float, step: float, unit: str
) -> list[RowSample]:
    """Loads in place of stage numbers. For a pace, `start` and `step` are in seconds."""

    def load(number: float) -> float:
        if unit in PACE_METRES:
            return PACE_METRES[unit] / max(start - (number - 1) * step, 1)
        return round(start + (number - 1) * step, 9)

    return [r.changed(intensity=load(r.load)) if r.sample.role == "stage" else r for r in recorded]


def _in_percent(inclines: Sequence[float]) -> list[float]:
    factor = 100 if max(map(abs, inclines), default=0) < _MOST_AS_FRACTION else 1
    return [round(incline * factor, 9) for incline in inclines]


def with_incline_as_load(recorded: list[RowSample], problems: Problems) -> list[RowSample]:
    stages = [found for found in recorded if found.sample.role == "stage"]
    speeds = {r.sample.measures["speed"]: r for r in stages if "speed" in r.sample.measures}
    if len(speeds) > 1:
        problems.add(
            list(speeds.values())[1].sample.measure_places["speed"],
            "The speed changes too, so the incline alone is not the load. Name the speeds in "
            "`intensity` with their `unit`, and the inclines in `incline`.",
        )
    loads = iter(_in_percent([found.load for found in stages]))
    return [r.changed(intensity=next(loads)) if r.sample.role == "stage" else r for r in recorded]


def at_one_incline(
    recorded: list[RowSample], settings: Layout, problems: Problems
) -> tuple[list[RowSample], float | None]:
    """The samples with their loads at one incline, and that incline: the test's usual or lowest."""
    stages = [found for found in recorded if found.sample.role == "stage"]
    if not any("incline" in found.sample.measures for found in stages):
        return recorded, None
    # An incline holds until another is typed, and the belt is level until the first.
    typed = [0.0]
    for found in stages:
        typed.append(found.sample.measures.get("incline", typed[-1]))
    inclines = _in_percent(typed[1:])
    stages = [_with(found, "incline", at) for found, at in zip(stages, inclines, strict=True)]
    others = [found for found in recorded if found.sample.role != "stage"]
    if not (kmh := KMH_PER_INTENSITY.get(settings.unit)):
        return others + stages, None
    # Nor a cool-down after the top stage, nor stages that were only planned, set the incline.
    done = [found for found in stages if found.sample.has_values] or stages
    top = max(range(len(done)), key=lambda at: (done[at].load, _incline(done[at])))
    base = mode(sorted(map(_incline, done[: top + 1])))
    uphill = [found for found in done if _incline(found) > base]
    if not uphill:
        return others + stages, base
    if settings.sport not in ("running", "skiing", "roller_skiing"):
        problems.add(
            uphill[0].sample.measure_places["incline"],
            f"The incline changes, and there is no formula for that in {settings.sport}. Give "
            'the loads in W or, at one speed, as the incline with `unit: "%"`.',
        )
        return recorded, None
    walks = settings.sport == "running" and any(r.load * kmh < _FASTEST_WALK for r in uphill)
    base = 0 if walks else base

    def equivalent(found: RowSample) -> RowSample:
        speed = found.load * kmh
        gait = "walking" if walks and speed < _FASTEST_WALK else settings.sport
        ratio = _cost(gait, _incline(found)) / _cost(settings.sport, base)
        return _with(found, "speed", speed).changed(intensity=round(found.load * ratio, 9))

    return others + list(map(equivalent, stages)), base


def _incline(found: RowSample) -> float:
    return found.sample.measures["incline"]


def _with(found: RowSample, key: str, value: float) -> RowSample:
    sample = found.sample
    places = {key: sample.intensity_place or sample.place, **sample.measure_places}
    return found.changed(measures={**sample.measures, key: value}, measure_places=places)


def _cost(gait: str, incline: float) -> float:
    """Of a metre. On foot in mL/kg, by the ACSM's equations; on skis as work against gravity and
    rolling friction. See docs/methods.md.
    """
    grade = max(incline, 0) / 100
    if gait == "walking":
        return 0.1 + 1.8 * grade
    if gait == "running":
        return 0.2 + 0.9 * grade
    return (grade + _ROLLING_FRICTION) / math.hypot(1, grade)


def with_faded_repeat(recorded: list[RowSample]) -> list[RowSample]:
    """Sets aside a timed set's last repeat, where it was all-out and yet no faster.

    Its lactate shows fatigue, and not what that speed costs, so it is no stage of the curve.
    """
    stages = [r for r in recorded if r.sample.role == "stage" and r.sample.has_values]
    if len(stages) < 4:
        return recorded
    *before, last = stages
    loads = [stage.load for stage in before]
    is_hardest = (last.sample.lactate or 0) > max(stage.sample.lactate or 0 for stage in before)
    rise = loads == sorted(set(loads))
    if not (rise and is_hardest and _FADED * loads[-1] <= last.load <= loads[-1]):
        return recorded
    faded = last.changed(
        role="recovery", intensity=None, intensity_place=None, cool_down=last.load, has_faded=True
    )
    return [faded if found is last else found for found in recorded]
