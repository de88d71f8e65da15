"""The results as CSV files, and as the sheets of one workbook."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from stagewise.documents.csv_file import csv
from stagewise.documents.job import Job
from stagewise.output.fingerprint import bytes_hash, digest
from stagewise.output.workbook import workbook

Tables = Mapping[tuple[str, str], pd.DataFrame]
"""By analysis and table name."""


def plan_tables(tables: Tables) -> list[Job]:
    jobs = []
    for (analysis, name), table in tables.items():
        path, content = f"results/{analysis}/{name}.csv", csv(table)
        jobs.append(Job(path, partial(dict, {path: content}), content=bytes_hash(content)))
    everything = digest([(job.path, job.content) for job in jobs])
    book = "results.xlsx"
    return [*jobs, Job(book, lambda: {book: workbook(tables)}, content=everything)]
