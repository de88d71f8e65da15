"""A polynomial in several predictors, in words and tables."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from stagewise.analyses.polynomial.wording.readings import Polynomial, predictor_value
from stagewise.stats.significance import ALPHA
from stagewise.text.language import Language
from stagewise.text.models.names import capitalised, higher_or_lower, label, power_name
from stagewise.text.models.power_curve import (
    chosen_p_method,
    evidence,
    mixed_evidence,
    steps_tables,
)
from stagewise.text.models.regression import coefficient_cells, coefficient_header, slope_scale
from stagewise.text.models.significance import f_text
from stagewise.text.prose import TextTable

_MOST_IN_SUMMARY = 15


def block_names(result: Polynomial, say: Language) -> list[str]:
    steps = result.tables["steps"]
    known = {"linear": say("Linear terms"), "squares": say("Squares"), "cubes": say("Cubes")}
    known["interactions"] = say("Interactions")
    return [known.get(step.block) or say("Power {n}", n=step.degree) for step in steps.itertuples()]


def _is_plain(result: Polynomial) -> bool:
    """Whether this is a multiple regression without powers or products."""
    return len(result.tables["steps"]) == 1


def headline(result: Polynomial, say: Language) -> str:
    settings, tables = result.settings, result.tables
    model, steps = tables["model"].iloc[0], tables["steps"]
    values = {
        "names": say.join(label(settings, name) for name in tables["predictors"].predictor),
        "outcome": label(settings, settings.outcome),
        "p": evidence(model, say),
    }
    if model.p_value >= ALPHA:
        return say("There was no evidence that {outcome} varied with {names}, {p}.", **values)
    if doubt := mixed_evidence(model, values["outcome"], values["names"], say):
        return doubt
    share = say.percent(100 * model.sum_sq / model.total_sum_sq)
    overall = say(
        "Together, {names} accounted for {share} of the variation in {outcome}, {p}.",
        share=share,
        **values,
    )
    if not model.residual_sd or "slices" not in tables:
        return overall
    if _is_plain(result):
        return " ".join([overall, *_directions(result, say)])
    if (p := steps.p_value.iloc[-1]) < ALPHA:
        return f"{overall} " + say("The slope of one depended on another, {p}.", p=say.p_is(p))
    if math.isnan(p):
        return overall
    return f"{overall} " + say("There was no evidence that they interacted, {p}.", p=say.p_is(p))


def _directions(result: Polynomial, say: Language) -> Iterator[str]:
    settings, slopes = result.settings, _linear(result)
    if len(clear := slopes[slopes.p_value < ALPHA]):
        ends = (
            higher_or_lower(label(settings, r.predictor), r.estimate, say)
            for r in clear.itertuples()
        )
        yield say(
            "With the other predictors held equal, {outcome} was higher with {values}.",
            outcome=label(settings, settings.outcome),
            values=say.join(ends),
        )


def details(result: Polynomial, say: Language) -> Iterator[str]:
    settings, tables = result.settings, result.tables
    if not tables["model"].residual_sd[0]:
        return
    slopes = []
    for row in _linear(result).itertuples():
        write, name = slope_scale(row, say, settings.form), label(settings, row.predictor)
        slopes.append(f"{name} {write(row.estimate)} {write.interval(row.conf_low, row.conf_high)}")
    yield say(
        "With straight lines only, the slopes and their 95% intervals were: {slopes}.",
        slopes=say.join(slopes),
    )
    if len(steps := tables["steps"]) > 2 and not math.isnan(steps.p_value[1]):
        squares = steps.iloc[1]
        if squares.p_value < ALPHA:
            yield say("Adding the squares improved the fit, {test}.", test=f_text(squares, say))
        else:
            yield say(
                "There was no evidence that the squares improved the fit, {test}.",
                test=f_text(squares, say),
            )
    if not _is_plain(result):
        yield say(
            "The final model holds the powers up to {degree} and the products of pairs.",
            degree=int(tables["model"].degree[0]),
        )


def methods(result: Polynomial, say: Language) -> Iterator[str]:
    yield say(
        "Predictors were centred on their means and entered in blocks: the linear terms, each "
        "power up to {most}, then the products of pairs (Cohen et al., 2003). Each block was "
        "tested against the error of its own model.",
        most=int(result.tables["model"].max_degree[0]),
    )
    if result.settings.max_degree:
        yield say(
            "The final model kept a block of powers if it was significant at α = .05, alone or "
            "together with the next."
        )
        yield chosen_p_method(say)


def _linear(result: Polynomial) -> Any:
    coefficients = result.tables["block_coefficients"]
    return coefficients[(coefficients.block == "linear") & (coefficients.power > 0)]


def text_tables(result: Polynomial, say: Language) -> Iterator[TextTable]:
    yield _simple_effects(result, say)
    for table in steps_tables(result.tables, block_names(result, say), say):
        yield replace(table, main=table.main and not _is_plain(result))
    if not _is_plain(result):
        yield _coefficients(result, "centred", say)
        yield _simple_slopes(result, say)
    yield _coefficients(result, "raw", say)


def _simple_effects(result: Polynomial, say: Language) -> TextTable:
    pairs = zip(
        result.tables["simple_effects"].itertuples(), _linear(result).itertuples(), strict=True
    )
    return TextTable(
        "simple_effects",
        say("Straight-line effects of the predictors"),
        [say("Predictor"), say("Model"), *coefficient_header(say)],
        [
            row
            for alone, together in pairs
            for row in (
                [
                    capitalised(label(result.settings, alone.predictor)),
                    say("Alone"),
                    *coefficient_cells(alone, say),
                ],
                ["", say("With the others"), *coefficient_cells(together, say)],
            )
        ],
        say("B is the change in the outcome for each unit of the predictor."),
        text_columns=2,
        main=True,
    )


def _coefficients(result: Polynomial, form: str, say: Language) -> TextTable:
    settings, tables = result.settings, result.tables
    terms = tables["coefficients"][tables["coefficients"].form == form]

    def name(row: Any) -> str:
        first = capitalised(power_name(label(settings, row.predictor), row.power, say))
        return f"{first} × {label(settings, row.times)}" if row.times else first

    if form == "centred":
        title = say("Coefficients of the final model, centred")
        means = tables["predictors"].itertuples()
        note = say(
            "Each predictor is taken less its mean: {means}. A linear term is the slope with all "
            "predictors at their means. VIF is the variance inflation factor.",
            means=say.join(f"{label(settings, p.predictor)} {say.estimate(p.mean)}" for p in means),
        )
    else:
        title = say("Coefficients of the final model, raw")
        note = say(
            "A linear term is the slope with all predictors at zero, which may lie far outside "
            "the data."
        )
    return TextTable(
        f"coefficients_{form}",
        title,
        [say("Term"), *coefficient_header(say), "VIF"],
        [[name(r), *coefficient_cells(r, say), say.number(r.vif, 2)] for r in terms.itertuples()],
        "" if _is_plain(result) else note,
        main=form == "centred" and len(terms) <= _MOST_IN_SUMMARY,
    )


def _simple_slopes(result: Polynomial, say: Language) -> TextTable:
    settings = result.settings
    return TextTable(
        "simple_slopes",
        say("Simple slopes"),
        [say("Predictor"), say("Held at"), *coefficient_header(say)],
        [
            [
                label(settings, row.predictor),
                f"{label(settings, row.moderator)} = "
                + predictor_value(result, row.moderator, row.held_at, say),
                *coefficient_cells(row, say),
            ]
            for row in result.tables["simple_slopes"].itertuples()
        ],
        say(
            "Each predictor's slope at its own mean, at low, middle and high values of the "
            "predictor with which it interacts most. Any others are held at their means."
        ),
        text_columns=2,
    )
