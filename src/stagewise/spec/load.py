"""Reads a spec file, keeping the line of every key."""

from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from pydantic import ValidationError
from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, Node, SequenceNode

from stagewise.problems import InputError, Place, Problem
from stagewise.spec.base import KeyPath, Settings
from stagewise.spec.study import Spec


def load_spec(path: Path) -> Spec:
    places: dict[KeyPath, Place] = {(): Place(path.name)}

    def plain(node: Node, at: KeyPath) -> Any:
        if isinstance(node, MappingNode):
            for key, _ in node.value:
                places[*at, key.value] = Place(path.name, line=key.start_mark.line + 1)
            return {key.value: plain(value, (*at, key.value)) for key, value in node.value}
        if isinstance(node, SequenceNode):
            for index, item in enumerate(node.value):
                places[*at, index] = Place(path.name, line=item.start_mark.line + 1)
            return [plain(item, (*at, index)) for index, item in enumerate(node.value)]
        return node.value

    text = str(from_bytes(path.read_bytes()).best())
    try:
        spec = Spec.model_validate(plain(YAML(typ="safe", pure=True).compose(text), ()))
    except ValidationError as error:
        raise InputError(Problem(places[()], str(error))) from None
    _attach(spec, places)
    spec._path = path.absolute()
    spec.check_names()
    return spec


def _attach(value: Any, places: dict[KeyPath, Place]) -> None:
    """Gives each mapping in the spec the places of its own keys."""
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
        _attach(child, below.get(key, {(): places[()]}))
