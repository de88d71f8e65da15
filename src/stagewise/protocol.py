"""All that the study, the documents, the exports and the mail ask of a kind of analysis."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Protocol, TypeVar

import pandas as pd

from stagewise.cache import Memory
from stagewise.data.files.named import NamedFiles
from stagewise.data.files.sheet import Sheet
from stagewise.data.table import Table
from stagewise.plots.canvas import Plot
from stagewise.rendering.chapter import AthleteTest, Chapter, Stated
from stagewise.rendering.job import Job
from stagewise.rendering.page import Look
from stagewise.result import AnyResult, Finding, Origin
from stagewise.spec.analysis import Analysis
from stagewise.spec.decisions import AssumedDoubts, Decision
from stagewise.spec.reports import AthleteReport, ReportSettings
from stagewise.spec.study import Spec
from stagewise.text.findings import for_staff
from stagewise.text.language import Language, language
from stagewise.text.personal import Personal
from stagewise.text.prose import Prose

_Settings = TypeVar("_Settings", bound=Analysis)
_Result = TypeVar("_Result", bound=AnyResult)
_Made = TypeVar("_Made")


class Sources(Protocol):
    """What an analysis can draw on. Each thing is made once, when it is first asked for."""

    spec: Spec
    memory: Memory | None
    named_files: NamedFiles

    def data(self, settings: Analysis) -> Table:
        """The table that an analysis names as its `data`."""

    def result(self, name: str) -> AnyResult:
        """Another analysis's result."""

    def origin(self, table: str) -> Origin | None:
        """What the columns mean, if the table is made from just one analysis."""

    def once(self, name: str, make: Callable[[], _Made]) -> _Made:
        """Keeps the work that an analysis's table and its result share."""


@dataclass(frozen=True)
class Section:
    """An analysis in the summary or the appendix."""

    prose: Prose
    plots: Sequence[Plot] = ()
    findings: Sequence[str] = ()
    gaps: Mapping[str, str] = field(default_factory=dict)
    """What is missing and why, by heading."""
    failed: bool = False
    who: str = ""
    """Who was tested, for the summary's first page."""
    changes: Sequence[str] = ()
    """How they changed, for the same page, with the most important first."""
    brief: bool = False
    """Whether the appendix shows only the overview of its many outcomes by default."""
    outcome: str = ""
    general_methods: str = ""
    """The methods without the `outcome`'s name, so that the appendix can say them once."""


@dataclass
class Reproduction:
    """An analysis's share of reproduce.R."""

    lines: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    """The R files that define what the lines call."""
    packages: set[str] = field(default_factory=set)
    data: dict[str, bytes] = field(default_factory=dict)
    """The coded rows that the lines read, by file name."""


@dataclass(frozen=True)
class ReportRequest:
    """What a report's documents are planned from, beside the results."""

    name: str
    """The report's name in the spec, which is that of its file or folder."""
    look: Look
    codes: Mapping[str, str]
    """Each subject's code in the appendix. Empty where the spec has no appendix."""
    unreadable: Sequence[str]
    """Why files were left out."""


class Kind(ABC, Generic[_Settings, _Result]):
    """One kind of analysis. A statistical model needs only to fill in a `ModelKind`."""

    @abstractmethod
    def run(self, name: str, settings: _Settings, sources: Sources) -> _Result:
        """Raises InputError for a mistake in the spec. A doubt about the data is a finding."""

    @abstractmethod
    def finding_text(self, result: _Result, finding: Finding, say: Language) -> str:
        """One of the result's findings in words that any document may show."""

    def staff_text(self, result: _Result, finding: Finding) -> str:
        """The same for the terminal and run.json, in English, where it may quote private cells."""
        return for_staff(self.finding_text(result, finding, language()), finding)

    def exported(self, result: _Result) -> dict[str, pd.DataFrame]:
        """Each of its tables and `findings`, in English, for the CSV files and the workbook."""
        say, columns = language(), ["level", "code", "subject", "test", "message"]
        rows = [
            (f.level, f.code, f.subject, f.test, self.finding_text(result, f, say))
            for f in result.findings
        ]
        return {**result.tables, "findings": pd.DataFrame(rows, columns=columns)}

    @abstractmethod
    def section(self, name: str, result: _Result, say: Language) -> Section:
        """Its part of the summary."""

    @staticmethod
    def is_companion(
        path: Path, sheets: Callable[[], Sequence[Sheet]], memory: Memory | None = None
    ) -> bool:
        """Whether a file that its data set's glob finds is no table, such as a cart's export."""
        return False

    # The appendix is made from `anonymous` copies and nothing else.

    @abstractmethod
    def measurements(self, result: _Result) -> Mapping[str, Sequence[object]]:
        """Every subject whom the result names, with the values from which their code is drawn."""

    @abstractmethod
    def anonymous(
        self,
        result: _Result,
        table: Table,
        codes: Mapping[str, str],
        personal: Personal,
        say: Language,
    ) -> _Result:
        """A copy with codes for subjects, and no name, date or place. `table` is its data."""

    def appendix_section(self, name: str, result: _Result, say: Language) -> Section:
        return self.section(name, result, say)

    @abstractmethod
    def reproduction(self, name: str, stem: str, result: _Result) -> Reproduction:
        """How R redoes it, or why it does not. `stem` starts the names of its data files."""

    # Where its settings say `offers_table`.

    def table(self, name: str, settings: _Settings, sources: Sources) -> Table:
        """What other analyses read. It comes before the result, which may depend on theirs."""
        raise NotImplementedError

    def finer_table(
        self, name: str, settings: _Settings, sources: Sources, by: Collection[str]
    ) -> Table | None:
        """A table with several rows for each of those, if the columns `by` ask for one."""
        return None

    def origin(self, settings: _Settings) -> Origin | None:
        """What that table's columns mean."""
        return None

    # Where they say `tests_athletes`.

    def athletes(self, result: _Result) -> Collection[str]:
        """The ids of all who were tested, also those who get no report."""
        return ()

    def tests_of(self, result: _Result, subject: str) -> Sequence[AthleteTest]:
        """All of one athlete's tests, from first to latest."""
        return ()

    def placed_decisions(self, result: _Result) -> Iterable[Decision]:
        """Those that apply to one of its tests, or that one waits for."""
        return ()

    def unlisted_doubts(self, name: str, result: _Result) -> Iterable[AssumedDoubts]:
        """For each test that the spec accepts without saying for what: the doubts that it has."""
        return ()

    def stated(self, result: _Result, subject: str, label: str, say: Language) -> Sequence[Stated]:
        """The results of one of those tests, to be set beside what the athlete was mailed."""
        return ()

    def chapters(
        self,
        name: str,
        result: _Result,
        report: AthleteReport,
        subjects: Iterable[str],
        say: Language,
    ) -> Mapping[str, Chapter]:
        """The pages of each of these athletes who has any."""
        return {}

    # Where they list `own_reports`.

    def report_jobs(
        self, name: str, result: _Result, report: ReportSettings, request: ReportRequest
    ) -> Iterable[Job]:
        return ()
