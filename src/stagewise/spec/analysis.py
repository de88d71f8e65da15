"""What the spec's frame knows about an analysis of any kind."""

from collections.abc import Mapping
from typing import ClassVar

from pydantic import PrivateAttr

from stagewise.problems import Place, Problems
from stagewise.spec.base import Settings
from stagewise.spec.decisions import Decision


class Analysis(Settings):
    """The base of each kind's settings. Importing them must not load a numerical library."""

    kind: str
    data: str

    offers_table: ClassVar[bool] = False
    """Whether other analyses and data sets can name this one as their data."""
    tests_athletes: ClassVar[bool] = False
    """Whether the athletes' reports have a chapter for it."""
    own_reports: ClassVar[tuple[str, ...]] = ()
    """The kinds of report that show such an analysis alone."""

    _decisions: tuple[Decision, ...] = PrivateAttr(())
    _assumed_doubts: Mapping[tuple[str, str], tuple[str, ...]] = PrivateAttr({})
    _has_typed_addresses: bool = PrivateAttr(False)

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """What staff decided about its tests on the page."""
        return self._decisions

    def assumed_doubts(self, subject: str, test: str) -> tuple[str, ...] | None:
        """What the test's `accept` entry covers without `covers`. None before its first use."""
        return self._assumed_doubts.get((subject, test))

    @property
    def discipline(self) -> str:
        """Analyses share an athlete's report by default only if this differs between them."""
        return self.kind

    @property
    def has_addresses(self) -> bool:
        """Whether it reads the athletes' mail addresses."""
        return False

    def columns(self) -> dict[str, Place]:
        """The columns that it may read from another analysis, and where the spec names each."""
        return {}

    def design_columns(self) -> dict[str, str | None]:
        """The columns of the `time` and the `group`, where the analysis has them."""
        return {}

    def crossed_columns(self) -> tuple[str, ...]:
        """The columns whose levels tell a person's rows apart. They may ask for a finer table."""
        return ()

    def check_names(self, analyses: Mapping[str, "Analysis"], problems: Problems) -> None:
        """Adds the mistakes that need a line of their own, such as an unknown analysis's name."""
