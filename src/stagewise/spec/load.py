"""Reads a spec file, and reports all that is wrong with it at once."""

import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from stagewise.decoding import decode
from stagewise.problems import InputError, Place, Problem, suggest
from stagewise.spec.base import KeyPath, Settings
from stagewise.spec.decisions_file import read_log
from stagewise.spec.mistakes import mistakes
from stagewise.spec.schema import json_schema
from stagewise.spec.study import Spec
from stagewise.spec.yaml_text import SpecText

MAX_BYTES = 250_000


def read_spec(path: Path, model: type[Spec], unsaved: str | None = None) -> Spec:
    """`model` is the spec with its kinds of analysis filled in. `unsaved` replaces its text."""
    text = SpecText(unsaved or read_text(path), path.name)
    problems = text.problems
    try:
        spec = model.model_validate(text.value)
    except ValidationError as error:
        found = dict.fromkeys([*problems.found, *mistakes(error, text, json_schema(model))])
        raise InputError(*sorted(found, key=lambda p: (p.place and p.place.line) or 0)) from None
    _attach(spec, text.places)
    spec._path = path.absolute()
    with problems.gathering():
        spec.check_names()
    problems.raise_any()
    spec._log = read_log(spec._path)
    for name, analysis in spec.athlete_analyses.items():
        analysis._decisions = spec._log.decisions_for(name, list(spec.athlete_analyses))
        analysis._assumed_doubts = spec._log.doubts_for(name, list(spec.athlete_analyses))
    spec.note_typed_addresses()
    return spec


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        beside = sorted(other.name for other in path.parent.glob("*.y*ml"))
        remedy = suggest(path.name, beside) if beside else "`stagewise init DATA` drafts one."
        raise InputError(
            Problem(Place(path.as_posix()), f"There is no such spec. {remedy}")
        ) from None
    except OSError as error:
        message = f"The spec cannot be opened: {error.strerror}. Name the spec's .yaml file."
        raise InputError(Problem(Place(path.as_posix()), message)) from None
    try:
        text = decode(content) if len(content) <= MAX_BYTES else ""
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text or path.suffix.lower() in (".xlsx", ".xls", ".ods", ".csv"):
        message = (
            f"This is no spec. To draft one for a data file, run `stagewise init {path.name}`."
        )
    elif len(content) > MAX_BYTES:
        message = f"The spec is larger than the limit of {MAX_BYTES // 1000} kB. Split it."
    else:
        # YAML allows a tab after a colon or before a comment, but ruamel does not.
        text = re.sub(r"(?<=\S)[ \t]+", lambda gap: gap[0].replace("\t", " "), text)
        # Text pasted from a web page or a word processor is indented with no-break spaces.
        return text.replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    raise InputError(Problem(Place(path.name), message))


def _attach(value: Any, places: dict[KeyPath, Place]) -> None:
    """Gives each mapping in the spec the places of its own keys."""
    children: dict[Any, Any]
    if isinstance(value, Settings):
        value._places = places
        fields = type(value).model_fields
        children = {fields[key].alias or key: getattr(value, key) for key in value.model_fields_set}
    elif isinstance(value, dict | tuple):
        children = value if isinstance(value, dict) else dict(enumerate(value))
    else:
        return
    below: dict[str | int, dict[KeyPath, Place]] = {}
    for path, place in places.items():
        if path:
            below.setdefault(path[0], {})[path[1:]] = place
    for key, child in children.items():
        # The short forms have no line of their own: one mapping may stand for a list of one.
        lone = isinstance(value, tuple) and key not in below
        _attach(child, places if lone else below.get(key, {(): places[()]}))
