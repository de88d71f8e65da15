"""A table as CSV, in which text stays text."""

import io
import re

import pandas as pd

# What a spreadsheet would run on opening. A signed number or a lone dash is harmless.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?!(?:[\d.,]+(?:[eE][+-]?\d+)?|inf)?\Z))")


def csv(table: pd.DataFrame) -> bytes:
    safe = table.copy(deep=False)
    for index, dtype in enumerate(table.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            values = [_as_text(value) for value in table.iloc[:, index]]
            safe.isetitem(index, pd.Series(values, table.index, dtype=object))
    safe.columns = [_as_text(name) for name in table.columns]
    file = io.BytesIO()
    safe.to_csv(file, index=False, lineterminator="\n", errors="backslashreplace")
    return file.getvalue()


def _as_text(value: object) -> object:
    """An apostrophe in front keeps a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return value
    # Python's writer leaves a lone carriage return unquoted, where it would start a new row.
    text = value.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text
