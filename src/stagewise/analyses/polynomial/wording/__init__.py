"""Polynomial regression in words."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from stagewise.analyses.polynomial.wording import misfit, readings, surface
from stagewise.analyses.polynomial.wording.readings import Polynomial
from stagewise.messages import translatable
from stagewise.spec.model import Form
from stagewise.text.language import NBSP, Language
from stagewise.text.models import power_curve
from stagewise.text.models.caveats import robust_methods, rows_of_subjects, rows_used, with_caveats
from stagewise.text.models.covariates import adjustment_method, adjustment_sentence
from stagewise.text.models.names import (
    capitalised,
    label,
    power_name,
    quantity,
    term_name,
    titled_with,
)
from stagewise.text.models.references import COHEN, PUSTEJOVSKY
from stagewise.text.models.regression import coefficient_cells, coefficient_header
from stagewise.text.models.scales import Times, interval
from stagewise.text.prose import Prose, TextTable

MESSAGES = {
    "reading_withheld": translatable(
        "Where the polynomial does not follow the data, no value is given. Try another degree for "
        "`{key}`, or keep a narrower range with `where` in the data set."
    ),
    "derived_twice": translatable(
        "The predictor {column} is calculated from {columns}, so it cannot be held still while "
        "they vary. Remove it: the model makes its own powers and products. For its coefficient "
        "alone, write `degree: 1`, without `predict_at` or `solve_for`."
    ),
    "overfitted": translatable(
        "The model fits these rows clearly better than it predicts rows left out of the fit. "
        "Expect the cross-validated R², not R², in new data."
    ),
    "rests_on_one_row": translatable(
        "Part of the curve rests on a single row, so the model cannot be cross-validated."
    ),
    "prediction_outside_data": translatable(
        "Some predictions lie outside the data. A polynomial can go far astray there."
    ),
    "powers_left_out": translatable(
        "Higher powers were left out for predictors with too few different values: {columns}."
    ),
    "predictors_overlap": translatable(
        "These predictors are so strongly related to the others (VIF above 10) that their separate "
        "effects are very uncertain: {columns}."
    ),
}


def describe(result: Polynomial, say: Language) -> Prose:
    settings, tables = result.settings, result.tables
    model, outcome = tables["model"].iloc[0], label(settings, settings.outcome)
    names = [label(settings, name) for name in tables["predictors"].predictor]
    details = [rows_used(int(model.n), tables["dropped"], settings, say)]
    if "n_subjects" in model:
        details.append(rows_of_subjects(int(model.n_subjects), say))
    if len(names) == 1:
        (predictor,) = tables["predictors"].predictor
        at = partial(readings.predictor_value, result, predictor, say=say)
        y, x = quantity(settings, settings.outcome), quantity(settings, predictor)
        headline = power_curve.headline(tables, y, x, say, at)
        details += [] if settings.degree else [power_curve.choice(tables, say)]
        details += [
            *power_curve.fit_sentences(tables, say, settings.form),
            *_correlation(result, say),
        ]
        own_tables = [_equation(result, names[0], say), *_curve_tables(result, names[0], say)]
    else:
        headline = surface.headline(result, say)
        details += [
            *surface.details(result, say),
            *power_curve.fit_sentences(tables, say, settings.form),
        ]
        own_tables = [*surface.text_tables(result, say), *_covariates(result, say)]
    if "time" in settings.forms.values():
        in_seconds = say("Times enter the model as seconds.")
        own_tables = [table.with_notes(in_seconds) for table in own_tables]
    details += misfit.sentences(result, say)
    if misfit.fails(result):
        headline = misfit.headline(result, say)
    else:
        headline = " ".join([headline, *adjustment_sentence(result, say)])
    paragraphs = [
        details,
        list(_overfitting(model, settings.form, say)),
        list(readings.sentences(result, say)),
    ]
    references = [COHEN] if not settings.degree or "simple_slopes" in tables else []
    return Prose(
        settings.title
        or say("Regression of {outcome} on {names}", outcome=outcome, names=say.join(names)),
        with_caveats(headline, result, say),
        [" ".join(sentences) for sentences in paragraphs if sentences],
        titled_with(outcome, [*own_tables, *readings.text_tables(result, say)], say),
        " ".join(_methods(result, outcome, names, say)),
        references + ([PUSTEJOVSKY] if "n_subjects" in model else []),
    )


def _correlation(result: Polynomial, say: Language) -> Iterator[str]:
    model = result.tables["model"].iloc[0]
    if "r" in model and model.residual_sd:
        r = f"r{NBSP}={NBSP}{say.bounded(model.r)}"
        if not math.isnan(model.r_low):
            limits = interval(model.r_low, model.r_high, say, say.bounded)
            r = say("{estimate}, 95% CI {interval}", estimate=r, interval=limits)
        if "covariates" in result.tables:
            yield say("The partial correlation is {r}.", r=r)
        else:
            yield say("The correlation is {r}.", r=r)


def _equation(result: Polynomial, predictor: str, say: Language) -> TextTable:
    terms = result.tables["coefficients"]
    rows: list[Sequence[str]] = [
        [
            capitalised(power_name(predictor, row.power, say)),
            *coefficient_cells(row, say),
        ]
        for row in terms[terms.form == "raw"].itertuples()
    ]
    rows += [row for table in _covariates(result, say) for row in table.rows]
    note = say("The coefficients are rounded, which matters in calculations with high powers.")
    header = [say("Term"), *coefficient_header(say)]
    main = bool(result.tables["model"].degree[0]) and not misfit.fails(result)
    return TextTable("equation", say("The fitted equation"), header, rows, note, main=main)


def _curve_tables(result: Polynomial, predictor: str, say: Language) -> Iterator[TextTable]:
    check = result.tables.get("fit_check")
    for table in power_curve.curve_tables(result.tables, predictor, say):
        # Where few values repeat, the text quotes another test of fit than this table's.
        if table.key != "lack_of_fit" or check is None or check.against[0] == "levels":
            yield replace(table, main=table.main and not result.settings.degree)


def _covariates(result: Polynomial, say: Language) -> Iterator[TextTable]:
    if (covariates := result.tables.get("covariates")) is not None:
        rows = [
            [term_name(row.column, row, result.settings, say), *coefficient_cells(row, say)]
            for row in covariates.itertuples()
        ]
        header = [say("Term"), *coefficient_header(say)]
        yield TextTable("covariates", say("Covariates"), header, rows, main=True)


def _overfitting(model: Any, form: Form, say: Language) -> Iterator[str]:
    if model.degree and model.cv_gap > 0:
        yield say(
            "In cross-validation, R² falls from {fitted} to {predicted}, "
            "a gap of {gap}. The rows scatter around the fitted values with SD = {sd}.",
            fitted=say.bounded(model.r_squared, 3),
            predicted=say.bounded(model.cv_r_squared, 3),
            gap=say.bounded(model.cv_gap, 3),
            sd=(Times(say, 1) if form == "time" else say.estimate)(model.residual_sd),
        )


def _methods(result: Polynomial, outcome: str, names: list[str], say: Language) -> Iterator[str]:
    settings, tables = result.settings, result.tables
    listed = {"outcome": outcome, "names": say.join(names)}
    if "n_subjects" in tables["model"]:
        yield say("The regression of {outcome} on {names} was fitted by least squares.", **listed)
        yield robust_methods(say)
    else:
        yield say(
            "The regression of {outcome} on {names} was fitted by least squares, with rows taken "
            "as independent and errors as normal with constant variance.",
            **listed,
        )
    yield from adjustment_method(result, say)
    if "simple_slopes" in tables:
        yield from surface.methods(result, say)
    elif settings.degree:
        yield say("The degree was set to {degree}.", degree=settings.degree)
    else:
        yield power_curve.choice_method(tables, say)
    if "n_subjects" in tables["model"]:
        yield say("Overfitting was checked by leaving out one subject at a time.")
    else:
        yield say("Overfitting was checked by leave-one-out cross-validation.")
    yield from misfit.methods(result, say)
    if "solutions" in tables:
        yield say(
            "The curve was solved for given values within the range of the data, and 95% intervals "
            "were found by inverting its confidence band."
        )
