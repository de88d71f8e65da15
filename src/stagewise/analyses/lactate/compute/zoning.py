"""A test's zones as borders, and how they are cut off at a ceiling."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from stagewise.result import Finding

LEAST_BEATS = 5
"""Heart rate drifts and lags by more than this, so a narrower zone cannot be held by it."""


@dataclass(frozen=True, slots=True)
class Border:
    """Where one zone ends and the next begins. What the test does not show is None."""

    intensity: float | None = None
    measures: Mapping[str, float] = field(default_factory=dict)

    @property
    def heart_rate(self) -> float | None:
        return self.measures.get("heart_rate")

    @property
    def is_known(self) -> bool:
        return self.intensity is not None or self.heart_rate is not None

    def value(self, key: str) -> float | None:
        """The intensity or a measure."""
        return self.intensity if key == "intensity" else self.measures.get(key)

    def without(self, key: str) -> "Border":
        return replace(self, measures={k: v for k, v in self.measures.items() if k != key})


Span = tuple[Border | None, Border | None]


@dataclass(frozen=True, slots=True)
class Zoning:
    """Either the scheme's zones, or the reason why there are none."""

    zones: tuple[Span, ...] = ()
    """Each zone's lower and upper border. None is an open end."""
    reason: Finding | None = None
    gap: Finding | None = None
    """Why some of the borders are not known."""
    heart_rate_fails: bool = False
    """Heart rate was recorded, but did not rise from border to border, and is not given."""
    limit: Border | None = None
    """The heart rate and load that no advice goes above, as far as the test shows them."""
    is_stop: bool = False
    """Whether that is the stage before an unusual stop, and not the heart rate limit."""
    given_limit: float | None = None
    """The heart rate limit in force."""

    @property
    def borders(self) -> tuple[Border, ...]:
        """Where each zone ends, but for an open-ended last one."""
        return tuple(high for _, high in self.zones if high)

    def allows(self, intensity: float | None) -> bool:
        """Whether a load is known to lie within the athlete's limit, if there is one."""
        return not self.limit or 0 < (intensity or 0) <= (self.limit.intensity or 0)

    @property
    def supported(self) -> dict[int, Span]:
        """By their number from 1, the zones of which the test shows at least one border."""
        numbered = enumerate(self.zones, 1)
        return {n: span for n, span in numbered if any(end and end.is_known for end in span)}

    @property
    def narrow(self) -> list[int]:
        """The numbers of the zones that span too few beats to be trained by heart rate."""
        return [
            number
            for number, (low, high) in enumerate(self.zones, 1)
            if low and high and low.heart_rate and high.heart_rate
            if high.heart_rate - low.heart_rate < LEAST_BEATS
        ]


def cut_off(zoning: Zoning, ceiling: Border, is_below: Callable[[Border], bool]) -> Zoning:
    """The zones that begin below a ceiling. The last of them ends there, and the rest are blank."""
    kept = 0
    for index, border in enumerate(zoning.borders[: len(zoning.zones) - 1]):
        if border.is_known:
            if not is_below(border):
                break
            kept = index + 1
    if not zoning.zones:
        return zoning
    low, high = zoning.zones[kept]
    # A zone that ends below the ceiling already, at a lower one, stays as it is.
    top = low, high if high and high.is_known and is_below(high) else ceiling
    blank = [(Border(), Border())] * (len(zoning.zones) - kept - 1)
    return replace(zoning, zones=(*zoning.zones[:kept], top, *blank))
