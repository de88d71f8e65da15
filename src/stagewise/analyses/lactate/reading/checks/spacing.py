"""Whether readings that are only counted off as stages lie one stage apart."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from stagewise.analyses.lactate.reading.logs import log_seconds
from stagewise.analyses.lactate.reading.protocols import numbered
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, TestKey, TestRows
from stagewise.analyses.lactate.reading.samples import RowSample, SampleReader
from stagewise.data.dates import time_of_day
from stagewise.data.doubts import Doubt
from stagewise.data.table import Table
from stagewise.problems import Problem

# So many tests show how long the lab lets a log run before the first stage.
_TESTS_OF_A_HABIT = 3
_MESSAGE = (
    "The loads are counted off from the readings, but this one does not come one stage after the "
    "one before, or after the start, as if a reading was lost or repeated. Number the stages in a "
    "column that `intensity` names or, if each stage has one reading, `accept` the test."
)


def uneven_readings(
    table: Table, rows: TestRows, reader: SampleReader
) -> Iterator[tuple[TestKey, Doubt]]:
    """Doubts a test at the first reading whose load a lost or a repeated one would shift."""
    if "intensity" in reader.columns.slots[0]:
        return
    waits = {}
    for key, own in rows.items():
        stages = [found for found in reader.samples(own) if found.sample.role == "stage"]
        reader.take_doubts()
        if len(counted := numbered(stages)) >= LEAST_SAMPLES:
            time = _times(table, stages)
            first, *gaps = (time[b.row] - time[a.row] for a, b in pairwise([stages[0], *counted]))
            if usual := median_low(gaps[:-1] if gaps[2:] else gaps):
                waits[key] = counted, [wait / usual for wait in (first, *gaps)]
    firsts = [in_stages[0] for _, in_stages in waits.values()]
    habit = max(1, median_low(firsts)) if len(firsts) >= _TESTS_OF_A_HABIT else 1
    for key, (counted, (first, *middle, last)) in waits.items():
        # A log may start at any time before the first reading, and the last stage may be short.
        is_off = [first >= habit + 0.5, *(abs(gap - 1) >= 0.5 for gap in middle), last >= 1.5]
        if any(is_off):
            place = counted[is_off.index(True)].sample.place
            yield key, Doubt("doubtful_stage", Problem(place, _MESSAGE))


def _times(table: Table, stages: list[RowSample]) -> dict[int, float]:
    """By row: from a clock, else from the dates' times of day, else by counting the rows."""
    if seconds := log_seconds(table, stages):
        return seconds
    for column in table.headed("date", "clock"):
        times = {found.row: time_of_day(column.values[found.row]) for found in stages}
        if all(times.values()) and len(set(times.values())) > 1:
            return {row: 60 * time.hour + time.minute for row, time in times.items() if time}
    return {found.row: at for at, found in enumerate(stages)}
