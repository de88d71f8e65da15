"""Reads the decisions file beside a spec, together with what only its copies still hold."""

import datetime
import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stagewise.problems import InputError, Place, Problem
from stagewise.spec.decisions import Log, LogEntry
from stagewise.spec.decisions_text import HEAD, REMEDY, parse

MAX_BYTES = 100_000_000
ENDING = ".decisions.yaml"
_MOST_NAMED = 5
_MOST_REMEMBERED = 8


@dataclass(frozen=True)
class Stored:
    """One file as it lies on the disk."""

    content: bytes
    log: Log
    can_grow: bool
    """Whether it is in today's version and form, so that lines can be added."""


# The page and `send` read the log again after each line that they add.
_last_read: dict[Path, Stored] = {}


def decisions_path(spec: Path) -> Path:
    return spec.with_name(spec.stem + ENDING)


def spare_path(spec: Path) -> Path:
    """A hidden copy, which outlasts the file's being deleted or replaced by a backup."""
    return spec.with_name(f".{spec.stem}.decisions.spare")


def read_log(spec: Path) -> Log:
    # Written last and so read first, the spare is never ahead while another program writes.
    try:
        spare = _content(spare_path(spec))
    except InputError:
        spare = b""
    own = read_stored(decisions_path(spec))
    log = own.log
    for copy in _copies(spec):
        log = _merged(log, read_stored(copy).log)
    # A damaged spare is no loss: the next entry replaces it.
    with suppress(InputError):
        if not own.content.startswith(spare):
            log = _merged(log, _parsed(spare_path(spec), spare).log)
    return log


def logs_beside(spec: Path) -> list[Log]:
    """Those of the folder's other specs. One that cannot be read stops only its own."""
    logs = []
    for path in sorted(set(spec.parent.glob(f"[!.]*{ENDING}")) - {decisions_path(spec)}):
        with suppress(InputError):
            logs.append(read_stored(path).log)
    return logs


def read_stored(path: Path) -> Stored:
    return _parsed(path, _content(path))


def _parsed(path: Path, content: bytes) -> Stored:
    if (known := _last_read.get(path)) and known.content == content:
        return known
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n") + "\n"
    except UnicodeDecodeError:
        raise InputError(Problem(Place(path.name), "Save this file as UTF-8 text.")) from None
    entries, can_grow = parse(text, path.name)
    if known:
        # The page tells what has changed by which entries are still the same objects.
        earlier = {entry.id: entry for entry in known.log.entries}
        entries = [earlier[e.id] if earlier.get(e.id) == e else e for e in entries]
    can_grow = can_grow and text.encode() == content
    return remember(path, Stored(content, Log(tuple(entries)), can_grow))


def remember(path: Path, stored: Stored) -> Stored:
    if len(_last_read) > _MOST_REMEMBERED:
        _last_read.clear()
    _last_read[path] = stored
    return stored


def _content(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MAX_BYTES:
            return path.read_bytes()
        message = f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. {REMEDY}"
    except FileNotFoundError:
        return HEAD.encode()
    except OSError as error:
        message = f"The decisions cannot be opened: {error.strerror}. Check your rights to it."
    raise InputError(Problem(Place(path.name), message))


def _copies(spec: Path) -> Iterator[Path]:
    """Each sync program names its copies differently, but all keep the name's words."""
    files = sorted(spec.parent.glob("[!.]*.y*ml*"))
    records = [file for file in files if ".decisions" in file.name and file.is_file()]
    stems = {spec.stem, *(file.stem for file in files if file not in records)}
    for file in records:
        owner = max((stem for stem in stems if stem in file.name), key=len, default=None)
        before = file.name.partition(".decisions")[0]
        if file == decisions_path(spec) or (before in stems and before != spec.stem):
            continue
        if spec.stem in (before, owner):
            yield file
        elif file.name.endswith(ENDING) and not owner and not decisions_path(spec).exists():
            # A spec that was renamed alone would lose every decision.
            message = (
                f"These decisions have lost their spec. If that is now {spec.name}, rename this "
                f"file to {decisions_path(spec).name}. If not, move it to another folder."
            )
            raise InputError(Problem(Place(file.name), message))


def _merged(log: Log, copy: Log) -> Log:
    """Adds what only the copy holds. Where both went on by themselves, time gives the order."""
    if not (found := [entry for entry in copy.entries if entry.id not in log.known_ids]):
        return log
    numbers = {entry.id: entry.n for entry in log.entries}
    numbers |= {e.id: n for n, e in enumerate(found, max(numbers.values(), default=0) + 1)}
    here = {entry.n: numbers.get(entry.id, 0) for entry in copy.entries}

    def renumbered(entry: LogEntry) -> LogEntry:
        keys = [key for key in ("n", "entry") if getattr(entry, key, None)]
        return entry.model_copy(update={key: here.get(getattr(entry, key), 0) for key in keys})

    found = list(map(renumbered, found))
    shared = max((i for i, e in enumerate(log.entries, 1) if e.id in copy.known_ids), default=0)
    later = heapq.merge(log.entries[shared:], found, key=moment)
    return Log((*log.entries[:shared], *later), (*log.missing, *found))


def moment(entry: LogEntry) -> float:
    try:
        return datetime.datetime.fromisoformat(entry.when).timestamp()
    except ValueError:
        return 0


def copies_with_missing(spec: Path, log: Log) -> list[str]:
    return sorted({entry.place().file for entry in log.missing} - {spare_path(spec).name})


def missing_problem(spec: Path, log: Log) -> Problem:
    """Names the entries that the file lacks, and where they were found."""
    copies = copies_with_missing(spec, log)
    cause = (
        f"A copy of this file, {' and '.join(copies)}, holds entries that it lacks"
        if copies
        else "This file has shrunk or gone, as when a backup is put back. It has lost"
    )
    message = (
        f"{cause}: {named([entry.summary() for entry in log.missing])}. They still apply, but "
        "nothing is recorded or sent until you answer on the page, or run `stagewise record "
        f"{spec.name}` with --merge to keep them or --drop to go on without them."
    )
    return Problem(Place(decisions_path(spec).name), message)


def named(summaries: Sequence[str]) -> str:
    more = len(summaries) - _MOST_NAMED
    return "; ".join(summaries[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
