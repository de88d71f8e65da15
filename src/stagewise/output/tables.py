"""The results as CSV files, and as the sheets of one workbook."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from stagewise.kinds import kind_of
from stagewise.output.fingerprint import bytes_hash, digest
from stagewise.rendering.job import Job
from stagewise.result import AnyResult
from stagewise.text.csv_file import csv

_BOOK = "results.xlsx"


def plan_tables(results: Mapping[str, AnyResult], scratch: Path) -> list[Job]:
    """A table is made only once its job's content or file is asked for."""

    @cache
    def exported(analysis: str) -> Mapping[str, pd.DataFrame]:
        return kind_of(results[analysis].settings).exported(results[analysis])

    @cache
    def table_hash(analysis: str, name: str) -> str:
        return _table_hash(exported(analysis)[name])

    def csv_file(analysis: str, name: str) -> dict[str, bytes]:
        return {paths[analysis, name]: csv(exported(analysis)[name])}

    def book() -> dict[str, bytes]:
        from stagewise.output.workbook import workbook

        return {_BOOK: workbook({(a, name): exported(a)[name] for a, name in paths}, scratch)}

    def book_hash() -> str:
        return digest([(path, table_hash(*key)) for key, path in paths.items()])

    paths = {
        (analysis, name): f"results/{analysis}/{name}.csv"
        for analysis, result in results.items()
        for name in (*result.tables, "findings")
    }
    csv_jobs = (
        Job(path, partial(csv_file, *key), content=partial(table_hash, *key))
        for key, path in paths.items()
    )
    return [*csv_jobs, Job(_BOOK, book, content=book_hash)]


def _table_hash(table: pd.DataFrame) -> str:
    """Far quicker than the file itself, most of whose time goes into spelling numbers."""

    def content(column: pd.Series) -> bytes:
        if column.dtype == float:
            return np.where(column.isna(), np.nan, column).tobytes()
        return ascii([*map(str, column.tolist())]).encode() + bytes(column.isna().tolist())

    return digest([(str(name), bytes_hash(content(column))) for name, column in table.items()])
