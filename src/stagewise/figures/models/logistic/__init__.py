"""The figures of a logistic regression."""

from stagewise.figures.canvas import Plot
from stagewise.figures.models.logistic.checks import influence_plot, performance_plot
from stagewise.figures.models.logistic.odds import odds_plots
from stagewise.figures.models.logistic.probability import probability_plot
from stagewise.wording.language import Language
from stagewise.wording.models.logistic.terms import LogisticResult


def plots(result: LogisticResult, say: Language) -> list[Plot]:
    effects = [probability_plot(result, say), *odds_plots(result, say)]
    if len(result.tables["predictor_tests"]) > 2:
        effects.reverse()
    return [*effects, performance_plot(result, say), influence_plot(result, say)]
