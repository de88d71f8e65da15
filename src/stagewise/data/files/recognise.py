"""Works out how a file is laid out, as keys for a spec. Whatever is not certain is marked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import Any

from stagewise.data.cells import CellError, Value, as_quantity, as_text, split_unit, unit_named
from stagewise.data.files.forms import Form, split_label
from stagewise.data.files.header import (
    Header,
    find_header_row,
    is_reading,
    is_word,
    read_header,
)
from stagewise.data.files.sheet import Sheet
from stagewise.data.meanings import PACE, POWER, SPEED, meaning_of, words_of
from stagewise.data.steptests.columns import is_load
from stagewise.data.times import as_duration, looks_like_time
from stagewise.measures import MEASURES
from stagewise.spec.layout import SPORTS_BY_UNIT

_IN_A_FORM = (
    *("subject", "name", "test", "date", "sport", "mass", "max_heart_rate", "group", "rest"),
    *("stage_duration", "last_stage_duration", "private_note", "first_name", "last_name"),
)
_STAGE_NUMBER = re.compile(r"(?:(?:stage|step|stufe|trinn) *)?\{intensity\}", re.IGNORECASE)


@dataclass(frozen=True)
class Key:
    value: Any
    guess: str = ""
    """What to check, where the file does not settle the value."""


Keys = dict[str, Key]


def families(headings: Iterable[str]) -> dict[str, list[str]]:
    """Patterns such as lac.{intensity} that three or more headings share, with their loads."""
    found: dict[str, list[str]] = {}
    for heading in headings:
        name, unit = split_unit(heading)
        name = name if unit in ("mmol/L", "bpm") else heading
        match = re.fullmatch(r"(\D*?)(\d[\d.,:]*\d|\d)( ?[A-Za-z/]+(?:\d00m)?)?(.*)", name)
        if match and is_load(load := match[2] + (match[3] or "")):
            found.setdefault(f"{match[1]}{{intensity}}{match[4]}", []).append(load)
    return {pattern: loads for pattern, loads in found.items() if len(loads) > 2}


def wide_keys(headings: Iterable[str]) -> Keys:
    keys: Keys = {}
    patterns = families(headings)
    for pattern in patterns:
        meaning = meaning_of(_STAGE_NUMBER.sub(" ", pattern).strip(" _.@-"))
        if meaning in ("lactate", *MEASURES, "intensity"):
            keys.setdefault(meaning, Key(pattern))
    if "lactate" not in keys and "{intensity}" in patterns:
        keys["lactate"] = Key("{intensity}", "the columns headed by a bare load hold lactate")
    if "lactate" not in keys:
        return {}
    if "intensity" in keys:
        return {
            name: Key(key.value.replace("{intensity}", "{stage}")) for name, key in keys.items()
        }
    return keys


def find_table(sheet: Sheet) -> tuple[Header, int | None] | None:
    """The headings over the lactate readings and, unless the table is wide, their column."""
    best: tuple[int, int, int | None] = (0, 0, None)
    for row, cells in sheet.top_rows.items():
        meanings = {c: meaning_of(v) for c, v in cells.items() if isinstance(v, str)}
        for column, meaning in meanings.items():
            beside = unit_named(as_text(sheet.at(row + 1, column + 1)))
            if meaning != "lactate" and (meaning, beside) != ("reading", "mmol/L"):
                continue
            readings = sum(is_reading(sheet.at(row + down, column)) for down in range(1, 12))
            if readings > best[0] + 1 and len(cells) > 1:
                best = (readings, row, column)
    usual = find_header_row(sheet)
    if usual is not None and wide_keys((header := read_header(sheet, usual)).names.values()):
        return header, None
    return (read_header(sheet, best[1]), best[2]) if best[0] else None


def find_turned_table(sheet: Sheet) -> Header | None:
    """The top row of a form's table that has a column for each stage and a row for lactate."""

    def meaning(row: int, column: int) -> str | None:
        """Empty for an unknown label, and None where no row of readings starts."""
        readings = (is_reading(sheet.at(row, column + right)) for right in range(1, 7))
        if not is_word(label := sheet.at(row, column)) or sum(readings) < 3:
            return None
        return meaning_of(as_text(label)) or ""

    spots = [(row, column) for row, cells in sheet.top_rows.items() for column in cells]
    lactates = [spot for spot in spots if meaning(*spot) == "lactate"]
    if len({row for row, _ in lactates}) != 1:
        return None
    row, column = lactates[0]
    top = row
    while meaning(top - 1, column) is not None:
        top -= 1
    has_loads = any(meaning(at, column) == "intensity" for at in range(top, row + 4))
    return read_header(sheet, top) if top < row and has_loads else None


def form_fields(
    sheet: Sheet, header: Header, anchor: int | None, covers: list[Sheet]
) -> dict[str, Any]:
    """The labels that mean something, by the name of the column that each is to become."""
    texts = (v for s in [sheet, *covers] for cells in s.top_rows.values() for v in cells.values())
    known = {text for text in texts if isinstance(text, str) and meaning_of(text) in _IN_A_FORM}
    # A label has its value beside it. A column's heading has the next heading.
    known -= {
        name
        for column, name in header.names.items()
        if meaning_of(header.names.get(column + 1, "")) in ("intensity", "lactate", "role")
    }
    forms = [Form(sheet, header, anchor, known)]
    forms += [Form(cover, Header(0, 0, {}, {}), None, known) for cover in covers]
    fields: dict[str, Any] = {}
    for form in forms:
        for text, _ in form.labels:
            label = split_label(text)[0]
            if (meaning := meaning_of(label)) not in _IN_A_FORM:
                continue
            for below in (False, True):
                values = [as_text(value) for value, _, _ in form.values_labelled(label, below)]
                if any(value and not meaning_of(split_label(value)[0]) for value in values):
                    fields.setdefault(str(meaning), {"below": label} if below else label)
    return fields


def guess_unit(heading: str, stated: str | None, loads: Iterable[Value]) -> Key:
    numbers, seconds = [], []
    for load in loads:
        try:
            if looks_like_time(load):
                seconds.append(as_duration(load, longest_minutes=30) or 0)
            elif quantity := as_quantity(load):
                numbers.append(quantity[0])
                stated = stated or quantity[1]
        except CellError:
            stated = stated or unit_named(re.sub(r"^[\d:.,]+", "", as_text(load)))
    words = words_of(heading)
    if (named := re.sub("^s/", "min/", stated or "")) in SPORTS_BY_UNIT:
        return Key(named)
    if re.fullmatch(POWER, words):
        return Key("W")
    top = max(numbers, default=0)
    if seconds or (re.fullmatch(PACE, words) and 0 < top < 9):
        usual = median(filter(None, seconds or [60 * number for number in numbers]))
        unit = "min/km" if usual > 165 else "min/500m" if usual > 95 else "min/100m"
    else:
        is_speed = top < 30 or re.fullmatch(SPEED, words)
        unit = "W" if not is_speed else "km/h" if top > 7.5 else "m/s"
    return Key(unit, "from the size of the loads")
