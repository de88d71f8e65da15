"""Whether rows are separate people, judged from the table's structure.

A column of ids differs from an ordinary factor, such as sex or club, in one of these ways:
its heading says so; each of its values meets each occasion once; its values are many and rare and
written like codes; or they are many and rare, and rows that share one are much alike.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import pandas as pd

from stagewise.data.cells import as_text
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Floats
from stagewise.result import CannotAnswerError
from stagewise.spec.model import Model
from stagewise.stats.kept_cells import (
    MANY_PEOPLE,
    TIME_LABEL,
    KeptCells,
    alike,
    less_means,
    less_trend,
)
from stagewise.stats.named_columns import subject_column
from stagewise.stats.rows import Indices, KeptRows
from stagewise.stats.without_ids import require_no_repeats

FEWEST_SUBJECTS = 4
_MOST_COLUMNS = 100
_MOST_ROWS = 20_000
_ALIKE_ALPHA = 0.005
_MOSTLY_NAMED = 0.6
_CODE = re.compile(r"\D{1,12}\d+")
_WITH_VISIT = re.compile(rf"(.*[^\W\d].*)[-_](?:[tv]?\d|{TIME_LABEL.pattern})", re.I)


def require_independent(rows: KeptRows, settings: Model, used: Sequence[Column]) -> None:
    """Refuses rows that look like repeated people. `used` has the outcome first."""
    if settings.independent:
        return
    columns = [*used, *islice(rows.table.columns.values(), _MOST_COLUMNS)]
    seen = {c.name: KeptCells(c, rows.kept[:_MOST_ROWS]) for c in columns}
    names = [column.name for column in used]
    suspects = [
        (strength, column)
        for column in (_without_visit(each) for each in seen.values() if each.name not in names)
        if (strength := _evidence_of_ids(column, list(seen.values()), names))
    ]
    if suspects:
        _, ids = max(suspects, key=lambda suspect: (suspect[0], len(suspect[1].sizes)))
        if ids is not seen[ids.name]:
            raise CannotAnswerError("ids_hold_visits", column=ids.name)
        raise CannotAnswerError("rows_look_repeated", column=ids.name)
    if stacked := _stacked(rows):
        raise CannotAnswerError("rows_were_stacked", column=stacked.name)
    # Ids that never repeat say that each row is another person.
    if not any(meaning_of(name) in ("subject", "name") for name in seen):
        require_no_repeats(list(seen.values()))


def people_of(rows: KeptRows, settings: Model, used: Sequence[Column]) -> Column | None:
    """The column of people, if any. `used` has the outcome first, and then the factors.

    The columns of a wide file may be one person's or separate groups'. Values that are alike
    along each row settle that.
    """
    if subject := subject_column(rows.table, settings):
        return subject
    try:
        require_independent(rows, settings, used)
    except CannotAnswerError as refusal:
        if refusal.code == "rows_were_stacked" and (stacked := _stacked(rows)):
            outcome, *factors = (KeptCells(column, rows.kept) for column in used)
            by_cell = pd.Series(outcome.scores).groupby([factor.codes for factor in factors])
            if are_alike(stacked.codes, np.asarray(outcome.scores - by_cell.transform("mean"))):
                return stacked.column
        raise
    return None


def are_alike(people: Indices, values: Floats) -> bool:
    """Whether the values under each number are too alike to be different people's."""
    return alike(people, values)[1] < _ALIKE_ALPHA


def _stacked(rows: KeptRows) -> "KeptCells | None":
    """The rows before `stack`, if any gave the model several values."""
    stacked = rows.table.stacked_rows and KeptCells(rows.table.stacked_rows, rows.kept)
    return stacked if stacked and stacked.sizes.max() > 1 else None


def subjects_to_allow_for(
    rows: KeptRows, settings: Model, used: Sequence[Column]
) -> Indices | None:
    """As `repeated_subjects`, for a model whose errors come from the differences between them."""
    subject = subject_column(rows.table, settings)
    if subject is None:
        require_independent(rows, settings, used)
        return None
    numbers = repeated_subjects(rows, subject)
    if numbers is not None and numbers.max() + 1 < FEWEST_SUBJECTS:
        raise CannotAnswerError("too_few_subjects", n=int(numbers.max()) + 1, least=FEWEST_SUBJECTS)
    return numbers


def repeated_subjects(rows: KeptRows, subject: Column) -> Indices | None:
    """Each row's subject as a number, if some have several rows.

    If all rows are one person's, they describe that person, and count as independent.
    """
    ids = rows.ids(subject)
    numbers, known = pd.factorize(ids, sort=True)
    # An id that is typed on a subject's first row alone also comes only once.
    if len(known) < 2 or len(known) == (numbers >= 0).sum() > _MOSTLY_NAMED * len(ids):
        return None
    if len(nameless := rows.kept[numbers < 0]):
        source = str(subject.place(int(nameless[0])))
        raise CannotAnswerError("row_without_subject", column=subject.name, source=source)
    return np.asarray(numbers, dtype=np.intp)


def _without_visit(ids: KeptCells) -> KeptCells:
    """The ids less a visit at their end: R07_1 and R07_2 differ, and are one person's."""
    stems = {}
    for label in ids.labels if len(ids.labels) == len(ids.rows) else ():
        if not (match := _WITH_VISIT.fullmatch(label)):
            return ids
        stems[label] = match[1]
    if len(set(stems.values())) < MANY_PEOPLE:
        return ids
    values = [stems.get(as_text(value)) for value in ids.column.values]
    return KeptCells(replace(ids.column, values=values), ids.rows)


def _evidence_of_ids(ids: KeptCells, columns: Sequence[KeptCells], used: Sequence[str]) -> int:
    """How surely this is a column of repeated ids: 0 for not at all."""
    count, rows = len(ids.sizes), int(ids.sizes.sum())
    if count < 2 or count == rows > _MOSTLY_NAMED * len(ids.rows):
        return 0
    if meaning_of(ids.name) in ("subject", "name"):
        return 4
    is_text = ids.numbers is None
    if ids.numbers is not None and np.nanmax(ids.numbers % 1) > 0:
        return 0
    if ids.is_time or rows < 0.8 * len(ids.rows) or count < 3:
        return 0
    others = [column for column in columns if column.name != ids.name]
    for occasion, by_chance in _crossed_with(ids, others):
        # The more columns are tried, the more surely one of them fits by luck.
        unlikely = by_chance > 4 + 2 * math.log(len(others))
        is_planned = occasion.is_time or occasion.name in used
        in_words = is_text and count > 4 and (is_planned or count >= len(occasion.sizes))
        if (
            (occasion.is_time and count > 3)
            or (unlikely and in_words)
            or (
                (is_planned or (unlikely and count > 3))
                and alike(ids.codes, less_means(columns[0].scores, occasion))[1] < _ALIKE_ALPHA
            )
        ):
            return 2 + is_text
    if count < MANY_PEOPLE or count**2 < rows:
        return 0
    if is_text and 4 * count >= rows and all(map(_CODE.fullmatch, ids.labels)):
        return 2
    # A measurement in whole numbers, such as age, also repeats, but not in runs of rows.
    runs = 1 + np.count_nonzero(np.diff(ids.codes))
    in_runs = runs < 1.2 * count and ids.sizes[ids.sizes > 1].sum() >= 0.8 * rows
    measured = (c for c in others if c.name in used or 2 * len(c.sizes) > count)
    tests = (alike(ids.codes, less_trend(column.scores, ids)) for column in measured)
    return int((is_text or in_runs) and any(icc > 0.6 and p < 1e-5 for icc, p in tests))


def _crossed_with(ids: KeptCells, others: Sequence[KeptCells]) -> Iterator[tuple[KeptCells, float]]:
    """The columns whose values hardly ever come twice under one id, and how often chance would."""
    pairs = float(ids.sizes @ (ids.sizes - 1)) / 2
    for other in others:
        levels, both = len(other.sizes), (ids.codes >= 0) & (other.codes >= 0)
        if levels < 2 or both.mean() < 0.8 or len(ids.sizes) * levels < 0.9 * both.sum():
            continue
        by_chance = pairs * (other.sizes @ (other.sizes - 1)) / (both.sum() * (both.sum() - 1))
        twice = both.sum() - len(np.unique(ids.codes[both] * levels + other.codes[both]))
        # A full grid speaks for itself. A sparse one must be very unlikely to arise by luck.
        enough = 2 + 12 * max(0, 1 - both.sum() / (len(ids.sizes) * levels))
        if by_chance >= enough and twice <= 0.05 * min(by_chance, both.sum()):
            yield other, by_chance
