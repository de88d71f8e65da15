"""How an outcome's values and intervals are written: with digits that suit their spread."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from stagewise.spec.model import Form
from stagewise.text.language import MINUS, Language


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


@dataclass(frozen=True)
class Ratios(Scale):
    """Writes logarithms as what they stand for: a mean as geometric, a difference as a ratio."""

    def __call__(self, value: float) -> str:
        if not abs(value) < 700:
            return self.say.number(0 if value < 0 else value * math.inf)
        size = math.floor(value / math.log(10) + 1e-9)
        digits = min(max(self.decimals, 2), 4)
        return self.say.number(math.exp(value), max(0, digits - size - (size < 0)))

    def signed(self, value: float) -> str:
        return self(value) if math.isnan(value) else f"×{self(value)}"


@dataclass(frozen=True)
class Times(Scale):
    """Writes seconds as m:ss, or as h:mm:ss."""

    def __call__(self, value: float) -> str:
        if not math.isfinite(value):
            return self.say.number(value)
        size = round(abs(value), self.decimals)
        minutes, seconds = divmod(size, 60)
        hours, minutes = divmod(int(minutes), 60)
        whole = f"{hours}:{minutes:02}" if hours else str(minutes)
        sign = MINUS if value < 0 < size else ""
        padding = "0" if round(seconds, 9) < 10 else ""
        return f"{sign}{whole}:{padding}{self.say.number(seconds, self.decimals)}"

    def signed(self, value: float) -> str:
        return f"+{self(value)}" if round(value, self.decimals) > 0 else self(value)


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


def in_form(form: Form, say: Language, decimals: int) -> Scale:
    """For plain numbers, logarithms or times."""
    return {"plain": Scale, "log": Ratios, "time": Times}[form](say, decimals)


def scale_for(spread: float, say: Language, form: Form = "plain") -> Scale:
    """Two digits of the spread, and a decimal unless the spread is in the hundreds."""
    return in_form(form, say, max(decimals_for(spread) - 1, int(spread < 100)))


def three_digits_of(spread: float, say: Language, form: Form = "plain") -> Scale:
    return in_form(form, say, decimals_for(spread))


def typed(value: float, say: Language, form: Form = "plain") -> str:
    """A number as somebody typed it. One with more than six decimals is rounded to its size."""
    if form == "time":
        return Times(say, int(value % 1 > 0))(value)
    return say.plain(value) if round(value, 6) == value else say.estimate(value)
