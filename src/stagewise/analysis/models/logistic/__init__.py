"""Logistic regression, by maximum likelihood or, where the data are separated, by Firth's."""

import pandas as pd

from stagewise.analysis.models import roles
from stagewise.analysis.models.logistic import assumptions, inference, performance, probabilities
from stagewise.analysis.models.logistic.design import Design, build_design
from stagewise.analysis.models.logistic.likelihood import Fit, Likelihood
from stagewise.analysis.models.logistic.separation import (
    Separation,
    find_separation,
    near_separation,
)
from stagewise.analysis.models.rows import Rows, check_reference, complete_rows, subject_column
from stagewise.analysis.result import CannotAnswerError, Finding, Result
from stagewise.data.table import Column, Table
from stagewise.spec.models import LogisticSettings


def analyse(table: Table, settings: LogisticSettings) -> Result[LogisticSettings]:
    outcome = table.column(settings.outcome, settings.place("outcome"))
    subject = subject_column(table, settings)
    columns = roles.predictor_columns(table, settings)
    check_reference(table, columns, settings)
    roles.require_distinct(outcome, *columns, subject)
    rows = complete_rows(table, [outcome, *columns])
    design = build_design(rows, outcome, columns, settings)
    fit, separation = _fit(design)
    predictions = probabilities.predictions(design, fit, rows, settings)
    log_odds = performance.scores(design, fit)
    unbounded = separation.unbounded if separation else ()
    summary = {
        "outcome": outcome.name,
        "event": design.event,
        "non_event": design.non_event,
        "separation": separation.kind if separation else "none",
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
    findings = [*_about_subjects(rows, subject), *assumptions.doubts(design, tables)]
    if separation:
        code = separation.kind.partition("-")[0] + "_separation"
        code += "_together" if separation.together else ""
        findings.insert(0, Finding(code, {"columns": separation.predictors}))
    return Result(settings, tables, tuple(findings))


def _about_subjects(rows: Rows, subject: Column | None) -> list[Finding]:
    if subject is None:
        return list(roles.unnamed_subjects(rows))
    repeated = roles.repeated_subjects(rows, subject)
    return [Finding("repeated_subjects", {"subjects": repeated}, "review")] if repeated else []


def _fit(design: Design) -> tuple[Fit, Separation | None]:
    # A Newton step that moves no log-odds by 1 proves overlap, so a settled fit needs no search.
    likelihood = Likelihood(design.matrix, design.events)
    point, settled = likelihood.maximum(steps=20)
    separation = None if settled else find_separation(design)
    if not settled and not separation:
        point, settled = likelihood.maximum()
        separation = None if settled else near_separation(design, point.weights)
    if separation:
        likelihood = Likelihood(design.matrix, design.events, firth=True)
        point, settled = likelihood.maximum()
    if not settled:
        raise CannotAnswerError("no_convergence")
    return Fit(likelihood, point), separation
