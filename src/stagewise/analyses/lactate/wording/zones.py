"""Zones in words."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.zones import (
    lacks_recovery_limit,
    share_exponent,
    zone_limits,
)
from stagewise.analyses.lactate.compute.zoning import Border, Span, Zoning
from stagewise.analyses.lactate.settings import LactateSettings, ZoneLimit
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.messages import translatable
from stagewise.spec.units import KMH_PER_INTENSITY, PACE_METRES
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.loads import Loads
from stagewise.text.prose import TextTable

_RECOVERY = translatable("Warm-up and recovery. You can talk freely.")
_ENDURANCE = translatable("Long, steady sessions that build your aerobic base.")
_TEMPO = translatable("Sustained efforts that take focus but stay in control.")
_THRESHOLD = translatable("Long intervals that raise the effort you can sustain.")
_INTERVALS = translatable("Short, hard intervals with rests between them.")
_LIMIT = translatable("Efforts near your limit.")
_AROUND = translatable("Intervals at and just above your threshold.")
_FIVE = {
    translatable("Recovery"): _RECOVERY,
    translatable("Endurance"): _ENDURANCE,
    translatable("Tempo"): _TEMPO,
    translatable("Threshold"): _THRESHOLD,
    translatable("High intensity"): _INTERVALS,
}
_FRIEL = {
    translatable("Recovery"): _RECOVERY,
    translatable("Endurance"): _ENDURANCE,
    translatable("Tempo"): _TEMPO,
    translatable("Below threshold"): _THRESHOLD,
    translatable("Threshold (5a)"): _AROUND,
    translatable("Aerobic capacity (5b)"): _INTERVALS,
    translatable("Anaerobic (5c)"): _LIMIT,
}
_RISING = (_ENDURANCE, _TEMPO, _THRESHOLD, _INTERVALS, _LIMIT)
# Each zone's name and purpose.
_SCHEMES = {
    "three": {
        translatable("Moderate"): _ENDURANCE,
        translatable("Heavy"): _THRESHOLD,
        translatable("Severe"): _INTERVALS,
    },
    "five": _FIVE,
    "lactate": _FIVE,
    "olympiatoppen": dict(zip(("I-1", "I-2", "I-3", "I-4", "I-5"), _RISING, strict=True)),
    "rowing": dict(zip(("UT2", "UT1", "AT", "TR", "AN"), _RISING, strict=True)),
    "friel_running": _FRIEL,
    "friel_cycling": _FRIEL,
}
_ANCHORS = {
    "lt1": translatable("{percent} of LT1"),
    "lt2": translatable("{percent} of LT2"),
    "lt1_to_lt2": translatable("{percent} of the way from LT1 to LT2"),
    "peak": translatable("{percent} of peak"),
    "lt1_heart_rate": translatable("{percent} of heart rate at LT1"),
    "lt2_heart_rate": translatable("{percent} of heart rate at LT2"),
    "max_heart_rate": translatable("{percent} of maximal heart rate"),
}


@dataclass(frozen=True)
class ZoneRow:
    number: int
    name: str
    purpose: str
    load: str
    pace: str
    """The same in the sport's second unit, such as a speed's pace or a rower's split. Or empty."""
    heart_rate: str
    rpe: str


@dataclass(frozen=True)
class _Scale:
    """How a quantity's limits are printed. A limit belongs to the zone below it."""

    key: str
    end: Callable[[float], str]
    start: Callable[[float], str]
    is_pace: bool = False

    def span(self, borders: Span, say: Language) -> str:
        low, high = (border.value(self.key) if border else None for border in borders)
        if low is not None and high is not None:
            start, end = self.start(low), self.end(high)
            return end if end in (start, self.end(low)) else f"{start}–{end}"
        if high is not None:
            if self.is_pace:
                return say("{limit} or slower", limit=self.end(high))
            return say("up to {limit}", limit=self.end(high))
        if low is None:
            return MISSING
        # Of any zone but the last, "or more" would claim the zones beyond it as well.
        if borders[1] is not None:
            return say("from {limit}", limit=self.start(low))
        if self.is_pace:
            return say("{limit} or faster", limit=self.start(low))
        return say("{limit} or more", limit=self.start(low))


def _load_scale(loads: Loads) -> _Scale:
    return _Scale(
        "intensity", loads.number, lambda x: loads.number(loads.next_up(x)), loads.is_pace
    )


def _heart_rate_scale(say: Language) -> _Scale:
    return _Scale("heart_rate", say.number, lambda rate: say.number(rate + 1))


def zone_names(settings: LactateSettings, say: Language) -> list[tuple[str, str]]:
    """Each zone's name and purpose."""
    if not isinstance(settings.zones, str):
        return [(zone.name, zone.purpose) for zone in settings.zones]
    return [(say(name), say(purpose)) for name, purpose in _SCHEMES[settings.zones].items()]


def zone_rows(zoning: Zoning, settings: LactateSettings, loads: Loads) -> list[ZoneRow]:
    """The zones that the test supports, so their numbers may have gaps."""
    say, names = loads.say, zone_names(settings, loads.say)

    # A built-in purpose is a suggestion, and none is made under a limit.
    has_purposes = not (zoning.limit and isinstance(settings.zones, str))

    def exertion(borders: Span) -> str:
        """The scale is too coarse to give each rating to one zone."""
        ratings = [border.value("rpe") if border else None for border in borders]
        if None in ratings:
            return _Scale("rpe", say.number, say.number).span(borders, say)
        return "–".join(dict.fromkeys(map(say.number, sorted(rating or 0 for rating in ratings))))

    return [
        ZoneRow(
            number,
            names[number - 1][0],
            names[number - 1][1] if has_purposes else "",
            _load_scale(loads).span(borders, say),
            _span_in_second_unit(borders, settings, loads),
            _heart_rate_scale(say).span(borders, say),
            exertion(borders),
        )
        for number, borders in zoning.supported.items()
    ]


def in_second_unit(intensity: float, settings: LactateSettings, loads: Loads) -> str:
    """With the unit: a speed's pace, a rower's split or watts, or a swimmer's time. Or empty."""
    if metres := set_distance(settings, loads):
        return f"{loads.time_for(metres, intensity)}{NBSP}{_per(metres, loads.say)}"
    second = loads.pace_beside(settings.sport)
    return second.with_unit(intensity) if second else ""


def _span_in_second_unit(borders: Span, settings: LactateSettings, loads: Loads) -> str:
    if metres := set_distance(settings, loads):
        scale = _Scale(
            "intensity",
            lambda load: loads.time_for(metres, loads.printed(load)),
            lambda load: loads.time_for(metres, loads.next_up(load)),
            is_pace=True,
        )
        unit = _per(metres, loads.say)
    elif second := loads.pace_beside(settings.sport):
        scale, unit = _load_scale(second), second.symbol
    else:
        return ""
    # The unit follows the last number, also in "6:40 /km or slower".
    text = scale.span(borders, loads.say)
    return "" if text == MISSING else re.sub(r"\d(?=\D*$)", lambda m: f"{m[0]}{NBSP}{unit}", text)


def set_distance(settings: LactateSettings, loads: Loads) -> float | None:
    """The metres for which the stages were timed, where that is not the pace's own distance."""
    return settings.distance if settings.distance != PACE_METRES.get(loads.unit) else None


def _per(metres: float, say: Language) -> str:
    return f"/{say.plain(metres)}{NBSP}m"


def zone_advice(zoning: Zoning, loads: Loads) -> str:
    """What an athlete must know to use these zones. Mostly nothing."""
    say = loads.say
    sentences = [lactate_finding(zoning.gap, loads)] if zoning.gap else []
    has_loads = any(border.intensity for border in zoning.borders)
    if zoning.heart_rate_fails:
        sentences.append(say("Your heart rate did not rise steadily from zone to zone."))
    elif narrow := zoning.narrow:
        sentences.append(
            say.plural(
                "Zone {zones} spans too few beats for heart rate to tell it from the next.",
                "Zones {zones} span too few beats for heart rate to tell them apart.",
                len(narrow),
                zones=say.join(map(str, narrow)),
            )
        )
    if has_loads and not zoning.limit and (zoning.heart_rate_fails or zoning.narrow):
        if loads.is_pace or loads.unit in KMH_PER_INTENSITY:
            sentences.append(say("Go by pace instead."))
        else:
            by_power = loads.unit == "W"
            sentences.append(
                say("Go by power instead.") if by_power else say("Go by load instead.")
            )
    return " ".join(sentences)


def zone_basis(settings: LactateSettings, say: Language) -> str:
    def limit_text(limit: ZoneLimit) -> str:
        if limit.of is None:
            return f"{say.plain(limit.lactate)}{NBSP}mmol/L"
        if limit.percent == 100 and limit.of in ("lt1", "lt2"):
            return limit.of.upper()
        return say(_ANCHORS[limit.of], percent=say("{number}%", number=say.plain(limit.percent)))

    limits = zone_limits(settings)
    texts = [limit_text(limit) for limit in limits[lacks_recovery_limit(settings) :]]
    if limits[0].is_heart_rate and all(limit.of == limits[0].of for limit in limits):
        texts[:-1] = [say.plain(limit.percent) for limit in limits[:-1]]
    sentences = [say("The limits between zones: {limits}.", limits="; ".join(texts))]
    if settings.zones == "five" and share_exponent(settings) > 1:
        sentences.append(say("Percentages refer to power."))
    if str(settings.zones).startswith("friel"):
        sentences.append(say("Friel takes the threshold from a time trial; LT2 stands in for it."))
    return " ".join(sentences)


def watch_table(record: Record, settings: LactateSettings, loads: Loads) -> TextTable | None:
    """The value at which each zone begins, to type into a watch or an app."""
    say, lt2 = loads.say, record.result.lt2
    starts = {n: low for n, (low, _) in record.zoning.supported.items() if low and low.is_known}
    scales = {say("Heart rate (bpm)"): _heart_rate_scale(say)}
    for unit in (loads, loads.pace_beside(settings.sport)):
        if unit and (unit.is_pace or unit.unit == "W"):
            scales[unit.heading] = _load_scale(unit)
    limit, rows = record.zoning.limit, []
    last = limit or Border(lt2.intensity, lt2.measures)
    for heading, scale in scales.items():
        values = [border.value(scale.key) for border in starts.values()]
        if any(values) or (limit and record.zoning.zones):
            at_lt2 = last.value(scale.key)
            cells = [scale.start(value) if value else MISSING for value in values]
            rows.append([heading, *cells, scale.end(at_lt2) if at_lt2 else MISSING])
    if not rows:
        return None
    header = ["", *(say("Zone {n} from", n=number) for number in starts)]
    header.append(say("Your limit") if limit else say("Threshold"))
    is_ftp_sport = settings.sport == "cycling" and loads.unit == "W" and not limit
    return TextTable("watch", say("To type into your watch or app"), header, rows).with_notes(
        say("Choose custom zones, enter where each begins, and set an alert at your limit.")
        if limit
        else say("Choose custom zones, and enter where each begins. The threshold is your LT2."),
        say("A dash: the test does not show this value.")
        if any(MISSING in row for row in rows)
        else "",
        say("LT2 is not your FTP, which is often lower.") if is_ftp_sport else "",
    )
