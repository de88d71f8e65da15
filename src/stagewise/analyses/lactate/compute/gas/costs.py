"""What each stage costs, where that can be said, and at which load tests are compared."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.compute.gas import formulas
from stagewise.analyses.lactate.compute.gas_results import COSTS, ByLoad, GasStage
from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.result import Finding
from stagewise.spec.units import KMH_PER_INTENSITY, converted

# Above this RER, buffering adds to VCO2. Before this many seconds, VO2 is still rising.
HIGHEST_RER, SHORTEST_STAGE = 1.0, 180
# In percent. Treadmills are set to 1 or 2% to stand in for level ground outdoors.
LEVEL = 2


def has_vo2(sample: Sample) -> bool:
    """Whether this is a stage with an oxygen uptake."""
    return sample.role == "stage" and ("vo2" in sample.measures or "vo2_per_kg" in sample.measures)


def rer(sample: Sample) -> float | None:
    vo2, vco2 = sample.measures.get("vo2"), sample.measures.get("vco2")
    return vco2 / vo2 if vo2 and vco2 else None


def measures_work(settings: LactateSettings) -> bool:
    """Whether the load is mechanical power. A rower's split is; a runner's watts are estimates."""
    is_split = (settings.sport, settings.unit) == ("rowing", "min/500m")
    return is_split or (settings.unit == "W" and settings.sport != "running")


def measures_running(settings: LactateSettings) -> bool:
    return settings.sport == "running" and settings.unit in KMH_PER_INTENSITY


def watts(sample: Sample, settings: LactateSettings) -> float | None:
    if not (sample.intensity and measures_work(settings)):
        return None
    return converted(sample.intensity, settings.unit, "W")


def level_speed(sample: Sample, settings: LactateSettings) -> float | None:
    """A runner's speed in km/h, unless the stage was uphill or downhill."""
    is_level = abs(sample.measures.get("incline", 0)) <= LEVEL
    if not (is_level and sample.intensity and measures_running(settings)):
        return None
    return sample.measures.get("speed", sample.intensity * KMH_PER_INTENSITY[settings.unit])


def gas_stage(sample: Sample, test: StepTest, settings: LactateSettings) -> GasStage:
    measures, ratio = sample.measures, rer(sample)
    if not has_vo2(sample):
        return GasStage(sample.intensity, ratio, {})
    is_last = sample.intensity == nominal_loads(test)[-1]
    seconds = (is_last and test.last_stage_seconds) or test.stage_seconds or test.cart_stage_seconds
    if seconds and seconds < SHORTEST_STAGE:
        return GasStage(sample.intensity, ratio, {}, Finding("gas_stage_too_short"))
    # Rounding keeps 3.2 L/min over 3200 mL/min from passing 1.
    if ratio and round(ratio, 9) > HIGHEST_RER:
        return GasStage(sample.intensity, ratio, {}, Finding("gas_rer_above_one"))
    costs = {}
    if ratio:
        gases = measures["vo2"], measures["vco2"]
        costs = {
            "energy": formulas.energy(*gases),
            "fat": formulas.fat(*gases),
            "carbohydrate": formulas.carbohydrate(*gases),
        }
        if work := watts(sample, settings):
            costs["efficiency"] = formulas.efficiency(work, costs["energy"])
    if "vo2_per_kg" in measures and (speed := level_speed(sample, settings)):
        costs["economy"] = formulas.economy(measures["vo2_per_kg"], speed)
    lacking = "gas_needs_mass" if "vco2" in measures else "gas_needs_vco2"
    return GasStage(sample.intensity, ratio, costs, None if ratio else Finding(lacking))


def steady_loads(result: TestResult) -> list[float]:
    """The stages with a cost up to LT2. Beyond it VO2 keeps rising, whatever the RER."""
    stages, limit = result.gas.stages if result.gas else (), result.lt2.intensity
    loads = sorted({s.intensity for s in stages if s.intensity is not None and s.costs})
    return [load for load in loads if limit is None or load <= limit]


def steady_economy(result: TestResult) -> ByLoad:
    loads, economy = steady_loads(result), result.gas.series("economy") if result.gas else {}
    return {load: value for load, value in economy.items() if load in loads}


def shared_load(results: Iterable[TestResult], among: Sequence[float] = ()) -> float | None:
    """The stage at which the most tests are steady: the first such `among`, else the highest.

    Efficiency and fuel use depend on the load, so tests can be compared only at one. A mean over
    each test's own stages would improve whenever an athlete lasted a stage longer.
    """
    steady = [loads for result in results if (loads := steady_loads(result))]
    stages = np.array(among or sorted({load for loads in steady for load in loads}, reverse=True))
    if not len(stages):
        return None
    begun = np.searchsorted(sorted(loads[0] for loads in steady), stages, "right")
    ended = np.searchsorted(sorted(loads[-1] for loads in steady), stages, "left")
    return float(stages[np.argmax(begun - ended)])


def steady_costs(result: TestResult, intensity: float | None) -> dict[str, float]:
    """Interpolated between steady stages, and never beyond them."""
    loads = steady_loads(result)
    if intensity is None or not (result.gas and loads and loads[0] <= intensity <= loads[-1]):
        return {}
    return {
        cost: _between_stages(series, intensity)
        for cost in COSTS
        if (series := result.gas.series(cost)) and min(series) <= intensity <= max(series)
    }


@dataclass(frozen=True, slots=True)
class ZoneFuel:
    """An hour at one load in a zone: kJ, and grams."""

    intensity: float
    energy: float
    carbohydrate: float
    fat: float


def zone_fuel(record: Record) -> list[ZoneFuel | None]:
    """For each zone, at the middle of that part of it in which fuel use was measured."""
    gas = record.result.gas
    uses = [gas.series(cost) if gas else {} for cost in ("energy", "carbohydrate", "fat")]
    return [
        _fuel_between(uses, low.intensity if low else 0, high.intensity if high else math.inf)
        for low, high in record.zoning.zones
    ]


def _fuel_between(uses: Sequence[ByLoad], low: float | None, high: float | None) -> ZoneFuel | None:
    measured = uses[0]
    if not measured or low is None or high is None:
        return None
    low, high = max(low, min(measured)), min(high, max(measured))
    if low > high:
        return None
    middle = (low + high) / 2
    return ZoneFuel(middle, *(60 * _between_stages(use, middle) for use in uses))


def _between_stages(series: ByLoad, intensity: float) -> float:
    return float(np.interp(intensity, list(series), list(series.values())))
