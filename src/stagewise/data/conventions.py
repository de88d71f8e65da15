"""How one sheet writes its numbers, and the spec's own codes for "no value"."""

import re
from dataclasses import replace

from stagewise.data.cells import AMBIGUOUS, Numeral, Value, as_text, split_number
from stagewise.data.table import Column, Table, label_key
from stagewise.spec.data import DataSettings

_MARKS = {"comma": ",", "point": "."}
_THREE_DECIMALS = re.compile(r"[.,．，]\d{3}(?!\d)")


def with_conventions(table: Table, settings: DataSettings) -> Table:
    """Empties the cells that `missing` lists, and settles what 1,234 and 1.234 mean."""
    missing = {label_key(word) for word in settings.missing}
    unclear = {name: _unclear_numbers(column) for name, column in table.columns.items()}
    mark = _MARKS.get(settings.decimal or "") or (
        _decimal_mark(table) if any(unclear.values()) else None
    )

    def settled(column: Column, texts: dict[Value, str]) -> Column:
        new: dict[Value, Value] = {}
        for text, digits in texts.items():
            if mark == "," or (mark and "," in digits):
                new[text] = numeral = Numeral(text)
                numeral.number = float(re.sub("[.,]", "." if mark in digits else "", digits))
        if missing:
            new |= {v: None for v in column.distinct if label_key(as_text(v)) in missing}
        return replace(column, values=[new.get(v, v) for v in column.values]) if new else column

    columns = {name: settled(column, unclear[name]) for name, column in table.columns.items()}
    return replace(table, columns=columns)


def _unclear_numbers(column: Column) -> dict[Value, str]:
    """The texts such as 1,234 and 1.234 W, each with its digits."""
    texts = (v for v in column.distinct if type(v) is str and _THREE_DECIMALS.search(v))
    parts = ((text, split_number(text)) for text in texts)
    return {text: found[0] for text, found in parts if found and AMBIGUOUS.fullmatch(found[0])}


def _decimal_mark(table: Table) -> str | None:
    """The mark that the sheet's other numbers show, if they agree."""
    values = (v for column in table.columns.values() for v in column.distinct)
    texts = [value for value in values if isinstance(value, str)]
    shown = [m for m in _MARKS.values() if any(_shows(m, text) for text in texts if m in text)]
    return shown[0] if len(shown) == 1 else None


def _shows(mark: str, text: str) -> bool:
    if not (parts := split_number(text)) or AMBIGUOUS.fullmatch(parts[0]):
        return False
    marks = re.findall("[.,]", parts[0])
    return marks[-1:] == [mark] and marks.count(mark) == 1
