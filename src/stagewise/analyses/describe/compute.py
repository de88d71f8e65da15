"""A paper's Table 1: who took part, by group and overall, with each subject counted once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analyses.describe.settings import DescribeSettings
from stagewise.data.cells import looks_numeric
from stagewise.data.dates import looks_like_date
from stagewise.data.table import Column, Table
from stagewise.problems import InputError
from stagewise.result import CannotAnswerError, Detail, Finding, Result, UsedRows
from stagewise.stats.codes import is_named
from stagewise.stats.courses import groups_of
from stagewise.stats.independence import require_independent
from stagewise.stats.named_columns import (
    listed_columns,
    require_distinct,
    subject_column,
)
from stagewise.stats.outliers import wild_values
from stagewise.stats.rows import complete_rows, typed_cells, unreached_left_out

MOST_LEVELS = 30
# A column of times may spell each in a few ways. One with more values needs no closer look.
_SPELLINGS = 5
_CODES = ({0, 1}, {1, 2})
_COLUMNS = "column level group n missing mean sd median q1 q3 percent"


def analyse(table: Table, settings: DescribeSettings) -> Result[DescribeSettings]:
    columns = listed_columns(table, settings.described, settings, "columns")
    subject = subject_column(table, settings)
    group = table.column(settings.group, settings.place("group")) if settings.group else None
    require_distinct(*columns, subject)
    rows = complete_rows(table, [subject] if subject else [])
    if subject is None:
        require_independent(rows, settings, [*columns, *filter(None, [group])])
    people = pd.Series(rows.ids(subject) if subject else rows.kept, rows.kept)
    findings = []
    if len(rows.dropped):
        details = {"n": len(rows.dropped), "source": rows.dropped["source"].iloc[0]}
        findings.append(Finding("rows_without_subject", details, "review"))
    values, baseline, lost = _one_row_each(table, columns, people, settings)
    findings += lost

    used = pd.DataFrame(index=values.index)
    headings: dict[str, str] = {}
    for column in columns:
        cells = values[column.name]
        seen = set() if _is_measured(column, settings) else set(cells.dropna())
        levels = [level for level in column.levels() if level in seen] if seen else []
        if _are_names(levels, cells.count()):
            named: dict[str, Detail] = {"column": column.name, "n": len(levels)}
            findings.append(Finding("not_described", named, "review", settings.place("columns")))
            continue
        role = f"x{len(headings) + 1}"
        headings[role] = column.name
        used[role] = pd.Categorical(cells, levels) if levels else cells
    members = {None: used}
    if group:
        used["group"] = _groups(group, people, used.index)
        members = {**dict(list(used.groupby("group", observed=True))), None: used}
        if lacking := int(used["group"].isna().sum()):
            findings.append(Finding("in_no_group", {"n": lacking}))
    characteristics = [
        {"column": name, "group": level, **row}
        for role, name in headings.items()
        for level, own in members.items()
        for row in _summaries(own[role])
    ]
    tables = {
        "characteristics": pd.DataFrame(characteristics, columns=_COLUMNS.split()),
        "groups": pd.DataFrame({"group": list(members), "n": list(map(len, members.values()))}),
    }
    if baseline:
        tables["baseline"] = pd.DataFrame([baseline])
    fitted = UsedRows(
        used.reset_index(drop=True), headings | ({"group": group.name} if group else {})
    )
    return Result(settings, tables, tuple(findings), rows=fitted)


def _one_row_each(
    table: Table, columns: Sequence[Column], people: "pd.Series[Any]", settings: DescribeSettings
) -> tuple[pd.DataFrame, dict[str, str | None], list[Finding]]:
    """Each subject's values: what never differs from any row, and the rest at baseline."""
    measured = [column for column in columns if _is_measured(column, settings)]
    read = {c.name: c.labels() for c in columns} | {c.name: c.numbers() for c in measured}
    cells = pd.DataFrame(read).loc[people.index]
    by_person = cells.groupby(people, sort=False)
    values, chosen = by_person.first(), people.drop_duplicates()
    varying = tuple(cells.columns[(by_person.nunique() > 1).any()])
    baseline: dict[str, str | None] = {}
    if varying and (found := _baseline(table, people)):
        time, level = found
        chosen = people[np.array(time.labels())[people.index] == level]
        # The level is printed, also for strangers, and a date could say who took part.
        baseline = {"column": time.name, "level": None if looks_like_date(level) else level}
    elif varying and table.subject:
        # A lactate analysis lists each athlete's tests in order.
        baseline = {"column": None, "level": None}
    elif varying:
        raise CannotAnswerError("baseline_unknown", columns=varying)
    for name in varying:
        values[name] = cells[name][chosen.index].set_axis(chosen)
    rows = chosen.index.to_numpy()
    return (
        values,
        baseline,
        [*wild_values(measured, rows, settings), *unreached_left_out(columns, rows)],
    )


def _baseline(table: Table, people: "pd.Series[Any]") -> tuple[Column, str] | None:
    """The column that tells each subject's rows apart, and its first level."""
    most = people.value_counts().max()
    for column in table.columns.values():
        if len(set(column.values)) > _SPELLINGS * (most + 1):
            continue
        # The spec may not use this column, so a broken cell in it is nobody's concern.
        with suppress(InputError):
            labels = pd.Series(column.labels())[people.index]
            if labels.isna().any() or labels.nunique() > most + 1:
                continue
            if pd.concat([people, labels], axis=1).duplicated().any():
                continue
            firsts = labels[people.drop_duplicates().index]
            lowest = next(level for level in column.levels() if level in set(labels))
            if column.order or looks_numeric(lowest) or looks_like_date(lowest):
                return column, lowest
            # Words have no order of their own, but the file's may be the same for nearly all.
            usual = firsts.mode()[0]
            if (firsts == usual).sum() >= 0.9 * (labels == usual).sum() >= 0.45 * len(firsts):
                return column, usual
    return None


def _is_measured(column: Column, settings: DescribeSettings) -> bool:
    """Whether a column is averaged. One of only 0 and 1, or 1 and 2, holds codes."""
    asked = is_named(column, settings.categorical)
    return not asked and column.is_numeric() and set(typed_cells(column).dropna()) not in _CODES


def _are_names(levels: Sequence[str], count: int) -> bool:
    """Whether labels look like names, ids or dates, which would give away who took part."""
    return len(levels) > MOST_LEVELS or len(levels) > max(3, 0.8 * count)


def _groups(group: Column, people: "pd.Series[Any]", order: "pd.Index[Any]") -> Any:
    ids = people.reindex(range(len(group.values))).astype(object)
    group_of = groups_of(ids.where(ids.notna(), None).tolist(), group)
    seen = set(group_of.values())
    if len(seen) > MOST_LEVELS or _are_names(list(seen), len(order)):
        raise CannotAnswerError("groups_are_names", column=group.name, n=len(seen))
    return pd.Categorical(order.map(group_of), [g for g in group.levels() if g in seen])


def _summaries(cells: "pd.Series[Any]") -> Iterator[dict[str, Any]]:
    """Quartiles are R's default, type 7. Percentages are of those with a value."""
    known = cells.dropna()
    missing = len(cells) - len(known)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        for level, count in known.value_counts(sort=False).items():
            percent = 100 * count / len(known) if len(known) else np.nan
            yield {"level": level, "n": count, "missing": missing, "percent": percent}
    else:
        known = known.astype(float)
        quartiles = dict(
            zip(("q1", "median", "q3"), known.quantile([0.25, 0.5, 0.75]), strict=True)
        )
        yield {
            "n": len(known),
            "missing": missing,
            "mean": known.mean(),
            "sd": known.std(),
            **quartiles,
        }
