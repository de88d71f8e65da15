"""Methods against a criterion, or against each other: bias, limits, concordance and prediction."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd

from stagewise.analyses.agreement.settings import AgreementSettings
from stagewise.data.cells import split_unit
from stagewise.data.table import Column, Floats, Table, means_column
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError, Detail, Finding, Result, UsedRows
from stagewise.stats.design import Formula, Numeric
from stagewise.stats.independence import FEWEST_SUBJECTS, repeated_subjects, require_independent
from stagewise.stats.least_squares import LinearFit, fit
from stagewise.stats.limits_of_agreement import limits_of_agreement
from stagewise.stats.named_columns import (
    listed_columns,
    require_distinct,
    subject_column,
)
from stagewise.stats.outliers import wild_values
from stagewise.stats.rows import (
    Indices,
    KeptRows,
    as_used,
    complete_rows,
    under_roles,
    unreached_left_out,
)
from stagewise.stats.significance import ALPHA, t_tests

MOST_METHODS = 40
MOST_METHODS_IN_PAIRS = 20
# A method that answers only the easy tests would win against those that answer all.
_RANKED_SHARE = 2 / 3
# The lowest threshold is about half the peak; m/s and km/h are a factor of 3.6 apart.
_OTHER_UNIT = 2.5
# km/h and mph are a factor of 1.6 apart. So are some thresholds, but not alike for everyone.
_STEADY_FACTOR = 1.5
_SAME_UNIT_ONLY = {
    "bias": "bias",
    "bias_low": "bias_low",
    "bias_high": "bias_high",
    "sd": "sd",
    "limit_low": "lower_limit",
    "limit_high": "upper_limit",
    "limit_low_low": "lower_limit_low",
    "limit_low_high": "lower_limit_high",
    "limit_high_low": "upper_limit_low",
    "limit_high_high": "upper_limit_high",
    "slope_p": "slope_p",
}
_COLUMNS = [
    *["method", "n", "bias", "limit_low", "limit_high", "r", "ccc", "prediction_error"],
    *["criterion", "rank", "status", "n_subjects", "line_intercept", "line_slope", "worse_p"],
    *(name for name in _SAME_UNIT_ONLY if name not in ("bias", "limit_low", "limit_high")),
]


@dataclass(frozen=True)
class _Pair:
    """A method and its criterion, in the rows that have both."""

    method: Column
    criterion: Column
    rows: KeptRows
    subjects: Indices | None

    @cached_property
    def x(self) -> Floats:
        return self.rows.numbers(self.method)

    @cached_property
    def y(self) -> Floats:
        return self.rows.numbers(self.criterion)

    @property
    def people(self) -> int:
        return len(self.x) if self.subjects is None else int(self.subjects.max()) + 1

    @cached_property
    def line(self) -> LinearFit:
        design = Formula.of(Numeric("x")).matrix({"x": self.x})
        return fit(design, self.y, subjects=self.subjects)


def analyse(table: Table, settings: AgreementSettings) -> Result[AgreementSettings]:
    most = MOST_METHODS if settings.criterion else MOST_METHODS_IN_PAIRS
    if len(settings.methods) > most:
        message = f"This analysis compares at most {most} methods. Leave some out."
        raise InputError(Problem(settings.place("methods"), message))
    methods = listed_columns(table, settings.methods, settings, "methods")
    named = settings.criterion
    criterion = table.column(named, settings.place("criterion")) if named else None
    subject = subject_column(table, settings)
    require_distinct(criterion, *methods, subject)
    columns = [criterion, *methods] if criterion else methods
    every = complete_rows(table, [criterion] if criterion else [])
    if subject is None:
        require_independent(every, settings, columns)
    wanted = [(criterion, m) for m in methods] if criterion else list(combinations(methods, 2))
    pairs = [_pair(every, method, against, subject) for against, method in wanted]
    rows = [_compared(pair, settings) for pair in pairs]
    found = pd.DataFrame(rows, columns=[*_COLUMNS, "finding"])
    if found["r"].isna().all():
        raise CannotAnswerError("nothing_to_compare", least=FEWEST_SUBJECTS)
    found = _ranked(found, by="prediction_error" if criterion else "ccc")
    if criterion and found["rank"].notna().any():
        best = pairs[found.index[0]]
        others = found.index[found["rank"] > 1]
        found.loc[others, "worse_p"] = [_worse(pairs[i], best, subject) for i in others]
    values = pd.concat([_values(pairs[index], subject) for index in found.index])
    tables = {
        "agreement": found[_COLUMNS].reset_index(drop=True),
        "values": values.reset_index(drop=True),
    }
    findings = (
        *_doubts(found, settings),
        *wild_values(columns, every.kept, settings),
        *unreached_left_out(columns),
    )
    return Result(settings, tables, findings, rows=_used(every, criterion, methods, subject))


def _pair(every: KeptRows, method: Column, criterion: Column, subject: Column | None) -> _Pair:
    both = ~np.isnan(every.numbers(method) + every.numbers(criterion))
    rows = KeptRows(every.table, every.kept[both], every.dropped)
    return _Pair(method, criterion, rows, repeated_subjects(rows, subject) if subject else None)


def _compared(pair: _Pair, settings: AgreementSettings) -> dict[str, str | float]:
    x, y = pair.x, pair.y
    row: dict[str, str | float] = {"method": pair.method.name, "criterion": pair.criterion.name}
    row |= {"n": len(x), "n_subjects": pair.people}
    if pair.people < FEWEST_SUBJECTS:
        return row | {"status": "too_few"}
    if min(np.ptp(x) / (np.abs(x).max() or 1), np.ptp(y) / (np.abs(y).max() or 1)) < 1e-6:
        return row | {"status": "constant"}
    row |= {
        "r": np.corrcoef(x, y)[0, 1],
        "prediction_error": math.sqrt(np.mean(pair.line.left_out**2)),
        "line_intercept": pair.line.estimates[0],
        "line_slope": pair.line.estimates[1],
    }
    if code := _units_differ(pair, settings):
        return row | {"status": "other_unit", "finding": code}
    limits = limits_of_agreement(y, x, pair.subjects)
    # Lin (1989), with n and not n − 1 in the moments.
    ccc = 2 * np.cov(x, y, ddof=0)[0, 1] / (x.var() + y.var() + (x.mean() - y.mean()) ** 2)
    own = {name: limits[theirs] for name, theirs in _SAME_UNIT_ONLY.items()}
    return row | own | {"ccc": ccc, "status": "ok"}


def _stated_units(pair: _Pair, settings: AgreementSettings) -> list[str | None]:
    """The method's and the criterion's. Beside plain numbers, times count in seconds."""
    columns = (pair.method, pair.criterion)
    are_times = [settings.forms.get(column.name) == "time" for column in columns]
    units = []
    for column, is_time in zip(columns, are_times, strict=True):
        labels = [text for key, text in settings.labels.items() if means_column(key, column.name)]
        named = (split_unit(text)[1] for text in [*labels, column.name])
        units.append(
            "s" if is_time and not all(are_times) else next(filter(None, named), column.unit)
        )
    return units


def _units_differ(pair: _Pair, settings: AgreementSettings) -> str:
    """The finding's code if they do: as stated, else by the values' sizes or a falling line."""
    method, criterion = _stated_units(pair, settings)
    if method and criterion:
        return "other_unit" if method != criterion else ""
    sizes = sorted(float(np.median(np.abs(values))) for values in (pair.x, pair.y))
    is_positive = min(pair.x.min(), pair.y.min()) > 0
    # Changes and other signed values may differ in size for no such reason.
    limit = _OTHER_UNIT if is_positive else 10 * _OTHER_UNIT
    if sizes[1] > limit * sizes[0] > 0 or pair.line.coefficients()["conf_high"][1] < 0:
        return "other_unit" if method or criterion else "seems_other_unit"
    if is_positive:
        ratios = np.log(pair.x / pair.y)
        if abs(ratios.mean()) > max(math.log(_STEADY_FACTOR), 4 * ratios.std(ddof=1)):
            return "seems_other_unit"
    return ""


def _ranked(found: pd.DataFrame, by: str) -> pd.DataFrame:
    score = found[by] * (-1 if by == "ccc" else 1)
    enough = found["n"] >= _RANKED_SHARE * found["n"][score.notna()].max()
    ranks = score.where(enough).rank(method="first").astype("Int64")
    return found.assign(rank=ranks).sort_values("rank", kind="stable")


def _worse(pair: _Pair, best: _Pair, subject: Column | None) -> float:
    """The paired t test of each subject's RMS prediction error, in the rows that both have."""
    squares = pd.concat([pd.Series(p.line.left_out**2, p.rows.kept) for p in (pair, best)], axis=1)
    squares = squares.dropna()
    if subject and pair.subjects is not None:
        squares = squares.groupby(np.array(subject.ids())[squares.index]).mean()
    gaps = squares[0] ** 0.5 - squares[1] ** 0.5
    if len(gaps) < FEWEST_SUBJECTS:
        return math.nan
    return float(t_tests(gaps.mean(), gaps.sem(), len(gaps) - 1)["p_value"].iloc[0])


def _values(pair: _Pair, subject: Column | None) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "method": pair.method.name,
            "criterion": pair.criterion.name,
            **({"subject": pair.rows.ids(subject)} if subject else {}),
            "method_value": pair.x,
            "criterion_value": pair.y,
        }
    )


def _doubts(found: pd.DataFrame, settings: AgreementSettings) -> Iterator[Finding]:
    def methods(rows: pd.DataFrame) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rows["method"]))

    for (code, criterion), rows in found.groupby(["finding", "criterion"], sort=False):
        details: dict[str, Detail] = {"column": str(criterion), "columns": methods(rows)}
        if code == "other_unit":
            yield Finding("other_unit", details)
        else:
            yield Finding("seems_other_unit", details, "review", settings.place("criterion"))
    if len(rows := found[found["r"].isna()]):
        yield Finding("method_not_compared", {"columns": methods(rows), "least": FEWEST_SUBJECTS})
    if settings.criterion and len(rows := found[found["r"].notna() & found["rank"].isna()]):
        yield Finding("method_not_ranked", {"columns": methods(rows)})
    if settings.criterion and len(rows := found[found["slope_p"] < ALPHA]):
        yield Finding("bias_depends_on_size", {"columns": methods(rows)})


def _used(
    every: KeptRows, criterion: Column | None, methods: list[Column], subject: Column | None
) -> UsedRows:
    roles = {"outcome": (criterion.name, every.numbers(criterion))} if criterion else {}
    roles |= under_roles("x", ((method.name, every.numbers(method)) for method in methods))
    return as_used(every.ids(subject) if subject else None, roles)
