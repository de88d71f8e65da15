"""A build that the page starts. It is a process of its own, so that the page stays quick."""

import subprocess
import sys
import threading
from pathlib import Path

from stagewise.messages import translatable
from stagewise.output.record import RECORD, Run
from stagewise.page.watch import stamp_of

_WRITING = translatable("Writing to {folder} …")
_WRITTEN = translatable("Written to {folder}.")
_PARTLY = translatable("Some documents could not be written to {folder}.")
_CUT_SHORT = translatable("Writing did not finish, so documents in {folder} may be out of date.")
_OUTDATED = translatable("Something has changed since the documents in {folder} were written.")


class Building:
    def __init__(self) -> None:
        self.runs = 0
        self.is_running = False
        self.output = ""
        """What the last build printed."""
        self._ending = ""
        self._inputs: object = None

    def start(self, spec: Path, root: Path, inputs: object) -> None:
        """`inputs` is a stamp of all that the documents are made from."""
        if not self.is_running:
            self.is_running, self.output, self._inputs = True, "", inputs
            threading.Thread(target=self._run, args=(spec, root / RECORD), daemon=True).start()

    def status(self, inputs: object) -> str:
        """A message with {folder} in it, or nothing before the first build."""
        if self.is_running:
            return _WRITING
        is_outdated = self._ending == _WRITTEN and inputs != self._inputs
        return _OUTDATED if is_outdated else self._ending

    def _run(self, spec: Path, record: Path) -> None:
        command = [sys.executable, "-P", "-X", "utf8", "-m", "stagewise", "build", "--quiet"]
        before, self._ending = stamp_of(record), _CUT_SHORT
        try:
            self.output = subprocess.run(
                [*command, str(spec)],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                check=False,
            ).stdout
            # A build writes its record last. Status 1 would not tell a crash from a held test.
            if stamp_of(record) not in (before, None):
                states = {output.state for output in Run.from_json(record.read_bytes()).outputs}
                self._ending = _PARTLY if states & {"failed", "stale"} else _WRITTEN
        finally:
            self.is_running = False
            self.runs += 1
