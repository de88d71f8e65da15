"""One test in words for the athlete: plain, built from the results, and no medical advice."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from stagewise.analyses.lactate.compute.assays import nominal_loads
from stagewise.analyses.lactate.compute.evaluate import NEAR_MAXIMAL
from stagewise.analyses.lactate.compute.history import Record, per_kg
from stagewise.analyses.lactate.compute.methods.registry import family_and_level
from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.compute.zones import has_high_lt1
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording.carts import (
    averaging_rules,
    ventilatory_definition,
    ventilatory_notes,
)
from stagewise.analyses.lactate.wording.cautions import accepted_concerns
from stagewise.analyses.lactate.wording.changes import peak_name
from stagewise.analyses.lactate.wording.findings import lactate_finding
from stagewise.analyses.lactate.wording.methods import (
    curve_definition,
    curve_name,
    method_definition,
    method_name,
)
from stagewise.analyses.lactate.wording.names import SPORTS, is_dated, stroke_name, test_name
from stagewise.analyses.lactate.wording.stages import as_typed, is_converted
from stagewise.analyses.lactate.wording.zones import in_second_unit
from stagewise.messages import translatable
from stagewise.text.language import MISSING, NBSP, Language
from stagewise.text.loads import Loads, clock

# Lactate lags behind the load, so it takes this long to show what a stage costs.
_STEADY_SECONDS = 180
_ABOVE = translatable("{threshold} is above {load}, where the test ended.")
_FASTER = translatable("{threshold} is faster than {load}, where the test ended.")
_PLAIN_METHODS = {
    "fixed": translatable("where lactate reaches {level} mmol/L"),
    "rise": translatable("where lactate has risen {level} mmol/L above its lowest level"),
    "baseline": translatable("where lactate has risen {level} mmol/L above its starting level"),
}


@dataclass(frozen=True)
class Card:
    """One of the large figures. Without a `value`, `note` says why."""

    name: str
    value: str
    unit: str
    details: Sequence[str]
    note: str
    beside: str = ""
    """The tester's ventilatory threshold."""


def facts(result: TestResult, settings: LactateSettings, say: Language) -> list[str]:
    test = result.test
    if result.status == "review":
        # What is in doubt may be the date, the mass or the name of the test.
        name = [] if test.is_held else [test_name(test, say, short=False)]
        return [say(SPORTS[settings.sport]), *name]
    labelled = test.date and not is_dated(test)
    parts = [
        say(SPORTS[settings.sport]),
        stroke_name(test, say),
        test_name(test, say, short=False),
        test.test if labelled else "",
        f"{say.number(test.mass, 1)}{NBSP}kg" if test.mass else "",
        say("Incline {percent}", percent=_percent(test.incline, say)) if test.incline else "",
    ]
    return [part for part in parts if part]


def _percent(value: float, say: Language) -> str:
    return say("{number}%", number=say.plain(round(value, 1)))


def notices(result: TestResult, later: Sequence[TestResult], say: Language) -> list[str]:
    """Says that this test, or the `later` ones, have no result."""
    found = []
    if result.status == "review":
        found.append(
            say(
                "This test awaits review. The lab is checking it, so this report gives "
                "no thresholds or zones from it."
            )
        )
    elif result.status != "ok":
        found.append(say("This test has no result, so there are no thresholds or zones."))
        if result.status == "absent":
            found[-1] += " " + say("No stage has a lactate reading.")
    if later:
        found.append(
            say(
                "This is your latest test with a result. There is none for {tests}.",
                tests=say.join((test_name(each.test, say) for each in later), most=4),
            )
        )
    return found


def cards(record: Record, settings: LactateSettings, loads: Loads) -> list[Card]:
    result, zoning = record.result, record.zoning
    if result.status != "ok":
        return []
    say = loads.say

    def card(name: str, intensity: float, measures: Mapping[str, float], note: str) -> Card:
        details = []
        if relative := per_kg(intensity, result, loads.unit):
            details.append(f"{say.number(relative, 2)}{NBSP}W/kg")
        if second := in_second_unit(intensity, settings, loads):
            details.append(second)
        if heart_rate := measures.get("heart_rate"):
            details.append(say("{rate} bpm", rate=say.number(heart_rate)))
        if not zoning.allows(intensity):
            note = say("Beyond your limit: not for training")
        note = " · ".join(filter(None, [_as_run(measures, result, loads), note]))
        return Card(name, loads.number(intensity), loads.symbol, details, note)

    def threshold_card(name: str, threshold: Threshold) -> Card:
        if threshold.intensity:
            return card(name, threshold.intensity, threshold.measures, _range(threshold, loads))
        if threshold.above:
            value = f"{'<' if loads.is_pace else '>'}{NBSP}{loads.number(threshold.above)}"
            return Card(name, value, loads.symbol, [], say("Not reached in this test"))
        return Card(name, "", "", [], say("Not found in this test"))

    last = [p.sample.measures for p in result.points if p.intensity == result.peak]
    at_peak = dict(last[-1] if last else {})
    if not last or "heart_rate" in at_peak:
        at_peak["heart_rate"] = result.peak_heart_rate or 0
    is_near_maximum = (result.peak_heart_rate or 0) >= NEAR_MAXIMAL * (
        result.test.max_heart_rate or math.inf
    )
    if result.is_maximal or is_near_maximum or zoning.limit or accepted_concerns(record):
        peak_note = say("Highest load in this test")
    else:
        peak_note = say("Not necessarily your limit")
    vt1, vt2 = ventilatory_notes(result.test, loads)
    return [
        replace(threshold_card(say("First threshold (LT1)"), result.lt1), beside=vt1),
        replace(threshold_card(say("Second threshold (LT2)"), result.lt2), beside=vt2),
        card(peak_name([result], say), result.peak or 0, at_peak, peak_note),
    ]


def _as_run(measures: Mapping[str, float], result: TestResult, loads: Loads) -> str:
    """The treadmill's settings, where the load alone does not give them."""
    say, speed, incline = loads.say, measures.get("speed"), measures.get("incline")
    if speed is None or (incline is not None and incline == result.test.incline):
        return ""
    belt = f"{say.number(speed, 1)}{NBSP}km/h"
    if loads.unit == "%" or incline is None:
        return say("At {speed}", speed=belt)
    return say("Run as {speed} at {incline}", speed=belt, incline=_percent(incline, say))


def _range(threshold: Threshold, loads: Loads) -> str:
    say, low, high = loads.say, threshold.low, threshold.high
    if low is None or high is None:
        return method_name(threshold.method, say)
    if math.isfinite(low) and math.isfinite(high):
        return say("95% range {low}–{high}", low=loads.number(low), high=loads.with_unit(high))
    if math.isfinite(low):
        return say("95% range {low} to beyond the test", low=loads.with_unit(low))
    if math.isfinite(high):
        return say("95% range below the test to {high}", high=loads.with_unit(high))
    return say("95% range wider than the test")


def meaning(record: Record, loads: Loads) -> list[str]:
    say, result, zoning = loads.say, record.result, record.zoning
    if result.status != "ok":
        return []
    sentences = [say("Your muscles make lactate, and more of it the harder you work.")]
    if zoning.limit:
        sentences.append(
            say(
                "The thresholds show how it rose in this test. In training, your limit comes first."
            )
        )
    if result.lt1.intensity and not zoning.limit and has_high_lt1(result):
        sentences.append(
            say(
                "Up to about {load}, your first threshold, lactate stays low. Your heart rate is "
                "high there, so keep long sessions well below it.",
                load=loads.with_unit(result.lt1.intensity),
            )
        )
    elif result.lt1.intensity and not zoning.limit:
        sentences.append(
            say(
                "Up to about {load}, your first threshold, lactate stays near its easy level. "
                "This is the range for long, steady training.",
                load=loads.with_unit(result.lt1.intensity),
            )
        )
    if result.lt2.intensity and not zoning.limit:
        sentences.append(
            say(
                "Beyond about {load}, your second threshold, lactate builds up quickly, and you "
                "can hold the effort only for a limited time.",
                load=loads.with_unit(result.lt2.intensity),
            )
        )
    for name, threshold in result.anchors.items():
        if threshold.above:
            message = _FASTER if loads.is_pace else _ABOVE
            sentences.append(say(message, threshold=name, load=loads.with_unit(threshold.above)))
        elif threshold.reason:
            sentences.append(say("This test gives no {threshold}.", threshold=name))
        # A reason that needs a person is a slip of the lab's, and for staff.
        if threshold.reason and threshold.reason.level == "note" and not threshold.above:
            sentences.append(lactate_finding(threshold.reason, loads))
    seconds = result.test.stage_seconds
    if seconds and seconds < _STEADY_SECONDS and result.lt2.intensity:
        sentences.append(say("Stages of under 3 minutes tend to put thresholds too high."))
    return [" ".join(sentences)]


def small_print(result: TestResult, settings: LactateSettings, loads: Loads) -> dict[str, str]:
    say = loads.say
    if result.status == "review":
        return {}
    details = [
        f"{name}: {as_typed([value], say)[0]}" for name, value in result.test.details.items()
    ]
    lines = {
        say("Protocol"): protocol(result, settings, loads),
        # Otherwise the gas page says it.
        say("Averaging"): "" if result.gas else " ".join(averaging_rules([result.test], say)),
        say("Details"): " · ".join(details),
    }
    if result.status == "ok" and result.curve:
        sentences = [
            f"{name}: {plain_method(t.method, say)}." for name, t in result.anchors.items()
        ]
        sentences.append(
            say(
                "A 95% range shows how exactly this test's samples fix a threshold. Day-to-day "
                "variation comes on top."
            )
        )
        lines[say("Thresholds")] = " ".join(sentences)
        lines |= ventilatory_definition(result.test, say)
    return {name: text for name, text in lines.items() if text not in ("", MISSING)}


def plain_method(name: str, say: Language) -> str:
    family, level = family_and_level(name) or (name, 0)
    if family not in _PLAIN_METHODS:
        return method_name(name, say)
    return say(_PLAIN_METHODS[family], level=say.plain(level))


def method_details(result: TestResult, say: Language) -> dict[str, str]:
    """The technical account of a test, which only a lab's own template prints."""
    if result.status != "ok" or not result.curve:
        return {}
    curve = result.curve.name
    lines = {say("Curve"): f"{curve_name(curve, say)}. {curve_definition(curve, say)}"}
    for name, threshold in result.anchors.items():
        named = method_name(threshold.method, say)
        lines[name] = f"{named}. {method_definition(threshold.method, say)}"
    return lines | {say("Source"): say.join(PurePosixPath(file).name for file in result.test.files)}


def protocol(result: TestResult, settings: LactateSettings, loads: Loads) -> str:
    say, test = loads.say, result.test
    stages = nominal_loads(test)
    if not stages:
        return ""
    sentences = [
        say.plural(
            "{n} stage at {first}.",
            "{n} stages from {first} to {last}.",
            len(stages),
            first=loads.stage_with_unit(stages[0]),
            last=loads.stage_with_unit(stages[-1]),
        )
    ]
    if settings.distance:
        sentences.append(say("Each stage was {metres} m.", metres=say.plain(settings.distance)))
    elif test.stage_seconds:
        sentences.append(say("Each stage was {time} min.", time=clock(test.stage_seconds)))
    if test.last_stage_seconds:
        sentences.append(
            say("The last was stopped at {time}.", time=clock(test.last_stage_seconds))
        )
        if settings.unfinished_stage == "prorated":
            sentences.append(say("Its sample counts at the load prorated by time, like the peak."))
        else:
            sentences.append(say("Its sample counts at the nominal load; the peak is prorated."))
    if (held_at := test.incline) is not None and is_converted(result):
        sentences.append(
            say(
                "The incline changed, so each load is the speed that takes the same effort at "
                "{incline}. The table of stages has speed and incline as you ran them.",
                incline=_percent(held_at, say),
            )
        )
    return " ".join(sentences)
