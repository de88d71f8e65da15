"""Logistic regression, by maximum likelihood or, where the data are separated, by Firth's."""

import pandas as pd

from stagewise.analysis.models.logistic import assumptions, inference, performance, probabilities
from stagewise.analysis.models.logistic.design import Design, build_design
from stagewise.analysis.models.logistic.likelihood import Fit, Likelihood
from stagewise.analysis.models.logistic.separation import Separation, find_separation
from stagewise.analysis.models.rows import (
    check_reference,
    complete_rows,
    repeated_subjects,
    subject_column,
)
from stagewise.analysis.result import CannotAnswerError, Finding, Result
from stagewise.data.table import Column, Table
from stagewise.spec.models import LogisticSettings


def analyse(table: Table, settings: LogisticSettings) -> Result[LogisticSettings]:
    outcome = table.column(settings.outcome, settings.place("outcome"))
    subject = subject_column(table, settings)
    columns = _predictor_columns(table, settings, outcome, subject)
    rows = complete_rows(table, [outcome, *columns])
    design = build_design(rows, outcome, columns, settings)
    fit, separation = _fit(design)
    predictions = probabilities.predictions(design, fit, rows, settings)
    log_odds = performance.scores(design, fit)
    unbounded = separation.unbounded if separation else ()
    kind = separation and ("complete" if separation.complete else "quasi-complete")
    summary = {
        "outcome": outcome.name,
        "event": design.event,
        "non_event": design.non_event,
        "separation": kind or "none",
        "n_rows": table.row_count,
        "n_used": len(rows.kept),
        "n_dropped": len(rows.dropped),
        "n_events": int(design.events.sum()),
        "event_percent": 100 * design.events.mean(),
        **inference.fit_statistics(design, fit),
        **performance.auc(log_odds, design.events),
    }
    tables = {
        "coefficients": inference.coefficients(design, fit).assign(
            ml_infinite=separation.infinite if separation else False
        ),
        "fit": pd.DataFrame([summary]),
        "predictor_tests": inference.predictor_tests(design, fit),
        "marginal_effects": probabilities.marginal_effects(design, fit, unbounded),
        "predictions": predictions,
        "linearity": assumptions.linearity(design, fit),
        "collinearity": assumptions.collinearity(design, fit),
        "influence": assumptions.influence(design, fit, rows, subject),
        "curves": probabilities.curves(design, fit, unbounded),
        "observed": performance.observed(design),
        "data_points": performance.data_points(design),
        "roc": performance.roc(log_odds, design.events),
        "calibration": performance.calibration(log_odds, design.events),
        "dropped": rows.dropped,
    }
    findings = [*repeated_subjects(rows, subject), *assumptions.doubts(design, tables)]
    if separation:
        code = "complete_separation" if separation.complete else "quasi_separation"
        code += "_together" if separation.together else ""
        findings.insert(0, Finding(code, {"columns": separation.predictors}))
    return Result(settings, tables, tuple(findings))


def _predictor_columns(
    table: Table, settings: LogisticSettings, outcome: Column, subject: Column | None
) -> list[Column]:
    columns = [
        table.column(name, settings.place("predictors", index))
        for index, name in enumerate(settings.predictors)
    ]
    check_reference(table, columns, settings)
    names = [column.name for column in columns]
    for name in names:
        if names.count(name) > 1:
            raise CannotAnswerError("predictor_twice", column=name)
    if outcome.name in names:
        raise CannotAnswerError("outcome_as_predictor", column=outcome.name)
    if subject and subject.name in names:
        raise CannotAnswerError("subject_as_predictor", column=subject.name)
    return columns


def _fit(design: Design) -> tuple[Fit, Separation | None]:
    # A Newton step that moves no log-odds by 1 proves overlap, so a settled fit needs no search.
    likelihood = Likelihood(design.matrix, design.events)
    point, settled = likelihood.maximum(steps=20)
    separation = None
    if not settled:
        separation = find_separation(design)
        likelihood = Likelihood(design.matrix, design.events, firth=separation is not None)
        point, settled = likelihood.maximum()
    if not settled:
        raise CannotAnswerError("no_convergence")
    return Fit(likelihood, point), separation
