"""A crossover whose order the data hold, and the spec does not name."""

from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from stagewise.analyses.compare.compute.design import Design
from stagewise.analyses.compare.settings import CompareSettings
from stagewise.data.table import Column, Table
from stagewise.result import CannotAnswerError, Finding
from stagewise.stats.named_columns import subject_column
from stagewise.stats.orders import column_of_orders
from stagewise.stats.significance import ALPHA

_PERIOD = "\0period"


def unadjusted_order(
    table: Table,
    settings: CompareSettings,
    design: Design,
    effects: pd.DataFrame,
    effects_of: Callable[[Table, CompareSettings], pd.DataFrame],
) -> list[Finding]:
    """A note, or a hold where adjusting for the period changes an effect's conclusion."""
    subject = subject_column(table, settings)
    if settings.period or subject is None:
        return []
    used = {subject.name, *(factor.name for factor in design.factors)}
    others = [column for name, column in table.columns.items() if name not in used]
    for factor in design.within:
        own = table.columns[factor.name]
        found = column_of_orders(others, subject, own, factor.levels, not factor.is_ordered)
        if not found or found.name in design.covariates.values:
            continue
        details = {"column": factor.name}
        with suppress(CannotAnswerError):
            adjusted = effects_of(
                table.with_column(_periods(found, subject, own)),
                settings.model_copy(update={"period": _PERIOD}),
            )
            changed = (adjusted["p_value"] < ALPHA) != (effects["p_value"] < ALPHA)
            for row in adjusted[changed & adjusted["p_value"].notna()].itertuples():
                more = {"period": found.name, "term": row.term}
                return [Finding("order_decides", details | more, "review", settings.place())]
        return [Finding("order_not_adjusted", details)]
    return []


def _periods(found: Column, subject: Column, factor: Column) -> Column:
    """Each row's period, from a column of visits or dates, or of the sequences AB and BA."""
    at, level = (
        pd.Series(column.labels()).map({each: n for n, each in enumerate(column.levels())})
        for column in (found, factor)
    )
    people = at.groupby(pd.Series(subject.ids()))
    if people.nunique().max() == 1:
        at = (people.transform("first") + level) % 2
    elif at.nunique() > level.nunique():
        at = people.rank(method="dense")
    return Column(_PERIOD, [None if pd.isna(each) else float(each) for each in at], found.place)
