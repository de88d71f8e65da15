"""What to do next: a workout for each zone, how to divide a week, and when to retest."""

from dataclasses import dataclass

from stagewise.analyses.lactate.compute.history import Record
from stagewise.analyses.lactate.compute.readings import MeasuresByLoad
from stagewise.analyses.lactate.compute.results import TestResult
from stagewise.analyses.lactate.compute.variation import power_exponent
from stagewise.analyses.lactate.compute.zones import has_high_lt1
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
    shorter: tuple[int, str]
    """A beginner's repeats and minutes. A beginner swims half the repeats."""


# Common sessions, kept short so that they also suit whoever trains three times a week.
_RECOVERY = _Workout(1, "20–40", 0, (4, 200, 20), (1, "15–20"))
_ENDURANCE = _Workout(1, "40–75", 0, (4, 400, 20), (1, "20–45"))
_TEMPO = _Workout(2, "15", 3, (6, 200, 20), (2, "8"))
_THRESHOLD = _Workout(4, "6", 2, (10, 100, 20), (3, "4"))
_INTERVALS = _Workout(5, "3", 3, (6, 100, 60), (4, "1"))
_OF_ZONES = {
    "five": (_RECOVERY, _ENDURANCE, _TEMPO, _THRESHOLD, _INTERVALS),
    "three": (_ENDURANCE, _THRESHOLD, _INTERVALS),
}
# An LT2 below these gets a beginner's workouts. Rules of thumb: a shorter session harms nobody.
_MODEST_WATTS = {"cycling": 160, "rowing": 140, "kayak": 70, "running": 180}
_MODEST_WATTS_PER_KG = 2.2
_MODEST_KMH = {"running": 11, "rowing": 13.3, "swimming": 3.2, "cycling": 26, "kayak": 8}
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
        texts = {n: _workout(n, record, settings, loads) for n in zones}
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


def _workout(zone: int, record: Record, settings: LactateSettings, loads: Loads) -> str:
    say, result, span = loads.say, record.result, record.zoning.supported[zone]
    if not (load := _load_in(span, record, settings)):
        return ""
    of_zones = _OF_ZONES.get(str(settings.zones))
    if not (workout := of_zones[zone - 1] if of_zones else _kind(load, span, record)):
        return ""
    if workout is _ENDURANCE and span[0] and span[0].intensity and has_high_lt1(result):
        load = (span[0].intensity + load) / 2
    target = loads.with_unit(load)
    if second := loads.pace_beside(settings.sport):
        target += f" ({second.with_unit(loads.printed(load))})"
    # Heart rate lags too far behind in short intervals.
    rate = MeasuresByLoad(result.points).at(load).get("heart_rate")
    if rate and workout in (_RECOVERY, _ENDURANCE, _TEMPO) and not record.zoning.heart_rate_fails:
        target = say("{load} or {rate} bpm", load=target, rate=say.number(rate))
    is_beginner = _is_beginner(result, settings)
    repeats, minutes = workout.shorter if is_beginner else (workout.repeats, workout.minutes)
    if workout is _ENDURANCE and settings.sport == "cycling" and not is_beginner:
        minutes = _LONG_RIDE
    length, rest = f"{minutes}{NBSP}min", f"{workout.rest}{NBSP}min"
    if settings.sport == "swimming":
        repeats, metres, seconds = workout.swum
        repeats //= 2 if is_beginner else 1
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


def _is_beginner(result: TestResult, settings: LactateSettings) -> bool:
    """A guess from LT2 or, where the test did not reach it, from the highest stage."""
    load, sport = result.lt2.intensity or result.peak or 0, settings.sport
    if settings.unit in KMH_PER_INTENSITY:
        return load * KMH_PER_INTENSITY[settings.unit] < _MODEST_KMH.get(sport, 0)
    if settings.unit != "W":
        # A test by incline is most often walked.
        return True
    if sport == "cycling" and result.test.mass:
        return load < _MODEST_WATTS_PER_KG * result.test.mass
    return load < _MODEST_WATTS.get(sport, 0)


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
    if lt1 and load <= lt1:
        ends_at_lt1 = span[1] and (span[1].intensity or 0) > 0.95 * lt1
        return _RECOVERY if span[0] is None and not ends_at_lt1 else _ENDURANCE
    if not (lt1 and lt2):
        return None
    return _TEMPO if load < lt1 + 0.55 * (lt2 - lt1) else _THRESHOLD
