"""The decisions file's format: YAML, written with one entry of JSON on each line."""

import json
import re
from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from stagewise.content import content_hash
from stagewise.problems import InputError, Place, Problem
from stagewise.spec.decisions import AnyEntry, LogEntry

VERSION = 2
HEAD = f"""\
# What staff decided, approved and sent, oldest first. stagewise adds to this file.
# Keep it with the spec, and back it up: it is the record of which mails have gone.
version: {VERSION}
entries:
"""
REMEDY = "Correct it, put back a backup, or move it to another folder."
_AS_WRITTEN = re.compile(r"(?:#.*\n)*version: (\d+)\nentries:\n")
Numbered = list[tuple[int, Any]]
"""Each entry's line and values."""


def parse(text: str, file: str) -> tuple[list[LogEntry], bool]:
    """The entries, and whether lines can be added to the text as it stands."""
    as_written = _read_as_written(text)
    version, items = as_written or _read_yaml(text, file)
    if version not in ("1", str(VERSION)):
        message = (
            f"This file has version {version}, and this stagewise reads up to version {VERSION}. "
            "Update stagewise."
        )
        raise InputError(Problem(Place(file), message))
    entries: dict[int, LogEntry] = {}
    for line, values in items:
        entry = as_entry(values, Place(file, line=line))
        if entries.setdefault(entry.n, entry).id != entry.id:
            message = f"Two entries have the number {entry.n}. {REMEDY}"
            raise InputError(Problem(entry.place(), message))
    return list(entries.values()), bool(as_written) and version == str(VERSION)


def _read_as_written(text: str) -> tuple[str, Numbered] | None:
    """JSON is a subset of YAML that is read some hundred times faster."""
    if not (head := _AS_WRITTEN.match(text)):
        return None
    lines = text[head.end() :].split("\n")[:-1]
    if not all(line.startswith("- {") for line in lines):
        return None
    try:
        return head[1], list(enumerate((json.loads(x[2:]) for x in lines), head[0].count("\n") + 1))
    except (ValueError, RecursionError):
        return None


def _read_yaml(text: str, file: str) -> tuple[str, Numbered]:
    try:
        # The base loader leaves each value as typed, so that 007 and 2026-03-25 stay text.
        reader = YAML(typ="base")
        root = reader.compose(text)
        values = root and reader.constructor.construct_document(root)
    except (YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        place = Place(file, line=mark.line + 1 if mark else None)
        raise InputError(Problem(place, f"This is not valid YAML. {REMEDY}")) from None
    if not isinstance(values, dict) or values.keys() != {"version", "entries"}:
        message = f"The file must hold just `version` and `entries`, so some may be lost. {REMEDY}"
        raise InputError(Problem(Place(file), message))
    (listed,) = (node for key, node in root.value if key.value == "entries")
    if isinstance(values["entries"], list):
        lines = (node.start_mark.line + 1 for node in listed.value)
        return str(values["version"]), list(zip(lines, values["entries"], strict=True))
    is_empty = values["entries"] in ("", "null", "~")
    return str(values["version"]), [] if is_empty else [(listed.start_mark.line + 1, None)]


@cache
def _any_entry() -> TypeAdapter[Any]:
    return TypeAdapter(Annotated[AnyEntry, Field(discriminator="did")])


def as_entry(values: Any, place: Place) -> LogEntry:
    try:
        entry: LogEntry = _any_entry().validate_python(values)
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"][1:])) or "did"
        message = f"This entry's `{key}` is not as stagewise writes it. {REMEDY}"
        raise InputError(Problem(place, message)) from None
    if not entry.id:
        # Version 1 has no ids, so each copy of it must arrive at the same ones.
        stated = sorted(entry.model_dump(exclude_defaults=True).items())
        entry = entry.model_copy(update={"id": content_hash(stated)[:12]})
    entry._places = {(): place}
    return entry


def as_line(entry: LogEntry) -> str:
    values = entry.model_dump(exclude_defaults=True, exclude={"id"})
    first = {"n": entry.n, "when": entry.when, "by": entry.by, "did": entry.did}
    text = json.dumps(first | values | {"id": entry.id}, ensure_ascii=False)
    if not text.isprintable():
        # YAML forbids some characters that JSON allows, and takes others for line breaks.
        text = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
    return f"- {text}\n"
