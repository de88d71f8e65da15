"""The tables of a trend across independent rows."""

from collections.abc import Iterator
from dataclasses import replace

from stagewise.analyses.trend.wording import levels
from stagewise.analyses.trend.wording.levels import MOST_IN_SUMMARY, Trend
from stagewise.text.language import Language
from stagewise.text.models import imputation, power_curve
from stagewise.text.models.covariates import adjustment_note, covariate_rows, term_header
from stagewise.text.models.names import capitalised, degree_name, label
from stagewise.text.models.regression import outcome_scale
from stagewise.text.models.significance import degrees, f_cells
from stagewise.text.prose import TextTable


def outcome_label(result: Trend) -> str:
    return label(result.settings, result.settings.outcome)


def has_curve(result: Trend) -> bool:
    """Whether a curve is shown. Chosen on measured values alone, it is not beside imputed ones."""
    return "linearity" in result.tables and not imputation.count(result)


def components_method(say: Language) -> str:
    return say(
        "Orthogonal polynomial components were formed for the real spacing, weighted by cell size "
        "and unweighted."
    )


def text_tables(result: Trend, say: Language) -> Iterator[TextTable]:
    settings, tables = result.settings, result.tables
    names = levels.level_names(result, say)
    value = outcome_scale(tables["model"].iloc[0], say, settings.form)
    outcome, predictor = label(settings, settings.outcome), label(settings, settings.predictor)
    notes = [adjustment_note(result, say), imputation.table_note(result, say)]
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
    yield _anova(result, say).with_notes(*notes)
    if rows := covariate_rows(result, say):
        yield TextTable("covariates", say("Covariates"), term_header(say), rows)
    if "linearity" not in tables:
        return
    if has_curve(result):
        yield _linearity(result, say)
    yield replace(_components(result, say), method=components_method(say)).with_notes(*notes)
    weights = dict(list(tables["weights"].groupby("weighting")))
    title = say("Weights of the components of {outcome}", outcome=outcome)
    yield levels.weights_table(weights["weighted"], names, "weights", title, say)
    if tables["levels"].n.nunique() > 1:
        title = say("Weights of the unweighted components")
        yield levels.weights_table(weights["unweighted"], names, "unweighted_weights", title, say)
    if not has_curve(result):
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
        ]
        for row in anova.itertuples()
    ]
    error = anova.iloc[0]
    within = [say.estimate(error.error_sum_sq), degrees(error.error_df, say)]
    rows.append([say("Within levels"), *within, say.estimate(error.error_mean_sq), *[""] * 3])
    header = [say("Source"), "SS", "df", "MS", "F", "p", "η²"]
    title = say("Analysis of variance of {outcome}", outcome=outcome_label(result))
    if imputation.count(result):
        rows = [[sources[row.term], *f_cells(row, say)] for row in anova.itertuples()]
        return TextTable("anova", title, [say("Source"), "df", "F", "p"], rows, main=True)
    note = say("The linear trend and the deviation add up to the differences between levels.")
    return TextTable("anova", title, header, rows, note if len(anova) > 1 else "", main=True)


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
        say("Polynomial components of {outcome}", outcome=outcome_label(result)),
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
