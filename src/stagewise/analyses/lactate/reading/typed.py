"""Reads typed tests with the reader of any long table, and says to which analysis each belongs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from stagewise.analyses.lactate.layout import Layout
from stagewise.analyses.lactate.reading.assemble import StepTestReader
from stagewise.analyses.lactate.reading.columns import find_columns
from stagewise.analyses.lactate.reading.entered_file import (
    FINISHED,
    OF_TEST,
    EnteredFile,
    TypedTest,
    read_entered,
)
from stagewise.analyses.lactate.reading.entered_journal import READINGS
from stagewise.analyses.lactate.reading.recorded import StepTest
from stagewise.analyses.lactate.reading.samples import SampleReader
from stagewise.analyses.lactate.settings import LactateSettings
from stagewise.data.cells import as_label, fold
from stagewise.data.doubts import Doubt
from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.entered import ENTERED, entered_path, without_spec
from stagewise.spec.study import Spec

_KEYS = {name: name for name in ("subject", "date", *READINGS, *OF_TEST)} | {"intensity": "load"}


@dataclass(frozen=True)
class Typed:
    """An analysis's finished tests: each as it was read, and as it was typed."""

    tests: Sequence[tuple[StepTest, TypedTest]] = ()
    doubts: tuple[Doubt, ...] = ()
    """About those that have no athlete or no analysis."""
    unreadable: tuple[Problem, ...] = ()
    notes: tuple[Problem, ...] = ()
    group: str | None = None
    """The lab's heading for the athletes' groups."""
    may_be_none: bool = False
    """Whether another analysis has tests, which an empty one must not stop."""


def step_analyses(spec: Spec | None) -> dict[str, LactateSettings]:
    """Those of a spec's analyses that are of step tests."""
    analyses = spec.analyses.items() if spec else ()
    return {name: each for name, each in analyses if isinstance(each, LactateSettings)}


def analysis_of(test: TypedTest, analyses: Mapping[str, Layout]) -> str | None:
    """The one that it names or, as after a renaming, the only one of its sport and unit."""
    wanted = fold(test["sport"]), fold(test["unit"])
    fitting = [name for name, each in analyses.items() if (each.sport, fold(each.unit)) == wanted]
    if test["analysis"] in fitting:
        return test["analysis"]
    return fitting[0] if len(fitting) == 1 else None


def group_heading(spec: Spec, name: str) -> str | None:
    of_models = (user.design_columns().get("group") for user in spec.users_of(name))
    return step_analyses(spec)[name].group or next(filter(None, of_models), None)


def typed_tests(spec: Spec, name: str) -> Typed:
    analyses = step_analyses(spec)
    has_files = any(each.data != ENTERED for each in spec.athlete_analyses.values())
    try:
        file = read_entered(entered_path(spec.path))
    except InputError as error:
        return Typed(unreadable=error.problems, may_be_none=has_files)
    own, doubts = [], []
    for test in map(file.test, file.entries(running=False)):
        analysis = analysis_of(test, analyses)
        if analysis == name and test["subject"]:
            own.append(test)
        elif (analysis or next(iter(analyses))) == name:
            message = (
                "This typed test has no 'subject'. Fill it in."
                if analysis
                else f"No one analysis is for this typed test ({test['sport']}, {test['unit']}). "
                "Correct its 'analysis', 'sport' or 'unit', or add the analysis to the spec."
            )
            doubts.append(
                Doubt("unread_samples", Problem(file.sheet.row_place(test.at[0]), message))
            )
    read = read_typed(file, own, analyses[name]) if own else []
    message = (
        f"These typed tests belong to no spec. If it was renamed, call the file "
        f"{file.sheet.file}, or add its rows to that. If not, move the file away."
    )
    lost = tuple(Problem(Place(path.name), message) for path in without_spec(spec.path))
    message = "This typed test is not finished, and so in no report. Finish it on the page."
    notes = tuple(
        Problem(file.sheet.row_place(test.at[0]), message)
        for test in map(file.test, file.entries(running=True))
        if analysis_of(test, analyses) == name
    )
    pairs, group = list(zip(read, own, strict=True)), group_heading(spec, name)
    may_be_none = has_files or bool(file.entries(running=False))
    return Typed(pairs, tuple(doubts), lost, notes, group, may_be_none)


def read_typed(file: EnteredFile, tests: Sequence[TypedTest], settings: Layout) -> list[StepTest]:
    """Each is labelled with its time point, or else with its date."""
    tests = [test.without_planned_stages() for test in tests]
    table, kept = file.table(tests), {"sport": settings.sport, "unit": settings.unit}
    keys = _KEYS | ({"incline": None} if settings.unit == "%" else {})
    layout = Layout.model_validate({"kind": "lactate", "data": "", "lo": settings.lo} | kept | keys)
    reader = SampleReader(find_columns(table, layout, Problems()), layout, None)
    found, start = [], 0
    for test in tests:
        rows = list(range(start, start := start + len(test.rows)))
        one = StepTestReader(table, rows, reader)
        one.cells.value("subject", as_label)
        if not test["date"]:
            reader.problems.add(table.columns["date"].place(rows[0]), "Fill in the test's date.")
        if fold(test["status"]) != FINISHED and test.is_finished:
            place = table.columns["status"].place(rows[0])
            reader.problems.add(place, "The status must be 'running' or 'finished'. Correct it.")
        subject = settings.spellings.get(test["subject"], test["subject"])
        found.append(one.read(subject, test["test"] or test["date"]))
    return found
