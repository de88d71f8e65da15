"""The figures of a logistic regression."""

from stagewise.analyses.logistic.figures.checks import influence_plot, performance_plot
from stagewise.analyses.logistic.figures.odds import odds_plots
from stagewise.analyses.logistic.figures.probability import probability_plot
from stagewise.analyses.logistic.wording.terms import LogisticResult, event_name
from stagewise.plots.canvas import Plot
from stagewise.text.language import Language
from stagewise.text.models.names import titled_with


def plots(result: LogisticResult, say: Language) -> list[Plot]:
    curves, odds = [probability_plot(result, say)], odds_plots(result, say)
    effects = odds + curves if len(result.tables["predictor_tests"]) > 2 else curves + odds
    checks = [performance_plot(result, say), influence_plot(result, say)]
    return titled_with(event_name(result, say), [*effects, *checks], say)
