"""Whether data that a spec takes as a course over time are really a crossover."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from stagewise.data.meanings import meaning_of, says
from stagewise.data.table import Column, Table
from stagewise.problems import InputError
from stagewise.result import CannotAnswerError, Finding
from stagewise.spec.model import OfOutcomes
from stagewise.stats.independence import TIME_LABEL, are_alike
from stagewise.stats.named_columns import means_column, subject_column

_VISIT = "period|periode|order|visit|session|trial|day|date|besuch|reihenfolge|besøk|rekkefølge"
_SEQUENCE = "sequence|sequenz|sekvens|order|reihenfolge|rekkefølge"
_PLACEBO = re.compile(r"placebo|pla|plac|pl|sham", re.I)
_DOSE = re.compile(r"\d|low|high|niedrig|hoch|lav|høy", re.I)
# One mistyped date puts one person's visits in another order, and is no design.
_FEWEST_REORDERED = 0.25


def check_not_crossover(
    table: Table, settings: OfOutcomes, time: Column, times: Sequence[str], group: Column | None
) -> list[Finding]:
    """Refuses conditions that are taken as times, or as groups of different people."""
    subject = subject_column(table, settings)
    if subject is None:
        return []
    others = [c for c in table.columns.values() if c.name not in (subject.name, time.name)]
    if group:
        _require_separate_groups(table, settings, subject, time, group, others)
    words = [label for label in times if not (_DOSE.search(label) or TIME_LABEL.fullmatch(label))]
    # Doses have a trend, in whichever order they were given.
    if len(times) > 2 > len(words):
        named = getattr(settings, "covariates", ())
        period = column_of_orders(others, subject, time, times, are_words=False)
        is_ignored = period and not any(means_column(name, period.name) for name in named)
        return [Finding("order_not_adjusted", {"column": time.name})] if is_ignored else []
    if period := column_of_orders(others, subject, time, times, are_words=len(words) > 1):
        raise CannotAnswerError("is_crossover", column=time.name, period=period.name)
    if not any(map(_PLACEBO.fullmatch, times)):
        return []
    if len(times) > 2:
        raise CannotAnswerError("conditions_as_trend", column=time.name)
    return [Finding("conditions_as_times", {"column": time.name})]


def are_conditions(table: Table, subject: str, test: str, order: Sequence[str]) -> bool:
    """Whether tests' labels name conditions. `order` is the one that the spec gives them."""
    ids, labels = table.find(subject), table.find(test)
    if ids is None or labels is None or len(labels.levels()) < 2:
        return False
    if any(map(_PLACEBO.fullmatch, labels.levels())):
        return True
    others = [c for c in table.columns.values() if c.name not in (ids.name, labels.name)]
    return bool(order and column_of_orders(others, ids, labels, labels.levels(), are_words=False))


def column_of_orders(
    columns: Sequence[Column], subject: Column, time: Column, times: Sequence[str], are_words: bool
) -> Column | None:
    """The first column which shows that people met these levels in different orders."""
    for column in columns:
        # The spec need not use this column, so a broken cell in it is no error.
        with suppress(InputError):
            if _gives_several_orders(column, subject, time, times, are_words):
                return column
    return None


def _gives_several_orders(
    column: Column, subject: Column, time: Column, times: Sequence[str], are_words: bool
) -> bool:
    """Whether this column numbers the visits, or names sequences, and people differ in them."""
    if not says(column.name, f"{_VISIT}|{_SEQUENCE}") and meaning_of(column.name) != "date":
        return False
    rank = {label: index for index, label in enumerate(column.levels())}
    rows = pd.DataFrame({"who": subject.ids(), "time": time.labels(), "at": column.labels()})
    rows = rows[rows["time"].isin(times)].dropna().drop_duplicates(["who", "time"])
    visits = rows.assign(at=rows["at"].map(rank)).pivot(index="who", columns="time", values="at")
    if says(column.name, _SEQUENCE) and visits.nunique(axis=1).max() == 1:
        return are_words and rows["at"].nunique() > 1
    at = visits.to_numpy(dtype=float)
    earlier = np.sum(at[:, :, None] < at[:, None, :], axis=0)
    least = np.maximum(_FEWEST_REORDERED * (earlier + earlier.T), 2)
    return bool(np.any(np.minimum(earlier, earlier.T) >= least))


def _require_separate_groups(
    table: Table,
    settings: OfOutcomes,
    subject: Column,
    time: Column,
    group: Column,
    others: Sequence[Column],
) -> None:
    """Refuses groups that are the same people, under one id or under an id for each visit."""
    rows = pd.DataFrame({"time": time.labels(), "group": group.labels()})
    outcome = pd.Series(table.column(settings.outcome, settings.place("outcome")).numbers())
    rest = outcome - outcome.groupby([rows["time"], rows["group"]]).transform("mean")

    def spans_groups(ids: Column) -> bool:
        return bool((rows["group"].groupby(pd.Series(ids.ids())).nunique() > 1).mean() > 0.5)

    if spans_groups(subject):
        raise CannotAnswerError("groups_share_people", column=group.name, ids=subject.name)
    own = pd.Series(subject.ids())
    # Ids may be numbered afresh in each group. Only one person's values are alike.
    for ids in [] if settings.independent else others:
        with suppress(InputError):
            people = pd.Series(ids.ids()).groupby(own)
            is_of_people = ids.name != group.name and people.nunique().max() == 1
            is_id = meaning_of(ids.name) in ("subject", "name")
            if is_id and is_of_people and spans_groups(ids):
                codes = pd.factorize(people.first())[0]
                if are_alike(np.asarray(codes), rest.groupby(own).mean().to_numpy()):
                    raise CannotAnswerError("groups_share_people", column=group.name, ids=ids.name)
