"""A table as CSV, in which text stays text."""

import io
import re
from functools import lru_cache

import pandas as pd

# What a spreadsheet would run on opening. A signed number or a lone dash is harmless.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?!(?:[\d.,]+(?:[eE][+-]?\d+)?|inf)?\Z))")


def csv(table: pd.DataFrame) -> bytes:
    safe = table.copy(deep=False)
    for index, (_, column) in enumerate(table.items()):
        values = column.tolist()
        if not pd.api.types.is_numeric_dtype(column):
            values = [_as_text(value) if isinstance(value, str) else value for value in values]
        # Python spells a float in half of NumPy's time.
        safe.isetitem(index, pd.Series(values, table.index, dtype=object))
    safe.columns = [_as_text(str(name)) for name in table.columns]
    file = io.BytesIO()
    safe.to_csv(file, index=False, lineterminator="\n", errors="backslashreplace")
    return file.getvalue()


@lru_cache(maxsize=10_000)
def _as_text(value: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    # Python's writer leaves a lone carriage return unquoted, where it would start a new row.
    text = value.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) else text
