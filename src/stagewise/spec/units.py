"""Units of load. Analyses work in the spec's unit, or in m/s where that is a pace."""

from typing import Any, Literal

Unit = Literal["W", "km/h", "m/s", "mph", "min/km", "min/mile", "min/500m", "min/100m", "%"]
Sport = Literal["cycling", "running", "rowing", "kayak", "swimming", "skiing", "roller_skiing"]

# The sports in which a unit is used, the most usual first.
SPORTS_BY_UNIT: dict[str, tuple[Sport, ...]] = {
    "W": ("cycling", "rowing", "kayak", "running", "swimming", "skiing", "roller_skiing"),
    "km/h": ("running", "cycling", "rowing", "kayak", "swimming", "skiing", "roller_skiing"),
    "m/s": ("running", "swimming", "cycling", "rowing", "kayak", "skiing", "roller_skiing"),
    "mph": ("running", "cycling", "rowing", "kayak", "skiing", "roller_skiing"),
    "min/km": ("running", "kayak", "rowing", "skiing", "roller_skiing"),
    "min/mile": ("running",),
    "min/500m": ("rowing", "kayak"),
    "min/100m": ("swimming",),
    "%": ("running", "roller_skiing", "skiing", "cycling"),
}

PACE_METRES: dict[str, float] = {
    "min/km": 1000,
    "min/mile": 1609.344,
    "min/500m": 500,
    "min/100m": 100,
}

# What one unit of an analysed intensity is in km/h. Power and incline have no entry.
KMH_PER_INTENSITY: dict[str, float] = {
    "km/h": 1,
    "m/s": 3.6,
    "mph": 1.609344,
    **dict.fromkeys(PACE_METRES, 3.6),
}

# Loads are reported in whole watts, tenths of a km/h and whole seconds of pace.
DECIMALS: dict[str, int] = {"W": 0, "km/h": 1, "mph": 1, "m/s": 2, "%": 1}

# Concept2's ergometers show the split at which watts = 2.80 / (seconds per metre)³.
ROWING_DRAG = 2.80


def with_usual_sport(keys: Any) -> Any:
    """An analysis's keys as typed, with the usual `sport` for its `unit` where it names none."""
    if isinstance(keys, dict) and (sports := SPORTS_BY_UNIT.get(str(keys.get("unit")))):
        return {"sport": sports[0], **keys}
    return keys


def converted(intensity: float, source: Unit, target: Unit) -> float:
    """Between two speeds or paces, or between a rowing ergometer's watts and its speed."""
    if source == target:
        return intensity
    if source == "W":
        kmh = 3.6 * float((max(intensity, 0) / ROWING_DRAG) ** (1 / 3))
    else:
        kmh = intensity * KMH_PER_INTENSITY[source]
    return ROWING_DRAG * (kmh / 3.6) ** 3 if target == "W" else kmh / KMH_PER_INTENSITY[target]


def reported_steps(low: float, high: float, unit: Unit) -> float:
    """How many of the smallest reported steps lie between two intensities."""
    if unit in PACE_METRES:
        return PACE_METRES[unit] * (1 / low - 1 / high)
    return (high - low) * 10.0 ** DECIMALS[unit]
