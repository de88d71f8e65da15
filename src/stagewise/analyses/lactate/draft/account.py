"""Tries a drafted analysis on its table, and says what it found."""

from collections.abc import Iterator

from pydantic import ValidationError

from stagewise.analyses.lactate.draft.questions import SpecKeys, plain
from stagewise.analyses.lactate.draft.text import remark_on, value_of
from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.collect import read_step_tests
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.data.table import Table
from stagewise.problems import InputError, Place, Problem

_PROBLEMS_SHOWN = 10


def account(
    name: str, table: Table, source: SpecKeys, keys: SpecKeys, is_form: bool
) -> Iterator[str]:
    wide = "{" in keys["lactate"].value
    layout = "forms" if is_form else f"a row for each {'test' if wide else 'sample'}"
    is_complete = not any(key.to_fill_in for key in keys.values())
    tests, problems = tried(table, keys) if is_complete else ([], [])
    counts = f"; athletes: {len({test.subject for test in tests})}, tests: {len(tests)}"
    yield f"{name}: {layout}{counts if tests else ''}"
    for key_name, key in (source | keys).items():
        remark = f"  ({remark_on(key)})" if key.guess or key.to_fill_in else ""
        yield f"  {key_name}:{value_of(key)}{remark}"
    cells: dict[str, list[Place]] = {}
    for problem in problems:
        places = cells.setdefault(problem.message, [])
        if problem.place and problem.place.file != "spec":
            places.append(problem.place)
    for message, places in list(cells.items())[:_PROBLEMS_SHOWN]:
        more = f" (Cells like this: {len(places)}.)" if places[1:] else ""
        yield f"  To settle: {Problem(places[0] if places else None, message)}{more}"
    if len(cells) > _PROBLEMS_SHOWN:
        yield "  `stagewise check stagewise.yaml` lists the rest."


def tried(table: Table, keys: SpecKeys) -> tuple[list[StepTest], list[Problem]]:
    """The tests that these keys read, and all that is wrong or in doubt."""
    try:
        settings = Layout.model_validate({"kind": "lactate", "data": "", **plain(keys)})
        found = read_step_tests(table, settings)
    except ValidationError as error:
        # Answers may contradict each other.
        return [], [Problem(None, e["msg"].removeprefix("Value error, ")) for e in error.errors()]
    except InputError as error:
        return [], list(error.problems)
    tests = [test for test in found.tests if test.samples or test.doubts]
    doubts = [*found.doubts, *(doubt for test in tests for doubt in test.doubts)]
    return tests, list(dict.fromkeys([*found.unreadable, *(doubt.problem for doubt in doubts)]))
