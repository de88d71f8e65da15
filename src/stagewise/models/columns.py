"""A model's columns as it needs them: times in seconds, and a derived logarithm undone."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from stagewise.data.cells import is_given
from stagewise.data.table import Column, Table
from stagewise.data.times import as_measured_time, longest_minutes_in, looks_like_time
from stagewise.problems import Problems
from stagewise.spec.model import Form, Model, ScaledModel
from stagewise.stats.codes import is_named
from stagewise.stats.log_scale import antilogged
from stagewise.text.models.names import label

_Settings = TypeVar("_Settings", bound=Model)
# A few times of day, such as 08:00 and 16:00, are the names of sessions.
_MOST_SESSIONS = 4


def check_columns(table: Table, settings: Model) -> None:
    """Raises InputError for a column that the data lack, or that cannot be taken as asked."""
    problems = Problems()
    for name, place in settings.columns().items():
        with problems.gathering():
            table.column(name, place)
    problems.raise_any()
    for key, names in [("categorical", settings.categorical), ("numeric", settings.numeric)]:
        for index, name in enumerate(names):
            place = settings.place(key, index)
            column = table.column(name, place)
            if not is_named(column, list(settings.columns())):
                problems.add(place, f"This analysis does not use '{name}'. Remove it here.")
            elif key == "categorical" and is_named(column, settings.never_codes()):
                remedy = "Use `kind: compare`, or remove it here."
                problems.add(place, f"This analysis needs '{name}' as numbers. {remedy}")
            elif key == "numeric" and is_named(column, settings.categorical):
                problems.add(place, f"'{name}' is also under `categorical`. Remove one of them.")
    problems.raise_any()


def prepared(table: Table, settings: _Settings) -> tuple[Table, _Settings]:
    """The table to fit, and settings that know how its numbers are to be written."""
    columns = dict(table.columns)
    for name in dict.fromkeys([*settings.measures(), *settings.explanatory()]):
        column, text = table.column(name, settings.place()), ""
        scaled = settings if isinstance(settings, ScaledModel) else None
        is_measure = name in settings.measures()
        form: Form = "log" if is_measure and scaled and scaled.scale == "log" else "plain"
        if _holds_times(column, settings):
            read = partial(as_measured_time, longest_minutes=longest_minutes_in(column.values))
            columns[column.name] = replace(column, values=column.read(read), unit=None)
            if form == "plain":
                form = "time"
            else:
                text = f"{label(settings, name).partition(' (')[0]} (s)"
        elif is_measure and column.logarithm and scaled and not scaled.keeps_differences:
            base, source, plus = column.logarithm
            columns[column.name], form = antilogged(column, base), "log"
            text = label(settings, source) + f" + {plus:g}" * bool(plus)
            settings = settings.model_copy(update={"scale": "log"})
        names = (name, column.name)
        settings = settings.with_forms(
            dict.fromkeys(names * (form != "plain"), form), dict.fromkeys(names * bool(text), text)
        )
    return replace(table, columns=columns), settings


def _holds_times(column: Column, settings: Model) -> bool:
    times = sum(map(looks_like_time, column.distinct))
    if not times or 2 * times <= sum(map(is_given, column.distinct)):
        return False
    is_needed = is_named(column, settings.never_codes())
    return is_needed or (times > _MOST_SESSIONS and not is_named(column, settings.categorical))
