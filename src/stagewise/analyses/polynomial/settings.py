"""The keys of `kind: polynomial`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from stagewise.problems import Place
from stagewise.spec.base import Label, OneOrMore
from stagewise.spec.model import AdjustedModel, Amount, Degree, Form, Points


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
    solve_for: OneOrMore[Amount] = ()
    """Outcome values for which to find the predictor's value."""

    @model_validator(mode="after")
    def _one_way_to_a_degree(self) -> Self:
        if self.degree and self.max_degree:
            raise ValueError("Give `degree` to fix the degree or `max_degree` to choose, not both.")
        return self

    @property
    def form(self) -> Form:
        return self.form_of(self.outcome)

    def measures(self) -> tuple[str, ...]:
        return (self.outcome,)

    def explanatory(self) -> tuple[str, ...]:
        return (*self.predictors, *self.covariates)

    def never_codes(self) -> tuple[str, ...]:
        return (self.outcome, *self.predictors)

    def columns(self) -> dict[str, Place]:
        return self._named(outcome=self.outcome, predictors=self.predictors) | super().columns()
