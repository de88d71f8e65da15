"""Polynomial regression in words."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.analysis.result import Result
from stagewise.messages import translatable
from stagewise.spec.models import PolynomialSettings
from stagewise.wording.language import Language
from stagewise.wording.models import power_curve, regression
from stagewise.wording.models.common import if_independent, label, quantity, rows_used
from stagewise.wording.models.polynomial import readings, surface
from stagewise.wording.prose import Prose

MESSAGES = regression.MESSAGES | {
    "rows_not_independent": translatable(
        "These subjects have more than one row: {subjects}. Polynomial regression needs "
        "independent rows. Keep one row for each subject with `where` in the data set, or use "
        "`kind: trend` to follow subjects over time."
    ),
    "overfitted": translatable(
        "The model fits these rows clearly better than it predicts rows left out of the fit. "
        "Expect the cross-validated R², not R², in new data."
    ),
    "rests_on_one_row": translatable(
        "Part of the curve rests on a single row, so the model cannot be cross-validated."
    ),
    "prediction_outside_data": translatable(
        "`predict_at` asks for values outside the data. A polynomial can go far astray there."
    ),
    "powers_left_out": translatable(
        "Higher powers were left out for predictors with too few different values: {columns}."
    ),
    "predictors_overlap": translatable(
        "These predictors are so strongly related to the others (VIF above 10) that their separate "
        "effects are very uncertain: {columns}."
    ),
}


def describe(result: Result[PolynomialSettings], say: Language) -> Prose:
    settings, tables = result.settings, result.tables
    model, outcome = tables["model"].iloc[0], label(settings, settings.outcome)
    names = [label(settings, name) for name in tables["predictors"].predictor]
    details = [rows_used(int(model.n), tables["dropped"], settings, say)]
    if len(names) == 1:
        at = partial(readings.predictor_value, result, tables["predictors"].predictor[0], say=say)
        y, x = (
            quantity(settings, c) for c in (settings.outcome, tables["predictors"].predictor[0])
        )
        headline = power_curve.headline(tables, y, x, say, at)
        details += [] if settings.degree else [power_curve.choice(tables, say)]
        details += power_curve.fit_sentences(tables, say)
        details += _lack_of_fit(result, say)
        own_tables = list(power_curve.curve_tables(tables, names[0], say))
    else:
        headline = surface.headline(result, say)
        details += surface.details(result, say)
        details += power_curve.fit_sentences(tables, say)
        own_tables = list(surface.text_tables(result, say))
    paragraphs = [details, list(_overfitting(model, say)), list(readings.sentences(result, say))]
    return Prose(
        settings.title
        or say("Regression of {outcome} on {names}", outcome=outcome, names=say.join(names)),
        if_independent(headline, result, say),
        [" ".join(sentences) for sentences in paragraphs if sentences],
        [*own_tables, *readings.text_tables(result, say)],
        " ".join(_methods(result, outcome, names, say)),
        [power_curve.COHEN] if not settings.degree or "simple_slopes" in tables else [],
    )


def _lack_of_fit(result: Result[PolynomialSettings], say: Language) -> Iterator[str]:
    if (tests := result.tables.get("lack_of_fit")) is not None:
        for row in tests[tests.degree == result.tables["model"].degree[0]].dropna().itertuples():
            test = regression.f_of(row, say)
            if row.p_value < ALPHA:
                yield say("The curve misses part of the pattern: lack of fit, {test}.", test=test)
            else:
                yield say("There was no evidence of lack of fit, {test}.", test=test)


def _overfitting(model: Any, say: Language) -> Iterator[str]:
    if model.degree and model.cv_gap > 0:
        yield say(
            "With each row predicted from all the others, R² falls from {fitted} to {predicted}, "
            "a gap of {gap}. The rows scatter around the fitted values with SD = {sd}.",
            fitted=say.bounded(model.r_squared, 3),
            predicted=say.bounded(model.cv_r_squared, 3),
            gap=say.bounded(model.cv_gap, 3),
            sd=say.estimate(model.residual_sd),
        )


def _methods(
    result: Result[PolynomialSettings], outcome: str, names: list[str], say: Language
) -> Iterator[str]:
    settings, tables = result.settings, result.tables
    yield say(
        "The regression of {outcome} on {names} was fitted by least squares, with rows taken as "
        "independent and errors as normal with constant variance.",
        outcome=outcome,
        names=say.join(names),
    )
    if "simple_slopes" in tables:
        yield from surface.methods(result, say)
    elif settings.degree:
        yield say("The degree was set to {degree}.", degree=settings.degree)
    else:
        yield power_curve.choice_method(tables, say)
    yield say("Overfitting was checked by leave-one-out cross-validation.")
    if "solutions" in tables:
        yield say(
            "The curve was solved for given values within the range of the data, and 95% intervals "
            "were found by inverting its confidence band."
        )
