"""The addresses of the settings and the offers. Reviewing a change is a GET; saving is a POST."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue as Answer
from werkzeug.datastructures import MultiDict

from stagewise.analyses.lactate.compute.analyse import lactate_results
from stagewise.build import Analysed
from stagewise.page.chosen import ChosenTest, RefusedError, chosen_test
from stagewise.page.offers.roles import ROLES
from stagewise.page.offers.spec_file import SpecFile, replace_content, save
from stagewise.page.screen import go_to, session, show
from stagewise.page.settings.data_form import DataForm
from stagewise.page.settings.effects import effects_of
from stagewise.page.settings.example import example_view
from stagewise.page.settings.fields import Changes, analysis_title, lab_sections
from stagewise.problems import InputError, Problem
from stagewise.spec.yaml_text import SpecText

settings = Blueprint("setup", __name__, url_prefix="/setup")
_MOST_ROWS = 50
# After that, the list is clear again, and Undo stays under Settings.
_SHOWN_SECONDS = 600


class _Review:
    """A form, what it would do to the spec, and what stands against it."""

    def __init__(self, form: MultiDict[str, str]) -> None:
        self.file = self.pending = SpecFile(session.workspace.path)
        self.is_outdated = form.get("stamp", self.file.stamp) != self.file.stamp
        self.form = MultiDict[str, str]() if self.is_outdated else form
        self.changes, self.problems = Changes(), list[str]()
        self.view: dict[str, Any] = {}

    @contextmanager
    def trying(self) -> Iterator[None]:
        try:
            yield
        except RefusedError as error:
            self.problems.append(str(error))
        except InputError as error:
            self.problems += map(self._worded, error.problems[:10])

    def _worded(self, problem: Problem) -> str:
        """With the setting's name on the page in place of a line that is not yet in the file."""
        if not (problem.place and problem.place.file == self.file.path.name):
            return str(problem)
        with suppress(InputError):
            text = self.pending.edited(self.changes.edits)
            for path, place in SpecText(text, problem.place.file).places.items():
                if place == problem.place and path in self.changes.labels:
                    return f"{self.changes.labels[path]}: {problem.message}"
        return problem.message

    def answer(self, template: str, analysis: str | None = None) -> Answer:
        workspace, effects = session.workspace, None
        if self.changes.lines and not self.problems:
            with self.trying():
                effects = effects_of(self.pending, workspace, g.say)
        if request.method == "POST":
            if self.is_outdated or "stamp" not in self.form:
                raise _changed_meanwhile()
            if not effects:
                raise RefusedError("\n".join(self.problems) or g.say("Nothing was changed."))
            _save(self.pending, [*self.changes.lines, *effects.summary])
            return go_to(str(request.endpoint), analysis=analysis)
        is_saved = not (self.changes.lines or self.problems or workspace.problems)
        shown = effects.analysed if effects else workspace.analysed if is_saved else None
        return show(
            template,
            **self.view,
            analysis=analysis,
            tabs={name: analysis_title(self.file, name, g.say) for name in self.file.with_data},
            stamp=self.file.stamp,
            is_outdated=self.is_outdated,
            is_reviewed="stamp" in self.form,
            reviewed=list(self.form.items(multi=True)),
            lines=self.changes.lines,
            problems=self.problems,
            effects=effects,
            most_rows=_MOST_ROWS,
            example=_example(shown, analysis) if shown and analysis else None,
            **notices(),
        )


def _example(analysed: Analysed, analysis: str) -> dict[str, Any] | None:
    result = lactate_results(analysed.study.results)[analysis]
    tests = [test for own in result.recorded.values() for test in own]
    return example_view(tests, result.settings, g.say) if tests else None


@settings.route("/lab", methods=["GET", "POST"])
def lab() -> Answer:
    if not session.has_spec:
        return go_to("page.home")
    review = _Review(request.values)
    sections = lab_sections(review.file, g.say)
    review.view["sections"] = {
        title: [each.view(review.file, review.form) for each in fields]
        for title, fields in sections.items()
    }
    for fields in sections.values():
        review.changes.from_fields(fields, review.file, review.form)
    with review.trying():
        review.pending = review.file.with_edits(review.changes.edits)
    return review.answer("settings-lab")


@settings.route("/data", methods=["GET", "POST"])
def data() -> Answer:
    if not session.has_spec:
        return go_to("page.home")
    review, workspace = _Review(request.values), session.workspace
    names = review.file.with_data
    if (name := request.values.get("analysis", next(iter(names), ""))) not in names:
        return go_to(".lab")
    form = DataForm(review.file, name, review.form, g.say)
    is_usable = not (workspace.problems or workspace.postponed)
    review.changes, review.view = form.changes, form.view
    form.view["roles"] = {role: g.say(title) for role, title in ROLES.items()}
    with review.trying():
        try:
            form.read(
                workspace.listing.files(), workspace.study.inputs[name] if is_usable else None
            )
        finally:
            review.pending = form.pending
    return review.answer("settings-data", name)


@settings.post("/offer")
def take_offer() -> Answer:
    workspace, form, say = session.workspace, request.form, g.say
    file = SpecFile(workspace.path)
    offer = next((o for o in workspace.offers(say) if o.key == form.get("offer")), None)
    if not offer or form.get("stamp") != file.stamp:
        raise _changed_meanwhile()
    if form.get("did") == "leave":
        edits, done = dict(offer.leave), say("Left out for good: {what}", what=offer.topic)
    else:
        label = form.get("choice", next(iter(offer.choices), ""))
        edits = dict(offer.choices.get(label, {}))
        done = say("Now read: {what}", what=label if offer.loses_data else offer.topic)
        if offer.score:
            edits |= dict.fromkeys(offer.score[2], form.get("score", "").replace(",", ".").strip())
    if not edits:
        raise _changed_meanwhile()
    pending, summary = file.with_edits(edits), [done]
    try:
        summary += effects_of(pending, workspace, say).summary
    except InputError:
        # Two things may have changed, and one press mends only one of them.
        if not (workspace.problems or workspace.postponed):
            raise
    _save(pending, summary)
    return go_to("page.home")


def joining(chosen: ChosenTest) -> dict[str, str] | None:
    """The fields of the form that makes one athlete of two look-alike ids."""
    if not (ids := chosen.look_alike):
        return None
    stamp = SpecFile(session.workspace.path).stamp
    return chosen.keys | {"odd": ids[0], "usual": ids[1], "stamp": stamp}


@settings.post("/join")
def join() -> Answer:
    workspace, say = session.workspace, g.say
    chosen, file = chosen_test(workspace, request.form, say), SpecFile(workspace.path)
    odd, usual = request.form.get("odd"), request.form.get("usual")
    if not odd or chosen.look_alike != (odd, usual):
        raise _changed_meanwhile()
    # An id is looked up once, so those that were joined to the odd one must follow it.
    earlier = [one for one, other in chosen.lactate.settings.spellings.items() if other == odd]
    pending = file.with_edits(
        {("analyses", chosen.analysis, "spellings", one): usual for one in [odd, *earlier]}
    )
    done = say("{odd} is now read as {usual}.", odd=odd, usual=usual)
    _save(pending, [done, *effects_of(pending, workspace, say).summary])
    return go_to("page.home")


@settings.post("/undo")
def undo() -> Answer:
    path, saved = session.workspace.path, session.saved
    if (
        not saved
        or saved[-1].key != request.form.get("saved")
        or saved[-1].after != path.read_bytes()
    ):
        raise _changed_meanwhile()
    with _writing():
        replace_content(path, saved[-1].before)
    saved.pop()
    session.workspace.look_again()
    back = request.form.get("back")
    screen = back if back in ("page.setup.lab", "page.setup.data") else "page.home"
    return go_to(screen, analysis=request.form.get("analysis") or None)


def _changed_meanwhile() -> RefusedError:
    return RefusedError(
        g.say("The settings or the folder changed meanwhile, so nothing was saved. Look again.")
    )


def _save(pending: SpecFile, summary: list[str]) -> None:
    # Trying the settings takes a while, in which an editor may have saved the file.
    if SpecFile(pending.path).stamp != request.form.get("stamp"):
        raise _changed_meanwhile()
    with _writing():
        session.saved.append(save(pending.path, pending.text, {g.say.code: summary}))
    session.workspace.look_again()


@contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = g.say("The settings cannot be written: {cause}.", cause=error.strerror)
        raise RefusedError(message) from None


def notices() -> dict[str, Any]:
    """For a screen's head: the offers, and the last saving while it can be undone."""
    workspace, last, stamp = session.workspace, None, ""
    with suppress(OSError):
        if session.saved and session.saved[-1].after == workspace.path.read_bytes():
            last = session.saved[-1]
    if last and request.blueprint == "page" and time.monotonic() > last.when + _SHOWN_SECONDS:
        last = None
    if offers := workspace.offers(g.say):
        stamp = SpecFile(workspace.path).stamp
    return {"offers": offers, "offers_stamp": stamp, "last_saved": last}


def refuse_while_data_are_missing() -> None:
    """Reports that lack a file or a column must not be approved or sent."""
    acts = request.method == "POST" and request.path.split("/")[2] in ("report", "mail")
    if acts and any(offer.loses_data for offer in session.workspace.postponed):
        raise RefusedError(g.say("First settle the notice above the list of athletes."))
