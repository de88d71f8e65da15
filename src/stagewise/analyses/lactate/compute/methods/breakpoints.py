"""Methods that fit straight lines to the samples and ask where they meet."""

from functools import lru_cache

import numpy as np

from stagewise.analyses.lactate.compute.curves.axis import Axis
from stagewise.analyses.lactate.compute.curves.solving import TINY, first_lowest
from stagewise.analyses.lactate.compute.methods.answer import Answer, inside
from stagewise.analyses.lactate.compute.stages import Stages
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError


# Several methods start from one fit, so the last test's is kept.
@lru_cache(maxsize=1)
def log_log(stages: Stages) -> Answer:
    stages.need(5)
    if stages.x[0] <= 0 or stages.measured.min() <= 0:
        raise CannotAnswerError("no_logarithm")
    x, y = np.log(stages.x), np.log(np.maximum(stages.y, min(0.1, stages.measured.min())))
    shared = stages.loads[2:-2, None]
    level1, slope1, misfit1 = _lines(x, y, (stages.x <= shared).astype(float))
    level2, slope2, misfit2 = _lines(x, y, (stages.x >= shared).astype(float))
    best = np.arange(stages.rows), first_lowest((misfit1 + misfit2).T, 1e-10)
    bend = slope2[best] - slope1[best]
    meet = (level1[best] - level2[best]) / np.where(bend > TINY, bend, np.nan)
    inside(meet, "no_bend")
    found = np.where(meet < x[0], -np.inf, np.exp(np.minimum(meet, x[-1])))
    found[meet > x[-1]] = np.inf
    inside(found, "bend_outside")

    # Straight in the logarithms, the lines are curved where they are drawn.
    loads = np.concatenate([np.linspace(x[0], meet[0], 12), np.linspace(meet[0], x[-1], 12)[1:]])
    logs = level1[best][0] + slope1[best][0] * loads + bend[0] * np.maximum(loads - meet[0], 0)
    return Answer(found, ((np.exp(loads), np.exp(logs)),))


def _lines(x: Floats, y: Floats, members: Floats) -> tuple[Floats, Floats, Floats]:
    """Intercept, slope and residual sum for each row of `y` and each set of samples."""
    count = members.sum(axis=1)
    mean_x, mean_y = members @ x / count, y @ members.T / count
    centred = members * (x - mean_x[:, None])
    spread = (centred**2).sum(axis=1)
    slope = y @ centred.T / spread
    misfit = y**2 @ members.T - count * mean_y**2 - slope**2 * spread
    return mean_y - slope * mean_x, slope, misfit


def turn_point(stages: Stages, which: int) -> Answer:
    stages.need(6)
    breaks, bends, drawn = _three_segments(stages)
    found = inside(np.where(bends[:, which] > 1e-6, breaks[:, which], np.nan), "no_bend")
    loads = stages.x[0] + (stages.x[-1] - stages.x[0]) * np.array([0, *breaks[0], 1])
    return Answer(loads[0] + (loads[-1] - loads[0]) * found, ((loads, drawn),))


@lru_cache(maxsize=16)
def _candidates(axis: Axis) -> tuple[Floats, Floats, Floats, Floats, Floats]:
    """For each pair of breaks: where they may lie, and the matrices of the fit."""
    t, nodes = axis.t, axis.scaled(axis.loads)
    # Even spots are stages, odd ones the gaps between. Each segment keeps two stages or more.
    spots = range(2, 2 * len(nodes) - 3)
    pairs = np.array([(a, b) for a in spots for b in spots if b // 2 > (a + 1) // 2])
    start, free = nodes[pairs // 2], pairs % 2
    width = nodes[(pairs + 1) // 2] - start

    # After each break the slope changes. A free break may also jump, which moves the meeting point.
    past = t[:, None] - start[:, None]
    ends = np.broadcast_to(np.vander(t, 2), past.shape)
    design = np.concatenate([ends, np.maximum(past, 0), (past > 0) * free[:, None]], axis=2)
    normal = design.mT @ design
    normal[:, [4, 5], [4, 5]] += 1 - free
    return start, free, width, design, np.linalg.pinv(normal, hermitian=True) @ design.mT


@lru_cache(maxsize=1)
def _three_segments(stages: Stages) -> tuple[Floats, Floats, Floats]:
    """Each row's two breaks and changes of slope, and the first row's line at its four corners.

    Hudson 1966: a break lies on a stage or between two. Between two, the lines on either side
    are the separate least-squares lines, provided that they meet there. So a finite list of
    linear fits holds the exact optimum.
    """
    start, free, width, design, solver = _candidates(stages.axis)

    def best_fits(y: Floats) -> Floats:
        """For each row: slope, intercept, the two changes of slope and the two breaks."""
        weights = solver @ y.T
        explained = np.einsum("pkr,pkr->pr", weights, design.mT @ y.T)
        bends = weights[:, 2:4]
        shift = -weights[:, 4:] / np.where(np.abs(bends) > TINY, bends, TINY) * free[:, :, None]
        meets = ((shift >= 0) & (shift <= width[:, :, None])).all(axis=1)
        best, rows = first_lowest(np.where(meets, -explained, np.inf), 1e-8), np.arange(len(y))
        return np.hstack([weights[best, :4, rows], start[best] + shift[best, :, rows]])

    # A long test has thousands of pairs, so its rows are taken a few at a time.
    blocks = np.array_split(stages.y, 1 + len(start) * stages.rows // 50_000)
    first_line, bends, breaks = np.hsplit(np.vstack([best_fits(y) for y in blocks]), 3)
    corners = np.array([0, *breaks[0], 1])
    hinges = np.maximum(corners[:, None] - breaks[0], 0) @ bends[0]
    return breaks, bends, np.vander(corners, 2) @ first_line[0] + hinges
