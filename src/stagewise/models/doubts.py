"""What could overturn a model of any kind: codes and slips, lost covariates and skew."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.data.table import Table
from stagewise.result import AnyResult, CannotAnswerError, Finding, Result
from stagewise.spec.model import AdjustedModel, ScaledModel
from stagewise.stats.codes import missing_codes
from stagewise.stats.outliers import LEAST_RATIO, is_checked, value_details
from stagewise.stats.significance import ALPHA

_MOST_CELLS = 10
_ABOUT_A_VALUE = ("wild_value", "dominates_curve")
_COVARIATES_LOST = ("covariates_without_groups", "no_adjustment")
_FEWEST_FOR_SKEW = 12
_SKEWED = 1


def with_doubts(
    result: AnyResult, table: Table, on_log_scale: Callable[[], AnyResult]
) -> AnyResult:
    """Adds the findings. `on_log_scale` fits the same model to the outcome's logarithm.

    A value that may be no measurement would decide every figure, so the result is then withheld.
    """
    codes = list(_missing_codes(result, table))
    coded = {finding.details["value"] for finding in codes}
    wild = [finding for finding in result.findings if finding.code in _ABOUT_A_VALUE]
    if held := (*codes, *(f for f in wild if f.details["value"] not in coded)):
        return Result(result.settings, {}, held)
    findings = [*result.findings, *_unused_covariates(result, table)]
    if all(finding.level == "note" for finding in findings):
        findings += _skew(result, on_log_scale)
    return replace(result, findings=tuple(findings))


def _missing_codes(result: AnyResult, table: Table) -> Iterator[Finding]:
    settings = result.settings
    for name in dict.fromkeys([*settings.measures(), *settings.explanatory()]):
        column = table.column(name, settings.place())
        if not column.is_numeric() or not len(used := _used_values(result, column.name)):
            continue
        for value in missing_codes(column.numbers()):
            if np.isclose(used, value).any() and not is_checked(value, settings.checked):
                cells = np.flatnonzero(column.numbers() == value).tolist()
                places = "; ".join(str(column.place(row)) for row in cells[:_MOST_CELLS])
                details = value_details(value, places + "; …" * (len(cells) > _MOST_CELLS))
                details |= {"column": column.name, "n": len(cells)}
                yield Finding("missing_code", details, "review", column.place(cells[0]))


def _used_values(result: AnyResult, column: str) -> np.ndarray:
    """The column's values in the rows that were analysed: a code elsewhere changes nothing."""
    if not result.rows:
        return np.array([])
    for role, heading in result.rows.headings.items():
        if heading in (column, f"log({column})"):
            cells = result.rows.frame[role].drop_duplicates().astype(object)
            values = pd.to_numeric(cells, errors="coerce").to_numpy(dtype=float)
            return np.asarray(values if heading == column else np.exp(values))
    return np.array([])


def _unused_covariates(result: AnyResult, table: Table) -> Iterator[Finding]:
    """Those that were asked for, are not in the model, and have no finding that says so."""
    settings, held = result.settings, [f for f in result.findings if f.level != "note"]
    if not isinstance(settings, AdjustedModel) or any(f.code in _COVARIATES_LOST for f in held):
        return
    known = {f.details.get("column") for f in held if f.code.startswith("covariate_")}
    known.update(result.tables.get("covariates", {}).get("column", ()))
    for index, name in enumerate(settings.covariates):
        place = settings.place("covariates", index)
        if (column := table.column(name, place).name) not in known:
            yield Finding("covariate_unused", {"column": column}, "review", place)


def _skew(result: AnyResult, on_log_scale: Callable[[], AnyResult]) -> Iterator[Finding]:
    """A note where logarithms suit the values better, and a hold where that changes the answer."""
    settings = result.settings
    if not isinstance(settings, ScaledModel) or settings.keeps_differences or not result.rows:
        return
    if settings.scale == "log" or not _is_skewed(result.rows.frame.dropna(subset="outcome")):
        return
    details = {"column": result.rows.headings["outcome"]}
    try:
        both = pd.concat([_main_p(result), _main_p(on_log_scale())], axis=1).dropna().to_numpy()
    except CannotAnswerError:
        both = np.empty((0, 2))
    for plain, logged in both.tolist():
        if (plain < ALPHA) != (logged < ALPHA):
            yield Finding("skew_decides", {**details, "p": logged}, "review", settings.place())
            return
    yield Finding("skewed", details)


def _is_skewed(rows: pd.DataFrame) -> bool:
    """Judged within the design's cells, since groups that differ make the whole look skewed."""
    values = rows["outcome"]
    if values.dtype != float or len(values) < _FEWEST_FOR_SKEW:
        return False
    if not 0 < LEAST_RATIO * values.min() <= values.max():
        return False
    cells = [rows[role] for role in rows.filter(regex=r"^(time|group|x\d)$")]
    plain, logged = (
        (each - each.groupby(cells, observed=True).transform("mean")).skew()
        for each in (values, np.log(values))
    )
    return bool(plain > max(_SKEWED, 2 * abs(logged)))


def _main_p(result: AnyResult) -> pd.Series:
    """The p values that a headline rests on, by effect."""
    if "effects" in result.tables:
        return result.tables["effects"].set_index("term")["p_value"]
    return result.tables["totals"].drop_duplicates("effect").set_index("effect")["p_value"]
