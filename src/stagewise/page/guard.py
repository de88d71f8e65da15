"""Answers only the browser that was given the address, since the page holds health data."""

import hmac

from flask import Flask, Response, abort, request

HOST = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
        "font-src 'self'; connect-src 'self'; frame-src 'self'; object-src 'self'; "
        "form-action 'self'; frame-ancestors 'self'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # With `no-referrer`, browsers would also withhold the Origin of the page's own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Python asks the Windows registry, which may call a script plain text. Browsers then refuse it.
_MEDIA_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}


def protect(app: Flask, token: str) -> None:
    @app.before_request
    def check() -> None:
        port = request.environ["SERVER_PORT"]
        # Any other name is a web site's, which has pointed itself at this machine.
        host = request.headers.get("Host", "")
        if host not in (f"{HOST}:{port}", f"localhost:{port}"):
            abort(403)
        given = request.path.split("/")[1]
        if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
            abort(403, "Open the whole address that `stagewise serve` printed.")
        origin = request.headers.get("Origin")
        if origin != f"http://{host}" and (origin or request.method not in ("GET", "HEAD")):
            abort(403)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint == "static" and response.status_code == 200:
            ending = request.path.rpartition(".")[2]
            response.mimetype = _MEDIA_TYPES.get(ending) or response.mimetype or ""
        if request.endpoint not in ("static", "page.font"):
            response.headers["Cache-Control"] = "no-store"
        return response
