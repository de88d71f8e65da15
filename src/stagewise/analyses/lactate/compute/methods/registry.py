"""The one table of threshold methods."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Literal

from stagewise.analyses.lactate.compute.curves.shapes import CURVES
from stagewise.analyses.lactate.compute.curves.solving import TINY
from stagewise.analyses.lactate.compute.methods import breakpoints, levels, tangents
from stagewise.analyses.lactate.compute.methods.answer import Answer, OutOfRangeError
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.problems import Problems, suggest
from stagewise.spec.units import KMH_PER_INTENSITY


@dataclass(frozen=True, slots=True)
class Method:
    solve: Callable[[Stages], Answer]
    marks: Literal["lt1", "lt2"] | None = None
    needs: Literal["running_speed", "recovery"] | None = None
    """The standard set has the method only where this input exists."""


METHODS = {
    "fixed_2": Method(partial(levels.fixed, level=2), "lt1"),
    "fixed_2.5": Method(partial(levels.fixed, level=2.5)),
    "fixed_3": Method(partial(levels.fixed, level=3)),
    "fixed_3.5": Method(partial(levels.fixed, level=3.5)),
    "fixed_4": Method(partial(levels.fixed, level=4), "lt2"),
    "baseline_0.5": Method(partial(levels.baseline, rise=0.5), "lt1"),
    "baseline_1": Method(partial(levels.baseline, rise=1), "lt1"),
    "baseline_1.5": Method(partial(levels.baseline, rise=1.5), "lt2"),
    "rise_0.5": Method(partial(levels.above_lowest, rise=0.5), "lt1"),
    "dmax": Method(tangents.dmax, "lt2"),
    "mod_dmax": Method(tangents.mod_dmax, "lt2"),
    "exp_dmax": Method(tangents.exp_dmax, "lt2"),
    "log_log": Method(breakpoints.log_log, "lt1"),
    "log_poly_mod_dmax": Method(partial(tangents.log_mod_dmax, curve_name="cubic"), "lt2"),
    "log_exp_mod_dmax": Method(partial(tangents.log_mod_dmax, curve_name="exponential"), "lt2"),
    "lt_ratio": Method(tangents.lt_ratio, "lt1"),
    "dickhuth": Method(levels.dickhuth, "lt2"),
    "ltp1": Method(partial(breakpoints.turn_point, which=0), "lt1"),
    "ltp2": Method(partial(breakpoints.turn_point, which=1), "lt2"),
    "keul": Method(partial(tangents.slope_per_kmh, slope=1.26), "lt2", needs="running_speed"),
    "simon": Method(partial(tangents.slope_per_kmh, slope=1.0), "lt2", needs="running_speed"),
    "stegmann": Method(tangents.stegmann, "lt2", needs="recovery"),
}
_FAMILIES = {"fixed": levels.fixed, "baseline": levels.baseline, "rise": levels.above_lowest}
_WITH_LEVEL = re.compile(rf"({'|'.join(_FAMILIES)})_([0-9]{{1,2}}(?:\.[0-9]{{1,3}})?)")


@lru_cache
def family_and_level(name: str) -> tuple[str, float] | None:
    """("fixed", 2.5) for fixed_2.5; None for a method that takes no level."""
    match = _WITH_LEVEL.fullmatch(name)
    return (match[1], float(match[2])) if match and float(match[2]) > 0 else None


@lru_cache
def canonical(name: str) -> str:
    """One spelling for each method: fixed_4.0 is fixed_4."""
    parts = family_and_level(name)
    return f"{parts[0]}_{parts[1]:g}" if parts else name


def method(name: str) -> Method:
    parts = family_and_level(name)
    if parts is None or canonical(name) in METHODS:
        return METHODS[canonical(name)]
    return Method(lambda stages: _FAMILIES[parts[0]](stages, parts[1]))


def solve(name: str, stages: Stages, by_readings: bool = False) -> Answer:
    """Runs a method. Raises CannotAnswerError with the reason where the test has no answer.

    `by_readings`: a level that the last reading reached and the curve just misses is interpolated.
    """
    try:
        answer = method(name).solve(stages)
    except OutOfRangeError as refusal:
        if not (by_readings and refusal.code == "curve_not_reaching"):
            raise
        found = refusal.find(stages.fit("interpolated"))
        if not stages.loads[0] <= found[0] <= stages.loads[-1] + TINY:
            raise
        return Answer(found, lactate=float(str(refusal.details["level"])))
    if answer.lactate is None:
        stages.need_support(stages.curve, answer.intensity[0])
    return answer


def chosen_methods(test: StepTest, settings: LactateSettings) -> list[str]:
    """The spec's methods or the standard set, and always those of LT1 and LT2."""
    exists = {
        None: True,
        "running_speed": settings.sport == "running" and settings.unit in KMH_PER_INTENSITY,
        "recovery": any(sample.role == "recovery" for sample in test.samples),
    }
    names = settings.methods
    if names is None:
        names = tuple(name for name, entry in METHODS.items() if exists[entry.needs])
    anchors = test.lt1_method or settings.lt1, test.lt2_method or settings.lt2
    return list(dict.fromkeys(map(canonical, (*names, *anchors))))


def check_names(settings: LactateSettings) -> None:
    """Raises InputError for a curve or method that does not exist."""
    problems = Problems()
    if settings.curve not in CURVES:
        problems.add(
            settings.place("curve"),
            f"There is no curve '{settings.curve}'. {suggest(settings.curve, CURVES)}",
        )
    named = [(name, settings.place("methods", i)) for i, name in enumerate(settings.methods or ())]
    named += [(settings.lt1, settings.place("lt1")), (settings.lt2, settings.place("lt2"))]
    named += [(name, settings.place("day_to_day", name)) for name in settings.day_to_day]
    for name, place in named:
        if name not in METHODS and not family_and_level(name):
            problems.add(place, f"There is no method '{name}'. {suggest(name, METHODS)}")
    problems.raise_any()
