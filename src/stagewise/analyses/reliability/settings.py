"""The keys of `kind: reliability`."""

from typing import Literal, Self

from pydantic import Field

from stagewise.problems import Place
from stagewise.spec.base import Label
from stagewise.spec.model import OfOutcomes, Rename


class ReliabilitySettings(OfOutcomes):
    """Agreement between repeated trials."""

    kind: Literal["reliability"]
    time: Label
    """The column that tells trials apart."""
    trials: tuple[Label, ...] = Field(min_length=2)
    """The values of `time` to compare, in order."""

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(time=self.time)

    def design_columns(self) -> dict[str, str | None]:
        return {"time": self.time}

    def with_levels(self, rename: Rename) -> Self:
        return self._with(trials=tuple(rename(self.time, trial) for trial in self.trials))
