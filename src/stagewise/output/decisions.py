"""Adds entries to the decisions file, whole or not at all, and one writer at a time."""

import datetime
import getpass
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stagewise.atomic import write_atomically
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.decisions import Log, LogEntry, as_line, decisions_path, parse_log, read_text

_PATIENCE_SECONDS = 20


def add_entries(spec: Path, choose: Callable[[Log], Iterable[LogEntry]], by: str = "") -> Log:
    """`choose` sees the log as it stands under the lock, so what it checks there stays true."""
    path = decisions_path(spec)
    busy = "Another program keeps the decisions locked. Try again in a moment."
    with locked(spec, "decisions", _PATIENCE_SECONDS, busy):
        text = read_text(path)
        log = parse_log(text, path.name)
        if not (entries := list(choose(log))):
            return log
        when = datetime.datetime.now().astimezone().isoformat(" ", "seconds")
        first = max((entry.n for entry in log.entries), default=0) + 1
        for n, entry in enumerate(entries, first):
            text += as_line(entry.model_copy(update={"n": n, "when": when, "by": by or user()}))
        # Read back first, so that no entry is written which would stop every command.
        log = parse_log(text, path.name)
        try:
            _replace(path.resolve(), text.encode())
        except OSError as error:
            raise _cannot_write(path, error) from None
        return log


def _replace(path: Path, content: bytes) -> None:
    mode = path.stat().st_mode if path.exists() else None
    write_atomically(path, content, part_name=f".{path.name}.part")
    # Not every drive allows these. Without the second, a power cut could undo the record of a mail.
    with suppress(OSError):
        if mode:
            path.chmod(mode)
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def locked(spec: Path, purpose: str, seconds: float, busy: str) -> Iterator[None]:
    # Staff under several accounts may share the folder.
    lock = FileLock(spec.with_name(f".{spec.stem}.{purpose}.lock"), timeout=seconds, mode=0o666)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(Problem(None, busy)) from None
    except OSError as error:
        raise _cannot_write(decisions_path(spec), error) from None
    try:
        yield
    finally:
        lock.release()


def _cannot_write(path: Path, error: OSError) -> InputError:
    message = (
        f"The file cannot be written: {error.strerror}. Check that you may write to the spec's "
        "folder, and that the disk has room."
    )
    return InputError(Problem(Place(path.name), message))


def user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
