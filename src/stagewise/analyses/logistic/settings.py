"""The keys of `kind: logistic`."""

from typing import Literal, Self

from pydantic import Field

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.model import Model, Points, Rename, renamed


class LogisticSettings(Model):
    """Logistic regression of a two-valued outcome."""

    kind: Literal["logistic"]
    outcome: Label
    """The column to explain."""
    event: Label
    """The outcome's value whose probability is modelled."""
    predictors: OneOrMore[Label] = Field(min_length=1)
    """Numeric or categorical columns."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The reference level by column. A numeric column named here is taken as categorical."""
    counts: Label | None = None
    """In a table of frequencies, the column that says how many cases a row stands for."""
    predict_at: Points = ()
    """Values of the first predictor, or mappings of predictor to value, to predict at."""

    def libraries(self) -> tuple[str, ...]:
        return ("SciPy", "statsmodels")

    def explanatory(self) -> tuple[str, ...]:
        return self.predictors

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(
            outcome=self.outcome, predictors=self.predictors, counts=self.counts
        )

    def with_levels(self, rename: Rename) -> Self:
        return self._with(
            event=rename(self.outcome, self.event),
            reference=renamed(self.reference, rename),
            predict_at=tuple(renamed(point, rename) for point in self.predict_at),
        )
