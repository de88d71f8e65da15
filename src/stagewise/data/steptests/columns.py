"""Finds the columns that a lactate analysis names. Wide and long tables both become slots."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from stagewise.data.cells import (
    CellError,
    as_text,
    fold,
    looks_numeric,
    natural_key,
    split_number,
    split_unit,
)
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table, label_key
from stagewise.data.times import as_duration, looks_like_time
from stagewise.data.vocabulary import sample_class
from stagewise.measures import MEASURES
from stagewise.problems import InputError, Problem, Problems, suggest
from stagewise.spec.layout import SPORTS_BY_UNIT, Layout
from stagewise.spec.units import PACE_METRES

Slot = dict[str, Column]
"""The columns that describe one sample in each row, by the spec's key."""

FURTHER, DETAIL = "measures:", "details:"
"""Before a name from these two lists, to make its key."""

_PER_SAMPLE = ("intensity", "lactate", *MEASURES, "role", "recovery_time")
_PER_TEST = (
    *("subject", "test", "order_by", "date", "group", "rest", "mass", "max_heart_rate"),
    *("last_stage_duration", "name", "comment", "private_note", "lt1_by_hand", "lt2_by_hand"),
    *("vo2max", "birth_date", "email"),
)
_ESSENTIAL = ("subject", "test", "order_by", "intensity", "lactate", "role")
_FIELD = re.compile(r"\{(?:intensity|stage|minutes)\}")
_UNITS_OF_VALUES = ("mmol/L", "mg/dL", "bpm", "rpm", "mL/min", "L/min", "mL/kg/min")
_GAP = r"[ _.]*"


@dataclass
class StepColumns:
    wide: bool
    slots: list[Slot] = field(default_factory=list)
    per_test: dict[str, Column] = field(default_factory=dict)
    recovery: list[tuple[float, Column]] = field(default_factory=list)
    """Minutes after the test, and the column of lactate then."""
    stage_seconds: float | None = None
    """Where the spec gives the length of a stage itself."""
    notes: list[Problem] = field(default_factory=list)


def find_columns(table: Table, settings: Layout, problems: Problems) -> StepColumns:
    """Raises only if the samples cannot be read, so that one run finds their problems too."""
    found = StepColumns(wide=bool(_FIELD.search(settings.lactate)))
    per_sample = {key: name for key in _PER_SAMPLE if (name := getattr(settings, key, None))}
    per_test = {key: name for key in _PER_TEST if (name := getattr(settings, key))}
    per_sample |= {FURTHER + name: name for name in settings.measures}
    per_test |= {DETAIL + name: name for name in settings.details}
    if duration := settings.stage_duration:
        if not table.find(duration) and (looks_like_time(duration) or split_number(duration)):
            with problems.gathering():
                found.stage_seconds = _stated_duration(duration, settings)
        else:
            by_stage = _FIELD.search(duration) or not found.wide
            (per_sample if by_stage else per_test)["stage_duration"] = duration
    elif settings.last_stage_duration or any(e.last_stage_duration for e in settings.tester):
        message = "An unfinished stage needs the length of a full one. Add `stage_duration`."
        problems.add(settings.place("last_stage_duration"), message)
    found.per_test = _named(table, per_test, settings, problems)
    if found.wide:
        found.slots = _wide_slots(table, per_sample, settings, problems)
    else:
        found.slots = [_named(table, per_sample, settings, problems)]
        if not settings.role and (classes := _column_of_classes(table, found)):
            found.slots[0]["role"] = classes
            message = (
                f"'{classes.name}' is taken to say which samples are rest and recovery. To confirm "
                f"that, add `role: {classes.name}` to the analysis."
            )
            found.notes.append(Problem(table.header, message))
    if settings.recovery:
        with problems.gathering():
            found.recovery = _recovery(table, settings)
    known = len(problems.found)
    for slot in [*found.slots, found.per_test]:
        _check_units(slot, settings, problems)
    have = {*found.per_test, *(key for slot in found.slots for key in slot)}
    lacks = any(getattr(settings, key) and key not in have for key in _ESSENTIAL)
    if lacks or len(problems.found) > known:
        problems.raise_any()
    return found


def _column_of_classes(table: Table, found: StepColumns) -> Column | None:
    """Meters keep the last load beside recovery samples, which would then pass for stages."""
    if not (loads := found.slots[0].get("intensity")):
        return None
    used = {column.name for column in [*found.slots[0].values(), *found.per_test.values()]}
    for column in table.columns.values():
        if column.name in used or meaning_of(column.name) != "role":
            continue
        classes = {value: sample_class(as_text(value)) for value in set(column.values)}
        has_stages = "stage" in classes.values() or any(map(looks_numeric, classes))
        marked = {
            row: as_text(load)
            for row, load in enumerate(loads.values)
            if classes[column.values[row]] in ("rest", "recovery")
        }
        tells_more = any(text != "0" and not sample_class(text) for text in marked.values())
        # With rising loads of its own, "pre" or "post" is a test.
        keys = {row: natural_key(text) for row, text in marked.items() if is_load(text)}
        rises = {row for row in keys if row + 1 in keys and keys[row] < keys[row + 1]}
        if has_stages and tells_more and not any({row + 1, row + 2} <= rises for row in rises):
            return replace(column, values=[v if classes[v] else None for v in column.values])
    return None


def _stated_duration(text: str, settings: Layout) -> float:
    try:
        if seconds := as_duration(text):
            return seconds
        raise CellError("A stage cannot last no time. Write its length as m:ss, as in 4:00.")
    except CellError as error:
        raise InputError(Problem(settings.place("stage_duration"), str(error))) from None


def _named(table: Table, names: dict[str, str], settings: Layout, problems: Problems) -> Slot:
    columns = {}
    for key, name in names.items():
        with problems.gathering():
            columns[key] = table.column(name, settings.place(key.partition(":")[0]))
    return columns


def is_load(text: str) -> bool:
    """125, 125W and 4:30 are loads. The 1min of lac.1min is not."""
    parts = split_number(text)
    return looks_like_time(text) or bool(parts and (not parts[1] or parts[1] in SPORTS_BY_UNIT))


def _matching(table: Table, pattern: str) -> list[tuple[str, Column]]:
    """The columns that fit a pattern, each with what stands in place of its field."""
    before, after = (
        _GAP.join(map(re.escape, re.split(r"[ _.]+", fold(part))))
        for part in _FIELD.split(pattern, maxsplit=1)
    )
    regex = re.compile(f"{before} *(.+?) *{after}")
    found = []
    for column in table.columns.values():
        heading = fold(re.sub(r" #\d+$", "", column.name) if column.twins else column.name)
        name, unit = split_unit(heading)
        if match := regex.fullmatch(
            name if unit in _UNITS_OF_VALUES or "{stage}" in pattern else heading
        ):
            # In "lac 125 W" the unit is the load's, not the column's.
            is_loads = "{stage}" not in pattern and column.unit not in _UNITS_OF_VALUES
            own = replace(column, unit=None) if is_loads else column
            found.append((re.sub(r"(?<=\d)_(?=\d)", ".", match[1]).replace("_", " "), own))
    return found


def heading_of(pattern: str) -> str:
    """What "glucose.{intensity}" is called in a report."""
    return " ".join(part.strip(" _.") for part in _FIELD.split(pattern)).strip()


def _no_match(table: Table, settings: Layout, key: str) -> Problem:
    patterns = {re.sub(r"\d[\d.,:]*", "{intensity}", name, count=1) for name in table.columns}
    key, _, listed = key.partition(":")
    pattern = listed or getattr(settings, key)
    remedy = suggest(pattern, sorted(filter(_FIELD.search, patterns - {pattern})))
    return Problem(settings.place(key), f"No column fits the pattern '{pattern}'. {remedy}")


def _wide_slots(
    table: Table, patterns: dict[str, str], settings: Layout, problems: Problems
) -> list[Slot]:
    slots: dict[tuple[str, int], Slot] = {}
    own_words = set(map(fold, settings.roles))
    taken = {rest.name} if settings.rest and (rest := table.find(settings.rest)) else set()
    if settings.recovery:
        taken |= {column.name for text, column in _matching(table, settings.recovery)}
    for key, pattern in patterns.items():
        if not _FIELD.search(pattern):
            message = f"In a wide table, `{key}` is a pattern like that of `lactate`. Correct it."
            problems.add(settings.place(key), message)
            continue
        columns = [
            (text, column)
            for text, column in _matching(table, pattern)
            if (is_load(text) or sample_class(text) in ("rest", "recovery") or text in own_words)
            and column.name not in taken
        ]
        if not any(is_load(text) for text, _ in columns):
            problems.found.append(_no_match(table, settings, key))
        previous, repeat = None, 0
        for text, column in columns:
            repeat = repeat + 1 if text == previous else 0
            slot, previous = slots.setdefault((label_key(text), repeat), {}), text
            if key in slot:
                message = f"There are two columns for '{text}' in `{key}`. Rename one of them."
                problems.add(column.twins[1] if column.twins else settings.place(key), message)
            slot[key] = column
    for (text, _), slot in slots.items():
        if "intensity" in slot:
            continue
        column = next(iter(slot.values()))
        if settings.intensity and is_load(text):
            problems.add(settings.place("intensity"), f"'{column.name}' has no column of loads.")
        slot["intensity"] = Column("", [text] * table.row_count, column.place)
    return list(slots.values())


def unused_stage_columns(table: Table, settings: Layout) -> Iterator[Problem]:
    """Notes on headings such as lac.250b, which may be meant as a stage. lac.1min is not."""
    if not _FIELD.search(settings.lactate) or _FIELD.fullmatch(settings.lactate):
        return
    texts = {column.name: text for text, column in _matching(table, settings.lactate)}
    stages = [at for at, name in enumerate(table.columns) if is_load(texts.get(name, ""))]
    numbers = set(re.findall(r"\d+", " ".join(texts.values())))
    for at, name in enumerate(table.columns):
        if text := texts.get(name):
            known = is_load(text) or split_number(text) or sample_class(text)
            doubtful = bool(re.search(r"\d\d", text)) and not known
        else:
            # A lone column between two stages has a mistyped heading, or none.
            is_new = not numbers.intersection(re.findall(r"\d+", name))
            doubtful = at - 1 in stages and at + 1 in stages and is_new
        if doubtful:
            message = f"'{name}' is not read as a stage. If it is one, correct its heading."
            yield Problem(table.header, message)


def _recovery(table: Table, settings: Layout) -> list[tuple[float, Column]]:
    found = [
        (float(parts[0].replace(",", ".")), column)
        for text, column in _matching(table, settings.recovery or "")
        if (parts := split_number(text)) and re.fullmatch(r"\d+([.,]\d+)?", parts[0])
    ]
    if not found:
        raise InputError(_no_match(table, settings, "recovery"))
    return found


def _check_units(columns: Slot, settings: Layout, problems: Problems) -> None:
    expected = {"intensity": settings.unit, "lactate": "mmol/L", "rest": "mmol/L", "mass": "kg"}
    for key, column in columns.items():
        times = ("min", "s", settings.unit.replace("min/", "s/"))
        is_pace = key == "intensity" and settings.unit in PACE_METRES and column.unit in times
        if key in expected and column.unit not in (None, expected[key]) and not is_pace:
            remedy = (
                f"Set `unit: {column.unit}`, or name another column."
                if key == "intensity" and column.unit in SPORTS_BY_UNIT
                else "Convert it with `derive` and `ratio`, or name another column."
            )
            message = f"'{column.name}' is in {column.unit}, not {expected[key]}. {remedy}"
            problems.add(settings.place(key), message)
