"""The answers to `predict_at` and `solve_for`."""

import math
from collections.abc import Iterator
from typing import Any

from stagewise.analyses.polynomial.settings import PolynomialSettings
from stagewise.result import Result
from stagewise.spec.model import Form
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised, label
from stagewise.text.models.power_curve import prediction_cells, prediction_header
from stagewise.text.models.regression import outcome_scale
from stagewise.text.models.scales import Scale, three_digits_of, typed
from stagewise.text.prose import TextTable

Polynomial = Result[PolynomialSettings]
_MOST_IN_SUMMARY = 12
_MOST_IN_SENTENCES = 4


def sentences(result: Polynomial, say: Language) -> Iterator[str]:
    solutions = result.tables.get("solutions")
    if solutions is None or len(solutions) > _MOST_IN_SENTENCES:
        return
    x, form = first_predictor_scale(result, say), result.settings.form
    y = outcome_scale(result.tables["model"].iloc[0], say, form)
    for row in solutions.itertuples():
        names = {
            "target": typed(row.target, say, form),
            "predictor": label(result.settings, row.predictor),
        }
        if row.status == "ok":
            yield say(
                "The curve reaches {target} where {predictor} is {x}, 95% CI {interval}.",
                x=x(row.estimate),
                interval=x.interval(row.conf_low, row.conf_high),
                **names,
            )
        elif row.status == "misfit":
            yield say("No value is given for {target} where the curve misses the data.", **names)
        elif not result.tables["model"].degree[0]:
            yield say("Without a trend, there is no curve to solve for {target}.", **names)
        else:
            yield say(
                "The curve does not reach {target} within the data: over the range of {predictor} "
                "it stays between {low} and {high}.",
                low=y(row.curve_min),
                high=y(row.curve_max),
                **names,
            )
    if note := _solution_note(result, say):
        yield note


def text_tables(result: Polynomial, say: Language) -> Iterator[TextTable]:
    settings, tables = result.settings, result.tables
    outcome = label(settings, settings.outcome)
    if (predictions := tables.get("predictions")) is not None:
        names = list(tables["predictors"].predictor)
        value = outcome_scale(tables["model"].iloc[0], say, settings.form)
        points = predictions[[f"at_{name}" for name in names]].to_numpy()
        yield TextTable(
            "predictions",
            say("Predicted {outcome}", outcome=outcome),
            [
                capitalised("; ".join(label(settings, name) for name in names)),
                *prediction_header(say),
            ],
            [
                [
                    "; ".join(
                        predictor_value(result, *at, say) for at in zip(names, point, strict=True)
                    )
                    + ("‡" if row.misfit else "†" if row.extrapolated else ""),
                    *prediction_cells(row, value),
                ]
                for point, row in zip(points, predictions.itertuples(), strict=True)
            ],
            " ".join(_prediction_notes(predictions, say)),
            main=len(predictions) <= _MOST_IN_SUMMARY,
        )
    if (solutions := tables.get("solutions")) is not None:
        x = first_predictor_scale(result, say)
        yield TextTable(
            "solutions",
            say("Where the curve reaches given values of {outcome}", outcome=outcome),
            [*map(capitalised, [outcome, label(settings, solutions.predictor[0])]), say("95% CI")],
            [_solution_cells(row, x, settings.form, say) for row in solutions.itertuples()],
            _solution_note(result, say),
            main=_MOST_IN_SENTENCES < len(solutions) <= _MOST_IN_SUMMARY,
        )


def _prediction_notes(predictions: Any, say: Language) -> Iterator[str]:
    if (predictions.extrapolated & ~predictions.misfit).any():
        yield say("† Outside the range of the data.")
    if predictions.misfit.any():
        yield say("‡ No prediction, as the curve does not follow the data there.")


def predictor_value(result: Polynomial, name: str, value: float, say: Language) -> str:
    """Writes a predictor's value: a typed one as it is, a mean rounded to suit the spread."""
    spread = result.tables["predictors"].set_index("predictor").sd[name]
    form = result.settings.form_of(name)
    write = three_digits_of(3 * spread, say, form)
    return typed(value, say, form) if round(value, write.decimals + 1) == value else write(value)


def _solution_cells(row: Any, x: Scale, form: Form, say: Language) -> list[str]:
    found = say("not reached") if row.status == "none" else x(row.estimate)
    return [typed(row.target, say, form), found, x.interval(row.conf_low, row.conf_high)]


def first_predictor_scale(result: Polynomial, say: Language) -> Scale:
    first = result.tables["predictors"].iloc[0]
    return three_digits_of(first.sd, say, result.settings.form_of(first.predictor))


def _solution_note(result: Polynomial, say: Language) -> str:
    notes = []
    if len(result.tables["predictors"]) > 1:
        notes.append(say("The other predictors are held at their means."))
    if result.tables["solutions"][["conf_low", "conf_high"]].abs().eq(math.inf).any(axis=None):
        notes.append(say("An end of ∞ means that the interval reaches past the data on that side."))
    return " ".join(notes)
