"""The keys of `kind: trend`."""

from typing import Literal, Self

from pydantic import Field

from stagewise.problems import Place
from stagewise.spec.base import Label
from stagewise.spec.model import AdjustedModel, Degree, OfOutcomes, Rename, ScaledModel, renamed


class TrendSettings(AdjustedModel, ScaledModel, OfOutcomes):
    """The trend of an outcome across ordered levels, between or within subjects."""

    kind: Literal["trend"]
    predictor: Label
    """The column of levels: doses, weeks, time points."""
    levels: dict[Label, float] = Field(default_factory=dict)
    """The score of each level, where levels are words."""
    max_degree: Degree | None = None
    """The highest power to try."""
    group: Label | None = None
    """The column of groups to compare, with repeated measures."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The reference group, as in `{group: control}`."""
    covariance: Literal["unstructured", "random_intercept"] = "unstructured"
    """With repeated measures. `random_intercept` assumes that all subjects respond alike."""

    def never_codes(self) -> tuple[str, ...]:
        return (*self.outcomes, self.predictor)

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(group=self.group, predictor=self.predictor)

    def design_columns(self) -> dict[str, str | None]:
        return {"time": self.predictor, "group": self.group}

    @property
    def names_its_times(self) -> bool:
        return bool(self.levels)

    def with_levels(self, rename: Rename) -> Self:
        levels = {rename(self.predictor, level): score for level, score in self.levels.items()}
        # The spec may name a visit that is still to come.
        levels.pop("", None)
        return self._with(levels=levels, reference=renamed(self.reference, rename))
