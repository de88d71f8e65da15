"""What to do next: a workout for each zone, how to divide a week, and when to retest."""

from dataclasses import dataclass

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.readings import Readings
from stagewise.analyses.lactate.compute.variation import power_exponent
from stagewise.analyses.lactate.compute.zoning import Span
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.cautions import accepted_concerns
from stagewise.analyses.lactate.wording.zones import zone_names
from stagewise.messages import translatable
from stagewise.spec.units import KMH_PER_INTENSITY
from stagewise.text.language import NBSP
from stagewise.text.loads import Loads


@dataclass(frozen=True)
class _Workout:
    repeats: int
    minutes: str
    rest: int
    """Minutes of easy work between repeats."""
    swum: tuple[int, int, int]
    """A swimmer's repeats, their metres, and the seconds of rest."""


# Common sessions, kept short so that they also suit whoever trains three times a week.
_RECOVERY = _Workout(1, "20–40", 0, (4, 200, 20))
_ENDURANCE = _Workout(1, "40–75", 0, (4, 400, 20))
_TEMPO = _Workout(2, "15", 3, (6, 200, 20))
_THRESHOLD = _Workout(4, "6", 2, (10, 100, 20))
_INTERVALS = _Workout(5, "3", 3, (6, 100, 60))
_LONG_RIDE = "60–120"
# An open-ended zone's workout lies this far inside it, as a share of power or running speed.
_BELOW_FIRST_BORDER, _ABOVE_LAST_BORDER = 0.9, 1.05
_RETEST_WEEKS = "8–12"
_VERBS = {
    "cycling": translatable("Ride {session}."),
    "running": translatable("Run {session}."),
    "rowing": translatable("Row {session}."),
    "kayak": translatable("Paddle {session}."),
    "swimming": translatable("Swim {session}."),
    "skiing": translatable("Ski {session}."),
    "roller_skiing": translatable("Ski {session}."),
}


@dataclass(frozen=True)
class NextSteps:
    workouts: list[str]
    """Each begins with its zone."""
    plan: str
    note: str


def next_steps(record: Record, settings: LactateSettings, loads: Loads) -> NextSteps | None:
    """Under a limit, or after a concern that staff accepted, only the lab's own words."""
    say, own, zones = loads.say, settings.advice, record.zoning.supported
    if not zones:
        return None
    is_routine = not (record.zoning.limit or accepted_concerns(record))
    is_built_in = is_routine and own.zones is None
    texts = own.zones or {}
    if is_built_in:
        texts = {n: _workout(span, record, settings, loads) for n, span in zones.items()}
    names = zone_names(settings, say)
    workouts = [
        f"{say('Zone {n}', n=n)}, {names[n - 1][0]}: {texts[n]}" for n in zones if texts.get(n)
    ]
    plan = [own.week or ""]
    if is_built_in and own.week is None:
        plan[0] = say(
            "Keep about four sessions in five easy, below your first threshold. One or two harder "
            "ones a week are enough, each with a warm-up before it and an easy day after it. If "
            "you are new to training, begin with the easy ones."
        )
    if own.retest_weeks:
        plan.append(
            say.plural("Test again in {n} week.", "Test again in {n} weeks.", own.retest_weeks)
        )
    elif is_routine:
        plan.append(say("Test again in {weeks} weeks.", weeks=_RETEST_WEEKS))
    note = say(
        "These are common examples, not a plan, and results differ. The share of easy sessions "
        "follows studies of endurance athletes (Seiler 2010)."
    )
    if not (workouts or any(plan)):
        return None
    return NextSteps(workouts, " ".join(filter(None, plan)), note if is_built_in else "")


def _workout(span: Span, record: Record, settings: LactateSettings, loads: Loads) -> str:
    say, result = loads.say, record.result
    if not (load := _load_in(span, record, settings)):
        return ""
    if not (workout := _kind(load, span, record)):
        return ""
    target = loads.with_unit(load)
    if second := loads.pace_beside(settings.sport):
        target += f" ({second.with_unit(loads.printed(load))})"
    # Heart rate lags too far behind in short intervals.
    rate = Readings(result.points).at(load).get("heart_rate")
    if rate and workout in (_RECOVERY, _ENDURANCE, _TEMPO) and not record.zoning.heart_rate_fails:
        target = say("{load} or {rate} bpm", load=target, rate=say.number(rate))
    repeats, rest = workout.repeats, f"{workout.rest}{NBSP}min"
    is_long_ride = workout is _ENDURANCE and settings.sport == "cycling"
    length = f"{_LONG_RIDE if is_long_ride else workout.minutes}{NBSP}min"
    if settings.sport == "swimming":
        repeats, metres, seconds = workout.swum
        length, rest = f"{metres}{NBSP}m", f"{seconds}{NBSP}s"
    if repeats == 1:
        session = say("{length} at about {target}", length=length, target=target)
    else:
        session = say(
            "{repeats} × {length} at about {target}, with {rest} of recovery in between",
            repeats=repeats,
            length=length,
            target=target,
            rest=rest,
        )
    return say(_VERBS[settings.sport], session=session)


def _load_in(span: Span, record: Record, settings: LactateSettings) -> float | None:
    """The middle of a zone, and never more than the test reached."""
    is_swum = settings.sport == "swimming" and settings.unit in KMH_PER_INTENSITY
    root = 1 / (3 if is_swum else power_exponent(settings))
    low, high = span
    start, end = (border.intensity if border else None for border in span)
    if start and end:
        return (start + end) / 2
    if low is None and end:
        return float(end * _BELOW_FIRST_BORDER**root)
    if high is None and start and (peak := record.result.peak or 0) > start * 1.01**root:
        return min(float(start * _ABOVE_LAST_BORDER**root), peak)
    # A scheme's easy zone may begin below the first stage.
    return float(end * 0.97**root) if end else None


def _kind(load: float, span: Span, record: Record) -> _Workout | None:
    """By where the load lies between the thresholds, so that it suits any scheme."""
    result = record.result
    lt1, lt2 = result.lt1.intensity or result.lt1.above, result.lt2.intensity
    if lt2 and load > lt2:
        return _INTERVALS
    if record.zoning.gap and record.zoning.gap.code == "some_zones_estimated":
        borders = record.zoning.borders
        lt1 = borders[1 if len(borders) > 2 else 0].intensity
    if lt1 and load <= lt1:
        ends_at_lt1 = span[1] and (span[1].intensity or 0) > 0.95 * lt1
        return _RECOVERY if span[0] is None and not ends_at_lt1 else _ENDURANCE
    if not (lt1 and lt2):
        return None
    return _TEMPO if load < lt1 + 0.55 * (lt2 - lt1) else _THRESHOLD
