"""Polynomial regression on one or several continuous predictors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stagewise.analysis.models import hierarchy, roles
from stagewise.analysis.models import regression_checks as checks
from stagewise.analysis.models.polynomial import readings
from stagewise.analysis.models.polynomial.surface import Surface, fit_surface
from stagewise.analysis.models.power_curve import PowerCurve, fit_curve
from stagewise.analysis.models.rows import Rows, complete_rows, subject_column
from stagewise.analysis.result import CannotAnswerError, Finding, Result
from stagewise.data.table import Column, Floats, Table
from stagewise.problems import InputError, Problem
from stagewise.spec.models import PolynomialSettings

MOST_PREDICTORS = 10
_DEFAULT_MAX_DEGREE = 4


def analyse(table: Table, settings: PolynomialSettings) -> Result[PolynomialSettings]:
    if len(settings.predictors) > MOST_PREDICTORS:
        message = f"A polynomial takes at most {MOST_PREDICTORS} predictors. Leave some out."
        raise InputError(Problem(settings.place("predictors"), message))
    outcome = table.column(settings.outcome, settings.place("outcome"))
    predictors = roles.predictor_columns(table, settings)
    subject = subject_column(table, settings)
    rows = complete_rows(table, [outcome, *predictors])
    data = np.column_stack([rows.numbers(column) for column in [outcome, *predictors]])
    points = [
        {name: roles.asked_number(text, name, place) for name, text in point.items()}
        for point, place in roles.asked_points(table, settings, predictors)
    ]
    roles.require_distinct(outcome, *predictors)
    findings = _about_subjects(rows, subject)
    order = np.lexsort(data.T)
    y, x = data[order, 0], data[order, 1:]
    degree = _highest_degree(settings, predictors, x)
    checks.require_variation(outcome, y)

    names = [column.name for column in predictors]
    fitted: PowerCurve | Surface
    if len(names) == 1:
        fitted = fit_curve(x[:, 0], y, degree, fixed=bool(settings.degree))
    else:
        fitted = fit_surface(
            names, x, y, degree, fixed=not settings.max_degree, interact=settings.degree != 1
        )
        findings += fitted.findings()
    model, tables = fitted.model, fitted.tables()
    reader = readings.Reader(model, fitted.design, fitted.degree, names, x)
    observations = hierarchy.observations(model, np.array(rows.sources())[order].tolist())
    tables |= {
        "predictors": _described(names, x),
        "predictions": reader.predictions(points),
        "solutions": reader.solutions(settings.solve_for),
        "observations": observations.join(readings.named(names, x)),
        "dropped": rows.dropped,
    }
    findings += checks.fit_findings(model, observations)
    findings += checks.overfitting(tables["model"].iloc[0])
    if points and tables["predictions"].extrapolated.any():
        findings.append(Finding("prediction_outside_data"))
    filled = {name: frame for name, frame in tables.items() if len(frame.columns)}
    return Result(settings, filled, tuple(findings))


def _about_subjects(rows: Rows, subject: Column | None) -> list[Finding]:
    """One subject's own curve is sound, and so is one row from each. A mixture is not."""
    if subject is None:
        return list(roles.unnamed_subjects(rows))
    if repeated := roles.repeated_subjects(rows, subject):
        raise CannotAnswerError("rows_not_independent", subjects=repeated)
    return []


def _highest_degree(settings: PolynomialSettings, predictors: Sequence[Column], x: Floats) -> int:
    """The spec's degree, or by default as high as these data allow."""
    asked, count = settings.degree or settings.max_degree, len(predictors)
    if len(x) < 3:
        raise CannotAnswerError("too_few_rows", rows=len(x), terms=count + 1)
    for column, values in zip(predictors, x.T, strict=True):
        checks.require_variation(column, values)
    distinct = [len(np.unique(values)) for values in x.T]
    if asked:
        checks.require_degree(predictors[int(np.argmax(distinct))], max(distinct), asked)
        if len(x) <= asked + 1:
            raise CannotAnswerError("too_few_rows", rows=len(x), terms=asked + 1)
    return asked or min(_DEFAULT_MAX_DEGREE if count == 1 else 2, max(distinct) - 1, len(x) - 2)


def _described(names: list[str], x: Floats) -> pd.DataFrame:
    spread = {"mean": x.mean(0), "sd": x.std(0, ddof=1), "min": x.min(0), "max": x.max(0)}
    return pd.DataFrame({"predictor": names} | spread)
