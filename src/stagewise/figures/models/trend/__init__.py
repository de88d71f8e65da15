"""The figures of a trend."""

from stagewise.figures.canvas import Plot
from stagewise.figures.models.regression import residual_plots
from stagewise.figures.models.trend.courses import course_plot, subjects_plot
from stagewise.figures.models.trend.means import means_plot
from stagewise.wording.language import Language
from stagewise.wording.models.names import label, naming
from stagewise.wording.models.trend.levels import Trend


def plots(result: Trend, say: Language) -> list[Plot]:
    if "mixed_model" in result.tables:
        found = [course_plot(result, say), subjects_plot(result, say)]
    else:
        found = [means_plot(result, say)]
    found += residual_plots(result.tables["observations"], say)
    return naming(label(result.settings, result.settings.outcome), found, say)
