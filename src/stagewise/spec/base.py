"""What all parts of the spec share: frozen settings that know their own line."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Self, TypeVar, cast

from pydantic import BaseModel, BeforeValidator, ConfigDict, PrivateAttr, WithJsonSchema

from stagewise.problems import Place

KeyPath = tuple[str | int, ...]
Item = TypeVar("Item")

# The loader hands over every scalar as typed, so the id 007 stays "007" and 4:30 stays a time.
Label = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


OneOrMore = Annotated[tuple[Item, ...], BeforeValidator(_listed)]


class Settings(BaseModel):
    """A mapping in the spec. Attribute docstrings become the schema and the spec reference."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        coerce_numbers_to_str=True,
        defer_build=True,
    )

    _places: Mapping[KeyPath, Place] = PrivateAttr(default_factory=dict)

    def place(self, *path: str | int) -> Place:
        """The spec line of a key or item in this mapping, else of the nearest thing around it."""
        while path and path not in self._places:
            path = path[:-1]
        return self._places.get(path, Place("spec"))

    def without(self, keys: Collection[str]) -> Self:
        """A copy with the defaults for these keys, and with no spec lines."""
        kept = {key: value for key, value in self if key not in keys}
        return cast(Self, self.model_construct(**kept))
