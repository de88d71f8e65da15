"""Reads one test from its rows."""

import datetime
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from stagewise.data import limits
from stagewise.data.cells import (
    Absent,
    CellError,
    Fault,
    Value,
    as_label,
    as_number,
    as_text,
    is_missing,
)
from stagewise.data.dates import as_date, day_key
from stagewise.data.steptests.columns import DETAIL
from stagewise.data.steptests.gas import GASES, as_gas, converted, gas_unit, whole_and_per_kg
from stagewise.data.steptests.recorded import Sample, StepTest
from stagewise.data.steptests.samples import Recorded, SampleReader, as_printed
from stagewise.data.steptests.series import (
    check_interleaved,
    check_series,
    in_order,
    stage_lengths,
    stages_done,
)
from stagewise.data.table import Column, Parsed, Table, label_key
from stagewise.data.times import as_duration
from stagewise.problems import Place
from stagewise.spec.layout import Layout

_TEXTS = ("name", "comment", "private_note")


class OneTest:
    def __init__(
        self, table: Table, rows: list[int], reader: SampleReader, settings: Layout
    ) -> None:
        self.table, self.rows, self.reader, self.settings = table, rows, reader, settings

    def value(self, key: str, parse: Callable[[Value], Parsed]) -> Parsed | None:
        """The one value that the test has in the column of this key."""
        return self._single(self.reader.columns.per_test.get(key), parse)

    def _single(self, column: Column | None, parse: Callable[[Value], Parsed]) -> Parsed | None:
        if column is None:
            return None
        rows = {column.values[row]: row for row in reversed(self.rows)}.values()
        found = {self.reader.cell(column, row, parse): row for row in sorted(rows, reverse=True)}
        found.pop(None, None)
        if len(found) > 1:
            first, second = sorted(found.values())[:2]
            self.reader.problems.add(
                column.place(second),
                f"'{column.name}' is {as_text(column.values[second])} here, but "
                f"{as_text(column.values[first])} earlier in the same test. Correct one or, if "
                "these are two tests, name the column that tells them apart in `test`.",
            )
        return next(iter(found), None)

    def read(self, subject: str, label: str, date_order: str | None) -> StepTest:
        reader, settings, per_test = self.reader, self.settings, self.reader.columns.per_test
        recorded = self._recorded()
        stages = stages_done(recorded, reader.columns.wide, settings)
        known = len(reader.problems.found)
        if not self._is_split():
            check_series(stages, settings, reader.problems)
        if len(reader.problems.found) == known and not settings.replicates:
            check_interleaved(stages, self.table.columns.values(), reader.problems)
        stage_seconds, last_seconds = self._durations(stages)
        name, comment, private_note = (self._text(per_test.get(key)) for key in _TEXTS)
        columns = self._constant_columns()
        for key, text in [("subject", subject), ("test", label)]:
            if key in per_test:
                where = (text, per_test[key].place(self.rows[0]))
                columns |= {per_test[key].name: where, getattr(settings, key): where}
        mass = self.value("mass", _as_mass)
        samples = in_order([*recorded, *self._beside_stages()], stages)
        born = self._text(per_test.get("birth_date"))
        test = StepTest(
            subject,
            label,
            self._with_gas_converted(samples, mass),
            per_test["subject"].place(self.rows[0]),
            files=(self.table.row_place(self.rows[0]).file,),
            date=self.value("date", partial(as_date, order=date_order)) or _date_in(label),
            mass=mass,
            max_heart_rate=self.value("max_heart_rate", partial(as_number, unit="bpm")),
            stage_seconds=stage_seconds,
            last_stage_seconds=last_seconds,
            name=name,
            comment=comment,
            private_note=private_note,
            lt1_by_hand=self.value("lt1_by_hand", reader.load),
            lt2_by_hand=self.value("lt2_by_hand", reader.load),
            columns=columns,
            details={
                column.name: printed
                for key, column in per_test.items()
                if key.startswith(DETAIL) and (printed := self.value(key, as_printed)) is not None
            },
            email=self._text(per_test.get("email")),
            birth_date=born and day_key(born, date_order),
        )
        return self._with_vo2max(test)

    def _with_gas_converted(
        self, samples: tuple[Sample, ...], mass: float | None
    ) -> tuple[Sample, ...]:
        for key in GASES:
            if values := [s.measures[key] for s in samples if key in s.measures]:
                unit = gas_unit(values, self.reader.gas_units[key])
                samples = tuple(converted(sample, key, unit, mass) for sample in samples)
        return samples

    def _with_vo2max(self, test: StepTest) -> StepTest:
        if (value := self.value("vo2max", as_gas)) is None:
            return test
        whole, per_kg = whole_and_per_kg(value, self.reader.gas_units["vo2max"], test.mass)
        place = test.columns[self.reader.columns.per_test["vo2max"].name][1]
        return replace(test, vo2max=whole, vo2max_per_kg=per_kg, vo2max_place=place)

    def _recorded(self) -> list[Recorded]:
        recorded = []
        measured = 0
        for sample in (sample for row in self.rows for sample in self.reader.samples(row)):
            recorded.append(sample)
            measured += sample.sample.has_values
            if measured > limits.SAMPLES_PER_TEST:
                self.reader.problems.add(
                    sample.sample.place,
                    f"This test has more samples than the limit of {limits.SAMPLES_PER_TEST}. "
                    "Check that `subject` and `test` tell the tests apart.",
                )
                return []
        return recorded

    def _is_split(self) -> bool:
        """Reports a test that stands twice: in two rows of a wide table, or on two sheets."""
        first, last = self.rows[0], self.rows[-1]
        if first == last or (not self.reader.columns.wide and self.table.same_sheet(first, last)):
            return False
        places: dict[object, Place] = {}
        for row in self.rows:
            place = self.table.row_place(row)
            places.setdefault(row if self.reader.columns.wide else (place.file, place.sheet), place)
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

    def _beside_stages(self) -> list[Recorded]:
        """The samples in the `rest` and `recovery` columns."""
        columns = self.reader.columns
        found = []
        for minutes, column in [(None, columns.per_test.get("rest")), *columns.recovery]:
            # Files of one folder may have sampled at different times.
            if column and minutes is not None and isinstance(column.values[self.rows[0]], Absent):
                continue
            reading = self._single(
                column, lambda v: None if is_missing(v) else self.reader.lactate(v)
            )
            if column and reading:
                sample = Sample(
                    "rest" if minutes is None else "recovery",
                    None,
                    reading[0],
                    column.place(self.rows[0]),
                    reading[1],
                    minutes_after=minutes,
                )
                found.append(Recorded(sample, self.rows[0]))
        return found

    def _duration(self, key: str) -> float | None:
        column = self.reader.columns.per_test.get(key)
        return self.value(key, partial(as_duration, unit=column.unit)) if column else None

    def _durations(self, stages: list[Recorded]) -> tuple[float | None, float | None]:
        usual, last = stage_lengths(stages, self.reader.problems)
        full = self.reader.columns.stage_seconds or self._duration("stage_duration") or usual
        if stated := self._duration("last_stage_duration"):
            last = stated
            if stated > (full or 0):
                self.reader.problems.add(
                    self.reader.columns.per_test["last_stage_duration"].place(self.rows[0]),
                    "The last stage is longer than this test's `stage_duration`, or that is "
                    "missing. Write both as m:ss.",
                )
        return full, last if last and full and last < full else None

    def _text(self, column: Column | None) -> str | None:
        """Remarks on several rows are kept, a line each."""
        if column is None:
            return None
        values = dict.fromkeys(column.values[row] for row in self.rows)
        labels = dict.fromkeys(self.reader.cell(column, row, as_label) for row in self.rows)
        if len(values) == 1 and any(labels) and isinstance(text := next(iter(values)), str):
            return text.strip()
        return "\n".join(filter(None, labels)) or None

    def _constant_columns(self) -> dict[str, tuple[Value, Place]]:
        constant = {}
        for name, column in self.table.columns.items():
            rows = {column.values[row]: row for row in reversed(self.rows)}
            given = sorted(row for value, row in rows.items() if not is_missing(value))
            row = given[0] if given else self.rows[0]
            value = column.values[row] if given else None
            if len(given) > 1 and not _alike(column, given):
                value = Fault(
                    f"'{name}' has several values within this test. Only a column with one "
                    "value for each test can be used here."
                )
            constant[name] = (value, column.place(row))
        return constant


def _alike(column: Column, rows: list[int]) -> bool:
    first = label_key(as_text(column.values[rows[0]]))
    return all(label_key(as_text(column.values[row])) == first for row in rows[1:])


def _as_mass(value: Value) -> float | None:
    if (mass := as_number(value, "kg")) is not None and mass <= 0:
        raise CellError(f"A body mass cannot be {mass:g} kg. Correct or empty the cell.")
    return mass


def _date_in(label: str) -> datetime.date | None:
    return as_date(label, None) if re.fullmatch(r"\d{4}-\d\d-\d\d", label) else None
