"""The one shape of every analysis's result: named tidy tables and coded findings."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, Protocol, TypeVar

from stagewise.problems import Place

if TYPE_CHECKING:
    import pandas as pd

# A note holds nothing back. `review` and `failed` need a person, and give exit status 1.
Level = Literal["note", "review", "failed"]
Detail = str | int | float | tuple[str, ...]
FOR_STAFF = "for_staff"
"""A finding's detail with the cause and remedy in full. It may quote any cell."""
SettingsType = TypeVar("SettingsType", covariant=True)


@dataclass(frozen=True, slots=True)
class Finding:
    """Something a reader should know. The wording layer has a message for each code."""

    code: str
    details: Mapping[str, Detail] = field(default_factory=dict)
    """The message's values. Subjects go under `subject` or `subjects`, so they can be coded."""
    level: Level = "note"
    place: Place | None = field(default=None, repr=False)
    subject: str | None = None
    test: str | None = None


class CannotAnswerError(Exception):
    """These data cannot answer this question. The finding says why; other work goes on."""

    def __init__(self, code: str, **details: Detail) -> None:
        super().__init__(code)
        self.code = code
        self.details = details


@dataclass(frozen=True)
class UsedRows:
    """The rows that a model was fitted to, so that it can be redone elsewhere. Never exported."""

    frame: "pd.DataFrame"
    """Columns by role: `subject`, `outcome`, `time`, `group`, `counts`, predictors `x1`, `x2`, …
    and covariates `c1`, `c2`, …. Labels are pandas categoricals, with the reference first."""
    headings: Mapping[str, str]
    """The user's column behind each role."""


@dataclass(frozen=True)
class Headline:
    """The one estimate that stands for a result among several outcomes.

    Its interval and p come from one method.
    """

    effect: Literal["change", "difference", "adjusted", "slope", "icc"]
    n: int
    """Subjects."""
    estimate: float
    conf_low: float
    conf_high: float
    p_value: float
    sd: float = math.nan
    """Between subjects, at the first time. It only scales the forest plot."""
    groups_p_value: float = math.nan
    """Of the main test that the groups' changes differ."""
    groups: tuple[str, ...] = ()
    """For a difference: the group, then the reference."""


class Origin(Protocol):
    """What the columns mean in a table that another analysis made. `say` is a Language."""

    @property
    def is_ordered(self) -> bool:
        """Whether the spec lists its times."""

    def draws(self, column: str) -> bool:
        """Whether that analysis's own figures show each subject's course in this column."""

    def labels(self, columns: Iterable[str], say: Any) -> dict[str, str]:
        """Names for those of the columns that it computed."""

    def plain_labels(self, say: Any) -> dict[str, str]:
        """What the lab's own columns hold, for readers who do not know their headings."""


@dataclass(frozen=True)
class Result(Generic[SettingsType]):
    """A model that failed has no tables, and a finding that says why.

    In any table, subjects' ids stand in a column `subject` and places in the user's files in
    a column `source`. The appendix replaces both.
    """

    settings: SettingsType
    tables: Mapping[str, "pd.DataFrame"]
    findings: tuple[Finding, ...] = ()
    origin: Origin | None = None
    """Where a model ran on another analysis's table."""
    rows: UsedRows | None = None
    headline: Headline | None = None


AnyResult = Result[Any]
