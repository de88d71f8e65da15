"""Whether data that a spec takes as a course over time are really a crossover."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from stagewise.data.meanings import meaning_of
from stagewise.data.table import Column, Table, means_column
from stagewise.problems import InputError
from stagewise.result import CannotAnswerError, Finding
from stagewise.spec.model import OfOutcomes
from stagewise.stats.independence import are_alike
from stagewise.stats.kept_cells import TIME_LABEL
from stagewise.stats.named_columns import subject_column
from stagewise.stats.orders import PLACEBO, column_of_orders

_DOSE = re.compile(r"\d|low|high|niedrig|hoch|lav|høy", re.I)
_CONTROL = re.compile("control|ctrl|con", re.I)
_TIME = re.compile(rf"{TIME_LABEL.pattern}|.*(week|day|month)s?\b.*|[tv] ?\d+", re.I)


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
    if len(times) > 2 and any(map(PLACEBO.fullmatch, times)):
        raise CannotAnswerError("conditions_as_trend", column=time.name)
    # A later "control" is a follow-up visit, and a run-in on placebo starts from a baseline.
    has_control = _CONTROL.fullmatch(times[0]) or any(map(PLACEBO.fullmatch, times))
    if has_control and not any(map(_TIME.fullmatch, times)):
        raise CannotAnswerError("conditions_as_times", column=time.name)
    return []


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
