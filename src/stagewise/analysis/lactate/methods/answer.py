"""What a threshold method returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from stagewise.analysis.lactate.curves.solving import Curve
from stagewise.analysis.lactate.results import Polyline
from stagewise.analysis.result import CannotAnswerError, Detail
from stagewise.data.table import Floats


@dataclass(frozen=True, slots=True)
class Answer:
    intensity: Floats
    """For each row of the stages. A draw may be NaN (no answer) or infinite (out of range)."""
    construction: tuple[Polyline, ...] = ()
    lactate: float | None = None
    """The lactate there, if it is not that of the chosen curve."""


class OutOfRangeError(CannotAnswerError):
    """The threshold lies past the tested range. `find` would find it on a longer curve."""

    def __init__(self, code: str, find: Callable[[Curve], Floats], **details: Detail) -> None:
        super().__init__(code, **details)
        self.find = find


def inside(intensity: Floats, otherwise: str) -> Floats:
    """Refuses with the reason `otherwise` unless the measured samples have an answer."""
    if not np.isfinite(intensity[0]):
        raise CannotAnswerError(otherwise)
    return intensity


def line(x: Floats | list[float], y: Floats | list[float]) -> Polyline:
    return tuple(zip(map(float, x), map(float, y), strict=True))
