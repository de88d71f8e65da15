"""What a threshold method returns."""

from dataclasses import dataclass

import numpy as np

from stagewise.analysis.lactate.results import Polyline
from stagewise.analysis.result import CannotAnswerError
from stagewise.data.table import Floats


@dataclass(frozen=True, slots=True)
class Answer:
    intensity: Floats
    """For each row of the stages. A draw may be NaN (no answer) or infinite (out of range)."""
    construction: tuple[Polyline, ...] = ()


def inside(intensity: Floats, otherwise: str) -> Floats:
    """Refuses with the reason `otherwise` unless the measured samples have an answer."""
    if not np.isfinite(intensity[0]):
        raise CannotAnswerError(otherwise)
    return intensity


def line(x: Floats | list[float], y: Floats | list[float]) -> Polyline:
    return tuple(zip(map(float, x), map(float, y), strict=True))
