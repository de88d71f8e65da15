"""Separation, found by linear programming (Albert and Anderson, 1984).

Data are separated if some coefficients put no row on the wrong side of zero log-odds, and some
on the right side. Scaling those coefficients up then raises the likelihood without end.
"""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from stagewise.analyses.logistic.compute.predictors import LogisticDesign
from stagewise.data.table import Floats

_ON_THE_BOUNDARY = 1e-9
# A row fitted this near to 0 or 1 moves the likelihood by too little to steer the fit.
_NO_WEIGHT = 1e-6


@dataclass(frozen=True)
class Separation:
    kind: str
    """`complete`, `quasi-complete` or `near`."""
    infinite: NDArray[np.bool_]
    """For each coefficient, whether it has no finite maximum-likelihood estimate."""
    unbounded: tuple[str, ...]
    """The predictors that those coefficients belong to."""
    predictors: tuple[str, ...]
    """The predictors that cause it."""
    together: bool
    """Whether no predictor separates on its own."""


def find_separation(design: LogisticDesign) -> Separation | None:
    signed, scaling = _signed_rows(design)
    separated = _separated_rows(signed)
    if not separated.any():
        return None
    infinite = _unbounded(signed[~separated], scaling)
    suspects = [p for p in design.predictors if infinite[design.columns(p)].any()]
    alone = [p for p in suspects if _separated_rows(signed[:, [0, *design.columns(p)]]).any()]
    names = tuple(predictor.name for predictor in alone or suspects)
    unbounded = tuple(base.name for base in design.bases_of(*suspects))
    kind = "complete" if separated.all() else "quasi-complete"
    return Separation(kind, infinite, unbounded, names, together=not alone)


def near_separation(design: LogisticDesign, weights: Floats) -> Separation | None:
    """Explains a fit that stalled, whose maximum lies on a ridge flat to rounding error."""
    signed, scaling = _signed_rows(design)
    free = _unbounded(signed[weights > _NO_WEIGHT], scaling)
    suspects = [p for p in design.predictors if free[design.columns(p)].any()]
    if not suspects:
        return None
    names, bases = (
        tuple(p.name for p in suspects),
        tuple(p.name for p in design.bases_of(*suspects)),
    )
    return Separation("near", np.zeros_like(free), bases, names, together=False)


def _signed_rows(design: LogisticDesign) -> tuple[Floats, Floats]:
    """The rows at unit length, negated for non-events, and the scaling of their columns."""
    matrix = design.matrix
    # Medians, so that one wild value cannot squeeze the other rows into the tolerance.
    centre = np.median(matrix[:, 1:], axis=0)
    spread = np.array([np.median(gaps[gaps > 0]) for gaps in np.abs(matrix[:, 1:] - centre).T])
    scaling = np.diag(np.r_[1, 1 / spread])
    scaling[0, 1:] = -centre / spread
    signed = (matrix @ scaling) * (2 * design.events - 1)[:, None]
    return signed / np.linalg.norm(signed, axis=1, keepdims=True), scaling


def _unbounded(overlapping: Floats, scaling: Floats) -> NDArray[np.bool_]:
    """Which coefficients the overlapping rows do not pin down."""
    pinned = np.linalg.qr(np.vstack([overlapping, np.zeros(len(scaling))]), mode="r")
    free = scaling @ scipy.linalg.null_space(pinned, rcond=1e-8)
    return np.asarray(np.linalg.norm(free, axis=1) > 1e-6 * np.linalg.norm(scaling, axis=1))


def _separated_rows(signed: Floats) -> NDArray[np.bool_]:
    """Rows found in one round need no constraint in the next: enough of the first direction,
    added to the second, keeps them on the right side."""
    separated = np.zeros(len(signed), dtype=bool)
    while not separated.all():
        rest = np.flatnonzero(~separated)
        found = _widest_margins(signed[rest]) > 10 * _ON_THE_BOUNDARY
        if not found.any():
            break
        separated[rest[found]] = True
    return separated


def _widest_margins(signed: Floats) -> Floats:
    """Maximises the sum of margins with none negative. Few rows bind, so they join as needed."""
    binding = np.zeros(len(signed), dtype=bool)
    while True:
        solution = scipy.optimize.linprog(
            -signed.mean(axis=0),
            A_ub=-signed[binding],
            b_ub=np.zeros(binding.sum()),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10},
        )
        margins: Floats = signed @ solution.x
        broken = np.flatnonzero((margins < -_ON_THE_BOUNDARY) & ~binding)
        if not len(broken):
            return margins
        binding[broken[np.argsort(margins[broken])[:100]]] = True
