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
# In seconds: an analyser that works through a test's samples afterwards takes this long for each.
_BATCH = 20, 120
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
            usual = median_low(gaps[:-1] if gaps[2:] else gaps)
            if usual and not (len(counted) == len(stages) and _BATCH[0] <= usual < _BATCH[1]):
                waits[key] = counted, [wait / usual for wait in (first, *gaps)]
    firsts = [in_stages[0] for _, in_stages in waits.values()]
    habit, has_habit = 1.0, True
    if len(firsts) >= _TESTS_OF_A_HABIT:
        usual = median_low(firsts)
        habit, has_habit = max(1, usual), median_low(abs(f - usual) for f in firsts) < 0.15
    for key, (counted, (first, *middle, last)) in waits.items():
        # A log may start at any time, so only one stage more than usual tells of a lost reading.
        is_late = has_habit and 0.5 <= first - habit < 1.5
        is_off = [is_late, *(abs(gap - 1) >= 0.5 for gap in middle), last >= 1.5]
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
            return {row: 3600 * at.hour + 60 * at.minute for row, at in times.items() if at}
    return {found.row: at for at, found in enumerate(stages)}
