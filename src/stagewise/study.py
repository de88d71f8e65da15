"""Runs a spec's analyses in the order in which they need each other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from stagewise.cache import Memory
from stagewise.data.files.named import NamedFiles
from stagewise.data.files.sheet import Sheet
from stagewise.data.prepare.steps import prepare
from stagewise.data.table import Table
from stagewise.kinds import kind_of
from stagewise.problems import InputError, Problem, Problems
from stagewise.protocol import Kind
from stagewise.rendering.chapter import AthleteTest
from stagewise.result import AnyResult, Origin
from stagewise.spec.analysis import Analysis
from stagewise.spec.data import DataSettings
from stagewise.spec.decisions import Decision, Log, Strayed, topic_of
from stagewise.spec.entered import ENTERED
from stagewise.spec.study import Spec

_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Study:
    spec: Spec
    results: Mapping[str, AnyResult]
    unreadable: tuple[Problem, ...]
    """Why files of a folder were left out. Each problem's place names its file."""
    notes: tuple[Problem, ...]
    """What preparing the data noticed, such as keys that a join could not match."""
    inputs: Mapping[str, Table] = field(default_factory=dict, repr=False)
    """The table that each analysis ran on."""
    named_files: NamedFiles | None = field(default=None, repr=False)
    """Those that the analyses asked for beside their data."""

    @cached_property
    def athlete_tests(self) -> Mapping[tuple[str, str], list[AthleteTest]]:
        """Everyone's tests of every kind, by analysis and subject."""
        return {
            (name, subject): list(kind.tests_of(result, subject))
            for name, result in self.results.items()
            for kind in [kind_of(result.settings)]
            for subject in kind.athletes(result)
        }

    def lost_decisions(self, log: Log) -> list[Decision]:
        """Those for which no test comes into question, less any that a later one has replaced."""
        results = self.results.values()
        placed = {each.n for r in results for each in kind_of(r.settings).placed_decisions(r)}
        lost = (each for each in log.in_force(Decision) if each.n not in placed)
        return list({(d.analysis, d.subject, d.test, topic_of(d)): d for d in lost}.values())

    def unanswered_decisions(self, log: Log) -> list[Decision]:
        """The lost ones that need a person. A test that was left out may well be deleted."""
        lost = self.lost_decisions(log)
        return [
            each for each in lost if each.id not in log.set_aside and each.did != "leave_out_test"
        ]


def analyse_study(
    spec: Spec, read: Callable[[DataSettings], Table], memory: Memory | None = None
) -> Study:
    """`read` gives the table of a data set that has a `file`. All problems are raised together."""
    study = _analysed(spec, read, memory)
    analyses = spec.athlete_analyses
    lost = study.lost_decisions(spec.log) if len(analyses) > 1 else []
    lost = [
        each for each in lost if each.analysis in analyses and each.id not in spec.log.set_aside
    ]
    if not lost:
        return study
    # Only now is it known which decisions' tests may have moved to another analysis.
    for name, settings in analyses.items():
        strayed = (Strayed.of(each) for each in lost if each.analysis != name)
        settings._decisions = (*settings.decisions, *strayed)
    return _analysed(spec, read, memory)


def _analysed(spec: Spec, read: Callable[[DataSettings], Table], memory: Memory | None) -> Study:
    sources, problems = _Sources(spec, read, memory), Problems()
    for name, data in spec.data.items():
        if data.file:
            with problems.gathering():
                sources.file(name)
    for name in spec.analyses:
        with problems.gathering():
            sources.result(name)
    problems.raise_any()
    made, told = sources.tables(), sources.named_files.refused
    unreadable = dict.fromkeys(problem for table in made for problem in table.unreadable)
    return Study(
        spec,
        {name: sources.result(name) for name in spec.analyses},
        tuple(each for each in unreadable if not (each.place and each.place.file in told)),
        tuple(dict.fromkeys(note for table in made for note in table.notes)),
        {name: sources.data(settings) for name, settings in spec.analyses.items()},
        sources.named_files,
    )


def prepared_table(spec: Spec, read: Callable[[DataSettings], Table], name: str) -> Table:
    """One data set, whether or not the analyses on it can run."""
    return _Sources(spec, read, None).table(name)


def is_companion(
    spec: Spec,
    data: DataSettings,
    memory: Memory | None,
    path: Path,
    sheets: Callable[[], Sequence[Sheet]],
) -> bool:
    """Whether an analysis that draws on this data set knows the file as no table of its own."""
    for settings in spec.analyses.values():
        own = spec.data.get(settings.data)
        while own and own.source:
            own = spec.data.get(own.source)
        if own is data and kind_of(settings).is_companion(path, sheets, memory):
            return True
    return False


class _Sources:
    """Makes each table and each result once, when it is first needed."""

    def __init__(
        self, spec: Spec, read: Callable[[DataSettings], Table], memory: Memory | None
    ) -> None:
        self.spec, self.memory, self._read = spec, memory, read
        self.named_files = NamedFiles(spec.folder)
        self._made: dict[tuple[str, str], Any] = {}

    def file(self, name: str) -> Table:
        return self._once("file", name, partial(self._read, self.spec.data[name]))

    def table(self, name: str) -> Table:
        """A data set as it is prepared, or the table that an analysis offers."""
        if data := self.spec.data.get(name):
            table = self.table(data.source) if data.source else self.file(name)
            return self._once("prepared", name, partial(prepare, table, data, self.table))
        if name == ENTERED and name not in self.spec.analyses:
            return Table({}, 0, lambda _: self.spec.place())
        settings = self.spec.analyses[name]
        return self._once("offered", name, partial(kind_of(settings).table, name, settings, self))

    def data(self, settings: Analysis) -> Table:
        return self._finer(settings.data, settings.crossed_columns()) or self.table(settings.data)

    def _finer(self, name: str, by: tuple[str, ...]) -> Table | None:
        """As `table`, if the analysis behind it has rows by these columns, such as its stages."""

        def make() -> Table | None:
            if data := self.spec.data.get(name):
                table = self._finer(data.source, by) if data.source else None
                return table and prepare(table, data, self.table)
            settings = self.spec.analyses[name]
            return kind_of(settings).finer_table(name, settings, self, by)

        return self._once(f"finer by {by}", name, make) if by else None

    def result(self, name: str) -> AnyResult:
        settings = self.spec.analyses[name]
        kind: Kind[Analysis, AnyResult] = kind_of(settings)
        return self._once("result", name, partial(kind.run, name, settings, self))

    def origin(self, table: str) -> Origin | None:
        settings = self.spec.analysis_behind(table)
        return kind_of(settings).origin(settings) if settings else None

    def once(self, name: str, make: Callable[[], _Made]) -> _Made:
        return self._once("shared", name, make)

    def tables(self) -> list[Table]:
        """All that were read, prepared or offered, each with what was noticed in making it."""
        for name, settings in self.spec.analyses.items():
            if settings.offers_table:
                self._once("offered", name, partial(kind_of(settings).table, name, settings, self))
        return [made for made in self._made.values() if isinstance(made, Table)]

    def _once(self, step: str, name: str, make: Callable[[], _Made]) -> _Made:
        """A failure is kept too, so that slow work is not done again for each that needs it."""
        if (step, name) not in self._made:
            try:
                self._made[step, name] = make()
            except InputError as error:
                self._made[step, name] = error
        if isinstance(self._made[step, name], InputError):
            raise self._made[step, name]
        made: _Made = self._made[step, name]
        return made
