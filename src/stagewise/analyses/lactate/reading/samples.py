"""Reads the samples that stand in a table's rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.columns import FURTHER, StepColumns
from stagewise.analyses.lactate.reading.gas import GASES, as_gas, stated_gas_units
from stagewise.analyses.lactate.reading.patterns import Slot, heading_of
from stagewise.analyses.lactate.reading.recorded import Sample
from stagewise.analyses.lactate.reading.values import as_lactate, as_load, as_printed, as_stage_load
from stagewise.data.cells import (
    Absent,
    CellError,
    Parsed,
    Value,
    as_label,
    as_number,
    as_text,
    fold,
    is_missing,
    looks_numeric,
    remembered,
)
from stagewise.data.dates import as_date
from stagewise.data.doubts import Cause, Doubt, first_of_each_cause
from stagewise.data.table import Column, label_key
from stagewise.data.times import as_duration, looks_like_time, time_in_label
from stagewise.data.vocabulary import SampleClass, sample_class
from stagewise.measures import MEASURES
from stagewise.problems import Place, Problem, Problems

_ONLY_OF_STAGES = ("intensity", "stage_duration")


@dataclass(slots=True)
class RowSample:
    """A sample, with what is needed of its row until the test is put together."""

    sample: Sample
    row: int
    load: float = 0
    """The sample's intensity, or 0 where it has none."""
    seconds: float | None = None
    """How long the stage lasted."""

    def changed(self, **fields: Any) -> "RowSample":
        sample = replace(self.sample, **fields)
        return RowSample(sample, self.row, sample.intensity or 0, self.seconds)


@dataclass(slots=True)
class _ParsedSlot:
    """What a slot's cells mean, with an entry for each row. A refused cell has None."""

    columns: Slot
    place: Callable[[int], Place]
    classes: Sequence[SampleClass]
    loads: Sequence[float | None]
    lactates: Sequence[tuple[float | None, bool] | None]
    seconds: Sequence[float | None]
    measures: list[tuple[str, Sequence[float | None], Callable[[int], Place]]]
    further: list[tuple[str, Sequence[float | str | None]]]
    refused: dict[int, dict[str, str]] = field(default_factory=dict)
    """By row and key, why a cell cannot be read."""


class SampleReader:
    """Reads samples from rows. A bad cell is noted and counts as empty, so one run finds all."""

    def __init__(self, columns: StepColumns, settings: Layout, pace: str | None) -> None:
        self.columns, self.settings = columns, settings
        self.problems = Problems()
        """Each holds the test that is being read."""
        self.doubts: list[Doubt] = []
        self.gas_units = stated_gas_units(columns, settings)
        self.gases = [key for key in GASES if getattr(settings, key)]
        self.load = partial(as_load, unit=settings.unit, pace=pace)
        self.date = remembered(partial(as_date, order=settings.date_order))
        self.label = remembered(as_label)
        self.label_key = remembered(lambda v: None if is_missing(v) else label_key(as_text(v)))
        self.lactate = remembered(partial(as_lactate, lo=settings.lo))
        self._roles = {fold(word): role for word, role in settings.roles.items()}
        self._slots = [self._parsed(slot, pace) for slot in columns.slots]

    def take_doubts(self) -> tuple[Doubt, ...]:
        """All that was found since the last call."""
        found = [Doubt("unreadable_cell", p) for p in self.problems.found] + self.doubts
        self.problems.found, self.doubts = [], []
        return first_of_each_cause(found)

    def doubt(self, cause: Cause, place: Place | None, message: str) -> None:
        self.doubts.append(Doubt(cause, Problem(place, message)))

    def cell(
        self,
        column: Column | None,
        row: int,
        parse: Callable[[Value], Parsed | None],
        holds: bool = True,
    ) -> Parsed | None:
        """Parses a cell. `holds`: whether the thresholds or zones could rest on it."""
        if column is None:
            return None
        try:
            return parse(column.values[row])
        except CellError as error:
            self._report(Problem(column.place(row), str(error)), holds)
            return None

    def _report(self, problem: Problem, holds: bool) -> None:
        if holds:
            self.problems.found.append(problem)
        else:
            self.doubts.append(Doubt("unused_value", problem))

    def samples(self, rows: Iterable[int]) -> Iterator[RowSample]:
        found = (self._sample(slot, row) for row in rows for slot in self._slots_of(row))
        return filter(None, found)

    def _parsed(self, slot: Slot, pace: str | None) -> _ParsedSlot:
        first = slot.get("lactate") or next(iter(slot.values()))
        empty = [None] * len(first.values)
        refused: dict[int, dict[str, str]] = {}

        def read(key: str, parse: Callable[[Value], Parsed]) -> Sequence[Parsed | None]:
            if key not in slot:
                return empty
            parsed, reasons = slot[key].attempt(parse)
            for row, why in reasons.items():
                refused.setdefault(row, {})[key] = why
            return parsed

        classes = zip(read("role", self._as_role), read("intensity", self._class_of), strict=True)
        roles: list[SampleClass] = [stated or by_load or "stage" for stated, by_load in classes]
        lactates = read("lactate", self.lactate)
        measures = [
            (key, read(key, as_gas if key in GASES else partial(as_number, unit=m.unit)), c.place)
            for key, m in MEASURES.items()
            if (c := slot.get(key))
        ]
        further = [(heading_of(n), read(FURTHER + n, as_printed)) for n in self.settings.measures]
        loads = read("intensity", partial(as_stage_load, settings=self.settings, pace=pace))
        unit = slot["stage_duration"].unit if "stage_duration" in slot else None
        seconds = read("stage_duration", partial(as_duration, unit=unit))
        # Without a column of loads, `loads` numbers the stages afterwards.
        loads = loads if "intensity" in slot else [1] * len(empty)
        return _ParsedSlot(
            slot, first.place, roles, loads, lactates, seconds, measures, further, refused
        )

    def _class_of(self, value: Value) -> SampleClass | None:
        text = as_text(value)
        return self._roles.get(fold(text)) or (None if text.isdigit() else sample_class(text))

    def _as_role(self, value: Value) -> SampleClass | None:
        if (role := self._class_of(value)) is None and as_label(value) and not looks_numeric(value):
            raise CellError(
                f"'{as_text(value)}' is no known class of sample. Say what it is (rest, stage, "
                f"recovery or skip) in the analysis, as in roles: {{{as_text(value)}: stage}}."
            )
        return role

    def _slots_of(self, row: int) -> list[_ParsedSlot]:
        """Wide files of one folder may have different loads, but each must have some."""
        if not self.columns.wide or not any(row in slot.refused for slot in self._slots):
            return self._slots
        present = [
            {key for key, c in slot.columns.items() if not isinstance(c.values[row], Absent)}
            for slot in self._slots
        ]
        if not any("lactate" in keys for keys in present):
            self.cell(self.columns.lactates[0], row, self.lactate)
            return []
        pairs = zip(self._slots, present, strict=True)
        return [slot for slot, keys in pairs if keys - {"intensity"}]

    def _sample(self, slot: _ParsedSlot, row: int) -> RowSample | None:
        role = slot.classes[row]
        if role == "skip":
            return None
        is_refused = row in slot.refused and self._report_refused(slot, row)
        lactate, at_most = slot.lactates[row] or (None, False)
        measures, places = {}, {}
        for key, values, place_of in slot.measures:
            if (value := values[row]) is not None:
                measures[key], places[key] = value, place_of(row)
        further = {name: v for name, values in slot.further if (v := values[row]) is not None}
        place, loads = slot.place(row), slot.columns.get("intensity")
        load = slot.loads[row] if role == "stage" else None
        sample = Sample(role, None, lactate, place, at_most, measures)
        sample.measure_places, sample.further = places, further
        if load or (load == 0 and self._is_level(measures)):
            sample.intensity, sample.intensity_place = load, loads.place(row) if loads else place
            return RowSample(sample, row, load, slot.seconds[row])
        if not sample.has_values:
            return None
        if role == "stage" and load is None:
            if not is_refused:
                message = "This sample has no load. Give its load, or a word such as rest."
                self.problems.add(loads.place(row) if loads else place, message)
            return None
        sample.role = "rest" if role == "stage" else role
        sample.minutes_after = self._minutes_after(slot.columns, row, role == "recovery")
        return RowSample(sample, row)

    def _report_refused(self, slot: _ParsedSlot, row: int) -> bool:
        """Whether one of the row's cells holds the test."""
        known = len(self.problems.found)
        for key, why in slot.refused[row].items():
            column = slot.columns[key]
            is_stage = slot.classes[row] == "stage" and (
                slot.loads[row] != 0 or self.settings.unit == "%"
            )
            is_absent = self.columns.wide and isinstance(column.values[row], Absent)
            if not is_absent and (is_stage or key not in _ONLY_OF_STAGES):
                holds = MEASURES[key].holds_test if key in MEASURES else not key.startswith(FURTHER)
                self._report(Problem(column.place(row), why), holds)
        return len(self.problems.found) > known

    def _is_level(self, measures: dict[str, float]) -> bool:
        """A load of 0 is rest, but an incline of 0 is a stage unless the belt stands still."""
        is_incline = self.settings.unit == "%" and not self.settings.loads
        return is_incline and (not self.settings.speed or bool(measures.get("speed")))

    def _minutes_after(self, slot: Slot, row: int, is_recovery: bool) -> float | None:
        """From `recovery_time`, else from a label such as "post 3 min" or "+3"."""
        times = slot.get("recovery_time")
        # A sample at rest may turn out to be one of the recovery, but need not have a time.
        if not is_recovery and not (times and _is_time(times.values[row])):
            return None
        unit = times.unit if times else None
        seconds = self.cell(times, row, partial(as_duration, unit=unit, longest_minutes=60))
        for key in ("role", "intensity"):
            if seconds is None:
                seconds = self.cell(slot.get(key), row, partial(time_in_label, unit=unit))
        return None if seconds is None else seconds / 60


def _is_time(value: Value) -> bool:
    return looks_like_time(value) or (looks_numeric(value) and not as_text(value).startswith("-"))
