"""A trend across independent rows, in words."""

from collections.abc import Iterator

from stagewise.analyses.trend.wording import levels
from stagewise.analyses.trend.wording.independent_tables import (
    components_method,
    has_curve,
    outcome_label,
    text_tables,
)
from stagewise.analyses.trend.wording.levels import Trend
from stagewise.stats.significance import ALPHA
from stagewise.text.language import NBSP, Language
from stagewise.text.models import imputation, power_curve
from stagewise.text.models.caveats import rows_used, with_caveats
from stagewise.text.models.covariates import adjustment_method, adjustment_sentence
from stagewise.text.models.mean_change import tested_estimate
from stagewise.text.models.names import Quantity, label, quantity, titled_with
from stagewise.text.models.references import COHEN
from stagewise.text.models.regression import outcome_scale
from stagewise.text.models.scales import three_digits_of
from stagewise.text.models.significance import f_text
from stagewise.text.prose import Prose

# A longer table of levels is of more use as its CSV file.
_MOST_ROWS = 100


def describe(result: Trend, say: Language) -> Prose:
    settings, tables = result.settings, result.tables
    used = rows_used(int(tables["levels"].n.sum()), tables["dropped"], settings, say)
    paragraphs = [" ".join([used, *_differences(result, say)])]
    if imputation.count(result):
        paragraphs += _deviation(result, say)
    elif "linearity" in tables:
        curve = [
            power_curve.choice(tables, say),
            *power_curve.fit_sentences(tables, say, settings.form),
        ]
        # The advice cites the test of the departure, which needs scatter within levels.
        if departure := list(_deviation(result, say)):
            curve += [*departure, _advice(result, say)]
        paragraphs.append(" ".join(curve))
    shown = [table for table in text_tables(result, say) if len(table.rows) <= _MOST_ROWS]
    return Prose(
        levels.title(result, say),
        with_caveats(" ".join(_headline(result, say)), result, say),
        paragraphs,
        titled_with(outcome_label(result), shown, say),
        " ".join(_methods(result, say)),
        [COHEN] if has_curve(result) else imputation.references(result),
    )


def _headline(result: Trend, say: Language) -> Iterator[str]:
    if imputation.count(result):
        yield _slope(result, "totals", say)
        yield imputation.how_many(result, say)
        yield say("Without imputation: {result}", result=_slope(result, "without_imputed", say))
    else:
        yield _of_curve(result, say)
    yield from adjustment_sentence(result, say)


def _slope(result: Trend, table: str, say: Language) -> str:
    settings, (slope, between) = result.settings, result.tables[table].itertuples()
    write = three_digits_of(3 * (slope.conf_high - slope.conf_low), say, settings.form)
    return say(
        "For each unit of {predictor}, the slope of {outcome} was {slope}; between levels, {p}.",
        predictor=label(settings, settings.predictor),
        outcome=quantity(settings, settings.outcome).name,
        slope=tested_estimate(slope, result, write),
        p=say.p_is(between.p_value),
    )


def _of_curve(result: Trend, say: Language) -> str:
    settings, tables = result.settings, result.tables
    outcome, predictor = label(settings, settings.outcome), label(settings, settings.predictor)
    names, model = levels.level_names(result, say), tables["model"].iloc[0]
    between = tables["anova"].iloc[0]
    if (
        between.p_value < ALPHA
        and not _curve_describes_means(result)
        and tables["levels"]["mean"].count()
    ):
        means, value = (
            tables["levels"].set_index("score")["mean"].dropna(),
            outcome_scale(model, say, settings.form),
        )
        return say(
            "The mean of {outcome} differed across {predictor}, {p}. It was lowest at {lowest} "
            "({low}) and highest at {highest} ({high}).",
            outcome=outcome,
            predictor=predictor,
            p=say.p_is(between.p_value),
            lowest=names[means.idxmin()],
            low=value(means.min()),
            highest=names[means.idxmax()],
            high=value(means.max()),
        )
    # Levels that are words take no unit.
    x = (
        quantity(settings, settings.predictor)
        if levels.are_numbers(result)
        else Quantity(predictor)
    )
    y = quantity(settings, settings.outcome)
    return power_curve.headline(tables, y, x, say, names.__getitem__)


def _curve_describes_means(result: Trend) -> bool:
    model = result.tables["model"].iloc[0]
    if not model.degree or model.advice in ("dummy", "two_levels"):
        return False
    return not result.tables["lack_of_fit"].set_index("degree").p_value[model.degree] < ALPHA


def _differences(result: Trend, say: Language) -> Iterator[str]:
    between = result.tables["anova"].iloc[0]
    test = f_text(between, say)
    if between.eta_squared >= 0:
        test += f", η²{NBSP}={NBSP}{say.bounded(between.eta_squared)}"
    values = {"n": len(result.tables["levels"]), "test": test}
    if between.p_value < ALPHA:
        yield say("The {n} level means differed, {test}.", **values)
    elif between.p_value >= ALPHA:
        yield say(
            "Taken without their order, the {n} level means showed no evidence of a difference, "
            "{test}.",
            **values,
        )


def _deviation(result: Trend, say: Language) -> Iterator[str]:
    if "linearity" not in result.tables:
        return
    deviation = result.tables["anova"].iloc[-1]
    test = f_text(deviation, say)
    if deviation.p_value < ALPHA:
        yield say("The means departed from a straight line, {test}.", test=test)
    elif deviation.p_value >= ALPHA:
        yield say("There was no evidence of a departure from a straight line, {test}.", test=test)


def _advice(result: Trend, say: Language) -> str:
    model = result.tables["model"].iloc[0]
    predictor = label(result.settings, result.settings.predictor)
    if model.advice == "linear":
        return say(
            "The departure is also small (F < 2), so a single linear term can stand for "
            "{predictor} in further models.",
            predictor=predictor,
        )
    if model.advice == "polynomial":
        return say(
            "A polynomial of degree {degree} in {predictor} describes the means better than a "
            "single linear term, and shows no evidence of lack of fit.",
            predictor=predictor,
            degree=int(model.advised_degree),
        )
    return say(
        "Neither a line nor a simple curve describes the means, so {predictor} is best taken as "
        "categories (dummy coding).",
        predictor=predictor,
    )


def _methods(result: Trend, say: Language) -> Iterator[str]:
    settings = result.settings
    yield say(
        "The means of {outcome} were compared across {predictor} by one-way ANOVA, with rows taken "
        "as independent and errors as normal with equal variance.",
        outcome=label(settings, settings.outcome),
        predictor=label(settings, settings.predictor),
    )
    yield from adjustment_method(result, say)
    yield levels.scores_method(result, say)
    yield from imputation.methods(result, label(settings, settings.outcome), say)
    if "linearity" in result.tables:
        yield say(
            "The differences were split into a linear trend and the deviation from it. These and "
            "lack of fit were tested against the error within levels."
        )
        yield components_method(say)
    if has_curve(result):
        yield power_curve.choice_method(result.tables, say)
