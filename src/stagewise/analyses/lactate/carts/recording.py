"""What every cart's reader gives, and the units that carts write."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from stagewise.analyses.lactate.carts.identity import Identity
from stagewise.data.table import Floats

_GAS: dict[str, float] = {"ml/min": 1, "l/min": 1000}
UNITS: dict[str, dict[str, float]] = {
    "vo2": _GAS,
    "vco2": _GAS,
    "ventilation": {"l/min": 1},
    "heart_rate": {"bpm": 1, "1/min": 1, "/min": 1},
    "power": {"w": 1, "watt": 1, "watts": 1},
    "speed": {
        **dict.fromkeys(["km/h", "kmh", "kph"], 1),
        **dict.fromkeys(["kmh*10", "km/h*10", "kmhx10", "km/hx10"], 0.1),
        "mph": 1.609344,
        "mph*10": 0.1609344,
        "m/s": 3.6,
    },
    "speed_without_unit": {"unknown": 1},
}
"""For each series, the factor from a cart's unit to ours, which stands first."""

LOADS = ("power", "speed", "speed_without_unit")


class CartError(Exception):
    """A cart's file cannot be used. The message gives the cause and the remedy, and no name."""

    code = "cart_unreadable"


@dataclass(frozen=True, eq=False)
class Recording:
    """One export: a value for each breath, or for each interval that the cart averaged."""

    maker: str
    identity: Identity
    time: Floats
    """Seconds since the recording began."""
    series: Mapping[str, Floats]
    """Those of `UNITS` that were recorded. NaN is missing. Ventilation is at BTPS."""
    may_be_cut: bool = False
    """It is text that ends with a breath, so that its form cannot show whether rows are lost."""

    def to_bytes(self) -> bytes:
        head = json.dumps([self.maker, vars(self.identity), list(self.series), self.may_be_cut])
        return f"{head}\n".encode() + np.array([self.time, *self.series.values()], "<f4").tobytes()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        head, _, numbers = content.partition(b"\n")
        maker, identity, names, may_be_cut = json.loads(head)
        time, *series = np.frombuffer(numbers, "<f4").astype(float).reshape(len(names) + 1, -1)
        named = dict(zip(names, series, strict=True))
        return cls(maker, Identity(**identity), time, named, may_be_cut)
