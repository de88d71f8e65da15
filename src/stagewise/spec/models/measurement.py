"""Analyses of how well something is measured."""

from typing import Literal

from pydantic import Field

from stagewise.problems import Place
from stagewise.spec.base import Label
from stagewise.spec.models.base import OfOutcomes


class ReliabilitySettings(OfOutcomes):
    """Agreement between repeated trials."""

    kind: Literal["reliability"]
    time: Label
    """The column that tells trials apart."""
    trials: tuple[Label, ...] = Field(min_length=2)
    """The values of `time` to compare, in order."""

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(time=self.time)
