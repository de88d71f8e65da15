"""The output folder: one build at a time, and only stagewise's own files replaced or removed."""

import errno
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from stagewise.atomic import remove_part, write_atomically
from stagewise.output.fingerprint import bytes_hash
from stagewise.output.ledger import Ledger, WrittenFile
from stagewise.problems import InputError, Problem, Problems

_MARK = ".stagewise"


class WriteError(Exception):
    """A file cannot be written or removed. The message gives the cause and the remedy."""


class OutputFolder:
    """Nothing is created until `claim`, so a run that ends in an InputError leaves no trace."""

    def __init__(self, root: Path, inputs: Iterable[Path]) -> None:
        self.root = root
        self._inputs = set(map(_identity, inputs))
        self._mark = root / _MARK
        self.scratch = self._mark / "scratch"
        """For temporary files with results in them, which a killed build would leave behind."""
        self._held = ExitStack()
        self._ledger: Ledger | None = None

    def __enter__(self) -> Self:
        self._open(create=False)
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @property
    def entries(self) -> Mapping[str, WrittenFile]:
        return self._ledger.entries if self._ledger else {}

    def is_intact(self, path: str) -> bool:
        return self._ledger is not None and path in self._ledger.intact

    def holds(self, path: str, recipe: str) -> bool:
        """Whether all of this document's files are there, unaltered and made by this recipe."""
        return self.is_intact(path) and all(
            self.is_intact(part) and self.entries[part].recipe == recipe
            for part in self.entries[path].made_with
        )

    def claim(self, paths: Iterable[str]) -> None:
        """Readies the folder for these files, or raises InputError where one is not ours."""
        self._open(create=False)  # Another build may have begun since we looked.
        problems = Problems()
        for clash in filter(None, map(self._clash, paths)):
            problems.add(None, clash)
        problems.raise_any()
        self._open(create=True)
        assert self._ledger
        for folder in {self._mark, *self._ledger.folders}:
            remove_part(folder)
        shutil.rmtree(self.scratch, ignore_errors=True)
        with suppress(OSError):
            self.scratch.mkdir()
        with suppress(OSError):
            # Version 0.2 kept the review's pages here, with the athletes' names on them.
            cache_file(self.root, "pages").unlink()
        self._held.callback(self._ledger.compact)

    def write(
        self,
        files: Mapping[str, bytes],
        recipe: str,
        subject: str | None = None,
        sources: Iterable[str] = (),
    ) -> None:
        """Writes as many of one document's files as it can. Raises WriteError for the rest."""
        assert self._ledger
        failures: list[str] = []
        for path, content in files.items():
            if clash := self._clash(path):
                failures.append(clash)
                continue
            entry = WrittenFile(path, bytes_hash(content), recipe, subject, [*sources], [*files])
            try:
                self._ledger.announce(entry)
                write_atomically(self.root / path, content)
            except OSError as error:
                failures.append(f"{path}: {explain(error)}" if len(files) > 1 else explain(error))
            else:
                self._ledger.confirm(entry)
        if failures:
            raise WriteError(failures[0])

    def is_input(self, path: str) -> bool:
        return _identity(self.root / path) in self._inputs

    def remove(self, path: str) -> None:
        assert self._ledger
        try:
            (self.root / path).unlink(missing_ok=True)
        except OSError as error:
            raise WriteError(explain(error)) from None
        self._ledger.forget(path)
        with suppress(OSError):
            for folder in Path(path).parents[:-1]:
                (self.root / folder).rmdir()

    def _clash(self, path: str) -> str | None:
        target = self.root / path
        if self.is_input(path):
            return f"{target} is an input, and would be overwritten. Choose another output folder."
        taken = [target] if os.path.lexists(target) and path not in self.entries else []
        taken += [self.root / up for up in Path(path).parents if os.path.isfile(self.root / up)]  # noqa: PTH113
        if taken:
            return (
                f"{taken[0]} is in the way, and stagewise has no record of writing it. "
                "Move it away, or choose another output folder."
            )
        return None

    def _open(self, *, create: bool) -> None:
        from filelock import FileLock, Timeout

        try:
            if self._ledger or not (create or self._mark.is_dir()):
                return
            self._mark.mkdir(parents=True, exist_ok=True)
            # The system releases this lock when the process ends, however it ends.
            self._held.enter_context(FileLock(self._mark / "lock", timeout=0))
            self._ledger = read_ledger(self.root)
        except Timeout:
            message = f"Another build is writing to {self.root}. Try again when it has finished."
            raise InputError(Problem(None, message)) from None
        except OSError as error:
            message = (
                f"The output folder {self.root} cannot be used: {error.strerror}. "
                "Check that it can be reached and written to, or choose another."
            )
            raise InputError(Problem(None, message)) from None


def cache_file(root: Path, name: str) -> Path:
    return root / _MARK / f"{name}.cache"


def read_ledger(root: Path) -> Ledger:
    """For looking only: without the lock, a build may change the folder at any time."""
    return Ledger(root / _MARK / "ledger", root)


def explain(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space and build again."
    if isinstance(error, PermissionError):
        return (
            "Permission denied. If the file is open in another program, close it; "
            "otherwise check your rights to the folder. Then build again."
        )
    return f"{error.strerror or error}. Check the output folder and build again."


def _identity(path: Path) -> str:
    # Many drives are blind to case.
    return os.path.realpath(path).casefold()
