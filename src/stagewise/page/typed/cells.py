"""A typed test's cells as the screen has them, and the loads that are filled in."""

import re
from collections.abc import Sequence
from dataclasses import replace

from stagewise.analyses.lactate.reading.entered_file import (
    NUMBERS,
    OF_SAMPLE,
    OF_TEST,
    TypedTest,
    with_point,
)
from stagewise.analyses.lactate.reading.entered_journal import READINGS, is_done
from stagewise.analyses.lactate.reading.sample_names import typed_load
from stagewise.analyses.lactate.reading.values import as_load
from stagewise.data import limits
from stagewise.data.cells import or_none
from stagewise.data.dates import as_date
from stagewise.spec.units import PACE_METRES
from stagewise.text.language import Language

REST = "rest"
PER_TEST = ("subject", "date", "test", *OF_TEST)
_SPARE_STAGES = 2
_LONGEST_TEXT = 200


def field_of(heading: str, stage: str) -> str:
    return f"{heading}-{stage}" if heading in OF_SAMPLE else heading


def cells(test: TypedTest) -> dict[str, str]:
    """By field, such as `mass` and `lactate-3`."""
    own = {field_of(key, row["stage"]): row[key] for row in test.rows for key in OF_SAMPLE[1:]}
    return own | {key: test[key] for key in PER_TEST}


def shown(field: str, text: str, say: Language) -> str:
    is_number = field.partition("-")[0] in NUMBERS
    return re.sub(r"(?<=\d)\.(?=\d)", say.number(0.5, 1)[1], text) if is_number else text


def as_stored(field: str, text: str, unit: str) -> str:
    """A number has a point. A time may be typed on the number pad: 4,30 is 4:30."""
    heading, text = field.partition("-")[0], " ".join(text.split())[:_LONGEST_TEXT]
    if heading.endswith("duration") or (heading == "load" and unit in PACE_METRES):
        text = re.sub(r"^(\d+)[.,]([0-5]\d)$", r"\1:\2", text)
    if heading.endswith("date"):
        return str(or_none(as_date, text, None) or text)
    return with_point(text) if heading in NUMBERS else text


def with_cell(test: TypedTest, field: str, text: str) -> TypedTest:
    heading, _, stage = field.partition("-")
    return test.changed({heading: text}, stage or None)


def with_spare_stages(test: TypedTest) -> TypedTest:
    """An athlete may outlast the protocol, so empty stages always follow the last reading."""
    rows, unit = list(test.rows), test["unit"]
    done = len(test.without_planned_stages().rows)
    while len(rows) < min(done + _SPARE_STAGES, limits.SAMPLES_PER_TEST):
        number = max(int(row["stage"]) if row["stage"].isdecimal() else 0 for row in rows) + 1
        load = continued([row["load"] for row in rows], unit)
        rows.append({**rows[-1], **dict.fromkeys(READINGS, ""), "stage": str(number), "load": load})
    return replace(test, rows=tuple(rows))


def continued(loads: Sequence[str], unit: str, start: str = "") -> str:
    """The last load, or `start`, with one more of the last step. Paces step in seconds."""
    known = [load for text in loads if (load := or_none(as_load, text, unit, None))][-2:]
    if len(known) < 2 or known[1] <= known[0]:
        return ""
    if not (last := or_none(as_load, start, unit, None) if start else known[1]):
        return ""
    if unit in PACE_METRES:
        time = 1 / last + 1 / known[1] - 1 / known[0]
        return typed_load(1 / time, unit) if time * PACE_METRES[unit] >= 1 else ""
    return typed_load(round(last + known[1] - known[0], 6), unit)


def with_loads_continued(test: TypedTest, stage: str) -> TypedTest:
    """After a load was changed, the stages still to come follow it. The first keeps its step."""
    rows, unit = list(test.rows), test["unit"]
    start = next(at for at, row in enumerate(rows, 1) if row["stage"] == stage)
    if any(map(is_done, rows[start:])):
        return test
    is_first = all(row["load"] == REST for row in rows[: start - 1])
    step = [row["load"] for row in (rows[start : start + 2] if is_first else rows[:start])]
    for at in range(start, len(rows)):
        if not (load := rows[at - 1]["load"] and continued(step, unit, rows[at - 1]["load"])):
            break
        rows[at] = {**rows[at], "load": load}
    return replace(test, rows=tuple(rows))
