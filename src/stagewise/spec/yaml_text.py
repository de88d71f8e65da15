"""Turns a spec's text into plain mappings, lists and text, and keeps the line of every key."""

import json
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml import events as yaml_events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from stagewise.problems import InputError, Place, Problem, Problems
from stagewise.spec.base import KeyPath

MAX_NESTING = 20
MAX_ALIASES = 200
MAX_VALUES = 30_000

_PLACEHOLDER = re.compile(r"\{(intensity|stage|minutes)\}")
_BACKSLASH = "Between double quotes, \\ has a special meaning. Write / in paths."
_NULLS = ("", "~", "null", "Null", "NULL")
NEEDS_NO_QUOTES = re.compile(r"(?!(?i:null)$)\w([\w./() @-]*[\w)])?")


def as_yaml(value: object) -> str:
    """A value on one line, as a spec takes it. JSON's quoted strings are YAML too."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{as_yaml(key)}: {as_yaml(item)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_yaml, value))}]"
    if NEEDS_NO_QUOTES.fullmatch(text := str(value)):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


class SpecText:
    """A spec as plain values. Scalars stay as typed, and a key with a problem is left out."""

    def __init__(self, text: str, file: str) -> None:
        self.places: dict[KeyPath, Place] = {(): Place(file)}
        self.problems = Problems()
        self.left_out: set[KeyPath] = set()
        self._file = file
        self._lines = text.split("\n")
        self._count = 0
        try:
            self._check_limits(text)
            root = YAML(typ="safe", pure=True).compose(text)
        except (YAMLError, OverflowError, ValueError) as error:
            raise InputError(self._syntax_problem(error)) from None
        if not isinstance(root, MappingNode):
            message = "A spec needs the keys `data` and `analyses`. `stagewise init` drafts one."
            raise InputError(Problem(Place(file), message))
        self.value: dict[str, Any] = self._plain(root, ())

    def _place(self, marked: Any) -> Place:
        return Place(self._file, line=marked.start_mark.line + 1)

    def _too_much(self, marked: Any, what: str) -> InputError:
        return InputError(
            Problem(self._place(marked), f"The spec has {what}. Simplify or split it.")
        )

    def _check_limits(self, text: str) -> None:
        """Before composing, which recurses."""
        depth = aliases = 0
        anchors = set()
        for count, event in enumerate(YAML(typ="safe", pure=True).parse(text)):
            depth += isinstance(event, yaml_events.CollectionStartEvent)
            depth -= isinstance(event, yaml_events.CollectionEndEvent)
            if isinstance(event, yaml_events.AliasEvent):
                aliases += 1
            elif anchor := getattr(event, "anchor", None):
                if anchor in anchors:
                    message = f"The anchor &{anchor} is set twice. Rename one."
                    raise InputError(Problem(self._place(event), message))
                anchors.add(anchor)
            if depth > MAX_NESTING:
                raise self._too_much(event, f"more than {MAX_NESTING} levels of nesting")
            if count > MAX_VALUES:
                raise self._too_much(event, f"more than {MAX_VALUES:,} values")
            if aliases > MAX_ALIASES:
                raise self._too_much(event, f"more than {MAX_ALIASES} aliases")

    def _syntax_problem(self, error: Exception) -> Problem:
        if not isinstance(error, MarkedYAMLError):
            message = "The spec holds a character that YAML forbids. Save it as plain UTF-8 text."
            return Problem(Place(self._file), message)
        found = f"{error.context} {error.problem}"
        unclosed = "flow" in found or "quoted scalar" in found or "simple key" in found
        mark = error.context_mark if unclosed and error.context_mark else error.problem_mark
        line = self._lines[min(mark.line, len(self._lines) - 1)]
        if "\t" in line:
            message = "YAML does not allow a tab here. Use spaces."
        elif line.startswith("```"):
            message = (
                "These backticks were copied with the spec, and are no part of it. Remove them."
            )
        elif "escape" in found or "double-quoted" in found:
            message = _BACKSLASH
        elif _PLACEHOLDER.search(line):
            message = 'A pattern needs quotes here, as in "{intensity}W".'
        elif "alias" in found or "cannot start any token" in found:
            message = 'Text that starts with *, @ or % needs quotes, as in "*.xlsx".'
        elif "quoted scalar" in found:
            message = "A quotation mark opens here and is not closed. Close it."
        elif "flow" in found:
            message = "A bracket opens here and is not closed, or a comma is missing after it."
        elif "simple key" in found:
            message = "A colon is missing. Write `key: value`, with a space after the colon."
        elif "document" in found:
            message = "A spec is one YAML document. Remove this line."
        else:
            message = (
                "This line cannot be read. Check that it is indented like its neighbours, that "
                "the line above has its colon, and that text with ': ' in it stands in quotes."
            )
        return Problem(Place(self._file, line=mark.line + 1), message)

    def _plain(self, node: Node, at: KeyPath) -> Any:
        self._count += 1
        if self._count > MAX_VALUES or len(at) > MAX_NESTING:
            raise self._too_much(node, f"more than {MAX_VALUES:,} values, with its aliases")
        if not str(node.tag).startswith("tag:yaml.org,2002:") or "python" in str(node.tag):
            message = "Tags such as !name have no meaning in a spec. Put the text in quotes."
            self.problems.add(self._place(node), message)
        if isinstance(node, MappingNode):
            return self._mapping(node, at)
        if isinstance(node, SequenceNode):
            items: list[Any] = []
            for item in node.value:
                if _is_empty(item):
                    self.problems.add(
                        self._place(item), "This item is empty. Fill it or remove it."
                    )
                    continue
                self.places[*at, len(items)] = self._place(item)
                items.append(self._plain(item, (*at, len(items))))
            return items
        if (
            (at[-1] in ("file", "logo", "output") or at[::2] == ("data", "file"))
            and isinstance(node, ScalarNode)
            and not node.value.isprintable()
        ):
            self.problems.add(self._place(node), _BACKSLASH)
        return node.value

    def _mapping(self, node: MappingNode, at: KeyPath) -> Any:
        # Without quotes, YAML takes the pattern {intensity} for a mapping.
        is_word = len(node.value) == 1 and _is_empty(node.value[0][1])
        if is_word and _PLACEHOLDER.fullmatch(pattern := f"{{{node.value[0][0].value}}}"):
            return pattern
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        lines: dict[str, int | None] = {}
        for key, value in node.value:
            place = self._place(key)
            if not isinstance(key, ScalarNode):
                self.problems.add(place, "A key must be plain text. Put it in quotes.")
            elif key.value in lines:
                message = f"`{key.value}` is already on line {lines[key.value]}. Keep only one."
                self.problems.add(place, message)
            elif key.value == "<<" and isinstance(value, MappingNode):
                kept = {(*at, name): self.places[*at, name] for name in lines}
                merged |= self._plain(value, at)
                self.places |= kept
            else:
                lines[key.value], self.places[*at, key.value] = place.line, place
                if _is_empty(value):
                    self.left_out.add((*at, key.value))
                    self.problems.add(place, self._why_empty(key, bool(node.flow_style)))
                else:
                    own[key.value] = self._plain(value, (*at, key.value))
        return merged | own

    def _why_empty(self, key: ScalarNode, in_braces: bool) -> str:
        if asked := re.search(r"# FILL IN: (.*)", self._lines[key.end_mark.line]):
            return f"Fill in `{key.value}`. {asked[1]}"
        if hashed := re.match(
            r"\s*:\s+(#\S+)", self._lines[key.end_mark.line][key.end_mark.column :]
        ):
            return f'# starts a comment. Put the value in quotes: {key.value}: "{hashed[1]}"'
        if in_braces:
            return (
                f"'{key.value}' has no value. Write a space after each colon, and put text with "
                "a comma in quotes."
            )
        none = " For no documents, write `reports: {}`." if key.value == "reports" else ""
        return f"`{key.value}` has no value. Give it one, or remove the line.{none}"


def _is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and not node.style and node.value in _NULLS
