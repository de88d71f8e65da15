"""A trend across independent rows, in words and tables."""

from collections.abc import Iterator

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.wording.language import Language
from stagewise.wording.models import power_curve
from stagewise.wording.models.common import (
    Quantity,
    degrees,
    label,
    noting_unreached,
    quantity,
    rows_used,
)
from stagewise.wording.models.regression import degree_name, f_cells, f_of, outcome_scale
from stagewise.wording.models.trend import levels
from stagewise.wording.models.trend.levels import MOST_IN_SUMMARY, Trend
from stagewise.wording.prose import Prose, TextTable

# A longer table of levels is of more use as its CSV file.
_MOST_ROWS = 100


def describe(result: Trend, say: Language) -> Prose:
    settings, tables = result.settings, result.tables
    used = rows_used(int(tables["model"].n[0]), tables["dropped"], settings, say)
    paragraphs = [" ".join([used, *_differences(result, say)])]
    if "linearity" in tables:
        curve = [power_curve.choice(tables, say), *power_curve.fit_sentences(tables, say)]
        # The advice cites the test of the departure, which needs scatter within levels.
        if departure := list(_deviation(result, say)):
            curve += [*departure, _advice(result, say)]
        paragraphs.append(" ".join(curve))
    return Prose(
        levels.title(result, say),
        noting_unreached(_headline(result, say), result, say),
        paragraphs,
        [table for table in _text_tables(result, say) if len(table.rows) <= _MOST_ROWS],
        " ".join(_methods(result, say)),
        [power_curve.COHEN] if "linearity" in tables else [],
    )


def _headline(result: Trend, say: Language) -> str:
    settings, tables = result.settings, result.tables
    outcome, predictor = label(settings, settings.outcome), label(settings, settings.predictor)
    names, model = levels.level_names(result, say), tables["model"].iloc[0]
    between = tables["anova"].iloc[0]
    if between.p_value < ALPHA and not _curve_describes_means(result):
        means, value = tables["levels"].set_index("score")["mean"], outcome_scale(model, say)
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
    values = {
        "n": len(result.tables["levels"]),
        "test": f_of(between, say),
        "share": say.bounded(between.eta_squared),
    }
    if between.p_value < ALPHA:
        yield say("The {n} level means differed, {test}, η² = {share}.", **values)
    elif between.p_value >= ALPHA:
        yield say(
            "Taken without their order, the {n} level means showed no evidence of a difference, "
            "{test}, η² = {share}.",
            **values,
        )


def _deviation(result: Trend, say: Language) -> Iterator[str]:
    deviation = result.tables["linearity"].iloc[0]
    test = f_of(deviation, say)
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
            "A single linear term is not advised. In further models, enter {predictor} as a "
            "polynomial of degree {degree}, which shows no evidence of lack of fit.",
            predictor=predictor,
            degree=int(model.advised_degree),
        )
    return say(
        "Neither a line nor a curve simpler than the means themselves can be advised. In further "
        "models, enter {predictor} as categories (dummy coding).",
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
    yield levels.scores_method(result, say)
    if "linearity" in result.tables:
        yield say(
            "The differences were split into a linear trend and the deviation from it, and into "
            "orthogonal polynomial components for the real spacing, weighted by cell size and "
            "unweighted. These and lack of fit were tested against the error within levels."
        )
        yield power_curve.choice_method(result.tables, say)


def _text_tables(result: Trend, say: Language) -> Iterator[TextTable]:
    settings, tables = result.settings, result.tables
    names, value = levels.level_names(result, say), outcome_scale(tables["model"].iloc[0], say)
    predictor = label(settings, settings.predictor)
    yield TextTable(
        "levels",
        say("Means of {outcome} at each level", outcome=label(settings, settings.outcome)),
        [predictor, "n", "M", "SD", say("95% CI")],
        [
            [
                names[r.score],
                str(r.n),
                value(r.mean),
                value(r.sd),
                value.interval(r.conf_low, r.conf_high),
            ]
            for r in tables["levels"].itertuples()
        ],
        say("The intervals use the ANOVA's error within levels."),
        main=len(names) <= MOST_IN_SUMMARY,
    )
    yield _anova(result, say)
    if "linearity" not in tables:
        return
    yield _linearity(result, say)
    yield _components(result, say)
    weights = dict(list(tables["weights"].groupby("weighting")))
    yield levels.weights_table(
        weights["weighted"], names, "weights", say("Weights of the components"), say
    )
    if tables["levels"].n.nunique() > 1:
        title = say("Weights of the unweighted components")
        yield levels.weights_table(weights["unweighted"], names, "unweighted_weights", title, say)
    yield from power_curve.curve_tables(tables, predictor, say)
    yield TextTable(
        "predictions",
        say("The fitted curve at each level"),
        [predictor, *power_curve.prediction_header(say)],
        [
            [names[row.x], *power_curve.prediction_cells(row, value)]
            for row in tables["predictions"].itertuples()
        ],
    )


def _anova(result: Trend, say: Language) -> TextTable:
    anova = result.tables["anova"]
    sources = {
        "between": say("Between levels"),
        "linear": say("Linear trend"),
        "deviation": say("Deviation from linearity"),
    }
    rows = [
        [
            sources[row.term],
            say.estimate(row.sum_sq),
            degrees(row.df, say),
            say.estimate(row.mean_sq),
            say.number(row.statistic, 2),
            say.p(row.p_value),
            say.bounded(row.eta_squared, 3),
            say.bounded(row.omega_squared, 3),
        ]
        for row in anova.itertuples()
    ]
    error = anova.iloc[0]
    within = [say.estimate(error.error_sum_sq), degrees(error.error_df, say)]
    rows.append([say("Within levels"), *within, say.estimate(error.error_mean_sq), *[""] * 4])
    header = [say("Source"), "SS", "df", "MS", "F", "p", "η²", "ω²"]
    note = say("The linear trend and the deviation add up to the differences between levels.")
    return TextTable(
        "anova",
        say("Analysis of variance"),
        header,
        rows,
        note if len(anova) > 1 else "",
        main=True,
    )


def _linearity(result: Trend, say: Language) -> TextTable:
    row = result.tables["linearity"].iloc[0]
    dummy = [say.bounded(row.r_squared_dummy, 3), say.bounded(row.r_squared_change, 3)]
    return TextTable(
        "linearity",
        say("The regression test of linearity"),
        [say("Predictor entered as"), "R²", "ΔR²", "df", "F", "p"],
        [
            [say("A straight line"), say.bounded(row.r_squared_continuous, 3), *[""] * 4],
            [say("Categories (dummy coding)"), *dummy, *f_cells(row, say)],
        ],
        say("This is the same F test as the ANOVA's deviation from linearity."),
    )


def _components(result: Trend, say: Language) -> TextTable:
    components = result.tables["components"]
    weightings = {"weighted": say("weighted"), "unweighted": say("unweighted")}
    if balanced := result.tables["levels"].n.nunique() == 1:
        components = components[components.weighting == "weighted"]
    return TextTable(
        "components",
        say("Orthogonal polynomial components"),
        [say("Component"), say("Contrast"), "SE", "SS", "df", "F", "p"],
        [
            [
                degree_name(row.degree, say)
                + ("" if balanced else f" ({weightings[row.weighting]})"),
                *(say.estimate(value) for value in (row.estimate, row.std_error, row.sum_sq)),
                *f_cells(row, say),
            ]
            for row in components.itertuples()
        ],
        say("The levels are of equal size, so weighted and unweighted components are the same.")
        if balanced
        else say(
            "Weighted components count each row equally, and add up to the differences between "
            "levels. Unweighted components count each level equally."
        ),
    )
