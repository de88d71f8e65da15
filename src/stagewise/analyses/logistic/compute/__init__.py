"""Logistic regression, by maximum likelihood or, where the data are separated, by Firth's."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stagewise.analyses.logistic.compute import assumptions, inference, performance, probabilities
from stagewise.analyses.logistic.compute.frequencies import cases, require_single_cases
from stagewise.analyses.logistic.compute.likelihood import Likelihood, LogisticFit
from stagewise.analyses.logistic.compute.predictors import LogisticDesign, build_design
from stagewise.analyses.logistic.compute.separation import (
    Separation,
    find_separation,
    near_separation,
)
from stagewise.analyses.logistic.settings import LogisticSettings
from stagewise.data.table import Column, Table
from stagewise.result import CannotAnswerError, Finding, Result, UsedRows
from stagewise.stats.independence import subjects_to_allow_for
from stagewise.stats.named_columns import (
    check_reference,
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


def analyse(table: Table, settings: LogisticSettings) -> Result[LogisticSettings]:
    outcome = table.column(settings.outcome, settings.place("outcome"))
    subject = subject_column(table, settings)
    columns = listed_columns(table, settings.predictors, settings, "predictors")
    check_reference(table, columns, settings)
    counts = table.column(settings.counts, settings.place("counts")) if settings.counts else None
    own = [outcome, *columns]
    require_distinct(*own, subject, counts)
    listed = complete_rows(table, [*own, *filter(None, [counts])])
    rows = cases(listed, counts) if counts else listed
    design = build_design(rows, outcome, columns, settings)
    if not (counts or subject or settings.independent):
        require_single_cases(rows, outcome, columns)
    subjects = None if counts and not subject else subjects_to_allow_for(rows, settings, own)
    fit, separation = _fit(design)
    if subjects is not None:
        fit = _allowing_for(subjects, design, fit, separation)
    predictions = probabilities.predictions(design, fit, rows, settings)
    log_odds = performance.scores(design, fit)
    unbounded = separation.unbounded if separation else ()
    summary = {
        "outcome": outcome.name,
        "event": design.event,
        "non_event": design.non_event,
        "separation": separation.kind if separation else "none",
        "n_rows": table.row_count,
        "n_used": len(design.events),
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
    if subjects is not None:
        _drop_intervals_of_rows(tables)
        tables["fit"]["n_subjects"] = subjects.max() + 1
    numeric = [p.column for p in design.bases() if not p.levels]
    findings = [
        *wild_values(numeric, listed.kept, settings),
        *assumptions.doubts(design, tables),
        *unreached_left_out(own),
    ]
    if separation:
        code = separation.kind.partition("-")[0] + "_separation"
        code += "_together" if separation.together else ""
        findings.insert(0, Finding(code, {"columns": separation.predictors}))
    used = _used(design, rows, outcome, subject, counts)
    return Result(settings, tables, tuple(findings), rows=used)


def _allowing_for(
    subjects: Indices, design: LogisticDesign, fit: LogisticFit, separation: Separation | None
) -> LogisticFit:
    # Separated rows leave next to no residuals, from which any effect would look certain.
    if separation:
        raise CannotAnswerError("separated_subjects", columns=separation.predictors)
    fit = LogisticFit(fit.likelihood, fit.best, subjects)
    if np.isnan(fit.robust_test(design.columns(*design.predictors))["p_value"]):
        count, terms = int(subjects.max()) + 1, len(fit.estimates)
        raise CannotAnswerError("too_few_subjects_for_terms", n=count, terms=terms)
    return fit


def _drop_intervals_of_rows(tables: dict[str, pd.DataFrame]) -> None:
    """DeLong's and Wilson's intervals take rows as independent."""
    tables["fit"][["auc_std_error", "auc_low", "auc_high"]] = np.nan
    for name in ("observed", "calibration"):
        tables[name][["conf_low", "conf_high"]] = np.nan


def _used(
    design: LogisticDesign,
    rows: KeptRows,
    outcome: Column,
    subject: Column | None,
    counts: Column | None,
) -> UsedRows:
    """The outcome is 1 for the event."""
    predictors = (
        (p.name, pd.Categorical(p.as_in_data(p.values), p.levels) if p.levels else p.values)
        for p in design.predictors
    )
    roles = {"outcome": (outcome.name, design.events)} | under_roles("x", predictors)
    if counts:
        roles["counts"] = counts.name, rows.numbers(counts)
    used = as_used(rows.ids(subject) if subject else None, roles)
    # A row that stands for many cases is listed once.
    once = used.frame[~pd.Series(rows.kept).duplicated()]
    return replace(used, frame=once.reset_index(drop=True))


def _fit(design: LogisticDesign) -> tuple[LogisticFit, Separation | None]:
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
    return LogisticFit(likelihood, point), separation
