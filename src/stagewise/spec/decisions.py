"""The decisions file beside a spec: a log of what staff decided, approved and sent.

Entries are only ever added, so an undo is an entry too. Each is one line of JSON, which is also
YAML: a log of thousands is then read in a moment, where a YAML parser would take seconds.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from stagewise.content import content_hash
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.base import Settings

VERSION = 1
HEAD = f"""\
# What staff decided, approved and sent, oldest first. stagewise adds to this file.
# Keep it with the spec, and back it up: it is the only record of which mails have gone.
version: {VERSION}
entries:
"""
MAX_BYTES = 100_000_000
_ENDING = ".decisions.yaml"
_REMEDY = "Correct it, or put back a copy of the file from before it was changed."


class LogEntry(Settings):
    n: int = 0
    """The entry's number, by which an undo names it."""
    when: str = ""
    by: str = ""
    did: str


class Decision(LogEntry):
    """About one test."""

    did: Literal["leave_out", "restore", "leave_out_test", "accept", "lt1", "lt2", "comment"]
    analysis: str
    subject: str
    test: str = ""
    sample: str = ""
    """One of `samples`."""
    load: str = ""
    """A threshold set by hand, as a `tester` entry gives it."""
    method: str = ""
    text: str = ""
    """The reason, or the comment."""
    doubts: tuple[str, ...] = ()
    """The doubts about the data that an acceptance settled. One that arises later still holds."""
    samples: str
    """The test's samples as the person saw them."""


class Approval(LogEntry):
    did: Literal["approve"] = "approve"
    subject: str
    report: str
    words: str
    """A hash of the words and numbers that the athlete reads."""
    recipe: str = ""
    """A hash of all that the report was made from. While it stays, so do the words."""
    files: tuple[str, ...] = ()
    """The data files that the report drew on."""


class Confirmation(LogEntry):
    """Which address is an athlete's own, where the data leave a doubt."""

    did: Literal["confirm_address"] = "confirm_address"
    subject: str
    address: str
    among: tuple[str, ...] = ()
    """All of the athlete's addresses at the time."""
    shared_with: tuple[str, ...] = ()
    """The other athletes who had this address at the time."""


class Mailing(LogEntry):
    """`sending` is written before a mail leaves. With nothing after it, the mail may have gone."""

    did: Literal["sending", "sent", "not_sent", "drafted", "delivered", "send_again"]
    subject: str
    report: str
    words: str
    address: str = ""


class Undo(LogEntry):
    did: Literal["undo"] = "undo"
    entry: int


Kind = TypeVar("Kind", bound=LogEntry)


@dataclass(frozen=True)
class Log:
    entries: tuple[LogEntry, ...] = ()

    @cached_property
    def _undone(self) -> set[int]:
        return {entry.entry for entry in self.entries if type(entry) is Undo}

    def in_force(self, kind: type[Kind]) -> list[Kind]:
        undone = self._undone
        return [entry for entry in self.entries if type(entry) is kind and entry.n not in undone]

    def decisions_for(self, analysis: str, analyses: Sequence[str]) -> tuple[Decision, ...]:
        """An analysis's decisions, and those of renamed ones, which may find their test here."""
        return tuple(
            decision
            if decision.analysis == analysis
            else decision.model_copy(update={"analysis": ""})
            for decision in self.in_force(Decision)
            if decision.analysis == analysis or decision.analysis not in analyses
        )

    @property
    def digest(self) -> str | None:
        """Of all that bears on a build, which approvals and mails do not. None where nothing."""
        return content_hash(decisions) if (decisions := self.in_force(Decision)) else None


def decisions_path(spec: Path) -> Path:
    return spec.with_name(spec.stem + _ENDING)


def read_log(spec: Path) -> Log:
    path = decisions_path(spec)
    if not path.exists():
        _check_not_renamed(spec)
    return parse_log(read_text(path), path.name)


def _check_not_renamed(spec: Path) -> None:
    """A spec that was renamed alone would lose every decision, and nothing would show it."""
    for other in sorted(spec.parent.glob(f"[!.]*{_ENDING}")):
        if not any(decisions_path(each) == other for each in spec.parent.glob("*.y*ml")):
            message = (
                f"These decisions have lost their spec. If that is now {spec.name}, rename this "
                f"file to {decisions_path(spec).name}. If not, move it to another folder."
            )
            raise InputError(Problem(Place(other.name), message))


def read_text(path: Path) -> str:
    """The file in the form in which stagewise writes it."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        return HEAD
    except OSError as error:
        message = f"The decisions cannot be opened: {error.strerror}. Check your rights to it."
        raise InputError(Problem(Place(path.name), message)) from None
    if len(content) > MAX_BYTES:
        message = f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. {_REMEDY}"
        raise InputError(Problem(Place(path.name), message))
    try:
        return content.decode("utf-8-sig").replace("\r\n", "\n").rstrip("\n") + "\n"
    except UnicodeDecodeError:
        raise InputError(Problem(Place(path.name), "Save this file as UTF-8 text.")) from None


# By file name. The page and `send` read the log again after each line that they add.
_last_parsed: dict[str, tuple[str, Log]] = {}


def parse_log(text: str, file: str) -> Log:
    """Where the text only goes on from the last, the earlier entries stay the same objects."""
    known, log = _last_parsed.get(file, ("", Log()))
    if not (known.endswith("\n") and text.startswith(known)):
        known, log = "", Log()
    elif text == known:
        return log
    entries = {entry.n: entry for entry in log.entries}
    for entry in _entries(text[len(known) :], file, known.count("\n")):
        if entries.setdefault(entry.n, entry) is not entry:
            message = f"Two entries have the number {entry.n}. {_REMEDY}"
            raise InputError(Problem(entry.place(), message))
    log = Log(tuple(entries.values()))
    _last_parsed[file] = text, log
    return log


def _entries(text: str, file: str, lines_before: int) -> Iterator[LogEntry]:
    has_version = lines_before > 0
    for number, line in enumerate(text.split("\n"), lines_before + 1):
        line = line.strip()
        if line.startswith("version:"):
            has_version = True
            if (version := line.removeprefix("version:").strip()) != str(VERSION):
                message = (
                    f"This file has version {version}, and this stagewise reads version "
                    f"{VERSION}. Update stagewise."
                )
                raise InputError(Problem(Place(file, line=number), message))
        elif line and line != "entries:" and not line.startswith("#"):
            yield _entry(line, Place(file, line=number))
    if not has_version:
        message = f"The line `version: {VERSION}` is missing, so more may be lost. {_REMEDY}"
        raise InputError(Problem(Place(file), message))


@cache
def _any_entry() -> TypeAdapter[Any]:
    kinds = Decision | Approval | Confirmation | Mailing | Undo
    return TypeAdapter(Annotated[kinds, Field(discriminator="did")])


def _entry(line: str, place: Place) -> LogEntry:
    try:
        entry: LogEntry = _any_entry().validate_json(line.removeprefix("-"))
    except ValidationError:
        message = f"This line is no entry as stagewise writes them. {_REMEDY}"
        raise InputError(Problem(place, message)) from None
    entry._places = {(): place}
    return entry


def as_line(entry: LogEntry) -> str:
    values = entry.model_dump(exclude_defaults=True)
    text = json.dumps(
        {"n": entry.n, "when": entry.when, "by": entry.by, "did": entry.did} | values,
        ensure_ascii=False,
    )
    # YAML forbids some characters that JSON allows, and takes others for line breaks.
    return f"- {''.join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)}\n"
