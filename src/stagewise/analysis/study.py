"""Runs a spec's analyses in the order in which they need each other."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from stagewise.analysis.lactate.analyse import Evaluated, LactateResult, conclude, evaluate_tests
from stagewise.analysis.result import CannotAnswerError, Finding, Result
from stagewise.data.prepare import prepare
from stagewise.data.table import Table
from stagewise.kinds import model_module
from stagewise.problems import InputError, Problem, Problems
from stagewise.spec.lactate import LactateSettings
from stagewise.spec.models import ModelSettings, ReliabilitySettings
from stagewise.spec.study import Spec

AnyResult = Result[LactateSettings | ModelSettings]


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


def analyse_study(spec: Spec, files: Mapping[str, Table]) -> Study:
    """`files` holds what was read for each data set that has a `file`."""
    tables = _Tables(spec, files)
    problems = Problems()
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
    try:
        result: AnyResult = model_module("analysis", settings.kind).analyse(table, settings)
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

    def __init__(self, spec: Spec, files: Mapping[str, Table]) -> None:
        self._spec = spec
        self._files = files
        self._prepared: dict[str, Table] = {}
        self._evaluated: dict[str, Evaluated | InputError] = {}

    def get(self, name: str) -> Table:
        if name not in self._spec.data:
            return self.evaluated(name).table
        if name not in self._prepared:
            settings = self._spec.data[name]
            table = self.get(settings.source) if settings.source else self._files[name]
            self._prepared[name] = prepare(table, settings, self.get)
        return self._prepared[name]

    def evaluated(self, name: str) -> Evaluated:
        if name not in self._evaluated:
            settings = self._spec.lactate_analyses[name]
            try:
                self._evaluated[name] = evaluate_tests(self.get(settings.data), settings)
            except InputError as error:
                self._evaluated[name] = error
        if isinstance(evaluated := self._evaluated[name], InputError):
            raise evaluated
        return evaluated

    def made(self) -> list[Table]:
        tests = [self.evaluated(name).table for name in self._evaluated]
        return [*self._files.values(), *self._prepared.values(), *tests]
