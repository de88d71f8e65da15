"""What a threshold method returns."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from stagewise.analyses.lactate.compute.curves.solving import Curve
from stagewise.data.table import Floats
from stagewise.result import CannotAnswerError, Detail

Line = tuple[Iterable[float], Iterable[float]]
"""Loads, and the lactate at each."""


@dataclass(frozen=True, slots=True)
class Answer:
    intensity: Floats
    """For each row of the stages. A draw may be NaN (no answer) or infinite (out of range)."""
    construction: tuple[Line, ...] = ()
    """What the review draws to show how the point was found."""
    lactate: float | None = None
    """The lactate there, if it is not that of the chosen curve."""


class OutOfRangeError(CannotAnswerError):
    """The threshold lies past the tested range. `find` would find it on a longer curve."""

    def __init__(self, code: str, find: Callable[[Curve], Floats], **details: Detail) -> None:
        super().__init__(code, **details)
        self.find = find


def inside(intensity: Floats, otherwise: str) -> Floats:
    """Refuses with the reason `otherwise` unless the measured samples have an answer."""
    if not math.isfinite(intensity[0]):
        raise CannotAnswerError(otherwise)
    return intensity
