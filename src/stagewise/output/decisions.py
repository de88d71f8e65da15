"""Adds entries to the decisions file, whole or not at all, and one writer at a time."""

import datetime
import getpass
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from filelock import FileLock, Timeout

from stagewise.atomic import write_atomically
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.decisions import Dropped, Log, LogEntry
from stagewise.spec.decisions_file import (
    Stored,
    decisions_path,
    missing_problem,
    read_log,
    read_stored,
    remember,
    spare_path,
)
from stagewise.spec.decisions_text import HEAD, as_entry, as_line

_PATIENCE_SECONDS = 20
_BUSY = "Another program keeps the decisions locked. Try again in a moment."


def add_entries(spec: Path, choose: Callable[[Log], Iterable[LogEntry]], by: str = "") -> Log:
    """`choose` sees the log as it stands under the lock, so what it checks there stays true."""
    with _log_locked(spec):
        log = read_log(spec)
        if log.missing:
            raise InputError(missing_problem(spec, log))
        entries = list(choose(log))
        return _write(spec, log, entries, by) if entries else log


def merge_missing(spec: Path) -> int:
    """Writes into the file what only its copies hold. Gives the number of entries."""
    with _log_locked(spec):
        if (log := read_log(spec)).missing:
            _write(spec, log, [], "")
        return len(log.missing)


def drop_missing(spec: Path, also: Iterable[str], by: str = "") -> int:
    """Goes on without what only the copies hold, and without the entries with these ids."""
    with _log_locked(spec):
        if ids := (*(entry.id for entry in read_log(spec).missing), *also):
            _write(spec, read_stored(decisions_path(spec)).log, [Dropped(ids=ids)], by)
        return len(ids)


def _write(spec: Path, log: Log, new: Iterable[LogEntry], by: str) -> Log:
    path = decisions_path(spec)
    stored = read_stored(path)
    when = datetime.datetime.now().astimezone().isoformat(" ", "seconds")
    stamp = {"when": when, "by": by or user()}
    lines = [
        as_line(entry.model_copy(update={"n": n, "id": token_hex(6), **stamp}))
        for n, entry in enumerate(new, max((entry.n for entry in log.entries), default=0) + 1)
    ]
    if stored.can_grow and stored.log is log:
        content, entries = stored.content, list(log.entries)
    else:
        content, entries, lines = HEAD.encode(), [], [*map(as_line, log.entries), *lines]
    # Read back first, so that no entry is written which would stop every command.
    for number, line in enumerate(lines, content.count(b"\n") + 1):
        entries.append(as_entry(json.loads(line[2:]), Place(path.name, line=number)))
    content += "".join(lines).encode()
    try:
        replace_file(path.resolve(), content, like=path)
    except OSError as error:
        raise _cannot_write(path, error) from None
    with suppress(OSError):
        replace_file(spare_path(spec), content, like=path)
    return remember(path, Stored(content, Log(tuple(entries)), can_grow=True)).log


def replace_file(path: Path, content: bytes, like: Path) -> None:
    mode = like.stat().st_mode if like.exists() else None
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


def _log_locked(spec: Path) -> AbstractContextManager[None]:
    """One lock for the whole folder, since a mail must not go from two of its specs at once."""
    return locked(spec, "stagewise.decisions", _PATIENCE_SECONDS, _BUSY)


@contextmanager
def locked(spec: Path, name: str, seconds: float, busy: str) -> Iterator[None]:
    # Staff under several accounts may share the folder.
    lock = FileLock(spec.with_name(f".{name}.lock"), timeout=seconds, mode=0o666)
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
