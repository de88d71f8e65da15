"""A model's result with codes for its subjects, aliases for personal labels, and no place."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import pandas as pd

from stagewise.data.table import Column, Table
from stagewise.problems import InputError
from stagewise.result import AnyResult, Detail, Finding, Result
from stagewise.spec.model import Model
from stagewise.text.language import MISSING, Language
from stagewise.text.personal import NOWHERE, Personal, numbered
from stagewise.text.prose import sentences

_WITHHELD = "\ue001"
"""Stands where a finding named a place. A sentence that holds it is not printed."""
_Settings = TypeVar("_Settings", bound=Model)


def rows_by_subject(result: AnyResult) -> dict[str, list[object]]:
    """Each subject whom one outcome's result names, with the values that it was fitted to."""
    subjects: set[str] = set()
    for table in result.tables.values():
        if "subject" in table:
            subjects.update(table["subject"].dropna())
    for finding in result.findings:
        for key in finding.details.keys() & {"subject", "subjects"}:
            named = finding.details[key]
            subjects.update(named if isinstance(named, tuple) else [str(named)])
    rows: dict[str, list[object]] = {subject: [] for subject in subjects}
    if result.rows and "subject" in (frame := result.rows.frame):
        values = frame.drop(columns="subject").astype(str).to_numpy().tolist()
        for subject, row in zip(frame["subject"], values, strict=True):
            if isinstance(subject, str):
                rows.setdefault(subject, []).append(row)
    return rows


def without_places(text: str) -> str:
    """A coded finding's text, less what would have named a file or cell."""
    text = text.replace(f" ({_WITHHELD})", "")
    return " ".join(sentence for sentence in sentences(text) if _WITHHELD not in sentence)


def coded(result: AnyResult, codes: Mapping[str, str]) -> AnyResult:
    """Codes one outcome's result. Why a model failed is dropped, as it may quote any cell."""
    if not result.tables:
        kept = tuple(finding for finding in result.findings if finding.code == "small_groups")
        return Result(result.settings, {}, kept, result.origin)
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
        return _WITHHELD
    if key == "subject":
        return codes[str(value)]
    if key == "subjects" and isinstance(value, tuple):
        return tuple(sorted(codes[subject] for subject in value))
    return value


def _coded_table(table: pd.DataFrame, codes: Mapping[str, str]) -> pd.DataFrame:
    """Codes a table, and sorts it unless ranked: the order of the ids would undo the codes."""
    if "source" in table:
        table = table.assign(source=MISSING)
    if "subject" not in table:
        return table
    table = table.assign(subject=table["subject"].astype(object).map(codes))
    if "rank" in table:
        return table
    return table.sort_values("subject", kind="stable", ignore_index=True)


def aliases(
    result: AnyResult, table: Table, personal: Personal, say: Language
) -> dict[str, dict[str, str]]:
    """Aliases for personal labels, by column and label, for the columns that need them."""
    found = {}
    for role, column in _labelled_columns(result, table):
        if role == "time" and _has_a_stray_time(result, column):
            found[column.name] = numbered(role, column.levels(), say)
        elif new := personal.aliases(role, column.name, column.levels(), say):
            found[column.name] = new
    return found


def _labelled_columns(result: AnyResult, table: Table) -> Iterator[tuple[str, Column]]:
    """The columns whose values a model may print, but for the subjects', each with its role."""
    settings = result.settings
    roles = {name: role for role, name in settings.design_columns().items()}
    if "baseline" in result.tables:
        roles |= dict.fromkeys(result.tables["baseline"]["column"].dropna(), "time")
    subject = table.find(settings.subject or table.subject or "")
    for name in dict.fromkeys(filter(None, [*settings.columns(), *roles])):
        column = table.column(name, NOWHERE)
        if (name in roles or not column.is_numeric()) and column is not subject:
            yield roles.get(name, ""), column


def _has_a_stray_time(result: AnyResult, time: Column) -> bool:
    """Whether there is a time that the spec does not name and one subject has alone."""
    settings, origin = result.settings, result.origin
    if settings.names_its_times or (origin and origin.is_ordered):
        return False
    return not time.is_numeric() and 1 in Counter(filter(None, time.labels())).values()


def renamed(
    table: Table, settings: _Settings, aliases: Mapping[str, Mapping[str, str]]
) -> tuple[Table, _Settings]:
    """The data and the settings with the aliases in place of the labels."""

    def rename(name: str, level: str) -> str:
        column = table.column(name, NOWHERE)
        if column.name not in aliases:
            return level
        with suppress(InputError):
            return aliases[column.name][column.level(level, NOWHERE)]
        return ""

    columns = dict(table.columns)
    for name, new in aliases.items():
        values = [label and new[label] for label in columns[name].labels()]
        columns[name] = replace(columns[name], values=values, order=tuple(new.values()))
    return replace(table, columns=columns), settings.with_levels(rename)
