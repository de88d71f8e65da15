"""Reduces a cart's log, with lactate typed into a few of its rows, to a sample for each stage."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from statistics import fmean, median

from stagewise.analyses.lactate.reading.samples import RowSample
from stagewise.data.looks import size_in
from stagewise.data.meanings import meaning_of
from stagewise.data.table import Table
from stagewise.data.times import looks_like_time

# Rows at a usual load, which no replicates reach.
_LEAST_ROWS = 5
# In seconds. A sample that is typed so soon after a stage's end was drawn for that stage.
_LATE = 60
_LONGEST_STAGE = 1800
_MOST_BY_HAND = 10


def is_log(recorded: Sequence[RowSample]) -> bool:
    """Many rows at each load, with measures in most and lactate in few."""
    if len(recorded) < 3 * _LEAST_ROWS:
        return False
    lengths = [len(run) for run in _runs(recorded) if run[0].load]
    readings = sum(bool(found.sample.lactate) for found in recorded)
    measured = sum(bool(found.sample.measures) for found in recorded)
    is_long = len(lengths) > 1 and median(lengths) >= _LEAST_ROWS
    return is_long and 3 * readings <= len(recorded) < 2 * measured


def log_seconds(table: Table, recorded: Sequence[RowSample]) -> dict[int, float] | None:
    """Each row's time, from the first column of times that runs forward."""
    rows = [found.row for found in recorded]
    for column in table.columns.values():
        is_clock = meaning_of(column.name) == "clock"
        if is_clock or column.unit in ("s", "min") or looks_like_time(column.values[rows[0]]):
            found = (size_in(column.values[row], longest_minutes=10**6) for row in rows)
            times = [time for time in found if time is not None]
            if len(times) == len(rows) and times[0] < times[-1] and times == sorted(times):
                # A spreadsheet takes 0:10 for ten minutes, and bare numbers may be minutes.
                stage = (times[-1] - times[0]) / len(_runs(recorded))
                scale = 1 / 60 if stage > _LONGEST_STAGE else 60 if stage < 20 else 1
                return {row: time * scale for row, time in zip(rows, times, strict=True)}
    return None


def counted_minutes(recorded: Sequence[RowSample]) -> dict[int, float] | None:
    """In place of times, where the rows are so few that someone noted one each minute."""
    runs = _runs(recorded)
    loads = [run[0].load for run in runs if run[0].load]
    if max(map(len, runs)) > _MOST_BY_HAND or loads != sorted(loads):
        return None
    return {found.row: 60 * at for at, found in enumerate(recorded)}


def log_samples(
    recorded: Sequence[RowSample], seconds: dict[int, float], window: float
) -> list[RowSample]:
    """Each stage with the means of its last `window` seconds, and the samples outside stages."""
    runs = _runs(recorded)
    readings = [[found for found in run if found.sample.lactate] for run in runs]
    for at in range(1, len(runs)):
        end, own = seconds[runs[at - 1][-1].row], readings[at]
        latest = min(_LATE, (seconds[runs[at][-1].row] - end) / 2) if runs[at][0].load else _LATE
        is_late = own and seconds[own[0].row] - end <= latest
        if is_late and runs[at - 1][0].load and not readings[at - 1]:
            readings[at - 1].append(own.pop(0))
    top = max(range(len(runs)), key=lambda at: runs[at][0].load)
    sampled = [at for at, own in enumerate(readings) if own and runs[at][0].load]
    samples = []
    for at, (run, own) in enumerate(zip(runs, readings, strict=True)):
        if not run[0].load:
            samples += own
        # A warm-up, a cool-down or a belt that gathers speed has loads, but no samples.
        elif own or (sampled and sampled[0] < at <= top and len(run) >= _LEAST_ROWS):
            last = [found for found in run if seconds[found.row] > seconds[run[-1].row] - window]
            samples += [_stage(last, reading) for reading in own] or [_stage(last, None)]
    return samples


def _runs(recorded: Sequence[RowSample]) -> list[list[RowSample]]:
    return [list(run) for _, run in groupby(recorded, lambda found: found.load)]


def _stage(end: Sequence[RowSample], reading: RowSample | None) -> RowSample:
    """Carts write 0 where they have no value."""
    values: dict[str, list[float]] = {}
    places = {}
    for found in end:
        for key, value in found.sample.measures.items():
            if value or key == "incline":
                values.setdefault(key, []).append(value)
                places[key] = found.sample.measure_places[key]
    drawn = (reading or end[-1]).sample
    sample = replace(
        end[-1].sample,
        lactate=drawn.lactate or None,
        at_most=drawn.at_most,
        place=drawn.place,
        measures={key: round(fmean(each), 6) for key, each in values.items()},
        measure_places=places,
    )
    return replace(end[-1], sample=sample)
