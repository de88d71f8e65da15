"""The results as CSV files, and as the sheets of one workbook."""

import io
import re
from collections.abc import Mapping
from functools import partial

import pandas as pd

from stagewise.documents.job import Job
from stagewise.output.fingerprint import bytes_hash, digest
from stagewise.output.workbook import workbook

Tables = Mapping[tuple[str, str], pd.DataFrame]
"""By analysis and table name."""

# What a spreadsheet would run on opening. A signed number or a lone dash is harmless.
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?!(?:[\d.,]+(?:[eE][+-]?\d+)?|inf)?\Z))")


def plan_tables(tables: Tables) -> list[Job]:
    jobs = []
    for (analysis, name), table in tables.items():
        path, content = f"results/{analysis}/{name}.csv", csv(table)
        jobs.append(Job(path, partial(dict, {path: content}), content=bytes_hash(content)))
    everything = digest([(job.path, job.content) for job in jobs])
    book = "results.xlsx"
    return [*jobs, Job(book, lambda: {book: workbook(tables)}, content=everything)]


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
