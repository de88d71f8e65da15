"""The keys of `kind: describe`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.model import Model


class DescribeSettings(Model):
    """A paper's Table 1: the participants, by group and overall."""

    kind: Literal["describe"]
    described: OneOrMore[Label] = Field(alias="columns", min_length=1)
    """The numeric or categorical columns to describe."""
    group: Label | None = None
    """The column of groups."""

    @model_validator(mode="after")
    def _categories_are_described(self) -> Self:
        known = {name.casefold() for name in self.described}
        if stray := [name for name in self.categorical if name.casefold() not in known]:
            raise ValueError(f"'{stray[0]}' is not among `columns`. Add it there too.")
        return self

    def measures(self) -> tuple[str, ...]:
        return self.described

    def never_codes(self) -> tuple[str, ...]:
        return ()

    def libraries(self) -> tuple[str, ...]:
        return ()

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(columns=self.described, group=self.group)

    def design_columns(self) -> dict[str, str | None]:
        return {"group": self.group}
