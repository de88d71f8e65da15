"""Reads the cells that say one thing about a whole test, on whichever of its rows they stand."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from stagewise.analyses.lactate.reading.columns import DETAIL
from stagewise.analyses.lactate.reading.gas import as_gas, whole_and_per_kg
from stagewise.analyses.lactate.reading.recorded import UNREADABLE_LIMIT, Sample
from stagewise.analyses.lactate.reading.samples import RowSample, SampleReader
from stagewise.analyses.lactate.reading.values import (
    as_heart_rate_limit,
    as_printed,
    as_sex,
    as_stroke,
)
from stagewise.data.cells import Absent, Parsed, Value, as_number, as_text, is_missing
from stagewise.data.constant_columns import ConstantColumns
from stagewise.data.dates import day_key, time_of_day
from stagewise.data.table import Column, Table
from stagewise.data.times import as_duration
from stagewise.problems import Place

_TEXTS = ("name", "comment", "private_note", "email", "stop_reason")


class PerTestCells:
    def __init__(self, table: Table, rows: list[int], reader: SampleReader) -> None:
        self.table, self.rows, self.reader, self.settings = table, rows, reader, reader.settings
        self.per_test = reader.columns.per_test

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
        self.reader.doubt(
            "unreadable_cell" if holds else "unused_value",
            column.place(second),
            f"'{column.name}' is {as_text(column.values[second])} here, but "
            f"{as_text(column.values[first])} earlier in the same test. Correct one or, if "
            "these are two tests, name the column that tells them apart in `test`.",
        )
        return None

    def further_fields(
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
        known = len(self.reader.problems.found)
        rates = [self.reader.cell(column, r, as_heart_rate_limit) for r in self._distinct(column)]
        if len(self.reader.problems.found) > known:
            return UNREADABLE_LIMIT
        return min(filter(None, rates), default=None)

    def beside_stages(self) -> list[RowSample]:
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

    def duration(self, key: str) -> float | None:
        column = self.per_test.get(key)
        return self.value(key, partial(as_duration, unit=column.unit)) if column else None

    def _text(self, column: Column) -> str | None:
        """Remarks on several rows are kept, a line each."""
        reader, rows = self.reader, self._distinct(column)
        labels = [reader.cell(column, row, reader.label, holds=False) for row in rows]
        if len(rows) == 1 and labels[0] and isinstance(text := column.values[rows[0]], str):
            return text.strip()
        return "\n".join(filter(None, dict.fromkeys(labels))) or None

    def constant_columns(self, subject: str, label: str) -> ConstantColumns:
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
