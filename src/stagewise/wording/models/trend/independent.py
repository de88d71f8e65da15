"""A trend across independent rows, in words and tables."""

from collections.abc import Iterator

from stagewise.analysis.models.least_squares import ALPHA
from stagewise.wording.language import NBSP, Language
from stagewise.wording.models import imputation, over_time, power_curve
from stagewise.wording.models.common import (
    Quantity,
    capitalised,
    degrees,
    label,
    naming,
    noting_doubts,
    quantity,
    rows_used,
)
from stagewise.wording.models.regression import (
    degree_name,
    f_cells,
    f_of,
    outcome_scale,
    three_digits_of,
)
from stagewise.wording.models.trend import levels
from stagewise.wording.models.trend.levels import MOST_IN_SUMMARY, Trend
from stagewise.wording.prose import Prose, TextTable

# A longer table of levels is of more use as its CSV file.
_MOST_ROWS = 100


def describe(result: Trend, say: Language) -> Prose:
    settings, tables = result.settings, result.tables
    used = rows_used(int(tables["levels"].n.sum()), tables["dropped"], settings, say)
    paragraphs = [" ".join([used, *_differences(result, say)])]
    if imputation.count(result):
        paragraphs += _deviation(result, say)
    elif "linearity" in tables:
        curve = [power_curve.choice(tables, say), *power_curve.fit_sentences(tables, say)]
        # The advice cites the test of the departure, which needs scatter within levels.
        if departure := list(_deviation(result, say)):
            curve += [*departure, _advice(result, say)]
        paragraphs.append(" ".join(curve))
    shown = [table for table in _text_tables(result, say) if len(table.rows) <= _MOST_ROWS]
    return Prose(
        levels.title(result, say),
        noting_doubts(" ".join(_headline(result, say)), result, say),
        paragraphs,
        naming(_outcome(result), shown, say),
        " ".join(_methods(result, say)),
        [power_curve.COHEN] if _has_curve(result) else imputation.references(result),
    )


def _outcome(result: Trend) -> str:
    return label(result.settings, result.settings.outcome)


def _has_curve(result: Trend) -> bool:
    """A curve is chosen on measured values alone, so it is not shown beside imputed ones."""
    return "linearity" in result.tables and not imputation.count(result)


def _headline(result: Trend, say: Language) -> Iterator[str]:
    if imputation.count(result):
        yield _slope(result, "totals", say)
        yield imputation.how_many(result, say)
        yield say("Without imputation: {result}", result=_slope(result, "without_imputed", say))
    else:
        yield _of_curve(result, say)
    yield from over_time.adjustment_sentence(result, say)


def _slope(result: Trend, table: str, say: Language) -> str:
    settings, (slope, between) = result.settings, result.tables[table].itertuples()
    write = three_digits_of(3 * (slope.conf_high - slope.conf_low), say)
    return say(
        "For each unit of {predictor}, the slope of {outcome} was {slope}; between levels, {p}.",
        predictor=label(settings, settings.predictor),
        outcome=quantity(settings, settings.outcome).name,
        slope=imputation.estimate(slope, result, write),
        p=say.p_is(between.p_value),
    )


def _of_curve(result: Trend, say: Language) -> str:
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
    test = f_of(between, say)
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
    yield from over_time.adjustment_method(result, say)
    yield levels.scores_method(result, say)
    yield from imputation.methods(result, label(settings, settings.outcome), say)
    if "linearity" in result.tables:
        yield say(
            "The differences were split into a linear trend and the deviation from it, and into "
            "orthogonal polynomial components for the real spacing, weighted by cell size and "
            "unweighted. These and lack of fit were tested against the error within levels."
        )
    if _has_curve(result):
        yield power_curve.choice_method(result.tables, say)


def _text_tables(result: Trend, say: Language) -> Iterator[TextTable]:
    settings, tables = result.settings, result.tables
    names, value = levels.level_names(result, say), outcome_scale(tables["model"].iloc[0], say)
    outcome, predictor = label(settings, settings.outcome), label(settings, settings.predictor)
    notes = [over_time.adjustment_note(result, say), imputation.table_note(result, say)]
    yield TextTable(
        "means",
        say("Means of {outcome} at each level", outcome=outcome),
        [capitalised(predictor), "n", "M", "SD", say("95% CI")],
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
        main=len(names) <= MOST_IN_SUMMARY,
    ).with_notes(say("The intervals use the ANOVA's error within levels."), *notes)
    anova = _anova(result, say)
    yield anova.with_notes(anova.note, *notes)
    if rows := over_time.covariate_rows(result, say):
        yield TextTable("covariates", say("Covariates"), over_time.coefficient_header(say), rows)
    if "linearity" not in tables:
        return
    if _has_curve(result):
        yield _linearity(result, say)
    components = _components(result, say)
    yield components.with_notes(components.note, *notes)
    weights = dict(list(tables["weights"].groupby("weighting")))
    title = say("Weights of the components of {outcome}", outcome=outcome)
    yield levels.weights_table(weights["weighted"], names, "weights", title, say)
    if tables["levels"].n.nunique() > 1:
        title = say("Weights of the unweighted components")
        yield levels.weights_table(weights["unweighted"], names, "unweighted_weights", title, say)
    if not _has_curve(result):
        return
    yield from power_curve.curve_tables(tables, predictor, say)
    yield TextTable(
        "predictions",
        say("The fitted curve at each level"),
        [capitalised(predictor), *power_curve.prediction_header(say)],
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
    title = say("Analysis of variance of {outcome}", outcome=_outcome(result))
    if imputation.count(result):
        rows = [[sources[row.term], *f_cells(row, say)] for row in anova.itertuples()]
        return TextTable("anova", title, [say("Source"), "df", "F", "p"], rows, main=True)
    note = say("The linear trend and the deviation add up to the differences between levels.")
    return TextTable(
        "anova",
        title,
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
        say("Polynomial components of {outcome}", outcome=_outcome(result)),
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
        else say("Weighted components count each row equally, and unweighted ones each level."),
    )
