"""The page's addresses. A GET shows a screen, and only a POST changes anything."""

import io
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import urlencode

import jinja2
from flask import Blueprint, Flask, g, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue as Answer

from stagewise.output.mailed_tests import record_assumptions
from stagewise.output.starters import files_in, write_new
from stagewise.page import first_spec
from stagewise.page.cart.screens import cart
from stagewise.page.chosen import TEST_KEYS, RefusedError, chosen_test
from stagewise.page.deciding import entries_for
from stagewise.page.guard import protect
from stagewise.page.lost_entries import answer_lost, lost_view
from stagewise.page.moving import moving_entries, moving_view
from stagewise.page.offers.folder import sources
from stagewise.page.one_report import chosen_report, report_entries, report_keys, report_view
from stagewise.page.one_test import test_view
from stagewise.page.outbox import act_on_mail, mail_view
from stagewise.page.overview import next_waiting, overview
from stagewise.page.screen import go_to, session, show
from stagewise.page.session import LANGUAGES, Session
from stagewise.page.settings import screens as settings_screens
from stagewise.page.typed.screens import WHILE_TYPING, typed
from stagewise.page.watch import spreadsheets
from stagewise.plots.colours import readable
from stagewise.plots.typeface import FONT_FILES
from stagewise.problems import DocumentError, InputError
from stagewise.rendering.assets import example_folder, is_svg
from stagewise.rendering.pdf import write_pdf
from stagewise.spec.decisions import Decision

page = Blueprint("page", __name__)
page.register_blueprint(cart)
page.register_blueprint(settings_screens.settings)
page.register_blueprint(typed)
_NEED_NO_RECORD = ("page.settle_lost", "page.settings")
_NEED_NO_STUDY = ("page.version", "page.font", "page.logo", *WHILE_TYPING)


def create_app(own: Session, token: str) -> Flask:
    app = Flask(__name__, static_url_path=f"/{token}/static")
    app.config.update(SESSION=own, MAX_FORM_PARTS=100_000)
    app.jinja_options = {
        "undefined": jinja2.StrictUndefined,
        "trim_blocks": True,
        "lstrip_blocks": True,
    }
    protect(app, token)
    app.register_blueprint(page, url_prefix=f"/{token}")
    return app


@page.before_request
def _begin() -> Answer | None:
    if request.endpoint not in _NEED_NO_STUDY:
        g.is_locked = session.lock.acquire()
        if not session.workspace.spec:
            session.workspace.refresh()  # Which files to watch is known only from the spec.
        g.version = session.version()
        session.workspace.refresh()
        g.say = session.say(request.accept_languages.best_match(LANGUAGES))
        if request.endpoint not in _NEED_NO_RECORD and (
            lost := lost_view(session.workspace, g.say)
        ):
            return show("lost", **lost), 200 if request.method == "GET" else 409
        settings_screens.refuse_while_data_are_missing()
        if session.assets and session.workspace.reports.log.entries:
            record_assumptions(session.workspace.study, session.assets)
    return None


@page.teardown_request
def _end(_: object) -> None:
    if g.pop("is_locked", False):
        session.lock.release()


@page.errorhandler(RefusedError)
@page.errorhandler(DocumentError)
@page.errorhandler(InputError)
def _problem(error: Exception) -> Answer:
    problems = error.problems if isinstance(error, InputError) else [error]
    is_spec = isinstance(error, InputError) and session.assets is None and session.has_spec
    view = settings_screens.notices() if is_spec else {"offers": [], "last_saved": None}
    return show("problem", problems=list(map(str, problems)), is_spec=is_spec, **view), 409


@page.get("/")
def home() -> Answer:
    folder = session.workspace.path.parent
    if not session.has_spec:
        return show("files", folder=str(folder), sources=sources(spreadsheets(folder)))
    search, everyone = request.args.get("q", ""), "all" in request.args
    output = session.workspace.analysed.root
    view = overview(session.workspace, search, everyone, g.say) | settings_screens.notices()
    built = session.building.status(session.workspace.inputs())
    return show("overview", **view, building=session.building, built=built, output=str(output))


@page.get("/draft")
def draft() -> Answer:
    if session.has_spec:
        return go_to(".home")
    path = session.workspace.path
    return show("draft", **first_spec.draft_view(path, request.args, g.say))


@page.post("/draft")
def write_spec() -> Answer:
    workspace = session.workspace
    if not first_spec.write_spec(workspace.path, request.form, g.say):
        return redirect(f"{url_for('.draft')}?{urlencode({**request.form, 'unsettled': 1})}", 303)
    try:
        workspace.load()
    except InputError:
        # Another answer may mend it, and the questions are only asked while there is no spec.
        workspace.path.unlink()
        raise
    return go_to(".home")


@page.post("/example")
def write_example() -> Answer:
    path, files = session.workspace.path, files_in(example_folder())
    files[path.name] = files.pop("stagewise.yaml")
    write_new(path.parent, files)
    return go_to(".home")


@page.get("/test")
def test() -> Answer:
    workspace = session.workspace
    chosen = chosen_test(workspace, request.args, g.say)
    label = chosen.test.test
    showing = (
        report_keys(report)
        for report in workspace.reports.of(chosen.subject)
        if any(each.label == label for each in report.job.tests.get(chosen.analysis, ()))
    )
    view = test_view(chosen, readable(session.lab.colour))
    return show(
        "test", **view, report=next(showing, None), joining=settings_screens.joining(chosen)
    )


@page.post("/test")
def decide() -> Answer:
    form = request.form
    session.record(lambda: entries_for(form, chosen_test(session.workspace, form, g.say)))
    return go_to(".test", **{key: form.get(key) for key in TEST_KEYS})


@page.get("/decisions")
def moving() -> Answer:
    return show("moving", **moving_view(session.workspace, request.args.get("entry", ""), g.say))


@page.post("/decisions")
def move() -> Answer:
    last = session.record(partial(moving_entries, request.form, session.workspace, g.say)).entries[
        -1
    ]
    if isinstance(last, Decision):
        return go_to(".test", analysis=last.analysis, subject=last.subject, test=last.test)
    return go_to(".moving")


@page.get("/next")
def next_athlete() -> Answer:
    keys = next_waiting(session.workspace, request.args.get("after", ""), g.say)
    return go_to(".test", **keys) if keys else go_to(".home")


@page.get("/report")
def report() -> Answer:
    chosen = chosen_report(session.workspace, request.args, g.say)
    asks = session.sending.asks_password(session.workspace.study.spec.mail)
    return show("report", **report_view(session.workspace, chosen, g.say), asks_password=asks)


@page.get("/report.pdf")
def pdf() -> Answer:
    chosen = chosen_report(session.workspace, request.args, g.say)
    content = io.BytesIO(write_pdf(chosen.job.source()))
    return send_file(content, "application/pdf", download_name=PurePosixPath(chosen.path).name)


@page.post("/report")
def act_on_report() -> Answer:
    # The words that were read must be named, so that no others can be approved.
    keys = {"words": ""} | request.form.to_dict()
    session.record(partial(report_entries, keys, session.workspace, g.say))
    return go_to(".report", subject=keys.get("subject"), path=keys.get("path"))


@page.get("/mail")
def mail() -> Answer:
    return show("mail", **mail_view(session.workspace, session.sending, g.say))


@page.post("/mail")
def send_mail() -> Answer:
    act_on_mail(request.form, session, g.say)
    return go_to(".mail")


@page.post("/lost")
def settle_lost() -> Answer:
    form = request.form
    answer_lost(form.get("did", ""), form.get("seen", ""), session.workspace, session.by)
    return go_to(".home")


@page.post("/build")
def build() -> Answer:
    workspace = session.workspace
    session.building.start(workspace.path, workspace.analysed.root, workspace.inputs())
    return go_to(".home")


@page.post("/settings")
def settings() -> Answer:
    session.by = " ".join(request.form.get("by", "").split())[:80] or session.by
    if (code := request.form.get("language")) != g.say.code:
        session.language = code if code in LANGUAGES else None
    back, start = request.referrer or "", url_for(".home", _external=True)
    return redirect(back if back.startswith(start) else start, 303)


@page.get("/version")
def version() -> Answer:
    return session.version(), {"Content-Type": "text/plain"}


@page.get("/logo")
def logo() -> Answer:
    if not (session.assets and (content := session.assets.logo)):
        return "", 404
    kind = "svg+xml" if is_svg(content) else "png" if content.startswith(b"\x89PNG") else "jpeg"
    return content, {"Content-Type": f"image/{kind}"}


@page.get("/static/font-<any('400', '600'):weight>.ttf")
def font(weight: str) -> Answer:
    return send_file(Path(FONT_FILES["normal", int(weight)]), "font/ttf", max_age=86_400)
