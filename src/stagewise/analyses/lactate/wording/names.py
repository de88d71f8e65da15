"""What tests, times, groups, sports and columns are called."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from stagewise.analyses.lactate.compute.methods.registry import METHODS, family_and_level
from stagewise.analyses.lactate.compute.stages_table import stage_headings
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.analyses.lactate.wording import gas_names
from stagewise.analyses.lactate.wording.methods import method_name
from stagewise.measures import MEASURES
from stagewise.messages import translatable
from stagewise.spec.units import Unit
from stagewise.text.language import Language
from stagewise.text.loads import Loads

if TYPE_CHECKING:
    from stagewise.analyses.lactate.compute.time_points import Design

SPORTS = {
    "cycling": translatable("Cycling"),
    "running": translatable("Running"),
    "rowing": translatable("Rowing"),
    "kayak": translatable("Kayak"),
    "swimming": translatable("Swimming"),
    "skiing": translatable("Skiing"),
    "roller_skiing": translatable("Roller skiing"),
}
_STROKES = {
    "freestyle": translatable("Freestyle"),
    "backstroke": translatable("Backstroke"),
    "breaststroke": translatable("Breaststroke"),
    "butterfly": translatable("Butterfly"),
    "medley": translatable("Medley"),
}


def stroke_name(test: StepTest, say: Language) -> str:
    stroke = test.stroke or ""
    return say(_STROKES[stroke]) if stroke in _STROKES else stroke


def column_labels(columns: Iterable[str], unit: Unit, say: Language) -> dict[str, str]:
    """Readable names for those of a model's columns that a lactate analysis computed."""
    unit = "m/s" if Loads(unit, say).is_pace else unit
    known = {name: say(label) for name, label in gas_names.OUTCOME_LABELS.items()}
    known |= {"vt1": f"VT1 ({unit})", "vt2": f"VT2 ({unit})"}
    for marker, name in [("lt1", "LT1"), ("lt2", "LT2"), ("peak", say("peak load"))]:
        known |= {marker: f"{name} ({unit})", f"{marker}_per_kg": f"{name} (W/kg)"}
        known[f"{marker}_heart_rate"] = say("heart rate at {threshold} (bpm)", threshold=name)
    for column in columns:
        if column in METHODS or family_and_level(column):
            method = method_name(column, say)
            known[column] = say("{method} threshold ({unit})", method=method, unit=unit)
    return known


def stage_labels(settings: LactateSettings, say: Language) -> dict[str, str]:
    """Readable names for the columns of the stages, where a model compares those."""
    unit = "m/s" if Loads(settings.unit, say).is_pace else settings.unit
    titles = {key: say(measure.title) for key, measure in MEASURES.items()}
    titles |= {"intensity": f"{say('Load')} ({unit})", "lactate": say("Lactate (mmol/L)")}
    if say.code != "de":
        titles = {key: title[0].lower() + title[1:] for key, title in titles.items()}
    return {name: titles[key] for name, key in stage_headings(settings).items()}


def is_dated(test: StepTest) -> bool:
    """Whether the test's label is its date."""
    return bool(test.date and test.test.startswith(test.date.isoformat()))


def test_name(test: StepTest, say: Language, *, short: bool = True) -> str:
    """The date where there is one, else the label."""
    if test.date:
        # Two tests of one day are labelled with the date and the time.
        time = test.occasion.removeprefix(test.date.isoformat()) if is_dated(test) else ""
        return say.date(test.date, short=short) + time
    return say("Test {n}", n=test.occasion) if test.occasion.isdigit() else test.occasion


def whose_test(subject: str, test: str | None) -> str:
    return f"{subject} ({test})" if test else subject


def time_name(time: str, design: "Design", say: Language) -> str:
    return say("Test {n}", n=time) if design.counted else time


def group_name(group: str, say: Language) -> str:
    return group or say("No group")
