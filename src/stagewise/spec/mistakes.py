"""Says in plain words what pydantic finds wrong with a spec."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from stagewise.problems import Problem, suggest
from stagewise.spec.base import KeyPath
from stagewise.spec.yaml_text import SpecText

_ECHOES = ("missing", "too_short", "union_tag_not_found", "value_error")
_MUST_BE = {
    "string_type": "a single value, not a list or mapping",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "int_parsing_size": "a smaller number",
    "float_parsing": "a number, with a point for decimals",
    "float_type": "a number",
    "finite_number": "a finite number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "tuple_type": "a list, as in [a, b]",
    "dict_type": "a mapping, as in {{key: value}}",
    "model_type": "a mapping, as in {{key: value}}",
    "model_attributes_type": "a mapping, as in {{key: value}}",
    "greater_than": "above {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than": "below {lt:g}",
    "less_than_equal": "at most {le:g}",
    "too_short": "given with at least {min_length} entries",
    "too_long": "given with at most {max_length} entries",
}


def mistakes(error: ValidationError, text: SpecText, schema: dict[str, Any]) -> Iterator[Problem]:
    errors = [(details, _path(details, text.value)) for details in error.errors()]
    paths = [path for _, path in errors]
    meant = set(text.left_out)
    for details, path in sorted(errors, key=lambda found: found[0]["type"] == "missing"):
        message = _message(details, path, schema, text.value)
        if details["type"] == "extra_forbidden" and "Did you mean" in message:
            meant.add((*path[:-1], message.rsplit("'", 2)[1]))
        # A key that is mistyped or empty, or a list of bad items, is reported once.
        is_echo = details["type"] in _ECHOES and (
            path in meant
            or any(len(o) > len(path) and o[: len(path)] == path for o in [*paths, *text.left_out])
        )
        if details["type"] == "union_tag_invalid":
            path = (*path, "kind")
        while path not in text.places:
            path = path[:-1]
        if not is_echo:
            yield Problem(text.places[path], message)


def _path(details: ErrorDetails, value: Any) -> KeyPath:
    """The error's location without the steps that pydantic adds for unions and short forms."""
    path: list[str | int] = []
    steps = details["loc"]
    for index, step in enumerate(steps):
        last = index == len(steps) - 1
        is_tag = isinstance(value, dict) and value.get("kind") == step and len(path) == index == 2
        if is_tag:
            continue
        steps_down: Any = range(len(value)) if isinstance(value, list) else value
        if not isinstance(value, str) and step in steps_down:
            value = value[step]
        elif not (last and details["type"] == "missing"):
            continue
        path.append(step)
    return tuple(path)


def _alternatives(
    schema: Mapping[str, Any], root: Mapping[str, Any]
) -> Iterator[Mapping[str, Any]]:
    if "$ref" in schema:
        yield from _alternatives(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    for inner in [*schema.get("anyOf", []), *schema.get("oneOf", [])]:
        yield from _alternatives(inner, root)
    yield schema


def _schemas_at(path: KeyPath, root: Mapping[str, Any], value: Any) -> list[Mapping[str, Any]]:
    found = list(_alternatives(root, root))
    for step in path:
        inner = [
            schema.get("items")
            if isinstance(step, int)
            else schema.get("properties", {}).get(step, schema.get("additionalProperties"))
            for schema in found
        ]
        value = value.get(step) if isinstance(value, dict) else None
        kind = value.get("kind") if isinstance(value, dict) else None
        found = [
            s for schema in inner if isinstance(schema, dict) for s in _alternatives(schema, root)
        ]
        found = (
            [s for s in found if _kind(s) == kind] if kind in map(_kind, found) and kind else found
        )
    return found


def _kind(schema: Mapping[str, Any]) -> str | None:
    kind: str | None = schema.get("properties", {}).get("kind", {}).get("const")
    return kind


def _message(details: ErrorDetails, path: KeyPath, root: Mapping[str, Any], value: Any) -> str:
    key = next((step for step in reversed(path) if isinstance(step, str)), "spec")
    context, given = details.get("ctx", {}), details["input"]
    schemas = _schemas_at(path, root, value)
    about = next((f" {s['description']}" for s in schemas[::-1] if "description" in s), "")
    match details["type"]:
        case "extra_forbidden":
            keys = [k for s in _schemas_at(path[:-1], root, value) for k in s.get("properties", ())]
            return f"There is no key '{key}' here. {suggest(key, keys)}"
        case "missing" if isinstance(path[-1], int):
            return f"`{key}` has too few entries.{about}"
        case "missing":
            return f"The key `{key}` is missing. Add it.{about}"
        case "union_tag_not_found" | "union_tag_invalid":
            kinds = [kind for kind in map(_kind, schemas) if kind]
            if "tag" not in context:
                return f"`{key}` needs a `kind`. {suggest('', kinds)}"
            return f"There is no kind '{context['tag']}'. {suggest(context['tag'], kinds)}"
        case "literal_error":
            choices = re.findall(r"'([^']*)'", context["expected"])
            return f"`{key}` cannot be '{given}'. {suggest(str(given), choices)}"
        case "string_pattern_mismatch":
            return f"`{key}` cannot be '{given}'.{about}"
        case "value_error":
            return str(context["error"])
        case known if known in _MUST_BE:
            wanted = _MUST_BE[known].format(**context).replace("1 entries", "one entry")
            typed = f", not '{given}'" if isinstance(given, str) else ""
            return f"`{key}` must be {wanted}{typed}."
    return f"`{key}` cannot be used as it is written.{about}"
