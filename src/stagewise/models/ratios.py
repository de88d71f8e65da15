"""`scale: log`. A kind knows only differences, so its tables hold logarithms until export."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.data.table import Table
from stagewise.result import AnyResult, Finding
from stagewise.spec.model import OfOutcomes
from stagewise.stats.log_scale import logged
from stagewise.stats.outliers import value_details
from stagewise.text.language import Language
from stagewise.text.prose import Prose, sentences

# Tables of means, differences and values. Those of coefficients and tests stay in logarithms.
_TABLES = (
    "paired", "changes", "totals", "without_imputed", "differences", "pairs", "adjusted_means",
    "levels", "mixed_means", "group_differences", "imputations", "means", "interactions",
)  # fmt: skip
_COLUMNS = [
    "estimate", "conf_low", "conf_high", "mean", "mean_before", "mean_after", "before", "after",
    "change", "start", "at_before", "value", "sd", "sd_before", "sd_after", "sd_change",
]  # fmt: skip


def is_logged(result: AnyResult) -> bool:
    settings = result.settings
    return isinstance(settings, OfOutcomes) and settings.form == "log"


def fit_logarithms(
    analyse: Callable[..., AnyResult], table: Table, settings: OfOutcomes
) -> AnyResult:
    column = logged(table.column(settings.outcome, settings.place("outcome")))
    checked = (*settings.checked, *(math.log(value) for value in settings.checked if value > 0))
    result = analyse(table.with_column(column), settings.model_copy(update={"checked": checked}))
    rows = result.rows and replace(
        result.rows, headings={**result.rows.headings, "outcome": f"log({column.name})"}
    )
    return replace(
        with_percentages(result, lambda change: 100 * np.expm1(change)),
        settings=settings,
        findings=tuple(_as_typed(finding, column.name) for finding in result.findings),
        rows=rows,
    )


def with_percentages(result: AnyResult, of: Callable[[pd.Series], object]) -> AnyResult:
    """Replaces the relative changes, since a change over a mean of logarithms means nothing."""
    tables = dict(result.tables)
    for name in tables.keys() & {"paired", "changes"}:
        table = tables[name]
        percent = of(table["estimate" if "estimate" in table else "change"])
        tables[name] = table.assign(
            **dict.fromkeys(table.filter(["percent", "change_percent"]), percent)
        )
    return replace(result, tables=tables)


def _as_typed(finding: Finding, outcome: str) -> Finding:
    """The finding with the outcome's values as the file has them."""
    details = dict(finding.details)
    if details.get("column", outcome) != outcome:
        return finding
    for key in details.keys() & {"value", "fitted"}:
        if isinstance(value := details[key], float):
            details[key] = float(f"{math.exp(value):.12g}")
    if "typed" in details and isinstance(value := details["value"], float):
        details |= value_details(value, str(details["source"]))
    return replace(finding, details=details)


def as_ratios(result: AnyResult) -> AnyResult:
    """One outcome's result to export: ratios, geometric means, and SDs as factors."""
    if not result.tables or not is_logged(result):
        return result
    tables = {
        name: table.assign(**np.exp(table.filter(_COLUMNS).astype(float)))
        if name in _TABLES
        else table
        for name, table in result.tables.items()
    }
    if headline := result.headline:
        estimate, low, high = np.exp([headline.estimate, headline.conf_low, headline.conf_high])
        headline = replace(headline, estimate=estimate, conf_low=low, conf_high=high)
    return replace(result, tables=tables, headline=headline)


def noting_logarithms(prose: Prose, say: Language) -> Prose:
    note = say(
        "Logarithms were analysed: means are geometric, their SD and SE are factors, changes and "
        "differences are ratios (×), and any B or SS is in natural logarithms."
    )
    method = say("Its logarithm was analysed, so differences are ratios of geometric means.")
    first, *rest = sentences(prose.methods)
    tables = [table.with_notes(note) for table in prose.tables]
    return replace(prose, tables=tables, methods=" ".join([first, method, *rest]))
