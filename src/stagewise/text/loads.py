"""Loads in the sport's own unit: whole watts, tenths of a km/h, whole seconds of pace."""

import math
from dataclasses import dataclass

from stagewise.spec.units import DECIMALS, PACE_METRES, Sport, Unit, converted
from stagewise.text.language import MISSING, NBSP, Language

_USUAL_PACE: dict[str, Unit] = {
    "running": "min/km",
    "swimming": "min/100m",
    "rowing": "min/500m",
    "skiing": "min/km",
    "roller_skiing": "min/km",
}


def clock(seconds: float) -> str:
    """m:ss. Rounding comes before the split, so 299.75 s is 5:00 and never 4:60."""
    minutes, rest = divmod(math.floor(seconds + 0.5), 60)
    return f"{minutes}:{rest:02d}"


@dataclass(frozen=True)
class Loads:
    """Rounds and writes intensities in one unit."""

    unit: Unit
    say: Language
    source: Unit | None = None
    """For a second unit beside the analysis's: the unit of the intensities that it is given."""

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
        if self.unit == "%":
            return self.say("Incline")
        return self.say("Power") if self.unit == "W" else self.say("Speed")

    @property
    def heading(self) -> str:
        """For an axis or a column: "Power (W)"."""
        return self.titled(self.quantity)

    def titled(self, name: str) -> str:
        return f"{name} ({'min' if self.is_pace else ''}{self.symbol})"

    def _shown(self, intensity: float) -> float:
        """The number behind the printed one: seconds for a pace, else the load in this unit."""
        load = converted(intensity, self.source or self.unit, self.unit)
        if not self.is_pace:
            return load
        return PACE_METRES[self.unit] / load if load > 0 else math.inf

    def rounded(self, intensity: float) -> float:
        """The number that is printed: seconds for a pace, else the load in this unit."""
        scale, shown = 10 ** DECIMALS.get(self.unit, 0), self._shown(intensity)
        return math.floor(round(shown * scale, 6) + 0.5) / scale if shown < math.inf else shown

    def _intensity(self, shown: float) -> float:
        return self.intensity_of(PACE_METRES[self.unit] / shown if self.is_pace else shown)

    def intensity_of(self, load: float) -> float:
        """The analysis's intensity for a load in this unit, which for a pace is m/s."""
        return converted(load, self.unit, self.source or self.unit)

    def printed(self, intensity: float) -> float:
        """The intensity that `number` shows."""
        return self._intensity(self.rounded(intensity))

    def next_up(self, intensity: float) -> float:
        """The printed intensity that is one step harder: 1 W, 0.1 km/h or 1 s faster."""
        step = -1 if self.is_pace else 10.0 ** -DECIMALS[self.unit]
        return self._intensity(round(self.rounded(intensity) + step, 6))

    def shift(self, before: float, after: float) -> str:
        """The signed difference of the printed values. For a pace, a gain is negative."""
        difference = self.rounded(after) - self.rounded(before)
        text = self.say.number(difference, DECIMALS.get(self.unit, 0), signed=True)
        return f"{text}{NBSP}s" if self.is_pace else text

    def number(self, intensity: float | None) -> str:
        if intensity is None or not math.isfinite(intensity):
            return MISSING
        if (shown := self.rounded(intensity)) == math.inf:
            return MISSING
        return clock(shown) if self.is_pace else self.say.number(shown, DECIMALS[self.unit])

    def stage(self, intensity: float | None) -> str:
        """Writes a load that was set or timed, with its digits: 12.25 km/h, or 1:06.5 for 100 m."""
        if intensity is None or not 0 < intensity < math.inf:
            return self.number(intensity)
        shown = round(self._shown(intensity), 6)
        if self.is_pace and round(shown, 1) == shown:
            return self._with_tenths(shown)
        if self.is_pace or self.source or round(shown, 2) != shown:
            return self.number(intensity)
        return max(self.number(intensity), self.say.plain(shown), key=len)

    def time_for(self, metres: float, intensity: float | None, as_timed: bool = False) -> str:
        """How long a distance takes, as in a set of 200 m swims: 2:41, or 2:41.3 as timed."""
        if intensity is None or not 0 < intensity < math.inf:
            return MISSING
        seconds = metres / converted(intensity, self.source or self.unit, "m/s")
        return self._with_tenths(round(seconds, 1)) if as_timed else clock(seconds)

    def _with_tenths(self, seconds: float) -> str:
        tenths = self.say.number(seconds % 1, 1)[1:] if seconds % 1 else ""
        return clock(seconds // 1) + tenths

    def with_unit(self, intensity: float | None) -> str:
        return self.add_unit(self.number(intensity))

    def stage_with_unit(self, intensity: float | None) -> str:
        return self.add_unit(self.stage(intensity))

    def add_unit(self, text: str) -> str:
        return text if text == MISSING else f"{text}{NBSP}{self.symbol}"

    def pace_beside(self, sport: Sport) -> "Loads | None":
        """The other unit in which this sport thinks: a speed's pace, a rower's split or watts."""
        if sport == "rowing" and self.unit in ("W", "min/500m"):
            return Loads("min/500m" if self.unit == "W" else "W", self.say, self.unit)
        if self.unit in ("W", "%") or self.is_pace or sport not in _USUAL_PACE:
            return None
        imperial = self.unit == "mph" and sport == "running"
        return Loads("min/mile" if imperial else _USUAL_PACE[sport], self.say, self.unit)
