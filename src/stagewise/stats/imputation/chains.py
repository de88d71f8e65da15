"""Values for unreached thresholds: each test's own draws, weighed by what the study expects.

Alone, a test's draws know nothing of the athlete's other tests. So each level is regressed on
the others, the groups and the covariates, with coefficients drawn afresh, and a draw is picked
with the chance that this regression gives it. Levels take turns until the values settle (chained
equations). All imputations run side by side, as the first axis of each array.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from stagewise.data.censored import Draws
from stagewise.data.table import Floats

IMPUTATIONS = 40
# Of a level's values. docs/validation.md shows what happens up to these limits.
MOST_UNREACHED = 0.75
MOST_FAR = 0.2

_ROUNDS = 10
_QUANTILES = (np.arange(80) + 0.5) / 80
_MOST_NEIGHBOURS = 10
# Levels with two or three values would otherwise drive each other's missed visits out of bounds.
_MOST_SPREADS = 2
_SPARE_SUBJECTS = 2

Unreached = Mapping[tuple[int, int], Draws]
"""By subject and level."""


def overburdened_levels(values: Floats, unreached: Unreached, group: NDArray[np.intp]) -> list[int]:
    """The levels whose mean would rest more on guesses than on tests."""
    lost, far = np.zeros((2, *values.shape))
    for cell, draws in unreached.items():
        lost[cell], far[cell] = 1, draws.far
    members = np.equal.outer(np.unique(group), group)
    tested = lost + ~np.isnan(values)
    too_many = lost.sum(axis=0) > MOST_UNREACHED * tested.sum(axis=0)
    too_far = far.sum(axis=0) > MOST_FAR * tested.sum(axis=0)
    in_a_group = (members @ far > members @ tested / 2).any(axis=0)
    return [int(level) for level in np.flatnonzero(too_many | too_far | in_a_group)]


def impute(values: Floats, unreached: Unreached, between: Floats) -> Floats:
    """Copies of `values`, subjects by levels, with the unreached filled in. Without any, one copy.

    `between` is the design of groups and covariates: subjects by levels by terms.
    """
    if not unreached:
        return values[None]
    cells = sorted(unreached)
    subjects, levels = np.array(cells).T
    candidates = _candidates([unreached[cell] for cell in cells])
    start = values.copy()
    start[subjects, levels] = np.median(candidates, axis=1)
    tested = ~np.isnan(start)
    centre = _plain_fit(start, between)
    own = np.nansum(start - centre, axis=1) / np.maximum(tested.sum(axis=1), 1)
    start = np.where(tested, start - centre, own[:, None])
    limit = _MOST_SPREADS * max(np.abs(start).max(), np.ptp(candidates, axis=1).max())
    prior = _compound_symmetry(start - own[:, None], own, tested, candidates)

    # NumPy promises that RandomState's stream never changes, but not Generator's.
    random = np.random.RandomState(0)
    chains = np.repeat(start[None], IMPUTATIONS, axis=0)
    used = np.flatnonzero(tested.any(axis=0))
    open_levels = [level for level in used if np.isnan(values[:, level]).any()]
    for level in _ROUNDS * open_levels:
        nearest = used[np.argsort(np.abs(used - level))[: 1 + _MOST_NEIGHBOURS]]
        known, here = tested[:, level], levels == level
        mean, sd = _regression(chains[:, :, nearest], between[:, level], known, prior, random)
        noise = random.standard_normal((IMPUTATIONS, np.sum(~known)))
        chains[:, ~known, level] = np.clip(mean[:, ~known] + sd * noise, -limit, limit)
        chains[:, subjects[here], level] = _picked(
            candidates[here] - centre[subjects[here], level, None],
            mean[:, subjects[here]],
            sd,
            random,
        )
    completed = np.repeat(values[None], IMPUTATIONS, axis=0)
    completed[:, subjects, levels] = chains[:, subjects, levels] + centre[subjects, levels]
    return completed


def _candidates(unreached: Sequence[Draws]) -> Floats:
    """Evenly spaced quantiles of each one's draws. np.quantile takes ten times as long."""
    return np.array(
        [
            np.interp(_QUANTILES, np.linspace(0, 1, len(each.values)), np.sort(each.values))
            for each in unreached
        ]
    )


def _plain_fit(values: Floats, between: Floats) -> Floats:
    """What groups and covariates alone expect, level by level."""
    fitted = np.zeros(values.shape)
    for level, known in enumerate(~np.isnan(values.T)):
        if known.any():
            own = values[known, level]
            effects = np.linalg.lstsq(between[known, level], own - own.mean())[0]
            fitted[:, level] = own.mean() + between[:, level] @ effects
    return fitted


def _compound_symmetry(
    deviations: Floats, own: Floats, tested: NDArray[np.bool_], candidates: Floats
) -> tuple[float, float]:
    """Rough variances within and between subjects. The draws' own keeps the first above 0."""
    df = max(int(tested.sum() - tested.any(axis=1).sum()), 1)
    least = float(candidates.var(axis=1).min()) / 100
    return max(float(np.sum(deviations**2)) / df, least, 1e-12), float(own.var())


def _regression(
    chains: Floats,
    between: Floats,
    known: NDArray[np.bool_],
    prior: tuple[float, float],
    random: np.random.RandomState,
) -> tuple[Floats, Floats]:
    """Each subject's expected value in the first column, and the SD around it.

    Imagined subjects with the variances of `prior`, one for each column and a few to spare, let it
    run with fewer subjects than levels.
    """
    count, _, columns = chains.shape
    left, sizes, right = np.linalg.svd(between[known], full_matrices=False)
    rank = int(np.sum(sizes > 1e-9 * sizes[0]))
    basis = between @ right[:rank].T / sizes[:rank]
    effects = left[:, :rank].T @ chains[:, known]
    residuals = chains - basis @ effects
    sums = residuals[:, known].mT @ residuals[:, known]
    sums += (columns + _SPARE_SUBJECTS) * (prior[0] * np.eye(columns) + prior[1])
    root = np.linalg.inv(np.linalg.cholesky(sums[:, 1:, 1:]))
    explained = np.matvec(root, sums[:, 1:, 0])
    unexplained = sums[:, 0, 0] - np.sum(explained**2, axis=1)
    df = known.sum() - rank + 1 + _SPARE_SUBJECTS
    sd = np.sqrt(unexplained / random.chisquare(df, count))[:, None]
    slopes = np.matvec(root.mT, explained + sd * random.standard_normal(explained.shape))
    drawn = effects[:, :, 0] + sd * random.standard_normal((count, rank))
    return drawn @ basis.T + np.matvec(residuals[:, :, 1:], slopes), sd


def _picked(candidates: Floats, mean: Floats, sd: Floats, random: np.random.RandomState) -> Floats:
    # In place, since this is the largest array, and most of the time goes here.
    chances = candidates - mean[:, :, None]
    chances *= chances
    chances -= chances.min(axis=2, keepdims=True)
    chances *= -0.5 / sd[:, :, None] ** 2
    np.exp(chances, out=chances).cumsum(axis=2, out=chances)
    chosen = np.sum(chances < chances[:, :, -1:] * random.random_sample((*mean.shape, 1)), axis=2)
    return np.asarray(candidates[np.arange(len(candidates)), chosen])
