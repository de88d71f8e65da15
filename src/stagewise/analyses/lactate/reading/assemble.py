"""Reads one test from its rows."""

import datetime
import re
from functools import partial
from operator import attrgetter

from stagewise.analyses.lactate.reading import logs, protocols, series
from stagewise.analyses.lactate.reading.checks.stages import bouts_instead, check_stages
from stagewise.analyses.lactate.reading.gas import convert, gas_unit
from stagewise.analyses.lactate.reading.per_test import PerTestCells
from stagewise.analyses.lactate.reading.recorded import Sample, StepTest
from stagewise.analyses.lactate.reading.samples import RowSample, SampleReader
from stagewise.analyses.lactate.reading.values import as_stated_load
from stagewise.data import limits
from stagewise.data.cells import CellError, Value, as_number
from stagewise.data.dates import as_date
from stagewise.data.table import Table

_file = attrgetter("place.file")
_DAY = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?")


class StepTestReader:
    def __init__(self, table: Table, rows: list[int], reader: SampleReader) -> None:
        self.table, self.rows, self.reader, self.settings = table, rows, reader, reader.settings
        self.cells = PerTestCells(table, rows, reader)
        self._window: float | None = None

    def read(self, subject: str, label: str) -> StepTest:
        reader, settings = self.reader, self.settings
        recorded, incline = self._with_loads(self._recorded())
        # At one speed, an incline that the spec does not name may be what rises.
        bouts = None if reader.columns.unread_inclines else bouts_instead(recorded, settings)
        if "{intensity}" not in settings.lactate and not bouts:
            if settings.sport == "swimming" or settings.distance:
                recorded = protocols.with_faded_repeat(recorded)
            recorded = series.without_cool_down(recorded, reader.doubts)
            if clock := reader.columns.slots[0].get("recovery_time"):
                recorded = series.timed_from_the_end(recorded, clock, reader.doubts)
        stages = series.stages_done(recorded, reader.columns.wide, settings)
        if bouts:
            reader.doubts.append(bouts)
        else:
            check_stages(stages, self.rows, self.table, reader)
        stage_seconds, last_seconds = self._durations(stages)
        columns = self.cells.constant_columns(subject, label)
        place = columns[settings.subject][1]
        mass = self.cells.value("mass", _as_mass, holds=False)
        if settings.rest or settings.recovery:
            recorded += self.cells.beside_stages()
        samples = series.rest_stages_recovery(recorded, stages)
        self._convert_gases(samples, mass)
        test = StepTest(
            subject,
            label,
            samples,
            place,
            files=tuple(dict.fromkeys([place.file, *map(_file, samples)])),
            date=self.cells.value("date", reader.date) or _date_in(label.partition(" (")[0]),
            mass=mass,
            stage_seconds=stage_seconds,
            last_stage_seconds=last_seconds,
            columns=columns,
            incline=incline,
            cart_window=self._window,
            **self.cells.further_fields(mass, columns),
        )
        test.doubts = reader.take_doubts()
        return test

    def _recorded(self) -> list[RowSample]:
        recorded, measured = [], 0
        for more in self._without_log(list(self.reader.samples(self.rows))):
            recorded.append(more)
            if (measured := measured + self._counts(more)) > limits.SAMPLES_PER_TEST:
                self.reader.problems.add(
                    more.sample.place,
                    f"This test has more samples than the limit of {limits.SAMPLES_PER_TEST}. "
                    "Check that `subject` and `test` tell the tests apart.",
                )
                return []
        return recorded

    def _without_log(self, recorded: list[RowSample]) -> list[RowSample]:
        if self.settings.loads or self.reader.columns.wide or not logs.is_log(recorded):
            return recorded
        if seconds := logs.log_seconds(self.table, recorded):
            self._window = self.settings.cart_window
            return logs.log_samples(recorded, seconds, self._window)
        if by_hand := logs.counted_minutes(recorded):
            return logs.log_samples(recorded, by_hand, 60)
        self.reader.problems.add(
            recorded[0].sample.place,
            "These rows are a cart's log, with no time that runs forward through one test. Add "
            "that column, check `subject` and `test`, or keep one row for each stage.",
        )
        return []

    def _counts(self, found: RowSample) -> bool:
        """Empty rows do not, nor do those between two samples in a sensor's log."""
        return found.sample.lactate is not None if self.settings.loads else found.sample.has_values

    def _with_loads(self, recorded: list[RowSample]) -> tuple[list[RowSample], float | None]:
        """The samples with the loads that are fitted, and the incline at which those hold."""
        settings, reader = self.settings, self.reader
        if settings.loads:
            if "intensity" not in reader.columns.slots[0]:
                recorded = protocols.numbered(recorded)
            start, step = (self._stated_load(key) for key in ("start", "step"))
            if not (start and step):
                return [], None
            recorded = protocols.with_stated_loads(recorded, start, step, settings.unit)
        if settings.unit == "%":
            return protocols.with_incline_as_load(recorded, reader.problems), None
        if settings.incline:
            return protocols.at_one_incline(recorded, settings, reader.problems)
        return recorded, None

    def _stated_load(self, key: str) -> float | None:
        if key in self.reader.columns.stated_loads:
            return self.reader.columns.stated_loads[key]
        known = len(self.reader.problems.found)
        value = self.cells.value(f"loads:{key}", partial(as_stated_load, settings=self.settings))
        if not value and self.cells.has_samples and len(self.reader.problems.found) == known:
            place = self.cells.per_test[f"loads:{key}"].place(self.rows[0])
            self.reader.problems.add(place, f"The loads need this test's {key}. Fill it in.")
        return value

    def _convert_gases(self, samples: tuple[Sample, ...], mass: float | None) -> None:
        for key in self.reader.gases:
            if own := [s for s in samples if key in s.measures]:
                # At rest, 350 mL/min and 5 mL/kg/min say little about the unit.
                values = [s.measures[key] for s in [s for s in own if s.role == "stage"] or own]
                unit = gas_unit(values, self.reader.gas_units[key]) or self.settings.vo2_unit
                if unit is None:
                    message = "The unit is not clear from these values. Set `vo2_unit`."
                    self.reader.doubt("unused_value", own[0].measure_places[key], message)
                for sample in own:
                    convert(sample, key, unit, mass)

    def _durations(self, stages: list[RowSample]) -> tuple[float | None, float | None]:
        if not self.settings.stage_duration:
            return None, None
        usual, last = series.stage_lengths(stages, self.reader.problems)
        full = self.reader.columns.stage_seconds or self.cells.duration("stage_duration") or usual
        if stated := self.cells.duration("last_stage_duration"):
            last = stated
            if stated > (full or 0):
                self.reader.problems.add(
                    self.cells.per_test["last_stage_duration"].place(self.rows[0]),
                    "The last stage is longer than this test's `stage_duration`, or that is "
                    "missing. Write both as m:ss.",
                )
        if not (last and full and last < full):
            return full, None
        if series.last_load(sorted({r.load for r in stages}), last / full) == "unclear":
            self.reader.doubt(
                "doubtful_stage",
                stages[-1].sample.intensity_place,
                "The last stage has a shorter time and a smaller step. If its load is already in "
                "proportion to the time, type the stage's full load. If not, `accept` the test.",
            )
        return full, last


def _as_mass(value: Value) -> float | None:
    if (mass := as_number(value, "kg")) is not None and mass <= 0:
        raise CellError(f"A body mass cannot be {mass:g} kg. Correct or empty the cell.")
    return mass


def _date_in(label: str) -> datetime.date | None:
    return as_date(label, None) if _DAY.fullmatch(label) else None
