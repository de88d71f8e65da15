"""The list of the files that stagewise wrote: the mark by which it knows its own.

A line is added before its file is replaced. Wherever a build is killed, the bytes on disk
therefore match one of the lines for their path, and that line says what they were made from.
"""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from stagewise.atomic import write_atomically
from stagewise.output.fingerprint import file_hash


@dataclass(frozen=True)
class WrittenFile:
    path: str
    sha256: str
    recipe: str
    """A hash of all that the file was made from."""
    subject: str | None
    sources: list[str]
    """The input files that an athlete's report drew on."""
    made_with: list[str]
    """All the files of the same document."""


class Ledger:
    def __init__(self, file: Path, root: Path) -> None:
        self._file = file
        self.entries: dict[str, WrittenFile] = {}
        """Our files that are on disk."""
        self.intact: set[str] = set()
        """Those of them that nobody has altered."""
        lines = file.read_bytes().splitlines() if file.exists() else []
        history: dict[str, list[WrittenFile]] = {}
        for entry in filter(None, map(_parse, lines)):
            history.setdefault(entry.path, []).append(entry)
        self.folders = {(root / path).parent for path in history}
        for path, entries in history.items():
            if os.path.lexists(root / path):
                on_disk = file_hash(root / path)
                matching = [entry for entry in entries if entry.sha256 == on_disk]
                self.entries[path] = (matching or entries)[-1]
                if matching:
                    self.intact.add(path)

    def announce(self, entry: WrittenFile) -> None:
        with self._file.open("ab") as file:
            file.write(_line(entry))
            file.flush()
            os.fsync(file.fileno())

    def confirm(self, entry: WrittenFile) -> None:
        self.entries[entry.path] = entry
        self.intact.add(entry.path)

    def forget(self, path: str) -> None:
        del self.entries[path]
        self.intact.discard(path)

    def compact(self) -> None:
        """Drops the lines that no longer apply. On a full disk they stay, and do no harm."""
        with suppress(OSError):
            lines = (_line(entry) for _, entry in sorted(self.entries.items()))
            write_atomically(self._file, b"".join(lines))


def _line(entry: WrittenFile) -> bytes:
    # The line break comes first, so that a line cut short cannot spoil the next.
    return b"\n" + json.dumps(asdict(entry)).encode()


def _parse(line: bytes) -> WrittenFile | None:
    try:
        entry = WrittenFile(**json.loads(line))
        path = Path(entry.path)
    except (ValueError, TypeError):
        return None
    return None if path.anchor or ".." in path.parts else entry
