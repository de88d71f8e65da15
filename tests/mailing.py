"""What the tests of mail ask of a club, through its commands."""

import email
import re
import shutil
from email import policy

from aiosmtpd.controller import Controller
from club import run

LATER = [1.0, 1.1, 1.4, 2.1, 3.6, 7.9]
CORRECTED = [1.1, 1.2, 1.6, 2.4, 4.9, 9.6]


def due(spec):
    """Who would get a mail, by the report's name."""
    output = run("send", spec, "--dry-run").output
    return dict(re.findall(r"Would send athletes/(\S+)\.pdf to (.+)", output))


def queued(spec):
    """The reports that would go after `approve --all`."""
    run("approve", spec, "--all")
    return list(due(spec))


def drafted(spec, *options):
    """The new drafts."""
    folder = spec.parent.parent / "drafts"
    shutil.rmtree(folder, ignore_errors=True)
    run("send", spec, "--drafts", folder, *options)
    files = sorted(folder.glob("*.eml"))
    return [email.message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]


class Server(Controller):
    """On a port that the system chooses. One that was found free could be taken meanwhile."""

    def __init__(self, handler, **options):
        super().__init__(handler, "127.0.0.1", 0, ready_timeout=90, **options)

    def _trigger_server(self):
        self.port = self.server.sockets[0].getsockname()[1]
        super()._trigger_server()
