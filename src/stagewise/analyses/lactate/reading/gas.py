"""Brings oxygen uptake and carbon dioxide output to one unit, whichever the lab keeps."""

from collections.abc import Sequence
from statistics import median

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.columns import StepColumns
from stagewise.analyses.lactate.reading.recorded import Sample
from stagewise.data.cells import CellError, Value, as_quantity, as_text, or_none
from stagewise.measures import MASSES

GASES = ("vo2", "vco2")
# The middle of a test's values lies in one of these ranges.
_USUAL = {"L/min": (0, 7), "mL/kg/min": (10, 100), "mL/min": (250, float("inf"))}


def as_gas(value: Value) -> float | None:
    """A gas volume as typed. 0 is missing, since formulas leave it at stages not done."""
    if (quantity := as_quantity(value)) is None:
        return None
    if quantity[1] and quantity[1] not in _USUAL:
        raise CellError(f"'{as_text(value)}' is no volume of gas a minute. Correct the cell.")
    return quantity[0] or None


def gas_unit(values: Sequence[float], stated: str | None) -> str | None:
    """The stated unit, else the one that the values' size shows."""
    if stated in _USUAL or not values:
        return stated
    middle = median(values)
    return next((unit for unit, (low, high) in _USUAL.items() if low <= middle <= high), None)


def stated_gas_units(columns: StepColumns, settings: Layout) -> dict[str, str | None]:
    """What the spec and headings say. A test has one VO2max, so all tests' values show its unit."""
    units = {
        key: next((slot[key].unit for slot in columns.slots if key in slot), None) for key in GASES
    }
    units["vo2"] = settings.vo2_unit or units["vo2"]
    if column := columns.per_test.get("vo2max"):
        values = [number for value in column.distinct if (number := or_none(as_gas, value))]
        units["vo2max"] = gas_unit(values, column.unit) or settings.vo2_unit
    return units


def whole_and_per_kg(
    value: float | None, unit: str | None, mass: float | None
) -> tuple[float | None, float | None]:
    """In mL/min and in mL/kg/min, as far as the unit and the body mass are known."""
    if unit is None or value is None:
        return None, None
    kg = mass if mass and MASSES[0] <= mass <= MASSES[1] else None
    if unit == "mL/kg/min":
        return kg and value * kg, value
    whole = round(value * 1000, 6) if unit == "L/min" else value
    return whole, kg and whole / kg


def convert(sample: Sample, key: str, unit: str | None, mass: float | None) -> None:
    """Converts a new sample's gas value to mL/min, in place. Without a unit, it is dropped."""
    measures = sample.measures = dict(sample.measures)
    whole, per_kg = whole_and_per_kg(measures.pop(key), unit, mass)
    if whole is not None:
        measures[key] = whole
    if per_kg is not None and key == "vo2":
        measures["vo2_per_kg"] = per_kg
        sample.measure_places = {**sample.measure_places, "vo2_per_kg": sample.measure_places[key]}
