"""One test in words for the athlete: plain, built from the results, and no medical advice."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from stagewise.analysis.lactate.history import per_kg
from stagewise.analysis.lactate.results import Point, TestResult, Threshold
from stagewise.measures import MEASURES
from stagewise.spec.lactate import LactateSettings
from stagewise.wording.lactate.methods import (
    curve_definition,
    curve_name,
    method_definition,
    method_name,
)
from stagewise.wording.lactate.names import SPORTS, lactate_finding, test_name
from stagewise.wording.language import MISSING, NBSP, Language
from stagewise.wording.loads import Loads, clock
from stagewise.wording.prose import TextTable


@dataclass(frozen=True)
class Card:
    """One of the large figures. Without a `value`, `note` says why."""

    name: str
    value: str
    unit: str
    details: Sequence[str]
    note: str


def called(subject: str, say: Language) -> str:
    """An id that is a name stands alone; a code such as 7 or AB needs a word before it."""
    is_name = any(map(str.islower, subject)) and not any(map(str.isdigit, subject))
    return subject if is_name else say("Athlete {id}", id=subject)


def facts(result: TestResult, settings: LactateSettings, say: Language) -> list[str]:
    test = result.test
    labelled = test.date and test.test and test.test != test.date.isoformat()
    parts = [
        say(SPORTS[settings.sport]),
        test_name(test, say, short=False),
        test.test if labelled else "",
        f"{say.number(test.mass, 1)}{NBSP}kg" if test.mass else "",
    ]
    return [part for part in parts if part]


def notices(result: TestResult, later: Sequence[TestResult], say: Language) -> list[str]:
    """`later` holds the athlete's later tests, none of which has a result."""
    found = []
    if result.status == "review":
        found.append(
            say(
                "This test awaits review. The lab is checking its samples, so this report gives "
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


def cards(result: TestResult, settings: LactateSettings, loads: Loads) -> list[Card]:
    if result.status != "ok":
        return []
    say = loads.say

    def card(name: str, intensity: float | None, heart_rate: float | None, note: str) -> Card:
        if intensity is None:
            return Card(name, "", "", [], note)
        details = []
        if relative := per_kg(intensity, result, loads.unit):
            details.append(f"{say.number(relative, 2)}{NBSP}W/kg")
        if pace := loads.pace_beside(settings.sport):
            details.append(pace.with_unit(intensity))
        if heart_rate:
            details.append(say("{rate} bpm", rate=say.number(heart_rate)))
        return Card(name, loads.number(intensity), loads.symbol, details, note)

    lt1, lt2 = result.lt1, result.lt2
    return [
        card(say("First threshold (LT1)"), lt1.intensity, lt1.heart_rate, _range(lt1, loads)),
        card(say("Second threshold (LT2)"), lt2.intensity, lt2.heart_rate, _range(lt2, loads)),
        card(say("Peak"), result.peak, result.peak_heart_rate, say("Highest load in this test")),
    ]


def _range(threshold: Threshold, loads: Loads) -> str:
    say, low, high = loads.say, threshold.low, threshold.high
    if threshold.intensity is None:
        return say("Not found in this test")
    if low is None or high is None:
        return method_name(threshold.method, say)
    if math.isfinite(low) and math.isfinite(high):
        return say("95% range {low}–{high}", low=loads.number(low), high=loads.with_unit(high))
    if math.isfinite(low):
        return say("95% range {low} to beyond the test", low=loads.with_unit(low))
    if math.isfinite(high):
        return say("95% range below the test to {high}", high=loads.with_unit(high))
    return say("95% range wider than the test")


def meaning(result: TestResult, loads: Loads) -> list[str]:
    say = loads.say
    if result.status != "ok":
        return []
    sentences = [say("Your muscles make lactate, and more of it the harder you work.")]
    if result.lt1.intensity:
        sentences.append(
            say(
                "Up to about {load}, your first threshold, lactate stays near its easy level. "
                "This is the range for long, steady training.",
                load=loads.with_unit(result.lt1.intensity),
            )
        )
    if result.lt2.intensity:
        sentences.append(
            say(
                "Beyond about {load}, your second threshold, lactate builds up quickly, and you "
                "can hold the effort only for a limited time.",
                load=loads.with_unit(result.lt2.intensity),
            )
        )
    for name, threshold in [("LT1", result.lt1), ("LT2", result.lt2)]:
        if threshold.reason:
            missing = say("This test gives no {threshold}.", threshold=name)
            sentences.append(f"{missing} {lactate_finding(threshold.reason, loads)}")
    return [" ".join(sentences)]


def stages_table(result: TestResult, loads: Loads) -> TextTable:
    say, points = loads.say, result.points
    numbers = iter(range(1, len(points) + 1))
    readings = [point.sample.lactate or 0 for point in points]
    decimals = 1 if all(round(reading, 1) == reading for reading in readings) else 2

    def name(point: Point) -> str:
        sample = point.sample
        if sample.role == "stage":
            return str(next(numbers))
        if sample.role == "rest":
            return say("Rest")
        if sample.minutes_after is None:
            return say("After the test")
        return say("{minutes} min after", minutes=say.plain(round(sample.minutes_after, 1)))

    def lactate(point: Point) -> str:
        sign = f"≤{NBSP}" if point.sample.at_most else ""
        return sign + say.number(point.sample.lactate, decimals)

    def measured(key: str, point: Point) -> str:
        value, places = point.sample.measures.get(key), MEASURES[key].decimals
        return say.plain(value) if places is None else say.number(value, places)

    def remark(point: Point) -> str:
        if point.sample.excluded:
            return say("Left out")
        if point.sample.role == "stage" and point.intensity != point.sample.intensity:
            return say("Counted as {load}", load=loads.with_unit(point.intensity))
        return ""

    columns = {
        loads.heading: [loads.stage(point.sample.intensity) for point in points],
        say("Lactate (mmol/L)"): [lactate(point) for point in points],
        **{say(m.title): [measured(key, point) for point in points] for key, m in MEASURES.items()},
        say("Remark"): [remark(point) for point in points],
    }
    names = {say("Stage"): [name(point) for point in points]}
    return TextTable.of_columns("stages", say("Your stages, as measured"), names, columns)


def small_print(result: TestResult, settings: LactateSettings, loads: Loads) -> dict[str, str]:
    say = loads.say
    lines = {say("Protocol"): protocol(result, settings, loads)}
    if result.status == "ok" and result.curve:
        curve = f"{curve_name(result.curve.name, say)}. {curve_definition(result.curve.name, say)}"
        if result.curve.name != settings.curve:
            curve += " " + say("The test has too few stages for the lab's usual curve.")
        lines[say("Curve")] = curve
        for name, threshold in [("LT1", result.lt1), ("LT2", result.lt2)]:
            named = method_name(threshold.method, say)
            lines[name] = f"{named}. {method_definition(threshold.method, say)}"
        lines[say("Ranges")] = say(
            "A 95% range shows how exactly this test's samples fix a threshold. Day-to-day "
            "variation comes on top."
        )
    lines[say("Source")] = say.join(PurePosixPath(file).name for file in result.test.files)
    return {name: text for name, text in lines.items() if text not in ("", MISSING)}


def protocol(result: TestResult, settings: LactateSettings, loads: Loads) -> str:
    say, test = loads.say, result.test
    stages = sorted({s.intensity for s in test.samples if s.role == "stage" and s.intensity})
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
    if test.stage_seconds:
        sentences.append(say("Each stage was {time} min.", time=clock(test.stage_seconds)))
    if test.last_stage_seconds:
        sentences.append(
            say("The last was stopped at {time}.", time=clock(test.last_stage_seconds))
        )
        if settings.unfinished_stage == "prorated":
            sentences.append(say("Its sample counts at the load prorated by time, like the peak."))
        else:
            sentences.append(say("Its sample counts at the nominal load; the peak is prorated."))
    return " ".join(sentences)
