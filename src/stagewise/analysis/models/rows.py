"""Which rows a model uses, in which order its levels stand, and subjects laid out by time."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from stagewise.analysis.result import CannotAnswerError, Finding
from stagewise.data.cells import is_missing, natural_key, remembered, split_unit
from stagewise.data.censored import Censored
from stagewise.data.table import Column, Floats, Table, heading_key
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.models import ChangeSettings, LogisticSettings, Model, OfOutcomes, TrendSettings

Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Rows:
    """The rows with a value in every column that a model needs."""

    table: Table
    kept: Indices
    dropped: pd.DataFrame
    """To export as `dropped`: each other row's `source`, and the columns `missing` there."""

    def numbers(self, column: Column) -> Floats:
        return column.numbers()[self.kept]

    def labels(self, column: Column) -> NDArray[np.object_]:
        return np.array(column.labels(), dtype=object)[self.kept]

    def ids(self, subject: Column) -> NDArray[np.object_]:
        return np.array(subject.ids(), dtype=object)[self.kept]

    def sources(self) -> list[str]:
        return [str(self.table.row_place(row)) for row in self.kept.tolist()]

    def without(self, blank: pd.DataFrame) -> "Rows":
        """Less the rows that lack a further value. `blank` has a row for each kept row."""
        gone = blank.to_numpy(dtype=bool).any(axis=1)
        if not gone.any():
            return self
        if gone.all():
            empty = blank.columns[blank.all()]
            raise CannotAnswerError(
                "no_complete_rows", columns=tuple(empty) or tuple(blank.columns)
            )
        names = blank.columns.to_numpy()
        more = pd.DataFrame(
            {"source": str(self.table.row_place(row)), "missing": "; ".join(names[gaps])}
            for row, gaps in zip(self.kept[gone].tolist(), blank.to_numpy()[gone], strict=True)
        )
        dropped = pd.concat([self.dropped, more], ignore_index=True) if len(self.dropped) else more
        return Rows(self.table, self.kept[~gone], dropped)


def _blank(column: Column) -> NDArray[np.bool_]:
    # The model needs the numbers anyway. Their faults are reported where it asks for them.
    with suppress(InputError):
        if column.is_numeric():
            return np.isnan(column.numbers())
    return np.array(list(map(remembered(is_missing), column.values)), dtype=bool)


def complete_rows(table: Table, columns: Sequence[Column]) -> Rows:
    blank = pd.DataFrame({c.name: _blank(c) for c in columns}, dtype=bool)
    if not table.row_count:
        raise CannotAnswerError("no_complete_rows", columns=tuple(blank.columns))
    every = Rows(table, np.arange(table.row_count), pd.DataFrame(columns=["source", "missing"]))
    return every.without(blank)


def unreached(columns: Sequence[Column], among: Iterable[int] | None = None) -> list[Finding]:
    """The rows that a model loses to thresholds past the tested range, which are no random few."""
    wanted = None if among is None else set(among)
    lost = {
        (column.name, row)
        for column in columns
        if Censored in set(map(type, column.values))
        for row, cell in enumerate(column.values)
        if isinstance(cell, Censored) and (wanted is None or row in wanted)
    }
    names, count = tuple(sorted({name for name, _ in lost})), len({row for _, row in lost})
    return [Finding("unreached_left_out", {"n": count, "columns": names})] if lost else []


def subject_column(table: Table, settings: Model) -> Column | None:
    name = settings.subject or table.subject
    return table.column(name, settings.place("subject")) if name else None


def typed_cells(column: Column) -> "pd.Series[Any]":
    """Numbers or labels, whichever the column holds."""
    return pd.Series(column.numbers() if column.is_numeric() else column.labels())


def means_column(name: str, heading: str) -> bool:
    """Whether a key of the spec means this column, by the rule of `Table.find`."""
    key = heading_key(heading)
    return heading_key(name) in (key, split_unit(key)[0])


def ordered_levels(
    column: Column,
    present: Sequence[str] | NDArray[np.object_],
    settings: LogisticSettings | ChangeSettings | TrendSettings,
) -> list[str]:
    """The column's levels among `present`, with the spec's reference level first."""
    seen = set(present)
    levels = [level for level in column.levels() if level in seen]
    for name, label in settings.reference.items():
        if means_column(name, column.name):
            first = column.level(label, settings.place("reference", name))
            if first not in seen:
                raise CannotAnswerError("reference_unused", column=column.name, level=first)
            return [first, *(level for level in levels if level != first)]
    return levels


def check_reference(
    table: Table,
    columns: Sequence[Column],
    settings: LogisticSettings | ChangeSettings | TrendSettings,
) -> None:
    """A reference level for a column that is not in the model would be ignored in silence."""
    for name in settings.reference:
        place = settings.place("reference", name)
        if table.column(name, place).name not in [column.name for column in columns]:
            message = f"'{name}' is no predictor or group of this analysis. Add it, or remove this."
            raise InputError(Problem(place, message))


@dataclass(frozen=True)
class Courses:
    """An outcome with a row for each subject and a column for each time, NaN where missing."""

    subjects: NDArray[np.object_]
    values: Floats
    groups: NDArray[np.object_]
    """Each subject's group. None where it is blank, or the model has no groups."""
    findings: tuple[Finding, ...]

    def complete(self) -> NDArray[np.bool_]:
        return np.asarray(~np.isnan(self.values).any(axis=1))


def courses(
    table: Table,
    settings: OfOutcomes,
    time: Column,
    times: Sequence[str],
    group: Column | None = None,
) -> Courses:
    """`times` are levels of `time`. A subject seen only at other times has a row of NaN."""
    subject = subject_column(table, settings)
    if subject is None:
        message = "This analysis follows subjects over time. Name their column as `subject`."
        raise InputError(Problem(settings.place(), message))
    outcome = table.column(settings.outcome, settings.place("outcome")).numbers()
    ids = subject.ids()
    subjects = sorted(set(filter(None, ids)), key=natural_key)
    row_of = {label: row for row, label in enumerate(subjects)}
    column_of = {label: column for column, label in enumerate(times)}
    values = np.full((len(subjects), len(times)), np.nan)
    origin: dict[tuple[str, str], int] = {}
    unplaced = []
    for row, (who, when) in enumerate(zip(ids, time.labels(), strict=True)):
        if np.isnan(outcome[row]) or (when is not None and when not in column_of):
            continue
        if who is None or when is None:
            unplaced.append(row)
            continue
        if origin.setdefault((who, when), row) != row:
            source = f"{table.row_place(origin[who, when])}; {table.row_place(row)}"
            raise CannotAnswerError("duplicated_time", subject=who, time=when, source=source)
        values[row_of[who], column_of[when]] = outcome[row]
    findings = []
    if unplaced:
        source = str(table.row_place(unplaced[0]))
        findings.append(Finding("unplaced_rows", {"n": len(unplaced), "source": source}, "review"))
    group_of = groups_of(ids, group) if group else {}
    groups = np.array([group_of.get(label) for label in subjects], dtype=object)
    return Courses(np.array(subjects, dtype=object), values, groups, tuple(findings))


def time_levels(time: Column, asked: Sequence[tuple[str, Place]]) -> list[str]:
    """The levels that the spec means. A study that has only begun is no fault of the spec."""
    present = sorted({label for label in time.labels() if label is not None})
    if len(present) == 1:
        raise CannotAnswerError("one_time", column=time.name, time=present[0])
    levels: list[str] = []
    for label, place in asked:
        levels.append(time.level(label, place))
        if levels[-1] in levels[:-1]:
            raise InputError(Problem(place, f"'{label}' is named twice. Name different times."))
    return levels


def groups_of(ids: Sequence[str | None], group: Column) -> dict[str, str]:
    """A group typed on any one of a subject's rows holds for all of them."""
    group_of: dict[str, str] = {}
    for who, label in zip(ids, group.labels(), strict=True):
        if who is not None and label is not None and group_of.setdefault(who, label) != label:
            both = tuple(sorted([group_of[who], label]))
            raise CannotAnswerError("two_groups", subject=who, column=group.name, groups=both)
    return group_of
