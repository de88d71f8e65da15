"""The keys of `kind: change`."""

from typing import Literal, Self

from pydantic import Field

from stagewise.problems import Place
from stagewise.spec.base import Label
from stagewise.spec.model import AdjustedModel, OfOutcomes, Rename, ScaledModel, renamed


class ChangeSettings(AdjustedModel, ScaledModel, OfOutcomes):
    """Change between two times, within and between groups."""

    kind: Literal["change"]
    time: Label
    """The column of times."""
    before: Label
    """The first time."""
    after: Label
    """The second time."""
    group: Label | None = None
    """The column of groups to compare."""
    reference: dict[Label, Label] = Field(default_factory=dict)
    """The reference group, as in `{group: control}`."""

    def libraries(self) -> tuple[str, ...]:
        """Groups are compared by statsmodels' Welch tests."""
        return ("SciPy", "statsmodels") if self.group else ("SciPy",)

    def columns(self) -> dict[str, Place]:
        return super().columns() | self._named(group=self.group, time=self.time)

    def design_columns(self) -> dict[str, str | None]:
        return {"time": self.time, "group": self.group}

    def with_levels(self, rename: Rename) -> Self:
        before, after = rename(self.time, self.before), rename(self.time, self.after)
        return self._with(before=before, after=after, reference=renamed(self.reference, rename))
