"""`stagewise serve`."""

import logging
import os
import secrets
import socket
import threading
import time
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from waitress import create_server

from stagewise.kinds import load_spec
from stagewise.page.app import create_app
from stagewise.page.guard import HOST
from stagewise.page.session import Session
from stagewise.problems import InputError, Place, Problem
from stagewise.rendering.pdf import warm_up

_MOST_REQUEST_BYTES = 400_000


def spec_to_serve(given: Path | None, usual_name: str) -> Path:
    """It need not exist yet. But beside other specs, a name that is not there is a slip."""
    if given and not given.suffix and not given.exists():
        raise InputError(Problem(Place(str(given)), "There is no such folder. Make it first."))
    if given and not given.is_dir():
        could_be_a_spec = given.suffix in (".yaml", ".yml") and given.parent.is_dir()
        if not could_be_a_spec or (not given.exists() and _specs_in(given.parent)):
            load_spec(given)  # Says what is wrong, and which file may be meant.
        return given
    folder = given or Path()
    if (folder / usual_name).exists() or not (specs := _specs_in(folder)):
        return folder / usual_name
    if len(specs) > 1:
        names = ", ".join(spec.name for spec in specs)
        raise InputError(Problem(None, f"There are several specs here. Name one of: {names}."))
    return specs[0]


def _specs_in(folder: Path) -> list[Path]:
    specs = []
    for path in sorted(folder.glob("*.y*ml")):
        with suppress(InputError):
            specs.append(load_spec(path).path)
    return specs


class PageServer:
    """Listens from the moment it is made, and answers once it runs."""

    def __init__(self, spec: Path, port: int) -> None:
        token = secrets.token_urlsafe(24)
        self.session = Session(spec)
        try:
            listening = socket.create_server((HOST, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0)
            message = f"Port {port} cannot be used: {cause}. Choose another with --port."
            raise InputError(Problem(None, message)) from None
        self._server = create_server(
            create_app(self.session, token),
            sockets=[listening],
            ident="stagewise",
            max_request_body_size=_MOST_REQUEST_BYTES,
        )
        self.address = f"http://{HOST}:{listening.getsockname()[1]}/{token}/"

    def run(self) -> None:
        """Until Ctrl+C."""
        # Requests wait their turn by design, and waitress would warn of each.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        threading.Thread(target=self._get_ready, daemon=True).start()
        self._server.run()

    def _get_ready(self) -> None:
        with self.session.lock:
            self.session.workspace.refresh()
        # The first list goes ahead of the libraries that draw curves and lay out PDFs.
        time.sleep(1)
        with self.session.lock:
            import_module("stagewise.plots.drawing")
            warm_up()
