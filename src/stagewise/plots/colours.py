"""Shades of the lab's colour, and the zones' colours."""

# From cool to hot, as on a sports watch. Each is darker than the last, so that they also differ
# on a grey printer and to a colour-blind reader.
_ZONES = ("#d5e6f5", "#8fd3c1", "#e5a52c", "#c9501c", "#7d1a3c")


def _channels(colour: str) -> list[float]:
    return [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]


def _hex(channels: list[float]) -> str:
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def tint(colour: str, strength: float) -> str:
    """The colour mixed with white: 0 is white, 1 the colour itself."""
    return _hex([1 - strength * (1 - channel) for channel in _channels(colour)])


def readable(colour: str) -> str:
    """The colour, darkened until it has the 4.5 : 1 contrast with white that WCAG 2 asks."""
    channels = _channels(colour)
    while 1.05 / (_luminance(channels) + 0.05) < 4.5:
        channels = [0.95 * channel for channel in channels]
    return _hex(channels)


def _luminance(channels: list[float]) -> float:
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def zone_colours(index: int, count: int) -> tuple[str, str]:
    """A zone's fill, and the colour of text on it."""
    position = index / (count - 1) * (len(_ZONES) - 1)
    step = min(int(position), len(_ZONES) - 2)
    pairs = zip(_channels(_ZONES[step]), _channels(_ZONES[step + 1]), strict=True)
    fill = [low + (position - step) * (high - low) for low, high in pairs]
    return _hex(fill), "#ffffff" if _luminance(fill) < 0.22 else "#1d2730"
