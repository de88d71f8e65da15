"""What one step test's gas exchange shows."""

from collections.abc import Mapping
from dataclasses import dataclass

from stagewise.result import Finding

COSTS = ("efficiency", "economy", "energy", "fat", "carbohydrate")
"""What a steady stage costs: in %, mL/kg/km, kJ/min, g/min and g/min."""
ByLoad = Mapping[float, float]


@dataclass(frozen=True, slots=True)
class GasStage:
    """One sample's gas exchange, beyond what was recorded."""

    intensity: float | None
    """The nominal load, which is what the athlete worked at even in an unfinished stage."""
    rer: float | None
    costs: Mapping[str, float]
    """Those of `COSTS` that are valid here."""
    reason: Finding | None = None
    """Why this stage has no costs, although it has a VO2."""


@dataclass(frozen=True, slots=True)
class Gas:
    stages: tuple[GasStage, ...]
    """One for each of the test's samples, in their order."""
    vo2max: float | None
    """In mL/min, from a maximal test. A step test's highest VO2 never stands in for it."""
    vo2max_per_kg: float | None
    withheld: tuple[str, ...] = ()
    """Whether values of "vo2max" or of "stages" were implausible."""

    def percent_vo2max(self, measures: Mapping[str, float]) -> float | None:
        """The share in use where these measures were read. None can pass the maximum."""
        for key, most in [("vo2", self.vo2max), ("vo2_per_kg", self.vo2max_per_kg)]:
            if most and key in measures:
                return 100 * measures[key] / most if measures[key] <= most else None
        return None

    def series(self, cost: str) -> ByLoad:
        """A cost by rising load, over the stages where it is valid. Replicates are averaged."""
        values: dict[float, list[float]] = {}
        for stage in self.stages:
            if stage.intensity is not None and cost in stage.costs:
                values.setdefault(stage.intensity, []).append(stage.costs[cost])
        return {load: sum(each) / len(each) for load, each in sorted(values.items())}
