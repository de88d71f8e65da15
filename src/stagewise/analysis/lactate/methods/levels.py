"""Methods that ask where the curve reaches a lactate level."""

from stagewise.analysis.lactate.curves.solving import TINY
from stagewise.analysis.lactate.methods.answer import Answer, line
from stagewise.analysis.lactate.methods.tangents import lt_ratio
from stagewise.analysis.lactate.stages import Stages
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Floats


def fixed(stages: Stages, level: float) -> Answer:
    return _reaching(stages, stages.each(level))


def baseline(stages: Stages, rise: float) -> Answer:
    return _rising_from(stages, stages.curve.grid[0], stages.baseline, rise)


def dickhuth(stages: Stages) -> Answer:
    start = lt_ratio(stages).intensity
    stages.need_support(stages.curve, start[0])
    return _rising_from(stages, start[0], stages.curve.height(start), 1.5)


def _rising_from(stages: Stages, load: float, base: Floats, rise: float) -> Answer:
    answer = _reaching(stages, base + rise)
    found = answer.intensity[0]
    step = line([load, found, found], [base[0], base[0], base[0] + rise])
    return Answer(answer.intensity, (*answer.construction, step))


def _reaching(stages: Stages, levels: Floats) -> Answer:
    curve, level, highest = stages.curve, float(levels[0]), float(stages.measured.max())
    if level > highest + TINY:
        raise CannotAnswerError("not_reached", level=round(level, 2), highest=highest)
    found = curve.reaches(levels)
    if found[0] > stages.loads[-1] + TINY:
        raise CannotAnswerError("curve_not_reaching", level=round(level, 2))
    if found[0] < stages.loads[0] - TINY:
        raise CannotAnswerError("above_from_start", level=round(level, 2))
    return Answer(found, (line([stages.loads[0], found[0]], [level, level]),))
