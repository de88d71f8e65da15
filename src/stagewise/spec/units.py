"""Units of load. Analyses work in the spec's unit, or in m/s where that is a pace."""

from typing import Literal

Unit = Literal["W", "km/h", "m/s", "mph", "min/km", "min/mile", "min/500m", "min/100m"]
Sport = Literal["cycling", "running", "rowing", "kayak", "swimming"]

PACE_METRES: dict[str, float] = {
    "min/km": 1000,
    "min/mile": 1609.344,
    "min/500m": 500,
    "min/100m": 100,
}

# What one unit of an analysed intensity is in km/h. Power has no entry.
KMH_PER_INTENSITY: dict[str, float] = {
    "km/h": 1,
    "m/s": 3.6,
    "mph": 1.609344,
    **dict.fromkeys(PACE_METRES, 3.6),
}

# Loads are reported in whole watts, tenths of a km/h and whole seconds of pace.
DECIMALS: dict[str, int] = {"W": 0, "km/h": 1, "mph": 1, "m/s": 2}


def reported_steps(low: float, high: float, unit: Unit) -> float:
    """How many of the smallest reported steps lie between two intensities."""
    if unit in PACE_METRES:
        return PACE_METRES[unit] * (1 / low - 1 / high)
    return (high - low) * 10.0 ** DECIMALS[unit]
