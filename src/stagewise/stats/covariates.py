"""The columns that a model adjusts for, less those that cannot serve."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from stagewise.data.table import Column, Floats
from stagewise.result import Detail, Finding
from stagewise.spec.model import AdjustedModel
from stagewise.stats.codes import is_named, require_amounts
from stagewise.stats.design import Categorical, Factor, Formula, Numeric
from stagewise.stats.named_columns import subject_column
from stagewise.stats.outliers import wild_values
from stagewise.stats.overlap import overlapping
from stagewise.stats.rows import Indices, KeptRows, typed_cells, under_roles

# Past this share, those who are left may no longer stand for the study.
_MOST_MISSING = 0.2
_MOST_LEVELS = 30


@dataclass(frozen=True)
class Covariates:
    factors: tuple[Numeric | Categorical, ...]
    """Numbers are centred on their mean over `rows`, and keep their unit."""
    values: pd.DataFrame
    """A column for each factor and a row for each of `rows`, under its number in the table."""
    rows: KeptRows
    """The model's rows, less those that lack a covariate."""
    findings: tuple[Finding, ...]

    def design(self, rows: Indices) -> Floats:
        """Their columns along a further axis, for the table's rows in any shape. 0 at -1."""
        formula = Formula.of(*self.factors, intercept=False)
        columns = np.zeros((*rows.shape, len(formula.names)))
        columns[rows >= 0] = formula.matrix(self.values.loc[rows[rows >= 0]])
        return columns


def covariate_roles(values: pd.DataFrame) -> dict[str, tuple[str, Any]]:
    """The covariates under the roles c1, c2, …, for `as_used`."""
    return under_roles("c", ((str(name), cells.array) for name, cells in values.items()))


def read_covariates(
    rows: KeptRows,
    settings: AdjustedModel,
    *,
    numeric: Sequence[Column] = (),
    categorical: Sequence[Column] = (),
) -> Covariates:
    """Reads the covariates. `numeric` and `categorical` are the model's other columns.

    A covariate that cannot serve is left out, with a finding that needs a person.
    """
    subject = subject_column(rows.table, settings)
    people = pd.Series(rows.ids(subject) if subject else rows.kept, rows.kept)
    values = pd.DataFrame(index=rows.kept)
    terms = {c.name: pd.Series(rows.numbers(c), rows.kept) for c in numeric}
    terms |= {c.name: pd.Series(rows.labels(c), rows.kept) for c in categorical}
    columns, findings = [], []
    for index, name in enumerate(settings.covariates):
        place = settings.place("covariates", index)
        column = rows.table.column(name, place)
        own = _read(column, subject, is_named(column, settings.categorical)).iloc[rows.kept]
        if fault := _fault(column.name, own, people, terms):
            code, details = fault
            findings.append(Finding(code, {"column": column.name, **details}, "review", place))
        else:
            if own.dtype == float:
                each = own[~pd.concat([people, own], axis=1).duplicated()]
                require_amounts(column, each.to_numpy(), settings)
            values[column.name] = terms[column.name] = own
            columns.append(column)
    left = rows.without(values.isna())
    if lost := len(rows.kept) - len(left.kept):
        names = tuple(values.columns[values.isna().any()])
        findings.append(Finding("covariate_gaps", {"columns": names, "n": lost}))
    values = values.dropna()
    amounts = [column for column in columns if values[column.name].dtype == float]
    findings += wild_values(amounts, left.kept, settings)
    factors = tuple(_factor(column, values[column.name]) for column in columns)
    for factor in factors:
        if isinstance(factor, Categorical):
            values[factor.name] = pd.Categorical(values[factor.name], factor.levels)
    return Covariates(factors, values, left, tuple(findings))


def covariates_table(
    formula: Formula, factors: Sequence[Factor], t_tests: Callable[[Floats], pd.DataFrame]
) -> dict[str, pd.DataFrame]:
    """The covariates' coefficients, if any. `t_tests` takes rows of weights on all terms."""
    terms = [
        {"column": factor.name, "level": level, "reference": levels[0]}
        for factor in factors
        for levels in [factor.levels if isinstance(factor, Categorical) else (None, None)]
        for level in levels[1:]
    ]
    weights = np.eye(len(formula.names))[formula.columns(*factors)]
    return {"covariates": pd.DataFrame(terms).join(t_tests(weights))} if terms else {}


def _read(column: Column, subject: Column | None, is_coded: bool) -> "pd.Series[Any]":
    """A covariate's cells. What never differs within a person may be on any of their rows."""
    cells = pd.Series(column.labels()) if is_coded else typed_cells(column)
    if subject and cells.isna().any():
        by_person = cells.groupby(pd.Series(subject.ids()))
        if by_person.nunique().max() == 1:
            return cells.fillna(by_person.transform("first"))
    return cells


def _fault(
    name: str, own: "pd.Series[Any]", people: "pd.Series[Any]", terms: dict[str, "pd.Series[Any]"]
) -> tuple[str, dict[str, Detail]] | None:
    if name in terms:
        return "covariate_has_role", {}
    if own.isna().mean() > _MOST_MISSING:
        return "covariate_mostly_missing", {"n": int(own.isna().sum()), "rows": len(own)}
    known = pd.DataFrame(terms | {name: own}).dropna()
    distinct = known[name].nunique()
    if distinct < 2:
        return "covariate_constant", {}
    if own.dtype != float and distinct > min(_MOST_LEVELS, max(people.nunique() / 2, 2)):
        return "covariate_many_levels", {"n": distinct}
    if same := overlapping(name, {str(term): _block(cells) for term, cells in known.items()}):
        return "covariate_repeats", {"columns": same}
    return None


def _block(cells: "pd.Series[Any]") -> Floats:
    if cells.dtype == float:
        return Numeric("").coded(cells)
    return Categorical("", tuple(cells.unique())).coded(cells)


def _factor(column: Column, cells: "pd.Series[Any]") -> Numeric | Categorical:
    if cells.dtype == float:
        return Numeric(column.name, float(np.mean(cells)))
    seen = set(cells)
    return Categorical(column.name, tuple(level for level in column.levels() if level in seen))
