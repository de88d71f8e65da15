"""Finds the columns of a design that are powers, logarithms or products of others.

Such a column cannot be held still while its sources move. It is known by its values, since it may
have been made in a spreadsheet: rounded, rescaled, or from centred values.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

import numpy as np

from stagewise.data.table import Floats
from stagewise.stats.overlap import NEW_SHARE, ROUNDED_SHARE

Shape = Callable[..., list[Any]]
"""From the sources to the terms that a straight line in them lacks."""

_OF_ONE: list[Shape] = [
    lambda a: [a**2],
    lambda a: [a**3, a**2],
    lambda a: [a**4, a**3, a**2],
    lambda a: [np.log(a)],
    lambda a: [1 / a],
]
# Rounding leaves up to this share of what a straight line leaves.
_ROUNDED_BEND = 0.25
# In fewer rows a curve can come that close by chance, so only an exact one counts.
_FEWEST_ROWS = 20
_ROWS_SEARCHED = 300


@dataclass(frozen=True)
class Derived:
    """How one column of a design follows from others."""

    sources: tuple[int, ...]
    shape: Shape
    weights: Floats

    def of(self, *sources: Any) -> Any:
        terms = [1, *sources, *self.shape(*sources)]
        return sum(weight * term for weight, term in zip(self.weights, terms, strict=True))


def derived_columns(matrix: Floats, candidates: Sequence[int]) -> dict[int, Derived]:
    """Those of the candidates that follow from other columns. Column 0 is the intercept."""
    spaced = np.arange(0, len(matrix), 1 + len(matrix) // _ROWS_SEARCHED)
    sample = matrix[np.unique([*spaced, *matrix.argmin(axis=0), *matrix.argmax(axis=0)])]
    is_binary = [len(np.unique(values)) <= 2 for values in sample.T]
    amounts = [column for column in candidates if not is_binary[column]]
    matches = []
    for sources, shape in _shapes(matrix.shape[1]):
        # A column of two values can only be a product of others like it.
        are_binary = len(sample) >= _FEWEST_ROWS and all(is_binary[each] for each in sources)
        for column, left, weights in _fits(
            sample, sources, shape, candidates if are_binary else amounts
        ):
            # x² fits a cubic too, and x may fit a curve in x²: the plainer reading is taken.
            doubts = len(weights) - len(sources) + (column < max(sources))
            matches.append((max(left, 1e-4) * 2**doubts, column, sources, shape))
    found: dict[int, Derived] = {}
    for _, column, sources, shape in sorted(matches, key=lambda match: match[0]):
        if column not in found and not any(column in origins(s, found) for s in sources):
            for *_, weights in _fits(matrix, sources, shape, [column]):
                found[column] = Derived(sources, shape, weights)
    return found


def origins(column: int, derived: Mapping[int, Derived]) -> set[int]:
    """The column, and all that it follows from."""
    sources = derived[column].sources if column in derived else ()
    return {column}.union(*(origins(source, derived) for source in sources))


def _shapes(count: int) -> Iterator[tuple[tuple[int, ...], Shape]]:
    columns = range(1, count)
    yield from (((column,), shape) for column in columns for shape in _OF_ONE)
    yield from ((pair, lambda a, b: [a * b]) for pair in combinations(columns, 2))
    # As mass is BMI times the square of height.
    yield from ((pair, lambda a, b: [a * b**2, a * b, b**2]) for pair in permutations(columns, 2))


def _fits(
    matrix: Floats, sources: tuple[int, ...], shape: Shape, candidates: Sequence[int]
) -> Iterator[tuple[int, float, Floats]]:
    """Each candidate of this shape, the share that is left of its bend, and its weights."""
    with np.errstate(all="ignore"):
        terms = np.column_stack([matrix[:, [0, *sources]], *shape(*matrix[:, sources].T)])
    others = [column for column in candidates if column not in sources]
    if not others or not np.isfinite(terms).all() or len(terms) < terms.shape[1] + 2:
        return
    values, lengths = matrix[:, others], np.maximum(np.linalg.norm(terms, axis=0), 1e-300)
    weights = np.linalg.lstsq(terms / lengths, values)[0] / lengths[:, None]
    line = terms[:, : 1 + len(sources)]
    left, bend = (
        np.std(values - fitted, axis=0)
        for fitted in (terms @ weights, line @ np.linalg.lstsq(line, values)[0])
    )
    most = ROUNDED_SHARE if len(terms) >= _FEWEST_ROWS else NEW_SHARE
    for at in np.flatnonzero(left < _ROUNDED_BEND * bend):
        # By the median, since any curve can reach one far value.
        gaps = np.abs(values[:, at] - np.median(values[:, at]))
        # A column that differs in only a few rows, as a rare habit does, fits by chance.
        spread = np.median(gaps[gaps > 0]) if np.count_nonzero(gaps) > len(weights) + 1 else 0
        if left[at] < most * spread and bend[at] > NEW_SHARE * spread:
            yield others[at], float(left[at] / bend[at]), weights[:, at]
