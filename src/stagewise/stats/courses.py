"""An outcome laid out as subjects by times, and each subject's group."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from stagewise.data.cells import natural_key
from stagewise.data.table import Column, Floats, Table
from stagewise.problems import InputError, Place, Problem
from stagewise.result import CannotAnswerError, Finding
from stagewise.spec.model import OfOutcomes
from stagewise.stats.named_columns import subject_column
from stagewise.stats.rows import Indices


@dataclass(frozen=True)
class Courses:
    """An outcome with a row for each subject and a column for each time, NaN where missing."""

    subjects: NDArray[np.object_]
    values: Floats
    rows: Indices
    """The table's row that each value stands in, else -1."""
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
    """Lays an outcome out by subject and `times`. One seen only at other times has a row of NaN."""
    subject = subject_column(table, settings)
    if subject is None:
        message = "This analysis follows subjects over time. Name their column as `subject`."
        raise InputError(Problem(settings.place(), message))
    outcome = table.column(settings.outcome, settings.place("outcome")).numbers()
    ids = subject.ids()
    subjects = sorted(set(filter(None, ids)), key=natural_key)
    row_of = {label: row for row, label in enumerate(subjects)}
    column_of = {label: column for column, label in enumerate(times)}
    rows = np.full((len(subjects), len(times)), -1)
    unplaced = []
    for row, (who, when) in enumerate(zip(ids, time.labels(), strict=True)):
        if np.isnan(outcome[row]) or (when is not None and when not in column_of):
            continue
        if who is None or when is None:
            unplaced.append(row)
            continue
        cell = row_of[who], column_of[when]
        if rows[cell] >= 0:
            source = f"{table.row_place(int(rows[cell]))}; {table.row_place(row)}"
            raise CannotAnswerError("duplicated_time", subject=who, time=when, source=source)
        rows[cell] = row
    values = np.append(outcome, np.nan)[rows]
    findings = []
    if unplaced:
        source = str(table.row_place(unplaced[0]))
        findings.append(Finding("unplaced_rows", {"n": len(unplaced), "source": source}, "review"))
    group_of = groups_of(ids, group) if group else {}
    groups = np.array([group_of.get(label) for label in subjects], dtype=object)
    return Courses(np.array(subjects, dtype=object), values, rows, groups, tuple(findings))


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
    """Each subject's group, which may be typed on any one of their rows."""
    group_of: dict[str, str] = {}
    for who, label in zip(ids, group.labels(), strict=True):
        if who is not None and label is not None and group_of.setdefault(who, label) != label:
            both = tuple(sorted([group_of[who], label]))
            raise CannotAnswerError("two_groups", subject=who, column=group.name, groups=both)
    return group_of


def on_every_row(group: Column, subject: Column, followed: Courses) -> Column:
    """The column of groups, with a subject's group filled in on all of their rows."""
    group_of = dict(zip(followed.subjects, followed.groups, strict=True))
    return replace(group, values=[group_of.get(who) for who in subject.ids()])
