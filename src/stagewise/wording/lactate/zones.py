"""Zones in words."""

from collections.abc import Callable
from dataclasses import dataclass

from stagewise.analysis.lactate.zones import Border, Zoning, zone_limits
from stagewise.messages import translatable
from stagewise.spec.lactate import LactateSettings, ZoneLimit
from stagewise.wording.language import MISSING, NBSP, Language
from stagewise.wording.loads import Loads

_RECOVERY = translatable("Warm-up and recovery. You can talk freely.")
_ENDURANCE = translatable("Long, steady sessions that build your aerobic base.")
_TEMPO = translatable("Sustained efforts that take focus but stay in control.")
_THRESHOLD = translatable("Long intervals that raise the effort you can sustain.")
_INTERVALS = translatable("Short, hard intervals with rests between them.")
_PURPOSES = (_RECOVERY, _ENDURANCE, _TEMPO, _THRESHOLD, _INTERVALS)
_FIVE = (
    translatable("Recovery"),
    translatable("Endurance"),
    translatable("Tempo"),
    translatable("Threshold"),
    translatable("High intensity"),
)
_THREE = (translatable("Moderate"), translatable("Heavy"), translatable("Severe"))
_ANCHORS = {
    "lt1": translatable("{percent} of LT1"),
    "lt2": translatable("{percent} of LT2"),
    "lt1_to_lt2": translatable("{percent} of the way from LT1 to LT2"),
    "peak": translatable("{percent} of peak"),
    "max_heart_rate": translatable("{percent} of maximal heart rate"),
}


@dataclass(frozen=True)
class ZoneRow:
    number: int
    name: str
    purpose: str
    load: str
    pace: str
    """Beside a speed, the same as a pace. Else empty."""
    heart_rate: str
    rpe: str


def zone_names(settings: LactateSettings, say: Language) -> list[tuple[str, str]]:
    """Each zone's name and purpose."""
    if not isinstance(settings.zones, str):
        return [(zone.name, zone.purpose) for zone in settings.zones]
    if settings.zones == "three":
        pairs = zip(_THREE, (_ENDURANCE, _THRESHOLD, _INTERVALS), strict=True)
    elif settings.zones == "olympiatoppen":
        purposes = (
            _ENDURANCE,
            _TEMPO,
            _THRESHOLD,
            _INTERVALS,
            translatable("Efforts near your limit."),
        )
        pairs = zip(("I-1", "I-2", "I-3", "I-4", "I-5"), purposes, strict=True)
    else:
        pairs = zip(_FIVE, _PURPOSES, strict=True)
    return [(say(name), say(purpose)) for name, purpose in pairs]


def zone_rows(zoning: Zoning, settings: LactateSettings, loads: Loads) -> list[ZoneRow]:
    say = loads.say
    slower, faster = translatable("slower than {limit}"), translatable("faster than {limit}")
    below, above = translatable("below {limit}"), translatable("above {limit}")
    load_words = (slower, faster) if loads.is_pace else (below, above)

    def span(
        borders: tuple[Border | None, Border | None],
        measure: str,
        write: Callable[[float], str],
        words: tuple[str, str] = (below, above),
    ) -> str:
        low, high = (border.value(measure) if border else None for border in borders)
        if low is not None and high is not None:
            return "–".join(dict.fromkeys(map(write, sorted([low, high]))))
        if low is None and high is None:
            return MISSING
        if None in borders:
            return say(words[0] if low is None else words[1], limit=write(low or high or 0))
        # "Above 165" would claim the zones beyond this one as well.
        if low is None:
            return say("up to {limit}", limit=write(high or 0))
        return say("from {limit}", limit=write(low))

    def as_pace(borders: tuple[Border | None, Border | None]) -> str:
        pace = loads.pace_beside(settings.sport)
        text = (
            pace.add_unit(span(borders, "intensity", pace.number, (slower, faster))) if pace else ""
        )
        return "" if text == MISSING else text

    return [
        ZoneRow(
            number,
            name,
            purpose,
            span(borders, "intensity", loads.number, load_words),
            as_pace(borders),
            span(borders, "heart_rate", say.number),
            span(borders, "rpe", say.number),
        )
        for number, ((name, purpose), borders) in enumerate(
            zip(zone_names(settings, say), zoning.zones, strict=False), 1
        )
    ]


def zone_basis(settings: LactateSettings, say: Language) -> str:
    def limit_text(limit: ZoneLimit) -> str:
        if limit.of is None:
            return f"{say.plain(limit.lactate)}{NBSP}mmol/L"
        if limit.percent == 100 and limit.of in ("lt1", "lt2"):
            return limit.of.upper()
        return say(_ANCHORS[limit.of], percent=say("{number}%", number=say.plain(limit.percent)))

    limits = "; ".join(map(limit_text, zone_limits(settings)))
    return say("The limits between zones: {limits}.", limits=limits)
