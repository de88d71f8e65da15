"""Drafts the keys that an analysis can do without. One odd cell drops none: the build names it."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import pairwise
from statistics import median
from typing import Any

from stagewise.analyses.lactate.draft.athletes import FULL_NAME
from stagewise.analyses.lactate.draft.columns import (
    Columns,
    given_sizes,
    holds_times,
    is_steady,
    mostly_within,
    sizes,
    texts,
)
from stagewise.analyses.lactate.draft.questions import Interview, SpecKey, SpecKeys
from stagewise.analyses.lactate.reading.checks.unread_columns import is_resting
from stagewise.data.cells import fold, split_unit
from stagewise.data.looks import is_word
from stagewise.data.meanings import says
from stagewise.data.table import Column
from stagewise.data.vocabulary import SEXES, STROKES, WARM_UP, sample_class
from stagewise.measures import MASSES, MEASURES

_POUNDS_PER_KG = "2.20462"
_PER_TEST = ("name", "birth_date", "email", "group", "mass", "max_heart_rate", "vo2max")
# In mL/kg/min. A whole uptake lies below that in L/min, and above it in mL/min.
_LEAST_PER_KG, _MOST_PER_KG = 10, 100
# From here on, 06:00 is likelier an hour of the day than the length of a stage.
_FIRST_HOUR = "06"
# A column of roles has few labels, so its first ones show it.
_LABELS_TRIED = 100
_RANGES = {
    **{key: measure.plausible for key, measure in MEASURES.items()},
    # In any of their units.
    **dict.fromkeys(("vo2", "vco2", "vo2max"), (0.1, 10_000)),
    "mass": (MASSES[0], 2 * MASSES[1]),
    "max_heart_rate": MEASURES["heart_rate"].plausible,
}


def _fits(column: Column, key: str) -> bool:
    if key == "email":
        return any("@" in text for text in texts(column))
    has_digits = any(letter.isdigit() for text in texts(column) for letter in text)
    return key not in _RANGES or (has_digits and mostly_within(column, *_RANGES[key]))


def _is_per_kg(vo2: Column) -> bool:
    return _LEAST_PER_KG < median(given_sizes(vo2) or [0]) < _MOST_PER_KG


def stage_keys(columns: Columns, used: Collection[str], has_mass: bool) -> SpecKeys:
    keys: SpecKeys = {}
    for key in MEASURES:
        found = [c for c in columns.of_stages(key) if c.name not in used and _fits(c, key)]
        found = [column for column in found if not column.twins]
        if key == "vo2":
            # Either gives the other with a body mass. Without one, fuel needs the whole uptake.
            wants_whole = has_mass or bool(columns.of_stages("vco2"))
            found.sort(key=lambda c: _is_per_kg(c) == wants_whole)
        if found:
            keys[key] = SpecKey(found[0].name)
    further = [c.name for c in columns.of_stages("other_measure") if not c.twins]
    further = [name for name in further if not ("vco2" in keys and says(name, "rer|rq"))]
    return keys | ({"measures": SpecKey(further)} if further else {})


def per_test_keys(
    columns: Columns, used: Collection[str], tests: list[list[int]]
) -> tuple[SpecKeys, dict[str, Any]]:
    """The keys of what each test has one value of, and the columns to derive for them."""

    def steady(meaning: str) -> list[Column]:
        found = [c for c in columns.of_tests(meaning) if c.name not in used]
        return [c for c in found if _fits(c, meaning) and is_steady(c, tests)]

    keys = {key: SpecKey(found[0].name) for key in _PER_TEST if (found := steady(key))}
    # These guard the athlete, so they are read even where only one row has them.
    for key in ("heart_rate_limit", "stop_reason"):
        if found := [column for column in columns.of_tests(key) if column.name not in used]:
            keys[key] = SpecKey(found[0].name)
    for key, words in [("stroke", STROKES), ("sex", SEXES)]:
        if found := [c for c in steady(key) if any(fold(text) in words for text in texts(c))]:
            keys[key] = SpecKey(found[0].name)
    derived = {}
    if FULL_NAME in columns.table.columns:
        keys.pop("name", None)
        keys |= {} if FULL_NAME in used else {"name": SpecKey(FULL_NAME)}
    if "mass" in keys and (mass := columns.table.columns[keys["mass"].value]).unit == "lb":
        derived["mass_kg"] = {"ratio": [mass.name, _POUNDS_PER_KG]}
        keys["mass"] = SpecKey("mass_kg")
    if details := [column.name for column in steady("detail")]:
        keys["details"] = SpecKey(details)
    if note := columns.first("private_note"):
        keys["private_note"] = SpecKey(
            note.name, "for staff only; as `comment`, the athlete sees it"
        )
    return keys, derived


def rest_keys(columns: Columns, lactate: str) -> SpecKeys:
    names = list(columns.table.columns)
    plain = {column.name for column in columns.plain}
    # The pattern reads "La rest" itself, together with its heart rate.
    at_rest = fold(lactate.replace("{intensity}", "rest"))
    for column in columns.plain:
        after = names[names.index(column.name) + 1 :]
        before_stages = columns.is_wide and bool(after) and after[0] not in plain
        if fold(split_unit(column.name)[0]) != at_rest and (
            column.name == "rest" or is_resting(column, before_stages)
        ):
            is_named = columns.meaning(column) == "rest" or sample_class(column.name)
            return {"rest": SpecKey(column.name, "" if is_named else "this is resting lactate")}
    return {}


def _is_a_length(column: Column, columns: Columns) -> bool:
    """The same for most stages. Under "Time", 09:00 is the hour of the test."""
    lengths = Counter(given_sizes(column))
    if columns.meaning(column) == "clock":
        if not holds_times(column) or any(
            re.match(r"\d\d:\d\d$", t) and t[:2] >= _FIRST_HOUR for t in texts(column)
        ):
            return False
    elif column.name == "stage_duration" or (columns.is_wide and column in columns.plain):
        return True
    return 2 * sum(count for _, count in lengths.most_common(2)) > lengths.total() + 1


def _runs_from_zero(column: Column, loads: Column, tests: list[list[int]]) -> bool:
    """A clock such as 4, 8, 12, 13, which shows the stages' length and an unfinished last one."""
    times, steps = sizes(column), sizes(loads)
    for rows in tests:
        stages = [row for row in rows if steps[row]]
        lengths = [b - a for a, b in pairwise([0, *(times[row] or 0 for row in stages)])]
        if len({steps[row] for row in stages}) < len(stages) or len(set(lengths[:-1])) > 1:
            return False
        # A column of 1, 2, 3 may only count.
        if lengths and not (0 < lengths[-1] <= lengths[0] and lengths[0] > 1):
            return False
    return True


def duration_keys(
    columns: Columns,
    used: Collection[str],
    loads: Column | None,
    tests: list[list[int]],
    interview: Interview,
) -> SpecKeys:
    keys: SpecKeys = {}
    able = [*columns.of_tests("stage_duration"), *columns.of_stages("stage_duration", "clock")]
    for column in (column for column in able if column.name not in used and given_sizes(column)):
        if _is_a_length(column, columns):
            keys["stage_duration"] = SpecKey(column.name, "this is the length of one stage")
            break
        if loads and not columns.is_wide and _runs_from_zero(column, loads, tests):
            keys["stage_duration"] = SpecKey(column.name, "this is the time at each stage's end")
    if (last := columns.first("last_stage_duration")) and given_sizes(last):
        keys["last_stage_duration"] = SpecKey(last.name)
        if "stage_duration" not in keys:
            question = "How long is a full stage, as in 4:00?"
            keys["stage_duration"] = interview.choose("stage_duration", question, [], None)
    return keys


def role_keys(columns: Columns, loads: Column | None) -> SpecKeys:
    if columns.is_wide:
        return {}
    others = (column for column in columns.plain if column is not loads)
    role = next((column for column in others if _gives_roles(column, columns)), None)
    words = [text for column in (role, loads) if column for text in texts(column)]
    keys = {"role": SpecKey(role.name)} if role else {}
    unknown = [text for text in words if is_word(text) and not sample_class(text)]
    if warm_ups := [text for text in unknown if WARM_UP.match(fold(text))]:
        keys["roles"] = SpecKey(dict.fromkeys(warm_ups, "skip"), "the warm-up is no stage")
    return keys


def _gives_roles(column: Column, columns: Columns) -> bool:
    """A column of only "pre" and "post" names tests, not classes of sample."""
    labels = texts(column)[:_LABELS_TRIED]
    classes = {sample_class(text) for text in labels if is_word(text)}
    numbered = columns.meaning(column) in ("role", "clock") and not all(map(is_word, labels))
    warms_up = any(WARM_UP.match(fold(text)) for text in labels)
    return bool(warms_up or classes & {"rest", "recovery"}) and ("stage" in classes or numbered)
