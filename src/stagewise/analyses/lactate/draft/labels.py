"""Finds the labels of a form that mean something, and where their values stand."""

import re
from typing import Any

from stagewise.data.cells import as_text, fold, is_blank
from stagewise.data.files.forms import IN_A_FORM, SheetForm, split_label
from stagewise.data.files.header import NO_HEADER, Header
from stagewise.data.files.sheet import Sheet
from stagewise.data.looks import is_word
from stagewise.data.meanings import meaning_of

_NOT_READ = ("sex", "height", "unused")
_NOT_WORDS = ("date", "mass", "birth_date", "max_heart_rate", "vo2max", "stage_duration")


def form_fields(sheet: Sheet, header: Header, anchor: int, covers: list[Sheet]) -> dict[str, Any]:
    """The labels, by the name of the column that each is to become."""
    texts = (v for s in [sheet, *covers] for cells in s.top_rows.values() for v in cells.values())
    known = {text for text in texts if isinstance(text, str) and meaning_of(text) in IN_A_FORM}
    # A label has its value beside it. A column's heading has the next heading.
    known -= {
        name
        for column, name in header.names.items()
        if meaning_of(header.names.get(column + 1, "")) in ("intensity", "lactate", "role")
    }
    forms = [SheetForm(sheet, header, anchor, known)]
    forms += [SheetForm(cover, NO_HEADER, None, known) for cover in covers]
    in_table = set(map(meaning_of, forms[0].header.names.values())) - {"detail"}
    fields: dict[str, Any] = {}
    for form in forms:
        for text, (row, column) in form.labels:
            label, typed = split_label(text)
            if (meaning := meaning_of(label)) not in IN_A_FORM or meaning in in_table:
                continue
            is_heading = not typed and _is_row_of_headings(form.sheet, row)
            if is_heading and _lists_several(form.sheet, row, column):
                continue
            # In "Tester | Name | Ann", the name is not the athlete's.
            if not is_heading and meaning_of(as_text(form.sheet.at(row, column - 1))) == "detail":
                continue
            # A word with a value beside it is the next label, and this one is not filled in.
            is_next_label = (
                not is_blank(form.sheet.at(row + 1, column + 1))
                and is_word(form.sheet.at(row + 1, column))
                and is_blank(form.sheet.at(row, column + 1))
            )
            for below in [True] if is_heading else [False] if is_next_label else [False, True]:
                values = [as_text(value) for value, _, _ in form.values_labelled(label, below)]
                if any(value and not _is_label(value) for value in values):
                    name = label if meaning == "detail" else str(meaning)
                    fields.setdefault(name, {"below": label} if below else label)
                    break
    return fields


def _is_label(text: str) -> bool:
    """The id ID7 has the letters of a label."""
    label = split_label(text)[0]
    return meaning_of(label) in (*IN_A_FORM, *_NOT_READ) and not re.search(r"\d$", fold(label))


def _is_row_of_headings(sheet: Sheet, row: int) -> bool:
    """Words alone, with a date or a mass under its heading or with two labels side by side."""
    cells = sheet.filled(row)
    if len(cells) < 2 or not all(map(is_word, cells.values())):
        return False
    labels = {c: meaning_of(as_text(v)) for c, v in cells.items() if _is_label(as_text(v))}
    under = {c: value for c in labels if not is_blank(value := sheet.at(row + 1, c))}
    if any(_is_label(as_text(value)) for value in under.values()):
        return False
    is_typed = any(labels[c] in _NOT_WORDS and not is_word(value) for c, value in under.items())
    return is_typed or any(column + 1 in labels for column in under)


def _lists_several(sheet: Sheet, row: int, column: int) -> bool:
    """A list of the squad says nothing about whose test this is."""
    first, second = sheet.filled(row + 1), sheet.filled(row + 2)
    same_kinds = all(is_word(first[c]) == is_word(v) for c, v in second.items() if c in first)
    return column in second and same_kinds and not _is_label(as_text(second[column]))
