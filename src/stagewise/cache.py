"""Work that a later build can reuse, by a hash of all that it was made from.

A cache is plain data in a zip file. It may be deleted or damaged at any time, which costs only
time, and it keeps nothing that the last build did not use.
"""

import io
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from stagewise.atomic import write_atomically


class Cache:
    def __init__(self, file: Path, *, fresh: bool = False) -> None:
        self._file = file
        self._stored = {} if fresh else _read(file)
        self._used: dict[str, bytes] = {}

    def get(self, key: str) -> bytes | None:
        if key in self._stored:
            self._used.setdefault(key, self._stored[key])
        return self._used.get(key)

    def put(self, key: str, content: bytes) -> None:
        self._used[key] = content

    def save(self) -> None:
        """Also lets go of the contents, for which a large study has no memory to spare."""
        used, stored, self._used, self._stored = self._used, self._stored, {}, {}
        if used == stored:
            return
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for key, content in sorted(used.items()):
                archive.writestr(zipfile.ZipInfo(key), content)
        with suppress(OSError):
            write_atomically(self._file, file.getvalue())


@dataclass(frozen=True)
class Memory:
    """What lets an analysis redo only the work that has changed."""

    cache: Cache
    versions: Mapping[str, str]
    """Of the program and its libraries, which belong in every key."""
    workers: int | None = None
    earlier: Mapping[str, Any] = field(default_factory=dict)
    """What an analysis that is still in memory `kept`, which needs no unpacking."""
    kept: dict[str, Any] = field(default_factory=dict)


def _read(file: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.read_bytes())) as archive:
            stored = (e for e in archive.infolist() if e.compress_type == zipfile.ZIP_STORED)
            return {entry.filename: archive.read(entry) for entry in stored}
    except (OSError, zipfile.BadZipFile, ValueError, EOFError, RuntimeError):
        return {}
