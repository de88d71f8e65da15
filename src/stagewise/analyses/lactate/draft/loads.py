"""Drafts the load: its column, its unit, and the sport."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from stagewise.analyses.lactate.draft.columns import (
    Columns,
    given_sizes,
    holds_times,
    moves_with,
    texts,
)
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys
from stagewise.data.cells import as_text, or_none, split_unit, unit_named
from stagewise.data.meanings import ACTUAL, PACE, POWER, SPEED, TARGET, says
from stagewise.data.table import Column
from stagewise.data.times import as_pace, pace_convention
from stagewise.problems import InputError, Problem
from stagewise.spec.units import PACE_METRES, SPORTS_BY_UNIT

NO_COLUMN = "none: the protocol gives the loads"
# In km/h. No step test on foot goes faster.
FASTEST_RUN = 26
# In watts. Only a power goes past the first, and no step test reaches the second.
SURELY_WATTS, _MOST_WATTS = 100, 700
# Labs step by round numbers of watts. Seconds step by more, and heart rates unevenly.
_STEPS_IN_WATTS = range(10, 51, 5)
# A load changes at least at this share of the samples. A test's own mass or target does not.
_LEAST_CHANGING = 0.25
# In m/s, about the world record for 100 m freestyle.
FASTEST_SWIM = 2.2
# A pace as a bare number is in minutes, and no step test ends slower than this.
_MOST_PACE_MINUTES = 9
# In seconds. Only swimmers are under the first, rowers and paddlers are under the second, and
# past the third a runner's pace may as well be for a mile.
_PACE_PER_100_M, _PACE_PER_500_M, _PACE_PER_KM = 85, 165, 345
# A top speed up to the first may be a runner's in mph or m/s, or a walker's in km/h. Past the
# second, it is no speed.
_LEAST_KMH, _MOST_KMH = 13.5, 70
# In km/h. Minutes such as 4, 8 and 12 rise faster than a treadmill's speed does.
_LARGEST_SPEED_STEP = 2.5
# The top load is taken at this quantile, so that one slip does not choose the unit.
_TOP = 0.95
_KINDS = {"W": "power", "km/h": "speed", "m/s": "speed", "mph": "speed", "%": "incline"}
_DISTANCE = re.compile(r"(?<![\d/])(50|[1-8]00|1000) ?m(?![a-z])|\d ?[x×] ?(50|[1-8]00)(?!\d)")


def kind_of_load(heading: str, unit: str | None) -> str:
    heading = heading.replace("{intensity}", " ")
    unit = unit or next(filter(None, map(unit_named, re.split(r"[ _]", heading))), None)
    if unit in _KINDS or (unit or "").replace("s/", "min/") in PACE_METRES:
        return _KINDS.get(unit or "", "pace")
    named = {"power": POWER, "speed": SPEED, "pace": PACE}
    return next((kind for kind, words in named.items() if says(heading, words)), "load")


def load_columns(columns: Columns, lactate: Column, sport: str | None) -> list[Column]:
    """The columns that are headed as loads and change from stage to stage, the best first."""
    headed = [c for c in columns.of_stages("intensity") if len(set(given_sizes(c))) > 1]
    changes = {c.name: max(moves_with(c, lactate)) for c in headed}
    filled = {c.name: len(given_sizes(c)) for c in headed}
    # A cart's log has many rows for each reading.
    readings = len(given_sizes(lactate)) or len(lactate.values)
    # A column that stays the same throughout a test, or a clock headed "Tempo", is no load.
    headed = [
        column
        for column in headed
        if (
            changes[column.name] >= _LEAST_CHANGING * min(filled[column.name], readings)
            or len(headed) == 1
        )
        and not (holds_times(column) and _rises(column, lactate))
    ]

    def rank(column: Column) -> tuple[float, ...]:
        kind = kind_of_load(column.name, column.unit)
        on_foot = kind != "speed" or max(given_sizes(column)) < FASTEST_RUN
        by_power = sport in ("cycling", "rowing", "kayak") or not on_foot
        order = (
            ["power", "load", "pace", "speed"] if by_power else ["speed", "pace", "power", "load"]
        )
        is_target = says(column.name, TARGET) - says(column.name, ACTUAL)
        return [*order, kind].index(kind), -filled[column.name], is_target

    return sorted(headed, key=rank)


def _rises(column: Column, lactate: Column) -> bool:
    together, against = moves_with(column, lactate)
    return together > 1 and together > 2 * against


def _guess_loads(columns: Columns, lactate: Column) -> tuple[str | None, str]:
    """A guess at the loads where no heading names them, and what it rests on."""
    for column in columns.of_stages("incline"):
        if _rises(column, lactate):
            return column.name, ""
    for column in columns.of_stages("clock", "stage_duration", None):
        together, against = moves_with(column, lactate)
        if holds_times(column) and against > max(1, 2 * together):
            return column.name, "these times are the loads"
    even = [c for c in columns.of_stages(None, "role") if _rises(c, lactate) and _like_watts(c)]
    return (even[0].name if len(even) == 1 else None), "these are the loads"


def _like_watts(column: Column) -> bool:
    """Even steps of a size that neither stage numbers, seconds nor heart rates have."""
    numbers = given_sizes(column)
    steps = [b - a for a, b in pairwise(numbers) if b > a]
    usual = median(steps or [0])
    is_even = 3 * steps.count(usual) > 2 * len(steps) and not holds_times(column)
    return is_even and usual in _STEPS_IN_WATTS and SURELY_WATTS < max(numbers) < _MOST_WATTS


def is_numbering(numbers: Sequence[float]) -> bool:
    distinct = sorted(set(numbers) - {0})
    return bool(distinct) and distinct == list(range(1, len(distinct) + 1))


def draft_load(
    columns: Columns, lactate: Column, sport: str | None, interview: Interview
) -> tuple[SpecKeys, Column | None]:
    """The keys that give the loads, and the loads themselves if they stand in the file."""
    headed = load_columns(columns, lactate, sport)
    in_headings = Column("", list(columns.headed), lactate.place)
    if columns.is_wide and not is_numbering(given_sizes(in_headings)):
        headed = [c for c in headed if kind_of_load(c.name, c.unit) in ("power", "load")]
        if not headed:
            return {}, in_headings
    guess, check = (headed[0].name, "") if headed else _guess_loads(columns, lactate)
    rivals = [
        c
        for c in headed[1:]
        if {kind_of_load(x.name, x.unit) for x in (c, headed[0])} == {"power", "speed"}
    ]
    if rivals and not sport:
        check = f"the load, and not '{rivals[0].name}'"
    numeric = {c.name: c for c in columns.per_stage if given_sizes(c) and c is not lactate}
    rising = [c.name for c in numeric.values() if not columns.meaning(c) and _rises(c, lactate)]
    rising = [name for name in rising if max(given_sizes(numeric[name])) > 1]
    rising = [name for name in rising if not is_numbering(given_sizes(numeric[name]))]
    guess = guess if guess in numeric else None
    if guess is None and not rising:
        guess, check = NO_COLUMN, ""
    choices = [*(c.name for c in headed if c.name in numeric), *rising, *numeric, NO_COLUMN]
    key = interview.choose("intensity", "Which column holds the loads?", choices, guess, check)
    if key.value != NO_COLUMN:
        return {"intensity": key}, numeric[key.value]
    numbers = [c for c in columns.of_stages("role") if is_numbering(given_sizes(c))]
    keys = {"intensity": SpecKey(numbers[0].name)} if numbers else {}
    return keys | {"loads": _stated_loads(interview)}, None


def _stated_loads(interview: Interview) -> SpecKey:
    question = "The file has no loads. What are the first load and the step, as in 120, 30?"
    key = interview.choose("loads", question, [], None)
    if key.value is None:
        question = "The file has no loads. Give the protocol's, as in {start: 120, step: 30}."
        return SpecKey({"start": "100", "step": "25"}, to_fill_in=question)
    numbers = re.findall(r"\d+(?::\d\d|\.\d+|,\d(?!\d))?", key.value)
    if len(numbers) != 2:
        message = f"'{key.value}' does not give a first load and a step. Type them as in 120, 30."
        raise InputError(Problem(None, message))
    return SpecKey(
        dict(zip(("start", "step"), (n.replace(",", ".") for n in numbers), strict=True))
    )


def draft_unit(
    columns: Columns, loads: Column | None, sport: str | None, names: str, interview: Interview
) -> SpecKeys:
    """`names` are the words around the table, which may give a swimmer's distance."""
    question = "In which unit are the loads?"
    units = list(SPORTS_BY_UNIT)
    if loads is None:
        return {"unit": interview.choose("unit", question, units, None)}
    heading = loads.name.replace("{intensity}", " ")
    stated = next((unit_named(text) for c in columns.of_tests("unit") for text in texts(c)), None)
    stated = _stated_unit(loads) or (stated if stated in SPORTS_BY_UNIT else None)
    keys: SpecKeys = {}
    guess: str | None
    if columns.meaning(loads) == "incline":
        guess, check = "%", ""
    elif stated:
        guess, check = stated, ""
    elif (
        holds_times(loads)
        and kind_of_load(heading, None) == "load"
        and (distance := _distance(columns, loads, f"{heading} {names}", interview))
    ):
        keys["distance"] = distance
        speed = float(distance.value) / median(given_sizes(loads))
        by_sport = {"rowing": "min/500m", "kayak": "min/500m"}.get(sport or "", "min/km")
        guess, check = "min/100m" if speed < FASTEST_SWIM else by_sport, ""
    else:
        guess, check = _unit_by_size(heading, loads, sport), "from the size of the loads"
    unit = interview.choose("unit", question, units, guess, check)
    if unit.to_fill_in and holds_times(loads):
        unit = replace(unit, value="min/km")
    return {"unit": unit} | keys | _pace_keys(columns, loads, unit.value, interview)


def _stated_unit(loads: Column) -> str | None:
    typed = [loads.unit, split_unit(loads.name)[1]]
    typed += [unit_named(word) for word in re.split(r"[ _]", loads.name)]
    cells = map(as_text, dict.fromkeys(loads.values))
    typed += [unit_named(re.sub(r"^[\d:., ]+", "", text)) for text in cells]
    units = (re.sub("^s/", "min/", unit or "") for unit in typed)
    found = next((unit for unit in units if unit in SPORTS_BY_UNIT and unit != "%"), None)
    return found or ("W" if kind_of_load(loads.name, None) == "power" else None)


def _distance(columns: Columns, loads: Column, names: str, interview: Interview) -> SpecKey | None:
    """None for times that are headed as loads, which are paces."""
    if columns.meaning(loads) == "intensity" or not loads.name:
        return None
    in_column = {f"{n:g}" for c in columns.of_tests("distance") for n in given_sizes(c)}
    in_names = {a or b for a, b in _DISTANCE.findall(names.lower())}
    found = in_column or in_names
    guess = found.pop() if len(found) == 1 else None
    key = interview.choose("distance", "For how many metres are these the times?", [], guess)
    if key.value is not None and not re.fullmatch(r"[1-9]\d{0,4}", key.value):
        raise InputError(Problem(None, f"'{key.value}' is no distance. Type whole metres."))
    return replace(key, value=key.value or "100")


def _unit_by_size(heading: str, loads: Column, sport: str | None) -> str | None:
    """None where two units are as likely."""
    numbers, kind = sorted(given_sizes(loads)) or [0], kind_of_load(heading, None)
    top, usual = numbers[int(_TOP * len(numbers))], median(numbers)
    if holds_times(loads) or (kind == "pace" and top < _MOST_PACE_MINUTES):
        seconds = usual if holds_times(loads) else 60 * usual
        in_a_boat = sport in ("rowing", "kayak")
        if sport == "swimming" or (seconds < _PACE_PER_100_M and not sport):
            return "min/100m"
        if seconds < _PACE_PER_500_M:
            return "min/500m" if in_a_boat or says(heading, "split") else None
        return "min/km" if seconds < _PACE_PER_KM and not in_a_boat else None
    if kind == "pace" or loads.unit or "%" in heading:
        return None
    if kind == "speed":
        return "m/s" if top <= FASTEST_SWIM else "km/h" if _LEAST_KMH < top < _MOST_KMH else None
    is_gentle = top - numbers[0] <= _LARGEST_SPEED_STEP * (len(set(numbers)) - 1)
    if _LEAST_KMH < top < FASTEST_RUN and is_gentle:
        # On an ergometer, these are its levels.
        return None if sport in ("cycling", "rowing") else "km/h"
    # On a treadmill, these may be metres a minute.
    return "W" if SURELY_WATTS < top < _MOST_WATTS and sport != "running" else None


def _pace_keys(columns: Columns, loads: Column, unit: str, interview: Interview) -> SpecKeys:
    table = columns.table
    is_shown = table.same_sheet(0, table.row_count - 1) and pace_convention(loads.distinct)
    if unit not in PACE_METRES or is_shown or (loads.unit or "").startswith("s"):
        return {}
    odd = [v for v in dict.fromkeys(loads.values) if not or_none(as_pace, v, unit, None)]
    if not (odd := [value for value in odd if or_none(as_pace, value, unit, "minutes.seconds")]):
        return {}
    question = f"Is the pace {as_text(odd[0])} in minutes and seconds, or in decimal minutes?"
    return {
        "pace": interview.choose("pace", question, ["minutes.seconds", "decimal_minutes"], None)
    }
