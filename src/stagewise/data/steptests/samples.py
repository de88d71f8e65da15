"""Reads the samples of one test from its rows."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat
from typing import Any

from stagewise.data.cells import (
    AMBIGUOUS,
    Absent,
    CellError,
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
from stagewise.data.doubts import Doubt, first_of_each_cause
from stagewise.data.steptests.columns import FURTHER, StepColumns
from stagewise.data.steptests.gas import GASES, as_gas, stated_gas_units
from stagewise.data.steptests.patterns import Slot, heading_of
from stagewise.data.steptests.recorded import Role, Sample
from stagewise.data.table import Column, Parsed, label_key
from stagewise.data.times import as_duration, as_pace, as_time_for, looks_like_time
from stagewise.data.vocabulary import LOW_READINGS, SampleClass, sample_class
from stagewise.measures import MEASURES
from stagewise.problems import Problem, Problems
from stagewise.spec.layout import Layout
from stagewise.spec.units import PACE_METRES, converted

_MOST_STAGES = 50
_NOTHING: Mapping[str, float | str] = {}


@dataclass(slots=True)
class Recorded:
    sample: Sample
    row: int
    load: float = 0
    """The sample's intensity, or 0 where it has none."""
    seconds: float | None = None
    """How long the stage lasted."""

    def changed(self, **fields: Any) -> "Recorded":
        sample = replace(self.sample, **fields)
        return Recorded(sample, self.row, sample.intensity or 0, self.seconds)


def as_load(value: Value, unit: str, pace: str | None) -> float | None:
    """In the spec's unit, or in m/s for a pace."""
    if unit in PACE_METRES:
        seconds = as_pace(value, unit, pace)
        return PACE_METRES[unit] / seconds if seconds else seconds
    if looks_like_time(value):
        raise CellError(f"'{as_text(value)}' is a time, not a load in {unit}. Correct `unit`.")
    load = as_number(value, unit)
    if load is not None and load < 0:
        raise CellError(f"A load cannot be {load:g}. Correct the cell.")
    return load


def _as_stage_number(value: Value) -> float | None:
    if (text := as_label(value)) is None:
        return None
    number = re.fullmatch(r"\D*(\d{1,2})\.?", text)
    if not number or int(number[1]) > _MOST_STAGES:
        raise CellError(f"'{text[:60]}' is no stage number. Correct the cell, or remove `loads`.")
    return int(number[1])


def as_lactate(value: Value, lo: float) -> tuple[float | None, bool]:
    """The reading, and whether it only means "at most"."""
    text = fold(value) if isinstance(value, str) else ""
    if text in LOW_READINGS:
        return lo, True
    if (limit := re.fullmatch(r"(?:<=?|≤) ?(.+)", text)) and looks_numeric(limit[1]):
        return as_number(limit[1], "mmol/L"), True
    if text in ("hi", "high") or text.startswith(">"):
        raise CellError(
            f"'{as_text(value)}' is above the meter's range, and cannot be fitted. Empty the "
            "cell, or list it under `missing` in the data set."
        )
    return as_number(value, "mmol/L"), False


def as_printed(value: Value) -> float | str | None:
    """A number where it is one, so that it takes the reader's decimal mark. 007 is a code."""
    text = as_label(value)
    if text and re.fullmatch(r"-?(0|[1-9]\d{0,8})([.,]\d+)?", text) and not AMBIGUOUS.match(text):
        return as_number(value)
    return text


class SampleReader:
    """Problems are gathered, and the cell counts as empty, so that one run finds them all."""

    def __init__(self, columns: StepColumns, settings: Layout, pace: str | None) -> None:
        self.columns, self.settings, self.pace = columns, settings, pace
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
        self._class_of = remembered(self._find_class)
        self._role = remembered(self._find_role)
        self._stage_load = remembered(self._find_load)
        self._duration = {
            unit: remembered(partial(as_duration, unit=unit))
            for unit in {s["stage_duration"].unit for s in columns.slots if "stage_duration" in s}
        }
        self._measures = [
            (key, remembered(as_gas if key in GASES else partial(as_number, unit=m.unit)), m)
            for key, m in MEASURES.items()
            if getattr(settings, key, None)
        ]
        every = (column.values for slot in columns.slots for column in slot.values())
        self._has_absent = columns.wide and Absent in set(map(type, chain.from_iterable(every)))
        self._further = {FURTHER + name: heading_of(name) for name in settings.measures}

    def take_doubts(self) -> tuple[Doubt, ...]:
        """All that was found since the last call."""
        if not (self.problems.found or self.doubts):
            return ()
        found = [Doubt("unreadable_cell", p) for p in self.problems.found] + self.doubts
        self.problems.found, self.doubts = [], []
        return first_of_each_cause(found)

    def cell(
        self,
        column: Column | None,
        row: int,
        parse: Callable[[Value], Parsed | None],
        holds: bool = True,
    ) -> Parsed | None:
        """`holds`: whether the thresholds or zones could rest on this cell."""
        if column is None:
            return None
        try:
            return parse(column.values[row])
        except CellError as error:
            problem = Problem(column.place(row), str(error))
            if holds:
                self.problems.found.append(problem)
            else:
                self.doubts.append(Doubt("unused_value", problem))
            return None

    def samples(self, rows: Iterable[int]) -> Iterator[Recorded]:
        if self.columns.wide:
            found = (self._sample(slot, row) for row in rows for slot in self._wide_slots(row))
            return filter(None, found)
        return filter(None, map(self._sample, repeat(self.columns.slots[0]), rows))

    def _wide_slots(self, row: int) -> list[Slot]:
        """Files of one folder may have different loads, but each must have some."""
        if not self._has_absent:
            return self.columns.slots
        slots = [
            {key: c for key, c in slot.items() if not isinstance(c.values[row], Absent)}
            for slot in self.columns.slots
        ]
        if not any("lactate" in slot for slot in slots):
            slots = [slot for slot in self.columns.slots if "lactate" in slot][:1]
        return [slot for slot in slots if len(slot) > ("intensity" in slot)]

    def _find_class(self, value: Value) -> SampleClass | None:
        text = as_text(value)
        return self._roles.get(fold(text)) or (None if text.isdigit() else sample_class(text))

    def _find_role(self, value: Value) -> SampleClass | None:
        if (role := self._class_of(value)) is None and as_label(value) and not looks_numeric(value):
            raise CellError(
                f"'{as_text(value)}' is no known class of sample. Say what it is (rest, stage, "
                f"recovery or skip) in the analysis, as in roles: {{{as_text(value)}: stage}}."
            )
        return role

    def _find_load(self, value: Value) -> float | None:
        """With `loads`, the stage's number."""
        if self.settings.loads:
            return _as_stage_number(value)
        if isinstance(value, str) and (text := as_label(value)) and text[0].isalpha():
            raise CellError(
                f"'{text[:60]}' is no load. Correct the cell, or say what it is (rest, recovery or "
                f'skip) in the analysis, as in roles: {{"{text[:60]}": skip}}.'
            )
        if metres := self.settings.distance:
            seconds = as_time_for(value, metres, self.pace)
            return seconds and converted(metres / seconds, "m/s", self.settings.unit)
        return self.load(value)

    def _sample(self, slot: Slot, row: int) -> Recorded | None:
        cell, known = self.cell, len(self.problems.found)
        loads, lactates, classes = slot.get("intensity"), slot.get("lactate"), slot.get("role")
        stated = classes and cell(classes, row, self._role)
        found = stated or (loads and self._class_of(loads.values[row])) or "stage"
        if found == "skip":
            return None
        role: Role = found
        lactate, at_most = cell(lactates, row, self.lactate) or (None, False)
        measures, places = {}, {}
        for key, parse, measure in self._measures:
            column = slot.get(key)
            if column and (value := cell(column, row, parse, measure.holds_test)) is not None:
                measures[key], places[key] = value, column.place(row)
        further = self._further_in(slot, row) if self._further else _NOTHING
        place = (lactates or next(iter(slot.values()))).place(row)
        # Without a column of loads, `loads` numbers the stages afterwards.
        load = None if role != "stage" else cell(loads, row, self._stage_load) if loads else 1
        if load or (load == 0 and self._is_level(measures)):
            where = loads.place(row) if loads else place
            sample = Sample(
                role, load, lactate, place, at_most, measures, None, None, where, places, further
            )
            times = slot.get("stage_duration")
            seconds = cell(times, row, self._duration[times.unit]) if times else None
            return Recorded(sample, row, load, seconds)
        sample = Sample(role, None, lactate, place, at_most, measures, measure_places=places)
        if not sample.has_values:
            return None
        if role == "stage" and load is None:
            if len(self.problems.found) == known:
                message = "This sample has no load. Give its load, or a word such as rest."
                self.problems.add(loads.place(row) if loads else place, message)
            return None
        sample.minutes_after = self._minutes_after(slot, row, is_recovery=role == "recovery")
        sample.role, sample.further = "rest" if role == "stage" else role, further
        return Recorded(sample, row)

    def _further_in(self, slot: Slot, row: int) -> Mapping[str, float | str]:
        return {
            heading: printed
            for key, heading in self._further.items()
            if (printed := self.cell(slot.get(key), row, as_printed, holds=False)) is not None
        }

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
        parse = partial(as_duration, unit=times.unit if times else None, longest_minutes=60)

        def time_in_label(value: Value) -> float | None:
            text = fold(as_text(value))
            time = re.search(r"\d+([:.,]\d+)?( ?s(e[ck])?\b)?", text)
            return parse(time[0]) if time and sample_class(text) == "recovery" else None

        seconds = self.cell(times, row, parse)
        for key in ("role", "intensity"):
            if seconds is None:
                seconds = self.cell(slot.get(key), row, time_in_label)
        return None if seconds is None else seconds / 60


def _is_time(value: Value) -> bool:
    return looks_like_time(value) or (looks_numeric(value) and not as_text(value).startswith("-"))
