"""Models of an outcome on predictors."""

from typing import Literal, Self

from pydantic import Field, model_validator

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.models.base import AdjustedModel, Degree, Model, Points, Rename, renamed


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


class PolynomialSettings(AdjustedModel):
    """Polynomial regression on one or several continuous predictors."""

    kind: Literal["polynomial"]
    outcome: Label
    """The column to explain."""
    predictors: OneOrMore[Label] = Field(min_length=1)
    """Numeric columns."""
    max_degree: Degree | None = None
    """The highest power to try when choosing a degree."""
    degree: Degree | None = None
    """A fixed degree, in place of `max_degree`."""
    predict_at: Points = ()
    """Values of the first predictor, or mappings of predictor to value, to predict at."""
    solve_for: OneOrMore[float] = ()
    """Outcome values for which to find the predictor's value."""

    @model_validator(mode="after")
    def _one_way_to_a_degree(self) -> Self:
        if self.degree and self.max_degree:
            raise ValueError("Give `degree` to fix the degree or `max_degree` to choose, not both.")
        return self

    def columns(self) -> dict[str, Place]:
        return self._named(outcome=self.outcome, predictors=self.predictors) | super().columns()
