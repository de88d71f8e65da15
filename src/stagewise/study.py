"""Runs a spec's analyses in the order in which they need each other."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from stagewise.analyses.lactate.compute.analyse import (
    Evaluated,
    Evaluator,
    LactateResult,
    conclude,
    evaluate_each,
    evaluate_tests,
)
from stagewise.analyses.lactate.compute.methods.registry import canonical
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.prepare.steps import prepare
from stagewise.data.table import Table
from stagewise.kinds import model_kind
from stagewise.models.outcomes.compute import (
    OutcomeSettings,
    OutcomesResult,
    combine,
    for_each_outcome,
)
from stagewise.problems import InputError, Problem, Problems
from stagewise.result import CannotAnswerError, Finding, Result
from stagewise.spec.data import DataSettings
from stagewise.spec.models import ModelSettings
from stagewise.spec.study import Spec

AnyResult = Result[Any]
"""Of a lactate analysis, a model, or a model of several outcomes."""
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
    """The table that each model ran on."""

    def lactate(self, name: str | None) -> LactateResult:
        """The lactate analysis of that name, or the only one."""
        result = self.results[name or next(iter(self.spec.lactate_analyses))]
        assert isinstance(result, LactateResult)
        return result


def analyse_study(
    spec: Spec, read: Callable[[DataSettings], Table], evaluator: Evaluator = evaluate_each
) -> Study:
    """`read` gives the table of a data set that has a `file`. All problems are raised together."""
    tables = _Tables(spec, read, evaluator)
    problems = Problems()
    for name, data in spec.data.items():
        if data.file:
            with problems.gathering():
                tables.file(name)
    results: dict[str, AnyResult] = {}
    inputs: dict[str, Table] = {}
    for name, settings in spec.analyses.items():
        with problems.gathering():
            if isinstance(settings, LactateSettings):
                tables.evaluated(name)
            else:
                inputs[name] = tables.get(settings.data)
                origin = spec.lactate_origin(settings.data)
                results[name] = run_model(inputs[name], settings, origin)
    problems.raise_any()
    for name, settings in spec.lactate_analyses.items():
        evaluated = tables.evaluated(name)
        results[name] = conclude(
            evaluated,
            settings,
            _lab_cvs(settings, results),
            settings.group
            or next(filter(evaluated.all_tests.find, spec.groups_compared_on(name)), None),
            spec.columns_used_from(name),
        )
    made = tables.made()
    return Study(
        spec,
        {name: results[name] for name in spec.analyses},
        tuple(dict.fromkeys(problem for table in made for problem in table.unreadable)),
        tuple(dict.fromkeys(note for table in made for note in table.notes)),
        inputs,
    )


def run_model(table: Table, settings: ModelSettings, origin: LactateSettings | None) -> AnyResult:
    problems = Problems()
    for name, place in settings.columns().items():
        with problems.gathering():
            table.column(name, place)
    problems.raise_any()
    if not isinstance(settings, OutcomeSettings) or len(settings.outcomes) == 1:
        return replace(_answer(table, settings), origin=origin)
    parts = {
        outcome: replace(_answer(table, own), origin=origin)
        for outcome, own in for_each_outcome(settings).items()
    }
    return combine(settings, parts)


def _answer(table: Table, settings: ModelSettings) -> AnyResult:
    if unread := [doubt.problem for doubt in table.doubts if doubt.holds]:
        return _unusable(settings, unread)
    try:
        return model_kind(settings).analyse(table, settings)
    except CannotAnswerError as refusal:
        finding = Finding(refusal.code, refusal.details, "failed", settings.place())
        return Result(settings, {}, (finding,))
    except InputError as error:
        # A mistake in the spec stops the build. One in a cell stops this model alone.
        if any(not p.place or p.place.file == settings.place().file for p in error.problems):
            raise
        return _unusable(settings, error.problems)


def _unusable(settings: ModelSettings, problems: Iterable[Problem]) -> AnyResult:
    findings = [
        Finding("unusable_data", {"problem": p.message}, "failed", p.place) for p in problems
    ]
    return Result(settings, {}, tuple(findings))


def _lab_cvs(settings: LactateSettings, results: Mapping[str, AnyResult]) -> dict[str, float]:
    """Where the reliability analysis is in doubt, which it reports, the published figure stands."""
    cvs = {}
    for method, given in settings.day_to_day.items():
        if not isinstance(given, str):
            cvs[method] = given
            continue
        result = _reliability_of(method, results[given], settings)
        if result.tables and all(finding.level == "note" for finding in result.findings):
            cv = float(result.tables["summary"]["cv_percent"].iloc[0])
            if math.isfinite(cv) and cv > 0:
                cvs[method] = cv
    return cvs


def _reliability_of(method: str, result: AnyResult, settings: LactateSettings) -> AnyResult:
    if not isinstance(result, OutcomesResult):
        return result
    methods = {"lt1": settings.lt1, "lt2": settings.lt2}
    for outcome, part in result.parts.items():
        if canonical(methods.get(outcome, outcome)) == canonical(method):
            return part
    message = f"'{method}' is none of that analysis's outcomes. Add it to its `outcome`."
    raise InputError(Problem(settings.place("day_to_day", method), message))


class _Tables:
    """Makes each prepared data set and each lactate analysis's tests once, when first needed."""

    def __init__(
        self, spec: Spec, read: Callable[[DataSettings], Table], evaluator: Evaluator
    ) -> None:
        self._spec = spec
        self._read = read
        self._evaluator = evaluator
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
            self._evaluated,
            name,
            lambda: evaluate_tests(self.get(settings.data), settings, self._evaluator),
        )

    def made(self) -> list[Table]:
        tests = [self.evaluated(name).all_tests for name in self._evaluated]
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
