"""Analyses of how well something is measured."""

from typing import Literal, Self

from pydantic import Field, model_validator

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.models.base import Model, OfOutcomes, Rename


class ReliabilitySettings(OfOutcomes):
    """Agreement between repeated trials."""

    kind: Literal["reliability"]
    time: Label
    """The column that tells trials apart."""
    trials: tuple[Label, ...] = Field(min_length=2)
    """The values of `time` to compare, in order."""

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(time=self.time)

    def roles(self) -> dict[str, str | None]:
        return {"time": self.time}

    def with_levels(self, rename: Rename) -> Self:
        return self._with(trials=tuple(rename(self.time, trial) for trial in self.trials))


class AgreementSettings(Model):
    """Methods compared with a criterion, or with each other."""

    kind: Literal["agreement"]
    criterion: Label | None = None
    """The column to compare with, such as MLSS. Without it, every pair of methods is compared."""
    methods: OneOrMore[Label] = Field(min_length=1)
    """Numeric columns, such as threshold methods of a lactate analysis."""

    @model_validator(mode="after")
    def _something_to_compare(self) -> Self:
        if not self.criterion and len(self.methods) < 2:
            raise ValueError("Give a `criterion`, or at least two `methods`.")
        return self

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(criterion=self.criterion, methods=self.methods)
