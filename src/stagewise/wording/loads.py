"""Loads in the sport's own unit: whole watts, tenths of a km/h, whole seconds of pace."""

import math
from dataclasses import dataclass

from stagewise.spec.units import DECIMALS, KMH_PER_INTENSITY, PACE_METRES, Sport, Unit
from stagewise.wording.language import MISSING, NBSP, Language

_USUAL_PACE: dict[str, Unit] = {"running": "min/km", "swimming": "min/100m", "rowing": "min/500m"}


def clock(seconds: float) -> str:
    """m:ss. Rounding comes before the split, so 299.75 s is 5:00 and never 4:60."""
    minutes, rest = divmod(math.floor(seconds + 0.5), 60)
    return f"{minutes}:{rest:02d}"


@dataclass(frozen=True)
class Loads:
    unit: Unit
    say: Language
    to_speed: float = 1
    """For a pace beside another unit: what turns that unit into m/s."""

    @property
    def is_pace(self) -> bool:
        return self.unit in PACE_METRES

    @property
    def symbol(self) -> str:
        """What follows a number: "W", "/km"."""
        return self.unit.removeprefix("min").replace("00m", f"00{NBSP}m")

    @property
    def quantity(self) -> str:
        if self.is_pace:
            return self.say("Pace")
        return self.say("Power") if self.unit == "W" else self.say("Speed")

    @property
    def heading(self) -> str:
        """For an axis or a column: "Power (W)"."""
        return self.titled(self.quantity)

    def titled(self, name: str) -> str:
        return f"{name} ({'min' if self.is_pace else ''}{self.symbol})"

    def shift(self, before: float, after: float) -> str:
        """A signed difference. For a pace it is in seconds, so a gain is negative."""
        if self.is_pace:
            seconds = PACE_METRES[self.unit] * (1 / after - 1 / before)
            return f"{self.say.number(seconds, signed=True)}{NBSP}s"
        return self.say.number(after - before, DECIMALS[self.unit], signed=True)

    def number(self, intensity: float | None) -> str:
        if intensity is None or not math.isfinite(intensity):
            return MISSING
        if self.is_pace:
            speed = intensity * self.to_speed
            return clock(PACE_METRES[self.unit] / speed) if speed > 0 else MISSING
        return self.say.number(intensity, DECIMALS[self.unit])

    def stage(self, intensity: float | None) -> str:
        """A load that somebody set or timed keeps its digits: 12.25 km/h, or 1:06.5 for 100 m."""
        if intensity and self.is_pace and 0 < intensity < math.inf:
            seconds = round(PACE_METRES[self.unit] / (intensity * self.to_speed), 6)
            if seconds % 1 and round(seconds, 1) == seconds:
                return clock(seconds // 1) + self.say.number(seconds % 1, 1)[1:]
        if intensity is None or self.is_pace or round(intensity, 2) != intensity:
            return self.number(intensity)
        return max(self.number(intensity), self.say.plain(intensity), key=len)

    def with_unit(self, intensity: float | None) -> str:
        return self.add_unit(self.number(intensity))

    def stage_with_unit(self, intensity: float | None) -> str:
        return self.add_unit(self.stage(intensity))

    def add_unit(self, text: str) -> str:
        return text if text == MISSING else f"{text}{NBSP}{self.symbol}"

    def pace_beside(self, sport: Sport) -> "Loads | None":
        """The pace in which athletes of this sport think of a speed."""
        if self.unit == "W" or self.is_pace or sport not in _USUAL_PACE:
            return None
        imperial = self.unit == "mph" and sport == "running"
        pace = "min/mile" if imperial else _USUAL_PACE[sport]
        return Loads(pace, self.say, KMH_PER_INTENSITY[self.unit] / KMH_PER_INTENSITY[pace])
