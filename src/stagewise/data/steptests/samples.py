"""Reads the samples of one test from its rows."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from stagewise.data.cells import (
    AMBIGUOUS,
    Absent,
    CellError,
    Value,
    as_label,
    as_number,
    as_text,
    fold,
    looks_numeric,
)
from stagewise.data.steptests.columns import FURTHER, Slot, StepColumns, heading_of
from stagewise.data.steptests.gas import GASES, as_gas, stated_gas_units
from stagewise.data.steptests.recorded import Sample
from stagewise.data.table import Column, Parsed
from stagewise.data.times import as_duration, as_pace, looks_like_time
from stagewise.data.vocabulary import LOW_READINGS, SampleClass, sample_class
from stagewise.measures import MEASURES
from stagewise.problems import Problems
from stagewise.spec.layout import Layout
from stagewise.spec.units import PACE_METRES


@dataclass(frozen=True)
class Recorded:
    sample: Sample
    row: int
    seconds: float | None = None
    """How long the stage lasted."""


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
    text = None if isinstance(value, Absent) else as_label(value)
    if text and re.fullmatch(r"-?(0|[1-9]\d{0,8})([.,]\d+)?", text) and not AMBIGUOUS.match(text):
        return as_number(value)
    return text


class SampleReader:
    """Problems are gathered, and the cell counts as empty, so that one run finds them all."""

    def __init__(
        self, columns: StepColumns, settings: Layout, pace: str | None, problems: Problems
    ) -> None:
        self.problems = problems
        self.columns = columns
        self.load = partial(as_load, unit=settings.unit, pace=pace)
        self.lactate = partial(as_lactate, lo=settings.lo)
        self._measures = {
            key: as_gas if key in GASES else partial(as_number, unit=measure.unit)
            for key, measure in MEASURES.items()
            if getattr(settings, key, None)
        }
        self.gas_units = stated_gas_units(columns, settings)
        self._further = {FURTHER + name: heading_of(name) for name in settings.measures}
        self._roles = {fold(word): role for word, role in settings.roles.items()}

    def cell(
        self, column: Column | None, row: int, parse: Callable[[Value], Parsed | None]
    ) -> Parsed | None:
        if column is None:
            return None
        try:
            return parse(column.values[row])
        except CellError as error:
            self.problems.add(column.place(row), str(error))
            return None

    def samples(self, row: int) -> Iterator[Recorded]:
        slots = self.columns.slots
        if self.columns.wide:
            # Files of one folder may have different loads, but each must have some.
            slots = [
                {key: c for key, c in slot.items() if not isinstance(c.values[row], Absent)}
                for slot in slots
            ]
            if not any("lactate" in slot for slot in slots):
                slots = [slot for slot in self.columns.slots if "lactate" in slot][:1]
        for slot in slots:
            if slot.keys() - {"intensity"} and (recorded := self._sample(slot, row)):
                yield recorded

    def _class_of(self, value: Value) -> SampleClass | None:
        text = as_text(value)
        return self._roles.get(fold(text)) or (None if text.isdigit() else sample_class(text))

    def _role(self, value: Value) -> SampleClass | None:
        if (role := self._class_of(value)) is None and as_label(value) and not looks_numeric(value):
            raise CellError(
                f"'{as_text(value)}' is no known class of sample. Say what it is (rest, stage, "
                f"recovery or skip) in the analysis, as in roles: {{{as_text(value)}: stage}}."
            )
        return role

    def _stage_load(self, value: Value) -> float | None:
        if isinstance(value, str) and (text := as_label(value)) and text[0].isalpha():
            raise CellError(
                f"'{text[:60]}' is no load. Correct the cell, or say what it is (rest, recovery or "
                f'skip) in the analysis, as in roles: {{"{text[:60]}": skip}}.'
            )
        return self.load(value)

    def _sample(self, slot: Slot, row: int) -> Recorded | None:
        known = len(self.problems.found)
        loads = slot.get("intensity")
        in_load = self._class_of(loads.values[row]) if loads else None
        role = self.cell(slot.get("role"), row, self._role) or in_load or "stage"
        if role == "skip":
            return None
        lactate, at_most = self.cell(slot.get("lactate"), row, self.lactate) or (None, False)
        measures = {
            key: value
            for key, parse in self._measures.items()
            if (value := self.cell(slot.get(key), row, parse)) is not None
        }
        sample = Sample(
            role,
            None,
            lactate,
            (slot.get("lactate") or next(iter(slot.values()))).place(row),
            at_most,
            measures,
            measure_places={key: slot[key].place(row) for key in measures},
            further={
                heading: printed
                for key, heading in self._further.items()
                if (printed := self.cell(slot.get(key), row, as_printed)) is not None
            },
        )
        if role == "stage" and (load := self.cell(loads, row, self._stage_load)) and loads:
            durations = slot.get("stage_duration")
            parse = partial(as_duration, unit=durations.unit if durations else None)
            sample = replace(sample, intensity=load, intensity_place=loads.place(row))
            return Recorded(sample, row, self.cell(durations, row, parse))
        if not sample.has_values:
            return None
        if role == "stage" and load is None:
            if len(self.problems.found) == known:
                message = "This sample has no load. Give its load, or a word such as rest."
                self.problems.add(loads.place(row) if loads else sample.place, message)
            return None
        sample = replace(sample, role="rest") if role == "stage" else sample
        return Recorded(replace(sample, minutes_after=self._minutes_after(slot, row)), row)

    def _minutes_after(self, slot: Slot, row: int) -> float | None:
        """From `recovery_time`, else from a label such as "post 3 min" or "+3"."""
        times = slot.get("recovery_time")
        parse = partial(as_duration, unit=times.unit if times else None, longest_minutes=60)
        seconds = self.cell(times, row, parse)
        for column in filter(None, [slot.get("role"), slot.get("intensity")]):
            text = fold(as_text(column.values[row]))
            time = re.search(r"\d+([:.,]\d+)?( ?s(e[ck])?\b)?", text)
            if seconds is None and time and sample_class(text) == "recovery":
                seconds = self.cell(replace(column.take([row]), values=[time[0]]), 0, parse)
        return None if seconds is None else seconds / 60
