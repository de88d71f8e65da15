"""Which file, and which start, the spec gives each test."""

import re
from collections.abc import Callable
from functools import partial

from stagewise.analyses.lactate.carts.recording import CartError
from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.cells import Absent, CellError, Parsed, Value, as_label, looks_numeric
from stagewise.data.table import Column, Table
from stagewise.data.times import as_duration, looks_like_time
from stagewise.problems import InputError, Problem

_FIELD = re.compile(r"\{([^{}]*)\}")


def file_namer(table: Table, settings: Layout, key: str) -> Callable[[StepTest], str | None]:
    """For `cart` or `max_cart`. Raises InputError where the key names no column."""
    text, place = getattr(settings, key) or "", settings.place(key)
    if not text:
        return lambda _: None
    if table.find(text) or not re.search(r"[{./\\]", text):
        return partial(_cell, as_label, table.column(text, place))
    fields: dict[str, Callable[[StepTest], str | None]] = {"subject": lambda test: test.subject}
    if settings.test:
        fields["test"] = lambda test: test.test
    if settings.date or (settings.test and not table.find("date")):
        fields["date"] = lambda test: test.date.isoformat() if test.date else None
    for name in set(_FIELD.findall(text)) - set(fields):
        fields[name] = partial(_cell, as_label, table.column(name, place))
    return lambda test: _FIELD.sub(lambda field: fields[field[1]](test) or "", text)


def start_reader(table: Table, settings: Layout) -> Callable[[StepTest], float | None]:
    text, place = settings.cart_start, settings.place("cart_start")
    if not text:
        return lambda _: None
    if table.find(text) or not (looks_like_time(text) or looks_numeric(text)):
        column = table.column(text, place)
        return partial(_cell, partial(as_duration, unit=column.unit), column)
    try:
        seconds = as_duration(text)
    except CellError as error:
        raise InputError(Problem(place, str(error))) from None
    return lambda _: seconds


def _cell(parse: Callable[[Value], Parsed], column: Column, test: StepTest) -> Parsed:
    """A test that was typed on the page, or is from an older file, may not have the column."""
    value = test.columns.get(column.name, [None])[0]
    try:
        return parse(None if isinstance(value, Absent) else value)
    except CellError as error:
        raise CartError(f"Its entry in '{column.name}' cannot be read. {error}") from None
