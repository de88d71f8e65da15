"""The keys of `kind: compare`."""

from typing import Literal, Self

from pydantic import Field

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.model import AdjustedModel, OfOutcomes, Rename, ScaledModel, renamed


class CompareSettings(AdjustedModel, ScaledModel, OfOutcomes):
    """Conditions or groups compared, within or between subjects as the data show."""

    kind: Literal["compare"]
    factors: OneOrMore[Label] = Field(min_length=1, max_length=3)
    """One to three columns of conditions, groups, times or stages."""
    period: Label | None = None
    """In a crossover, the column that says which visit a row is from: 1, 2, 3."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The level that the others are compared with, as in `{drink: placebo}`."""
    order: dict[Label, tuple[Label, ...]] = Field(default_factory=dict)
    """A factor's levels from first to last, as in `{dose: [low, high]}`."""

    def never_codes(self) -> tuple[str, ...]:
        return ()

    def libraries(self) -> tuple[str, ...]:
        return ("SciPy", "statsmodels")

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(factors=self.factors, period=self.period)

    def crossed_columns(self) -> tuple[str, ...]:
        return self.factors

    def with_levels(self, rename: Rename) -> Self:
        order = {
            name: tuple(rename(name, level) for level in levels)
            for name, levels in self.order.items()
        }
        return self._with(reference=renamed(self.reference, rename), order=order)
