"""Changes keys in a spec's text, and keeps its comments and everything else as it was typed."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from difflib import SequenceMatcher
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.nodes import Node, ScalarNode
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from stagewise.problems import InputError, Place, Problem
from stagewise.spec.yaml_text import NEEDS_NO_QUOTES, SpecText

Edits = Mapping[tuple[str, ...], Any]
"""New texts, lists and mappings by their keys' paths. None removes a key."""

_COMMENT = re.compile(r"""(?:"(?:\\.|[^"\\])*"|(?<!\w)'[^']*'|[^#]|(?<=\S)#)*+(#.*)""")


class _AsTyped(VersionedResolver):
    """Takes 007, 1.10 and True for text, as `SpecText` does, so they are written back as typed."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        is_special = kind is not ScalarNode or value in ("", "<<")
        return super().resolve(kind, value, implicit) if is_special else self.DEFAULT_SCALAR_TAG


def edited(text: str, edits: Edits, file: str) -> str:
    """Raises InputError where an edit would change more than its own key."""
    wanted = SpecText(text, file).value
    yaml = YAML()
    yaml.Resolver, yaml.preserve_quotes, yaml.width = _AsTyped, True, 10_000
    _indent_like(text, yaml)
    root = yaml.load(text)
    for path, value in edits.items():
        _edit(wanted, path, value)
        _edit(root, path, value)
    yaml.dump(root, written := StringIO())
    result, typed = written.getvalue(), _in_brackets(text, edits)
    # ruamel puts a list over several lines on one, so what no edit touches is taken back as typed.
    for at, (start, end) in reversed(_in_brackets(result, edits).items()):
        if at in typed:
            result = result[:start] + text[slice(*typed[at])] + result[end:]
    result = _with_lost_comments(text, result)
    if SpecText(result, file).value != wanted:
        message = "This setting is shared through an anchor such as &name. Change it in an editor."
        raise InputError(Problem(Place(file), message))
    return result


def _in_brackets(text: str, edits: Edits) -> dict[tuple[str, ...], tuple[int, int]]:
    """Where each [list] and {mapping} without an edit begins and ends, from first to last."""
    spans: dict[tuple[str, ...], tuple[int, int]] = {}

    def visit(node: Node, at: tuple[str, ...]) -> None:
        if at in edits or isinstance(node, ScalarNode):
            return
        if getattr(node, "flow_style", False) and all(path[: len(at)] != at for path in edits):
            spans[at] = node.start_mark.index, node.end_mark.index
            return
        for index, item in enumerate(node.value):
            key, child = (item[0].value, item[1]) if isinstance(item, tuple) else (index, item)
            # An alias is its anchor's node, which stands further up.
            if child not in seen:
                seen.add(child)
                visit(child, (*at, str(key)))

    seen: set[Node] = set()
    visit(YAML(typ="safe", pure=True).compose(text), ())
    return spans


def _indent_like(text: str, yaml: YAML) -> None:
    step = re.search(r"(?m)^( +)[^\s#]", text)
    dash = re.search(r"(?m)^( *)\w.*:.*\n(?: *#.*\n)*\1( *)- ", text)
    offset = len(dash[2]) if dash else 2
    yaml.indent(mapping=len(step[1]) if step else 2, sequence=offset + 2, offset=offset)


def _edit(mapping: dict[str, Any], path: tuple[str, ...], value: Any) -> None:
    key, *below = path
    if below:
        if key not in mapping and value is not None:
            _put(mapping, key, type(mapping)())
        if key in mapping:
            _edit(mapping[key], tuple(below), value)
            if not mapping[key]:
                del mapping[key]
    elif value is None:
        mapping.pop(key, None)
    elif not isinstance(mapping, CommentedMap):
        mapping[key] = json.loads(json.dumps(value))
    elif isinstance(old := mapping.get(key), CommentedSeq) and value[: len(old)] == old:
        old.extend(map(_styled, value[len(old) :]))
    else:
        if isinstance(old, CommentedSeq | CommentedMap):
            # Comments around a block would garble the one line that replaces it.
            mapping.ca.items.pop(key, None)
        _put(mapping, key, _styled(value))


def _put(mapping: dict[str, Any], key: str, value: Any) -> None:
    """A new key follows the last line that has no comment under it, which it would split off."""
    if key in mapping or not isinstance(mapping, CommentedMap) or "analyses" in mapping:
        mapping[key] = value
        return
    places = [0]
    for at, (name, other) in enumerate(mapping.non_merged_items(), 1):
        comment = mapping.ca.items.get(name, [None] * 3)[2]
        if isinstance(other, str) and (not comment or comment.value.count("\n") < 2):
            places.append(at)
    mapping.insert(places[-1], key, value)


def _styled(value: Any) -> Any:
    if isinstance(value, str):
        return value if NEEDS_NO_QUOTES.fullmatch(value) else DoubleQuotedScalarString(value)
    if isinstance(value, dict):
        styled: Any = CommentedMap({key: _styled(item) for key, item in value.items()})
    else:
        styled = CommentedSeq(map(_styled, value))
        if any(isinstance(item, dict) for item in value):
            return styled
    styled.fa.set_flow_style()
    return styled


def _with_lost_comments(before: str, after: str) -> str:
    """ruamel drops the comments beside and under a key that goes. They get lines of their own."""
    old, new, lines = before.splitlines(), after.splitlines(), list[str]()
    lost = Counter(map(_comment, old)) - Counter(map(_comment, new))
    for tag, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        lines += new[first:last]
        for line in old[start:end] if tag != "equal" else ():
            if (comment := _comment(line)) and lost[comment]:
                lost[comment] -= 1
                lines.append(line[: len(line) - len(line.lstrip())] + comment)
    return "\n".join(lines) + "\n"


def _comment(line: str) -> str:
    return found[1].strip() if (found := _COMMENT.fullmatch(line)) else ""
