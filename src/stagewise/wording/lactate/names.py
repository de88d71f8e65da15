"""What tests, times, groups and sports are called, and the lactate findings in words."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stagewise.analysis.lactate.methods.registry import METHODS, family_and_level
from stagewise.analysis.result import Finding
from stagewise.data.steptests.recorded import StepTest
from stagewise.messages import translatable
from stagewise.spec.lactate import LactateSettings
from stagewise.wording.findings import word_finding
from stagewise.wording.lactate import findings as lactate_findings
from stagewise.wording.lactate import gas_names
from stagewise.wording.lactate.methods import method_name
from stagewise.wording.language import Language
from stagewise.wording.loads import Loads

if TYPE_CHECKING:
    from stagewise.analysis.lactate.descriptives import Design

SPORTS = {
    "cycling": translatable("Cycling"),
    "running": translatable("Running"),
    "rowing": translatable("Rowing"),
    "kayak": translatable("Kayak"),
    "swimming": translatable("Swimming"),
    "skiing": translatable("Skiing"),
    "roller_skiing": translatable("Roller skiing"),
}

_ZONES = {
    "by_hand_out_of_order": translatable(
        "LT1 at {lt1_intensity} would not lie below LT2 at {lt2_intensity}, so what was set by "
        "hand is not used. Correct it, or set both."
    ),
    "zones_need_a_test": translatable("There are no zones, because this test has no result."),
    "zones_need_lt1": translatable("There are no zones, because this test gives no LT1."),
    "zones_need_lt2": translatable("There are no zones, because this test gives no LT2."),
    "zones_need_peak": translatable("There are no zones, because this test has no peak."),
    "zones_need_max_heart_rate": translatable(
        "There are no zones, because they build on maximal heart rate, which was not recorded."
    ),
    "zones_doubt_max_heart_rate": translatable(
        "There are no zones, because the recorded maximal heart rate of {heart_rate} cannot be "
        "right for this test."
    ),
    "zones_need_heart_rate": translatable(
        "There are no zones, because this test gives no heart rate at {threshold}."
    ),
    "zones_need_level": translatable(
        "There are no zones, because the curve does not cross {lactate} mmol/L within the test."
    ),
    "zones_outside_test": translatable(
        "There are no zones, because one of their limits lies outside the tested range."
    ),
    "zones_not_rising": translatable(
        "There are no zones, because their limits lie too close together or out of order."
    ),
    "some_zones_need_lt1": translatable(
        "This test gives no LT1, so it does not show where the easy zones end. Keep easy sessions "
        "at an effort at which you can talk freely."
    ),
    "some_zones_need_lt2": translatable(
        "This test gives no LT2, so it does not show where the harder zones begin and end."
    ),
    "some_zones_need_level": translatable(
        "The curve does not cross {lactate} mmol/L within the test, so that limit is left out."
    ),
    "some_zones_of_incline": translatable(
        "An incline gives no limit for recovery. Go at an effort at which you can talk freely."
    ),
    "some_zones_outside_test": translatable("A limit outside the tested range is left out."),
    **dict.fromkeys(
        [
            "some_zones_need_peak",
            "some_zones_need_heart_rate",
            "some_zones_need_max_heart_rate",
            "some_zones_doubt_max_heart_rate",
        ],
        translatable("A limit is left out, because the value that it builds on is not known."),
    ),
}

_COMPARISONS = {
    "other_stage_length": translatable("Stages lasted {before} min then and {after} min now."),
    "other_start": translatable(
        "The test began at {before_intensity} then and at {after_intensity} now."
    ),
    "other_steps": translatable("The steps between stages were of another size."),
    "other_incline": translatable("The incline was {before}% then and {after}% now."),
    "other_equipment": translatable("{detail}: {before} then and {after} now."),
    "shorter_stages": translatable(
        "Stages lasted {before} min in the earlier test and {after} min in this one. Shorter "
        "stages raise the thresholds with no change in fitness, enough to explain the difference."
    ),
    "longer_stages": translatable(
        "Stages lasted {before} min in the earlier test and {after} min in this one. Longer "
        "stages lower the thresholds with no change in fitness, enough to explain the difference."
    ),
    "tired_now": translatable(
        "Lactate rose only to {after} mmol/L, against {before} in the earlier test, and the test "
        "ended at a lower load or heart rate. Unless it was stopped early on purpose, that points "
        "to fatigue or low glycogen, which make thresholds and zones look higher than they are."
    ),
    "tired_then": translatable(
        "In the earlier test, lactate rose only to {before} mmol/L, against {after} now, and it "
        "ended at a lower load or heart rate. Fatigue or low glycogen may have made its thresholds "
        "look higher than they were."
    ),
}

MESSAGES = lactate_findings.MESSAGES | gas_names.MESSAGES | _ZONES | _COMPARISONS


def lactate_finding(finding: Finding, loads: Loads) -> str:
    return word_finding(finding, MESSAGES, loads.say, loads.unit)


def column_labels(
    columns: Iterable[str], settings: LactateSettings, say: Language
) -> dict[str, str]:
    """Readable names for those of a model's columns that a lactate analysis computed."""
    unit = "m/s" if Loads(settings.unit, say).is_pace else settings.unit
    known = {name: say(label) for name, label in gas_names.OUTCOME_LABELS.items()}
    for marker, name in [("lt1", "LT1"), ("lt2", "LT2"), ("peak", say("peak load"))]:
        known |= {marker: f"{name} ({unit})", f"{marker}_per_kg": f"{name} (W/kg)"}
        known[f"{marker}_heart_rate"] = say("heart rate at {threshold} (bpm)", threshold=name)
    for column in columns:
        if column in METHODS or family_and_level(column):
            method = method_name(column, say)
            known[column] = say("{method} threshold ({unit})", method=method, unit=unit)
    return known


def is_dated(test: StepTest) -> bool:
    """Whether the test's label is its date."""
    return bool(test.date and test.test.startswith(test.date.isoformat()))


def test_name(test: StepTest, say: Language, *, short: bool = True) -> str:
    """The date where there is one, else the label."""
    if test.date:
        # Two tests of one day are labelled with the date and the time.
        time = test.test.removeprefix(test.date.isoformat()) if is_dated(test) else ""
        return say.date(test.date, short=short) + time
    return say("Test {n}", n=test.test) if test.test.isdigit() else test.test


def whose_test(subject: str, test: str | None) -> str:
    return f"{subject} ({test})" if test else subject


def time_name(time: str, design: "Design", say: Language) -> str:
    return say("Test {n}", n=time) if design.counted else time


def group_name(group: str, say: Language) -> str:
    return group or say("No group")
