"""Finds a wide table's columns by patterns such as lac.{intensity}."""

import re
from dataclasses import replace

from stagewise.analyses.lactate.layout import Layout
from stagewise.data.cells import fold, split_number, split_unit
from stagewise.data.meanings import is_load
from stagewise.data.table import Column, Table, label_key
from stagewise.data.vocabulary import UNITS_OF_VALUES, sample_class
from stagewise.problems import InputError, Problem, Problems, suggest

Slot = dict[str, Column]
"""The columns that describe one sample in each row, by the spec's key."""

FIELD = re.compile(r"\{(?:intensity|stage|minutes)\}")
_GAP = r"[ _.]*"


def heading_of(pattern: str) -> str:
    """What "glucose.{intensity}" is called in a report."""
    return " ".join(part.strip(" _.") for part in FIELD.split(pattern)).strip()


def matching(table: Table, pattern: str) -> list[tuple[str, Column]]:
    """The columns that fit a pattern, each with what stands in place of its field."""
    before, after = (
        _GAP.join(map(re.escape, re.split(r"[ _.]+", fold(part))))
        for part in FIELD.split(pattern, maxsplit=1)
    )
    regex = re.compile(f"{before} *(.+?) *{after}")
    found = []
    for column in table.columns.values():
        heading = fold(re.sub(r" #\d+$", "", column.name) if column.twins else column.name)
        name, unit = split_unit(heading)
        if match := regex.fullmatch(
            name if unit in UNITS_OF_VALUES or "{stage}" in pattern else heading
        ):
            # In "lac 125 W" the unit is the load's, not the column's.
            is_loads = "{stage}" not in pattern and column.unit not in UNITS_OF_VALUES
            own = replace(column, unit=None) if is_loads else column
            found.append((re.sub(r"(?<=\d)_(?=\d)", ".", match[1]).replace("_", " "), own))
    return found


def _no_match(table: Table, settings: Layout, key: str) -> Problem:
    patterns = {re.sub(r"\d[\d.,:]*", "{intensity}", name, count=1) for name in table.columns}
    key, _, listed = key.partition(":")
    pattern = listed or getattr(settings, key)
    remedy = suggest(pattern, sorted(filter(FIELD.search, patterns - {pattern})))
    return Problem(settings.place(key), f"No column fits the pattern '{pattern}'. {remedy}")


def wide_slots(
    table: Table, patterns: dict[str, str], settings: Layout, problems: Problems
) -> list[Slot]:
    slots: dict[tuple[str, int], Slot] = {}
    own_words = set(map(fold, settings.roles))
    taken = {rest.name} if settings.rest and (rest := table.find(settings.rest)) else set()
    if settings.recovery:
        taken |= {column.name for text, column in matching(table, settings.recovery)}
    for key, pattern in patterns.items():
        if not FIELD.search(pattern):
            message = f"In a wide table, `{key}` is a pattern like that of `lactate`. Correct it."
            problems.add(settings.place(key), message)
            continue
        columns = [
            (text, column)
            for text, column in matching(table, pattern)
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


def recovery_columns(table: Table, settings: Layout) -> list[tuple[float, Column]]:
    found = [
        (float(parts[0].replace(",", ".")), column)
        for text, column in matching(table, settings.recovery or "")
        if (parts := split_number(text)) and re.fullmatch(r"\d+([.,]\d+)?", parts[0])
    ]
    if not found:
        raise InputError(_no_match(table, settings, "recovery"))
    return found
