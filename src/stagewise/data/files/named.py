"""Files that an analysis asks for by name. Only the data say which, so each request is kept."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from stagewise.data.cells import fold
from stagewise.data.files.sources import shown_name
from stagewise.data.limits import FILE_BYTES

# A cart's program may put its printed report beside the export.
_NO_DATA = (".pdf", ".png", ".jpg", ".docx")


class NamedFiles:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.hashes: dict[str, str | None] = {}
        """For each name that was asked for, its file's SHA-256 then. None where there was none."""
        self.refused: set[str] = set()
        """Those of which an analysis itself tells that they cannot be read, as they are shown."""
        self._stamps: dict[str, object] = {}
        self._listings: dict[Path, dict[str, list[Path]]] = {}

    def ask_for(self, name: str) -> Path | None:
        """Finds a file, and counts it among the run's inputs even if it is missing."""
        path = self.find(name)
        if name not in self.hashes:
            self._stamps[name], self.hashes[name] = _stamp(path), file_hash(path)
        return path

    def find(self, name: str) -> Path | None:
        """In any letter case, and with any ending for none or `.*`, as long as only one fits."""
        path = self.folder / name.replace("\\", "/").removesuffix(".*")
        if os.path.isfile(path):  # noqa: PTH113  Path.is_file raises for a name that is too long.
            return path
        if path.parent not in self._listings:
            self._listings[path.parent] = _listing(path.parent)
        found = self._listings[path.parent].get(fold(path.name), [])
        return found[0] if len(found) == 1 else None

    def shown(self, path: Path) -> str:
        return shown_name(path, self.folder)

    def changes(self) -> list[tuple[str, object]]:
        """The files that have come, gone or been saved since they were asked for."""
        now = NamedFiles(self.folder)
        stamps = ((name, _stamp(now.find(name))) for name in list(self._stamps))
        return [(name, stamp) for name, stamp in stamps if stamp != self._stamps[name]]


def hashes_of(names: Iterable[str], folder: Path) -> dict[str, str | None]:
    files = NamedFiles(folder)
    return {name: file_hash(files.find(name)) for name in names}


def _listing(folder: Path) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    with suppress(OSError, ValueError):
        for path in folder.iterdir():
            if path.suffix.lower() not in _NO_DATA and path.is_file():
                for key in {fold(path.name), fold(path.stem)}:
                    found.setdefault(key, []).append(path)
    return found


def _stamp(path: Path | None) -> object:
    with suppress(OSError):
        if path and (found := path.stat()):
            return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
    return None


def file_hash(path: Path | None) -> str | None:
    with suppress(OSError):
        if path:
            with path.open("rb") as file:
                return hashlib.sha256(file.read(FILE_BYTES + 1)).hexdigest()
    return None
