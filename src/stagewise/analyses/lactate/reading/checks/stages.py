"""Whether a test's stages are those of one step test."""

from collections.abc import Iterable
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import mode

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES
from stagewise.analyses.lactate.reading.samples import RowSample, SampleReader
from stagewise.data.cells import as_text, looks_numeric
from stagewise.data.doubts import Doubt
from stagewise.data.table import Column, Table
from stagewise.problems import Place, Problem, Problems

# No step test stays below this power, or goes beyond these speeds, on any ergometer.
_LEAST_WATTS = 30
_TOP_SPEED = {"km/h": 80, "mph": 50, "m/s": 22, "%": 45}
# Sessions of work bouts stay within this ratio of loads, and begin at a raised lactate (mmol/L).
_NARROW, _RAISED = 1.25, 2.5

_load, _row = attrgetter("load"), attrgetter("row")
_sheet = attrgetter("sample.place.file", "sample.place.sheet")


def check_stages(
    stages: list[RowSample], rows: list[int], table: Table, reader: SampleReader
) -> None:
    """Tells the reader what is wrong with these stages, which come from these rows."""
    problems, others = reader.problems, table.columns.values()
    known = len(problems.found)
    if not _is_split(stages, rows, table, reader):
        _check_series(stages, reader.settings, problems)
    if len(problems.found) == known and not reader.settings.replicates:
        _check_interleaved(stages, others, problems)
    for column in reader.columns.unread_inclines:
        row_of = {column.values[r.row]: r.row for r in reversed(stages) if r.sample.has_values}
        if len(firsts := sorted(row for value, row in row_of.items() if looks_numeric(value))) > 1:
            reader.doubt(
                "doubtful_stage",
                column.place(firsts[1]),
                f'The incline changes, and is not counted. Add `incline: "{column.name}"` to '
                "the analysis.",
            )


def _is_split(stages: list[RowSample], rows: list[int], table: Table, reader: SampleReader) -> bool:
    """Reports a test that stands twice: in two rows of a wide table, or on two sheets."""
    wide = reader.columns.wide
    if len(rows if wide else set(map(_sheet, stages))) < 2:
        return False
    rows = rows if wide else sorted(stage.row for stage in stages)
    places: dict[object, Place] = {}
    for row in rows:
        place = table.row_place(row)
        places.setdefault(row if wide else (place.file, place.sheet), place)
    remedy = (
        "Remove one, or correct its subject or test."
        if reader.settings.test
        else "Add `test` with the column that tells a subject's tests apart."
    )
    one, two, *more = places.values()
    for here, there in [(two, one), *((place, one) for place in more), (one, two)]:
        if here is not one or one.file != two.file:
            reader.problems.add(here, f"This subject's test is also at {there}. {remedy}")
    return True


def _check_series(stages: list[RowSample], settings: Layout, problems: Problems) -> None:
    if not stages:
        return
    as_written = sorted(stages, key=_row)
    if not settings.replicates and (restart := _second_series(as_written, settings)):
        remedy = "Give it a label of its own" if settings.test else "Add `test` with the column"
        problems.add(
            restart.sample.intensity_place,
            f"The loads start again here, as in a second test. {remedy} that tells the tests "
            "apart, or correct the subject's id.",
        )
    top = stages[-1].sample
    too_low = settings.unit == "W" and len(stages) > 2 and _load(stages[-1]) < _LEAST_WATTS
    if too_low or _load(stages[0]) > _TOP_SPEED.get(settings.unit, float("inf")):
        problems.add(
            top.intensity_place,
            f"This test's loads run from {_load(stages[0]):g} to {top.intensity:g}, which cannot "
            f"be {settings.unit}. Correct `unit`, or keep the rows of one unit with `where`.",
        )


def bouts_instead(recorded: list[RowSample], settings: Layout) -> Doubt | None:
    """Doubts a session mostly at one load, or of hard bouts at close loads that do not all rise."""
    samples = [r.sample for r in recorded if r.sample.role == "stage" and r.sample.lactate]
    loads = [sample.intensity or 0 for sample in samples]
    if len(loads) < LEAST_SAMPLES:
        return None
    at_one_load = loads.count(mode(loads))
    is_constant = at_one_load >= LEAST_SAMPLES and 2 * at_one_load > len(loads)
    are_intervals = (
        all((sample.lactate or 0) >= _RAISED for sample in samples)
        and max(loads) < _NARROW * min(loads)
        and not all(later > earlier for earlier, later in pairwise(loads))
        # A swimmer's whole test lies within that ratio, and its last repeat may fade.
        and not (settings.sport == "swimming" or settings.replicates)
    )
    if not (is_constant or are_intervals):
        return None
    message = (
        "Constant-load bouts go in an analysis of `kind: mlss`, and intervals give no threshold. "
        "Leave these rows out with `where`, or `exclude` the test."
    )
    return Doubt("no_step_test", Problem(samples[0].intensity_place or samples[0].place, message))


def _second_series(as_written: list[RowSample], settings: Layout) -> RowSample | None:
    """Where loads come back after others. A repeat of one load, or next to itself, is no series."""
    runs = [next(run) for _, run in groupby(as_written, key=_load)]
    first = {_load(stage): stage for stage in reversed(runs)}
    again = [stage for stage in runs if first[_load(stage)] is not stage]
    if len({_load(stage) for stage in again}) > 1:
        return again[0]
    falls = [index for index in range(1, len(runs)) if _load(runs[index]) < _load(runs[index - 1])]
    series = [runs[start:end] for start, end in pairwise([0, *falls, len(runs)])]
    if not falls or min(map(len, series)) < 3 or _load(runs[-1]) <= _load(runs[0]):
        return None
    # Shuffled rows can rise twice by chance, but hardly in even steps.
    steps = [{round(_load(b) - _load(a), 6) for a, b in pairwise(part)} for part in series]
    is_even = all(len(part) == 1 for part in steps)
    return runs[falls[0]] if again or (is_even and not settings.test) else None


def _check_interleaved(
    stages: list[RowSample], others: Iterable[Column], problems: Problems
) -> None:
    """Reports two tests that are sorted by load, and so look like one with two samples a stage."""
    if 3 * len(set(map(_load, stages))) > 2 * len(stages):
        return
    for column in others:
        parts: dict[str, list[float]] = {}
        for stage in stages:
            parts.setdefault(as_text(column.values[stage.row]), []).append(_load(stage))
        if len(parts) > 1 and all(len(set(loads)) == len(loads) > 2 for loads in parts.values()):
            problems.add(
                column.place(stages[1].row),
                f"The loads repeat for each value of '{column.name}'. If these are different "
                f"tests, set `test: {column.name}`. If each stage was sampled more than once, "
                "add `replicates: true` to the analysis.",
            )
            return
