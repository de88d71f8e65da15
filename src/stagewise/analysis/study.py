"""Runs a spec's analyses in the order in which they need each other."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

from stagewise.analysis.lactate.analyse import Evaluated, LactateResult, conclude, evaluate_tests
from stagewise.analysis.result import CannotAnswerError, Finding, Result
from stagewise.data.prepare.steps import prepare
from stagewise.data.table import Table
from stagewise.kinds import model_kind
from stagewise.problems import InputError, Problem, Problems
from stagewise.spec.data import DataSettings
from stagewise.spec.lactate import LactateSettings
from stagewise.spec.models import ModelSettings, ReliabilitySettings
from stagewise.spec.study import Spec

AnyResult = Result[LactateSettings | ModelSettings]
_Made = TypeVar("_Made")


@dataclass(frozen=True)
class Study:
    spec: Spec
    results: Mapping[str, AnyResult]
    unreadable: tuple[Problem, ...]
    """Why files of a folder were left out. Each problem's place names its file."""
    notes: tuple[Problem, ...]
    """What preparing the data noticed, such as keys that a join could not match."""

    def lactate(self, name: str | None) -> LactateResult:
        """The lactate analysis of that name, or the only one."""
        result = self.results[name or next(iter(self.spec.lactate_analyses))]
        assert isinstance(result, LactateResult)
        return result


def analyse_study(spec: Spec, read: Callable[[DataSettings], Table]) -> Study:
    """`read` gives the table of a data set that has a `file`. All problems are raised together."""
    tables = _Tables(spec, read)
    problems = Problems()
    for name, data in spec.data.items():
        if data.file:
            with problems.gathering():
                tables.file(name)
    results: dict[str, AnyResult] = {}
    for name, settings in spec.analyses.items():
        with problems.gathering():
            if isinstance(settings, LactateSettings):
                tables.evaluated(name)
            else:
                result = _run_model(tables.get(settings.data), settings)
                results[name] = replace(result, origin=spec.lactate_origin(settings.data))
    problems.raise_any()
    for name, settings in spec.lactate_analyses.items():
        evaluated = tables.evaluated(name)
        results[name] = conclude(
            evaluated,
            settings,
            _lab_cvs(settings, results),
            settings.group
            or next(filter(evaluated.table.find, spec.groups_compared_on(name)), None),
            spec.columns_used_from(name),
        )
    made = tables.made()
    return Study(
        spec,
        {name: results[name] for name in spec.analyses},
        tuple(dict.fromkeys(problem for table in made for problem in table.unreadable)),
        tuple(dict.fromkeys(note for table in made for note in table.notes)),
    )


def _run_model(table: Table, settings: ModelSettings) -> AnyResult:
    problems = Problems()
    for name, place in settings.columns().items():
        with problems.gathering():
            table.column(name, place)
    problems.raise_any()
    try:
        result: AnyResult = model_kind(settings).analyse(table, settings)
    except CannotAnswerError as refusal:
        finding = Finding(refusal.code, refusal.details, "failed", settings.place())
        return Result(settings, {}, (finding,))
    return result


def _lab_cvs(settings: LactateSettings, results: Mapping[str, AnyResult]) -> dict[str, float]:
    """Where the reliability analysis failed, which it reports, the published figure stands."""
    cvs = {}
    for method, given in settings.day_to_day.items():
        if not isinstance(given, str):
            cvs[method] = given
        elif (result := results[given]).tables and isinstance(result.settings, ReliabilitySettings):
            cv = float(result.tables["summary"]["cv_percent"].iloc[0])
            if math.isfinite(cv) and cv > 0:
                cvs[method] = cv
    return cvs


class _Tables:
    """Makes each prepared data set and each lactate analysis's tests once, when first needed."""

    def __init__(self, spec: Spec, read: Callable[[DataSettings], Table]) -> None:
        self._spec = spec
        self._read = read
        self._files: dict[str, Table | InputError] = {}
        self._prepared: dict[str, Table | InputError] = {}
        self._evaluated: dict[str, Evaluated | InputError] = {}

    def file(self, name: str) -> Table:
        return _once(self._files, name, lambda: self._read(self._spec.data[name]))

    def get(self, name: str) -> Table:
        if name not in self._spec.data:
            return self.evaluated(name).table
        settings = self._spec.data[name]
        table = self.get(settings.source) if settings.source else self.file(name)
        return _once(self._prepared, name, lambda: prepare(table, settings, self.get))

    def evaluated(self, name: str) -> Evaluated:
        settings = self._spec.lactate_analyses[name]
        return _once(
            self._evaluated, name, lambda: evaluate_tests(self.get(settings.data), settings)
        )

    def made(self) -> list[Table]:
        tests = [self.evaluated(name).table for name in self._evaluated]
        return [*map(self.file, self._files), *map(self.get, self._prepared), *tests]


def _once(known: dict[str, _Made | InputError], name: str, make: Callable[[], _Made]) -> _Made:
    """A failure is remembered too, so that slow work is not done again for each that needs it."""
    if name not in known:
        try:
            known[name] = make()
        except InputError as error:
            known[name] = error
    if isinstance(made := known[name], InputError):
        raise made
    return made
