"""Values as R source. Text is only ever a quoted string of printable ASCII, so it stays text."""

import math
import re
import textwrap
from collections.abc import Iterable, Mapping

import pandas as pd

_WIDTH = 100


def string(text: str) -> str:
    # As in the CSV files. R's strings can hold no NUL.
    plain = re.sub(r"\r\n?", "\n", text).replace("\0", "")
    return '"' + re.sub(r'[^ -~]|["\\]', lambda found: f"\\U{{{ord(found[0]):x}}}", plain) + '"'


def literal(value: object) -> str:
    if isinstance(value, str):
        return string(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and not math.isnan(value):
        return f"{value:.10g}".replace("inf", "Inf")
    return "NA"


def vector(values: Iterable[object]) -> str:
    return f"c({', '.join(map(literal, values))})"


def call(function: str, arguments: Iterable[str]) -> str:
    """On one line where that fits, else with a line for each argument."""
    given = list(arguments)
    line = f"{function}({', '.join(given)})"
    if len(line) < _WIDTH - 10 and "\n" not in line:
        return line
    return f"{function}(\n" + textwrap.indent(",\n".join(given), "  ") + "\n)"


def named(arguments: Mapping[str, str]) -> list[str]:
    """Arguments as `name = value`. The names are the product's own, so they need no quotes."""
    return [f"{name} = {value}" for name, value in arguments.items()]


def data_frame(table: pd.DataFrame, as_text: Iterable[str]) -> str:
    """A table as R source, less the empty columns that do not say which row is which."""
    columns, keys = {}, set(as_text)
    for name, column in table.items():
        values = column.astype(object).where(column.notna(), None).tolist()
        if name in keys:
            columns[str(name)] = vector("" if value is None else _key(value) for value in values)
        elif pd.api.types.is_numeric_dtype(column) and column.dtype != bool and column.count():
            columns[str(name)] = vector(values)
    return call("data.frame", named(columns))


def _key(value: object) -> str:
    return value if isinstance(value, str) else literal(value)


def cannot_redo(title: str, why: str) -> str:
    """The call that tells the reader what R does not redo."""
    return call("cannot_redo", [string(title), string(why)])
