"""A model's result with codes for its subjects, and no place in any file.

A model whose labels are dates or names is fitted again under others, and never sees the real ones.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from stagewise.analyses.trend.settings import TrendSettings
from stagewise.data.table import Column, Table
from stagewise.models.outcomes.compute import OutcomesResult, combine
from stagewise.problems import InputError
from stagewise.result import Detail, Finding, Result
from stagewise.study import AnyResult, run_model
from stagewise.text.language import MISSING, Language
from stagewise.text.personal import NOWHERE, Personal, numbered

WITHHELD = "\ue001"
"""Stands where a finding named a place. A sentence that holds it is not printed."""


def anonymous_model(
    result: AnyResult, table: Table, codes: Mapping[str, str], personal: Personal, say: Language
) -> AnyResult:
    """`table` is what the model ran on."""
    if result.tables and (aliases := _aliases(result, table, personal, say)):
        result = _refitted(result, table, aliases)
    if isinstance(result, OutcomesResult):
        parts = {outcome: _coded(part, codes) for outcome, part in result.parts.items()}
        return combine(result.settings, parts)
    return _coded(result, codes)


def _coded(result: AnyResult, codes: Mapping[str, str]) -> AnyResult:
    """Why a model failed is for staff: the reason may quote any cell."""
    if not result.tables:
        return Result(result.settings, {}, origin=result.origin)
    findings = tuple(
        Finding(
            f.code, {key: _coded_detail(key, v, codes) for key, v in f.details.items()}, f.level
        )
        for f in result.findings
        if f.level != "failed"
    )
    tables = {name: _coded_table(table, codes) for name, table in result.tables.items()}
    rows = result.rows and replace(result.rows, frame=_coded_table(result.rows.frame, codes))
    return Result(result.settings, tables, findings, result.origin, rows, result.headline)


def _coded_detail(key: str, value: Detail, codes: Mapping[str, str]) -> Detail:
    if key == "source":
        return WITHHELD
    if key == "subject":
        return codes[str(value)]
    if key == "subjects" and isinstance(value, tuple):
        return tuple(sorted(codes[subject] for subject in value))
    return value


def _coded_table(table: pd.DataFrame, codes: Mapping[str, str]) -> pd.DataFrame:
    """Rows left in the order of the ids would undo the codes. Ranked rows keep their rank."""
    if "source" in table:
        table = table.assign(source=MISSING)
    if "subject" not in table:
        return table
    table = table.assign(subject=table["subject"].astype(object).map(codes))
    if "rank" in table:
        return table
    return table.sort_values("subject", kind="stable", ignore_index=True)


def _aliases(
    result: AnyResult, table: Table, personal: Personal, say: Language
) -> dict[str, dict[str, str]]:
    """By column and label, for the columns that need them."""
    found = {}
    for role, column in _labelled_columns(result, table):
        if role == "time" and _has_a_stray_time(result, column):
            found[column.name] = numbered(role, column.levels(), say)
        elif aliases := personal.aliases(role, column.name, column.levels(), say):
            found[column.name] = aliases
    return found


def _labelled_columns(result: AnyResult, table: Table) -> Iterator[tuple[str, Column]]:
    """The columns whose values a model may print, but for the subjects', each with its role."""
    settings = result.settings
    roles = {name: role for role, name in settings.roles().items()}
    if "baseline" in result.tables:
        roles |= dict.fromkeys(result.tables["baseline"]["column"].dropna(), "time")
    subject = table.find(settings.subject or table.subject or "")
    for name in dict.fromkeys(filter(None, [*settings.columns(), *roles])):
        column = table.column(name, NOWHERE)
        if (name in roles or not column.is_numeric()) and column is not subject:
            yield roles.get(name, ""), column


def _has_a_stray_time(result: AnyResult, time: Column) -> bool:
    """Whether a trend has a level that the spec does not name and one subject has alone."""
    settings, origin = result.settings, result.origin
    if settings.kind != "trend" or settings.levels or (origin and origin.order):
        return False
    return not time.is_numeric() and 1 in Counter(filter(None, time.labels())).values()


def _refitted(
    result: AnyResult, table: Table, aliases: Mapping[str, Mapping[str, str]]
) -> AnyResult:
    def rename(name: str, level: str) -> str:
        column = table.column(name, NOWHERE)
        if column.name not in aliases:
            return level
        with suppress(InputError):
            return aliases[column.name][column.level(level, NOWHERE)]
        return ""

    settings, columns = result.settings, dict(table.columns)
    if isinstance(settings, TrendSettings) and not settings.levels:
        time = table.column(settings.predictor, NOWHERE)
        if time.name in aliases:
            settings = settings.model_copy(update={"levels": _scores(result, time)})
    for name, new in aliases.items():
        values = [label and new[label] for label in columns[name].labels()]
        columns[name] = replace(columns[name], values=values, order=tuple(new.values()))
    return run_model(replace(table, columns=columns), settings.with_levels(rename), result.origin)


def _scores(result: AnyResult, time: Column) -> dict[str, float]:
    """An alias has no score of its own. From zero, since a date may have been typed as a number."""
    from stagewise.analyses.trend.compute.scores import score_levels

    levels = score_levels(time, set(result.tables["levels"]["level"]), result.settings)
    return dict(zip(levels.labels, (levels.scores - levels.scores[0]).tolist(), strict=True))
