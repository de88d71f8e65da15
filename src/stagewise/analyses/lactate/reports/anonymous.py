"""A lactate analysis rebuilt from its numbers, so that text added to a test later stays behind."""

import dataclasses
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from stagewise.analyses.lactate.compute.analyse import LactateResult
from stagewise.analyses.lactate.compute.history import Comparison, Record
from stagewise.analyses.lactate.compute.results import Details, TestResult, Threshold
from stagewise.analyses.lactate.compute.tables import LazyTables, MakeTable, record_tables
from stagewise.text.language import Language
from stagewise.text.personal import NOWHERE, Personal, numbered

_Copied = TypeVar("_Copied")


def anonymous_tests(
    result: LactateResult, codes: Mapping[str, str], personal: Personal, say: Language
) -> LactateResult:
    design, times = result.design, _times(result, personal, say)
    groups = {group: group for group in design.groups}
    groups |= personal.aliases("group", "", list(filter(None, design.groups)), say)
    # Whoever may be nobody can stand in a group or at a time that the study does not have.
    cells = {
        key: (groups.get(group, ""), times.get(time, ""))
        for key, (group, time) in design.cells.items()
    }
    tests = {
        id(each): _test(
            each, codes[each.test.subject], cells[each.test.subject, each.test.test][1], say
        )
        for each in (record.result for record in result.records)
    }
    athletes = {
        codes[subject]: tuple(_record(own, tests) for own in result.athletes[subject])
        for subject in sorted(result.athletes, key=codes.__getitem__)
    }
    tables: dict[str, MakeTable] = {
        name: partial(_table, result, name, {"group": groups, "time": times})
        for name in result.tables
    }
    tables |= record_tables([r for records in athletes.values() for r in records], result.settings)
    return _numbers_of(
        result,
        settings=result.settings,
        tables=LazyTables(tables),
        athletes=athletes,
        used_columns=result.used_columns,
        design=_numbers_of(
            design,
            cells={(codes[subject], cell[1]): cell for (subject, _), cell in cells.items()},
            groups=tuple(groups.values()),
            times=tuple(times.values()),
            unknown=frozenset(codes[subject] for subject in design.unknown),
        ),
    )


def _times(result: LactateResult, personal: Personal, say: Language) -> dict[str, str]:
    """A label that the spec does not name and one athlete has alone is that athlete's own."""
    design = result.design
    if design.counted:
        return {time: time for time in design.times}
    attendance = Counter(time for _, time in design.cells.values())
    if not result.settings.order and any(attendance[time] < 2 for time in design.times):
        return numbered("time", design.times, say)
    return personal.aliases("time", "", design.times, say) or {time: time for time in design.times}


def _table(
    result: LactateResult, name: str, aliases: Mapping[str, Mapping[str, str]]
) -> pd.DataFrame:
    """A table of single tests keeps only its numbers. In a summary, the words are our own."""
    table, settings = result.tables[name], result.settings
    if name == "tests" or "subject" in table:
        keys = {settings.subject, settings.test, settings.date}
        return table[[c for c in table.select_dtypes(["number", "bool"]) if c not in keys]]
    return table.assign(
        **{key: table[key].map(new) for key, new in aliases.items() if key in table}
    )


def _record(record: Record, tests: Mapping[int, TestResult]) -> Record:
    """`tests` has each test's copy under the original's `id`."""

    def against(comparison: Comparison | None) -> Comparison | None:
        return comparison and replace(comparison, earlier=tests[id(comparison.earlier)])

    previous = against(record.previous)
    first = previous if record.first is record.previous else against(record.first)
    return replace(
        record, result=tests[id(record.result)], previous=previous, first=first, peers=None
    )


def _test(result: TestResult, code: str, time: str, say: Language) -> TestResult:
    test, decided = result.test, say("Decided by staff")
    samples = tuple(
        _numbers_of(
            sample,
            role=sample.role,
            place=NOWHERE,
            measures=sample.measures,
            excluded=None if sample.excluded is None else decided,
        )
        for sample in test.samples
    )
    copy = _numbers_of(
        test,
        subject=code,
        test=time,
        samples=samples,
        place=NOWHERE,
        excluded=None if test.excluded is None else decided,
        accepted=None if test.accepted is None else "",
    )
    points = tuple(replace(p, sample=s) for p, s in zip(result.points, samples, strict=True))
    result = replace(result, test=copy, points=points, findings=())
    if result.status == "ok":
        # Unpacked, since packed details refer to the original test.
        known = result.details
        return replace(result, details=Details(known.thresholds, {}, known.fits, known.left_out))
    lt1, lt2 = (Threshold(each.method, each.status) for each in (result.lt1, result.lt2))
    return replace(result, details=Details(), lt1=lt1, lt2=lt2)


def _numbers_of(original: _Copied, **given: Any) -> _Copied:
    """A dataclass's copy with its numbers and what is given. All else is empty."""
    source: Any = original
    for field in dataclasses.fields(source):
        value = getattr(source, field.name)
        if field.name not in given and not isinstance(value, int | float | None):
            given[field.name] = {} if isinstance(value, Mapping) else field.default
    copy: _Copied = replace(source, **given)
    return copy
