"""A polynomial in one predictor, and hierarchical entry, in words and tables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

import pandas as pd

from stagewise.spec.model import Form
from stagewise.stats.significance import ALPHA
from stagewise.text.language import NBSP, Language
from stagewise.text.models.names import Quantity, degree_name, power_name
from stagewise.text.models.regression import (
    coefficient_cells,
    coefficient_header,
    outcome_scale,
    slope_scale,
)
from stagewise.text.models.scales import Scale, three_digits_of
from stagewise.text.models.significance import degrees, f_cells, f_text
from stagewise.text.prose import TextTable

Tables = Mapping[str, pd.DataFrame]


def headline(
    tables: Tables,
    outcome: Quantity,
    predictor: Quantity,
    say: Language,
    at: Callable[[float], str],
) -> str:
    """Says how the outcome varies along the curve. `at` writes a value of the predictor."""
    model = tables["model"].iloc[0]
    test = model if model.degree else tables["steps"].iloc[0]
    names = {"outcome": outcome.name, "predictor": predictor.name, "p": evidence(test, say)}
    if not model.degree or model.p_value >= ALPHA:
        return _no_trend(tables, names, say)
    if doubt := mixed_evidence(model, outcome.name, predictor.name, say):
        return doubt
    value = outcome_scale(model, say, outcome.form)
    first, last = tables["curve"].iloc[[0, -1]].itertuples()
    if model.degree > 1:
        found = say("On average, {outcome} varied with {predictor}, {p}.", **names)
    elif last.estimate > first.estimate:
        found = say("On average, {outcome} rose with {predictor}, {p}.", **names)
    else:
        found = say("On average, {outcome} fell with {predictor}, {p}.", **names)
    ends = say(
        "The model expects {start} where {predictor} is {first}, and {end} where it is {last}.",
        predictor=predictor.name,
        start=outcome.of(value(first.estimate)),
        first=predictor.of(at(first.x)),
        end=outcome.of(value(last.estimate)),
        last=predictor.of(at(last.x)),
    )
    return " ".join([found, ends, *_turns(tables, outcome, predictor, say)])


def _no_trend(tables: Tables, names: Mapping[str, str], say: Language) -> str:
    """Owns up to a power that is significant by itself, since the table of steps shows it."""
    steps, model = tables["steps"], tables["model"].iloc[0]
    powers = [power for power, p in enumerate(steps["p_value"], 1) if p < ALPHA]
    if not powers:
        return say("There was no evidence of a trend in {outcome} with {predictor}, {p}.", **names)
    alone = {"power": powers[0], "alone": say.p_is(steps["p_value"].iloc[powers[0] - 1])}
    if model.degree:
        return say(
            "The evidence of a trend in {outcome} with {predictor} is mixed: power {power} by "
            "itself gave {alone}, but the whole curve gave {p}.",
            **alone,
            **names,
        )
    return say(
        "The evidence of a trend in {outcome} with {predictor} is mixed: power {power} by itself "
        "gave {alone}, but a straight line gave {p} and the first two powers together {two}.",
        two=say.p_is(tables["two_term_tests"]["p_value"].iloc[0]),
        **alone,
        **names,
    )


def _turns(tables: Tables, outcome: Quantity, predictor: Quantity, say: Language) -> Iterator[str]:
    """One turn is worth a sentence. Several are better read from the figure."""
    if len(tables["turning_points"]) == 1:
        turn, curve = tables["turning_points"].iloc[0], tables["curve"]
        value = outcome_scale(tables["model"].iloc[0], say, outcome.form)
        across = three_digits_of(curve.x.max() - curve.x.min(), say, predictor.form)
        where = {"y": outcome.of(value(turn.estimate)), "x": predictor.of(across(turn.x))}
        if turn.kind == "peak":
            yield say(
                "In between it peaks at {y}, where {predictor} is about {x}.",
                predictor=predictor.name,
                **where,
            )
        else:
            yield say(
                "In between it dips to {y}, where {predictor} is about {x}.",
                predictor=predictor.name,
                **where,
            )


def _r_squared(model: Any, say: Language) -> str:
    return f"R²{NBSP}={NBSP}{say.bounded(model.r_squared, 3)}"


def evidence(model: Any, say: Language) -> str:
    """The model's p for a sentence, or R² for a perfect fit, which has none."""
    if not model.residual_sd:
        return _r_squared(model, say)
    if model.get("p_chosen", 0) > model.p_value:
        return say("{p}, allowing for the choice of degree", p=say.p_is(model.p_chosen))
    return say.p_is(model.p_value)


def mixed_evidence(model: Any, outcome: str, predictors: str, say: Language) -> str:
    """The headline of a model that is significant only while its choice is ignored."""
    if not model.p_value < ALPHA <= model.get("p_chosen", 0):
        return ""
    return say(
        "The evidence that {outcome} varied with {predictors} is weak: degree {degree} by itself "
        "gave {alone}, but it was chosen from the data, and allowing for that gives {p}.",
        outcome=outcome,
        predictors=predictors,
        degree=int(model.degree),
        alone=say.p_is(model.p_value),
        p=say.p_is(model.p_chosen),
    )


def fit_sentences(tables: Tables, say: Language, form: Form) -> Iterator[str]:
    """The figures behind the headline."""
    model = tables["model"].iloc[0]
    if model.degree and model.residual_sd:
        test = f"{_r_squared(model, say)}, {f_text(model, say)}"
        yield say("The fitted model has {test}.", test=test)
    if model.degree == 1 and "curve" in tables:
        slope = tables["coefficients"].iloc[1]
        write = slope_scale(slope, say, form)
        yield say(
            "The line's slope is {slope} for each unit of the predictor, 95% CI {interval}.",
            slope=write.signed(slope.estimate),
            interval=write.interval(slope.conf_low, slope.conf_high),
        )


def choice(tables: Tables, say: Language) -> str:
    """Says how the degree was arrived at."""
    model = tables["model"].iloc[0]
    degrees = {"degree": int(model.degree), "most": int(model.max_degree)}
    sentences = [say("Entering powers up to {most} in turn led to degree {degree}.", **degrees)]
    if model.degree_without_look_ahead < model.degree:
        pairs = tables["two_term_tests"].set_index("from_degree")
        skipped = int(model.degree_without_look_ahead)
        sentences.append(
            say(
                "Power {power} alone was not significant, but together with the next it was, "
                "{test}.",
                power=skipped + 1,
                test=f_text(pairs.loc[skipped], say),
            )
        )
    return " ".join(sentences)


def choice_method(tables: Tables, say: Language) -> str:
    entry = say(
        "Powers up to {most} were entered in turn, and each change in R² was tested against the "
        "error of its own model at α = .05 (Cohen et al., 2003). After a non-significant power, "
        "entry went on only if that power and the next were significant together.",
        most=int(tables["model"].max_degree[0]),
    )
    return f"{entry} {chosen_p_method(say)}"


def chosen_p_method(say: Language) -> str:
    return say(
        "The conclusion allows for this choice by Bonferroni's rule, with half of α for degree "
        "1, a quarter for degree 2, and so on. The tables' tests take the degree as given."
    )


def steps_tables(tables: Tables, names: Sequence[str], say: Language) -> Iterator[TextTable]:
    steps = list(zip(names, tables["steps"].itertuples(), strict=True))
    shares = attrgetter("r_squared", "adj_r_squared", "cv_r_squared", "r_squared_change")
    yield TextTable(
        "steps",
        say("Hierarchical entry of the terms"),
        [say("Step"), "R²", say("Adjusted R²"), say("Cross-validated R²"), "ΔR²", "df", "F", "p"],
        [
            [name, *(say.bounded(share, 3) for share in shares(step)), *f_cells(step, say)]
            for name, step in steps
        ],
        say(
            "Each step is tested against the error of its own model. Cross-validated R² predicts "
            "each subject from all the others; where it falls well below R², the model is "
            "overfitted."
        ),
        main=True,
    )
    errors = {"full": say("largest model"), "selected": say("chosen model")}
    errors = {key: name for key, name in errors.items() if f"statistic_{key}" in tables["steps"]}
    yield TextTable(
        "steps_final_error",
        say("The steps against the final error"),
        [say("Step"), "SS", "AIC", "BIC"]
        + [f"{symbol} ({name})" for name in errors.values() for symbol in "Fp"],
        [
            [name, say.estimate(step.sum_sq), say.number(step.aic, 1), say.number(step.bic, 1)]
            + [cell for key in errors for cell in _against(step, key, say)]
            for name, step in steps
        ],
        say(
            "The largest model has {df} error df.",
            df=degrees(tables["steps"].error_df_full[0], say),
        ),
    )
    if "two_term_tests" in tables:
        yield TextTable(
            "two_term_tests",
            say("Two powers entered together"),
            [say("Powers"), "ΔR²", "df", "F", "p"],
            [
                [
                    say.join([str(pair.to_degree - 1), str(pair.to_degree)]),
                    say.bounded(pair.r_squared_change, 3),
                    *f_cells(pair, say),
                ]
                for pair in tables["two_term_tests"].itertuples()
            ],
            say("Each pair is tested against the error of the model that includes it."),
        )


def _against(step: Any, error: str, say: Language) -> list[str]:
    statistic, p = getattr(step, f"statistic_{error}"), getattr(step, f"p_value_{error}")
    return [say.number(statistic, 2), say.p(p)]


def curve_tables(tables: Tables, predictor: str, say: Language) -> Iterator[TextTable]:
    yield from steps_tables(tables, [degree_name(d, say) for d in tables["steps"].degree], say)
    if "lack_of_fit" in tables:
        yield TextTable(
            "lack_of_fit",
            say("Lack of fit"),
            [say("Curve"), "SS", "df", "F", "p"],
            [
                [degree_name(row.degree, say), say.estimate(row.sum_sq), *f_cells(row, say)]
                for row in tables["lack_of_fit"].itertuples()
            ],
            say("How far the means lie from each curve, against the scatter within levels."),
        )
    forms = {"raw": say("Raw"), "centred": say("Centred"), "orthonormal": say("Orthonormal")}
    yield TextTable(
        "coefficients",
        say("Coefficients of the fitted curve"),
        [say("Form"), say("Term"), *coefficient_header(say)],
        [
            [
                "" if row.power else forms[row.form],
                degree_name(row.power, say)
                if row.power and row.form == "orthonormal"
                else power_name(predictor, row.power, say),
                *coefficient_cells(row, say),
            ]
            for row in tables["coefficients"].itertuples()
        ],
        say(
            "The three forms give one curve. Centred powers are those of {predictor} less its "
            "mean, {centre}. Orthonormal terms are those of R's poly(). To calculate with the "
            "coefficients, take them unrounded from the results files.",
            predictor=predictor,
            centre=say.estimate(tables["model"].centre[0]),
        ),
        text_columns=2,
    )


def prediction_cells(row: Any, value: Scale) -> list[str]:
    """A prediction's cells under `prediction_header`."""
    return [
        value(row.estimate),
        value.interval(row.conf_low, row.conf_high),
        value.interval(row.pred_low, row.pred_high),
    ]


def prediction_header(say: Language) -> list[str]:
    return [say("Fitted"), say("95% CI of the mean"), say("95% range for a new value")]
