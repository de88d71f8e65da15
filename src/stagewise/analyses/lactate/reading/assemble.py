"""Reads one test from its rows."""

import datetime
import re
from collections.abc import Callable, Mapping
from functools import partial
from operator import attrgetter
from typing import Any

from stagewise.analyses.lactate.reading import logs, protocols, series
from stagewise.analyses.lactate.reading.columns import DETAIL
from stagewise.analyses.lactate.reading.gas import as_gas, convert, gas_unit, whole_and_per_kg
from stagewise.analyses.lactate.reading.recorded import UNREADABLE_LIMIT, Sample, StepTest
from stagewise.analyses.lactate.reading.samples import RowSample, SampleReader
from stagewise.analyses.lactate.reading.values import (
    as_heart_rate_limit,
    as_printed,
    as_sex,
    as_stated_load,
    as_stroke,
)
from stagewise.data import limits
from stagewise.data.cells import (
    Absent,
    CellError,
    Parsed,
    Value,
    as_number,
    as_text,
    is_missing,
    looks_numeric,
    or_none,
)
from stagewise.data.constant_columns import ConstantColumns
from stagewise.data.dates import as_date, day_key, time_of_day
from stagewise.data.doubts import Cause, Doubt
from stagewise.data.table import Column, Table
from stagewise.data.times import as_duration
from stagewise.problems import Place, Problem

_TEXTS = ("name", "comment", "private_note", "email", "stop_reason")
_file, _sheet = attrgetter("place.file"), attrgetter("sample.place.file", "sample.place.sheet")
_DAY = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?")


class StepTestReader:
    def __init__(self, table: Table, rows: list[int], reader: SampleReader) -> None:
        self.table, self.rows, self.reader, self.settings = table, rows, reader, reader.settings
        self.per_test = reader.columns.per_test
        self._window: float | None = None

    @property
    def has_samples(self) -> bool:
        return any(map(self.reader.columns.sampled, self.rows))

    def value(
        self, key: str, parse: Callable[[Value], Parsed], holds: bool = True
    ) -> Parsed | None:
        """The one value that the test has in the column of this key."""
        column = self.per_test.get(key)
        return self._single(column, parse, holds) if column else None

    def earliest(self, column: Column, rank: Callable[[Value], float | None]) -> float | None:
        """The test's one rank. Each sample may have its own time of the test's day."""

        def day(value: Value) -> float | None:
            found = rank(value)
            return found // 1 if found and time_of_day(value) else found

        if self._single(column, day) is None:
            return None
        ranks = (self.reader.cell(column, row, rank) for row in self._distinct(column))
        return min(found for found in ranks if found is not None)

    def _distinct(self, column: Column) -> list[int]:
        """The first row of each value."""
        return sorted({column.values[row]: row for row in reversed(self.rows)}.values())

    def _single(
        self, column: Column, parse: Callable[[Value], Parsed], holds: bool = True
    ) -> Parsed | None:
        rows = self._distinct(column)
        found = {self.reader.cell(column, row, parse, holds): row for row in reversed(rows)}
        found.pop(None, None)
        if len(found) < 2:
            return next(iter(found), None)
        first, second = sorted(found.values())[:2]
        self._doubt(
            "unreadable_cell" if holds else "unused_value",
            column.place(second),
            f"'{column.name}' is {as_text(column.values[second])} here, but "
            f"{as_text(column.values[first])} earlier in the same test. Correct one or, if "
            "these are two tests, name the column that tells them apart in `test`.",
        )
        return None

    def _doubt(self, cause: Cause, place: Place | None, message: str) -> None:
        self.reader.doubts.append(Doubt(cause, Problem(place, message)))

    def read(self, subject: str, label: str) -> StepTest:
        reader, settings = self.reader, self.settings
        recorded, incline = self._with_loads(self._recorded())
        # At one speed, an incline that the spec does not name may be what rises.
        bouts = None if reader.columns.unread_inclines else series.bouts_instead(recorded, settings)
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
            self._check(stages)
        stage_seconds, last_seconds = self._durations(stages)
        columns = self._constant_columns(subject, label)
        place = columns[settings.subject][1]
        mass = self.value("mass", _as_mass, holds=False)
        if settings.rest or settings.recovery:
            recorded += self._beside_stages()
        samples = series.rest_stages_recovery(recorded, stages)
        self._convert_gases(samples, mass)
        test = StepTest(
            subject,
            label,
            samples,
            place,
            files=tuple(dict.fromkeys([place.file, *map(_file, samples)])),
            date=self.value("date", reader.date) or _date_in(label.partition(" (")[0]),
            mass=mass,
            stage_seconds=stage_seconds,
            last_stage_seconds=last_seconds,
            columns=columns,
            incline=incline,
            cart_window=self._window,
            **self._further_fields(mass, columns),
        )
        test.doubts = reader.take_doubts()
        return test

    def _further_fields(
        self, mass: float | None, columns: Mapping[str, tuple[Value, Place]]
    ) -> dict[str, Any]:
        """Those whose column the spec names."""
        reader, settings = self.reader, self.settings
        details: dict[str, float | str] = {}
        fields: dict[str, Any] = {"details": details}
        for key, column in self.per_test.items():
            if key in _TEXTS:
                fields[key] = self._text(column)
            elif key in ("lt1_by_hand", "lt2_by_hand"):
                fields[key] = self._single(column, reader.load)
            elif key == "max_heart_rate":
                fields[key] = self._single(column, partial(as_number, unit="bpm"))
            elif key == "heart_rate_limit":
                fields[key] = self._heart_rate_limit(column)
            elif key == "stroke":
                fields[key] = self._single(column, as_stroke)
            elif key == "sex":
                fields[key] = self._single(column, as_sex, holds=False)
            elif key == "birth_date" and (born := self._text(column)):
                fields[key] = day_key(born, settings.date_order)
            elif key == "vo2max" and (top := self._single(column, as_gas, holds=False)):
                fields[key], fields["vo2max_per_kg"] = whole_and_per_kg(
                    top, reader.gas_units[key], mass
                )
                fields["vo2max_place"] = columns[column.name][1]
            elif key.startswith(DETAIL):
                printed = self._single(column, as_printed, holds=False)
                details |= {} if printed is None else {column.name: printed}
        return fields

    def _heart_rate_limit(self, column: Column) -> float | None:
        """The lowest of several. One that cannot be read must not pass for none in later tests."""
        limits = [self.reader.cell(column, r, as_heart_rate_limit) for r in self._distinct(column)]
        if any(or_none(_is_readable_limit, column.values[row]) is None for row in self.rows):
            return UNREADABLE_LIMIT
        return min(filter(None, limits), default=None)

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
        value = self.value(f"loads:{key}", partial(as_stated_load, settings=self.settings))
        if not value and self.has_samples and len(self.reader.problems.found) == known:
            place = self.per_test[f"loads:{key}"].place(self.rows[0])
            self.reader.problems.add(place, f"The loads need this test's {key}. Fill it in.")
        return value

    def _check(self, stages: list[RowSample]) -> None:
        problems, others = self.reader.problems, self.table.columns.values()
        known = len(problems.found)
        if not self._is_split(stages):
            series.check_series(stages, self.settings, problems)
        if len(problems.found) == known and not self.settings.replicates:
            series.check_interleaved(stages, others, problems)
        for column in self.reader.columns.unread_inclines:
            rows = {column.values[r.row]: r.row for r in reversed(stages) if r.sample.has_values}
            if len(rows := {value: row for value, row in rows.items() if looks_numeric(value)}) > 1:
                self._doubt(
                    "doubtful_stage",
                    column.place(sorted(rows.values())[1]),
                    f'The incline changes, and is not counted. Add `incline: "{column.name}"` to '
                    "the analysis.",
                )

    def _is_split(self, stages: list[RowSample]) -> bool:
        """Reports a test that stands twice: in two rows of a wide table, or on two sheets."""
        wide = self.reader.columns.wide
        if len(self.rows if wide else set(map(_sheet, stages))) < 2:
            return False
        rows = self.rows if wide else sorted(stage.row for stage in stages)
        places: dict[object, Place] = {}
        for row in rows:
            place = self.table.row_place(row)
            places.setdefault(row if wide else (place.file, place.sheet), place)
        remedy = (
            "Remove one, or correct its subject or test."
            if self.settings.test
            else "Add `test` with the column that tells a subject's tests apart."
        )
        one, two, *more = places.values()
        for here, there in [(two, one), *((place, one) for place in more), (one, two)]:
            if here is not one or one.file != two.file:
                self.reader.problems.add(here, f"This subject's test is also at {there}. {remedy}")
        return True

    def _convert_gases(self, samples: tuple[Sample, ...], mass: float | None) -> None:
        for key in self.reader.gases:
            if own := [s for s in samples if key in s.measures]:
                # At rest, 350 mL/min and 5 mL/kg/min say little about the unit.
                values = [s.measures[key] for s in [s for s in own if s.role == "stage"] or own]
                unit = gas_unit(values, self.reader.gas_units[key]) or self.settings.vo2_unit
                if unit is None:
                    message = "The unit is not clear from these values. Set `vo2_unit`."
                    self._doubt("unused_value", own[0].measure_places[key], message)
                for sample in own:
                    convert(sample, key, unit, mass)

    def _beside_stages(self) -> list[RowSample]:
        """The samples in the `rest` and `recovery` columns."""
        found: list[RowSample] = []
        for minutes, column in [(None, self.per_test.get("rest")), *self.reader.columns.recovery]:
            if not column:
                continue
            # Files of one folder may have sampled at different times.
            if minutes is not None and isinstance(column.values[self.rows[0]], Absent):
                continue
            reading = self._single(
                column, lambda v: None if is_missing(v) else self.reader.lactate(v)
            )
            if reading:
                sample = Sample(
                    "rest" if minutes is None else "recovery",
                    None,
                    reading[0],
                    column.place(self.rows[0]),
                    reading[1],
                    minutes_after=minutes,
                )
                found.append(RowSample(sample, self.rows[0]))
        return found

    def _duration(self, key: str) -> float | None:
        column = self.per_test.get(key)
        return self.value(key, partial(as_duration, unit=column.unit)) if column else None

    def _durations(self, stages: list[RowSample]) -> tuple[float | None, float | None]:
        if not self.settings.stage_duration:
            return None, None
        usual, last = series.stage_lengths(stages, self.reader.problems)
        full = self.reader.columns.stage_seconds or self._duration("stage_duration") or usual
        if stated := self._duration("last_stage_duration"):
            last = stated
            if stated > (full or 0):
                self.reader.problems.add(
                    self.per_test["last_stage_duration"].place(self.rows[0]),
                    "The last stage is longer than this test's `stage_duration`, or that is "
                    "missing. Write both as m:ss.",
                )
        if not (last and full and last < full):
            return full, None
        if series.last_load(sorted({r.load for r in stages}), last / full) == "unclear":
            self._doubt(
                "doubtful_stage",
                stages[-1].sample.intensity_place,
                "The last stage has a shorter time and a smaller step. If its load is already in "
                "proportion to the time, type the stage's full load. If not, `accept` the test.",
            )
        return full, last

    def _text(self, column: Column) -> str | None:
        """Remarks on several rows are kept, a line each."""
        reader, rows = self.reader, self._distinct(column)
        labels = [reader.cell(column, row, reader.label, holds=False) for row in rows]
        if len(rows) == 1 and labels[0] and isinstance(text := column.values[rows[0]], str):
            return text.strip()
        return "\n".join(filter(None, dict.fromkeys(labels))) or None

    def _constant_columns(self, subject: str, label: str) -> ConstantColumns:
        given: dict[str, tuple[Value, Place]] = {}
        # The spec may spell these two headings in its own way.
        for key, spelt, value in [
            ("subject", self.settings.subject, subject),
            ("test", self.settings.test, label),
        ]:
            if spelt:
                column = self.per_test[key]
                given[column.name] = given[spelt] = value, column.place(self.rows[0])
        return ConstantColumns(self.table.columns, self.rows, self.reader.label_key, given)


def _as_mass(value: Value) -> float | None:
    if (mass := as_number(value, "kg")) is not None and mass <= 0:
        raise CellError(f"A body mass cannot be {mass:g} kg. Correct or empty the cell.")
    return mass


def _is_readable_limit(value: Value) -> bool:
    """True, or it raises CellError."""
    as_heart_rate_limit(value)
    return True


def _date_in(label: str) -> datetime.date | None:
    return as_date(label, None) if _DAY.fullmatch(label) else None
