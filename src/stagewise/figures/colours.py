"""Shades of the lab's colour. Zones differ in lightness alone, so they survive a grey printer."""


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


def zone_strength(index: int, count: int) -> float:
    """Skips the middle shades, on which neither dark nor white figures can be read."""
    share = index / (count - 1)
    return 0.14 + 0.72 * share + (0.14 if share > 0.55 else 0)


def zone_colours(colour: str, index: int, count: int) -> tuple[str, str]:
    """A zone's fill, and the colour of text on it."""
    strength = zone_strength(index, count)
    return tint(colour, strength), "#ffffff" if strength > 0.6 else "#1d2730"
