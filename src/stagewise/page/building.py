"""A build that the page starts. It is a process of its own, so that the page stays quick."""

import subprocess
import sys
import threading
from pathlib import Path


class Building:
    def __init__(self) -> None:
        self.runs = 0
        self.is_running = False
        self.last: subprocess.CompletedProcess[str] | None = None

    def start(self, spec: Path) -> None:
        if not self.is_running:
            self.is_running, self.last = True, None
            threading.Thread(target=self._run, args=(spec,), daemon=True).start()

    def _run(self, spec: Path) -> None:
        command = [sys.executable, "-P", "-X", "utf8", "-m", "stagewise", "build", "--quiet"]
        try:
            self.last = subprocess.run(
                [*command, str(spec)],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                check=False,
            )
        finally:
            self.is_running = False
            self.runs += 1
