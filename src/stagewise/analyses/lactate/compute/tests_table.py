"""The `tests` table: one row per test, a data set for later analyses and an export."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd

from stagewise.analyses.lactate.compute.gas.outcomes import outcome_columns
from stagewise.analyses.lactate.compute.history import MARKERS
from stagewise.analyses.lactate.compute.methods.registry import chosen_methods
from stagewise.analyses.lactate.compute.results import TestResult, Threshold
from stagewise.analyses.lactate.compute.unreached import cell_at, load_cell
from stagewise.analyses.lactate.reading.recorded import StepTests
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.censored import Censored, calculated
from stagewise.data.table import Column, Floats, Table, Value, heading_key
from stagewise.problems import InputError, Place

Computed = Mapping[str, Sequence[Value]]


def computed_columns(
    results: Sequence[TestResult], settings: LactateSettings, gas_intensity: float | None
) -> Computed:
    """The columns of results. A threshold past the tested range is a censored cell."""
    anchors = {"lt1": [r.lt1 for r in results], "lt2": [r.lt2 for r in results]}
    methods = dict.fromkeys(name for r in results for name in chosen_methods(r.test, settings))

    # LT2, its method's column and its value per kg share one cell, and so one set of draws.
    unreached: dict[tuple[int, str], Value] = {}

    def load(row: int, threshold: Threshold | None) -> Value:
        cell = load_cell(results[row], threshold, settings)
        if threshold and isinstance(cell, Censored):
            return unreached.setdefault((row, threshold.method), cell)
        return cell

    def by_method(method: str, row: int) -> Value:
        return load(row, results[row].thresholds.get(method))

    columns: dict[str, Sequence[Value]] = {}
    columns |= {name: list(starmap(load, enumerate(each))) for name, each in anchors.items()}
    columns["peak"] = [result.peak for result in results]
    columns |= {name: _LazyCells(len(results), partial(by_method, name)) for name in methods}
    if settings.unit == "W" and (settings.mass or any(r.test.mass for r in results)):
        masses = [result.test.mass for result in results]
        columns |= {f"{name}_per_kg": list(map(_per_kg, columns[name], masses)) for name in MARKERS}
    has_rates = (
        settings.heart_rate
        or settings.reads_cart
        or any(result.peak_heart_rate for result in results)
    )
    for name, each in anchors.items() if has_rates else ():
        columns[f"{name}_heart_rate"] = [cell_at(t, t.heart_rate) for t in each]
    for name in ("vt1", "vt2"):
        loads = [getattr(r.test, name) if r.status == "ok" else None for r in results]
        columns |= {name: loads} if settings.reads_cart or any(loads) else {}
    gas = outcome_columns(results, settings, gas_intensity)
    columns.update(gas)
    for name, each in anchors.items():
        if shares := gas.get(key := f"{name}_percent_vo2max"):
            columns[key] = list(map(cell_at, each, shares))
    columns["test_curve"] = [result.curve.name if result.curve else None for result in results]
    columns["test_status"] = [result.status for result in results]
    return columns


def _per_kg(load: Value, mass: float | None) -> Value:
    if isinstance(load, Censored) and mass:
        return calculated([load, mass], [np.nan, mass], np.divide)
    return load / mass if isinstance(load, int | float) and mass else None


def private_columns(data: Table, settings: LactateSettings) -> set[str]:
    """The headings of what never leaves the lab, however the spec spells them."""
    names = [settings.name, settings.private_note, settings.email, settings.birth_date]
    names += [settings.stop_reason]
    return {column.name for name in names if name and (column := data.find(name))}


def tests_table(
    results: Sequence[TestResult],
    computed: Computed,
    read: StepTests,
    settings: LactateSettings,
    private: set[str],
) -> Table:
    def place(row: int) -> Place:
        return results[row].test.place

    columns = [Column(settings.subject, [r.test.subject for r in results], place)]
    if heading := _test_heading(results, settings):
        columns.append(Column(heading, [r.test.test for r in results], place, read.order))
    keys = {heading_key(column.name) for column in columns}
    columns += [
        Column(name, values, place) for name, values in computed.items() if name not in keys
    ]
    taken = set(map(heading_key, computed))
    for name in dict.fromkeys(name for result in results for name in result.test.columns):
        if heading_key(name) not in keys and name not in private:
            own_name = f"{name}_input" if heading_key(name) in taken else name
            columns.append(_input_column(own_name, name, results))
    by_name = {column.name: column for column in columns}
    return Table(by_name, len(results), place, settings.subject, read.unreadable, read.notes)


def _test_heading(results: Sequence[TestResult], settings: LactateSettings) -> str | None:
    """Typed tests have labels, also where the lab's files have none."""
    return settings.test or ("test" if any(result.test.test for result in results) else None)


def without_held_athletes(table: Table, results: Sequence[TestResult]) -> Table:
    """Drops each id whose every test is in doubt or excluded: it may be a copy or a mean."""
    known = {r.test.subject for r in results if not r.test.is_held and r.status != "excluded"}
    rows = [row for row, result in enumerate(results) if result.test.subject in known]
    return table.take(rows) if 0 < len(rows) < len(results) else table


def exported_tests(
    table: Table, results: Sequence[TestResult], settings: LactateSettings, used: Iterable[str]
) -> pd.DataFrame:
    """The table for export. It gets sent on, so input columns that the spec does not use go."""
    test = _test_heading(results, settings)
    own = [settings.subject, test, settings.mass, settings.max_heart_rate, settings.date]
    names = [*own, settings.group, settings.stage_duration, *used]
    wanted = {column.name for name in names if name and (column := table.find(name))}
    exported: dict[str, Any] = {settings.subject: table.columns[settings.subject].ids()}
    for name, column in table.columns.items():
        if name in wanted - {settings.subject}:
            # A column that varies within a test, such as the stages' lengths, has no place here.
            with suppress(InputError):
                exported[name] = column.labels() if name == test else _typed(column)
    if settings.date and settings.date != settings.test and (dates := table.find(settings.date)):
        exported[dates.name] = [r.test.date and r.test.date.isoformat() for r in results]
    return pd.DataFrame(exported)


def _input_column(name: str, heading: str, results: Sequence[TestResult]) -> Column:
    def cell(row: int) -> tuple[Value, Place]:
        test = results[row].test
        return test.columns.get(heading, (None, test.place))

    return Column(
        name, _LazyCells(len(results), lambda row: cell(row)[0]), lambda row: cell(row)[1]
    )


class _LazyCells(Sequence[Value]):
    """A column's values, looked up on first use, which few columns have."""

    def __init__(self, count: int, value_at: Callable[[int], Value]) -> None:
        self._count, self._value_at = count, value_at

    @cached_property
    def _values(self) -> list[Value]:
        return list(map(self._value_at, range(self._count)))

    def __getitem__(self, row: Any) -> Any:
        return self._values[row]

    def __iter__(self) -> Iterator[Value]:
        return iter(self._values)

    def __len__(self) -> int:
        return self._count


def _typed(column: Column) -> Floats | list[str | None]:
    """Numbers where all are, else the text as it was typed. The code "007" is not a number."""
    if all(isinstance(value, float | Censored | None) for value in column.values):
        return np.array([v if isinstance(v, float) else np.nan for v in column.values], float)
    labels = column.labels()
    if column.is_numeric() and not any(re.match(r"0\d", label or "") for label in labels):
        with suppress(InputError):
            return column.numbers()
    return labels
