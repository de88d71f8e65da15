"""Training zones from one test's thresholds, peak, maximal heart rate or lactate levels."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from stagewise.analysis.lactate.readings import Readings
from stagewise.analysis.lactate.results import TestResult
from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.spec.lactate import LactateSettings, ZoneLimit
from stagewise.spec.units import Unit, reported_steps

SCHEMES = {
    "three": (ZoneLimit(percent=100, of="lt1"), ZoneLimit(percent=100, of="lt2")),
    "five": (
        ZoneLimit(percent=75, of="lt1"),
        ZoneLimit(percent=100, of="lt1"),
        ZoneLimit(percent=50, of="lt1_to_lt2"),
        ZoneLimit(percent=100, of="lt2"),
    ),
    "olympiatoppen": tuple(ZoneLimit(percent=p, of="max_heart_rate") for p in (72, 82, 87, 92)),
    "lactate": tuple(ZoneLimit(lactate=level) for level in (1.5, 2.5, 4, 6)),
}


@dataclass(frozen=True, slots=True)
class Border:
    """Where one zone ends and the next begins. What lies outside the tested range is None."""

    intensity: float | None
    measures: Mapping[str, float]

    @property
    def heart_rate(self) -> float | None:
        return self.measures.get("heart_rate")

    def value(self, key: str) -> float | None:
        """The intensity or a measure."""
        return self.intensity if key == "intensity" else self.measures.get(key)

    def without(self, key: str) -> "Border":
        return replace(self, measures={k: v for k, v in self.measures.items() if k != key})


@dataclass(frozen=True, slots=True)
class Zoning:
    """Either the borders between the scheme's zones, or the reason why there are none."""

    borders: tuple[Border, ...] = ()
    reason: Finding | None = None

    @property
    def zones(self) -> list[tuple[Border | None, Border | None]]:
        """Each zone's lower and upper border. The first and last zones are open-ended."""
        return list(pairwise([None, *self.borders, None])) if self.borders else []


def zone_limits(settings: LactateSettings) -> tuple[ZoneLimit, ...]:
    if isinstance(settings.zones, str):
        return SCHEMES[settings.zones]
    return tuple(zone.up_to for zone in settings.zones if zone.up_to)


def find_zones(result: TestResult, settings: LactateSettings) -> Zoning:
    limits = zone_limits(settings)
    try:
        if result.status != "ok":
            raise CannotAnswerError("zones_need_a_test")
        readings = Readings(result.points)
        borders = [_border(limit, result, readings) for limit in limits]
        by_heart_rate = all(limit.of == "max_heart_rate" for limit in limits)
        loads_rise = _loads_rise(borders, settings.unit)
        heart_rates_rise = _heart_rates_rise(borders)
        if not by_heart_rate and any(border.intensity is None for border in borders):
            raise CannotAnswerError("zones_outside_test")
        if not (heart_rates_rise if by_heart_rate else loads_rise):
            raise CannotAnswerError("zones_not_rising")
    except CannotAnswerError as refusal:
        return Zoning(reason=Finding(refusal.code, refusal.details))
    # A second measure that does not rise with the first would print empty or reversed zones.
    if not loads_rise:
        borders = [replace(border, intensity=None) for border in borders]
    if not heart_rates_rise:
        borders = [border.without("heart_rate") for border in borders]
    return Zoning(tuple(borders))


def _border(limit: ZoneLimit, result: TestResult, readings: Readings) -> Border:
    share = (limit.percent or 0) / 100
    if limit.of == "max_heart_rate":
        # The highest rate in a step test is no stand-in: most tests stop well short of maximum.
        maximum = _needed(result.test.max_heart_rate, "zones_need_max_heart_rate")
        if maximum < (readings.highest_heart_rate or 0):
            raise CannotAnswerError("zones_doubt_max_heart_rate", heart_rate=maximum)
        at = readings.intensity_at_heart_rate(share * maximum)
        return Border(at, (readings.at(at) if at else {}) | {"heart_rate": share * maximum})
    if limit.lactate is not None:
        level = result.zone_levels.get(limit.lactate)
        intensity = _needed(level, "zones_need_level", lactate=limit.lactate)
    elif limit.of == "lt1_to_lt2":
        lt1, lt2 = _anchor("lt1", result), _anchor("lt2", result)
        intensity = lt1 + share * (lt2 - lt1)
    else:
        intensity = share * _anchor(str(limit.of), result)
    return Border(intensity, readings.at(intensity))


def _anchor(name: str, result: TestResult) -> float:
    anchors = {"lt1": result.lt1.intensity, "lt2": result.lt2.intensity, "peak": result.peak}
    return _needed(anchors[name], f"zones_need_{name}")


def _needed(value: float | None, code: str, **details: float) -> float:
    if value is None:
        raise CannotAnswerError(code, **details)
    return value


def _loads_rise(borders: list[Border], unit: Unit) -> bool:
    """Borders less than one reported step apart could print as the same number."""
    loads = [border.intensity for border in borders if border.intensity is not None]
    return all(reported_steps(low, high, unit) >= 1 for low, high in pairwise(loads))


def _heart_rates_rise(borders: list[Border]) -> bool:
    rates = [border.heart_rate for border in borders if border.heart_rate is not None]
    return all(high - low >= 1 for low, high in pairwise(rates))
