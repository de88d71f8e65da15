"""The axis of a trend's levels."""

import numpy as np

from stagewise.analyses.trend.wording.levels import Trend, level_names
from stagewise.plots.frames import ticks
from stagewise.plots.labels import shorten
from stagewise.plots.panel import Limits, Ticks, padded
from stagewise.text.language import Language

_MOST_NUMBERED = 12


def level_axis(result: Trend, width: float, say: Language) -> tuple[Limits, Ticks]:
    """Limits and labels for an axis of about `width` mm, with levels at their real spacing."""
    names = level_names(result, say)
    limits = padded(names, min(0.25, max(0.06, 0.4 / (len(names) - 1))))
    if all(name == say.plain(score) for score, name in names.items()):
        many = len(names) > _MOST_NUMBERED
        return limits, ticks(limits, int(width / 18) + 2, say) if many else list(names.items())
    room = width * np.median(np.diff(list(names))) / (limits[1] - limits[0])
    return limits, [(score, shorten(name, max(room - 3, 15), 8)) for score, name in names.items()]
