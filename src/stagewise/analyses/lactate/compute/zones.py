"""Training zones from one test's thresholds, peak, heart rates or lactate levels."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from stagewise.analyses.lactate.compute.readings import Readings
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.variation import power_exponent
from stagewise.analyses.lactate.settings import LactateSettings, ZoneAnchor, ZoneLimit
from stagewise.result import CannotAnswerError, Finding
from stagewise.spec.units import Unit, reported_steps


def _shares(anchor: ZoneAnchor, *percents: float) -> tuple[ZoneLimit, ...]:
    return tuple(ZoneLimit(percent=percent, of=anchor) for percent in percents)


SCHEMES = {
    "three": (*_shares("lt1", 100), *_shares("lt2", 100)),
    "five": (*_shares("lt1", 75, 100), *_shares("lt1_to_lt2", 50), *_shares("lt2", 100)),
    "olympiatoppen": _shares("max_heart_rate", 72, 82, 87, 92),
    "lactate": tuple(ZoneLimit(lactate=level) for level in (1.5, 2.5, 4, 6)),
    "friel_running": _shares("lt2_heart_rate", 85, 89, 94, 99, 102, 106),
    "friel_cycling": _shares("lt2_heart_rate", 81, 89, 93, 99, 102, 106),
    "rowing": _shares("max_heart_rate", 70, 80, 85, 95),
}
LEAST_BEATS = 5
"""Heart rate drifts and lags by more than this, so a narrower zone cannot be held by it."""


@dataclass(frozen=True, slots=True)
class Border:
    """Where one zone ends and the next begins. What the test does not show is None."""

    intensity: float | None = None
    measures: Mapping[str, float] = field(default_factory=dict)

    @property
    def heart_rate(self) -> float | None:
        return self.measures.get("heart_rate")

    @property
    def is_known(self) -> bool:
        return self.intensity is not None or self.heart_rate is not None

    def value(self, key: str) -> float | None:
        """The intensity or a measure."""
        return self.intensity if key == "intensity" else self.measures.get(key)

    def without(self, key: str) -> "Border":
        return replace(self, measures={k: v for k, v in self.measures.items() if k != key})


Span = tuple[Border | None, Border | None]


@dataclass(frozen=True, slots=True)
class Zoning:
    """Either the borders between the scheme's zones, or the reason why there are none."""

    borders: tuple[Border, ...] = ()
    reason: Finding | None = None
    gap: Finding | None = None
    """Why some of the borders are not known."""
    heart_rate_fails: bool = False
    """Heart rate was recorded, but did not rise from border to border, and is not given."""

    @property
    def zones(self) -> list[Span]:
        """Each zone's lower and upper border. The first and last zones are open-ended."""
        return list(pairwise([None, *self.borders, None])) if self.borders else []

    @property
    def supported(self) -> dict[int, Span]:
        """By their number from 1, the zones of which the test shows at least one border."""
        numbered = enumerate(self.zones, 1)
        return {n: span for n, span in numbered if any(end and end.is_known for end in span)}

    @property
    def narrow(self) -> list[int]:
        """The numbers of the zones that span too few beats to be trained by heart rate."""
        return [
            number
            for number, (low, high) in enumerate(self.zones, 1)
            if low and high and low.heart_rate and high.heart_rate
            if high.heart_rate - low.heart_rate < LEAST_BEATS
        ]


def zone_limits(settings: LactateSettings) -> tuple[ZoneLimit, ...]:
    if isinstance(settings.zones, str):
        return SCHEMES[settings.zones]
    return tuple(zone.up_to for zone in settings.zones if zone.up_to)


def share_exponent(settings: LactateSettings) -> int:
    """The exponent for a scheme's percentages. Built-in ones are of power, whatever the unit."""
    return power_exponent(settings) if isinstance(settings.zones, str) else 1


def lacks_recovery_limit(settings: LactateSettings) -> bool:
    """Whether zone 1 has no upper limit: 75% of an incline is not 75% of the effort."""
    return settings.unit == "%" and settings.zones == "five"


def find_zones(result: TestResult, settings: LactateSettings) -> Zoning:
    """The zones that the test supports. Nothing is extrapolated to give more."""
    if result.status != "ok":
        return Zoning(reason=Finding("zones_need_a_test"))
    limits, readings = zone_limits(settings), Readings(result.points)
    exponent = share_exponent(settings)
    by_heart_rate = all(limit.is_heart_rate for limit in limits)
    borders, gaps = [], []
    for limit in limits:
        try:
            border = _border(limit, result, readings, exponent)
            if border.intensity is None and not by_heart_rate:
                raise CannotAnswerError("zones_outside_test")
        except CannotAnswerError as refusal:
            border = Border()
            gaps.append(Finding(refusal.code, refusal.details))
        borders.append(border)
    if len(gaps) == len(borders):
        return Zoning(reason=gaps[0])

    gap = replace(gaps[0], code=f"some_{gaps[0].code}") if gaps else None
    if lacks_recovery_limit(settings):
        borders[0] = Border()
        gap = gap or Finding("some_zones_of_incline")

    loads_rise, heart_rates_rise = _loads_rise(borders, settings.unit), _heart_rates_rise(borders)
    if not (heart_rates_rise if by_heart_rate else loads_rise):
        return Zoning(reason=Finding("zones_not_rising"))
    # A second measure that does not rise with the first would print empty or reversed zones.
    if not loads_rise:
        borders = [replace(border, intensity=None) for border in borders]
    if not heart_rates_rise:
        borders = [border.without("heart_rate") for border in borders]
    return Zoning(tuple(borders), gap=gap, heart_rate_fails=not heart_rates_rise)


def _border(limit: ZoneLimit, result: TestResult, readings: Readings, exponent: int) -> Border:
    share = (limit.percent or 0) / 100
    if limit.is_heart_rate:
        rate = share * _heart_rate_anchor(str(limit.of), result)
        at = readings.intensity_at_heart_rate(rate)
        return Border(at, (readings.at(at) if at else {}) | {"heart_rate": rate})
    if limit.lactate is not None:
        level = result.zone_levels.get(limit.lactate)
        intensity = _needed(level, "zones_need_level", lactate=limit.lactate)
    elif limit.of == "lt1_to_lt2":
        lt1, lt2 = (_anchor(name, result) ** exponent for name in ("lt1", "lt2"))
        intensity = (lt1 + share * (lt2 - lt1)) ** (1 / exponent)
    else:
        intensity = share ** (1 / exponent) * _anchor(str(limit.of), result)
    return Border(intensity, readings.at(intensity))


def _anchor(name: str, result: TestResult) -> float:
    anchors = {"lt1": result.lt1.intensity, "lt2": result.lt2.intensity, "peak": result.peak}
    return _needed(anchors[name], f"zones_need_{name}")


def _heart_rate_anchor(name: str, result: TestResult) -> float:
    if name != "max_heart_rate":
        marker = name.removesuffix("_heart_rate")
        _anchor(marker, result)
        rate = getattr(result, marker).heart_rate
        return _needed(rate, "zones_need_heart_rate", threshold=marker.upper())
    # The highest rate in a step test is no stand-in: most tests stop well short of maximum.
    maximum = _needed(result.test.max_heart_rate, "zones_need_max_heart_rate")
    if maximum < (result.peak_heart_rate or 0):
        raise CannotAnswerError("zones_doubt_max_heart_rate", heart_rate=maximum)
    return maximum


def _needed(value: float | None, code: str, **details: float | str) -> float:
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
