"""The figures of a logistic regression."""

from stagewise.figures.canvas import Plot
from stagewise.figures.models.logistic.checks import influence_plot, performance_plot
from stagewise.figures.models.logistic.odds import odds_plots
from stagewise.figures.models.logistic.probability import probability_plot
from stagewise.wording.language import Language
from stagewise.wording.models.logistic.terms import LogisticResult, event_name
from stagewise.wording.models.names import naming


def plots(result: LogisticResult, say: Language) -> list[Plot]:
    curves, odds = [probability_plot(result, say)], odds_plots(result, say)
    effects = odds + curves if len(result.tables["predictor_tests"]) > 2 else curves + odds
    checks = [performance_plot(result, say), influence_plot(result, say)]
    return naming(event_name(result, say), [*effects, *checks], say)
