"""Notices new, changed and vanished files, without reading them."""

import os
import time
from contextlib import suppress
from pathlib import Path

from stagewise.data.files.named import NamedFiles
from stagewise.data.files.sources import TEXT_FILES, WORKBOOKS, input_files
from stagewise.output.fingerprint import digest
from stagewise.problems import InputError
from stagewise.spec.entered import ENDING
from stagewise.spec.study import Spec

# Looking through thousands of files must not slow each click, so a look stands for a while.
_MANY_FILES = 200
_SLOW_SECONDS = 0.2
_REST_SECONDS = 3
_PICTURES = (".png", ".jpg", ".jpeg", ".svg")
# The page may be started in a home folder, and must not search all of it at every click.
_MOST_FOLDERS = 3000


class Watch:
    def __init__(self, path: Path, spec: Spec | None) -> None:
        self._path, self._spec = path, spec
        self.named_files: NamedFiles | None = None
        """Those that the analyses asked for, which is known only once they have run."""
        self._last = ""
        self._stands_until = 0.0

    def files(self) -> str:
        """A stamp that changes with the spec, its data and the lab's assets."""
        if time.monotonic() >= self._stands_until:
            paths = self._paths()
            named = self.named_files
            changes = named.changes() if named else []
            self._last = digest([(str(path), stamp_of(path)) for path in paths], changes)
            if len(paths) + len(named.hashes if named else ()) > _MANY_FILES:
                self._stands_until = time.monotonic() + _REST_SECONDS
        return self._last

    def _paths(self) -> list[Path]:
        paths = [self._path]
        if spec := self._spec:
            for data in spec.data.values():
                with suppress(InputError):
                    paths += input_files(data, spec.folder, skip=spec.folder / spec.output)
            if spec.lab.logo:
                paths.append(spec.folder / spec.lab.logo)
            if spec.lab.templates:
                paths += sorted((spec.folder / spec.lab.templates).glob("*.*"))
        return paths


class Listing:
    """The spreadsheets in a spec's folder, whether it reads them or not."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._last: tuple[list[str], str] = [], ""
        self._stands_until = 0.0

    def files(self) -> list[str]:
        return self._look()[0]

    def stamp(self) -> str:
        return self._look()[1]

    def _look(self) -> tuple[list[str], str]:
        if (start := time.monotonic()) >= self._stands_until:
            files = spreadsheets(self._folder)
            stamps = [(file, stamp_of(self._folder / file)) for file in files]
            self._last = files, digest(stamps, pictures(self._folder))
            if len(files) > _MANY_FILES or time.monotonic() - start > _SLOW_SECONDS:
                self._stands_until = time.monotonic() + _REST_SECONDS
        return self._last


def spreadsheets(folder: Path) -> list[str]:
    """Those at any depth, without typed tests, output and the folders of other studies."""
    found: list[str] = []
    folders = [""]
    for inner in folders:
        with suppress(OSError):
            entries = sorted(os.scandir(folder / inner), key=lambda entry: entry.name)
            if inner and {".stagewise", "stagewise.yaml"} & {entry.name for entry in entries}:
                continue
            for entry in (e for e in entries if not e.name.startswith((".", "~$"))):
                name = entry.name.lower()
                if entry.is_dir(follow_symlinks=False) and len(folders) < _MOST_FOLDERS:
                    folders.append(f"{inner}{entry.name}/")
                elif name.endswith(WORKBOOKS + TEXT_FILES) and not name.endswith(ENDING):
                    found.append(inner + entry.name)
    return found


def pictures(folder: Path) -> list[str]:
    """Those that could be a logo."""
    found = (path.name for path in folder.glob("[!.]*") if path.suffix.lower() in _PICTURES)
    return sorted(found)


def stamp_of(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
