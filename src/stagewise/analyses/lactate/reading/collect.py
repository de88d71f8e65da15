"""Reduces a table in any layout to step tests."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, pairwise

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.assemble import StepTestReader
from stagewise.analyses.lactate.reading.checks.contradictions import other_sports, other_units
from stagewise.analyses.lactate.reading.checks.copies import copies
from stagewise.analyses.lactate.reading.checks.dates import doubtful_dates
from stagewise.analyses.lactate.reading.checks.similar_ids import (
    missing_ids,
    similar_ids,
    split_tests,
)
from stagewise.analyses.lactate.reading.checks.spacing import uneven_readings
from stagewise.analyses.lactate.reading.checks.summaries import summary_tests
from stagewise.analyses.lactate.reading.checks.two_people import garbled_names, two_people
from stagewise.analyses.lactate.reading.checks.unread_columns import unread_columns
from stagewise.analyses.lactate.reading.columns import StepColumns, find_columns
from stagewise.analyses.lactate.reading.grouping import (
    UnassignedRows,
    adjoining_tests,
    rows_by_test,
)
from stagewise.analyses.lactate.reading.holding import (
    covered_tests,
    with_doubts,
    without_answered,
    without_doubtful_values,
)
from stagewise.analyses.lactate.reading.joining import OwnTests, joined
from stagewise.analyses.lactate.reading.ordering import as_rank, in_time_order, rank_by_label
from stagewise.analyses.lactate.reading.recorded import LEAST_SAMPLES, StepTest, StepTests, TestKey
from stagewise.analyses.lactate.reading.samples import SampleReader
from stagewise.analyses.lactate.reading.spec_entries import decide
from stagewise.analyses.lactate.reading.typed import Typed
from stagewise.analyses.lactate.reading.values import Parser, as_load
from stagewise.data.dates import date_order
from stagewise.data.doubts import Doubt
from stagewise.data.table import Table
from stagewise.data.times import pace_convention
from stagewise.problems import InputError, Problem, Problems
from stagewise.spec.decisions import Decision
from stagewise.spec.entered import ENTERED
from stagewise.spec.units import PACE_METRES

_PROBLEMS_SHOWN = 50


def read_step_tests(table: Table, settings: Layout, typed: Typed | None = None) -> StepTests:
    """Reads the tests. A problem holds those it touches, and is raised only if none is left."""
    if settings.data == ENTERED and not table.columns:
        load = partial(as_load, unit=settings.unit, pace=None)
        return _FromFiles(OwnTests(), settings, load).with_typed(
            typed or Typed(), settings.decisions
        )
    in_spec = Problems()
    columns = find_columns(table, settings, in_spec)
    days = settings.date_order or date_order(
        value for column in columns.dated for value in column.values
    )
    settings = settings.model_copy(update={"date_order": days})
    pace = settings.pace or _pace_shown(table, columns, settings)
    reading = _Reading(table, SampleReader(columns, settings, pace))
    with in_spec.gathering():
        reading.put_in_order()
    reading.doubt()
    tests, strays = reading.tests, [stray.problem for stray in reading.strays]
    is_only_typed = not (tests or strays) and typed and typed.tests
    if in_spec.found or (all(map(_unreadable, tests)) and not is_only_typed):
        problems = [*in_spec.found, *strays, *chain.from_iterable(map(_unreadable, tests))]
        nothing = Problem(
            settings.place("subject"), "No test is filled in. Add one, or correct `subject`."
        )
        raise InputError(*table.unreadable, *(_first_of_each(problems) or [nothing]))
    headings = {key: column.name for key, column in columns.per_test.items()}
    files = _FromFiles(
        OwnTests(tests, reading.order, headings),
        settings,
        reading.reader.load,
        table.unreadable,
        reading.files_without_tests(),
        reading.notes,
        reading.without_test,
    )
    return files.with_typed(typed or Typed(), settings.decisions)


@dataclass(frozen=True)
class _FromFiles:
    """All that the lab's own files give. It is kept, so that a typed test needs no new reading."""

    own: OwnTests
    settings: Layout
    load: Parser
    unreadable: Sequence[Problem] = ()
    lost: Sequence[Problem] = ()
    notes: Sequence[Problem] = ()
    doubts: Sequence[Doubt] = ()

    def with_typed(self, typed: Typed, decisions: Sequence[Decision]) -> StepTests:
        settings, unreadable = self.settings, (*self.unreadable, *typed.unreadable)
        tests, order = joined(self.own, typed, settings)
        if not tests:
            message = "This analysis has no typed test left. Restore them, or remove the analysis."
            nothing = Problem(settings.place("data"), message)
            if not typed.may_be_none:
                raise InputError(*unreadable, nothing)
            typed = replace(typed, notes=(*typed.notes, nothing))
        is_partial = bool(unreadable or self.lost)
        tests, unmatched = decide(
            without_answered(tests, decisions), settings, decisions, self.load, is_partial
        )
        return StepTests(
            tuple(without_doubtful_values(tests, settings)),
            order,
            (*unreadable, *_first_of_each([*self.lost, *_wholly_unreadable(tests)])),
            (
                *self.notes,
                *typed.notes,
                *(found for found in unmatched if isinstance(found, Problem)),
            ),
            (*self.doubts, *typed.doubts, *(d for d in unmatched if isinstance(d, Doubt))),
            self.with_typed,
        )


class _Reading:
    """A table's tests, on their way from rows to the tester's decisions."""

    def __init__(self, table: Table, reader: SampleReader) -> None:
        self.table, self.reader, self.settings = table, reader, reader.settings
        self.notes = list(reader.columns.notes)
        self.order: tuple[str, ...] = ()
        self.without_test: list[Doubt] = []
        self.rows, self.strays = rows_by_test(table, reader)
        self.ranks: dict[TestKey, float] = {}
        self.summaries: set[TestKey] = set()
        self.tests = self._without_summaries([self._read(key) for key in self.rows])

    def _read(self, key: TestKey) -> StepTest:
        one, reader = StepTestReader(self.table, self.rows[key], self.reader), self.reader
        if order_by := reader.columns.per_test.get("order_by"):
            rank = one.cells.earliest(
                order_by, partial(as_rank, date_order=self.settings.date_order)
            )
            self.ranks[key] = rank or 0
            if rank is None and not reader.problems.found and one.cells.has_samples:
                message = f"This test has no '{order_by.name}' to order it by. Fill it in."
                reader.problems.add(order_by.place(self.rows[key][0]), message)
        return one.read(*key)

    def _without_summaries(self, tests: list[StepTest]) -> list[StepTest]:
        group = self.reader.columns.per_test.get("group")
        found = list(summary_tests(tests, group.name if group else None))
        self.summaries = {test.key for test, _ in found}
        for test, doubt in found:
            if doubt is None:
                message = f"'{test.subject}' sums up other tests, and is left out."
                self.notes.append(Problem(test.place, message))
                del self.rows[test.key]
        kept = (test for test in tests if test.key in self.rows)
        return with_doubts(kept, ((test.key, doubt) for test, doubt in found if doubt))

    def put_in_order(self) -> None:
        if not self.settings.order_by:
            self.ranks, unranked = rank_by_label(self.tests, self.settings)
            # They wait as the latest, so that no older test is handed out as the current one.
            self.ranks |= dict.fromkeys(unranked, max(self.ranks.values(), default=0) + 1)
            self.tests = with_doubts(self.tests, self._unplaced(unranked))
        self.tests, self.order = in_time_order(self.tests, self.ranks)
        self.notes += [
            Problem(
                later.place,
                f"The tests '{earlier.test}' and '{later.test}' have the same "
                f"'{self.settings.order_by}', so their labels decide which is the later.",
            )
            for earlier, later in pairwise(self.tests if self.settings.order_by else ())
            if earlier.subject == later.subject and self.ranks[earlier.key] == self.ranks[later.key]
        ]

    def _unplaced(self, unranked: Mapping[TestKey, Problem]) -> Iterator[tuple[TestKey, Doubt]]:
        """Holds each, and a test from which a slip in the label may have cut its rows."""
        key_of_row = {row: key for key in self.rows for row in self.rows[key]} if unranked else {}
        loads = {
            test.key: {sample.intensity or sample.role for sample in test.samples}
            for test in (self.tests if unranked else ())
        }
        for key, why in unranked.items():
            yield key, Doubt("unplaced_test", why)
            if 0 < len(loads[key]) < LEAST_SAMPLES and not self.reader.columns.wide:
                others = [k for k, own in loads.items() if own and own.isdisjoint(loads[key])]
            else:
                rows = UnassignedRows(self.rows[key], why, key[0])
                others = adjoining_tests(rows, key_of_row, self.table, self.reader)
            for other in others:
                if other[0] == key[0] and other not in unranked:
                    yield other, Doubt("split_test", why, (), (key,))

    def doubt(self) -> None:
        """Adds what only the whole table shows."""
        table, rows, tests, settings = self.table, self.rows, self.tests, self.settings
        columns = self.reader.columns
        athletes = [t for t in tests if t.key not in self.summaries] if self.summaries else tests
        # A test that is only planned may lie ahead.
        done = {test.key for test in tests if test.samples}
        sampled = {key: own for key, own in rows.items() if key in done}
        found = chain(
            garbled_names(tests),
            self._in_table(),
            other_units(table, rows, columns, settings),
            other_sports(table, rows, settings, self.notes),
            two_people(tests, rows, columns.personal),
            similar_ids(athletes, self.ranks, rows, columns.personal, settings, self.notes),
            split_tests([] if columns.wide else athletes, rows),
            missing_ids(tests, settings),
            copies(athletes),
            uneven_readings(table, sampled, self.reader),
            *(doubtful_dates(column, sampled, settings.date_order) for column in columns.dated),
            _nothing_sampled(tests),
        )
        self.tests = with_doubts(tests, found)

    def _in_table(self) -> Iterator[tuple[TestKey, Doubt]]:
        """What reading the files doubted, and the rows whose test cannot be told."""
        columns = self.reader.columns
        doubts = [*self.table.doubts, *unread_columns(self.table, columns.names, columns.lactates)]
        key_of_row = {row: key for key, rows in self.rows.items() for row in rows}
        for key, doubt in covered_tests(doubts, self.table, key_of_row):
            if doubt.cause == "row_of_means" and (not key or key in self.summaries):
                continue
            if key:
                yield key, doubt
            else:
                self.without_test.append(doubt)
        of_subject: dict[str | None, list[TestKey]] = {}
        for key in self.rows:
            of_subject.setdefault(key[0], []).append(key)
        files = {file for test in self.tests for file in test.files}
        for stray in self.strays:
            doubt = Doubt("unread_samples", stray.problem)
            if stray.subject:
                keys = of_subject.get(stray.subject, [])
            else:
                keys = adjoining_tests(stray, key_of_row, self.table, self.reader)
            yield from ((key, doubt) for key in keys)
            if not keys and _file_of(stray.problem) in files:
                self.without_test.append(doubt)

    def files_without_tests(self) -> list[Problem]:
        files = {file for test in self.tests for file in test.files} if self.strays else set()
        return [stray.problem for stray in self.strays if _file_of(stray.problem) not in files]


def _nothing_sampled(tests: Sequence[StepTest]) -> Iterator[tuple[TestKey, Doubt]]:
    if not any(sample.lactate is not None for test in tests for sample in test.samples):
        message = "Fill in the readings, or correct `lactate`."
        for test in tests:
            yield test.key, Doubt("nothing_sampled", Problem(test.place, message))


def _unreadable(test: StepTest) -> list[Problem]:
    return [doubt.problem for doubt in test.doubts if doubt.cause == "unreadable_cell"]


def _wholly_unreadable(tests: Sequence[StepTest]) -> list[Problem]:
    """The first problem of each file that gives no test. Its athletes' reports stay as they are."""
    first: Mapping[str, Problem] = {
        _file_of(problem): problem
        for test in reversed(tests)
        if test.doubts and test.excluded is None
        for problem in reversed(_unreadable(test))
    }
    read = {f for test in (tests if first else ()) if not _unreadable(test) for f in test.files}
    return [problem for file, problem in sorted(first.items()) if file not in read]


def _pace_shown(table: Table, columns: StepColumns, settings: Layout) -> str | None:
    """One file's paces say nothing about how another's were typed."""
    loads = [slot["intensity"] for slot in columns.slots if "intensity" in slot]
    if settings.loads or not (settings.unit in PACE_METRES or settings.distance):
        return None
    if all(str(column.unit).partition("/")[0] == "s" for column in loads):
        return "seconds"
    if not table.same_sheet(0, table.row_count - 1):
        return None
    return pace_convention({value for column in loads for value in column.values})


def _file_of(problem: Problem) -> str:
    return problem.place.file if problem.place else ""


def _first_of_each(problems: list[Problem]) -> list[Problem]:
    """Each file's first problems, and a count of the rest."""
    by_file: dict[str, list[Problem]] = {}
    for problem in dict.fromkeys(problems):
        by_file.setdefault(_file_of(problem), []).append(problem)
    for own in by_file.values():
        if more := own[_PROBLEMS_SHOWN:]:
            message = f"{len(more)} more problems follow in this file."
            own[_PROBLEMS_SHOWN:] = [Problem(more[0].place, message)]
    return list(chain.from_iterable(by_file.values()))
