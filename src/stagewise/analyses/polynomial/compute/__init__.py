"""Polynomial regression on one or several continuous predictors."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from stagewise.analyses.polynomial.compute import readings
from stagewise.analyses.polynomial.compute.correlation import correlation
from stagewise.analyses.polynomial.compute.misfit import check_fit
from stagewise.analyses.polynomial.compute.surface import Surface, fit_surface
from stagewise.analyses.polynomial.compute.terms import Predictors
from stagewise.analyses.polynomial.settings import PolynomialSettings
from stagewise.data.table import Column, Floats, Table
from stagewise.problems import InputError, Problem
from stagewise.result import CannotAnswerError, Finding, Result, UsedRows
from stagewise.stats.codes import is_headed_as_codes, require_amounts
from stagewise.stats.covariates import Covariates, covariate_roles, read_covariates
from stagewise.stats.curves import checks, hierarchy
from stagewise.stats.curves.adjustment import Adjustment
from stagewise.stats.curves.power_curve import PowerCurve, fit_curve
from stagewise.stats.derived import derived_columns
from stagewise.stats.independence import subjects_to_allow_for
from stagewise.stats.least_squares import compare
from stagewise.stats.named_columns import (
    asked_number,
    asked_points,
    listed_columns,
    require_distinct,
    subject_column,
)
from stagewise.stats.outliers import wild_values
from stagewise.stats.overlap import require_own_quantities
from stagewise.stats.rows import as_used, complete_rows, under_roles, unreached_left_out
from stagewise.stats.tables import without_empty

MOST_PREDICTORS = 10
_DEFAULT_MAX_DEGREE = 4
_OVERFIT_GAP = 0.1


def analyse(table: Table, settings: PolynomialSettings) -> Result[PolynomialSettings]:
    if len(settings.predictors) > MOST_PREDICTORS:
        message = f"A polynomial takes at most {MOST_PREDICTORS} predictors. Leave some out."
        raise InputError(Problem(settings.place("predictors"), message))
    outcome = table.column(settings.outcome, settings.place("outcome"))
    predictors = listed_columns(table, settings.predictors, settings, "predictors")
    own = [outcome, *predictors]
    complete = complete_rows(table, own)
    points = [
        {name: asked_number(text, name, place) for name, text in point.items()}
        for point, place in asked_points(table, settings.predict_at, settings, predictors)
    ]
    require_distinct(*own)
    for column in filter(is_headed_as_codes, predictors):
        require_amounts(column, complete.numbers(column), settings, "coded_predictor")
    covariates = read_covariates(complete, settings, numeric=own)
    rows, every = covariates.rows, [*own, *(table.columns[f.name] for f in covariates.factors)]
    data = np.column_stack([rows.numbers(column) for column in own])
    subjects = subjects_to_allow_for(rows, settings, every)
    order = np.lexsort(data.T)
    y, x = data[order, 0], data[order, 1:]
    in_order = None if subjects is None else subjects[order]
    adjustment = Adjustment(covariates.factors, covariates.values.iloc[order], in_order)
    degree = _highest_degree(settings, predictors, x, len(adjustment.formula().names))
    checks.require_variation(outcome, y)
    names = [column.name for column in predictors]
    require_own_quantities(dict(zip(names, x.T, strict=True)))

    derived = _derived(names, x, points, settings)
    fitted = _fit(Predictors(names, x), y, degree, adjustment, settings)
    model, tables = fitted.model, fitted.tables()
    if subjects is not None:
        tables["model"]["n_subjects"] = subjects.max() + 1
    if len(names) == 1 and fitted.degree <= 1:
        tables["model"] = tables["model"].assign(**correlation(names[0], x[:, 0], y, adjustment))
    check = check_fit(names, x, fitted.formula, model, fitted.degree, adjustment)
    reader = readings.CurveReader(model, fitted.design, fitted.degree, names, x, check)
    if "curve" in tables:
        tables["curve"]["misfit"] = reader.misses(tables["curve"][["x"]].to_numpy())
    observations = hierarchy.observations(model, np.array(rows.sources())[order].tolist())
    tables |= {
        "fit_check": check.table() if check else pd.DataFrame(),
        "predictors": _described(names, x),
        "predictions": reader.predictions(points),
        "solutions": reader.solutions(settings.solve_for),
        "observations": observations.join(readings.named(names, x)),
        "dropped": rows.dropped,
    }
    if derived:
        # Each slice holds all other predictors still.
        del tables["slices"]
    tables = without_empty(tables)
    findings = (
        *covariates.findings,
        *derived,
        *(fitted.findings() if isinstance(fitted, Surface) else ()),
        *wild_values(predictors, rows.kept, settings),
        *checks.fit_findings(model, fitted.fits[-1], observations, settings.checked),
        *_overfitting(tables["model"].iloc[0]),
        *_about_readings(tables, settings),
        *unreached_left_out(every),
    )
    return Result(settings, tables, findings, rows=_used(own, covariates, settings))


def _derived(
    names: list[str], x: Floats, points: list[dict[str, float]], settings: PolynomialSettings
) -> list[Finding]:
    """Predictors that are powers or products of others. None may move while the rest stay."""
    found, moved = [], [*map(set, points), *([{names[0]}] if settings.solve_for else [])]
    matrix = np.column_stack([np.ones(len(x)), x])
    for column, derived in derived_columns(matrix, range(1, len(names) + 1)).items():
        name, sources = names[column - 1], tuple(names[each - 1] for each in derived.sources)
        family = {name, *sources}
        if settings.degree != 1 or any(family & each and family - each for each in moved):
            raise CannotAnswerError("derived_twice", column=name, columns=sources)
        found.append(Finding("derived_predictor", {"column": name, "columns": sources}))
    return found


def _fit(
    predictors: Predictors,
    y: Floats,
    degree: int,
    adjustment: Adjustment,
    settings: PolynomialSettings,
) -> PowerCurve | Surface:
    fitted: PowerCurve | Surface
    if len(predictors.names) == 1:
        x, name, fixed = predictors.x[:, 0], predictors.names[0], bool(settings.degree)
        fitted = fit_curve(x, y, degree, fixed=fixed, name=name, adjustment=adjustment)
    else:
        fixed, interact = not settings.max_degree, settings.degree != 1
        fitted = fit_surface(predictors, y, degree, adjustment, fixed=fixed, interact=interact)
    # The test of the whole model, or of the line where none was chosen.
    test = compare(fitted.fits[0], fitted.model if fitted.degree else fitted.fits[1])
    if adjustment.subjects is not None and fitted.model.ss and np.isnan(test["p_value"]):
        count, terms = int(adjustment.subjects.max()) + 1, len(fitted.model.terms)
        raise CannotAnswerError("too_few_subjects_for_terms", n=count, terms=terms)
    return fitted


def _overfitting(summary: pd.Series) -> Iterator[Finding]:
    if np.isnan(summary.cv_gap):
        yield Finding("rests_on_one_row")
    elif summary.degree and summary.cv_gap > _OVERFIT_GAP:
        yield Finding("overfitted")


def _about_readings(
    tables: dict[str, pd.DataFrame], settings: PolynomialSettings
) -> Iterator[Finding]:
    predictions, solutions = tables.get("predictions"), tables.get("solutions")
    withheld = {
        "predict_at": predictions is not None and predictions.misfit.any(),
        "solve_for": solutions is not None and (solutions.status == "misfit").any(),
    }
    for key in filter(withheld.get, withheld):
        yield Finding("reading_withheld", {"key": key}, "review", settings.place(key))
    if predictions is not None and (predictions.extrapolated & ~predictions.misfit).any():
        yield Finding("prediction_outside_data")


def _used(own: list[Column], covariates: Covariates, settings: PolynomialSettings) -> UsedRows:
    rows, subject = covariates.rows, subject_column(covariates.rows.table, settings)
    outcome, *predictors = ((column.name, rows.numbers(column)) for column in own)
    roles = {"outcome": outcome} | under_roles("x", predictors) | covariate_roles(covariates.values)
    return as_used(rows.ids(subject) if subject else None, roles)


def _highest_degree(
    settings: PolynomialSettings, predictors: Sequence[Column], x: Floats, fixed_terms: int
) -> int:
    """The spec's degree, or by default as high as these data allow."""
    asked, count = settings.degree or settings.max_degree, len(predictors)
    if len(x) < fixed_terms + 2:
        raise CannotAnswerError("too_few_rows", rows=len(x), terms=count + fixed_terms)
    for column, values in zip(predictors, x.T, strict=True):
        checks.require_variation(column, values)
    distinct = [len(np.unique(values)) for values in x.T]
    if asked:
        checks.require_degree(predictors[int(np.argmax(distinct))], max(distinct), asked)
        if len(x) <= asked + fixed_terms:
            raise CannotAnswerError("too_few_rows", rows=len(x), terms=asked + fixed_terms)
    room = min(max(distinct) - 1, len(x) - fixed_terms - 1)
    return asked or min(_DEFAULT_MAX_DEGREE if count == 1 else 2, room)


def _described(names: list[str], x: Floats) -> pd.DataFrame:
    spread = {"mean": x.mean(0), "sd": x.std(0, ddof=1), "min": x.min(0), "max": x.max(0)}
    return pd.DataFrame({"predictor": names} | spread)
