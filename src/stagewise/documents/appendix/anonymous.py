"""Results as strangers may see them. The appendix is made from these copies and nothing else.

A test is rebuilt from its numbers, so text that is added to it later stays behind as well. A model
whose labels are dates or names is fitted again under other labels, and never sees the real ones.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import pandas as pd

from stagewise.analysis.lactate.analyse import LactateResult
from stagewise.analysis.lactate.history import Comparison, Record
from stagewise.analysis.lactate.results import TestResult, Threshold
from stagewise.analysis.models.outcomes import OutcomesResult, combine
from stagewise.analysis.result import Detail, Finding, Result
from stagewise.analysis.study import AnyResult, Study, run_model
from stagewise.data.table import Column, Table
from stagewise.documents.appendix.labels import Personal, numbered
from stagewise.problems import InputError, Place
from stagewise.wording.language import MISSING, Language

WITHHELD = "\ue001"
"""Stands where a finding named a place. A sentence that holds it is not printed."""
_NOWHERE = Place("")
# The columns of a lactate analysis's tables whose words are the product's own.
_OWN_WORDS = {
    "marker",
    "measure",
    "method",
    "status",
    "verdict",
    "against",
    "cv_source",
    "cv_credit",
    "role",
}
_KEYS_WITH_LABELS = ("before", "after", "trials", "levels", "reference", "predict_at", "event")
_Copied = TypeVar("_Copied")


@dataclass(frozen=True)
class Anonymiser:
    study: Study
    codes: Mapping[str, str]
    personal: Personal
    say: Language

    def result(self, name: str) -> AnyResult:
        result = self.study.results[name]
        if isinstance(result, LactateResult):
            return self._lactate(result)
        result = self._relabelled(result, self.study.inputs[name])
        if isinstance(result, OutcomesResult):
            parts = {outcome: self._coded(part) for outcome, part in result.parts.items()}
            return combine(result.settings, parts)
        return self._coded(result)

    def _coded(self, result: AnyResult) -> AnyResult:
        """Why a model failed is for staff: the reason may quote any cell."""
        if not result.tables:
            return Result(result.settings, {}, origin=result.origin)
        findings = tuple(
            Finding(f.code, {key: self._detail(key, v) for key, v in f.details.items()}, f.level)
            for f in result.findings
            if f.level != "failed"
        )
        tables = {name: self._coded_table(table) for name, table in result.tables.items()}
        rows = result.rows and replace(result.rows, frame=self._coded_table(result.rows.frame))
        return Result(result.settings, tables, findings, result.origin, rows, result.headline)

    def _detail(self, key: str, value: Detail) -> Detail:
        if key in ("source", "sources"):
            return WITHHELD
        if key == "subject":
            return self.codes[str(value)]
        if key == "subjects" and isinstance(value, tuple):
            return tuple(sorted(self.codes[subject] for subject in value))
        return value

    def _coded_table(self, table: pd.DataFrame) -> pd.DataFrame:
        """Rows left in the order of the ids would undo the codes. Ranked rows keep their rank."""
        if "source" in table:
            table = table.assign(source=MISSING)
        if "subject" not in table:
            return table
        table = table.assign(subject=table["subject"].astype(object).map(self.codes))
        if "rank" in table:
            return table
        return table.sort_values("subject", kind="stable", ignore_index=True)

    def _relabelled(self, result: AnyResult, table: Table) -> AnyResult:
        columns, settings = dict(table.columns), result.settings
        for role, column in _labelled_columns(table, result) if result.tables else ():
            aliases = self.personal.aliases(role, column.name, column.levels(), self.say)
            if role == "time" and _has_a_stray_time(result, column):
                aliases = numbered(role, column.levels(), self.say)
            if aliases:
                values = [label and aliases[label] for label in column.labels()]
                order = tuple(aliases.values())
                columns[column.name] = replace(column, values=values, order=order)
                if role == "time" and settings.kind == "trend" and not settings.levels:
                    settings = settings.model_copy(update={"levels": _scores(result)})
                settings = _with_aliases(settings, column, aliases)
        if settings is result.settings:
            return result
        return run_model(replace(table, columns=columns), settings, result.origin)

    def _lactate(self, result: LactateResult) -> LactateResult:
        design, codes = result.design, self.codes
        times = self._times(result)
        named = [group for group in design.groups if group]
        groups = {group: group for group in design.groups}
        groups |= self.personal.aliases("group", "", named, self.say)
        # Whoever may be nobody can stand in a group or at a time that the study does not have.
        cells = {
            key: (groups.get(group, ""), times.get(time, ""))
            for key, (group, time) in design.cells.items()
        }
        tests = {
            id(each): self._test(each, cells[each.test.subject, each.test.test][1])
            for each in (record.result for record in result.records)
        }

        def against(comparison: Comparison | None) -> Comparison | None:
            return comparison and replace(comparison, earlier=tests[id(comparison.earlier)])

        def record(own: Record) -> Record:
            previous = against(own.previous)
            first = previous if own.first is own.previous else against(own.first)
            return replace(own, result=tests[id(own.result)], previous=previous, first=first)

        def table(own: pd.DataFrame) -> pd.DataFrame:
            keys = {result.settings.subject, result.settings.test, result.settings.date}
            numbers = set(own.select_dtypes(["number", "bool"])) - keys
            copy = own[[name for name in own if name in numbers | _OWN_WORDS]]
            if "time" not in own or "group" not in own or own is result.tables["tests"]:
                return copy
            return copy.assign(group=own["group"].map(groups), time=own["time"].map(times))

        return _numbers_of(
            result,
            settings=result.settings,
            tables={name: table(own) for name, own in result.tables.items()},
            athletes={
                codes[subject]: tuple(map(record, result.athletes[subject]))
                for subject in sorted(result.athletes, key=codes.__getitem__)
            },
            design=_numbers_of(
                design,
                cells={(codes[subject], cell[1]): cell for (subject, _), cell in cells.items()},
                groups=tuple(groups.values()),
                times=tuple(times.values()),
                unknown=frozenset(codes[subject] for subject in design.unknown),
            ),
        )

    def _times(self, result: LactateResult) -> dict[str, str]:
        """A label that the spec does not name and one athlete has alone is that athlete's own."""
        design = result.design
        if design.counted:
            return {time: time for time in design.times}
        attendance = Counter(time for _, time in design.cells.values())
        if not result.settings.order and any(attendance[time] < 2 for time in design.times):
            return numbered("time", design.times, self.say)
        aliases = self.personal.aliases("time", "", design.times, self.say)
        return aliases or {time: time for time in design.times}

    def _test(self, result: TestResult, time: str) -> TestResult:
        test, decided = result.test, self.say("Decided by staff")
        samples = tuple(
            _numbers_of(
                sample,
                role=sample.role,
                place=_NOWHERE,
                measures=sample.measures,
                excluded=None if sample.excluded is None else decided,
            )
            for sample in test.samples
        )
        copy = _numbers_of(
            test,
            subject=self.codes[test.subject],
            test=time,
            samples=samples,
            place=_NOWHERE,
            excluded=None if test.excluded is None else decided,
            accepted=None if test.accepted is None else "",
        )
        points = tuple(replace(p, sample=s) for p, s in zip(result.points, samples, strict=True))
        result = replace(result, test=copy, points=points, findings=(), provisional={})
        if result.status == "ok":
            return result
        lt1, lt2 = (Threshold(each.method, each.status) for each in (result.lt1, result.lt2))
        return replace(result, thresholds={}, lt1=lt1, lt2=lt2)


def _numbers_of(original: _Copied, **given: Any) -> _Copied:
    """A dataclass's copy with its numbers and what is given. All else is empty."""
    source: Any = original
    for field in dataclasses.fields(source):
        value = getattr(source, field.name)
        if field.name not in given and not isinstance(value, int | float | None):
            given[field.name] = {} if isinstance(value, Mapping) else field.default
    copy: _Copied = replace(source, **given)
    return copy


def _labelled_columns(table: Table, result: AnyResult) -> Iterator[tuple[str, Column]]:
    """The columns whose values a model may print, but for the subjects', each with its role."""
    settings = result.settings
    keys = dict(settings)
    times = [keys.get("time"), keys.get("predictor")]
    if "baseline" in result.tables:
        times += result.tables["baseline"]["column"].tolist()
    roles = {name: "time" for name in times if isinstance(name, str)} | {keys.get("group"): "group"}
    subject = table.find(settings.subject or table.subject or "")
    for name in dict.fromkeys(filter(None, [*settings.columns(), *roles])):
        column = table.column(name, _NOWHERE)
        if (name in roles or not column.is_numeric()) and column is not subject:
            yield roles.get(name, ""), column


def _has_a_stray_time(result: AnyResult, time: Column) -> bool:
    """Whether a trend has a level that the spec does not name and one subject has alone."""
    settings, origin = result.settings, result.origin
    if settings.kind != "trend" or settings.levels or (origin and origin.order):
        return False
    return not time.is_numeric() and 1 in Counter(filter(None, time.labels())).values()


def _scores(result: AnyResult) -> dict[str, float]:
    """From zero, since a date may have been typed as a number."""
    levels = result.tables["levels"]
    return dict(zip(levels["level"], levels["score"] - levels["score"].min(), strict=True))


def _with_aliases(settings: Any, column: Column, aliases: Mapping[str, str]) -> Any:
    def renamed(value: Any) -> Any:
        if isinstance(value, dict):
            return {renamed(key): renamed(item) for key, item in value.items()}
        if isinstance(value, tuple):
            return tuple(map(renamed, value))
        if isinstance(value, str):
            with suppress(InputError):
                return aliases[column.level(value, _NOWHERE)]
        return value

    update = {key: renamed(value) for key, value in settings if key in _KEYS_WITH_LABELS}
    if "levels" in update and set(update["levels"]) & set(aliases.values()):
        # The spec may name a visit that is still to come.
        update["levels"] = {k: v for k, v in update["levels"].items() if k in aliases.values()}
    return settings.model_copy(update=update)
