"""The figures of a trend."""

from stagewise.analyses.trend.figures.courses import course_plot, subjects_plot
from stagewise.analyses.trend.figures.means import means_plot
from stagewise.analyses.trend.wording.levels import Trend
from stagewise.plots.canvas import Plot
from stagewise.plots.regression import residual_plots
from stagewise.text.language import Language
from stagewise.text.models.names import label, titled_with


def plots(result: Trend, say: Language) -> list[Plot]:
    if "mixed_model" in result.tables:
        found = [course_plot(result, say), subjects_plot(result, say)]
    else:
        found = [means_plot(result, say)]
    found += residual_plots(result.tables["observations"], say, result.settings.form)
    return titled_with(label(result.settings, result.settings.outcome), found, say)
