"""How an outcome's values and intervals are written: with digits that suit their spread."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from stagewise.text.language import Language


@dataclass(frozen=True)
class Scale:
    """Writes values of one outcome with the same decimals."""

    say: Language
    decimals: int

    def __call__(self, value: float) -> str:
        return self.say.number(value, self.decimals)

    def signed(self, value: float) -> str:
        return self.say.number(value, self.decimals, signed=True)

    def interval(self, low: float, high: float) -> str:
        return interval(low, high, self.say, self)


def scale_for(spread: float, say: Language) -> Scale:
    """Two digits of the spread, and a decimal unless the spread is in the hundreds."""
    return Scale(say, max(decimals_for(spread) - 1, int(spread < 100)))


def decimals_for(spread: float) -> int:
    """The decimals that show three digits of a spread, for all values in its unit."""
    if not 0 < spread < math.inf:
        return 2
    return min(max(0, 2 - math.floor(math.log10(spread))), 10)


def interval(
    low: float, high: float, say: Language, write: Callable[[float], str] | None = None
) -> str:
    """An interval in brackets, by default with the ends written as estimates."""
    write = write or say.estimate
    if math.isnan(low) and math.isnan(high):
        return write(low)
    return say.interval(write(low), write(high))


def typed(value: float, say: Language) -> str:
    """A number as somebody typed it. One with more than six decimals is rounded to its size."""
    return say.plain(value) if round(value, 6) == value else say.estimate(value)


def three_digits_of(spread: float, say: Language) -> Scale:
    return Scale(say, decimals_for(spread))
