"""Gives a model's columns readable names and units, where the spec has given none."""

import re
from collections.abc import Mapping
from dataclasses import replace

from stagewise.data.cells import split_unit
from stagewise.data.table import Table
from stagewise.models.outcomes.compute import OutcomesResult
from stagewise.result import AnyResult, Origin
from stagewise.spec.model import Model
from stagewise.text.language import Language, language
from stagewise.text.models.names import label


def with_known_units(table: Table, settings: Model, origin: Origin | None) -> Table:
    """The table with the units of the columns that another analysis computed."""
    labels = origin.labels(settings.columns(), language()) if origin else {}
    columns = {
        name: replace(column, unit=column.unit or split_unit(labels[name])[1])
        for name, column in table.columns.items()
        if name in labels
    }
    return replace(table, columns={**table.columns, **columns})


def with_known_labels(result: AnyResult, say: Language) -> AnyResult:
    """The result with names for the columns that another analysis computed."""
    if not result.origin:
        return result
    return _with_labels(result, result.origin.labels(result.settings.columns(), say))


def with_readable_labels(result: AnyResult, say: Language) -> AnyResult:
    """The result for the appendix, where even an unnamed column is written as words."""
    labels = {
        name: re.sub(r"_+|(?<=\w)\.(?=[^\W\d])", " ", name) for name in result.settings.columns()
    }
    if result.origin:
        labels |= result.origin.plain_labels(say)
    return _with_labels(with_known_labels(result, say), labels)


def _with_labels(result: AnyResult, labels: Mapping[str, str]) -> AnyResult:
    """Adds labels for the columns that have none."""
    if isinstance(result, OutcomesResult):
        parts = {outcome: _with_labels(part, labels) for outcome, part in result.parts.items()}
        result = replace(result, parts=parts)
    new = {name: text for name, text in labels.items() if label(result.settings, name) == name}
    settings = result.settings.model_copy(update={"labels": new | result.settings.labels})
    return replace(result, settings=settings)
