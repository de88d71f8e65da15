"""Each test's gas exchange as single numbers, which tables show and models can take."""

from collections.abc import Sequence

from stagewise.analyses.lactate.compute.gas.costs import (
    measures_running,
    measures_work,
    steady_costs,
)
from stagewise.analyses.lactate.compute.gas_results import COSTS
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.settings import LactateSettings

SHARES = ("lt1_percent_vo2max", "lt2_percent_vo2max")
# A lab's own column `fat` is body fat, and must not be taken for ours.
COST_NAMES = {cost: cost if cost in ("efficiency", "economy") else f"{cost}_use" for cost in COSTS}


def outcome_names(settings: LactateSettings) -> list[str]:
    """The gas results that the spec's columns can give, even if no test has them."""
    cart, vo2max = settings.reads_cart, settings.vo2max or settings.max_cart
    vo2, vco2 = settings.vo2 or cart, settings.vco2 or cart
    possible = {
        ("vo2max", "vo2max_per_kg"): vo2max,
        ("vo2peak",): cart,
        SHARES: vo2max and vo2,
        ("efficiency",): vo2 and vco2 and measures_work(settings),
        ("economy",): vo2 and measures_running(settings),
        ("energy_use", "fat_use", "carbohydrate_use"): vo2 and vco2,
    }
    return [name for names, given in possible.items() if given for name in names]


def outcomes(result: TestResult, intensity: float | None) -> dict[str, float | None]:
    """A test's gas results by column name, with the costs at `intensity`."""
    if not (gas := result.gas):
        return {}
    return {
        "vo2max": gas.vo2max,
        "vo2max_per_kg": gas.vo2max_per_kg,
        "vo2peak": result.test.vo2peak,
        "lt1_percent_vo2max": gas.percent_vo2max(result.lt1.measures),
        "lt2_percent_vo2max": gas.percent_vo2max(result.lt2.measures),
        **{COST_NAMES[cost]: value for cost, value in steady_costs(result, intensity).items()},
    }


def outcome_columns(
    results: Sequence[TestResult], settings: LactateSettings, intensity: float | None
) -> dict[str, list[float | None]]:
    rows = [outcomes(result, intensity) for result in results]
    columns = {name: [row.get(name) for row in rows] for name in outcome_names(settings)}
    costs = set(COST_NAMES.values())
    if columns.keys() & costs:
        columns["gas_intensity"] = [intensity if row.keys() & costs else None for row in rows]
    return columns
