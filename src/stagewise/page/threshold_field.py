"""Reads a threshold as a tester types it: a load, a pace or a heart rate."""

from contextlib import suppress

from stagewise.analyses.lactate.compute.readings import MeasuresByLoad
from stagewise.analyses.lactate.reading.values import as_load
from stagewise.data.cells import CellError, as_number
from stagewise.page.chosen import ChosenTest, RefusedError
from stagewise.text.loads import Loads


def typed_intensity(text: str, kind: str, chosen: ChosenTest) -> float:
    """`kind` is the unit chosen beside the field. A unit or a colon in the text goes before it."""
    say, units = chosen.say, {"load": chosen.loads}
    if second := chosen.loads.pace_beside(chosen.lactate.settings.sport):
        units["second"] = second
    number = _compact(text).replace("*", "")
    if ":" in number:
        kind = next((key for key, loads in units.items() if loads.is_pace), kind)
    endings = [(key, end) for key, loads in units.items() for end in (loads.unit, loads.symbol)]
    for key, ending in [("heart_rate", say("bpm")), ("heart_rate", "bpm"), *endings]:
        if number.endswith(_compact(ending)):
            kind, number = key, number.removesuffix(_compact(ending))
            break
    with suppress(CellError):
        if kind == "heart_rate":
            if rate := as_number(number, "bpm"):
                return _at_heart_rate(rate, chosen)
        elif value := as_load(number, (loads := units.get(kind, chosen.loads)).unit, None):
            return _within_test(loads.intensity_of(value), loads, chosen)
    example = " / ".join(each.with_unit(chosen.record.result.peak) for each in units.values())
    raise RefusedError(
        say("“{text}” cannot be read. Type it as in {example}.", text=text.strip(), example=example)
    )


def _compact(text: str) -> str:
    return "".join(text.lower().split())


def _at_heart_rate(rate: float, chosen: ChosenTest) -> float:
    if intensity := MeasuresByLoad(chosen.record.result.points).intensity_at_heart_rate(rate):
        return intensity
    say = chosen.say
    raise RefusedError(
        say("The heart rate does not pass {rate} in this test.", rate=say.plain(rate))
    )


def _within_test(intensity: float, loads: Loads, chosen: ChosenTest) -> float:
    """The first or last stage, where only the rounding of its printed value lies outside."""
    if not (curve := chosen.record.result.curve):
        return intensity
    nearest = min(max(intensity, float(curve.intensity[0])), float(curve.intensity[-1]))
    return nearest if loads.rounded(nearest) == loads.rounded(intensity) else intensity
