"""What every address of the page needs: the session, and a screen in its frame."""

from typing import Any, cast

from flask import current_app, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue as Answer
from werkzeug.local import LocalProxy

from stagewise.page.names import BADGES
from stagewise.page.session import Session

session = cast(Session, LocalProxy(lambda: current_app.config["SESSION"]))


def show(template: str, **view: Any) -> str:
    frame = session.frame(g.say) | {"version": g.version, "badges": BADGES}
    return render_template(f"{template}.html", **frame, **view)


def go_to(screen: str, **keys: Any) -> Answer:
    return redirect(url_for(screen, **keys), 303)
