"""Reduces a table in any layout to step tests."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from stagewise.data.cells import Id, as_text, fold, unit_named
from stagewise.data.dates import date_order
from stagewise.data.doubts import Doubt
from stagewise.data.steptests.assemble import OneTest
from stagewise.data.steptests.columns import StepColumns, find_columns, unused_stage_columns
from stagewise.data.steptests.decisions import decide
from stagewise.data.steptests.grouping import look_alikes, rows_by_test
from stagewise.data.steptests.holding import TableDoubts, without_doubtful_values
from stagewise.data.steptests.ordering import as_rank, in_time_order, rank_by_label
from stagewise.data.steptests.recorded import StepTest, StepTests
from stagewise.data.steptests.samples import SampleReader
from stagewise.data.table import Table
from stagewise.data.times import pace_convention
from stagewise.data.vocabulary import SPORT_HEADINGS, SPORTS, UNIT_HEADINGS
from stagewise.problems import InputError, Problem, Problems
from stagewise.spec.layout import SPORTS_BY_UNIT, Layout
from stagewise.spec.units import PACE_METRES

_PROBLEMS_SHOWN = 50


def read_step_tests(table: Table, settings: Layout) -> StepTests:
    """A file with a problem is set aside whole, as long as another file has none."""
    problems = Problems()
    columns = find_columns(table, settings, problems)
    dated = [c for key, c in columns.per_test.items() if key in ("test", "date", "order_by")]
    days = settings.date_order or date_order(value for column in dated for value in column.values)
    settings = settings.model_copy(update={"date_order": days})
    pace = settings.pace or _pace_shown(table, columns, settings)
    reader = SampleReader(columns, settings, pace, problems)
    _check_unit_column(table, settings, problems)
    _check_readings_unit(table, columns, problems)
    tests, ranks, in_table = [], {}, TableDoubts(table)
    for (subject, label), rows in rows_by_test(table, settings, reader, days).items():
        one = OneTest(table, rows, reader, settings)
        tests.append(replace(one.read(subject, label, days), doubts=tuple(in_table.about(rows))))
        if order_by := columns.per_test.get("order_by"):
            known = len(problems.found)
            rank = one.value("order_by", partial(as_rank, date_order=days))
            ranks[subject, label] = rank or 0
            if rank is None and tests[-1].samples and len(problems.found) == known:
                message = f"This test has no '{order_by.name}' to order it by. Fill it in."
                problems.add(order_by.place(rows[0]), message)
    notes = [*columns.notes, *unused_stage_columns(table, settings), *_sport_notes(table, settings)]
    if initials := next((test for test in tests if isinstance(test.subject, Id)), None):
        message = (
            f"'{initials.subject}' is read as an athlete's id. If the id is missing, fill it in."
        )
        notes.append(Problem(initials.place, message))
    for problem, is_open in look_alikes(tests, settings):
        (problems.found if is_open else notes).append(problem)
    if not settings.order_by:
        with problems.gathering():
            ranks = dict(rank_by_label(tests, settings, problems))
    kept = _without_bad_files(tests, table, problems)
    if not kept:
        with problems.gathering():
            decide(tests, settings, days, pace, partial_data=not tests or bool(table.unreadable))
        nothing = Problem(
            settings.place("subject"), "No test is filled in. Add one, or correct `subject`."
        )
        raise InputError(*table.unreadable, *(_first_of_each(problems.found) or [nothing]))
    unreadable = (*table.unreadable, *_first_of_each(problems.found))
    kept, order = in_time_order(kept, ranks)
    notes += [
        Problem(
            later.place,
            f"The tests '{earlier.test}' and '{later.test}' have the same '{settings.order_by}', "
            "so their labels decide which is the later.",
        )
        for earlier, later in pairwise(kept)
        if settings.order_by
        and (earlier.subject, ranks[earlier.subject, earlier.test])
        == (later.subject, ranks[later.subject, later.test])
    ]
    kept, unmatched = decide(kept, settings, days, pace, partial_data=bool(unreadable))
    kept = without_doubtful_values(kept, settings)
    notes += [found for found in unmatched if isinstance(found, Problem)]
    strays = tuple(found for found in unmatched if isinstance(found, Doubt))
    return StepTests(tuple(kept), order, unreadable, tuple(notes), strays)


def _pace_shown(table: Table, columns: StepColumns, settings: Layout) -> str | None:
    """One file's paces say nothing about how another's were typed."""
    if settings.unit not in PACE_METRES:
        return None
    if all(str(slot["intensity"].unit).partition("/")[0] == "s" for slot in columns.slots):
        return "seconds"
    if not table.same_sheet(0, table.row_count - 1):
        return None
    return pace_convention({value for slot in columns.slots for value in slot["intensity"].values})


def _without_bad_files(tests: list[StepTest], table: Table, problems: Problems) -> list[StepTest]:
    """No test is left if a problem lies elsewhere, as in the spec."""
    bad = set(map(_file_of, problems.found))
    files = {table.row_place(row).file for row in range(table.row_count)} if bad else set()
    return [test for test in tests if test.files[0] not in bad] if bad <= files else []


def _file_of(problem: Problem) -> str:
    return problem.place.file if problem.place else ""


def _first_of_each(problems: list[Problem]) -> list[Problem]:
    """Each file's first problems, and a count of the rest."""
    counts: Counter[str] = Counter()
    distinct = list(dict.fromkeys(problems))
    totals = Counter(map(_file_of, distinct))
    shown = []
    for problem in distinct:
        file = _file_of(problem)
        counts[file] += 1
        if counts[file] <= _PROBLEMS_SHOWN:
            shown.append(problem)
        elif counts[file] == _PROBLEMS_SHOWN + 1:
            more = totals[file] - _PROBLEMS_SHOWN
            shown.append(Problem(problem.place, f"{more} more problems follow in this file."))
    return shown


def _stated(table: Table, headings: frozenset[str]) -> Iterator[tuple[str, str, int]]:
    """Each distinct text in the columns with these headings, with its column and first row."""
    for name, column in table.columns.items():
        if fold(name) in headings:
            rows = {column.values[row]: row for row in reversed(range(table.row_count))}
            yield from ((name, as_text(value), row) for value, row in rows.items())


def _check_unit_column(table: Table, settings: Layout, problems: Problems) -> None:
    for name, text, _ in _stated(table, UNIT_HEADINGS):
        if (unit := unit_named(text)) in SPORTS_BY_UNIT and unit != settings.unit:
            column = table.columns[name]
            rows = (row for row, value in enumerate(column.values) if as_text(value) == text)
            for row in {
                table.row_place(row).file: row for row in sorted(rows, reverse=True)
            }.values():
                problems.add(
                    column.place(row),
                    f"This row's unit is {unit}, but the analysis is in {settings.unit}. Correct "
                    f"`unit`, or add where: {{{name}: {settings.unit}}} to the data set.",
                )


def _check_readings_unit(table: Table, columns: StepColumns, problems: Problems) -> None:
    """Meters write each reading's unit in the column after it."""
    readings = {slot["lactate"].name for slot in columns.slots if "lactate" in slot}
    for values, units in pairwise(table.columns.values()):
        if values.name in readings and fold(units.name) in UNIT_HEADINGS:
            rows = [row for row, v in enumerate(units.values) if unit_named(as_text(v)) == "mg/dL"]
            for row in {table.row_place(row).file: row for row in reversed(rows)}.values():
                problems.add(
                    units.place(row),
                    "This reading is in mg/dL, not mmol/L. Add to the data set "
                    f"derive: {{converted: {{ratio: [{values.name}, 9.008]}}}}, and set "
                    "`lactate: converted`.",
                )


def _sport_notes(table: Table, settings: Layout) -> Iterator[Problem]:
    """Only notes: the column may give the athlete's own sport, not the test's."""
    for name, text, row in sorted(_stated(table, SPORT_HEADINGS)):
        if SPORTS.get(fold(text), settings.sport) != settings.sport:
            yield Problem(
                table.columns[name].place(row),
                f"Tests marked '{text}' are analysed as {settings.sport}. If that is wrong, "
                "correct `sport`, or keep one sport's rows with `where`.",
            )
