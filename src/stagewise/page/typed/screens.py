"""The addresses for typing a test."""

from collections.abc import Callable
from contextlib import suppress
from secrets import token_hex
from typing import Any

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue as Answer

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.analyses.lactate.reading.entered_file import (
    FINISHED,
    EnteredFile,
    TypedTest,
    read_entered,
)
from stagewise.page.chosen import RefusedError, chosen_test
from stagewise.page.screen import go_to, session, show
from stagewise.page.session import LANGUAGES
from stagewise.page.typed import cells
from stagewise.page.typed.sports import add_analysis, sport_choices
from stagewise.page.typed.starting import athletes_found, new_test
from stagewise.page.typed.store import NotSavedError, typed_test, write_test
from stagewise.page.typed.view import OpenTest, entry_of, study_of
from stagewise.plots.colours import readable
from stagewise.problems import InputError
from stagewise.spec.entered import entered_path
from stagewise.today import today

typed = Blueprint("typed", __name__, url_prefix="/typing")
WHILE_TYPING = ("page.typed.state", "page.typed.save", "page.typed.curve")
"""These do not wait for the study to be read again."""


def _file() -> EnteredFile:
    return read_entered(entered_path(session.workspace.path))


def _open(file: EnteredFile | None = None) -> OpenTest:
    return OpenTest.of(session.workspace, file or _file(), request.values.get("entry", ""), g.say)


@typed.before_request
def _language() -> None:
    if "say" not in g:
        g.say = session.say(request.accept_languages.best_match(LANGUAGES))


@typed.app_template_global()
def running_tests() -> list[TypedTest]:
    with suppress(InputError):
        file = _file()
        return list(map(file.test, file.entries(running=True)))
    return []


@typed.app_template_global()
def typed_entry(keys: dict[str, str]) -> str | None:
    with suppress(InputError):
        return entry_of(chosen_test(session.workspace, keys, g.say).test, _file())
    return None


@typed.get("")
def choose() -> Answer:
    workspace, search = session.workspace, request.args.get("q", "")
    found = athletes_found(study_of(workspace), search, g.say)
    return show("typing_start", **found, search=search, **sport_choices(workspace.spec, g.say))


@typed.post("")
def start() -> Answer:
    workspace, form = session.workspace, request.form
    offered = [key for own in sport_choices(workspace.spec, g.say).values() for key in own]
    if session.has_spec and not workspace.spec:
        raise InputError(*workspace.problems)
    if form.get("sport", "") not in [*offered, *([""] if form.get("athlete") else [])]:
        raise RefusedError(g.say("Which sport is this?"))
    entry = f"T{today():%Y%m%d}-{token_hex(3)}"
    test = new_test(form, study_of(workspace), _file(), entry, g.say)
    for other in running_tests():
        if all(other[key] == test[key] for key in ("subject", "sport", "analysis", "date")):
            return go_to(".test", entry=other["entry"])
    write_test(workspace.path, entry, lambda _: test, g.say)
    return go_to(".test", entry=entry)


@typed.get("/test")
def test() -> Answer:
    opened = _open()
    return show("typing", **opened.view(), curve=opened.curve(readable(session.lab.colour)))


@typed.get("/state")
def state() -> Answer:
    return _as_json(lambda: _open().state())


@typed.get("/curve")
def curve() -> Answer:
    with session.lock:
        return _as_json(lambda: {"curve": _open().curve(readable(session.lab.colour))})


@typed.post("/value")
def save() -> Answer:
    """Writes one cell, unless another tab has changed it since this one showed it."""
    entry, field = request.form.get("entry", ""), request.form.get("field", "")

    def changed(file: EnteredFile) -> TypedTest:
        test = cells.with_spare_stages(typed_test(file, entry, g.say))
        if (now := cells.cells(test).get(field)) is None:
            raise RefusedError(g.say("The data no longer hold this test."))
        value, *seen = (
            cells.as_stored(field, text, test["unit"])
            for text in [request.form.get("value", ""), *request.form.getlist("was")]
        )
        if cells.as_stored(field, now, test["unit"]) not in (value, *seen):
            raise RefusedError(
                g.say(
                    "This was changed elsewhere to “{text}”. Type your value again to replace it.",
                    text=cells.shown(field, now, g.say),
                )
            )
        test = cells.with_cell(test, field, value)
        if field.startswith("load-"):
            test = cells.with_loads_continued(test, field.removeprefix("load-"))
        return test

    return _as_json(
        lambda: _open(write_test(session.workspace.path, entry, changed, g.say)).state()
    )


def _as_json(make: Callable[[], dict[str, Any]]) -> Answer:
    """503 asks the script to send the value again."""
    try:
        return make()
    except (NotSavedError, InputError) as error:
        problems = error.problems if isinstance(error, InputError) else [error]
        return {"problem": "\n".join(map(str, problems))}, 503
    except RefusedError as error:
        return {"problem": str(error)}, 409


@typed.post("/finish")
def finish() -> Answer:
    workspace, entry = session.workspace, request.form.get("entry", "")

    def finished(file: EnteredFile) -> TypedTest:
        opened = _open(file)
        if opened.checked.errors:
            raise RefusedError(g.say("Correct the marked fields first."))
        if not any(row["lactate"] for row in opened.test.rows if row["load"] != cells.REST):
            raise RefusedError(g.say("No stage has a lactate reading yet."))
        analysis = opened.analysis or add_analysis(workspace, opened.test, g.say)
        test = opened.test.without_planned_stages()
        return test.changed({"status": FINISHED, "analysis": analysis})

    file = write_test(workspace.path, entry, finished, g.say)
    workspace.refresh()
    opened = _open(file)
    result = lactate_results(workspace.study.results).get(opened.analysis)
    own = result.recorded.get(opened.subject, ()) if result else ()
    if read := next(filter(opened.is_read_as, own), own[-1] if own else None):
        return go_to("page.test", analysis=opened.analysis, subject=read.subject, test=read.test)
    return go_to("page.home")


@typed.post("/discard")
def discard() -> Answer:
    entry = request.form.get("entry", "")

    def nothing(file: EnteredFile) -> None:
        if typed_test(file, entry, g.say).is_finished:
            raise RefusedError(g.say("This test is finished. Leave it out on its own screen."))

    write_test(session.workspace.path, entry, nothing, g.say)
    return go_to("page.home")
