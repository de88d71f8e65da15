"""The keys of `kind: agreement`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.model import Model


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

    def measures(self) -> tuple[str, ...]:
        return (*filter(None, [self.criterion]), *self.methods)

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(criterion=self.criterion, methods=self.methods)
