"""Columns that say the same thing twice: copies, sums, and one quantity in two units."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError

# R's lm calls a column aliased when less than this share of its length is new.
NEW_SHARE = 1e-7
# Rounding a converted value, as kg to whole lb, leaves less than this share of its SD.
ROUNDED_SHARE = 0.03
# Coarser rounding, as cm to whole inches, leaves up to this, but keeps the two in proportion.
_COARSE_SHARE = 0.2
# With fewer distinct values, two different quantities can lie that close to a line by chance.
_FEWEST_VALUES = 6


def overlapping(name: str, blocks: Mapping[str, Floats]) -> tuple[str, ...]:
    """The other blocks of design columns that hold this one, or a part of it. Often none."""
    own = _standardised(blocks[name])
    others = {other: _standardised(block) for other, block in blocks.items() if other != name}
    for other, block in others.items():
        if _new_share(own, block) < NEW_SHARE or is_converted(blocks[name], blocks[other]):
            return (other,)

    def holds(names: list[str]) -> bool:
        return bool(names) and _new_share(own, np.hstack([others[n] for n in names])) < NEW_SHARE

    needed = list(others)
    if len(own) <= sum(block.shape[1] for block in blocks.values()) or not holds(needed):
        return ()
    for other in others:
        if holds(fewer := [n for n in needed if n != other]):
            needed = fewer
    return tuple(needed)


def _standardised(block: Floats) -> Floats:
    centred = block - block.mean(axis=0)
    lengths = np.linalg.norm(centred, axis=0)
    return np.asarray(centred[:, lengths > 0] / lengths[lengths > 0])


def _new_share(own: Floats, others: Floats) -> float:
    """The least that any combination of `own` adds to the others."""
    if not own.size or not others.size:
        return 1.0
    rest = own - others @ np.linalg.lstsq(others, own, rcond=None)[0]
    return float(np.linalg.svd(rest, compute_uv=False).min())


def is_converted(first: Floats, second: Floats) -> bool:
    """Whether two columns of numbers are one quantity in two units, but for rounding."""
    if first.size != len(first) or second.size != len(second):
        return False
    share = _new_share(_standardised(first.reshape(-1, 1)), _standardised(second.reshape(-1, 1)))
    if share > _COARSE_SHARE:
        return False
    a, b = first.ravel(), second.ravel()
    gaps = [np.diff(np.unique(values)) for values in (a, b)]
    if min(map(len, gaps)) + 1 < _FEWEST_VALUES:
        return False
    factor = a @ b / (b @ b)
    rounding = 0.6 * (gaps[0].min() + abs(factor) * gaps[1].min())
    return bool(share < ROUNDED_SHARE or np.abs(a - factor * b).max() <= rounding)


def require_own_quantities(predictors: Mapping[str, Floats]) -> None:
    """Refuses one quantity in two units, whose rounding a model would fit in earnest."""
    for first, second in combinations(predictors, 2):
        if is_converted(predictors[first], predictors[second]):
            raise CannotAnswerError("aliased_predictors", columns=(first, second))


def require_new_terms(design: Floats, terms: Sequence[str]) -> Floats:
    """Refuses a column that adds nothing to those before it, else returns the QR's R."""
    triangle = np.linalg.qr(design, mode="r")
    lengths = np.linalg.norm(design, axis=0)[: len(triangle)]
    if (redundant := np.abs(np.diag(triangle)) <= NEW_SHARE * lengths).any():
        raise CannotAnswerError("redundant_term", term=terms[int(redundant.argmax())])
    return np.asarray(triangle)
