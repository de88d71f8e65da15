"""The results as CSV files, and as the sheets of one workbook."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from stagewise.output.fingerprint import bytes_hash, digest
from stagewise.output.workbook import workbook
from stagewise.rendering.job import Job
from stagewise.text.csv_file import csv

Tables = Mapping[tuple[str, str], pd.DataFrame]
"""By analysis and table name."""


def plan_tables(tables: Tables, scratch: Path) -> list[Job]:
    jobs, hashes = [], {}
    for (analysis, name), table in tables.items():
        path = f"results/{analysis}/{name}.csv"
        hashes[path] = cache(partial(_table_hash, table))
        jobs.append(Job(path, partial(_csv_file, path, table), content=hashes[path]))
    everything = cache(lambda: digest([(path, content()) for path, content in hashes.items()]))
    book = "results.xlsx"
    return [*jobs, Job(book, lambda: {book: workbook(tables, scratch)}, content=everything)]


def _csv_file(path: str, table: pd.DataFrame) -> dict[str, bytes]:
    return {path: csv(table)}


def _table_hash(table: pd.DataFrame) -> str:
    """Far quicker than the file itself, most of whose time goes into spelling numbers."""

    def content(column: pd.Series) -> bytes:
        if column.dtype == float:
            return np.where(column.isna(), np.nan, column).tobytes()
        return ascii([*map(str, column.tolist())]).encode() + bytes(column.isna().tolist())

    return digest([(str(name), bytes_hash(content(column))) for name, column in table.items()])
