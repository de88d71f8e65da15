"""Training zones from one test's thresholds, peak, heart rates or lactate levels."""

import math
from dataclasses import replace
from itertools import pairwise

from stagewise.analyses.lactate.compute.limits import load_within
from stagewise.analyses.lactate.compute.readings import MeasuresByLoad
from stagewise.analyses.lactate.compute.results import BY_HAND, TestResult
from stagewise.analyses.lactate.compute.stop_reasons import stopped_unusually
from stagewise.analyses.lactate.compute.variation import power_exponent
from stagewise.analyses.lactate.compute.zoning import Border, Span, Zoning, cut_off
from stagewise.analyses.lactate.reading.recorded import UNREADABLE_LIMIT
from stagewise.analyses.lactate.settings import LactateSettings, ZoneAnchor, ZoneLimit
from stagewise.result import CannotAnswerError, Finding
from stagewise.spec.units import KMH_PER_INTENSITY, Unit, reported_steps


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
# For swimmers, water's drag makes a small change of speed a large one of effort.
# Their LT1 and LT2 lie some 6 s/100 m apart, so zones 3 and 4 begin earlier, to be 4 s wide.
_SWIMMING_FIVE = (*_shares("lt1", 87, 97.5), *_shares("lt1_to_lt2", 33), *_shares("lt2", 100))
# A stand-in for LT1, as a share of LT2. The real tests' LT1 is mostly higher, so it errs easy.
_EASY_POWER, _EASY_SPEED = 0.65, {"running": 0.8, "swimming": 0.9}
# As a share of maximal heart rate.
_HIGH_LT1 = 0.9


def zone_limits(settings: LactateSettings) -> tuple[ZoneLimit, ...]:
    if settings.zones == "five" and settings.sport == "swimming" and settings.unit != "W":
        return _SWIMMING_FIVE
    if isinstance(settings.zones, str):
        return SCHEMES[settings.zones]
    return tuple(zone.up_to for zone in settings.zones if zone.up_to)


def share_exponent(settings: LactateSettings) -> int:
    """The exponent for a scheme's percentages. Built-in ones are of power, whatever the unit."""
    return power_exponent(settings) if isinstance(settings.zones, str) else 1


def lacks_recovery_limit(settings: LactateSettings) -> bool:
    """Whether zone 1 has no upper limit: 75% of an incline is not 75% of the effort."""
    return settings.unit == "%" and settings.zones == "five"


def has_high_lt1(result: TestResult) -> bool:
    """Whether heart rate at LT1 is too high for long sessions, however low lactate is."""
    maximum = result.test.max_heart_rate or (result.is_maximal and result.peak_heart_rate)
    return bool(maximum and (result.lt1.heart_rate or 0) >= _HIGH_LT1 * maximum)


def find_zones(result: TestResult, settings: LactateSettings, limit: float | None = None) -> Zoning:
    """The zones that the test supports, up to the heart rate `limit` or an unusual stop."""
    if result.status != "ok":
        stated = Border(None, {"heart_rate": limit}) if limit else None
        return Zoning(reason=Finding("zones_need_a_test"), limit=stated, given_limit=limit)
    zoning = _by_scheme(result, settings)
    if settings.zones in ("three", "five"):
        zoning = _with_easy_zones(zoning, result, settings)
    if maximum := result.test.max_heart_rate:
        zoning = _below_maximum(zoning, maximum)
    reached = result.peak_heart_rate
    if stopped_unusually(result.test) and (limit is None or limit > (reached or limit)):
        return replace(_up_to_stop(zoning, result, settings.unit), given_limit=limit)
    if limit is None:
        return zoning
    return replace(_within_limit(zoning, limit, result, settings.unit), given_limit=limit)


def _with_easy_zones(zoning: Zoning, result: TestResult, settings: LactateSettings) -> Zoning:
    """Where LT1 is missing or leaves no room for the zones, a cautious load stands in for it."""
    if result.lt1.intensity and (zoning.zones or result.lt1.method == BY_HAND):
        return zoning
    if lt2 := result.lt2.intensity:
        share = _EASY_POWER ** (1 / power_exponent(settings))
        if settings.unit in KMH_PER_INTENSITY:
            share = _EASY_SPEED.get(settings.sport, share)
        easy = min(share * lt2, result.lt1.intensity or lt2)
    elif not (easy := result.lt1.above or 0):
        return zoning
    found = _by_scheme(replace(result, lt1=replace(result.lt1, intensity=easy)), settings)
    if not found.zones:
        return zoning
    if lt2:
        return replace(found, gap=Finding("some_zones_estimated"))
    top = [border for border in found.borders if border.intensity][-1]
    found = cut_off(found, top, lambda border: border is not top)
    return replace(found, gap=Finding("some_zones_all_easy"))


def _below_maximum(zoning: Zoning, maximum: float) -> Zoning:
    """No zone begins above the maximal heart rate. One that has a load of its own keeps that."""

    def has_room(border: Border) -> bool:
        return (border.heart_rate or 0) < maximum - 0.5

    if all(map(has_room, zoning.borders)):
        return zoning
    zones: list[Span] = []
    for low, high in zoning.zones:
        if low and not has_room(low):
            low, high = low.without("heart_rate"), high and high.without("heart_rate")
        elif high and not has_room(high):
            high = replace(high, measures={**high.measures, "heart_rate": maximum})
        zones.append((low, high))
    return replace(zoning, zones=tuple(zones))


def _within_limit(zoning: Zoning, limit: float, result: TestResult, unit: Unit) -> Zoning:
    if limit == UNREADABLE_LIMIT:
        return Zoning(reason=Finding("zones_limit_in_doubt"), limit=Border())
    readings = MeasuresByLoad(result.points)
    load = load_within(limit, readings, unit)
    ceiling = Border(load, (readings.at(load) if load else {}) | {"heart_rate": limit})
    if not load:
        return Zoning(reason=Finding("zones_need_load_at_limit"), limit=ceiling)
    return _up_to(ceiling, zoning, result, unit)


def _up_to_stop(zoning: Zoning, result: TestResult, unit: Unit) -> Zoning:
    """The symptom came in the last stage, so only the one before it is known to be safe."""
    earlier = (
        p.intensity for p in result.points if p.intensity and p.intensity < (result.peak or 0)
    )
    load = max(earlier, default=None)
    ceiling = Border(load, MeasuresByLoad(result.points).at(load) if load else {})
    goes_by_rate = any(border.heart_rate and not border.intensity for border in zoning.borders)
    if not load or (goes_by_rate and not ceiling.heart_rate):
        return Zoning(reason=Finding("zones_outside_test"), limit=ceiling, is_stop=True)
    return replace(_up_to(ceiling, zoning, result, unit), is_stop=True)


def _up_to(ceiling: Border, zoning: Zoning, result: TestResult, unit: Unit) -> Zoning:
    load, rate = ceiling.intensity or 0, ceiling.heart_rate or math.inf

    def is_below(border: Border) -> bool:
        """With room for the next zone, which is printed as beginning one step higher."""
        by_load = not border.intensity or reported_steps(border.intensity, load, unit) >= 1.5
        return by_load and (border.heart_rate or 0) <= rate - 1.5

    top = ceiling
    if (maximum := result.test.max_heart_rate) and maximum < (ceiling.heart_rate or 0):
        top = replace(ceiling, measures={**ceiling.measures, "heart_rate": maximum})
    return replace(cut_off(zoning, top, is_below), limit=ceiling)


def _by_scheme(result: TestResult, settings: LactateSettings) -> Zoning:
    """Nothing is extrapolated to give more zones."""
    limits, readings = zone_limits(settings), MeasuresByLoad(result.points)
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
    return Zoning(
        tuple(pairwise([None, *borders, None])), gap=gap, heart_rate_fails=not heart_rates_rise
    )


def _border(
    limit: ZoneLimit, result: TestResult, readings: MeasuresByLoad, exponent: int
) -> Border:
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
