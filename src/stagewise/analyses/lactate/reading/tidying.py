"""What only a whole column shows about its cells: a file that lacks it, degrees, stored times."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from stagewise.analyses.lactate.reading.patterns import Slot
from stagewise.data.cells import Absent, Value, as_text, fold
from stagewise.data.looks import number_in
from stagewise.data.table import Column
from stagewise.data.times import intended_times, with_hours
from stagewise.problems import Problem

_LONGEST_MINUTES = {"stage_duration": 15, "last_stage_duration": 15, "recovery_time": 60}
_DEGREES = re.compile(r"°|\b(deg(rees?)?|grader)\b|[(\[]grad\b")


def tidied(slots: Sequence[Slot], needed: Collection[str], notes: list[Problem]) -> list[Slot]:
    """Mends the slots' columns. `needed`: the keys whose column every file must have."""
    meant = _times_by_file(slots)

    def mended(key: str, column: Column) -> Column:
        if key not in needed:
            column = _without_absent(column, notes)
        if key in ("incline", "intensity") and _DEGREES.search(fold(column.name)):
            column = replace(column, values=list(map(_percent_from_degrees, column.values)))
        if key in _LONGEST_MINUTES and any(meant.values()):
            cells = enumerate(column.values)
            values = [meant.get(column.place(row).file, {}).get(v, v) for row, v in cells]
            column = replace(column, values=values)
        return column

    return [{key: mended(key, column) for key, column in slot.items()} for slot in slots]


def _without_absent(column: Column, notes: list[Problem]) -> Column:
    row = next((row for row, v in enumerate(column.values) if isinstance(v, Absent)), None)
    if row is None:
        return column
    message = f"'{column.name}' is read as empty here, and in any other file that lacks it."
    notes.append(Problem(column.place(row), message))
    return replace(column, values=[None if isinstance(v, Absent) else v for v in column.values])


def _percent_from_degrees(degrees: Value) -> Value:
    angle = number_in(as_text(degrees).removesuffix("°"))
    return degrees if angle is None else round(100 * math.tan(math.radians(angle)), 2)


def _times_by_file(slots: Sequence[Slot]) -> dict[str, dict[Value, str]]:
    """A file's stored times are read alike, since one person typed them alike."""
    by_file: dict[str, list[tuple[Value, int]]] = {}
    for key, column in (pair for slot in slots for pair in slot.items()):
        if key in _LONGEST_MINUTES and (times := set(filter(with_hours, column.distinct))):
            for row, value in enumerate(column.values):
                if value in times:
                    file = column.place(row).file
                    by_file.setdefault(file, []).append((value, _LONGEST_MINUTES[key]))
    return {file: intended_times(times) for file, times in by_file.items()}
