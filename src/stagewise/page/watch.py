"""Notices new, changed and vanished files, without reading them."""

import time
from contextlib import suppress
from pathlib import Path

from stagewise.data.files.named import NamedFiles
from stagewise.data.files.sources import input_files
from stagewise.output.fingerprint import digest
from stagewise.problems import InputError
from stagewise.spec.study import Spec

# Looking through thousands of files must not slow each click, so a look stands for a while.
_MANY_FILES = 200
_REST_SECONDS = 3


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


def stamp_of(path: Path) -> tuple[int, ...] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino
